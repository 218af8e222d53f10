package build

import (
	"go/ast"
	"go/parser"
	"go/token"
	"path"
	"slices"
	"strconv"
	"strings"

	"aoc/runner/internal/gosource"
)

// An initEffect classifies what a package does during initialization.
type initEffect int

const (
	noEffect     initEffect = iota // only literals and the registration of a day
	localEffect                    // also assigns its own variables, without loops or calls of user code
	globalEffect                   // may take any time, and modify other packages
)

// initSummary is the initialization effect and the imports of a package.
type initSummary struct {
	effect  initEffect
	imports []string
}

var (
	// registrationFunctions lists the functions of runner that call no user code.
	registrationFunctions = strings.Fields("Register Variant SlowVariant Part1 Part2 Both Parse TryPart1 TryPart2 TryBoth TryParse")
	// purePackages lists standard packages without side effects, except through function arguments.
	purePackages = strings.Fields("errors math math/bits regexp strconv strings unicode unicode/utf8")
	// pureBuiltins lists the conversions and built-ins that do not modify their arguments.
	pureBuiltins = strings.Fields(`cap complex imag len make max min new panic real
		byte rune string int int8 int16 int32 int64 uint uint8 uint16 uint32 uint64 float32 float64`)
)

// scope resolves the identifiers of one file.
type scope struct {
	runnerPath string
	imported   map[string]string // import paths, by the name of the package
	isType     map[string]bool   // for each package-level name
}

// analyzeInit works on syntax alone. Any unknown construct counts as globalEffect.
func analyzeInit(runnerPath string, files []sourceFile) (s initSummary) {
	var trees []*ast.File
	isType := map[string]bool{}
	for _, f := range files {
		tree, err := gosource.Parse(f.code, parser.SkipObjectResolution)
		if err != nil {
			return initSummary{effect: globalEffect}
		}
		trees = append(trees, tree)
		addDeclarations(isType, tree)
	}
	for _, tree := range trees {
		names := scope{runnerPath, map[string]string{}, isType}
		for _, spec := range tree.Imports {
			importPath, _ := strconv.Unquote(spec.Path.Value)
			s.imports = append(s.imports, importPath)
			if spec.Name == nil {
				names.imported[path.Base(importPath)] = importPath
			}
		}
		for _, decl := range tree.Decls {
			s.effect = max(s.effect, names.classifyDecl(decl))
		}
	}
	return s
}

func addDeclarations(isType map[string]bool, tree *ast.File) {
	for _, decl := range tree.Decls {
		switch d := decl.(type) {
		case *ast.FuncDecl:
			if d.Recv == nil {
				isType[d.Name.Name] = false
			}
		case *ast.GenDecl:
			for _, spec := range d.Specs {
				switch s := spec.(type) {
				case *ast.TypeSpec:
					isType[s.Name.Name] = true
				case *ast.ValueSpec:
					for _, name := range s.Names {
						isType[name.Name] = false
					}
				}
			}
		}
	}
}

func (s scope) classifyDecl(decl ast.Decl) initEffect {
	switch d := decl.(type) {
	case *ast.GenDecl:
		if d.Tok == token.VAR {
			return s.classifyTree(d)
		}
	case *ast.FuncDecl:
		if d.Name.Name == "init" && d.Recv == nil && d.Body != nil {
			return s.classifyTree(d.Body)
		}
	}
	return noEffect
}

func (s scope) classifyTree(code ast.Node) (maxEffect initEffect) {
	ast.Inspect(code, func(node ast.Node) bool {
		maxEffect = max(maxEffect, s.classifyNode(node))
		_, isFunction := node.(*ast.FuncLit) // its body runs only if something calls it
		return !isFunction
	})
	return maxEffect
}

// classifyNode classifies node without its children.
func (s scope) classifyNode(node ast.Node) initEffect {
	switch n := node.(type) {
	case *ast.CallExpr:
		return s.classifyCall(n.Fun)
	case *ast.UnaryExpr:
		if n.Op == token.ARROW {
			return globalEffect
		}
	case *ast.AssignStmt:
		// A definition may shadow a name, and a non-identifier may alias another package.
		if n.Tok == token.DEFINE || slices.ContainsFunc(n.Lhs, s.isForeignTarget) {
			return globalEffect
		}
		return localEffect
	case *ast.IfStmt:
		return localEffect
	case *ast.BlockStmt, *ast.ExprStmt:
	case ast.Stmt:
		return globalEffect
	}
	return noEffect
}

func (s scope) isForeignTarget(e ast.Expr) bool {
	name, ok := e.(*ast.Ident)
	if !ok {
		return true
	}
	_, isDeclared := s.isType[name.Name]
	return !isDeclared
}

func (s scope) classifyCall(function ast.Expr) initEffect {
	switch f := function.(type) {
	case *ast.ArrayType, *ast.MapType:
		return localEffect // a conversion
	case *ast.Ident:
		isType, isDeclared := s.isType[f.Name]
		if isType || !isDeclared && slices.Contains(pureBuiltins, f.Name) {
			return localEffect
		}
	case *ast.SelectorExpr:
		if pkg, ok := f.X.(*ast.Ident); ok {
			return s.classifyImportedCall(s.imported[pkg.Name], f.Sel.Name)
		}
	}
	return globalEffect
}

func (s scope) classifyImportedCall(importPath, function string) initEffect {
	takesFunction := function == "Map" || strings.Contains(function, "Func")
	switch {
	case importPath == s.runnerPath && slices.Contains(registrationFunctions, function):
		return noEffect
	case slices.Contains(purePackages, importPath) && !takesFunction:
		return localEffect
	}
	return globalEffect
}
