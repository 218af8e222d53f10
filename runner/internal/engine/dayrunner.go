package engine

import (
	"cmp"
	"context"
	"io"
	"os"
	"slices"

	"aoc/runner/internal/engine/execute"
	"aoc/runner/internal/engine/scheduler"
	"aoc/runner/internal/engine/snapshot"
	"aoc/runner/internal/wire"
	"aoc/runner/internal/workspace"
)

// Listener is notified of the progress of a day.
type Listener interface {
	// ReportStart receives the name of a build or test, and returns the writer for its output.
	ReportStart(name string) io.Writer
	// ReportProgress receives the progress of a running test, from another goroutine.
	ReportProgress(name string, progress execute.Progress)
	ReportResult(Result)
}

// Report is the results of one day.
type Report struct {
	Day
	Results  []Result
	Warnings []workspace.Warning // in addition to Day.Warnings
}

// HasFailure reports whether any result is a failure.
func (r Report) HasFailure() bool {
	return slices.ContainsFunc(r.Results, func(result Result) bool { return result.Status.IsFailure() })
}

// A DayRunner runs the steps of one day for an interactive command. A speculative step
// gives up its job slot after headStart, and finishes in parallel with the later steps.
type DayRunner struct {
	Selection
	Jobs                    int  // steps to run in parallel; 0 runs them sequentially, in order
	SkipAfterExampleFailure bool // a part that fails an example skips the puzzle inputs
	Cache                   CachePolicy
	Terminal                *os.File
	Recorder                *snapshot.Recorder

	OnStart  func(Step, *Task) // sets the task's Output, and optionally OnProgress, Monitor and Limits
	OnResult func(Result)
}

type stepRun struct {
	step    Step
	task    Task
	results []Result
	outcome Outcome

	lateOutput TailBuffer // what a speculative step prints after its head start, if Jobs is 0
}

// RunDay builds a day, and runs its selected steps. It delays a result, and those after it, until no
// other solution can dispute it.
func (d DayRunner) RunDay(ctx context.Context, programs *Programs, cases workspace.Day, listener Listener) Report {
	day := PrepareDay(ctx, programs.BuildIsolated, cases, Task{Limits: d.ResolveInteractiveLimits(cases), Output: listener.ReportStart("building"), Recorder: d.Recorder})
	steps, resultSet := day.SelectSteps(d.Selection), NewResultSet()
	var unfinished []Test
	for _, step := range steps {
		unfinished = append(unfinished, step.Tests...)
	}
	reportedCount := 0
	reportResults := func() {
		for ; reportedCount < len(resultSet.Results); reportedCount++ {
			r := resultSet.Results[reportedCount]
			if slices.ContainsFunc(unfinished, r.MayBeDisputedBy) {
				return
			}
			listener.ReportResult(r)
		}
	}
	var running []Step
	d.OnStart = func(step Step, task *Task) {
		running = append(running, step)
		name := step.Tests[0].Name()
		task.Output = listener.ReportStart(name)
		task.OnProgress = func(progress execute.Progress) { listener.ReportProgress(name, progress) }
	}
	d.OnResult = func(r Result) {
		unfinished = slices.DeleteFunc(unfinished, func(t Test) bool { return t.Name() == r.Name() })
		reportResults()
		running = slices.DeleteFunc(running, func(step Step) bool {
			return slices.ContainsFunc(step.Tests, func(t Test) bool { return t.Name() == r.Name() })
		})
		if len(running) > 0 { // a result ends the display of the current step
			listener.ReportStart(running[len(running)-1].Tests[0].Name())
		}
	}
	report := d.RunSteps(ctx, day, steps, resultSet)
	unfinished = nil // canceled
	reportResults()
	return report
}

// RunSteps adds the results of steps to resultSet. Canceled steps produce no result.
func (d DayRunner) RunSteps(ctx context.Context, day Day, steps []Step, resultSet *ResultSet) Report {
	s := scheduler.Scheduler[*stepRun]{Jobs: max(d.Jobs, 1)}
	s.Execute = func(ctx context.Context, run *stepRun) {
		if run.step.Tests != nil {
			results, outcome := day.RunStep(ctx, run.step, run.task)
			for _, r := range results {
				if r.Status == Timeout && d.isSpeculative(run.step.Tests) {
					r = r.NewUnansweredResult(Pending, r.Diagnostic.FirstLine()+"; the example may not apply to this part")
					r.Inconclusive = true
				}
				if !r.SharesCall {
					r.Output = run.lateOutput.String()
				}
				run.results = append(run.results, r)
			}
			run.outcome = outcome
		}
	}
	runningCount := 0
	s.OnEvent = func(kind scheduler.EventKind, task *scheduler.Task[*stepRun]) {
		run := task.Value
		if kind == scheduler.Starting {
			d.prepareRun(task, day, resultSet, runningCount > 0)
			runningCount++
			return
		}
		runningCount--
		if ctx.Err() == nil {
			slices.SortFunc(run.results, func(a, b Result) int { return cmp.Compare(a.Part, b.Part) })
			for _, r := range resultSet.AddResults(run.results, run.outcome) {
				d.OnResult(r)
			}
		}
	}
	s.Add(d.newTasks(steps)...)
	s.Run(ctx)
	return Report{day, resultSet.Results, resultSet.FindUnreadParams(day.Day, d.Selection)}
}

func (d DayRunner) prepareRun(task *scheduler.Task[*stepRun], day Day, resultSet *ResultSet, hasOverlap bool) {
	run := task.Value
	if d.SkipAfterExampleFailure {
		run.step, run.results = resultSet.SkipBlockedTests(run.step)
	}
	if run.step.Tests != nil {
		run.task = Task{
			Limits: d.ResolveInteractiveLimits(day.Day, run.step.Tests...), Terminal: d.Terminal,
			Cache: d.Cache, Recorder: d.Recorder, Sequential: d.Jobs == 0 && !hasOverlap,
		}
		d.OnStart(run.step, &run.task)
	}
	if d.isSpeculative(run.step.Tests) {
		// The step may overlap with later ones, which get the terminal and the output stream.
		output := &redirectableWriter{target: run.task.Output}
		run.task.Sequential, run.task.Terminal, run.task.Output = false, nil, output
		run.task.OnHeadStartEnd = func() {
			if d.Jobs == 0 {
				output.setTarget(&run.lateOutput)
			}
			task.Detach()
		}
	}
}

// newTasks gives each part of the main solution a group, so that a hang in one does not delay the other.
func (d DayRunner) newTasks(steps []Step) (tasks []*scheduler.Task[*stepRun]) {
	for _, step := range steps {
		task := &scheduler.Task[*stepRun]{Value: &stepRun{step: step}}
		if d.Jobs > 0 && step.Tests[0].Variant == "" {
			task.Group = step.Tests[0].Part
		}
		for _, earlier := range tasks {
			if d.dependsOn(step, earlier.Value.step) {
				task.DependsOn = append(task.DependsOn, earlier)
			}
		}
		tasks = append(tasks, task)
	}
	return tasks
}

// dependsOn reports whether step must wait for earlier: a puzzle input for the examples
// that may fail its part, and a variant for the answer that it is compared with.
func (d DayRunner) dependsOn(step, earlier Step) bool {
	for _, test := range step.Tests {
		for _, e := range earlier.Tests {
			isExample := d.SkipAfterExampleFailure && test.Case.IsPuzzleInput && e.Variant == test.Variant && e.isConfirmedExample()
			isReference := test.Variant != "" && e.Variant == "" && e.Case.Name == test.Case.Name && test.RecordedAnswer() == ""
			if e.Part == test.Part && (isExample || isReference) {
				return true
			}
		}
	}
	return false
}

// A DebugTarget is the test selected for debugging.
type DebugTarget struct {
	Result      // of the search run; only Test is set if no search was needed
	Failed bool // the test was selected because it fails

	resultSet *ResultSet
}

// EvaluateOutcome evaluates another run of the test.
func (t DebugTarget) EvaluateOutcome(out Outcome) Result {
	return t.resultSet.AddResults([]Result{EvaluateOutcome(t.Test, out)}, out)[0]
}

// FindDebugTarget runs the selected tests of every solution until one fails. If none fails, it selects
// by getDebugPriority. It calls onStart before each run, and returns false if no test can run.
func (d Day) FindDebugTarget(ctx context.Context, s Selection, onStart func(Test)) (DebugTarget, bool) {
	s = s.DefaultToAllVariants()
	resultSet := NewResultSet()
	steps := d.listSearchSteps(s)
	if len(steps) == 1 && len(steps[0].Tests) == 1 {
		return DebugTarget{Result: Result{Test: steps[0].Tests[0]}, resultSet: resultSet}, true
	}
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	var passing, failing []Result
	search := DayRunner{Selection: s}
	search.OnStart = func(step Step, task *Task) {
		onStart(step.Tests[0])
		task.Output = io.Discard
		task.Limits.Timeout = cmp.Or(task.Limits.Timeout, s.ResolveBatchLimits(d.Day).Timeout)
	}
	search.OnResult = func(r Result) {
		switch {
		case !s.includesSolution(wire.Solution{Name: r.Variant}):
		case r.Status.IsFailure() && r.Status != Missing && !r.IsGuessed():
			failing = append(failing, r)
			stop()
		default:
			passing = append(passing, r)
		}
	}
	search.RunSteps(ctx, d, steps, resultSet)
	switch {
	case failing != nil:
		return DebugTarget{failing[0], true, resultSet}, true
	case passing != nil:
		best := slices.MaxFunc(passing, func(a, b Result) int { return getDebugPriority(a) - getDebugPriority(b) })
		return DebugTarget{Result: best, resultSet: resultSet}, true
	}
	return DebugTarget{}, false
}

// listSearchSteps returns the runnable steps: examples first, then puzzle inputs by increasing size.
func (d Day) listSearchSteps(s Selection) []Step {
	steps := d.SelectSteps(s)
	if s.Variant != wire.All && s.Variant != wire.Main && steps != nil {
		// Without a recorded answer, a variant is compared with the main solution.
		s.Variant = wire.Main
		isRecorded := func(step Step) bool {
			return !slices.ContainsFunc(step.Tests, func(t Test) bool { return t.RecordedAnswer() == "" })
		}
		steps = append(slices.DeleteFunc(d.SelectSteps(s), isRecorded), steps...)
	}
	steps = slices.DeleteFunc(steps, func(step Step) bool { return step.PrecomputedResult != nil || step.Tests[0].Case.Err != nil })
	getInputSize := func(step Step) int {
		if c := step.Tests[0].Case; c.IsPuzzleInput {
			return len(c.Text)
		}
		return 0
	}
	slices.SortStableFunc(steps, func(a, b Step) int { return getInputSize(a) - getInputSize(b) })
	return steps
}

// getDebugPriority is highest for the test that the user is probably working on: the main solution's
// last implemented part, on a case without a recorded answer.
func getDebugPriority(r Result) (priority int) {
	for _, criterion := range []bool{r.Variant == "", r.Answer != "", r.Part == 2 && r.Answer != "", r.Status == New} {
		priority *= 2
		if criterion {
			priority++
		}
	}
	return priority
}
