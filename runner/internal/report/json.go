package report

import (
	"encoding/json"
	"strings"
	"time"

	"aoc/runner/internal/engine"
	"aoc/runner/internal/puzzle"
	"aoc/runner/internal/workspace"
)

// PrintJSON writes value to stdout as one line.
func PrintJSON(c *Console, value any) {
	encoder := json.NewEncoder(c)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value) // Console.Write reports a write error
}

// JSONResult is one line of --json output. docs/commands.md documents the fields.
type JSONResult struct {
	puzzle.Date
	Case      string        `json:"case"`
	Part      int           `json:"part"`
	Variant   string        `json:"variant,omitempty"`
	Status    engine.Status `json:"status"`
	Answer    string        `json:"answer,omitempty"`
	Expected  string        `json:"want,omitempty"`
	Time      time.Duration `json:"ns"`
	InitTime  time.Duration `json:"start_ns,omitempty"`
	ParseTime time.Duration `json:"parse_ns,omitempty"`
	Shared    bool          `json:"shared,omitempty"`
	Inferred  bool          `json:"inferred,omitempty"`
	Cached    bool          `json:"cached,omitempty"`
	Flaky     bool          `json:"flaky,omitempty"`
	ASCIIArt  string        `json:"picture,omitempty"`
	Guess     string        `json:"guess,omitempty"`
	Previous  string        `json:"was,omitempty"`
	Rejection string        `json:"remark,omitempty"`
	Error     string        `json:"error,omitempty"`
	Line      int           `json:"line,omitempty"`
	Column    int           `json:"column,omitempty"`
	Output    string        `json:"output,omitempty"`
	Pending   bool          `json:"pending,omitempty"`
	Tentative bool          `json:"tentative,omitempty"`
	Run       int           `json:"run,omitempty"`
}

// NewJSONResult converts r to its --json form.
func NewJSONResult(r engine.Result) JSONResult {
	line := JSONResult{
		Date: r.Date, Case: r.Case.Name, Part: r.Part, Variant: r.Variant,
		Status: r.Status, Answer: r.Answer, Expected: r.Expected, ASCIIArt: r.ASCIIArt, Guess: r.GuessedAnswer(), Rejection: formatRejection(r),
		Time: r.Times.Total(), InitTime: r.Times.Init, ParseTime: r.Times.Parse, Shared: r.SharesCall, Cached: r.Cached,
		Output: r.Output, Tentative: r.Tentative, Inferred: r.Inferred && r.Answer != "",
	}
	if r.Status == engine.Pending {
		line.Status, line.Pending = engine.Error, true
	}
	if r.Diagnostic != nil {
		line.Error = shortenPaths(r.Diagnostic.Error())
		line.Line, line.Column = r.Diagnostic.Input.Line, r.Diagnostic.Input.Column
	}
	if r.IsFlaky() {
		line.Flaky, line.Error = true, strings.TrimSpace(formatAnswerCounts(r)+"\n"+line.Error)
	}
	return line
}

type jsonReporter struct {
	*Console
	history *History
}

func (j jsonReporter) BeginDay(day workspace.Day)   { j.Warnings.Add(day.Warnings...) }
func (j jsonReporter) EndDay(day engine.Report)     { j.Warnings.Add(day.Warnings...) }
func (j jsonReporter) PrintSummary([]engine.Result) { j.Status.Clear() }

func (j jsonReporter) ReportResult(r engine.Result) {
	line := NewJSONResult(r)
	if j.history != nil {
		line.Previous, line.Run = j.history.AddResult(r), j.history.RunCount
	}
	PrintJSON(j.Console, line)
}

func (j jsonReporter) PrintDay(day engine.Report) {
	j.BeginDay(day.Day.Day)
	j.EndDay(day)
	for _, r := range day.Results {
		j.ReportResult(r)
	}
}
