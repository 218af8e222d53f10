// Package gosource reads the user's Go code, which may be incomplete or written
// for a newer Go than the one that built aoc.
package gosource

import (
	"bytes"
	"errors"
	"go/ast"
	"go/parser"
	"go/scanner"
	"go/token"
	"iter"
	"path"
	"slices"
	"strconv"
)

// genericMethodError is reported by parsers before Go 1.27. They omit the type
// parameters of the method, and the rest of the tree is complete.
const genericMethodError = "method must have no type parameters"

// Parse always returns a tree. With an error the tree is partial, so the caller
// must not conclude that anything is absent from code.
func Parse(code []byte, mode parser.Mode) (*ast.File, error) {
	// Without AllErrors the parser discards the tree after ten errors.
	tree, err := parser.ParseFile(token.NewFileSet(), "", code, mode|parser.AllErrors)
	if list, ok := errors.AsType[scanner.ErrorList](err); ok {
		err = slices.DeleteFunc(list, func(e *scanner.Error) bool { return e.Msg == genericMethodError }).Err()
	}
	return tree, err
}

// ScanTokens yields the kind and text of each token, including comments.
// Syntax errors do not stop it.
func ScanTokens(code []byte) iter.Seq2[token.Token, string] {
	return func(yield func(token.Token, string) bool) {
		var s scanner.Scanner
		s.Init(token.NewFileSet().AddFile("", -1, len(code)), code, nil, scanner.ScanComments)
		for {
			_, kind, text := s.Scan()
			if text == "" {
				text = kind.String()
			}
			if kind == token.EOF || !yield(kind, text) {
				return
			}
		}
	}
}

// DeclaresFunc reports whether code declares a package-level function with that name.
func DeclaresFunc(code []byte, name string) bool { return containsTokens(code, "func", name, "(") }

// CallsRegister reports whether code imports the runner package and calls its Register.
func CallsRegister(code []byte) bool {
	if !bytes.Contains(code, []byte("Register")) {
		return false
	}
	tree, err := Parse(code, parser.ImportsOnly|parser.SkipObjectResolution)
	for _, spec := range tree.Imports {
		importPath, _ := strconv.Unquote(spec.Path.Value)
		name := "runner"
		if spec.Name != nil {
			name = spec.Name.Name
		}
		if path.Base(importPath) == "runner" && containsTokens(code, name, ".", "Register", "(") {
			return true
		}
	}
	return err != nil && containsTokens(code, "runner", ".", "Register", "(")
}

// containsTokens searches for consecutive tokens, of which only the first may equal sequence[0].
func containsTokens(code []byte, sequence ...string) bool {
	matchCount := 0
	for kind, text := range ScanTokens(code) {
		switch {
		case kind == token.COMMENT:
		case text == sequence[matchCount]:
			matchCount++
		case text == sequence[0]:
			matchCount = 1
		default:
			matchCount = 0
		}
		if matchCount == len(sequence) {
			return true
		}
	}
	return false
}
