package discover

import (
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"aoc/runner/internal/puzzle"
)

// partWords are the common names of part 1 and part 2.
var partWords = [][2]string{
	{"1", "2"}, {"01", "02"}, {"a", "b"}, {"A", "B"}, {"one", "two"}, {"One", "Two"},
	{"first", "second"}, {"First", "Second"}, {"silver", "gold"}, {"easy", "hard"},
}

var partName = regexp.MustCompile(`^((?i:[-_. ]?(?:(?:main|solve|solution|run|do|is|use)[-_]?)?(?:part|pt|p|star|puzzle|task|step|ex|exercise|problem|challenge|level)?[-_ ]?))` +
	`(0?[12]|[abAB]|[oO]ne|[tT]wo|[fF]irst|[sS]econd|silver|gold|easy|hard)((?i:[-_]?(?:part|star))?)$`)

// parsePartName returns the part in a name such as part2, b or _p1, and a template
// that matches both parts. For any other name it returns 0 and name.
func parsePartName(name string) (part int, template string) {
	m := partName.FindStringSubmatch(name)
	if m == nil {
		return 0, name
	}
	words := partWords[slices.IndexFunc(partWords, func(pair [2]string) bool { return slices.Contains(pair[:], m[2]) })]
	field := "{" + words[0] + "|" + words[1] + "}"
	if words[0] == "1" {
		field = "{part}"
	}
	return slices.Index(words[:], m[2]) + 1, m[1] + field + m[3]
}

var (
	fullYear  = regexp.MustCompile(`(?:^|\D)(20(?:1[5-9]|[2-9]\d))(?:\D|$)`)
	shortYear = regexp.MustCompile(`(?i)(?:^y|year|aoc|advent|code)[-_]?(1[5-9]|[2-9]\d)(?:\D|$)`)
	bareYear  = regexp.MustCompile(`(?i)(?:^|/)(1[5-9]|[2-9]\d)/(?:d|day)?[-_]?(?:\d\d|\d/)`)
)

// findYear returns the year in text, or 0, and text with a field replacing the year.
func findYear(text string, patterns ...*regexp.Regexp) (year int, template string) {
	segments := strings.SplitAfter(text, "/")
	for _, pattern := range patterns {
		// The last segment with a year is the nearest to the day.
		for i := range slices.Backward(segments) {
			before, rest := strings.Join(segments[:i], ""), strings.Join(segments[i:], "")
			match := pattern.FindStringSubmatchIndex(rest)
			if match == nil {
				continue
			}
			digits := rest[match[2]:match[3]]
			year, _ = strconv.Atoi(digits)
			if len(digits) == 4 {
				return year, strings.ReplaceAll(text, digits, "{year}")
			}
			return 2000 + year, before + rest[:match[2]] + "{yy}" + rest[match[3]:]
		}
	}
	return 0, text
}

// location is the date and part parsed from a path.
type location struct {
	puzzle.Date           // the year is 0 if the path has none
	part           int    // 0 if the path has none
	template       string // the path with fields; a day from 10 on is written as eitherDay
	dayDirectory   string // "" if only the file name contains the day
	extraNameCount int    // other names in the path, such as naive in day03_naive.go
}

// eitherDay is the placeholder for a day from 10 on, which matches both {day} and {dd}.
const eitherDay = "{n}"

var dayNames = []*regexp.Regexp{
	regexp.MustCompile(`(?i)^(.*day[-_. ]?)(\d\d?)(\D.*)?$`),
	regexp.MustCompile(`(?i)^((?:(?:aoc|y)?[-_]?\{(?:year|yy)\}[-_.]?(?:12[-_.])?)?` +
		`(?:d|dec|december|aoc|advent|p|puzzle|problem|door|dia|tag|dag|jour|q|ex|task|challenge|solution|input)?[-_ ]?)(\d\d?)(\D.*)?$`),
}

// genericSegments do not count as extra names.
var genericSegments = []string{"main", "go", "golang", "cmd", "src", "solution", "solve", "{year}"}

// parsePath parses the path of a directory or file. A segment with the word "day"
// takes precedence over a bare number.
func parsePath(name string) (p location, ok bool) {
	year, template := findYear(name, fullYear, shortYear, bareYear)
	ext := ""
	if strings.HasSuffix(name, ".go") {
		ext = ".go"
	}
	segments := strings.Split(strings.TrimSuffix(template, ext), "/")
	for _, pattern := range dayNames {
		for i, segment := range segments {
			m := pattern.FindStringSubmatch(segment)
			if m == nil {
				continue
			}
			day, _ := strconv.Atoi(m[2])
			if day < 1 || day > 25 {
				continue
			}
			p.Date = puzzle.Date{Year: year, Day: day}
			isFile := ext != "" && i == len(segments)-1
			if !isFile {
				p.dayDirectory = path.Join(strings.Split(name, "/")[:i+1]...)
			}
			segments[i] = m[1] + getDayField(m[2]) + p.parseSuffix(m[3])
			for j := i + 1; j < len(segments); j++ {
				segments[j] = p.parseSegment(segments[j])
			}
			p.template = strings.Join(segments, "/") + ext
			return p, true
		}
	}
	return p, false
}

func getDayField(digits string) string {
	switch {
	case len(digits) == 1:
		return "{day}"
	case digits[0] == '0':
		return "{dd}"
	}
	return eitherDay
}

// parseSuffix returns the template for the part or title after the day's number.
func (p *location) parseSuffix(suffix string) string {
	if suffix == "" {
		return ""
	}
	if part, template := parsePartName(suffix); part != 0 {
		p.part = part
		return template
	}
	p.extraNameCount++
	title := "*"
	if strings.ContainsAny(suffix[:1], "-_. ") {
		title = suffix[:1] + "*"
	}
	return title + p.parseSuffix(partAfterTitle.FindString(suffix[1:]))
}

var partAfterTitle = regexp.MustCompile(`(?i)[-_](?:part|p)[-_]?[12]$`)

// parseSegment returns the template for a path segment below the day's directory.
func (p *location) parseSegment(segment string) string {
	// A bare 1 or 2 is a part, even on day 1 or 2.
	if part, template := parsePartName(segment); part != 0 {
		p.part = part
		return template
	}
	for _, pattern := range dayNames {
		if m := pattern.FindStringSubmatch(segment); m != nil && isNumber(m[2], p.Day) {
			return m[1] + getDayField(m[2]) + p.parseSuffix(m[3])
		}
	}
	if !slices.Contains(genericSegments, segment) {
		p.extraNameCount++
	}
	return segment
}

func isNumber(digits string, n int) bool {
	value, err := strconv.Atoi(digits)
	return err == nil && value == n
}

var number = regexp.MustCompile(`\d+`)

// insertDateFields replaces the year and day of date in text with template fields.
func insertDateFields(text string, date puzzle.Date) string {
	if year, template := findYear(text, fullYear, shortYear); year == date.Year {
		text = template
	}
	return number.ReplaceAllStringFunc(text, func(digits string) string {
		if len(digits) <= 2 && isNumber(digits, date.Day) {
			return getDayField(digits)
		}
		return digits
	})
}

func containsDay(text string, date puzzle.Date) bool {
	return slices.ContainsFunc(number.FindAllString(text, -1), func(digits string) bool { return isNumber(digits, date.Day) })
}

var (
	sampleWord      = regexp.MustCompile(`(?i)example|sample|test|demo|small|tiny|dummy|debug|practice|(?:^|[^a-z])(?:ex|eg|tst)(?:[^a-z]|$)`)
	sampleDirectory = regexp.MustCompile(`(?i)(?:^|/)(?:example|sample|test)s?(?:[-_]?inputs?)?/`)
	inputName       = regexp.MustCompile(`(?i)^(?:(?:my|real|full|puzzle|day|d|aoc|input|in|data|\d+)[-_. ]?)+(?:\.(?:txt|in|input|dat))?$`)
	dataName        = regexp.MustCompile(`(?i)^[^\s%]*(?:\.(?:txt|in|input|dat)|(?:^|/)input)$`)
)

// isSample reports whether name indicates an example and not the puzzle input.
func isSample(name string) bool {
	return sampleWord.MatchString(path.Base(name)) || sampleDirectory.MatchString(name)
}
