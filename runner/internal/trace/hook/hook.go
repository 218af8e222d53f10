//go:build go1.23

// Package hook reports the files and environment variables that a program uses, and samples its
// stacks on request.
//
// aoc adds this package to each executable that it builds, as the logger that package
// os calls before an operation. The build constraint sets the language version in
// a module that declares an older one. The hook must be initialized before os, so
// it imports only packages that syscall imports too.
package hook

import (
	"runtime"
	"sync"
	"sync/atomic"
	"syscall"
)

// Variable is the environment variable that enables the hook. Its value is
// "EVENTS,REPLIES,KINDS": two inherited pipes, and the kinds of event after which
// the program waits for one byte of reply.
const Variable = "AOC_TRACE"

// Kind is the type of an event. An event is encoded as its kind, a name and a zero byte.
type Kind byte

// The kinds of event. Each is reported once for each name.
const (
	Getenv   Kind = 'e'
	Stat     Kind = 's'
	Read     Kind = 'r' // of a file's content or a directory's entries
	Write    Kind = 'w'
	Update   Kind = 'u' // a file is opened for both reading and writing
	Chdir    Kind = 'd'
	Exec     Kind = 'x' // a child process starts
	Overflow Kind = 'o' // the last event, after MaxEvents others

	ignored Kind = '-'
)

// MaxEvents bounds the time and memory that tracing takes.
const MaxEvents = 10_000

type event struct {
	kind Kind
	name string
}

// callSite is the innermost return addresses of a call into the hook.
type callSite [4]uintptr

// Logger implements internal/testlog.Interface.
type Logger struct {
	eventPipe, replyPipe int
	blockingKinds        string
	readClock            func() int64
	overhead             *atomic.Int64

	variables  atomic.Pointer[[]string] // already reported; read without the mutex
	overflowed atomic.Bool

	mutex      sync.Mutex
	kindBySite map[callSite]Kind
	reported   map[event]bool
	eventCount int
}

// NewLogger returns nil unless Variable is set. The logger adds the time that it takes by readClock
// to overhead, which a worker excludes from the time of a part.
func NewLogger(readClock func() int64, overhead *atomic.Int64) *Logger {
	eventPipe, replyPipe, blockingKinds, found := takePipes(Variable)
	if !found {
		return nil
	}
	l := &Logger{
		eventPipe: eventPipe, replyPipe: replyPipe, blockingKinds: blockingKinds,
		readClock: readClock, overhead: overhead, kindBySite: map[callSite]Kind{}, reported: map[event]bool{},
	}
	// aoc sets these variables itself.
	l.variables.Store(&[]string{"PWD", "GODEBUG", "AOC_WORKER", "AOC_JOB"})
	return l
}

// Getenv takes no lock for a known name, because programs call it in inner loops.
func (l *Logger) Getenv(name string) {
	for _, known := range *l.variables.Load() {
		if known == name {
			return
		}
	}
	l.mutex.Lock()
	defer l.mutex.Unlock()
	defer l.addOverhead(l.readClock())
	const maxScanned = 64
	if known := *l.variables.Load(); len(known) < maxScanned {
		known = append([]string{name}, known...)
		l.variables.Store(&known)
	}
	l.report(event{Getenv, name})
}

// Stat reports a query for a file's metadata.
func (l *Logger) Stat(path string) { l.reportAccess(path, classifyStat) }

// Open reports a file, directory or executable that is about to be opened.
func (l *Logger) Open(path string) { l.reportAccess(path, classifyOpen) }

// Chdir reports the new working directory, in which relative paths name other files.
func (l *Logger) Chdir(directory string) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	clear(l.reported)
	l.report(event{Chdir, directory})
}

func (l *Logger) reportAccess(path string, classify func(stack string) Kind) {
	if l.overflowed.Load() {
		return
	}
	var site callSite
	const hookFrames = 4 // Callers, reportAccess, the method, and its wrapper in testlog
	runtime.Callers(hookFrames, site[:])
	l.mutex.Lock()
	defer l.mutex.Unlock()
	defer l.addOverhead(l.readClock())
	kind, known := l.kindBySite[site]
	if !known {
		stack := make([]byte, 2048)
		kind = classify(string(stack[:runtime.Stack(stack, false)]))
		l.kindBySite[site] = kind
	}
	l.report(event{kind, path})
}

// addOverhead does nothing on Windows, where the runtime's clock moves in ticks of milliseconds.
func (l *Logger) addOverhead(startTime int64) {
	if runtime.GOOS != "windows" {
		l.overhead.Add(l.readClock() - startTime)
	}
}

func classifyStat(stack string) Kind {
	switch {
	case contains(stack, "\nos.rename("): // it inspects the target that it replaces
		return Write
	case contains(stack, "\nos.MkdirAll("), contains(stack, "\nos.Getwd("):
		return ignored
	}
	return Stat
}

// classifyOpen reads the flag argument of OpenFile from a stack trace, since the
// logger is not given it. A frame looks like os.OpenFile({0x4b8e2f, 0x9}, 0x242, 0x1b6),
// with a question mark after a value that the runtime cannot vouch for.
func classifyOpen(stack string) Kind {
	if contains(stack, "\nos.StartProcess(") {
		return Exec
	}
	if contains(stack, "\nos.removeAll(") { // it opens the parent of the directory that it deletes
		return Write
	}
	arguments, found := cutAfter(stack, "\nos.OpenFile(")
	if !found {
		arguments, found = cutAfter(stack, "\nos.(*Root).OpenFile(")
	}
	if !found {
		return Read // of a directory
	}
	arguments, _ = cutAfter(arguments, "}, 0x")
	flag, rest := cutNumber(arguments, 16)
	switch {
	case rest == "" || rest[0] != ' ':
		return Update
	case flag&(syscall.O_WRONLY|syscall.O_TRUNC|syscall.O_EXCL) != 0, flag&syscall.O_RDWR != 0 && flag&syscall.O_APPEND != 0:
		return Write
	case flag&(syscall.O_RDWR|syscall.O_CREAT) != 0:
		return Update
	}
	return Read
}

// report sends an event that is new. The caller holds the mutex.
func (l *Logger) report(e event) {
	if e.kind == ignored || l.reported[e] || l.overflowed.Load() || e.name == "" || contains(e.name, "\x00") {
		return
	}
	l.reported[e] = true
	l.eventCount++
	if l.eventCount > MaxEvents {
		e.kind = Overflow
		defer l.overflowed.Store(true)
	}
	kind := string(rune(e.kind))
	writeAll(l.eventPipe, []byte(kind+e.name+"\x00"))
	if contains(l.blockingKinds, kind) {
		readByte(l.replyPipe)
	}
}

// cutNumber parses the leading digits of text, and returns what follows the byte that ends them.
func cutNumber(text string, base int) (number int, rest string) {
	for i := range len(text) {
		switch c := int(text[i]); {
		case '0' <= c && c <= '9':
			number = number*base + c - '0'
		case 'a' <= c && c <= 'f':
			number = number*base + c - 'a' + 10
		default:
			return number, text[i+1:]
		}
	}
	return number, ""
}

func cutAfter(text, separator string) (rest string, found bool) {
	for end := len(separator); end <= len(text); end++ {
		if text[end-len(separator):end] == separator {
			return text[end:], true
		}
	}
	return "", false
}

func contains(text, substring string) bool {
	_, found := cutAfter(text, substring)
	return found
}
