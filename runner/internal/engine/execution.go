package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"aoc/runner/internal/build"
	"aoc/runner/internal/engine/snapshot"
	"aoc/runner/internal/puzzle"
	"aoc/runner/internal/store"
	"aoc/runner/internal/trace"
	"aoc/runner/internal/trace/hook"
	"aoc/runner/internal/workspace"
)

// An execution runs one task on one executable. It records the dependencies of the process, serializes
// it with runs that use the same files, and consults the result cache.
type execution struct {
	Task
	source     daySource
	ws         *workspace.Workspace
	date       puzzle.Date
	executable build.Executable

	// startProcess runs the process to its end. The session is nil for an executable without the hook.
	startProcess func(context.Context, *trace.Session) Outcome
}

var errConflict = errors.New("another run is using the same file")

// headStart is how long a task with OnHeadStartEnd may delay other tasks.
const headStart = 500 * time.Millisecond

// preemptionError cancels an attempt whose claims block waiter.
type preemptionError struct{ waiter *claimSet }

func (preemptionError) Error() string { return errConflict.Error() }

func (e execution) run(ctx context.Context) Outcome {
	if e.Cache == NoCache {
		return e.runUntilNoConflict(ctx)
	}
	var declared snapshot.Snapshot
	caseHash := hashCase(e.source, e.Case)
	declared.Declare(getCaseLabel(e.date, e.Case), caseHash)
	e.Recorder.Add(declared)
	if out, found := e.readCache(caseHash); found {
		e.Recorder.Add(out.Snapshot)
		return out
	}
	out := e.runUntilNoConflict(ctx)
	e.writeCache(ctx, caseHash, out)
	return out
}

func (e execution) runUntilNoConflict(ctx context.Context) Outcome {
	var required []access
	if e.executable.HasUntracedWrites { // the affected paths are unknown, so the day's runs are serialized
		required = append(required, access{e.ws.ListCodeDirectories(e.date)[0], true})
	}
	headStartEnd := time.Now().Add(headStart)
	if e.OnHeadStartEnd != nil {
		defer time.AfterFunc(headStart, e.OnHeadStartEnd).Stop()
	}
	for {
		attemptCtx, cancel := context.WithCancelCause(ctx)
		var preempt func(*claimSet)
		if e.OnHeadStartEnd != nil {
			preempt = func(waiter *claimSet) {
				time.AfterFunc(time.Until(headStartEnd), func() { cancel(preemptionError{waiter}) })
			}
		}
		claims, err := acquireClaims(ctx, required, preempt)
		if err != nil {
			cancel(nil)
			return Outcome{Err: err}
		}
		a := attempt{execution: e, claims: claims, recorder: &snapshot.Recorder{Parent: e.Recorder}, startTime: time.Now()}
		out := a.run(attemptCtx)
		cancel(nil)
		claims.release()
		// The next attempt starts with these claims, so it gets further than this one.
		required = slices.Collect(maps.Keys(claims.accesses))
		switch preemption, isPreempted := errors.AsType[preemptionError](context.Cause(attemptCtx)); {
		case a.conflict != nil:
			required = append(required, *a.conflict)
		case isPreempted:
			select {
			case <-preemption.waiter.released:
			case <-ctx.Done():
				return Outcome{Err: context.Cause(ctx)}
			}
		default:
			return out
		}
		if e.OnRestart != nil {
			e.OnRestart()
		}
	}
}

// An attempt is one process of an execution. It is killed before it can write
// a file that an overlapping run has used.
type attempt struct {
	execution
	claims    *claimSet
	recorder  *snapshot.Recorder
	startTime time.Time

	conflict     *access
	writtenPaths map[string]bool // without symbolic links
	endUntraced  func()          // nil while the trace is complete
}

func (a *attempt) run(ctx context.Context) Outcome {
	a.writtenPaths = map[string]bool{}
	a.recorder.Add(getCodeSnapshot(a.executable.Code))
	if a.executable.UntracedReason != "" && a.endTrace(a.executable.UntracedReason) != nil {
		return Outcome{}
	}
	if a.executable.ListsEnvironment {
		a.recorder.AddRead(snapshot.Environment, a.startTime)
	}
	var session *trace.Session
	if a.executable.HasHook {
		session = &trace.Session{Handle: a.handleEvent}
		if !a.Sequential {
			session.Blocking = trace.WriteKinds
		}
	}
	out := a.startProcess(ctx, session)
	a.recorder.EndWrites(slices.Collect(maps.Keys(a.writtenPaths)))
	if a.endUntraced != nil {
		a.endUntraced()
	}
	out.Snapshot, out.Untraced, out.Elapsed = a.recorder.Snapshot(), a.endUntraced != nil, time.Since(a.startTime)
	return out
}

func (a *attempt) handleEvent(event trace.Event) error {
	switch {
	case event.Kind == hook.Getenv:
		a.recorder.AddRead(snapshot.Key{Kind: snapshot.Variable, Name: event.Name}, a.startTime)
		return nil
	case event.Kind == hook.Exec:
		return a.endTrace("it starts a child process")
	case event.Kind == hook.Overflow:
		return a.endTrace(fmt.Sprintf("it uses more than %d files", hook.MaxEvents))
	case isDevice(event.Name):
		return nil
	}
	path := store.ResolveLinks(event.Name)
	if err := a.claimAccess(access{path, event.IsWrite()}); err != nil || a.writtenPaths[path] {
		return err
	}
	switch event.Kind {
	case hook.Stat:
		a.recorder.AddRead(snapshot.Key{Kind: snapshot.Metadata, Name: event.Name}, a.startTime)
	case hook.Read, hook.Update:
		a.recorder.AddRead(snapshot.Key{Kind: snapshot.Content, Name: event.Name}, a.startTime)
	}
	if event.IsWrite() {
		a.writtenPaths[path] = true
		a.recorder.BeginWrite(path)
	}
	return nil
}

// isDevice reports whether path names a kernel interface, which is not a stored file.
func isDevice(path string) bool {
	hasPrefix := func(prefix string) bool { return strings.HasPrefix(path, prefix) }
	return hasPrefix("/dev/") && !hasPrefix("/dev/shm/") || hasPrefix("/proc/") || hasPrefix("/sys/")
}

func (a *attempt) claimAccess(requested access) error {
	if !a.claims.claimIfFree(requested) {
		a.conflict = cmp.Or(a.conflict, &requested)
		return errConflict
	}
	return nil
}

// endTrace treats the rest of the run as one that may use any file.
func (a *attempt) endTrace(reason string) error {
	if err := a.claimAccess(writeAnywhere); err != nil || a.endUntraced != nil {
		return err
	}
	a.endUntraced = a.recorder.BeginUntracedRun(reason, a.ws.ListCodeDirectories(a.date))
	return nil
}

// An access is one use of a file, named by its path without symbolic links.
type access struct {
	path    string
	isWrite bool
}

// writeAnywhere is the access of a run whose trace is incomplete.
var writeAnywhere = access{isWrite: true}

// A claimSet is the files that one run has used. No two sets in activeClaims
// conflict: neither has written a file that the other has used.
type claimSet struct {
	accesses           map[access]bool
	writtenDirectories map[string]bool

	// finishedWriters overlapped with this run. A read is reported without waiting,
	// so it may have happened before they finished.
	finishedWriters []*claimSet
	released        chan struct{}

	preempt func(waiter *claimSet) // ends the run early; nil unless the run has low priority
}

var activeClaims struct {
	sync.Mutex
	sets []*claimSet
}

// acquireClaims waits until no active run conflicts with accesses, and claims them all. If preempt
// is nil, it preempts the conflicting runs that have such a function.
func acquireClaims(ctx context.Context, accesses []access, preempt func(*claimSet)) (*claimSet, error) {
	claims := &claimSet{accesses: map[access]bool{}, writtenDirectories: map[string]bool{}, released: make(chan struct{}), preempt: preempt}
	for _, a := range accesses {
		claims.addAccess(a)
	}
	for {
		activeClaims.Lock()
		index := slices.IndexFunc(activeClaims.sets, func(other *claimSet) bool { return slices.ContainsFunc(accesses, other.conflictsWith) })
		if index < 0 {
			defer activeClaims.Unlock()
			activeClaims.sets = append(activeClaims.sets, claims)
			return claims, nil
		}
		blocker := activeClaims.sets[index]
		activeClaims.Unlock()
		if preempt == nil && blocker.preempt != nil {
			blocker.preempt(claims)
		}
		select {
		case <-blocker.released:
		case <-ctx.Done():
			close(claims.released)
			return nil, context.Cause(ctx)
		}
	}
}

// claimIfFree adds an access, and reports false if it conflicts with an overlapping run.
func (c *claimSet) claimIfFree(a access) bool {
	activeClaims.Lock()
	defer activeClaims.Unlock()
	if c.accesses[a] || c.accesses[access{a.path, true}] {
		return true
	}
	conflicts := func(other *claimSet) bool { return other != c && other.conflictsWith(a) }
	if slices.ContainsFunc(activeClaims.sets, conflicts) || !a.isWrite && slices.ContainsFunc(c.finishedWriters, conflicts) {
		return false
	}
	c.addAccess(a)
	return true
}

func (c *claimSet) addAccess(a access) {
	c.accesses[a] = true
	if a.isWrite {
		c.writtenDirectories[filepath.Dir(a.path)] = true
	}
}

// conflictsWith counts the write of a file as a write of its directory's listing.
func (c *claimSet) conflictsWith(a access) bool {
	switch {
	case c.accesses[writeAnywhere], c.accesses[access{a.path, true}]:
		return true
	case a == writeAnywhere:
		return len(c.accesses) > 0
	case a.isWrite:
		return c.accesses[access{path: a.path}] || c.accesses[access{path: filepath.Dir(a.path)}]
	}
	return c.writtenDirectories[a.path]
}

// release ends the claims after the run's process has exited.
func (c *claimSet) release() {
	activeClaims.Lock()
	defer activeClaims.Unlock()
	activeClaims.sets = slices.DeleteFunc(activeClaims.sets, func(other *claimSet) bool { return other == c })
	c.finishedWriters = nil
	if len(c.writtenDirectories) > 0 {
		for _, other := range activeClaims.sets {
			other.finishedWriters = append(other.finishedWriters, c)
		}
	}
	close(c.released)
}
