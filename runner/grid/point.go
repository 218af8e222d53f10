package grid

import (
	"fmt"
	"iter"
	"strings"
)

// A Point is a position or a direction. X increases to the right, and Y downward.
type Point struct{ X, Y int }

// Pt returns Point{X: x, Y: y}. Unlike a literal without field names, it passes go vet.
func Pt(x, y int) Point { return Point{x, y} }

// The four directions.
var (
	Up    = Point{0, -1}
	Right = Point{1, 0}
	Down  = Point{0, 1}
	Left  = Point{-1, 0}
)

// Directions is the four directions, and Directions8 adds the diagonals. Both are clockwise from Up.
var (
	Directions  = [4]Point{{0, -1}, {1, 0}, {0, 1}, {-1, 0}}
	Directions8 = [8]Point{{0, -1}, {1, -1}, {1, 0}, {1, 1}, {0, 1}, {-1, 1}, {-1, 0}, {-1, -1}}
)

// ParseDirection converts one of ^>v<, URDL and NESW. It panics on any other character.
func ParseDirection[Character byte | rune](c Character) Point {
	index := strings.IndexRune("^>v<URDLNESW", rune(c))
	if index < 0 {
		panic(fmt.Sprintf("grid.ParseDirection: %q is not one of ^>v<, URDL and NESW", c))
	}
	return Directions[index%4]
}

// Add returns p + q.
func (p Point) Add(q Point) Point { return Point{p.X + q.X, p.Y + q.Y} }

// Sub returns p - q.
func (p Point) Sub(q Point) Point { return Point{p.X - q.X, p.Y - q.Y} }

// Mul returns p scaled by factor. A factor of -1 reverses a direction.
func (p Point) Mul(factor int) Point { return Point{p.X * factor, p.Y * factor} }

// TurnLeft rotates p by 90° around the origin, from Up to Left.
func (p Point) TurnLeft() Point { return Point{p.Y, -p.X} }

// TurnRight rotates p by 90° around the origin, from Up to Right.
func (p Point) TurnRight() Point { return Point{-p.Y, p.X} }

// Sign returns the sign of each coordinate: to.Sub(from).Sign() is one step from from toward to.
func (p Point) Sign() Point { return Point{min(max(p.X, -1), 1), min(max(p.Y, -1), 1)} }

// Manhattan returns the number of horizontal and vertical steps from p to q.
func (p Point) Manhattan(q Point) int { return max(p.X-q.X, q.X-p.X) + max(p.Y-q.Y, q.Y-p.Y) }

// Neighbors iterates over the four adjacent points, in the order of [Directions].
func (p Point) Neighbors() iter.Seq[Point] { return p.addEach(Directions[:]) }

// Neighbors8 iterates over the eight surrounding points, in the order of [Directions8].
func (p Point) Neighbors8() iter.Seq[Point] { return p.addEach(Directions8[:]) }

func (p Point) addEach(offsets []Point) iter.Seq[Point] {
	return func(yield func(Point) bool) {
		for _, offset := range offsets {
			if !yield(p.Add(offset)) {
				return
			}
		}
	}
}

// String returns "X,Y".
func (p Point) String() string { return fmt.Sprintf("%d,%d", p.X, p.Y) }
