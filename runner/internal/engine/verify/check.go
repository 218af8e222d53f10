package verify

import (
	"context"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"aoc/runner/internal/engine"
	"aoc/runner/internal/engine/scheduler"
	"aoc/runner/internal/engine/snapshot"
	"aoc/runner/internal/workspace"
)

// A dayCheck verifies one day under the limits of aoc.yaml. It skips guessed examples and pending
// parts, and keeps the output of failures.
type dayCheck struct {
	*Verifier
	index     int // in the order of dates
	cases     workspace.Day
	history   dayHistory
	hasFailed bool // in any command, since it last passed
	declared  snapshot.Snapshot
	recorder  *snapshot.Recorder

	shared         preparedDay
	getIsolated    func() preparedDay // another day in a shared worker may be the cause of a failure
	needsIsolation atomic.Bool
	steps          []*stepRun
	finishedCount  int // of its scheduler jobs
	report         engine.Report
}

type preparedDay struct {
	engine.Day
	initOutput string
}

type stepRun struct {
	engine.Step
	results []engine.Result
	outcome engine.Outcome
}

// A job is a task in the scheduler. Without a step, it builds the day.
type job struct {
	*dayCheck
	step *stepRun
}

// durationBucket is the smallest difference in time that affects the order. Quicker
// jobs run by date, so that their days can be reported as they finish.
const durationBucket = 20 * time.Millisecond

// newTask gives slow jobs a high priority, since one that starts last would run alone.
func (c *dayCheck) newTask(step *stepRun, expectedTime time.Duration) *scheduler.Task[job] {
	priority := int64(expectedTime/durationBucket)*int64(len(c.Dates)) - int64(c.index)
	if c.FailuresFirst && c.hasFailed {
		priority += 1 << 60
	}
	return &scheduler.Task[job]{Value: job{c, step}, Priority: priority}
}

func (c *dayCheck) newStepTasks() (tasks []*scheduler.Task[job]) {
	for _, step := range c.steps {
		tasks = append(tasks, c.newTask(step, c.history.getStepTime(step.Step)))
	}
	return tasks
}

// prepareSteps builds the day and lists its steps.
func (c *dayCheck) prepareSteps(ctx context.Context) {
	c.getIsolated = sync.OnceValue(func() preparedDay { return c.buildDay(ctx, c.programs.BuildIsolated) })
	c.shared = c.buildDay(ctx, c.programs.BuildShared)
	if c.shared.BuildErr != nil && c.shared.IsShared() {
		c.shared = c.getIsolated()
	}
	for _, step := range c.shared.SelectSteps(c.Selection) {
		step.Tests = slices.DeleteFunc(step.Tests, c.isSkipped)
		if len(step.Tests) > 0 || step.PrecomputedResult != nil && step.PrecomputedResult.IsBuildFailure {
			c.steps = append(c.steps, &stepRun{Step: step})
		}
	}
}

func (c *dayCheck) isSkipped(r engine.Test) bool {
	return r.IsGuessed() && (c.Selection.Case == "" || c.Selection.Part == 0)
}

func (c *dayCheck) newSolveTask(output *engine.TailBuffer) engine.Task {
	return engine.Task{Limits: c.Selection.ResolveBatchLimits(c.cases), Output: output, Cache: c.Cache, Recorder: c.recorder}
}

func (c *dayCheck) buildDay(ctx context.Context, source engine.BuildFunc) preparedDay {
	var output engine.TailBuffer
	day := engine.PrepareDay(ctx, source, c.cases, c.newSolveTask(&output))
	return preparedDay{day, output.String()}
}

func (c *dayCheck) runStep(ctx context.Context, step *stepRun) {
	day := c.shared
	if c.needsIsolation.Load() {
		day = c.getIsolated()
	}
	c.runStepInProgram(ctx, day, step)
	if step.PrecomputedResult != nil {
		return
	}
	if day.IsShared() && slices.ContainsFunc(step.results, isFailure) {
		c.needsIsolation.Store(true)
		day = c.getIsolated()
		c.runStepInProgram(ctx, day, step)
	}
	day.RepeatStep(ctx, step.results, c.newSolveTask(nil), func(runCount int) bool { return runCount < c.Count })
}

func isFailure(r engine.Result) bool { return r.Status.IsFailure() }

func (c *dayCheck) runStepInProgram(ctx context.Context, day preparedDay, step *stepRun) {
	var output engine.TailBuffer
	step.results, step.outcome = day.RunStep(ctx, step.Step, c.newSolveTask(&output))
	for i, r := range step.results {
		switch {
		case r.IsBuildFailure:
			step.results[i].Output = day.initOutput
		case isFailure(r):
			step.results[i].Output = output.String()
		}
	}
}

// buildReport lists the results in step order, regardless of completion order.
func (c *dayCheck) buildReport() engine.Report {
	resultSet := engine.NewResultSet()
	for _, step := range c.steps {
		resultSet.AddResults(step.results, step.outcome)
	}
	c.report = engine.Report{Day: c.shared.Day, Warnings: resultSet.FindUnreadParams(c.cases, c.Selection)}
	c.report.Results = slices.DeleteFunc(resultSet.Results, func(r engine.Result) bool { return r.Status == engine.Pending })
	c.report.MarkFailure(c.report.Results) // RunStep does not compare a variant with the main solution
	return c.report
}
