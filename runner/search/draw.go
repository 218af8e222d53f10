package search

import (
	"aoc/runner"
	"aoc/runner/grid"
)

// The glyphs are unusual, so that they do not take the legend entry of a cell.
const frontierGlyph, pathGlyph = '◌', '●'

// Draw makes aoc sim show the grid, the frontier, each state's distance as heat, and the path to each
// goal. Outside the simulator, it only tests a flag. It returns s, which must be from [GridBFS],
// [GridDijkstra] or [Search.OnGrid]. A search without this call draws nothing.
func (s *Search[S]) Draw() *Search[S] {
	if runner.Drawing() {
		s.explorer.drawer = newDrawer(s.grid, s.getPosition)
	}
	return s
}

func newDrawer(g Map, getPosition func(id int32) grid.Point) *drawer {
	if g == nil {
		panic("search.Draw: the states have no positions; call OnGrid first")
	}
	runner.Legend(frontierGlyph, "frontier", "#ffffff")
	runner.Legend(pathGlyph, "shortest path", "#ff6b6b")
	g.Draw()
	return &drawer{getPosition: getPosition, isSettled: map[grid.Point]bool{}}
}

// drawer shows each cell with the first state that is settled in it. A step is one priority.
type drawer struct {
	getPosition  func(id int32) grid.Point
	isSettled    map[grid.Point]bool
	priority     int
	distance     int // of the last settled state
	settledCount int
	isStepOpen   bool
}

func (d *drawer) drawDiscovered(id int32) {
	if p := d.getPosition(id); !d.isSettled[p] {
		runner.Draw(p.X, p.Y, frontierGlyph)
	}
}

func (d *drawer) drawSettled(id int32, distance, priority int) {
	if priority != d.priority {
		d.endStep()
	}
	d.priority, d.distance, d.isStepOpen = priority, distance, true
	d.settledCount++
	if p := d.getPosition(id); !d.isSettled[p] {
		d.isSettled[p] = true
		runner.Heat(p.X, p.Y, distance)
	}
}

func (d *drawer) endStep() {
	if d.isStepOpen {
		runner.Step("distance %d, states reached: %d", d.distance, d.settledCount)
	}
	d.isStepOpen = false
}

func (d *drawer) drawPath(path []int32, distance int) {
	d.endStep()
	for _, id := range path {
		p := d.getPosition(id)
		runner.Draw(p.X, p.Y, pathGlyph)
	}
	goal := d.getPosition(path[len(path)-1])
	runner.Step("the shortest path to %d,%d has distance %d", goal.X, goal.Y, distance)
}
