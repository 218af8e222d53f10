package day14

import (
	"fmt"
	"math/rand/v2"
	"strings"

	"aoc/runner/grid"
)

const (
	typicalDepth      = 175
	typicalShapeCount = 14
	sampleSeed        = 3
)

func generateSample() string { return generateInput(sampleSeed, typicalDepth, typicalShapeCount) }

// generateInput returns an input that resembles a puzzle input: ledges, cups and combs, with longer
// paths repeated more often. Each of the first typicalShapeCount shapes is positioned where sand
// spills off the previous ones, so that it fills. The remaining shapes are at random positions
// below.
func generateInput(seed uint64, depth, shapes int) string {
	g := caveGenerator{Rand: rand.New(rand.NewPCG(seed, 14))}
	const top, spacing = 12, 12 // a shape is at most 10 rows high
	for i := range shapes {
		shape := []func(x, y int){g.addLedges, g.addCup, g.addComb}[(i+g.IntN(2))%3]
		switch {
		case i == 0:
			g.addLedges(source.X, top)
		case i < typicalShapeCount:
			shape(g.findSpillPoint().X-1+g.IntN(3), top+i*spacing)
		default:
			shape(100+g.IntN(400+depth), typicalDepth+g.IntN(depth-typicalDepth))
		}
	}
	g.Shuffle(len(g.lines), func(i, j int) { g.lines[i], g.lines[j] = g.lines[j], g.lines[i] })
	return strings.Join(g.lines, "\n")
}

// A caveGenerator accumulates input lines. Its methods add a shape centered on x with its top at y.
type caveGenerator struct {
	*rand.Rand
	lines []string
}

// findSpillPoint returns the position at which sand falls off the shapes added so far.
func (g *caveGenerator) findSpillPoint() grid.Point {
	c, err := parse(strings.Join(g.lines, "\n"))
	if err != nil {
		panic(err)
	}
	c.pourSand()
	return c.dropGrain(&animation{})
}

func (g *caveGenerator) addLedges(x, y int) {
	length, rows := 4+g.IntN(2), 3+g.IntN(2)
	pitch := length + 2
	for row := range rows {
		for i := range row + 1 {
			from := x - length/2 - row*pitch/2 + i*pitch
			g.addPath(grid.Pt(from, y+3*row), grid.Pt(from+length, y+3*row))
		}
	}
}

func (g *caveGenerator) addCup(x, y int) {
	neck, half, shoulder, base := 2+g.IntN(2), 6+g.IntN(4), y+2, y+7+g.IntN(3)
	g.addPath(grid.Pt(x-neck, y), grid.Pt(x-neck, shoulder), grid.Pt(x-half, shoulder), grid.Pt(x-half, base),
		grid.Pt(x+half, base), grid.Pt(x+half, shoulder), grid.Pt(x+neck, shoulder), grid.Pt(x+neck, y))
}

func (g *caveGenerator) addComb(x, y int) {
	teeth, base := 6+g.IntN(5), y+9
	var path []grid.Point
	for i := range teeth {
		foot := grid.Pt(x-teeth+1+2*i, base)
		path = append(path, foot, grid.Pt(foot.X, base-2-g.IntN(8)), foot)
	}
	g.addPath(path...)
}

func (g *caveGenerator) addPath(path ...grid.Point) {
	for range max(1, len(path)*2/3) {
		g.lines = append(g.lines, formatPath(path))
	}
}

func formatPath(path []grid.Point) string {
	var points []string
	for _, p := range path {
		points = append(points, fmt.Sprintf("%d,%d", p.X, p.Y))
	}
	return strings.Join(points, " -> ")
}
