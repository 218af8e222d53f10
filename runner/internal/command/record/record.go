// Package record implements aoc record.
package record

import (
	"cmp"
	"context"
	"os"
	"runtime"
	"slices"

	"aoc/runner/internal/command"
	"aoc/runner/internal/command/run"
	"aoc/runner/internal/command/verify"
	"aoc/runner/internal/engine"
	"aoc/runner/internal/report"
	"aoc/runner/internal/wire"
	"aoc/runner/internal/workspace/answers"
)

// Options configures Run.
type Options struct {
	command.Target
	Console     *report.Console
	Stdin       *os.File // solutions can read it if it is a terminal
	Confirmer   command.Confirmer
	JSON        bool
	Parallel    bool // run the days as verify does, instead of as run does
	Force       bool // replace recorded answers, and ignore failing examples and flaky answers
	GuessesOnly bool // record the guessed example answers without running anything
}

// Run runs the main solution of the selected days and records its answers. It returns
// command.ErrFailed if a part fails without an answer, or an answer cannot be recorded.
func Run(ctx context.Context, o Options) error {
	if o.GuessesOnly {
		return recordGuesses(o)
	}
	o.Variant = wire.Main
	checkCurrent := o.EnableResultCache()
	results, err := collectResults(ctx, o)
	isUnrecorded := func(r engine.Result) bool { return r.Status != engine.Pass }
	if err == nil && slices.ContainsFunc(results, isUnrecorded) { // else nothing is stored
		if !o.JSON {
			o.Console.Status.Start("repeating quick parts")
		}
		_, err = o.CheckFlaky(ctx, o.Console, results, isUnrecorded) // engine.Record skips the flaky days
		err = cmp.Or(err, checkCurrent(ctx))
	}
	if err != nil {
		return err
	}
	recorded, err := engine.Record(o.Workspace, results, o.Force, func(inferred []engine.Result) ([]engine.Result, error) {
		return o.Confirmer.ConfirmInferred(ctx, "Record", inferred)
	})
	if err != nil {
		return err
	}
	o.Console.Logf("%s", report.Sanitize(recorded.FormatSummary("the same command with --force")))
	hasError := slices.ContainsFunc(results, func(r engine.Result) bool { return r.Status.IsFailure() && r.Answer == "" })
	hasAnswer := slices.ContainsFunc(results, func(r engine.Result) bool { return r.Answer != "" })
	if recorded.Refused != nil || recorded.Rejected != nil || recorded.UnconfirmedCount > 0 || hasError || !hasAnswer {
		return command.ErrFailed
	}
	return nil
}

func collectResults(ctx context.Context, o Options) ([]engine.Result, error) {
	if !o.Parallel {
		return run.CollectResults(ctx, run.Options{Target: o.Target, Console: o.Console, Stdin: o.Stdin, JSON: o.JSON})
	}
	results, _, err := verify.CollectResults(ctx, verify.Options{Target: o.Target, Console: o.Console, JSON: o.JSON, Jobs: runtime.GOMAXPROCS(0)})
	return results, err
}

func recordGuesses(o Options) error {
	for _, date := range o.Dates {
		recorded, err := answers.ConfirmGuesses(o.Workspace, o.LoadDay(o.Workspace, date), o.Part, o.Force)
		if err != nil {
			return err
		}
		o.Console.Logf("%v: %s", date, report.Sanitize(recorded.FormatSummary("the same command with --force")))
	}
	return nil
}
