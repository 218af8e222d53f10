// Package debug implements aoc debug, which runs one part on one case under Delve.
package debug

import (
	"context"
	"errors"
	"fmt"
	"net/netip"
	"os"

	"aoc/runner/internal/build"
	"aoc/runner/internal/command"
	"aoc/runner/internal/delve"
	"aoc/runner/internal/engine"
	"aoc/runner/internal/puzzle"
	"aoc/runner/internal/report"
	"aoc/runner/internal/workspace"
)

// Options configures Run.
type Options struct {
	Workspace     *workspace.Workspace
	Date          puzzle.Date
	Selection     engine.Selection
	ListenAddress netip.AddrPort // where editors connect; the zero value starts Delve's prompt instead
	Streams       delve.Streams
	Console       *report.Console
}

// A launcher is a program that a debugger can start.
type launcher interface {
	// PrepareLaunch returns the command for task, and may create files in tempDir.
	PrepareLaunch(ctx context.Context, task engine.Task, tempDir string) (engine.Launch, error)
}

// Run debugs the first selected test that fails or, if none does, the one most likely
// under development. It returns command.ErrFailed if the last completed run failed.
func Run(ctx context.Context, o Options) error {
	debugger, err := delve.FindExecutable(ctx)
	if err != nil {
		return err
	}
	day, target, found := o.findTarget(ctx)
	if ctx.Err() != nil {
		return ctx.Err()
	}
	if !found {
		return o.explainMissingTarget(day)
	}
	o.printTarget(target)

	o.Console.Status.Start("building for the debugger")
	programs := engine.Open(ctx, o.Workspace, []puzzle.Date{o.Date}, build.Options{Debug: true})
	defer programs.Close()
	program, err := programs.BuildIsolated(ctx, o.Date)
	if err != nil {
		return err
	}
	debuggable, ok := program.(launcher)
	if !ok {
		return errors.New("the day's program does not support debugging")
	}
	return o.debugTarget(ctx, debugger, debuggable, target)
}

func (o Options) findTarget(ctx context.Context) (day engine.Day, target engine.DebugTarget, found bool) {
	programs := engine.Open(ctx, o.Workspace, []puzzle.Date{o.Date}, build.Options{})
	defer programs.Close()
	defer o.Console.Status.Clear()
	cases := o.Selection.LoadDay(o.Workspace, o.Date)
	task := engine.Task{Limits: o.Selection.ResolveInteractiveLimits(cases), Output: o.Console.ReportStart("building")}
	day = engine.PrepareDay(ctx, programs.BuildIsolated, cases, task)
	onStart := func(test engine.Test) { o.Console.Status.Start("searching for a failure: " + test.Name()) }
	target, found = day.FindDebugTarget(ctx, o.Selection, onStart)
	return day, target, found
}

// explainMissingTarget reports why no test of day can run, such as a build failure or a missing input.
func (o Options) explainMissingTarget(day engine.Day) error {
	var results []engine.Result
	for _, step := range day.SelectSteps(o.Selection) {
		if step.PrecomputedResult != nil {
			results = append(results, *step.PrecomputedResult)
		} else if c := step.Tests[0].Case; c.Err != nil {
			return fmt.Errorf("%s does not exist", c.Path)
		}
	}
	if results == nil {
		return o.Selection.ExplainEmptySelection(o.Workspace, day)
	}
	report.PrintResults(o.Console, results...)
	return command.CheckResults(results)
}

// printTarget prints which test was chosen, and why.
func (o Options) printTarget(target engine.DebugTarget) {
	heading := fmt.Sprintf("%s: debugging %s", report.FormatTitle(o.Date), report.Sanitize(target.Name()))
	switch {
	case target.Failed:
		o.Console.Printf("%s, the first test that fails", heading)
		report.PrintResults(o.Console, target.Result)
		if target.IsDisputed() {
			o.Console.PrintDim("  either solution may be wrong: to debug the main one, pass this --case and --part with --variant main")
		}
	case target.Status != "":
		o.Console.Printf("%s, as no test fails (choose another with --case and --part)", heading)
	default:
		o.Console.Printf("%s", heading)
	}
}

func (o Options) debugTarget(ctx context.Context, debugger delve.Delve, program launcher, target engine.DebugTarget) error {
	tempDir, err := os.MkdirTemp("", "aoc-debug-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(tempDir)
	launch, err := program.PrepareLaunch(ctx, engine.Task{Case: target.Case, Part: target.Part, Variant: target.Variant}, tempDir)
	if err != nil {
		return err
	}
	var isParser bool
	launch.EntryFunction, isParser, err = debugger.FindEntryFunction(ctx, launch)
	if err != nil {
		return err
	}
	o.Console.Status.Clear()
	if isParser {
		o.Console.Warnings.Printf("the parser fails or is slow, so the breakpoint is in the parser")
	}

	var lastResults []engine.Result
	onOutcome := func(outcome engine.Outcome) {
		lastResults = []engine.Result{target.EvaluateOutcome(outcome)}
		report.PrintResults(o.Console, lastResults...)
	}
	if o.ListenAddress.IsValid() {
		onReady := func(address string) { o.Console.Printf("waiting for an editor at %s (press Ctrl-C to stop)", address) }
		err = debugger.ServeEditors(ctx, launch, delve.ServerOptions{Address: o.ListenAddress, Output: o.Console.SolutionOutput(), OnReady: onReady}, onOutcome)
	} else {
		err = debugger.RunPrompt(ctx, launch, o.Streams, tempDir, onOutcome)
	}
	if err != nil {
		return err
	}
	return command.CheckResults(lastResults)
}
