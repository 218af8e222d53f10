package engine

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"aoc/runner/internal/store"
	"aoc/runner/internal/trace"
	"aoc/runner/internal/trace/hook"
	"aoc/runner/internal/workspace"
)

// A sandbox is a temporary mirror of the file system, in which a standalone program runs on a case
// other than its input file. Small files in the working directory are copied at the start, and any
// other file just before its first use. The mirror contains no links to the originals.
type sandbox struct {
	root             string
	workspaceRoot    string
	workingDirectory string // the original
	inputPath        string // the original
	inputWasRead     bool
	copied           map[string]bool // originals that must not be copied again
	private          map[string]bool // originals whose mirror has other content
}

const (
	maxInitialFiles    = 256
	maxInitialFileSize = 1 << 20
)

// newSandbox fills the empty directory root, with data in place of inputPath.
func newSandbox(root, workspaceRoot, workingDirectory, inputPath string, data []byte) (*sandbox, error) {
	s := &sandbox{store.ResolveLinks(root), workspaceRoot, workingDirectory, inputPath, false, map[string]bool{inputPath: true}, map[string]bool{inputPath: true}}
	// os.Chdir, os.Mkdir and os.Remove are not traced in advance, so what they are likely to use must exist.
	s.copyTree(workingDirectory, maxInitialFiles, maxInitialFileSize)
	for directory := range workspace.Ancestors(workingDirectory) {
		if store.IsWithin(workspaceRoot, directory) {
			s.copyEntries(directory, fs.DirEntry.IsDir)
		}
	}
	return s, errors.Join(
		os.MkdirAll(s.getMirror(workingDirectory), 0o700),
		os.MkdirAll(s.getMirror(filepath.Dir(inputPath)), 0o700),
		os.WriteFile(s.getMirror(inputPath), data, store.Private))
}

func (s *sandbox) getMirror(original string) string {
	return filepath.Join(s.root, original[len(filepath.VolumeName(original)):])
}

// getOriginal returns a path outside the sandbox unchanged.
func (s *sandbox) getOriginal(path string) (original string, isMirror bool) {
	if !store.IsWithin(s.root, path) {
		return path, false
	}
	return filepath.Join(filepath.VolumeName(s.workingDirectory)+string(filepath.Separator), path[len(s.root):]), true
}

// handleEvent prepares the mirror for the operation in event. It forwards events that depend on
// original files to next, with the original paths.
func (s *sandbox) handleEvent(event trace.Event, next func(trace.Event) error) error {
	original, isMirror := s.getOriginal(event.Name)
	switch {
	case event.EndsTrace():
		s.copyTree(s.workingDirectory, math.MaxInt, math.MaxInt64)
		return next(event)
	case !isMirror && event.IsWrite() && s.isProtected(original):
		return fmt.Errorf("the program was stopped before it wrote %s: only a run on the puzzle input may write outside the sandbox, so use a relative path", original)
	case !isMirror:
		return next(event)
	case s.private[original]:
		s.inputWasRead = s.inputWasRead || original == s.inputPath && (event.Kind == hook.Read || event.Kind == hook.Update)
		return nil
	}
	if event.Kind == hook.Update {
		s.private[original], event.Kind = true, hook.Read
	}
	if event.Kind == hook.Write {
		s.private[original] = true
	} else if err := next(trace.Event{Kind: event.Kind, Name: original}); err != nil {
		return err
	}
	s.copyPath(original)
	if event.Kind == hook.Read {
		s.copyEntries(original, func(fs.DirEntry) bool { return true })
	}
	return nil
}

// isProtected reports whether path is a user file, as opposed to a device or temporary file.
func (s *sandbox) isProtected(path string) bool {
	resolved := store.ResolveLinks(path)
	contains := func(directory string) bool { return store.IsWithin(store.ResolveLinks(directory), resolved) }
	return contains(s.workspaceRoot) || !isDevice(path) && !slices.ContainsFunc([]string{os.TempDir(), "/tmp"}, contains)
}

// copyPath mirrors a file or an empty directory, with its ancestors. The program reports what is missing.
func (s *sandbox) copyPath(original string) {
	if s.copied[original] || filepath.Dir(original) == original {
		return
	}
	s.copied[original] = true
	s.copyPath(filepath.Dir(original))
	switch info, err := os.Stat(original); {
	case err != nil:
	case info.IsDir():
		_ = os.Mkdir(s.getMirror(original), 0o700)
	case info.Mode().IsRegular():
		_ = copyFile(original, s.getMirror(original), info.Mode())
	}
}

func (s *sandbox) copyEntries(directory string, include func(fs.DirEntry) bool) {
	entries, _ := os.ReadDir(directory) // a file has none
	for _, entry := range entries {
		if include(entry) {
			s.copyPath(filepath.Join(directory, entry.Name()))
		}
	}
}

// copyTree mirrors a directory, except for Go files and hidden directories such as .git.
func (s *sandbox) copyTree(directory string, maxCount int, maxSize int64) {
	_ = fs.WalkDir(os.DirFS(directory), ".", func(name string, entry fs.DirEntry, err error) error {
		path := filepath.Join(directory, name)
		switch {
		case err != nil || len(s.copied) > maxCount:
			return fs.SkipDir
		case entry.IsDir() && name != "." && (strings.HasPrefix(entry.Name(), ".") || path == s.root):
			return fs.SkipDir
		case filepath.Ext(name) == ".go":
			return nil
		}
		if info, err := os.Stat(path); err == nil && info.Size() <= maxSize {
			s.copyPath(path)
		}
		return nil
	})
}

func copyFile(sourcePath, targetPath string, mode fs.FileMode) error {
	source, err := os.Open(sourcePath)
	if err != nil {
		return err
	}
	defer source.Close()
	target, err := os.OpenFile(targetPath, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return err
	}
	_, err = io.Copy(target, source)
	return errors.Join(err, target.Close())
}
