package example

import (
	"fmt"
	"strings"
	"testing"

	"github.com/PuerkitoBio/goquery"
)

const (
	numberInput = "120\n45\n7"
	gridInput   = "..#.\n#...\n.##."
	letterInput = "qwertzuiop"
)

// extractFromPage runs Extract on page, in which [[x]] is an emphasized value, `x` is code and "---" starts
// part 2. It formats each example as text=answer, with / for a newline and | between the parts.
func extractFromPage(t testing.TB, page, input string) string {
	var parts []Description
	for html := range strings.SplitSeq(page, "---") {
		html = strings.NewReplacer("[[", "<code><em>", "]]", "</em></code>").Replace(html)
		for strings.Contains(html, "`") {
			html = strings.Replace(strings.Replace(html, "`", "<code>", 1), "`", "</code>", 1)
		}
		doc, err := goquery.NewDocumentFromReader(strings.NewReader(html))
		if err != nil {
			t.Skip(err)
		}
		parts = append(parts, ParseDescription(doc.Selection))
	}
	var formattedParts []string
	for _, examples := range Extract(parts, input) {
		var pairs []string
		for _, e := range examples {
			pairs = append(pairs, fmt.Sprint(strings.ReplaceAll(strings.TrimSuffix(e.Text, "\n"), "\n", "/"), "=", e.Answer))
		}
		formattedParts = append(formattedParts, strings.Join(pairs, " "))
	}
	return strings.Join(formattedParts, "|")
}

const (
	firstBlock    = "<p>For example:<pre>1\n2\n</pre>"
	secondBlock   = "<p>Here is a larger example:<pre>30\n40\n50\n</pre>"
	finalQuestion = "<p><em>How many crates are left after `10` trips?</em>"
)

var extractTests = []struct{ name, page, input, expected string }{
	{"diagram is skipped", "<p>For example:<pre>[#]-[#]\n |\n</pre>" + firstBlock + "<p>That leaves [[3]]." + finalQuestion, numberInput, "1/2=3"},
	{"puzzle input unavailable", "<p>A crate:<pre>[#]\n</pre>" + firstBlock + "<p>That leaves [[3]]." + finalQuestion, "", "1/2=3"},
	{"no answer", firstBlock + "<p>Off they go." + finalQuestion, numberInput, "1/2="},
	{"no example", "<p>Each weighs [[3]]." + finalQuestion, numberInput, ""},
	{"each block has its answer", firstBlock + "<p>That leaves [[3]]." + secondBlock + "<p>Now [[120]]." + finalQuestion, numberInput, "1/2=3 30/40/50=120"},
	{"only the last block has an answer", firstBlock + secondBlock + "<p>Now [[120]]." + finalQuestion, numberInput, "30/40/50=120"},
	{"an answer before its block", firstBlock + "<p>That leaves [[3]]. For example, [[7]] stay here:<pre>3\n4</pre>" + finalQuestion, numberInput, "1/2=3 3/4=7"},
	{"references by ordinal and size", firstBlock + secondBlock + "<p>The larger example leaves [[120]]. The first example leaves [[3]]." + finalQuestion, numberInput, "1/2=3 30/40/50=120"},
	{"a later state", "<p>For example:<pre>#.\n..</pre><p>A day on:<pre>.#\n#.</pre><p>That is [[2]]." + finalQuestion, gridInput, "#./..=2"},
	{"a step with emphasis", "<p>For example:<pre>#.\n..</pre><p>Consider this move:<pre>.<em>#</em>\n..</pre><p>That is [[2]]." + finalQuestion, gridInput, "#./..=2"},
	{"an extended example", firstBlock + "<p>With the late ones:<pre>1\n2\n6</pre><p>That leaves [[9]]." + finalQuestion, numberInput, "1/2/6=9"},
	{"a trace", "<p>For example:<pre>At dawn:\n#.\n..\n\nAt dusk:\n.#\n..</pre><p>That is [[1]]." + finalQuestion, gridInput, "#./..=1"},
	{"an equation", firstBlock + "<p>Crate [[B]] wins: <code>9 - 2 = <em>7</em></code>." + finalQuestion, numberInput, "1/2=7"},
	{"an emphasized equation", firstBlock + "<p>So [[9 - 2 = 7]]." + finalQuestion, numberInput, "1/2=7"},
	{"a word that resembles an equation", firstBlock + "<p>It reads [[1-1=0]].<p>What does it read?", numberInput, "1/2=1-1=0"},
	{"a row of numbers", firstBlock + "<p>That leaves [[3]], in the row [[1 2]]." + finalQuestion, numberInput, "1/2=3"},
	{"only the factors", firstBlock + "<p>There are [[4]] red and [[5]] blue.<p>What is red multiplied by blue?", numberInput, "1/2="},
	{"an unemphasized answer", firstBlock + "<p>In this example, `3` are left after `10` trips, on the `2`nd day." + finalQuestion, numberInput, "1/2=3"},
	{"an unemphasized pair", firstBlock + "<p>The heavy ones are `1` and `2`." + finalQuestion, numberInput, "1/2="},
	{"an answer after the question", firstBlock + finalQuestion + " (In the example above, `1 + 2 = 3`.)", numberInput, "1/2=3"},
	{"a line in a sentence", "<p>For example, take the label `abba`.<p>It scores `4`." + finalQuestion, letterInput, "abba=4"},
	{"a list", "<p>For example:<ul><li>`ab` scores `2` (not `3`).<li>`abc` scores [[5]] in `2` goes.</ul>" + finalQuestion, letterInput, "ab=2 abc=5"},
	{"a long list", "<p>For example:<ul><li>`a`: `1`<li>`b`: `2`<li>`c`: `3`<li>`d`: `4`<li>`e`: `5`</ul>" + finalQuestion, letterInput, "a=1 b=2 c=3 d=4"},
	{"a list of lines", "<p>For example:<ul><li>`1` is light.<li>`20` is heavy.</ul><p>That leaves `21`." + finalQuestion, numberInput, "1/20=21"},
	{"a list of steps", firstBlock + "<p>For example:<ul><li>`1` goes to `4`.</ul><p>That leaves [[3]]." + finalQuestion, numberInput, "1/2=3"},
	{"a line wrapped after separators", "<p>For example:<pre>1-3,10-14,\n30-39,\n7-8</pre><p>That leaves [[3]]." + finalQuestion, "5-9,20-31", "1-3,10-14,30-39,7-8=3"},
	{"a line wrapped at spaces", "<p>For example:<pre>R1, L2,\n  L3</pre><p>That leaves [[3]]." + finalQuestion, "L5, R9", "R1, L2, L3=3"},
	{"a line that the text calls wrapped", "<p>For example:<pre>abcd\nefg</pre><p>(The line is wrapped here.) It scores [[3]]." + finalQuestion, letterInput, "abcdefg=3"},
	{"a trace of one line", "<p>For example:<pre>1,2,3\n2,3,1</pre><p>That leaves [[3]] wrapped gifts." + finalQuestion, "7,8,9", "1,2,3=3"},
	{"separators in a multiline input", "<p>For example:<pre>1,\n2</pre><p>That leaves [[3]]." + finalQuestion, "7,\n8,\n9", "1,/2=3"},
	{"an announced example with a new character class", "<p>For example:<pre>ab>cd\ncd>ef</pre><p>So [[2]]." + finalQuestion + "---<p>For example:<pre>1b>cd\ncd>2f</pre><p>So [[6]]." + finalQuestion, "qw>er\nty>ui", "ab>cd/cd>ef=2|1b>cd/cd>2f=6"},
	{"an unannounced block with a new character class", "<p>For example:<pre>ab>cd\ncd>ef</pre><p>Suppose that we mark it:<pre>1b>cd\ncd>2f</pre><p>So [[6]]." + finalQuestion, "qw>er\nty>ui", "ab>cd/cd>ef=6"},
	{"a repeated block", "<p>For example:<pre>..\n.#</pre><p>With the start:<pre><em>#</em>.\n.#</pre><p>Take the first example:<pre>#.\n.#</pre><p>That is [[2]]." + finalQuestion, gridInput, "#./.#=2"},
	{"part 2 reuses the last example", firstBlock + secondBlock + "<p>Now [[120]]." + finalQuestion + "---<p>The example above gives [[6]]." + finalQuestion, numberInput, "30/40/50=120|30/40/50=6"},
	{"part 2 adds an example", firstBlock + "<p>So [[3]]." + finalQuestion + "---<p>Again [[2]]." + secondBlock + "<p>Now [[6]]." + finalQuestion, numberInput, "1/2=3|1/2=2 30/40/50=6"},
	{"part 2 has no example", firstBlock + "<p>So [[3]]." + finalQuestion + "---<p>Make [[500]] trips." + finalQuestion, numberInput, "1/2=3|"},
}

func TestExtract(t *testing.T) {
	for _, p := range extractTests {
		if got := extractFromPage(t, p.page, p.input); got != p.expected {
			t.Errorf("%s: got %q, expected %q", p.name, got, p.expected)
		}
	}
}

// A second fetch relies on this property to identify the examples that the first fetch stored.
func FuzzPart1IsIndependentOfPart2(f *testing.F) {
	for _, p := range extractTests {
		f.Add(p.page, p.input)
	}
	f.Fuzz(func(t *testing.T, page, input string) {
		part1, _, _ := strings.Cut(page, "---")
		if part1Only, both := extractFromPage(t, part1, input), extractFromPage(t, page, input); !strings.HasPrefix(both+"|", part1Only+"|") {
			t.Errorf("got %q for part 1 only, but %q with part 2", part1Only, both)
		}
	})
}
