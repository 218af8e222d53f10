package shrink

import (
	"context"
	"errors"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"

	"aoc/runner/internal/diagnostic"
	"aoc/runner/internal/engine"
	"aoc/runner/internal/engine/execute"
	"aoc/runner/internal/wire"
	"aoc/runner/internal/workspace"
	"aoc/runner/internal/workspace/config"
)

// fakeProgram runs two solutions of part 1 in the test process.
type fakeProgram struct {
	engine.Program
	main, variant func(text string) (string, error)
}

func (p fakeProgram) Run(_ context.Context, t engine.Task) engine.Outcome {
	solution := p.main
	if t.Variant != "" {
		solution = p.variant
	}
	answer, err := solution(t.Case.Text)
	return engine.Outcome{Answers: config.Answers{answer}, Err: err}
}

func (p fakeProgram) shrinkText(t *testing.T, text string) Reduction {
	t.Helper()
	s := Search{Jobs: 1, OnProgress: func(string) {}, OnAttempt: func(string, int) {}}
	s.Day.Program = p
	s.Day.Cases = []workspace.Case{{Case: config.Case{Name: "input", Text: text}, IsPuzzleInput: true}}
	s.Solutions = []wire.Solution{{Parts: [2]bool{true}}, {Name: "naive", Parts: [2]bool{true}, Slow: true}}
	failure, err := s.FindFailure(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	return s.MinimizeInput(t.Context(), failure)
}

func newLetterCounter(letter string) func(string) (string, error) {
	return func(text string) (string, error) { return strconv.Itoa(strings.Count(text, letter)), nil }
}

func TestSlowVariantRunsOnChunksAndErrorsAreIgnored(t *testing.T) {
	naive := func(text string) (string, error) {
		switch lines := strings.Count(text, "\n") + 1; {
		case lines > 8:
			return "", execute.TimeoutError{}
		case lines < 2:
			return "", errors.New("too short")
		}
		return "0", nil
	}
	got := fakeProgram{main: newLetterCounter("x"), variant: naive}.shrinkText(t, strings.Repeat("a\n", 40)+strings.Repeat("x\n", 10)+"a")
	if text := got.Case().Text; text != "x\nx" || got.Flaky {
		t.Errorf("got %q with Flaky %v, expected two lines of x with Flaky false", text, got.Flaky)
	}
}

func TestReductionPreservesPanicKindAndLocation(t *testing.T) {
	panicAt := func(text string, lines ...int) (string, error) {
		d := &diagnostic.Diagnostic{Text: "panic: runtime error: " + text}
		for _, line := range lines {
			d.Code = append(d.Code, diagnostic.Location{File: "day.go", Line: line})
		}
		return "", d
	}
	main := func(text string) (string, error) {
		switch {
		case !strings.Contains(text, "a"):
			return panicAt("index out of range [1]", 2, 10)
		case !strings.Contains(text, "b"):
			return panicAt("index out of range [1]", 1, 20)
		case !strings.Contains(text, "c"):
			return panicAt("index out of range [-1]", 1, 10)
		}
		return panicAt("index out of range ["+strconv.Itoa(len(text))+"]", 1, 10)
	}
	if got := (fakeProgram{main: main}).shrinkText(t, "xaxbxcx").Case().Text; got != "abc" {
		t.Errorf("got %q, expected abc", got)
	}
}

func TestDetectsFlakyPart(t *testing.T) {
	var calls atomic.Int64
	flaky := func(string) (string, error) { return strconv.FormatInt(calls.Add(1), 10), nil }
	if got := (fakeProgram{main: flaky, variant: newLetterCounter("x")}).shrinkText(t, "abc"); !got.Flaky {
		t.Error("Flaky is false, expected true")
	}
}
