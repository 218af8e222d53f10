package search

import (
	"fmt"
	"math"
	"slices"
)

// An explorer is Dijkstra's algorithm on states that are consecutive IDs. It is not generic, because
// generic code is compiled again in each day that uses it, on every save.
type explorer struct {
	addStarts   func()             // calls addStart for each start
	expand      func(id int32)     // calls improvePath for the edges from the state
	describe    func(id int32) any // returns the state, for an error message
	getEstimate func(id int32) int // nil except in A*

	priorities []int   // by ID: the best known distance plus the estimate, or undiscovered
	parents    []int32 // by ID: the previous state on the path; a start is its own parent
	settled    []int32 // the IDs whose distance is final, in that order
	frontier   frontier
	drawer     *drawer // nil unless the simulator is recording
}

const undiscovered = math.MaxInt

// addStates creates count new IDs.
//
//go:noinline // or each day would compile it again
func (e *explorer) addStates(count int) {
	e.priorities, e.parents = slices.Grow(e.priorities, count), append(e.parents, make([]int32, count)...)
	for range count {
		e.priorities = append(e.priorities, undiscovered)
	}
}

func (e *explorer) addStart(id int32) {
	if e.priorities[id] == undiscovered {
		e.improvePath(id, id, e.estimateDistance(id))
	}
}

// isImprovement reports whether an edge from the state that is being expanded gives the shortest path
// so far. It is also true for an invalid cost, which improvePath reports.
func (e *explorer) isImprovement(to int32, cost int) bool {
	return cost < e.priorities[to]-e.frontier.priority || uint(cost) >= uint(undiscovered-e.frontier.priority)
}

// improvePath records an edge for which isImprovement is true.
func (e *explorer) improvePath(from, to int32, cost int) {
	priority := e.frontier.priority + cost
	if priority < e.frontier.priority || priority == undiscovered {
		e.panicOnCost(from, to, cost)
	}
	e.priorities[to], e.parents[to] = priority, from
	e.frontier.push(to, priority)
	if e.drawer != nil {
		e.drawer.drawDiscovered(to)
	}
}

func (e *explorer) panicOnCost(from, to int32, cost int) {
	problem := "is negative"
	if cost >= 0 {
		problem = "overflows the distance"
	}
	panic(fmt.Sprintf("search: the cost %d from %v to %v %s", cost, e.describe(from), e.describe(to), problem))
}

// subtractEstimates adds the change of the estimate to cost, which reduces A* to Dijkstra's algorithm.
func (e *explorer) subtractEstimates(from, to int32, cost int) int {
	decrease := e.getEstimate(from) - e.getEstimate(to)
	if cost < 0 {
		e.panicOnCost(from, to, cost)
	} else if decrease > cost {
		panic(fmt.Sprintf("search.AStar: the estimate decreases by %d from %v to %v, but the cost is only %d", decrease, e.describe(from), e.describe(to), cost))
	}
	return cost - decrease
}

// settleNext appends the nearest remaining state to e.settled, and reports whether there was one.
// A state is expanded only in the following call, so a goal is not.
func (e *explorer) settleNext() bool {
	if len(e.settled) > 0 {
		e.expand(e.settled[len(e.settled)-1])
	} else {
		e.addStarts()
	}
	for id, found := e.frontier.pop(); found; id, found = e.frontier.pop() {
		if e.priorities[id] == e.frontier.priority { // else a shorter path has replaced this entry
			e.settled = append(e.settled, id)
			if e.drawer != nil {
				e.drawer.drawSettled(id, e.getDistance(id), e.frontier.priority)
			}
			return true
		}
	}
	e.expand = func(int32) {} // the search is complete
	if e.drawer != nil {
		e.drawer.endStep()
	}
	return false
}

func (e *explorer) estimateDistance(id int32) int {
	if e.getEstimate == nil {
		return 0
	}
	return e.getEstimate(id)
}

func (e *explorer) getDistance(id int32) int { return e.priorities[id] - e.estimateDistance(id) }

// reachState explores until the distance of goal is final, and reports whether there is a path.
func (e *explorer) reachState(goal int32) bool {
	for e.priorities[goal] > e.frontier.priority {
		if !e.settleNext() {
			return false
		}
	}
	return true
}

func (e *explorer) requireDistance(goal int32) int {
	if !e.reachState(goal) {
		panic(fmt.Sprintf("search: %v is not among the %d reachable states", e.describe(goal), len(e.settled)))
	}
	if e.drawer != nil {
		e.findPath(goal)
	}
	return e.getDistance(goal)
}

// findPath returns nil if there is none.
func (e *explorer) findPath(goal int32) []int32 {
	if !e.reachState(goal) {
		return nil
	}
	path := []int32{goal}
	for id := goal; e.parents[id] != id; id = e.parents[id] {
		path = append(path, e.parents[id])
	}
	slices.Reverse(path)
	if e.drawer != nil {
		e.drawer.drawPath(path, e.getDistance(goal))
	}
	return path
}

// findSettled returns the first ID that satisfies isGoal, in the order of distance.
//
//go:noinline // or each day would compile it again
func (e *explorer) findSettled(isGoal func(id int32) bool) (id int32, found bool) {
	for i := 0; i < len(e.settled) || e.settleNext(); i++ {
		if isGoal(e.settled[i]) {
			return e.settled[i], true
		}
	}
	return 0, false
}
