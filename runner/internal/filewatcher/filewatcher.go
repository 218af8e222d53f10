// Package filewatcher reports when files may have changed.
//
// It does not report the kind of change: events differ between editors and systems, and can be lost.
// Compare the content after each [Batch].
package filewatcher

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/fsnotify/fsnotify"
)

const (
	// debounceInterval exceeds the gaps within one save: vim causes 20 events in under 2 ms, with the
	// file absent or empty in between.
	debounceInterval = 3 * time.Millisecond

	// maxDelay bounds the wait for a directory that is written continuously, and
	// for a file that was emptied to be filled again.
	maxDelay = 100 * time.Millisecond

	pollInterval = 200 * time.Millisecond
)

// A Batch is a burst of events.
type Batch struct {
	Paths      []string
	Incomplete bool // any other path may have changed too
}

// A Watcher delivers batches for the paths last given to SetPaths. It has no lock,
// because on Windows fsnotify's Add waits until pending events are received.
type Watcher struct {
	Batches <-chan Batch

	notifier *fsnotify.Watcher // nil when polling
	filter   atomic.Pointer[filter]
	watched  map[string]bool // directories
}

// Start watches until ctx is done. With poll, it delivers an incomplete batch at a fixed interval.
func Start(ctx context.Context, poll bool) (*Watcher, error) {
	batches := make(chan Batch)
	w := &Watcher{Batches: batches}
	w.filter.Store(&filter{})
	if poll {
		go sendPeriodically(ctx, batches)
		return w, nil
	}
	var err error
	w.notifier, err = fsnotify.NewWatcher()
	if err != nil {
		return nil, newWatchError(err)
	}
	go w.debounce(ctx, batches)
	return w, nil
}

func newWatchError(err error) error {
	return fmt.Errorf("the system cannot watch more files (%w): use --poll", err)
}

// SetPaths replaces the watched paths, and must not be called concurrently. If it
// reports that any is new, a change just before the call has caused no batch.
func (w *Watcher) SetPaths(paths Paths) (added bool, err error) {
	if w.notifier == nil {
		return false, nil
	}
	next := newFilter(paths)
	added = !w.filter.Swap(next).includes(next)
	watched := map[string]bool{}
	for directory := range next.parents {
		// A directory that was replaced has lost its watch, so each is added again.
		switch err := w.notifier.Add(directory); {
		case err == nil:
			watched[directory] = true
			added = added || !w.watched[directory]
		case !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, fs.ErrPermission) && !errors.Is(err, syscall.ENOTDIR):
			return false, newWatchError(err)
		}
	}
	for directory := range w.watched {
		if !watched[directory] {
			_ = w.notifier.Remove(directory) // it may have been deleted
		}
	}
	w.watched = watched
	return added, nil
}

func sendPeriodically(ctx context.Context, batches chan<- Batch) {
	for {
		time.Sleep(pollInterval)
		select {
		case batches <- Batch{Incomplete: true}:
		case <-ctx.Done():
			return
		}
	}
}

// debounce turns each burst of events into one batch. It keeps receiving events
// while a batch waits to be taken.
func (w *Watcher) debounce(ctx context.Context, batches chan<- Batch) {
	defer w.notifier.Close()
	var (
		paths      = map[string]bool{}
		incomplete bool
		deadline   time.Time
		timer      <-chan time.Time
		ready      Batch
		output     chan<- Batch // nil unless ready is to be sent
	)
	for {
		select {
		case event := <-w.notifier.Events:
			if !w.filter.Load().matches(event.Name) {
				continue
			}
			paths[event.Name] = true
		case err := <-w.notifier.Errors:
			incomplete = err != nil // events were lost
		case <-timer:
			ready = Batch{slices.Collect(maps.Keys(paths)), incomplete}
			if time.Now().Before(deadline) && slices.ContainsFunc(ready.Paths, w.isPartlySaved) {
				timer = time.After(time.Until(deadline))
			} else {
				output, timer = batches, nil
			}
			continue
		case output <- ready:
			paths, incomplete, deadline, output = map[string]bool{}, false, time.Time{}, nil
			continue
		case <-ctx.Done():
			return
		}
		if deadline.IsZero() {
			deadline = time.Now().Add(maxDelay)
		}
		output, timer = nil, time.After(min(debounceInterval, time.Until(deadline)))
	}
}

// isPartlySaved reports whether a watched file is empty or absent, as it is during a slow save.
func (w *Watcher) isPartlySaved(path string) bool {
	if !w.filter.Load().files[path] {
		return false
	}
	info, err := os.Stat(path)
	return err != nil || info.Mode().IsRegular() && info.Size() == 0
}

// Paths are absolute, need not exist, and may lead through symbolic links.
type Paths struct {
	Files       []string
	Directories []string // a change to any of their entries counts
}

// Add appends other.
func (p *Paths) Add(other Paths) {
	p.Files, p.Directories = append(p.Files, other.Files...), append(p.Directories, other.Directories...)
}

// A filter selects events. Its paths have no symbolic link before their last
// element, since a directory has only one watch, under whichever name came first.
type filter struct {
	files, directories map[string]bool
	elements           map[string]string // each ancestor and link in those paths, with its resolved path
	parents            map[string]bool   // the directories to watch
}

func newFilter(paths Paths) *filter {
	f := &filter{map[string]bool{}, map[string]bool{}, map[string]string{}, map[string]bool{}}
	for _, file := range paths.Files {
		f.files[f.addElements(file)] = true
	}
	for _, directory := range paths.Directories {
		resolved := f.addElements(directory)
		f.directories[resolved], f.parents[resolved] = true, true
	}
	return f
}

// addElements adds every directory and symbolic link that path leads through, since
// any of them may be created, replaced or removed. It returns the resolved path.
func (f *filter) addElements(path string) string {
	if resolved, added := f.elements[path]; added {
		return resolved
	}
	if filepath.Dir(path) == path {
		return path
	}
	parent := f.addElements(filepath.Dir(path))
	element := filepath.Join(parent, filepath.Base(path))
	f.parents[parent], f.elements[element] = true, element // which also ends a cycle of links
	if target, err := os.Readlink(element); err == nil {
		if !filepath.IsAbs(target) {
			target = filepath.Join(parent, target)
		}
		f.elements[element] = f.addElements(filepath.Clean(target))
	}
	return f.elements[element]
}

func (f *filter) matches(path string) bool {
	path = filepath.Clean(path) // fsnotify reports an entry of the root as //name
	return f.elements[path] != "" || f.directories[filepath.Dir(path)]
}

// includes reports whether f matches every event that other matches.
func (f *filter) includes(other *filter) bool {
	for path := range other.elements {
		if !f.matches(path) {
			return false
		}
	}
	for directory := range other.directories {
		if !f.directories[directory] {
			return false
		}
	}
	return true
}
