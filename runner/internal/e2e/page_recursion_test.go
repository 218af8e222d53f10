package e2e

import (
	"path/filepath"
	"testing"

	"github.com/chromedp/chromedp"
)

// floodFillDay recurses once per cell of a square, through a closure and another package.
const floodFillDay = `package day01

import (
	"strconv"

	"aoc/days/2020/01/neighbors"
	"aoc/runner"
)

func init() { runner.Register(2020, 1, runner.Part1(countCells)) }

func countCells(input string) int {
	side, _ := strconv.Atoi(input)
	seen := map[[2]int]bool{}
	var fill func(x, y int)
	fill = func(x, y int) {
		if min(x, y) >= 0 && max(x, y) < side && !seen[[2]int{x, y}] {
			seen[[2]int{x, y}] = true
			runner.Draw(x, y, '#')
			neighbors.Visit(x, y, fill)
		}
	}
	fill(0, 0)
	return len(seen) + neighbors.CountDepth(1000*side)
}
`

const neighborsPackage = `package neighbors

func Visit(x, y int, visit func(x, y int)) {
	for _, d := range [][2]int{{1, 0}, {-1, 0}, {0, 1}, {0, -1}} {
		visit(x+d[0], y+d[1])
	}
}

func CountDepth(n int) int {
	if n == 0 {
		return 0
	}
	return CountDepth(n-1) + 1
}
`

func TestExportedPageSupportsDeepRecursion(t *testing.T) {
	t.Parallel()
	dir := newWorkspace(t, map[string]string{
		"days/2020/01/day.go":                 floodFillDay,
		"days/2020/01/neighbors/neighbors.go": neighborsPackage,
		"fixtures/2020/01/example.txt":        "2",
	})
	if output, err := newCommand(t, dir, "sim", "2020", "1", "--out", "day.html").CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	p := startBrowser(t, "about:blank")
	p.runAction(chromedp.Navigate("file://" + filepath.ToSlash(filepath.Join(dir, "day.html"))))
	p.waitForText("answer", "2004")
	p.pasteText("body", "141")
	p.waitForText("answer", "160881") // 141*141 + 1000*141
}
