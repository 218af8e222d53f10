package example

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// inputFormat is the character class distribution of a text. Examples have the
// format of the puzzle input, whereas diagrams and traces rarely do.
type inputFormat struct {
	frequencies   map[rune]float64 // relative, by character class
	precedesSpace map[rune]bool    // the character classes that occur before a space
	isSingleLine  bool
}

func analyzeFormat(text string) inputFormat {
	f := inputFormat{frequencies: map[rune]float64{}, precedesSpace: map[rune]bool{}, isSingleLine: !strings.Contains(strings.TrimSpace(text), "\n")}
	total := 0.0
	var previous rune
	for _, c := range text {
		if c == ' ' {
			f.precedesSpace[classifyRune(previous)] = true
		}
		previous = c
		if !unicode.IsSpace(c) {
			f.frequencies[classifyRune(c)]++
			total++
		}
	}
	for class := range f.frequencies {
		f.frequencies[class] /= total
	}
	return f
}

// classifyRune returns '0' for a digit, 'a' or 'A' for a letter, and otherwise c.
func classifyRune(c rune) rune {
	switch {
	case unicode.IsDigit(c):
		return '0'
	case unicode.IsLower(c):
		return 'a'
	case unicode.IsUpper(c):
		return 'A'
	}
	return c
}

func (f inputFormat) isKnown() bool { return len(f.frequencies) > 0 }

// computeOverlap returns the total frequency in f of the character classes that also occur in other.
func (f inputFormat) computeOverlap(other inputFormat) (sum float64) {
	for class, frequency := range f.frequencies {
		if other.frequencies[class] > 0 {
			sum += frequency
		}
	}
	return sum
}

// matchesText reports whether text could be an input of format f. An example is short, so it may omit
// more character classes than it adds. If f is unknown, any text that is not blank matches.
func (f inputFormat) matchesText(text string) bool { return f.matchesOverlap(text, minOverlap) }

// The minimum fraction of a text that must be in character classes of the input. It is
// lower for a block that matches announcementPattern, which may use other labels.
const (
	minOverlap          = 0.95
	minAnnouncedOverlap = 0.6
)

func (f inputFormat) matchesOverlap(text string, minimum float64) bool {
	other := analyzeFormat(text)
	if !f.isKnown() {
		return other.isKnown()
	}
	return (other.isSingleLine || !f.isSingleLine) && other.computeOverlap(f) >= minimum && f.computeOverlap(other) >= 0.7
}

// matchesInlineText is matchesText with a minimum length, because short words
// and numbers in a sentence often match by chance.
func (f inputFormat) matchesInlineText(text string) bool {
	if numberPattern.MatchString(strings.TrimSpace(text)) {
		return f.isSingleLine && len(text) >= 5 && text[0] != ' ' && f.matchesText(text)
	}
	return len(text) >= 3 && f.matchesText(text)
}

// extractBlockInput returns the input in the code block of p, or "". If the block
// is a trace of the solution's steps, the input is its first line or section.
func (f inputFormat) extractBlockInput(p paragraph) string {
	text := f.unwrapBlock(p.block)
	firstLine, rest, _ := strings.Cut(text, "\n")
	isCaption := strings.HasSuffix(firstLine, ":") && f.frequencies[':'] == 0
	isQuoted := slices.ContainsFunc(p.getLastSentence().values, func(v value) bool { return v.text == firstLine })
	switch {
	case !f.isKnown():
	case isCaption:
		text, _, _ = strings.Cut(rest, "\n\n")
	case (f.isSingleLine || isQuoted) && f.matchesInlineText(firstLine):
		text = firstLine
	}
	minimum := minOverlap
	if announcementPattern.MatchString(p.getLastSentence().text) && !p.block.hasEmphasis {
		minimum = minAnnouncedOverlap
	}
	if !f.matchesOverlap(text, minimum) {
		return ""
	}
	return strings.Trim(text, "\n")
}

// unwrapBlock returns the text of b. If the input is one line, it joins the lines of a
// block that is marked as wrapped, or in which only the last line lacks a trailing comma.
func (f inputFormat) unwrapBlock(b codeBlock) string {
	text := strings.Trim(b.text, "\n")
	lines := strings.Split(text, "\n")
	firstComplete := slices.IndexFunc(lines, func(line string) bool { return !strings.HasSuffix(strings.TrimSpace(line), ",") })
	if !f.isKnown() || !f.isSingleLine || len(lines) == 1 || !b.isWrapped && firstComplete != len(lines)-1 {
		return text
	}
	var result strings.Builder
	for _, line := range lines {
		if last, _ := utf8.DecodeLastRuneInString(result.String()); f.precedesSpace[classifyRune(last)] {
			result.WriteByte(' ')
		}
		result.WriteString(strings.TrimSpace(line))
	}
	return result.String()
}
