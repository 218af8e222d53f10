package store

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"
)

const (
	// maxAttempts limits the retries of Update when the file changes during each one.
	maxAttempts = 20

	// saveTimeout is the longest time for which an editor's save may leave a file empty or missing.
	saveTimeout = 100 * time.Millisecond
)

// Update replaces the content of path with the result of change, under a lock.
// A missing file reads as empty, and unchanged content is not written.
//
// Editors do not take the lock. If one saves the file during the update, change
// is called again with the new content, so it must keep no state between calls.
func Update(path string, mode fs.FileMode, change func(old []byte) ([]byte, error)) error {
	return Guard(nil).Update(path, mode, change)
}

// Update is the function Update, subject to the guard. The guard runs before the
// lock is taken, so it may update other files in the same directory.
func (g Guard) Update(path string, mode fs.FileMode, change func(old []byte) ([]byte, error)) error {
	pending, err := g.prepareWrite(path, mode)
	if err != nil {
		return err
	}
	if err := MakeDirectory(filepath.Dir(path), mode); err != nil {
		return err
	}
	lock := newLock(path)
	if err := lock.Lock(); err != nil {
		return fmt.Errorf("locking %s: %w", path, err)
	}
	defer lock.Close()

	for range maxAttempts {
		if done, err := pending.applyChange(change); done || err != nil {
			return err
		}
	}
	return fmt.Errorf("%s keeps changing and was not updated: try again", path)
}

// applyChange makes one attempt. It returns false if the file changed after it was read.
func (p pendingWrite) applyChange(change func(old []byte) ([]byte, error)) (done bool, err error) {
	old, err := takeSnapshot(p.path)
	if err != nil {
		return false, err
	}
	// An empty or missing file may be in the middle of an editor's save.
	for start := time.Now(); len(old.data) == 0 && isSaveInProgress(p.path) && time.Since(start) < saveTimeout; {
		time.Sleep(2 * time.Millisecond)
	}
	data, err := change(bytes.Clone(old.data))
	if err == nil && !bytes.Equal(data, old.data) {
		return p.write(data, old.replaceIfUnchanged)
	}
	if !old.matchesFile(p.path) {
		return false, nil // change may have received partial content
	}
	return true, err
}

// isSaveInProgress reports whether, within saveTimeout, path was truncated or
// its directory was modified while path is missing.
func isSaveInProgress(path string) bool {
	info, err := os.Stat(path)
	if err != nil {
		info, err = os.Stat(filepath.Dir(resolveTarget(path)))
	} else if info.Size() > 0 {
		return false
	}
	return err == nil && time.Since(info.ModTime()).Abs() < saveTimeout
}

// A snapshot is the content and metadata of a file when it was read.
type snapshot struct {
	data []byte
	info fs.FileInfo // nil if the file did not exist
}

func takeSnapshot(path string) (snapshot, error) {
	// Stat precedes Read, so that a write between the two is detected as a change.
	info, _ := os.Stat(path)
	data, err := Read(path)
	if errors.Is(err, fs.ErrNotExist) {
		err = nil
	}
	return snapshot{data, info}, err
}

// replaceIfUnchanged renames temporaryFile to target if target still matches the snapshot.
func (s snapshot) replaceIfUnchanged(temporaryFile, target string) (bool, error) {
	if !s.matchesFile(target) {
		return false, nil
	}
	if s.info == nil {
		return replaceFile(temporaryFile, target)
	}
	// A write can still happen after that check. An exchange keeps the replaced
	// file, so it can be checked again and restored.
	switch err := exchangeFiles(temporaryFile, target); {
	case errors.Is(err, fs.ErrNotExist):
		return false, nil
	case err != nil:
		return replaceFile(temporaryFile, target) // the system does not support exchanges
	case s.matchesFile(temporaryFile):
		return true, nil
	}
	return false, Rename(temporaryFile, target) // restores the editor's file
}

// matchesFile compares the content, since two writes can have the same timestamp,
// and then the metadata, since a write can start during the comparison.
func (s snapshot) matchesFile(path string) bool {
	current, err := takeSnapshot(path)
	if err != nil || !bytes.Equal(current.data, s.data) {
		return false
	}
	info, _ := os.Stat(path)
	if info == nil || s.info == nil {
		return info == nil && s.info == nil
	}
	return info.Size() == s.info.Size() && info.ModTime().Equal(s.info.ModTime())
}
