package grid

import (
	"fmt"
	"reflect"
	"strings"
	"unicode/utf8"

	"aoc/runner"
)

// Parse returns a grid with a row for each line of text. It pads shorter rows with spaces, accepts any
// line ending, and ignores a UTF-8 byte order mark and final empty lines. It panics on a character
// outside ASCII, which would occupy several cells.
func Parse(text string) *Grid[byte] {
	if strings.Contains(text, "\x00") {
		panic("grid.Parse: the text contains a NUL byte, as UTF-16 does: save the file as UTF-8")
	}
	text = strings.TrimPrefix(text, "\ufeff")
	text = strings.ReplaceAll(strings.ReplaceAll(text, "\r\n", "\n"), "\r", "\n")
	lines, width := runner.Lines(strings.TrimRight(text, "\n")), 0
	for _, line := range lines {
		width = max(width, len(line))
	}
	g := New[byte](width, len(lines))
	for y, line := range lines {
		row := g.Cells[y*width : (y+1)*width]
		for x := copy(row, line); x < width; x++ {
			row[x] = ' '
		}
		for x, cell := range row {
			if cell >= utf8.RuneSelf {
				panic(fmt.Sprintf("grid.Parse: %q at %v is not ASCII", []rune(line[x:])[0], Point{x, y}))
			}
		}
	}
	return g
}

// ParseDigits returns a grid of the numbers 0 to 9. It panics on any other character, or a short row.
func ParseDigits(text string) *Grid[int] {
	characters := Parse(text)
	return Generate(characters.Width, characters.Height, func(p Point) int {
		c := characters.At(p)
		if c < '0' || c > '9' {
			panic(fmt.Sprintf("grid.ParseDigits: %q at %v is not a digit", c, p))
		}
		return int(c - '0')
	})
}

// String returns the rows, separated by newlines. A byte or rune is a character, and a bool is # or
// a period. If any cell needs more than one character, the columns are aligned and separated by spaces.
func (g *Grid[T]) String() string { return formatRows(g.Width, g.Height, g.getCell) }

// getCell lets the functions below be compiled once, and not for each cell type on every save.
func (g *Grid[T]) getCell(index int) any { return g.Cells[index] }

func formatRows(width, height int, getCell func(index int) any) string {
	texts, cellWidth := make([]string, width*height), 1
	for i := range texts {
		texts[i] = formatCell(getCell(i))
		cellWidth = max(cellWidth, utf8.RuneCountInString(texts[i]))
	}
	separator := ""
	if cellWidth > 1 {
		separator = " "
		for i, text := range texts {
			texts[i] = fmt.Sprintf("%*s", cellWidth, text)
		}
	}
	rows := make([]string, height)
	for y := range rows {
		rows[y] = strings.Join(texts[y*width:(y+1)*width], separator)
	}
	return strings.Join(rows, "\n")
}

func formatCell(cell any) string {
	switch value := reflect.ValueOf(cell); {
	case value.Kind() == reflect.Bool && value.Bool():
		return "#"
	case value.Kind() == reflect.Bool:
		return "."
	case value.Kind() == reflect.Uint8 && value.Uint() >= ' ':
		return string(rune(value.Uint()))
	case value.Kind() == reflect.Int32 && value.Int() >= ' ':
		return string(rune(value.Int()))
	}
	return fmt.Sprint(cell)
}

// Draw draws each cell under aoc sim, as the last character of its text in [Grid.String].
// Otherwise it only tests a flag.
func (g *Grid[T]) Draw() {
	if runner.Drawing() {
		drawCells(g.Width, g.Height, g.getCell)
	}
}

//go:noinline // or each day would compile it again
func drawCells(width, height int, getCell func(index int) any) {
	for i := range width * height {
		glyph, _ := utf8.DecodeLastRuneInString(formatCell(getCell(i)))
		runner.Draw(i%width, i/width, glyph)
	}
}
