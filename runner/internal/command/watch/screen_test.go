package watch

import (
	"flag"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func init() {
	_ = flag.Set("rapid.seed", "1")
	_ = flag.Set("rapid.nofailfile", "true")
}

func TestLayOutScreenFitsAndKeepsHeaderAndFooter(t *testing.T) {
	line := rapid.StringMatching(`[a-z ]{0,150}`)
	rapid.Check(t, func(t *rapid.T) {
		width, height := rapid.IntRange(35, 120).Draw(t, "width"), rapid.IntRange(8, 50).Draw(t, "height")
		blocks := rapid.SliceOfN(rapid.Custom(func(t *rapid.T) block {
			b := block{line.Draw(t, "headline"), rapid.SliceOfN(line, 0, 20).Draw(t, "details"), &outputBuffer{}, rapid.Bool().Draw(t, "passed")}
			_, _ = b.output.Write([]byte(strings.Join(rapid.SliceOfN(line, 0, 40).Draw(t, "output"), "\n")))
			return b
		}), 0, 20).Draw(t, "blocks")
		var headlines []string
		for _, b := range blocks {
			headlines = append(headlines, b.headline)
		}
		lines := layOutScreen([]string{"keys"}, blocks, []string{"status"}, width, height)
		if countScreenLines(width, lines...) > height || lines[0] != "keys" || lines[len(lines)-1] != "status" {
			t.Fatalf("got %q", lines)
		}
		for _, headline := range headlines {
			if countScreenLines(width, headlines...) <= height-2 && !slices.Contains(lines, headline) {
				t.Fatalf("%q is not in %q", headline, lines)
			}
		}
	})
}

func TestSanitizeLineKeepsOnlyColors(t *testing.T) {
	for output, expected := range map[string]string{
		"\x1b[2J\x1b[Hgrid": "grid",
		"\x1b[31mred":       "\x1b[31mred\x1b[m",
		"10%\r20%":          "20%",
		"\x1b]0;title\a":    "?]0;title?",
		"0123456789abc":     "012345678…",
	} {
		if got := sanitizeLine([]byte(output), 10); got != expected {
			t.Errorf("%q: got %q, expected %q", output, got, expected)
		}
	}
}
