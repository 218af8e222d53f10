// Package verify checks many days in parallel.
//
// It stores how long each step took, and the snapshot of each day that passed, so
// that the next run can start the slowest steps first and skip unchanged days.
package verify

import (
	"context"
	"fmt"
	"maps"
	"path/filepath"
	"runtime"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"aoc/runner/internal/build"
	"aoc/runner/internal/engine"
	"aoc/runner/internal/engine/scheduler"
	"aoc/runner/internal/engine/snapshot"
	"aoc/runner/internal/puzzle"
	"aoc/runner/internal/store"
	"aoc/runner/internal/workspace"
)

// Request specifies the days and cases to verify.
type Request struct {
	Workspace *workspace.Workspace
	Dates     []puzzle.Date
	Selection engine.Selection
	Options   build.Options

	Cache         engine.CachePolicy
	Count         int                // the number of runs of each step; 0 means 1
	FailuresFirst bool               // start with the days that failed last time
	Recorder      *snapshot.Recorder // optional; receives the dependencies of all days, also the skipped ones
}

// A Verifier runs a request once.
type Verifier struct {
	Request
	programs *engine.Programs
	checks   []*dayCheck
	scope    string // the selection, build options and count; a pass is valid only for the same scope
}

// Open reads the days. The caller must close the result.
func (r Request) Open(ctx context.Context) *Verifier {
	r.Selection = r.Selection.DefaultToAllVariants()
	v := &Verifier{Request: r, programs: engine.Open(ctx, r.Workspace, r.Dates, r.Options), scope: fmt.Sprint(r.Selection, r.Options, max(r.Count, 1))}
	history := readHistory(r.Workspace.Root)
	var reading errgroup.Group
	reading.SetLimit(runtime.GOMAXPROCS(0))
	for index, date := range r.Dates {
		c := &dayCheck{Verifier: v, index: index, history: history[date], recorder: &snapshot.Recorder{Parent: r.Recorder}}
		v.checks = append(v.checks, c)
		reading.Go(func() error {
			c.cases = r.Selection.LoadDay(r.Workspace, date)
			c.hasFailed = engine.GetFailureMarker(c.cases).IsSet()
			c.declared, _ = v.programs.TakeSnapshot(ctx, c.cases)
			c.recorder.Add(c.declared)
			return nil
		})
	}
	_ = reading.Wait()
	return v
}

// Close releases the days' executables.
func (v *Verifier) Close() { v.programs.Close() }

// A Decision records whether a day is skipped, and the reason.
type Decision struct {
	puzzle.Date
	Skipped bool
	Reason  string
}

// SkipUnchanged removes the days whose last pass is current.
func (v *Verifier) SkipUnchanged() (decisions []Decision) {
	v.checks = slices.DeleteFunc(v.checks, func(c *dayCheck) bool {
		reason, skipped := c.checkLastPass()
		decisions = append(decisions, Decision{c.cases.Date, skipped, reason})
		if skipped && v.Recorder != nil {
			v.Recorder.Add(c.history.Passes[v.scope])
		}
		return skipped
	})
	return decisions
}

// ListDates returns the days that have not been skipped.
func (v *Verifier) ListDates() (dates []puzzle.Date) {
	for _, c := range v.checks {
		dates = append(dates, c.cases.Date)
	}
	return dates
}

// Run checks the days with up to jobs steps in parallel, and calls onReport for each
// day as it finishes. If ctx ends, the days in progress are not reported.
func (v *Verifier) Run(ctx context.Context, jobs int, onReport func(engine.Report)) {
	v.programs.SetSharedDates(v.ListDates())
	prebuildYear := v.newPrebuilds(ctx)
	var finished []*dayCheck
	s := scheduler.Scheduler[job]{Jobs: jobs}
	s.Execute = func(_ context.Context, j job) { // builds outlive the job that starts them
		if j.step == nil {
			prebuildYear[j.cases.Year]()
			j.prepareSteps(ctx)
		} else {
			j.runStep(ctx, j.step)
		}
	}
	s.OnEvent = func(kind scheduler.EventKind, task *scheduler.Task[job]) {
		j := task.Value
		if kind != scheduler.Finished || ctx.Err() != nil {
			return
		}
		if j.step == nil {
			s.Add(j.newStepTasks()...)
		}
		if j.finishedCount++; j.finishedCount > len(j.steps) {
			finished = append(finished, j.dayCheck)
			onReport(j.buildReport())
		}
	}
	for _, c := range v.checks {
		s.Add(c.newTask(nil, c.history.getLongestTime()))
	}
	s.Run(ctx)
	v.writeHistory(finished)
}

// newPrebuilds returns, for each year, a function that builds its days once.
func (v *Verifier) newPrebuilds(ctx context.Context) map[int]func() {
	datesByYear := map[int][]puzzle.Date{}
	for _, date := range v.ListDates() {
		datesByYear[date.Year] = append(datesByYear[date.Year], date)
	}
	prebuilds := map[int]func(){}
	for year, dates := range datesByYear {
		prebuilds[year] = sync.OnceFunc(func() { v.programs.Prebuild(ctx, dates) })
	}
	return prebuilds
}

// OrderReports returns a function that accepts the reports of dates in any order, and calls next in
// the order of dates.
func OrderReports(dates []puzzle.Date, next func(engine.Report)) func(engine.Report) {
	pending := map[puzzle.Date]engine.Report{}
	return func(report engine.Report) {
		pending[report.Date] = report
		for len(dates) > 0 {
			report, found := pending[dates[0]]
			if !found {
				return
			}
			next(report)
			dates = dates[1:]
		}
	}
}

// dayHistory is the cached data from earlier runs of a day. Without it, every day runs, in date order.
type dayHistory struct {
	Passes map[string]snapshot.Snapshot // the last one for each scope
	Times  map[string]time.Duration     // of each step, by the name of its first test
}

func (h dayHistory) getStepTime(step engine.Step) time.Duration {
	if step.PrecomputedResult != nil {
		return 0
	}
	return h.Times[step.Tests[0].Name()]
}

func (h dayHistory) getLongestTime() (longest time.Duration) {
	for _, elapsed := range h.Times {
		longest = max(longest, elapsed)
	}
	return longest
}

// checkLastPass reports whether the last pass in c.scope is still current, with the reason.
func (c *dayCheck) checkLastPass() (reason string, isCurrent bool) {
	pass, found := c.history.Passes[c.scope]
	switch {
	case c.hasFailed:
		return "it failed last time", false
	case !found:
		return "it has not passed with these flags", false
	case pass.Incomplete != "":
		return pass.Incomplete, false
	}
	switch changed := pass.FindChanges(c.declared); len(changed) {
	case 0:
		return fmt.Sprintf("none of its %d dependencies has changed since it passed", len(pass.States)), true
	case 1:
		return fmt.Sprint(changed[0], " changed"), false
	default:
		return fmt.Sprintf("%v and %d more changed", changed[0], len(changed)-1), false
	}
}

// getHistoryPath returns "" if there is no cache directory.
func getHistoryPath(root string) string {
	if store.CacheDir() == "" {
		return ""
	}
	return filepath.Join(store.CacheDir(), "verified", store.ComputeDigest(root))
}

func readHistory(root string) (history map[puzzle.Date]dayHistory) {
	if !store.ReadCacheEntry(getHistoryPath(root), &history) || history == nil {
		return map[puzzle.Date]dayHistory{}
	}
	return history
}

func (v *Verifier) writeHistory(checks []*dayCheck) {
	path := getHistoryPath(v.Workspace.Root)
	if len(checks) == 0 || path == "" {
		return
	}
	history := readHistory(v.Workspace.Root) // another process may have added to it
	for _, c := range checks {
		entry := dayHistory{Passes: map[string]snapshot.Snapshot{}, Times: map[string]time.Duration{}}
		marker := engine.GetFailureMarker(c.cases)
		hasFailure := c.report.HasFailure() || c.needsIsolation.Load() // a flaky part can pass its second run
		switch {
		case hasFailure:
		case !marker.IsSet():
			maps.Copy(entry.Passes, history[c.cases.Date].Passes)
		default:
			defer marker.Clear() // after the passes that it invalidates are removed from the file
		}
		// A day without a recorded answer has neither passed nor failed.
		if !hasFailure && slices.ContainsFunc(c.report.Results, func(r engine.Result) bool { return r.Status == engine.Pass }) {
			entry.Passes[v.scope] = c.recorder.Snapshot()
		}
		maps.Copy(entry.Times, history[c.cases.Date].Times)
		for _, step := range c.steps {
			if step.PrecomputedResult == nil && !step.outcome.Cached {
				entry.Times[step.Tests[0].Name()] = step.outcome.Elapsed
			}
		}
		history[c.cases.Date] = entry
	}
	if store.MakeDirectory(filepath.Dir(path), store.Private) == nil {
		store.WriteCacheEntry(path, history)
	}
}
