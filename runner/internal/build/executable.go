package build

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"aoc/runner/internal/puzzle"
	"aoc/runner/internal/trace"
)

// Code identifies the build inputs of one executable, as they were read.
type Code struct {
	sources  *Sources // nil for aoc's own executable
	packages []string
	name     string // the path of the workspace, or of a standalone program
}

// An Executable is a program in the cache.
type Executable struct {
	Path           string
	Code           Code
	HasHook        bool   // it reports to a trace.Session
	UntracedReason string // why its trace is incomplete, or ""

	HasUntracedWrites bool // it may call a function such as os.Remove
	ListsEnvironment  bool // it may call os.Environ

	embedOverrides map[string][]byte
}

// GetCode returns the build inputs of a worker for days.
func (p *Plan) GetCode(days ...puzzle.Date) Code {
	return Code{p.sources, slices.Sorted(maps.Keys(p.sources.findDependencies(days...))), p.root}
}

// ListHashes returns the parts of the build key, by label.
func (c Code) ListHashes() map[string]string {
	if c.sources == nil {
		return nil
	}
	hashes := map[string]string{
		"the Go toolchain or its settings for " + c.name: c.sources.settings.hash,
		"a go.mod, go.sum or go.work of " + c.name:       c.sources.modules.hash,
	}
	for _, name := range c.packages {
		switch n := c.sources.Packages[name]; {
		case n.Files != nil:
			hashes["the code of "+c.name] = c.sources.dirs[n.Dir].hash
		case n.Dir != "":
			hashes["the package in "+n.Dir] = c.sources.dirs[n.Dir].hash
		}
	}
	return hashes
}

// IsCacheable reports whether ListHashes covers all that the build reads.
func (c Code) IsCacheable() bool { return c.sources == nil || !c.sources.hasUnhashedInputs(c.packages) }

// Sources returns the sources that c is a subset of. They may include other days.
func (c Code) Sources() *Sources { return c.sources }

// ListPaths returns the files that were read, and the directories where more may appear.
func (s *Sources) ListPaths() (files, dirs []string) {
	files = slices.Clone(s.modules.candidates)
	for dir, content := range s.dirs {
		dirs = append(append(dirs, filepath.Clean(dir)), content.dirs...)
		files = append(files, content.candidates...)
	}
	return files, dirs
}

// ListModuleFiles returns the go.mod and go.work files that affect a build in root, whether
// they exist or not. It works when the go command fails, as it does if one is missing.
func ListModuleFiles(root string) []string {
	modules, _ := readModules(root, nil)
	return modules.candidates
}

// ListLinkedEmbeds returns the embedded files whose content is in the executable.
// The linker drops a file that the program never uses.
func (e Executable) ListLinkedEmbeds() (paths []string) {
	contents := map[string][]byte{}
	for _, dir := range e.Code.sources.dirs {
		for _, path := range dir.embedded {
			contents[path], _ = os.ReadFile(path)
		}
	}
	maps.Copy(contents, e.embedOverrides)
	if len(contents) == 0 {
		return nil
	}
	binary, _ := os.ReadFile(e.Path)
	return slices.DeleteFunc(slices.Sorted(maps.Keys(contents)), func(path string) bool { return !bytes.Contains(binary, contents[path]) })
}

// addHook adds the hook to overlay, in the module that contains goDir. It returns the file in mainDir
// that imports the hook. If there is no module, it adds a go.mod.
func addHook(ctx context.Context, overlay map[string][]byte, goDir, mainDir string) (importer string) {
	moduleDir := findModuleDir(goDir)
	modulePath, _ := ReadImportPath(moduleDir) // the build reports an invalid go.mod
	if moduleDir == "" {
		moduleDir, modulePath = goDir, "aoc-program"
		overlay[filepath.Join(goDir, "go.mod")] = fmt.Appendf(nil, "module %s\ngo %s\n", modulePath, ReadGoVersion(ctx, goDir))
	}
	maps.Copy(overlay, trace.GetHookFiles(filepath.Join(moduleDir, trace.HookName)))
	importer = filepath.Join(mainDir, trace.HookName+".go")
	// Package os imports internal/testlog, which the hook needs to link.
	overlay[importer] = fmt.Appendf(nil, "package main\nimport _ \"os\"\nimport _ %q\n", path.Join(modulePath, trace.HookName))
	return importer
}

// canUseHook is false where the overlay would replace the user's own, or disturb a tool that reads the source.
func (target buildTarget) canUseHook() bool {
	return !target.options.Debug && !target.options.Cover && !target.sources.settings.hasOverlay
}

// isHookError reports whether a build may have failed because of the hook, as with a Go that forbids its link.
func isHookError(err error) bool {
	compile, ok := errors.AsType[*compileError](err)
	return ok && (strings.Contains(compile.log, trace.HookName) || strings.Contains(compile.log, "internal/testlog"))
}

// The features of an executable, as letters in its file name.
const (
	hookFeature           = "h"
	untracedWritesFeature = "w"
	environFeature        = "e"
)

// functionsByFeature lists the functions that give an executable each feature. Except
// for the hook's own, package os does not report their calls.
var functionsByFeature = map[string][]string{
	hookFeature:           {trace.HookName + ".NewLogger"},
	untracedWritesFeature: {"os.Remove", "os.Mkdir", "os.Rename", "os.Truncate", "os.Link", "os.Symlink"},
	environFeature:        {"os.Environ"},
}

// readFeatures searches the runtime's table of function names, which the linker fills
// with reachable functions only. A zero byte ends each name, also in a stripped executable.
func readFeatures(path string) (features string) {
	binary, _ := os.ReadFile(path)
	for _, feature := range slices.Sorted(maps.Keys(functionsByFeature)) {
		if slices.ContainsFunc(functionsByFeature[feature], func(name string) bool { return bytes.Contains(binary, []byte(name+"\x00")) }) {
			features += feature
		}
	}
	return features
}

func (c Code) newExecutable(path string) Executable {
	features := filepath.Ext(strings.TrimSuffix(path, ".exe"))
	hasHook := strings.Contains(features, hookFeature)
	return Executable{
		Path: path, Code: c, HasHook: hasHook, UntracedReason: c.getUntracedReason(hasHook),
		HasUntracedWrites: strings.Contains(features, untracedWritesFeature), ListsEnvironment: strings.Contains(features, environFeature),
	}
}

// getUntracedReason returns why a run may use files that the hook does not report, or "".
func (c Code) getUntracedReason(hasHook bool) string {
	if !hasHook {
		return "it cannot be built with tracing"
	}
	if slices.ContainsFunc(c.packages, func(name string) bool { return c.sources.Packages[name].HasCgo }) {
		return "it uses cgo"
	}
	// Package os is initialized after time, so only a hook that sorts after time can be too late.
	modulePath := c.sources.MainModule
	if index := slices.IndexFunc(c.packages, func(name string) bool {
		n := c.sources.Packages[name]
		return modulePath > "time" && name < modulePath && n.Dir != "" && n.Name != "main"
	}); index >= 0 {
		return c.packages[index] + " is initialized before tracing starts"
	}
	return ""
}
