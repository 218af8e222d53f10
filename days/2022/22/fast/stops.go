package fast

import (
	"encoding/binary"
	"math/bits"

	"aoc/days/2022/22/board"
)

// stops has one word per line. Bit i is set if offset i+1 is a wall or the border, so the highest
// set bit is always the border's.
type stops []uint64

// measureRun returns the number of steps from p to the first stop, and whether that stop is the
// border. end is an additional stop bit for the end of the move, relative to p, or 0.
func (s stops) measureRun(p pose, end uint64) (steps uint, atBorder bool) {
	remaining := s[p.along] >> (p.across % laneCount)
	all := remaining | end
	maskThroughFirst := all ^ (all - 1) // one bit per step, plus the stop bit
	return uint(bits.OnesCount64(maskThroughFirst) - 1), maskThroughFirst >= remaining
}

// findStops computes the stops of every block. The result is stored in buffer, which must be
// zeroed, if it is large enough.
func (n *net) findStops(buffer stops) stops {
	if lines := len(n.blocks) * linesPerBlock; lines > len(buffer) {
		buffer = make(stops, lines)
	}
	for index, b := range n.blocks {
		fillBlock((*[linesPerBlock]uint64)(buffer[index*linesPerBlock:]), n.board.Rows[b.y:][:b.height], b)
	}
	return buffer
}

// fillBlock computes the stops of b from text. Only the rows are parsed: the columns are their
// transpose, and the opposite facings are bit reversals.
func fillBlock(lines *[linesPerBlock]uint64, text []string, b block) {
	var rows, columns [laneCount]uint64 // wall bitmasks, indexed by block y and x
	packRows(rows[1:], text, b.x, b.width)
	transpose(&columns, &rows)

	border := makeBorderMask(b.width)
	for i, walls := range rows[1:][:b.height] {
		right := uint8(newLine(0, board.Right, 1+i))
		lines[right], lines[right^reverseMask] = computeStops(walls | border)
	}
	border = makeBorderMask(b.height)
	for i, walls := range columns[1:][:b.width] {
		up := uint8(newLine(0, board.Up, 1+i))
		lines[up^reverseMask], lines[up] = computeStops(walls | border)
	}
}

func makeBorderMask(tiles int) uint64 { return 1 | 1<<(tiles+1) }

// computeStops converts the blocked bitmask of a row or column to the stops for walking right or
// down (forward) and left or up (backward).
func computeStops(blocked uint64) (forward, backward uint64) {
	return blocked >> 1, bits.Reverse64(blocked) >> 1
}

// packRows sets words[i] to the wall bitmask of rows[i][x:x+width]. The tile at x is bit 1.
func packRows(words []uint64, rows []string, x, width int) {
	for i, row := range rows {
		tiles := row[x : x+width]
		var walls uint64
		if len(tiles) >= 32 {
			last := uint(len(tiles) - 32)
			a, b := []byte(tiles[:32]), []byte(tiles[last:][:32]) // the halves overlap
			walls = packEightTiles(b) | packEightTiles(b[8:])<<8 | packEightTiles(b[16:])<<16 | packEightTiles(b[24:])<<24
			walls <<= last % 64
			walls |= packEightTiles(a) | packEightTiles(a[8:])<<8 | packEightTiles(a[16:])<<16 | packEightTiles(a[24:])<<24
		} else {
			for j := range len(tiles) {
				walls |= uint64(tiles[j]&1) << j
			}
		}
		words[i] = walls << 1
	}
}

// packEightTiles returns the wall bitmask of tiles[:8]. The low bit of each byte distinguishes '#'
// (0100011) from '.' (0101110).
func packEightTiles(tiles []byte) uint64 {
	const (
		lowestBits = 0x0101010101010101
		gather     = 0x0102040810204080 // moves the low bit of byte i to bit 56+i
	)
	return binary.LittleEndian.Uint64(tiles) & lowestBits * gather >> 56
}

// transpose transposes a 64×64 bit matrix by swapping its upper right and lower left quadrants,
// then recursively within each quadrant. Each loop performs two levels of the recursion.
func transpose(to, from *[64]uint64) {
	for y := range 16 {
		a, c := swapBlocks(from[y], from[y+32], 32, 0x00000000ffffffff)
		b, d := swapBlocks(from[y+16], from[y+48], 32, 0x00000000ffffffff)
		to[y], to[y+16] = swapBlocks(a, b, 16, 0x0000ffff0000ffff)
		to[y+32], to[y+48] = swapBlocks(c, d, 16, 0x0000ffff0000ffff)
	}
	for top := 0; top <= 48; top += 16 {
		band := (*[16]uint64)(to[top:])
		for y := range 4 {
			a, c := swapBlocks(band[y], band[y+8], 8, 0x00ff00ff00ff00ff)
			b, d := swapBlocks(band[y+4], band[y+12], 8, 0x00ff00ff00ff00ff)
			band[y], band[y+4] = swapBlocks(a, b, 4, 0x0f0f0f0f0f0f0f0f)
			band[y+8], band[y+12] = swapBlocks(c, d, 4, 0x0f0f0f0f0f0f0f0f)
		}
	}
	for y := 0; y <= 60; y += 4 {
		a, c := swapBlocks(to[y], to[y+2], 2, 0x3333333333333333)
		b, d := swapBlocks(to[y+1], to[y+3], 2, 0x3333333333333333)
		to[y], to[y+1] = swapBlocks(a, b, 1, 0x5555555555555555)
		to[y+2], to[y+3] = swapBlocks(c, d, 1, 0x5555555555555555)
	}
}

// swapBlocks exchanges the right quadrants in upper with the left quadrants in lower. side is the
// width of a quadrant, and mask selects the left ones.
func swapBlocks(upper, lower uint64, side uint, mask uint64) (uint64, uint64) {
	difference := (upper>>side ^ lower) & mask
	return upper ^ difference<<side, lower ^ difference
}
