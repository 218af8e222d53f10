package execute

import (
	"testing"
	"time"
)

func TestRateFollowsRecentReports(t *testing.T) {
	var estimator rateEstimator
	start := time.Now()
	for _, report := range []struct {
		second, done, total int64
		expectedRate        float64
	}{
		{0, 0, 1000, 0},
		{1, 100, 1000, 100},
		{2, 90, 1000, 45}, // goroutines may report out of order
		{20, 126, 1000, 2},
		{80, 186, 1000, 1},
		{81, 10, 1000, 0}, // the count restarts
		{82, 20, 1000, 10},
		{83, 30, 50, 0},
	} {
		actual := estimator.addReport(Progress{Done: report.done, Total: report.total}, start.Add(time.Duration(report.second)*time.Second))
		if actual.Rate != report.expectedRate {
			t.Errorf("rate at second %d is %v, expected %v", report.second, actual.Rate, report.expectedRate)
		}
	}
}
