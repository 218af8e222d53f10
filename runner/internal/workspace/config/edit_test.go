package config

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"testing"

	"pgregory.net/rapid"

	"aoc/runner/internal/puzzle"
)

func init() {
	_ = flag.Set("rapid.seed", "1")
	_ = flag.Set("rapid.nofailfile", "true")
}

// newCaseEdit returns an edit that sets the answers, guesses and hash of the case c.
func newCaseEdit(date puzzle.Date, c Case) func(*Document) error {
	return func(doc *Document) error {
		entry := doc.GetCase(date, c.Name)
		entry.Answers, entry.Guess, entry.Hash = c.Answers, c.Guess, c.Hash
		doc.SetCase(date, entry)
		return nil
	}
}

func TestEditChangesOnlyTargetEntry(t *testing.T) {
	const newEntry = "days:\n  2022/04:\n    cases:\n      a: {part1: 1, part2: \"6,1\"}\n"
	for before, after := range map[string]string{
		"":       newEntry,
		"# mine": "# mine\n" + newEntry,
		strings.TrimSuffix(wrapInCase("\ntext: |\n  #."), "\n"): wrapInCase("\ntext: |\n  #.\npart1: 1\npart2: \"6,1\""),
		wrapInCase("\ntext: |\n  #.\n    "):                     wrapInCase("\ntext: |\n  #.\n    \npart1: 1\npart2: \"6,1\""),
		wrapInCase("\ntext: |+\n  #.\n"):                        wrapInCase("\ntext: |+\n  #.\n\npart1: 1\npart2: \"6,1\""),
		wrapInCase(` {text: "é\" #\\"} # it's "c"`):             wrapInCase(` {text: "é\" #\\", part1: 1, part2: "6,1"} # it's "c"`),
		"days: {}":                             newEntry,
		"version: 1\r\n\r\n# end\r\n":          strings.ReplaceAll("version: 1\n"+newEntry+"\n# end\n", "\n", "\r\n"),
		wrapInCase(" {part2: 9}   # sure"):     wrapInCase(` {part1: 1, part2: "6,1"}   # sure`),
		wrapInCase(" {guess: {part1: 1}}"):     wrapInCase(` {part1: 1, part2: "6,1"}`),
		wrapInCase("\npart1: 5 # a\n# b"):      wrapInCase("\npart1: 1 # a\npart2: \"6,1\"\n# b"),
		wrapInCase("\ntext: |\n  #.\n  ##"):    wrapInCase("\ntext: |\n  #.\n  ##\npart1: 1\npart2: \"6,1\""),
		wrapInCase("\npart1: |\n  #.\n  ##"):   wrapInCase("\npart1: 1\npart2: \"6,1\""),
		wrapInCase(" {text: 'a #b', # c\n  }"): wrapInCase(` {text: 'a #b', part1: 1, part2: "6,1"} # c`),
	} {
		got, err := editText([]byte(before), newCaseEdit(day, Case{Name: "a", Answers: Answers{"1", "6,1"}}))
		if string(got) != after || err != nil {
			t.Errorf("%s\nbecame (%v)\n%s\nexpected\n%s", before, err, got, after)
		}
	}
}

// layouts are source files in different YAML styles. Each @ may be replaced by a comment.
var layouts = []string{
	"@\nversion: 1 @\n\ndays: @\n  @\n  2022/4: @\n    cases: @\n      a: {part1: 1} @\n\n      @\n      b: @\n        part2: 2 @\n        guess: @\n          part1: 3 @\n@\n  2022/09: @\n@\n",
	"---\ndays:\n    2022/09: {cases: {b: {text: \"#\", hash: x}}} @\n    @\n    2022/04:\n        cases:\n            a:\n                text: |\n                    #.\n\n                    # \n            @\ntimeout: 1s @\n...\n",
	"@\n{days: { @\n  2022/04: {cases: {a: , @\n  b: {part1: x}}}}} @\n@\n",
	"@\n",
}

func TestEditPreservesValuesAndComments(t *testing.T) {
	answer := rapid.OneOf(rapid.Just(""), rapid.StringMatching(`[0-9a-z#~,:{'" \t\n.é-]{1,6}`)).
		Filter(func(s string) bool { return s == strings.Trim(s, "\n") })
	rapid.Check(t, func(t *rapid.T) {
		var comments []string
		text := regexp.MustCompile("@").ReplaceAllStringFunc(rapid.SampledFrom(layouts).Draw(t, "layout"), func(string) string {
			if !rapid.Bool().Draw(t, "comment") {
				return ""
			}
			comments = append(comments, fmt.Sprintf("# comment %d.", len(comments)))
			return comments[len(comments)-1]
		})
		data := []byte(text)
		for range 6 {
			date := puzzle.Date{Year: 2022, Day: rapid.SampledFrom([]int{1, 4, 9, 25}).Draw(t, "day")}
			c := Case{Name: rapid.SampledFrom([]string{"a", "b", "two words", "010"}).Draw(t, "name"), Hash: answer.Draw(t, "hash")}
			for i := range 2 {
				c.Answers[i], c.Guess[i] = answer.Draw(t, "answer"), answer.Draw(t, "guess")
			}
			next, err := editText(data, newCaseEdit(date, c))
			if err != nil {
				t.Fatalf("%v:\n%s", err, data)
			}
			data = next
			doc, err := parseDocument(data)
			if got := doc.File.GetCase(date, c.Name); err != nil || got.Answers != c.Answers || got.Guess != c.Guess || got.Hash != c.Hash {
				t.Fatalf("got %+v, %v from\n%s", got, err, data)
			}
		}
		for _, comment := range comments {
			if strings.Count(string(data), comment) != 1 {
				t.Fatalf("%q does not occur exactly once in\n%s", comment, data)
			}
		}
	})
}

// TestEditHandlesLargeFiles uses sizes at which a quadratic algorithm takes minutes.
func TestEditHandlesLargeFiles(t *testing.T) {
	var cases strings.Builder
	for i := range 30_000 {
		fmt.Fprintf(&cases, `é%d: {text: "x"}, `, i)
	}
	for name, text := range map[string]string{
		"a quoted grid": wrapInCase(` {text: "` + strings.Repeat(" #", 200_000) + `"} # kept`),
		"a block":       wrapInCase("\npart1: | # kept" + strings.Repeat("\n  . # #", 50_000)),
		"one line":      "days: {2022/4: {cases: {" + cases.String() + "}}} # kept",
	} {
		got, err := editText([]byte(text), newCaseEdit(day, Case{Name: "a", Answers: Answers{"1"}}))
		if err != nil || !strings.Contains(string(got), "part1: 1") || !strings.HasSuffix(string(got), " # kept\n") {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func TestConcurrentEditsAreAllApplied(t *testing.T) {
	root := t.TempDir()
	var writers sync.WaitGroup
	for d := 1; d <= 25; d++ {
		writers.Go(func() {
			if err := Edit(root, newCaseEdit(puzzle.Date{Year: 2022, Day: d}, Case{Name: "a", Answers: Answers{"1"}})); err != nil {
				t.Error(err)
			}
		})
	}
	writers.Wait()
	data, _ := os.ReadFile(filepath.Join(root, FileName))
	if doc, err := parseDocument(data); err != nil || len(doc.Days) != 25 {
		t.Fatalf("%v:\n%s", err, data)
	}
}

func FuzzEdit(f *testing.F) {
	for _, layout := range layouts {
		f.Add(strings.ReplaceAll(layout, "@", "# c"))
	}
	f.Fuzz(func(t *testing.T, text string) {
		data, err := editText([]byte(text), newCaseEdit(day, Case{Name: "a", Answers: Answers{"1"}}))
		if err != nil {
			return
		}
		if doc, err := parseDocument(data); err != nil || doc.File.GetCase(day, "a").Answers.Get(1) != "1" {
			t.Fatalf("%v:\n%s", err, data)
		}
	})
}
