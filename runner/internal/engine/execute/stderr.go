package execute

import (
	"bytes"
	"debug/buildinfo"
	"errors"
	"io"
	"net/url"
	"os"
	"os/exec"
	"path"
	"regexp"
	"slices"
	"strconv"
	"sync"
	"time"

	"aoc/runner/internal/diagnostic"
	"aoc/runner/internal/trace"
	"aoc/runner/internal/wire"
)

const (
	panicPrefix = "panic: "
	fatalPrefix = "fatal error: "
	quitPrefix  = "SIGQUIT: "
	racePrefix  = "WARNING: DATA RACE"
	// overflowPrefix precedes the fatal error of a stack overflow by a few lines.
	overflowPrefix = "runtime: goroutine stack exceeds"
	// signalPrefix begins the line below a panic that names its signal, such as SIGSEGV.
	signalPrefix = "[signal "
	// noGoroutinesPrefix begins the only report without a stack trace.
	noGoroutinesPrefix = fatalPrefix + "no goroutines (main called runtime.Goexit)"
)

// crashPrefixes begin the crash reports of the Go runtime. It prints no newline first, so an
// unterminated line of the solution may precede them.
var crashPrefixes = []string{
	panicPrefix, fatalPrefix, racePrefix, overflowPrefix, quitPrefix,
	// Signals and exceptions in C code.
	"SIGSEGV: ", "SIGBUS: ", "SIGFPE: ", "SIGILL: ", "SIGABRT: ", "Exception 0x",
}

const (
	// maxReportSize exceeds the runtime's output for the goroutine that crashed.
	maxReportSize = 1 << 20
	// maxBufferSize allows for the stack traces of all other goroutines.
	maxBufferSize = 16 << 20
)

// crashFilter separates the runtime's crash report from other output on stderr. A report is the last
// output of a process, so each crash prefix normally begins a new one. The text after a prefix is
// buffered briefly, in case the process exits.
type crashFilter struct {
	output io.Writer

	mu        sync.Mutex
	report    []byte // the text from the last crash prefix on, flushed or not
	midLine   bool
	inMessage bool // the current line continues a crash message: it is indented, or names the signal

	buffer         []byte
	bufferingSince time.Time // zero while output is not buffered
	timer          *time.Timer
}

func (f *crashFilter) Write(p []byte) (int, error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	for line := range bytes.Lines(p) {
		if !f.midLine && line[0] != '\t' {
			f.inMessage = bytes.HasPrefix(line, []byte(signalPrefix))
		}
		f.midLine = line[len(line)-1] != '\n'
		if index := indexCrashPrefix(line); index >= 0 && !f.inMessage {
			f.buffer = append(f.buffer, line[:index]...)
			line = line[index:]
			f.beginReport()
		}
		f.buffer = append(f.buffer, line...)
		if f.report != nil && len(f.report) < maxReportSize {
			f.report = append(f.report, line...)
		}
	}
	if f.bufferingSince.IsZero() || len(f.buffer) > maxBufferSize {
		f.flush()
	}
	return len(p), nil
}

// indexCrashPrefix returns the index of the first crash prefix in line, or -1.
func indexCrashPrefix(line []byte) int {
	first := -1
	for _, prefix := range crashPrefixes {
		if index := bytes.Index(line, []byte(prefix)); index >= 0 && (first < 0 || index < first) {
			first = index
		}
	}
	return first
}

// beginReport flushes the output before a new crash prefix, unless that continues the current report.
func (f *crashFilter) beginReport() {
	f.inMessage = true
	if f.continuesReport() {
		return
	}
	f.flush()
	f.report = []byte{}
	f.bufferingSince = time.Now()
	f.timer = time.AfterFunc(getFlushDelay(f.report), f.flushIfDue)
}

// continuesReport reports whether a new crash prefix belongs to the crash in f.report.
func (f *crashFilter) continuesReport() bool {
	switch {
	case bytes.HasPrefix(f.report, []byte(overflowPrefix)):
		return !bytes.Contains(f.report, []byte(fatalPrefix))
	case f.bufferingSince.IsZero():
		return false
	case bytes.HasPrefix(f.report, []byte(panicPrefix)):
		// Goroutines that panic concurrently print one report each.
		return hasRuntimeStack(f.report) && bytes.Contains(f.report, []byte("\ncreated by "))
	}
	return diagnostic.ConcurrentMapError.Match(f.report)
}

// getFlushDelay returns the maximum time that a crashed process needs to exit after writing report.
func getFlushDelay(report []byte) time.Duration {
	switch {
	case !hasRuntimeStack(report):
		return 200 * time.Millisecond
	case bytes.HasPrefix(report, []byte(panicPrefix)):
		return 2 * time.Second // to free gigabytes of memory
	default:
		return 15 * time.Second // to walk a stack that overflowed, or those of all goroutines
	}
}

// hasRuntimeStack reports whether report contains a stack trace that is not from debug.Stack, which a
// solution may log after recovering.
func hasRuntimeStack(report []byte) bool {
	return diagnostic.StackHeader.Match(report) && !bytes.Contains(report, []byte("\nruntime/debug.Stack("))
}

func (f *crashFilter) flushIfDue() {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.bufferingSince.IsZero() {
		return
	}
	if remaining := getFlushDelay(f.report) - time.Since(f.bufferingSince); remaining > 0 {
		f.timer.Reset(remaining)
		return
	}
	f.inMessage = false // no message takes so long
	f.flush()
}

// flush writes the buffer to f.output and ends buffering.
func (f *crashFilter) flush() {
	if f.timer != nil {
		f.timer.Stop()
	}
	f.bufferingSince = time.Time{}
	writeOutput(f.output, f.buffer)
	f.buffer = nil
}

// finish returns the report if crashed is set and it is complete, and flushes it otherwise.
func (f *crashFilter) finish(crashed bool) string {
	f.mu.Lock()
	defer f.mu.Unlock()
	defer f.flush()
	complete := hasRuntimeStack(f.report) || bytes.HasPrefix(f.report, []byte(noGoroutinesPrefix))
	if !crashed || !complete {
		return ""
	}
	f.buffer = nil
	return string(f.report)
}

// hasCrashStatus reports whether err has the exit status of a runtime crash or a data race.
func hasCrashStatus(err error) bool {
	const runtimeStatus, raceStatus = 2, 66
	exitErr, exited := errors.AsType[*exec.ExitError](err)
	return exited && (exitErr.ExitCode() == runtimeStatus || exitErr.ExitCode() == raceStatus)
}

// ReadSourceLayout reads the source paths from the executable, which may have been built by another Go
// version or on another machine. If it is unreadable, all frames count as user code.
func ReadSourceLayout(program string) diagnostic.SourceLayout {
	binary, _ := os.ReadFile(program)
	var layout diagnostic.SourceLayout
	layout.Standard, _ = findPathPrefix(binary, "runtime", "mgcsweep.go") // linked into every program
	if module, found := findPathPrefix(binary, "/runner/internal/wire", "wire.go"); found {
		layout.Runner = module + "/runner/"
	}
	if module, found := findPathPrefix(binary, trace.HookName, "hook.go"); found {
		layout.Hook = module + trace.HookName
	}
	if info, err := buildinfo.Read(bytes.NewReader(binary)); err == nil && layout.Standard == "" {
		layout.Modules = []string{info.Main.Path + "/", info.Main.Path + "@"}
		for _, module := range info.Deps {
			layout.Modules = append(layout.Modules, module.Path+"@")
		}
	}
	return layout
}

// findPathPrefix finds a path that ends in dir/file in the runtime's file name table, and returns the
// text before dir. The table is zero-separated, and present in stripped executables too. The suffix is
// passed in two parts so that aoc's own executable does not contain it as a literal.
func findPathPrefix(binary []byte, dir, file string) (string, bool) {
	before, _, found := bytes.Cut(binary, []byte(path.Join(dir, file)+"\x00"))
	if !found {
		return "", false
	}
	return string(before[bytes.LastIndexByte(before, 0)+1:]), true
}

// getInitTraceSetting returns a GODEBUG entry that makes the runtime print the initialization cost of
// each package. It keeps the user's settings and has a fixed suffix, which the worker removes before
// it starts child processes.
func getInitTraceSetting() string { return "GODEBUG=" + os.Getenv("GODEBUG") + ",inittrace=1" }

var (
	// initTraceLine matches the trace of one package, which may follow an unterminated line.
	initTraceLine = regexp.MustCompile(`init (\S+) @[\d.]+ ms, ([\d.]+) ms clock, (\d+) bytes, (\d+) allocs\n`)
	// initTraceStart matches the beginning of such a line, which is written in pieces.
	initTraceStart = regexp.MustCompile(`init (?:\S*\w(?: @[\d.]*(?: ms, [\w., ]*)?)?)?$`)
)

// initTraceFilter removes the runtime's init trace from stderr, and sums the cost of packages.
type initTraceFilter struct {
	output   io.Writer
	packages []string
	cost     wire.Cost
	pending  []byte // a possible prefix of a trace line
}

func (f *initTraceFilter) Write(p []byte) (int, error) {
	text := append(f.pending, p...)
	for _, m := range initTraceLine.FindAllSubmatch(text, -1) {
		f.addCost(string(m[1]), string(m[2]), string(m[3]), string(m[4]))
	}
	text = initTraceLine.ReplaceAll(text, nil)

	end := len(text)
	lastLine := bytes.LastIndexByte(text, '\n') + 1
	if index := initTraceStart.FindIndex(text[lastLine:]); index != nil {
		end = lastLine + index[0]
	}
	f.pending = text[end:]
	writeOutput(f.output, text[:end])
	return len(p), nil
}

// addCost takes the submatches of initTraceLine, which has validated their syntax.
func (f *initTraceFilter) addCost(escapedPath, milliseconds, size, allocs string) {
	path, _ := url.PathUnescape(escapedPath) // the linker writes a.b as a%2eb
	if !slices.Contains(f.packages, path) {
		return
	}
	clock, _ := time.ParseDuration(milliseconds + "ms")
	byteCount, _ := strconv.ParseUint(size, 10, 64)
	allocCount, _ := strconv.ParseUint(allocs, 10, 64)
	f.cost.Time += clock
	f.cost.Bytes += byteCount
	f.cost.Allocs += allocCount
}

// finish flushes the pending text, and returns the total cost.
func (f *initTraceFilter) finish() wire.Cost {
	writeOutput(f.output, f.pending)
	return f.cost
}
