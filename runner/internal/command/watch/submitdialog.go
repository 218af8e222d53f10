package watch

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"aoc/runner/internal/engine"
	"aoc/runner/internal/report"
	"aoc/runner/internal/workspace"
	"aoc/runner/internal/workspace/answers"
)

// submitDialog asks for confirmation before an answer is submitted or queued (key s).
type submitDialog struct {
	*session
	results []engine.Result // one for each part that the site has not accepted
	cursor  int
}

func (s *session) openSubmitDialog() {
	if !s.checkRecordable() || s.pendingOutcome != nil {
		return
	}
	results := slices.DeleteFunc(s.listMainAnswers(), func(r engine.Result) bool {
		return r.Case.Name != workspace.DefaultInput || r.Case.Attempts.FindAccepted(r.Part) != ""
	})
	switch {
	case len(results) == 0 && !s.run.isHandled:
		s.showMessage("there is no answer to submit yet: the run has not finished")
	case len(results) == 0:
		s.showMessage("there is no answer for input.txt to submit")
	case results[0].RejectionReason != "":
		s.showMessage(fmt.Sprintf("not sent: %s is rejected, because %s", report.FormatAnswer(results[0].Answer), results[0].RejectionReason))
	default:
		s.refreshLockout()
		s.dialog = &submitDialog{session: s, results: results}
	}
}

func (d *submitDialog) formatLines() (lines []string) {
	r := d.results[d.cursor]
	if warning := d.findWarning(r); warning != "" {
		lines = append(lines, report.Red(report.WarningPrefix+" "+report.Sanitize(warning)))
	}
	if r.NeedsConfirmation() {
		lines = append(lines, report.Red(report.WarningPrefix+" the answer is "+report.DescribeInferred(r)))
	}
	condition, choices := "", "y or n"
	if !d.lockoutEnd.IsZero() {
		condition = " when the lockout ends"
	}
	if example, found := d.findDifferingExample(); found {
		guess := report.FormatAnswer(example.GuessedAnswer())
		lines = append(lines, report.Red(fmt.Sprintf("%s %s gives %s, but the puzzle text suggests %s",
			report.WarningPrefix, report.Sanitize(example.Case.Name), cmp.Or(report.FormatAnswer(example.Answer), "no answer"), guess)))
		choices = "y, n, or d to dismiss " + guess + " permanently"
	}
	question := fmt.Sprintf("submit %s for %v part %d%s? %s", report.FormatAnswer(r.Answer), r.Date, r.Part, condition, choices)
	if len(d.results) > 1 {
		question += report.Dim("  ↑↓ select part")
	}
	return append(lines, question)
}

// findDifferingExample returns the first result for the selected part that does not match its guessed answer.
func (d *submitDialog) findDifferingExample() (example engine.Result, found bool) {
	for _, r := range d.run.copyState().listResults() {
		if r.Part == d.results[d.cursor].Part && r.Variant == "" && r.GuessedAnswer() != "" && r.GuessedAnswer() != r.Answer {
			return r, true
		}
	}
	return example, false
}

// findWarning returns the reason why the answer of r may be wrong, or "" if there is none.
func (d *submitDialog) findWarning(r engine.Result) string {
	state := d.run.copyState()
	results := state.listResults()
	failureIndex := slices.IndexFunc(results, func(other engine.Result) bool {
		return other.Part == r.Part && (other.Variant == "" && other.IsExampleFailure() || other.Case.Name == r.Case.Name && other.Status == engine.Fail)
	})
	unfinishedIndex := slices.IndexFunc(state.tests, func(test testState) bool {
		return state.report == nil && test.result == nil && test.Part == r.Part && test.Variant == "" && !test.Case.IsPuzzleInput
	})
	switch {
	case r.RejectionReason != "":
		return "the answer is rejected, because " + r.RejectionReason
	case r.Status == engine.Fail:
		return "the answer differs from the recorded one, " + r.Expected
	case r.IsDisputed():
		return r.OtherSolution + " gives " + report.FormatAnswer(r.OtherAnswer)
	case failureIndex >= 0:
		return results[failureIndex].Name() + " fails"
	case unfinishedIndex >= 0:
		return state.tests[unfinishedIndex].Name() + " has not finished"
	}
	return ""
}

func (d *submitDialog) handleKey(ctx context.Context, key string) {
	switch example, differs := d.findDifferingExample(); {
	case key == "y":
		d.dialog = nil
		r := d.results[d.cursor]
		if d.checkReproducible(ctx, []engine.Result{r}, fmt.Sprintf("not sent; to send a flaky answer, run aoc submit %s %d --force", r.Date.Args(), r.Part)) {
			d.queued = &queuedAnswer{r, d.run.Recorder}
		}
	case key == "d" && differs:
		d.dialog = nil
		d.showMessage("dismissed " + report.FormatAnswer(example.GuessedAnswer()) + " for " + example.Name() + "; press s to submit")
		if err := answers.DismissGuess(d.run.Workspace, example.Date, example.Case.Name, example.Part); err != nil {
			d.showMessage(err.Error())
		}
	case len(key) > 1 || key == "\t":
		d.cursor = moveCursor(d.cursor, len(d.results), key)
	default:
		d.dialog = nil
		d.showMessage("not sent")
	}
}
