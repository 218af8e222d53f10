package build

import (
	"bytes"
	"context"
	"crypto/sha256"
	"go/parser"
	"go/token"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"aoc/runner/internal/gosource"
	"aoc/runner/internal/store"
)

// Sources is the build inputs of a set of days, read at one point in time.
type Sources struct {
	*importGraph
	root     string
	settings toolchainSettings
	modules  fileSet // the files returned by readModules
	local    []localModule
	dirs     map[string]fileSet // by the directory of each local package
}

// A graphQuery identifies a go list invocation.
type graphQuery struct {
	root string // where the go command runs
	name string // unique within root
	list func(context.Context) (*importGraph, error)
}

// readSources reads the packages of query. It runs go list only if the cached graph is stale.
func readSources(ctx context.Context, c *cache, query graphQuery) (*Sources, error) {
	root := query.root
	settings, err := readToolchainSettings(ctx, root)
	if err != nil {
		return nil, err
	}
	name := store.ComputeDigest(root, query.name) + ".graph"
	if old := new(importGraph); store.ReadCacheEntry(c.getPath(name), old) {
		if s := old.readFiles(root, settings); s.hashImportSignature() == old.ImportSignature {
			return s, nil
		}
	}
	for range maxRetries {
		startTime := time.Now()
		g, err := query.list(ctx)
		if err != nil {
			return nil, err
		}
		s := g.readFiles(root, settings)
		s.ImportSignature = s.hashImportSignature()
		// A file saved while go list ran may have different imports.
		if s.isModifiedSince(startTime) {
			continue
		}
		if !s.HasLoadError() {
			store.WriteCacheEntry(c.getPath(name), g)
		}
		return s, nil
	}
	return nil, errSourcesChanged
}

func (g *importGraph) readFiles(root string, settings toolchainSettings) *Sources {
	s := &Sources{importGraph: g, root: root, settings: settings, dirs: map[string]fileSet{}}
	s.modules, s.local = readModules(root, g.Modules)
	for name, n := range g.Packages {
		switch {
		case n.Dir != "":
			s.dirs[n.Dir] = readPackage(n)
		case n.HasLoadError:
			// go list reports no directory for a missing package.
			for _, dir := range listPackageDirs(name, s.local) {
				if _, read := s.dirs[dir]; !read {
					s.dirs[dir] = readPackage(packageNode{Dir: dir})
				}
			}
		}
	}
	return s
}

// computeKey hashes the content of packages, the module files and the toolchain settings.
func (s *Sources) computeKey(packages []string) string {
	parts := []string{s.settings.hash, s.modules.hash}
	for _, name := range packages {
		if dir := s.Packages[name].Dir; dir != "" {
			parts = append(parts, name, s.dirs[dir].hash)
		}
	}
	return store.ComputeDigest(parts...)
}

// isModified reports whether a file of packages was written since it was read, even with the same
// content: it may have been empty in between.
func (s *Sources) isModified(packages []string) bool {
	modules, _ := readModules(s.root, s.Modules)
	return !s.modules.equal(modules) || slices.ContainsFunc(packages, func(name string) bool {
		n := s.Packages[name]
		return n.Dir != "" && !s.dirs[n.Dir].equal(readPackage(n))
	})
}

// isModifiedSince reports whether a file was written since t. Timestamps may lag by one tick.
func (s *Sources) isModifiedSince(t time.Time) bool {
	const tick = 10 * time.Millisecond
	now := time.Now()
	isRecent := func(f sourceFile) bool { return f.modTime.After(t.Add(-tick)) && !f.modTime.After(now) }
	for _, dir := range s.dirs {
		if slices.ContainsFunc(dir.files, isRecent) {
			return true
		}
	}
	return slices.ContainsFunc(s.modules.files, isRecent)
}

// HasLoadError reports whether a package is missing, or cannot be loaded.
func (s *Sources) HasLoadError() bool {
	for _, n := range s.Packages {
		if n.HasLoadError {
			return true
		}
	}
	return false
}

// hasUnhashedInputs reports whether building packages reads files that the key does not cover, such as
// a C library or an include file.
func (s *Sources) hasUnhashedInputs(packages []string) bool {
	return s.settings.hasUnhashedInput || slices.ContainsFunc(packages, func(name string) bool { return s.Packages[name].HasNativeCode })
}

// hashImportSignature hashes the inputs of the import graph. Most edits do not change it, including a
// new import of a standard package.
func (s *Sources) hashImportSignature() string {
	parts := []string{s.settings.hash, s.modules.hash}
	standard := map[string]bool{}
	isStandard := func(name string) bool {
		if _, known := standard[name]; !known {
			info, err := os.Stat(filepath.Join(s.GOROOT, "src", name))
			_, listed := s.Packages[name]
			// go list ignores //go:embed unless the file imports embed.
			standard[name] = err == nil && info.IsDir() && !listed && name != "embed"
		}
		return standard[name]
	}
	for _, dir := range slices.Sorted(maps.Keys(s.dirs)) {
		if strings.HasPrefix(dir+string(filepath.Separator), filepath.Join(s.root, "runner")+string(filepath.Separator)) {
			parts = append(parts, s.dirs[dir].hash) // runner rarely changes, so skip parsing it
			continue
		}
		for _, f := range s.dirs[dir].files {
			parts = append(parts, f.path)
			if f.code != nil {
				parts = append(parts, slices.DeleteFunc(listImportSignature(f.code), isStandard)...)
			}
		}
	}
	return store.ComputeDigest(parts...)
}

// listImportSignature lists a file's package clause, build constraints, imports and embeds.
func listImportSignature(code []byte) []string {
	tree, err := gosource.Parse(code, parser.ImportsOnly|parser.SkipObjectResolution)
	if err != nil {
		return []string{string(code)}
	}
	lines := []string{"package " + tree.Name.Name}
	if header := code[:tree.Package-tree.FileStart]; bytes.Contains(header, []byte("build")) {
		lines = append(lines, string(header)) // the whole header, since a constraint's position matters
	}
	for _, spec := range tree.Imports {
		name, _ := strconv.Unquote(spec.Path.Value)
		lines = append(lines, name)
	}
	return append(lines, listEmbedDirectives(code)...)
}

// listEmbedDirectives ignores "//go:embed" inside strings and other comments.
func listEmbedDirectives(code []byte) (directives []string) {
	const prefix = "//go:embed"
	if !bytes.Contains(code, []byte(prefix)) {
		return nil
	}
	for kind, text := range gosource.ScanTokens(code) {
		if kind == token.COMMENT && strings.HasPrefix(text, prefix) {
			directives = append(directives, text)
		}
	}
	return directives
}

// fileSet is a set of files, hashed when they were read.
type fileSet struct {
	files []sourceFile
	hash  string   // of the paths and contents of files
	dirs  []string // the directories searched for embedded files

	candidates []string // the paths of files, including missing ones
	embedded   []string // the paths of the embedded files
}

type sourceFile struct {
	path     string
	checksum [sha256.Size]byte
	modTime  time.Time
	code     []byte // the content, of a Go file only
}

// buildInputExtensions lists the file types that go build reads, and .mod, since a go.mod would move
// the package into another module.
var buildInputExtensions = strings.Fields(".go .s .S .sx .c .h .cc .cpp .cxx .hh .hpp .hxx .m .f .F .for .f90 .syso .swig .swigcxx .mod")

func isBuildInput(name string) bool {
	return slices.Contains(buildInputExtensions, filepath.Ext(name)) && !strings.HasSuffix(name, "_test.go")
}

// readPackage reads the sources of a package and the files that it embeds.
func readPackage(n packageNode) (f fileSet) {
	entries, _ := os.ReadDir(n.Dir) // a missing directory counts as empty
	for _, e := range entries {
		name := e.Name()
		isIncluded := n.Files == nil && !isIgnored(name) || slices.Contains(n.Files, name)
		if isIncluded && isBuildInput(name) {
			f.addFile(filepath.Join(n.Dir, name))
		}
	}
	for _, pattern := range n.Embeds {
		f.addEmbeddedFiles(n.Dir, pattern)
	}
	return f
}

// isIgnored reports whether the go command ignores a file called name.
func isIgnored(name string) bool { return name[0] == '.' || name[0] == '_' }

// addEmbeddedFiles adds the files in dir that a //go:embed pattern matches.
func (f *fileSet) addEmbeddedFiles(dir, pattern string) {
	pattern, all := strings.CutPrefix(pattern, "all:")
	tree := os.DirFS(dir)
	for parent := pattern; strings.Contains(parent, "/"); {
		parent = parent[:strings.LastIndex(parent, "/")]
		matches, _ := fs.Glob(tree, parent)
		for _, match := range matches {
			f.dirs = append(f.dirs, filepath.Join(dir, match))
		}
	}
	matches, _ := fs.Glob(tree, pattern) // go build reports a bad pattern
	for _, match := range matches {
		_ = fs.WalkDir(tree, match, func(name string, e fs.DirEntry, err error) error {
			switch skip := err != nil || name != match && !all && isIgnored(e.Name()); {
			case skip && e != nil && e.IsDir():
				return fs.SkipDir
			case skip:
			case e.IsDir():
				f.dirs = append(f.dirs, filepath.Join(dir, name))
			case e.Type().IsRegular():
				f.addFile(filepath.Join(dir, name))
				f.embedded = append(f.embedded, filepath.Join(dir, name))
			}
			return nil
		})
	}
}

// addFile adds the file at path and returns its content, or nil if it is unreadable.
func (f *fileSet) addFile(path string) []byte {
	f.candidates = append(f.candidates, path)
	// Stat precedes the file, so that a save between them is detected as a change.
	info, err := os.Stat(path)
	if err != nil {
		return nil
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return nil
	}
	file := sourceFile{path: path, checksum: sha256.Sum256(data), modTime: info.ModTime()}
	if filepath.Ext(path) == ".go" {
		file.code = data
	}
	f.files = append(f.files, file)
	f.hash = store.ComputeDigest(f.hash, path, string(file.checksum[:]))
	return data
}

func (f fileSet) listGoFiles() []sourceFile {
	return slices.DeleteFunc(slices.Clone(f.files), func(f sourceFile) bool { return f.code == nil })
}

func (f fileSet) equal(other fileSet) bool {
	return slices.EqualFunc(f.files, other.files, func(a, b sourceFile) bool {
		return a.path == b.path && a.checksum == b.checksum && a.modTime.Equal(b.modTime)
	})
}
