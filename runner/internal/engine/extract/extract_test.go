package extract

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"gopkg.in/yaml.v3"

	"aoc/runner/internal/puzzle"
	"aoc/runner/internal/workspace/config"
)

const (
	shortCH     = " ##  #  #\n#  # #  #\n#    ####\n#    #  #\n#  # #  #\n ##  #  #\n"
	tallL       = "#.....\n#.....\n#.....\n#.....\n#.....\n#.....\n#.....\n#.....\n#.....\n######\n"
	grid        = "#.#\n.#.\n#.#\n.#.\n#.#\n.#.\n"
	timestamp   = "2022/12/14 06:01:02 "
	errorResult = "error"
)

var longOutput = strings.Repeat("7\n", fullyParsedLineCount+10)

// Each expected value is the two answers, separated by "|".
var answerTests = []struct {
	Output
	expected string
}{
	// Bare values.
	{Output{}, "|"},
	{Output{Stdout: "24\n93\n"}, "24|93"},
	{Output{Stdout: "24\r\n-93"}, "24|-93"},
	{Output{Stdout: "24 93\n"}, "24|93"},
	{Output{Stdout: "24\n"}, errorResult},
	{Output{Stdout: "24\n", AtPart1: true}, "24|"},
	{Output{Stdout: "24\n", Recorded: config.Answers{"24", "93"}}, "24|"},
	{Output{Stdout: "93\n", Recorded: config.Answers{"24", "93"}}, "|93"},
	{Output{Stdout: "Answer: 7\n", Recorded: config.Answers{"24", "93"}}, errorResult},
	{Output{Stdout: "93\n", Part: 2}, "|93"},
	{Output{Stdout: "24\n93\n", Part: 2}, "24|93"},
	{Output{Stdout: "CMZ\nabcdef\n"}, "CMZ|abcdef"},
	{Output{Stdout: "6,1\nco,de,ka\n"}, "6,1|co,de,ka"},
	{Output{Stdout: "2=-1=-\n", PartCount: 1}, "2=-1=-|"},
	{Output{Stdout: "\x1b[32m24\x1b[0m\n10%\r20%\r93\n"}, "24|93"},
	{Output{Stdout: "24\n93\n", Part: 1}, errorResult},
	{Output{Stdout: "24\n93\n", PartCount: 1}, errorResult},
	{Output{Stdout: "1\n24\n93\n"}, errorResult},
	{Output{Stdout: "24\nDone\n"}, errorResult},
	{Output{Stdout: "24\nfalse\n"}, errorResult},
	{Output{Stdout: "1.5e+06\n"}, errorResult},

	// Labels.
	{Output{Stdout: "Part 2: 93\nPart 1: 24\n"}, "24|93"},
	{Output{Stdout: "part1 = 24\npart2=-93\n"}, "24|-93"},
	{Output{Stdout: "Part One - CMZ\nPart Two -> abc\n"}, "CMZ|abc"},
	{Output{Stdout: "p1 24\np2 93\n"}, "24|93"},
	{Output{Stdout: "[Part A] 24\n[Part B] 93\n"}, "24|93"},
	{Output{Stdout: "Part 1: 6,1, Part 2: 93\n"}, "6,1|93"},
	{Output{Stdout: "1: 24\n2: 93\n"}, "24|93"},
	{Output{Stdout: "1: 24\n2: 93\n3: 7\n"}, errorResult},
	{Output{Stdout: "Answer 1: 2\nAnswer 2: 1\n"}, "2|1"},
	{Output{Stdout: "The answer to part one is 24.\nSecond star: \"abc\"\n"}, "24|abc"},
	{Output{Stdout: "2022 Day 14, part 1 result: 24\nday14b: 93\n"}, "24|93"},
	{Output{Stdout: "*** Part 1: 24 ***\n"}, "24|"},
	{Output{Stdout: "Part 1: there are 24 grains\nPart 2: after 80 days: 93\n"}, "24|93"},
	{Output{Stdout: "Part 1: 24\nPart 2: not solved yet\n"}, "24|"},
	{Output{Stdout: "Part 1: 24\nPart 2: 0\n", PartCount: 1}, "24|"},
	{Output{Stdout: "Part 1 (example): 7\nPart 1: 24\n"}, "24|"},
	{Output{Stdout: "Result is 24\n", Part: 1}, "24|"},
	{Output{Stdout: "Answer 2\n", Part: 1}, "2|"},
	{Output{Stdout: "Solution: abc\n", Part: 2}, "|abc"},
	{Output{Stdout: "Distance: 24\nSimilarity score is 93\n"}, "24|93"},
	{Output{Stdout: "Final score 93\n", Part: 2}, "|93"},
	{Output{Stdout: "Found 24 grains.\nFound 93 grains.\n"}, "24|93"},
	{Output{Stdout: "There are 24 grains\nWith a floor: 93\n"}, "24|93"},
	{Output{Stdout: "Found 24 grains.\nFound 93 grains.\n", Part: 2}, errorResult},
	{Output{Stdout: "Final score: 93\n"}, errorResult},
	{Output{Stdout: "Solution found\n"}, errorResult},
	{Output{Stdout: "the count was 24 when the loop was found\n", Part: 1}, "24|"},
	{Output{Stdout: "Part 1: 7\nPart 1: 24\n"}, errorResult},
	{Output{Stdout: "Output: 7\nOutput: 24\n"}, errorResult},
	{Output{Stdout: "Round 1: 7\nRound 2: 24\n"}, errorResult},
	{Output{Stdout: "Part 1: 93\n", Part: 2}, errorResult},
	{Output{Stdout: "Part 1: x=3 y=4\n"}, errorResult},
	{Output{Stdout: "Total: 24\nResult: 93\n"}, errorResult},
	{Output{Stdout: "24 (part 1)\n93 (part 2)\n"}, errorResult},

	// Headings.
	{Output{Stdout: "--- Part 1 ---\n24\n\n=== Part 2 ===\n93\n"}, "24|93"},
	{Output{Stdout: "Part 1\nAnswer: 24\nPart 2\nAnswer:\n93\n"}, "24|93"},
	{Output{Stdout: "Running part 2\nOutput: 93\n"}, "|93"},
	{Output{Stdout: "Grains:\n24\nGrains on the floor:\n93\n"}, "24|93"},
	{Output{Stdout: "Results:\n24\n93\n"}, "24|93"},
	{Output{Stdout: "Part 1\n7\n24\n"}, errorResult},
	{Output{Stdout: "24\nPart 1 done\n93\nPart 2 done\n"}, errorResult},

	// Titles and durations.
	{Output{Stdout: "--2022 day 14 solution--\npart1:  24\n60.2µs\npart2:  93\n1m3.5s\n"}, "24|93"},
	{Output{Stdout: "Advent of Code 2022\n--- Day 14: Some Title ---\n=====\n24\n93\n"}, "24|93"},
	{Output{Stdout: "AoC2022\n7\naocxyz\n"}, "7|aocxyz"},
	{Output{Stdout: "Day 25: 2=-1=-\n", PartCount: 1}, "2=-1=-|"},
	{Output{Stdout: "24\nPart 1 took 3ms\n93\nPart 2: 0.25 seconds\ntotal time: 4ms\n"}, "24|93"},
	{Output{Stdout: "Part 1: abc (took 3ms)\nPart 2 [1.5s]: 93\n"}, "abc|93"},
	{Output{Stdout: "Part 1: 24 in 3ms\nPart 2: 93\tTime: 4 ms\nPart 2: solved in 4ms\n"}, "24|93"},
	{Output{Stdout: "CMZ 3ms\nabc (4ms)\nfinished in 7ms\n"}, "CMZ|abc"},
	{Output{Stdout: "Points: 24\nPart 1 done in 3ms\nAt: (9,3)\nAnswer: 93\nPart 2 done in 4ms\n"}, "24|93"},
	{Output{Stdout: "Part 2 took 3ms\nAnswer: 93\nPart 1 took 4ms\nAnswer: 24\n"}, "24|93"},
	{Output{Stdout: "24\n93\nPart 1 took 3ms\nPart 2 took 4ms\n"}, "24|93"},
	{Output{Stdout: "parsing 3ms\n24\n"}, errorResult},
	{Output{Stdout: "Total: 24\nElapsed: 3\n"}, errorResult},

	// Logs.
	{Output{Stderr: timestamp + "24\n" + timestamp + "93\n"}, "24|93"},
	{Output{Stderr: timestamp + "main.go:12: Part 1: 24\n" + timestamp + "INFO part 2 answer=93\n"}, "24|93"},
	{Output{Stdout: "24\n93\n", Stderr: "Running part 1\nvisited: 7\n"}, "24|93"},
	{Output{Stdout: "7\n", Stderr: timestamp + "Part 1: 24\n"}, "24|"},

	// Debug output and errors.
	{Output{Stdout: "7\n[1 2]\nPart 1: 24\ncannot move\n8\nPart 2: 93\nPart 2: 93\n"}, "24|93"},
	{Output{Stdout: "step 1\nstep 2\n" + grid + "Answer: 24\n", Part: 1}, "24|"},
	{Output{Stdout: longOutput + "Part 1: 24\n" + longOutput + "Part 2: 93\n"}, "24|93"},
	{Output{Stdout: longOutput + "Part 1: 7\n" + longOutput + "Part 1: 24\n"}, errorResult},
	{Output{Stdout: "Working...\n24\nmap[a:1 b:2]\n[3 4]\n93\n"}, "24|93"},
	{Output{Stdout: "[7]\n" + strings.Repeat("[7]\n", fullyParsedLineCount) + "7\n" + strings.Repeat("[7]\n", fullyParsedLineCount) + "24\n93\n"}, errorResult},
	{Output{Stdout: "Working...\n24\n"}, errorResult},
	{Output{Stdout: "Working...\nFound 93 grains.\n", Part: 2}, "|93"},
	{Output{Stdout: "lines: 100\n24\n"}, errorResult},
	{Output{Stdout: "24\nPart 1 visited 100 nodes\n"}, errorResult},
	{Output{Stdout: "Could not open file day14.input\n"}, errorResult},
	{Output{Stdout: "Unknown opcode 7\n", Part: 1}, errorResult},
	{Output{Stdout: "Part 1: 0\n", Stderr: "open input.txt: no such file or directory\n"}, errorResult},

	// Truncated output.
	{Output{Stdout: "Part 1: 24\n", Truncated: [2]bool{true, false}}, errorResult},
	{Output{Stdout: "24\n", Pattern: `\d+`, Truncated: [2]bool{true, false}}, errorResult},
	{Output{Stderr: "Part 1: 24\n", Truncated: [2]bool{false, true}}, errorResult},
	{Output{Stdout: "Part 1: 24\n", Stderr: "Part 2: 9", Truncated: [2]bool{false, true}}, "24|"},

	// ASCII art.
	{Output{Stdout: "11\n" + shortCH}, "11|CH"},
	{Output{Stdout: shortCH + "110\n"}, "110|CH"},
	{Output{Stdout: tallL + "3\n"}, "L|3"},
	{Output{Stdout: shortCH}, "|CH"},
	{Output{Stdout: strings.TrimSpace(shortCH), Part: 2}, "|CH"},
	{Output{Stdout: strings.NewReplacer("#", "██", " ", "  ").Replace(shortCH), Part: 1}, "CH|"},
	{Output{Stdout: "Part 1: 24\n" + strings.ReplaceAll(shortCH, "#", "x")}, "24|CH"},
	{Output{Stdout: "Part 1: 24\nPart 2:\n " + shortCH}, "24|CH"},
	{Output{Stdout: "Part 1: 24\n" + shortCH + "Part 2: 0\n"}, "24|CH"},
	{Output{Stdout: shortCH + "\nOutput:  " + shortCH, Part: 2}, "|CH"},
	{Output{Stdout: shortCH + "Output: 24\n", Part: 1}, "24|"},
	{Output{Stderr: timestamp + shortCH, Part: 2}, "|CH"},
	{Output{Stdout: "Part 2:\n" + grid}, "|" + strings.TrimSpace(grid)},
	{Output{Stdout: "24\n" + grid}, errorResult},
	{Output{Stdout: grid + "Output: 0\n", Part: 2}, errorResult},
	{Output{Stdout: "Part 1: 24\n" + shortCH + "Part 2: 93\n"}, errorResult},

	// Patterns.
	{Output{Stdout: "7\nx 24\nx 93 \n", Pattern: `^x (.*)`}, "24|93"},
	{Output{Stdout: "x\n", Stderr: "93\n", Pattern: `\d+`, Part: 2}, "|93"},
	{Output{Stdout: "24\n\n93\n", Pattern: `.*`}, "24|93"},
	{Output{Stdout: "b 93\na 24\n", Pattern: `a (?P<part1>\d+)|b (?P<part2>\d+)`}, "24|93"},
	{Output{Stdout: "93\n", Pattern: `(?P<part2>\d+)`}, "|93"},
	{Output{Stdout: "x\n" + shortCH, Pattern: `(?s)x\n(.*)`}, "CH|"},
	{Output{Stdout: "1\n2\n3\n", Pattern: `\d`}, errorResult},
	{Output{Stdout: "1\n2\n", Pattern: `(?P<part1>\d)`}, errorResult},
	{Output{Stdout: "24\n", Pattern: `x`}, errorResult},
	{Output{Stdout: "24\n", Pattern: `(`}, errorResult},
}

func formatAnswers(o Output) (string, error) {
	if o.PartCount == 0 {
		o.PartCount = 2
	}
	result, err := ReadAnswers(o)
	if err != nil {
		return errorResult, err
	}
	return puzzle.NormalizeAnswer(result.Answers[0]) + "|" + puzzle.NormalizeAnswer(result.Answers[1]), nil
}

func TestReadAnswers(t *testing.T) {
	for _, test := range answerTests {
		if actual, err := formatAnswers(test.Output); actual != test.expected {
			t.Errorf("%#v\ngot %q, expected %q: %v", test.Output, actual, test.expected, err)
		}
	}
}

func TestValuesFromOneLoopAreReadOnlyIfTheirOrderIsFixed(t *testing.T) {
	for body, expected := range map[string]string{
		`for { if a { fmt.Println(x) }; if b { fmt.Println(y) } }`:                      errorResult,
		`for range n { if a { log.Print(x) }; for { if b { fmt.Printf("%d\n", y) } } }`: errorResult,
		`for { if a { fmt.Println(x) }; if b { fmt.Println(y); return } }`:              "24|93",
		`for { if a { fmt.Println(x) }; for { if b { fmt.Println(y); break } } }`:       errorResult,
		`for { if a { fmt.Println(x) }; if b { fmt.Println(y); break } }`:               "24|93",
		`for { if a { fmt.Println(x) } }; fmt.Println(y)`:                               "24|93",
		`for { if a { fmt.Println(x); fmt.Println(y) } }`:                               "24|93",
		`for { if a { fmt.Println("bad line", x) }; fmt.Println(y) }`:                   "24|93",
	} {
		path := filepath.Join(t.TempDir(), "main.go")
		if err := os.WriteFile(path, []byte("package main\nfunc main() {"+body+"}"), 0o644); err != nil {
			t.Fatal(err)
		}
		if actual, err := formatAnswers(Output{Stdout: "24\n93\n", SourceFiles: []string{path}}); actual != expected {
			t.Errorf("%s\ngot %q, expected %q: %v", body, actual, expected, err)
		}
	}
}

// parseSuggestedPattern returns the pattern suggested in err, decoded as YAML.
func parseSuggestedPattern(t *testing.T, err error) string {
	t.Helper()
	_, line, ok := strings.Cut(err.Error(), "aoc.yaml:\n  answer: ")
	var pattern string
	if err := yaml.Unmarshal([]byte(line), &pattern); ok && err != nil {
		t.Fatalf("%s: %v", line, err)
	}
	return pattern
}

func TestSuggestedPatternMatchesOutputOfOtherInput(t *testing.T) {
	for _, test := range []struct{ stdout, other, expected string }{
		{"Output: 7\nOutput: 8\n", "Output: 24\nOutput: 93\n", "24|93"},
		{"1\n2\n7\n8\n", "1\n24\n93\n", "24|93"},
		{"Part 1: 1\nPart 2: 2\nPart 1: 7\nPart 2: 8\n", "Part 1: 1\nPart 2: 2\nPart 1: 24\nPart 2: 93\n", "24|93"},
		{"68923 (elf #225)\n", "22 (elf #7)\n", "22|"},
		{"Most: 22 (elf #225)\nTop three: 90 (elves 1 2 3)\n", "Most: 24 (elf #7)\nTop three: 93 (elves 4 5 6)\n", "24|93"},
		{"Low: 7; high: 8\n", "Low: -24; high: 93\n", "-24|93"},
		{"It's (about) 7 long.\n", "It's (about) 24 long.\n", "24|"},
		{"Step 1\nRoot 3: abc\nWeight: 8\n", "Root 45: xyz\nWeight: 93\n", "xyz|93"},
		{"Step 1 of 2\n7\n" + shortCH, "24\n" + shortCH, "24|CH"},
	} {
		_, err := formatAnswers(Output{Stdout: test.stdout})
		if err == nil {
			t.Fatalf("%q was read", test.stdout)
		}
		if actual, _ := formatAnswers(Output{Stdout: test.other, Pattern: parseSuggestedPattern(t, err)}); actual != test.expected {
			t.Errorf("got %q, expected %q, after: %v", actual, test.expected, err)
		}
	}
}

func TestErrorIncludesEndOfOutput(t *testing.T) {
	_, err := formatAnswers(Output{Stdout: strings.Repeat("step\n", 1000) + "Output: 7\nOutput: 8\n"})
	expected := "several different values are labelled as the answer:\n  (994 earlier lines omitted)\n" +
		strings.Repeat("  | step\n", 6) + "  | Output: 7\n  | Output: 8\n" +
		"If part 1 is 7 and part 2 is 8, add this setting to the day in aoc.yaml:\n  answer: '^Output: (-?\\d+)$'"
	if err == nil || err.Error() != expected {
		t.Errorf("got %v", err)
	}
}

func FuzzReadAnswers(f *testing.F) {
	for _, test := range answerTests {
		if len(test.Stdout) < len(longOutput) {
			f.Add(test.Stdout, test.Stderr, uint8(test.Part), test.PartCount == 1)
		}
	}
	f.Fuzz(func(t *testing.T, stdout, stderr string, part uint8, lastDay bool) {
		o := Output{Stdout: stdout, Stderr: stderr, Part: int(part % 3), PartCount: 2}
		if lastDay {
			o.PartCount = 1
		}
		result, err := ReadAnswers(o)
		if err == nil {
			checkAnswersWerePrinted(t, o, result.Answers)
			return
		}
		if o.Pattern = parseSuggestedPattern(t, err); o.Pattern != "" {
			if _, again := ReadAnswers(o); again != nil {
				t.Errorf("%v\nled to %v", err, again)
			}
		}
	})
}

func checkAnswersWerePrinted(t *testing.T, o Output, answers config.Answers) {
	t.Helper()
	for _, answer := range answers {
		for _, word := range strings.Fields(answer) {
			if !strings.Contains(stripControlSequences(o.Stdout+"\n"+o.Stderr), word) {
				t.Errorf("%q was not printed", answer)
			}
		}
	}
}

func BenchmarkLongOutput(b *testing.B) {
	for name, unit := range map[string]string{"numbers": "7\n", "prose": "visiting 3,4 at depth 5\n", "line": "part 1 ", "grid": "#.#..#\n", "grids": grid + "\n"} {
		o := Output{Stdout: strings.Repeat(unit, 4<<20/len(unit)) + "\nPart 2: 93\n", PartCount: 2}
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				_, _ = ReadAnswers(o)
			}
		})
	}
}

func TestInferredFlags(t *testing.T) {
	neither, first, second, both := [2]bool{}, [2]bool{true, false}, [2]bool{false, true}, [2]bool{true, true}
	for _, test := range []struct {
		output   Output
		expected [2]bool
	}{
		{Output{Stdout: "Day 14\n24\n3ms\nCMZ\n"}, neither},
		{Output{Stdout: "24 93\n"}, neither},
		{Output{Stdout: "24\n93\n", Stderr: "visited 7\n"}, neither},
		{Output{Stdout: "step 7\nPart 1: 24\n[1 2]\nThe answer to part two is abc.\n"}, neither},
		{Output{Stdout: "--- Part 1 ---\n24\n--- Part 2 ---\n93\n"}, neither},
		{Output{Stdout: "step 7\nOutput: 93\n", Part: 2}, neither},
		{Output{Stdout: "Found 24 grains\n", Pattern: `\d+`}, neither},
		{Output{Stdout: "Sum: 24\n" + shortCH}, first},
		{Output{Stdout: "Part 1: CMZ in 12 moves\n"}, first},
		{Output{Stdout: "Nodes visited in part 1: 7\n"}, first},
		{Output{Stdout: "Part 1: 8\nSolving part 2 with 8 workers\n"}, second},
		{Output{Stdout: "Loaded 1000 lines\nSum: 24\n"}, both},
		{Output{Stdout: "Working...\n24\n93\n"}, both},
		{Output{Stdout: "solving\n24\n"}, both},
		{Output{Stdout: "24\n93\n", Truncated: second}, both},
	} {
		test.output.PartCount = 2
		if result, err := ReadAnswers(test.output); err != nil || result.Inferred != test.expected {
			t.Errorf("%q: got %v and error %v, expected %v", test.output.Stdout, result.Inferred, err, test.expected)
		}
	}
}

func TestEachSuggestionShowsItsValues(t *testing.T) {
	_, err := formatAnswers(Output{Stdout: "93\n"})
	for _, expected := range []string{"If part 1 is 93, ", "If part 2 is 93, "} {
		if err == nil || !strings.Contains(err.Error(), expected) {
			t.Errorf("got error %v, expected it to contain %q", err, expected)
		}
	}
}

func TestOrderCheckSurvivesParseErrors(t *testing.T) {
	const (
		genericMethod = "func (l list) Map[T any]() {}\n"
		fixedOrder    = "func main() { fmt.Println(a); fmt.Println(b) }"
		variableOrder = "func main() { for { if x { fmt.Println(a) }; if y { fmt.Println(b) } } }"
	)
	for code, expectError := range map[string]bool{
		genericMethod + fixedOrder:    false,
		genericMethod + variableOrder: true,
		"enum e {}\n" + fixedOrder:    true,
	} {
		path := filepath.Join(t.TempDir(), "main.go")
		if err := os.WriteFile(path, []byte("package main\n"+code), 0o644); err != nil {
			t.Fatal(err)
		}
		if _, err := ReadAnswers(Output{Stdout: "24\n93\n", PartCount: 2, SourceFiles: []string{path}}); (err != nil) != expectError {
			t.Errorf("%s\ngot error %v, expected an error: %v", code, err, expectError)
		}
	}
}
