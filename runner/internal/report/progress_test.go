package report

import (
	"math"
	"testing"
)

func TestFormatProgress(t *testing.T) {
	const empty, half, full = "░░░░░░░░░░░░░░░░ 0%", "████████░░░░░░░░ 50%", "████████████████ 100%"
	for _, test := range []struct {
		done, total int64
		rate        float64
		expected    string
	}{
		{50, 100, 0, half},
		{50, 100, -1, half},
		{50, 100, math.NaN(), half},
		{50, 100, 999.6, half + " · 1k/s · 1 s left"},
		{50, 100, 12.4, half + " · 12/s · 5 s left"},
		{50, 100, 0.25, half + " · 0.25/s · 3 min 20 s left"},
		{0, 33_120 * 1_200_000, 1.2e6, empty + " · 1.2M/s · 9 h 12 min left"},
		{0, 40 * 86400, 1, empty + " · 1/s · 40 days left"},
		{0, 1e8, 1, empty + " · 1/s · 3.2 years left"},
		{0, math.MaxInt64, 1e-9, empty + " · 1e-09/s · 292E years left"},
		{math.MinInt64, math.MaxInt64, 1, empty + " · 1/s · 292G years left"},
		{math.MaxInt64 - 1, math.MaxInt64, 1, "███████████████░ 99% · 1/s · 1 s left"},
		{math.MaxInt64, math.MaxInt64, 1, full + " · 1/s"},
		{math.MaxInt64, 1, 150, full + " · 150/s"},
		{12_345, 0, 2500, "12k done · 2.5k/s"},
		{math.MaxInt64, -1, 0, "9.2E done"},
		{-1, 0, 0, "0 done"},
	} {
		if got := FormatProgress(test.done, test.total, test.rate); got != test.expected {
			t.Errorf("FormatProgress(%d, %d, %g) = %q, expected %q", test.done, test.total, test.rate, got, test.expected)
		}
	}
}
