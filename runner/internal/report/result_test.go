package report

import (
	"slices"
	"strings"
	"testing"

	"github.com/fatih/color"

	"aoc/runner/internal/diagnostic"
	"aoc/runner/internal/engine"
	"aoc/runner/internal/puzzle"
)

// The expected strings contain no color, even if stdout is a terminal.
func init() { color.NoColor = true }

func TestDescribeResult(t *testing.T) {
	panicked := &diagnostic.Diagnostic{Text: "panic: x\ndetails"}
	for _, test := range []struct {
		result         engine.Result
		previousAnswer string
		expected       string
	}{
		{engine.Result{Status: engine.Pass, Answer: "45", Expected: "45"}, "", "45"},
		{engine.Result{Status: engine.Fail, Answer: "41", Expected: "45"}, "", "got 41, expected 45"},
		{engine.Result{Status: engine.Fail, Answer: "#.\n.#", Expected: "HI"}, "", "got ASCII art, expected HI"},
		{engine.Result{Status: engine.Fail, Answer: "9", Expected: "9", RejectionReason: "too low"}, "", "got 9, rejected: too low"},
		{engine.Result{Status: engine.New, Answer: "2", Inferred: true, Cached: true}, "1", "2, inferred, changed from 1, cached"},
		{engine.Result{Status: engine.Error, Diagnostic: panicked, Inferred: true}, "", "panic: x"},
	} {
		if got, _ := describeResult(test.result, test.previousAnswer); got != test.expected {
			t.Errorf("got %q, expected %q", got, test.expected)
		}
	}
}

func TestFormatResultOmitsRepeatedDetails(t *testing.T) {
	for isBuildFailure, expected := range map[bool][]string{
		false: {"    part 1  ✗ error    headline", "    details", "    │ output", "    part 2  ✗ error    headline"},
		true:  {"  ✗ headline", "    details", "    │ output"},
	} {
		var table ResultTable
		var got []string
		for part := 1; part <= 2; part++ {
			got = append(got, table.FormatResult(engine.Result{
				Test: engine.Test{Part: part}, Status: engine.Error, IsBuildFailure: isBuildFailure,
				Diagnostic: &diagnostic.Diagnostic{Text: "headline\ndetails"}, Output: "output",
			}, "")...)
		}
		if !slices.Equal(got, expected) {
			t.Errorf("IsBuildFailure %v: got %q, expected %q", isBuildFailure, got, expected)
		}
	}
}

func TestHistoryReturnsOnlyChangedAnswers(t *testing.T) {
	var history History
	for i, step := range []struct {
		day, part        int
		answer, expected string
	}{
		{1, 1, "a", ""},
		{1, 1, "a", ""},
		{1, 2, "b", ""},
		{2, 1, "c", ""},
		{1, 1, "", ""},
		{1, 1, "d", "a"},
	} {
		test := engine.Test{Date: puzzle.Date{Year: 2020, Day: step.day}, Part: step.part}
		if got := history.AddResult(engine.Result{Test: test, Answer: step.answer}); got != step.expected {
			t.Errorf("step %d: got %q, expected %q", i, got, step.expected)
		}
	}
}

func TestPrintSummary(t *testing.T) {
	newResult := func(day int, variant string, status engine.Status) engine.Result {
		test := engine.Test{Date: puzzle.Date{Year: 2020, Day: day}, Variant: variant}
		return engine.Result{Test: test, Status: status, Times: engine.Times{Solve: 100}}
	}
	for expected, results := range map[string][]engine.Result{
		"":                                {newResult(1, "", engine.Pass), newResult(1, "", engine.Fail)},
		"2 days: 2 pass, 1 fail · 200 ns": {newResult(1, "", engine.Fail), newResult(2, "", engine.Pass), newResult(2, "slow", engine.Pass)},
		"2 days: 2 new":                   {newResult(1, "slow", engine.New), newResult(2, "slow", engine.New)},
	} {
		got := captureOutput(t, func(c *Console) { NewReporter(c, false, nil).PrintSummary(results) })
		if strings.TrimSpace(got) != expected {
			t.Errorf("got %q, expected %q", got, expected)
		}
	}
}

func TestPrintJSONReportsPendingAsError(t *testing.T) {
	result := engine.Result{Status: engine.Pending, Diagnostic: &diagnostic.Diagnostic{Text: "a < b"}}
	got := captureOutput(t, func(c *Console) { PrintJSON(c, NewJSONResult(result)) })
	if expected := `"status":"error","ns":0,"error":"a < b","pending":true}` + "\n"; !strings.HasSuffix(got, expected) {
		t.Errorf("got %q, expected the suffix %q", got, expected)
	}
}

func TestPageResultBlamesNeitherDisputedAnswer(t *testing.T) {
	resultSet := engine.NewResultSet()
	for _, r := range []engine.Result{{Answer: "21"}, {Test: engine.Test{Variant: "twin"}, Answer: "21"}, {Test: engine.Test{Variant: "naive"}, Answer: "22"}} {
		r.Part, r.Status = 1, engine.New
		resultSet.AddResults([]engine.Result{r}, engine.Outcome{})
	}
	for i, expected := range []struct {
		label  string
		status engine.Status
	}{
		{"part 1 ≠ differs: naive gives 22, got", engine.New},
		{"part 1 twin ≠ differs: naive gives 22, got", engine.New},
		{"part 1 naive ≠ differs: main gives 21, got", engine.Fail},
	} {
		r := resultSet.Results[i]
		if label, status := NewPageResult(r).Label, NewJSONResult(r).Status; label != expected.label || status != expected.status {
			t.Errorf("result %d: got %q and %s, expected %v", i, label, status, expected)
		}
	}
}
