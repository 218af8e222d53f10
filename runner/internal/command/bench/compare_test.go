package bench

import (
	"encoding/json"
	"strings"
	"testing"
	"time"

	"aoc/runner/internal/engine"
	"aoc/runner/internal/wire"
)

const us, ms = time.Microsecond, time.Millisecond

// generateTimes returns 11 times around median, step apart.
func generateTimes(median, step time.Duration) (times []time.Duration) {
	for i := range time.Duration(11) {
		times = append(times, median+(i-5)*step)
	}
	return times
}

func newFirstCallTiming(times ...time.Duration) timing {
	t := timing{firstCallReason: reasonSlow}
	for _, duration := range times {
		t.samples = append(t.samples, wire.Sample{Calls: 1, Solve: wire.Cost{Time: duration}})
	}
	t.firstCalls = t.samples
	return t
}

// newSteadyTiming returns a timing of repeated calls. If firstCall is 0, it has no first calls, like a baseline of an older version.
func newSteadyTiming(median, step, firstCall time.Duration) timing {
	t := timing{samples: newFirstCallTiming(generateTimes(median, step)...).samples}
	if firstCall > 0 {
		t.firstCalls = newFirstCallTiming(generateTimes(firstCall, step)...).samples
	}
	return t
}

func TestChangeFromBaseline(t *testing.T) {
	steady, first := newSteadyTiming, newFirstCallTiming
	for name, c := range map[string]struct {
		baseline, current timing
		expected          string
	}{
		"small speed-up":             {steady(1000, 1, us), steady(800, 1, us), "-20.0%, faster"},
		"small slowdown":             {steady(1000, 1, us), steady(1500, 1, us), "+50.0%, slower"},
		"below the noise floor":      {steady(1000, 1, us), steady(1020, 1, us), "+2.0%, within noise"},
		"overlapping samples":        {steady(1000, 1, us), steady(1150, 100, us), "+15.0%, within noise"},
		"twice as slow":              {steady(1000, 1, us), steady(2000, 1, us), "2x slower"},
		"milliseconds to µs":         {steady(4*ms, 1, 4*ms), steady(20*us, 1, 60*us), "200x faster"},
		"seconds to milliseconds":    {first(2000 * ms), steady(9*ms, us, 10*ms), "200x faster (first calls)"},
		"milliseconds to seconds":    {steady(9*ms, us, 10*ms), first(2000 * ms), "200x slower (first calls)"},
		"only the method changed":    {first(generateTimes(400*us, 1)...), steady(3*us, 1, 400*us), "+0.0%, within noise (first calls)"},
		"one sample each":            {first(3000 * ms), first(300 * ms), "10x faster"},
		"one sample each, close":     {first(400 * ms), first(300 * ms), "-25.0%, too few samples to compare"},
		"one sample, preempted":      {first(160 * us), first(4 * ms), "25x baseline, too few samples to compare"},
		"one sample in the baseline": {first(12 * ms), first(generateTimes(9*ms, us)...), "-25.0%, too few samples to compare"},
		"one sample, noisy part":     {first(300 * ms), first(ms, 3*ms, 280*ms), "0.01x baseline, too few samples to compare"},
		"older baseline":             {steady(10*ms, us, 0), first(2000 * ms), "200x slower"},
		"older baseline, close":      {steady(3*us, 1, 0), first(generateTimes(450*us, 1)...), "150x baseline, but by a different timing method"},
		"empty baseline":             {first(), first(ms), "0 B"},
		"zero time in the baseline":  {first(0), first(ms), "0 B"},
	} {
		t.Run(name, func(t *testing.T) {
			stored, _ := json.Marshal([]baseline{{sampleSet: c.baseline.getSampleSet()}})
			baselines, err := parseBaselines("bench.json", stored)
			if err != nil {
				t.Fatal(err)
			}
			c.current.baseline = baselines[0].sampleSet
			stats := c.current.computeStats(solvePhase)
			if row := formatPhaseRow("part 1", c.current, stats); !strings.HasSuffix(row, " "+c.expected) {
				t.Errorf("got %q, expected the suffix %q", row, c.expected)
			}
			if expected := strings.Contains(c.expected, "faster") || strings.Contains(c.expected, "slower"); stats.Significant != expected {
				t.Errorf("got Significant = %v, expected %v", stats.Significant, expected)
			}
		})
	}
}

func TestCompareSolutions(t *testing.T) {
	steady, first := newSteadyTiming, newFirstCallTiming
	var sharedCall timing
	sharedCall.SharesCall = true
	for _, c := range []struct {
		main, variant []timing // indexed by part
		expected      string
	}{
		{[]timing{first(2000 * ms)}, []timing{steady(5*us, 1, 10*us)}, "200000x faster than main (first calls)"},
		{[]timing{steady(ms, 1, ms)}, []timing{steady(1250*us, 1, ms)}, "1.25x main, slower"},
		{[]timing{first(400 * ms)}, []timing{first(300 * ms)}, "0.75x main, too few samples to compare"},
		{[]timing{steady(ms, 1, ms), steady(3*ms, 1, ms)}, []timing{steady(ms, 1, ms), sharedCall}, "4x faster than main"},
		{[]timing{steady(ms, 1, 10*ms), first(990 * ms)}, []timing{first(100 * ms), sharedCall}, "10x faster than main"},
	} {
		var timings []timing
		for i, parts := range [][]timing{c.main, c.variant} {
			for index, part := range parts {
				part.Variant, part.Part, part.Status = []string{"", "other"}[i], index+1, engine.Pass
				timings = append(timings, part)
			}
		}
		compareSolutions(timings, "")
		if actual := formatComparison(timings[len(c.main)].toReference, "main"); actual != c.expected {
			t.Errorf("got %q, expected %q", actual, c.expected)
		}
	}
}

func TestSpreadIsBelow100Percent(t *testing.T) {
	for slowest, expected := range map[time.Duration]string{1250: "±25%", 1996: "noisy", 26100: "noisy"} {
		stats := newFirstCallTiming(1000, 1000, 1000, 1000, 1000, slowest).computeStats(solvePhase)
		if actual := formatSpread(stats.Spread); actual != expected {
			t.Errorf("slowest time %v: got %q, expected %q", slowest, actual, expected)
		}
	}
}
