package watch

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"aoc/runner/internal/command"
	"aoc/runner/internal/command/fetch"
	"aoc/runner/internal/command/submit"
	"aoc/runner/internal/engine"
	"aoc/runner/internal/engine/snapshot"
	"aoc/runner/internal/puzzle"
	"aoc/runner/internal/report"
	"aoc/runner/internal/site"
	"aoc/runner/internal/workspace"
)

// submissionState is the part of a session that tracks an answer from its confirmation to the site's response.
type submissionState struct {
	lockoutEnd     time.Time // zero if there is no lockout
	queued         *queuedAnswer
	pendingOutcome chan submitOutcome // nil unless a request is in progress

	date          puzzle.Date // the day that the fields below apply to
	response      string      // to the last submission
	cancelMessage string      // why the last queued answer was not sent
	isPart2Unread bool
	previousPart  *int // Selection.Part before the first star changed it to 2
}

// queuedAnswer is a confirmed answer that has not been sent.
type queuedAnswer struct {
	engine.Result
	recorder *snapshot.Recorder // of the last Change whose run returned Answer
}

type submitOutcome struct {
	engine.Test
	response   string // "" unless the site has evaluated the answer
	messages   []string
	isAccepted bool // the site has accepted an answer to Part
}

// resetForDay discards the state of the previous day, if date is a different one.
func (s *session) resetForDay(date puzzle.Date) {
	if s.date != date {
		s.date, s.response, s.cancelMessage, s.isPart2Unread = date, "", "", false
		s.cancelQueued("another day was edited")
		s.restorePart()
	}
}

func (s *session) restorePart() {
	if s.previousPart != nil && s.Part == 2 {
		s.Part = *s.previousPart
	}
	s.previousPart = nil
}

// refreshLockout reads the end of the lockout, which other processes also update. Submission.Send reports any error.
func (s *session) refreshLockout() {
	s.lockoutEnd = time.Time{}
	if client, err := s.Connect(); err == nil {
		if end, _ := client.ReadLockoutEnd(); end.After(s.Clock.Now()) {
			s.lockoutEnd = end
		}
	}
}

func (s *session) cancelQueued(reason string) {
	if s.queued != nil {
		s.cancelMessage = fmt.Sprintf("%s was not sent, because %s", report.FormatAnswer(s.queued.Answer), reason)
		s.queued = nil
	}
}

// processQueue sends the queued answer once there is no lockout, and the current files are known to produce it.
func (s *session) processQueue(ctx context.Context) {
	if !s.lockoutEnd.IsZero() && !s.lockoutEnd.After(s.Clock.Now()) {
		s.refreshLockout()
	}
	if s.queued == nil {
		return
	}
	s.cancelMessage = ""
	state := s.run.copyState()
	results := state.listResults()
	switch i := slices.IndexFunc(results, func(r engine.Result) bool { return r.Name() == s.queued.Name() }); {
	case i >= 0 && results[i].Answer == s.queued.Answer:
		s.queued = &queuedAnswer{results[i], s.run.Recorder}
	case i >= 0 && results[i].Answer != "":
		s.cancelQueued("the answer changed to " + report.FormatAnswer(results[i].Answer))
	case state.report != nil && s.queued.recorder != s.run.Recorder:
		s.cancelQueued("the last save produced no answer")
	}
	// If the files are newer than the run, the watcher starts another one, which decides.
	if s.queued != nil && s.lockoutEnd.IsZero() && s.queued.recorder == s.run.Recorder && s.run.IsCurrent(ctx) {
		s.sendQueued(ctx)
	}
}

// sendQueued submits the queued answer in a goroutine, which sends its outcome to s.pendingOutcome.
func (s *session) sendQueued(ctx context.Context) {
	r, ws, outcomes := s.queued.Result, s.run.Workspace, make(chan submitOutcome, 1)
	s.queued, s.pendingOutcome, s.response = nil, outcomes, ""
	if _, isSubmitDialog := s.dialog.(*submitDialog); isSubmitDialog {
		s.dialog = nil
	}
	go func() {
		outcome := submitOutcome{Test: r.Test}
		printf := func(format string, args ...any) {
			outcome.messages = append(outcome.messages, fmt.Sprintf(format, args...))
		}
		client, err := s.Connect()
		if err == nil {
			importer := fetch.Importer{Client: client, Workspace: ws, Date: r.Date, Printf: printf}
			onResponse := func(line string) { outcome.response = line }
			err = submit.Submission{Importer: importer, Part: r.Part, Answer: r.Answer, InputHash: r.Case.HashText(), OnResponse: onResponse}.Send(ctx)
			outcome.isAccepted = importer.LoadCase().Attempts.FindAccepted(r.Part) != ""
		}
		if err != nil && !errors.Is(err, command.ErrFailed) {
			printf("%v", err)
		}
		outcomes <- outcome
	}()
}

// handleOutcome displays the site's response. After the first star it selects part 2, and after the second the previous parts.
func (s *session) handleOutcome(ctx context.Context, outcome submitOutcome) {
	s.pendingOutcome = nil
	s.refreshLockout()
	if outcome.isAccepted && outcome.Date == s.date {
		s.isPart2Unread = outcome.Part < outcome.Date.Parts()
		s.restorePart()
		if s.isPart2Unread {
			s.previousPart, s.Part = new(s.Part), 2
		}
		s.startRun(ctx, s.run.Change, true, engine.ReuseCache)
	}
	s.response = outcome.response
	s.showMessage(strings.Join(outcome.messages, "\n"))
}

// formatSubmissionState returns the footer lines that remain until they are outdated, unlike session.message.
func (s *session) formatSubmissionState() []string {
	lines := append([]string{s.response}, formatBounds(s.run.Day.Cases)...)
	if s.isPart2Unread {
		lines = append(lines, "part 2 is unlocked: press i to read it")
	}
	remaining := site.RoundUpToSecond(max(s.lockoutEnd.Sub(s.Clock.Now()), 0))
	switch isLockedOut := !s.lockoutEnd.IsZero(); {
	case s.pendingOutcome != nil:
		lines = append(lines, "sending")
	case s.queued != nil && isLockedOut:
		lines = append(lines, fmt.Sprintf("sending %s in %v; Esc cancels", report.FormatAnswer(s.queued.Answer), remaining))
	case s.queued != nil:
		lines = append(lines, fmt.Sprintf("sending %s if this run returns it; Esc cancels", report.FormatAnswer(s.queued.Answer)))
	case isLockedOut:
		lines = append(lines, fmt.Sprint("the lockout ends in ", remaining))
	}
	return slices.DeleteFunc(append(lines, s.cancelMessage), func(line string) bool { return line == "" })
}

// formatBounds returns a line for each unsolved part of the default input for which the site has reported a bound.
func formatBounds(cases []workspace.Case) (lines []string) {
	i := slices.IndexFunc(cases, func(c workspace.Case) bool { return c.Name == workspace.DefaultInput })
	for part := 1; i >= 0 && part <= 2; part++ {
		var bounds []string
		if lower := findTightestBound(cases[i].Attempts, part, workspace.TooLow); lower.Answer != "" {
			bounds = append(bounds, "above "+report.FormatAnswer(lower.Answer))
		}
		if upper := findTightestBound(cases[i].Attempts, part, workspace.TooHigh); upper.Answer != "" {
			bounds = append(bounds, "below "+report.FormatAnswer(upper.Answer))
		}
		if bounds != nil && cases[i].Attempts.FindAccepted(part) == "" {
			lines = append(lines, fmt.Sprintf("part %d is %s", part, strings.Join(bounds, " and ")))
		}
	}
	return lines
}

// findTightestBound returns the attempt for part with response that rejects all others, or the zero Attempt.
func findTightestBound(attempts workspace.Attempts, part int, response workspace.Response) (bound workspace.Attempt) {
	for _, a := range attempts {
		if a.Part == part && a.Response == response && (bound.Answer == "" || a.Rejects(bound.Answer)) {
			bound = a
		}
	}
	return bound
}
