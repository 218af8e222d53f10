package report

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"
	"unicode"

	"github.com/fatih/color"

	"aoc/runner/internal/puzzle"
)

// These functions add color to their arguments, if stdout is a terminal and NO_COLOR is not set.
var (
	bold    = color.New(color.Bold).SprintFunc()
	Dim     = color.New(color.Faint).SprintFunc()
	green   = color.New(color.FgGreen).SprintFunc()
	Red     = color.New(color.FgRed).SprintFunc()
	magenta = color.New(color.FgMagenta).SprintFunc()
	yellow  = color.New(color.FgYellow).SprintFunc()
)

// Sanitize replaces each control character in text, except LF and tab, with "?".
func Sanitize(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && r != '\n' && r != '\t' {
			return '?'
		}
		return r
	}, text)
}

// FormatTitle returns the heading for the results of date.
func FormatTitle(date puzzle.Date) string { return bold(fmt.Sprintf("%d day %d", date.Year, date.Day)) }

// FormatDuration formats d with three significant digits.
func FormatDuration(d time.Duration) string {
	value, unit := float64(d), "ns"
	for _, largerUnit := range []string{"µs", "ms", "s"} {
		if value >= 999.5 {
			value, unit = value/1000, largerUnit
		}
	}
	decimals := 0
	if unit != "ns" && value < 9.995 {
		decimals = 2
	} else if unit != "ns" && value < 99.95 {
		decimals = 1
	}
	return fmt.Sprintf("%.*f %s", decimals, value, unit)
}

// maxAnswerBytes is the length above which an answer is truncated in text output. JSON output is complete.
const maxAnswerBytes = 4000

// FormatAnswer returns answer on one line, quoted if it has leading or trailing space or an unprintable character.
func FormatAnswer(answer string) string {
	if len(answer) > maxAnswerBytes {
		return fmt.Sprintf("%q… (%d bytes)", answer[:60], len(answer))
	}
	if answer != strings.TrimSpace(answer) || strings.ContainsFunc(answer, func(r rune) bool { return !unicode.IsPrint(r) }) {
		return strconv.Quote(answer)
	}
	return answer
}

func isASCIIArt(answer string) bool {
	return strings.Contains(answer, "\n") && len(answer) <= maxAnswerBytes
}

// FormatCount returns count followed by noun, as in "1 day" and "2 days".
func FormatCount(count int, noun string) string {
	return fmt.Sprint(count, " ", Pluralize(count, noun))
}

// Pluralize appends "s" to noun unless count is 1.
func Pluralize(count int, noun string) string {
	if count == 1 {
		return noun
	}
	return noun + "s"
}

func indentLines(prefix, text string) string {
	return prefix + strings.ReplaceAll(text, "\n", "\n"+prefix)
}

// shortenPaths removes the working directory from the start of the paths in text.
func shortenPaths(text string) string {
	dir, err := os.Getwd()
	if err != nil || filepath.Dir(dir) == dir {
		return text
	}
	// Stack traces use forward slashes on every operating system.
	return strings.NewReplacer(dir+string(filepath.Separator), "", filepath.ToSlash(dir)+"/", "").Replace(text)
}

// DayProgress is the star count of a day, and one line of list --json.
type DayProgress struct {
	puzzle.Date
	Stars   int      `json:"stars"`
	HasCode bool     `json:"code"`
	Cases   []string `json:"cases,omitempty"`
}

// PrintCalendar prints one row for each year in days, which must be sorted by date.
func PrintCalendar(c *Console, days []DayProgress) {
	c.PrintDim("      1       5         10        15        20        25")
	for len(days) > 0 {
		year, stars := days[0].Year, 0
		cells := make([]string, 25)
		for i := range cells {
			cells[i] = " "
			if i < puzzle.CountDays(year) {
				cells[i] = Dim("·")
			}
		}
		for ; len(days) > 0 && days[0].Year == year; days = days[1:] {
			cells[days[0].Day-1] = formatCalendarCell(days[0])
			stars += days[0].Stars
		}
		c.Printf("%s  %s  %8s", bold(year), strings.Join(cells, " "), FormatCount(stars, "star"))
	}
	c.Printf("\n%s", Dim("★ solved   ☆ one part of two   ○ no answer recorded for input.txt"))
}

func formatCalendarCell(day DayProgress) string {
	switch {
	case day.Stars >= day.Parts():
		return yellow("★")
	case day.Stars > 0:
		return "☆"
	}
	return "○"
}
