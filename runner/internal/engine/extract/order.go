package extract

import (
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"aoc/runner/internal/gosource"
)

// checkOrder fails if one loop prints both lines and may reach its second print call first, since the
// order then depends on the input. It also fails if a source file cannot be parsed.
func (o Output) checkOrder(top, bottom line) error {
	for _, path := range o.SourceFiles {
		code, err := os.ReadFile(path)
		if err != nil {
			return fmt.Errorf("cannot assign the answers to parts: %w", err)
		}
		file, err := gosource.Parse(code, parser.SkipObjectResolution)
		if err != nil {
			return fmt.Errorf("cannot assign the answers to parts: aoc cannot parse %s to check the order of its output", filepath.Base(path))
		}
		for node := range ast.Preorder(file) {
			if isLoop(node) && canSwapOrder(listPrintCalls(node), top, bottom) {
				return errors.New("cannot assign the answers to parts: one loop prints both, in an order that may change with the input")
			}
		}
	}
	return nil
}

func isLoop(node ast.Node) bool {
	switch node.(type) {
	case *ast.ForStmt, *ast.RangeStmt:
		return true
	}
	return false
}

func canSwapOrder(calls []printCall, top, bottom line) bool {
	for i, later := range calls {
		if later.exitsLoop || !later.canPrintLine(top) {
			continue
		}
		printsBottom := func(earlier printCall) bool { return earlier.block != later.block && earlier.canPrintLine(bottom) }
		if slices.ContainsFunc(calls[:i], printsBottom) {
			return true
		}
	}
	return false
}

// A printCall is a statement that prints a value.
type printCall struct {
	*ast.CallExpr
	block     *ast.BlockStmt
	exitsLoop bool // its block ends with a return, break or goto that exits the loop
}

// listPrintCalls returns the print calls in loop, in source order.
func listPrintCalls(loop ast.Node) (calls []printCall) {
	for node := range ast.Preorder(loop) {
		block, ok := node.(*ast.BlockStmt)
		if !ok {
			continue
		}
		for _, statement := range block.List {
			if call := getPrintCall(statement); call != nil {
				calls = append(calls, printCall{call, block, exitsLoop(loop, block.List[len(block.List)-1])})
			}
		}
	}
	slices.SortFunc(calls, func(a, b printCall) int { return int(a.Pos() - b.Pos()) })
	return calls
}

// getPrintCall returns statement as a call of a function named Print..., or nil.
func getPrintCall(statement ast.Stmt) *ast.CallExpr {
	expression, ok := statement.(*ast.ExprStmt)
	if !ok {
		return nil
	}
	call, ok := expression.X.(*ast.CallExpr)
	if !ok {
		return nil
	}
	name, ok := call.Fun.(*ast.SelectorExpr)
	if !ok || !strings.HasPrefix(name.Sel.Name, "Print") {
		return nil
	}
	return call
}

func exitsLoop(loop ast.Node, statement ast.Stmt) bool {
	switch s := statement.(type) {
	case *ast.ReturnStmt:
		return true
	case *ast.BranchStmt:
		return s.Tok != token.CONTINUE && (s.Label != nil || !isInInnerLoop(loop, s))
	}
	return false
}

func isInInnerLoop(loop, node ast.Node) bool {
	for inner := range ast.Preorder(loop) {
		if inner != loop && isLoop(inner) && inner.Pos() < node.Pos() && node.Pos() < inner.End() {
			return true
		}
	}
	return false
}

// canPrintLine reports whether the call prints a non-literal, and only words found in l.text.
func (p printCall) canPrintLine(l line) bool {
	printsValue := false
	for _, argument := range p.Args {
		literal, ok := argument.(*ast.BasicLit)
		if !ok {
			printsValue = true
			continue
		}
		text, _ := strconv.Unquote(literal.Value)
		for _, word := range strings.Fields(verbRE.ReplaceAllString(text, " ")) {
			if !strings.Contains(l.text, word) {
				return false
			}
		}
	}
	return printsValue
}
