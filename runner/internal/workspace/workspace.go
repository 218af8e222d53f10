// Package workspace lists and loads the days, cases and private files of a workspace.
//
// A path is slash-separated and relative to the workspace root, unless its
// comment calls it absolute. Workspace.Path converts the former to the latter.
package workspace

import (
	"io/fs"
	"iter"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"aoc/runner/internal/puzzle"
	"aoc/runner/internal/store"
	"aoc/runner/internal/workspace/config"
)

// Workspace is a directory that contains aoc.yaml, or the days built into aoc.
type Workspace struct {
	Root            string // "" for the built-in days
	Config          *config.File
	InputsDirectory string // "" if the private files are under fixtures/

	Standalone *ProgramFinder
	Cases      CaseStore
	Private    PrivateStore

	files        fs.FS
	builtInDates []puzzle.Date
}

func newWorkspace(root string, cfg *config.File, files fs.FS) *Workspace {
	w := &Workspace{Root: root, Config: cfg, files: files}
	w.Standalone = &ProgramFinder{ws: w}
	w.Cases = CaseStore{w}
	w.Private = PrivateStore{w}
	return w
}

// NewEmpty returns the workspace that root would be with an empty aoc.yaml.
func NewEmpty(root string) *Workspace { return newWorkspace(root, &config.File{}, diskFS(root)) }

// FindRoot returns dir or its nearest ancestor that contains aoc.yaml.
func FindRoot(dir string) (root string, ok bool) {
	for ancestor := range Ancestors(dir) {
		if info, err := os.Stat(filepath.Join(ancestor, config.FileName)); err == nil && !info.IsDir() {
			return ancestor, true
		}
	}
	return "", false
}

// Ancestors yields dir and then each of its ancestor directories.
func Ancestors(dir string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for yield(dir) && dir != filepath.Dir(dir) {
			dir = filepath.Dir(dir)
		}
	}
}

// Open loads the workspace at the absolute path root.
func Open(root string) (*Workspace, error) { return (&Workspace{Root: root}).Reopen() }

// Reopen returns a new Workspace with the current state of w.Root.
func (w *Workspace) Reopen() (*Workspace, error) {
	files := diskFS(w.Root)
	cfg, err := config.Load(files, w.Config)
	current := newWorkspace(w.Root, cfg, files)
	if err == nil {
		current.InputsDirectory, err = resolveInputsDirectory(w.Root, cfg.Inputs)
	}
	return current, err
}

// OpenBuiltIn returns the workspace of the days compiled into aoc, whose cases are
// embedded in files. It omits the cases that are not embedded, such as puzzle inputs.
func OpenBuiltIn(files fs.FS, dates []puzzle.Date) (*Workspace, error) {
	cfg, err := config.Load(files, nil)
	if err != nil {
		return nil, err
	}
	for date, day := range cfg.Days {
		day.Cases = slices.DeleteFunc(day.Cases, func(c config.Case) bool {
			_, err := fs.Stat(files, getFixturePath(date, c.Name))
			return err != nil && !c.Inline
		})
		cfg.Days[date] = day
	}
	w := newWorkspace("", cfg, files)
	w.builtInDates = dates
	return w, nil
}

// IsBuiltIn reports whether w contains the built-in days, and has no directory.
func (w *Workspace) IsBuiltIn() bool { return w.Root == "" }

// Path returns the absolute path of name.
func (w *Workspace) Path(name string) string { return diskFS(w.Root).resolvePath(name) }

// Exists reports whether name exists. The name of a case file must match in letter case too.
func (w *Workspace) Exists(name string) bool {
	_, err := fs.Stat(w.files, name)
	return err == nil && !w.Cases.hasNameCollision(name)
}

// diskFS is an os.DirFS that also accepts names outside its root, as inputs may have.
type diskFS string

func (d diskFS) resolvePath(name string) string {
	if filepath.IsAbs(name) {
		return filepath.Clean(name)
	}
	return filepath.Join(string(d), name)
}

func (d diskFS) Open(name string) (fs.File, error)     { return os.Open(d.resolvePath(name)) }
func (d diskFS) ReadFile(name string) ([]byte, error)  { return store.Read(d.resolvePath(name)) }
func (d diskFS) Stat(name string) (fs.FileInfo, error) { return os.Stat(d.resolvePath(name)) }

// listEntries returns the paths of the entries in directory that match. It ignores read errors.
func listEntries(files fs.FS, directory string, matches func(fs.DirEntry) bool) (paths []string) {
	entries, _ := fs.ReadDir(files, directory)
	for _, entry := range entries {
		if matches(entry) {
			paths = append(paths, path.Join(directory, entry.Name()))
		}
	}
	return paths
}

func isDirectoryOrLink(entry fs.DirEntry) bool { return entry.Type()&(fs.ModeDir|fs.ModeSymlink) != 0 }

// isBuildableGoFile reports whether go build may compile entry.
func isBuildableGoFile(entry fs.DirEntry) bool {
	name := entry.Name()
	return path.Ext(name) == ".go" && !strings.HasSuffix(name, "_test.go") && name[0] != '.' && name[0] != '_'
}

// IsCodeOrCaseFile reports whether file is a .go or .txt file, and not an editor's hidden temporary file.
func IsCodeOrCaseFile(file string) bool {
	name := filepath.Base(file)
	return name[0] != '.' && (filepath.Ext(name) == ".go" || filepath.Ext(name) == ".txt")
}
