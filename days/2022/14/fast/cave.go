package fast

import (
	"cmp"
	"slices"

	"aoc/days/2022/14/scan"
)

const (
	sourceX  = 500 // the source is at 500,0
	floorGap = 2   // rows from the lowest rock to the floor
	margin   = 2   // columns on each side of the rock: one of air, then a wall
)

// A cave stores one bit per cell of the rock's bounding box, in row-major order, down to the floor.
// The first and last columns are walls, so a sweep needs no check for row boundaries.
//
//	|.....+....|
//	|..........|      The sand outside the walls forms two triangles,
//	|...###..#.|      which countOutsideWall counts.
//	|.###....#.|
//	|..........|
type cave struct {
	rock        bitset
	sand, leaks bitset // computed by sweepDown and sweepUp
	left        int    // the x of the left wall; it may be negative
	width       int    // in cells, a multiple of 64
	height      int
}

// newCave rasterizes rock. The bitsets are stored in buffer, which must be zeroed, if it is large
// enough.
func newCave(rock rockSpans, buffer bitset) cave {
	left, right, maxY := rock.computeBounds()
	height := maxY + floorGap
	// A grain moves at most one column per row, so more distant rock is clipped.
	left, right = max(left, sourceX-height), min(right, sourceX+height)

	c := cave{left: left - margin, width: ((right-left+2*margin)/64 + 1) * 64, height: height}
	words := c.width / 64 * height
	if len(buffer) < 3*words {
		buffer = make(bitset, 3*words)
	}
	c.rock, c.sand, c.leaks = buffer[:words], buffer[words:][:words], buffer[2*words:][:words]
	c.drawWalls()
	c.drawRows(rock.rows, left, right)
	c.drawColumns(rock.columns, left, right)
	return c
}

// cellIndex returns the bitset index of x,y.
func (c *cave) cellIndex(x, y int) int { return y*c.width + x - c.left }

func (c *cave) drawWalls() {
	rock, stride := c.rock, c.width/64
	for i := 0; i < len(rock); i += stride {
		rock[i] = 1
		rock[i+stride-1] |= 1 << 63
	}
}

func (c *cave) drawRows(rows []span, left, right int) {
	for _, s := range rows {
		if from, to := max(int(s.from), left), min(int(s.to), right); from <= to {
			c.rock.setRange(c.cellIndex(from, int(s.line)), c.cellIndex(to, int(s.line)))
		}
	}
}

func (c *cave) drawColumns(columns []span, left, right int) {
	// Columns are drawn one cell at a time, so sorting is cheaper than redrawing many overlaps.
	if sumLengths(columns) > int64(c.width*c.height) {
		columns = mergeSpans(columns)
	}
	for _, s := range columns {
		if x := int(s.line); left <= x && x <= right {
			c.rock.setStrided(c.width, c.cellIndex(x, int(s.from)), c.cellIndex(x, int(s.to)))
		}
	}
}

// A span is a segment of rock in one row or column. from and to are inclusive.
type span struct{ line, from, to int16 }

// rockSpans stores the parsed rock until the size of the cave is known.
type rockSpans struct{ rows, columns []span }

// maxSpanX is to the right of every cave. Larger coordinates are clamped to it to fit in an int16.
const maxSpanX = sourceX + 2*scan.MaxY

func newSpan(line, a, b int) span {
	return span{int16(min(line, maxSpanX)), int16(min(a, b, maxSpanX)), int16(min(max(a, b), maxSpanX))}
}

// appendSpans appends the horizontal segments of path to rows and the vertical ones to columns.
func appendSpans(rows, columns []span, path []scan.Point) (_, _ []span) {
	if len(path) == 1 { // a single point is a span of one cell
		return append(rows, newSpan(path[0].Y, path[0].X, path[0].X)), columns
	}
	for i := 1; i < len(path); i++ {
		switch from, to := path[i-1], path[i]; {
		case from.Y == to.Y:
			rows = append(rows, newSpan(to.Y, from.X, to.X))
		case i > 1 && to == path[i-2]: // retraces the previous segment
		default:
			columns = append(columns, newSpan(to.X, from.Y, to.Y))
		}
	}
	return rows, columns
}

// computeBounds returns the minimum x, maximum x and maximum y of the rock and the source.
func (r rockSpans) computeBounds() (left, right, maxY int) {
	left, right = sourceX, sourceX
	for _, s := range r.rows {
		left, right, maxY = min(left, int(s.from)), max(right, int(s.to)), max(maxY, int(s.line))
	}
	for _, s := range r.columns {
		left, right, maxY = min(left, int(s.line)), max(right, int(s.line)), max(maxY, int(s.to))
	}
	return left, right, maxY
}

func sumLengths(spans []span) (cells int64) {
	for _, s := range spans {
		cells += int64(s.to-s.from) + 1
	}
	return cells
}

// mergeSpans sorts spans and merges those that overlap, in place.
func mergeSpans(spans []span) []span {
	slices.SortFunc(spans, func(a, b span) int { return cmp.Compare(a.sortKey(), b.sortKey()) })
	merged := spans[:0]
	for _, s := range spans {
		if last := len(merged) - 1; last >= 0 && merged[last].line == s.line && s.from <= merged[last].to {
			merged[last].to = max(merged[last].to, s.to)
		} else {
			merged = append(merged, s)
		}
	}
	return merged
}

// sortKey orders spans by line, then by from.
func (s span) sortKey() int { return int(s.line)<<16 | int(s.from) }

// A bitset stores cell i in bit i%64 of word i/64.
type bitset []uint64

func (b bitset) isSet(i int) bool { return b[i>>6]&(1<<(i&63)) != 0 }

func (b bitset) set(i int) { b[i>>6] |= 1 << (i & 63) }

// setStrided sets the cells first, first+stride, ..., last. stride must be a multiple of 64.
func (b bitset) setStrided(stride, first, last int) {
	bit := uint64(1) << (first & 63)
	for i := first >> 6; i <= last>>6; i += stride >> 6 {
		b[i] |= bit
	}
}

// setRange sets the cells from first to last inclusive, one word at a time.
func (b bitset) setRange(first, last int) {
	const all = ^uint64(0)
	mask := all << (first & 63)
	for i := first >> 6; i < last>>6; i++ {
		b[i] |= mask
		mask = all
	}
	b[last>>6] |= mask & (all >> (63 - last&63))
}
