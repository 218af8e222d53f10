// Command aoc runs, checks and watches Advent of Code solutions.
package main

import (
	"embed"
	"os"

	_ "aoc/days"
	"aoc/runner/cli"
)

// files holds the demo cases, by name so that no personal input slips in, and
// the source that aoc init copies and that exported pages are built from.
//
//go:embed aoc.yaml fixtures/*/*/example.txt fixtures/*/*/sample.txt
//go:embed runner/*.go runner/profile/*.go runner/runnertest/*.go runner/internal/wire/*.go
//go:embed runner/grid/*.go runner/search/*.go runner/intmath/*.go
//go:embed runner/internal/sim/inpage/*.go runner/internal/sim/recording/*.go runner/internal/diagnostic/*.go
var files embed.FS

func main() { os.Exit(cli.Main(files, cli.SystemClock)) }
