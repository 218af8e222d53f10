package discover

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"aoc/runner/internal/puzzle"
)

// scan indexes the declarations that a main refers to, directly or indirectly. It
// resolves them by name alone and ignores control flow; a traced run verifies the result.
type scan struct {
	date         puzzle.Date
	mainPath     string
	declarations map[string][]*declaration // of the main's files and the local packages that they import
	visited      map[*declaration]bool

	assignments map[variable][]expression
	values      map[variable][]string // memoizes evaluate
	calls       []expression
	comparisons [][2]expression
	embedded    []string
	options     []*option
	usesStdin   bool
	parsesFlags bool
}

// declaration is a package-level function, method, variable or constant.
type declaration struct {
	ast.Node
	name, filePath string
}

type expression struct {
	ast.Expr
	scope *declaration
}

// variable is a local name, or with a nil scope a package-level name, a field or a function's result.
type variable struct {
	scope *declaration
	name  string
}

func (t *tree) scanMain(e *executable) *scan {
	s := &scan{
		date: e.Date, mainPath: e.files[0].path, declarations: map[string][]*declaration{},
		visited: map[*declaration]bool{}, assignments: map[variable][]expression{}, values: map[variable][]string{},
	}
	files := slices.Clone(e.files)
	for i := 0; i < len(files); i++ {
		for _, d := range files[i].declarations {
			s.declarations[d.name] = append(s.declarations[d.name], d)
		}
		for _, spec := range files[i].Imports {
			imported := t.directories[t.findImportedDirectory(path.Dir(files[i].path), strings.Trim(spec.Path.Value, `"`))]
			if imported != nil && !slices.Contains(files, imported[0]) {
				files = append(files, imported...)
			}
		}
	}
	s.visitName("init")
	s.visitName("main")
	return s
}

func (s *scan) visitName(name string) {
	for _, d := range s.declarations[name] {
		if !s.visited[d] {
			s.visited[d] = true
			ast.Inspect(d.Node, func(node ast.Node) bool { s.visitNode(node, d); return true })
		}
	}
}

func (s *scan) visitNode(node ast.Node, scope *declaration) {
	switch node := node.(type) {
	case *ast.Ident:
		s.usesStdin = s.usesStdin || node.Name == "Stdin"
		s.visitName(node.Name)
	case *ast.Comment:
		if name, ok := strings.CutPrefix(node.Text, "//go:embed "); ok && !strings.Contains(name, "*") {
			s.embedded = append(s.embedded, path.Join(rootMarker, path.Dir(scope.filePath), strings.Trim(name, "\"` \r")))
		}
	case *ast.ValueSpec:
		for i, value := range node.Values[:min(len(node.Values), len(node.Names))] {
			s.addAssignment(node.Names[i], scope, expression{value, scope})
		}
	case *ast.AssignStmt:
		for i, target := range node.Lhs {
			value := node.Rhs[min(i, len(node.Rhs)-1)]
			if node.Tok == token.ADD_ASSIGN {
				value = &ast.BinaryExpr{X: target, Op: token.ADD, Y: value}
			}
			s.addAssignment(target, scope, expression{value, scope})
		}
	case *ast.KeyValueExpr:
		if field, ok := node.Key.(*ast.Ident); ok {
			s.addAssignment(field, nil, expression{node.Value, scope})
		}
	case *ast.ReturnStmt:
		if function, ok := scope.Node.(*ast.FuncDecl); ok && node.Results != nil {
			s.addAssignment(function.Name, nil, expression{node.Results[0], scope})
		}
	case *ast.BinaryExpr:
		if node.Op == token.EQL || node.Op == token.NEQ {
			s.comparisons = append(s.comparisons, [2]expression{{node.X, scope}, {node.Y, scope}})
		}
	case *ast.SwitchStmt:
		for _, statement := range node.Body.List {
			if clause, ok := statement.(*ast.CaseClause); ok && clause.List != nil {
				s.comparisons = append(s.comparisons, [2]expression{{node.Tag, scope}, {clause.List[0], scope}})
			}
		}
	case *ast.CallExpr:
		s.visitCall(node, scope)
	}
}

// visitCall assigns the arguments to the parameters of each function with the callee's name.
func (s *scan) visitCall(call *ast.CallExpr, scope *declaration) {
	s.calls = append(s.calls, expression{call, scope})
	name := types.ExprString(call.Fun)
	s.usesStdin = s.usesStdin || strings.HasPrefix(name, "fmt.Scan")
	s.parsesFlags = s.parsesFlags || name == "flag.Parse"
	if o := parseFlag(call); o != nil {
		s.options = append(s.options, o)
		s.addAssignment(call.Args[0], scope, expression{call, scope}) // the target of flag.StringVar
	}
	for _, callee := range s.declarations[s.resolveVariable(call.Fun, nil).name] {
		if function, ok := callee.Node.(*ast.FuncDecl); ok {
			var parameters []*ast.Ident
			for _, field := range function.Type.Params.List {
				parameters = append(parameters, field.Names...)
			}
			for i, argument := range call.Args[:min(len(call.Args), len(parameters))] {
				s.addAssignment(parameters[i], callee, expression{argument, scope})
			}
		}
	}
}

func (s *scan) addAssignment(target ast.Expr, scope *declaration, value expression) {
	if v := s.resolveVariable(target, scope); v.name != "" {
		s.assignments[v] = append(s.assignments[v], value)
	}
}

// resolveVariable returns the zero variable if expr is not a name.
func (s *scan) resolveVariable(expr ast.Expr, scope *declaration) variable {
	switch expr := expr.(type) {
	case *ast.UnaryExpr:
		return s.resolveVariable(expr.X, scope)
	case *ast.StarExpr:
		return s.resolveVariable(expr.X, scope)
	case *ast.SelectorExpr:
		return variable{nil, expr.Sel.Name}
	case *ast.Ident:
		if s.declarations[expr.Name] != nil {
			scope = nil
		}
		return variable{scope, expr.Name}
	}
	return variable{}
}

const (
	rootMarker   = "/\x01" // the repository's directory
	optionMarker = "\x00"  // precedes the name of a flag, or the index of a positional argument
	maxValues    = 16      // for one expression
)

var formatVerb = regexp.MustCompile(`%(\d*)[a-z]`)

// evaluate lists the strings, numbers and options that expr may be. It omits those that are not constant.
func (s *scan) evaluate(expr ast.Expr, scope *declaration) []string {
	switch expr := expr.(type) {
	case *ast.BasicLit:
		if text, err := strconv.Unquote(expr.Value); err == nil {
			return []string{text}
		}
		return []string{expr.Value}
	case *ast.BinaryExpr:
		if expr.Op == token.ADD {
			return s.combineValues([]ast.Expr{expr.X, expr.Y}, scope, func(texts []string) string { return texts[0] + texts[1] })
		}
	case *ast.IndexExpr:
		return s.combineValues([]ast.Expr{expr.X, expr.Index}, scope, offsetArgument)
	case *ast.SliceExpr:
		return s.combineValues([]ast.Expr{expr.X, expr.Low}, scope, offsetArgument)
	case *ast.CallExpr:
		return s.evaluateCall(expr, scope)
	case *ast.SelectorExpr:
		if types.ExprString(expr) == "os.Args" {
			return []string{optionMarker + "0"}
		}
	}
	v := s.resolveVariable(expr, scope)
	if _, isStarted := s.values[v]; !isStarted {
		// In day = "0" + day, the operand has the values of the earlier assignments.
		s.values[v] = nil
		for _, value := range s.assignments[v] {
			s.values[v] = mergeValues(s.values[v], s.evaluate(value.Expr, value.scope)...)
		}
	}
	if number := map[string]int{"day": s.date.Day, "year": s.date.Year}[strings.ToLower(v.name)]; number != 0 && s.values[v] == nil {
		return []string{strconv.Itoa(number)}
	}
	return s.values[v]
}

func (s *scan) evaluateCall(call *ast.CallExpr, scope *declaration) []string {
	if o := parseFlag(call); o != nil {
		return mergeValues([]string{optionMarker + o.name}, s.evaluate(o.defaultValue, scope)...)
	}
	switch strings.Replace(types.ExprString(call.Fun), "filepath.", "path.", 1) {
	case "flag.Args":
		return []string{optionMarker + "1"}
	case "flag.Arg":
		return s.combineValues(call.Args, scope, func(texts []string) string { return offsetArgument([]string{optionMarker + "1", texts[0]}) })
	case "os.Getwd":
		return []string{"."}
	case "runtime.Caller":
		if types.ExprString(call) == "runtime.Caller(0)" {
			return []string{path.Join(rootMarker, scope.filePath)}
		}
		return []string{path.Join(rootMarker, s.mainPath)}
	case "path.Join":
		return s.combineValues(call.Args, scope, func(texts []string) string { return path.Join(texts...) })
	case "path.Dir":
		return s.combineValues(call.Args, scope, func(texts []string) string { return path.Dir(texts[0]) })
	case "path.Base":
		return s.combineValues(call.Args, scope, func(texts []string) string { return path.Base(texts[0]) })
	case "fmt.Sprintf":
		return s.combineValues(call.Args, scope, formatValues)
	case "path.Abs", "path.Clean", "path.FromSlash", "strconv.Itoa", "strconv.Atoi", "strings.TrimSpace", "strings.ToLower":
		return s.combineValues(call.Args, scope, func(texts []string) string { return texts[0] })
	}
	return s.evaluate(call.Fun, scope)
}

// combineValues applies combine to each choice of one value for every operand.
func (s *scan) combineValues(operands []ast.Expr, scope *declaration, combine func([]string) string) (values []string) {
	choices := [][]string{nil}
	for _, operand := range operands {
		var extended [][]string
		for _, value := range s.evaluate(operand, scope) {
			for _, choice := range choices[:min(len(choices), maxValues)] {
				extended = append(extended, append(slices.Clip(choice), value))
			}
		}
		choices = extended
	}
	for _, choice := range choices {
		if choice != nil {
			values = mergeValues(values, combine(choice))
		}
	}
	return values
}

func mergeValues(values []string, others ...string) []string {
	const maxLength = 500
	for _, value := range others {
		if len(values) < maxValues && len(value) < maxLength && !slices.Contains(values, value) {
			values = append(values, value)
		}
	}
	return values
}

// offsetArgument indexes or slices the argument list texts[0] at texts[1].
// For any other list, the result is neither an option nor a path.
func offsetArgument(texts []string) string {
	start, isOption := strings.CutPrefix(texts[0], optionMarker)
	first, startErr := strconv.Atoi(start)
	offset, offsetErr := strconv.Atoi(texts[1])
	if !isOption || startErr != nil || offsetErr != nil {
		return "?" + optionMarker
	}
	return optionMarker + strconv.Itoa(first+offset)
}

// formatValues is fmt.Sprintf for operands that are all strings. %02s pads as %02d does.
func formatValues(texts []string) string {
	var operands []any
	for _, text := range texts[1:] {
		operands = append(operands, text)
	}
	return fmt.Sprintf(formatVerb.ReplaceAllString(strings.ReplaceAll(texts[0], "%.2d", "%02d"), "%${1}s"), operands...)
}
