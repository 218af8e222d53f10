// Package submit implements aoc submit, which sends an answer to the site and stores the response.
package submit

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode"

	"aoc/runner/internal/command"
	"aoc/runner/internal/command/fetch"
	"aoc/runner/internal/diagnostic"
	"aoc/runner/internal/engine"
	"aoc/runner/internal/puzzle"
	"aoc/runner/internal/report"
	"aoc/runner/internal/site"
	"aoc/runner/internal/workspace"
	"aoc/runner/internal/workspace/config"
)

// Options configures Run.
type Options struct {
	Client    *site.Client    // also provides the clock
	Target    *command.Target // selects one day, and one part or else the first without a star
	Answer    *string         // nil to compute the answer
	Force     bool            // send despite failing, differing or unfinished examples, or a flaky answer; see also Submission.Force
	Wait      bool            // wait for the end of a lockout instead of failing
	Console   *report.Console
	Confirmer command.Confirmer
}

// Run submits o.Answer, or else the answer that the solution computes from the account's input.
func Run(ctx context.Context, o Options) error {
	s := Submission{
		Importer: fetch.Importer{Client: o.Client, Workspace: o.Target.Workspace, Date: o.Target.DateFilter, Printf: o.Console.Printf},
		Part:     o.Target.Part,
		Force:    o.Force,

		acceptInferred: o.Confirmer.AcceptAll,
	}
	if o.Wait {
		s.waitUntil = func(deadline time.Time) error { return fetch.WaitUntil(ctx, deadline, o.Client.Clock, o.Console) }
	}
	if err := o.Client.CheckUnlocked(s.Date); err != nil { // fail before running the solution
		return err
	}
	if s.Part == 0 {
		attempts := s.LoadCase().Attempts
		s.Part = 1 + slices.IndexFunc([]int{1, 2}, func(part int) bool { return attempts.FindAccepted(part) == "" })
		if s.Part == 0 {
			return fmt.Errorf("not sent: %v already has both stars", s.Date)
		}
		o.Target.Part = s.Part
	}
	switch {
	case o.Answer != nil:
		s.Answer = *o.Answer
	case s.Part > s.Date.Parts():
		s.Answer, s.Force = "0", true // the last star of a year has no puzzle, and any answer claims it
	default:
		s.checkCurrent = o.Target.EnableResultCache()
		result, allResults, err := o.computeAnswer(ctx, s)
		if err != nil {
			return err
		}
		s.Answer, s.InputHash = result.Answer, result.Case.HashText()
		o.Console.Status.Start("repeating " + result.Name())
		isFlaky, err := o.Target.CheckFlaky(ctx, o.Console, []engine.Result{result}, func(engine.Result) bool { return true })
		if err != nil || isFlaky && !o.Force {
			return cmp.Or(err, fmt.Errorf("not sent: the answer is flaky; to send one of its values anyway, run %s --force", s.formatCommand()))
		}
		if err := o.confirmExamples(ctx, s, allResults); err != nil {
			return err
		}
		if result.NeedsConfirmation() {
			if unconfirmed, err := o.Confirmer.ConfirmInferred(ctx, "Submit", []engine.Result{result}); err != nil || len(unconfirmed) > 0 {
				return cmp.Or(err, errors.New("not sent: the answer is inferred, and was not confirmed"))
			}
		}
	}
	return s.Send(ctx)
}

// computeAnswer runs the part on the examples and the account's input, and returns the result for
// that input and all results. It skips the unconfirmed examples that have no answer to compare with.
func (o Options) computeAnswer(ctx context.Context, s Submission) (result engine.Result, allResults []engine.Result, err error) {
	target, im, caseName := o.Target, s.Importer, s.GetCaseName()
	if !im.Workspace.HasCode(im.Date) {
		return result, nil, command.NewNoDaysError(im.Workspace, im.Date)
	}
	day := target.LoadDay(im.Workspace, im.Date)
	day.Cases = slices.DeleteFunc(day.Cases, func(c workspace.Case) bool {
		test := engine.Test{Case: c, Part: target.Part}
		return c.IsPuzzleInput && c.Name != caseName || !c.IsPuzzleInput && test.IsGuessed() && test.GuessedAnswer() == ""
	})
	programs := engine.Open(ctx, im.Workspace, target.Dates, target.Build)
	defer programs.Close()
	reporter := report.NewReporter(o.Console, false, nil)
	reporter.BeginDay(day)
	runner := engine.DayRunner{Selection: target.Selection, SkipAfterExampleFailure: !o.Force, Cache: target.Cache, Recorder: target.Recorder}
	runCtx, cancel := context.WithCancel(ctx)
	defer cancel()
	listener := &guessListener{Listener: reporter, Options: o, cancelRun: cancel}
	for _, c := range day.Cases {
		if (engine.Test{Case: c, Part: target.Part}).GuessedAnswer() != "" {
			listener.unfinished = append(listener.unfinished, c.Name)
		}
	}
	dayReport := runner.RunDay(runCtx, programs, day, listener)
	o.Console.Status.Clear()
	if ctx.Err() != nil {
		return result, nil, ctx.Err()
	}
	o.Console.Warnings.Add(dayReport.Warnings...)
	if err := s.checkCurrent(ctx); err != nil {
		return result, nil, fmt.Errorf("not sent: %w", err)
	}
	command.ConfirmGuesses(o.Console, im.Workspace, dayReport.Results)

	i := slices.IndexFunc(dayReport.Results, func(r engine.Result) bool { return r.Case.Name == caseName })
	if i < 0 {
		return result, nil, fmt.Errorf("not sent: %s.txt does not exist: run %s", caseName, im.FormatFetchCommand())
	}
	result = dayReport.Results[i]
	if result.Answer == "" {
		return result, nil, fmt.Errorf("not sent: there is no answer for the puzzle input (%s)", result.Diagnostic.FirstLine())
	}
	return result, dayReport.Results, nil
}

// Submission is an answer for the account and day of its Importer.
type Submission struct {
	fetch.Importer
	Part      int
	Answer    string
	InputHash string // of the input that Answer was computed from; "" if the user typed Answer

	// Force sends Answer even if it was computed from another account's input,
	// an unverified attempt rejects it, or it equals the answer to part 1.
	Force bool

	// OnResponse, if not nil, receives the line that says whether Answer is right, instead of Printf.
	OnResponse func(line string)

	waitUntil      func(deadline time.Time) error // nil to fail during a lockout
	checkCurrent   func(context.Context) error    // optional; fails if Answer has become stale
	input          fetch.AccountInput
	acceptInferred bool // for formatCommand
}

// Send validates and submits the answer, and stores and reports the response.
// It returns command.ErrFailed after reporting a response that awards no star.
func (s Submission) Send(ctx context.Context) error {
	s.Answer = strings.TrimSpace(puzzle.NormalizeAnswer(s.Answer))
	if err := s.Client.CheckUnlocked(s.Date); err != nil {
		return err
	}
	switch {
	case s.Answer == "":
		return errors.New("not sent: the answer is empty")
	case strings.ContainsFunc(s.Answer, unicode.IsControl):
		return errors.New("not sent: the answer is not one line of text; for ASCII art, pass the letters as the last argument")
	}
	unlock, err := s.Client.LockSubmissions(ctx)
	if err != nil {
		return err
	}
	defer unlock()
	if err := s.checkSendable(ctx); err != nil {
		return fmt.Errorf("not sent: %w", err)
	}
	if err := s.waitForLockout(); err != nil {
		return err
	}
	if s.checkCurrent != nil { // a prompt or a lockout may have taken minutes
		if err := s.checkCurrent(ctx); err != nil {
			return fmt.Errorf("not sent: %w", err)
		}
	}
	result, err := s.Client.SubmitAnswer(ctx, s.Date, s.Part, s.Answer)
	if result.Kind == site.NoResponse {
		return err
	}
	return errors.Join(err, s.handleResult(ctx, result))
}

// checkSendable checks that git will not publish the attempt, sets s.input, and then calls checkAnswer.
func (s *Submission) checkSendable(ctx context.Context) (err error) {
	if err := s.PrepareWorkspace(); err != nil {
		return err
	}
	if err := s.Workspace.Private.CheckUntracked(s.Workspace.Private.ListAttemptsPaths(s.Date, s.GetCaseName())...); err != nil {
		return err
	}
	if s.input, err = s.IdentifyInput(ctx); err != nil {
		return err
	}
	return s.checkAnswer()
}

// checkAnswer returns an error if a verified attempt determines the response, or for a condition that s.Force overrides.
func (s Submission) checkAnswer() error {
	attempts, err := s.input.ReadAttempts()
	if err != nil {
		return err
	}
	if err := s.checkAttempts(attempts.FilterVerified()); err != nil || s.Force {
		return err
	}
	if s.InputHash != "" && !s.input.MatchesHash(s.InputHash) {
		return fmt.Errorf("%s: log in to the account that owns the file, or run %s --force", s.input.FormatMismatch(), s.formatCommand())
	}
	if err := s.checkAttempts(attempts); err != nil {
		return fmt.Errorf("%w; if that response was for another account, run %s --force", err, s.formatCommand())
	}
	if s.Part == 2 && (s.Answer == attempts.FindAccepted(1) || s.Answer == s.LoadCase().RecordedAnswer(1)) {
		return fmt.Errorf("%s is the answer to part 1; if both parts have the same answer, run %s --force", s.Answer, s.formatCommand())
	}
	return nil
}

// checkAttempts returns an error if attempts imply that the answer is incorrect or already accepted.
func (s Submission) checkAttempts(attempts workspace.Attempts) error {
	if reason := attempts.FindRejectionReason(s.Part, s.Answer); reason != "" {
		return fmt.Errorf("%s is rejected, because %s", s.Answer, reason)
	}
	if attempts.FindAccepted(s.Part) != "" {
		return fmt.Errorf("the site has already accepted %s", s.Answer)
	}
	return nil
}

func (s Submission) waitForLockout() error {
	end, err := s.Client.ReadLockoutEnd()
	remaining := end.Sub(s.Client.Clock.Now())
	switch {
	case err != nil || remaining <= 0:
		return err
	case s.waitUntil != nil:
		return s.waitUntil(end)
	}
	return fmt.Errorf("not sent: the site blocks submissions for another %v; to send the answer after that, run %s --wait", site.RoundUpToSecond(remaining), s.formatCommand())
}

// formatCommand returns the command line that submits the same part, or the same typed answer.
func (s Submission) formatCommand() string {
	text := fmt.Sprintf("aoc submit %s %d", s.Date.Args(), s.Part)
	if s.InputHash == "" {
		text += " " + diagnostic.QuoteForShell(s.Answer)
	}
	if account := s.Client.Account(); account != "" {
		text += " --account " + account
	}
	if s.Force {
		text += " --force"
	}
	if s.acceptInferred {
		text += " --accept-inferred"
	}
	return text
}

func (s Submission) handleResult(ctx context.Context, result site.SubmitResult) error {
	switch result.Kind {
	case site.Evaluated:
		attempt := workspace.Attempt{Part: s.Part, Answer: s.Answer, Response: result.Response}
		storeErr := s.input.AddAttempt(attempt) // report the response even if this fails
		if result.Response == workspace.Correct {
			return errors.Join(storeErr, s.handleCorrect(ctx))
		}
		return cmp.Or(errors.Join(storeErr, s.handleIncorrect(result, attempt)), command.ErrFailed)
	case site.YearComplete:
		s.reportResponse(fmt.Sprintf("★ every puzzle of %d is finished", s.Date.Year), "")
		return nil
	case site.LockedOut:
		s.Report("not evaluated: the site blocks submissions for another %v", result.Lockout)
	case site.WrongLevel:
		accepted, err := s.ImportPage(ctx)
		switch {
		case err != nil:
			return fmt.Errorf("not evaluated: part %d is either locked or already solved, and fetching the puzzle page failed: %w", s.Part, err)
		case accepted.Get(s.Part) == "":
			s.Report("not evaluated: part %d is locked or already finished", s.Part)
		default:
			s.Report("not evaluated: part %d is already solved, with the answer %s", s.Part, accepted.Get(s.Part))
		}
	default:
		s.Report("nothing is recorded, because aoc does not recognize the site's response:\n%s", result.Text)
	}
	return command.ErrFailed
}

// reportResponse passes line to s.OnResponse, or else prints it with suffix.
func (s Submission) reportResponse(line, suffix string) {
	if s.OnResponse != nil {
		s.OnResponse(line)
	} else {
		s.Report("%s%s", line, suffix)
	}
}

// handleCorrect records the answer. It imports the puzzle page instead if that adds part 2,
// or if it can show that answers recorded for another input hash belong to this account.
func (s Submission) handleCorrect(ctx context.Context) error {
	s.reportResponse(fmt.Sprintf("★ %s is right for %v part %d", s.Answer, s.Date, s.Part), "")
	if s.Part < s.Date.Parts() || !s.input.MatchesHash(s.LoadCase().Hash) {
		pageAnswers, err := s.ImportPage(ctx)
		if err != nil {
			s.Report("fetching the puzzle page failed (%v): run %s", err, s.FormatFetchCommand())
		} else if pageAnswers.Get(s.Part) != "" {
			return nil
		}
	}
	var accepted config.Answers
	accepted[s.Part-1] = s.Answer
	return s.input.RecordAnswers(accepted)
}

// handleIncorrect reports result, and removes the recorded answer if attempt rejects it.
func (s Submission) handleIncorrect(result site.SubmitResult, attempt workspace.Attempt) error {
	s.reportResponse(fmt.Sprintf("✗ %s is %s for %v part %d", s.Answer, result.Response, s.Date, s.Part), fmt.Sprint("; you can submit again in ", result.Lockout))
	if strings.Contains(result.Text, "the right answer for someone else") {
		s.Report("the site says that it is the right answer for someone else's input")
	}
	if s.input.HasMismatch() {
		s.Report("%s", s.input.FormatMismatch())
	}
	return s.input.RemoveAnswer(s.Part, attempt.Rejects)
}
