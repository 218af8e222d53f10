// Package trace observes the files and environment variables that a program uses.
//
// The build links [GetHookFiles] into the program, and a [Session] receives its events.
// As with Go's test cache, os.Remove, os.Mkdir, os.Environ and package syscall are not observed.
package trace

import (
	"bufio"
	"embed"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"

	"aoc/runner/internal/process"
	"aoc/runner/internal/store"
	"aoc/runner/internal/trace/hook"
)

//go:embed hook/*.go
var hookSources embed.FS

// HookName names the hook's package, and the file that imports it. Go initializes
// packages in the order of their import paths, so the name sorts before any of the user's.
const HookName = "0-aoc-trace"

// installSource is not a file of package hook, because aoc itself would then need LinkerFlag.
const installSource = `package hook

import (
	"sync/atomic"
	_ "unsafe"
)

//go:linkname overhead aoctrace.overhead
var overhead atomic.Int64

//go:linkname nanotime runtime.nanotime
func nanotime() int64

//go:linkname setLogger internal/testlog.SetLogger
func setLogger(interface {
	Getenv(string)
	Stat(string)
	Open(string)
	Chdir(string)
})

func init() {
	if logger := NewLogger(nanotime, &overhead); logger != nil {
		setLogger(logger)
	}
	StartSampler()
}
`

// LinkerFlag permits the hook's reference to internal/testlog.
const LinkerFlag = "-checklinkname=0"

// HookVersion changes whenever GetHookFiles does.
var HookVersion = sync.OnceValue(func() string { return store.ComputeDigest(fmt.Sprintf("%s", GetHookFiles(""))) })

// GetHookFiles returns the source files of the hook, by their paths in directory.
func GetHookFiles(directory string) map[string][]byte {
	files := map[string][]byte{filepath.Join(directory, "install.go"): []byte(installSource)}
	entries, _ := hookSources.ReadDir("hook") // reading an embedded file cannot fail
	for _, entry := range entries {
		files[filepath.Join(directory, entry.Name())], _ = hookSources.ReadFile("hook/" + entry.Name())
	}
	return files
}

// An Event is an operation that a program is about to perform, or has just performed.
type Event struct {
	Kind hook.Kind
	Name string // an absolute path, or the name of a variable
}

// IsWrite reports whether the operation may modify the file.
func (e Event) IsWrite() bool { return e.Kind == hook.Write || e.Kind == hook.Update }

// EndsTrace reports whether operations that are not observed may follow.
func (e Event) EndsTrace() bool { return e.Kind == hook.Exec || e.Kind == hook.Overflow }

// The sets of kinds that a Session may block on.
var (
	WriteKinds = []hook.Kind{hook.Write, hook.Update, hook.Exec, hook.Overflow}
	FileKinds  = append([]hook.Kind{hook.Stat, hook.Read}, WriteKinds...)
)

// A Session traces one process.
type Session struct {
	// Blocking lists the kinds of operation that wait until Handle has returned.
	Blocking []hook.Kind
	// Handle receives the events in order. After an error the operation never
	// proceeds if it is blocked, and no further event is delivered.
	Handle func(Event) error
}

// Attach connects cmd, which is not started yet, to the session. It calls stop with
// the error of Handle. Call detach after the process has exited.
func (s Session) Attach(cmd *exec.Cmd, stop func(error)) (detach func(), err error) {
	_, detach, err = process.Connect(cmd, hook.Variable, string(s.Blocking), func(events, replies *os.File) {
		if err := s.receive(events, replies, cmd.Dir); err != nil {
			stop(err)
		}
	})
	return detach, err
}

func (s Session) receive(events, replies *os.File, workingDirectory string) error {
	reader := bufio.NewReader(events)
	if _, err := reader.Peek(1); err != nil {
		return nil // most workers report nothing
	}
	// The channel can buffer every event, so a slow Handle never fills the pipe.
	messages := make(chan string, hook.MaxEvents+1)
	go func() {
		defer close(messages)
		for message, err := reader.ReadString(0); err == nil; message, err = reader.ReadString(0) {
			messages <- message
		}
	}()
	for message := range messages {
		event := Event{hook.Kind(message[0]), strings.TrimSuffix(message[1:], "\x00")}
		if event.Kind != hook.Getenv {
			event.Name = makeAbsolute(event.Name, workingDirectory)
		}
		if event.Kind == hook.Chdir {
			workingDirectory = event.Name
		} else if err := s.Handle(event); err != nil {
			return err
		}
		if slices.Contains(s.Blocking, event.Kind) {
			_, _ = replies.Write([]byte{1}) // the process may have been killed
		}
	}
	return nil
}

func makeAbsolute(path, workingDirectory string) string {
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	// On Unix, ".." is the parent of a symbolic link's target.
	if !filepath.IsLocal(path) && runtime.GOOS != "windows" {
		workingDirectory = store.ResolveLinks(workingDirectory)
	}
	return filepath.Join(workingDirectory, path)
}
