//go:build linux

package e2e

import (
	"io"
	"os"
	"reflect"
	"strings"
	"sync"
	"testing"

	"github.com/creack/pty"
	"golang.org/x/term"
)

// terminal is the master side of a pseudo-terminal in which aoc runs.
type terminal struct {
	*testing.T
	keyboard *os.File
	mu       sync.Mutex
	unread   string
}

func (s *terminal) Write(p []byte) (int, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.unread += string(p)
	return len(p), nil
}

// expect types keys, and waits until the output contains texts in that order.
func (s *terminal) expect(keys string, texts ...string) {
	s.Helper()
	_, _ = s.keyboard.WriteString(keys)
	for _, text := range texts {
		var seen string
		if !waitUntil(func() bool {
			s.mu.Lock()
			defer s.mu.Unlock()
			seen = s.unread
			if _, after, found := strings.Cut(seen, text); found {
				s.unread = after
			}
			return strings.Contains(seen, text)
		}) {
			s.Fatalf("after typing %q, timed out waiting for %q:\n%s", keys, text, seen)
		}
	}
}

// runInTerminal runs aoc with args while interact drives it, and returns its exit status.
// It fails the test unless aoc restores the terminal mode.
func runInTerminal(t *testing.T, dir string, env, args []string, interact func(*terminal)) (status int) {
	keyboard, tty, err := pty.Open()
	if err != nil {
		t.Fatal(err)
	}
	defer keyboard.Close()
	defer tty.Close()
	before, _ := term.GetState(int(tty.Fd()))
	cmd := newCommand(t, dir, args...)
	cmd.Env = append(append(cmd.Env, "TERM=xterm", "NO_COLOR=1"), env...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = tty, tty, tty
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	s := &terminal{T: t, keyboard: keyboard}
	go func() { _, _ = io.Copy(s, keyboard) }()
	interact(s)
	_ = cmd.Wait()
	if after, _ := term.GetState(int(tty.Fd())); !reflect.DeepEqual(before, after) {
		t.Error("the terminal mode was not restored")
	}
	return cmd.ProcessState.ExitCode()
}

func TestWatchKeys(t *testing.T) {
	t.Parallel()
	w := newSiteWorkspace(t, map[string]string{
		"aoc.yaml":                   "days: {2020/01: {cases: {tiny: {text: x, part2: 1}}}}",
		"fixtures/2020/01/input.txt": mockInput,
		"days/2020/01/day.go":        `package day; import "aoc/runner"; func init() { runner.Register(2020, 1, runner.Both(func(string) (int, int) { return 57, 999 })) }`,
	})
	status := runInTerminal(t, w.dir, w.env, []string{"watch"}, func(s *terminal) {
		s.expect("", "q quit", "skipped, because tiny fails", "watching")
		s.expect("a", "input  part 2  ★ new", "watching")
		s.expect("e", "examples only: on", "watching")
		s.expect("e", "examples only: off", "watching")
		s.expect("p", "part: 1\x1b", "watching")
		s.expect("w", "record these?", "[ ]  input  part 1  57  the site has not accepted it")
		s.expect("\t ", "[x]  input  part 1  57")
		s.expect("\r", "recorded 1 answer", "input  part 1  ✓ pass", "watching")
		s.expect("s", "submit 57 for 2020/01 part 1?")
		s.expect("n", "not sent")
		s.expect("s", "y or n")
		s.expect("y", "57 is right")
		s.expect("q")
	})
	if requests, _ := os.ReadFile(w.logPath); status != 0 || strings.Count(string(requests), "POST") != 1 {
		t.Errorf("status %d after\n%s", status, requests)
	}
	if status := runInTerminal(t, w.dir, nil, []string{"watch"}, func(s *terminal) {
		s.expect("", "watching")
		s.expect("\x03")
	}); status != 130 {
		t.Errorf("Ctrl-C: exit status %d, expected 130", status)
	}
}
