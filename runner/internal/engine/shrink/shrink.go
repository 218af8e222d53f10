// Package shrink minimizes an input on which two solutions disagree, or a part panics.
//
// [Search.FindFailure] finds a [Failure] to start from. [Search.MinimizeInput] passes
// its input to a text-only reducer, with a predicate that reproduces the failure.
package shrink

import (
	"cmp"
	"context"
	"io"
	"regexp"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"aoc/runner/internal/engine"
	"aoc/runner/internal/wire"
	"aoc/runner/internal/workspace"
	"aoc/runner/internal/workspace/config"
)

// Search finds and minimizes a failure of Day, which must have built successfully.
type Search struct {
	engine.Selection
	Day       engine.Day
	Solutions []wire.Solution // the first is compared with each of the others
	Jobs      int             // the maximum number of parallel runs

	OnProgress func(activity string)              // called by FindFailure
	OnAttempt  func(bestText string, attempt int) // called concurrently by MinimizeInput
}

// A Run is a result with the wall time of its process.
type Run struct {
	engine.Result
	elapsed  time.Duration
	hasError bool // the solution panicked or returned an error, and did not exceed a limit
}

func (r Run) hasAnswer() bool { return r.Answer != "" }

// hasPanicked is false for an error that the part returns, which means that it rejects the input.
func (r Run) hasPanicked() bool {
	return r.Diagnostic != nil && len(r.Diagnostic.Code) > 0 && r.Diagnostic.StopCause == nil
}

// isDisagreement reports whether a and b have different answers. With Against, an error in only one counts too.
func (s Search) isDisagreement(a, b Run) bool {
	isComparable := func(r Run) bool { return r.hasAnswer() || s.Against != "" && r.hasError }
	return isComparable(a) && isComparable(b) && a.Answer != b.Answer
}

// isSameKind reports whether both runs have an answer, the same panic, or an error other than a panic.
func isSameKind(a, b Run) bool {
	if a.hasPanicked() || b.hasPanicked() {
		return isSamePanic(a, b)
	}
	return a.hasAnswer() && b.hasAnswer() || a.hasError && b.hasError
}

// runtimeErrorKind matches a runtime error up to its first number.
var runtimeErrorKind = regexp.MustCompile(`runtime error: [a-z ]+(?:\[-)?`)

// isSamePanic compares the error kind and the top two stack frames. One frame is too few,
// because a helper such as must has many callers. Further frames vary with recursion.
func isSamePanic(a, b Run) bool {
	if !a.hasPanicked() || !b.hasPanicked() {
		return false
	}
	stackA, stackB := a.Diagnostic.Code, b.Diagnostic.Code
	return slices.Equal(stackA[:min(len(stackA), 2)], stackB[:min(len(stackB), 2)]) &&
		runtimeErrorKind.FindString(a.Diagnostic.Text) == runtimeErrorKind.FindString(b.Diagnostic.Text)
}

// A Failure is either one run that panics, or two runs that disagree, in the order of Search.Solutions.
type Failure []Run

// Case returns the input that causes f.
func (f Failure) Case() workspace.Case { return f[0].Case }

// IsPanic reports whether f is a panic rather than a disagreement.
func (f Failure) IsPanic() bool { return len(f) == 1 }

// EvaluateAsCase returns the results of f for a new case called name, which has no recorded answers.
func (f Failure) EvaluateAsCase(name string) []engine.Result {
	resultSet := engine.NewResultSet()
	for _, r := range f {
		r.Test = replaceInput(r.Test, f.Case().Text)
		r.Case.Name = name
		if r.hasAnswer() {
			r.Result = engine.Result{Test: r.Test, Status: engine.New, Answer: r.Answer, ASCIIArt: r.ASCIIArt, Times: r.Times}
		}
		resultSet.AddResults([]engine.Result{r.Result}, engine.Outcome{})
	}
	return resultSet.Results
}

// replaceInput returns test with text as its input, the same parameters, and no recorded answers.
func replaceInput(test engine.Test, text string) engine.Test {
	test.Case = workspace.Case{Case: config.Case{Name: test.Case.Name, Text: text, Params: test.Case.Params}, IsPuzzleInput: true}
	return test
}

// runTest discards the solution's output, because a search makes thousands of runs.
func (s Search) runTest(ctx context.Context, test engine.Test, timeout time.Duration) Run {
	result, outcome := s.Day.RunTest(ctx, test, engine.Task{Limits: config.Limits{Timeout: timeout, Memory: s.Day.Memory}, Output: io.Discard})
	// Without a recorded answer, an unimplemented part is Pending instead of an Error.
	r := engine.EvaluateOutcome(replaceInput(test, test.Case.Text), outcome)
	return Run{result, outcome.Elapsed, r.Status == engine.Error && r.Diagnostic.StopCause == nil}
}

// reproduceFailure runs the solutions of f on text, and returns nil unless they fail in the
// same way. Each timeout is margin plus a multiple of the solution's time in f, so a hang
// costs less as the input shrinks. The minimum allows for a loaded machine.
func (s Search) reproduceFailure(ctx context.Context, f Failure, text string, margin time.Duration) Failure {
	rerun := func(previous Run) Run {
		timeout := cmp.Or(s.Timeout, 250*time.Millisecond+4*previous.elapsed)
		return s.runTest(ctx, replaceInput(previous.Test, text), timeout+margin)
	}
	first := rerun(f[0])
	if !isSameKind(f[0], first) {
		return nil
	}
	if f.IsPanic() {
		return Failure{first}
	}
	if second := rerun(f[1]); isSameKind(f[1], second) && s.isDisagreement(first, second) {
		return Failure{first, second}
	}
	return nil
}

// Reduction is the result of MinimizeInput.
type Reduction struct {
	Failure
	Attempts    int
	Flaky       bool // the final input does not always give the same answers
	Interrupted bool
}

// MinimizeInput reduces the input of initial. If ctx is canceled, it returns the smallest found so far.
func (s Search) MinimizeInput(ctx context.Context, initial Failure) Reduction {
	var best atomic.Pointer[Failure]
	best.Store(&initial)
	var failuresByText sync.Map // since the last improvement
	var attempts atomic.Int64

	r := reducer{jobs: s.Jobs}
	r.isFailing = func(ctx context.Context, text string) bool {
		failure := *best.Load()
		s.OnAttempt(failure.Case().Text, int(attempts.Add(1)))
		// Requiring two failures keeps a flaky part from converging on an input that rarely fails.
		for range 2 {
			failure = s.reproduceFailure(ctx, failure, text, 0)
			if failure == nil {
				return false
			}
		}
		failuresByText.Store(text, &failure)
		return true
	}
	r.onImprovement = func(text string) {
		failure, _ := failuresByText.Load(text)
		best.Store(failure.(*Failure))
		failuresByText.Clear()
	}
	r.reduceText(ctx, initial.Case().Text)

	final := *best.Load()
	flaky := s.isFlaky(ctx, final)
	return Reduction{Failure: final, Attempts: int(attempts.Load()), Flaky: flaky, Interrupted: ctx.Err() != nil}
}

func (s Search) isFlaky(ctx context.Context, failure Failure) bool {
	const repeatCount = 6
	_, differs := findLowestIndex(ctx, s.Jobs, repeatCount, func(ctx context.Context, _ int) bool {
		repeated := s.reproduceFailure(ctx, failure, failure.Case().Text, timeoutMargin)
		return ctx.Err() == nil && !slices.EqualFunc(failure, repeated, func(a, b Run) bool { return a.Answer == b.Answer })
	})
	return differs
}
