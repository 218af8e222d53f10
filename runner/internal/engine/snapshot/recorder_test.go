package snapshot

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"pgregory.net/rapid"

	"aoc/runner/internal/store"
)

// fileModel applies edits to a directory and to a map, in which "" is a missing file.
type fileModel struct {
	directory string
	contents  map[string]string
}

var (
	fileNames    = rapid.SampledFrom([]string{"a", "b", "c"})
	fileContents = rapid.SampledFrom([]string{"", "1", "2", "33"})
)

func newFileModel(t *rapid.T, parent string) fileModel {
	directory, err := os.MkdirTemp(parent, "")
	if err != nil {
		t.Fatal(err)
	}
	return fileModel{store.ResolveLinks(directory), map[string]string{}}
}

func (m fileModel) getKey(name string) Key { return Key{Content, filepath.Join(m.directory, name)} }

// write keeps the modification time constant, so that only the content shows an edit.
func (m fileModel) write(t *rapid.T, name, content string) {
	path := m.getKey(name).Name
	m.contents[name] = content
	if _ = os.Remove(path); content == "" {
		return
	}
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	_ = os.Chtimes(path, time.Unix(1e9, 0), time.Unix(1e9, 0))
}

func hasChanges(r *Recorder) bool { return len(r.FindChanges(Snapshot{})) > 0 }

// afterAllEdits is a start time at which no file is still being saved.
func afterAllEdits() time.Time { return time.Now().Add(time.Minute) }

func TestSnapshotChangesExactlyWithItsDependencies(t *testing.T) {
	parent := t.TempDir()
	rapid.Check(t, func(t *rapid.T) {
		files, recorder := newFileModel(t, parent), &Recorder{}
		edit := func(t *rapid.T) { files.write(t, fileNames.Draw(t, "name"), fileContents.Draw(t, "content")) }
		for range 3 {
			edit(t)
		}
		readNames := rapid.SliceOfDistinct(fileNames, rapid.ID).Draw(t, "read")
		for _, name := range readNames {
			recorder.AddRead(files.getKey(name), afterAllEdits())
		}
		original := maps.Clone(files.contents)
		t.Repeat(map[string]func(*rapid.T){"edit": edit, "": func(t *rapid.T) {
			var expected []Key
			for _, name := range slices.Sorted(slices.Values(readNames)) {
				if files.contents[name] != original[name] {
					expected = append(expected, files.getKey(name))
				}
			}
			if actual := recorder.Snapshot().FindChanges(Snapshot{}); !slices.Equal(actual, expected) {
				t.Fatalf("got changes %v, expected %v", actual, expected)
			}
		}})
	})
}

func TestOnlySavesByTheUserAreChanges(t *testing.T) {
	parent := t.TempDir()
	rapid.Check(t, func(t *rapid.T) {
		files, day := newFileModel(t, parent), &Recorder{}
		run := &Recorder{Parent: day}
		read, written := map[string]string{}, map[string]bool{}
		var writtenPaths []string
		for range rapid.IntRange(0, 8).Draw(t, "operations") {
			name := fileNames.Draw(t, "name")
			_, wasRead := read[name]
			switch operation := rapid.SampledFrom([]string{"read", "write", "save"}).Draw(t, "operation"); {
			case operation == "read" && !wasRead && !written[name]:
				read[name] = files.contents[name]
				run.AddRead(files.getKey(name), afterAllEdits())
			case operation == "write" && !written[name]:
				written[name], writtenPaths = true, append(writtenPaths, files.getKey(name).Name)
				run.BeginWrite(files.getKey(name).Name)
				fallthrough
			case operation == "save":
				files.write(t, name, fileContents.Draw(t, "content"))
			}
		}
		wasSaved, wasModified := false, false
		for name, content := range read {
			wasSaved = wasSaved || !written[name] && files.contents[name] != content
			wasModified = wasModified || written[name] && files.contents[name] != content
		}
		duringRun := hasChanges(day)
		run.EndWrites(writtenPaths)
		if afterRun := hasChanges(day); duringRun != wasSaved || afterRun != wasSaved {
			t.Fatalf("changed during the run: %v, after it: %v, expected %v", duringRun, afterRun, wasSaved)
		}
		if reason := day.Snapshot().Incomplete; (reason != "") != wasModified {
			t.Fatalf("got Incomplete %q for a run that modified its input: %v", reason, wasModified)
		}
	})
}

func TestFileSavedAfterTheStartIsAChange(t *testing.T) {
	key, startTime := Key{Content, filepath.Join(t.TempDir(), "data")}, time.Now()
	if err := os.WriteFile(key.Name, []byte("saved between the read and its report"), 0o600); err != nil {
		t.Fatal(err)
	}
	first, second := &Recorder{}, &Recorder{}
	first.AddRead(key, startTime.Add(-time.Second))
	second.AddRead(key, time.Now())
	if !hasChanges(first) || hasChanges(second) {
		t.Errorf("changed for the first run: %v, for the second: %v", hasChanges(first), hasChanges(second))
	}
}
