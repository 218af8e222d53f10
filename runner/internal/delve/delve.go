// Package delve runs a program under the Delve debugger, with a breakpoint where
// the user's code starts.
package delve

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"aoc/runner/internal/engine"
	"aoc/runner/internal/process"
)

// firstHit is a hit condition that keeps a recursive function from stopping at every call.
const firstHit = "== 1"

// Delve is the path of the dlv executable.
type Delve string

// FindExecutable searches PATH, then the directories that go install writes to.
func FindExecutable(ctx context.Context) (Delve, error) {
	if path, err := exec.LookPath("dlv"); err == nil {
		return Delve(path), nil
	}
	for _, dir := range listInstallDirs(ctx) {
		if path, err := exec.LookPath(filepath.Join(dir, "dlv")); err == nil {
			return Delve(path), nil
		}
	}
	return "", errors.New("debugging needs Delve: install it with go install github.com/go-delve/delve/cmd/dlv@latest")
}

func listInstallDirs(ctx context.Context) (dirs []string) {
	cmd := exec.CommandContext(ctx, "go", "env", "GOBIN", "GOPATH")
	cmd.Env = process.Environ()
	values, _ := cmd.Output() // empty if Go is not installed
	gobin, gopath, _ := strings.Cut(strings.TrimRight(string(values), "\n"), "\n")
	if gobin != "" {
		dirs = append(dirs, gobin)
	}
	for _, dir := range filepath.SplitList(gopath) {
		dirs = append(dirs, filepath.Join(dir, "bin"))
	}
	return dirs
}

// newCommand returns the dlv command for launch. It disables Delve's version check,
// which accepts fewer Go releases than a workspace does.
func (d Delve) newCommand(ctx context.Context, launch engine.Launch, flags ...string) *exec.Cmd {
	if launch.Stdin != "" {
		flags = append(flags, "--redirect=stdin:"+launch.Stdin)
	}
	args := slices.Concat([]string{"exec", launch.Path, "--wd=" + launch.Dir, "--check-go-version=false"}, flags, []string{"--"}, launch.Args)
	cmd := exec.CommandContext(ctx, string(d), args...)
	cmd.Env = process.Environ(launch.Env...)
	return cmd
}

// pollOutcomes calls onOutcome for each finished run of launch, until stop is called.
func pollOutcomes(launch engine.Launch, onOutcome func(engine.Outcome)) (stop func()) {
	stopped := make(chan struct{})
	var poller sync.WaitGroup
	poller.Go(func() {
		for {
			select {
			case <-time.After(20 * time.Millisecond):
				launch.PollOutcome(onOutcome)
			case <-stopped:
				launch.PollOutcome(onOutcome)
				return
			}
		}
	})
	return func() {
		close(stopped)
		poller.Wait()
	}
}

// Streams are the standard streams of Delve's prompt.
type Streams struct{ Stdin, Stdout, Stderr *os.File }

// RunPrompt runs launch up to its EntryFunction, then gives streams and Ctrl-C to
// Delve until the user quits. It writes Delve's init script to tempDir.
func (d Delve) RunPrompt(ctx context.Context, launch engine.Launch, streams Streams, tempDir string, onOutcome func(engine.Outcome)) error {
	script, err := writeInitScript(tempDir, launch.EntryFunction)
	if err != nil {
		return err
	}
	cmd := d.newCommand(ctx, launch, "--init="+script, "--allow-non-terminal-interactive")
	cmd.Stdout, cmd.Stderr = streams.Stdout, streams.Stderr
	restoreTerminal := process.AttachTerminal(cmd, streams.Stdin)
	defer restoreTerminal()

	interrupts := make(chan os.Signal, 1)
	signal.Ignore(os.Interrupt) // unregisters the handler that would cancel ctx
	signal.Notify(interrupts, os.Interrupt)
	defer close(interrupts)
	defer signal.Stop(interrupts)

	stopPolling := pollOutcomes(launch, onOutcome)
	defer stopPolling()
	err = process.RunAndKillDescendants(cmd, func(group process.Group) {
		go func() {
			for range interrupts {
				_ = group.Interrupt() // fails if Delve has exited
			}
		}()
	})
	if err != nil {
		return fmt.Errorf("dlv: %w", err)
	}
	return nil
}

// writeInitScript writes a script that runs up to function. It sets the breakpoint in Starlark,
// because for some closures and generic functions, one from "break" does not survive a restart.
func writeInitScript(dir, function string) (path string, err error) {
	path, starlarkPath := filepath.Join(dir, "init"), filepath.Join(dir, "breakpoint.star")
	breakpoint := fmt.Sprintf(`create_breakpoint({"FunctionName": %q, "HitCond": %q})`, function, firstHit)
	commands := "source " + starlarkPath + "\ncontinue\n"
	return path, errors.Join(os.WriteFile(starlarkPath, []byte(breakpoint), 0o600), os.WriteFile(path, []byte(commands), 0o600))
}
