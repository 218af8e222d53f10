// Package grid provides points, directions and a dense two-dimensional grid.
//
//	g := grid.Parse(input)
//	for p, cell := range g.Neighbors(g.Find('S')) {
//
// An access outside the grid panics with the point and the grid's size. Where that is expected,
// use [Grid.Contains] or [Grid.AtOr].
package grid

import (
	"fmt"
	"iter"
	"slices"
)

// A Grid is a rectangle of cells, whose top left cell is at 0,0.
type Grid[T comparable] struct {
	Width, Height int
	Cells         []T // row by row, for functions such as slices.Equal and slices.Max
}

// New returns a grid of zero values.
func New[T comparable](width, height int) *Grid[T] {
	if width < 0 || height < 0 || height > 0 && width*height/height != width {
		panic(fmt.Sprintf("grid.New: invalid size %dx%d", width, height))
	}
	return &Grid[T]{width, height, make([]T, width*height)}
}

// Generate returns a grid with getValue(p) at each point p.
func Generate[T comparable](width, height int, getValue func(p Point) T) *Grid[T] {
	g := New[T](width, height)
	for y := range height {
		for x := range width {
			g.Cells[y*width+x] = getValue(Point{x, y})
		}
	}
	return g
}

// Contains reports whether p is inside the grid.
func (g *Grid[T]) Contains(p Point) bool {
	return uint(p.X) < uint(g.Width) && uint(p.Y) < uint(g.Height)
}

// BottomRight returns the last point of the grid.
func (g *Grid[T]) BottomRight() Point { return Point{g.Width - 1, g.Height - 1} }

// Wrap returns the point of the grid that corresponds to p if the grid repeats in all directions.
func (g *Grid[T]) Wrap(p Point) Point {
	if p = (Point{p.X % g.Width, p.Y % g.Height}); p.X < 0 {
		p.X += g.Width
	}
	if p.Y < 0 {
		p.Y += g.Height
	}
	return p
}

// boundsError is formatted only after a panic, so that Index can be inlined.
type boundsError struct{ point, size Point }

func (e boundsError) Error() string {
	return fmt.Sprintf("grid: the point %v is outside the %dx%d grid", e.point, e.size.X, e.size.Y)
}

// Index returns the index of p in Cells.
func (g *Grid[T]) Index(p Point) int {
	if uint(p.X) >= uint(g.Width) || uint(p.Y) >= uint(g.Height) {
		panic(boundsError{p, Point{g.Width, g.Height}})
	}
	return p.Y*g.Width + p.X
}

// At returns the cell at p.
func (g *Grid[T]) At(p Point) T { return g.Cells[g.Index(p)] }

// AtOr returns the cell at p, or outside if p is not in the grid.
func (g *Grid[T]) AtOr(p Point, outside T) T {
	if g.Contains(p) {
		return g.Cells[p.Y*g.Width+p.X]
	}
	return outside
}

// Set stores value at p.
func (g *Grid[T]) Set(p Point, value T) { g.Cells[g.Index(p)] = value }

// All iterates over the points and their cells, row by row.
func (g *Grid[T]) All() iter.Seq2[Point, T] {
	return func(yield func(Point, T) bool) {
		for y := range g.Height {
			for x := range g.Width {
				if !yield(Point{x, y}, g.Cells[y*g.Width+x]) {
					return
				}
			}
		}
	}
}

// Neighbors iterates over those of the four points adjacent to p that are in the grid, and their cells.
func (g *Grid[T]) Neighbors(p Point) iter.Seq2[Point, T] { return g.visitOffsets(p, Directions[:]) }

// Neighbors8 is like Neighbors, and includes the diagonals.
func (g *Grid[T]) Neighbors8(p Point) iter.Seq2[Point, T] { return g.visitOffsets(p, Directions8[:]) }

func (g *Grid[T]) visitOffsets(p Point, offsets []Point) iter.Seq2[Point, T] {
	return func(yield func(Point, T) bool) {
		for _, offset := range offsets {
			if q := p.Add(offset); g.Contains(q) && !yield(q, g.Cells[q.Y*g.Width+q.X]) {
				return
			}
		}
	}
}

// Find returns the first point whose cell is value. It panics if there is none.
func (g *Grid[T]) Find(value T) Point {
	index := slices.Index(g.Cells, value)
	if index < 0 {
		panic(fmt.Sprintf("grid.Find: no cell of the %dx%d grid is %q", g.Width, g.Height, formatCell(value)))
	}
	return Point{index % g.Width, index / g.Width}
}

// FindAll returns the points whose cell is value, row by row.
func (g *Grid[T]) FindAll(value T) (points []Point) {
	for index, cell := range g.Cells {
		if cell == value {
			points = append(points, Point{index % g.Width, index / g.Width})
		}
	}
	return points
}

// Clone returns a copy of g.
func (g *Grid[T]) Clone() *Grid[T] { return &Grid[T]{g.Width, g.Height, slices.Clone(g.Cells)} }

// RotateRight returns a copy of g that is rotated by 90° clockwise.
func (g *Grid[T]) RotateRight() *Grid[T] {
	return Generate(g.Height, g.Width, func(p Point) T { return g.At(Point{p.Y, g.Height - 1 - p.X}) })
}

// Transpose returns a copy of g whose rows are the columns of g.
func (g *Grid[T]) Transpose() *Grid[T] {
	return Generate(g.Height, g.Width, func(p Point) T { return g.At(Point{p.Y, p.X}) })
}
