package snapshot

import (
	"cmp"
	"maps"
	"slices"
	"sync"
	"time"

	"aoc/runner/internal/store"
	"aoc/runner/internal/workspace"
)

// A Recorder collects a snapshot while runs are in progress. Whatever it records
// also goes to its Parent, so recorders nest: a run, its day, a verification of many days.
//
// What a run writes is not a change. If it writes a recorded dependency, that takes
// the state in which the run leaves it.
type Recorder struct {
	Parent   *Recorder
	Listener Listener // optional

	mutex         sync.Mutex
	snapshot      Snapshot
	resolvedPaths map[Key]string // of the files in snapshot, without symbolic links
	writerCounts  map[string]int // runs in progress, for each written path and its ancestors
}

// A Listener is notified by the goroutines of the runs.
type Listener interface {
	// FilesAdded means that the snapshot has more files.
	FilesAdded()
	// BeginUntracedRun means that a run may use the given directory trees unobserved, until end is called.
	BeginUntracedRun(directories []string) (end func())
}

// update calls change on r and on each of its ancestors, under their mutexes.
func (r *Recorder) update(change func(*Recorder)) {
	for ; r != nil; r = r.Parent {
		r.mutex.Lock()
		if r.writerCounts == nil {
			r.resolvedPaths, r.writerCounts = map[Key]string{}, map[string]int{}
		}
		change(r)
		r.mutex.Unlock()
	}
}

// Add records dependencies whose states are known.
func (r *Recorder) Add(other Snapshot) {
	resolvedPaths := map[Key]string{}
	for key := range other.States {
		if key.IsFile() {
			resolvedPaths[key] = store.ResolveLinks(key.Name)
		}
	}
	r.update(func(r *Recorder) {
		r.snapshot.Merge(other)
		maps.Copy(r.resolvedPaths, resolvedPaths)
		r.acceptWrites(resolvedPaths)
		if r.Listener != nil && len(resolvedPaths) > 0 {
			r.Listener.FilesAdded()
		}
	})
}

// AddRead records a dependency that a run, started at startTime, is using now.
func (r *Recorder) AddRead(key Key, startTime time.Time) {
	r.Add(Snapshot{States: map[Key]string{key: readStateSince(key, startTime)}})
}

// BeginWrite records that a run writes a file. Call EndWrites when the run has ended.
func (r *Recorder) BeginWrite(resolvedPath string) {
	r.update(func(r *Recorder) { r.countWriter(resolvedPath, 1) })
}

// EndWrites ends the writes of one run.
func (r *Recorder) EndWrites(resolvedPaths []string) {
	if len(resolvedPaths) == 0 {
		return
	}
	r.update(func(r *Recorder) {
		for _, path := range resolvedPaths {
			r.countWriter(path, -1)
		}
		r.acceptWrites(r.resolvedPaths)
	})
}

// countWriter includes the ancestors, since a write may add an entry to each of them.
func (r *Recorder) countWriter(path string, delta int) {
	for ancestor := range workspace.Ancestors(path) {
		r.writerCounts[ancestor] += delta
	}
}

// acceptWrites updates the states of the given dependencies that finished runs have written.
func (r *Recorder) acceptWrites(resolvedPaths map[Key]string) {
	for key, path := range resolvedPaths {
		if count, written := r.writerCounts[path]; !written || count > 0 {
			continue
		}
		state := ReadState(key)
		if key.Kind == Content && state != r.snapshot.States[key] {
			r.snapshot.Incomplete = cmp.Or(r.snapshot.Incomplete, "it both reads and modifies "+key.Name)
		}
		r.snapshot.States[key] = state
	}
}

// BeginUntracedRun records why a run is no longer observed, and notifies the listeners.
func (r *Recorder) BeginUntracedRun(reason string, directories []string) (end func()) {
	r.Add(Snapshot{Incomplete: reason})
	for ; r != nil; r = r.Parent {
		if r.Listener != nil {
			return r.Listener.BeginUntracedRun(directories)
		}
	}
	return func() {}
}

// WasWritten reports whether a run has written the file, or is writing it.
func (r *Recorder) WasWritten(path string) bool {
	path = store.ResolveLinks(path)
	r.mutex.Lock()
	defer r.mutex.Unlock()
	_, written := r.writerCounts[path]
	return written
}

// Snapshot returns what has been recorded so far.
func (r *Recorder) Snapshot() Snapshot {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	return Snapshot{maps.Clone(r.snapshot.States), r.snapshot.Incomplete}
}

// FindChanges is Snapshot.FindChanges, without the files that runs are writing.
func (r *Recorder) FindChanges(declared Snapshot) []Key {
	return slices.DeleteFunc(r.Snapshot().FindChanges(declared), func(key Key) bool { return key.IsFile() && !r.isStillChanged(key) })
}

// isStillChanged holds the mutex, so that no write begins or ends during the comparison.
func (r *Recorder) isStillChanged(key Key) bool {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	return r.writerCounts[r.resolvedPaths[key]] == 0 && ReadState(key) != r.snapshot.States[key]
}
