// Package diagnostic locates problems in the user's code and input: compile errors, panics, the stacks
// of a stopped part, and hot lines. The terminal, JSON output and the page share these types.
//
// It also runs in exported pages, so it must compile with Go 1.23 and import only the standard library.
package diagnostic

import (
	"errors"
	"fmt"
	"os"
	"strings"
	"unicode/utf8"
)

// A Diagnostic is an error message with its locations.
type Diagnostic struct {
	Text  string
	Code  []Location // the most relevant first
	Input Location   // Line is 0 unless the error is in the input

	StopCause error // why aoc stopped the process; nil if it failed by itself
}

// A Location is a position in a file, with a message.
type Location struct {
	File         string // "" for a message without a position
	Line, Column int    // 1-based; column 0 is the whole line
	Message      string
	Source       string // the text of the line, or "" for no excerpt
}

// New returns a diagnostic about source code, and reads the excerpt for the first location of each stack.
func New(text string, code []Location) *Diagnostic {
	for i := range code {
		if i == 0 || code[i-1].File == "" {
			code[i].readSource()
		}
	}
	return &Diagnostic{Text: text, Code: code}
}

func (p *Location) readSource() {
	source, _ := os.ReadFile(p.File) // without it, there is no excerpt
	p.SetSource(string(source))
}

// FromError returns a copy of the Diagnostic that err wraps, or a new one with the text of err.
func FromError(err error) Diagnostic {
	var d *Diagnostic
	if errors.As(err, &d) {
		return *d
	}
	return Diagnostic{Text: err.Error()}
}

// SetSource sets p.Source to line p.Line of text.
func (p *Location) SetSource(text string) {
	for range p.Line - 1 {
		_, text, _ = strings.Cut(text, "\n")
		if text == "" {
			return
		}
	}
	if p.Line > 0 {
		line, _, _ := strings.Cut(text, "\n")
		p.Source = strings.TrimSuffix(line, "\r")
	}
}

func (p Location) String() string {
	switch {
	case p.File == "":
		return p.Message
	case p.Column == 0:
		return fmt.Sprintf("%s:%d: %s", p.File, p.Line, p.Message)
	}
	return fmt.Sprintf("%s:%d:%d: %s", p.File, p.Line, p.Column, p.Message)
}

// Error returns Text, followed by one line for each location in Code.
func (d *Diagnostic) Error() string {
	lines := []string{d.Text}
	for _, location := range d.Code {
		lines = append(lines, location.String())
	}
	return strings.Join(lines, "\n")
}

func (d *Diagnostic) Unwrap() error { return d.StopCause }

// FirstLine returns the first line of Text.
func (d *Diagnostic) FirstLine() string {
	line, _, _ := strings.Cut(d.Text, "\n")
	return line
}

// FormatWithExcerpts is Error with excerpts from the files.
func (d *Diagnostic) FormatWithExcerpts() string {
	lines := []string{d.Text}
	for _, location := range d.Code {
		lines = append(lines, location.String())
		lines = append(lines, location.formatExcerpt("  ")...)
	}
	lines = append(lines, d.Input.formatExcerpt(fmt.Sprintf("%s:%d", d.Input.File, d.Input.Line))...)
	return strings.Join(lines, "\n")
}

// formatExcerpt returns the source around p.Column, with a caret under that column.
func (p Location) formatExcerpt(label string) []string {
	if p.Source == "" {
		return nil
	}
	const contextSize = 36 // bytes to either side
	offset := min(max(p.Column-1, 0), len(p.Source))
	before, after := p.Source[:offset], p.Source[offset:]
	if len(before) > contextSize {
		before = "…" + before[len(before)-contextSize:]
	}
	if maxAfter := 2*contextSize - min(offset, contextSize); len(after) > maxAfter {
		after = after[:maxAfter] + "…"
	}
	clean := func(s string) string { return strings.ReplaceAll(strings.ToValidUTF8(s, ""), "\t", " ") }
	before = label + " │ " + clean(before)
	if p.Column == 0 {
		return []string{before + clean(after)}
	}
	return []string{before + clean(after), strings.Repeat(" ", utf8.RuneCountInString(before)) + "^"}
}

// PageResult is a test result in the form that the simulator page displays.
type PageResult struct {
	Label      string `json:"words"` // displayed before Answer
	Answer     string `json:"answer"`
	IsFailure  bool   `json:"faulty"`
	Diagnostic string `json:"problem"`
	Line       int    `json:"line"` // of the error, in the input
	Column     int    `json:"column"`
}

// NewVisitorResult returns the result in an exported page. An empty answer means that part failed.
func NewVisitorResult(part int, answer string) *PageResult {
	if answer == "" {
		return &PageResult{Label: fmt.Sprintf("Part %d has no answer", part), IsFailure: true}
	}
	return &PageResult{Label: fmt.Sprintf("Answer to part %d:", part), Answer: answer}
}

// SetDiagnostic stores the formatted d and its position in the input.
func (r *PageResult) SetDiagnostic(d *Diagnostic) {
	r.Diagnostic, r.Line, r.Column = d.FormatWithExcerpts(), d.Input.Line, d.Input.Column
}
