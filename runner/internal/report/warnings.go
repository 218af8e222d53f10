package report

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"aoc/runner/internal/puzzle"
	"aoc/runner/internal/workspace"
)

// WarningPrefix starts the first line of every warning.
const WarningPrefix = "warning:"

// WarningLog writes warnings to stderr, and merges those that differ only in their day.
type WarningLog struct {
	console *Console

	mutex       sync.Mutex
	isBuffering bool
	groups      []warningGroup
}

// Printf writes a warning immediately.
func (l *WarningLog) Printf(format string, args ...any) {
	prefix := WarningPrefix
	if l.console.isInteractive {
		prefix = yellow(prefix)
	}
	l.console.Logf("%s %s", prefix, Sanitize(fmt.Sprintf(format, args...)))
}

// Add writes warnings. After StartBuffering, those that have a Date are buffered until Flush.
func (l *WarningLog) Add(warnings ...workspace.Warning) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	for _, warning := range warnings {
		if warning.Date == (puzzle.Date{}) {
			l.Printf("%s", warning.Message)
		} else {
			l.addToGroup(warning)
		}
	}
	if !l.isBuffering {
		l.printGroups()
	}
}

// StartBuffering makes Add merge warnings across calls.
func (l *WarningLog) StartBuffering() {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	l.isBuffering = true
}

// Flush writes the buffered warnings.
func (l *WarningLog) Flush() {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	l.printGroups()
}

func (l *WarningLog) printGroups() {
	for _, group := range l.groups {
		l.Printf("%v", group)
	}
	l.groups = nil
}

func (l *WarningLog) addToGroup(warning workspace.Warning) {
	switch i := slices.IndexFunc(l.groups, func(g warningGroup) bool { return isSameWarning(g.Warning, warning) }); {
	case i < 0:
		l.groups = append(l.groups, warningGroup{Warning: warning})
	case l.groups[i].Date != warning.Date:
		l.groups[i].otherDates = append(l.groups[i].otherDates, warning.Date)
	}
}

// warningGroup is a warning and the other days that have the same one.
type warningGroup struct {
	workspace.Warning
	otherDates []puzzle.Date
}

func (g warningGroup) String() string {
	if g.otherDates == nil {
		return g.Message
	}
	return fmt.Sprintf("%s (also for %s)", g.Message, formatDateRanges(g.otherDates))
}

var tokenPattern = regexp.MustCompile(`\d+|\D+`)

// isSameWarning reports whether the messages of a and b differ only in numbers that
// equal the year or day of their Date, as the paths days/2020/day7 and days/2021/day8 do.
func isSameWarning(a, b workspace.Warning) bool {
	return slices.EqualFunc(tokenPattern.FindAllString(a.Message, -1), tokenPattern.FindAllString(b.Message, -1), func(tokenA, tokenB string) bool {
		x, _ := strconv.Atoi(tokenA)
		y, _ := strconv.Atoi(tokenB)
		return tokenA == tokenB || x == a.Date.Year && y == b.Date.Year || x == a.Date.Day && y == b.Date.Day
	})
}

// formatDateRanges sorts dates and abbreviates them, as in "2021/03-09, 12, 2022/01".
func formatDateRanges(dates []puzzle.Date) string {
	dates = slices.Compact(slices.SortedFunc(slices.Values(dates), puzzle.Date.Compare))
	var ranges []string
	for year := 0; len(dates) > 0; {
		first, length := dates[0], 1
		for length < len(dates) && dates[length] == (puzzle.Date{Year: first.Year, Day: first.Day + length}) {
			length++
		}
		text := first.String()
		if first.Year == year {
			text = fmt.Sprintf("%02d", first.Day)
		}
		if length > 1 {
			text += fmt.Sprintf("-%02d", dates[length-1].Day)
		}
		ranges = append(ranges, text)
		year, dates = first.Year, dates[length:]
	}
	return strings.Join(ranges, ", ")
}
