package day14

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"regexp"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"aoc/days/2022/14/fast"
	"aoc/runner"
	"aoc/runner/grid"
)

const fixtureDir = "../../../fixtures/2022/14/"

var update = flag.Bool("update", false, "regenerate sample.txt")

// TestMain makes rapid deterministic. Command-line flags, parsed later, override these defaults.
func TestMain(m *testing.M) {
	_, _ = flag.Set("rapid.seed", "14"), flag.Set("rapid.nofailfile", "true")
	runTestsWithAocOnPath(m)
}

type answers struct{ part1, part2 int }

// solvePlain parses input once per part, as the runner does.
func solvePlain(input string) (answers, error) {
	first, err := parse(input)
	if err != nil {
		return answers{}, err
	}
	second, err := parse(input)
	return answers{part1(first), part2(second)}, err
}

func solveFast(input string) (answers, error) {
	first, second, err := fast.Solve(input)
	return answers{first, second}, err
}

// formatOutcome returns the message of err, or both answers if err is nil.
func formatOutcome(got answers, err error) string {
	if err != nil {
		return err.Error()
	}
	return fmt.Sprint(got.part1, got.part2)
}

// checkSolutionsAgree returns the outcome for input, and fails t if the two solutions differ.
func checkSolutionsAgree(t rapid.TB, input string) string {
	t.Helper()
	plainOutcome, fastOutcome := formatOutcome(solvePlain(input)), formatOutcome(solveFast(input))
	if plainOutcome != fastOutcome {
		t.Fatalf("plain returned %q, but fast returned %q for\n%s", plainOutcome, fastOutcome, input)
	}
	return plainOutcome
}

func TestFiles(t *testing.T) {
	for name, expected := range map[string]string{
		"example":        "24 93",
		"reversed":       "1 12",
		"source-blocked": "4 4",
		"left-first":     "6 13",
		"nothing-rests":  "0 25",
		"source-outside": "0 25",
		"deep":           "0 362402",
		"far-rock":       "0 478",
		"bad-diagonal":   "line 1, column 10: the segment from 498,4 to 500,6 is diagonal",
		"bad-cut-off":    "line 2, column 14: expected a number, found the end of the line",
		"bad-empty":      "the input is empty: expected paths of rock such as 498,4 -> 498,6",
	} {
		text, err := os.ReadFile("testdata/" + name + ".txt")
		if got := checkSolutionsAgree(t, strings.TrimRight(string(text), "\n")); err != nil || got != expected {
			t.Errorf("%s: got %q, %v; expected %q", name, got, err, expected)
		}
	}
}

type testCase struct{ name, input, expected string }

func listEdgeCases() []testCase {
	return []testCase{
		{"blank lines and spaces", "\n \n498,4 -> 498,6 -> 496,6  \n\n  503,4->502,4  ->  502,9 -> 494,9\t\n \n", "24 93"},
		{"single point", "500,2", "0 15"},
		{"rock on the source", "499,0 -> 501,0", "0 0"},
		{"rock beside the source", "501,0", "0 4"},
		{"lines that share a slot", "497,2 -> 498,2\n497,2 -> 503,2\n497,2 -> 498,2", "4 4"},
		{"lines with a common prefix", "497,2 -> 498,2 -> 499,2\n497,2 -> 498,2 -> 499,2 -> 503,2\n497,2 -> 498,2 -> 499,2", "4 4"},
		{"retraced segments", "499,3 -> 499,1 -> 499,3 -> 501,3 -> 501,1 -> 501,3", "3 3"},
		{"leading zeros", "0499,002 -> 501,0002", "1 12"},
		{"far column", "1000000,0 -> 1000000,3", "0 25"},
		{"widest", "0,2 -> 1000000,2", "4 4"},
		{"too wide", "0,2 -> 1000001,2", "line 1, column 8: x must be from 0 to 1000000"},
		{"too deep", "500,10001", "line 1, column 5: y must be from 0 to 10000"},
		{"int64 overflow", "500,18446744073709551617", "line 1, column 5: y must be from 0 to 10000"},
		{"negative", "\n-1,5 -> 3,5", "line 2, column 1: x must be from 0 to 1000000"},
		{"far diagonal", "900000,1 -> 900001,2", "line 1, column 13: the segment from 900000,1 to 900001,2 is diagonal"},
		{"no comma", "498 4", `line 1, column 4: expected ",", found " "`},
		{"no arrow", "498,4 → 498,6", `line 1, column 7: expected "->", found "→"`},
		{"last arrow", "498,4 -> ", "line 1, column 10: expected a number, found the end of the line"},
		{"first arrow", "-> 498,4", `line 1, column 1: expected a number, found "-"`},
		{"error after repeats", "1,1 -> 1,2\n1,1 -> 1,2\nx", `line 3, column 1: expected a number, found "x"`},
		{"only spaces", " \n\t", "the input is empty: expected paths of rock such as 498,4 -> 498,6"},
	}
}

func TestEdgeCases(t *testing.T) {
	for _, c := range listEdgeCases() {
		if got := checkSolutionsAgree(t, c.input); got != c.expected {
			t.Errorf("%s: got %q, expected %q", c.name, got, c.expected)
		}
	}
}

func TestDeepestCave(t *testing.T) {
	if got, expected := formatOutcome(solveFast("500,10000")), fmt.Sprint(0, 10002*10002-1); got != expected {
		t.Errorf("got %q, expected %q", got, expected)
	}
}

// Without clipping, these rows would occupy a billion cells.
func TestLongRows(t *testing.T) {
	var scan strings.Builder
	for y := 2; y < 1002; y++ {
		fmt.Fprintf(&scan, "0,%d -> 1000000,%[1]d\n", y)
	}
	if got := checkSolutionsAgree(t, scan.String()); got != "4 4" {
		t.Errorf("got %q, expected a pile of four grains on the top row", got)
	}
}

// Without merging, these columns would take two billion steps to draw.
func TestLongOverlappingColumns(t *testing.T) {
	var scan strings.Builder
	for i := range 100_000 {
		fmt.Fprintf(&scan, "%[1]d,%d -> %[1]d,10000 -> %[1]d,1\n", 499+i%3, 1+i%5000)
	}
	if got := formatOutcome(solveFast(scan.String())); got != "1 1" {
		t.Errorf("got %q, expected the source covered by one grain", got)
	}
}

func TestSample(t *testing.T) {
	input := generateSample()
	if *update {
		if err := os.WriteFile(fixtureDir+"sample.txt", []byte(input+"\n"), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	if saved, err := os.ReadFile(fixtureDir + "sample.txt"); string(saved) != input+"\n" {
		t.Errorf("sample.txt differs from the generated input; run with -update (read error: %v)", err)
	}
	t.Log("answers:", checkSolutionsAgree(t, input))
}

// newPathGenerator generates paths within halfWidth columns and depth rows of the source.
func newPathGenerator(halfWidth, depth int) *rapid.Generator[string] {
	xs, ys := rapid.IntRange(-halfWidth, halfWidth), rapid.IntRange(0, depth)
	return rapid.Custom(func(t *rapid.T) string {
		current := grid.Pt(source.X+xs.Draw(t, "x"), depth-ys.Draw(t, "y"))
		path := []grid.Point{current}
		for _, horizontal := range rapid.SliceOfN(rapid.Bool(), 0, 5).Draw(t, "level") {
			if horizontal {
				current.X = source.X + xs.Draw(t, "x")
			} else {
				current.Y = depth - ys.Draw(t, "y")
			}
			path = append(path, current)
		}
		return formatPath(path)
	})
}

func TestRandomCaves(t *testing.T) {
	for _, box := range []struct{ halfWidth, depth int }{{4, 6}, {90, 15}, {20, 70}} {
		rapid.Check(t, func(t *rapid.T) {
			lines := rapid.SliceOfN(newPathGenerator(box.halfWidth, box.depth), 1, 12).Draw(t, "paths")
			checkSolutionsAgree(t, strings.Join(lines, "\n"))
		})
	}
}

// Many short segments in a cave several words wide force sand across word boundaries. The range of
// widths puts the edge of the rock at every bit offset of a word.
func TestScatteredRock(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 4))
	for width := 1; width <= 200; width++ {
		left, depth := source.X-r.IntN(width), 2+r.IntN(90)
		var lines []string
		for range 1 + r.IntN(1+width*depth/20) {
			from := grid.Pt(left+r.IntN(width), 1+r.IntN(depth))
			corner := grid.Pt(min(from.X+r.IntN(9), left+width-1), from.Y)
			lines = append(lines, formatPath([]grid.Point{from, corner, grid.Pt(corner.X, max(corner.Y-r.IntN(4), 0))}))
		}
		checkSolutionsAgree(t, strings.Join(lines, "\n"))
	}
}

var pathPattern = regexp.MustCompile(`^[ \t]*\d+,\d+([ \t]*->[ \t]*\d+,\d+)*[ \t]*$`)

// isValidInput is an independent validator, because both solutions use package scan.
func isValidInput(input string) bool {
	for _, line := range runner.Lines(input) {
		if strings.Trim(line, " \t") == "" {
			continue
		}
		if !pathPattern.MatchString(line) {
			return false
		}
		var last grid.Point
		for i, text := range strings.Split(line, "->") {
			var p grid.Point
			_, err := fmt.Sscanf(text, "%d,%d", &p.X, &p.Y)
			diagonal := i > 0 && p.X != last.X && p.Y != last.Y
			if err != nil || p.X > 1_000_000 || p.Y > 10_000 || diagonal {
				return false
			}
			last = p
		}
	}
	return strings.TrimSpace(input) != ""
}

// checkArbitraryInput checks that both solutions agree with isValidInput and with each other.
func checkArbitraryInput(t rapid.TB, input string) {
	_, err := solveFast(input)
	if valid := isValidInput(input); valid != (err == nil) {
		t.Fatalf("%q: got the error %v, but isValidInput returned %v", input, err, valid)
	}
	if err != nil && !strings.HasPrefix(err.Error(), "line ") && strings.TrimSpace(input) != "" {
		t.Fatalf("error %q has no line number", err)
	}
	if err != nil || isShallow(input) {
		checkSolutionsAgree(t, input)
	}
}

// isShallow reports whether every y in input is small enough for the plain variant to be fast.
func isShallow(input string) bool {
	for i, n := range runner.Ints(input) {
		if i%2 == 1 && n > 100 {
			return false
		}
	}
	return true
}

func TestMutatedInput(t *testing.T) {
	mutations := rapid.SampledFrom([]string{"", " ", "\t", "\n", ",", "-", "->", "0", "9999", "x", "→"})
	rapid.Check(t, func(t *rapid.T) {
		text := strings.Join(rapid.SliceOfN(newPathGenerator(4, 6), 1, 3).Draw(t, "paths"), "\n")
		for i := range len(text) {
			mutation := mutations.Draw(t, "typo")
			checkArbitraryInput(t, text[:i]+mutation+text[i:])
			checkArbitraryInput(t, text[:i]+mutation+text[i+1:])
		}
	})
}

func FuzzSolve(f *testing.F) {
	for _, c := range listEdgeCases() {
		f.Add(c.input)
	}
	f.Fuzz(func(t *testing.T, input string) { checkArbitraryInput(t, input) })
}
