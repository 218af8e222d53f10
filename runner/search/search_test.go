package search

import (
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"aoc/runner/grid"
)

// A graph maps each edge to its cost.
type graph[S comparable] map[[2]S]int

func (g graph[S]) expand(from S, visit func(S, int)) {
	for edge, cost := range g {
		if edge[0] == from {
			visit(edge[1], cost)
		}
	}
}

// computeDistances is the Bellman-Ford algorithm.
func (g graph[S]) computeDistances(starts []S) map[S]int {
	distances := map[S]int{}
	for _, start := range starts {
		distances[start] = 0
	}
	for hasChanged := true; hasChanged; {
		hasChanged = false
		for edge, cost := range g {
			from, isReached := distances[edge[0]]
			if to, isKnown := distances[edge[1]]; isReached && (!isKnown || from+cost < to) {
				distances[edge[1]], hasChanged = from+cost, true
			}
		}
	}
	return distances
}

// checkSearch queries goals in their order, so that the search is resumed at arbitrary points.
func checkSearch[S comparable](t *testing.T, s *Search[S], g graph[S], starts, goals []S) {
	t.Helper()
	expected := g.computeDistances(starts)
	for _, goal := range goals {
		distance, isReachable := expected[goal]
		path, pathCost := s.Path(goal), 0
		if s.Reaches(goal) != isReachable || (path != nil) != isReachable {
			t.Fatalf("the path from %v to %v is %v in %v", starts, goal, path, g)
		}
		for i := 1; i < len(path); i++ {
			cost, exists := g[[2]S{path[i-1], path[i]}]
			if pathCost += cost; !exists {
				t.Fatalf("%v is not a path in %v", path, g)
			}
		}
		if isReachable && (s.Distance(goal) != distance || pathCost != distance || !slices.Contains(starts, path[0]) || path[len(path)-1] != goal) {
			t.Fatalf("from %v to %v: distance %d and path %v, expected %d in %v", starts, goal, s.Distance(goal), path, distance, g)
		}
	}
	var distances []int
	for _, distance := range s.All() {
		distances = append(distances, distance)
	}
	if !maps.Equal(maps.Collect(s.All()), expected) || s.Count() != len(expected) || s.explorer.getEstimate == nil && !slices.IsSorted(distances) {
		t.Fatalf("distances %v, expected %v", distances, expected)
	}
}

func TestGraphSearchesMatchBellmanFord(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for i := range 400 {
		const stateCount = 14
		maxCost := []int{2, 10, 2 * bucketCount, math.MaxInt >> 8}[i%4]
		weighted, unweighted, reversed := graph[int]{}, graph[int]{}, graph[int]{}
		for range random.IntN(50) {
			from, to, cost := random.IntN(stateCount), random.IntN(stateCount), random.IntN(maxCost)
			weighted[[2]int{from, to}], unweighted[[2]int{from, to}], reversed[[2]int{to, from}] = cost, 1, cost
		}
		starts, goals := []int{random.IntN(stateCount), random.IntN(3), 0}[:i%3+i%2], random.Perm(stateCount)
		checkSearch(t, Dijkstra(weighted.expand, starts...), weighted, starts, goals)
		checkSearch(t, BFS(func(from int, visit func(int)) { unweighted.expand(from, func(to, _ int) { visit(to) }) }, starts...), unweighted, starts, goals)

		// Seven states in each cell exceed its slots.
		onGrid := Dijkstra(weighted.expand, starts...).OnGrid(grid.New[byte](2, 1), func(state int) grid.Point { return grid.Pt(state%2, 0) })
		checkSearch(t, onGrid, weighted, starts, goals)

		remaining := reversed.computeDistances(goals[:1])
		estimate := func(state int) int {
			if distance, canReachGoal := remaining[state]; canReachGoal {
				return distance / 2
			}
			return stateCount * maxCost
		}
		checkSearch(t, AStar(weighted.expand, estimate, starts...), weighted, starts, goals)
	}
}

func TestGridSearchesMatchBellmanFord(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	canMove := func(from, to int) bool { return to != 5 && to-from < 4 }
	for range 300 {
		g := grid.Generate(1+random.IntN(6), 1+random.IntN(6), func(grid.Point) int { return random.IntN(6) })
		weighted, unweighted := graph[grid.Point]{}, graph[grid.Point]{}
		var points []grid.Point
		for p, from := range g.All() {
			points = append(points, p)
			for q, to := range g.Neighbors(p) {
				if canMove(from, to) {
					weighted[[2]grid.Point{p, q}], unweighted[[2]grid.Point{p, q}] = 50*to, 1
				}
			}
		}
		random.Shuffle(len(points), func(i, j int) { points[i], points[j] = points[j], points[i] })
		starts := points[max(len(points)-1-random.IntN(2), 0):]
		checkSearch(t, GridBFS(g, canMove, starts...), unweighted, starts, points)
		checkSearch(t, GridDijkstra(g, func(from, to int) (int, bool) { return 50 * to, canMove(from, to) }, starts...), weighted, starts, points)
	}
}

func TestInvalidSearchesPanicWithValues(t *testing.T) {
	newChain := func(first, second int) graph[string] {
		return graph[string]{{"a", "b"}: first, {"b", "a"}: second}
	}
	g := grid.ParseDigits("12")
	isAny := func(_, _ int) bool { return true }
	for expected, call := range map[string]func(){
		"the cost -1 from b to a is negative": func() { Dijkstra(newChain(5, -1).expand, "a").Count() },
		"the cost -2 from a to b is negative": func() { AStar(newChain(-2, 9).expand, func(s string) int { return 3 * int(s[0]-'a') }, "a").Count() },
		"the cost -1 from 1,0 to 0,0 is negative": func() {
			GridDijkstra(g, func(from, to int) (int, bool) { return to - from, true }, grid.Point{}).Count()
		},
		"the cost 2 from b to a overflows":          func() { Dijkstra(newChain(math.MaxInt-1, 2).expand, "a").Count() },
		"from a to b overflows":                     func() { Dijkstra(newChain(math.MaxInt, 0).expand, "a").Count() },
		"decreases by 9 from a to b, but the cost":  func() { AStar(newChain(1, 1).expand, func(s string) int { return 9 * int('b'-s[0]) }, "a").Count() },
		"c is not among the 2 reachable states":     func() { Dijkstra(newChain(1, 1).expand, "a").Distance("c") },
		"none of the 2 reachable states is a goal":  func() { GridBFS(g, isAny, grid.Point{}).DistanceFunc(func(grid.Point) bool { return false }) },
		"the point 2,0 is outside the 2x1 grid":     func() { GridBFS(g, isAny, grid.Point{}).Reaches(grid.Pt(2, 0)) },
		"it must directly follow BFS, Dijkstra or ": func() { GridBFS(g, isAny).OnGrid(g, nil) },
		"the queue is empty":                        func() { new(Queue[int]).Pop() },
		"stepCount is -1":                           func() { Repeat[int, int](0, -1, nil, nil) },
	} {
		t.Run(expected, func(t *testing.T) {
			defer func() {
				if message := fmt.Sprint(recover()); !strings.Contains(message, expected) {
					t.Errorf("the panic is %s", message)
				}
			}()
			call()
		})
	}
}

func TestRepeatMatchesLoop(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	for range 500 {
		successors := make([]int, 1+random.IntN(12))
		for i := range successors {
			successors[i] = random.IntN(len(successors))
		}
		stepInPlace := func(state *int) *int {
			*state = successors[*state]
			return state
		}
		getKey := func(state *int) int { return *state }
		history := []int{0}
		for range 40 {
			history = append(history, successors[history[len(history)-1]])
		}
		stepCount := random.IntN(len(history))
		if actual := *Repeat(new(int), stepCount, stepInPlace, getKey); actual != history[stepCount] {
			t.Fatalf("state %d after %d steps of %v", actual, stepCount, history)
		}
		start, length := FindCycle(new(int), stepInPlace, getKey)
		if slices.Index(history[start+1:], history[start]) != length-1 || start > 0 && history[start-1] == history[start-1+length] {
			t.Fatalf("cycle of %d from %d in %v", length, start, history)
		}
	}
}
