package read

import (
	"cmp"
	"os"
	"os/exec"
	"os/signal"
	"strings"

	"aoc/runner/internal/process"
)

// newPagerCommand returns the command in PAGER, or less if PAGER is not set.
// It returns nil if PAGER is empty, or if it is not set and less is not installed.
func newPagerCommand() *exec.Cmd {
	commandLine, isSet := os.LookupEnv("PAGER")
	if _, err := exec.LookPath("less"); !isSet && err == nil {
		return exec.Command("less")
	}
	args := strings.Fields(commandLine)
	if len(args) == 0 {
		return nil
	}
	if _, err := exec.LookPath("sh"); err != nil {
		return exec.Command(args[0], args[1:]...)
	}
	return exec.Command("sh", "-c", commandLine)
}

// runPager pipes text to pager, and waits for it to exit.
func runPager(pager *exec.Cmd, text string, terminal *os.File) error {
	// Ctrl-C is a key of the pager, so it must not terminate aoc while the pager uses the terminal.
	signal.Reset(os.Interrupt)
	signal.Notify(make(chan os.Signal, 1), os.Interrupt)
	// The options of less: -F exits if text fits on one screen, -X keeps it there, and -R displays colors.
	pager.Env = process.Environ("LESS=" + cmp.Or(os.Getenv("LESS"), "-FX") + " -R")
	pager.Stdin, pager.Stdout, pager.Stderr = strings.NewReader(text), terminal, terminal
	err := pager.Run()
	if pager.ProcessState != nil && pager.ProcessState.ExitCode() < 0 {
		return nil // terminated by a signal, as a shell is after Ctrl-C
	}
	return err
}
