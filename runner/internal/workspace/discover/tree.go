package discover

import (
	"bytes"
	"cmp"
	"go/ast"
	"go/build"
	"go/parser"
	"io"
	"io/fs"
	"maps"
	"path"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"
	"golang.org/x/sync/errgroup"

	"aoc/runner/internal/gosource"
	"aoc/runner/internal/workspace/config"
)

// tree indexes the files of a repository. Its paths are relative to the root.
type tree struct {
	files       fs.FS
	data        []string             // the files that are not Go code, in order
	code        []string             // all Go files, including tests, in order
	directories map[string][]*source // the Go files in each directory, excluding tests
	modules     map[string]string    // the path of the module in each directory that has a go.mod
}

// source is one Go file.
type source struct {
	*ast.File
	path      string
	excluded  bool // from its package, by a build constraint
	registers bool // it calls runner.Register
	isMain    bool // it declares func main in package main
	isPartial bool // a parse error left the tree incomplete

	declarations []*declaration
}

var skippedDirectories = []string{"vendor", "node_modules", "target", "venv", "__pycache__"}

// readTree parses the Go files in files, and skips unreadable ones.
func readTree(files fs.FS) *tree {
	t := &tree{files: files, directories: map[string][]*source{}, modules: map[string]string{}}
	var sources []*source
	_ = fs.WalkDir(files, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || name == "." {
			return nil
		}
		base := entry.Name()
		switch {
		case entry.IsDir() && (base[0] == '.' || slices.Contains(skippedDirectories, base) || t.exists(name+"/aoc.yaml")):
			return fs.SkipDir
		case entry.IsDir() || base[0] == '.':
		case base == "go.mod":
			text, _ := fs.ReadFile(files, name)
			t.modules[path.Dir(name)] = modfile.ModulePath(text)
		case path.Ext(base) != ".go":
			t.data = append(t.data, name)
		case base[0] != '_':
			t.code = append(t.code, name)
			if !strings.HasSuffix(base, "_test.go") {
				sources = append(sources, &source{path: name})
			}
		}
		return nil
	})
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for _, s := range sources {
		group.Go(func() error { return s.parseFile(files) })
	}
	_ = group.Wait()
	for _, s := range sources {
		if s.File != nil {
			t.directories[path.Dir(s.path)] = append(t.directories[path.Dir(s.path)], s)
		}
	}
	return t
}

// parseFile keeps the partial syntax tree of a file with a syntax error.
func (s *source) parseFile(files fs.FS) error {
	code, err := fs.ReadFile(files, s.path)
	if err != nil {
		return err
	}
	file, err := gosource.Parse(code, parser.ParseComments|parser.SkipObjectResolution)
	if file.Name.Name == "" {
		return err
	}
	s.File = file
	s.registers = gosource.CallsRegister(code)
	s.isPartial = err != nil
	s.excluded = isExcluded(s.path, code)
	for _, decl := range file.Decls {
		switch decl := decl.(type) {
		case *ast.FuncDecl:
			s.declarations = append(s.declarations, &declaration{decl, decl.Name.Name, s.path})
			s.isMain = s.isMain || file.Name.Name == "main" && decl.Name.Name == "main" && decl.Recv == nil
		case *ast.GenDecl:
			s.addSpecs(decl)
		}
	}
	return nil
}

func isExcluded(name string, code []byte) bool {
	context := build.Default
	context.OpenFile = func(string) (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(code)), nil }
	included, _ := context.MatchFile(path.Split(name))
	return !included
}

func (s *source) addSpecs(decl *ast.GenDecl) {
	for _, spec := range decl.Specs {
		if spec, ok := spec.(*ast.ValueSpec); ok {
			if spec.Doc == nil {
				spec.Doc = decl.Doc // which contains any go:embed directive
			}
			for _, name := range spec.Names {
				s.declarations = append(s.declarations, &declaration{spec, name.Name, s.path})
			}
		}
	}
}

func (t *tree) exists(name string) bool {
	_, err := fs.Stat(t.files, name)
	return err == nil
}

// listAncestors returns directory and its ancestors, up to ".".
func listAncestors(directory string) []string {
	directories := []string{directory}
	for directory != "." {
		directory = path.Dir(directory)
		directories = append(directories, directory)
	}
	return directories
}

// findModuleDirectory returns the root of the module that contains directory, or "".
func (t *tree) findModuleDirectory(directory string) string {
	for _, dir := range listAncestors(directory) {
		if _, ok := t.modules[dir]; ok {
			return dir
		}
	}
	return ""
}

// findImportedDirectory returns the directory of a package that the directory from
// imports, or "" if the package is not in the repository.
func (t *tree) findImportedDirectory(from, imported string) string {
	if build.IsLocalImport(imported) {
		return path.Join(from, imported)
	}
	for _, dir := range listAncestors(from) {
		if rest, ok := strings.CutPrefix(imported+"/", t.modules[dir]+"/"); ok {
			return path.Join(dir, rest)
		}
	}
	// The import path of a sibling module or a GOPATH package ends with its directory.
	for rest := imported; strings.Contains(rest, "/") && strings.Contains(imported, "."); {
		_, rest, _ = strings.Cut(rest, "/")
		if t.directories[rest] != nil {
			return rest
		}
	}
	return ""
}

// executable is a directory or file that go run accepts.
type executable struct {
	location
	path  string
	files []*source // the first has func main
}

func (e *executable) getDirectory() string { return path.Dir(e.files[0].path) }

// listExecutables returns the executables whose paths contain a day.
func (t *tree) listExecutables() (found []*executable) {
	for _, directory := range slices.Sorted(maps.Keys(t.directories)) {
		files := t.directories[directory]
		if slices.ContainsFunc(files, func(s *source) bool { return s.registers }) {
			continue
		}
		mains := slices.DeleteFunc(slices.Clone(files), func(s *source) bool { return !s.isMain })
		shared := slices.DeleteFunc(slices.Clone(files), func(s *source) bool { return s.isMain || s.Name.Name != "main" })
		p, isDay := parsePath(directory)
		for _, main := range mains {
			e := &executable{location: p, path: directory, files: append([]*source{main}, shared...)}
			fileLocation, isDayFile := parsePath(main.path)
			isWholeDirectory := len(files) == 1+len(shared) && !main.excluded
			isNamedForPart := len(files) == 1 && fileLocation.part != p.part
			if !isDay || !isWholeDirectory || isNamedForPart {
				e.location, e.path = fileLocation, main.path
			}
			if isDay || isDayFile {
				found = append(found, e)
			}
		}
	}
	return found
}

// chooseMains selects the main of each part from the executables of one day, and
// returns the template of their paths. The template is "" if the choice is ambiguous.
func chooseMains(all []*executable) (mains [2]*executable, template string) {
	// Compare with the minimum and not with 0, since every path may contain a title.
	fewest := slices.MinFunc(all, func(a, b *executable) int { return a.extraNameCount - b.extraNameCount }).extraNameCount
	var byPart [3][]*executable
	for _, e := range all {
		if e.extraNameCount == fewest {
			byPart[e.part] = append(byPart[e.part], e)
		}
	}
	whole, first, second := findShallowest(byPart[0]), findShallowest(byPart[1]), findShallowest(byPart[2])
	switch {
	case first != nil && second != nil:
		mains = [2]*executable{first, second}
	case whole != nil && second != nil:
		mains = [2]*executable{whole, second}
	case whole != nil && first != nil:
		mains = [2]*executable{first, whole}
	case len(byPart[0]) > 0:
		mains = [2]*executable{whole, whole}
	default:
		only := cmp.Or(first, second)
		mains = [2]*executable{only, only}
	}
	if mains[0] == nil {
		return mains, ""
	}
	if mains[0].template == mains[1].template {
		return mains, mains[0].template
	}
	return mains, mergeTemplates(getPartTemplate(mains[0]), getPartTemplate(mains[1]))
}

// findShallowest returns the executable nearest the root, or nil if there is none or a tie.
func findShallowest(all []*executable) *executable {
	depth := func(e *executable) int { return strings.Count(e.path, "/") }
	slices.SortFunc(all, func(a, b *executable) int { return depth(a) - depth(b) })
	if len(all) == 0 || len(all) > 1 && depth(all[0]) == depth(all[1]) {
		return nil
	}
	return all[0]
}

// getPartTemplate returns e.template with the part fields expanded.
func getPartTemplate(e *executable) string { return config.ExpandPart(e.template, max(e.part, 1)) }

// mergeTemplates combines a and b into one template, such as day{dd}{|b}.go.
// It returns "" if they differ in a field.
func mergeTemplates(a, b string) string {
	start := 0
	for start < min(len(a), len(b)) && a[start] == b[start] {
		start++
	}
	end := 0
	for start+end < min(len(a), len(b)) && a[len(a)-1-end] == b[len(b)-1-end] {
		end++
	}
	choice := a[start:len(a)-end] + "|" + b[start:len(b)-end]
	if strings.ContainsAny(choice, "{}") || strings.Count(a[:start], "{") != strings.Count(a[:start], "}") {
		return ""
	}
	return a[:start] + "{" + choice + "}" + a[len(a)-end:]
}
