package extract

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"aoc/runner/internal/puzzle"
)

// The size limits of the output excerpt in an error.
const (
	maxExcerptLines = 8
	excerptWidth    = 100
)

var (
	lastValueRE = regexp.MustCompile(`(-?\b\d[\d,]*)\b\D*$`)
	lastPairRE  = regexp.MustCompile(`^(.*?)-?\d+(\D*? )-?\d+\D*$`)
)

// explainError appends an excerpt of the output and a suggested answer setting to err.
func (o Output) explainError(err error, lines []line) error {
	excerpt := formatExcerpt(o.Stdout)
	if log := formatExcerpt(o.Stderr); log != "" {
		excerpt += "\nand on stderr:\n" + log
	}
	excerpt = strings.TrimPrefix(excerpt, "\nand ")
	if excerpt == "" {
		return fmt.Errorf("%w, which is empty", err)
	}
	if last := findLikeliestLines(lines, 1); errors.Is(err, errAmbiguousPart) && last != nil {
		if suggestion, ok := o.suggestPattern(buildPattern(last[0], "?P<part2>"), 1); ok {
			excerpt += "\n" + suggestion
		}
	}
	return fmt.Errorf("%w:\n%s\n%s", err, excerpt, o.suggestSetting(lines))
}

// formatExcerpt returns the last non-blank lines of text, indented.
func formatExcerpt(text string) string {
	rows := slices.DeleteFunc(strings.Split(text, "\n"), func(row string) bool { return strings.TrimSpace(row) == "" })
	var excerpt []string
	if len(rows) > maxExcerptLines+1 {
		excerpt = append(excerpt, fmt.Sprintf("  (%d earlier lines omitted)", len(rows)-maxExcerptLines))
		rows = rows[len(rows)-maxExcerptLines:]
	}
	for _, row := range rows {
		excerpt = append(excerpt, "  | "+truncateLine(row))
	}
	return strings.Join(excerpt, "\n")
}

func truncateLine(text string) string {
	if runes := []rune(text); len(runes) > excerptWidth {
		return string(runes[:excerptWidth]) + "…"
	}
	return text
}

// suggestSetting returns an answer setting that matches the likeliest values. It is tested against the
// output and lists the values that it yields, so that the user can check them.
func (o Output) suggestSetting(lines []line) string {
	for n := o.countExpectedAnswers(); n > 0; n-- {
		patterns := listPatterns(findLikeliestLines(lines, n))
		if n == 2 && len(lines) > 0 {
			patterns = append(patterns, listPairPatterns(lines[len(lines)-1].text)...)
		}
		for _, pattern := range patterns {
			if suggestion, ok := o.suggestPattern(pattern, n); ok {
				return suggestion
			}
		}
	}
	return "Set the day's answer in aoc.yaml to a regular expression that matches each answer."
}

// suggestPattern formats pattern as a setting, with the values that it yields.
// It returns false unless pattern yields answerCount values.
func (o Output) suggestPattern(pattern string, answerCount int) (string, bool) {
	answers, err := o.matchPattern(pattern)
	var values []string
	for i, answer := range answers.getValues() {
		if answer != "" {
			first, _, _ := strings.Cut(puzzle.NormalizeAnswer(answer), "\n")
			values = append(values, fmt.Sprintf("part %d is %s", i+1, truncateLine(first)))
		}
	}
	suggestion := fmt.Sprintf("If %s, add this setting to the day in aoc.yaml:\n  %s", strings.Join(values, " and "), formatSetting(pattern))
	return suggestion, err == nil && len(values) == answerCount
}

// maskParentheses replaces parenthesized text with spaces, unless all digits are in such text.
func maskParentheses(text string) string {
	masked := parenthesesRE.ReplaceAllStringFunc(text, func(match string) string { return strings.Repeat(" ", len(match)) })
	if hasDigit(masked) {
		return masked
	}
	return text
}

// findLikeliestLines returns n lines with values: the last one of each named part, or else the last n.
// It returns nil if there are fewer.
func findLikeliestLines(lines []line, n int) (chosen []line) {
	if len(lines) == 0 {
		return nil
	}
	if best := filterHighestKind(lines); best[0].kind >= kindLabelled && len(best) >= n {
		lines = best
	}
	for _, l := range slices.Backward(lines) {
		if m := lastValueRE.FindStringSubmatch(maskParentheses(l.label)); l.value == "" && m != nil {
			l.value = m[1]
		}
		repeatsPart := l.part != 0 && len(chosen) > 0 && l.part == chosen[0].part
		tooLong := !l.isArt && len(l.text) > 2*excerptWidth
		if l.value == "" || repeatsPart || tooLong || l.isArt && !l.hasLetters || !strings.Contains(l.text, l.value) {
			continue
		}
		chosen = slices.Insert(chosen, 0, l)
		if len(chosen) == n {
			return chosen
		}
	}
	return nil
}

// listPatterns returns patterns for the values of lines, the simplest first.
func listPatterns(lines []line) []string {
	const toLast = `(?s:.*)`
	switch len(lines) {
	case 1:
		one := buildPattern(lines[0], "")
		return []string{one, toLast + one}
	case 2:
		first, second := buildPattern(lines[0], "?P<part1>"), buildPattern(lines[1], "?P<part2>")
		patterns := []string{first + "|" + second, toLast + first + toLast + second}
		if both := buildPattern(lines[0], ""); both == buildPattern(lines[1], "") {
			return slices.Insert(patterns, 0, both)
		}
		return patterns
	}
	return nil
}

// listPairPatterns returns a pattern for the last two numbers of a row, if it has two.
func listPairPatterns(row string) []string {
	m := lastPairRE.FindStringSubmatch(truncateLine(row))
	if m == nil || maskParentheses(row) != row || truncateLine(row) != row {
		return nil
	}
	return []string{"^" + generalizeNumbers(m[1]) + `(?P<part1>-?\d+)` + generalizeNumbers(m[2]) + `(?P<part2>-?\d+)`}
}

// buildPattern returns a pattern that locates l.value by the text before it. Numbers in that text
// match any digits, except the part number.
func buildPattern(l line, groupName string) string {
	if l.isArt {
		pixels := []rune(strings.ReplaceAll(l.value, "\n", ""))
		slices.Sort(pixels)
		row := "[" + string(slices.Compact(pixels)) + "]+"
		return fmt.Sprintf(`^(%s(?:%s\n){%d}%[2]s)$`, groupName, row, strings.Count(l.value, "\n"))
	}
	at := strings.LastIndex(maskParentheses(l.text), l.value)
	if at < 0 {
		at = strings.LastIndex(l.text, l.value)
	}
	before, after := l.text[:at], l.text[at+len(l.value):]
	lead := "^" + generalizeNumbers(before)
	if names := partRE.FindAllStringIndex(before, -1); names != nil {
		name := names[len(names)-1]
		lead = regexp.QuoteMeta(before[name[0]:name[1]]) + generalizeNumbers(before[name[1]:])
	}
	value := `[\w,=-]*[\w=-]`
	if numberRE.MatchString(l.value) {
		value = `-?\d+`
	}
	pattern := lead + "(" + groupName + value + ")"
	if after == "" {
		pattern += "$"
	}
	return pattern
}

// generalizeNumbers returns a pattern that matches text with any digits in place of its numbers.
func generalizeNumbers(text string) string {
	return digitsRE.ReplaceAllLiteralString(regexp.QuoteMeta(text), `\d+`)
}
