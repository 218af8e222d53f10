package report

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"aoc/runner/internal/engine"
)

const (
	flakyCauses = "likely causes: map iteration order, goroutines or data races, random numbers, the clock"

	maxFlakyAnswersShown = 5
)

// DescribeFlaky returns a line with the answers of each of results, which are flaky, and one with the likely causes.
func DescribeFlaky(results []engine.Result) string {
	var lines []string
	for _, r := range results {
		line := fmt.Sprintf("%v is %s", r.ToAnswer(), formatAnswerCounts(r))
		if r.Diagnostic != nil {
			line += ", " + shortenPaths(r.Diagnostic.FirstLine())
		}
		lines = append(lines, line)
	}
	return Sanitize(strings.Join(append(lines, flakyCauses), "\n"))
}

// formatAnswerCounts lists the most frequent answers of r, as in "flaky: 3 runs gave 1 (2 times), 4 (once)".
func formatAnswerCounts(r engine.Result) string {
	answers := slices.SortedFunc(maps.Keys(r.AnswerCounts), func(a, b string) int {
		return cmp.Or(r.AnswerCounts[b]-r.AnswerCounts[a], cmp.Compare(a, b))
	})
	var phrases []string
	runCount := 0
	for _, answer := range answers {
		runCount += r.AnswerCounts[answer]
		frequency := "once"
		if count := r.AnswerCounts[answer]; count > 1 {
			frequency = FormatCount(count, "time")
		}
		phrases = append(phrases, fmt.Sprintf("%s (%s)", cmp.Or(FormatAnswer(answer), "no answer"), frequency))
	}
	if omittedCount := len(phrases) - maxFlakyAnswersShown; omittedCount > 0 {
		phrases = append(phrases[:maxFlakyAnswersShown], "and "+FormatCount(omittedCount, "other answer"))
	}
	return fmt.Sprintf("flaky: %d runs gave %s", runCount, strings.Join(phrases, ", "))
}
