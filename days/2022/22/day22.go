// Package day22 solves Monkey Map by direct simulation: it follows the path one step at a time, and
// wraps around at the edges of the board.
//
// The parts differ only in the wrap function. Part 1 wraps to the opposite end of the same row or
// column. Part 2 wraps to the adjacent face of the cube that package board computes.
//
// This is the variant "plain", which the simulator plays. The optimized main solution is in package
// fast.
package day22

import (
	"aoc/days/2022/22/board"
	"aoc/days/2022/22/fast"
	"aoc/days/2022/22/notes"
	"aoc/runner"
)

func init() {
	runner.Register(2022, 22,
		runner.TryBoth(fast.Solve),
		runner.Variant("plain", runner.TryParse(notes.Parse, runner.Part1(part1), runner.TryPart2(part2))))
}

func part1(n notes.Notes) int64 {
	wrapFlat := func(pose board.Pose) board.Pose {
		for n.Board.TileUnder(pose.Advance(-1)) != board.Void {
			pose = pose.Advance(-1)
		}
		return pose
	}
	anim := drawBoard(n.Board)
	return followPath(n, wrapFlat, anim).Password()
}

func part2(n notes.Notes) (int64, error) {
	cube, err := n.Board.Fold()
	if err != nil {
		return 0, err
	}
	anim := drawBoard(n.Board)
	anim.drawCube(cube)
	return followPath(n, cube.Wrap, anim).Password(), nil
}

// A move is a step count followed by a turn, such as 10R. The last move has an empty turn.
type move struct {
	steps int
	turn  string
}

func splitMoves(path string) (moves []move) {
	steps := 0
	for _, c := range path {
		if c == 'L' || c == 'R' {
			moves = append(moves, move{steps, string(c)})
			steps = 0
		} else {
			steps = 10*steps + int(c-'0')
		}
	}
	return append(moves, move{steps, ""})
}

// A wrapFunc returns the pose after one step from edge, a pose that faces off the board.
type wrapFunc func(edge board.Pose) board.Pose

// A walker is the state of a walk along the path.
type walker struct {
	board *board.Board
	wrap  wrapFunc
	pose  board.Pose
	anim  *animation // for the simulator
}

// followPath executes every move of n.Path and returns the final pose.
func followPath(n notes.Notes, wrap wrapFunc, anim *animation) board.Pose {
	w := walker{board: n.Board, wrap: wrap, pose: n.Board.FindStart(), anim: anim}
	anim.drawWalker(w.pose)

	moves := splitMoves(n.Path)
	for i, m := range moves {
		anim.setMoveCaption(m, i+1, len(moves))
		w.moveForward(m.steps)
		switch m.turn {
		case "L":
			w.moveTo(w.pose.TurnLeft())
		case "R":
			w.moveTo(w.pose.TurnRight())
		}
	}
	return w.pose
}

// moveForward advances by steps tiles, or until the next tile is a wall.
func (w *walker) moveForward(steps int) {
	stepsAtWrap := map[board.Pose]int{} // remaining steps after each wrap of this move
	for steps > 0 {
		next := w.pose.Advance(1)
		wraps := w.board.TileUnder(next) == board.Void
		if wraps {
			next = w.wrap(w.pose)
		}
		if w.board.TileUnder(next) == board.Wall {
			w.anim.drawCollision(w.pose, next)
			return
		}
		steps--
		if wraps {
			w.anim.drawWrap(w.pose, next)
			// A repeated wrap means a cycle without walls, so complete laps can be skipped.
			if previousSteps, seen := stepsAtWrap[next]; seen {
				lapLength := previousSteps - steps
				w.anim.reportSkippedLaps(steps/lapLength, lapLength)
				steps %= lapLength
			}
			stepsAtWrap[next] = steps
		}
		w.moveTo(next)
	}
}

func (w *walker) moveTo(next board.Pose) {
	w.pose = next
	w.anim.drawWalker(next)
}
