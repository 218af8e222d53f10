package build

import (
	"bytes"
	"go/build"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"aoc/runner/internal/git"
	"aoc/runner/internal/store"
)

// maxCheckouts limits the number of revisions whose sources stay in the cache.
const maxCheckouts = 32

// A Checkout is a private copy of the files that some packages need to build at a git revision. Its
// directory depends only on the workspace and the commit, so the build caches apply to a second use.
type Checkout struct {
	*git.Revision
	workspaceRoot string
	dir           string          // mirrors the root of the file system
	visited       map[string]bool // the copied module files and packages, by their paths in dir
}

// OpenCheckout resolves the revision name for the workspace at root, and returns a checkout
// without files. Package runner is always the current one, since it implements the protocol.
func (b *Builder) OpenCheckout(root, name string) (*Checkout, error) {
	root = store.ResolveLinks(root)
	var currentDirs []string
	if store.IsDirectory(filepath.Join(root, "runner/internal/wire")) {
		currentDirs = append(currentDirs, filepath.Join(root, "runner"))
	}
	revision, err := git.OpenRevision(root, name, currentDirs...)
	if err != nil {
		return nil, err
	}
	parent := b.cache.getPath("revisions")
	c := &Checkout{revision, root, filepath.Join(parent, store.ComputeDigest(root, revision.Commit)), map[string]bool{}}
	err = store.MakeDirectory(c.dir, store.Private)
	_ = os.Chtimes(c.dir, time.Now(), time.Now()) // mark it as recently used
	entries, _ := os.ReadDir(parent)
	for _, e := range listExcessEntries(entries, maxCheckouts) {
		_ = store.RemoveAll(filepath.Join(parent, e.Name()))
	}
	return c, err
}

// GetCopyPath returns the path in c for the absolute path original.
func (c *Checkout) GetCopyPath(original string) string {
	return filepath.Join(c.dir, original[len(filepath.VolumeName(original)):])
}

// WorkspaceRoot returns the path of the workspace in c.
func (c *Checkout) WorkspaceRoot() string { return c.GetCopyPath(c.workspaceRoot) }

// AddPackage copies the package in the workspace directory name, its module files, and its local imports.
func (c *Checkout) AddPackage(name string) error {
	dir := filepath.Join(c.WorkspaceRoot(), name)
	for {
		// A copied go.work or go.mod may name further modules.
		modules, local := readModules(dir, nil)
		pending := slices.DeleteFunc(modules.candidates, func(file string) bool { return c.visited[file] })
		if len(pending) == 0 {
			return c.copyPackage(dir, local)
		}
		for _, file := range pending {
			c.visited[file] = true
		}
		for _, file := range pending {
			if err := c.copyFiles(filepath.Dir(file), false, func(name string) bool { return name == filepath.Base(file) }); err != nil {
				return err
			}
		}
	}
}

func (c *Checkout) copyPackage(dir string, local []localModule) error {
	if c.visited[dir] {
		return nil
	}
	c.visited[dir] = true
	if err := c.copyFiles(dir, false, isBuildInput); err != nil {
		return err
	}
	context := build.Default
	context.UseAllFiles = true
	p, _ := context.ImportDir(dir, 0) // the build reports errors
	for _, imported := range p.Imports {
		dirs := listPackageDirs(imported, local)
		for _, module := range local {
			dirs = append(dirs, filepath.Join(module.dir, "vendor", imported))
		}
		for _, dir := range dirs {
			if err := c.copyPackage(dir, local); err != nil {
				return err
			}
		}
	}
	if len(p.EmbedPatterns) == 0 {
		return nil
	}
	return c.copyFiles(dir, true, func(name string) bool { return matchesEmbedPattern(p.EmbedPatterns, name) })
}

// copyFiles makes the selected files in dir equal to those of the revision. It does not rewrite an
// unchanged file, which another process may be compiling.
func (c *Checkout) copyFiles(dir string, isRecursive bool, isSelected func(name string) bool) error {
	original, isCopy := strings.CutPrefix(dir, c.dir+string(filepath.Separator))
	if !isCopy {
		return nil // a module at an absolute path is built from there
	}
	files, err := c.ReadFiles(filepath.VolumeName(c.Root)+string(filepath.Separator)+original, isRecursive, isSelected)
	if err != nil {
		return err
	}
	for _, name := range store.ListFiles(dir, isRecursive) {
		if _, exists := files[name]; !exists && isSelected(name) {
			_ = store.Remove(filepath.Join(dir, name)) // a current file, deleted since the last use
		}
	}
	for name, data := range files {
		file := filepath.Join(dir, name)
		data = c.relocateRunner(file, data)
		if old, err := store.Read(file); err != nil || !bytes.Equal(old, data) {
			if err := store.Write(file, data, store.Private); err != nil {
				return err
			}
		}
	}
	return nil
}

// relocateRunner adapts the imports of a file of runner/ to the revision's module path.
func (c *Checkout) relocateRunner(file string, data []byte) []byte {
	if !strings.HasPrefix(file, filepath.Join(c.WorkspaceRoot(), "runner")+string(filepath.Separator)) {
		return data
	}
	currentPrefix, _ := ReadImportPath(c.workspaceRoot) // the build reports an invalid go.mod
	revisionPrefix, _ := ReadImportPath(c.WorkspaceRoot())
	return bytes.ReplaceAll(data, []byte(`"`+path.Join(currentPrefix, "runner")), []byte(`"`+path.Join(revisionPrefix, "runner")))
}
