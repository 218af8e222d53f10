package store

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

func saveFile(t *testing.T, path, text string) {
	if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
		t.Error(err)
	}
}

// assertFileContent checks the content of path, and that no temporary file remains.
func assertFileContent(t *testing.T, path, expected string) {
	t.Helper()
	got, _ := os.ReadFile(path)
	files, _ := filepath.Glob(path + "*")
	if string(got) != expected || len(files) != 1 {
		t.Errorf("got %q in %v, expected %q", got, files, expected)
	}
}

func TestUpdatePreservesConcurrentWrite(t *testing.T) {
	for _, firstResult := range []error{nil, errors.New("partial content")} {
		path := filepath.Join(t.TempDir(), "file")
		saveFile(t, path, "old")
		err := Update(path, Public, func(old []byte) ([]byte, error) {
			if string(old) == "old" {
				saveFile(t, path, "new")
				return append(old, " ours"...), firstResult
			}
			return append(old, " ours"...), nil
		})
		if err != nil {
			t.Error(err)
		}
		assertFileContent(t, path, "new ours")
	}
}

func TestUpdateWaitsForSaveInProgress(t *testing.T) {
	for _, removed := range []bool{false, true} {
		synctest.Test(t, func(t *testing.T) {
			path := filepath.Join(t.TempDir(), "file")
			// On Windows the first lock creates a file, which would change the directory's modification time.
			lock := newLock(path)
			if err := errors.Join(lock.Lock(), lock.Close()); err != nil {
				t.Fatal(err)
			}
			touched := filepath.Dir(path)
			if !removed {
				saveFile(t, path, "")
				touched = path
			}
			if err := os.Chtimes(touched, time.Now(), time.Now()); err != nil {
				t.Fatal(err)
			}
			time.AfterFunc(saveTimeout/2, func() { saveFile(t, path, "new") })
			if err := Update(path, Public, func(old []byte) ([]byte, error) { return append(old, " ours"...), nil }); err != nil {
				t.Error(err)
			}
			assertFileContent(t, path, "new ours")
		})
	}
}

func TestUpdateFailsAfterMaxAttempts(t *testing.T) {
	path := filepath.Join(t.TempDir(), "file")
	saveFile(t, path, "x")
	err := Update(path, Public, func(old []byte) ([]byte, error) {
		saveFile(t, path, string(old)+"x")
		return []byte("ours"), nil
	})
	if err == nil || !strings.Contains(err.Error(), "keeps changing") {
		t.Errorf("got %v", err)
	}
	assertFileContent(t, path, strings.Repeat("x", maxAttempts+1))
}

// Only on Windows does an open file block a rename or removal.
func TestWritesRetryWhileFileIsOpen(t *testing.T) {
	for name, change := range map[string]func(path string) error{
		"Write":  func(path string) error { return Write(path, []byte("new"), Public) },
		"Remove": Remove,
		"Update": func(path string) error {
			return Update(path, Public, func([]byte) ([]byte, error) { return []byte("new"), nil })
		},
	} {
		path := filepath.Join(t.TempDir(), "file")
		saveFile(t, path, "old")
		reader, err := os.Open(path)
		if err != nil {
			t.Fatal(err)
		}
		time.AfterFunc(50*time.Millisecond, func() { _ = reader.Close() })
		err = change(path)
		if data, _ := os.ReadFile(path); err != nil || string(data) == "old" {
			t.Errorf("%s left %q: %v", name, data, err)
		}
	}
}
