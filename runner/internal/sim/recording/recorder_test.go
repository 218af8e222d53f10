package recording_test

import (
	"bufio"
	"bytes"
	"io"
	"math"
	"testing"

	"aoc/runner/internal/sim/recording"
	"aoc/runner/internal/sim/render"
	"aoc/runner/internal/wire"
)

func newCellMessage(x, y int64) wire.Message {
	return wire.Message{Kind: wire.Cell, Ints: []int64{x, y, '#'}}
}

func TestRecorderTruncatesAtGridLimits(t *testing.T) {
	for _, c := range []struct {
		x, y      int64
		truncated bool
	}{
		{16383, 0, false}, {16384, 0, true}, {0, -16383, false}, {0, -16384, true},
		{4095, 4095, false}, {4096, 4095, true}, {math.MaxInt64, 0, true}, {math.MinInt64, 0, true},
	} {
		r := recording.NewRecorder()
		r.AddMessage(newCellMessage(0, 0))
		r.AddMessage(newCellMessage(c.x, c.y))
		if f := r.Snapshot(); (f.TruncationReason != "") != c.truncated || c.truncated && f.Changes != 1 {
			t.Errorf("%d,%d: %d cells, truncation reason %q", c.x, c.y, f.Changes, f.TruncationReason)
		}
	}
}

// FuzzRecording checks that any message sequence can be rendered.
func FuzzRecording(f *testing.F) {
	var seed []byte
	for kind := wire.Cell; kind <= wire.Remove; kind++ {
		seed = wire.Message{Kind: kind, Ints: []int64{-1, 2, '>', 2}, Texts: []string{"a\x1b", "#ff0000"}}.Append(seed)
		f.Add(bytes.Clone(seed))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		recorder, in := recording.NewRecorder(), bufio.NewReader(bytes.NewReader(data))
		for m, err := wire.Read(in); err == nil; m, err = wire.Read(in) {
			recorder.AddMessage(m)
		}
		if snapshot := recorder.Snapshot(); snapshot != nil && snapshot.Width*snapshot.Height < 1e4 {
			if err := render.WriteText(io.Discard, snapshot); err != nil {
				t.Fatal(err)
			}
			if err := render.WriteGIF(io.Discard, snapshot, render.Options{Frames: 3, Scale: 1}); err != nil {
				t.Fatal(err)
			}
		}
	})
}
