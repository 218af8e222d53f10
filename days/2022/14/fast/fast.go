// Package fast is the optimized main solution of Regolith Reservoir.
//
// The plain variant simulates every grain, which costs grains × depth: about three million steps
// for part 2. This package stores one bit per cell and sweeps the cave row by row instead.
//
// Part 2: with a floor, sand fills every reachable cell, so the order of the grains is irrelevant.
// A cell fills if it is not rock and one of the three cells above it fills. That takes two shifts
// per 64 cells.
//
//	sand above     ...ooo...
//	dilated        ..ooooo..
//	rock           ....##...
//	sand           ..oo..o..
//
// Part 1: a cell leaks if a path leads from it to the abyss. The same sweep, from the bottom up,
// finds those cells. No sand rests in them, so in each row the first lost grain takes the first of
// its three moves that leaks. The cells of the moves that it skips must be full, and so must every
// cell reachable from them. A second downward sweep, seeded with the skipped cells, finds that
// sand.
//
//	....~....        ....~....
//	...~*....        ...~o....      ~ the path of the lost grain
//	..~*.....   ->   ..~ooo...      * a skipped cell
//	.~#####..        .~#####..      o sand at rest
//
// parse.go converts the input to spans, cave.go rasterizes them, and this file has the sweeps.
package fast

import (
	"math/bits"
	"sort"
)

// Solve returns the number of grains that rest before one falls into the abyss, and the number that
// rest when there is a floor.
func Solve(input string) (overAbyss, onFloor int, err error) {
	// These stack buffers avoid heap allocation for an input of typical size.
	var (
		rows, columns [192]span
		cells         [3 * 3 * 190]uint64 // three bitsets, of three words in each of 190 rows
	)
	rock, err := parse(input, rockSpans{rows: rows[:0], columns: columns[:0]})
	if err != nil {
		return 0, 0, err
	}
	c := newCave(rock, cells[:])
	overAbyss, onFloor = c.countGrains()
	return overAbyss, onFloor, nil
}

// countGrains returns the answers of both parts.
func (c *cave) countGrains() (overAbyss, onFloor int) {
	source := c.cellIndex(sourceX, 0)
	if c.rock.isSet(source) {
		return 0, 0
	}
	c.sand.set(source)
	onFloor = 1 + c.sweepDown()
	onFloor += c.countOutsideWall(c.left+1) + c.countOutsideWall(c.left+c.width-2)

	c.sweepUp()
	if !c.leaks.isSet(source) { // the source is blocked before any grain is lost
		return onFloor, onFloor
	}
	clear(c.sand)
	c.seedSkippedCells(source)
	return c.sweepDown(), onFloor
}

// dilateWord returns word with the neighbors of each set bit also set, including the carries from
// the adjacent words left and right.
func dilateWord(left, word, right uint64) uint64 {
	return word | word<<1 | word>>1 | left>>63 | right<<63
}

// sweepDown propagates c.sand to every reachable cell and returns the number of filled cells below
// row 0.
func (c *cave) sweepDown() (grains int) {
	sand := c.sand[c.width/64:]
	rock, above, aboveRight := c.rock[c.width/64:][:len(sand)], c.sand[:len(sand)], c.sand[1:][:len(sand)]
	var aboveLeft uint64
	for i := range sand {
		word := (sand[i] | dilateWord(aboveLeft, above[i], aboveRight[i])) &^ rock[i]
		aboveLeft, sand[i] = above[i], word
		grains += bits.OnesCount64(word)
	}
	return grains
}

// sweepUp computes c.leaks. In the last row, every cell that is not rock leaks.
func (c *cave) sweepUp() {
	stride := c.width / 64
	lastRow := len(c.leaks) - stride
	for i := lastRow; i < len(c.leaks); i++ {
		c.leaks[i] = ^c.rock[i]
	}
	leaks := c.leaks[:lastRow]
	rock, below, belowLeft := c.rock[:len(leaks)], c.leaks[stride:][:len(leaks)], c.leaks[stride-1:][:len(leaks)]
	var belowRight uint64
	for i := len(leaks) - 1; i >= 0; i-- {
		belowRight, leaks[i] = below[i], dilateWord(belowLeft[i], below[i], belowRight)&^rock[i]
	}
}

// seedSkippedCells follows the first lost grain from cell index grain, and sets c.sand in each cell
// that it skips. sweepDown clears the seeds that are rock.
func (c *cave) seedSkippedCells(grain int) {
	sand, leaks, down := c.sand, c.leaks, c.width
	for range c.height - 1 {
		grain += down
		switch {
		case leaks.isSet(grain):
		case leaks.isSet(grain - 1):
			sand.set(grain)
			grain--
		default:
			sand.set(grain)
			sand.set(grain - 1)
			grain++
		}
	}
}

// countOutsideWall returns the number of grains beyond the wall adjacent to column x. That column
// is filled from some row to the floor, and the sand beyond it forms a triangle.
func (c *cave) countOutsideWall(x int) int {
	top := sort.Search(c.height, func(y int) bool { return c.sand.isSet(c.cellIndex(x, y)) })
	filledCount := c.height - top
	return filledCount * (filledCount - 1) / 2
}
