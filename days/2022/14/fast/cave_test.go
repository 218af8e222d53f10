package fast

import (
	"flag"
	"fmt"
	"testing"

	"pgregory.net/rapid"
)

// TestMain makes rapid deterministic. Command-line flags, parsed later, override these defaults.
func TestMain(m *testing.M) {
	_, _ = flag.Set("rapid.seed", "14"), flag.Set("rapid.nofailfile", "true")
	m.Run()
}

func TestMergeSpansPreservesCells(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		columns := rapid.SliceOfN(rapid.Custom(func(t *rapid.T) span {
			ys := rapid.IntRange(0, 30)
			return newSpan(rapid.IntRange(499, 501).Draw(t, "x"), ys.Draw(t, "from"), ys.Draw(t, "to"))
		}), 0, 20).Draw(t, "columns")
		expected := fmt.Sprint(newCave(rockSpans{columns: columns}, nil))
		if got := fmt.Sprint(newCave(rockSpans{columns: mergeSpans(columns)}, nil)); got != expected {
			t.Fatalf("got %s, expected %s", got, expected)
		}
	})
}
