// Package sim runs a solution in drawing mode and records what it draws. It also
// compiles a day to WebAssembly for exported pages.
package sim

import (
	"cmp"
	"context"
	"errors"
	"io"
	"slices"
	"sync"
	"time"

	"aoc/runner/internal/build"
	"aoc/runner/internal/diagnostic"
	"aoc/runner/internal/engine"
	"aoc/runner/internal/engine/execute"
	"aoc/runner/internal/engine/snapshot"
	"aoc/runner/internal/puzzle"
	"aoc/runner/internal/sim/layout"
	"aoc/runner/internal/sim/recording"
	"aoc/runner/internal/wire"
	"aoc/runner/internal/workspace"
)

// ErrStopped is a cause for canceling a run, which then has a result with the part's stack.
const ErrStopped execute.StopError = "stopped"

// RunRecording is one run of one part, as it is sent to the page.
type RunRecording struct {
	Result     *engine.Result         `json:"-"`         // nil while the part runs
	Status     *diagnostic.PageResult `json:"status"`    // Result, formatted for display
	Recording  *recording.Recording   `json:"recording"` // nil if the part drew nothing
	Params     map[string]string      `json:"params"`
	Output     []StepOutput           `json:"output"`
	Variant    string                 `json:"variant"`    // the solution that ran: wire.Main or the name of a variant
	Variants   []string               `json:"variants"`   // all solutions that have the part
	Comparison *Comparison            `json:"comparison"` // set in a final result with Selection.Against
}

// Reporter connects a Session to the user interface. All fields are required.
type Reporter struct {
	Output           io.Writer // receives the solution's stdout and stderr
	OnWarnings       func(...workspace.Warning)
	FormatStatus     func(engine.Result) *diagnostic.PageResult
	FormatProgress   func(done, total int64, rate float64) string
	FormatComparison func(RunRecording) string
}

// Session records runs of one day.
type Session struct {
	Workspace *workspace.Workspace
	Day       workspace.Day
	Selection engine.Selection   // its Case and Part are only the initial ones
	Programs  *engine.Programs   // set by OpenPrograms, or shared between sessions
	Recorder  *snapshot.Recorder // optional; receives the dependencies of the runs

	OnSnapshot   func(RunRecording) // optional; receives the drawing so far while a part runs
	OnProgress   func(string)       // optional; receives the formatted calls of runner.ReportProgress
	OnComparison func(RunRecording) // optional; receives each result that has a Comparison

	reporter Reporter
}

// NewSession loads all cases of the day at date, because the page can switch between them.
func NewSession(ws *workspace.Workspace, date puzzle.Date, selection engine.Selection, reporter Reporter) Session {
	s := Session{Workspace: ws, Selection: selection, reporter: reporter}
	s.Day = s.SelectAllCases().LoadDay(ws, date)
	return s
}

// SelectAllCases returns s.Selection without its case filter.
func (s Session) SelectAllCases() engine.Selection {
	all := s.Selection
	all.Case = ""
	all.IncludeShrunk = s.Selection.Case == workspace.Shrunk
	return all
}

// OpenPrograms sets s.Programs from the day's current source. The caller must close it.
func (s *Session) OpenPrograms(ctx context.Context, options build.Options) {
	s.Programs = engine.Open(ctx, s.Workspace, []puzzle.Date{s.Day.Date}, options)
}

// GetInitialPart returns the selected part, which defaults to 1.
func (s Session) GetInitialPart() int { return cmp.Or(s.Selection.Part, 1) }

// FindCase returns the case called name. It falls back to the default account's
// input, then to the first non-empty case, then to the first case.
func (s Session) FindCase(name string) (c workspace.Case, found bool) {
	for _, matches := range []func(workspace.Case) bool{
		func(c workspace.Case) bool { return c.Name == name },
		func(c workspace.Case) bool { return c.Name == workspace.DefaultInput && c.Text != "" },
		func(c workspace.Case) bool { return c.Text != "" },
		func(workspace.Case) bool { return true },
	} {
		if i := slices.IndexFunc(s.Day.Cases, matches); i >= 0 {
			return s.Day.Cases[i], true
		}
	}
	return c, false
}

// RecordPart runs part on c with each selected solution until one draws or ctx is canceled.
// If no solution draws, the result is that of the first.
func (s Session) RecordPart(ctx context.Context, c workspace.Case, part int) (run RunRecording, err error) {
	day := engine.PrepareDay(ctx, s.Programs.BuildShared, s.Day, s.newTask(s.reporter.Output))
	day.Cases = []workspace.Case{c}
	selection := s.Selection.DefaultToAllVariants()
	selection.Case, selection.Part = c.Name, part

	steps, resultSet := day.SelectSteps(selection), engine.NewResultSet()
	if selection.Against != "" && len(steps) > 0 {
		run, err = s.recordComparison(ctx, day, steps, resultSet)
	} else {
		run = s.recordFirstDrawing(ctx, day, steps, resultSet)
	}
	if run.Result == nil {
		run.Variants = listSolutionNames(day, part)
		return run, cmp.Or(err, ctx.Err(), selection.ExplainEmptySelection(s.Workspace, day))
	}
	s.reporter.OnWarnings(resultSet.FindUnreadParams(day.Day, selection)...)
	if run.Comparison != nil && s.OnComparison != nil {
		s.OnComparison(run)
	}
	return run, nil
}

func (s Session) newTask(output io.Writer) engine.Task {
	return engine.Task{Extra: wire.Extra{Mode: wire.Draw}, Limits: s.Selection.ResolveBatchLimits(s.Day), Output: output, Recorder: s.Recorder}
}

func listSolutionNames(day engine.Day, part int) (names []string) {
	for _, solution := range day.Solutions {
		if solution.HasPart(part) {
			names = append(names, cmp.Or(solution.Name, wire.Main))
		}
	}
	return names
}

func (s Session) recordFirstDrawing(ctx context.Context, day engine.Day, steps []engine.Step, resultSet *engine.ResultSet) (first RunRecording) {
	for i, step := range steps {
		run := s.recordStep(ctx, day, step, resultSet)
		if run.Recording != nil || ctx.Err() != nil {
			return run
		}
		if i == 0 {
			first = run
		}
	}
	return first
}

// recordStep runs one solution. The Result is nil if ctx is canceled by a cause other than ErrStopped.
func (s Session) recordStep(ctx context.Context, day engine.Day, step engine.Step, resultSet *engine.ResultSet) RunRecording {
	test, recorder, output := step.Tests[0], recording.NewRecorder(), &outputLog{terminal: s.reporter.Output}
	task := s.newTask(output)
	task.OnDraw = recorder.AddMessage
	task.OnRestart = func() {
		recorder.Reset()
		output.reset()
	}
	if s.OnProgress != nil {
		task.OnProgress = func(p execute.Progress) { s.OnProgress(s.reporter.FormatProgress(p.Done, p.Total, p.Rate)) }
	}
	takeSnapshot := func() RunRecording {
		return RunRecording{
			Recording: recorder.Snapshot(), Output: output.listSteps(), Params: test.Case.Params,
			Variant: cmp.Or(test.Variant, wire.Main), Variants: listSolutionNames(day, test.Part),
		}
	}
	stopSnapshots := s.startSnapshots(takeSnapshot)
	results, outcome := day.RunStep(ctx, step, task)
	stopSnapshots()
	results = resultSet.AddResults(results, outcome)
	if len(results) == 0 && errors.Is(context.Cause(ctx), ErrStopped) {
		results = []engine.Result{evaluateStop(test, cmp.Or(outcome.Err, day.BuildErr))}
	}
	run := takeSnapshot()
	if len(results) > 0 {
		run.Result, run.Status = &results[0], s.reporter.FormatStatus(results[0])
	}
	if run.Recording != nil {
		layout.PositionNodes(run.Recording)
	}
	return run
}

// evaluateStop returns the result of a stopped test. err has the stack if a process was running.
func evaluateStop(test engine.Test, err error) engine.Result {
	if !errors.Is(err, ErrStopped) {
		err = ErrStopped
	}
	return engine.EvaluateOutcome(test, engine.Outcome{Err: err})
}

// startSnapshots calls s.OnSnapshot until stop returns. Doubling the delay keeps the total cost low.
func (s Session) startSnapshots(takeSnapshot func() RunRecording) (stop func()) {
	done := make(chan struct{})
	var sending sync.WaitGroup
	sending.Go(func() {
		for delay := 700 * time.Millisecond; s.OnSnapshot != nil; delay *= 2 {
			select {
			case <-done:
				return
			case <-time.After(delay):
			}
			partial := takeSnapshot()
			s.OnSnapshot(partial)
			if partial.Recording != nil && partial.Recording.TruncationReason != "" { // later snapshots would be identical
				return
			}
		}
	})
	return func() {
		close(done)
		sending.Wait()
	}
}
