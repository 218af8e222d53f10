//go:build linux

package e2e

import "testing"

const ctrlBackslash = "\x1c"

func newOneDayWorkspace(t *testing.T, code string) string {
	return newWorkspace(t, map[string]string{"fixtures/2020/01/input.txt": mockInput, "days/2020/01/day.go": code})
}

const hotMapDay = `package day

import (
	"runtime"
	"time"

	"aoc/runner"
)

func init() { runner.Register(2020, 1, runner.Part1(countForever), runner.Part2(countGoroutines)) }

func countForever(string) int {
	time.Sleep(300 * time.Millisecond)
	println("searching")
	for i, seen := 0, map[[2]int]int{}; ; i++ {
		runner.ReportProgress(i, 1e15)
		seen[[2]int{i % 512, i % 7}]++
	}
}

func countGoroutines(string) int {
	time.Sleep(200 * time.Millisecond)
	return 7000 + runtime.NumGoroutine()
}
`

func TestWatchProfilesAndStopsRunningPart(t *testing.T) {
	t.Parallel()
	status := runInTerminal(t, newOneDayWorkspace(t, hotMapDay), nil, []string{"watch"}, func(s *terminal) {
		s.expect("", "7001") // the sampler is not visible to the part
		s.expect("", "░░ 0% · ", "/s · ", " left", "l live profile")
		s.expect("l", "MiB of memory", "day.go:17", "[map access] seen[[2]int{i % 512, i % 7}]++")
		s.expect(ctrlBackslash, `stopped by Ctrl-\`, "in countForever", "watching")
		s.expect(ctrlBackslash)
	})
	if status != 130 {
		t.Errorf("exit status %d, expected 130", status)
	}
}

func TestWatchProfilesStandaloneProgram(t *testing.T) {
	t.Parallel()
	dir := newWorkspace(t, map[string]string{
		"2020/01/input.txt": mockInput,
		"2020/01/main.go":   "package main\nimport (\"os\"; \"strings\")\nfunc main() {\ndata, _ := os.ReadFile(\"input.txt\")\nfor {\nstrings.Fields(string(data[:8]))\n}\n}",
	})
	runInTerminal(t, dir, nil, []string{"watch"}, func(s *terminal) {
		s.expect("", "l live profile")
		s.expect("l", "main.go:6", "[strings.Fields")
		s.expect("q")
	})
}

func TestWatchReportsDeadlockWhileProfiling(t *testing.T) {
	t.Parallel()
	dir := newOneDayWorkspace(t, `package day; import ("os"; "time"; "aoc/runner")
func init() { runner.Register(2020, 1, runner.Part1(func(string) int {
	for _, err := os.Stat("../../../block"); err != nil; _, err = os.Stat("../../../block") { time.Sleep(time.Millisecond) }
	runner.ReportProgress(1, 2)
	return <-make(chan int)
})) }`)
	runInTerminal(t, dir, nil, []string{"watch"}, func(s *terminal) {
		s.expect("", "l live profile")
		s.expect("l", "CPU sample")
		newFileWriter(t, dir)("block", "")
		s.expect("", "all goroutines are asleep - deadlock!", "day.go:5")
		s.expect("q")
	})
}

func TestWatchStopsPackageInitialization(t *testing.T) {
	t.Parallel()
	dir := newOneDayWorkspace(t, "package day\nimport \"time\"\nfunc init() { println(\"initializing\"); time.Sleep(time.Hour) }")
	runInTerminal(t, dir, nil, []string{"watch"}, func(s *terminal) {
		s.expect("", "initializing")
		s.expect(ctrlBackslash, `in init: stopped by Ctrl-\`, "day.go:3")
		s.expect("q")
	})
}

func TestRunShowsProgressAfterOutput(t *testing.T) {
	t.Parallel()
	dir := newOneDayWorkspace(t, hotMapDay)
	runInTerminal(t, dir, nil, []string{"run", "--part", "1", "--timeout", "2s"}, func(s *terminal) {
		s.expect("", "searching", "input part 1  ░░", "/s · ", " left", "stopped after 2s")
	})
}
