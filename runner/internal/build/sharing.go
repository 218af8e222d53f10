package build

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"

	"aoc/runner/internal/puzzle"
	"aoc/runner/internal/store"
)

// A workerGroup is a set of days that can share a worker.
type workerGroup struct {
	members []puzzle.Date

	once          sync.Once
	days          []puzzle.Date         // members, except those in compileErrors
	workerPath    string                // "" if each day needs its own worker
	compileErrors map[puzzle.Date]error // by day
}

func (p *Plan) newGroups() map[puzzle.Date]*workerGroup {
	groups := map[puzzle.Date]*workerGroup{}
	for _, days := range p.partitionDays() {
		// Reuse a cached worker of the whole set, but build one only for the selected days.
		selected := slices.DeleteFunc(slices.Clone(days), func(day puzzle.Date) bool { return !slices.Contains(p.sharedDates, day) })
		if len(selected) < len(days) && p.builder.cache.needsBuild(p.newTarget(days)) {
			days = selected
		}
		g := &workerGroup{members: days, days: slices.Clone(days), compileErrors: map[puzzle.Date]error{}}
		for _, day := range days {
			groups[day] = g
		}
	}
	return groups
}

// SetSharedDates limits new shared workers to days. Call it before BuildShared.
func (p *Plan) SetSharedDates(days []puzzle.Date) { p.sharedDates = days }

// BuildShared returns a worker that may also contain other days of the plan, which saves their link
// time. A failure in it may be caused by one of those days.
func (p *Plan) BuildShared(ctx context.Context, day puzzle.Date) (Worker, error) {
	g := p.getGroups()[day]
	g.once.Do(func() { g.buildWorker(ctx, p) })
	switch {
	case g.compileErrors[day] != nil:
		return Worker{}, g.compileErrors[day]
	case g.workerPath == "":
		return p.BuildIsolated(ctx, day)
	}
	return Worker{Executable: p.GetCode(day).newExecutable(g.workerPath), Shared: true, TimedPackages: p.listTimedPackages(day)}, nil
}

// buildWorker retries without the days that do not compile, and gives up on any other failure.
func (g *workerGroup) buildWorker(ctx context.Context, p *Plan) {
	for len(g.days) > 1 {
		worker, err := p.findOrBuild(ctx, g.days...)
		compile, ok := errors.AsType[*compileError](err)
		if !ok {
			g.workerPath = worker.Path
			return
		}
		if !g.removeFailedDays(p, compile) {
			return
		}
	}
}

// removeFailedDays removes each day that depends on a package with compile errors, and stores the
// errors that its isolated build would report. It reports whether it removed any day.
func (g *workerGroup) removeFailedDays(p *Plan, compile *compileError) bool {
	dayCount := len(g.days)
	g.days = slices.DeleteFunc(g.days, func(day puzzle.Date) bool {
		dayError := compile.filterByPackages(p.sources.findDependencies(day))
		if dayError != nil {
			g.compileErrors[day] = dayError.toDiagnostic()
		}
		return dayError != nil
	})
	return len(g.days) < dayCount
}

// initProperties describe the effects of linking a package into a program that never calls it.
type initProperties struct {
	hasInitWork    bool // its initialization counts toward the day's time
	hasSideEffects bool // other days in the same worker could observe it
}

// sideEffectFreePackages lists the standard packages whose import has no side effects. Others register
// formats or handlers, or link cgo, which disables deadlock detection.
var sideEffectFreePackages = strings.Fields(`bufio bytes cmp container/heap container/list container/ring crypto/md5
	embed encoding/binary encoding/hex encoding/json errors flag fmt image image/color io io/ioutil iter log maps
	math math/big math/bits math/cmplx math/rand math/rand/v2 os path path/filepath reflect regexp
	runtime slices sort strconv strings sync sync/atomic text/scanner time unicode unicode/utf8`)

// analyzePackage classifies a package outside the standard library. It has no side effects only if it
// is local, pure Go, initializes only its own variables, and its standard imports are all in
// sideEffectFreePackages.
func (s *Sources) analyzePackage(name string) initProperties {
	n := s.Packages[name]
	if n.Dir == "" || n.HasLoadError || n.Name == "main" {
		return initProperties{hasInitWork: true, hasSideEffects: true}
	}
	summary := analyzeInit(s.getImportPath("runner"), s.dirs[n.Dir].listGoFiles())
	hasSideEffectImport := slices.ContainsFunc(summary.imports, func(imported string) bool {
		_, isListed := s.Packages[imported]
		return !isListed && !slices.Contains(sideEffectFreePackages, imported)
	})
	return initProperties{hasInitWork: summary.effect > noEffect, hasSideEffects: summary.effect == globalEffect || n.HasNativeCode || hasSideEffectImport}
}

// listUserPackages returns the dependencies of days, except the standard library and runner.
func (s *Sources) listUserPackages(days ...puzzle.Date) (names []string) {
	runner := s.findDependencies()
	for name := range s.findDependencies(days...) {
		if _, listed := s.Packages[name]; listed && !runner[name] {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}

// filterPackages returns the user packages of day whose properties satisfy test.
func (p *Plan) filterPackages(day puzzle.Date, test func(initProperties) bool) []string {
	return slices.DeleteFunc(p.sources.listUserPackages(day), func(name string) bool { return !test(p.initProperties[name]()) })
}

// partitionDays groups days that import the same packages with side effects, so that each day
// initializes as it would in isolation. A day with side effects forms its own group.
func (p *Plan) partitionDays() [][]puzzle.Date {
	sets := map[string][]puzzle.Date{}
	for _, day := range p.days {
		key := ""
		sideEffectPackages := p.filterPackages(day, func(t initProperties) bool { return t.hasSideEffects })
		if len(sideEffectPackages) > 0 || len(p.listTimedPackages(day)) > 0 {
			// Every process initializes all packages in its worker, and tracing that adds overhead.
			key = fmt.Sprint(day.Year, sideEffectPackages)
		}
		sets[key] = append(sets[key], day)
	}
	return slices.Collect(maps.Values(sets))
}

// A buildTarget is an executable to find in the cache or to build.
type buildTarget struct {
	Code
	options    Options
	entry, key string
	dir        string // of the main package; its base name is the executable's name
	dayPackage string // the import path of the only day, or ""
	mainSource []byte // the content of main.go, if it is generated
}

func (c *cache) needsBuild(target buildTarget) bool {
	entries, _ := os.ReadDir(c.getPath(target.entry))
	return !target.sources.hasUnhashedInputs(target.packages) &&
		!slices.ContainsFunc(entries, func(e os.DirEntry) bool { return strings.HasPrefix(e.Name(), target.key) })
}

// buildBatch builds targets of one module with a single go build, which loads the standard library
// only once. It ignores failures: the individual build of a target reports them.
func (c *cache) buildBatch(ctx context.Context, root string, targets []buildTarget) {
	if len(targets) < 2 || os.MkdirAll(c.getPath(targets[0].entry), 0o700) != nil {
		return
	}
	tempDir, err := os.MkdirTemp(c.getPath(targets[0].entry), "build")
	if err != nil {
		return
	}
	defer os.RemoveAll(tempDir)
	outputDir := filepath.Join(tempDir, "output") + string(filepath.Separator)
	args := append(targets[0].getBuildFlags(ctx, nil, targets[0].canUseHook()), "-o", outputDir)
	overlay := map[string][]byte{}
	var dirs []string
	for _, target := range targets {
		dirs = append(dirs, target.dir)
		if target.mainSource != nil {
			overlay[filepath.Join(target.dir, "main.go")] = target.mainSource
		}
		if target.canUseHook() {
			addHook(ctx, overlay, root, target.dir)
		}
	}
	_, _ = goBuild{root, targets[0].options, overlay, append(args, dirs...)}.run(ctx, tempDir)
	for _, target := range targets {
		executable := outputDir + filepath.Base(target.dir)
		if runtime.GOOS == "windows" {
			executable += ".exe"
		}
		_, _ = c.findOrBuild(ctx, target, func(_, output string, _ bool) error { return store.Rename(executable, output) })
	}
}

// Prebuild builds in one batch the workers that BuildShared returns for days.
func (p *Plan) Prebuild(ctx context.Context, days []puzzle.Date) {
	var targets []buildTarget
	seen := map[*workerGroup]bool{}
	for _, day := range days {
		g := p.getGroups()[day]
		if g == nil || seen[g] {
			continue
		}
		seen[g] = true
		target := p.newTarget(g.members)
		if p.builder.cache.needsBuild(target) && !slices.ContainsFunc(target.packages, func(name string) bool { return p.sources.Packages[name].HasLoadError }) {
			target.dir, target.mainSource = filepath.Join(p.root, "worker-"+target.entry), p.generateMain(g.members)
			targets = append(targets, target)
		}
	}
	p.builder.cache.buildBatch(ctx, p.root, targets)
}

// PrebuildStandalone builds the main packages in dirs in batches, without an input override.
func (b *Builder) PrebuildStandalone(ctx context.Context, dirs []string) {
	targets := make([]buildTarget, len(dirs))
	var reading errgroup.Group
	reading.SetLimit(runtime.GOMAXPROCS(0))
	for i, dir := range dirs {
		reading.Go(func() error {
			if main := findMainPackage(dir); main.files == nil {
				targets[i], _ = b.newTarget(ctx, dir, main)
			}
			return nil
		})
	}
	_ = reading.Wait()

	type batch struct {
		module string
		round  int // separates executables with the same name
	}
	batches, rounds := map[batch][]buildTarget{}, map[string]int{}
	for _, target := range targets {
		if target.sources != nil && !target.sources.HasLoadError() && b.cache.needsBuild(target) {
			name := filepath.Base(target.dir)
			key := batch{findModuleDir(target.dir), rounds[name]}
			batches[key] = append(batches[key], target)
			rounds[name]++
		}
	}
	for key, targets := range batches {
		b.cache.buildBatch(ctx, key.module, targets)
	}
}
