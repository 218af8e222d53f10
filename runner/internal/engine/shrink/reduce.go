package shrink

import (
	"context"
	"crypto/sha256"
	"math/bits"
	"slices"
	"sync"

	"aoc/runner/internal/engine/scheduler"
)

// A reducer minimizes a text while isFailing remains true. Its result does not depend on jobs.
type reducer struct {
	isFailing     func(ctx context.Context, text string) bool // called concurrently
	onImprovement func(text string)
	jobs          int

	best     input
	rejected sync.Map // the hashes of texts that do not fail, which later rounds generate again
}

// reduceText returns the smallest failing text found by the time that no pass makes
// progress, or ctx is canceled. isFailing must be true for text.
func (r *reducer) reduceText(ctx context.Context, text string) string {
	r.best = parseInput(text)
	for r.runPasses(ctx, r.runRound) {
	}
	return r.best.String()
}

// A pass tries one kind of change throughout r.best.
type pass func(context.Context)

// runPasses runs passes in order, and reports whether r.best changed.
func (r *reducer) runPasses(ctx context.Context, passes ...pass) bool {
	before := r.best.String()
	for _, p := range passes {
		p(ctx)
	}
	return r.best.String() != before
}

// runRound runs every pass once, then repeats only those that made progress: a
// block that allowed no removal will probably allow none next time.
func (r *reducer) runRound(ctx context.Context) {
	r.reduceAxis(ctx, blockAxis)
	var effective []pass
	for _, p := range r.listBlockPasses() {
		if r.runPasses(ctx, p) {
			effective = append(effective, p)
		}
	}
	// Each number takes many attempts, so numbers come last, when few remain.
	for r.runPasses(ctx, effective...) || r.runPasses(ctx, r.reduceNumbers) {
	}
}

// listBlockPasses returns the passes that remove lines from each block, then those that remove tokens.
func (r *reducer) listBlockPasses() []pass {
	var linePasses, tokenPasses []pass
	for b := range r.best {
		linePasses = append(linePasses, func(ctx context.Context) { r.reduceAxis(ctx, newLineAxis(b)) })
		tokenPasses = append(tokenPasses, func(ctx context.Context) {
			for _, a := range r.best.listTokenAxes(b) {
				r.reduceAxis(ctx, a)
			}
		})
	}
	return append(linePasses, tokenPasses...)
}

// reduceAxis removes ranges of decreasing size, and leaves at least one element. It
// scans backward, because later elements tend to depend on earlier ones.
func (r *reducer) reduceAxis(ctx context.Context, a axis) {
	for _, size := range listRangeSizes(a.length(r.best)) {
		for end := a.length(r.best); end > 0 && size < a.length(r.best); {
			rangeCount := (end + size - 1) / size
			index, ok := r.acceptFirstFailing(ctx, rangeCount, func(i int) input {
				to := end - i*size
				return a.removeRange(r.best, max(to-size, 0), to)
			})
			if !ok {
				break
			}
			end -= (index + 1) * size
		}
	}
}

// listRangeSizes returns, in descending order, powers of two, which keep pairs such
// as x,y together, and 3 for triples such as x,y,z.
func listRangeSizes(length int) (sizes []int) {
	for size := 4; size < length; size *= 2 {
		sizes = append(sizes, size)
	}
	slices.Reverse(sizes)
	return append(sizes, 3, 2, 1)
}

// reduceNumbers repeatedly subtracts from each number n the first of n, n/2, n/4 and so on that still fails.
func (r *reducer) reduceNumbers(ctx context.Context) {
	for _, n := range r.best.listNumbers() {
		for {
			index, ok := r.acceptFirstFailing(ctx, bits.Len64(n), func(i int) input {
				return r.best.mapNumbers(func(value uint64) uint64 {
					if value == n {
						return n - n>>i
					}
					return value
				})
			})
			if !ok {
				break
			}
			n -= n >> index
		}
	}
}

// acceptFirstFailing sets r.best to the first of count candidates that fails, and returns its index.
func (r *reducer) acceptFirstFailing(ctx context.Context, count int, getCandidate func(index int) input) (index int, ok bool) {
	index, ok = findLowestIndex(ctx, r.jobs, count, func(ctx context.Context, i int) bool { return r.checkCandidate(ctx, getCandidate(i).String()) })
	if ok {
		r.best = getCandidate(index)
		r.onImprovement(r.best.String())
	}
	return index, ok
}

// checkCandidate calls r.isFailing, and caches negative results.
func (r *reducer) checkCandidate(ctx context.Context, text string) bool {
	hash := sha256.Sum256([]byte(text))
	if _, isRejected := r.rejected.Load(hash); isRejected || text == "" {
		return false
	}
	fails := r.isFailing(ctx, text)
	if !fails && ctx.Err() == nil {
		r.rejected.Store(hash, true)
	}
	return fails
}

// findLowestIndex returns the lowest index below count that satisfies predicate. It makes
// up to jobs calls in parallel, and cancels those that can no longer be the lowest.
func findLowestIndex(ctx context.Context, jobs, count int, predicate func(ctx context.Context, index int) bool) (lowest int, found bool) {
	lowest = count
	succeeded := make([]bool, count)
	s := scheduler.Scheduler[int]{Jobs: jobs, Execute: func(ctx context.Context, index int) { succeeded[index] = predicate(ctx, index) }}
	s.OnEvent = func(kind scheduler.EventKind, task *scheduler.Task[int]) {
		switch index := task.Value; {
		case kind == scheduler.Starting && index+1 < lowest:
			s.Add(&scheduler.Task[int]{Value: index + 1})
		case kind == scheduler.Finished && succeeded[index]:
			lowest = min(lowest, index)
			s.Cancel(func(other int) bool { return other > index })
		}
	}
	if count > 0 {
		s.Add(&scheduler.Task[int]{})
	}
	s.Run(ctx)
	return lowest, lowest < count
}
