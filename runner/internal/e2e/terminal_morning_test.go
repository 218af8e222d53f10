//go:build linux

package e2e

import (
	"fmt"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/creack/pty"
)

// siteWorkspace is a workspace whose user is logged in to a mock site.
type siteWorkspace struct {
	*mockSite
	dir  string
	env  []string
	save func(name, text string)
}

func newSiteWorkspace(t *testing.T, files map[string]string) siteWorkspace {
	dir := newWorkspace(t, files)
	site, server := newMockSite(dir)
	t.Cleanup(server.Close)
	return siteWorkspace{site, dir, []string{"AOC_URL=" + server.URL, "AOC_SESSION=" + validToken, "CLOCK=" + string(site.clock)}, newFileWriter(t, dir)}
}

func (w siteWorkspace) checkSubmissions(t *testing.T, expected string) {
	t.Helper()
	requests, _ := os.ReadFile(w.logPath)
	if got := strings.Join(regexp.MustCompile(`answer=\d+`).FindAllString(string(requests), -1), " "); got != expected {
		t.Errorf("got the submissions %q, expected %q", got, expected)
	}
}

// formatFileDay returns a day whose answers are in the file answers.dat, so that changing them needs no build.
// The example's are in the first line, and the puzzle input's in the second.
func formatFileDay(day int) string {
	return fmt.Sprintf(`package day%02d
import ("os"; "strings"; "aoc/runner")
func solve(input string) (int, int) {
	data, _ := os.ReadFile("../../../answers.dat")
	numbers := runner.Ints(string(data))
	if strings.HasPrefix(input, "20") { numbers = numbers[2:] }
	return numbers[0], numbers[1]
}
func init() { runner.Register(2025, %[1]d, runner.Both(solve)) }`, day)
}

func TestWatchEarnsBothStarsOfNewDay(t *testing.T) {
	t.Parallel()
	for _, size := range []pty.Winsize{{Cols: 80, Rows: 24}, {Cols: 40, Rows: 10}} {
		t.Run(fmt.Sprint(size.Cols, "x", size.Rows), func(t *testing.T) {
			t.Parallel()
			w := newSiteWorkspace(t, map[string]string{"answers.dat": "8 25\n100 4200"})
			w.save("clock", "2025-12-06T04:59:57Z")
			runInTerminal(t, w.dir, w.env, []string{"watch", "2025", "6"}, func(s *terminal) {
				if err := pty.Setsize(s.keyboard, &size); err != nil {
					t.Fatal(err)
				}
				s.expect("", "fetch it when it unlocks?")
				s.expect("\r", "2s remaining", "press i to read")
				s.expect("i", "Counting Crates", "q back")
				s.expect("/IN UNITS\r", "\x1b[7min units")
				s.expect("/absent\r", "no match for absent")
				s.expect("q", "q quit")
				s.expect("?", "Read the puzzle text")
				s.expect("G", "Quit.", "100%")
				s.expect("q", "q quit")

				w.save("days/2025/06/day06.go", formatFileDay(6))
				s.expect("", "4200", "watching")
				s.expect("s", "example gives 8, but the puzzle text suggests 9", "d to dismiss 9")
				s.expect("y", "100 is too high for 2025/06 part 1\x1b", "part 1 is below 100", "the lockout ends in")
				s.expect("p", "got 100, rejected")
				s.expect("s", "not sent: 100 is rejected")
				s.expect("\x1b", "got 100, rejected")
				w.save("answers.dat", "8 25\n57 4200")
				s.expect("", "57, changed", "100 is too high")
				s.expect("s", "submit 57 for 2025/06 part 1 when the lockout ends?")
				s.expect("y", "sending 57 in")
				w.save("clock", "2025-12-06T05:02:00Z")
				s.expect("", "57 is right", "part 2 is unlocked")
				s.expect("i", "Part Two", "Now multiply")
				s.expect("q", "example  part 2  ≠ differs", "4200", "57 is right")
				s.expect("s", "submit 4200 for 2025/06 part 2?")
				s.expect("y", "4200 is right")
				s.expect("q")
			})
			w.checkSubmissions(t, "answer=100 answer=57 answer=4200")
		})
	}
}

// With --poll the watcher detects the last save late, so only the check before sending can refuse the stale answer.
func TestWatchCancelsQueuedAnswer(t *testing.T) {
	t.Parallel()
	w := newSiteWorkspace(t, map[string]string{
		"aoc.yaml":                   "days: {2025/05: {cases: {example: {text: x, guess: {part1: 9}}}}}",
		"answers.dat":                "8 0\n100 0",
		"fixtures/2025/05/input.txt": mockInput, "days/2025/05/day05.go": formatFileDay(5),
	})
	args := []string{"watch", "--poll", "--part", "1"}
	runInTerminal(t, w.dir, w.env, args, func(s *terminal) {
		s.expect("", "≠ differs", "watching")
		s.expect("s", "d to dismiss 9")
		s.expect("d", "dismissed 9", "example  part 1  ★ new", "watching")
		s.expect("s", "part 1? y or n")
		s.expect("y", "got 100, rejected", "watching", "100 is too high", "part 1 is below 100")
		w.save("answers.dat", "8 0\n60 0")
		s.expect("", "60, changed", "watching")
		s.expect("sy", "sending 60 in")
		s.expect("\x1b", "60 was not sent, because you pressed Esc")
		s.expect("sy", "sending 60 in")
		s.expect("q", "quitting canceled the queued answer 60")
	})
	runInTerminal(t, w.dir, w.env, args, func(s *terminal) {
		s.expect("", "watching", "part 1 is below 100", "the lockout ends in 1m0s")
		s.expect("sy", "sending 60 in")
		w.save("clock", "2025-12-05T06:00:30Z")
		w.save("answers.dat", "7 0\n60 0")
		s.expect("", "7, changed from 8", "watching", "sending 60 in 30s")
		w.save("answers.dat", "7 0\n59 0")
		w.save("clock", "2025-12-05T06:02:00Z")
		s.expect("", "60 was not sent, because the answer changed to 59")
		s.expect("q")
	})
	w.checkSubmissions(t, "answer=100")
}

func TestReadUsesPager(t *testing.T) {
	t.Parallel()
	dir := newWorkspace(t, map[string]string{"fixtures/2020/01/puzzle.md": "some text"})
	for pager, expected := range map[string]string{"sed 's/^/paged: /'": "paged: some text", "": "some text", "false": "some text\r\nwarning: the pager failed"} {
		runInTerminal(t, dir, []string{"PAGER=" + pager}, []string{"read", "2020", "1"}, func(s *terminal) { s.expect("", expected) })
	}
}
