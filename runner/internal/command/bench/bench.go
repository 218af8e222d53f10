// Package bench implements aoc bench, which times parts, compares them with saved
// baselines or another solution, and writes profiles.
//
// Each sample comes from a separate process, because times vary more between processes
// than within one. A process times its first call and then, if later calls do the same
// work, the mean of as many calls as fit in its budget.
package bench

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"time"

	"github.com/google/pprof/profile"

	"aoc/runner/internal/build"
	"aoc/runner/internal/command"
	"aoc/runner/internal/engine"
	"aoc/runner/internal/puzzle"
	"aoc/runner/internal/report"
	"aoc/runner/internal/wire"
	"aoc/runner/internal/workspace"
)

// DefaultBudget is the default of Options.Budget.
const DefaultBudget = 500 * time.Millisecond

// Options configures Run.
type Options struct {
	Workspace *workspace.Workspace
	Dates     []puzzle.Date
	Selection engine.Selection
	Budget    time.Duration // the time to spend on each part
	Console   *report.Console

	JSON, Benchstat bool // replace the table; at most one may be set
	SaveBaselines   bool
	UpdateReadme    bool
	ProfileFiles    map[wire.Mode]string // the output path for each requested kind of profile
}

// A timing is the measurements of one part of one solution.
type timing struct {
	engine.Result                 // of the first run, or of the run that failed
	samples         []wire.Sample // per-call costs; nil if the part has no time of its own
	firstCalls      []wire.Sample
	firstCallReason string    // why samples are of first calls; "" if they are of repeated calls
	baseline        sampleSet // empty if none is saved
	reference       string    // the solution that this one is compared with: wire.Main, or that of --against
	toReference     comparison
	firstRun        engine.Outcome
}

func (t timing) getSolutionName() string { return cmp.Or(t.Variant, wire.Main) }

func (t timing) isTimeable() bool { return t.Status.IsSuccess() && !t.SharesCall }

func (t timing) isSteadyState() bool { return t.samples != nil && t.firstCallReason == "" }

func (t timing) getSampleSet() sampleSet {
	if t.isSteadyState() {
		return sampleSet{IsSteadyState: true, Samples: t.samples, FirstCalls: t.firstCalls}
	}
	return sampleSet{Samples: t.samples}
}

// benchmark is the state of Run.
type benchmark struct {
	Options
	programs         *engine.Programs
	coveragePrograms *engine.Programs // instrumented with coverage counters; opened on first use
	profileSet       profileSet
	dayTotals        []dayTotal // of the days printed so far
}

// Run times o.Dates sequentially, and prints and saves each day as it finishes. A write
// error does not stop later days. Run returns command.ErrFailed if a part fails.
func Run(ctx context.Context, o Options) (err error) {
	b := &benchmark{Options: o, programs: engine.Open(ctx, o.Workspace, o.Dates, build.Options{Profile: len(o.ProfileFiles) > 0})}
	b.profileSet.profiles = map[wire.Mode][]*profile.Profile{}
	defer b.closePrograms()
	defer func() { err = cmp.Or(b.saveProfiles(), err) }()

	var day engine.Day
	var all []timing
	var referenceErrs []error // of the days that cannot be compared with Selection.Against
	for _, date := range o.Dates {
		day = b.prepareDay(ctx, date)
		timings, referenceErr := b.timeDay(ctx, day)
		if ctx.Err() != nil {
			return ctx.Err()
		}
		if referenceErr != nil && len(o.Dates) > 1 {
			referenceErr = fmt.Errorf("%v is skipped: %w", date, referenceErr)
		}
		if referenceErr != nil {
			referenceErrs = append(referenceErrs, referenceErr)
		}
		if timings != nil {
			err = errors.Join(err, b.printAndSaveDay(day, timings))
			all = append(all, timings...)
		}
	}
	o.Console.Status.Clear()
	if all == nil {
		return cmp.Or(cmp.Or(referenceErrs...), o.Selection.ExplainEmptySelection(o.Workspace, day))
	}
	for _, referenceErr := range referenceErrs {
		o.Console.Warnings.Printf("%v", referenceErr)
	}
	if !o.JSON && !o.Benchstat {
		b.printSummary()
	}
	if o.UpdateReadme {
		err = errors.Join(err, updateReadme(o.Workspace, all))
	}
	if err == nil && slices.ContainsFunc(all, func(t timing) bool { return !t.Status.IsSuccess() || t.IsDisputed() }) {
		return command.ErrFailed
	}
	return err
}

func (b *benchmark) closePrograms() {
	b.programs.Close()
	if b.coveragePrograms != nil {
		b.coveragePrograms.Close()
	}
}

func (b *benchmark) printAndSaveDay(day engine.Day, timings []timing) error {
	if b.Selection.Against == "" {
		if err := attachBaselines(b.Workspace, day.Date, timings); err != nil {
			b.Console.Warnings.Printf("%v", err)
		}
	}
	b.Console.Status.Clear()
	b.printDay(timings)
	b.warnAboutRepeatedCalls(timings)
	if b.SaveBaselines {
		return saveBaselines(b.Workspace, day.Date, timings)
	}
	return nil
}

func (b *benchmark) prepareDay(ctx context.Context, date puzzle.Date) engine.Day {
	b.Console.Status.Start(fmt.Sprint("timing ", date))
	cases := b.Selection.LoadDay(b.Workspace, date)
	b.Console.Warnings.Add(cases.Warnings...)
	return engine.PrepareDay(ctx, b.programs.BuildIsolated, cases, b.newTask(cases, wire.Measure))
}

// timeDay times each selected part of each solution of day. Only Selection.Against can cause an error.
func (b *benchmark) timeDay(ctx context.Context, day engine.Day) ([]timing, error) {
	if b.Selection.Against != "" && day.BuildErr == nil {
		comparison, err := b.programs.PrepareComparison(ctx, day, b.Selection, b.newTask(day.Day, wire.Measure))
		if err != nil {
			return nil, err
		}
		return b.timeComparison(ctx, comparison)
	}
	steps := selectPreferredSteps(day.SelectSteps(b.Selection.DefaultToAllVariants()))
	b.collectProfiles(ctx, day, steps)
	timings := b.runFirstCalls(ctx, day, steps)
	for i, t := range timings {
		if t.isTimeable() {
			b.collectSamples(ctx, day, []*timing{&timings[i]})
		}
	}
	compareSolutions(timings, "")
	return timings, nil
}

// runFirstCalls runs each of steps once, and returns timings without samples.
func (b *benchmark) runFirstCalls(ctx context.Context, day engine.Day, steps []engine.Step) (timings []timing) {
	resultSet := engine.NewResultSet()
	for _, step := range steps {
		results, outcome := day.RunStep(ctx, step, b.newTask(day.Day, wire.Measure))
		for range resultSet.AddResults(results, outcome) {
			timings = append(timings, timing{firstRun: outcome})
		}
	}
	for i, r := range resultSet.Results { // a later result may have disputed an earlier one
		timings[i].Result = r
	}
	b.Console.Warnings.Add(resultSet.FindUnreadParams(day.Day, b.Selection)...)
	return timings
}

func (b *benchmark) newTask(day workspace.Day, mode wire.Mode) engine.Task {
	return engine.Task{Extra: wire.Extra{Mode: mode}, Limits: b.Selection.ResolveBatchLimits(day), Output: io.Discard, Sequential: true}
}

// selectPreferredSteps keeps, for each part of each solution, the step whose case ranks highest.
func selectPreferredSteps(steps []engine.Step) (selected []engine.Step) {
	type solutionPart struct {
		variant string
		part    int
	}
	slices.SortStableFunc(steps, func(a, b engine.Step) int { return rankCase(b.Tests[0].Case) - rankCase(a.Tests[0].Case) })
	seen := map[solutionPart]bool{}
	for _, step := range steps {
		step.Tests = slices.DeleteFunc(step.Tests, func(t engine.Test) bool { return seen[solutionPart{t.Variant, t.Part}] })
		for _, t := range step.Tests {
			seen[solutionPart{t.Variant, t.Part}] = true
		}
		if len(step.Tests) > 0 {
			selected = append(selected, step)
		}
	}
	slices.SortStableFunc(selected, func(a, b engine.Step) int {
		return cmp.Or(cmp.Compare(a.Tests[0].Variant, b.Tests[0].Variant), a.Tests[0].Part-b.Tests[0].Part)
	})
	return selected
}

// rankCase ranks the default account's input highest, a guessed example lowest, and other cases by size.
func rankCase(c workspace.Case) int {
	switch {
	case c.Name == workspace.DefaultInput && c.Text != "":
		return 2 * puzzle.MaxInput
	case c.IsGuessed():
		return -1
	}
	return len(c.Text)
}

// compareSolutions compares each other solution with the variant reference. If either solution computes both
// parts in one call, it compares their totals over both parts.
func compareSolutions(timings []timing, reference string) {
	sumSamples := func(variant, caseName string, parts []int) (sum sampleSet) {
		for _, part := range parts {
			i := slices.IndexFunc(timings, func(t timing) bool { return t.Variant == variant && t.Part == part && t.Case.Name == caseName })
			switch {
			case i < 0 || !timings[i].Status.IsSuccess() || timings[i].samples == nil && timings[i].IsDisputed():
				return sampleSet{}
			case sum.Samples == nil:
				sum = timings[i].getSampleSet()
			case timings[i].samples != nil:
				sum = addSampleSets(sum, timings[i].getSampleSet())
			}
		}
		return sum
	}
	for i, t := range timings {
		parts := []int{t.Part}
		if slices.ContainsFunc(timings, func(o timing) bool { return o.SharesCall && (o.Variant == reference || o.Variant == t.Variant) }) {
			parts = []int{1, 2}
		}
		if t.Variant != reference && t.samples != nil {
			timings[i].reference = cmp.Or(reference, wire.Main)
			timings[i].toReference = compareSampleSets(allPhases, sumSamples(reference, t.Case.Name, parts), sumSamples(t.Variant, t.Case.Name, parts))
		}
	}
}
