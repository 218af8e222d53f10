// Package puzzle defines puzzle dates, the event calendar, input decoding and the recognition of
// ASCII art answers.
package puzzle

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"
	"time"
)

// Date identifies a puzzle. As a filter, a zero Day matches a whole year, and the zero Date matches
// every puzzle.
type Date struct {
	Year int `json:"year"`
	Day  int `json:"day"`
}

// Parse parses a date such as 2022/14, 2022/4 or 2022/04, or a year such as 2022.
func Parse(text string) (Date, error) {
	year, day, hasDay := strings.Cut(text, "/")
	d := Date{parseDigits(year), parseDigits(day)}
	switch {
	case len(year) != 4 || d.Year < 1000:
		return Date{}, fmt.Errorf("%q is not a year: write it in full, such as 2022", year)
	case hasDay && (len(day) > 2 || d.Day < 1 || d.Day > 25):
		return Date{}, fmt.Errorf("%q is not a day from 1 to 25", day)
	}
	return d, nil
}

// parseDigits returns the value of an unsigned decimal number, or 0 for any other text.
func parseDigits(text string) int {
	n, err := strconv.ParseUint(text, 10, 16)
	if err != nil {
		return 0
	}
	return int(n)
}

// String formats d as 2022/04, which is also the suffix of the day's directories.
func (d Date) String() string {
	if d.Day == 0 {
		return strconv.Itoa(d.Year)
	}
	return fmt.Sprintf("%d/%02d", d.Year, d.Day)
}

// Args formats d as command-line arguments, such as "2022 4".
func (d Date) Args() string { return fmt.Sprintf("%d %d", d.Year, d.Day) }

// CodeDir returns the directory of the day's package, relative to the workspace root.
func (d Date) CodeDir() string { return "days/" + d.String() }

// FixtureDir returns the directory of the day's cases, relative to the workspace root.
func (d Date) FixtureDir() string { return "fixtures/" + d.String() }

// Includes reports whether the filter d matches puzzle.
func (d Date) Includes(puzzle Date) bool {
	return (d.Year == 0 || d.Year == puzzle.Year) && (d.Day == 0 || d.Day == puzzle.Day)
}

// Compare orders dates chronologically.
func (d Date) Compare(other Date) int {
	return cmp.Or(d.Year-other.Year, d.Day-other.Day)
}

// FirstYear is the year of the first event.
const FirstYear = 2015

// CountDays returns the number of puzzles in year.
func CountDays(year int) int {
	if year >= 2025 {
		return 12
	}
	return 25
}

// ListDatesThrough returns the date of every puzzle from FirstYear through lastYear.
func ListDatesThrough(lastYear int) (dates []Date) {
	for year := FirstYear; year <= lastYear; year++ {
		for day := 1; day <= CountDays(year); day++ {
			dates = append(dates, Date{year, day})
		}
	}
	return dates
}

// Parts returns the number of answers of the puzzle: 1 for the last day of a year, otherwise 2.
// Users' day templates refer to this method by name.
func (d Date) Parts() int {
	if d.Day == CountDays(d.Year) {
		return 1
	}
	return 2
}

// Validate returns an error if d is outside the calendar of every event.
func (d Date) Validate() error {
	switch {
	case d.Year < FirstYear:
		return fmt.Errorf("there is no %d: Advent of Code began in %d", d.Year, FirstYear)
	case d.Day > CountDays(d.Year):
		return fmt.Errorf("there is no day %d: %d has %d days", d.Day, d.Year, CountDays(d.Year))
	}
	return nil
}

// unlockTimeZone is the time zone in which puzzles unlock at midnight.
var unlockTimeZone = time.FixedZone("EST", -5*60*60)

// UnlockTime returns the time at which the puzzle becomes available.
func (d Date) UnlockTime() time.Time {
	return time.Date(d.Year, time.December, d.Day, 0, 0, 0, 0, unlockTimeZone)
}

// FindTodaysPuzzle returns the puzzle that unlocked in the 24 hours before now, if there is one.
func FindTodaysPuzzle(now time.Time) (Date, bool) {
	year, month, day := now.In(unlockTimeZone).Date()
	return Date{year, day}, month == time.December && day <= CountDays(year)
}

// FindLatestYear returns the year of the latest event that has started at now.
func FindLatestYear(now time.Time) int {
	firstUnlock := Date{Year: now.Year(), Day: 1}.UnlockTime()
	if now.Before(firstUnlock) {
		return now.Year() - 1
	}
	return now.Year()
}
