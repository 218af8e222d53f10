package build

import (
	"go/ast"
	"go/token"
	"go/types"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"aoc/runner/internal/gosource"
)

// fileSymbols are the package-level names of one file of package main.
type fileSymbols struct {
	fileName   string
	declared   []string // functions, types, variables and constants
	methods    []string // as Type.Method
	referenced []string // used and not declared in this file
	hasInit    bool
}

// listProgramFiles returns mainName and the files in dir that are built with it.
func listProgramFiles(dir, mainName string) (names []string) {
	var helpers []fileSymbols
	otherMains := map[string][]byte{}
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		name := entry.Name()
		if name == mainName || filepath.Ext(name) != ".go" || strings.HasSuffix(name, "_test.go") {
			continue
		}
		if code, _ := os.ReadFile(filepath.Join(dir, name)); gosource.DeclaresFunc(code, "main") {
			otherMains[name] = code
		} else {
			helpers = append(helpers, parseSymbols(name, code))
		}
	}
	if helpers == nil {
		return []string{mainName}
	}
	code, _ := os.ReadFile(filepath.Join(dir, mainName))
	program := addDependencies([]fileSymbols{parseSymbols(mainName, code)}, helpers)
	// No reference leads to an init function or a method. Each file added may qualify an earlier one.
	for fileCount := 0; fileCount != len(program); {
		fileCount = len(program)
		for _, helper := range helpers {
			if !helper.canExtend(program) || !matchesBuildConstraints(dir, helper.fileName) {
				continue
			}
			extended := addDependencies(append(slices.Clone(program), helper), helpers)
			if !belongsToOtherMain(extended[len(program):], extended, otherMains) {
				program = extended
			}
		}
	}
	for _, file := range program {
		names = append(names, file.fileName)
	}
	slices.Sort(names[1:]) // the order in which their init functions run
	return names
}

// addDependencies appends the helpers that declare what program references, transitively.
func addDependencies(program, helpers []fileSymbols) []fileSymbols {
	for i := 0; i < len(program); i++ {
		for _, name := range program[i].referenced {
			index := slices.IndexFunc(helpers, func(f fileSymbols) bool { return slices.Contains(f.declared, name) })
			if index >= 0 && !containsFile(program, helpers[index].fileName) {
				program = append(program, helpers[index])
			}
		}
	}
	return program
}

// canExtend reports whether f adds methods or initialization to program, and redeclares nothing.
func (f fileSymbols) canExtend(program []fileSymbols) bool {
	isDeclared := func(name string) bool { return declaresName(program, name) }
	extendsType := func(method string) bool {
		receiver, _, _ := strings.Cut(method, ".")
		return isDeclared(receiver)
	}
	if containsFile(program, f.fileName) || slices.ContainsFunc(slices.Concat(f.declared, f.methods), isDeclared) {
		return false
	}
	return slices.ContainsFunc(f.methods, extendsType) || f.hasInit && (f.declared == nil || slices.ContainsFunc(f.referenced, isDeclared))
}

// belongsToOtherMain reports whether one of the files added to program is named after
// another main, as part2_tables.go is, or references a name that only another main declares.
func belongsToOtherMain(added, program []fileSymbols, otherMains map[string][]byte) bool {
	for mainName, code := range otherMains {
		if strings.HasPrefix(added[0].fileName, strings.TrimSuffix(mainName, ".go")+"_") {
			return true
		}
		for _, name := range parseSymbols(mainName, code).declared {
			isUser := func(f fileSymbols) bool { return slices.Contains(f.referenced, name) }
			if slices.ContainsFunc(added, isUser) && !declaresName(program, name) {
				return true
			}
		}
	}
	return false
}

func containsFile(files []fileSymbols, fileName string) bool {
	return slices.ContainsFunc(files, func(f fileSymbols) bool { return f.fileName == fileName })
}

func declaresName(files []fileSymbols, name string) bool {
	return slices.ContainsFunc(files, func(f fileSymbols) bool { return slices.Contains(f.declared, name) || slices.Contains(f.methods, name) })
}

// parseSymbols finds no symbols in a file of another package than main.
//
//nolint:staticcheck // The parser's own resolution is sufficient for package-level names.
func parseSymbols(fileName string, code []byte) fileSymbols {
	symbols := fileSymbols{fileName: fileName}
	tree, err := gosource.Parse(code, 0)
	if tree.Name.Name != "main" {
		return symbols
	}
	symbols.hasInit = gosource.DeclaresFunc(code, "init")
	for name := range tree.Scope.Objects {
		symbols.declared = append(symbols.declared, name)
	}
	for _, decl := range tree.Decls {
		if method, ok := decl.(*ast.FuncDecl); ok && method.Recv.NumFields() == 1 {
			receiver, _, _ := strings.Cut(strings.Trim(types.ExprString(method.Recv.List[0].Type), "(*)"), "[")
			symbols.methods = append(symbols.methods, receiver+"."+method.Name.Name)
		}
	}
	for _, identifier := range tree.Unresolved {
		symbols.referenced = append(symbols.referenced, identifier.Name)
	}
	if err != nil { // The tree is partial, so any identifier may be a reference.
		for kind, text := range gosource.ScanTokens(code) {
			if kind == token.IDENT && tree.Scope.Lookup(text) == nil {
				symbols.referenced = append(symbols.referenced, text)
			}
		}
	}
	return symbols
}
