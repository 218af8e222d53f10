package shrink

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"aoc/runner/internal/engine"
	"aoc/runner/internal/wire"
	"aoc/runner/internal/workspace"
)

// timeoutMargin is how much longer than the main solution a variant may run
// before the search tries chunks of the input instead.
const timeoutMargin = time.Second

// finder is the state of FindFailure.
type finder struct {
	Search
	timedOut     []comparison // the variant exceeded its short timeout
	errorLines   []string     // one for each test that gave no answer
	anyAgreement bool
}

// A comparison is a run of the first of Search.Solutions, and the same test for another.
type comparison struct {
	main         Run
	variant      engine.Test
	isSlow       bool // the variant is registered as slow
	shortTimeout time.Duration
}

// FindFailure returns a failure on the smallest case that has one, which is the fastest to minimize.
func (s Search) FindFailure(ctx context.Context) (Failure, error) {
	f := finder{Search: s}
	tests := f.listTests()
	if len(tests) == 0 {
		return nil, errors.New("nothing to shrink: no selected case has both a non-empty input and a solution to run on it")
	}
	for _, test := range tests {
		if failure := f.searchTest(ctx, test); failure != nil {
			return failure, nil
		}
	}
	for _, search := range []func(context.Context, comparison) Failure{f.searchChunks, f.searchFullInput} {
		for _, c := range f.timedOut {
			if failure := search(ctx, c); failure != nil {
				return failure, nil
			}
		}
	}
	return nil, cmp.Or(ctx.Err(), f.explainNoFailure())
}

// listTests returns the selected tests of the first solution, in order of increasing input size.
func (f *finder) listTests() (tests []engine.Test) {
	cases := slices.Clone(f.Day.Cases)
	slices.SortStableFunc(cases, func(a, b workspace.Case) int { return len(a.Text) - len(b.Text) })
	for _, c := range cases {
		for part := 1; part <= 2; part++ {
			test := engine.Test{Date: f.Day.Date, Case: c, Part: part, Variant: f.Solutions[0].Name}
			switch {
			case f.Part != 0 && f.Part != part || !f.isValidInput(c, part):
			case !slices.ContainsFunc(f.Solutions, func(s wire.Solution) bool { return s.HasPart(part) }):
			case c.Err != nil:
				f.errorLines = append(f.errorLines, test.Name()+": "+c.Err.Error())
			case c.Text != "":
				tests = append(tests, test)
			}
		}
	}
	return tests
}

// isValidInput is false for a guessed example or one for the other part, unless it
// is selected by name. A panic on such a case is probably not a bug.
func (f *finder) isValidInput(c workspace.Case, part int) bool {
	return c.IsPuzzleInput || f.Case != "" || c.RecordedAnswer(part) != "" || c.Answers.Count() == 0 && !c.IsGuessed()
}

// searchTest runs test with each solution.
func (f *finder) searchTest(ctx context.Context, test engine.Test) Failure {
	main := Run{Result: engine.Result{Test: test}}
	if f.Solutions[0].HasPart(test.Part) {
		main = f.runAndReport(ctx, test, f.getFullTimeout())
		f.recordError(main)
	}
	if main.hasPanicked() && f.Against == "" {
		return Failure{main}
	}
	for _, solution := range f.Solutions[1:] {
		if !solution.HasPart(test.Part) {
			continue
		}
		test.Variant = solution.Name
		c := comparison{main, test, solution.Slow, cmp.Or(f.Timeout, main.elapsed+timeoutMargin)}
		variant := f.runAndReport(ctx, c.variant, c.shortTimeout)
		if variant.Status == engine.Timeout {
			f.timedOut = append(f.timedOut, c)
		} else if failure := f.compareRuns(main, variant); failure != nil {
			return failure
		}
	}
	return nil
}

// searchChunks searches growing chunks of the input for a disagreement. It ignores
// panics, because a chunk may not be a valid input.
func (f *finder) searchChunks(ctx context.Context, c comparison) Failure {
	if !c.main.hasAnswer() {
		return nil
	}
	f.OnProgress("running " + c.variant.Name() + " on chunks of the input")
	for _, series := range parseInput(c.main.Case.Text).listChunkSeries() {
		for _, chunks := range series {
			failure, timedOut := f.searchSizeLevel(ctx, c, chunks)
			if failure != nil {
				return failure
			}
			if timedOut {
				break
			}
		}
	}
	return nil
}

// searchSizeLevel runs chunks until the solutions disagree on one, or time out.
func (f *finder) searchSizeLevel(ctx context.Context, c comparison, chunks sizeLevel) (failure Failure, timedOut bool) {
	var anyTimeout atomic.Bool
	runs := make([]Failure, len(chunks))
	i, found := findLowestIndex(ctx, f.Jobs, len(chunks), func(ctx context.Context, i int) bool {
		text := chunks[i].String()
		if text == "" || anyTimeout.Load() {
			return false
		}
		main := f.runTest(ctx, replaceInput(c.main.Test, text), c.shortTimeout)
		var variant Run
		if main.hasAnswer() {
			variant = f.runTest(ctx, replaceInput(c.variant, text), c.shortTimeout)
		}
		if main.Status == engine.Timeout || variant.Status == engine.Timeout {
			anyTimeout.Store(true)
		}
		runs[i] = Failure{main, variant}
		return variant.hasAnswer() && f.isDisagreement(main, variant)
	})
	if found {
		return runs[i], false
	}
	return nil, anyTimeout.Load()
}

// searchFullInput reruns the variant with the timeout of verify, unless it is known to exceed that.
func (f *finder) searchFullInput(ctx context.Context, c comparison) Failure {
	if f.Timeout != 0 || c.isSlow && c.main.Case.IsPuzzleInput {
		f.errorLines = append(f.errorLines, c.variant.Name()+": timed out on the full input, and differs on no chunk of it (raise --timeout)")
		return nil
	}
	return f.compareRuns(c.main, f.runAndReport(ctx, c.variant, f.getFullTimeout()))
}

func (f *finder) getFullTimeout() time.Duration { return f.ResolveBatchLimits(f.Day.Day).Timeout }

func (f *finder) runAndReport(ctx context.Context, test engine.Test, timeout time.Duration) Run {
	f.OnProgress("running " + test.Name())
	return f.runTest(ctx, test, timeout)
}

func (f *finder) compareRuns(main, variant Run) Failure {
	f.recordError(variant)
	switch {
	case variant.hasPanicked() && f.Against == "":
		return Failure{variant}
	case f.isDisagreement(main, variant):
		return Failure{main, variant}
	case main.hasAnswer() && variant.hasAnswer():
		f.anyAgreement = true
	}
	return nil
}

func (f *finder) recordError(r Run) {
	if !r.hasAnswer() {
		f.errorLines = append(f.errorLines, r.Name()+": "+r.Diagnostic.FirstLine())
	}
}

func (f *finder) explainNoFailure() error {
	lines := []string{"nothing to shrink: no variant disagrees with the main solution, and no part panics"}
	if f.Against != "" {
		lines[0] = fmt.Sprintf("nothing to shrink: %s and %s disagree on no case", cmp.Or(f.Solutions[0].Name, wire.Main), cmp.Or(f.Solutions[1].Name, wire.Main))
	} else if f.anyAgreement {
		lines = append(lines, "the solutions agree wherever both give an answer")
	}
	lines = append(lines, f.errorLines...)
	if f.Day.ListVariants() == nil {
		lines = append(lines, fmt.Sprintf(`to find a wrong answer, compare with a commit (--against HEAD), or register a simple reference solution: runner.SlowVariant("naive", runner.Part%d(naive))`, cmp.Or(f.Part, 1)))
	}
	return errors.New(strings.Join(lines, "\n  "))
}
