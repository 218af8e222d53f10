package search

// A Queue is a priority queue, whose zero value is empty. Items of equal priority are popped in an
// unspecified but deterministic order.
type Queue[T any] struct {
	heap []queueEntry[T] // the children of index i are at 2i+1 and 2i+2
}

type queueEntry[T any] struct {
	priority int
	item     T
}

// Len returns the number of items.
func (q *Queue[T]) Len() int { return len(q.heap) }

// Push adds item.
func (q *Queue[T]) Push(item T, priority int) {
	q.heap = append(q.heap, queueEntry[T]{})
	q.siftUp(len(q.heap)-1, queueEntry[T]{priority, item})
}

// siftUp stores entry at the vacant index, or at the ancestor where it belongs.
func (q *Queue[T]) siftUp(index int, entry queueEntry[T]) {
	heap := q.heap
	for index > 0 && heap[(index-1)/2].priority > entry.priority {
		heap[index], index = heap[(index-1)/2], (index-1)/2
	}
	heap[index] = entry
}

// Pop removes and returns the item with the lowest priority. It panics if q is empty.
func (q *Queue[T]) Pop() (item T, priority int) {
	if len(q.heap) == 0 {
		panic("search.Queue.Pop: the queue is empty")
	}
	heap, last := q.heap, len(q.heap)-1
	first := heap[0]
	// The last entry usually belongs near the bottom, so move the vacancy to a leaf first.
	index := 0
	for child := 1; child < last; child = 2*index + 1 {
		child += toInt(heap[child+1].priority < heap[child].priority)
		heap[index], index = heap[child], child
	}
	q.siftUp(index, heap[last])
	heap[last], q.heap = queueEntry[T]{}, heap[:last]
	return first.item, first.priority
}

// toInt compiles to an instruction without a branch, which the processor would mispredict.
func toInt(condition bool) int {
	if condition {
		return 1
	}
	return 0
}

// bucketCount exceeds the usual edge costs.
const bucketCount = 128

// frontier is a priority queue of state IDs, in which no priority is below that of the last pop. A
// priority within bucketCount of that takes constant time.
type frontier struct {
	priority    int // of the last pop
	buckets     [bucketCount][]int32
	bucketedLen int
	distant     Queue[int32]
}

func (f *frontier) push(id int32, priority int) {
	if uint(priority-f.priority) >= bucketCount {
		f.distant.Push(id, priority)
		return
	}
	bucket := &f.buckets[uint(priority)%bucketCount]
	*bucket = append(*bucket, id)
	f.bucketedLen++
}

// pop returns an ID with the lowest priority, which it stores in f.priority, or false if f is empty.
func (f *frontier) pop() (id int32, found bool) {
	for ; f.bucketedLen > 0; f.priority++ {
		if bucket := &f.buckets[uint(f.priority)%bucketCount]; len(*bucket) > 0 {
			last := len(*bucket) - 1
			id, *bucket = (*bucket)[last], (*bucket)[:last]
			f.bucketedLen--
			return id, true
		}
		if f.distant.Len() > 0 && f.distant.heap[0].priority == f.priority {
			break
		}
	}
	if f.distant.Len() == 0 {
		return 0, false
	}
	id, f.priority = f.distant.Pop()
	return id, true
}
