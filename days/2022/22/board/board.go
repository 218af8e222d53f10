// Package board represents the map of day 22: its tiles, poses on it, and the cube that it folds
// into.
package board

import (
	"math"
	"slices"
	"strings"

	"aoc/runner/grid"
)

// The values of a board position.
const (
	Void = ' '
	Open = '.'
	Wall = '#'
)

// A Board is the map from the input, without trailing whitespace.
type Board struct {
	Rows      []string
	TileCount int // open tiles and walls
	FirstLine int // input line number of Rows[0], for errors

	// SquareSide is a side length that divides the board into squares that contain either only
	// tiles or only Void. 1 is always valid; a larger value lets Fold skip checks.
	SquareSide int
}

// TileAt returns the value at x,y, or Void if x,y is out of bounds.
func (b *Board) TileAt(x, y int) byte {
	if 0 <= y && y < len(b.Rows) && 0 <= x && x < len(b.Rows[y]) {
		return b.Rows[y][x]
	}
	return Void
}

// TileUnder returns the value at the position of p.
func (b *Board) TileUnder(p Pose) byte { return b.TileAt(p.X, p.Y) }

// MeasureIndent returns the x of the first tile in row y.
func (b *Board) MeasureIndent(y int) int {
	return len(b.Rows[y]) - len(strings.TrimLeft(b.Rows[y], " "))
}

// FindStart returns the initial pose: the first open tile of the top row, facing right.
func (b *Board) FindStart() Pose { return Pose{strings.IndexByte(b.Rows[0], Open), 0, Right} }

// A Facing is the number of clockwise quarter turns from Right, as used in the password.
type Facing int

// The four facings.
const (
	Right Facing = iota
	Down
	Left
	Up
)

// A Pose is a 0-based column and row, and a facing.
type Pose struct {
	X, Y   int
	Facing Facing
}

// Advance returns p moved forward by steps tiles, or backward if steps is negative.
func (p Pose) Advance(steps int) Pose {
	switch p.Facing {
	case Right:
		p.X += steps
	case Down:
		p.Y += steps
	case Left:
		p.X -= steps
	case Up:
		p.Y -= steps
	}
	return p
}

// TurnRight returns p rotated 90° clockwise.
func (p Pose) TurnRight() Pose { return Pose{p.X, p.Y, (p.Facing + 1) % 4} }

// TurnLeft returns p rotated 90° counterclockwise.
func (p Pose) TurnLeft() Pose { return Pose{p.X, p.Y, (p.Facing + 3) % 4} }

// Password returns the answer for the final pose p. It exceeds 32 bits on boards with millions of
// rows.
func (p Pose) Password() int64 { return 1000*int64(p.Y+1) + 4*int64(p.X+1) + int64(p.Facing) }

// A Cube is a folded board.
//
// Folding assigns one face an orientation in 3D, then traverses the net depth-first and derives the
// orientation of each neighbor. A step off a face arrives on the face whose normal equals the 3D
// direction of the step.
//
//	    A            A is the top, so D, below it, is the front,
//	B C D            and C, left of D, is the left side. Heading
//	    E F          left from A therefore leads to C.
type Cube struct {
	Side  int
	Faces []Face
}

// A Face is a square of the board and its orientation in 3D.
type Face struct {
	X, Y    int       // its top left tile
	Heading [4]Vector // the 3D direction of each facing
	Normal  Vector    // points away from the center of the cube
}

// A Vector is a direction in 3D.
type Vector [3]int

func (v Vector) negate() Vector { return Vector{-v[0], -v[1], -v[2]} }

// Fold folds any of the eleven cube nets, in any orientation. If the board is similar to a net but
// invalid, the error has the position of the first invalid row.
func (b *Board) Fold() (*Cube, error) {
	c, err := b.buildCube()
	if err != nil {
		return nil, b.findInvalidRow(err)
	}
	return c, nil
}

// CanFold reports whether the board is a cube net.
func (b *Board) CanFold() bool {
	_, err := b.buildCube()
	return err == nil
}

func (b *Board) buildCube() (*Cube, error) {
	c := &Cube{Side: int(math.Sqrt(float64(b.TileCount / 6))), Faces: make([]Face, 0, 6)}
	first := Face{
		X:       b.MeasureIndent(0),
		Heading: [4]Vector{Right: {1, 0, 0}, Down: {0, 1, 0}, Left: {-1, 0, 0}, Up: {0, -1, 0}},
		Normal:  Vector{0, 0, 1},
	}
	if 6*c.Side*c.Side != b.TileCount {
		return nil, b.newFoldError(first.X, 0, "its %d tiles do not make six equal squares", b.TileCount)
	}
	if err := c.addFace(b, &first); err != nil {
		return nil, err
	}
	if len(c.Faces) < 6 {
		return nil, b.newFoldError(first.X, 0, "its tiles are not six squares joined edge to edge")
	}
	return c, nil
}

// addFace adds f to the cube, then recursively adds the adjacent squares of b.
func (c *Cube) addFace(b *Board, f *Face) error {
	if err := b.checkFaceComplete(f, c.Side); err != nil {
		return err
	}
	if c.findFaceByNormal(f.Normal) != nil {
		return b.newFoldError(f.X, f.Y, "%w", overlapError{})
	}
	c.Faces = append(c.Faces, *f)
	for facing := range Facing(4) {
		neighbor := Pose{f.X, f.Y, facing}.Advance(c.Side)
		if b.TileUnder(neighbor) == Void || c.FindFaceIndex(neighbor) >= 0 {
			continue
		}
		// The neighbor's normal is the heading toward it, and that facing now points opposite to
		// f.Normal.
		next := Face{neighbor.X, neighbor.Y, f.Heading, f.Heading[facing]}
		next.Heading[facing] = f.Normal.negate()
		next.Heading[(facing+2)%4] = f.Normal
		if err := c.addFace(b, &next); err != nil {
			return err
		}
	}
	return nil
}

// Wrap returns the pose after one step off a face from edge. The result is on the adjacent face,
// faces away from the previous one, and keeps the same offset from the walker's left side.
func (c *Cube) Wrap(edge Pose) Pose {
	from := &c.Faces[c.FindFaceIndex(edge)]
	to := c.findFaceByNormal(from.Heading[edge.Facing])
	facing := Facing(slices.Index(to.Heading[:], from.Normal.negate()))

	leftEnd := c.findEntryCorner(from, edge.Facing).Advance(c.Side - 1)
	fromLeft := grid.Pt(edge.X, edge.Y).Manhattan(grid.Pt(leftEnd.X, leftEnd.Y))
	return c.findEntryCorner(to, facing).TurnRight().Advance(fromLeft).TurnLeft()
}

// findEntryCorner returns the leftmost pose at which a walker with the given facing enters f.
func (c *Cube) findEntryCorner(f *Face, facing Facing) Pose {
	corner := Pose{f.X, f.Y, Right}
	for corner.Facing != facing {
		corner = corner.Advance(c.Side - 1).TurnRight()
	}
	return corner
}

// FindFaceIndex returns the index of the face that contains p, or -1.
func (c *Cube) FindFaceIndex(p Pose) int {
	for i := range c.Faces {
		f := &c.Faces[i]
		if f.X <= p.X && p.X < f.X+c.Side && f.Y <= p.Y && p.Y < f.Y+c.Side {
			return i
		}
	}
	return -1
}

// findFaceByNormal returns the face with the given normal, or nil.
func (c *Cube) findFaceByNormal(normal Vector) *Face {
	for i := range c.Faces {
		if c.Faces[i].Normal == normal {
			return &c.Faces[i]
		}
	}
	return nil
}
