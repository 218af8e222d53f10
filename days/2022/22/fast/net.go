package fast

import "aoc/days/2022/22/board"

// A line is a row or column of a block, traversed in one facing. Its value is
//
//	block*256 + facing*64 + lane
//
// where lanes are numbered from the walker's left. Block coordinates start at 1; 0 is the border.
//
//	facing   right  down   left   up
//	lane       y    63-x   63-y    x
type line uint

const (
	laneCount     = 64
	linesPerBlock = 4 * laneCount

	// XOR with reverseMask reverses a line: it inverts the facing and mirrors the lane.
	reverseMask = 2*laneCount + laneCount - 1
)

func newLine(block int, facing board.Facing, lane int) line {
	return line(block*linesPerBlock + int(facing)*laneCount + lane)
}

func (l line) facing() board.Facing { return board.Facing(l / laneCount % 4) }

// A pose is the line that the walker follows and the line that it would follow after a left turn.
// The lane of across is the walker's offset on along, so a step increments across.
type pose struct{ along, across line }

// newPose encodes local, a pose in the coordinates of block.
func newPose(block int, local board.Pose) pose {
	lane := [4]int{board.Right: local.Y, board.Down: laneCount - 1 - local.X, board.Left: laneCount - 1 - local.Y, board.Up: local.X}
	leftward := local.TurnLeft().Facing
	return pose{newLine(block, local.Facing, lane[local.Facing]), newLine(block, leftward, lane[leftward])}
}

// decodePose is the inverse of newPose.
func (p pose) decodePose() (block int, local board.Pose) {
	facing := p.along.facing()
	for p.along.facing() != board.Right {
		p = p.applyTurn(turnLeft)
	}
	return int(p.along / linesPerBlock), board.Pose{X: int(p.across % laneCount), Y: int(p.along % laneCount), Facing: facing}
}

func (p pose) advance(steps uint) pose { return pose{p.along, p.across + line(steps)} }

// A turn swaps the two lines of a pose and reverses one of them. Turns are unpredictable, so the
// line is selected with an XOR mask instead of a branch.
type turn uint8

const (
	turnLeft  turn = 0
	turnRight turn = reverseMask
)

func (p pose) applyTurn(t turn) pose {
	return pose{p.across ^ line(t), p.along ^ line(t) ^ reverseMask}
}

// maxBlockSide leaves two bits of a word for the border of a block.
const maxBlockSide = laneCount - 2

// A block is a rectangle within a face. A face of a puzzle input is a single block.
type block struct{ x, y, width, height int }

// A net is a foldable board divided into blocks.
type net struct {
	board     *board.Board
	cube      *board.Cube
	divisions int     // blocks along each side of a face
	blocks    []block // ordered by face, row and column
}

// newNet divides each side symmetrically, so that block edges align across every edge of the cube.
// Rounding each boundary to the nearest tile is symmetric except for ties, which an odd number of
// divisions rules out.
func newNet(b *board.Board, cube *board.Cube) *net {
	divisions := (cube.Side+maxBlockSide-1)/maxBlockSide | 1
	cut := func(i int) int { return (i*cube.Side + divisions/2) / divisions }
	blocks := make([]block, 0, len(cube.Faces)*divisions*divisions)
	for _, face := range cube.Faces {
		for row := range divisions {
			for column := range divisions {
				x, y := cut(column), cut(row)
				blocks = append(blocks, block{face.X + x, face.Y + y, cut(column+1) - x, cut(row+1) - y})
			}
		}
	}
	return &net{b, cube, divisions, blocks}
}

// toBlockPose converts p, which must be on a tile, from board coordinates to block coordinates.
func (n *net) toBlockPose(p board.Pose) pose {
	index := n.cube.FindFaceIndex(p) * n.divisions * n.divisions
	for p.Y >= n.blocks[index].y+n.blocks[index].height {
		index += n.divisions
	}
	for p.X >= n.blocks[index].x+n.blocks[index].width {
		index++
	}
	b := n.blocks[index]
	return newPose(index, board.Pose{X: p.X - b.x + 1, Y: p.Y - b.y + 1, Facing: p.Facing})
}

// toBoardPose is the inverse of toBlockPose.
func (n *net) toBoardPose(p pose) board.Pose {
	index, local := p.decodePose()
	b := n.blocks[index]
	return board.Pose{X: b.x + local.X - 1, Y: b.y + local.Y - 1, Facing: local.Facing}
}

// findExitCorner returns the leftmost pose from which a walker with the given facing leaves b.
func (b block) findExitCorner(facing board.Facing) board.Pose {
	corner := board.Pose{X: b.x, Y: b.y, Facing: facing}
	if facing == board.Right || facing == board.Down {
		corner.X += b.width - 1
	}
	if facing == board.Down || facing == board.Left {
		corner.Y += b.height - 1
	}
	return corner
}

// An exit maps one edge of a block to its destination. Adjacent lanes remain adjacent, even across
// an edge of the cube, so one offset applies to all lanes.
type exit struct {
	shift  line // destination line minus source line
	across line // the destination's border, one step before its first tile
}

// exits is indexed by block*4 + facing.
type exits []exit

// applyExit returns the pose on the destination block's border for p, which faces an edge.
func (es exits) applyExit(p pose) pose {
	e := es[p.along/laneCount]
	return pose{p.along + e.shift, e.across}
}

// findExits computes the exit tables of the flat board and of the cube from one pose per edge.
func (n *net) findExits() (flat, folded exits) {
	flat, folded = make(exits, 0, 4*len(n.blocks)), make(exits, 0, 4*len(n.blocks))
	for _, b := range n.blocks {
		for facing := range board.Facing(4) {
			edge := b.findExitCorner(facing)
			from := n.toBlockPose(edge)
			if next := edge.Advance(1); n.board.TileUnder(next) != board.Void {
				onward := newExit(from, n.toBlockPose(next))
				flat, folded = append(flat, onward), append(folded, onward)
			} else {
				flat = append(flat, newExit(from, n.toBlockPose(n.wrapFlat(edge))))
				folded = append(folded, newExit(from, n.toBlockPose(n.cube.Wrap(edge))))
			}
		}
	}
	return flat, folded
}

func newExit(from, to pose) exit { return exit{to.along - from.along, to.across - 1} }

// wrapFlat returns the pose after edge on the flat board. It scans backward one face at a time.
func (n *net) wrapFlat(edge board.Pose) board.Pose {
	for n.board.TileUnder(edge) != board.Void {
		edge = edge.Advance(-n.cube.Side)
	}
	return edge.Advance(1)
}
