package site

import (
	"testing"
	"time"

	"aoc/runner/internal/puzzle"
	"aoc/runner/internal/workspace"
)

const pagePrefix = `<div class="user"></div><article class="day-desc">`

func TestParsePuzzlePageResolvesLinks(t *testing.T) {
	for article, expected := range map[string]string{
		`<a href="5">x</a>`:                     "[x](https://adventofcode.com/2019/day/5)",
		`<a href="9/input">x</a>`:               "[x](https://adventofcode.com/2019/day/9/input)",
		`<a href="#part2">x</a>`:                "[x](https://adventofcode.com/2019/day/9#part2)",
		`<a href="/2018/day/3">x</a>`:           "[x](https://adventofcode.com/2018/day/3)",
		`<a href="https://example.com/a">x</a>`: "[x](https://example.com/a)",
		`See <code><a href="5">x</a></code>.`:   "See [`x`](https://adventofcode.com/2019/day/5).",
	} {
		parts, err := parsePuzzlePage([]byte(pagePrefix+article), puzzle.Date{Year: 2019, Day: 9})
		if err != nil {
			t.Fatal(err)
		}
		if got := parts[0].Markdown; got != expected {
			t.Errorf("%s: got %s, expected %s", article, got, expected)
		}
	}
}

func FuzzParsePuzzlePage(f *testing.F) {
	f.Add(`<h2>--- Day 1 ---</h2><p>For example:</p><pre><code>1</code></pre><code><em>2</em></code></article><p>Your puzzle answer was <code>3</code>`)
	f.Add(`</article><article class="day-desc"></article><article class="day-desc"><em><code>`)
	f.Fuzz(func(t *testing.T, article string) {
		parts, err := parsePuzzlePage([]byte(pagePrefix+article), puzzle.Date{Year: 2020, Day: 1})
		if err == nil && (len(parts) < 1 || len(parts) > 2) {
			t.Fatalf("got %d parts, expected 1 or 2", len(parts))
		}
	})
}

func TestParseSubmitResultParsesLockout(t *testing.T) {
	for message, expected := range map[string]time.Duration{
		"You gave an answer too recently. You have 16s left to wait.":             16 * time.Second,
		"You gave an answer too recently. You have 3m 30s left to wait.":          210 * time.Second,
		"That's not the right answer. Please wait one minute before trying again": time.Minute,
		"That's not the right answer; please wait 15 minutes before trying again": 15 * time.Minute,
	} {
		if got := parseSubmitResult([]byte("<main><article>" + message)).Lockout; got != expected {
			t.Errorf("%s: got %v, expected %v", message, got, expected)
		}
	}
}

func FuzzParseSubmitResult(f *testing.F) {
	f.Add("That's not the right answer; your answer is too low. Please wait 15 minutes before trying again.", "That's the right answer")
	f.Add("You gave an answer too recently. You have 16s left to wait.", ") That's the right answer (")
	f.Add("You gave an answer too recently. You have 99999999999h left to wait.", "")
	f.Fuzz(func(t *testing.T, message, answer string) {
		r := parseSubmitResult([]byte("<main><article>" + message + " (You guessed " + answer + ")"))
		if (r.Kind == Evaluated) != (r.Response != "") || r.Lockout < 0 || r.Response == workspace.Correct && r.Lockout != 0 {
			t.Fatalf("inconsistent result %+v", r)
		}
	})
}
