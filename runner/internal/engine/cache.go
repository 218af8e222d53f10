package engine

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"aoc/runner/internal/build"
	"aoc/runner/internal/engine/execute"
	"aoc/runner/internal/engine/snapshot"
	"aoc/runner/internal/puzzle"
	"aoc/runner/internal/store"
	"aoc/runner/internal/wire"
	"aoc/runner/internal/workspace"
	"aoc/runner/internal/workspace/config"
)

// TakeSnapshot lists the dependencies of a day that are known before it runs. It
// also returns the code that it has read, unless that fails.
func (p *Programs) TakeSnapshot(ctx context.Context, day workspace.Day) (s snapshot.Snapshot, codes []build.Code) {
	var names []string
	source := p.sources[day.Date]
	for _, c := range day.Cases {
		names = append(names, c.Name)
		s.Declare(getCaseLabel(day.Date, c), hashCase(source, c))
		answers := fmt.Sprintf("%q %q %q %q %v %v", c.Answers, c.Guess, c.Hash, c.Rejections, c.Unconfirmed, c.Attempts)
		s.Declare("the expected answers of "+getCaseLabel(day.Date, c), store.ComputeDigest(answers))
	}
	s.Declare(fmt.Sprint("the list of cases of ", day.Date), store.ComputeDigest(slices.Concat(names, workspace.ListMessages(day.Warnings))...))
	codes, err := source.readCode(ctx)
	s.Declare(fmt.Sprint("the configuration of ", day.Date), store.ComputeDigest(fmt.Sprint(day.Limits, day.HasCode, err)))
	if err != nil {
		s.Incomplete = "its code cannot be loaded"
	}
	s.Merge(getCodeSnapshot(codes...))
	return s, codes
}

func getCaseLabel(date puzzle.Date, c workspace.Case) string {
	return fmt.Sprintf("%v case %s", date, c.Name)
}

// hashCase hashes all properties of c that a program can observe.
func hashCase(source daySource, c workspace.Case) string {
	parts := append(source.listCaseState(c), c.Text, fmt.Sprintf("%q %q %v", c.Path, c.Params, c.Err))
	return store.ComputeDigest(parts...)
}

func getCodeSnapshot(codes ...build.Code) (s snapshot.Snapshot) {
	s.Declare("the aoc executable", getToolVersion())
	for _, code := range codes {
		for label, hash := range code.ListHashes() {
			s.Declare(label, hash)
		}
		if !code.IsCacheable() {
			s.Incomplete = "it is built with cgo, assembly or a flag that reads other files"
		}
	}
	return s
}

// getToolVersion changes with aoc itself, which evaluates the answers and contains the built-in days.
var getToolVersion = sync.OnceValue(func() string {
	path, _ := os.Executable()
	info, err := os.Stat(path)
	if err != nil {
		return err.Error()
	}
	return fmt.Sprint(info.Size(), info.ModTime().UnixNano())
})

// CheckCurrent fails if a dependency of the runs of dates has changed since recorder received it.
func CheckCurrent(ctx context.Context, ws *workspace.Workspace, dates []puzzle.Date, selection Selection, recorder *snapshot.Recorder) error {
	ws, err := ws.Reopen()
	if err != nil {
		return err
	}
	programs := Open(ctx, ws, dates, build.Options{})
	defer programs.Close()
	var declared snapshot.Snapshot
	for _, date := range dates {
		day, _ := programs.TakeSnapshot(ctx, selection.LoadDay(ws, date))
		declared.Merge(day)
	}
	if changed := recorder.FindChanges(declared); len(changed) > 0 {
		return fmt.Errorf("%v changed after the run started: run the command again", changed[0])
	}
	return nil
}

// CachePolicy specifies how a task uses the result cache.
type CachePolicy int

// The cache policies.
const (
	NoCache     CachePolicy = iota // for a case that may not belong to the workspace
	UpdateCache                    // always execute, and store a slow outcome
	ReuseCache                     // execute only if no stored outcome is current
)

// minCachedDuration excludes fast parts from the cache, so that they show their output on each run.
const minCachedDuration = 500 * time.Millisecond

// cacheEntry is a successful Outcome. It is evaluated again, since recorded answers may have changed.
type cacheEntry struct {
	Snapshot snapshot.Snapshot
	CaseHash string
	Memory   uint64 // the memory limit, in bytes
	Elapsed  time.Duration

	Answers    config.Answers
	First      wire.Sample
	ParamsRead []string
	Standalone execute.StandaloneOutcome
}

// getCachePath returns "" if there is no cache.
func (e execution) getCachePath() string {
	if e.ws.IsBuiltIn() || store.CacheDir() == "" {
		return ""
	}
	part := e.Part
	if e.BothParts {
		part = 0
	}
	return filepath.Join(store.CacheDir(), "results", store.ComputeDigest(e.ws.Root, e.Case.Name, e.Variant, fmt.Sprint(e.date, part)))
}

func (e execution) readCache(caseHash string) (out Outcome, found bool) {
	var entry cacheEntry
	if e.Cache != ReuseCache || !store.ReadCacheEntry(e.getCachePath(), &entry) || entry.CaseHash != caseHash || entry.Memory != e.Limits.Memory ||
		e.Limits.Timeout > 0 && entry.Elapsed > e.Limits.Timeout || entry.Snapshot.FindChanges(getCodeSnapshot(e.executable.Code)) != nil {
		return out, false
	}
	return Outcome{Answers: entry.Answers, First: entry.First, ParamsRead: entry.ParamsRead, Standalone: entry.Standalone, Snapshot: entry.Snapshot, Cached: true}, true
}

// writeCache replaces the entry, or removes it, so that it never outlives a newer outcome.
func (e execution) writeCache(ctx context.Context, caseHash string, out Outcome) {
	path := e.getCachePath()
	switch {
	case path == "" || ctx.Err() != nil:
	case out.Elapsed < minCachedDuration || out.Err != nil || out.PartErrs != [2]error{} || out.Snapshot.Incomplete != "":
		_ = os.Remove(path) // usually there is none
	case store.MakeDirectory(filepath.Dir(path), store.Private) == nil:
		store.WriteCacheEntry(path, cacheEntry{out.Snapshot, caseHash, e.Limits.Memory, out.Elapsed, out.Answers, out.First, out.ParamsRead, out.Standalone})
	}
}
