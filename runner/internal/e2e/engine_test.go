package e2e

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io/fs"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// jsonResult contains the fields of a --json line that these tests compare.
type jsonResult struct {
	Day            int
	Case           string
	Status, Answer string
	Run            int
}

func parseResults(output []byte) (results []jsonResult) {
	for line := range bytes.Lines(output) {
		var result jsonResult
		if json.Unmarshal(line, &result) == nil {
			results = append(results, result)
		}
	}
	return results
}

const sumHelper = `package lib
import ("os"; "path/filepath"; "strconv")
const offset = %d
func Sum(input string, day int) string {
	table, _ := os.ReadFile(filepath.Join("..", "..", "..", "..", "tables", strconv.Itoa(day)))
	optional, _ := os.ReadFile("optional")
	listed, _ := os.ReadDir("listed")
	log, _ := os.OpenFile("log", os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o644)
	log.WriteString("run")
	return "n" + strconv.Itoa(offset + len(input) + len(table) + len(optional) + len(listed) + len(os.Getenv("EXTRA")))
}`

// Each edit switches one dependency between a version with which both days pass and one with which a day fails.
func TestChangedAndWatchAgreeWithFullVerify(t *testing.T) {
	t.Parallel()
	const settings = "days:\n  2020/01: {cases: {input: {part1: n3, params: {add: %q}}}}\n  2020/02: {cases: {input: {part1: %s}}}"
	const registered = `package day; import ("aoc/lib"; "aoc/runner")
func init() { runner.Register(2020, 1, runner.Part1(func(in string) string { return lib.Sum(in+runner.Param("add", "")+%q, 1) })) }`
	const standalone = `package main; import ("os"; "aoc/lib")
func main() { in, _ := os.ReadFile("input.txt"); println("Part 1:", lib.Sum(string(in), 2)) }`
	versions := map[string][]string{ // "" is a missing file
		"ws/lib/lib.go":                 {fmt.Sprintf(sumHelper, 0), fmt.Sprintf(sumHelper, 1)},
		"ws/days/2020/01/day.go":        {fmt.Sprintf(registered, ""), fmt.Sprintf(registered, "x")},
		"ws/aoc.yaml":                   {fmt.Sprintf(settings, "", "n3"), fmt.Sprintf(settings, "x", "n3"), fmt.Sprintf(settings, "", "n4")},
		"ws/fixtures/2020/01/input.txt": {"ab", "abc"},
		"ws/days/2020/02/input.txt":     {"ab", "ab\n"},
		"tables/1":                      {"x", "xx", ""},
		"tables/2":                      {"x", "xx", ""},
		"ws/days/2020/01/optional":      {"", "x"},
		"ws/days/2020/02/listed/entry":  {"", "x"},
	}
	root := newStableDir(t)
	dir, save := filepath.Join(root, "ws"), newFileWriter(t, root)
	setVersion := func(name string, version int) {
		if text := versions[name][version]; text != "" {
			save(name, text)
		} else {
			_ = os.Remove(filepath.Join(root, name))
		}
	}
	for name := range versions {
		setVersion(name, 0)
	}
	save("ws/days/2020/02/main.go", standalone)
	save("ws/go.mod", "module aoc\ngo 1.23")
	if output, err := newCommand(t, dir, "init").CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	watchLogs := map[int]string{}
	for day := 1; day <= 2; day++ {
		watchLogs[day] = filepath.Join(t.TempDir(), "log")
		watcher := newCommand(t, dir, "watch", "2020", fmt.Sprint(day), "--json", ">"+watchLogs[day])
		if err := watcher.Start(); err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { _ = watcher.Wait() })
	}
	runVerify := func(extra string, flags ...string) []jsonResult {
		cmd := newCommand(t, dir, append([]string{"verify", "--json"}, flags...)...)
		cmd.Env = append(cmd.Env, "EXTRA="+extra)
		output, _ := cmd.Output()
		return parseResults(output)
	}
	isPass := func(r jsonResult) bool { return r.Status == "pass" }
	random := rand.New(rand.NewPCG(1, uint64(*editSeed)))
	names := append(slices.Sorted(maps.Keys(versions)), "the environment")
	random.Shuffle(len(names), func(i, j int) { names[i], names[j] = names[j], names[i] })
	checkAgreement := func(edit, extra string, expectFailure bool) {
		changed, full := runVerify(extra, "--changed"), runVerify(extra)
		failures := slices.DeleteFunc(slices.Clone(full), isPass)
		if len(full) != 2 || (len(failures) > 0) != expectFailure || !slices.Equal(slices.DeleteFunc(changed, isPass), failures) {
			t.Fatalf("after %s, verify gives %v, and --changed fails %v", edit, full, changed)
		}
		for _, expected := range full {
			var last jsonResult
			if extra == "" && !waitUntil(func() bool {
				output, _ := os.ReadFile(watchLogs[expected.Day])
				for _, last = range parseResults(output) {
					last.Run = 0
				}
				return last == expected
			}) {
				t.Fatalf("after %s, verify gives %v, and watch shows %v", edit, expected, last)
			}
		}
	}
	checkAgreement("no edit", "", false)
	for _, name := range names {
		if versions[name] == nil {
			checkAgreement("a change to "+name, "x", true)
		} else {
			setVersion(name, 1+random.IntN(len(versions[name])-1))
			checkAgreement("a change to "+name, "", true)
			setVersion(name, 0)
		}
		checkAgreement("restoring "+name, "", false)
	}
}

// fileOperationsProgram performs the file operations in its input, and prints the content that it reads.
const fileOperationsProgram = `package main
import ("fmt"; "os"; "path/filepath"; "strings")
func main() {
	input, _ := os.ReadFile("input.txt")
	found := ""
	for _, line := range strings.Split(strings.TrimSpace(string(input)), "\n") {
		switch operation, path, _ := strings.Cut(line, " "); operation {
		case "write":
			os.WriteFile(path, []byte("w"), 0o644)
		case "append":
			file, _ := os.OpenFile(path, os.O_WRONLY|os.O_APPEND, 0)
			file.WriteString("a")
			file.Close()
		case "truncate":
			os.Truncate(path, 0)
		case "remove":
			os.Remove(path)
		case "removeAll":
			os.RemoveAll(path)
		case "rename":
			os.Rename(path, "renamed")
		case "clear":
			paths, _ := filepath.Glob(filepath.Dir(path) + "/*.dat")
			for _, path := range paths {
				os.Remove(path)
			}
		case "read":
			data, _ := os.ReadFile(path)
			found += string(data)
		}
	}
	fmt.Println("Part 1: x" + found)
}`

func readTree(t *testing.T, root string) map[string]string {
	contents := map[string]string{}
	err := filepath.WalkDir(root, func(path string, _ fs.DirEntry, err error) error {
		data, _ := os.ReadFile(path)
		contents[path] = string(data)
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return contents
}

// applyOperation is the reference for fileOperationsProgram. It returns what a read finds.
func applyOperation(contents map[string]string, operation, path string) (found string) {
	_, exists := contents[path]
	switch {
	case operation == "read":
		return contents[path]
	case operation == "write":
		contents[path] = "w"
	case !exists:
	case operation == "append":
		contents[path] += "a"
	case operation == "truncate":
		contents[path] = ""
	default:
		delete(contents, path)
	}
	return ""
}

func TestExamplesModifyNoUserFile(t *testing.T) {
	t.Parallel()
	dir := newStableDir(t)
	save := newFileWriter(t, dir)
	save("aoc.yaml", "")
	save("days/2020/01/main.go", fileOperationsProgram)
	paths := []string{"near.dat", "frames/1.dat", "../shared/far.dat"}
	for _, path := range paths {
		save("days/2020/01/"+path, "o")
	}
	operations := strings.Fields("write append truncate remove removeAll rename clear read")
	random := rand.New(rand.NewPCG(2, uint64(*editSeed)))
	const caseCount = 30
	expectedAnswers := map[string]string{} // the other cases must be stopped
	for index := range caseCount {
		name, text := fmt.Sprint("example", index), ""
		contents := map[string]string{paths[0]: "o", paths[1]: "o", paths[2]: "o"}
		expectedAnswers[name] = "x"
		for step := range 7 {
			operation, path := "read", paths[step%len(paths)]
			if step < 4 {
				operation, path = operations[random.IntN(len(operations))], paths[random.IntN(len(paths))]
			}
			text += operation + " " + path + "\n"
			expectedAnswers[name] += applyOperation(contents, operation, path)
		}
		save("fixtures/2020/01/"+name+".txt", text)
	}
	save("fixtures/2020/01/absolute-write.txt", "write "+filepath.Join(dir, "days/2020/01/near.dat"))
	save("fixtures/2020/01/absolute-remove.txt", "removeAll "+filepath.Join(dir, "days/2020/01/frames"))
	before := readTree(t, filepath.Join(dir, "days"))
	output, _ := newCommand(t, dir, "run", "--examples", "--part=1", "--json").Output()
	results := parseResults(output)
	for _, result := range results {
		if result.Answer != expectedAnswers[result.Case] {
			t.Errorf("got %v, expected the answer %q", result, expectedAnswers[result.Case])
		}
	}
	if after := readTree(t, filepath.Join(dir, "days")); len(results) != caseCount+2 || !maps.Equal(after, before) {
		t.Errorf("%d results; the files were %v, and are %v", len(results), before, after)
	}
}
