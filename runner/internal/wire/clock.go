package wire

import (
	"sync/atomic"
	"time"
	_ "unsafe" // for go:linkname
)

// A Stopwatch measures durations with the highest available resolution.
type Stopwatch struct{ start time.Duration }

// StartStopwatch returns a running Stopwatch.
func StartStopwatch() Stopwatch { return Stopwatch{readUntracedTime()} }

// Elapsed returns the time since the start. It is at least 1 ns, because 0 in a Sample means that
// nothing ran.
func (s Stopwatch) Elapsed() time.Duration { return max(readUntracedTime()-s.start, 1) }

// traceOverhead is the nanoseconds that aoc's trace hook has spent in this process. The hook
// declares the same symbol; without a hook it stays 0.
//
//go:linkname traceOverhead aoctrace.overhead
var traceOverhead atomic.Int64

func readUntracedTime() time.Duration { return readClock() - time.Duration(traceOverhead.Load()) }

var clockOrigin = time.Now()

// readClock returns the time since a fixed origin. It is a variable that clock_windows.go
// overwrites, because a file that aoc init copies cannot have its own build constraint.
var readClock = func() time.Duration { return time.Since(clockOrigin) }
