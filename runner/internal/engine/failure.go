package engine

import (
	"os"
	"path/filepath"
	"slices"

	"aoc/runner/internal/store"
	"aoc/runner/internal/workspace"
)

// A FailureMarker is the path of an empty file in the cache, which exists from any failure of a day
// until verify passes it. It invalidates the day's cached passes. It is "" if there is no cache.
type FailureMarker string

// GetFailureMarker returns the marker of day.
func GetFailureMarker(day workspace.Day) FailureMarker {
	if store.CacheDir() == "" {
		return ""
	}
	return FailureMarker(filepath.Join(store.CacheDir(), "failed", store.ComputeDigest(day.Root, day.String())))
}

// IsSet reports whether the day has failed since the last Clear.
func (m FailureMarker) IsSet() bool {
	_, err := os.Stat(string(m))
	return err == nil
}

// Clear removes the marker, if it is set.
func (m FailureMarker) Clear() { _ = os.Remove(string(m)) }

// MarkFailure sets the day's FailureMarker if one of results fails, unless its example is unconfirmed.
func (d Day) MarkFailure(results []Result) {
	if !slices.ContainsFunc(results, func(r Result) bool { return r.Status.IsFailure() && !r.isUnconfirmed() }) {
		return
	}
	if path := string(GetFailureMarker(d.Day)); path != "" && store.MakeDirectory(filepath.Dir(path), store.Private) == nil {
		_ = os.WriteFile(path, nil, store.Private) // verify cannot store a pass in a read-only cache either
	}
}
