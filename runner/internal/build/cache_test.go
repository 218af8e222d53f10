package build

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"

	"aoc/runner/internal/store"
)

func TestPruneRemovesOnlyOldestUnlockedEntries(t *testing.T) {
	dir := t.TempDir()
	getEntry := func(age int) string { return store.ComputeDigest(fmt.Sprint(age)) }
	setAge := func(name string, age int) {
		modTime := time.Now().Add(-2 * staleTempDirAge).Add(-time.Duration(age) * time.Minute)
		if err := os.Chtimes(filepath.Join(dir, name), modTime, modTime); err != nil {
			t.Fatal(err)
		}
	}
	createFile := func(name string, age int) {
		path := filepath.Join(dir, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, nil, 0o700)); err != nil {
			t.Fatal(err)
		}
		setAge(name, age)
		setAge(filepath.Dir(name), age)
	}
	// addWorker fills an entry as a build does, and locks the worker until the cache is closed.
	addWorker := func(c *cache, age int) string {
		worker, err := c.addExecutable(getEntry(age), store.ComputeDigest("key"), func(_, output string) error { return os.WriteFile(output, nil, 0o700) })
		if err != nil {
			t.Fatal(err)
		}
		createFile(getEntry(age)+"/main.go", age)
		return filepath.Join(getEntry(age), filepath.Base(worker))
	}

	const unused, locked, withForeign = maxEntries, maxEntries + 1, maxEntries + 2
	finished, running := &cache{dir: dir}, &cache{dir: dir}
	defer running.close()
	removed := []string{getEntry(unused), getEntry(unused) + ".graph", addWorker(finished, unused), addWorker(finished, withForeign)}
	kept := []string{getEntry(maxEntries - 1), getEntry(maxEntries-1) + ".graph", addWorker(running, locked)}
	finished.close()

	for age := range maxEntries + 1 {
		createFile(getEntry(age)+"/main.go", age)
		createFile(getEntry(age)+".graph", age)
	}
	createFile(getEntry(unused)+"/build123456789", unused)
	for _, foreign := range []string{"notes.txt", "2022/main.go", "2022/mine.exe", getEntry(withForeign) + "/notes/a", getEntry(withForeign) + "/mine.exe"} {
		createFile(foreign, withForeign)
		kept = append(kept, foreign)
	}
	next := &cache{dir: dir}
	addWorker(next, 0)
	next.close()

	for _, name := range removed {
		if _, err := os.Stat(filepath.Join(dir, name)); err == nil {
			t.Errorf("%s was not removed", name)
		}
	}
	for _, name := range kept {
		if _, err := os.Stat(filepath.Join(dir, name)); err != nil {
			t.Error(err)
		}
	}
}
