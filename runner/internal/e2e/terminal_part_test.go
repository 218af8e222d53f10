//go:build linux

package e2e

import (
	"io"
	"testing"

	"github.com/creack/pty"
)

func TestPartThatOpensTTYIsNotSuspended(t *testing.T) {
	t.Parallel()
	requireProgram(t, "stty")
	dir := newWorkspace(t, map[string]string{
		"aoc.yaml": "days: {2020/01: {cases: {one: {text: x, part1: 1}}}}",
		"days/2020/01/day.go": `package day
			import ("os"; "os/exec"; "aoc/runner")
			func init() {
				runner.Register(2020, 1, runner.Part1(func(string) int {
					stty := exec.Command("stty", "-F", "/dev/tty", "cbreak")
					stty.Stderr = os.Stderr
					stty.Run()
					return 1
				}))
			}`,
	})

	// Only a controlling terminal suspends processes, and runInTerminal does not set one.
	cmd := newCommand(t, dir, "run", "2020", "1")
	keyboard, err := pty.Start(cmd)
	if err != nil {
		t.Fatal(err)
	}
	defer keyboard.Close()
	s := &terminal{T: t, keyboard: keyboard}
	go func() { _, _ = io.Copy(s, keyboard) }()
	s.expect("", "/dev/tty", "pass")
	if err := cmd.Wait(); err != nil {
		t.Error(err)
	}
}
