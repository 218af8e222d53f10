// Package run implements aoc run.
package run

import (
	"cmp"
	"context"
	"io"
	"os"

	"aoc/runner/internal/command"
	"aoc/runner/internal/engine"
	"aoc/runner/internal/report"
	"aoc/runner/internal/workspace"
)

// Options configures Run.
type Options struct {
	command.Target
	Console *report.Console
	Stdin   *os.File // solutions can read it if it is a terminal
	JSON    bool
	Quiet   bool // print only the answers; the case defaults to the puzzle input
}

// Run runs and reports the selected tests. It returns command.ErrFailed if one fails.
func Run(ctx context.Context, o Options) error {
	o.IncludeTentative = !o.Quiet
	if o.Quiet && o.Input == nil {
		o.Case = cmp.Or(o.Case, workspace.DefaultInput)
		if err := o.FilterDatesByCase(); err != nil {
			return err
		}
	}
	results, err := CollectResults(ctx, o)
	if err != nil {
		return err
	}
	return command.CheckResults(results)
}

// CollectResults runs o.Dates sequentially, and reports each result as it arrives.
// It returns an error if the selection contains no test.
func CollectResults(ctx context.Context, o Options) (results []engine.Result, err error) {
	programs := engine.Open(ctx, o.Workspace, o.Dates, o.Build)
	defer programs.Close()
	reporter := report.NewReporter(o.Console, o.JSON, nil)
	if o.Quiet {
		reporter = report.NewQuietReporter(o.Console)
	}
	dayRunner := engine.DayRunner{Selection: o.Selection, Cache: o.Cache, Recorder: o.Recorder}
	var listener engine.Listener = reporter
	if o.Console.IsInteractive() && !o.JSON && report.IsTerminal(o.Stdin) {
		dayRunner.Terminal, listener = o.Stdin, interactiveListener{reporter, &o.Console.Status}
	}
	var dayReport engine.Report
	for _, date := range o.Dates {
		day := o.LoadDay(o.Workspace, date)
		reporter.BeginDay(day)
		dayReport = dayRunner.RunDay(ctx, programs, day, listener)
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
		reporter.EndDay(dayReport)
		results = append(results, dayReport.Results...)
	}
	if len(results) == 0 {
		return nil, o.ExplainEmptySelection(o.Workspace, dayReport.Day)
	}
	reporter.PrintSummary(results)
	command.ConfirmGuesses(o.Console, o.Workspace, results)
	return results, nil
}

// interactiveListener clears the status line when a solution writes output. That
// output may be a prompt, and redrawing the status would erase the user's reply.
type interactiveListener struct {
	engine.Listener
	status *report.StatusLine
}

func (l interactiveListener) ReportStart(work string) io.Writer {
	return statusClearingWriter{l.Listener.ReportStart(work), l.status}
}

type statusClearingWriter struct {
	output io.Writer
	status *report.StatusLine
}

func (w statusClearingWriter) Write(data []byte) (int, error) {
	w.status.Clear()
	return w.output.Write(data)
}
