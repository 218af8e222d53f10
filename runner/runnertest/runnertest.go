// Package runnertest runs a day's cases as Go subtests. aoc new writes this test:
//
//	func TestDay(t *testing.T)      { runnertest.Run(t) }
//	func BenchmarkDay(b *testing.B) { runnertest.Run(b) }
//
// The parts run in the test process, so -cover, -race and a debugger apply to them.
// The aoc executable, which must be installed, loads the cases and evaluates the answers.
package runnertest

import (
	"errors"
	"flag"
	"fmt"
	"reflect"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"aoc/runner"
	"aoc/runner/internal/wire"
)

// Run runs each part of each solution on each case of the day in the test's directory, as
// subtests with names such as example/part1 and input/part2-naive. tb must be a *testing.T or
// a *testing.B.
//
// A subtest passes only with the recorded answer. It is skipped if no answer is recorded, if its
// puzzle input does not exist, or if its case sets a parameter that was read during package
// initialization.
func Run(tb testing.TB) {
	tb.Helper()
	aoc, err := startClient()
	if err != nil {
		tb.Fatal(err)
	}
	defer func() {
		tb.Helper()
		if err := aoc.close(); err != nil {
			tb.Error(err)
		}
	}()
	var plan wire.TestPlan
	hello := wire.TestHello{Version: wire.Version, Days: wire.Registry.Days(), EarlyParams: listEarlyParams()}
	if err := aoc.sendRequest(hello, &plan); err != nil {
		tb.Fatal(err)
	}
	if err := addCacheInputs(plan); err != nil {
		tb.Fatal(err)
	}
	for _, warning := range plan.Notes {
		tb.Log("warning:", warning)
	}
	if len(plan.Subtests) == 0 {
		tb.Skip(plan.WhyNone)
	}
	for index, planned := range plan.Subtests {
		s := subtest{planned, index, aoc}
		switch tb := tb.(type) {
		case *testing.T:
			tb.Run(s.Name, func(t *testing.T) { t.Helper(); s.runTest(t) })
		case *testing.B:
			tb.Run(s.Name, func(b *testing.B) { b.Helper(); s.runBenchmark(b) })
		default:
			tb.Fatalf("runnertest.Run takes a *testing.T or a *testing.B, not a %T", tb)
		}
	}
}

type subtest struct {
	wire.Subtest
	index int // in the plan
	aoc   *client
}

func (s subtest) runTest(t *testing.T) {
	t.Helper()
	if s.Known != nil {
		reportStatus(t, *s.Known)
		return
	}
	reportStatus(t, s.evaluateOutcome(runJob(s.Job, 1)))
}

// runBenchmark times a part unless it fails. Unlike runTest, it needs no recorded answer.
func (s subtest) runBenchmark(b *testing.B) {
	b.Helper()
	if s.Known != nil {
		reportStatus(b, *s.Known)
		return
	}
	b.ReportAllocs()
	outcome := runJob(s.Job, b.N)
	b.StopTimer()
	if result := s.evaluateOutcome(outcome); result.Status != wire.TestUnchecked {
		reportStatus(b, result)
	}
}

func (s subtest) evaluateOutcome(outcome wire.TestOutcome) (result wire.TestVerdict) {
	outcome.Subtest = s.index
	if err := s.aoc.sendRequest(outcome, &result); err != nil {
		return wire.TestVerdict{Status: wire.TestFailed, Text: err.Error()}
	}
	return result
}

func reportStatus(tb testing.TB, result wire.TestVerdict) {
	tb.Helper()
	switch result.Status {
	case wire.TestPassed:
	case wire.TestUnchecked, wire.TestSkipped:
		tb.Skip(result.Text)
	default:
		tb.Fatal(result.Text)
	}
}

var (
	// jobMutex serializes the jobs of parallel tests, which would share currentParams.
	jobMutex sync.Mutex
	// currentParams is atomic because a goroutine leaked by an earlier job may still read it.
	currentParams atomic.Pointer[map[string]string]
	// earlyParams is the set of parameter names that were read during package initialization.
	earlyParams sync.Map
)

func init() { wire.TestParam = lookupParam }

func lookupParam(name string) (text string, ok bool) {
	if params := currentParams.Load(); params != nil {
		text, ok = (*params)[name]
		return text, ok
	}
	if !flag.Parsed() { // package testing parses the flags after all packages are initialized
		earlyParams.Store(name, true)
	}
	return "", false
}

func listEarlyParams() []string {
	names := wire.Registry.ParamsRead()
	for name := range earlyParams.Range {
		names = append(names, name.(string))
	}
	return names
}

// runJob runs job count times with its parameters, and converts a panic to a failed outcome.
func runJob(job wire.Job, count int) (outcome wire.TestOutcome) {
	jobMutex.Lock()
	defer jobMutex.Unlock()
	currentParams.Store(&job.Params)
	defer currentParams.Store(nil)
	defer func() {
		value := recover()
		if err, _ := value.(error); errors.Is(err, runner.ErrTodo) {
			outcome = newFailedOutcome(err)
		} else if value != nil {
			outcome = newFailedOutcome(fmt.Errorf("panic: %v%s", value, formatPanicStack()))
		}
	}()
	answers, sample, err := wire.Registry.Call(job, count)
	if err != nil {
		return newFailedOutcome(err)
	}
	return wire.TestOutcome{Answers: answers, Sample: sample}
}

func newFailedOutcome(err error) wire.TestOutcome {
	outcome := wire.TestOutcome{Todo: errors.Is(err, runner.ErrTodo), Failure: err.Error()}
	var inputErr *runner.InputError
	if errors.As(err, &inputErr) {
		outcome.Line, outcome.Column = inputErr.Line, inputErr.Column
	}
	return outcome
}

// formatPanicStack returns one line for each stack frame of the current panic, except the frames
// in runtime, testing and the runner packages.
func formatPanicStack() (lines string) {
	runnerPath := reflect.TypeFor[runner.InputError]().PkgPath()
	callers := make([]uintptr, 32)
	frames := runtime.CallersFrames(callers[:runtime.Callers(1, callers)])
	for more := true; more; {
		var frame runtime.Frame
		frame, more = frames.Next()
		hasPrefix := func(prefix string) bool { return strings.HasPrefix(frame.Function, prefix) }
		if !hasPrefix("runtime.") && !hasPrefix("testing.") && !hasPrefix(runnerPath+".") && !hasPrefix(runnerPath+"/") {
			name := frame.Function[strings.LastIndex(frame.Function, "/")+1:]
			_, name, _ = strings.Cut(name, ".")
			lines += fmt.Sprintf("\n%s:%d: in %s", frame.File, frame.Line, name)
		}
	}
	return lines
}
