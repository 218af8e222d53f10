// Package verify implements aoc verify. Package watch implements its --watch mode.
package verify

import (
	"context"
	"errors"
	"slices"

	"aoc/runner/internal/command"
	"aoc/runner/internal/engine"
	"aoc/runner/internal/engine/verify"
	"aoc/runner/internal/puzzle"
	"aoc/runner/internal/report"
)

// Options configures Run.
type Options struct {
	command.Target
	Console     *report.Console
	JSON        bool
	Jobs        int  // the number of parts to run in parallel
	Count       int  // the number of runs of each part; 0 means 1
	ChangedOnly bool // skip the days that have not changed since they last passed
	Explain     bool // with ChangedOnly, log why each day runs or is skipped
}

// Run checks the selected days against their recorded answers. It returns
// command.ErrFailed if a test fails, and another error if no answer is recorded.
func Run(ctx context.Context, o Options) error {
	results, skippedCount, err := CollectResults(ctx, o)
	if err != nil {
		return err
	}
	report.PrintSkippedCount(o.Console, skippedCount)
	if skippedCount == 0 && !slices.ContainsFunc(results, func(r engine.Result) bool { return r.Status != engine.New }) {
		return errors.New("nothing was checked, because no answer is recorded: run aoc record --all")
	}
	return command.CheckResults(results)
}

// CollectResults runs o.Dates in parallel and reports them in date order.
// skippedCount is the number of days that o.ChangedOnly excluded.
func CollectResults(ctx context.Context, o Options) (results []engine.Result, skippedCount int, err error) {
	verifier := verify.Request{Workspace: o.Workspace, Dates: o.Dates, Selection: o.Selection, Options: o.Build, Cache: o.Cache, Count: o.Count, Recorder: o.Recorder}.Open(ctx)
	defer verifier.Close()
	if o.ChangedOnly {
		if decisions := verifier.SkipUnchanged(); o.Explain {
			report.PrintDecisions(o.Console, decisions)
		}
	}
	dates := verifier.ListDates()
	reporter := report.NewReporter(o.Console, o.JSON, nil)
	printDay := verify.OrderReports(dates, func(day engine.Report) {
		reporter.PrintDay(day)
		results = append(results, day.Results...)
	})
	RunWithProgress(ctx, verifier, o, printDay)
	if ctx.Err() != nil {
		return nil, 0, ctx.Err()
	}
	reporter.PrintSummary(results)
	return results, len(o.Dates) - len(dates), nil
}

// RunWithProgress runs verifier with o.Jobs, and shows its progress on o.Console unless o.JSON is set.
func RunWithProgress(ctx context.Context, verifier *verify.Verifier, o Options, onReport func(engine.Report)) {
	markDone := func(puzzle.Date) {}
	if !o.JSON {
		markDone = o.Console.Status.TrackDays("running", verifier.ListDates())
	}
	defer o.Console.Status.Clear()
	verifier.Run(ctx, o.Jobs, func(day engine.Report) {
		markDone(day.Date)
		onReport(day)
	})
}
