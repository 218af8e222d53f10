// Package process starts children that can be stopped with all their descendants.
package process

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"time"
)

// TokenVariables lists the variables that may contain the session token, in order of precedence.
var TokenVariables = []string{"AOC_SESSION", "ADVENT_OF_CODE_SESSION"}

// Environ returns the environment for a child: os.Environ without TokenVariables, plus extra.
func Environ(extra ...string) []string {
	env := slices.DeleteFunc(os.Environ(), func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		return slices.Contains(TokenVariables, strings.ToUpper(name))
	})
	return append(env, extra...)
}

// Run starts cmd, which must come from exec.CommandContext, and waits for it. Its descendants are
// killed when it exits or its context is canceled. Run calls onStart, if not nil, once the process
// exists.
func Run(cmd *exec.Cmd, onStart func(Group)) error { return run(cmd, onStart, nil, false) }

// RunAndKillDescendants is Run for a child whose descendants leave its process group, as a debugger's
// do. It searches for them on exit, which is slower.
func RunAndKillDescendants(cmd *exec.Cmd, onStart func(Group)) error {
	return run(cmd, onStart, nil, true)
}

// RunWithExitRequest is Run, but calls requestExit when the context is canceled. That returns the time
// that the child has to exit before it is killed.
func RunWithExitRequest(cmd *exec.Cmd, onStart func(Group), requestExit func(Group) time.Duration) error {
	return run(cmd, onStart, requestExit, false)
}

func run(cmd *exec.Cmd, onStart func(Group), requestExit func(Group) time.Duration, killsOnExit bool) error {
	g, err := newGroup(cmd)
	if err != nil {
		return err
	}
	defer g.close()
	var killTimer *time.Timer
	cmd.Cancel = g.kill
	if requestExit != nil {
		cmd.Cancel = func() error {
			killTimer = time.AfterFunc(requestExit(g), func() { _ = g.kill() })
			return nil
		}
	}
	if err := g.start(); err != nil {
		return err
	}
	if onStart != nil {
		onStart(g)
	}
	err = cmd.Wait()
	if killsOnExit || killTimer != nil && killTimer.Stop() {
		_ = g.kill() // all may have exited
	}
	return err
}

// Connect makes cmd, which is not started yet, inherit one pipe to write and one to read. It sets the
// environment variable to "WRITE,READ,settings", and calls receive with the other ends in a new goroutine.
// Call disconnect after the process has exited, and also after an error. It waits for receive to return.
func Connect(cmd *exec.Cmd, variable, settings string, receive func(fromChild, toChild *os.File)) (toChild *os.File, disconnect func(), err error) {
	fromChild, childOutput, outputErr := os.Pipe()
	childInput, toChild, inputErr := os.Pipe()
	var receiving sync.WaitGroup
	disconnect = func() {
		_, _ = childOutput.Close(), childInput.Close()
		receiving.Wait()
		_, _ = fromChild.Close(), toChild.Close()
	}
	if err := errors.Join(outputErr, inputErr); err != nil {
		return nil, disconnect, err
	}
	outputDescriptor, outputErr := InheritFile(cmd, childOutput)
	inputDescriptor, inputErr := InheritFile(cmd, childInput)
	cmd.Env = append(cmd.Env, fmt.Sprintf("%s=%d,%d,%s", variable, outputDescriptor, inputDescriptor, settings))
	receiving.Go(func() { receive(fromChild, toChild) })
	return toChild, disconnect, errors.Join(outputErr, inputErr)
}
