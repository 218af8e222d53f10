// Package scan parses and validates the input of day 14. Both solutions use it, so they reject the
// same inputs with the same errors.
//
// Each line is a path of rock, such as "498,4 -> 498,6 -> 496,6". A single point is one cell of
// rock. Blank lines are ignored.
package scan

import (
	"errors"
	"strconv"
	"strings"
	"unicode/utf8"

	"aoc/runner"
)

// MaxX and MaxY are the largest valid coordinates. MaxY bounds the memory of a cave: 75 MB at three
// bits per cell, and 200 MB at one byte per cell.
const (
	MaxX = 1_000_000
	MaxY = 10_000
)

// A Point is a vertex of a path.
type Point struct{ X, Y int }

// Validate returns the first error in input, or nil.
func Validate(input string) error {
	pointCount := 0
	for i, text := range runner.Lines(input) {
		path, err := ParsePath(text, i+1, nil)
		if err != nil {
			return err
		}
		pointCount += len(path)
	}
	if pointCount == 0 {
		return NewEmptyError()
	}
	return nil
}

// NewEmptyError returns the error for an input that contains no path.
func NewEmptyError() error {
	return errors.New("the input is empty: expected paths of rock such as 498,4 -> 498,6")
}

// ParsePath parses one line of input; lineNumber is used in errors. The result reuses the storage
// of buffer if its capacity is sufficient.
func ParsePath(text string, lineNumber int, buffer []Point) ([]Point, error) {
	l := lineParser{text, lineNumber}
	start := l.skipSpaces(0)
	if start == len(text) {
		return nil, nil
	}
	path := buffer[:0]
	for {
		to, end, err := l.parsePoint(start)
		if err != nil {
			return nil, err
		}
		if len(path) > 0 {
			if from := path[len(path)-1]; from.X != to.X && from.Y != to.Y {
				return nil, runner.Errorf(lineNumber, start+1, "the segment from %d,%d to %d,%d is diagonal", from.X, from.Y, to.X, to.Y)
			}
		}
		path = append(path, to)
		if strings.HasPrefix(text[end:], " -> ") { // fast path for the standard spacing
			start = l.skipSpaces(end + len(" -> "))
			continue
		}
		end = l.skipSpaces(end)
		if end == len(text) {
			return path, nil
		}
		if !strings.HasPrefix(text[end:], "->") {
			return nil, l.newSyntaxError(`"->"`, end)
		}
		start = l.skipSpaces(end + len("->"))
	}
}

// A lineParser parses one line of input. Its methods take a byte offset into text.
type lineParser struct {
	text       string
	lineNumber int
}

// parsePoint parses "x,y" at start and returns the offset after it.
func (l lineParser) parsePoint(start int) (p Point, end int, err error) {
	x, comma := l.parseDigits(start)
	if comma == start || x > MaxX {
		return p, 0, l.newCoordinateError("x", MaxX, start)
	}
	if comma == len(l.text) || l.text[comma] != ',' {
		return p, 0, l.newSyntaxError(`","`, comma)
	}
	y, end := l.parseDigits(comma + 1)
	if end == comma+1 || y > MaxY {
		return p, 0, l.newCoordinateError("y", MaxY, comma+1)
	}
	return Point{x, y}, end, nil
}

// parseDigits parses the decimal number at i. It stops once n exceeds MaxX, so n cannot overflow.
func (l lineParser) parseDigits(i int) (n, end int) {
	for ; i < len(l.text) && l.text[i]-'0' <= 9 && n <= MaxX; i++ {
		n = n*10 + int(l.text[i]-'0')
	}
	return n, i
}

func (l lineParser) skipSpaces(i int) int {
	for i < len(l.text) && (l.text[i] == ' ' || l.text[i] == '\t') {
		i++
	}
	return i
}

// newCoordinateError returns the error for a missing or out-of-range coordinate at offset i.
func (l lineParser) newCoordinateError(name string, limit, i int) error {
	start := i
	if strings.HasPrefix(l.text[i:], "-") {
		start++
	}
	if _, end := l.parseDigits(start); end == start {
		return l.newSyntaxError("a number", i)
	}
	return runner.Errorf(l.lineNumber, i+1, "%s must be from 0 to %d", name, limit)
}

func (l lineParser) newSyntaxError(expected string, i int) error {
	found := "the end of the line"
	if l.skipSpaces(i) < len(l.text) {
		r, _ := utf8.DecodeRuneInString(l.text[i:])
		found = strconv.Quote(string(r))
	}
	return runner.Errorf(l.lineNumber, i+1, "expected %s, found %s", expected, found)
}
