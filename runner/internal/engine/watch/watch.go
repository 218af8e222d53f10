// Package watch reports when the snapshot of one or more days changes.
package watch

import (
	"context"
	"errors"
	"maps"
	"path/filepath"
	"sync"
	"time"

	"aoc/runner/internal/build"
	"aoc/runner/internal/engine"
	"aoc/runner/internal/engine/snapshot"
	"aoc/runner/internal/filewatcher"
	"aoc/runner/internal/puzzle"
	"aoc/runner/internal/store"
	"aoc/runner/internal/workspace"
)

// A Watcher delivers a Change whenever the previous one is no longer current.
type Watcher struct {
	Root       string
	DateFilter puzzle.Date
	AllDays    bool             // watch all days that match DateFilter, not only the one being edited
	Selection  engine.Selection // the cases to watch
	Options    build.Options
	Poll       bool

	wakeups chan struct{} // request a comparison without a file event

	mutex    sync.Mutex
	scan     scan
	follower follower
	untraced untracedFiles
}

// A Change is the state of the days at one scan.
type Change struct {
	Workspace *workspace.Workspace
	Days      []workspace.Day
	Err       error // if not nil, there are no days to run

	// Recorder must be given to each run of the days. What they read is then watched too.
	Recorder *snapshot.Recorder

	watcher *Watcher
}

var errNoDay = errors.New("the workspace has no days: run aoc new YEAR DAY")

// wakeupDelay batches the files that a run opens one after another.
const wakeupDelay = 20 * time.Millisecond

// Run calls onChange with the days as they are now, and again after each change, until ctx ends.
func (w *Watcher) Run(ctx context.Context, onChange func(Change)) error {
	files, err := filewatcher.Start(ctx, w.Poll)
	if err != nil {
		return err
	}
	w.wakeups = make(chan struct{}, 1)
	w.scan.workspace, w.follower.date = &workspace.Workspace{Root: w.Root}, w.DateFilter
	var change Change
	for batch := (&filewatcher.Batch{}); ctx.Err() == nil; {
		w.mutex.Lock()
		isOutdated := change.Recorder == nil || w.isOutdated(ctx, change, batch)
		if isOutdated {
			change = w.newChange(ctx, batch == nil || change.Recorder == nil)
		}
		paths := w.listPaths(change)
		w.mutex.Unlock()
		if isOutdated && ctx.Err() == nil {
			onChange(change)
		}
		// A path that was not watched until now may have changed since it was read.
		if added, err := files.SetPaths(paths); err != nil && ctx.Err() == nil {
			return err
		} else if !added {
			batch = w.waitForBatch(ctx, files)
		} else if batch != nil || isOutdated {
			batch = &filewatcher.Batch{Incomplete: true}
		}
	}
	return nil
}

// waitForBatch returns nil after a wakeup, when only the traced files need a comparison.
func (w *Watcher) waitForBatch(ctx context.Context, files *filewatcher.Watcher) *filewatcher.Batch {
	wakeups, timer := w.wakeups, (<-chan time.Time)(nil)
	for {
		select {
		case batch := <-files.Batches:
			return &batch
		case <-wakeups:
			wakeups, timer = nil, time.After(wakeupDelay)
		case <-timer:
			return nil
		case <-ctx.Done():
			return nil
		}
	}
}

func (w *Watcher) isOutdated(ctx context.Context, change Change, batch *filewatcher.Batch) bool {
	if batch != nil {
		w.rescan(ctx, *batch)
	}
	return w.untraced.hasChanges() || len(change.Recorder.FindChanges(w.scan.declared)) > 0
}

func (w *Watcher) newChange(ctx context.Context, needsScan bool) Change {
	if needsScan {
		w.rescan(ctx, filewatcher.Batch{})
	}
	recorder := &snapshot.Recorder{}
	recorder.Listener = listener{w, recorder}
	recorder.Add(w.scan.declared)
	w.untraced.reset(recorder)
	return Change{w.scan.workspace, w.scan.days, w.scan.err, recorder, w}
}

func (w *Watcher) listPaths(change Change) filewatcher.Paths {
	var paths filewatcher.Paths
	paths.Add(w.scan.paths)
	paths.Add(w.untraced.listPaths())
	for key := range change.Recorder.Snapshot().States {
		if key.IsFile() {
			paths.Files = append(paths.Files, key.Name)
		}
		if key.Kind == snapshot.Content && store.IsDirectory(key.Name) {
			paths.Directories = append(paths.Directories, key.Name)
		}
	}
	return paths
}

// IsCurrent reports whether the results of runs since c are still valid. It reads the files, because
// events arrive late.
func (c Change) IsCurrent(ctx context.Context) bool {
	w := c.watcher
	w.mutex.Lock()
	defer w.mutex.Unlock()
	defer w.wake()
	return w.untraced.belongsTo(c.Recorder) && !w.isOutdated(ctx, c, &filewatcher.Batch{})
}

// ListDates returns the dates of the days.
func (c Change) ListDates() (dates []puzzle.Date) {
	for _, day := range c.Days {
		dates = append(dates, day.Date)
	}
	return dates
}

func (w *Watcher) wake() {
	select {
	case w.wakeups <- struct{}{}:
	default:
	}
}

// listener connects the recorder of one Change to the watcher.
type listener struct {
	watcher  *Watcher
	recorder *snapshot.Recorder
}

func (l listener) FilesAdded() { l.watcher.wake() }

func (l listener) BeginUntracedRun(directories []string) (end func()) {
	defer l.watcher.wake()
	l.watcher.untraced.updateRunCount(l.recorder, directories, 1)
	return func() {
		defer l.watcher.wake()
		l.watcher.untraced.updateRunCount(l.recorder, nil, -1)
	}
}

// maxRestarts is the number of consecutive untraced runs during which a file may change before it is
// treated as their output.
const maxRestarts = 2

// untracedFiles watches the directories of days whose runs have an incomplete trace.
// A file that changes during such a run may be the user's save or the run's own
// output. The day runs again to find out: its own writes repeat.
type untracedFiles struct {
	mutex        sync.Mutex
	recorder     *snapshot.Recorder // of the current Change
	states       map[string]map[string]string
	runningCount int
	isOutdated   bool

	restartCounts map[string]int // by path; kept across Changes
}

func (u *untracedFiles) reset(recorder *snapshot.Recorder) {
	u.mutex.Lock()
	defer u.mutex.Unlock()
	u.recorder, u.states, u.runningCount, u.isOutdated = recorder, map[string]map[string]string{}, 0, false
	if u.restartCounts == nil {
		u.restartCounts = map[string]int{}
	}
}

func (u *untracedFiles) belongsTo(recorder *snapshot.Recorder) bool {
	u.mutex.Lock()
	defer u.mutex.Unlock()
	return u.recorder == recorder
}

// updateRunCount attributes the changes so far, and then adds delta to runningCount.
func (u *untracedFiles) updateRunCount(recorder *snapshot.Recorder, directories []string, delta int) {
	u.mutex.Lock()
	defer u.mutex.Unlock()
	if u.recorder != recorder {
		return
	}
	u.detectChanges()
	u.runningCount += delta
	for _, directory := range directories {
		if u.states[directory] == nil {
			u.states[directory] = readDataStates(directory)
		}
	}
}

func (u *untracedFiles) hasChanges() bool {
	u.mutex.Lock()
	defer u.mutex.Unlock()
	u.detectChanges()
	return u.isOutdated
}

func (u *untracedFiles) detectChanges() {
	for directory, before := range u.states {
		after := readDataStates(directory)
		u.states[directory] = after
		union := maps.Clone(before)
		maps.Copy(union, after)
		for path := range union {
			switch {
			case before[path] == after[path] || u.recorder.WasWritten(path):
			case u.runningCount == 0:
				u.restartCounts[path], u.isOutdated = 0, true
			case before[path] == "" || after[path] == "": // a run may use new names every time
				u.restartCounts[path] = maxRestarts
			case u.restartCounts[path] < maxRestarts:
				u.restartCounts[path]++
				u.isOutdated = true
			}
		}
	}
}

func (u *untracedFiles) listPaths() (paths filewatcher.Paths) {
	u.mutex.Lock()
	defer u.mutex.Unlock()
	for directory := range u.states {
		paths.Add(listTree(directory))
	}
	return paths
}

func readDataStates(directory string) map[string]string {
	states := map[string]string{}
	for _, path := range listTree(directory).Files {
		if filepath.Ext(path) != ".go" {
			states[path] = snapshot.ReadState(snapshot.Key{Kind: snapshot.Content, Name: path})
		}
	}
	return states
}
