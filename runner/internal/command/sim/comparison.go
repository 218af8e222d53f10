package sim

import (
	"fmt"
	"strings"

	"github.com/dustin/go-humanize"

	"aoc/runner/internal/report"
	"aoc/runner/internal/sim"
	"aoc/runner/internal/sim/recording"
)

// formatComparison returns one line about run.Comparison.
func formatComparison(run sim.RunRecording) string {
	c, reference := run.Comparison, run.Comparison.Reference
	names := run.Variant + " and " + reference.Variant
	for _, side := range []sim.RunRecording{run, reference} {
		if side.Recording == nil {
			return side.Variant + " draws nothing, so there are no steps to compare"
		}
	}
	formatStep := func(step int) string { return humanize.Comma(int64(step)) }
	switch {
	case c.ComparesLastFrames:
		verdict := "have the same cells"
		if len(c.Differences) > 0 {
			verdict = "differ"
		}
		return fmt.Sprintf("%s take different kinds of steps (%s and %s); their last frames %s",
			names, formatStep(run.Recording.Steps), formatStep(reference.Recording.Steps), verdict)
	case len(c.Differences) > 0:
		first := c.Differences[0]
		return fmt.Sprintf("%s first differ at step %s of %s: %s", names, formatStep(first.Begin), formatStep(c.Steps-1), formatAspects(first.Aspects))
	case run.Recording.TruncationReason+reference.Recording.TruncationReason != "":
		return names + " have the same captions, cursors and cells until a recording is truncated"
	}
	return names + " have the same captions, cursors and cells in every step"
}

func formatAspects(aspects recording.Aspect) string {
	var names []string
	for i, name := range []string{"caption", "cursor", "cells", "one has ended"} {
		if aspects&(1<<i) != 0 {
			names = append(names, name)
		}
	}
	return strings.Join(names, ", ")
}

// printComparison prints the summary of run.Comparison, and the state of both runs at the first difference.
func printComparison(console *report.Console, run sim.RunRecording) {
	c := run.Comparison
	text := c.Summary
	if len(c.Differences) > 0 {
		width := max(len(run.Variant), len(c.Reference.Variant))
		text += fmt.Sprintf("\n  %-*s  %s\n  %-*s  %s", width, run.Variant, c.FirstStates[0], width, c.Reference.Variant, c.FirstStates[1])
	}
	console.Printf("%s", text)
}
