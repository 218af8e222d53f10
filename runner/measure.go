package runner

import (
	"errors"
	"runtime"
	"time"

	"aoc/runner/internal/wire"
)

// callOnce parses the input and solves it. afterParse, if not nil, runs between the two and is
// excluded from both timings.
func (s solver) callOnce(afterParse func()) (sample wire.Sample, err error) {
	var in any = &job.Input
	if len(s.parse) > 0 {
		stopwatch := wire.StartStopwatch()
		for _, step := range s.parse {
			if in, err = step(in); err != nil {
				return sample, err
			}
		}
		sample.Parse.Time = stopwatch.Elapsed()
	}
	if afterParse != nil {
		afterParse()
	}
	stopwatch := wire.StartStopwatch()
	err = s.solve(in)
	sample.Calls, sample.Solve.Time = 1, stopwatch.Elapsed()
	return sample, err
}

// runJob makes the calls that job.Mode requires, and returns the sample of the first call.
func (s solver) runJob() (wire.Sample, error) {
	switch job.Mode {
	case wire.Measure:
		return s.measureCalls()
	case wire.Cover:
		return s.collectCoverage()
	case wire.CPUProfile, wire.MemoryProfile:
		return s.collectProfile()
	}
	return s.callOnce(nil)
}

// measureCalls counts the allocations of the first call, then times repeated calls.
func (s solver) measureCalls() (wire.Sample, error) {
	var before, parsed, solved runtime.MemStats
	afterParse := func() { runtime.ReadMemStats(&parsed) }
	goroutineCount := runtime.NumGoroutine()
	runtime.ReadMemStats(&before)
	first, err := s.callOnce(afterParse)
	runtime.ReadMemStats(&solved)
	if err != nil {
		return first, err
	}
	first.Parse.Allocs, first.Parse.Bytes = parsed.Mallocs-before.Mallocs, parsed.TotalAlloc-before.TotalAlloc
	first.Solve.Allocs, first.Solve.Bytes = solved.Mallocs-parsed.Mallocs, solved.TotalAlloc-parsed.TotalAlloc
	repeated, err := s.repeatCalls(first, goroutineCount)
	sendMessage(repeated.Message(wire.Repeated))
	return first, err
}

// collectCoverage saves separate coverage counters for initialization, the first call and later
// calls.
func (s solver) collectCoverage() (first wire.Sample, err error) {
	saveCounters := func(name string) error { return wire.SaveCounters(job.OutputDir + "/" + name) }
	goroutineCount := runtime.NumGoroutine()
	if err := saveCounters(wire.InitCountersDir); err != nil {
		return first, err
	}
	if first, err = s.callOnce(nil); err != nil {
		return first, err
	}
	if err := saveCounters(wire.FirstCountersDir); err != nil {
		return first, err
	}
	if _, err := s.repeatCalls(first, goroutineCount); err != nil {
		return first, err
	}
	return first, saveCounters(wire.LaterCountersDir)
}

func (s solver) collectProfile() (first wire.Sample, err error) {
	work := func() {
		goroutineCount := runtime.NumGoroutine()
		if first, err = s.callOnce(nil); err == nil && first.Parse.Time+first.Solve.Time < job.Budget {
			sendMessage(first.Message(wire.First)) // in case a repeated call crashes or hangs
			_, err = s.repeatCalls(first, goroutineCount)
		}
	}
	profileErr := wire.Profiler(job.Mode, jobPipe, work, func(profile []byte) {
		sendMessage(wire.Message{Kind: wire.Profile, Texts: []string{string(profile)}})
	})
	return first, errors.Join(err, profileErr)
}

// repeatCalls calls s until job.Budget is used, at least once if it is positive, and returns the
// mean times. It stops early if more than goroutineCount goroutines remain after a call.
func (s solver) repeatCalls(first wire.Sample, goroutineCount int) (wire.Sample, error) {
	expected, _ := s.formatAnswers()
	mean := first
	mean.Calls, mean.Lingers = 0, !waitForGoroutines(goroutineCount)
	var parseTime, solveTime time.Duration
	budget := job.Budget - first.Parse.Time - first.Solve.Time
	stopwatch := wire.StartStopwatch()
	for job.Budget > 0 && !mean.Lingers && (mean.Calls == 0 || stopwatch.Elapsed() < budget) {
		last, err := s.callOnce(nil)
		if err != nil {
			return mean, err
		}
		parseTime, solveTime = parseTime+last.Parse.Time, solveTime+last.Solve.Time
		mean.Calls++
		mean.Lingers = !waitForGoroutines(goroutineCount)
	}
	mean.Parse.Time, mean.Solve.Time = computeMeanTime(parseTime, mean.Calls), computeMeanTime(solveTime, mean.Calls)
	if actual, _ := s.formatAnswers(); actual != expected {
		return mean, errors.New("the answer differs between calls")
	}
	return mean, nil
}

// computeMeanTime returns total/calls minus the overhead of the stopwatch.
func computeMeanTime(total time.Duration, calls int) time.Duration {
	if total == 0 {
		return 0
	}
	overhead := time.Hour
	for range 100 {
		stopwatch := wire.StartStopwatch()
		overhead = min(overhead, stopwatch.Elapsed())
	}
	return max(total/time.Duration(calls)-overhead, 1)
}

// waitForGoroutines reports whether the number of goroutines drops to goroutineCount within a short
// timeout.
func waitForGoroutines(goroutineCount int) bool {
	const timeout = 20 * time.Millisecond
	if runtime.NumGoroutine() <= goroutineCount {
		return true
	}
	for start := time.Now(); runtime.NumGoroutine() > goroutineCount; runtime.Gosched() {
		if time.Since(start) > timeout {
			return false
		}
	}
	return true
}
