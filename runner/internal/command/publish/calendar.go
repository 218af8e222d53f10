package publish

import (
	"bytes"
	_ "embed"
	"html/template"
	"slices"
	"strings"

	"aoc/runner/internal/command/bench"
	"aoc/runner/internal/puzzle"
	"aoc/runner/internal/report"
	"aoc/runner/internal/site"
	"aoc/runner/internal/workspace"
)

//go:embed calendar.html
var calendarTemplate string

type calendarYear struct {
	Number, Stars int
	Animations    []calendarDay // the days that have a thumbnail
	OtherDays     []calendarDay
}

type calendarDay struct {
	Number    int
	Stars     string
	Times     []string
	PuzzleURL string
	Page      string // the relative URL, or "" if the day has no page
	Thumbnail string // likewise
	About     string // describes the thumbnail
}

// renderCalendar renders the sorted dates, newest year first, with links to pages.
func renderCalendar(ws *workspace.Workspace, dates []puzzle.Date, pages []*dayPage) ([]byte, error) {
	var years []*calendarYear
	for _, date := range dates {
		if len(years) == 0 || years[0].Number != date.Year {
			years = slices.Insert(years, 0, &calendarYear{Number: date.Year})
		}
		year, stars := years[0], ws.CountStars(date)
		year.Stars += stars
		day := calendarDay{Number: date.Day, Stars: strings.Repeat("★", stars), PuzzleURL: site.FormatPuzzleURL(date)}
		for _, duration := range bench.LoadBaselineTimes(ws, date) {
			day.Times = append(day.Times, report.FormatDuration(duration))
		}
		i := slices.IndexFunc(pages, func(page *dayPage) bool { return page.session.Day.Date == date })
		if i >= 0 {
			day.Page = getPagePath(date)
		}
		if i >= 0 && pages[i].thumbnail != nil {
			day.Thumbnail, day.About = getThumbnailPath(date), pages[i].run.Recording.About
			year.Animations = append(year.Animations, day)
		} else {
			year.OtherDays = append(year.OtherDays, day)
		}
	}
	var html bytes.Buffer
	err := template.Must(template.New("").Parse(calendarTemplate)).Execute(&html, years)
	return html.Bytes(), err
}
