package submit

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"aoc/runner/internal/engine"
	"aoc/runner/internal/report"
	"aoc/runner/internal/workspace/answers"
)

// guessListener tracks the examples that have a guessed answer, which may still run when the puzzle input finishes.
type guessListener struct {
	engine.Listener
	Options
	cancelRun  func()
	unfinished []string // case names
}

// ReportResult cancels the unfinished examples if their results cannot affect the submission.
func (l *guessListener) ReportResult(r engine.Result) {
	l.Listener.ReportResult(r)
	l.unfinished = slices.DeleteFunc(l.unfinished, func(name string) bool { return name == r.Case.Name })
	if !r.Case.IsPuzzleInput || len(l.unfinished) == 0 {
		return
	}
	switch names := report.Sanitize(strings.Join(l.unfinished, ", ")); {
	case r.Answer == "":
		l.cancelRun()
	case l.Force:
		l.Console.Logf("not waiting for %s, because of --force", names)
		l.cancelRun()
	default:
		l.Console.Logf("waiting for %s, to compare with the puzzle text; --force sends without waiting", names)
	}
}

// confirmExamples returns an error if one of results does not match its guessed answer, unless the user
// chooses to send s anyway.
func (o Options) confirmExamples(ctx context.Context, s Submission, results []engine.Result) error {
	for _, r := range results {
		if o.Force || r.GuessedAnswer() == "" || r.GuessedAnswer() == r.Answer {
			continue
		}
		if err := o.checkBeforePrompt(ctx, s); err != nil {
			return err
		}
		actual := cmp.Or(report.FormatAnswer(r.Answer), "no answer")
		reason := fmt.Sprintf("%s gives %s, but the puzzle text suggests %s", report.Sanitize(r.Name()), actual, report.FormatAnswer(r.GuessedAnswer()))
		if !o.Confirmer.CanPrompt() {
			return fmt.Errorf("not sent: %s; if the solution is right, run %s --force", reason, s.formatCommand())
		}
		question := fmt.Sprintf("%s.\nSubmit %s anyway? y, n, or d to dismiss %s permanently and submit", reason, report.FormatAnswer(s.Answer), report.FormatAnswer(r.GuessedAnswer()))
		reply, err := o.Confirmer.Prompt.ReadLine(ctx, question)
		if err != nil {
			return err
		}
		switch strings.ToLower(strings.TrimSpace(reply)) {
		case "y", "yes":
		case "d", "dismiss":
			if err := answers.DismissGuess(s.Workspace, r.Date, r.Case.Name, r.Part); err != nil {
				return err
			}
			s.Report("dismissed the guess %s for %s", r.GuessedAnswer(), r.Name())
		default:
			return fmt.Errorf("not sent: %s", reason)
		}
	}
	return nil
}

// checkBeforePrompt returns the error with which Send would refuse s regardless of the user's reply.
func (o Options) checkBeforePrompt(ctx context.Context, s Submission) error {
	if err := s.checkSendable(ctx); err != nil {
		return fmt.Errorf("not sent: %w", err)
	}
	if o.Wait {
		return nil
	}
	return s.waitForLockout()
}
