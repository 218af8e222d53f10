package puzzle

import (
	"strings"
	"testing"
)

func TestReadLettersRecognizesEveryGlyph(t *testing.T) {
	for _, f := range fonts {
		for _, style := range []*strings.Replacer{strings.NewReplacer(), strings.NewReplacer("#", "█", ".", " "), strings.NewReplacer("#", "##", ".", "  ")} {
			if got, ok := ReadLetters(style.Replace(f.art) + "\n\n"); !ok || got != f.letters {
				t.Errorf("got %q, expected %q", got, f.letters)
			}
		}
	}
}

func TestReadLettersAcceptsYWithoutSpacing(t *testing.T) {
	got := NormalizeAnswer("#...##\n#...##\n.#.#.#\n..#..#\n..#..#\n..#..####")
	if got != "YL" {
		t.Errorf("got %q", got)
	}
}

func TestReadLettersRejectsFlippedPixel(t *testing.T) {
	for _, f := range fonts {
		for i, pixel := range f.art {
			flipped := map[rune]string{'#': ".", '.': "#"}[pixel]
			if flipped == "" {
				continue
			}
			if got, ok := ReadLetters(f.art[:i] + flipped + f.art[i+1:]); ok {
				t.Errorf("pixel %d flipped reads as %q", i, got)
			}
		}
	}
}

func TestNormalizeAnswerKeepsOtherText(t *testing.T) {
	for _, answer := range []string{"", "007", "1", " a ", "1\n0\n1\n1\n0\n1", "a\nb\nc\nd\ne\nf"} {
		if got := NormalizeAnswer(answer); got != answer {
			t.Errorf("%q became %q", answer, got)
		}
	}
}
