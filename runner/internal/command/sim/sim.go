// Package sim implements aoc sim, which shows a day's drawing in a browser or saves it to a file.
package sim

import (
	"cmp"
	"context"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"runtime/debug"
	"slices"
	"strings"

	"aoc/runner/internal/build"
	"aoc/runner/internal/command"
	"aoc/runner/internal/engine"
	"aoc/runner/internal/puzzle"
	"aoc/runner/internal/report"
	"aoc/runner/internal/sim"
	"aoc/runner/internal/sim/render"
	"aoc/runner/internal/sim/web"
	"aoc/runner/internal/store"
	"aoc/runner/internal/workspace"
)

// Options configures Run.
type Options struct {
	Workspace *workspace.Workspace
	Date      puzzle.Date
	Selection engine.Selection
	Console   *report.Console

	OutputFile string // "" starts the server instead
	Render     render.Options
	Source     fs.FS // the source of aoc, for compiling the day into an .html file

	Port        int // 0 for any free port
	Poll        bool
	OpenBrowser func(url string) error // optional
}

// Run saves the drawing to o.OutputFile, or serves the page until ctx is canceled.
func Run(ctx context.Context, o Options) error {
	// Without a soft limit, old recordings grow the heap to several times its live size.
	debug.SetMemoryLimit(180 << 20)
	session := NewSession(o.Workspace, o.Date, o.Selection, o.Console)
	o.Console.Warnings.Add(session.Day.Warnings...)
	if o.OutputFile != "" {
		return o.exportRun(ctx, session)
	}
	if o.Selection.Against != "" {
		if err := session.CheckReference(ctx); err != nil {
			return err
		}
		session.OnComparison = func(run sim.RunRecording) { printComparison(o.Console, run) }
	}
	server, err := web.Listen(o.Port, session)
	if err != nil {
		return err
	}
	o.Console.Printf("%s", server.URL())
	if o.OpenBrowser != nil {
		go func() { _ = o.OpenBrowser(server.URL()) }() // on failure, the user can open the printed URL
	}
	return server.Run(ctx, o.Poll)
}

// NewSession returns a session that reports to console.
func NewSession(ws *workspace.Workspace, date puzzle.Date, selection engine.Selection, console *report.Console) sim.Session {
	return sim.NewSession(ws, date, selection, sim.Reporter{
		Output: console.SolutionOutput(), OnWarnings: console.Warnings.Add, FormatStatus: report.NewPageResult,
		FormatProgress: report.FormatProgress, FormatComparison: formatComparison,
	})
}

// exportRun records the selected case and part, prints the result and saves the drawing.
func (o Options) exportRun(ctx context.Context, session sim.Session) error {
	format := strings.ToLower(filepath.Ext(o.OutputFile))
	if !slices.Contains(web.Formats, format) {
		return command.NewUsageError("--out %s: the extension must be one of %s", o.OutputFile, strings.Join(web.Formats, " "))
	}
	if o.overwritesCase(session.Day.Cases) || o.hasCasePath() {
		return command.NewUsageError("--out %s is an input, or would be read as one: choose another path", o.OutputFile)
	}
	reporter := report.NewReporter(o.Console, false, nil)
	reporter.BeginDay(workspace.Day{Date: o.Date})
	c, found := session.FindCase(o.Selection.Case)
	if !found {
		return o.Selection.ExplainEmptySelection(o.Workspace, engine.Day{Day: session.Day})
	}
	o.Console.Status.Start("recording")
	session.OpenPrograms(ctx, build.Options{})
	defer session.Programs.Close()
	run, err := session.RecordPart(ctx, c, session.GetInitialPart())
	if err != nil {
		return err
	}
	if run.Comparison == nil {
		reporter.ReportResult(*run.Result)
	} else {
		o.Console.Status.Clear()
		report.PrintResults(o.Console, *run.Result, *run.Comparison.Reference.Result)
		printComparison(o.Console, run)
	}
	failure := command.CheckResults([]engine.Result{*run.Result})
	if run.Recording == nil && failure != nil {
		return failure
	}
	return cmp.Or(o.saveRun(ctx, session, run, format), failure)
}

// saveRun writes run in format. An .html file embeds the compiled day if possible.
func (o Options) saveRun(ctx context.Context, session sim.Session, run sim.RunRecording, format string) error {
	if format == ".html" && run.Recording != nil && run.Comparison == nil {
		o.Console.Status.Start("compiling to WebAssembly")
		page, err := web.BuildSolverPage(ctx, session, o.Source, run, o.Workspace.Private.LoadFiles(), "")
		switch {
		case ctx.Err() != nil:
			return ctx.Err()
		case err == nil:
			return o.writeOutput(page, ", which runs the day on any input")
		}
		o.Console.Warnings.Printf("the page only replays this run, because the day cannot run in a browser: %v", err)
	}
	data, err := web.EncodeRun(run, format, o.Render)
	if err != nil {
		return err
	}
	if run.Recording.TruncationReason != "" {
		o.Console.Warnings.Printf("the recording is truncated: %v", run.Recording.TruncationReason)
	}
	if c := run.Comparison; c != nil && len(c.Differences) > 0 && format != ".html" && !c.ComparesLastFrames {
		return o.writeOutput(data, ", which shows "+run.Variant+" up to that step")
	}
	return o.writeOutput(data, " from "+report.FormatCount(run.Recording.Steps, "frame"))
}

func (o Options) writeOutput(data []byte, messageSuffix string) error {
	if err := store.Write(o.OutputFile, data, store.Public); err != nil {
		return err
	}
	o.Console.Printf("wrote %s%s", o.OutputFile, messageSuffix)
	return nil
}

// overwritesCase reports whether o.OutputFile is the file of one of cases, or a link to it.
func (o Options) overwritesCase(cases []workspace.Case) bool {
	output, err := os.Stat(o.OutputFile)
	return err == nil && slices.ContainsFunc(cases, func(c workspace.Case) bool {
		if o.Selection.Input == nil {
			c.Path = o.Workspace.Path(c.Path)
		}
		input, err := os.Stat(c.Path)
		return err == nil && os.SameFile(input, output)
	})
}

// casePathPattern matches the suffix ROOT/YYYY/DD/NAME.txt, and captures ROOT.
var casePathPattern = regexp.MustCompile(`(?i)([^/]+)/\d{4}/\d\d/[^/]+\.txt$`)

// hasCasePath reports whether o.OutputFile would be a case of any day. It compares only
// directory names, so it also protects other workspaces and case-insensitive file systems.
func (o Options) hasCasePath() bool {
	absolutePath, _ := filepath.Abs(o.OutputFile)
	match := casePathPattern.FindStringSubmatch(filepath.ToSlash(absolutePath))
	return match != nil && slices.ContainsFunc(o.Workspace.Cases.ListRoots(), func(root string) bool {
		return strings.EqualFold(path.Base(root), match[1])
	})
}
