package build

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/gofrs/flock"

	"aoc/runner/internal/store"
)

// cache is the directory of executables. It has an entry for each set of days or standalone main:
//
//	ENTRY/main.go
//	ENTRY/KEY.CHECKSUM.FEATURES.exe  KEY hashes the inputs; a new build replaces the old
//	ENTRY/notes                      a workerMetadata
//	ENTRY/commands                   a directBuild
//	ENTRY.graph
//	revisions/KEY/                   a Checkout
//
// A process holds a shared lock on each executable that it uses, and a locked file is never removed.
// Corrupt or missing files are rebuilt.
type cache struct {
	dir         string
	isTemporary bool // close removes dir

	mu              sync.Mutex
	locks           []*flock.Flock
	hasNewEntries   bool
	pendingRemovals []string // temporary directories that close removes
}

// openCache uses the user's cache directory, or a temporary one if that is not writable.
func openCache() (*cache, error) {
	if dir := store.CacheDir(); dir != "" && isWritable(dir) {
		return &cache{dir: dir}, nil
	}
	dir, err := os.MkdirTemp("", "aoc-")
	return &cache{dir: dir, isTemporary: true}, err
}

func isWritable(dir string) bool {
	if store.MakeDirectory(dir, store.Private) != nil {
		return false
	}
	probe, err := os.MkdirTemp(dir, "probe")
	return err == nil && os.Remove(probe) == nil
}

func (c *cache) getPath(name string) string { return filepath.Join(c.dir, name) }

func (c *cache) close() {
	if c.hasNewEntries {
		c.prune()
	}
	for _, lock := range c.locks {
		_ = lock.Close()
	}
	for _, tempDir := range c.pendingRemovals {
		_ = os.RemoveAll(tempDir) // on failure, clearEntry removes it after staleTempDirAge
	}
	if c.isTemporary {
		_ = store.RemoveAll(c.dir)
	}
}

// getFileNamePrefix returns the prefix that the name of the executable at path has if it is intact.
func getFileNamePrefix(key, path string) string {
	f, err := os.Open(path)
	if err != nil {
		return "unreadable"
	}
	defer f.Close()
	if _, err := exec.LookPath(path); err != nil {
		return "not executable"
	}
	return key + "." + store.ComputeChecksum(f) + "."
}

// findExecutable locks the intact executable with key in entry, and returns its path.
func (c *cache) findExecutable(entry, key string) (string, bool) {
	entries, _ := os.ReadDir(c.getPath(entry))
	for _, e := range entries {
		path := filepath.Join(c.getPath(entry), e.Name())
		// Verifying the checksum after locking also detects a concurrent removal.
		if strings.HasPrefix(e.Name(), key) && c.lockShared(path) && strings.HasPrefix(e.Name(), getFileNamePrefix(key, path)) {
			now := time.Now()
			_ = os.Chtimes(c.getPath(entry), now, now) // mark the entry as recently used
			return path, true
		}
	}
	return "", false
}

func newFileLock(path string) *flock.Flock { return flock.New(path, flock.SetFlag(os.O_RDONLY)) }

func (c *cache) lockShared(path string) bool {
	lock := newFileLock(path)
	err := lock.RLock()
	c.mu.Lock()
	defer c.mu.Unlock()
	c.locks = append(c.locks, lock)
	return err == nil || errors.Is(err, errors.ErrUnsupported)
}

// addExecutable calls write to create the file output in tempDir, and moves that file into entry.
func (c *cache) addExecutable(entry, key string, write func(tempDir, output string) error) (string, error) {
	if store.MakeDirectory(c.getPath(entry), store.Private) != nil {
		_ = os.Remove(c.getPath(entry)) // a regular file may have that name
		_ = store.MakeDirectory(c.getPath(entry), store.Private)
	}
	tempDir, err := os.MkdirTemp(c.getPath(entry), "build")
	if err != nil {
		return "", err
	}
	c.removeOnClose(tempDir) // not before the run, which it would delay; Windows also cannot remove a link to a locked executable
	output := filepath.Join(tempDir, "worker.exe")
	if err := write(tempDir, output); err != nil {
		return "", err
	}
	c.mu.Lock()
	c.hasNewEntries = true
	c.mu.Unlock()
	c.clearEntry(entry)

	// A concurrent build may clear the entry before the executable is locked. Linking keeps the
	// original for a retry.
	path := filepath.Join(c.getPath(entry), getFileNamePrefix(key, output)+readFeatures(output)+".exe")
	for range maxRetries {
		if err := os.Link(output, path); err != nil && !errors.Is(err, fs.ErrExist) {
			_ = store.Rename(output, path) // the file system has no hard links
		}
		if worker, ok := c.findExecutable(entry, key); ok {
			return worker, nil
		}
		_ = store.Remove(path) // a corrupt file with the same name
	}
	return "", fmt.Errorf("cannot store the executable in %s: remove that directory", c.dir)
}

func (c *cache) removeOnClose(tempDir string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.pendingRemovals = append(c.pendingRemovals, tempDir)
}

// createLink returns a hard link to executable called name, which lasts until the cache is closed. It
// returns executable if linking fails.
func (c *cache) createLink(executable, name string) string {
	tempDir, err := os.MkdirTemp(filepath.Dir(executable), "build")
	if err != nil {
		return executable
	}
	c.removeOnClose(tempDir)
	if os.Link(executable, filepath.Join(tempDir, name)) != nil {
		return executable
	}
	return filepath.Join(tempDir, name)
}

const (
	// maxEntries limits the cache to about 1.2 GB of typical workers. It suffices for every day of
	// every year, with one main for each part.
	maxEntries = 600

	// staleTempDirAge is the age after which a temporary directory is attributed to a killed build.
	staleTempDirAge = time.Hour
)

// The names of the files that aoc creates in the cache. No other file is removed. Trailing digits come
// from an interrupted write.
var (
	entryPattern      = regexp.MustCompile(`^[0-9a-f]{32}$`)
	graphPattern      = regexp.MustCompile(`^[0-9a-f]{32}\.graph\d*$`)
	executablePattern = regexp.MustCompile(`^[0-9a-f]{32}\.[0-9a-f]{8}-\d+(?:\.[a-z]*)?\.exe$`)
	tempPattern       = regexp.MustCompile(`^(?:build|main\.go)\d{4,10}$`)
)

// clearEntry removes the unlocked executables and stale temporary files from entry. It reports whether
// the entry is now unused.
func (c *cache) clearEntry(entry string) (unused bool) {
	unused = true
	entries, _ := os.ReadDir(c.getPath(entry))
	for _, e := range entries {
		path := filepath.Join(c.getPath(entry), e.Name())
		switch {
		case executablePattern.MatchString(e.Name()):
			unused = removeIfUnlocked(path) && unused
		case !tempPattern.MatchString(e.Name()):
		case time.Since(readModTime(e)) > staleTempDirAge:
			_ = os.RemoveAll(path)
		default:
			unused = false
		}
	}
	return unused
}

func removeIfUnlocked(path string) bool {
	lock := newFileLock(path)
	if isLocked, err := lock.TryLock(); err == nil && !isLocked {
		return false
	}
	err := os.Remove(path)
	_ = lock.Close()
	return err == nil || store.Remove(path) == nil // Windows cannot remove an open file
}

// prune removes the least recently used entries and graphs.
func (c *cache) prune() {
	entries, _ := os.ReadDir(c.dir)
	var entryDirs, graphs []fs.DirEntry
	for _, e := range entries {
		switch {
		case e.IsDir() && entryPattern.MatchString(e.Name()):
			entryDirs = append(entryDirs, e)
		case graphPattern.MatchString(e.Name()):
			graphs = append(graphs, e)
		}
	}
	for _, e := range listExcessEntries(entryDirs, maxEntries) {
		if entry := e.Name(); c.clearEntry(entry) {
			for _, name := range []string{"main.go", metadataFileName, directFileName} {
				_ = store.Remove(filepath.Join(c.getPath(entry), name))
			}
			_ = os.Remove(c.getPath(entry)) // fails if it contains a foreign file
		}
	}
	for _, e := range listExcessEntries(graphs, maxEntries) {
		_ = store.Remove(c.getPath(e.Name()))
	}
}

// listExcessEntries returns all but the maxCount most recently modified entries.
func listExcessEntries(entries []fs.DirEntry, maxCount int) []fs.DirEntry {
	if len(entries) <= maxCount {
		return nil
	}
	modTimes := map[string]time.Time{}
	for _, e := range entries {
		modTimes[e.Name()] = readModTime(e)
	}
	slices.SortFunc(entries, func(a, b fs.DirEntry) int { return modTimes[b.Name()].Compare(modTimes[a.Name()]) })
	return entries[maxCount:]
}

func readModTime(e fs.DirEntry) time.Time {
	info, err := e.Info()
	if err != nil {
		return time.Time{}
	}
	return info.ModTime()
}
