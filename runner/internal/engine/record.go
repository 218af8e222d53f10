package engine

import (
	"fmt"
	"slices"

	"aoc/runner/internal/workspace/answers"

	"aoc/runner/internal/puzzle"
	"aoc/runner/internal/workspace"
)

// ToAnswer converts r to an entry of aoc.yaml.
func (r Result) ToAnswer() answers.Answer {
	a := answers.Answer{Date: r.Date, Case: r.Case.Name, Part: r.Part, Text: r.Answer}
	if r.Case.IsPuzzleInput {
		a.Hash = r.Case.HashText()
	}
	return a
}

// NeedsConfirmation reports whether the answer is inferred and differs from the recorded one, if any.
func (r Result) NeedsConfirmation() bool { return r.Inferred && r.Answer != "" && r.Status != Pass }

// ConfirmFunc returns the results whose inferred answers the user has not confirmed.
type ConfirmFunc func(inferred []Result) (unconfirmed []Result, err error)

// Record stores the main solution's answers, except rejected ones. Without force, it also skips those
// that RecordBlockers blocks. It passes all inferred answers to confirm in one call, and skips the
// unconfirmed ones.
func Record(ws *workspace.Workspace, results []Result, force bool, confirm ConfirmFunc) (answers.Outcome, error) {
	var entries []answers.Answer
	var inferred []Result
	var skipped, rejections []string
	blockers := FindRecordBlockers(results)
	for _, r := range results {
		switch a := r.ToAnswer(); {
		case r.Answer == "" || r.Variant != "" || r.Tentative:
		case r.RejectionReason != "":
			rejections = append(rejections, fmt.Sprintf("%v: %s is rejected: %s", a, r.Answer, r.RejectionReason))
		case !force && blockers.GetReason(r) != "":
			skipped = append(skipped, fmt.Sprintf("%v: %s", a, blockers.GetReason(r)))
		case r.NeedsConfirmation():
			inferred = append(inferred, r)
			fallthrough
		default:
			entries = append(entries, a)
		}
	}
	unconfirmed, err := confirm(inferred)
	if err != nil {
		return answers.Outcome{}, err
	}
	for _, r := range unconfirmed {
		entries = slices.DeleteFunc(entries, func(a answers.Answer) bool { return a.Date == r.Date && a.Case == r.Case.Name && a.Part == r.Part })
	}
	recorded, err := answers.Record(ws, entries, force)
	recorded.Refused = append(recorded.Refused, skipped...)
	recorded.Rejected, recorded.UnconfirmedCount = rejections, len(unconfirmed)
	return recorded, err
}

// RecordBlockers maps each part to the first recorded example that the main solution fails,
// and part 0 of each day to the name of its first flaky test.
type RecordBlockers map[dayPart]string

type dayPart struct {
	date puzzle.Date
	part int
}

// FindRecordBlockers collects the flaky results and the failing examples in results.
func FindRecordBlockers(results []Result) RecordBlockers {
	blockers := RecordBlockers{}
	for _, r := range slices.Backward(results) {
		if r.Variant == "" && r.Expected != "" && r.IsExampleFailure() {
			blockers[dayPart{r.Date, r.Part}] = r.Case.Name
		}
		if r.IsFlaky() {
			blockers[dayPart{r.Date, 0}] = r.Name()
		}
	}
	return blockers
}

// GetReason returns the reason why r.Answer is probably wrong, or "".
func (b RecordBlockers) GetReason(r Result) string {
	isNew := r.Expected == "" || r.Case.Rejections.ForPart(r.Part) != ""
	switch example, flakyTest := b[dayPart{r.Date, r.Part}], b[dayPart{r.Date, 0}]; {
	case r.DiffersFromGuess():
		return fmt.Sprintf("the puzzle's example answer appears to be %s, not %s", r.GuessedAnswer(), r.Answer)
	case flakyTest != "" && r.Status != Pass:
		return flakyTest + " is flaky"
	case example != "" && isNew:
		return example + " fails, so this answer may be wrong"
	}
	return ""
}

// ConfirmGuesses records each guessed answer that a result matches, unless the result is inferred. It
// returns the messages to print.
func ConfirmGuesses(ws *workspace.Workspace, results []Result) (messages []string) {
	matches := slices.DeleteFunc(slices.Clone(results), func(r Result) bool { return r.GuessedAnswer() == "" || r.GuessedAnswer() != r.Answer })
	confirmed, err := Record(ws, matches, false, func(inferred []Result) ([]Result, error) { return inferred, nil })
	if err != nil {
		return []string{err.Error()}
	}
	for _, answer := range confirmed.Stored {
		messages = append(messages, fmt.Sprintf("%v matches the puzzle's %s, which is now recorded", answer, answer.Text))
	}
	return messages
}
