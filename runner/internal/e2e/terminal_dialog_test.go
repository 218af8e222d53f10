//go:build linux

package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestWatchDialogsWorkWhileExampleHangs(t *testing.T) {
	t.Parallel()
	dir := newWorkspace(t, map[string]string{
		"aoc.yaml":                   "days: {2020/01: {cases: {a: {text: a, part1: 1, part2: 1}, b: {text: b, part2: 1}, new: {text: new}}}}",
		"fixtures/2020/01/input.txt": "real",
		"days/2020/01/day.go": `package day
import ("time"; "aoc/runner")
func part1(in string) int {
	for i := range 100 { println("print", i) }
	return len(in)
}
func part2(string) int { time.Sleep(time.Hour); return 1 }
func init() { runner.Register(2020, 1, runner.Part1(part1), runner.Part2(part2)) }`,
	})
	runInTerminal(t, dir, []string{"SSH_CONNECTION=yes", "TMUX="}, []string{"watch"}, func(s *terminal) {
		s.expect("", "input  part 1  ★ new", "earlier lines (o shows all)", "print 99")
		s.expect("o", "print 0\r", "any key")
		s.expect("x", "q quit")
		s.expect("c", "\x1b]52;c;NA==\a", "copied 4, from input part 1")

		// The example's answer is replaced before it is stored.
		s.expect("w", "> [x]  new    part 1  3", "[x]  input  part 1  4")
		s.expect("t30\r", "new    part 1  30")
		s.expect("\r", "recorded 2 answers", "got 3, expected 30", "skipped, because new fails")

		// Once the input's result is shown, only the run after the next save can skip it.
		s.expect("a", "input  part 1  ✓ pass")
		s.expect("t", "expected answer for b part 1")
		s.expect(strings.Repeat("\x1b[B", 4), "for input part 1", "replaces 4")
		s.expect("5\r", "input part 1 was 4", "skipped, because new fails")
		s.expect("a", "got 4, expected 5")
		s.expect("s", "warning: the answer differs from the recorded one, 5", "submit 4")
		s.expect("n", "not sent")
		s.expect("q")
	})
	stored, _ := os.ReadFile(filepath.Join(dir, "aoc.yaml"))
	if !strings.Contains(string(stored), "new: {text: new, part1: 30}, input: {part1: 5, hash") {
		t.Errorf("aoc.yaml contains\n%s", stored)
	}
}
