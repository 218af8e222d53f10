// Package day14 solves Regolith Reservoir.
//
// This file is the variant "plain", a direct simulation that drops one grain of sand at a time
// until it rests. Read it first. The optimized main solution is in package fast.
package day14

import (
	"slices"

	"aoc/days/2022/14/fast"
	"aoc/days/2022/14/scan"
	"aoc/runner"
	"aoc/runner/grid"
)

func init() {
	runner.Register(2022, 14,
		runner.TryBoth(fast.Solve),
		runner.Variant("plain", runner.TryParse(parse, runner.Part1(part1), runner.Part2(part2))))
}

var source = grid.Point{X: 500, Y: 0}

const floorGap = 2 // rows from the lowest rock to the floor

// parse reads lines such as "498,4 -> 498,6 -> 496,6". Each is a path of rock
// that runs straight from one point to the next.
func parse(input string) (*cave, error) {
	if err := scan.Validate(input); err != nil {
		return nil, err
	}
	var paths [][]grid.Point
	maxY := 0
	for _, line := range runner.Lines(input) {
		var path []grid.Point
		for xy := range slices.Chunk(runner.Ints(line), 2) {
			path = append(path, grid.Pt(xy[0], xy[1]))
			maxY = max(maxY, xy[1])
		}
		paths = append(paths, path)
	}
	c := newCave(maxY)
	for _, path := range paths {
		for i, to := range path {
			from := path[max(i-1, 0)] // a single point is a segment of one cell
			c.addRock(from, to)
		}
	}
	return c, nil
}

// part1 counts the grains that rest before one falls below the lowest rock.
func part1(c *cave) int {
	return c.pourSand()
}

// part2 counts the grains that rest on an infinite floor. A grain moves at most one column per row,
// so the floor only has to extend as far to each side as it is deep.
func part2(c *cave) int {
	floor := c.maxY + floorGap
	c.addRock(grid.Pt(source.X-floor, floor), grid.Pt(source.X+floor, floor))
	c.maxY, c.hasFloor = floor, true
	return c.pourSand()
}

// pourSand drops grains until one falls into the abyss or the source is blocked. It returns the
// number of grains at rest.
func (c *cave) pourSand() (grainCount int) {
	anim := drawCave(c)
	for !c.isBlocked(source) {
		grain := c.dropGrain(anim)
		if grain.Y == c.maxY { // no rock is left below to stop it
			anim.drawLostGrain(grain, grainCount)
			break
		}
		c.setBlocked(grain)
		grainCount++
		anim.drawRestingGrain(grain, grainCount)
	}
	return grainCount
}

// dropGrain moves one grain from the source until it rests or reaches c.maxY, and returns its final
// position.
func (c *cave) dropGrain(anim *animation) grid.Point {
	grain := source
	for grain.Y < c.maxY {
		anim.recordPathCell(grain)
		below := grain.Add(grid.Down)
		switch {
		case !c.isBlocked(below):
			grain = below
		case !c.isBlocked(below.Add(grid.Left)):
			grain = below.Add(grid.Left)
		case !c.isBlocked(below.Add(grid.Right)):
			grain = below.Add(grid.Right)
		default:
			return grain
		}
	}
	return grain
}

// A cave is the grid of cells around the source, from y=0 to the floor.
type cave struct {
	solid       *grid.Grid[bool] // rock or sand at rest; its column 0 is at x=left
	left, right int              // the x of the first and the last column
	maxY        int              // the y of the lowest rock
	hasFloor    bool
}

// newCave returns an empty cave that is wide enough for any pile of sand above maxY+floorGap. The
// width is rounded up so that the animation of a small cave includes nearby rock.
func newCave(maxY int) *cave {
	floor := maxY + floorGap
	width := (2*floor/64 + 1) * 64
	left := source.X - floor
	return &cave{solid: grid.New[bool](width, floor+1), left: left, right: left + width - 1, maxY: maxY}
}

func (c *cave) isBlocked(p grid.Point) bool { return c.solid.At(grid.Pt(p.X-c.left, p.Y)) }

func (c *cave) setBlocked(p grid.Point) { c.solid.Set(grid.Pt(p.X-c.left, p.Y), true) }

// addRock blocks the horizontal or vertical segment from a to b. The segment is clipped to the
// columns of the cave, because sand cannot reach any others.
func (c *cave) addRock(a, b grid.Point) {
	left := max(min(a.X, b.X), c.left)
	right := min(max(a.X, b.X), c.right)
	for y := min(a.Y, b.Y); y <= max(a.Y, b.Y); y++ {
		for x := left; x <= right; x++ {
			c.setBlocked(grid.Pt(x, y))
		}
	}
}
