package bench

import (
	"cmp"
	"context"
	"fmt"
	"iter"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"aoc/runner/internal/build"
	"aoc/runner/internal/engine"
	"aoc/runner/internal/wire"
)

const (
	steadyStateSampleCount = 10
	maxFirstCallCount      = 30 // single calls vary more than means
)

// The reasons for timing only first calls, in addition to those from detectMemoization.
const (
	reasonStandalone      = "a standalone program is timed as a whole process, including its startup and input reading"
	reasonSlow            = "one call takes over a tenth of --time"
	reasonLeaksGoroutines = "the part leaves goroutines running"
	reasonNotRepeatable   = "a second call in one process fails, or gives another answer"
	reasonLaterFaster     = "later calls take under a tenth of the time, so they probably use cached results"
	reasonLaterSlower     = "later calls in one process are slower"
)

// A benchmarkCase is a timing in progress, with what is needed to run its test repeatedly.
type benchmarkCase struct {
	*timing
	day  engine.Day
	task engine.Task
}

// runOnce runs c in a new process. If ctx is canceled, the result has no answer.
func (c benchmarkCase) runOnce(ctx context.Context) (engine.Result, engine.Outcome) {
	c.task.Limits.Timeout += c.task.Extra.Budget
	return c.day.RunTest(ctx, c.Test, c.task)
}

// interleaveCases yields each of cases once in each round, while hasNextRound is true. Every other round
// is in reverse order, so that neither a drift in speed nor the preceding process favors one.
func interleaveCases(cases []benchmarkCase, hasNextRound func(round int) bool) iter.Seq[benchmarkCase] {
	return func(yield func(benchmarkCase) bool) {
		order := slices.Clone(cases)
		for round := 0; hasNextRound(round); round++ {
			slices.Reverse(order)
			for _, c := range order {
				if !yield(c) {
					return
				}
			}
		}
	}
}

// collectSamples fills in the samples of the timings in group, all by the same method.
func (b *benchmark) collectSamples(ctx context.Context, day engine.Day, group []*timing) {
	var single, repeated []benchmarkCase
	for _, t := range group {
		t.firstCalls = []wire.Sample{t.firstRun.First}
		c := benchmarkCase{t, day, b.newTask(day.Day, wire.Measure)}
		single = append(single, c)
		c.task.Extra.Budget = max(b.Budget/steadyStateSampleCount-t.Times.Init, 1)
		// The timeout is short, because a day that mutates global state may hang in a second call.
		c.task.Limits.Timeout = min(c.task.Limits.Timeout, 2*time.Second+100*t.Times.Total())
		repeated = append(repeated, c)
	}
	reason := b.findFirstCallReason(ctx, repeated)
	if reason == "" {
		reason = sampleRepeatedCalls(ctx, repeated)
	}
	if reason != "" {
		b.sampleFirstCalls(ctx, single, reason)
	}
}

// findFirstCallReason returns why one of cases must not be timed by repeated calls, or "".
func (b *benchmark) findFirstCallReason(ctx context.Context, cases []benchmarkCase) string {
	for _, c := range cases {
		switch {
		case !c.day.Program.Capabilities().CanMeasure:
			return reasonStandalone
		case c.Times.Total() > b.Budget/steadyStateSampleCount:
			return reasonSlow
		case c.firstRun.Repeated.Lingers:
			return reasonLeaksGoroutines
		}
	}
	for _, c := range cases {
		reason, err := b.detectMemoization(ctx, c)
		if err != nil {
			reason, _, _ = strings.Cut("the check for memoization failed: "+err.Error(), "\n")
		}
		if reason != "" {
			return reason
		}
	}
	return ""
}

// sampleRepeatedCalls adds steady-state samples to cases. It returns a reason if they are not representative.
func sampleRepeatedCalls(ctx context.Context, cases []benchmarkCase) (reason string) {
	for c := range interleaveCases(cases, func(round int) bool { return round < steadyStateSampleCount }) {
		result, outcome := c.runOnce(ctx)
		switch {
		case result.Answer != c.Answer:
			return reasonNotRepeatable
		case outcome.Repeated.Lingers:
			return reasonLeaksGoroutines
		}
		outcome.Repeated.StartUp = outcome.First.StartUp
		c.firstCalls = append(c.firstCalls, outcome.First)
		c.samples = append(c.samples, outcome.Repeated)
	}
	for _, c := range cases {
		// Coverage counters cannot detect a cache in the standard library, in C code or on disk.
		switch firstTime, laterTime := callPhases.computeMedian(c.firstCalls), callPhases.computeMedian(c.samples); {
		case firstTime > maxColdCallFactor*laterTime+time.Millisecond:
			return reasonLaterFaster
		case laterTime > 2*firstTime:
			return reasonLaterSlower
		}
	}
	return ""
}

// sampleFirstCalls sets the samples of cases to first calls, from as many processes as b.Budget allows for each.
func (b *benchmark) sampleFirstCalls(ctx context.Context, cases []benchmarkCase, reason string) {
	var roundTime time.Duration
	for _, c := range cases {
		if reason == reasonStandalone {
			c.firstCalls = []wire.Sample{getProcessSample(c.firstRun)}
		}
		c.firstCallReason, c.samples = reason, c.firstCalls
		roundTime += c.Times.Total()
	}
	stopwatch := wire.StartStopwatch()
	hasNextRound := func(int) bool {
		budget, count := b.Budget*time.Duration(len(cases)), len(cases[0].samples)
		if len(cases) > 1 && count < steadyStateSampleCount {
			budget *= againstBudgetFactor
		}
		return count < maxFirstCallCount && 2*roundTime+stopwatch.Elapsed() <= budget
	}
	for c := range interleaveCases(cases, hasNextRound) {
		result, outcome := c.runOnce(ctx)
		if result.Status.IsSuccess() && result.Answer != c.Answer {
			result = result.NewUnansweredResult(engine.Error, "the answer is not the same on every run")
		}
		if !result.Status.IsSuccess() {
			*c.timing = timing{Result: result}
			return
		}
		if reason == reasonStandalone {
			outcome.First = getProcessSample(outcome)
		}
		c.firstCalls = append(c.firstCalls, outcome.First)
		c.samples = c.firstCalls
	}
}

// getProcessSample returns the time of the whole process, also for a worker that is compared with a standalone program.
func getProcessSample(outcome engine.Outcome) wire.Sample {
	return wire.Sample{Calls: 1, Solve: wire.Cost{Time: cmp.Or(outcome.Standalone.Elapsed, outcome.Elapsed)}}
}

// detectMemoization returns a reason if repeated calls of c may do less work than the first.
// Code that fills a cache runs only in the first call, which coverage counters reveal.
func (b *benchmark) detectMemoization(ctx context.Context, c benchmarkCase) (reason string, err error) {
	if b.programs.Plan() == nil {
		return "", nil // there is no source to instrument
	}
	if b.coveragePrograms == nil {
		b.coveragePrograms = engine.Open(ctx, b.Workspace, b.Dates, build.Options{Profile: true, Cover: true})
	}
	c.day = engine.PrepareDay(ctx, b.coveragePrograms.BuildShared, c.day.Day, b.newTask(c.day.Day, wire.Measure))
	if c.day.BuildErr != nil {
		return "", c.day.BuildErr
	}
	filePrefix := ""
	if _, isCurrent := c.day.FindSolution(c.Variant); !isCurrent {
		comparison, err := b.coveragePrograms.PrepareComparison(ctx, c.day, b.Selection, b.newTask(c.day.Day, wire.Measure))
		if err != nil {
			return "", err
		}
		c.day, filePrefix = comparison.Day, b.Selection.Against+":"
	}
	countersDir, err := os.MkdirTemp("", "aoc-")
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(countersDir)
	c.task.Extra.Mode, c.task.Extra.OutputDir = wire.Cover, countersDir
	if result, _ := c.runOnce(ctx); result.Answer != c.Answer {
		return reasonNotRepeatable, nil
	}
	plan := b.coveragePrograms.Plan()
	firstBlocks, err := plan.ListCoveredBlocks(ctx, filepath.Join(countersDir, wire.FirstCountersDir))
	if err != nil {
		return "", err
	}
	laterBlocks, err := plan.ListCoveredBlocks(ctx, filepath.Join(countersDir, wire.LaterCountersDir))
	for _, block := range firstBlocks {
		if err == nil && !slices.Contains(laterBlocks, block) {
			return fmt.Sprintf("%s:%d runs in the first call only, so later calls may reuse its result", filePrefix+block.File, block.Line), nil
		}
	}
	return "", err
}
