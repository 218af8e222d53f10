package recording

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"
	"unicode"
	"unicode/utf16"
)

// maxCellDifferences limits Comparison.Cells, which the page scans for every frame.
const maxCellDifferences = 100_000

// Comparison is the differences between two recordings, in the solution's coordinates.
type Comparison struct {
	Steps int `json:"steps"` // of the longer recording, or of the first if ComparesLastFrames
	// ComparesLastFrames is set if the recordings take different kinds of steps.
	ComparesLastFrames bool             `json:"comparesLastFrames"`
	Differences        []Difference     `json:"differences"`
	Cells              []CellDifference `json:"cells"`
	// FirstStates describes each recording at the first difference: its caption and, if the captions
	// are equal, what differs.
	FirstStates [2]string `json:"-"`
}

// A Difference is consecutive steps that differ in no aspect that the earlier ones among them do not.
// A cell counts only in the steps that draw it, so a difference ends even if it leaves cells behind.
type Difference struct {
	StepRange
	Aspects Aspect `json:"-"` // of its first step
}

// Aspect is a set of the ways in which a step differs.
type Aspect int

// The aspects of a step.
const (
	InCaption Aspect = 1 << iota
	InCursor
	InCells
	InLength // only one recording has the step
)

// A CellDifference is a cell, and the steps in which it differs.
type CellDifference struct {
	StepRange
	X int64 `json:"x"`
	Y int64 `json:"y"`
}

// Compare compares the captions, cursors and cells of a and b, in time linear in their sizes. areComplete
// reports whether both runs reached their end. The steps after a truncation are not compared.
func Compare(a, b *Recording, areComplete bool) Comparison {
	c := newComparer(a, b)
	c.Steps = max(a.Steps, b.Steps)
	stepCount := c.Steps
	for _, rec := range []*Recording{a, b} {
		if rec.TruncationReason != "" {
			stepCount, areComplete = min(stepCount, rec.Steps-1), false
		}
	}
	for step := range stepCount {
		c.readStep()
		aspects := c.compareCells(step) | c.compareCaptionsAndCursors()
		if step >= min(a.Steps, b.Steps) {
			aspects = InLength
		}
		c.addAspects(step, aspects)
	}
	if !c.hasDifferentStepKinds(areComplete) {
		return c.Comparison
	}
	c = newComparer(a, b)
	c.Steps, c.ComparesLastFrames = a.Steps, true
	for range max(a.Steps, b.Steps) {
		c.readStep()
	}
	for _, r := range c.readers {
		r.caption = nil // the captions are not comparable
	}
	c.addAspects(a.Steps-1, c.compareCells(a.Steps-1))
	return c.Comparison
}

type comparer struct {
	Comparison
	readers       [2]*stateReader
	drawn         []position       // since the last call of compareCells
	indexByCell   map[position]int // the cells that differ now, with their indexes in Cells
	differingCell position         // the first one that the last call of compareCells found
	seenAspects   Aspect           // in the last of Differences
}

func newComparer(a, b *Recording) *comparer {
	c := &comparer{Comparison: Comparison{Differences: []Difference{}, Cells: []CellDifference{}}, indexByCell: map[position]int{}}
	backgrounds := a.Palette[0].Glyph + b.Palette[0].Glyph
	c.readers = [2]*stateReader{newStateReader(a, backgrounds), newStateReader(b, backgrounds)}
	return c
}

func (c *comparer) readStep() { c.drawn = c.readers[1].readStep(c.readers[0].readStep(c.drawn)) }

// compareCells updates Cells for the cells that were drawn, and returns InCells if any of them differs.
func (c *comparer) compareCells(step int) (aspects Aspect) {
	for _, p := range c.drawn {
		index, didDiffer := c.indexByCell[p]
		differs := c.readers[0].cells[p] != c.readers[1].cells[p]
		if differs && aspects == 0 {
			aspects, c.differingCell = InCells, p
		}
		if differs && !didDiffer && len(c.Cells) < maxCellDifferences {
			c.indexByCell[p] = len(c.Cells)
			c.Cells = append(c.Cells, CellDifference{StepRange{step, math.MaxInt32}, p.x, p.y})
		} else if !differs && didDiffer {
			c.Cells[index].End = step
			delete(c.indexByCell, p)
		}
	}
	c.drawn = c.drawn[:0]
	return aspects
}

func (c *comparer) compareCaptionsAndCursors() (aspects Aspect) {
	if !slices.Equal(c.readers[0].caption, c.readers[1].caption) {
		aspects |= InCaption
	}
	if c.readers[0].cursor != c.readers[1].cursor {
		aspects |= InCursor
	}
	return aspects
}

// addAspects extends the last difference to step, or begins a new one.
func (c *comparer) addAspects(step int, aspects Aspect) {
	last := len(c.Differences) - 1
	switch {
	case aspects == 0:
		c.seenAspects = 0
	case aspects&^c.seenAspects == 0:
		c.Differences[last].End++
	default:
		c.seenAspects |= aspects
		c.Differences = append(c.Differences, Difference{StepRange{step, step + 1}, aspects})
		if last < 0 {
			c.FirstStates = [2]string{c.describeState(c.readers[0], aspects), c.describeState(c.readers[1], aspects)}
		}
	}
}

func (c *comparer) describeState(r *stateReader, aspects Aspect) string {
	caption := string(utf16.Decode(r.caption))
	switch p := c.differingCell; {
	case aspects == InLength && r.step >= r.recording.Steps:
		return "(ended)"
	case aspects&(InCaption|InLength) != 0:
		return cmp.Or(caption, "(no caption)")
	case aspects&InCursor == 0:
		caption += fmt.Sprintf(" (cell %d,%d is %v)", p.x, p.y, r.cells[p])
	case r.cursor.glyph == "":
		caption += " (no cursor)"
	default:
		caption += fmt.Sprintf(" (cursor %s at %d,%d)", r.cursor.glyph, r.cursor.x, r.cursor.y)
	}
	return strings.TrimSpace(caption)
}

// hasDifferentStepKinds reports whether the recordings differ from their first or second step on, and
// either one has twice as many steps, or their lengths and the words that begin their captions differ.
func (c *comparer) hasDifferentStepKinds(areComplete bool) bool {
	a, b := c.readers[0].recording, c.readers[1].recording
	if len(c.Differences) == 0 || c.Differences[0].Begin > 1 || a.Steps == b.Steps || !areComplete {
		return false
	}
	findFirstWord := func(state string) string {
		word, _, _ := strings.Cut(strings.TrimLeftFunc(state, func(r rune) bool { return !unicode.IsLetter(r) }), " ")
		return strings.TrimRightFunc(word, func(r rune) bool { return !unicode.IsLetter(r) })
	}
	hasOtherWord := c.Differences[0].Aspects&InCaption != 0 && findFirstWord(c.FirstStates[0]) != findFirstWord(c.FirstStates[1])
	return hasOtherWord || max(a.Steps, b.Steps) >= 2*min(a.Steps, b.Steps)
}
