package bench

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/google/pprof/profile"

	"aoc/runner/internal/diagnostic"
	"aoc/runner/internal/engine"
	"aoc/runner/internal/report"
	"aoc/runner/internal/store"
	"aoc/runner/internal/wire"
)

// profileSet is the profiles of one solution's parts.
type profileSet struct {
	profiles map[wire.Mode][]*profile.Profile
	layout   diagnostic.SourceLayout
	err      error
}

// collectProfiles runs the first solution's steps under each requested profiler. They run before
// the timing, which a slow part would never finish. A step that times out keeps that result.
func (b *benchmark) collectProfiles(ctx context.Context, day engine.Day, steps []engine.Step) {
	modes := slices.Sorted(maps.Keys(b.ProfileFiles))
	for i, step := range steps {
		if modes == nil || step.PrecomputedResult != nil || step.Tests[0].Variant != steps[0].Tests[0].Variant {
			continue
		}
		if !day.Program.Capabilities().CanMeasure {
			b.profileSet.err = errors.New("a standalone program cannot be profiled: register the day with runner.Register, or press l in aoc watch")
			return
		}
		b.Console.Status.Start("profiling " + step.Tests[0].Name() + "; Ctrl-C stops and writes the profile")
		results, outcomes := make([]engine.Result, len(modes)), make([]engine.Outcome, len(modes))
		var running sync.WaitGroup
		for j, mode := range modes { // in parallel, so that Ctrl-C leaves both profiles
			running.Go(func() { results[j], outcomes[j] = b.runProfiler(ctx, day, step, mode) })
		}
		running.Wait()
		b.Console.Status.Start(fmt.Sprint("timing ", day.Date))
		for j, mode := range modes {
			if p, err := profile.ParseData(outcomes[j].Profile); err == nil {
				b.profileSet.profiles[mode] = append(b.profileSet.profiles[mode], p)
			} else if ctx.Err() == nil && results[j].Status == engine.Error {
				b.Console.Warnings.Printf("%s is missing from %s: %s", results[j].Name(), b.ProfileFiles[mode], results[j].Diagnostic.FirstLine())
			}
		}
		b.profileSet.layout = day.ReadSourceLayout()
		if results[0].Status == engine.Timeout {
			steps[i].PrecomputedResult = &results[0]
		}
	}
}

func (b *benchmark) runProfiler(ctx context.Context, day engine.Day, step engine.Step, mode wire.Mode) (engine.Result, engine.Outcome) {
	task := b.newTask(day.Day, mode)
	task.Sequential = false
	if mode == wire.CPUProfile {
		// The profiler takes only 100 samples per second, so a short part is repeated.
		task.Extra.Budget = min(max(b.Budget, time.Second), task.Limits.Timeout/2)
	}
	result, outcome := day.RunTest(ctx, step.Tests[0], task)
	if outcome.Err != nil && outcome.First.Calls > 0 && ctx.Err() == nil { // a repeated call failed
		task.Extra.Budget = 0
		return day.RunTest(ctx, step.Tests[0], task)
	}
	return result, outcome
}

// warnAboutRepeatedCalls warns if the calls in a CPU profile may do other work than a single call.
func (b *benchmark) warnAboutRepeatedCalls(timings []timing) {
	for _, t := range timings {
		if b.ProfileFiles[wire.CPUProfile] != "" && t.Variant == timings[0].Variant && !slices.Contains([]string{"", reasonSlow, reasonStandalone}, t.firstCallReason) {
			b.Console.Warnings.Printf("part %d is profiled over repeated calls, but %s", t.Part, t.firstCallReason)
		}
	}
}

// saveProfiles writes the merged profile of each mode, and logs its hottest lines.
func (b *benchmark) saveProfiles() error {
	b.Console.Status.Clear()
	for _, mode := range slices.Sorted(maps.Keys(b.profileSet.profiles)) {
		merged, err := profile.Merge(b.profileSet.profiles[mode])
		if err != nil {
			return err
		}
		var data bytes.Buffer
		_ = merged.Write(&data) // writing to a bytes.Buffer cannot fail
		if err := store.Write(b.ProfileFiles[mode], data.Bytes(), store.Public); err != nil {
			return err
		}
		b.logProfile(mode, merged)
	}
	return b.profileSet.err
}

func (b *benchmark) logProfile(mode wire.Mode, p *profile.Profile) {
	const lineCount, weightIndex = 10, 1 // the values of a sample are a count, and then nanoseconds or allocated bytes
	summary := diagnostic.Profile{Layout: b.profileSet.layout}
	for _, sample := range p.Sample {
		var stack []diagnostic.Frame
		for _, location := range sample.Location {
			for _, line := range location.Line {
				stack = append(stack, diagnostic.Frame{Function: line.Function.Name, File: line.Function.Filename, Line: int(line.Line)})
			}
		}
		if mode == wire.CPUProfile || summary.Layout.HasUserFrame(stack) { // the profiler allocates too
			summary.AddSample(stack, sample.Value[weightIndex])
		}
	}
	total := report.FormatDuration(time.Duration(summary.Total)) + " of CPU time"
	if mode == wire.MemoryProfile {
		total = humanize.IBytes(uint64(summary.Total)) + " allocated"
	}
	file := report.Sanitize(b.ProfileFiles[mode])
	b.Console.Logf("\nwrote %s: %s", file, total)
	for _, row := range report.FormatHotLines(summary.ListHotLines(lineCount), summary.Total) {
		b.Console.Logf("  %s", row)
	}
	b.Console.Logf("%s", report.Dim(fmt.Sprint("to explore it, run go tool pprof -http localhost:0 ", diagnostic.QuoteForShell(file))))
}
