// Package notes parses and validates the input of day 22.
package notes

import (
	"errors"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"aoc/days/2022/22/board"
	"aoc/runner"
)

// The limits of the input.
const (
	MaxTiles = 6_000_000 // a cube of side 1,000
	MaxSteps = 1_000_000_000
)

// The characters of the input.
const (
	Digits     = "0123456789"
	Turns      = "LR"
	Whitespace = " \t" // ignored at the end of a line
)

// Notes is the parsed input.
type Notes struct {
	Board *board.Board
	Path  string // numbers and turns, in any order
}

// Parse reads a board, a blank line and a path.
func Parse(input string) (Notes, error) {
	lines := runner.Lines(input)
	for i := range lines {
		lines[i] = strings.TrimRight(lines[i], Whitespace)
	}

	top := skipBlankLines(lines, 0)
	if top == len(lines) {
		return Notes{}, errors.New("the input is empty: expected a board, a blank line and a path")
	}
	bottom := top
	for bottom < len(lines) && lines[bottom] != "" {
		bottom++
	}
	b, err := parseBoard(lines[top:bottom], top+1)
	if err != nil {
		return Notes{}, err
	}

	path := skipBlankLines(lines, bottom)
	if path == len(lines) {
		return Notes{}, runner.Errorf(bottom, len(lines[bottom-1])+1, "the path is missing: expected a blank line and a path such as 10R5L5 after the board")
	}
	if err := checkPath(lines[path], path+1); err != nil {
		return Notes{}, err
	}
	if extra := skipBlankLines(lines, path+1); extra < len(lines) {
		return Notes{}, runner.Errorf(extra+1, countLeadingSpace(lines[extra])+1, "expected nothing after the path, which is one line")
	}
	return Notes{b, strings.TrimLeft(lines[path], Whitespace)}, nil
}

func parseBoard(rows []string, firstLine int) (*board.Board, error) {
	b := &board.Board{Rows: rows, FirstLine: firstLine, SquareSide: 1}
	for y, row := range rows {
		if err := checkRow(row, firstLine+y); err != nil {
			return nil, err
		}
		b.TileCount += len(row) - strings.Count(row, " ")
		if b.TileCount > MaxTiles {
			return nil, runner.Errorf(firstLine+y, len(row), "the board has more than %d tiles", MaxTiles)
		}
	}
	return b, CheckTopRow(b)
}

func checkRow(row string, line int) error {
	rest := strings.TrimLeft(row, " .#")
	x := len(row) - len(rest)
	switch {
	case rest == "":
		return nil
	case x == countLeadingSpace(row) && strings.Trim(rest, Digits+Turns) == "":
		return runner.Errorf(line, x+1, "expected a board and a blank line before the path")
	}
	return runner.Errorf(line, x+1, `unknown tile %q: expected ".", "#" or a space`, getFirstRune(rest))
}

// CheckTopRow returns an error if the top row of b has a missing indent or no open tile.
func CheckTopRow(b *board.Board) error {
	if missing := findMissingIndent(b); missing > 0 {
		return runner.Errorf(b.FirstLine, 1, "the first line has lost its indent: the board folds into a cube with %d more spaces here", missing)
	}
	if b.FindStart().X < 0 {
		return runner.Errorf(b.FirstLine, b.MeasureIndent(0)+1, "the top row has no open tile to start on")
	}
	return nil
}

// findMissingIndent returns the number of leading spaces that were trimmed from the first row, as
// pasting often does, or 0. Part 1 would return a wrong answer for such a board. It is detected as
// a board that folds only when its first row is aligned with the second.
func findMissingIndent(b *board.Board) int {
	if len(b.Rows) < 2 {
		return 0
	}
	missing := b.MeasureIndent(1) - b.MeasureIndent(0)
	if missing <= 0 || b.CanFold() {
		return 0
	}
	indented := board.Board{Rows: slices.Clone(b.Rows), TileCount: b.TileCount, SquareSide: 1}
	indented.Rows[0] = strings.Repeat(" ", missing) + b.Rows[0]
	if !indented.CanFold() {
		return 0
	}
	return missing
}

func checkPath(text string, line int) error {
	for rest := text[countLeadingSpace(text):]; rest != ""; {
		column := len(text) - len(rest) + 1
		digitCount := len(rest) - len(strings.TrimLeft(rest, Digits))
		switch {
		case digitCount > 0:
			if steps, err := strconv.Atoi(rest[:digitCount]); err != nil || steps > MaxSteps {
				return runner.Errorf(line, column, "a move may have at most %d steps", MaxSteps)
			}
			rest = rest[digitCount:]
		case strings.Contains(Turns, rest[:1]):
			rest = rest[1:]
		default:
			return runner.Errorf(line, column, `unknown turn %q: expected "L", "R" or a number`, getFirstRune(rest))
		}
	}
	return nil
}

// skipBlankLines returns the index of the first non-empty line at or after i, or len(lines).
func skipBlankLines(lines []string, i int) int {
	for i < len(lines) && lines[i] == "" {
		i++
	}
	return i
}

// countLeadingSpace returns the number of spaces and tabs at the start of text.
func countLeadingSpace(text string) int { return len(text) - len(strings.TrimLeft(text, Whitespace)) }

func getFirstRune(text string) string {
	_, size := utf8.DecodeRuneInString(text)
	return text[:size]
}
