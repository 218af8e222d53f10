package day14

import (
	"os"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"aoc/runner/cli"
	"aoc/runner/runnertest"
)

func TestDay(t *testing.T)      { runnertest.Run(t) }
func BenchmarkDay(b *testing.B) { runnertest.Run(b) }

// runTestsWithAocOnPath puts this test binary on PATH as aoc, so runnertest needs no installed one.
func runTestsWithAocOnPath(m *testing.M) {
	testscript.Main(m, map[string]func(){"aoc": func() { os.Exit(cli.Main(nil, cli.SystemClock)) }})
}
