//go:build unix

package store

import (
	"io/fs"
	"os"
	"path/filepath"
	"syscall"

	"github.com/gofrs/flock"
)

// newLock returns a lock on the directory of path. Every write replaces the file
// itself, and a separate lock file would remain in the workspace.
func newLock(path string) *flock.Flock {
	return flock.New(filepath.Dir(path), flock.SetFlag(os.O_RDONLY))
}

// copyOwner gives file the owner and group of source. Only root may change the
// owner, so for other users it falls back to the group alone.
func copyOwner(file *os.File, source fs.FileInfo) {
	owner := source.Sys().(*syscall.Stat_t)
	if file.Chown(int(owner.Uid), int(owner.Gid)) != nil {
		_ = file.Chown(-1, int(owner.Gid))
	}
}

// inheritOwner gives a path created by root the owner of its parent directory,
// who otherwise could not modify it after a run under sudo or in a container.
func inheritOwner(path string) {
	if os.Geteuid() != 0 {
		return
	}
	parent, err := os.Stat(filepath.Dir(path))
	if err != nil {
		return
	}
	if owner := parent.Sys().(*syscall.Stat_t); owner.Uid != 0 {
		_ = os.Lchown(path, int(owner.Uid), int(owner.Gid)) // some file systems have no owners
	}
}
