package day14

import (
	"aoc/runner"
	"aoc/runner/grid"
)

// maxShallowDepth is the largest maxY for which every grain is animated from the source. A deeper
// cave would need millions of frames, so there a grain is animated only from where it diverges from
// the previous one, and a stream of grains is drawn on the shared prefix of the path.
const maxShallowDepth = 24

// The stream has one grain every streamGap rows, and advances about streamRows rows per recording.
// The player and the GIF export skip most frames of a long recording; at this rate the stream still
// advances less than half a gap per displayed frame, so it appears to move downward.
const (
	streamGap  = 12
	streamRows = 800
)

// An animation draws the simulation. Its methods do nothing unless [runner.Drawing] is true.
type animation struct {
	cave             *cave
	path             []grid.Point // cells visited by the current grain, indexed by y
	drawnLength      int          // length of the prefix of path that is already drawn
	maxGrainY        int          // the y of the lowest grain
	framesSinceShift int          // frames since streamOffset last changed
	streamOffset     int          // rows that the stream has advanced
}

// drawCave declares the legend and draws the first frame, which contains the rock and the source.
func drawCave(c *cave) *animation {
	anim := &animation{cave: c}
	if !runner.Drawing() {
		return anim
	}
	runner.About("Sand pours into a cave of rock, one grain at a time, until it runs off into the abyss or covers its source.")
	runner.Legend('#', "rock", "#66738c")
	runner.Legend('+', "source", "#ffffff")
	runner.Legend('*', "falling grain", "#fff1c9")
	runner.Legend('~', "its path", "#24587e")
	runner.Legend('o', "sand at rest", "#e9ad45")
	runner.Draw(source.X, source.Y, '+')
	minX, maxX := source.X, source.X
	for y := range c.maxY + 1 {
		for x := c.left; x <= c.right; x++ {
			if c.isBlocked(grid.Pt(x, y)) {
				runner.Draw(x, y, '#')
				minX, maxX = min(minX, x), max(maxX, x)
			}
		}
	}
	if !c.hasFloor {
		bottom := c.maxY + floorGap + 1
		runner.Edge(maxX+2, bottom, minX-1, bottom, "abyss")
	}
	runner.Step("0 grains at rest")
	return anim
}

// recordPathCell appends cell to the path of the current grain.
func (anim *animation) recordPathCell(cell grid.Point) {
	if runner.Drawing() {
		anim.path = append(anim.path[:cell.Y], cell)
	}
}

// drawRestingGrain animates a grain that came to rest. grainCount includes that grain.
func (anim *animation) drawRestingGrain(grain grid.Point, grainCount int) {
	if !runner.Drawing() {
		return
	}
	anim.drawFall(anim.path[:grain.Y], grainCount-1)
	runner.Draw(grain.X, grain.Y, 'o')
	runner.Cursor(grain.X, grain.Y, '*')
	isLowest := grain.Y > anim.maxGrainY
	switch {
	case grain == source:
		runner.Cursor(grain.X, grain.Y, 0)
		runner.Event("source covered")
	case isLowest && anim.cave.hasFloor && grain.Y == anim.cave.maxY-1:
		runner.Event("floor reached")
	case isLowest && grainCount > 1:
		runner.Event("spills lower")
	}
	anim.maxGrainY = max(anim.maxGrainY, grain.Y)
	anim.endFrame("%d at rest", grainCount)
}

// drawLostGrain animates the grain that falls into the abyss.
func (anim *animation) drawLostGrain(grain grid.Point, grainCount int) {
	if !runner.Drawing() {
		return
	}
	for dy := range floorGap + 1 {
		anim.recordPathCell(grid.Pt(grain.X, grain.Y+dy))
	}
	anim.drawFall(anim.path, grainCount)
	anim.drawStream('~')
	runner.Cursor(0, 0, 0)
	runner.Event("into the abyss")
	runner.Step("%d at rest, and the next falls for ever", grainCount)
}

// drawFall moves the cursor along path, one frame per cell.
func (anim *animation) drawFall(path []grid.Point, grainCount int) {
	// The drawn prefix of path is shared with the previous grain.
	from, caption := max(anim.drawnLength-1, 0), "%d at rest"
	if !anim.hasStream() {
		from, caption = 0, "%d at rest, one falling"
	}
	anim.drawnLength = min(anim.drawnLength, len(path))
	for _, cell := range path[from:] {
		if cell.Y == anim.drawnLength {
			anim.drawPathCell(cell)
		}
		runner.Cursor(cell.X, cell.Y, '*')
		anim.endFrame(caption, grainCount)
	}
}

// drawPathCell extends the drawn prefix of the path by cell.
func (anim *animation) drawPathCell(cell grid.Point) {
	anim.drawnLength++
	switch {
	case cell == source: // the source keeps its glyph
	case anim.hasStream() && (cell.Y-1)%streamGap == anim.streamOffset%streamGap:
		runner.Draw(cell.X, cell.Y, '*')
	default:
		runner.Draw(cell.X, cell.Y, '~')
	}
}

func (anim *animation) hasStream() bool { return anim.cave.maxY > maxShallowDepth }

// endFrame ends the frame, and advances the stream once every framesPerRow frames.
func (anim *animation) endFrame(caption string, grainCount int) {
	anim.framesSinceShift++
	if anim.hasStream() && anim.framesSinceShift >= anim.framesPerRow() {
		anim.drawStream('~')
		anim.framesSinceShift = 0
		anim.streamOffset++
		anim.drawStream('*')
	}
	runner.Step(caption, grainCount)
}

// framesPerRow returns the number of frames between stream advances. A grain takes two frames on
// average, and a pile on the floor has almost maxY² grains.
func (anim *animation) framesPerRow() int {
	if !anim.cave.hasFloor {
		return 2
	}
	return 2 * anim.cave.maxY * anim.cave.maxY / streamRows
}

// drawStream draws glyph at the position of every grain of the stream.
func (anim *animation) drawStream(glyph rune) {
	for y := 1 + anim.streamOffset%streamGap; y < anim.drawnLength; y += streamGap {
		runner.Draw(anim.path[y].X, y, glyph)
	}
}
