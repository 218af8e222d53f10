package config

import (
	"strings"
	"testing"

	"aoc/runner/internal/puzzle"
)

var day = puzzle.Date{Year: 2022, Day: 4}

// wrapInCase returns a document with lines under the case "a" of day, whose key is on line 4.
func wrapInCase(lines string) string {
	return "days:\n  2022/4:\n    cases:\n      a:" + strings.ReplaceAll(lines, "\n", "\n        ") + "\n"
}

func TestParseKeepsAnswersAsText(t *testing.T) {
	for text, expected := range map[string]string{
		"007": "007", "1e5": "1e5", "no": "no", "null": "null", "~": "~", "1.90": "1.90", "0x1F": "0x1F",
		"123456789012345678901234567890": "123456789012345678901234567890",
		"6,1":                            "6,1",
		"24 # checked":                   "24",
		`"#..#"`:                         "#..#",
		"|\n  #..#\n  .##.\n# a comment": "#..#\n.##.",
		"|2\n   #\n  ##":                 " #\n##",
	} {
		doc, err := parseDocument([]byte(wrapInCase("\npart1: " + text)))
		if err != nil {
			t.Errorf("%q: %v", text, err)
		} else if got := doc.File.GetCase(day, "a").Answers.Get(1); got != expected {
			t.Errorf("%q: got %q, expected %q", text, got, expected)
		}
	}
}

func TestParseReportsErrors(t *testing.T) {
	for text, expected := range map[string]string{
		"version:\u00a01\ndays:":                  ":1: this line has a no-break space",
		wrapInCase("\npart1: “6”"):                ":5: this line has a no-break space or a curly quote",
		"```yaml\ndays:\n```":                     ":1: ``` is Markdown",
		wrapInCase("\ntext: Guard #10 begins"):    ":5: text: the text from # on",
		wrapInCase("\ntext: \"1\n  2\""):          ":5: text runs over several lines",
		wrapInCase("\ntext: 'it''s\n  2'"):        ":5: text runs over several lines",
		"timeout: 30":                             `:1: timeout: "30" is not a valid duration`,
		"timeout: # for each part":                ":1: timeout has no value",
		"memory: #8GiB":                           ":1: memory has no value",
		wrapInCase("\npart1: # to come"):          ":5: part1 has no value",
		wrapInCase(" {part1: , text: '#'}"):       ":4: part1 has no value",
		"memory: 8":                               `:1: memory: "8" is not a size`,
		"inputs: ~":                               ":1: inputs is empty",
		"inputs: ~ada/inputs":                     ":1: inputs: only ~/",
		"inputs: in/{year}":                       ":1: inputs takes no fields",
		"colours:":                                `:1: unknown key "colours". Valid here: version`,
		"Days:":                                   `:1: unknown key "Days": did you mean "days"`,
		"novel: 1\nversion: 2":                    ":2: this aoc reads version 1",
		"days:\n\t2022/04:":                       ":2: this line is indented with a tab",
		"days:\n  2022/4:\n  2022/04:":            ":3: 2022/04 is the day 2022/04 a second time",
		"days:\n  2022-04:":                       `:2: "2022-04" is not a day`,
		"days:\ndays:":                            `:2: "days" is a duplicate key`,
		"days: [2022/04]":                         ":1: expected keys and values",
		"version: 1\n---\ndays:":                  "a second document",
		"<<<<<<< HEAD\na: 1\n=======\nb: 2":       ":1: a merge conflict",
		"version: 1\rdays:":                       ":1: a line ends in something other",
		wrapInCase(" {part1: 6,1}"):               `:4: a comma ends a value between braces: put the value in quotes, as in "6,1"`,
		wrapInCase(" {part1:24}"):                 "a space after the colon",
		wrapInCase(" {part1: #..#}"):              ":4: a value that starts with #",
		wrapInCase(" {part3: 1}"):                 `:4: unknown key "part3"`,
		wrapInCase(" 24"):                         ":4: expected keys and values here, such as part1",
		wrapInCase("\npart1: #..#"):               ":5: part1: a value that starts with #",
		wrapInCase("\ntext: .. #.#"):              ":5: text: the text from # on",
		wrapInCase("\npart1:"):                    ":5: part1 has no value",
		wrapInCase("\npart1: ''"):                 ":5: part1 is empty",
		wrapInCase("\ntext: [1,2]"):               ":5: text must be text",
		wrapInCase("\ntext: 1\n  2"):              ":5: text runs over several lines",
		wrapInCase("\ntext: >\n  1\n  2"):         ":5: text: > joins lines",
		wrapInCase("\ntext: |\n   #\n  ##"):       ":5: text: the first row is indented more",
		wrapInCase("\npart1: &x 1\npart2: *x"):    ":5: anchors, aliases and tags",
		wrapInCase("\ntext: !a b"):                ":5: anchors, aliases and tags",
		"#" + strings.Repeat("x", maxSize):        "limit of 8 MiB",
		wrapInCase("\nparams: {row: 1, row: 2}"):  `:5: "row" is a duplicate key`,
		wrapInCase("\npart1: 1\n part2: 2\nx: {"): "not valid YAML",
	} {
		if _, err := parseDocument([]byte(text)); !IsError(err) || !strings.Contains(err.Error(), expected) {
			t.Errorf("%.80q:\n got %v\nexpected %s", text, err, expected)
		}
	}
}

func TestParseAcceptsEmptyDocuments(t *testing.T) {
	for _, text := range []string{"", "\n", "# only this", "---\n", "\xef\xbb\xbfdays:\r\n", "{}", "#" + strings.Repeat("x", maxSize-1)} {
		if doc, err := parseDocument([]byte(text)); err != nil || len(doc.Days) != 0 {
			t.Errorf("%.20q: %v", text, err)
		}
	}
}
