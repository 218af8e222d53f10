package watch

import (
	"bytes"
	"cmp"
	"context"
	"io"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"sync"
	"time"

	"aoc/runner/internal/build"
	"aoc/runner/internal/engine"
	"aoc/runner/internal/engine/execute"
	"aoc/runner/internal/engine/watch"
	"aoc/runner/internal/puzzle"
	"aoc/runner/internal/report"
	"aoc/runner/internal/workspace"
)

// dayRun is one run of a day's selected tests, in its own goroutine.
type dayRun struct {
	watch.Change
	Day              workspace.Day
	skipAfterFailure bool
	cache            engine.CachePolicy
	startTime        time.Time
	sharedOutput     io.Writer // receives all solution output; if nil, each test buffers its own
	progress         chan<- struct{}

	isHandled       bool              // the session has processed the final report
	isPrinted       map[int]bool      // the streamed results, by index in runState.tests
	previousAnswers map[string]string // caches History.AddResult by test name

	initMonitor execute.Monitor // of the day's package initialization

	cancel func()
	done   sync.WaitGroup

	mutex sync.Mutex
	state runState
}

// runState is the progress of a dayRun.
type runState struct {
	day        engine.Day
	initOutput *outputBuffer // output of the day's package initialization
	tests      []testState
	report     *engine.Report // nil until the run has finished
	err        error          // the reason why there are no tests
	elapsed    time.Duration
}

// testState is a test that is queued, running (startTime is set) or finished (result is set).
type testState struct {
	engine.Test
	startTime time.Time
	output    *outputBuffer
	monitor   *execute.Monitor
	progress  string
	result    *engine.Result
}

// listResults returns the results of the finished tests.
func (s runState) listResults() (results []engine.Result) {
	for _, r := range s.tests {
		if r.result != nil {
			results = append(results, *r.result)
		}
	}
	return results
}

func (r *dayRun) start(ctx context.Context, selection engine.Selection, options build.Options) {
	r.previousAnswers = map[string]string{}
	ctx, r.cancel = context.WithCancel(ctx)
	if r.Err != nil {
		r.state = runState{report: &engine.Report{}, err: r.Err}
		return
	}
	r.state.initOutput = &outputBuffer{}
	r.done.Go(func() {
		report := r.runTests(ctx, selection, options)
		if ctx.Err() != nil {
			return
		}
		r.updateState(func(s *runState) {
			s.report, s.elapsed = &report, time.Since(r.startTime)
			if len(report.Results) == 0 {
				s.err = selection.ExplainEmptySelection(r.Workspace, report.Day)
			}
		})
	})
}

// stop cancels r and waits for its goroutine to exit. A nil r is ignored.
func (r *dayRun) stop() {
	if r != nil {
		r.cancel()
		r.done.Wait()
	}
}

func (r *dayRun) runTests(ctx context.Context, selection engine.Selection, options build.Options) engine.Report {
	programs := engine.Open(ctx, r.Workspace, []puzzle.Date{r.Day.Date}, options)
	defer programs.Close()
	day := engine.PrepareDay(ctx, programs.BuildIsolated, r.Day, engine.Task{Limits: selection.ResolveInteractiveLimits(r.Day), Output: cmp.Or[io.Writer](r.sharedOutput, r.state.initOutput), Recorder: r.Recorder, Monitor: &r.initMonitor})
	steps := day.SelectSteps(selection)
	var tests []testState
	indexByName := map[string]int{}
	for _, step := range steps {
		for _, test := range step.Tests {
			indexByName[test.Name()] = len(tests)
			tests = append(tests, testState{Test: test})
		}
	}
	r.updateState(func(s *runState) { s.day, s.tests = day, tests })

	resultSet := engine.NewResultSet()
	return engine.DayRunner{
		Selection:               selection,
		SkipAfterExampleFailure: r.skipAfterFailure,
		Jobs:                    runtime.GOMAXPROCS(0),
		Cache:                   r.cache,
		Recorder:                r.Recorder,
		OnStart: func(step engine.Step, task *engine.Task) {
			index, buffer := indexByName[step.Tests[0].Name()], &outputBuffer{}
			task.Output = cmp.Or[io.Writer](r.sharedOutput, buffer)
			task.Monitor = &execute.Monitor{AllowsProfile: r.sharedOutput == nil}
			task.OnProgress = func(p execute.Progress) {
				r.updateState(func(s *runState) { s.tests[index].progress = report.FormatProgress(p.Done, p.Total, p.Rate) })
			}
			r.updateState(func(s *runState) {
				s.tests[index].output, s.tests[index].monitor = buffer, task.Monitor
				for _, test := range step.Tests {
					s.tests[indexByName[test.Name()]].startTime = time.Now()
				}
			})
		},
		OnResult: func(engine.Result) {
			r.updateState(func(s *runState) {
				for _, result := range resultSet.Results { // an earlier one may now be disputed
					s.tests[indexByName[result.Name()]].result = &result
				}
			})
		},
	}.RunSteps(ctx, day, steps, resultSet)
}

// updateState applies update under the mutex, and signals r.progress without blocking.
func (r *dayRun) updateState(update func(*runState)) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	update(&r.state)
	select {
	case r.progress <- struct{}{}:
	default:
	}
}

func (r *dayRun) copyState() runState {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	s := r.state
	s.tests = slices.Clone(s.tests)
	return s
}

// minRetainedBytes is the size to which an outputBuffer is truncated when it exceeds twice that size.
const minRetainedBytes = 4 << 20

// outputBuffer stores the tail of one test's output. A nil buffer reads as empty.
type outputBuffer struct {
	mutex        sync.Mutex
	text         []byte
	newlineCount int // includes discarded text
}

func (b *outputBuffer) Write(data []byte) (int, error) {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	b.newlineCount += bytes.Count(data, []byte("\n"))
	b.text = append(b.text, data...)
	if len(b.text) > 2*minRetainedBytes {
		b.text = append(b.text[:0], b.text[len(b.text)-minRetainedBytes:]...)
	}
	return len(data), nil
}

// getLastLines returns up to maxLines last lines, truncated to width, and the number of lines before them.
func (b *outputBuffer) getLastLines(maxLines, width int) (lines []string, omittedCount int) {
	if b == nil {
		return nil, 0
	}
	b.mutex.Lock()
	defer b.mutex.Unlock()
	text, endsLine := bytes.CutSuffix(b.text, []byte("\n"))
	omittedCount = b.newlineCount
	if !endsLine && len(text) > 0 {
		omittedCount++
	}
	for more := len(b.text) > 0; more && len(lines) < maxLines; {
		start := bytes.LastIndexByte(text, '\n') + 1
		lines = append(lines, sanitizeLine(text[start:], width))
		text, more = text[:max(start-1, 0)], start > 0
	}
	slices.Reverse(lines)
	return lines, omittedCount - len(lines)
}

var (
	escapePattern = regexp.MustCompile(`\x1b\[[0-?]*[ -/]*[@-~]`)
	colorPattern  = regexp.MustCompile(`^\x1b\[[\d;]*m$`)
)

// sanitizeLine truncates line to width cells, and removes all escape sequences except colors.
func sanitizeLine(line []byte, width int) string {
	const maxBytesPerCell = 32
	line = bytes.TrimSuffix(line, []byte("\r"))
	line = line[bytes.LastIndexByte(line, '\r')+1:] // a carriage return overwrites the text before it
	rest := strings.ReplaceAll(string(line[:min(len(line), width*maxBytesPerCell)]), "\t", "    ")
	var result strings.Builder
	reset := ""
	for rest != "" {
		match := append(escapePattern.FindStringIndex(rest), len(rest), len(rest))
		text, sequence := []rune(report.Sanitize(rest[:match[0]])), rest[match[0]:match[1]]
		if len(text) > width {
			return result.String() + string(text[:max(width-1, 0)]) + reset + "…"
		}
		result.WriteString(string(text))
		if colorPattern.MatchString(sequence) {
			result.WriteString(sequence)
			reset = "\x1b[m"
		}
		rest, width = rest[match[1]:], width-len(text)
	}
	return result.String() + reset
}
