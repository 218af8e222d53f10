package process

import (
	"context"
	"os"
	"os/exec"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/term"
)

// terminalMode is the saved state of a terminal.
type terminalMode struct {
	terminal *os.File
	state    *term.State // nil if the file is not a terminal
}

func readMode(terminal *os.File) terminalMode {
	state, _ := term.GetState(int(terminal.Fd()))
	return terminalMode{terminal, state}
}

func (m terminalMode) restore() {
	if m.state != nil && !IsInBackground(m.terminal) {
		_ = term.Restore(int(m.terminal.Fd()), m.state) // it may have been closed
	}
}

// attachedMode is the original mode of the terminal that is attached to a child, or nil.
var attachedMode atomic.Pointer[terminalMode]

// AttachTerminal makes terminal the stdin of cmd, for one child at a time. The child reads it
// directly, so unread input remains for the shell. In a background job nothing is attached, and the
// child reads EOF.
func AttachTerminal(cmd *exec.Cmd, terminal *os.File) (detach func()) {
	if IsInBackground(terminal) {
		return func() {}
	}
	cmd.Stdin = terminal
	original := readMode(terminal)
	attachedMode.Store(&original)
	return func() {
		attachedMode.Store(nil)
		original.restore()
	}
}

// RawTerminal is a terminal in raw mode that supports job control: it has its
// original mode while this process is suspended.
type RawTerminal struct {
	// Resumed receives a value when raw mode has been set again after a suspension.
	Resumed chan struct{}

	original terminalMode
	mu       sync.Mutex
	isRaw    bool
}

// openRawTerminal is the RawTerminal that is open, or nil.
var openRawTerminal atomic.Pointer[RawTerminal]

// OpenRawTerminal puts terminal in raw mode until Close. At most one may be open.
func OpenRawTerminal(terminal *os.File) (*RawTerminal, error) {
	state, err := term.MakeRaw(int(terminal.Fd()))
	if err != nil {
		return nil, err
	}
	t := &RawTerminal{Resumed: make(chan struct{}, 1), original: terminalMode{terminal, state}, isRaw: true}
	openRawTerminal.Store(t)
	enableJobControl()
	return t, nil
}

// Close restores the original mode.
func (t *RawTerminal) Close() {
	openRawTerminal.Store(nil)
	t.restoreMode()
}

// backgroundDelay is how long a background job runs before it suspends itself
// again. A shell's kill also resumes the job, which must then get to cancel its context.
const backgroundDelay = 250 * time.Millisecond

// ReadInput reads from the terminal. A background job cannot, so it is suspended
// until it is in the foreground.
func (t *RawTerminal) ReadInput(ctx context.Context, buffer []byte) (int, error) {
	for {
		n, err := t.original.terminal.Read(buffer)
		if err == nil || !IsInBackground(t.original.terminal) {
			return n, err
		}
		select {
		case <-ctx.Done():
			return 0, ctx.Err()
		case <-time.After(backgroundDelay):
		}
		if IsInBackground(t.original.terminal) {
			t.SuspendJob()
		} else {
			t.resumeRawMode() // fg sends no SIGCONT to a running job
		}
	}
}

func (t *RawTerminal) restoreMode() {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.isRaw {
		t.original.restore()
		t.isRaw = false
	}
}

func (t *RawTerminal) resumeRawMode() {
	t.mu.Lock()
	defer t.mu.Unlock()
	if openRawTerminal.Load() != t || IsInBackground(t.original.terminal) {
		return
	}
	_, err := term.MakeRaw(int(t.original.terminal.Fd()))
	t.isRaw = err == nil
	select {
	case t.Resumed <- struct{}{}:
	default:
	}
}
