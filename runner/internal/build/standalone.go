package build

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"go/build"
	"maps"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"aoc/runner/internal/store"
)

// An InputOverride is a case that replaces a program's puzzle input in a sandbox.
type InputOverride struct {
	CaseName string
	Path     string // of the puzzle input
	Data     []byte
	RunDir   string // the program's working directory
}

// BuildStandalone returns the executable of source, a directory or a Go file. If override is not nil, the
// executable embeds override.Data instead of the puzzle input.
func (b *Builder) BuildStandalone(ctx context.Context, source string, override *InputOverride) (Executable, error) {
	for range maxRetries {
		executable, err := b.buildOnce(ctx, source, override)
		if compile, ok := errors.AsType[*compileError](err); ok {
			return Executable{}, compile.toDiagnostic()
		}
		if !errors.Is(err, errSourcesChanged) {
			return executable, err
		}
	}
	return Executable{}, errSourcesChanged
}

func (b *Builder) newTarget(ctx context.Context, source string, main mainPackage) (buildTarget, error) {
	s, err := readSources(ctx, b.cache, main.newQuery(b.Options))
	if err != nil {
		return buildTarget{}, err
	}
	packages := slices.Sorted(maps.Keys(s.Packages))
	target := buildTarget{Code: Code{s, packages, source}, options: b.Options, entry: store.ComputeDigest(source, fmt.Sprint(b.Options)), key: s.computeKey(packages), dir: main.dir}
	if index := slices.IndexFunc(packages, func(name string) bool { return s.Packages[name].Name == "main" }); index >= 0 {
		target.dayPackage = packages[index]
	}
	return target, nil
}

func (b *Builder) buildOnce(ctx context.Context, source string, override *InputOverride) (Executable, error) {
	main := findMainPackage(source)
	target, err := b.newTarget(ctx, source, main)
	if err != nil {
		return Executable{}, err
	}
	var pathFlags []string
	if override != nil && target.sources.callsRuntimeCaller() {
		pathFlags = target.sources.getTrimPathFlags(override.RunDir)
		target.entry = store.ComputeDigest(target.entry, override.RunDir)
	}
	embedded := map[string][]byte{}
	if override != nil && target.sources.embedsFile(override.Path) {
		embedded[override.Path] = override.Data
		target.entry, target.key = store.ComputeDigest(target.entry, override.CaseName), store.ComputeDigest(target.key, string(override.Data))
	}
	executable, err := b.findOrBuild(ctx, target, func(ctx context.Context, withHook bool) (goBuild, error) {
		overlay, args := maps.Clone(embedded), main.getBuildArgs()
		if withHook {
			if importer := addHook(ctx, overlay, main.dir, main.dir); main.files != nil {
				args = append(slices.Clip(args), filepath.Base(importer))
			}
		}
		return goBuild{main.dir, b.Options, overlay, slices.Concat(target.getBuildFlags(ctx, target.packages, withHook), pathFlags, args)}, nil
	})
	if err == nil {
		executable.Path, executable.embedOverrides = b.cache.createLink(executable.Path, main.getExecutableName()), embedded
	}
	return executable, err
}

// getExecutableName returns the name that go run would choose. Some programs find their input by os.Args[0].
func (m mainPackage) getExecutableName() string {
	name, _ := ReadImportPath(m.dir)
	if m.files != nil {
		name = strings.TrimSuffix(m.files[0], ".go")
	}
	if runtime.GOOS == "windows" {
		name += ".exe"
	}
	return path.Base(name)
}

// embedsFile reports whether a //go:embed pattern matches file, which need not exist.
func (s *Sources) embedsFile(file string) bool {
	for _, n := range s.Packages {
		if rel, err := filepath.Rel(n.Dir, file); err == nil && n.Dir != "" && matchesEmbedPattern(n.Embeds, filepath.ToSlash(rel)) {
			return true
		}
	}
	return false
}

// matchesEmbedPattern reports whether one of patterns matches the relative path name, or a directory in it.
func matchesEmbedPattern(patterns []string, name string) bool {
	for ; name != "."; name = path.Dir(name) {
		for _, pattern := range patterns {
			if matches, _ := path.Match(strings.TrimPrefix(pattern, "all:"), name); matches {
				return true
			}
		}
	}
	return false
}

// callsRuntimeCaller reports whether the program may locate files relative to its source path.
func (s *Sources) callsRuntimeCaller() bool {
	for _, dir := range s.dirs {
		if slices.ContainsFunc(dir.files, func(f sourceFile) bool { return bytes.Contains(f.code, []byte("runtime.Caller")) }) {
			return true
		}
	}
	return false
}

// getTrimPathFlags returns compiler flags that make source paths relative to runDir, so that they
// resolve inside the sandbox.
func (s *Sources) getTrimPathFlags(runDir string) (flags []string) {
	for name, n := range s.Packages {
		if relative, err := filepath.Rel(runDir, n.Dir); err == nil && !n.HasNativeCode {
			flags = append(flags, fmt.Sprintf(`-gcflags=%s="-trimpath=%s=>%s"`, name, n.Dir, relative))
		}
	}
	slices.Sort(flags)
	return flags
}

// ReadStandaloneCode reads the build inputs of source, a directory or a Go file.
func (b *Builder) ReadStandaloneCode(ctx context.Context, source string) (Code, error) {
	target, err := b.newTarget(ctx, source, findMainPackage(source))
	return target.Code, err
}

// A mainPackage is the argument of go build for a standalone program.
type mainPackage struct {
	dir   string
	files []string // file names; nil to build dir as a package
}

// findMainPackage treats a directory in a module as a package, and any other source as files.
func findMainPackage(source string) mainPackage {
	if filepath.Ext(source) == ".go" {
		dir := filepath.Dir(source)
		return mainPackage{dir, listProgramFiles(dir, filepath.Base(source))}
	}
	if findModuleDir(source) == "" {
		return mainPackage{source, listGoFileNames(source)}
	}
	return mainPackage{dir: source}
}

// ListMainFiles returns the Go files of the directory source, or only source if it is a file.
func ListMainFiles(source string) (paths []string) {
	if filepath.Ext(source) == ".go" {
		return []string{source}
	}
	for _, name := range listGoFileNames(source) {
		paths = append(paths, filepath.Join(source, name))
	}
	return paths
}

func (m mainPackage) getBuildArgs() []string {
	if m.files == nil {
		return []string{"."}
	}
	return m.files
}

func (m mainPackage) newQuery(options Options) graphQuery {
	return graphQuery{m.dir, fmt.Sprint(m.getBuildArgs(), options), func(ctx context.Context) (*importGraph, error) {
		g := &importGraph{Packages: map[string]packageNode{}}
		err := g.loadPackages(ctx, m.dir, options, m.getBuildArgs())
		if n, ok := g.Packages["command-line-arguments"]; ok {
			n.Dir, n.Files = m.dir, m.files
			g.Packages["command-line-arguments"] = n
		}
		return g, err
	}}
}

// listGoFileNames returns the non-test Go files in dir that match the host's build constraints.
func listGoFileNames(dir string) (names []string) {
	entries, _ := os.ReadDir(dir)
	for _, e := range entries {
		if name := e.Name(); filepath.Ext(name) == ".go" && !strings.HasSuffix(name, "_test.go") && matchesBuildConstraints(dir, name) {
			names = append(names, name)
		}
	}
	return names
}

func matchesBuildConstraints(dir, name string) bool {
	matches, _ := build.Default.MatchFile(dir, name)
	return matches
}
