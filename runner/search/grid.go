package search

import (
	"aoc/runner/grid"
)

// GridBFS searches the cells of g from starts, with steps in the four directions. canMove receives
// the values of two adjacent cells. A start or goal outside g panics.
func GridBFS[T comparable](g *grid.Grid[T], canMove func(from, to T) bool, starts ...grid.Point) *Search[grid.Point] {
	s := newCellSearch(g, starts)
	s.explorer.expand = func(from int32) {
		visitNeighbors(from, g.Width, len(g.Cells), func(to int32) {
			if s.explorer.priorities[to] == undiscovered && canMove(g.Cells[from], g.Cells[to]) {
				s.explorer.improvePath(from, to, 1)
			}
		})
	}
	return s
}

// GridDijkstra is like [GridBFS], with a cost for each possible step. A negative cost panics.
func GridDijkstra[T comparable](g *grid.Grid[T], getCost func(from, to T) (cost int, canMove bool), starts ...grid.Point) *Search[grid.Point] {
	s := newCellSearch(g, starts)
	s.explorer.expand = func(from int32) {
		visitNeighbors(from, g.Width, len(g.Cells), func(to int32) {
			if cost, canMove := getCost(g.Cells[from], g.Cells[to]); canMove && s.explorer.isImprovement(to, cost) {
				s.explorer.improvePath(from, to, cost)
			}
		})
	}
	return s
}

// newCellSearch returns a search that uses the index of a cell as its ID.
//
//go:noinline // or each day would compile it again
func newCellSearch(g Map, starts []grid.Point) *Search[grid.Point] {
	s, width := newSearch(starts), int32(g.BottomRight().X+1)
	s.getID = func(p grid.Point) int32 { return int32(g.Index(p)) }
	s.getState = func(id int32) grid.Point { return grid.Pt(int(id%width), int(id/width)) }
	s.grid, s.getPosition = g, s.getState
	s.explorer.addStates(countCells(g))
	s.explorer.settled = make([]int32, 0, countCells(g))
	return s
}

func countCells(g Map) int {
	last := g.BottomRight()
	return (last.X + 1) * (last.Y + 1)
}

// visitNeighbors calls visit with the index of each cell adjacent to the one at index.
func visitNeighbors(index int32, width, cellCount int, visit func(int32)) {
	column := uint32(index) % uint32(width)
	if int(index) >= width {
		visit(index - int32(width))
	}
	if int(column) < width-1 {
		visit(index + 1)
	}
	if int(index) < cellCount-width {
		visit(index + int32(width))
	}
	if column > 0 {
		visit(index - 1)
	}
}

// A Map is a [grid.Grid] of any cell type.
type Map interface {
	Index(grid.Point) int
	BottomRight() grid.Point
	Draw()
}

// OnGrid declares that each state has a position in g, as when a state is a point and a direction.
// The search then finds states by their position instead of hashing them, which is several times
// faster, and can [Search.Draw] them. OnGrid must be the first call on s, and returns s.
func (s *Search[S]) OnGrid(g Map, getPosition func(S) grid.Point) *Search[S] {
	if len(s.explorer.priorities) > 0 {
		panic("search.OnGrid: it must directly follow BFS, Dijkstra or AStar")
	}
	// The first states of each cell are in its slots, as an ID plus 1. Any others are hashed.
	slotsByCell, getHashedID := make([][slotCount]int32, countCells(g)), s.getID
	s.grid, s.states = g, make([]S, 0, 2*len(slotsByCell))
	s.getPosition = func(id int32) grid.Point { return getPosition(s.states[id]) }
	s.getID = func(state S) int32 {
		slots := &slotsByCell[g.Index(getPosition(state))]
		for i := range slots {
			if slots[i] == 0 {
				slots[i] = s.addState(state) + 1
			}
			if s.states[slots[i]-1] == state {
				return slots[i] - 1
			}
		}
		return getHashedID(state)
	}
	return s
}

const slotCount = 4
