package search

import (
	"container/heap"
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"
)

func TestQueueMatchesSortedSlice(t *testing.T) {
	random := rand.New(rand.NewPCG(7, 8))
	var queue Queue[string]
	var expected []int
	for i := range 20_000 {
		if pushChance := 3 - 2*(i/200%2); len(expected) == 0 || random.IntN(4) < pushChance {
			priority := random.IntN(60) - 30
			queue.Push(strconv.Itoa(priority), priority)
			expected = append(expected, priority)
			continue
		}
		slices.Sort(expected)
		if item, priority := queue.Pop(); priority != expected[0] || item != strconv.Itoa(priority) || queue.Len() != len(expected)-1 {
			t.Fatalf("popped %s with priority %d from %v", item, priority, expected)
		}
		expected = expected[1:]
	}
}

type standardHeap []queueEntry[[2]int]

func (h *standardHeap) Len() int           { return len(*h) }
func (h *standardHeap) Less(i, j int) bool { return (*h)[i].priority < (*h)[j].priority }
func (h *standardHeap) Swap(i, j int)      { (*h)[i], (*h)[j] = (*h)[j], (*h)[i] }
func (h *standardHeap) Push(entry any)     { *h = append(*h, entry.(queueEntry[[2]int])) }

func (h *standardHeap) Pop() any {
	last := (*h)[len(*h)-1]
	*h = (*h)[:len(*h)-1]
	return last
}

// BenchmarkQueue pops a point and pushes one with a higher priority, as Dijkstra's algorithm does.
func BenchmarkQueue(b *testing.B) {
	for _, size := range []int{100, 10_000, 1_000_000} {
		b.Run(strconv.Itoa(size)+"/Queue", func(b *testing.B) {
			random, queue := rand.NewPCG(1, 1), Queue[[2]int]{}
			for range size {
				queue.Push([2]int{}, int(random.Uint64()%1024))
			}
			for b.Loop() {
				item, priority := queue.Pop()
				queue.Push(item, priority+int(random.Uint64()%1024))
			}
		})
		b.Run(strconv.Itoa(size)+"/container-heap", func(b *testing.B) {
			random, queue := rand.NewPCG(1, 1), &standardHeap{}
			for range size {
				heap.Push(queue, queueEntry[[2]int]{priority: int(random.Uint64() % 1024)})
			}
			for b.Loop() {
				entry := heap.Pop(queue).(queueEntry[[2]int])
				entry.priority += int(random.Uint64() % 1024)
				heap.Push(queue, entry)
			}
		})
	}
}
