// Package scheduler runs tasks in parallel, in the order of their priorities and dependencies.
package scheduler

import (
	"cmp"
	"context"
	"slices"
	"sync/atomic"
)

// A Task is one unit of work. Its exported fields must not change after it is added.
type Task[T any] struct {
	Value     T
	DependsOn []*Task[T] // they finish before this task starts
	Priority  int64      // higher first; equal ones start in the order of Add

	// Group, if not 0, lets the task exceed Jobs while no task of the same group
	// runs. A task that hangs then blocks no other group.
	Group int

	cancel   context.CancelFunc
	finished bool

	isDetached atomic.Bool
	wakeup     chan<- struct{}
}

// Detach frees the job slot and the group of a task that has started. The task keeps running,
// and Run and its dependents still wait for it. Detach may be called from any goroutine.
func (t *Task[T]) Detach() {
	t.isDetached.Store(true)
	select {
	case t.wakeup <- struct{}{}:
	default:
	}
}

// EventKind is a change in a task's state.
type EventKind int

// Each task that starts also finishes, even if it is canceled.
const (
	Starting EventKind = iota
	Finished
)

// A Scheduler runs tasks once. Call Add and Cancel only before Run, or from OnEvent.
type Scheduler[T any] struct {
	Jobs    int                       // how many tasks run in parallel
	Execute func(context.Context, T)  // is called in a new goroutine for each task
	OnEvent func(EventKind, *Task[T]) // is called in the goroutine of Run

	waiting, running []*Task[T]
}

// Add queues tasks.
func (s *Scheduler[T]) Add(tasks ...*Task[T]) {
	for _, task := range tasks {
		index, _ := slices.BinarySearchFunc(s.waiting, task, func(queued, added *Task[T]) int {
			return cmp.Or(cmp.Compare(added.Priority, queued.Priority), -1)
		})
		s.waiting = slices.Insert(s.waiting, index, task)
	}
}

// Cancel dequeues the waiting tasks that match, and cancels the contexts of the running ones.
func (s *Scheduler[T]) Cancel(matches func(T) bool) {
	s.waiting = slices.DeleteFunc(s.waiting, func(task *Task[T]) bool {
		task.finished = matches(task.Value)
		return task.finished
	})
	for _, task := range s.running {
		if matches(task.Value) {
			task.cancel()
		}
	}
}

// Run returns when no task is left. After ctx is done, it starts no more.
func (s *Scheduler[T]) Run(ctx context.Context) {
	finished, wakeup := make(chan *Task[T]), make(chan struct{}, 1)
	for {
		if index := slices.IndexFunc(s.waiting, s.canStart); index >= 0 && ctx.Err() == nil {
			s.waiting[index].wakeup = wakeup
			s.start(ctx, index, finished)
			continue
		}
		if len(s.running) == 0 {
			return
		}
		select {
		case <-wakeup:
		case task := <-finished:
			task.finished = true
			s.running = slices.DeleteFunc(s.running, func(other *Task[T]) bool { return other == task })
			s.OnEvent(Finished, task)
		}
	}
}

func (s *Scheduler[T]) canStart(task *Task[T]) bool {
	usedSlots, isGroupRunning := 0, false
	for _, other := range s.running {
		if !other.isDetached.Load() {
			usedSlots++
			isGroupRunning = isGroupRunning || other.Group == task.Group
		}
	}
	hasSlot := usedSlots < s.Jobs || task.Group != 0 && !isGroupRunning
	return hasSlot && !slices.ContainsFunc(task.DependsOn, func(other *Task[T]) bool { return !other.finished })
}

func (s *Scheduler[T]) start(ctx context.Context, index int, finished chan<- *Task[T]) {
	task := s.waiting[index]
	s.waiting = slices.Delete(s.waiting, index, index+1)
	s.running = append(s.running, task)
	ctx, task.cancel = context.WithCancel(ctx)
	s.OnEvent(Starting, task)
	go func() {
		s.Execute(ctx, task.Value)
		task.cancel()
		finished <- task
	}()
}
