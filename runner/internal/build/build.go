// Package build compiles workers and standalone programs with go build, and caches them until their
// inputs change.
//
// A cache hit starts no process: the key is a hash of the files of the packages that a day imports.
// The import graph comes from go list, and is cached until an import changes.
package build

import (
	"bytes"
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"

	"golang.org/x/tools/cover"

	"aoc/runner/internal/puzzle"
	"aoc/runner/internal/store"
	"aoc/runner/internal/wire"
)

// Options are the build settings of an executable.
type Options struct {
	Race    bool
	Profile bool // link runner/profile
	Cover   bool // count how often each block of the day's code runs; needs Profile
	wasm    bool
	Debug   bool // keep symbols and disable optimizations

	// Direct speeds up repeated builds of one day, by calling the compiler and linker directly after most
	// edits. The executable is equivalent, so the option is not part of a cache key.
	Direct bool
}

// A Builder compiles executables into the cache.
type Builder struct {
	Options
	cache           *cache
	buildsDirectly  bool
	recording       sync.WaitGroup // of direct builds
	recordedEntries sync.Map
}

// OpenBuilder opens the cache. The caller must close the result.
func OpenBuilder(options Options) (*Builder, error) {
	c, err := openCache()
	b := &Builder{Options: options, cache: c, buildsDirectly: options.Direct}
	b.Direct = false
	return b, err
}

// Close releases the cache locks of all built executables.
func (b *Builder) Close() {
	b.recording.Wait()
	b.cache.close()
}

// A Worker is an executable that contains a registered day.
type Worker struct {
	Executable
	Shared        bool     // it also contains other days
	TimedPackages []string // the day's packages that do work during initialization
}

// Plan builds the workers of a set of days, each on first use.
type Plan struct {
	builder        *Builder
	root           string
	days           []puzzle.Date
	sharedDates    []puzzle.Date // the subset of days that will run
	sources        *Sources
	initProperties map[string]func() initProperties // by import path
	retryCount     int                              // rebuilds so far because a source file changed during the build

	getGroups  func() map[puzzle.Date]*workerGroup
	getCovdata func() (string, error)
}

// NewPlan reads the sources of days in the workspace at root.
func (b *Builder) NewPlan(ctx context.Context, root string, days []puzzle.Date) (*Plan, error) {
	sources, err := readSources(ctx, b.cache, newDaysQuery(root, days, b.Options))
	if err != nil {
		return nil, err
	}
	p := &Plan{builder: b, root: root, days: days, sharedDates: days, sources: sources, initProperties: map[string]func() initProperties{}}
	for name := range sources.Packages {
		p.initProperties[name] = sync.OnceValue(func() initProperties { return sources.analyzePackage(name) })
	}
	p.getGroups = sync.OnceValue(p.newGroups)
	// Running covdata by its path is ten times as fast as go tool, which also builds it on first use.
	p.getCovdata = sync.OnceValues(func() (string, error) { return readGoOutput(context.Background(), root, "tool", "-n", "covdata") })
	return p, nil
}

// maxRetries limits rebuilds when files change during a build.
const maxRetries = 5

var errSourcesChanged = errors.New("the day's source files changed during every build attempt")

// BuildIsolated returns a worker that contains only day.
func (p *Plan) BuildIsolated(ctx context.Context, day puzzle.Date) (Worker, error) {
	executable, err := p.findOrBuild(ctx, day)
	if errors.Is(err, errSourcesChanged) && p.retryCount < maxRetries {
		reloaded, err := p.builder.NewPlan(ctx, p.root, []puzzle.Date{day})
		if err != nil {
			return Worker{}, err
		}
		reloaded.retryCount = p.retryCount + 1
		return reloaded.BuildIsolated(ctx, day)
	}
	if compile, ok := errors.AsType[*compileError](err); ok {
		return Worker{}, cmp.Or(CheckGoVersion(ReadGoVersion(ctx, p.root)), compile.explainLayoutError(p.sources, day))
	}
	return Worker{Executable: executable, TimedPackages: p.listTimedPackages(day)}, err
}

func (p *Plan) listTimedPackages(day puzzle.Date) []string {
	return p.filterPackages(day, func(t initProperties) bool { return t.hasInitWork })
}

func (p *Plan) newTarget(days []puzzle.Date) buildTarget {
	code := p.GetCode(days...)
	return buildTarget{Code: code, options: p.builder.Options, entry: store.ComputeDigest(p.root, fmt.Sprint(days, p.builder.Options)), key: p.sources.computeKey(code.packages)}
}

// findOrBuild returns the worker for days from the cache, or builds it.
func (p *Plan) findOrBuild(ctx context.Context, days ...puzzle.Date) (Executable, error) {
	target := p.newTarget(days)
	if len(days) == 1 {
		target.dayPackage = p.sources.getImportPath(days[0].CodeDir())
	}
	return p.builder.findOrBuild(ctx, target, func(ctx context.Context, withHook bool) (goBuild, error) {
		return p.prepareWorkerBuild(ctx, target, days, withHook)
	})
}

// findOrBuild returns the executable of target from the cache, or runs the build that prepare returns. If the
// builder builds directly, it tries the stored commands first, and otherwise records them in the background.
func (b *Builder) findOrBuild(ctx context.Context, target buildTarget, prepare func(ctx context.Context, withHook bool) (goBuild, error)) (Executable, error) {
	hasRunGoBuild := false
	executable, err := b.cache.findOrBuild(ctx, target, func(tempDir, output string, withHook bool) error {
		command, err := prepare(ctx, withHook)
		if err != nil {
			return err
		}
		if b.buildsDirectly && command.canBuildDirectly(target) {
			if direct, isValid := b.cache.readDirectBuild(target, command); isValid && direct.run(ctx, command.overlay, tempDir, output) == nil {
				return nil
			}
		}
		hasRunGoBuild = true // it also reports the compile error that made a direct build fail
		_, err = command.run(ctx, tempDir, "-o", output)
		return err
	})
	if !b.buildsDirectly || err != nil {
		return executable, err
	}
	if _, isRecorded := b.recordedEntries.LoadOrStore(target.entry, true); !isRecorded {
		b.recording.Go(func() {
			ctx := context.WithoutCancel(ctx) // that of one task, which may end first
			if command, err := prepare(ctx, executable.HasHook); err == nil && command.canBuildDirectly(target) {
				if _, isValid := b.cache.readDirectBuild(target, command); hasRunGoBuild || !isValid {
					b.cache.recordDirectBuild(ctx, target, command)
				}
			}
		})
	}
	return executable, nil
}

// findOrBuild returns the executable of target from the cache, or calls compile: with the trace hook,
// and again without it if the hook causes an error.
func (c *cache) findOrBuild(ctx context.Context, target buildTarget, compile func(tempDir, output string, withHook bool) error) (Executable, error) {
	if target.sources.hasUnhashedInputs(target.packages) {
		target.key = store.ComputeDigest(rand.Text())
	}
	if path, found := c.findExecutable(target.entry, target.key); found {
		return target.newExecutable(path), nil
	}
	path, err := c.addExecutable(target.entry, target.key, func(tempDir, output string) error {
		err := compile(tempDir, output, target.canUseHook())
		if isHookError(err) {
			err = compile(tempDir, output, false)
		}
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
		// The executable may contain either version of a file saved during the build.
		if target.sources.isModified(target.packages) {
			return errSourcesChanged
		}
		return err
	})
	if err != nil {
		return Executable{}, err
	}
	return target.newExecutable(path), nil
}

// prepareWorkerBuild writes the main package for days into the cache entry.
func (p *Plan) prepareWorkerBuild(ctx context.Context, target buildTarget, days []puzzle.Date, withHook bool) (goBuild, error) {
	main := filepath.Join(p.builder.cache.getPath(target.entry), "main.go")
	source := p.generateMain(days)
	if old, _ := store.Read(main); !bytes.Equal(old, source) {
		if err := store.Write(main, source, store.Public); err != nil {
			return goBuild{}, err
		}
	}
	files, overlay := []string{main}, map[string][]byte{}
	if withHook {
		files = append(files, addHook(ctx, overlay, p.root, filepath.Dir(main)))
	}
	return goBuild{p.root, p.builder.Options, overlay, append(target.getBuildFlags(ctx, p.sources.listUserPackages(days...), withHook), files...)}, nil
}

func (p *Plan) generateMain(days []puzzle.Date) []byte {
	imports := p.sources.listWorkerImports(days, p.builder.Profile)
	code := fmt.Appendf(nil, "// Code generated by aoc. DO NOT EDIT.\n\npackage main\n\nimport (\n\t%q\n", imports[0])
	for _, name := range imports[1:] {
		code = fmt.Appendf(code, "\t_ %q\n", name)
	}
	return append(code, ")\n\nfunc main() { runner.Serve() }\n"...)
}

// metadataFileName is the file in a cache entry that contains a workerMetadata.
const metadataFileName = "notes"

type workerMetadata struct {
	Worker string
	Days   []wire.Day
}

// ReadCachedDays returns the days that WriteCachedDays stored for w.Path, if any.
func (w Worker) ReadCachedDays() ([]wire.Day, bool) {
	var metadata workerMetadata
	found := store.ReadCacheEntry(filepath.Join(filepath.Dir(w.Path), metadataFileName), &metadata) && metadata.Worker == w.Path
	return metadata.Days, found
}

// WriteCachedDays stores the days that the worker registers, which saves a process in later runs.
func (w Worker) WriteCachedDays(days []wire.Day) {
	store.WriteCacheEntry(filepath.Join(filepath.Dir(w.Path), metadataFileName), workerMetadata{w.Path, days})
}

// ListEmbeddedFiles returns the paths of the files that BuildWasm embeds for day, through any package
// outside the standard library.
func (p *Plan) ListEmbeddedFiles(ctx context.Context, day puzzle.Date) ([]string, error) {
	const format = `{{if not .Standard}}{{range .EmbedFiles}}{{$.Dir}}/{{.}}{{"\n"}}{{end}}{{end}}`
	output, err := runGoList(ctx, p.root, Options{wasm: true}, "-f", format, p.sources.getImportPath(day.CodeDir()))
	if err != nil {
		return nil, err
	}
	return strings.FieldsFunc(filepath.FromSlash(output.String()), func(r rune) bool { return r == '\n' }), nil
}

// ImportPrefix returns the import path of the workspace root.
func (p *Plan) ImportPrefix() string { return p.sources.Prefix }

// Block is the start of a basic block in a coverage profile.
type Block struct {
	File         string // the path of the file, relative to the workspace
	Line, Column int
}

// ListCoveredBlocks returns the executed blocks in source order, from the counters that a worker built
// with Options.Cover has written to dir.
func (p *Plan) ListCoveredBlocks(ctx context.Context, dir string) (blocks []Block, err error) {
	covdata, err := p.getCovdata()
	if err != nil {
		return nil, fmt.Errorf("go tool covdata: %w", err)
	}
	profilePath := filepath.Join(dir, "profile")
	output, err := exec.CommandContext(ctx, strings.TrimSpace(covdata), "textfmt", "-i", dir, "-o", profilePath).CombinedOutput()
	if err != nil {
		return nil, fmt.Errorf("go tool covdata: %w: %s", err, output)
	}
	files, err := cover.ParseProfiles(profilePath)
	for _, file := range files {
		for _, b := range file.Blocks {
			if b.Count > 0 {
				blocks = append(blocks, Block{strings.TrimPrefix(file.FileName, p.sources.Prefix+"/"), b.StartLine, b.StartCol})
			}
		}
	}
	return blocks, err
}

const (
	// SourceModule is the module path of aoc's own source, and of a new workspace.
	SourceModule = "aoc"

	// GeneratedHeader is the first line of each file that aoc init copies into a workspace.
	GeneratedHeader = "// Code generated by aoc init. DO NOT EDIT."
)

// RelocateSource rewrites one of aoc's own Go files for the workspace whose import
// path is prefix. The build constraint lets it compile under an older go directive.
func RelocateSource(code []byte, prefix string) []byte {
	const header = GeneratedHeader + "\n\n//go:build go" + MinGoVersion + "\n\n"
	return append([]byte(header), bytes.ReplaceAll(code, []byte(`"`+SourceModule+"/runner"), []byte(`"`+prefix+"/runner"))...)
}
