//go:build linux

package e2e

import (
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"golang.org/x/term"
)

const constantDay = `package day; import "aoc/runner"
	func init() { runner.Register(2020, 1, runner.Part1(func(string) int { return 57 })) }`

func TestWatchKeysWithoutCases(t *testing.T) {
	t.Parallel()
	dir := newWorkspace(t, map[string]string{"days/2020/01/day.go": constantDay, "other.txt": "x"})
	status := runInTerminal(t, dir, nil, []string{"watch", "--input", "other.txt", "--part", "1"}, func(s *terminal) {
		s.expect("", "57", "watching")
		s.expect("e", "cannot be combined with --input")
		s.expect("p", "part: 2", "watching")
		s.expect("q")
	})
	if status != 0 {
		t.Errorf("with --input: exit status %d, expected 0", status)
	}
	status = runInTerminal(t, dir, nil, []string{"watch", "--part", "1"}, func(s *terminal) {
		s.expect("", "the day has no cases", "watching")
		s.expect("t", "no case")
		s.expect("w", "no new answer")
		s.expect("c", "no answer to copy")
		s.expect("s", "no answer for input.txt to submit")
		s.expect("o", "scroll up")
		s.expect(" ", "watching")
		s.expect("e", "examples only: on", "watching")
		s.expect("p", "part: 2", "watching")
		s.expect("v", "variant: all", "watching")
		s.expect("a", "watching")
		s.expect("r", "watching")
		s.expect("q")
	})
	if status != 0 {
		t.Errorf("without --input: exit status %d, expected 0", status)
	}
}

func TestVerifyWatchQuitKeys(t *testing.T) {
	t.Parallel()
	dir := newWorkspace(t, map[string]string{
		"aoc.yaml": "days: {2020/01: {cases: {one: {text: x, part1: 57}}}}", "days/2020/01/day.go": constantDay,
	})
	for key, expected := range map[string]int{"q": 0, "\x03": 130} {
		status := runInTerminal(t, dir, nil, []string{"verify", "--watch"}, func(s *terminal) {
			s.expect("", "watching · q quit")
			s.expect(key)
		})
		if status != expected {
			t.Errorf("key %q: exit status %d, expected %d", key, status, expected)
		}
	}
}

// The shell is dash, which has job control but never restores the terminal mode itself.
func TestWatchJobControl(t *testing.T) {
	t.Parallel()
	requireProgram(t, "dash")
	pidFile := filepath.Join(t.TempDir(), "pids")
	dir := newWorkspace(t, map[string]string{
		"aoc.yaml": "days: {2020/01: {cases: {one: {text: x}}}}",
		"days/2020/01/day.go": `package day
			import ("fmt"; "os"; "time"; "aoc/runner")
			func init() {
				runner.Register(2020, 1, runner.Part1(func(string) int {
					os.WriteFile(os.Getenv("PID_FILE"), fmt.Append(nil, os.Getppid(), os.Getpid()), 0o600)
					fmt.Println("part started")
					time.Sleep(time.Hour)
					return 1
				}))
			}`,
	})
	shell := exec.CommandContext(t.Context(), "dash", "-i")
	shell.Dir, shell.Env = dir, append(newCommand(t, dir).Env, "PS1=prompt>", "PID_FILE="+pidFile)
	s, tty := startWithControllingTerminal(t, shell)
	getMode := func() term.State {
		state, err := term.GetState(int(tty.Fd()))
		if err != nil {
			t.Fatal(err)
		}
		return *state
	}
	s.expect("", "prompt>")
	shellMode := getMode()
	s.expect("aoc watch\n", "part started")
	rawMode := getMode()
	content, _ := os.ReadFile(pidFile)
	parent, child, _ := strings.Cut(string(content), " ")
	aocPID, _ := strconv.Atoi(parent)
	partPID, err := strconv.Atoi(child)
	if err != nil {
		t.Fatal(err)
	}
	checkSuspended := func() {
		t.Helper()
		s.expect("", "prompt>")
		waitForState(t, aocPID, "T")
		waitForState(t, partPID, "T")
		if getMode() != shellMode {
			t.Error("the terminal mode was not restored for the shell")
		}
	}
	resumeJob := func() {
		t.Helper()
		s.expect("fg\n", "\x1b[2J", "q quit")
		waitForState(t, partPID, "RS")
		if getMode() != rawMode {
			t.Error("the terminal is not in raw mode after fg")
		}
	}

	s.expect("\x1a")
	checkSuspended()
	resumeJob()

	_ = syscall.Kill(aocPID, syscall.SIGTSTP)
	checkSuspended()
	s.expect("bg\n")
	checkSuspended()
	resumeJob()
	s.expect("t", "expected answer for")

	s.expect("\x1a")
	checkSuspended()
	s.expect("kill %1; bg\n")
	waitForState(t, aocPID, "Z")
	s.expect("exit\nexit\n")
	_ = shell.Wait()
}
