// Package snapshot lists everything that a result depends on.
//
// A result is current exactly while its [Snapshot] is unchanged. The same list is
// the key of the caches, the paths that are watched, and the reasons of --explain.
package snapshot

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"regexp"
	"slices"
	"sync"
	"time"

	"aoc/runner/internal/store"
)

// Kind specifies how the state of a dependency is obtained.
type Kind int

// The kinds of dependency. All but Declared come from the trace of a run.
const (
	Declared Kind = iota // known before the run, such as source code or a case
	Content              // of a file, or the entries of a directory
	Metadata             // the type and size of a file
	Variable             // in the environment
)

// A Key is the label of a dependency.
type Key struct {
	Kind Kind
	Name string // a description, an absolute path or the name of a variable
}

// Environment is the key of all environment variables together.
var Environment = Key{Kind: Variable}

// IsFile reports whether the name is a path.
func (k Key) IsFile() bool { return k.Kind == Content || k.Kind == Metadata }

func (k Key) String() string {
	if k == Environment {
		return "the environment"
	}
	if k.Kind == Variable {
		return "the environment variable " + k.Name
	}
	return k.Name
}

// Snapshot is the state of each dependency at the time it was used.
type Snapshot struct {
	States map[Key]string

	// Incomplete, if not "", is the reason why States may lack a dependency.
	// Such a result is never reused.
	Incomplete string
}

// unknownState differs from every state that can be read.
const unknownState = "\x00unknown"

// Declare adds a dependency that is known before the run.
func (s *Snapshot) Declare(name, state string) { s.set(Key{Declared, name}, state) }

// Merge adds the dependencies of other.
func (s *Snapshot) Merge(other Snapshot) {
	for key, state := range other.States {
		s.set(key, state)
	}
	s.Incomplete = cmp.Or(s.Incomplete, other.Incomplete)
}

// set makes the state unknown if the dependency was used in two different states.
func (s *Snapshot) set(key Key, state string) {
	if s.States == nil {
		s.States = map[Key]string{}
	}
	if previous, found := s.States[key]; found && previous != state {
		state = unknownState
	}
	s.States[key] = state
}

// ListFilesRead returns the sorted paths of the files and directories whose content was read.
func (s Snapshot) ListFilesRead() (paths []string) {
	for key := range s.States {
		if key.Kind == Content {
			paths = append(paths, key.Name)
		}
	}
	slices.Sort(paths)
	return paths
}

// FindChanges lists the dependencies whose state is different now. It takes the
// declared ones from declared, and reads the traced ones.
func (s Snapshot) FindChanges(declared Snapshot) (changed []Key) {
	for key, state := range s.States {
		current := declared.States[key]
		if key.Kind != Declared {
			current = ReadState(key)
		}
		if current != state {
			changed = append(changed, key)
		}
	}
	slices.SortFunc(changed, func(a, b Key) int { return cmp.Or(cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.Name, b.Name)) })
	return changed
}

const (
	// maxHashedSize is the size of the largest file that is read. The state of a
	// larger one is its modification key.
	maxHashedSize = 4 << 20

	// timestampResolution is that of the coarsest file system, FAT.
	timestampResolution = 2 * time.Second

	// kernelClockLag is how far the clock for file times may be behind time.Now.
	kernelClockLag = 10 * time.Millisecond
)

// shellVariable matches what a shell changes from one command to the next.
var shellVariable = regexp.MustCompile(`^(?:PWD|OLDPWD|SHLVL|_)=`)

// fileHash is the cached hash of one version of a file.
type fileHash struct {
	modKey, hash string
	changeTime   time.Time
	firstSeen    time.Time
	isStable     bool // any later write changes modKey
}

// hashByPath caches a fileHash for each path, so that all days share one read.
var hashByPath sync.Map

// ReadState returns the current state of a traced dependency.
func ReadState(key Key) string {
	if key == Environment {
		return store.ComputeDigest(slices.DeleteFunc(slices.Sorted(slices.Values(os.Environ())), shellVariable.MatchString)...)
	}
	if key.Kind == Variable {
		value, found := os.LookupEnv(key.Name)
		return store.ComputeDigest(value, fmt.Sprint(found))
	}
	info, err := os.Stat(key.Name)
	switch {
	case err != nil:
		return errors.Unwrap(err).Error()
	case info.IsDir() && key.Kind == Content:
		return hashEntries(key.Name)
	case !info.Mode().IsRegular():
		return info.Mode().Type().String()
	case key.Kind == Metadata:
		return fmt.Sprint(info.Mode(), info.Size())
	}
	return hashFile(key.Name, info)
}

// readStateSince is ReadState for a dependency that a run, started at startTime, has
// just opened. A file that was saved since then may have been read in either version.
func readStateSince(key Key, startTime time.Time) string {
	state := ReadState(key)
	cached, _ := hashByPath.Load(key.Name)
	if file, ok := cached.(fileHash); ok && key.Kind == Content && file.firstSeen.After(startTime) &&
		file.changeTime.After(startTime.Add(-kernelClockLag)) && file.changeTime.Before(time.Now()) {
		return unknownState
	}
	return state
}

func hashEntries(directory string) string {
	entries, err := os.ReadDir(directory)
	parts := []string{fmt.Sprint(err)}
	for _, entry := range entries {
		parts = append(parts, entry.Name(), entry.Type().String())
	}
	return store.ComputeDigest(parts...)
}

func hashFile(path string, info fs.FileInfo) string {
	file := fileHash{modKey: GetModKey(path, info), changeTime: store.GetChangeTime(path, info)}
	cached, _ := hashByPath.Load(path)
	previous, _ := cached.(fileHash)
	if previous.isStable && previous.modKey == file.modKey {
		return previous.hash
	}
	file.isStable = !file.changeTime.IsZero() && time.Since(file.changeTime) > timestampResolution
	file.hash = file.modKey
	if info.Size() <= maxHashedSize {
		content, err := store.Read(path)
		file.hash = store.ComputeDigest(string(content), fmt.Sprint(err))
	}
	file.firstSeen = time.Now()
	if previous.modKey == file.modKey && previous.hash == file.hash {
		file.firstSeen = previous.firstSeen
	}
	hashByPath.Store(path, file)
	return file.hash
}

// GetModKey changes whenever a file is written. It includes the change time, which,
// unlike the modification time, no program can set.
func GetModKey(path string, info fs.FileInfo) string {
	return fmt.Sprint(info.Size(), info.ModTime().UnixNano(), store.GetChangeTime(path, info).UTC())
}
