// Package command contains the types and errors that the commands share.
//
// Each subpackage implements one command, or a few related ones, as
// Run(ctx, Options) error. The options carry the workspace, the selection and the
// console; a command reads no flag and no standard stream itself.
package command

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"aoc/runner/internal/build"
	"aoc/runner/internal/engine"
	"aoc/runner/internal/engine/snapshot"
	"aoc/runner/internal/puzzle"
	"aoc/runner/internal/report"
	"aoc/runner/internal/workspace"
)

// ErrFailed is returned by a command that has already printed its failure.
var ErrFailed = errors.New("failed")

// UsageError is an error in the command line.
type UsageError struct{ Err error }

func (e UsageError) Error() string { return e.Err.Error() }

// NewUsageError formats a UsageError as fmt.Errorf does.
func NewUsageError(format string, args ...any) error { return UsageError{fmt.Errorf(format, args...)} }

// CheckResults returns ErrFailed unless every result is a success, tentative or inconclusive.
func CheckResults(results []engine.Result) error {
	if slices.ContainsFunc(results, func(r engine.Result) bool { return !r.Status.IsSuccess() && !r.Tentative && !r.Inconclusive }) {
		return ErrFailed
	}
	return nil
}

// ConfirmGuesses records each guessed example answer that one of results matches, and logs it to console.
func ConfirmGuesses(console *report.Console, ws *workspace.Workspace, results []engine.Result) {
	for _, line := range engine.ConfirmGuesses(ws, results) {
		console.Logf("%s", report.Sanitize(line))
	}
}

// ErrNoWorkspace is the error of a command that cannot work on the built-in days.
var ErrNoWorkspace = NewUsageError("aoc.yaml does not exist in this directory or its parents: run aoc init to create a workspace")

// Target is the days and tests that a command applies to, and how to build and run them.
type Target struct {
	engine.Selection
	Workspace  *workspace.Workspace
	DateFilter puzzle.Date   // one day, one year (Day is 0) or all days (zero)
	Dates      []puzzle.Date // the days of Workspace that match DateFilter
	Build      build.Options
	Cache      engine.CachePolicy
	Recorder   *snapshot.Recorder // nil unless EnableResultCache was called
}

// EnableResultCache lets the runs of t reuse cached results. The returned function
// fails if a file that those runs depend on has changed since.
func (t *Target) EnableResultCache() (checkCurrent func(context.Context) error) {
	t.Cache, t.Recorder = engine.ReuseCache, &snapshot.Recorder{}
	return func(ctx context.Context) error {
		return engine.CheckCurrent(ctx, t.Workspace, t.Dates, t.Selection, t.Recorder)
	}
}

// CheckFlaky repeats those of results that satisfy isUsed, as engine.FlakyCheck does. It logs
// the flaky ones to console, and reports whether there are any.
func (t *Target) CheckFlaky(ctx context.Context, console *report.Console, results []engine.Result, isUsed func(engine.Result) bool) (bool, error) {
	check := engine.FlakyCheck{Workspace: t.Workspace, Dates: t.Dates, Selection: t.Selection, Options: t.Build, Recorder: t.Recorder}
	flaky := check.Run(ctx, results, isUsed)
	console.Status.Clear()
	if len(flaky) > 0 {
		console.Logf("%s", report.DescribeFlaky(flaky))
	}
	return len(flaky) > 0, ctx.Err()
}

// FilterDatesByCase removes from t.Dates the days that have no case named t.Case,
// and returns a UsageError if none remains. An empty t.Case keeps all days.
func (t *Target) FilterDatesByCase() error {
	if t.Case == "" {
		return nil
	}
	var allNames []string
	t.Dates = slices.DeleteFunc(t.Dates, func(date puzzle.Date) bool {
		names := t.Workspace.Cases.ListNames(date)
		allNames = append(allNames, names...)
		return !slices.Contains(names, t.Case)
	})
	if len(t.Dates) > 0 {
		return nil
	}
	slices.Sort(allNames)
	return NewUsageError("case %q does not exist; the cases are %v", t.Case, slices.Compact(allNames))
}

// NewNoDaysError returns the error for a dateFilter that matches no day of ws.
func NewNoDaysError(ws *workspace.Workspace, dateFilter puzzle.Date) error {
	switch {
	case ws.IsBuiltIn():
		return NewUsageError("%v is not one of the built-in days %v, and %w", dateFilter, ws.ListDates(puzzle.Date{}), ErrNoWorkspace)
	case dateFilter.Day != 0:
		return NewUsageError("directory %s does not exist: run aoc new %s", dateFilter.CodeDir(), dateFilter.Args())
	case dateFilter.Year != 0:
		return NewUsageError("days/%v contains no day: run aoc new %v 1", dateFilter, dateFilter)
	}
	return errors.New("days/ contains no day yet: run aoc new YEAR DAY")
}
