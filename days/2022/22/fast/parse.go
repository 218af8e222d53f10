package fast

import (
	"math/bits"
	"strings"

	"aoc/days/2022/22/board"
	"aoc/days/2022/22/notes"
	"aoc/runner/intmath"
)

// parse is equivalent to [notes.Parse], with a fast path for regular boards. The fast path does not
// validate Path, because the walk does.
func parse(input string) (notes.Notes, error) {
	b, rest := parseRegularBoard(input)
	path := strings.Trim(rest, notes.Whitespace+"\n")
	if b == nil || path == "" || notes.CheckTopRow(b) != nil {
		return notes.Parse(input)
	}
	return notes.Notes{Board: b, Path: path}, nil
}

// parseRegularBoard parses input up to the first blank line and computes SquareSide. It returns nil
// unless every row is an indent followed by contiguous tiles.
func parseRegularBoard(input string) (b *board.Board, rest string) {
	rest = strings.TrimLeft(input, "\n")
	maxRows := min(strings.Count(rest, "\n"), notes.MaxTiles)
	b = &board.Board{Rows: make([]string, 0, maxRows), FirstLine: len(input) - len(rest) + 1}
	for {
		line, _, ended := strings.Cut(rest, "\n")
		row := strings.TrimRight(line, notes.Whitespace)
		if !ended || row == "" && len(b.Rows) == 0 {
			return nil, ""
		}
		if row == "" {
			return b, rest
		}

		// Counting tiles once per band of equally shaped rows is much faster than once per row.
		width := len(strings.TrimLeft(row, " "))
		indent, padding := row[:len(row)-width], line[len(row):]
		top := len(b.Rows)
		b.Rows = appendMatchingRows(b.Rows, rest, indent, width, padding)
		height := len(b.Rows) - top
		band := rest[:height*(len(line)+1)]
		rest = rest[len(band):]
		b.TileCount += width * height
		if countTiles(band) != width*height || b.TileCount > notes.MaxTiles {
			return nil, ""
		}
		b.SquareSide = intmath.GCD(b.SquareSide, height, len(indent), width)
	}
}

// appendMatchingRows appends the leading lines of text that have the given indent, width and
// padding to rows, without the padding.
func appendMatchingRows(rows []string, text, indent string, width int, padding string) []string {
	rowEnd := len(indent) + width
	lineEnd := rowEnd + len(padding)
	for len(text) > lineEnd && text[lineEnd] == '\n' {
		if indent != "" && text[:len(indent)] != indent || padding != "" && text[rowEnd:lineEnd] != padding {
			break
		}
		rows = append(rows, text[:rowEnd])
		text = text[lineEnd+1:]
	}
	return rows
}

// countTiles makes two passes with the vectorized strings.Count, which is much faster than one loop
// over the bytes.
func countTiles(text string) int {
	return strings.Count(text, string(board.Open)) + strings.Count(text, string(board.Wall))
}

// Sentinel values for the letter result of readMove.
const (
	endOfPath = iota
	invalidMove
)

// readMove parses and validates the first move of path: a number and a turn, such as 10R. The
// number is optional, and the last move has no turn.
func readMove(path string) (steps int, letter byte, length int) {
	var number int64
	for i := range len(path) {
		c := path[i]
		if c == 'L' || c == 'R' {
			return int(number), c, i + 1
		}
		number = 10*number + int64(c-'0')
		if c < '0' || c > '9' || number > notes.MaxSteps {
			return 0, invalidMove, i
		}
	}
	return int(number), endOfPath, len(path)
}

// A move is a step count and a turn, encoded for walkTables.
type move struct {
	text  uint32 // the cache key from peekMove
	steps uint16 // reduced by skipLaps
	turn  turn
	end   uint64 // 1<<steps, or 0 if steps >= 64
}

func newMove(steps int, letter byte, side int) move {
	m := move{steps: uint16(skipLaps(steps, side)), turn: turnLeft, end: 1 << steps}
	if letter == 'R' {
		m.turn = turnRight
	}
	return m
}

// skipLaps returns a smaller step count with the same destination. A straight walk has a period of
// one to four faces, flat or folded, so twelve faces are a multiple of every period. The first four
// faces are kept, because they contain any wall that blocks the walk.
func skipLaps(steps, side int) int {
	if steps <= 4*side {
		return steps
	}
	return 4*side + (steps-4*side)%(12*side)
}

// A moveCache stores parsed and validated moves; a typical path has only a hundred distinct ones.
// It is direct-mapped by the text of the move. An eviction only causes a move to be parsed again.
type moveCache [1 << slotBits]move

const (
	slotBits       = 10
	hashMultiplier = 0x72435263 // found by search: no collisions among moves of under 100 steps

	maxCachedLength = 4 // in bytes
)

func (c *moveCache) findSlot(text uint32) *move { return &c[text*hashMultiplier>>(32-slotBits)] }

// initSlots prevents a false hit on four NUL bytes, whose text equals that of an empty slot, by
// storing a text with a different hash in their slot.
func (c *moveCache) initSlots() { c.findSlot(0).text = 1 }

// addMove caches m, the first length bytes of path, and reports whether it is cacheable.
func (c *moveCache) addMove(m move, path string, length int) bool {
	if length > maxCachedLength || !canPeekMove(path) {
		return false
	}
	m.text, _ = peekMove(path)
	*c.findSlot(m.text) = m
	return true
}

func canPeekMove(path string) bool { return len(path) > maxCachedLength }

// peekMove returns the bytes of the first move of path, in little-endian order, and their count.
// For a longer move it returns the first four bytes, which match no cached move. It does not branch
// on the length, because that branch would often be mispredicted.
func peekMove(path string) (text uint32, length int) {
	const letterBits = 0x40404040 // set in a turn, and not in a digit
	prefix := uint32(path[0]) | uint32(path[1])<<8 | uint32(path[2])<<16 | uint32(path[3])<<24
	letters := prefix & letterBits
	maskThroughFirst := letters ^ (letters - 1) // all the bits of the move but its highest
	digits := bits.OnesCount32(maskThroughFirst) >> 3 & 3
	return prefix & (2*maskThroughFirst + 1), digits + 1
}
