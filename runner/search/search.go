// Package search finds shortest paths and cycles, and provides a priority queue.
//
// [BFS], [Dijkstra] and [AStar] search any comparable states. [GridBFS] and [GridDijkstra] search
// the cells of a grid, and are faster. Each returns a [Search], which answers the questions:
//
//	isOpen := func(_, to byte) bool { return to == '.' || to == 'E' }
//	steps := search.GridBFS(g, isOpen, g.Find('S')).Distance(g.Find('E'))
package search

import (
	"fmt"
	"iter"

	"aoc/runner/grid"
)

// A Search computes the shortest paths from its starts. It is lazy: each method explores only as far
// as it must, and later calls continue from there. The number of states may therefore be infinite, but
// the data that its callbacks read must not change. It is not safe for concurrent use.
type Search[S comparable] struct {
	explorer *explorer
	getID    func(S) int32 // creates the ID of a new state
	getState func(id int32) S

	grid        Map // nil unless the states have positions
	getPosition func(id int32) grid.Point
	states      []S // by ID; nil in a search of cells
}

func newSearch[S comparable](starts []S) *Search[S] {
	s := &Search[S]{explorer: &explorer{}}
	s.explorer.describe = func(id int32) any { return s.getState(id) }
	s.explorer.addStarts = func() {
		for _, start := range starts {
			s.explorer.addStart(s.getID(start))
		}
	}
	return s
}

// Reaches reports whether there is a path to goal.
func (s *Search[S]) Reaches(goal S) bool { return s.explorer.reachState(s.getID(goal)) }

// Distance returns the cost of a shortest path to goal. It panics if there is none; see [Search.Reaches].
func (s *Search[S]) Distance(goal S) int { return s.explorer.requireDistance(s.getID(goal)) }

// Path returns the states of a shortest path, from a start to goal inclusive, or nil if there is none.
func (s *Search[S]) Path(goal S) (path []S) {
	for _, id := range s.explorer.findPath(s.getID(goal)) {
		path = append(path, s.getState(id))
	}
	return path
}

// All iterates over the reachable states and their distances, nearest first. In [AStar], the order
// is by distance plus estimate.
func (s *Search[S]) All() iter.Seq2[S, int] {
	return func(yield func(S, int) bool) {
		s.explorer.findSettled(func(id int32) bool { return !yield(s.getState(id), s.explorer.getDistance(id)) })
	}
}

// Find returns the nearest state that satisfies isGoal, and whether there is one.
func (s *Search[S]) Find(isGoal func(S) bool) (goal S, found bool) {
	id, found := s.explorer.findSettled(func(id int32) bool { return isGoal(s.getState(id)) })
	if found {
		goal = s.getState(id)
	}
	return goal, found
}

// DistanceFunc returns the distance of the nearest state that satisfies isGoal. It panics if there is
// none; see [Search.Find].
func (s *Search[S]) DistanceFunc(isGoal func(S) bool) int {
	goal, found := s.Find(isGoal)
	if !found {
		panic(fmt.Sprintf("search: none of the %d reachable states is a goal", len(s.explorer.settled)))
	}
	return s.Distance(goal)
}

// Count returns the number of reachable states, including the starts.
func (s *Search[S]) Count() int {
	s.explorer.findSettled(func(int32) bool { return false })
	return len(s.explorer.settled)
}
