package grid

import (
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

func TestGridMatchesMap(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for range 300 {
		var text strings.Builder
		cells, width, height := map[Point]byte{}, 0, 1+random.IntN(5)
		for y := range height {
			length := 1 + random.IntN(5)
			for x := range length {
				cells[Point{x, y}] = "#.x"[random.IntN(3)]
				text.WriteByte(cells[Point{x, y}])
			}
			text.WriteByte('\n')
			width = max(width, length)
		}
		for i := range width * height {
			if p := (Point{i % width, i / width}); cells[p] == 0 {
				cells[p] = ' '
			}
		}
		g := Parse(text.String())
		if !maps.Equal(maps.Collect(g.All()), cells) || !slices.Equal(Parse(g.String()).Cells, g.Cells) {
			t.Fatalf("%q is parsed as %q", &text, g)
		}
		for range 20 {
			checkPoint(t, g, cells, Point{random.IntN(15) - 7, random.IntN(15) - 7})
		}
	}
}

func checkPoint(t *testing.T, g *Grid[byte], cells map[Point]byte, p Point) {
	t.Helper()
	adjacent, surrounding := maps.Clone(cells), maps.Clone(cells)
	maps.DeleteFunc(adjacent, func(q Point, _ byte) bool { return p.Manhattan(q) != 1 })
	maps.DeleteFunc(surrounding, func(q Point, _ byte) bool { return q == p || q.Sub(p) != q.Sub(p).Sign() })
	if !maps.Equal(maps.Collect(g.Neighbors(p)), adjacent) || !maps.Equal(maps.Collect(g.Neighbors8(p)), surrounding) {
		t.Fatalf("wrong neighbors of %v in\n%v", p, g)
	}
	if wrapped := g.Wrap(p); !g.Contains(wrapped) || (wrapped.X-p.X)%g.Width != 0 || (wrapped.Y-p.Y)%g.Height != 0 {
		t.Fatalf("%v wraps to %v in\n%v", p, wrapped, g)
	}
	if g.Contains(p) != (cells[p] != 0) || g.AtOr(p, 0) != cells[p] || g.Transpose().AtOr(Point{p.Y, p.X}, 0) != cells[p] ||
		g.RotateRight().AtOr(p.TurnRight().Add(Point{g.Height - 1, 0}), 0) != cells[p] {
		t.Fatalf("wrong cell at %v in\n%v", p, g)
	}
}

func TestDirections(t *testing.T) {
	for i, direction := range []Point{Up, Right, Down, Left} {
		if direction.TurnRight() != Directions[(i+1)%4] || direction.TurnLeft() != Directions[(i+3)%4] || direction != Directions8[2*i] {
			t.Errorf("%v is out of order", direction)
		}
		for _, symbols := range []string{"^>v<", "URDL", "NESW"} {
			if actual := ParseDirection(symbols[i]); actual != direction {
				t.Errorf("%c is %v, expected %v", symbols[i], actual, direction)
			}
		}
	}
	if !slices.Equal(slices.Collect(Point{}.Neighbors()), Directions[:]) || !slices.Equal(slices.Collect(Point{}.Neighbors8()), Directions8[:]) {
		t.Error("the neighbors of the origin are not the directions")
	}
}

func TestCloneIsIndependent(t *testing.T) {
	g := Parse("a")
	g.Clone().Set(Point{}, 'b')
	if g.String() != "a" {
		t.Errorf("the original is %v", g)
	}
}

func TestParseIgnoresLineEndingsAndByteOrderMark(t *testing.T) {
	for _, text := range []string{"ab\r\nc\r\n", "ab\r\nc\r", "ab\rc", "\ufeffab\nc", "ab\nc\n\n\n", "ab\r\nc\r\n\r\n"} {
		if actual := Parse(text).String(); actual != "ab\nc " {
			t.Errorf("%q is parsed as %q", text, actual)
		}
	}
}

func TestInvalidArgumentsPanicWithValues(t *testing.T) {
	g := Parse("abc\ndef")
	for expected, call := range map[string]func(){
		"the point 3,0 is outside the 3x2 grid":  func() { g.At(Point{3, 0}) },
		"the point -1,1 is outside the 3x2 grid": func() { g.Set(Point{-1, 1}, 'x') },
		`no cell of the 3x2 grid is "S"`:         func() { g.Find('S') },
		"'é' at 1,1 is not ASCII":                func() { Parse("ab\ncé") },
		"UTF-16":                                 func() { Parse("\xff\xfea\x00") },
		"' ' at 1,1 is not a digit":              func() { ParseDigits("12\n3") },
		"'x' is not one of":                      func() { ParseDirection('x') },
		"invalid size -1x-1":                     func() { New[int](-1, -1) },
		"x4":                                     func() { New[int](math.MaxInt/2+1, 4) },
	} {
		t.Run(expected, func(t *testing.T) {
			defer func() {
				if message := fmt.Sprint(recover()); !strings.Contains(message, expected) {
					t.Errorf("the panic is %s", message)
				}
			}()
			call()
		})
	}
}

func TestNeighborsDoNotAllocate(t *testing.T) {
	g, p, sum := New[int](3, 3), Point{1, 1}, 0
	allocationCount := testing.AllocsPerRun(10, func() {
		for q := range p.Neighbors() {
			for r := range q.Neighbors8() {
				sum += r.X
			}
		}
		for q := range g.Neighbors(p) {
			for _, cell := range g.Neighbors8(q) {
				sum += cell
			}
		}
	})
	if allocationCount != 0 {
		t.Errorf("%v allocations", allocationCount)
	}
}
