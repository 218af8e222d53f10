// Package list implements aoc list.
package list

import (
	"context"

	"aoc/runner/internal/command"
	"aoc/runner/internal/report"
)

// Options configures Run.
type Options struct {
	command.Target
	Console *report.Console
	JSON    bool

	UpdateReadme bool
}

// Run prints the stars of o.Dates, as a calendar or as one JSON line for each day.
func Run(_ context.Context, o Options) error {
	var days []report.DayProgress
	for _, date := range o.Dates {
		days = append(days, report.DayProgress{Date: date, Stars: o.Workspace.CountStars(date)})
	}
	switch {
	case o.JSON:
		for _, day := range days {
			day.HasCode, day.Cases = o.Workspace.HasCode(day.Date), o.Workspace.Cases.ListNames(day.Date)
			report.PrintJSON(o.Console, day)
		}
	case days == nil:
		o.Console.Printf("%v", command.NewNoDaysError(o.Workspace, o.DateFilter))
	default:
		report.PrintCalendar(o.Console, days)
	}
	if o.UpdateReadme {
		return updateReadme(o.Workspace, days)
	}
	return nil
}
