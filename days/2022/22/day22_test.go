package day22

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"aoc/days/2022/22/fast"
	"aoc/days/2022/22/notes"
	"aoc/runner"
)

const fixtureDir = "../../../fixtures/2022/22/"

var update = flag.Bool("update", false, "regenerate sample.txt")

// A solution returns both answers. If only part 2 fails, flat is still valid.
type solution func(input string) (flat, folded int64, err error)

var (
	plainSolution solution = solvePlain
	fastSolution  solution = fast.Solve
)

func solvePlain(input string) (flat, folded int64, err error) {
	n, err := notes.Parse(input)
	if err != nil {
		return 0, 0, err
	}
	folded, err = part2(n)
	return part1(n), folded, runner.InPart2(err)
}

// formatOutcome returns "part 1 | part 2", each an answer or an error, or only the error if both
// parts fail.
func (solve solution) formatOutcome(input string) string {
	flat, folded, err := solve(input)
	switch {
	case err == nil:
		return fmt.Sprint(flat, " | ", folded)
	case flat != 0: // a password is never 0
		return fmt.Sprint(flat, " | ", err)
	}
	return err.Error()
}

// checkSolutionsAgree returns the outcome for input, and fails t if the two solutions differ.
func checkSolutionsAgree(t rapid.TB, input string) string {
	t.Helper()
	got, expected := fastSolution.formatOutcome(input), plainSolution.formatOutcome(input)
	if got != expected {
		t.Fatalf("\n fast: %s\nplain: %s\nfor\n%.2000s", got, expected, input)
	}
	return got
}

func expectOutcome(t *testing.T, name, input, expected string) {
	t.Helper()
	if got := checkSolutionsAgree(t, input); got != expected {
		t.Errorf("%s:\n got %s\nexpected %s", name, got, expected)
	}
}

func readTestInput(t testing.TB, name string) string {
	t.Helper()
	text, err := os.ReadFile("testdata/" + name + ".txt")
	if err != nil {
		t.Fatal(err)
	}
	return strings.TrimRight(string(text), "\n")
}

const foldErrorPrefix = "the board does not fold into a cube: "

func listFileOutcomes() map[string]string {
	return map[string]string{
		"example":          "6032 | 5031",
		"off-right":        "1012 | 6018",
		"off-top":          "6015 | 7004",
		"off-bottom":       "1013 | 7010",
		"off-left":         "1026 | 6004",
		"wall-behind-wrap": "1015 | 7004",
		"wall-behind-seam": "1012 | 1024",
		"first-tile-wall":  "1016 | 1016",
		"two-digits":       "1020 | 1020",
		"not-a-cube":       "2009 | line 2, column 2: " + foldErrorPrefix + "this face lands on top of another",
		"bad-indent-lost":  "line 1, column 1: the first line has lost its indent: the board folds into a cube with 8 more spaces here",
		"bad-tile":         `line 2, column 10: unknown tile "X": expected ".", "#" or a space`,
		"bad-turn":         `line 14, column 3: unknown turn "U": expected "L", "R" or a number`,
		"bad-no-path":      "line 12, column 17: the path is missing: expected a blank line and a path such as 10R5L5 after the board",
	}
}

func TestFiles(t *testing.T) {
	for name, expected := range listFileOutcomes() {
		expectOutcome(t, name, readTestInput(t, name), expected)
	}
}

func TestWhitespaceIsIgnored(t *testing.T) {
	example := readTestInput(t, "example")
	var padded string
	for row := range strings.SplitSeq(example, "\n") {
		padded += fmt.Sprintf("%-20s\t\n", row)
	}
	expectOutcome(t, "padded", padded, "6032 | 5031")
	expectOutcome(t, "blank lines", "\n  \n"+strings.Replace(example, "\n\n", "\n\n \n\n", 1)+"\n \n\n", "6032 | 5031")
	expectOutcome(t, "indented, which moves the columns", indentLines(example, 3), "6044 | 5043")
}

func TestEdgeCases(t *testing.T) {
	const crossNet = " .\n....\n .\n\n"
	for _, c := range [][3]string{
		{"turns in a row", crossNet + "RRR1LL", "3009 | 2019"},
		{"only a turn", crossNet + "L", "1011 | 1011"},
		{"gap in a row", ".. ...\n\n3", "1008 | line 1, column 1: " + foldErrorPrefix + "its 5 tiles do not make six equal squares"},
		{"two pieces", "... ...\n\n0", "1004 | line 1, column 1: " + foldErrorPrefix + "its tiles are not six squares joined edge to edge"},
		{"thin face", "\n" + strings.Repeat(".", 24) + "\n\n0", "1004 | line 3, column 2: " + foldErrorPrefix + "a face of side 2 lacks a tile here"},
		{"cut across faces", "  ....\n  ....\n ...\n  ..\n ...\n....\n..\n..\n\n0", "1012 | line 3, column 2: " + foldErrorPrefix + "a face of side 2 has no room for this tile"},
		{"ragged, not trimmed", "..\n ..\n\n1", "1008 | line 1, column 1: " + foldErrorPrefix + "its 4 tiles do not make six equal squares"},
		{"empty", " \n", "the input is empty: expected a board, a blank line and a path"},
		{"no start", " ##\n ..\n\n1", "line 1, column 2: the top row has no open tile to start on"},
		{"no blank line", "..\n10R5", "line 2, column 1: expected a board and a blank line before the path"},
		{"tab", "\t..\n\n1", `line 1, column 1: unknown tile "\t": expected ".", "#" or a space`},
		{"wide character", "..…\n\n1", `line 1, column 3: unknown tile "…": expected ".", "#" or a space`},
		{"two paths", crossNet + "1\n 2", "line 6, column 2: expected nothing after the path, which is one line"},
		{"negative move", crossNet + "1R-2", `line 5, column 3: unknown turn "-": expected "L", "R" or a number`},
		{"longest move", crossNet + "1000000000", "1008 | 1008"},
		{"too long a move", crossNet + "1R1000000001", "line 5, column 3: a move may have at most 1000000000 steps"},
		{"int64 overflow", crossNet + "18446744073709551617", "line 5, column 1: a move may have at most 1000000000 steps"},
	} {
		expectOutcome(t, c[0], c[1], c[2])
	}
}

func TestPathErrorAtEveryOffset(t *testing.T) {
	for moves := range 10 {
		before := ".\n\n" + strings.Repeat("12R", moves)
		for _, after := range []string{"", "L", "L1R22L3"} {
			position := fmt.Sprint("line 3, column ", 3*moves+1, ": ")
			expectOutcome(t, "number", before+"1000000001"+after, position+"a move may have at most 1000000000 steps")
			expectOutcome(t, "turn", before+":"+after, position+`unknown turn ":": expected "L", "R" or a number`)
		}
	}
}

// Replacing any byte of a cached move must not produce a false cache hit.
func TestEveryByteInCachedMove(t *testing.T) {
	const crossNet, moves = " .\n....\n .\n\n", "L1R12L123R"
	for c := range 256 {
		replacement := string([]byte{byte(c)})
		for i := range len(moves) {
			checkSolutionsAgree(t, crossNet+moves+moves[:i]+replacement+moves[i+1:]+moves)
		}
		checkSolutionsAgree(t, crossNet+moves+strings.Repeat(replacement, 4)+moves)
	}
}

func TestEqualLengthRowsWithDifferentShapes(t *testing.T) {
	expectOutcome(t, "bad tile", " ...\n ...\n .x.\n\n1", `line 3, column 3: unknown tile "x": expected ".", "#" or a space`)
	expectOutcome(t, "line numbers", "..\n..\n..\n\nx", `line 5, column 1: unknown turn "x": expected "L", "R" or a number`)
	for _, rows := range []string{"...\n. .\n...", "...\n.. \n...", "...\n.\n.\n...", ". .\n. .\n...", "...\n ..\n..."} {
		checkSolutionsAgree(t, rows+"\n\n1R3L1R2L5")
	}
}

// Each board has MaxTiles tiles and each path has over a trillion steps, which is too slow for the
// plain variant.
func TestLargestBoards(t *testing.T) {
	laps := strings.Repeat("1000000000RR1000000000RR", 10_000)
	row := strings.Repeat(".", notes.MaxTiles)
	face := strings.Repeat(row[:1000]+"\n", 1000)
	cube := face + strings.Repeat(row[:4000]+"\n", 1000) + face
	for _, c := range [][3]string{
		{"one row", row + "\n\n" + laps + "999999999", "16001000 | "},
		{"one column", strings.Repeat(".\n", notes.MaxTiles) + "\nR" + laps + "999999999", "4000000005 | "},
		{"side 1000", cube + "\n" + laps + "999996007", "1032 | 1032"},
		{"one tile too many", cube + "#\n\n1", "line 3001, column 1: the board has more than 6000000 tiles"},
	} {
		if got := fastSolution.formatOutcome(c[1]); !strings.HasPrefix(got, c[2]) {
			t.Errorf("%s:\n got %s\nexpected %s", c[0], got, c[2])
		}
	}
}

func TestSample(t *testing.T) {
	const file = fixtureDir + "sample.txt"
	expected := generateSample() + "\n"
	if *update && os.WriteFile(file, []byte(expected), 0o644) != nil {
		t.Fatal("cannot write", file)
	}
	if saved, _ := os.ReadFile(file); string(saved) != expected {
		t.Error(file, "is missing or differs from the generated input; run with -update")
	}
	expectOutcome(t, "sample", generateSample(), "25446 | 125365")
}

func FuzzSolve(f *testing.F) {
	for name := range listFileOutcomes() {
		f.Add(readTestInput(f, name))
	}
	f.Add(" .\n....\n .\n\n1R12L123R1R12L123RL1000R7")
	f.Fuzz(func(t *testing.T, input string) {
		checkSolutionsAgree(t, input)
		checkAgainstReference(t, input)
		_, err := notes.Parse(input)
		if _, hasPosition := errors.AsType[*runner.InputError](err); err != nil && !hasPosition && strings.TrimSpace(input) != "" {
			t.Errorf("%q has no line and column", err)
		}
	})
}
