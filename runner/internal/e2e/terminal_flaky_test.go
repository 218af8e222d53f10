//go:build linux

package e2e

import "testing"

func TestWatchRefusesFlakyAnswer(t *testing.T) {
	t.Parallel()
	dir := newWorkspace(t, map[string]string{
		"fixtures/2020/01/input.txt": mockInput,
		"days/2020/01/day.go":        `package day; import ("os"; "aoc/runner"); func init() { runner.Register(2020, 1, runner.Part1(func(string) int { return os.Getpid() })) }`,
	})
	runInTerminal(t, dir, nil, []string{"watch"}, func(s *terminal) {
		s.expect("", "★ new", "watching")
		s.expect("s", "y or n")
		s.expect("y", "not sent", "aoc submit 2020 1 1 --force", "input part 1 is flaky", "map iteration order")
		s.expect("w", "[x]")
		s.expect("\r", "nothing was recorded", "aoc record 2020 1 --force", "input part 1 is flaky")
		s.expect("w", "[x]")
		s.expect("t", "▏")
		s.expect("7\r", "[x]  input  part 1  7")
		s.expect("\r", "recorded 1 answer")
		s.expect("q")
	})
}
