package search_test

import (
	"fmt"

	"aoc/runner/grid"
	"aoc/runner/search"
)

func ExampleGridBFS() {
	g := grid.Parse("S#E#X\n...#.")
	s := search.GridBFS(g, func(_, to byte) bool { return to != '#' }, g.Find('S'))
	fmt.Println(s.Distance(g.Find('E')), s.Path(g.Find('E')))
	fmt.Println(s.Reaches(g.Find('X')), s.Count())
	// Output:
	// 4 [0,0 0,1 1,1 2,1 2,0]
	// false 5
}

func ExampleGridDijkstra() {
	g := grid.ParseDigits("191\n111\n991")
	getCost := func(_, to int) (int, bool) { return to, true }
	fmt.Println(search.GridDijkstra(g, getCost, grid.Pt(0, 0)).Distance(g.BottomRight()))
	// Output: 4
}

func ExampleBFS() {
	s := search.BFS(func(n int, visit func(int)) {
		visit(n + 1)
		visit(n * 3)
	}, 1)
	fmt.Println(s.Path(10), s.DistanceFunc(func(n int) bool { return n > 100 }))
	// Output: [1 3 9 10] 5
}

func ExampleDijkstra() {
	edges := map[string]map[string]int{"a": {"b": 5, "c": 1}, "c": {"b": 2}}
	s := search.Dijkstra(func(from string, visit func(string, int)) {
		for to, cost := range edges[from] {
			visit(to, cost)
		}
	}, "a")
	for name, distance := range s.All() {
		fmt.Println(name, distance)
	}
	// Output:
	// a 0
	// c 1
	// b 3
}

func ExampleAStar() {
	goal := grid.Pt(1000, -2000)
	s := search.AStar(func(p grid.Point, visit func(grid.Point, int)) {
		for next := range p.Neighbors() {
			visit(next, 1)
		}
	}, goal.Manhattan, grid.Pt(0, 0))
	fmt.Println(s.Distance(goal))
	// Output: 3000
}

func ExampleSearch_OnGrid() {
	type pose struct{ position, facing grid.Point }
	g := grid.Parse("S.\n#E")
	move := func(p pose, visit func(pose, int)) {
		visit(pose{p.position, p.facing.TurnRight()}, 1000)
		if next := p.position.Add(p.facing); g.AtOr(next, '#') != '#' {
			visit(pose{next, p.facing}, 1)
		}
	}
	s := search.Dijkstra(move, pose{g.Find('S'), grid.Right}).OnGrid(g, func(p pose) grid.Point { return p.position })
	fmt.Println(s.DistanceFunc(func(p pose) bool { return g.At(p.position) == 'E' }))
	// Output: 1002
}

func ExampleQueue() {
	var queue search.Queue[string]
	queue.Push("later", 2)
	queue.Push("sooner", -1)
	for queue.Len() > 0 {
		fmt.Println(queue.Pop())
	}
	// Output:
	// sooner -1
	// later 2
}

func ExampleRepeat() {
	g := grid.Parse("ab\ncd")
	fmt.Println(search.Repeat(g, 1_000_000_001, (*grid.Grid[byte]).RotateRight, (*grid.Grid[byte]).String))
	// Output:
	// ca
	// db
}

func ExampleFindCycle() {
	fmt.Println(search.FindCycle(1, func(n int) int { return n * 2 % 100 }, func(n int) int { return n }))
	// Output: 2 20
}
