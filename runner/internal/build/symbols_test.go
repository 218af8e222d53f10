package build

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestListProgramFiles(t *testing.T) {
	const (
		header   = "package main\n"
		mainCode = header + "type score int; func (score) add() {}; var weight int; func main() {}\n"
	)
	for name, test := range map[string]struct {
		mainSuffix, helper, expected string
		helperName                   string
	}{
		"referenced":                  {mainSuffix: "var _ = f", helper: header + "func f() { shared() }", expected: "h.go shared.go"},
		"unreferenced":                {helper: header + "func f() { weight++ }"},
		"generic method in main":      {mainSuffix: "func (score) to[T any]() { shared() }", expected: "shared.go"},
		"generic method in helper":    {mainSuffix: "var _ = f", helper: header + "type l int; func (l) to[T any]() {}; func f() {}", expected: "h.go"},
		"unknown syntax in main":      {mainSuffix: "enum e { shared }", expected: "shared.go"},
		"unknown syntax in helper":    {helper: header + "enum e {}\nfunc init() { weight++ }", expected: "h.go"},
		"main in a comment":           {mainSuffix: "var _ = f", helper: header + "func f() {}\n/*\nfunc main() {}\n*/", expected: "h.go"},
		"init":                        {helper: header + "func init() { weight = table; shared() }; const table = 1", expected: "h.go shared.go"},
		"init with no references":     {helper: header + "func init() { println() }", expected: "h.go"},
		"init of unrelated variables": {helper: header + "var table int; func init() { table = 1 }"},
		"init of another main":        {helper: header + "func init() { weight = onlyInPart2 }"},
		"init named for another main": {helper: header + "func init() { weight = 2 }", helperName: "part2_tables.go"},
		"init excluded by constraint": {helper: "//go:build verbose\n\n" + header + "func init() { weight = 2 }"},
		"init in another package":     {helper: "package other\nfunc init() {}"},
		"method":                      {helper: header + "func (s *score) String() string { return `` }", expected: "h.go"},
		"method of a generic type":    {mainSuffix: "type set[T any] []T", helper: header + "func (set[T]) add() {}", expected: "h.go"},
		"redeclared method":           {helper: header + "func (score) add() {}"},
		"method of another main":      {helper: header + "func (grid) add() {}"},
	} {
		t.Run(name, func(t *testing.T) {
			dir := t.TempDir()
			if test.helperName == "" {
				test.helperName = "h.go"
			}
			for fileName, code := range map[string]string{
				"part1.go":      mainCode + test.mainSuffix,
				"part2.go":      mainCode + "type grid int; const onlyInPart2 = 2",
				"shared.go":     header + "func shared() {}",
				test.helperName: test.helper,
			} {
				if err := os.WriteFile(filepath.Join(dir, fileName), []byte(code), 0o644); err != nil {
					t.Fatal(err)
				}
			}
			if actual := strings.Join(listProgramFiles(dir, "part1.go")[1:], " "); actual != test.expected {
				t.Errorf("got helpers %q, expected %q", actual, test.expected)
			}
		})
	}
}
