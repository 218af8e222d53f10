package bench

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"time"

	"golang.org/x/perf/benchmath"

	"aoc/runner/internal/puzzle"
	"aoc/runner/internal/store"
	"aoc/runner/internal/wire"
	"aoc/runner/internal/workspace"
)

// A phase selects the cost of one or more phases from a sample.
type phase func(wire.Sample) wire.Cost

var (
	initPhase  phase = func(s wire.Sample) wire.Cost { return s.StartUp }
	parsePhase phase = func(s wire.Sample) wire.Cost { return s.Parse }
	solvePhase phase = func(s wire.Sample) wire.Cost { return s.Solve }
	callPhases phase = func(s wire.Sample) wire.Cost { return addCosts(s.Parse, s.Solve) }
	allPhases  phase = func(s wire.Sample) wire.Cost { return addCosts(s.StartUp, callPhases(s)) }
)

func addCosts(a, b wire.Cost) wire.Cost {
	return wire.Cost{Time: a.Time + b.Time, Allocs: a.Allocs + b.Allocs, Bytes: a.Bytes + b.Bytes}
}

func (p phase) extractTimes(samples []wire.Sample) *benchmath.Sample {
	values := make([]float64, len(samples))
	for i, s := range samples {
		values[i] = float64(p(s).Time)
	}
	return benchmath.NewSample(values, &benchmath.DefaultThresholds)
}

func (p phase) summarizeTimes(samples []wire.Sample) benchmath.Summary {
	return benchmath.AssumeNothing.Summary(p.extractTimes(samples), 0.95)
}

// computeMedian returns the median time of p, or 0 if samples is empty.
func (p phase) computeMedian(samples []wire.Sample) time.Duration {
	if len(samples) == 0 {
		return 0
	}
	return time.Duration(p.summarizeTimes(samples).Center)
}

// phaseStats summarizes one phase of a timing, with the keys of bench --json.
type phaseStats struct {
	Median time.Duration `json:"-"`
	// Spread is the largest distance from Median to a bound of its 95% confidence
	// interval, as a fraction of Median. It is nil for fewer than minSampleCount samples.
	Spread    *float64      `json:"spread,omitempty"`
	FirstCall time.Duration `json:"first_ns"`
	Allocs    uint64        `json:"allocs"`
	Bytes     uint64        `json:"bytes"`

	Change      *float64 `json:"change,omitempty"` // relative to the baseline, as a fraction of it
	Significant bool     `json:"significant,omitempty"`
	toBaseline  comparison
}

func (t timing) computeStats(p phase) (s phaseStats) {
	if t.samples == nil {
		return s
	}
	summary := p.summarizeTimes(t.samples)
	s.Median, s.FirstCall = time.Duration(summary.Center), p.computeMedian(t.firstCalls)
	s.Allocs, s.Bytes = p(t.samples[0]).Allocs, p(t.samples[0]).Bytes
	if len(t.samples) >= minSampleCount && s.Median > 0 {
		spread := max(summary.Hi-summary.Center, summary.Center-summary.Lo) / summary.Center
		s.Spread = &spread
	}
	if s.toBaseline = compareSampleSets(p, t.baseline, t.getSampleSet()); s.toBaseline.ratio > 0 {
		change := s.toBaseline.ratio - 1
		s.Change, s.Significant = &change, s.toBaseline.uncertainty == ""
	}
	return s
}

// A baseline is the entry for one part, solution and input in a day's bench.json.
type baseline struct {
	Part      int    `json:"part"`
	Variant   string `json:"variant,omitempty"`
	InputHash string `json:"input"`
	sampleSet
}

func hashInput(c workspace.Case) string { return puzzle.Hash(fmt.Sprint(c.Params, c.Text)) }

func (t timing) matchesBaseline(b baseline) bool {
	return b.Part == t.Part && b.Variant == t.Variant && b.InputHash == hashInput(t.Case)
}

func getBaselinePath(ws *workspace.Workspace, date puzzle.Date) string {
	return ws.Path(date.FixtureDir() + "/bench.json")
}

func parseBaselines(path string, data []byte) (baselines []baseline, err error) {
	if len(data) > 0 {
		if err := json.Unmarshal(data, &baselines); err != nil {
			return nil, fmt.Errorf("%s is corrupt (%w): delete it", path, err)
		}
	}
	return baselines, nil
}

// loadBaselines returns the saved baselines of the day at date, if it has any.
func loadBaselines(ws *workspace.Workspace, date puzzle.Date) ([]baseline, error) {
	if ws.IsBuiltIn() {
		return nil, nil
	}
	path := getBaselinePath(ws, date)
	data, err := store.Read(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	return parseBaselines(path, data)
}

// attachBaselines sets the baseline of each of timings that has one.
func attachBaselines(ws *workspace.Workspace, date puzzle.Date, timings []timing) error {
	baselines, err := loadBaselines(ws, date)
	for i, t := range timings {
		if index := slices.IndexFunc(baselines, t.matchesBaseline); index >= 0 {
			timings[i].baseline = baselines[index].sampleSet
		}
	}
	return err
}

// saveBaselines stores each of timings that has samples, replacing its previous baseline.
func saveBaselines(ws *workspace.Workspace, date puzzle.Date, timings []timing) error {
	timings = slices.DeleteFunc(slices.Clone(timings), func(t timing) bool { return t.samples == nil })
	if len(timings) == 0 {
		return nil
	}
	path := getBaselinePath(ws, date)
	return store.Update(path, store.Public, func(data []byte) ([]byte, error) {
		baselines, err := parseBaselines(path, data)
		if err != nil {
			return nil, err
		}
		for _, t := range timings {
			baselines = slices.DeleteFunc(baselines, t.matchesBaseline)
			baselines = append(baselines, baseline{t.Part, t.Variant, hashInput(t.Case), t.getSampleSet()})
		}
		return json.Marshal(baselines)
	})
}

// LoadBaselineTimes returns the latest saved time of each part of the main solution that
// has one. It uses times on examples only if there are none on other inputs.
func LoadBaselineTimes(ws *workspace.Workspace, date puzzle.Date) []time.Duration {
	baselines, _ := loadBaselines(ws, date) // aoc bench reports a corrupt file
	examples := ws.LoadDay(date, func(c workspace.Case) bool { return !c.IsPuzzleInput }).Cases
	var inputTimes, exampleTimes [2]time.Duration
	for _, b := range baselines {
		switch {
		case b.Variant != "" || b.Part < 1 || b.Part > 2:
		case slices.ContainsFunc(examples, func(c workspace.Case) bool { return hashInput(c) == b.InputHash }):
			exampleTimes[b.Part-1] = allPhases.computeMedian(b.Samples)
		default:
			inputTimes[b.Part-1] = allPhases.computeMedian(b.Samples)
		}
	}
	times := cmp.Or(inputTimes, exampleTimes)
	return slices.DeleteFunc(times[:], func(d time.Duration) bool { return d == 0 })
}
