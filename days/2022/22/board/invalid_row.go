package board

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"aoc/runner"
	"aoc/runner/intmath"
)

const missingTileFormat = "a face of side %d lacks a tile here"

// An overlapError means that two faces fold onto the same side of the cube, so no single row is
// invalid.
type overlapError struct{}

func (overlapError) Error() string { return "this face lands on top of another" }

func (b *Board) newFoldError(x, y int, format string, args ...any) error {
	return runner.Errorf(b.FirstLine+y, x+1, "the board does not fold into a cube: %w", fmt.Errorf(format, args...))
}

// checkFaceComplete returns an error at the first row of f that contains Void.
func (b *Board) checkFaceComplete(f *Face, side int) error {
	if side == b.SquareSide {
		return nil
	}
	last := f.X + side - 1
	for y := f.Y; y < f.Y+side; y++ {
		if b.TileAt(last, y) == Void {
			return b.newFoldError(last, y, missingTileFormat, side)
		}
		if i := strings.IndexByte(b.Rows[y][f.X:last], Void); i >= 0 {
			return b.newFoldError(f.X+i, y, missingTileFormat, side)
		}
	}
	return nil
}

// findInvalidRow refines the folding error err, whose position may be far from its cause. It
// returns an error at the first row that differs from the most similar cube net, or err if no net
// is similar.
func (b *Board) findInvalidRow(err error) error {
	// The height of a net is less than five times its average row width.
	tooTall := len(b.Rows) > 10*b.TileCount/len(b.Rows)
	if tooTall || errors.Is(err, overlapError{}) {
		return err
	}
	rows := make([]span, len(b.Rows))
	for y := range rows {
		rows[y] = b.measureRow(y)
	}
	nearest, found := findNearestNet(rows)
	if !found {
		return err
	}
	y, side := nearest.first.y, nearest.side
	switch nearest.first.kind {
	case rowMissing:
		return b.newFoldError(rows[y].start, y, "faces of side %d lack a row, here or above", side)
	case rowExtra:
		return b.newFoldError(rows[y].start, y, "faces of side %d have a row too many, here or above", side)
	}
	return b.findInvalidColumn(y, rows[y], nearest.first.expected, side)
}

// findInvalidColumn returns an error at the leftmost column of row y where actual and expected
// differ.
func (b *Board) findInvalidColumn(y int, actual, expected span, side int) error {
	const extraTileFormat = "a face of side %d has no room for this tile"
	switch {
	case actual.start != expected.start && actual.width() == expected.width():
		return b.newFoldError(actual.start, y, "the indent of this row is %d, and should be %d", actual.start, expected.start)
	case actual.start < expected.start:
		return b.newFoldError(actual.start, y, extraTileFormat, side)
	case actual.start > expected.start:
		return b.newFoldError(expected.start, y, missingTileFormat, side)
	case actual.gapX != 0 && actual.gapX < expected.end:
		return b.newFoldError(actual.gapX, y, missingTileFormat, side)
	case actual.end < expected.end:
		return b.newFoldError(actual.end, y, missingTileFormat, side)
	}
	return b.newFoldError(expected.end+strings.IndexAny(b.Rows[y][expected.end:], ".#"), y, extraTileFormat, side)
}

// A span is the half-open range of columns from the first to the last tile of a row.
type span struct {
	start, end int
	gapX       int // the x of the first Void in the range, or 0
}

func (s span) width() int { return s.end - s.start }

func (b *Board) measureRow(y int) span {
	s := span{start: b.MeasureIndent(y), end: len(b.Rows[y])}
	if i := strings.IndexByte(b.Rows[y][s.start:], Void); i >= 0 {
		s.gapX = s.start + i
	}
	return s
}

// A layout is a vertical sequence of bands, each one face high and without gaps. Every cube net is
// a layout.
type layout struct {
	side  int
	bands []span
}

// findNearestNet returns the smallest difference between rows and any cube net. It considers only
// nets with a side of at least 2 from which at most side rows differ.
func findNearestNet(rows []span) (nearest difference, found bool) {
	var candidates []difference
	for _, l := range enumerateLayouts() {
		// Either the top or the bottom row may be invalid, so derive the scale and offset from
		// each.
		byTop, byBottom := l.fitToRow(0, rows[0]), l.fitToRow(len(l.bands)-1, rows[len(rows)-1])
		for _, scaled := range []layout{byTop, byBottom} {
			if scaled.side < 2 || intmath.Abs(scaled.height()-len(rows)) > scaled.side {
				continue
			}
			if d := scaled.compareRows(rows); 0 < d.rowCount && d.rowCount <= scaled.side && l.canFold() {
				candidates = append(candidates, d)
			}
		}
	}
	if len(candidates) == 0 {
		return difference{}, false
	}
	return slices.MinFunc(candidates, func(d, e difference) int { return cmp.Or(d.rowCount-e.rowCount, d.columnCount-e.columnCount) }), true
}

// enumerateLayouts returns every connected layout of six tiles with side 1.
func enumerateLayouts() (all []layout) {
	const margin = 5 // keeps the start of lower bands non-negative
	var appendBands func(bands []span, tileCount int)
	appendBands = func(bands []span, tileCount int) {
		if tileCount == 6 {
			all = append(all, layout{1, bands})
		}
		above := bands[len(bands)-1]
		for width := 1; tileCount+width <= 6; width++ {
			for start := above.start - width + 1; start < above.end; start++ {
				appendBands(append(slices.Clip(bands), span{start: start, end: start + width}), tileCount+width)
			}
		}
	}
	for width := 1; width <= 6; width++ {
		appendBands([]span{{start: margin, end: margin + width}}, width)
	}
	return all
}

func (l layout) height() int { return l.side * len(l.bands) }

// canFold reports whether l, which must have side 1, is a cube net.
func (l layout) canFold() bool {
	b := Board{TileCount: 6, SquareSide: 1}
	for _, band := range l.bands {
		b.Rows = append(b.Rows, strings.Repeat(" ", band.start)+strings.Repeat(".", band.width()))
	}
	return b.CanFold()
}

// fitToRow scales and translates l, which must have side 1, so that l.bands[band] aligns with row.
// It returns the zero layout if a band would start at a negative column.
func (l layout) fitToRow(band int, row span) layout {
	side := row.width() / l.bands[band].width()
	shift := row.start - side*l.bands[band].start
	bands := make([]span, len(l.bands))
	for i, s := range l.bands {
		bands[i] = span{start: shift + side*s.start, end: shift + side*s.end}
		if bands[i].start < 0 {
			return layout{}
		}
	}
	return layout{side, bands}
}

// A difference measures the distance between a board and a layout.
type difference struct {
	side        int // of the layout
	rowCount    int // mismatched, missing and extra rows
	columnCount int // total offset of the ends of the mismatched rows
	first       mismatch
}

// A mismatch is one row that differs. A missing row is reported at the preceding row.
type mismatch struct {
	kind     mismatchKind
	y        int
	expected span // set for rowMismatched
}

type mismatchKind int

const (
	rowMismatched mismatchKind = iota
	rowMissing
	rowExtra
)

// compareRows aligns rows with the rows of l. If the remaining heights differ, a row that matches
// another band counts as an extra or missing row instead of a mismatched one.
func (l layout) compareRows(rows []span) difference {
	d := difference{side: l.side}
	for y, expectedY := 0, 0; y < len(rows) || expectedY < l.height(); {
		surplus := (len(rows) - y) - (l.height() - expectedY)
		bothRemain := y < len(rows) && expectedY < l.height()
		var s mismatch
		switch {
		case bothRemain && rows[y] == l.bands[expectedY/l.side]:
			y, expectedY = y+1, expectedY+1
			continue
		case bothRemain && (surplus == 0 || !slices.Contains(l.bands, rows[y])):
			s = mismatch{rowMismatched, y, l.bands[expectedY/l.side]}
			d.columnCount += intmath.Abs(rows[y].start-s.expected.start) + intmath.Abs(rows[y].end-s.expected.end)
			y, expectedY = y+1, expectedY+1
		case surplus > 0:
			s = mismatch{kind: rowExtra, y: y}
			y++
		default:
			s = mismatch{kind: rowMissing, y: max(y-1, 0)}
			expectedY++
		}
		if d.rowCount == 0 {
			d.first = s
		}
		d.rowCount++
	}
	return d
}
