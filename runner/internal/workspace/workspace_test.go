package workspace

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"aoc/runner/internal/puzzle"
	"aoc/runner/internal/workspace/config"
)

var testDate = puzzle.Date{Year: 2022, Day: 7}

const (
	programsConfig = `programs: [{path: "{year}/day{dd}"}]`
	inputsConfig   = "inputs: private"
)

// createWorkspace writes aoc.yaml with configText, and the space-separated files
// in names. Each contains a package main, or for lib.go another package.
func createWorkspace(t *testing.T, configText, names string) *Workspace {
	t.Helper()
	files := fstest.MapFS{config.FileName: {Data: []byte(configText)}}
	for name := range strings.FieldsSeq(names) {
		files[name] = &fstest.MapFile{Data: []byte("package main\n")}
		if filepath.Base(name) == "lib.go" {
			files[name].Data = []byte("package lib\n")
		}
	}
	root := t.TempDir()
	if err := os.CopyFS(root, files); err != nil {
		t.Fatal(err)
	}
	ws, err := Open(root)
	if err != nil {
		t.Fatal(err)
	}
	return ws
}

func TestClassifyFileNames(t *testing.T) {
	for _, test := range []struct {
		name, suggestion   string
		isInput, isPrivate bool
	}{
		{"input.txt", "", true, true},
		{"input-ada.txt", "", true, true},
		{"Input.TXT", "input.txt", true, true},
		{"INPUT-Ada.txt", "input-Ada.txt", true, true},
		{"input", "input.txt", true, true},
		{"input.txt.txt", "input.txt", false, false},
		{"input.txt~", "", false, true},
		{"input.txt.0123abcd.bak", "", false, true},
		{"my_input.in", "", true, true},
		{"input.go", "", false, false},
		{"example2", "example2.txt", false, false},
		{"example~", "", false, false},
		{"example_input.txt", "", false, false},
		{"attempts-ada.json", "", false, true},
		{"puzzle.md", "", false, true},
		{"bench.json", "", false, false},
	} {
		if actual := suggestCaseFileName(test.name); actual != test.suggestion {
			t.Errorf("suggestCaseFileName(%q) = %q, expected %q", test.name, actual, test.suggestion)
		}
		if actual := MatchesInputPattern(test.name); actual != test.isInput {
			t.Errorf("MatchesInputPattern(%q) = %v, expected %v", test.name, actual, test.isInput)
		}
		if actual := mayBePrivate(test.name); actual != test.isPrivate {
			t.Errorf("mayBePrivate(%q) = %v, expected %v", test.name, actual, test.isPrivate)
		}
	}
}

func TestExpandTemplates(t *testing.T) {
	for template, expected := range map[string][2]string{
		"{year}/{yy}/{day}/{dd}": {"2022/22/7/07", "2022/22/7/07"},
		"-part={part}":           {"-part=1", "-part=2"},
		"-b={second}":            {"-b=false", "-b=true"},
		"day{dd}{|b}":            {"day07", "day07b"},
		"{input}":                {"FILE", "FILE"},
	} {
		program := StandaloneProgram{Args: []string{ExpandDate(template, testDate)}}
		if actual := [2]string{program.ExpandArgs(1, "FILE")[0], program.ExpandArgs(2, "FILE")[0]}; actual != expected {
			t.Errorf("%s expands to %q, expected %q", template, actual, expected)
		}
		if actual := program.NeedsProcessPerPart(); actual != (expected[0] != expected[1]) {
			t.Errorf("%s: NeedsProcessPerPart() = %v", template, actual)
		}
	}
}

func TestFindProgram(t *testing.T) {
	for name, test := range map[string]struct{ config, files, expected string }{
		"main in days":             {"", "days/2022/07/a.go", "days/2022/07 days/2022/07"},
		"library in days":          {programsConfig, "days/2022/07/lib.go 2022/day07/a.go", ""},
		"no Go file in days":       {programsConfig, "days/2022/07/a.txt 2022/day07/a.go", "2022/day07 2022/day07"},
		"only a test file":         {programsConfig, "2022/day07/a_test.go", ""},
		"entry for another year":   {`programs: [{path: "{dd}", year: 2021}]`, "07/a.go", ""},
		"first matching entry":     {`programs: [{path: "a/{year}/{dd}"}, {path: "{yy}/{day}-*"}]`, "22/7-title/a.go", "22/7-title 22/7-title"},
		"path override":            {programsConfig + "\ndays: {2022/7: {path: b.go}}", "2022/day07/a.go b.go", "b.go b.go"},
		"disabled by path setting": {programsConfig + "\ndays: {2022/7: {path: none}}", "2022/day07/a.go", ""},
		"one main for each part":   {`programs: [{path: "{year}/{dd}{a|b}.go"}]`, "2022/07a.go 2022/07b.go", "2022/07a.go 2022/07b.go"},
		"main for part 2 only":     {`programs: [{path: "{year}/{dd}{a|b}.go"}]`, "2022/07b.go", "2022/07b.go 2022/07b.go"},
	} {
		actual := ""
		if p := createWorkspace(t, test.config, test.files).Standalone.FindProgram(testDate); p != nil {
			actual = p.Mains[0].Path + " " + p.Mains[1].Path
		}
		if actual != test.expected {
			t.Errorf("%s: got mains %q, expected %q", name, actual, test.expected)
		}
	}
}

func TestGetPathOfDefaultInput(t *testing.T) {
	const both = programsConfig + "\n" + inputsConfig
	for name, test := range map[string]struct{ config, files, expected string }{
		"default":                       {"", "", "fixtures/2022/07/input.txt"},
		"inputs directory":              {inputsConfig, "", "private/2022/07/input.txt"},
		"unmigrated":                    {inputsConfig, "fixtures/2022/07/input.txt", "fixtures/2022/07/input.txt"},
		"migrated":                      {inputsConfig, "fixtures/2022/07/input.txt private/2022/07/input.txt", "private/2022/07/input.txt"},
		"standalone":                    {programsConfig, "2022/day07/a.go", "2022/day07/input.txt"},
		"standalone with fixture":       {programsConfig, "2022/day07/a.go fixtures/2022/07/input.txt", "fixtures/2022/07/input.txt"},
		"standalone, inputs directory":  {both, "2022/day07/a.go", "private/2022/07/input.txt"},
		"standalone with existing file": {both, "2022/day07/a.go 2022/day07/input.txt", "2022/day07/input.txt"},
	} {
		if actual := createWorkspace(t, test.config, test.files).Cases.GetPath(testDate, DefaultInput); actual != test.expected {
			t.Errorf("%s: got %s, expected %s", name, actual, test.expected)
		}
	}
}

func TestListNamesOrdersExamplesFirst(t *testing.T) {
	ws := createWorkspace(t, "days: {2022/7: {cases: {input: {part1: 1}, tiny: {text: x}}}}",
		"fixtures/2022/07/input-ada.txt fixtures/2022/07/example.txt fixtures/2022/07/.hidden.txt fixtures/2022/07/puzzle.md")
	expected := []string{"tiny", "example", "input-ada", "input"}
	if actual := ws.Cases.ListNames(testDate); !slices.Equal(actual, expected) {
		t.Errorf("got %v, expected %v", actual, expected)
	}
}

func TestFindDate(t *testing.T) {
	ws := createWorkspace(t, programsConfig+"\ninputs: fixtures/private", "2022/day07/a.go 2022/day08/a.go")
	for name, expected := range map[string]puzzle.Date{
		".":                        {},
		"days":                     {},
		"docs":                     {},
		"days/2022":                {Year: 2022},
		"days/2022/07/a/b.go":      testDate,
		"fixtures/2022/07":         testDate,
		"fixtures/private/2022/07": testDate,
		"2022":                     {Year: 2022},
		"2022/day07/a.go":          testDate,
	} {
		if actual := ws.FindDate(ws.Path(name)); actual != expected {
			t.Errorf("FindDate(%q) = %v, expected %v", name, actual, expected)
		}
	}
}

func TestFindLastEdited(t *testing.T) {
	const files = "days/2022/01/a.go days/2022/01/sub/b.go days/2022/01/.c.go days/2022/01/d.md days/2022/02/a.go " +
		"fixtures/2022/01/example.txt fixtures/2022/03/example.txt"
	dates := []puzzle.Date{{Year: 2022, Day: 1}, {Year: 2022, Day: 2}, {Year: 2022, Day: 3}}
	for newestFile, expectedDay := range map[string]int{
		"days/2022/01/a.go":            1,
		"days/2022/01/sub/b.go":        1,
		"fixtures/2022/01/example.txt": 1,
		"days/2022/01/.c.go":           2,
		"days/2022/01/d.md":            2,
		"fixtures/2022/03/example.txt": 2,
	} {
		ws := createWorkspace(t, "", files)
		for name := range strings.FieldsSeq(files) {
			modTime := time.Unix(1e9, 0)
			if name == newestFile {
				modTime = modTime.Add(time.Hour)
			}
			if err := os.Chtimes(ws.Path(name), modTime, modTime); err != nil {
				t.Fatal(err)
			}
		}
		if actual, _ := ws.FindLastEdited(dates); actual.Day != expectedDay {
			t.Errorf("after an edit of %s: got %v, expected day %d", newestFile, actual, expectedDay)
		}
	}
}

func TestFindMisplacedFiles(t *testing.T) {
	for name, test := range map[string]struct{ config, files, expected string }{
		"correct layout":           {"", "days/2022/07/lib.go fixtures/2022/07/input.txt", ""},
		"other day":                {"", "days/2022/8/lib.go", ""},
		"day directory":            {"", "days/2022/day7/lib.go", "rename it to days/2022/07"},
		"input with the code":      {"", "days/2022/07/lib.go days/2022/07/input.txt", "move it to fixtures/2022/07/input.txt"},
		"input in year directory":  {"", "fixtures/2022/07.txt", "move it to fixtures/2022/07/input.txt"},
		"misnamed input":           {"", "fixtures/2022/07/myinput.txt", "runs as an example"},
		"missing inputs directory": {inputsConfig, "fixtures/2022/07/input.txt", "private does not exist"},
		"unmigrated file":          {inputsConfig, "private/a fixtures/2022/07/puzzle.md", "move it to private/2022/07/puzzle.md"},
	} {
		warnings := createWorkspace(t, test.config, test.files).FindMisplacedFiles(testDate)
		if test.expected == "" && warnings != nil || test.expected != "" && (len(warnings) != 1 || !strings.Contains(warnings[0].Message, test.expected)) {
			t.Errorf("%s: got %v, expected %q", name, warnings, test.expected)
		}
	}
}

func TestResolveInputsDirectory(t *testing.T) {
	root := t.TempDir()
	for setting, expected := range map[string]string{"a/./b/": "a/b", "fixtures/a": "fixtures/a", ".": "", "days": "", "fixtures/": ""} {
		if actual, err := resolveInputsDirectory(root, setting); actual != expected || config.IsError(err) != (expected == "") {
			t.Errorf("inputs: %s: got %q and error %v, expected %q", setting, actual, err, expected)
		}
	}
}
