package list

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"aoc/runner/internal/readme"
	"aoc/runner/internal/report"
	"aoc/runner/internal/workspace"
)

var (
	readmeSection = readme.Section{Command: "list", Header: "| Day |", Delimiter: "|--:|"}

	// The user may add emphasis, a link or trailing text to a year or a day.
	yearHeaderPattern = regexp.MustCompile(`^[ *_\[]*(\d{4})(?:\D|$)`)
	dayLabelPattern   = regexp.MustCompile(`^[ *_\[]*(?:Day )?(\d\d?)(?:\D|$)`)
)

// updateReadme writes the stars of days to a table in README.md, with a row for each day
// and a column for each year. It changes only the cells of days, and the totals.
func updateReadme(ws *workspace.Workspace, days []report.DayProgress) error {
	return readmeSection.Update(ws.Root, func(table *readme.Table) {
		for _, day := range days {
			cell := strings.Repeat("★", day.Stars)
			if cell != "" && ws.HasCode(day.Date) {
				cell = readme.FormatLink(cell, ws.ListCodePaths(day.Date)[0])
			}
			column := findOrInsertYearColumn(table, day.Year)
			table.FindOrInsertRow(strconv.Itoa(day.Day), parseLabelDay).SetCell(column, cell)
		}
		updateTotals(table)
	})
}

// parseLabelDay returns the day in label as two digits, or "".
func parseLabelDay(label string) string {
	if match := dayLabelPattern.FindStringSubmatch(label); match != nil {
		return fmt.Sprintf("%02s", match[1])
	}
	return ""
}

// parseHeaderYear returns the year in the header cell, or 0.
func parseHeaderYear(cell string) (year int) {
	if match := yearHeaderPattern.FindStringSubmatch(cell); match != nil {
		year, _ = strconv.Atoi(match[1])
	}
	return year
}

// findOrInsertYearColumn returns the index of the column of year. A new column follows the last earlier year.
func findOrInsertYearColumn(table *readme.Table, year int) int {
	index := table.FindDayColumn() + 1
	for i, cell := range table.Header {
		switch columnYear := parseHeaderYear(cell); {
		case columnYear == year:
			return i
		case columnYear != 0 && columnYear < year:
			index = i + 1
		}
	}
	table.InsertColumn(index, strconv.Itoa(year), ":-:")
	return index
}

// updateTotals counts the stars in the table, so the totals include those that the user added.
func updateTotals(table *readme.Table) {
	totalRow, total := table.SetTotal(""), 0
	for column, cell := range table.Header {
		if parseHeaderYear(cell) == 0 {
			continue
		}
		starCount := 0
		for _, row := range table.Rows {
			if parseLabelDay(row.GetCell(table.FindDayColumn())) != "" {
				starCount += strings.Count(row.GetCell(column), "★")
			}
		}
		totalRow.SetCell(column, fmt.Sprint(starCount, " ★"))
		total += starCount
	}
	table.SetTotal(fmt.Sprint(total, " ★"))
}
