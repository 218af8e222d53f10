package e2e

import (
	"bytes"
	"cmp"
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

// editedDay is a day whose part 1 depends on all that an edit can change. Part 2 reports whether the
// executable is from a direct build, whose build settings have an additional flag.
type editedDay struct {
	header, extraImport, body string
	revision                  int
}

func (d editedDay) formatSource(isStandalone bool) string {
	name, entry := "day", `import "aoc/runner"
func init() { runner.Register(2020, 1, runner.Both(func(string) (int, int) { return solve(), detectDirectBuild() })) }`
	if isStandalone {
		name, entry = "main", `import "os"
func main() { os.ReadFile("input.txt"); println("Part 1:", solve()); println("Part 2:", detectDirectBuild()) }`
	}
	return fmt.Sprintf(`%spackage %s
import (_ "embed"; "runtime/debug"; "strings"; "aoc/lib"; %s)
%s
//go:embed table.dat
var table string
var offset int
func solve() int { return 1000*(%d+offset+len(table)+lib.Offset) + 10*countLoopVariables() + detectNilPanic() + compute() }
%s
func detectDirectBuild() int { info, _ := debug.ReadBuildInfo(); return 7 + strings.Count(info.String(), "-gcflags") }
func detectNilPanic() (n int) { defer func() { if recover() == nil { n = 1 } }(); panic(nil) }
func countLoopVariables() int { seen := map[*int]bool{}; for i := 0; i < 3; i++ { seen[&i] = true }; return len(seen) }
`, d.header, name, d.extraImport, entry, d.revision, d.body)
}

var editedBodies = []string{
	"func compute() int { return 1 }",
	"\n\ntype Exported struct{ N int }\nfunc compute() int { return Exported{2}.N }",
	"func pick[T any](s []T, i int) T { return s[i] }\nfunc compute() int { return pick([]int{1}, len(table)) }",
	"\nfunc compute() int {\n\treturn lib.Divide(1, 0)\n}",
	"func compute() int { return undefined }",
	"func compute() int { return 1",
}

type comparedResult struct {
	Part                  int
	Status, Answer, Error string
}

func parseComparedResults(output []byte) (results []comparedResult) {
	for line := range bytes.Lines(output) {
		var result comparedResult
		if json.Unmarshal(line, &result) == nil {
			results = append(results, result)
		}
	}
	return results
}

// After each random edit, watch must agree with aoc run, which has its own cache and always uses go build.
func TestDirectBuildAgreesWithGoBuild(t *testing.T) {
	t.Parallel()
	for _, isStandalone := range []bool{false, true} {
		t.Run(fmt.Sprint("standalone=", isStandalone), func(t *testing.T) {
			t.Parallel()
			checkDirectBuilds(t, isStandalone)
		})
	}
}

func checkDirectBuilds(t *testing.T, isStandalone bool) {
	root := newStableDir(t)
	dir := filepath.Join(root, "my ws")
	save, day := newFileWriter(t, dir), editedDay{body: editedBodies[0]}
	saveHelper := func(offset int) {
		save("lib/lib.go", fmt.Sprintf("package lib\nconst Offset = %d\nfunc Divide(a, b int) int { return a / b }", offset))
	}
	save("go.mod", "module aoc\ngo 1.23")
	save("days/2020/01/table.dat", "x")
	save(map[bool]string{false: "fixtures", true: "days"}[isStandalone]+"/2020/01/input.txt", "x")
	save("days/2020/01/day.go", day.formatSource(isStandalone))
	packageName, _, _ := strings.Cut(day.formatSource(isStandalone), "\n")
	save("days/2020/01/flags.go", packageName)
	saveHelper(0)
	if output, err := newCommand(t, dir, "init").CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	logFile, err := os.Create(filepath.Join(root, "log"))
	if err != nil {
		t.Fatal(err)
	}
	watcher := newCommand(t, dir, "watch", "2020", "1", "--json")
	watcher.Stdout = logFile
	if err := watcher.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _, _ = watcher.Wait(), logFile.Close() })

	// checkAgreement reports whether watch used a direct build.
	checkAgreement := func(edit string) bool {
		reference := newCommand(t, root, "run", "2020", "1", "--json")
		reference.Dir = dir
		output, _ := reference.Output()
		expected, isDirect := parseComparedResults(output), false
		var actual []comparedResult
		if len(expected) != 2 || !waitUntil(func() bool {
			log, _ := os.ReadFile(logFile.Name())
			actual = parseComparedResults(log)
			actual = actual[max(len(actual)-2, 0):]
			if isDirect = len(actual) == 2 && actual[1].Answer == "8"; isDirect {
				actual[1].Answer = "7"
			}
			return slices.Equal(actual, expected)
		}) {
			t.Fatalf("after %s, run gives %v, and watch shows %v", edit, expected, actual)
		}
		return isDirect
	}
	lastCommands := ""
	waitForNewCommands := func() {
		previous := lastCommands
		if !waitUntil(func() bool {
			_ = filepath.WalkDir(filepath.Join(dir, ".home"), func(path string, _ fs.DirEntry, _ error) error {
				if filepath.Base(path) == "commands" {
					data, _ := os.ReadFile(path)
					lastCommands = cmp.Or(string(data), lastCommands)
				}
				return nil
			})
			return lastCommands != previous
		}) {
			t.Fatal("watch recorded no commands")
		}
	}
	checkAgreement("no edit")
	waitForNewCommands()

	directive := map[bool]string{false: "//go:generate true\n", true: "//go:debug panicnil=1\n"}[isStandalone]
	otherEdits := map[string]func(){
		"a new import":        func() { day.extraImport = `_ "container/ring"` },
		"a build constraint":  func() { day.header = "//go:build go1.21\n\n" },
		"a directive":         func() { save("days/2020/01/flags.go", directive+packageName) },
		"a new file":          func() { save("days/2020/01/more.go", packageName+"\nfunc init() { offset = 50 }") },
		"an embedded file":    func() { save("days/2020/01/table.dat", "xyz") },
		"the helper package":  func() { saveHelper(20) },
		"a setting in go.mod": func() { save("go.mod", "module aoc\ngo 1.23\ngodebug panicnil=1") },
	}
	random := rand.New(rand.NewPCG(3, uint64(*editSeed)))
	edits := slices.Concat(slices.Sorted(maps.Keys(otherEdits)), editedBodies)
	random.Shuffle(len(edits), func(i, j int) { edits[i], edits[j] = edits[j], edits[i] })
	for _, edit := range append(edits, editedBodies[:2]...) {
		day.revision, day.body = day.revision+100, edit
		if applyEdit := otherEdits[edit]; applyEdit != nil {
			day.body = editedBodies[0]
			applyEdit()
		}
		save("days/2020/01/day.go", day.formatSource(isStandalone))
		if isDirect := checkAgreement(edit); otherEdits[edit] != nil {
			waitForNewCommands()
		} else if !isDirect && slices.Contains(editedBodies[:2], edit) {
			t.Errorf("%q was not built directly", edit)
		}
	}
}
