package sim

import (
	"bytes"
	"io"
	"sync"

	"aoc/runner/internal/wire"
)

// The limits on the output that is kept for the page, in bytes.
const (
	maxOutputSize     = 8 << 20
	maxStepOutputSize = 64 << 10
	stepOutputCost    = 32 // counted for each step with output, in addition to its text
)

// StepOutput is what the solution printed between two calls of runner.Step.
type StepOutput struct {
	Step int    `json:"step"` // the index of the step that the second call ends
	Text string `json:"text"`
}

// An outputLog divides a worker's output into steps at each wire.StepMarker, and forwards it to
// terminal without the markers. The engine drains the pipe with each read, so no marker is split.
type outputLog struct {
	terminal io.Writer

	mutex   sync.Mutex
	steps   []StepOutput
	step    int
	pending []byte // the output of step
	size    int    // of steps
}

func (l *outputLog) Write(data []byte) (int, error) {
	l.mutex.Lock()
	pieces := bytes.Split(data, []byte(wire.StepMarker))
	for i, piece := range pieces {
		if i > 0 {
			l.steps, l.size = l.appendPending(l.steps)
			l.step, l.pending = l.step+1, l.pending[:0]
		}
		l.pending = append(l.pending, piece[:min(len(piece), maxStepOutputSize-len(l.pending))]...)
	}
	l.mutex.Unlock()
	if text := bytes.Join(pieces, nil); len(text) > 0 {
		_, _ = l.terminal.Write(text) // the page still shows the output
	}
	return len(data), nil
}

// appendPending returns steps with the output of the current step, and their size.
func (l *outputLog) appendPending(steps []StepOutput) (_ []StepOutput, size int) {
	if len(l.pending) == 0 || l.size > maxOutputSize {
		return steps, l.size
	}
	text, size := string(l.pending), l.size+len(l.pending)+stepOutputCost
	switch {
	case size > maxOutputSize:
		text += "\n(all later output is only in the terminal)"
	case len(text) == maxStepOutputSize:
		text += "\n(the rest of this step's output is only in the terminal)"
	}
	return append(steps, StepOutput{l.step, text}), size
}

// listSteps returns the output so far.
func (l *outputLog) listSteps() []StepOutput {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	steps, _ := l.appendPending(append([]StepOutput{}, l.steps...))
	return steps
}

func (l *outputLog) reset() {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	l.steps, l.step, l.pending, l.size = nil, 0, nil, 0
}
