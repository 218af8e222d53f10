//go:build linux

package e2e

import "testing"

func TestVerifyShowsOverallProgress(t *testing.T) {
	t.Parallel()
	dir := newWorkspace(t, map[string]string{
		"fixtures/2020/01/input.txt": "x",
		"fixtures/2020/02/input.txt": "x",
		"days/2020/01/day.go":        `package day; import "aoc/runner"; func init() { runner.Register(2020, 1, runner.Part1(func(string) int { return 1 })) }`,
		"days/2020/02/day.go": `package day; import ("os"; "time"; "aoc/runner")
			func init() { runner.Register(2020, 2, runner.Part1(waitForFile)) }
			func waitForFile(string) int {
				for ; ; time.Sleep(10 * time.Millisecond) {
					if _, err := os.Stat("ready"); err == nil {
						return 2
					}
				}
			}`,
	})
	runInTerminal(t, dir, nil, []string{"verify", "--jobs", "2"}, func(s *terminal) {
		s.expect("", "1 new", "50% · 1 of 2 days · running 2020/02")
		newFileWriter(t, dir)("days/2020/02/ready", "")
		s.expect("", "\r\x1b[K· 2020/02", "2 days: 2 new")
	})
}
