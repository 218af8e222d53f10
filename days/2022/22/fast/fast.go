// Package fast is the optimized main solution of day 22. Read the plain variant first.
//
// The plain variant takes time proportional to the number of steps. This package divides the faces
// into blocks whose rows and columns each fit in a word, with a stop bit wherever the next step is
// blocked. The distance to the next wall or edge is then a shift and a trailing-zero count.
//
//	tiles      .#..>....#..
//	stops      100000001001
//	shifted        00001001     four steps to the next stop
//
// Each move depends on the previous one, but the walks of the two parts are independent, so one
// loop performs both and the CPU overlaps them. They differ only in their exit tables. Each block
// has a border of stop bits; a walker that reaches the border looks up the exit of that edge.
//
// The files, in order of execution:
//
//	parse.go        parses the board, and parses and caches moves
//	net.go          divides the faces into blocks, encodes poses, and computes the exit tables
//	stops.go        computes the stop bits of each line
//	fast.go         performs both walks
//	irregular.go    solves part 1 for a board that does not fold
package fast

import (
	"aoc/days/2022/22/notes"
	"aoc/runner"
)

// Solve returns the passwords for the flat board and for the cube. If the board does not fold, it
// returns the first password and an error wrapped by [runner.InPart2].
func Solve(input string) (flat, folded int64, err error) {
	n, err := parse(input)
	if err != nil {
		return 0, 0, err
	}
	var validPath bool
	cube, foldErr := n.Board.Fold()
	if foldErr == nil {
		flat, folded, validPath = walkNet(newNet(n.Board, cube), n.Path)
	} else {
		flat, validPath = walkIrregularBoard(n.Board, n.Path)
	}
	if !validPath {
		_, err = notes.Parse(input) // for a precise error message
		return 0, 0, err
	}
	return flat, folded, runner.InPart2(foldErr)
}

// walkTables contains the lookup tables of both walks.
type walkTables struct {
	cache        moveCache
	stops        stops
	flat, folded exits
}

// walkNet returns both passwords, and whether path is valid.
func walkNet(n *net, path string) (flat, folded int64, validPath bool) {
	var w walkTables
	var buffer [6 * linesPerBlock]uint64 // avoids heap allocation for a typical board
	w.stops = n.findStops(buffer[:])
	w.flat, w.folded = n.findExits()
	w.cache.initSlots()

	flatEnd, foldedEnd, validPath := w.walkPath(n.toBlockPose(n.board.FindStart()), path, n.cube.Side)
	return n.toBoardPose(flatEnd).Password(), n.toBoardPose(foldedEnd).Password(), validPath
}

// walkPath returns the final poses of the flat and the folded walk. It parses and caches each new
// move, and directly executes the uncacheable ones: long moves and those at the end of path.
func (w *walkTables) walkPath(start pose, path string, side int) (flat, folded pose, validPath bool) {
	flat, folded = start, start
	for {
		flat, folded, path = w.applyCachedMoves(flat, folded, path)
		steps, letter, length := readMove(path)
		if letter == invalidMove {
			return flat, folded, false
		}
		m := newMove(steps, letter, side)
		if w.cache.addMove(m, path, length) {
			continue
		}
		flat, folded = w.moveForward(flat, &m, &w.flat), w.moveForward(folded, &m, &w.folded)
		if letter == endOfPath {
			return flat, folded, true
		}
		flat, folded, path = flat.applyTurn(m.turn), folded.applyTurn(m.turn), path[length:]
	}
}

// applyCachedMoves executes moves until the first cache miss, and returns the poses and the rest of
// path. This is the hot loop, so moveForward is inlined manually: it exceeds the compiler's
// inlining budget.
func (w *walkTables) applyCachedMoves(flat, folded pose, path string) (pose, pose, string) {
	for canPeekMove(path) {
		text, length := peekMove(path)
		m := w.cache.findSlot(text)
		if m.text != text {
			break
		}
		path = path[length:]

		stepCount, atBorder := w.stops.measureRun(flat, m.end)
		flat = flat.advance(stepCount)
		if atBorder {
			flat = w.crossBlocks(flat, uint(m.steps)-stepCount, &w.flat)
		}

		stepCount, atBorder = w.stops.measureRun(folded, m.end)
		folded = folded.advance(stepCount)
		if atBorder {
			folded = w.crossBlocks(folded, uint(m.steps)-stepCount, &w.folded)
		}

		flat, folded = flat.applyTurn(m.turn), folded.applyTurn(m.turn)
	}
	return flat, folded, path
}

// moveForward returns p advanced by the steps of m.
func (w *walkTables) moveForward(p pose, m *move, exitTable *exits) pose {
	stepCount, atBorder := w.stops.measureRun(p, m.end)
	p = p.advance(stepCount)
	if atBorder {
		p = w.crossBlocks(p, uint(m.steps)-stepCount, exitTable)
	}
	return p
}

// crossBlocks advances p, which faces the border of a block, by steps tiles through subsequent
// blocks.
func (w *walkTables) crossBlocks(p pose, steps uint, exitTable *exits) pose {
	for steps > 0 {
		next := exitTable.applyExit(p)
		stepCount, atBorder := w.stops.measureRun(next, 1<<steps)
		if stepCount == 0 { // the first tile of the next block is a wall
			break
		}
		p, steps = next.advance(stepCount), steps-stepCount
		if !atBorder {
			break
		}
	}
	return p
}
