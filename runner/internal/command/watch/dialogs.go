package watch

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"aoc/runner/internal/engine"
	"aoc/runner/internal/report"
	"aoc/runner/internal/site"
	"aoc/runner/internal/workspace/answers"
)

const staleAnswersMessage = "the files have changed since these answers were computed"

// checkCurrent reports whether the displayed answers are current, and shows a message if they are stale.
func (s *session) checkCurrent(ctx context.Context) bool {
	isCurrent := s.run.IsCurrent(ctx)
	if !isCurrent {
		s.showMessage(staleAnswersMessage)
	}
	return isCurrent
}

// checkReproducible repeats the quick parts of results, and reports whether their answers are current and
// not flaky. Otherwise it shows a message, which starts with refusal for a flaky answer.
func (s *session) checkReproducible(ctx context.Context, results []engine.Result, refusal string) bool {
	if !s.checkCurrent(ctx) {
		return false
	}
	s.showMessage("repeating quick parts")
	s.handleProgress(false) // the check blocks the event loop for up to a second
	check := engine.FlakyCheck{Workspace: s.run.Workspace, Dates: s.run.ListDates(), Selection: s.Selection, Options: s.Build, Recorder: s.run.Recorder}
	flaky := check.Run(ctx, results, func(engine.Result) bool { return true })
	s.message = ""
	if len(flaky) > 0 {
		s.showMessage(refusal + "\n" + report.DescribeFlaky(flaky))
	}
	return ctx.Err() == nil && s.checkCurrent(ctx) && len(flaky) == 0
}

// checkRecordable reports whether the displayed answers belong to cases of the day.
// It shows a message if --input or --param is the reason why they do not.
func (s *session) checkRecordable() bool {
	if s.Input != nil || len(s.Params) > 0 {
		s.showMessage("answers computed with --input or --param cannot be recorded or submitted")
		return false
	}
	return s.run.Err == nil
}

// listMainAnswers returns the finished results of the main solution that have an answer.
func (s *session) listMainAnswers() []engine.Result {
	return slices.DeleteFunc(s.run.copyState().listResults(), func(r engine.Result) bool { return r.Variant != "" || r.Answer == "" })
}

// answerDialog reads the expected answer of a test from the keyboard (key t).
type answerDialog struct {
	*session
	tests  []engine.Test
	cursor int
	text   string
}

// openAnswerDialog lists every case and part, with the cursor on the first example that has no recorded answer.
func (s *session) openAnswerDialog() {
	if !s.checkRecordable() {
		return
	}
	d := &answerDialog{session: s}
	for _, c := range s.run.Day.Cases {
		for part := 1; part <= s.run.Day.Parts(); part++ {
			d.tests = append(d.tests, engine.Test{Date: s.run.Day.Date, Case: c, Part: part})
		}
	}
	if d.tests == nil {
		s.showMessage("the day has no case to record an answer for")
		return
	}
	d.cursor = max(slices.IndexFunc(d.tests, func(r engine.Test) bool {
		return r.RecordedAnswer() == "" && !r.Case.IsPuzzleInput && (s.Part == 0 || s.Part == r.Part)
	}), 0)
	s.dialog = d
}

func (d *answerDialog) formatLines() []string {
	test, help := d.tests[d.cursor], "↑↓ select test  Enter record  Esc cancel"
	if test.RecordedAnswer() != "" {
		help = "replaces " + report.FormatAnswer(test.RecordedAnswer()) + "  " + help
	}
	return []string{"expected answer for " + report.Sanitize(test.Name()) + ": " + d.text + "▏", report.Dim(help)}
}

func (d *answerDialog) handleKey(_ context.Context, key string) {
	answer := strings.TrimSpace(d.text)
	switch {
	case key == enter && answer != "" && d.run.Err == nil:
		d.dialog = nil
		d.storeAnswers([]engine.Result{{Test: d.tests[d.cursor], Answer: answer}})
	case key == enter || key == escape:
		d.dialog = nil
	default:
		d.cursor, d.text = moveCursor(d.cursor, len(d.tests), key), editText(d.text, key)
	}
}

// recordDialog lets the user select and edit the answers to record (key w).
type recordDialog struct {
	*session
	entries   []recordEntry
	cursor    int
	isEditing bool
}

type recordEntry struct {
	engine.Result
	text       string // the computed answer, or the replacement that the user typed
	warning    string
	isSelected bool
}

// openRecordDialog preselects the answers that are new and have no warning.
func (s *session) openRecordDialog() {
	if !s.checkRecordable() {
		return
	}
	d := &recordDialog{session: s}
	_, err := s.Connect()
	isLoggedIn := !errors.Is(err, site.ErrNoToken)
	blockers := engine.FindRecordBlockers(s.run.copyState().listResults())
	for _, r := range s.listMainAnswers() {
		if r.Status == engine.Pass || r.RejectionReason != "" {
			continue
		}
		entry := recordEntry{Result: r, text: r.Answer, warning: blockers.GetReason(r)}
		if r.Tentative {
			entry.warning = "the example may not apply to this part"
		}
		if r.Inferred && entry.warning == "" {
			entry.warning = report.DescribeInferred(r)
		}
		if r.Case.IsPuzzleInput && isLoggedIn && r.Case.Attempts.FindAccepted(r.Part) != r.Answer {
			entry.warning = cmp.Or(entry.warning, "the site has not accepted it")
		}
		entry.isSelected = r.Status == engine.New && entry.warning == ""
		d.entries = append(d.entries, entry)
	}
	if d.entries == nil {
		s.showMessage("there is no new answer to record")
		return
	}
	s.dialog = d
}

// maxVisibleEntries limits the height of a recordDialog, so that the results stay on the screen.
const maxVisibleEntries = 8

func (d *recordDialog) formatLines() []string {
	lines := []string{"record these?  " + report.Dim("↑↓ move  Space select  t edit answer  Enter record  Esc cancel")}
	table := report.NewResultTable(d.run.Day.Cases)
	first := max(d.cursor-maxVisibleEntries+1, 0)
	for i := first; i < min(first+maxVisibleEntries, len(d.entries)); i++ {
		entry, marker, checkbox := d.entries[i], " ", "[ ]"
		text := report.FormatAnswer(entry.text)
		if entry.isSelected {
			checkbox = "[x]"
		}
		if i == d.cursor {
			marker = ">"
		}
		if i == d.cursor && d.isEditing {
			text = entry.text + "▏"
		}
		lines = append(lines, marker+" "+checkbox+table.FormatRow(entry.Test, text+"  "+report.Dim(entry.formatHint())))
	}
	return lines
}

// formatHint returns what recording entry would replace, or else its warning.
func (entry recordEntry) formatHint() string {
	switch {
	case entry.Status == engine.Missing:
		return "replaces the answers recorded for another input"
	case entry.Expected != "":
		return "replaces " + report.FormatAnswer(entry.Expected)
	case entry.text == entry.Answer:
		return report.Sanitize(entry.warning)
	}
	return ""
}

func (d *recordDialog) handleKey(ctx context.Context, key string) {
	entry := &d.entries[d.cursor]
	switch {
	case d.isEditing && key == escape:
		d.isEditing, entry.text = false, entry.Answer
	case d.isEditing && key == enter:
		d.isEditing, entry.isSelected = false, true
		entry.text = cmp.Or(strings.TrimSpace(entry.text), entry.Answer)
	case d.isEditing:
		entry.text = editText(entry.text, key)
	case key == " ":
		entry.isSelected = !entry.isSelected
	case key == "t":
		d.isEditing, entry.text = true, ""
	case key == enter || key == "w" || key == "y":
		d.dialog = nil
		d.storeSelected(ctx)
	case key == escape || key == "n" || key == "q":
		d.dialog = nil
		d.showMessage("nothing was recorded")
	default:
		d.cursor = moveCursor(d.cursor, len(d.entries), key)
	}
}

func (d *recordDialog) storeSelected(ctx context.Context) {
	var selected, computed []engine.Result
	for _, entry := range d.entries {
		if entry.isSelected && entry.text == entry.Answer {
			computed = append(computed, entry.Result)
		}
		if entry.isSelected {
			entry.Answer = entry.text
			selected = append(selected, entry.Result)
		}
	}
	if d.checkReproducible(ctx, computed, "nothing was recorded; to record a flaky answer, run aoc record "+d.run.Day.Args()+" --force") {
		d.storeAnswers(selected)
	}
}

// storeAnswers records the answers in results, except rejected ones. It overwrites a recorded
// answer only if the dialog showed that it would be replaced.
func (s *session) storeAnswers(results []engine.Result) {
	var added, replacing []answers.Answer
	var summary answers.Outcome
	for _, r := range results {
		switch reason := r.Case.FindRejectionReason(r.Part, r.Answer); {
		case reason != "":
			summary.Rejected = append(summary.Rejected, fmt.Sprintf("%v: %s is rejected: %s", r.ToAnswer(), r.Answer, reason))
		case r.RecordedAnswer() != "":
			replacing = append(replacing, r.ToAnswer())
		default:
			added = append(added, r.ToAnswer())
		}
	}
	for i, entries := range [][]answers.Answer{replacing, added} {
		recorded, err := answers.Record(s.run.Workspace, entries, i == 0)
		if err != nil {
			s.showMessage(err.Error())
			return
		}
		summary.Stored = slices.Concat(summary.Stored, recorded.Stored)
		summary.Replaced = slices.Concat(summary.Replaced, recorded.Replaced)
		summary.Refused = slices.Concat(summary.Refused, recorded.Refused)
	}
	s.showMessage(summary.FormatSummary("aoc record " + s.run.Day.Args() + " --force"))
}
