package execute

import "time"

// Progress is the last call of runner.ReportProgress.
type Progress struct {
	Done, Total int64
	Rate        float64 // in units of Done per second; 0 if it is unknown
}

// rateWindow is the period over which Progress.Rate is averaged.
const rateWindow = 10 * time.Second

// rateEstimator stores the reports within rateWindow, and the last one before it.
type rateEstimator struct{ reports []timedProgress }

type timedProgress struct {
	Progress
	time time.Time
}

// addReport returns p with its rate. Another total or a count that has restarted begins a new estimate.
func (e *rateEstimator) addReport(p Progress, now time.Time) Progress {
	if len(e.reports) > 0 && (e.reports[0].Total != p.Total || e.reports[0].Done > p.Done) {
		e.reports = nil
	}
	e.reports = append(e.reports, timedProgress{p, now})
	for len(e.reports) > 2 && now.Sub(e.reports[1].time) > rateWindow {
		e.reports = e.reports[1:]
	}
	if first := e.reports[0]; now.After(first.time) {
		p.Rate = (float64(p.Done) - float64(first.Done)) / now.Sub(first.time).Seconds()
	}
	return p
}
