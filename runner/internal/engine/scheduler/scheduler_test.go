package scheduler

import (
	"context"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"pgregory.net/rapid"
)

func drawTasks(t *rapid.T) (tasks []*Task[int]) {
	for index := range rapid.IntRange(0, 12).Draw(t, "count") {
		task := &Task[int]{Value: index, Priority: rapid.Int64Range(0, 2).Draw(t, "priority"), Group: rapid.IntRange(0, 2).Draw(t, "group")}
		for _, earlier := range tasks {
			if rapid.IntRange(0, 5).Draw(t, "dependency") == 5 {
				task.DependsOn = append(task.DependsOn, earlier)
			}
		}
		tasks = append(tasks, task)
	}
	return tasks
}

// The reference scans all tasks for the best one that may start.
func TestRunStartsTheFirstEligibleTask(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		tasks, jobs := drawTasks(t), rapid.IntRange(1, 3).Draw(t, "jobs")
		started, running := map[int]bool{}, map[int]bool{}
		isEligible := func(task *Task[int]) bool {
			isGroupBusy := task.Group == 0 || slices.ContainsFunc(tasks, func(other *Task[int]) bool { return running[other.Value] && other.Group == task.Group })
			isBlocked := slices.ContainsFunc(task.DependsOn, func(other *Task[int]) bool { return !started[other.Value] || running[other.Value] })
			return !started[task.Value] && !isBlocked && (len(running) < jobs || !isGroupBusy)
		}
		s := Scheduler[int]{Jobs: jobs, Execute: func(context.Context, int) {}}
		s.OnEvent = func(kind EventKind, task *Task[int]) {
			var expected *Task[int]
			for _, candidate := range tasks {
				if isEligible(candidate) && (expected == nil || candidate.Priority > expected.Priority) {
					expected = candidate
				}
			}
			if kind == Starting && task != expected || kind == Finished && expected != nil {
				t.Fatalf("event %d for task %d, while the next to start is %+v", kind, task.Value, expected)
			}
			started[task.Value], running[task.Value] = true, true
			if kind == Finished {
				delete(running, task.Value)
			}
		}
		s.Add(tasks...)
		s.Run(context.Background())
		if len(started) != len(tasks) || len(running) != 0 {
			t.Fatalf("%d of %d tasks started, and %d never finished", len(started), len(tasks), len(running))
		}
	})
}

func TestCancelStopsRunningAndWaitingTasks(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var finished []time.Duration
		s := Scheduler[time.Duration]{Jobs: 2}
		s.Execute = func(ctx context.Context, duration time.Duration) {
			select {
			case <-time.After(duration):
			case <-ctx.Done():
			}
		}
		s.OnEvent = func(kind EventKind, task *Task[time.Duration]) {
			if kind == Finished {
				finished = append(finished, task.Value)
				s.Cancel(func(time.Duration) bool { return true })
			}
		}
		s.Add(&Task[time.Duration]{Value: time.Hour}, &Task[time.Duration]{Value: time.Second}, &Task[time.Duration]{Value: time.Minute})
		startTime := time.Now()
		s.Run(t.Context())
		if !slices.Equal(finished, []time.Duration{time.Second, time.Hour}) || time.Since(startTime) != time.Second {
			t.Errorf("finished %v after %v", finished, time.Since(startTime))
		}
	})
}

func TestDetachFreesTheSlotButNotTheDependents(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		slow := &Task[int]{Value: 0}
		var startTimes [3]time.Duration
		runStart := time.Now()
		s := Scheduler[int]{Jobs: 1, OnEvent: func(EventKind, *Task[int]) {}}
		s.Execute = func(_ context.Context, index int) {
			startTimes[index] = time.Since(runStart)
			if index == 0 {
				time.AfterFunc(time.Second, slow.Detach)
				time.Sleep(time.Hour)
			}
		}
		s.Add(slow, &Task[int]{Value: 1, DependsOn: []*Task[int]{slow}}, &Task[int]{Value: 2})
		s.Run(t.Context())
		if expected := [3]time.Duration{0, time.Hour, time.Second}; startTimes != expected {
			t.Errorf("got start times %v, expected %v", startTimes, expected)
		}
	})
}
