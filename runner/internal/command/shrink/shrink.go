// Package shrink implements aoc shrink, which minimizes a failing input and saves it.
package shrink

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"aoc/runner/internal/build"
	"aoc/runner/internal/diagnostic"
	"aoc/runner/internal/engine"
	"aoc/runner/internal/engine/shrink"
	"aoc/runner/internal/puzzle"
	"aoc/runner/internal/report"
	"aoc/runner/internal/store"
	"aoc/runner/internal/wire"
	"aoc/runner/internal/workspace"
)

// Options configures Run.
type Options struct {
	Workspace  *workspace.Workspace
	Date       puzzle.Date
	Selection  engine.Selection
	OutputFile string // must not exist; "" saves the input as the case workspace.Shrunk
	Console    *report.Console
}

// Run finds a failure, minimizes its input, then saves and prints the result.
func Run(ctx context.Context, o Options) error {
	programs := engine.Open(ctx, o.Workspace, []puzzle.Date{o.Date}, build.Options{})
	defer programs.Close()
	cases := o.Selection.LoadDay(o.Workspace, o.Date)
	o.Console.Warnings.Add(cases.Warnings...)
	task := engine.Task{Limits: o.Selection.ResolveBatchLimits(cases), Output: o.Console.ReportStart("building")}
	day := engine.PrepareDay(ctx, programs.BuildIsolated, cases, task)
	switch validVariants := append(day.ListVariants(), "", wire.Main, wire.All); {
	case day.BuildErr != nil:
		return day.BuildErr
	case !day.HasCode || len(day.Cases) == 0 || !slices.Contains(validVariants, o.Selection.Variant):
		return o.Selection.ExplainEmptySelection(o.Workspace, day)
	}

	search := shrink.Search{Selection: o.Selection, Day: day, Jobs: runtime.GOMAXPROCS(0), OnProgress: o.Console.Status.SetText}
	search.Solutions = slices.DeleteFunc(slices.Clone(day.Solutions), func(s wire.Solution) bool {
		return s.Name != "" && !slices.Contains([]string{"", wire.All, s.Name}, o.Selection.Variant)
	})
	if o.Selection.Against != "" {
		comparison, err := programs.PrepareComparison(ctx, day, o.Selection, task)
		if err != nil {
			return err
		}
		search.Day, search.Solutions = comparison.Day, []wire.Solution{comparison.Subject, comparison.Reference}
	}
	search.OnAttempt = func(bestText string, attempt int) {
		o.Console.Status.SetText(fmt.Sprintf("reduced to %s, attempt %d", formatSize(bestText), attempt))
	}
	failure, err := search.FindFailure(ctx)
	if err != nil {
		return err
	}
	o.printInitialFailure(day, failure)
	reduction := search.MinimizeInput(ctx, failure)
	o.Console.Status.Clear()

	// Save first, because printing may block indefinitely on a pipe.
	caseName, err := o.saveInput(reduction.Case())
	o.printReduction(reduction, caseName)
	if err == nil {
		o.printNextCommands(day, reduction)
	}
	return err
}

func (o Options) saveInput(c workspace.Case) (caseName string, err error) {
	if o.OutputFile == "" {
		return workspace.Shrunk, o.Workspace.Cases.SaveShrunk(o.Date, c.Text, c.Params)
	}
	created, err := store.Create(o.OutputFile, []byte(c.Text+"\n"))
	if err == nil && !created {
		err = fmt.Errorf("%s was created by another process, and was not overwritten", o.OutputFile)
	}
	return filepath.Base(o.OutputFile), err
}

func formatSize(text string) string {
	return report.FormatCount(strings.Count(text, "\n")+1, "line") + ", " + report.FormatCount(len(text), "byte")
}

func (o Options) printInitialFailure(day engine.Day, f shrink.Failure) {
	origin := f.Case().Name
	if !slices.ContainsFunc(day.Cases, func(c workspace.Case) bool { return c.Text == f.Case().Text }) {
		origin = "a chunk of " + origin
	}
	summary := fmt.Sprintf("part %d panics", f[0].Part)
	if !f.IsPanic() {
		summary = fmt.Sprintf("%s and %s disagree in part %d", cmp.Or(f[1].Variant, "the main solution"), cmp.Or(f[0].Variant, "the main solution"), f[0].Part)
	} else if f[0].Variant != "" {
		summary += " in " + f[0].Variant
	}
	o.Console.Printf("%s\n  %s on %s (%s)", report.FormatTitle(o.Date), summary, report.Sanitize(origin), formatSize(f.Case().Text))
}

// printReduction prints the minimized input, truncated to fit a screen, and its results as the case caseName.
func (o Options) printReduction(reduction shrink.Reduction, caseName string) {
	const maxLines, maxLineLength = 20, 300
	label := "shrunk to"
	if reduction.Interrupted {
		label = "interrupted at"
	}
	o.Console.Printf("  %s %s (%s)\n", label, formatSize(reduction.Case().Text), report.FormatCount(reduction.Attempts, "attempt"))
	lines := strings.Split(report.Sanitize(reduction.Case().Text), "\n")
	for _, line := range lines[:min(len(lines), maxLines)] {
		if characters := []rune(line); len(characters) > maxLineLength {
			line = string(characters[:maxLineLength]) + "…"
		}
		o.Console.Printf("    %s", line)
	}
	if len(lines) > maxLines {
		o.Console.PrintDim("    … and " + report.FormatCount(len(lines)-maxLines, "more line"))
	}
	o.Console.Printf("")
	report.PrintResults(o.Console, reduction.EvaluateAsCase(caseName)...)
	if reduction.Flaky {
		o.Console.Warnings.Printf("the results differ between runs, so the failure may not always reproduce: check for iteration over a map, or try aoc run %s --race", o.Date.Args())
	}
}

// printNextCommands suggests commands that work on the saved input.
func (o Options) printNextCommands(day engine.Day, reduction shrink.Reduction) {
	file, inputFlags := o.Workspace.Cases.GetPath(o.Date, workspace.Shrunk), "--case "+workspace.Shrunk
	if o.OutputFile != "" {
		file, inputFlags = o.OutputFile, "--input "+diagnostic.QuoteForShell(o.OutputFile)
		params := reduction.Case().Params
		for _, name := range slices.Sorted(maps.Keys(params)) {
			inputFlags += " --param " + diagnostic.QuoteForShell(name+"="+params[name])
		}
	}
	printCommand := func(name, variant string, flags ...string) {
		flags = append([]string{inputFlags, fmt.Sprintf("--part %d --variant %s", reduction.Failure[0].Part, cmp.Or(variant, wire.Main))}, flags...)
		o.Console.Printf("  aoc %s %s %s", name, o.Date.Args(), report.Sanitize(strings.Join(flags, " ")))
	}
	var solutions []wire.Solution // those of the failure, except that of a revision
	for _, run := range reduction.Failure {
		if solution, found := day.FindSolution(run.Variant); found {
			solutions = append(solutions, solution)
		}
	}

	o.Console.Printf("\nsaved as %s; next:", report.Sanitize(file))
	for _, solution := range solutions {
		printCommand("debug", solution.Name)
	}
	// With --input, --variant all skips slow variants.
	if o.OutputFile == "" || !slices.ContainsFunc(solutions, func(s wire.Solution) bool { return s.Slow }) {
		printCommand("watch", wire.All)
	} else {
		for _, solution := range solutions {
			printCommand("watch", solution.Name)
		}
	}
	if o.Selection.Against != "" { // only this command shows whether an edit has restored the revision's answer
		printCommand("shrink", o.Selection.Variant, "--against", diagnostic.QuoteForShell(o.Selection.Against))
	} else if reduction.Interrupted {
		printCommand("shrink", solutions[len(solutions)-1].Name)
	}
}
