package puzzle

import (
	"slices"
	"strings"
	"sync"
)

// The characters that solutions use as pixels.
const (
	litPixels  = "#█▓■Xx*@O1⬜"
	darkPixels = ". ·░_0⬛"
)

// ReadLetters recognizes the letters in art. It returns false unless every lit pixel belongs to a
// known glyph.
func ReadLetters(art string) (string, bool) {
	columns, height := parseColumns(art)
	font, ok := fonts[height]
	if !ok {
		return "", false
	}
	columns = halveWidth(columns)
	var text strings.Builder
	glyphs := glyphsByHeight()[height]
	for len(columns) > 0 {
		if columns[0] == 0 {
			columns = columns[1:]
			continue
		}
		i := slices.IndexFunc(glyphs, func(g glyph) bool { return g.isPrefixOf(columns) })
		if i < 0 {
			return "", false
		}
		text.WriteByte(font.letters[i])
		columns = columns[len(glyphs[i]):]
	}
	return text.String(), true
}

// IsPixelRow reports whether line is not empty and contains only pixel characters.
func IsPixelRow(line string) bool {
	return line != "" && strings.Trim(line, litPixels+darkPixels) == ""
}

// InferPart returns the part that art answers. Puzzles have used the 10-row font only in part 1,
// and the 6-row font only in part 2.
func InferPart(art string) int {
	if _, height := parseColumns(art); height == 10 {
		return 1
	}
	return 2
}

// NormalizeAnswer returns the form in which answers are compared and recorded: the letters of
// recognized ASCII art, and otherwise answer without surrounding newlines.
func NormalizeAnswer(answer string) string {
	if text, ok := ReadLetters(answer); ok {
		return text
	}
	return strings.Trim(answer, "\n")
}

// halveWidth converts art with two columns per pixel to one column per pixel, and returns other art
// unchanged. This is unambiguous because no glyph consists of equal column pairs.
func halveWidth(columns []uint16) (narrow []uint16) {
	for pair := range slices.Chunk(columns, 2) {
		if pair[0] != pair[len(pair)-1] {
			return columns
		}
		narrow = append(narrow, pair[0])
	}
	return narrow
}

// A glyph contains one bitmask per column of a letter. Bit y is set if row y is lit.
type glyph []uint16

// isPrefixOf reports whether columns starts with g, followed by a dark column or the end. Only Y is
// five columns wide and fills its cell, so only Y may touch the next letter.
func (g glyph) isPrefixOf(columns []uint16) bool {
	return len(columns) >= len(g) && slices.Equal(columns[:len(g)], g) &&
		(len(columns) == len(g) || columns[len(g)] == 0 || len(g) == 5)
}

// parseColumns converts art to column bitmasks, ignoring leading and trailing dark rows. height is
// 0 if art contains a character that is not a pixel.
func parseColumns(art string) (columns []uint16, height int) {
	lines := strings.Split(art, "\n")
	isDark := func(line string) bool { return strings.Trim(line, darkPixels) == "" }
	for len(lines) > 0 && isDark(lines[0]) {
		lines = lines[1:]
	}
	for len(lines) > 0 && isDark(lines[len(lines)-1]) {
		lines = lines[:len(lines)-1]
	}
	for y, line := range lines {
		for x, pixel := range []rune(line) {
			if x == len(columns) {
				columns = append(columns, 0)
			}
			if strings.ContainsRune(litPixels, pixel) {
				columns[x] |= 1 << y
			} else if !strings.ContainsRune(darkPixels, pixel) {
				return nil, 0
			}
		}
	}
	return columns, len(lines)
}

// A font is the ASCII art of its letters, separated by one dark column.
type font struct{ letters, art string }

// fonts contains the letters known to occur in puzzles, keyed by height.
var fonts = map[int]font{
	6: {"ABCEFGHIJKLOPRSUYZ", `
.##..###...##..####.####..##..#..#.###...##.#..#.#.....##..###..###...###.#..#.#...#.####
#..#.#..#.#..#.#....#....#..#.#..#..#.....#.#.#..#....#..#.#..#.#..#.#....#..#.#...#....#
#..#.###..#....###..###..#....####..#.....#.##...#....#..#.#..#.#..#.#....#..#..#.#....#.
####.#..#.#....#....#....#.##.#..#..#.....#.#.#..#....#..#.###..###...##..#..#...#....#..
#..#.#..#.#..#.#....#....#..#.#..#..#..#..#.#.#..#....#..#.#....#.#.....#.#..#...#...#...
#..#.###...##..####.#.....###.#..#.###..##..#..#.####..##..#....#..#.###...##....#...####`},
	10: {"ABCEFGHJKLNPRXZ", `
..##...#####...####..######.######..####..#....#....###.#....#.#......#....#.#####..#####..#....#.######
.#..#..#....#.#....#.#......#......#....#.#....#.....#..#...#..#......##...#.#....#.#....#.#....#......#
#....#.#....#.#......#......#......#......#....#.....#..#..#...#......##...#.#....#.#....#..#..#.......#
#....#.#....#.#......#......#......#......#....#.....#..#.#....#......#.#..#.#....#.#....#..#..#......#.
#....#.#####..#......#####..#####..#......######.....#..##.....#......#.#..#.#####..#####....##......#..
######.#....#.#......#......#......#..###.#....#.....#..##.....#......#..#.#.#......#..#.....##.....#...
#....#.#....#.#......#......#......#....#.#....#.....#..#.#....#......#..#.#.#......#...#...#..#...#....
#....#.#....#.#......#......#......#....#.#....#.#...#..#..#...#......#...##.#......#...#...#..#..#.....
#....#.#....#.#....#.#......#......#...##.#....#.#...#..#...#..#......#...##.#......#....#.#....#.#.....
#....#.#####...####..######.#.......###.#.#....#..###...#....#.######.#....#.#......#....#.#....#.######`},
}

// glyphsByHeight caches the glyphs of each font, because a program may print thousands of images.
var glyphsByHeight = sync.OnceValue(func() map[int][]glyph {
	glyphs := map[int][]glyph{}
	for height, f := range fonts {
		glyphs[height] = f.splitGlyphs()
	}
	return glyphs
})

// splitGlyphs splits f.art at its dark columns. The result is parallel to f.letters.
func (f font) splitGlyphs() []glyph {
	columns, _ := parseColumns(f.art)
	glyphs := []glyph{nil}
	for _, column := range columns {
		if column == 0 {
			glyphs = append(glyphs, nil)
		} else {
			glyphs[len(glyphs)-1] = append(glyphs[len(glyphs)-1], column)
		}
	}
	return glyphs
}
