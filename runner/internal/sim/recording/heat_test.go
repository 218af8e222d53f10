package recording

import (
	"math"
	"testing"
)

func TestHeatScaleExcludesOutliers(t *testing.T) {
	for _, c := range []struct {
		values      []int64
		low, high   int64
		hasOutliers bool
	}{
		{[]int64{0, 1, 2, math.MaxInt64}, 0, 2, true},
		{[]int64{math.MinInt64, -3, 9, math.MaxInt64}, -3, 9, true},
		{[]int64{-1e9, 5, 9, 1e9}, 5, 9, true},
		{[]int64{0, 40, math.MaxInt32, math.MaxInt64 / 2, math.MaxInt64}, 0, 40, true},
		{[]int64{0, 40, 1e9, 1e9 + 9}, 0, 40, true}, // infinity plus the cost of an edge
		{[]int64{5000, 5100, 999_999}, 5000, 5100, true},
		{[]int64{math.MaxInt64}, math.MaxInt64, math.MaxInt64, false},
		{[]int64{0, math.MaxInt64}, 0, math.MaxInt64, false},
		{[]int64{0, 10_000, 20_000, 40_000}, 0, 40_000, false},
		{[]int64{0, 1, 1000, 3000, 4000}, 0, 4000, false},
		{[]int64{1, 10, 100, 1000, 10_000}, 1, 10_000, false},
	} {
		buckets := heatBuckets{}
		for _, value := range c.values {
			buckets.addValue(value)
		}
		if scale, hasOutliers := buckets.computeScale(); scale.Low != c.low || scale.High != c.high || hasOutliers != c.hasOutliers {
			t.Errorf("%v: got %d to %d, outliers %v; expected %d to %d, %v", c.values, scale.Low, scale.High, hasOutliers, c.low, c.high, c.hasOutliers)
		}
	}
}
