package engine

import (
	"cmp"
	"context"
	"io"
	"runtime"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"aoc/runner/internal/build"
	"aoc/runner/internal/engine/snapshot"
	"aoc/runner/internal/puzzle"
	"aoc/runner/internal/workspace"
)

// RepeatStep runs the tests of results, which share one process, again while shouldRepeat reports true
// for the number of runs so far. It bypasses the result cache, and stops after a timeout. It sets
// AnswerCounts and the status Fail in each result for which the runs disagree.
func (d Day) RepeatStep(ctx context.Context, results []Result, t Task, shouldRepeat func(runCount int) bool) {
	t.Cache, t.Output = NoCache, io.Discard
	var step Step
	var counts []map[string]int
	hasTimeout := false
	for _, r := range results {
		step.Tests = append(step.Tests, r.Test)
		counts = append(counts, map[string]int{r.Answer: 1})
		hasTimeout = hasTimeout || r.Status == Timeout
	}
	for runCount := 1; len(results) > 0 && !hasTimeout && shouldRepeat(runCount); runCount++ {
		repeated, _ := d.RunStep(ctx, step, t)
		if ctx.Err() != nil {
			return
		}
		for i := range results {
			r := &results[i]
			var other Result // it has no answer if the run omits the part
			if j := slices.IndexFunc(repeated, func(x Result) bool { return x.Part == r.Part }); j >= 0 {
				other = repeated[j]
			}
			hasTimeout = hasTimeout || other.Status == Timeout
			if counts[i][other.Answer]++; len(counts[i]) > 1 {
				r.Status, r.AnswerCounts, r.Diagnostic = Fail, counts[i], cmp.Or(r.Diagnostic, other.Diagnostic)
				d.MarkFailure(results)
			}
		}
	}
}

const (
	// maxQuickRuns finds the rarer order of a map with two keys, which one run in eight has, in 93% of checks.
	maxQuickRuns = 20

	// The time budget of a FlakyCheck is minRepeatBudget, or repeatBudgetPerDay for each day if that is more.
	// A part is quick if it takes less than minRepeatBudget.
	minRepeatBudget    = time.Second
	repeatBudgetPerDay = 20 * time.Millisecond
)

// A FlakyCheck repeats quick parts before their answers are recorded or submitted.
// Its fields are those with which the answers were computed.
type FlakyCheck struct {
	Workspace *workspace.Workspace
	Dates     []puzzle.Date
	Selection Selection
	Options   build.Options
	Recorder  *snapshot.Recorder
}

// repeatedStep is the results of one process, with the program that repeats them.
type repeatedStep struct {
	results []Result // a subslice of the argument of FlakyCheck.Run
	day     Day
	task    Task
}

// Run repeats the quick results that satisfy isUsed, and updates them as Day.RepeatStep does. It returns the flaky ones.
func (c FlakyCheck) Run(ctx context.Context, results []Result, isUsed func(Result) bool) (flaky []Result) {
	var steps []*repeatedStep
	for i, r := range results {
		switch {
		case !isUsed(r) || r.Answer == "" || r.Elapsed >= minRepeatBudget:
		case r.SharesCall && len(steps) > 0 && &steps[len(steps)-1].results[0] == &results[i-1]:
			steps[len(steps)-1].results = results[i-1 : i+1]
		default:
			steps = append(steps, &repeatedStep{results: results[i : i+1]})
		}
	}
	if steps == nil {
		return nil
	}
	programs := Open(ctx, c.Workspace, c.Dates, c.Options)
	defer programs.Close()
	programs.SetSharedDates(c.Dates)
	for _, step := range steps {
		c.prepareStep(ctx, programs, step)
	}
	repeatWithinBudget(ctx, steps, max(minRepeatBudget, time.Duration(len(c.Dates))*repeatBudgetPerDay))
	return slices.DeleteFunc(slices.Clone(results), func(r Result) bool { return !r.IsFlaky() })
}

// prepareStep selects the executable that computed the results of step, which is in the build cache.
func (c FlakyCheck) prepareStep(ctx context.Context, programs *Programs, step *repeatedStep) {
	first, buildProgram := step.results[0], programs.BuildIsolated
	if first.inSharedWorker {
		buildProgram = programs.BuildShared
	}
	cases := c.Selection.LoadDay(c.Workspace, first.Date)
	step.task = Task{Limits: c.Selection.ResolveInteractiveLimits(cases), Output: io.Discard, Recorder: c.Recorder}
	step.day = PrepareDay(ctx, buildProgram, cases, step.task)
}

// repeatWithinBudget starts with the quickest steps, and gives each an equal share of the remaining
// budget, or one run if that exceeds its share. A run that lasts past twice the budget is discarded.
func repeatWithinBudget(ctx context.Context, steps []*repeatedStep, budget time.Duration) {
	ctx, cancel := context.WithTimeout(ctx, 2*budget)
	defer cancel()
	deadline, jobs := time.Now().Add(budget), runtime.GOMAXPROCS(0)
	slices.SortStableFunc(steps, func(a, b *repeatedStep) int { return cmp.Compare(a.results[0].Elapsed, b.results[0].Elapsed) })
	var group errgroup.Group
	group.SetLimit(jobs)
	for i, step := range steps {
		group.Go(func() error {
			startTime, elapsed := time.Now(), step.results[0].Elapsed
			share := time.Until(deadline) / time.Duration((len(steps)-i+jobs-1)/jobs)
			step.day.RepeatStep(ctx, step.results, step.task, func(runCount int) bool {
				return runCount == 1 || runCount < maxQuickRuns && time.Since(startTime)+elapsed < share
			})
			return nil
		})
	}
	_ = group.Wait()
}
