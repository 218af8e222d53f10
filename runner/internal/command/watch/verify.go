package watch

import (
	"cmp"
	"context"
	"slices"
	"sync"
	"time"

	verifycommand "aoc/runner/internal/command/verify"
	"aoc/runner/internal/engine"
	"aoc/runner/internal/engine/verify"
	"aoc/runner/internal/engine/watch"
	"aoc/runner/internal/process"
	"aoc/runner/internal/report"
)

// VerifyOptions configures Verify.
type VerifyOptions struct {
	Options
	Jobs    int  // the number of parts to run in parallel
	Count   int  // the number of runs of each part
	Explain bool // log why each day runs or is skipped
}

type verifySession struct {
	VerifyOptions
	history   report.History
	readsKeys bool
}

// maxPassesShown is the most passing days that a terminal lists, so that failures do not scroll out of view.
const maxPassesShown = 10

// Verify checks the changed days on every change, until ctx ends or the user quits.
func Verify(ctx context.Context, options VerifyOptions) error {
	ctx, quit := context.WithCancelCause(ctx)
	defer quit(nil)
	// Setting raw mode would stop a job that was started in the background.
	v := verifySession{VerifyOptions: options, readsKeys: options.hasKeyboard() && !process.IsInBackground(options.Prompt.Input)}
	input, err := v.openKeyboard(ctx, v.readsKeys, quit)
	if err != nil {
		return err
	}
	defer input.close()
	go waitForQuitKey(ctx, input, quit)
	stopRound := func() {}
	defer func() { stopRound() }()
	watcher := v.newWatcher()
	watcher.AllDays = true
	err = watcher.Run(ctx, func(change watch.Change) {
		stopRound()
		stopRound = v.startRound(ctx, change)
	})
	return cmp.Or(err, getExitError(ctx))
}

func waitForQuitKey(ctx context.Context, input keyboard, quit func(error)) {
	for {
		select {
		case keys := <-input.keys:
			if len(keys) < minPasteLength && slices.ContainsFunc(keys, isQuitKey) {
				quit(errQuit)
			} else if slices.Contains(keys, ctrlBackslash) {
				quit(new(engine.StackRequest))
			}
		case <-ctx.Done():
			return
		}
	}
}

// startRound calls runRound in a goroutine. stop cancels it and waits for it to return.
func (v *verifySession) startRound(ctx context.Context, change watch.Change) (stop func()) {
	ctx, cancel := context.WithCancel(ctx)
	var running sync.WaitGroup
	running.Go(func() { v.runRound(ctx, change) })
	return func() {
		cancel()
		running.Wait()
	}
}

// runRound verifies the days in change. It prints a failing day immediately, and the passing days at the end.
func (v *verifySession) runRound(ctx context.Context, change watch.Change) {
	startTime := time.Now()
	v.resetScreen()
	if change.Err != nil {
		v.Console.Logf("%s", report.Sanitize(change.Err.Error()))
		return
	}
	round := verify.Request{
		Workspace: change.Workspace, Dates: change.ListDates(), Selection: v.Selection, Options: v.Build,
		Cache: engine.UpdateCache, Count: v.Count, FailuresFirst: true, Recorder: change.Recorder,
	}.Open(ctx)
	defer round.Close()
	decisions := round.SkipUnchanged()
	if v.Explain {
		report.PrintDecisions(v.Console, decisions)
	}

	reporter := report.NewReporter(v.Console, v.JSON, &v.history)
	var passing []engine.Report
	var results []engine.Result
	verifycommand.RunWithProgress(ctx, round, verifycommand.Options{Console: v.Console, JSON: v.JSON, Jobs: v.Jobs}, func(day engine.Report) {
		results = append(results, day.Results...)
		if day.HasFailure() {
			reporter.PrintDay(day)
		} else {
			passing = append(passing, day)
		}
	})
	if ctx.Err() != nil {
		return
	}
	if v.JSON || !v.Console.IsInteractive() || len(passing) <= maxPassesShown {
		slices.SortFunc(passing, func(a, b engine.Report) int { return a.Compare(b.Date) })
		for _, day := range passing {
			reporter.PrintDay(day)
		}
	}
	reporter.PrintSummary(results)
	report.PrintSkippedCount(v.Console, len(decisions)-len(round.ListDates()))
	footer := "\n" + startTime.Format(time.TimeOnly) + " · took " + report.FormatDuration(time.Since(startTime)) + " · watching"
	if v.readsKeys {
		footer += " · q quit"
	}
	if !v.JSON {
		v.Console.PrintDim(footer)
	}
}

func (v *verifySession) resetScreen() {
	v.history.RunCount++
	switch {
	case v.JSON:
	case v.Console.IsInteractive():
		v.Console.ClearScreen()
	case v.history.RunCount > 1:
		v.Console.Printf("")
	}
}
