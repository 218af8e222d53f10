package day22

import (
	"fmt"

	"aoc/days/2022/22/board"
	"aoc/runner"
)

const arrows = ">v<^" // indexed by facing

var facingNames = [...]string{"right", "down", "left", "up"}

var edgeNames = [...]string{"right", "bottom", "left", "top"} // indexed by the outward facing

// Glyphs that highlight tiles.
const (
	wrapEnd      = 'o'
	blockingWall = 'X'
)

// An animation draws the walk. Its methods do nothing unless [runner.Drawing] is true.
type animation struct {
	board         *board.Board
	cube          *board.Cube         // nil in part 1
	letters       map[board.Pose]rune // edge labels, keyed by a face's top left tile and outward facing
	move          string              // prefix of every caption
	captionSuffix string              // appended to the next caption only
	markedWall    *board.Pose         // the wall highlighted in the previous frame, or nil
}

// drawBoard declares the legend and draws the tiles of b.
func drawBoard(b *board.Board) *animation {
	anim := &animation{board: b, move: "start"}
	if !runner.Drawing() {
		return anim
	}
	runner.About("You walk a path on a board, stop at walls, and wrap round at its edges: to the far side in part 1, and over a cube in part 2.")
	runner.Background(board.Void)
	runner.Legend(board.Open, "open tile", "#1f2a3d")
	runner.Legend(board.Wall, "wall", "#5f6e8c")
	runner.Legend(blockingWall, "wall in the way", "#ff5d5d")
	runner.Legend(wrapEnd, "end of a wrap", "#1f7a74")
	for _, arrow := range arrows {
		runner.Legend(arrow, "you", "#ffc857")
	}
	runner.Trail(240)
	for y, row := range b.Rows {
		for x, tile := range row {
			if tile != board.Void {
				runner.Draw(x, y, tile)
			}
		}
	}
	return anim
}

// setMoveCaption sets the caption prefix of subsequent frames to move number of total.
func (anim *animation) setMoveCaption(m move, number, total int) {
	if runner.Drawing() {
		anim.move = fmt.Sprintf("move %d of %d: %d%s", number, total, m.steps, m.turn)
	}
}

// drawWalker emits a frame with the cursor at pose.
func (anim *animation) drawWalker(pose board.Pose) {
	if !runner.Drawing() {
		return
	}
	if anim.markedWall != nil {
		runner.Draw(anim.markedWall.X, anim.markedWall.Y, board.Wall)
		anim.markedWall = nil
	}
	runner.Cursor(pose.X, pose.Y, arrows[pose.Facing])
	runner.Step(anim.move + " · " + formatPosition(pose) + ", facing " + facingNames[pose.Facing] + anim.captionSuffix)
	anim.captionSuffix = ""
}

// drawCollision emits a frame that highlights the wall that blocks the walker at pose.
func (anim *animation) drawCollision(pose, wall board.Pose) {
	if !runner.Drawing() {
		return
	}
	if wall == pose.Advance(1) {
		runner.Event("wall")
	} else {
		runner.Event("wall behind a wrap")
		anim.captionSuffix += " · wall behind " + anim.describeEdge(pose) + " at " + formatTile(wall)
	}
	runner.Draw(wall.X, wall.Y, blockingWall)
	anim.drawWalker(pose)
	anim.markedWall = &wall
}

// drawWrap highlights from and to, and describes the wrap in the next caption.
func (anim *animation) drawWrap(from, to board.Pose) {
	if !runner.Drawing() {
		return
	}
	runner.Draw(from.X, from.Y, wrapEnd)
	runner.Draw(to.X, to.Y, wrapEnd)
	// The trail would connect adjacent tiles as if by a normal step. A frame without a cursor
	// interrupts it.
	if dx, dy := to.X-from.X, to.Y-from.Y; dx*dx+dy*dy <= 2 {
		runner.Cursor(0, 0, 0)
		runner.Step(anim.move + " · going over " + anim.describeEdge(from))
	}
	runner.Event("wrap")
	anim.captionSuffix += " · over " + anim.describeEdge(from) + " from " + formatTile(from)
}

// reportSkippedLaps adds lapCount and the lap length to the next caption.
func (anim *animation) reportSkippedLaps(lapCount, length int) {
	if runner.Drawing() && lapCount > 0 {
		runner.Event("laps skipped")
		anim.captionSuffix += fmt.Sprintf(" · laps skipped: %d of length %d", lapCount, length)
	}
}

// formatPosition returns the 1-based row and column of pose, as used in the password.
func formatPosition(pose board.Pose) string {
	return fmt.Sprintf("row %d, column %d", pose.Y+1, pose.X+1)
}

// formatTile is the short form of formatPosition, for the second position in a caption.
func formatTile(pose board.Pose) string { return fmt.Sprintf("(%d, %d)", pose.Y+1, pose.X+1) }

// describeEdge returns the name of the edge that pose faces.
func (anim *animation) describeEdge(pose board.Pose) string {
	if anim.cube != nil {
		for _, f := range anim.cube.Faces {
			if x, y := pose.X-f.X, pose.Y-f.Y; min(x, y) >= 0 && max(x, y) < anim.cube.Side {
				return "edge " + string(anim.letters[board.Pose{X: f.X, Y: f.Y, Facing: pose.Facing}])
			}
		}
	}
	return edgeNames[pose.Facing] + " edge"
}

// drawCube declares the faces of cube to the simulator, and assigns one letter to each pair of
// edges that are adjacent on the cube but not on the board.
func (anim *animation) drawCube(cube *board.Cube) {
	if !runner.Drawing() {
		return
	}
	anim.cube = cube
	anim.letters = map[board.Pose]rune{}
	letters := map[[2]board.Vector]rune{} // keyed by the normals of the two adjacent faces
	nextLetter := 'A'
	for _, f := range cube.Faces {
		runner.Face(f.X, f.Y, cube.Side, f.Heading[board.Right], f.Heading[board.Down])

		// Visit the edges clockwise, starting with the right edge.
		from := board.Pose{X: f.X + cube.Side, Y: f.Y, Facing: board.Down}
		for facing, neighborNormal := range f.Heading {
			to := from.Advance(cube.Side)
			corner := board.Pose{X: f.X, Y: f.Y, Facing: board.Facing(facing)}
			if anim.board.TileUnder(corner.Advance(cube.Side)) == board.Void {
				letter, found := letters[[2]board.Vector{neighborNormal, f.Normal}]
				if !found {
					letter = nextLetter
					letters[[2]board.Vector{f.Normal, neighborNormal}] = letter
					nextLetter++
				}
				runner.Edge(from.X, from.Y, to.X, to.Y, string(letter))
				anim.letters[corner] = letter
			}
			from = to.TurnRight()
		}
	}
}
