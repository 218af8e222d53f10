package runner_test

import (
	"testing"

	"aoc/runner"
)

func TestDrawingWithoutSimulatorDoesNotAllocate(t *testing.T) {
	name := []byte("a name")
	allocations := testing.AllocsPerRun(10, func() {
		runner.Draw(1, 2, '#')
		runner.Heat(1, 2, 4000)
		runner.Grid([]string{string(name), "b"})
		runner.Grid([][]byte{{'a', 'b'}})
		runner.Clear()
		runner.Line(1, 2, 3, 4, '-')
		runner.Rect(1, 2, 3, 4, '-')
		runner.Text(1, 2, string(name))
		runner.Link(string(name), string(name)+"s")
		runner.Link(1000*len(name), 2000)
		runner.Legend(5, string(name), "")
		runner.About(string(name))
		runner.Step("%d", 1000*len(name))
	})
	if allocations != 0 {
		t.Errorf("%v allocations", allocations)
	}
}
