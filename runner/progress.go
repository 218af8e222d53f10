package runner

import (
	"sync/atomic"
	"time"

	"aoc/runner/internal/wire"
)

const progressInterval = 100 * time.Millisecond

// isProgressDue is set while the next call of ReportProgress is to be sent.
var isProgressDue atomic.Bool

// ReportProgress reports that done of total units of work are complete. aoc run, watch and sim show
// a bar, the rate and the remaining time. If total is unknown, pass 0.
//
//	for seed := range seedCount {
//		runner.ReportProgress(seed, seedCount)
//
// All but ten calls per second only test a flag, so it can be called in an inner loop, and from many
// goroutines. They must report the same overall count.
func ReportProgress(done, total int) {
	if isProgressDue.Load() {
		sendProgress(done, total)
	}
}

func sendProgress(done, total int) {
	if !isProgressDue.CompareAndSwap(true, false) {
		return
	}
	queueMessage(wire.Message{Kind: wire.Progress, Ints: []int64{int64(done), int64(total)}})
	flushMessages()
	// Unlike a ticker, this timer only delays Go's deadlock detection.
	time.AfterFunc(progressInterval, func() { isProgressDue.Store(true) })
}
