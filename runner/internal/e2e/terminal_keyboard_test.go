//go:build linux

package e2e

import (
	"bufio"
	"io"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/creack/pty"
	"golang.org/x/term"
)

// startWithControllingTerminal starts cmd on a terminal whose control keys send it signals.
func startWithControllingTerminal(t *testing.T, cmd *exec.Cmd) (s *terminal, tty *os.File) {
	keyboard, tty, err := pty.Open()
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _, _ = keyboard.Close(), tty.Close() })
	// On a terminal with no size, Delve starts a pager for any output.
	if err := pty.Setsize(tty, &pty.Winsize{Rows: 100, Cols: 200}); err != nil {
		t.Fatal(err)
	}
	cmd.Env = append(cmd.Env, "TERM=xterm", "NO_COLOR=1")
	cmd.Stdin, cmd.Stdout, cmd.Stderr = tty, tty, tty
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true, Setctty: true}
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	s = &terminal{T: t, keyboard: keyboard}
	go func() { _, _ = io.Copy(s, keyboard) }()
	return s, tty
}

// waitForState waits until the state letter of process pid is in states, or the process has exited.
func waitForState(t *testing.T, pid int, states string) {
	t.Helper()
	if !waitUntil(func() bool {
		stat, err := os.ReadFile("/proc/" + strconv.Itoa(pid) + "/stat")
		_, rest, _ := strings.Cut(string(stat), ") ")
		return err != nil || strings.ContainsAny(rest[:1], states)
	}) {
		t.Errorf("process %d did not reach the state %s", pid, states)
	}
}

func TestPartReadsTerminalInput(t *testing.T) {
	t.Parallel()
	requireProgram(t, "stty")
	dir := newWorkspace(t, map[string]string{
		"aoc.yaml": "days: {2020/01: {cases: {one: {text: x}}}}",
		"days/2020/01/day.go": `package day
			import ("fmt"; "io"; "os"; "os/exec"; "aoc/runner")
			func readInput(string) string {
				if runner.Param("mode", "") != "" {
					stty := exec.Command("stty", runner.Param("mode", ""))
					stty.Stdin = os.Stdin
					stty.Run()
				}
				fmt.Print("where? ")
				typed, _ := io.ReadAll(os.Stdin)
				return fmt.Sprintf("%q", typed)
			}
			func init() { runner.Register(2020, 1, runner.Part1(readInput), runner.Part2(func(string) string { return "no input" })) }`,
	})
	getMode := func(tty *os.File) term.State {
		state, err := term.GetState(int(tty.Fd()))
		if err != nil {
			t.Fatal(err)
		}
		return *state
	}

	cmd := newCommand(t, dir, "run", "--part", "1")
	s, tty := startWithControllingTerminal(t, cmd)
	s.expect("", "where? ")
	s.expect("norx\x7fth\n\x04", `"north\n"`)
	if err := cmd.Wait(); err != nil {
		t.Error(err)
	}
	original := getMode(tty)

	cmd = newCommand(t, dir, "run", "--part", "1", "--param", "mode=cbreak")
	s, tty = startWithControllingTerminal(t, cmd)
	s.expect("", "where? ")
	partMode := getMode(tty)
	s.expect("\x1a")
	waitForState(t, cmd.Process.Pid, "T")
	if partMode == original || getMode(tty) != original {
		t.Error("Ctrl-Z did not restore the shell's terminal mode")
	}
	_ = cmd.Process.Signal(syscall.SIGCONT)
	if !waitUntil(func() bool { return getMode(tty) == partMode }) {
		t.Error("SIGCONT did not restore the part's terminal mode")
	}
	s.expect("\x03")
	if _ = cmd.Wait(); cmd.ProcessState.ExitCode() != 130 || getMode(tty) != original {
		t.Errorf("after Ctrl-C: %v, and the mode is %v", cmd.ProcessState, getMode(tty))
	}

	cmd = newCommand(t, dir, "run", "--part", "2")
	s, tty = startWithControllingTerminal(t, cmd)
	s.expect("ahead\n", "no input")
	_ = cmd.Wait()
	s.expect("later\n")
	if line, err := bufio.NewReader(tty).ReadString('\n'); line != "ahead\n" {
		t.Errorf("the shell reads %q, %v", line, err)
	}

	cmd = newCommand(t, dir, "run", "--part", "1")
	cmd.Stdin = strings.NewReader("not for the part")
	if out, _ := cmd.Output(); !strings.Contains(string(out), `""`) {
		t.Errorf("without a terminal: %s", out)
	}
}
