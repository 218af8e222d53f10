package sim

import (
	"cmp"
	"context"
	"errors"
	"io"
	"slices"
	"sync"

	"aoc/runner/internal/build"
	"aoc/runner/internal/engine"
	"aoc/runner/internal/sim/recording"
	"aoc/runner/internal/wire"
)

// Comparison compares a run with that of the solution that Selection.Against names.
type Comparison struct {
	recording.Comparison              // zero if either run drew nothing
	Reference            RunRecording `json:"reference"`
	Summary              string       `json:"summary"` // one line
}

// CheckReference returns an error if s.Selection.Against is neither a solution nor a revision.
func (s Session) CheckReference(ctx context.Context) error {
	s.OpenPrograms(ctx, build.Options{})
	defer s.Programs.Close()
	day := engine.PrepareDay(ctx, s.Programs.BuildShared, s.Day, s.newTask(io.Discard))
	if _, found := day.FindSolution(s.Selection.Against); found {
		return nil
	}
	_, err := s.Programs.PrepareComparison(ctx, day, s.Selection, s.newTask(io.Discard))
	if _, isUnknown := errors.AsType[engine.UnknownReferenceError](err); isUnknown {
		return err
	}
	return nil // the page shows any other error, until a save fixes it
}

// recordComparison runs the first of steps that draws, and the reference. They run in parallel, so
// that both have a drawing if the user stops an endless one.
func (s Session) recordComparison(ctx context.Context, day engine.Day, steps []engine.Step, resultSet *engine.ResultSet) (RunRecording, error) {
	step := s.findSubject(ctx, day, steps)
	if step.PrecomputedResult != nil || ctx.Err() != nil {
		return s.recordStep(ctx, day, step, resultSet), nil
	}
	test, selection := step.Tests[0], s.Selection
	selection.Variant = test.Variant
	solutions, err := s.Programs.PrepareComparison(ctx, day, selection, s.newTask(io.Discard))
	if err != nil {
		return RunRecording{}, err
	}
	var comparison Comparison
	var running sync.WaitGroup
	running.Go(func() {
		silent := s
		silent.OnSnapshot, silent.OnProgress, silent.reporter.Output = nil, nil, io.Discard
		comparison.Reference = silent.recordStep(ctx, solutions.Day, solutions.NewStep(test.Case, solutions.Reference, test.Part), engine.NewResultSet())
	})
	run := s.recordStep(ctx, day, step, resultSet)
	running.Wait()
	reference := &comparison.Reference
	if run.Result == nil || reference.Result == nil {
		return RunRecording{}, ctx.Err()
	}
	s.markDispute(&run, reference)
	if run.Recording != nil && reference.Recording != nil {
		comparison.Comparison = recording.Compare(run.Recording, reference.Recording, run.Result.Answer != "" && reference.Result.Answer != "")
	}
	reference.Output, run.Comparison = nil, &comparison
	comparison.Summary = s.reporter.FormatComparison(run)
	return run, nil
}

// markDispute shows each run's answer in the other's status, if they differ and no recorded answer decides.
func (s Session) markDispute(a, b *RunRecording) {
	if a.Result.Variant == "" { // a ResultSet fails a variant that follows the main solution
		a, b = b, a
	}
	results := engine.NewResultSet().AddResults([]engine.Result{*a.Result, *b.Result}, engine.Outcome{})
	for i, run := range []*RunRecording{a, b} {
		run.Result, run.Status = &results[i], s.reporter.FormatStatus(results[i])
	}
}

// findSubject returns the first of steps that draws, or else the first. It skips the reference,
// unless there is no other step. Each candidate runs only until it starts to draw.
func (s Session) findSubject(ctx context.Context, day engine.Day, steps []engine.Step) engine.Step {
	isReference := func(step engine.Step) bool { return cmp.Or(step.Tests[0].Variant, wire.Main) == s.Selection.Against }
	if len(steps) > 1 {
		steps = slices.DeleteFunc(slices.Clone(steps), isReference)
	}
	for _, step := range steps {
		if len(steps) == 1 || s.startsDrawing(ctx, day, step) {
			return step
		}
	}
	return steps[0]
}

// startsDrawing also returns true if ctx is canceled.
func (s Session) startsDrawing(ctx context.Context, day engine.Day, step engine.Step) bool {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	recorder, task := recording.NewRecorder(), s.newTask(io.Discard)
	task.OnDraw = func(m wire.Message) {
		if recorder.AddMessage(m); ctx.Err() == nil && recorder.Snapshot() != nil {
			cancel()
		}
	}
	day.RunStep(ctx, step, task)
	return ctx.Err() != nil
}
