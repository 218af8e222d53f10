// Package watch implements aoc watch and aoc verify --watch, which run days again
// whenever their files change.
package watch

import (
	"cmp"
	"context"
	"io/fs"
	"slices"
	"strings"
	"time"

	"aoc/runner/internal/command"
	"aoc/runner/internal/engine"
	"aoc/runner/internal/engine/watch"
	"aoc/runner/internal/report"
	"aoc/runner/internal/site"
)

// Options configures Run and Verify.
type Options struct {
	command.Target
	Console *report.Console
	Prompt  command.Prompt // keys are read from its Input if that is a terminal
	JSON    bool
	Poll    bool // detect changes by polling instead of file system events

	// Only Run uses these fields.
	Connect func() (*site.Client, error) // returns site.ErrNoToken if the user is not logged in
	Clock   site.Clock
	Source  fs.FS // see scaffold.NewOptions
}

func (o Options) newWatcher() *watch.Watcher {
	return &watch.Watcher{Root: o.Workspace.Root, DateFilter: o.DateFilter, Selection: o.Selection, Options: o.Build, Poll: o.Poll}
}

// hasKeyboard reports whether stdin, stdout and stderr are terminals, and the output is not JSON.
func (o Options) hasKeyboard() bool {
	return !o.JSON && o.Console.IsInteractive() && o.Prompt.HasTerminal()
}

// session is the state of Run. Only the goroutine of runEventLoop accesses it.
type session struct {
	Options // keys modify its Selection

	variants []string // of the day, as of its last successful build
	history  report.History
	run      *dayRun
	reporter report.Reporter // streams results; nil if the screen is redrawn instead

	dialog      dialog // receives the keys if it is not nil
	isExpanded  bool   // the full output is in the scrollback, so redrawing is suspended
	isProfiling bool   // slow tests show a live profile
	message     string // shown in the footer
	messageTime time.Time
	progress    chan struct{} // signals that the state of run has changed

	lastFrame string // the output of the last drawScreen

	submissionState
}

// Run runs a day on every change and handles keys, until ctx ends or the user quits.
func Run(ctx context.Context, options Options) error {
	s := session{Options: options, progress: make(chan struct{}, 1)}
	s.IncludeTentative, s.Build.Direct = true, true
	if s.hasKeyboard() {
		options.Examples = false // the key e can select the puzzle inputs later, so watch them too
		if err := s.offerNewDay(ctx); err != nil {
			return err
		}
		s.refreshLockout()
	}
	return s.runEventLoop(ctx, options.newWatcher())
}

func (s *session) runEventLoop(ctx context.Context, watcher *watch.Watcher) error {
	ctx, quit := context.WithCancelCause(ctx)
	defer quit(nil)
	input, err := s.openKeyboard(ctx, s.hasKeyboard(), quit)
	if err != nil {
		return err
	}
	defer input.close()
	defer s.waitForShutdown()
	changes, watcherDone := startWatcher(ctx, watcher)
	var ticks <-chan time.Time
	for {
		isOverdue := false
		select {
		case change := <-changes:
			s.startRun(ctx, change, true, engine.ReuseCache)
		case <-s.progress:
		case <-ticks:
			ticks, isOverdue = nil, true
		case keys := <-input.keys:
			s.handleKeys(ctx, keys, quit)
		case <-input.resumed:
			s.isExpanded = false
			s.Console.ClearScreen()
		case outcome := <-s.pendingOutcome:
			s.handleOutcome(ctx, outcome)
		case err := <-watcherDone:
			return cmp.Or(err, getExitError(ctx))
		}
		if s.run == nil {
			continue
		}
		s.processQueue(ctx)
		s.handleProgress(isOverdue)
		_, isPager := s.dialog.(*pager) // a tick adapts it to a resized terminal
		if ticks == nil && (!s.run.isHandled || isPager || s.queued != nil || !s.lockoutEnd.IsZero()) {
			ticks = time.After(report.RedrawInterval)
		}
	}
}

// startWatcher runs watcher in a goroutine. It returns channels for its changes and for its final error.
func startWatcher(ctx context.Context, watcher *watch.Watcher) (<-chan watch.Change, <-chan error) {
	changes, watcherDone := make(chan watch.Change), make(chan error, 1)
	go func() {
		watcherDone <- watcher.Run(ctx, func(change watch.Change) {
			select {
			case changes <- change:
			case <-ctx.Done():
			}
		})
	}()
	return changes, watcherDone
}

// waitForShutdown stops the current run, and waits for the response to a pending submission.
func (s *session) waitForShutdown() {
	s.run.stop()
	if s.queued != nil {
		s.Console.Logf("not sent: quitting canceled the queued answer %s", report.FormatAnswer(s.queued.Answer))
	}
	if s.pendingOutcome != nil {
		outcome := <-s.pendingOutcome
		s.Console.Logf("%s", report.Sanitize(strings.TrimSpace(outcome.response+"\n"+strings.Join(outcome.messages, "\n"))))
	}
}

// startRun cancels the current run, and starts one for the day in change.
// With skipAfterFailure, a part that fails an example skips the puzzle inputs.
func (s *session) startRun(ctx context.Context, change watch.Change, skipAfterFailure bool, cache engine.CachePolicy) {
	s.run.stop()
	s.history.RunCount++
	s.isExpanded = false
	// Recording an answer modifies aoc.yaml and so triggers a run. Keep its message visible.
	if s.run != nil && time.Since(s.messageTime) > time.Second {
		s.message = ""
	}
	switch s.dialog.(type) {
	case *recordDialog, *submitDialog: // these show the answers of the previous run
		s.dialog = nil
		s.showMessage(staleAnswersMessage)
	}
	s.run = &dayRun{Change: change, skipAfterFailure: skipAfterFailure, cache: cache, startTime: time.Now(), progress: s.progress}
	if change.Err == nil {
		s.run.Day = change.Days[0]
		s.resetForDay(s.run.Day.Date)
	}
	if s.JSON || !s.Console.IsInteractive() {
		s.beginStream()
	} else if s.history.RunCount == 1 {
		s.Console.ClearScreen()
	}
	s.run.start(ctx, s.Selection, s.Build)
}

// handleProgress displays the state of the current run, and confirms guessed answers once it has finished.
func (s *session) handleProgress(isOverdue bool) {
	state := s.run.copyState()
	if state.day.Solutions != nil {
		s.variants = state.day.ListVariants()
	}
	if s.reporter != nil && !s.run.isHandled {
		s.streamResults(state, isOverdue)
	}
	if state.report != nil && !s.run.isHandled {
		s.run.isHandled = true
		s.showMessage(strings.Join(engine.ConfirmGuesses(s.run.Workspace, state.report.Results), "\n"))
	}
	if s.reporter == nil && !s.isExpanded {
		s.drawScreen(state, isOverdue)
	}
}

// showMessage shows message in the footer, or logs it if results are streamed.
func (s *session) showMessage(message string) {
	switch {
	case message == "":
	case s.reporter != nil:
		s.Console.Logf("%s", report.Sanitize(message))
	default:
		s.message, s.messageTime = report.Sanitize(message), time.Now()
	}
}

// beginStream makes the current run print each result once, for JSON output or a console that is not interactive.
func (s *session) beginStream() {
	if s.history.RunCount > 1 && !s.JSON {
		s.Console.Printf("")
	}
	s.run.sharedOutput, s.run.isPrinted = s.Console.SolutionOutput(), map[int]bool{}
	s.reporter = report.NewReporter(s.Console, s.JSON, &s.history)
	if s.run.Err == nil {
		s.reporter.BeginDay(s.run.Day)
	}
}

// streamResults prints the new results in test order. If isOverdue is set, it does not wait for unfinished earlier tests.
func (s *session) streamResults(state runState, isOverdue bool) {
	for i, test := range state.tests {
		mayDispute := func(other testState) bool { return other.result == nil && test.result.MayBeDisputedBy(other.Test) }
		isFinal := test.result != nil && (state.report != nil || !slices.ContainsFunc(state.tests, mayDispute))
		if !isFinal && !isOverdue && state.report == nil {
			break
		}
		if isFinal && !s.run.isPrinted[i] {
			s.run.isPrinted[i] = true
			s.reporter.ReportResult(*test.result)
		}
	}
	if state.report != nil {
		s.reporter.EndDay(*state.report)
	}
	if state.err != nil {
		s.showMessage(state.err.Error())
	}
}
