package discover

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"aoc/runner/internal/puzzle"
	"aoc/runner/internal/workspace"
	"aoc/runner/internal/workspace/config"
)

const imports = `import ("flag"; "fmt"; "os"; "path/filepath"; "runtime"; "example.com/advent/lib"; "example.org/far")` + "\n"

// formatMain returns a main that executes body and prints two answers.
func formatMain(body string) string {
	return "package main\n" + imports + "func main() { " + body + "; fmt.Println(1); fmt.Println(2) }\n"
}

func formatFileReader(name string) string { return formatMain(`os.ReadFile("` + name + `")`) }

func formatLibrary(code string) string { return "package lib\n" + imports + code }

var fileReader, stdinReader = formatFileReader("input.txt"), formatMain("far.Scan(os.Stdin)")

type files = map[string]string

// describeProgram runs Find in a repository named aoc-2022, and formats the invocation of day 7.
func describeProgram(t *testing.T, tree files) string {
	root := filepath.Join(t.TempDir(), "aoc-2022")
	tree["go.mod"] = "module example.com/advent"
	for name, text := range tree {
		file := filepath.Join(root, name)
		if err := os.MkdirAll(filepath.Dir(file), 0o777); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(file, []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	found := Find(workspace.NewEmpty(root), 0)
	ws := workspace.NewEmpty(root)
	ws.Config.Programs, ws.Config.Days = found.Entries, map[puzzle.Date]config.Day{}
	for date, overrides := range found.Exceptions {
		ws.Config.Days[date] = config.Day{Program: overrides}
	}
	p := ws.Standalone.FindProgram(puzzle.Date{Year: 2022, Day: 7})
	if p == nil {
		return fmt.Sprint("none: ", found.Unmapped)
	}
	words := append(ws.ListCodePaths(puzzle.Date{Year: 2022, Day: 7}), "<", p.Input)
	if p.Mains[0].Dir != p.Mains[0].SourceDirectory() {
		words = append(words, "in", p.Mains[0].Dir)
	}
	return strings.Join(append(words, p.ExpandArgs(2, "FILE")...), " ")
}

func TestFindRecognizesLayouts(t *testing.T) {
	for _, directory := range []string{
		"2022/07", "2022/7", "2022/day7", "2022/Day07", "2022/d07", "2022/day-07", "2022/07-no-space", "2022/Day 7 - No Space",
		"aoc2022/day07", "y22/d07", "22/07", "cmd/day07", "go/2022/day_07/go", "2022/day07/cmd", "2022-07", "aoc2022day07", "days/2022/07", "2022/12/day07",
	} {
		if got, expected := describeProgram(t, files{directory + "/main.go": fileReader}), directory+" < "+directory+"/input.txt"; got != expected {
			t.Errorf("got %s, expected %s", got, expected)
		}
	}
}

func TestFindPairsPartMains(t *testing.T) {
	for _, mains := range []string{
		"day07a day07b", "day07/a day07/b", "day07/p1 day07/p2", "07/part_one 07/part_two", "day07 day07_2", "day7-part1 day7-part2", "07/1 07/2",
		"07/part1.go 07/part2.go", "07/main.go 07/part2.go", "07/day07a.go 07/day07b.go", "day07.go day07b.go", "07-title-p1 07-title-p2",
	} {
		tree := files{}
		for main := range strings.FieldsSeq(mains) {
			if !strings.HasSuffix(main, ".go") {
				main += "/main.go"
			}
			tree[main] = stdinReader
		}
		if got := describeProgram(t, tree); !strings.HasPrefix(got, mains+" <") {
			t.Errorf("got %s, expected %s", got, mains)
		}
	}
}

func TestFindInfersSettings(t *testing.T) {
	const main = "day07/main.go"
	for name, c := range map[string]struct {
		tree     files
		expected string
	}{
		"run from the root":                    {files{main: formatFileReader("day07/input")}, "day07 < day07/input in ."},
		"inputs in a directory":                {files{"cmd/day07/main.go": formatFileReader("inputs/7.txt")}, "cmd/day07 < inputs/7.txt in ."},
		"run from the year":                    {files{"2022/day07/main.go": formatFileReader("./day07/in.txt")}, "2022/day07 < 2022/day07/in.txt in 2022"},
		"input in the parts' parent directory": {files{"07/a/m.go": formatFileReader("../input"), "07/b/m.go": formatFileReader("../input")}, "07/a 07/b < 07/input"},
		"shared input name":                    {files{"day07.go": fileReader, "day08.go": fileReader}, "day07.go < fixtures/2022/07/input.txt in fixtures/2022/07"},
		"embedded": {
			files{main: formatMain("far.Use(sample, real)") + "//go:embed sample.txt\nvar sample string\n//go:embed my.in\nvar real string"},
			"day07 < day07/my.in",
		},
		"a helper's Sprintf": {
			files{main: formatMain("lib.Read(7)"), "lib/lib.go": formatLibrary(`func Read(n int) { os.Open(fmt.Sprintf("data/day%02d", n) + ".txt") }`)},
			"day07 < data/day07.txt in .",
		},
		"a helper's caller": {
			files{main: formatMain("lib.Read()"), "lib/lib.go": formatLibrary(`func Read() { _, f, _, _ := runtime.Caller(1); os.Open(filepath.Join(filepath.Dir(f), "in")) }`)},
			"day07 < day07/in",
		},
		"another module's helper":                {files{main: formatMain(`far.Lines("data.txt")`)}, "day07 < day07/data.txt"},
		"an argument":                            {files{main: formatMain("os.Open(os.Args[1])"), "day07/test.txt": "", "day07/input": ""}, "day07 < day07/input FILE"},
		"part and file":                          {files{main: formatMain(`args := os.Args[1:]; if args[0] == "a" {}; os.Open(args[1])`)}, "day07 < day07/input.txt b FILE"},
		"stdin, with another day's input layout": {files{main: stdinReader, "day12/main.go": stdinReader, "inputs/day12.txt": "", "inputs/day07_sample.txt": ""}, "day07 < inputs/day07.txt"},
		"a flag for the sample":                  {files{main: formatMain(`f := flag.String("f", "test.txt", ""); flag.Parse(); os.Open(*f)`)}, "day07 < day07/input.txt -f FILE"},
		"a flag for part 2":                      {files{main: formatMain(`flag.Bool("partB", false, ""); flag.Parse()`)}, "day07 < day07/input.txt -partB=true"},
		"a disabled branch":                      {files{main: formatMain(`const test = false; f := "real.txt"; if test { f = "a.txt" }; os.Open(f)`)}, "day07 < day07/real.txt"},
		"padding by a branch": {
			files{main: formatMain("lib.Read(7)"), "lib/lib.go": formatLibrary(`func Read(n int) { d := strconv.Itoa(n); if n < 10 { d = "0" + d }; os.Open("data/" + d + ".txt") }`)},
			"day07 < data/07.txt in .",
		},
		"padding in a helper": {
			files{main: formatMain(`os.Open("data/" + pad(7))`) + `func pad(n int) string { if n > 9 { return strconv.Itoa(n) }; return "0" + strconv.Itoa(n) }`},
			"day07 < data/07 in .",
		},
		"a flag in the second of two methods": {
			files{main: formatMain("flag.Parse(); x.run()") + `var b = flag.Bool("partB", false, ""); func (A) run() {}; func (B) run() { use(*b) }`},
			"day07 < day07/input.txt -partB=true",
		},
		"no padding":         {files{main: formatMain(`os.Open("data/" + strconv.Itoa(7))`)}, "day07 < data/7 in ."},
		"an unused embed":    {files{main: fileReader + "//go:embed data.txt\nvar data string"}, "day07 < day07/input.txt"},
		"input in a flag":    {files{main: formatMain(`flag.Int("input", 7, "")`)}, "none: [{day07 takes its input from flags, and not from a file}]"},
		"an additional main": {files{"07/main.go": fileReader, "07_fast/main.go": fileReader, "07/vis/main.go": fileReader}, "07 < 07/input.txt"},
		"reads only the sample": {
			files{main: formatMain(`f := "sample.txt"; os.Open(f)`), "day08/main.go": fileReader, "day09/main.go": fileReader},
			"none: [{day07 reads only sample.txt, which is not a puzzle input}]",
		},
		"another day's input": {files{main: formatFileReader("../day06/input.txt")}, "none: [{day07 reads day06/input.txt, which is not specific to this day}]"},
		"ambiguous main":      {files{"07/x.go": fileReader, "07/y.go": fileReader}, "none: [{07/x.go is one of several mains for its day}]"},
	} {
		if got := describeProgram(t, c.tree); got != c.expected {
			t.Errorf("%s: got %s, expected %s", name, got, c.expected)
		}
	}
}

func TestFindWarnsOnlyAboutPartialTrees(t *testing.T) {
	for suffix, expectedWarningCount := range map[string]int{
		strings.Repeat("func (l list) Map[T any]() {}\n", 20): 0,
		"// runner.Register(2022, 7)":                         0,
		"enum e {}":                                           1,
	} {
		root := t.TempDir()
		if err := os.WriteFile(filepath.Join(root, "day07.go"), []byte(formatFileReader("input.txt")+suffix), 0o644); err != nil {
			t.Fatal(err)
		}
		if found := Find(workspace.NewEmpty(root), 2022); len(found.Dates) != 1 || len(found.Warnings) != expectedWarningCount {
			t.Errorf("%s\ngot days %v and warnings %v, expected 1 day and %d warnings", suffix, found.Dates, found.Warnings, expectedWarningCount)
		}
	}
}
