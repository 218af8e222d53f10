// Package store writes files atomically, so that neither a crash nor a concurrent writer loses data.
package store

import (
	"errors"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"

	"github.com/rogpeppe/go-internal/robustio"
)

// The modes of new files, before the umask applies.
const (
	Public  fs.FileMode = 0o666
	Private fs.FileMode = 0o600
)

// Windows cannot replace or remove an open file, or open one that is being
// replaced. There, Read, Rename, RemoveAll and Remove retry for two seconds.

// Read is os.ReadFile for a file that Write or Update may be replacing.
func Read(path string) ([]byte, error) { return robustio.ReadFile(path) }

// Rename is os.Rename for files that may be open.
func Rename(from, to string) error { return robustio.Rename(from, to) }

// RemoveAll is os.RemoveAll for files that may be open.
func RemoveAll(path string) error { return robustio.RemoveAll(path) }

// Remove is os.Remove for a file that may be open.
func Remove(path string) error {
	if info, err := os.Lstat(path); err != nil || info.IsDir() {
		return os.Remove(path) // fails for a non-empty directory
	}
	return RemoveAll(path)
}

// Write atomically replaces or creates the file path, with its parent directories.
// An existing file keeps its owner, and its mode unless mode is Private.
// If path is a symbolic link, Write replaces its target.
func Write(path string, data []byte, mode fs.FileMode) error {
	return Guard(nil).Write(path, data, mode)
}

// A Guard can reject a write before any data reaches the disk. It receives the
// target path, after following a symbolic link, and the temporary file's path.
type Guard func(target, temporaryFile string) error

// Write is the function Write, subject to the guard.
func (g Guard) Write(path string, data []byte, mode fs.FileMode) error {
	pending, err := g.prepareWrite(path, mode)
	if err == nil {
		_, err = pending.write(data, replaceFile)
	}
	return err
}

// Create writes the file path unless it exists, and reports whether it did.
func Create(path string, data []byte) (bool, error) {
	if _, err := os.Lstat(path); err == nil {
		return false, nil
	}
	pending, _ := Guard(nil).prepareWrite(path, Public) // only a guard can fail
	return pending.write(data, func(temporaryFile, target string) (bool, error) {
		if _, err := os.Lstat(path); err == nil {
			return false, nil
		}
		return replaceFile(temporaryFile, target)
	})
}

// NewTemporaryPath returns target followed by ten random digits.
func NewTemporaryPath(target string) string { return fmt.Sprintf("%s%010d", target, rand.Uint32()) }

// A pendingWrite has the paths of a write that its guard has approved.
type pendingWrite struct {
	path, target, temporaryFile string
	mode                        fs.FileMode
}

func (g Guard) prepareWrite(path string, mode fs.FileMode) (pendingWrite, error) {
	target := resolveTarget(path)
	pending := pendingWrite{path, target, NewTemporaryPath(target), mode}
	if g == nil {
		return pending, nil
	}
	return pending, g(target, pending.temporaryFile)
}

// write stores data in the temporary file and calls commit, which reports whether it replaced target.
func (p pendingWrite) write(data []byte, commit func(temporaryFile, target string) (bool, error)) (written bool, err error) {
	if err := MakeDirectory(filepath.Dir(p.target), p.mode); err != nil {
		return false, err
	}
	file, err := p.createTemporaryFile()
	if err == nil {
		defer func() { _ = Remove(p.temporaryFile) }() // fails after a rename
		_, err = file.Write(data)
		err = errors.Join(err, file.Sync(), file.Close())
	}
	if err == nil {
		written, err = commit(p.temporaryFile, p.target)
	}
	if err != nil {
		return false, fmt.Errorf("writing %s: %w", p.path, err)
	}
	return written, nil
}

// createTemporaryFile opens the temporary file with the owner and mode that the target will have.
func (p pendingWrite) createTemporaryFile() (*os.File, error) {
	const flags = os.O_WRONLY | os.O_CREATE | os.O_EXCL
	old, err := os.Stat(p.target)
	if err != nil {
		file, err := os.OpenFile(p.temporaryFile, flags, p.mode)
		if err == nil {
			inheritOwner(p.temporaryFile)
		}
		return file, err
	}
	// Private at first, so that only users with access to the target can open it.
	file, err := os.OpenFile(p.temporaryFile, flags, Private)
	if err != nil {
		return nil, err
	}
	copyOwner(file, old)
	if p.mode != Private {
		_ = file.Chmod(old.Mode()) // some file systems have no modes
	}
	return file, nil
}

func replaceFile(temporaryFile, target string) (bool, error) {
	err := Rename(temporaryFile, target)
	return err == nil, err
}

// resolveTarget follows the symbolic links in path, including a dangling link at its end.
func resolveTarget(path string) string {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		return target
	}
	target, err := os.Readlink(path)
	switch {
	case err != nil:
		return path
	case filepath.IsAbs(target):
		return target
	}
	return filepath.Join(filepath.Dir(path), target)
}

// ResolveLinks follows the symbolic links in the longest prefix of path that exists.
func ResolveLinks(path string) string {
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	if parent := filepath.Dir(path); parent != path {
		return filepath.Join(ResolveLinks(parent), filepath.Base(path))
	}
	return path
}

// MakeDirectory creates directory and its parents, for files with the given mode.
func MakeDirectory(directory string, mode fs.FileMode) error {
	if IsDirectory(directory) {
		return nil
	}
	if parent := filepath.Dir(directory); parent != directory {
		if err := MakeDirectory(parent, mode); err != nil {
			return err
		}
	}
	executeBits := (mode & 0o444) >> 2 // one for each read bit
	err := os.Mkdir(directory, mode|executeBits)
	switch {
	case err == nil:
		inheritOwner(directory)
	case IsDirectory(directory):
		return nil // another process created it first
	}
	return err
}

// ListFiles returns the slash-separated relative names of the files in directory, and if isRecursive
// is set, in its subdirectories. It skips what it cannot read.
func ListFiles(directory string, isRecursive bool) (names []string) {
	_ = fs.WalkDir(os.DirFS(directory), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() && name != "." && !isRecursive {
			return fs.SkipDir
		}
		if !entry.IsDir() {
			names = append(names, name)
		}
		return nil
	})
	return names
}

// IsWithin reports whether path is directory or is below it. It does not follow symbolic links.
func IsWithin(directory, path string) bool {
	relative, err := filepath.Rel(directory, path)
	return err == nil && filepath.IsLocal(relative)
}

// IsDirectory reports whether path is a directory, or a symbolic link to one.
func IsDirectory(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}
