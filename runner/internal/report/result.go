package report

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"aoc/runner/internal/diagnostic"
	"aoc/runner/internal/engine"
	"aoc/runner/internal/workspace"
)

// statusStyle is the symbol and color of a status.
type statusStyle struct {
	symbol   string
	status   engine.Status
	colorize func(...any) string
}

// differsLabel replaces the status in text output if either of two different answers may be wrong.
const differsLabel engine.Status = "differs"

// statusStyles is in the order in which a summary lists the statuses.
var statusStyles = []statusStyle{
	{"✓", engine.Pass, green},
	{"★", engine.New, yellow},
	{"≠", differsLabel, magenta},
	{"✗", engine.Fail, Red},
	{"✗", engine.Error, Red},
	{"✗", engine.Timeout, Red},
	{"?", engine.Missing, Red},
	{"·", engine.Pending, Dim},
}

func getStatusStyle(status engine.Status) statusStyle {
	return statusStyles[slices.IndexFunc(statusStyles, func(s statusStyle) bool { return s.status == status })]
}

func getResultStyle(r engine.Result) statusStyle {
	if r.DiffersFromGuess() || r.IsDisputed() {
		return getStatusStyle(differsLabel)
	}
	return getStatusStyle(r.Status)
}

// ResultTable formats the results of one day in aligned columns.
type ResultTable struct {
	nameWidth      int
	partWidth      int
	lastDiagnostic string
}

// NewResultTable returns a table whose first column fits the names of cases.
func NewResultTable(cases []workspace.Case) (table ResultTable) {
	for _, c := range cases {
		table.nameWidth = max(table.nameWidth, utf8.RuneCountInString(c.Name))
	}
	return table
}

// FormatResult returns the table row of r, followed by its indented details.
// previousAnswer, if not empty, is shown as the answer of the previous run.
// A diagnostic that equals that of the preceding result has no details.
func (t *ResultTable) FormatResult(r engine.Result, previousAnswer string) []string {
	explanation := formatDiagnostic(r)
	isRepeated := explanation != "" && explanation == t.lastDiagnostic
	t.lastDiagnostic = explanation

	style := getResultStyle(r)
	headline, blocks := describeResult(r, previousAnswer)
	lines := []string{t.FormatRow(r.Test, style.colorize(fmt.Sprintf("%s %-7s", style.symbol, style.status))+" "+formatTimeColumn(r)+headline)}
	switch {
	case r.IsBuildFailure && isRepeated:
		return nil
	case r.IsBuildFailure:
		lines = []string{fmt.Sprintf("  %s %s", style.colorize(style.symbol), headline)}
	}
	if _, details, _ := strings.Cut(explanation, "\n"); details != "" && !isRepeated {
		blocks = append(blocks, details)
	}
	if r.IsFlaky() {
		blocks = append(blocks, flakyCauses)
	}
	if r.Output != "" && !isRepeated {
		blocks = append(blocks, indentLines(Dim("│ "), Sanitize(r.Output)))
	}
	for _, block := range blocks {
		lines = append(lines, strings.Split(indentLines("    ", block), "\n")...)
	}
	return lines
}

// FormatRow returns the case and part columns of test, followed by text.
func (t *ResultTable) FormatRow(test engine.Test, text string) string {
	return fmt.Sprintf("  %-*s  %-*s  %s", t.nameWidth, Sanitize(test.Case.Name), t.partWidth, formatPart(test), text)
}

// PrintResults prints results, which belong to one day, as a table without a title.
func PrintResults(c *Console, results ...engine.Result) {
	var table ResultTable
	for _, r := range results {
		table.nameWidth = max(table.nameWidth, utf8.RuneCountInString(r.Case.Name))
		table.partWidth = max(table.partWidth, utf8.RuneCountInString(formatPart(r.Test)))
	}
	for _, r := range results {
		printLines(c.Printf, table.FormatResult(r, ""))
	}
}

func printLines(printf func(string, ...any), lines []string) {
	for _, line := range lines {
		printf("%s", line)
	}
}

// formatPart returns the part number and the variant, if any, as in "part 1 fast".
func formatPart(test engine.Test) string {
	return strings.TrimSpace(fmt.Sprintf("part %d %s", test.Part, Sanitize(test.Variant)))
}

// formatTimeColumn omits the column if r has no answer, so that the error message has more space.
func formatTimeColumn(r engine.Result) string {
	switch {
	case r.Answer != "" && r.SharesCall:
		return Dim(" (both)  ")
	case r.Answer == "" || r.Times.Total() == 0 && (r.Status.IsFailure() || r.IsDisputed()):
		return " "
	}
	return Dim(fmt.Sprintf("%7s  ", FormatDuration(r.Times.Total())))
}

// describeResult returns the last column of r's table row, and the ASCII art to print below it.
func describeResult(r engine.Result, previousAnswer string) (headline string, asciiArt []string) {
	var phrases []string
	addAnswer := func(label, answer string, colorize func(...any) string) {
		switch {
		case isASCIIArt(answer):
			phrases = append(phrases, label+"ASCII art")
			asciiArt = append(asciiArt, strings.TrimPrefix(label+"\n", "\n")+Sanitize(answer))
		case answer != "":
			phrases = append(phrases, label+colorize(FormatAnswer(answer)))
		}
	}
	if r.ASCIIArt != "" {
		asciiArt = append(asciiArt, Sanitize(r.ASCIIArt))
	}
	switch {
	case r.IsFlaky():
		phrases = append(phrases, formatAnswerCounts(r))
	case r.IsDisputed():
		addAnswer("", r.Answer, bold)
		addAnswer("but "+Sanitize(r.OtherSolution)+" gives ", r.OtherAnswer, magenta)
	case r.Status == engine.Fail:
		addAnswer("got ", r.Answer, bold)
	default:
		addAnswer("", r.Answer, bold)
	}
	if r.Inferred && r.Answer != "" {
		phrases = append(phrases, Dim("inferred"))
	}
	if r.Status == engine.Fail && !r.IsDisputed() && (r.Expected != r.Answer || r.IsFlaky()) {
		addAnswer("expected ", r.Expected, bold)
	}
	if r.GuessedAnswer() != r.Answer && r.Answer != "" {
		addAnswer("the puzzle text suggests ", r.GuessedAnswer(), magenta)
	}
	addAnswer("changed from ", previousAnswer, yellow)
	if r.Cached {
		phrases = append(phrases, Dim("cached"))
	}
	if r.RejectionReason != "" {
		phrases = append(phrases, Red(Sanitize(formatRejection(r))))
	}
	switch {
	case r.Status == engine.Pending:
		phrases = append(phrases, Dim(Sanitize(r.Diagnostic.FirstLine())))
	case r.Diagnostic != nil && !r.IsDisputed():
		phrases = append(phrases, Sanitize(shortenPaths(r.Diagnostic.FirstLine())))
	}
	if r.Tentative && r.Status.IsFailure() {
		phrases = append(phrases, Dim("but the example may not apply to this part"))
	}
	return strings.Join(phrases, ", "), asciiArt
}

// DescribeInferred quotes the output line that contains the inferred answer of r, if there is one.
func DescribeInferred(r engine.Result) string {
	if r.AnswerLine == "" {
		return "inferred"
	}
	return `inferred from "` + Sanitize(r.AnswerLine) + `"`
}

// formatRejection returns the reason why the answer of r is rejected, or "" if it is not.
func formatRejection(r engine.Result) string {
	if r.RejectionReason == "" {
		return ""
	}
	return "rejected: " + r.RejectionReason
}

// formatDiagnostic returns the full text of r's diagnostic, or "" if it has none.
func formatDiagnostic(r engine.Result) string {
	if r.Diagnostic == nil {
		return ""
	}
	return Sanitize(shortenPaths(r.Diagnostic.FormatWithExcerpts()))
}

// NewPageResult converts r to the form that the simulator's page displays.
func NewPageResult(r engine.Result) *diagnostic.PageResult {
	style := getResultStyle(r)
	label := fmt.Sprintf("%s %s %s", formatPart(r.Test), style.symbol, style.status)
	switch {
	case r.RejectionReason != "":
		label += ": " + formatRejection(r) + ", got"
	case r.IsDisputed():
		label += ": " + r.OtherSolution + " gives " + r.OtherAnswer + ", got"
	case r.DiffersFromGuess():
		label += ": the puzzle text suggests " + r.GuessedAnswer() + ", got"
	case r.Status == engine.Fail:
		label += ": expected " + r.Expected + ", got"
	}
	status := &diagnostic.PageResult{Label: label, Answer: r.Answer, IsFailure: r.Status.IsFailure()}
	if r.Diagnostic != nil {
		status.SetDiagnostic(r.Diagnostic)
		status.Diagnostic = formatDiagnostic(r)
	}
	return status
}
