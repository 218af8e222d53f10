//go:build unix

package process

import (
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"time"

	"github.com/shirou/gopsutil/v4/process"
	"golang.org/x/sys/unix"
)

// Group is a session led by the child. It has no controlling terminal, so job control cannot stop it:
// opening /dev/tty fails immediately, and a terminal inherited as a file can be read normally.
type Group struct{ cmd *exec.Cmd }

func newGroup(cmd *exec.Cmd) (Group, error) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	setParentDeathSignal(cmd.SysProcAttr)
	return Group{cmd}, nil
}

func (g Group) start() error {
	if err := g.cmd.Start(); err != nil {
		return err
	}
	registerGroup(g.cmd.Process.Pid)
	return nil
}

// ListDescendants returns the process IDs in the group, except the child's.
func (g Group) ListDescendants() (pids []int) {
	leader := g.cmd.Process.Pid
	all, _ := process.Pids() // on error, no descendant is found
	for _, pid := range all {
		if session, err := unix.Getsid(int(pid)); err == nil && session == leader && int(pid) != leader {
			pids = append(pids, int(pid))
		}
	}
	return pids
}

// Interrupt sends SIGINT to the child.
func (g Group) Interrupt() error { return g.cmd.Process.Signal(os.Interrupt) }

// RequestStackDump sends SIGQUIT to the child, on which a Go program prints its stacks and exits. The
// runtime may fail to read the stack of a goroutine that runs on another thread than the signal's
// handler. On Linux, a signal that is sent to a running thread is handled by that thread.
func (g Group) RequestStackDump() error {
	target := g.cmd.Process.Pid
	threads, _ := filepath.Glob(fmt.Sprintf("/proc/%d/task/*/stat", target))
	for _, thread := range threads {
		if status, _ := os.ReadFile(thread); strings.Contains(string(status), ") R ") {
			_, _ = fmt.Sscan(string(status), &target) // the first field is the thread's ID
		}
	}
	return syscall.Kill(target, syscall.SIGQUIT)
}

// kill also finds descendants that created their own process group, as timeout(1) does. That search is
// too slow to run after every normal exit.
func (g Group) kill() error {
	err := g.killProcessGroup()
	for _, pid := range g.ListDescendants() {
		_ = syscall.Kill(pid, syscall.SIGKILL) // it may have exited
	}
	return err
}

func (g Group) killProcessGroup() error {
	if syscall.Kill(-g.cmd.Process.Pid, syscall.SIGKILL) != nil {
		return os.ErrProcessDone
	}
	return nil
}

func (g Group) close() {
	if g.cmd.Process != nil {
		_ = g.killProcessGroup()
		unregisterGroup(g.cmd.Process.Pid)
	}
}

// IsInBackground reports whether another process group is in the foreground of terminal.
func IsInBackground(terminal *os.File) bool {
	foregroundGroup, err := unix.IoctlGetInt(int(terminal.Fd()), unix.TIOCGPGRP)
	ownGroup, _ := unix.Getpgid(0) // cannot fail for this process
	return err == nil && foregroundGroup != ownGroup
}

// InheritFile makes the child inherit f, and returns its descriptor in the child.
func InheritFile(cmd *exec.Cmd, f *os.File) (uintptr, error) {
	cmd.ExtraFiles = append(cmd.ExtraFiles, f)
	return uintptr(2 + len(cmd.ExtraFiles)), nil
}

// children contains the running process groups. Ctrl-Z does not reach them, and they would run without
// limits while this process is stopped.
var children struct {
	sync.Mutex // locked for the whole suspension
	groups     map[int]bool
	suspended  time.Duration
}

// registerGroup makes future suspensions stop group too.
func registerGroup(group int) {
	children.Lock()
	defer children.Unlock()
	if children.groups == nil {
		children.groups = map[int]bool{}
	}
	children.groups[group] = true
	listenForSuspensions()
}

// enableJobControl installs the signal handlers that a RawTerminal requires.
var enableJobControl = sync.OnceFunc(func() {
	listenForSuspensions()
	// A background read then fails. SIGTTIN would stop this process, but not its children.
	signal.Ignore(syscall.SIGTTIN)
	resumed := make(chan os.Signal, 1)
	signal.Notify(resumed, syscall.SIGCONT)
	go func() {
		for range resumed {
			if terminal := openRawTerminal.Load(); terminal != nil {
				terminal.resumeRawMode()
			}
		}
	}()
})

// SuspendJob sends SIGTSTP to the process group, as Ctrl-Z does outside raw mode.
// It does nothing in the session leader's group, which no shell could resume.
func (t *RawTerminal) SuspendJob() {
	session, _ := unix.Getsid(0) // cannot fail for this process
	group, _ := unix.Getpgid(0)
	if group == session || ignoresSuspension() {
		return
	}
	// The shell takes the terminal as soon as a parent such as go run has stopped.
	t.restoreMode()
	_ = syscall.Kill(0, syscall.SIGTSTP)
}

var listenForSuspensions = sync.OnceFunc(func() {
	if ignoresSuspension() {
		return // as in a shell's $(...), where nothing would resume this process
	}
	stops := make(chan os.Signal, 1)
	signal.Notify(stops, syscall.SIGTSTP)
	go func() {
		for range stops {
			suspendAll()
		}
	}()
})

// ignoresSuspension reports whether this process inherited an ignored SIGTSTP. signal.Ignored does not
// detect that, and only Linux exposes it.
func ignoresSuspension() bool {
	status, _ := os.ReadFile("/proc/self/status")
	_, rest, _ := strings.Cut(string(status), "\nSigIgn:")
	var ignored uint64
	_, _ = fmt.Sscanf(rest, "%x", &ignored)
	return ignored&(1<<(syscall.SIGTSTP-1)) != 0
}

func unregisterGroup(group int) {
	children.Lock()
	defer children.Unlock()
	delete(children.groups, group)
}

func suspendAll() {
	children.Lock()
	defer children.Unlock()
	signalGroups := func(s syscall.Signal) {
		for group := range children.groups {
			_ = syscall.Kill(-group, s) // it may have exited
		}
	}
	resumed := make(chan os.Signal, 1)
	signal.Notify(resumed, syscall.SIGCONT)
	defer signal.Stop(resumed)
	startTime := time.Now()
	signalGroups(syscall.SIGSTOP)
	restoreChildMode := restoreShellMode()
	if terminal := openRawTerminal.Load(); terminal != nil {
		terminal.restoreMode()
	}
	if syscall.Kill(os.Getpid(), syscall.SIGSTOP) == nil {
		<-resumed
	}
	restoreChildMode()
	signalGroups(syscall.SIGCONT)
	children.suspended += time.Since(startTime)
}

// restoreShellMode restores the original mode of an attached terminal, and returns a function that
// restores the child's mode.
func restoreShellMode() (restoreChildMode func()) {
	original := attachedMode.Load()
	if original == nil {
		return func() {}
	}
	childMode := readMode(original.terminal)
	original.restore()
	return childMode.restore
}

// GetSuspendedTime returns the total time that this process and its children were stopped by Ctrl-Z.
func GetSuspendedTime() time.Duration {
	children.Lock()
	defer children.Unlock()
	return children.suspended
}
