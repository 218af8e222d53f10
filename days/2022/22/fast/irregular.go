package fast

import (
	"slices"

	"aoc/days/2022/22/board"
)

// walkIrregularBoard returns the part 1 password for a board of any shape, and whether path is
// valid.
func walkIrregularBoard(b *board.Board, path string) (password int64, validPath bool) {
	cache := ringCache{b, map[board.Pose]*ring{}}
	p := b.FindStart()
	for {
		steps, letter, length := readMove(path)
		p = cache.findRing(p).moveForward(p, steps)
		switch letter {
		case 'L':
			p = p.TurnLeft()
		case 'R':
			p = p.TurnRight()
		default:
			return p.Password(), letter == endOfPath
		}
		path = path[length:]
	}
}

// A ring is a contiguous run of tiles in one facing, which wraps from its end to its start.
type ring struct {
	start  board.Pose
	length int
	walls  []int // offsets from start, ascending
}

// moveForward returns p advanced by steps tiles, or until the next tile is a wall.
func (r *ring) moveForward(p board.Pose, steps int) board.Pose {
	offset := max(p.X-r.start.X, r.start.X-p.X, p.Y-r.start.Y, r.start.Y-p.Y)
	if len(r.walls) > 0 {
		next, _ := slices.BinarySearch(r.walls, offset)
		wall := r.walls[next%len(r.walls)]
		steps = min(steps, (wall-offset+r.length)%r.length-1)
	}
	return r.start.Advance((offset + steps) % r.length)
}

// A ringCache builds each ring on first use. It indexes a ring by its start and by each of its
// checkpoints, so a lookup scans at most 32 tiles.
type ringCache struct {
	board       *board.Board
	ringsByPose map[board.Pose]*ring
}

func isCheckpoint(p board.Pose) bool { return (p.X+p.Y)%32 == 0 }

func (c ringCache) isStart(p board.Pose) bool { return c.board.TileUnder(p.Advance(-1)) == board.Void }

// findRing returns the ring that contains p.
func (c ringCache) findRing(p board.Pose) *ring {
	for !isCheckpoint(p) && !c.isStart(p) {
		p = p.Advance(-1)
	}
	if r := c.ringsByPose[p]; r != nil {
		return r
	}
	for !c.isStart(p) {
		p = p.Advance(-1)
	}
	return c.buildRing(p)
}

func (c ringCache) buildRing(start board.Pose) *ring {
	r := &ring{start: start}
	for p := start; c.board.TileUnder(p) != board.Void; p = p.Advance(1) {
		if p == start || isCheckpoint(p) {
			c.ringsByPose[p] = r
		}
		if c.board.TileUnder(p) == board.Wall {
			r.walls = append(r.walls, r.length)
		}
		r.length++
	}
	return r
}
