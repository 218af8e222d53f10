package bench

import (
	"cmp"
	"fmt"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/dustin/go-humanize"

	"aoc/runner/internal/engine"
	"aoc/runner/internal/report"
)

// dayTotal is the time of a day's first solution over all parts.
type dayTotal struct {
	label    string
	duration time.Duration
}

func (d dayTotal) String() string {
	return strings.TrimRight(fmt.Sprintf("%-16s %8s", d.label, formatNonzeroDuration(d.duration)), " ")
}

func formatNonzeroDuration(d time.Duration) string {
	if d == 0 {
		return ""
	}
	return report.FormatDuration(d)
}

// printDay prints the timings of one day in the selected format, after a header if it is the first.
func (b *benchmark) printDay(timings []timing) {
	total := dayTotal{label: fmt.Sprint(timings[0].Date, " ", report.Sanitize(timings[0].Case.Name))}
	for _, t := range timings {
		if t.Variant == timings[0].Variant {
			total.duration += allPhases.computeMedian(t.samples)
		}
	}
	switch isFirstDay := b.dayTotals == nil; {
	case b.JSON:
		b.printJSON(timings)
	case b.Benchstat:
		if isFirstDay {
			b.Console.Printf("goos: %s\ngoarch: %s", runtime.GOOS, runtime.GOARCH)
		}
		b.printBenchstat(timings)
	default:
		if isFirstDay {
			b.Console.PrintDim(formatColumns("", "median", "spread", "first call", "allocs", "bytes", ""))
		}
		b.Console.Printf("%v", total)
		b.printTableRows(timings)
	}
	b.dayTotals = append(b.dayTotals, total)
}

// printJSON prints one line per timing. Its "ns" is the median over all phases, or 0 without samples.
func (b *benchmark) printJSON(timings []timing) {
	for _, t := range timings {
		t.Times = engine.Times{}
		result := report.NewJSONResult(t.Result)
		result.Time = allPhases.computeMedian(t.samples)
		result.InitTime, result.ParseTime = initPhase.computeMedian(t.samples), parsePhase.computeMedian(t.samples)
		stats, against := t.computeStats(allPhases), ""
		if b.Selection.Against != "" && t.toReference.ratio > 0 {
			against, stats.Significant = t.reference, t.toReference.uncertainty == ""
		}
		report.PrintJSON(b.Console, struct {
			report.JSONResult
			phaseStats
			SampleCount     int     `json:"samples"`
			IsSteadyState   bool    `json:"steady"`
			FirstCallReason string  `json:"why_first,omitempty"`
			Ratio           float64 `json:"ratio,omitempty"`
			Against         string  `json:"against,omitempty"`
		}{result, stats, len(t.samples), t.isSteadyState(), t.firstCallReason, t.toReference.ratio, against})
	}
}

// benchmarkNameEscaper replaces the separators of the format, which the name of a revision may contain.
var benchmarkNameEscaper = strings.NewReplacer("/", "_", " ", "_")

// printBenchstat prints each sample in the format of go test -bench.
func (b *benchmark) printBenchstat(timings []timing) {
	if b.Selection.Against != "" { // benchstat compares with the first column, which must be the reference
		start := max(slices.IndexFunc(timings, func(t timing) bool { return t.Variant != timings[0].Variant }), 0)
		timings = slices.Concat(timings[start:], timings[:start])
	}
	for _, t := range timings {
		if t.IsDisputed() {
			b.Console.Logf("%v %s gives %s, but %s gives %s", t.Date, t.Name(), report.FormatAnswer(t.Answer), t.OtherSolution, report.FormatAnswer(t.OtherAnswer))
		} else if t.Status.IsFailure() {
			b.Console.Logf("%v %s was not timed: %s", t.Date, t.Name(), cmp.Or(t.RejectionReason, string(t.Status)))
		}
		name := fmt.Sprintf("BenchmarkY%dD%02d/part=%d", t.Date.Year, t.Date.Day, t.Part)
		if t.Variant != "" || b.Selection.Against != "" {
			name += "/variant=" + benchmarkNameEscaper.Replace(t.getSolutionName())
		}
		for _, s := range t.samples {
			cost := allPhases(s)
			b.Console.Printf("%s\t%d\t%d ns/op\t%d B/op\t%d allocs/op", name, s.Calls, cost.Time, cost.Bytes, cost.Allocs)
		}
	}
}

// printTableRows prints a row for each phase. Consecutive parts of one solution on
// one case share their rows for initialization and parsing.
func (b *benchmark) printTableRows(timings []timing) {
	var reasons []string
	var previous timing
	for _, t := range timings {
		isNewSolution := t.Variant != previous.Variant
		if isNewSolution {
			b.Console.Printf("  variant %s, on %s", t.getSolutionName(), report.Sanitize(t.Case.Name))
		}
		if isNewSolution || t.Case.Name != previous.Case.Name || previous.samples == nil {
			b.printSetupRow("init", t, initPhase)
			b.printSetupRow("parse", t, parsePhase)
		}
		if label := fmt.Sprint("part ", t.Part); t.samples != nil {
			b.Console.Printf("%s", strings.TrimRight(formatPhaseRow(label, t, t.computeStats(solvePhase))+"  "+formatComparison(t.toReference, t.reference), " "))
		} else if t.Status.IsSuccess() && !t.IsDisputed() {
			b.Console.Printf("  %-14s with part 1", label)
		}
		if !t.Status.IsSuccess() || t.IsDisputed() {
			t.Times = engine.Times{}
			report.PrintResults(b.Console, t.Result)
		}
		if t.firstCallReason != "" {
			reasons = append(reasons, t.firstCallReason)
		}
		previous = t
	}
	for _, reason := range slices.Compact(reasons) {
		b.Console.PrintDim("  * first calls only: " + report.Sanitize(reason))
	}
}

// printSetupRow prints the row for p, unless t spends no time in that phase.
func (b *benchmark) printSetupRow(label string, t timing, p phase) {
	if stats := t.computeStats(p); stats.Median > 0 {
		b.Console.Printf("%s", formatPhaseRow(label, t, stats))
	}
}

func formatColumns(cells ...any) string {
	return strings.TrimRight(fmt.Sprintf("%-16s %8s %7s %11s %8s %9s  %s", cells...), " ")
}

func formatPhaseRow(label string, t timing, s phaseStats) string {
	if !t.isSteadyState() {
		label += " *"
	}
	return formatColumns("  "+label, report.FormatDuration(s.Median), formatSpread(s.Spread), report.FormatDuration(s.FirstCall),
		fmt.Sprint(s.Allocs), humanize.IBytes(s.Bytes), formatComparison(s.toBaseline, ""))
}

// formatSpread returns "noisy" for a spread of 100% or more, which would imply negative times.
func formatSpread(spread *float64) string {
	switch {
	case spread == nil:
		return ""
	case *spread >= 0.995:
		return "noisy"
	}
	return fmt.Sprintf("±%.0f%%", 100**spread)
}

// formatComparison describes c, a comparison with the solution referenceName, or with the baseline if that is "".
func formatComparison(c comparison, referenceName string) (text string) {
	factor, direction := c.ratio, "slower"
	if c.ratio < 1 {
		factor, direction = 1/c.ratio, "faster"
	}
	switch {
	case c.ratio == 0:
		return ""
	case factor >= 2 && c.uncertainty == "":
		text = formatFactor(factor, 2) + " " + direction
		if referenceName != "" {
			text += " than " + referenceName
		}
	case factor >= 2 || referenceName != "":
		text = fmt.Sprintf("%s %s, %s", formatFactor(c.ratio, 3), cmp.Or(referenceName, "baseline"), cmp.Or(c.uncertainty, direction))
	default:
		text = fmt.Sprintf("%+.1f%%, %s", 100*(c.ratio-1), cmp.Or(c.uncertainty, direction))
	}
	if c.usesFirstCalls {
		text += " (first calls)"
	}
	return text
}

// formatFactor rounds factor to digitCount significant digits, and formats it without an exponent.
func formatFactor(factor float64, digitCount int) string {
	rounded, _ := strconv.ParseFloat(fmt.Sprintf("%.*g", digitCount, factor), 64)
	return strconv.FormatFloat(rounded, 'f', -1, 64) + "x"
}

// printSummary prints each day's share of the total time, if at least two days have a time.
func (b *benchmark) printSummary() {
	days := slices.DeleteFunc(b.dayTotals, func(day dayTotal) bool { return day.duration == 0 })
	if len(days) < 2 {
		return
	}
	total := dayTotal{label: report.FormatCount(len(days), "day")}
	for _, day := range days {
		total.duration += day.duration
	}
	b.Console.Printf("")
	for _, day := range days {
		fraction := float64(day.duration) / float64(total.duration)
		b.Console.Printf("%v %6.0f%%  %s", day, 100*fraction, formatBar(fraction))
	}
	b.Console.Printf("%v", total)
}

func formatBar(fraction float64) string {
	const width = 30
	eighths := max(int(fraction*width*8), 1)
	partialBlocks := []string{"", "▏", "▎", "▍", "▌", "▋", "▊", "▉"}
	return strings.Repeat("█", eighths/8) + partialBlocks[eighths%8]
}
