package sim

import (
	"io"
	"slices"
	"strings"
	"testing"

	"aoc/runner/internal/wire"
)

func TestOutputLogDividesOutputIntoSteps(t *testing.T) {
	var terminal strings.Builder
	log := outputLog{terminal: &terminal}
	for _, chunk := range []string{"a", "b\n" + wire.StepMarker + wire.StepMarker + "c", wire.StepMarker, "d"} {
		_, _ = io.WriteString(&log, chunk)
	}
	if actual, expected := log.listSteps(), []StepOutput{{0, "ab\n"}, {2, "c"}, {3, "d"}}; !slices.Equal(actual, expected) {
		t.Errorf("got %v, expected %v", actual, expected)
	}
	if terminal.String() != "ab\ncd" {
		t.Errorf("the terminal received %q", terminal.String())
	}
}

func TestOutputLogLimitsItsSize(t *testing.T) {
	log := outputLog{terminal: io.Discard}
	for range 200 {
		_, _ = io.WriteString(&log, strings.Repeat("x", 2*maxStepOutputSize)+wire.StepMarker)
	}
	steps := log.listSteps()
	if len(steps) != maxOutputSize/maxStepOutputSize || len(steps[0].Text) > maxStepOutputSize+100 {
		t.Fatalf("the log has %d steps, and the first has %d bytes", len(steps), len(steps[0].Text))
	}
	if !strings.Contains(steps[0].Text, "the rest of this step") || !strings.Contains(steps[len(steps)-1].Text, "all later output") {
		t.Error("the log does not mention its truncation")
	}
}
