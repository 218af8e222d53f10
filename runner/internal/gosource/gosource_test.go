package gosource

import (
	"strings"
	"testing"
)

func TestParseAcceptsGenericMethods(t *testing.T) {
	code := "package main\n" + strings.Repeat("func (l list) Map[T any]() {}\n", 20)
	if tree, err := Parse([]byte(code), 0); err != nil || len(tree.Decls) != 20 {
		t.Errorf("got %d declarations and error %v, expected 20 and no error", len(tree.Decls), err)
	}
	if _, err := Parse([]byte(code+"func f() { ? }"), 0); err == nil {
		t.Error("a syntax error after generic methods was not reported")
	}
}

func TestCallsRegister(t *testing.T) {
	for code, expected := range map[string]bool{
		`import "aoc/runner"; func init() { runner.Register(1) }`:       true,
		`import r "aoc/runner"; func init() { r.Register(1) }`:          true,
		`import "aoc/runner"; func f() { ? }; var _ = runner.Register(`: true,
		`import (?; "aoc/runner"); func init() { runner.Register(1) }`:  true,
		`import "aoc/runner" // runner.Register(1)`:                     false,
		`import "aoc/runner"; /* runner.Register(1) */`:                 false,
		`import "aoc/runner"; const text = "runner.Register(1)"`:        false,
		`import "aoc/runner"; var a = myrunner.Register("a")`:           false,
		`var runner cpu; var a = runner.Register("a")`:                  false,
	} {
		if actual := CallsRegister([]byte("package main\n" + code)); actual != expected {
			t.Errorf("CallsRegister(%q) = %v, expected %v", code, actual, expected)
		}
	}
}
