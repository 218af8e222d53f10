package build

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"

	"aoc/runner/internal/puzzle"
	"aoc/runner/internal/workspace"
)

// importGraph is the result of go list: all transitive imports outside the standard library.
type importGraph struct {
	Prefix          string // the import path of the workspace's root
	GOROOT          string
	MainModule      string // the path of the module that the go command runs in
	Packages        map[string]packageNode
	Modules         []string // the go.mod files of local modules
	ImportSignature string   // the result of hashImportSignature when go list ran
}

type packageNode struct {
	Name          string
	Dir           string   // "" in the module cache, whose content go.sum verifies
	Files         []string // if not nil, the only files of Dir in the package
	Imports       []string
	Embeds        []string
	HasNativeCode bool // cgo, assembly or object files
	HasCgo        bool
	HasLoadError  bool
}

func (g *importGraph) getImportPath(dir string) string { return path.Join(g.Prefix, dir) }

// findDependencies returns the import paths of all packages in a worker for days.
func (g *importGraph) findDependencies(days ...puzzle.Date) map[string]bool {
	seen := map[string]bool{}
	var visit func(string)
	visit = func(name string) {
		if !seen[name] {
			seen[name] = true
			for _, imported := range g.Packages[name].Imports {
				visit(imported)
			}
		}
	}
	for _, name := range g.listWorkerImports(days, true) {
		visit(name)
	}
	return seen
}

// listedPackage is one JSON object printed by go list.
type listedPackage struct {
	ImportPath, Name, Dir, Root string
	Standard                    bool
	Imports, EmbedPatterns      []string
	CgoFiles, SFiles, SysoFiles []string
	SwigFiles, SwigCXXFiles     []string
	Module                      *listedModule
	Error                       *struct{}
}

type listedModule struct {
	Version, GoMod string
	Replace        *listedModule
}

const listedFields = "ImportPath,Name,Dir,Root,Standard,Imports,EmbedPatterns,CgoFiles,SFiles,SysoFiles,SwigFiles,SwigCXXFiles,Module,Error"

// listWorkerImports returns the imports of the generated main package, runner first.
func (g *importGraph) listWorkerImports(days []puzzle.Date, hasProfile bool) []string {
	imports := []string{g.getImportPath("runner")}
	if hasProfile {
		imports = append(imports, g.getImportPath("runner/profile"))
	}
	for _, day := range days {
		imports = append(imports, g.getImportPath(day.CodeDir()))
	}
	return imports
}

func newDaysQuery(root string, days []puzzle.Date, options Options) graphQuery {
	return graphQuery{root, fmt.Sprint(days, options), func(ctx context.Context) (*importGraph, error) {
		prefix, err := ReadImportPath(root)
		if err != nil {
			return nil, err
		}
		g := &importGraph{Prefix: prefix, Packages: map[string]packageNode{}}
		return g, g.loadPackages(ctx, root, options, g.listWorkerImports(days, options.Profile))
	}}
}

// loadPackages adds packages and their transitive imports to g.
func (g *importGraph) loadPackages(ctx context.Context, root string, options Options, packages []string) error {
	output, err := runGoList(ctx, root, options, append([]string{"-json=" + listedFields}, packages...)...)
	if err != nil {
		return err
	}
	if moduleDir := findModuleDir(root); moduleDir != "" {
		g.MainModule, _ = ReadImportPath(moduleDir) // go list has accepted the go.mod
	}
	for decoder := json.NewDecoder(output); decoder.More(); {
		var p listedPackage
		if err := decoder.Decode(&p); err != nil {
			return fmt.Errorf("reading go list: %w", err)
		}
		g.addPackage(root, p)
	}
	return nil
}

func (g *importGraph) addPackage(root string, p listedPackage) {
	if p.Standard && p.Error == nil {
		g.GOROOT = p.Root
		return
	}
	n := packageNode{Name: p.Name, Dir: p.Dir, Imports: p.Imports, Embeds: p.EmbedPatterns, HasLoadError: p.Error != nil}
	n.HasCgo = len(slices.Concat(p.CgoFiles, p.SwigFiles, p.SwigCXXFiles)) > 0
	n.HasNativeCode = len(slices.Concat(p.CgoFiles, p.SFiles, p.SysoFiles, p.SwigFiles, p.SwigCXXFiles)) > 0
	if rel, isInWorkspace := strings.CutPrefix(p.ImportPath, g.Prefix+"/"); isInWorkspace && n.Dir == "" {
		n.Dir = filepath.Join(root, rel) // where the missing package will appear
	}
	if m := p.Module; m != nil {
		if m.Replace != nil {
			m = m.Replace
		}
		if m.Version == "" {
			g.Modules = append(g.Modules, m.GoMod)
		} else if !strings.Contains(filepath.ToSlash(n.Dir), "/vendor/") {
			n.Dir = ""
		}
	}
	g.Packages[p.ImportPath] = n
}

// localModule is a module in a local directory, which may not exist.
type localModule struct {
	path string // the module path, or "" if unknown
	dir  string
}

// readModules reads the go.work, go.mod, go.sum and vendor files that affect import resolution in
// root, and the go.mod files in known. It returns them with the local modules that they name. Missing
// files are recorded too, because they may be created.
func readModules(root string, known []string) (f fileSet, local []localModule) {
	dirs := map[string]bool{} // true if the module's replace directives may apply
	for _, goMod := range known {
		dirs[filepath.Dir(goMod)] = false
	}
	var workFiles []string
	if path := os.Getenv("GOWORK"); filepath.IsAbs(path) {
		workFiles = append(workFiles, path)
	}
	for dir := range workspace.Ancestors(root) {
		dirs[dir] = true
		workFiles = append(workFiles, filepath.Join(dir, "go.work"))
	}
	for _, path := range workFiles {
		// A module in use may raise the version of a dependency, imported or not.
		if work, err := modfile.ParseWork(path, f.addFile(path), nil); err == nil {
			for _, use := range work.Use {
				dir := resolveDir(path, use.Path)
				dirs[dir] = true
				local = append(local, localModule{dir: dir})
			}
			local = append(local, listReplacements(path, work.Replace)...)
		}
	}
	for _, dir := range slices.Sorted(maps.Keys(dirs)) {
		path := filepath.Join(dir, "go.mod")
		if text := f.addFile(path); text != nil && dirs[dir] {
			local = append(local, localModule{modfile.ModulePath(text), dir})
			if mod, err := modfile.Parse(path, text, nil); err == nil {
				local = append(local, listReplacements(path, mod.Replace)...)
			}
		}
		f.addFile(filepath.Join(dir, "go.sum"))
		f.addFile(filepath.Join(dir, "vendor/modules.txt"))
	}
	for _, m := range local {
		if _, read := dirs[m.dir]; !read {
			f.addFile(filepath.Join(m.dir, "go.mod"))
		}
	}
	return f, local
}

// listReplacements returns the modules that the directives of file replace with directories.
func listReplacements(file string, lines []*modfile.Replace) (local []localModule) {
	for _, line := range lines {
		if line.New.Version == "" {
			local = append(local, localModule{line.Old.Path, resolveDir(file, line.New.Path)})
		}
	}
	return local
}

// resolveDir resolves dir relative to the directory of file.
func resolveDir(file, dir string) string {
	if filepath.IsAbs(dir) {
		return filepath.Clean(dir)
	}
	return filepath.Join(filepath.Dir(file), dir)
}

// listPackageDirs returns the directories in which the local modules could provide importPath.
func listPackageDirs(importPath string, local []localModule) (dirs []string) {
	for _, m := range local {
		if rest, within := strings.CutPrefix(importPath+"/", m.path+"/"); within {
			dirs = append(dirs, filepath.Join(m.dir, rest))
		}
	}
	return dirs
}

// findModuleDir returns dir or its nearest ancestor that contains a go.mod, or "".
func findModuleDir(dir string) string {
	for ancestor := range workspace.Ancestors(dir) {
		if _, err := os.Stat(filepath.Join(ancestor, "go.mod")); err == nil {
			return ancestor
		}
	}
	return ""
}

// ErrNoModule means that neither a directory nor its ancestors contain a go.mod.
var ErrNoModule = errors.New("no go.mod found: run aoc init")

// ReadImportPath returns the import path of dir, based on the nearest go.mod.
func ReadImportPath(dir string) (string, error) {
	for ancestor := range workspace.Ancestors(dir) {
		data, err := os.ReadFile(filepath.Join(ancestor, "go.mod"))
		if err != nil {
			continue
		}
		name := modfile.ModulePath(data)
		if name == "" {
			return "", fmt.Errorf("%s has no module directive", filepath.Join(ancestor, "go.mod"))
		}
		return path.Join(name, filepath.ToSlash(dir[len(ancestor):])), nil
	}
	return "", ErrNoModule
}
