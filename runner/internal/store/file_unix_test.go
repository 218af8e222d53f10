//go:build unix

package store

import (
	"errors"
	"os"
	"path/filepath"
	"syscall"
	"testing"
)

func TestWriteAppliesUmask(t *testing.T) {
	defer syscall.Umask(syscall.Umask(0))
	for _, c := range []struct {
		umask                 int
		mode, file, directory os.FileMode
	}{
		{0o077, Public, 0o600, 0o700},
		{0o002, Public, 0o664, 0o775},
		{0o000, Private, 0o600, 0o700},
	} {
		syscall.Umask(c.umask)
		path := filepath.Join(t.TempDir(), "new", "file")
		if err := Write(path, nil, c.mode); err != nil {
			t.Fatal(err)
		}
		file, _ := os.Stat(path)
		directory, _ := os.Stat(filepath.Dir(path))
		if file.Mode().Perm() != c.file || directory.Mode().Perm() != c.directory {
			t.Errorf("umask %03o: got %v in %v", c.umask, file.Mode(), directory.Mode())
		}
	}
}

func TestWriteAsRootPreservesOwners(t *testing.T) {
	dir := t.TempDir()
	old := filepath.Join(dir, "old")
	saveFile(t, old, "")
	if err := errors.Join(os.Chown(dir, 1001, 1002), os.Chown(old, 1003, 1004)); err != nil {
		t.Skip("only root can change a file's owner")
	}
	if err := errors.Join(Write(old, nil, Public), Write(filepath.Join(dir, "a/b/new"), nil, Private)); err != nil {
		t.Fatal(err)
	}
	for name, expected := range map[string][2]uint32{"old": {1003, 1004}, "a": {1001, 1002}, "a/b/new": {1001, 1002}} {
		info, _ := os.Stat(filepath.Join(dir, name))
		if owner := info.Sys().(*syscall.Stat_t); [2]uint32{owner.Uid, owner.Gid} != expected {
			t.Errorf("%s belongs to %d:%d, expected %v", name, owner.Uid, owner.Gid, expected)
		}
	}
}
