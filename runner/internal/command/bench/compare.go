package bench

import (
	"math"
	"slices"
	"time"

	"golang.org/x/perf/benchmath"

	"aoc/runner/internal/wire"
)

// A difference is significant if the Mann-Whitney test gives p < maxPValue, and it exceeds
// noiseFloor, which is how much an idle machine drifts from one minute to the next.
const (
	maxPValue      = 0.01
	noiseFloor     = 0.03
	minSampleCount = 6 // the fewest for which the median has a 95% confidence interval
)

// For any number of samples, a difference is also significant if the shortest time of the slower
// set exceeds the longest time of the faster set, times a factor, plus maxSchedulingDelay.
// docs/bench.md has the measurements behind these values.
const (
	maxNoiseFactor     = 4  // between single calls of the same code
	maxColdCallFactor  = 10 // between first and repeated calls; sampleRepeatedCalls enforces it
	maxSchedulingDelay = 5 * time.Millisecond
)

// A sampleSet is the samples of one solution, with the keys of bench.json.
type sampleSet struct {
	IsSteadyState bool          `json:"steady"`
	Samples       []wire.Sample `json:"samples"`
	// FirstCalls is set only if IsSteadyState, and is missing from baselines of older versions.
	FirstCalls []wire.Sample `json:"first_calls,omitempty"`
}

// selectFirstCalls returns the first calls of s if it has any, and otherwise s.
func (s sampleSet) selectFirstCalls() sampleSet {
	if len(s.FirstCalls) == 0 {
		return s
	}
	return sampleSet{Samples: s.FirstCalls}
}

// addSampleSets returns samples of the total cost of a and b, as many as the smaller set has.
func addSampleSets(a, b sampleSet) sampleSet {
	if a.IsSteadyState != b.IsSteadyState {
		a, b = a.selectFirstCalls(), b.selectFirstCalls()
	}
	addSamples := func(x, y []wire.Sample) (sums []wire.Sample) {
		for i := range min(len(x), len(y)) {
			sums = append(sums, wire.Sample{Solve: addCosts(allPhases(x[i]), allPhases(y[i]))})
		}
		return sums
	}
	return sampleSet{a.IsSteadyState, addSamples(a.Samples, b.Samples), addSamples(a.FirstCalls, b.FirstCalls)}
}

// A comparison is the result of compareSampleSets.
type comparison struct {
	ratio          float64 // the median time divided by that of the reference; 0 if either is 0
	uncertainty    string  // why the difference is not significant; "" if it is
	usesFirstCalls bool    // one set is of repeated calls, and its first calls were compared instead
}

// compareSampleSets compares the times of p in current with those in reference. If only one set
// is of repeated calls, its first calls are used, so that the timing method is the same.
func compareSampleSets(p phase, reference, current sampleSet) (c comparison) {
	if reference.IsSteadyState != current.IsSteadyState {
		reference, current = reference.selectFirstCalls(), current.selectFirstCalls()
		c.usesFirstCalls = reference.IsSteadyState == current.IsSteadyState
	}
	referenceMedian, currentMedian := p.computeMedian(reference.Samples), p.computeMedian(current.Samples)
	if referenceMedian == 0 || currentMedian == 0 {
		return comparison{}
	}
	c.ratio = float64(currentMedian) / float64(referenceMedian)

	faster, slower := p.extractTimes(reference.Samples), p.extractTimes(current.Samples)
	if c.ratio < 1 {
		faster, slower = slower, faster
	}
	separationFactor := (slices.Min(slower.Values) - float64(maxSchedulingDelay)) / slices.Max(faster.Values)
	switch {
	case separationFactor > maxColdCallFactor:
	case reference.IsSteadyState != current.IsSteadyState:
		c.uncertainty = "but by a different timing method"
	case separationFactor > maxNoiseFactor:
	case benchmath.AssumeNothing.Compare(faster, slower).P < maxPValue && math.Abs(c.ratio-1) > noiseFloor:
	case min(len(faster.Values), len(slower.Values)) < minSampleCount:
		c.uncertainty = "too few samples to compare"
	default:
		c.uncertainty = "within noise"
	}
	return c
}
