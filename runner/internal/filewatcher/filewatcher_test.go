package filewatcher

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"
)

func TestWatcherReportsEveryWayToChangeAFile(t *testing.T) {
	root, _ := filepath.EvalSymlinks(t.TempDir())
	t.Chdir(root)
	write := func(name string) error {
		return errors.Join(os.MkdirAll(filepath.Dir(name), 0o700), os.WriteFile(name, []byte("text"), 0o600))
	}
	linkErr := os.Symlink("target", "link")
	if _, err := os.Readlink("link"); err != nil { // Wine reports success, and creates no link
		t.Skip("cannot create a symbolic link:", errors.Join(linkErr, err))
	}
	w, err := Start(t.Context(), false)
	if err != nil {
		t.Fatal(err)
	}
	paths := Paths{Files: []string{filepath.Join(root, "link/sub/data")}, Directories: []string{filepath.Join(root, "listed")}}
	for _, step := range []struct {
		expected string
		change   func() error
	}{
		{"target", func() error { return errors.Join(write("unrelated"), write("target/sub/data")) }},
		{"target/sub/data", func() error { return errors.Join(write("target/sub/unrelated"), write("target/sub/data")) }},
		{"target", func() error { return os.RemoveAll("target") }},
		{"target", func() error { return write("target/sub/data") }},
		{"target/sub", func() error { return errors.Join(os.Rename("target/sub", "target/old"), write("target/sub/data")) }},
		{"target/sub/data", func() error { return write("target/sub/data") }},
		{"link", func() error {
			return errors.Join(write("second/sub/data"), os.Remove("link"), os.Symlink("second", "link"))
		}},
		{"second/sub/data", func() error { return write("second/sub/data") }},
		{"listed", func() error { return os.Mkdir("listed", 0o700) }},
		{"listed/new", func() error { return write("listed/new") }},
	} {
		if _, err := w.SetPaths(paths); err != nil {
			t.Fatal(err)
		}
		if added, _ := w.SetPaths(paths); added {
			t.Errorf("before %s, the same paths were reported as new", step.expected)
		}
		if err := step.change(); err != nil {
			t.Fatal(err)
		}
		for batch := (Batch{}); !slices.Contains(batch.Paths, filepath.Join(root, step.expected)); {
			select {
			case batch = <-w.Batches:
			case <-time.After(time.Minute):
				t.Fatalf("no event for %s", step.expected)
			}
			if slices.ContainsFunc(batch.Paths, func(path string) bool { return filepath.Base(path) == "unrelated" }) {
				t.Errorf("got an event for a file that is not watched: %v", batch.Paths)
			}
		}
	}
}

func TestOnlyListedFilesCountAsPartlySaved(t *testing.T) {
	root, _ := filepath.EvalSymlinks(t.TempDir())
	listed := filepath.Join(root, "day.go")
	var w Watcher
	w.filter.Store(newFilter(Paths{Files: []string{listed}, Directories: []string{root}}))
	if !w.isPartlySaved(listed) || w.isPartlySaved(filepath.Join(root, "4913")) {
		t.Error("only the absent file that is listed should delay a batch")
	}
}
