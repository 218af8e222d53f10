package bench

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"aoc/runner/internal/readme"
	"aoc/runner/internal/report"
	"aoc/runner/internal/workspace"
)

// These strings are stored in README.md and read back, so they must not change.
const (
	firstCallSuffix = ` \*`
	firstCallLegend = `\* From first calls, which include page faults and cold caches.`
	exampleSuffix   = " (example)"
)

var (
	readmeSection  = readme.Section{Command: "bench", Header: "| Day | Stars | Part 1 | Part 2 |", Delimiter: "|---|---|--:|--:|"}
	dayLinkPattern = regexp.MustCompile(`\[(\d{4}/\d\d)\b`)
)

// readmeTable is the table of times, with the indexes of its columns.
type readmeTable struct {
	*readme.Table
	starsColumn int // -1 if the user removed it
	partColumns [2]int
}

// updateReadme writes timings to README.md. It changes only the cells of timings, and the total.
func updateReadme(ws *workspace.Workspace, timings []timing) error {
	return readmeSection.Update(ws.Root, func(table *readme.Table) {
		t := readmeTable{Table: table, starsColumn: table.FindColumn("Stars")}
		for i, name := range []string{"Part 1", "Part 2"} {
			if t.FindColumn(name) < 0 {
				t.InsertColumn(len(t.Header), name, "--:")
			}
			t.partColumns[i] = t.FindColumn(name)
		}
		for _, part := range timings {
			if part.Part != 0 && part.Variant == "" && part.Status.IsSuccess() {
				t.setTiming(part, ws)
			}
		}
		t.updateTotal()
	})
}

// setTiming fills the cell of one part. A time on an example never replaces one on a puzzle input.
func (t readmeTable) setTiming(part timing, ws *workspace.Workspace) {
	label := readme.FormatLink(part.Date.String(), ws.ListCodePaths(part.Date)[0])
	r, column := t.FindOrInsertRow(label, parseLabelDate), t.partColumns[part.Part-1]
	r.SetCell(t.starsColumn, strings.Repeat("★", ws.CountStars(part.Date)))
	cell := "with part 1"
	if part.samples != nil {
		cell = report.FormatDuration(allPhases.computeMedian(part.samples))
	}
	if part.firstCallReason != "" {
		cell += firstCallSuffix
	}
	switch previous := r.GetCell(column); {
	case part.Case.IsPuzzleInput:
		r.SetCell(column, cell)
	case previous == "" || strings.HasSuffix(previous, exampleSuffix):
		r.SetCell(column, cell+exampleSuffix)
	}
}

// parseLabelDate returns the date that label links to, as YYYY/DD, or "".
func parseLabelDate(label string) string {
	if match := dayLinkPattern.FindStringSubmatch(label); match != nil {
		return match[1]
	}
	return ""
}

// updateTotal sums the stars and the times on puzzle inputs, and adds or removes firstCallLegend.
func (t readmeTable) updateTotal() {
	var sums [2]time.Duration
	starCount, needsLegend := 0, false
	for _, r := range t.Rows {
		if parseLabelDate(r.GetCell(t.FindDayColumn())) == "" {
			continue
		}
		starCount += strings.Count(r.GetCell(t.starsColumn), "★")
		for i, column := range t.partColumns {
			text := strings.NewReplacer(firstCallSuffix, "", " ", "").Replace(r.GetCell(column))
			duration, _ := time.ParseDuration(text) // 0 for any other text, such as a time on an example
			sums[i] += duration
			needsLegend = needsLegend || strings.Contains(r.GetCell(column), firstCallSuffix)
		}
	}
	totalRow := t.SetTotal(formatNonzeroDuration(sums[0] + sums[1]))
	totalRow.SetCell(t.starsColumn, fmt.Sprint(starCount, " ★"))
	for i, column := range t.partColumns {
		totalRow.SetCell(column, formatNonzeroDuration(sums[i]))
	}

	switch legendIndex := slices.Index(t.LinesAfter, firstCallLegend); {
	case needsLegend && legendIndex < 0:
		t.LinesAfter = slices.Insert(t.LinesAfter, 0, firstCallLegend)
	case !needsLegend && legendIndex >= 0:
		t.LinesAfter = slices.Delete(t.LinesAfter, legendIndex, legendIndex+1)
	}
}
