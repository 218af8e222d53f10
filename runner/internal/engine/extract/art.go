package extract

import (
	"errors"
	"slices"
	"strings"

	"aoc/runner/internal/puzzle"
)

// minArtHeight is the height of the smallest block letters.
const minArtHeight = 6

// cutArt returns the ASCII art at the start of rows and its height, or height 0 if there is none. A
// label may precede its first row.
func cutArt(rows []string) (label, art string, height int) {
	colon := strings.LastIndexByte(rows[0], ':') + 1
	label, first := rows[0][:colon], rows[0][colon:]
	if stamp := timestampRE.FindString(rows[0]); len(stamp) > colon {
		label, first = stamp, rows[0][len(stamp):]
	}
	// The digits 0 and 1 are pixels too, but a short row of them, or one beside
	// rows of other pixels, is a number.
	pixels := strings.TrimSpace(first)
	if !puzzle.IsPixelRow(pixels) || len(pixels) < 3 && hasDigit(pixels) {
		return "", "", 0
	}
	height = 1
	for height < len(rows) && puzzle.IsPixelRow(rows[height]) && hasDigit(rows[height]) == hasDigit(pixels) {
		height++
	}
	if height < minArtHeight {
		return "", "", 0
	}
	if label != "" {
		first = strings.TrimPrefix(first, " ")
	}
	return label, alignArt(first, rows[1:height]), height
}

// alignArt joins the rows of ASCII art. Println or TrimSpace may have shifted the first row, so it
// uses the indentation that decodes to letters, if there is one.
func alignArt(first string, rest []string) string {
	const maxIndent = 4 // of the top of a J, with pixels two characters wide
	margin := len(rest[0])
	for _, row := range rest {
		margin = min(margin, len(row)-len(strings.TrimLeft(row, " ")))
	}
	below := "\n" + strings.Join(rest, "\n")
	for indent := range maxIndent + 1 {
		art := strings.Repeat(" ", margin+indent) + strings.TrimLeft(first, " ") + below
		if _, ok := puzzle.ReadLetters(art); ok {
			return art
		}
	}
	return first + below
}

// parseArt classifies ASCII art. Art that decodes to no letters may be a grid printed for debugging,
// so it is a value only if hasLabel is set.
func parseArt(art string, hasLabel bool) line {
	_, hasLetters := puzzle.ReadLetters(art)
	l := line{kind: kindUnknown, text: art, value: art, isArt: true, hasLetters: hasLetters}
	if hasLetters || hasLabel && strings.Count(art, "\n")+1 == minArtHeight {
		l.kind = kindBare
	}
	return l
}

// applyArt reconciles answers with the block letters in lines. A part that prints ASCII art often also
// returns and prints a placeholder 0.
func (o Output) applyArt(answers answerLines, lines []line) (answerLines, error) {
	for _, l := range slices.Backward(lines) {
		if !l.hasLetters {
			continue
		}
		part := min(puzzle.InferPart(l.value), o.PartCount)
		isDrawn := func(answer line) bool { return puzzle.NormalizeAnswer(answer.value) == puzzle.NormalizeAnswer(l.value) }
		if slices.ContainsFunc(answers[:], isDrawn) || o.Part != 0 && o.Part != part {
			return answers, nil
		}
		if answer := answers[part-1].value; answer != "" && answer != "0" {
			return answers, errors.New("the block letters differ from the printed answer")
		}
		answers[part-1] = l
		return answers, nil
	}
	if answers[1].value == "0" && slices.ContainsFunc(lines, func(l line) bool { return l.isArt }) {
		return answers, errors.New("cannot determine whether the answer to part 2 is 0 or ASCII art without recognizable letters")
	}
	return answers, nil
}
