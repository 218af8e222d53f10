package report

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"aoc/runner/internal/engine"
	"aoc/runner/internal/engine/verify"
	"aoc/runner/internal/puzzle"
	"aoc/runner/internal/workspace"
)

// Reporter prints results in one output format. A day's results are either streamed
// to the Listener between BeginDay and EndDay, or passed together to PrintDay.
type Reporter interface {
	BeginDay(workspace.Day)
	engine.Listener
	EndDay(engine.Report)
	PrintDay(engine.Report)
	PrintSummary([]engine.Result)
}

// NewReporter returns a JSON or text Reporter. If history is not nil, the reporter
// marks each answer that differs from that of the previous run.
func NewReporter(c *Console, asJSON bool, history *History) Reporter {
	if asJSON {
		return jsonReporter{c, history}
	}
	return &textReporter{Console: c, history: history}
}

// History stores the last answer of each test across the runs of a watch session.
type History struct {
	RunCount int
	answers  map[testKey]string
}

type testKey struct {
	date puzzle.Date
	name string
}

// AddResult stores the answer of r. It returns the test's previous answer if that
// differs, and otherwise "". A nil History stores nothing.
func (h *History) AddResult(r engine.Result) (previousAnswer string) {
	if h == nil || r.Answer == "" {
		return ""
	}
	if h.answers == nil {
		h.answers = map[testKey]string{}
	}
	key := testKey{r.Date, r.Name()}
	previousAnswer = h.answers[key]
	h.answers[key] = r.Answer
	if previousAnswer == r.Answer {
		return ""
	}
	return previousAnswer
}

// NewQuietReporter returns a Reporter that prints only answers to stdout, and failures to stderr.
func NewQuietReporter(c *Console) Reporter { return quietReporter{jsonReporter{Console: c}} }

type quietReporter struct{ jsonReporter }

func (q quietReporter) ReportResult(r engine.Result) {
	q.Status.Clear()
	if r.Answer != "" {
		q.Printf("%s", Sanitize(r.Answer))
	}
	if !r.Status.IsSuccess() {
		printLines(q.Logf, new(ResultTable).FormatResult(r, ""))
	}
}

type textReporter struct {
	*Console
	history  *History
	dayCount int
	table    ResultTable
}

func (t *textReporter) BeginDay(day workspace.Day) {
	t.dayCount++
	if t.dayCount > 1 {
		t.Printf("")
	}
	t.table = NewResultTable(day.Cases)
	t.Printf("%s", FormatTitle(day.Date))
	t.Warnings.Add(day.Warnings...)
}

func (t *textReporter) ReportResult(r engine.Result) {
	t.Status.Clear()
	printLines(t.Printf, t.table.FormatResult(r, t.history.AddResult(r)))
}

func (t *textReporter) EndDay(day engine.Report) {
	t.Status.Clear()
	t.Warnings.Add(day.Warnings...)
	skipped := slices.DeleteFunc(day.ListVariants(), func(name string) bool {
		return slices.ContainsFunc(day.Results, func(r engine.Result) bool { return r.Variant == name })
	})
	if len(skipped) > 0 && len(day.Results) > 0 {
		t.PrintDim(fmt.Sprintf("  skipped %s %s (see aoc run %s --variant all)", Pluralize(len(skipped), "variant"), strings.Join(skipped, ", "), day.Args()))
	}
}

// PrintDay prints one summary line for day, and a table of its failed and disputed results.
func (t *textReporter) PrintDay(day engine.Report) {
	t.Warnings.Add(slices.Concat(day.Day.Warnings, day.Warnings)...)
	failures := slices.DeleteFunc(slices.Clone(day.Results), func(r engine.Result) bool { return !r.Status.IsFailure() && !r.IsDisputed() })
	style := getStatusStyle(engine.Pending)
	if day.HasFailure() {
		style = getStatusStyle(engine.Fail)
	} else if slices.ContainsFunc(day.Results, func(r engine.Result) bool { return r.Status == engine.Pass }) {
		style = getStatusStyle(engine.Pass)
	}
	t.Printf("%s %s  %s  %s", style.colorize(style.symbol), day.Date, Dim(fmt.Sprintf("%7s", formatTotalTime(day.Results))), formatStatusCounts(day.Results))
	PrintResults(t.Console, failures...)
}

// PrintSummary prints totals if results cover more than one day.
func (t *textReporter) PrintSummary(results []engine.Result) {
	t.Status.Clear()
	dates := map[puzzle.Date]bool{}
	for _, r := range results {
		dates[r.Date] = true
	}
	if len(dates) > 1 {
		t.Printf("\n%s: %s%s", bold(FormatCount(len(dates), "day")), formatStatusCounts(results), Dim(strings.TrimSuffix(" · "+formatTotalTime(results), " · ")))
	}
}

// formatStatusCounts counts results by status, as in "3 pass, 1 fail".
func formatStatusCounts(results []engine.Result) string {
	counts := map[engine.Status]int{}
	for _, r := range results {
		counts[getResultStyle(r).status]++
	}
	var phrases []string
	for _, style := range statusStyles {
		if count := counts[style.status]; count > 0 {
			phrases = append(phrases, style.colorize(fmt.Sprintf("%d %s", count, style.status)))
		}
	}
	if phrases == nil {
		return Dim("nothing to check")
	}
	return strings.Join(phrases, ", ")
}

// formatTotalTime sums the times of results, excluding variants. It returns "" if the sum is 0.
func formatTotalTime(results []engine.Result) string {
	var total time.Duration
	for _, r := range results {
		if r.Variant == "" {
			total += r.Times.Total()
		}
	}
	if total == 0 {
		return ""
	}
	return FormatDuration(total)
}

// PrintDecisions logs why each day runs or is skipped.
func PrintDecisions(c *Console, decisions []verify.Decision) {
	for _, decision := range decisions {
		action := "runs"
		if decision.Skipped {
			action = "is skipped"
		}
		c.Logf("%v %s: %s", decision.Date, action, Sanitize(shortenPaths(decision.Reason)))
	}
}

// LogStacks logs the results of stopped tests, which may belong to different days.
func LogStacks(c *Console, results []engine.Result) {
	for _, r := range results {
		lines := new(ResultTable).FormatResult(r, "")
		c.Logf("\n%v%s", r.Date, strings.Join(lines, "\n"))
	}
}

// PrintSkippedCount logs the number of days skipped as unchanged, unless dayCount is 0.
func PrintSkippedCount(c *Console, dayCount int) {
	if dayCount > 0 {
		c.Logf("%s skipped: no change since the last pass", FormatCount(dayCount, "day"))
	}
}
