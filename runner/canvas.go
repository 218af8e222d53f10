package runner

import (
	"slices"
	"strings"
	"sync"

	"aoc/runner/internal/wire"
)

// canvas mirrors the current drawing, so that only changes are recorded. Clear only marks cells and
// shapes as stale; those that are still stale at the end of the frame are erased.
var canvas struct {
	sync.Mutex
	tileByCorner map[[2]int]*tile
	tiles        []*tile // in creation order, for deterministic output
	recent       *tile
	shapes       map[shape]shapeState
	shapeCount   int // including removed shapes
	cleared      bool

	isBackgroundSet bool
}

const (
	tileSide = 16
	maxTiles = 70_000 // exceeds the tile count of the largest valid grid
)

// tile is a square of cells. A map of single cells would be ten times as slow.
type tile struct {
	corner [2]int
	kinds  [tileSide * tileSide]wire.Kind // Cell, Heat, or 0 where it is empty
	values [tileSide * tileSide]int
	stale  [tileSide * tileSide]bool
}

type shape struct {
	kind  wire.Kind
	ints  [5]int
	texts [2]string
}

type shapeState struct {
	index int
	stale bool
}

func setCell(x, y int, kind wire.Kind, value int) {
	canvas.Lock()
	defer canvas.Unlock()
	setCellLocked(x, y, kind, value)
}

func setRows[Row ~string | ~[]byte | ~[]rune](rows []Row) {
	canvas.Lock()
	defer canvas.Unlock()
	for y, row := range rows {
		x := 0
		for _, glyph := range string(row) {
			setCellLocked(x, y, wire.Cell, int(glyph))
			x++
		}
	}
}

func setCellLocked(x, y int, kind wire.Kind, value int) {
	column, row := x&(tileSide-1), y&(tileSide-1)
	corner := [2]int{x - column, y - row}
	if canvas.recent == nil || canvas.recent.corner != corner {
		canvas.recent = findTile(corner)
	}
	t, i := canvas.recent, row*tileSide+column
	t.stale[i] = false
	if value == '.' && kind == wire.Cell && t.kinds[i] == 0 && !canvas.isBackgroundSet {
		setBackgroundLocked(' ') // a '.' that erases nothing is a tile, and must differ from an empty cell
	}
	if t.kinds[i] != kind || t.values[i] != value {
		t.kinds[i], t.values[i] = kind, value
		recordMessage(kind, nil, x, y, value)
	}
}

func setBackground(glyph rune) {
	canvas.Lock()
	defer canvas.Unlock()
	setBackgroundLocked(glyph)
}

func setBackgroundLocked(glyph rune) {
	canvas.isBackgroundSet = true
	recordMessage(wire.Background, nil, int(glyph))
}

func findTile(corner [2]int) *tile {
	if t := canvas.tileByCorner[corner]; t != nil {
		return t
	}
	if canvas.tileByCorner == nil {
		canvas.tileByCorner = map[[2]int]*tile{}
	}
	t := &tile{corner: corner}
	canvas.tileByCorner[corner] = t
	canvas.tiles = append(canvas.tiles, t)
	if len(canvas.tiles) > maxTiles {
		stopDrawing()
	}
	return t
}

func addShape(kind wire.Kind, text, other string, ints ...int) {
	// Cloning keeps the caller's strings from escaping to the heap.
	s := shape{kind: kind, texts: [2]string{strings.Clone(text), strings.Clone(other)}}
	copy(s.ints[:], ints)

	canvas.Lock()
	defer canvas.Unlock()
	if canvas.shapes == nil {
		canvas.shapes = map[shape]shapeState{}
	}
	state, exists := canvas.shapes[s]
	if !exists {
		state.index = canvas.shapeCount
		canvas.shapeCount++
		recordMessage(kind, s.texts[:], ints...)
	}
	canvas.shapes[s] = shapeState{index: state.index}
	if canvas.shapeCount > wire.MaxShapes {
		stopDrawing()
	}
}

func markAllStale() {
	canvas.Lock()
	defer canvas.Unlock()
	canvas.cleared = true
	for _, t := range canvas.tiles {
		for i, kind := range &t.kinds {
			t.stale[i] = kind != 0
		}
	}
	for s, state := range canvas.shapes {
		canvas.shapes[s] = shapeState{index: state.index, stale: true}
	}
}

func eraseStale() {
	canvas.Lock()
	defer canvas.Unlock()
	if !canvas.cleared {
		return
	}
	canvas.cleared = false
	for _, t := range canvas.tiles {
		for i, stale := range &t.stale {
			if stale {
				t.kinds[i], t.stale[i] = 0, false
				recordMessage(wire.Erase, nil, t.corner[0]+i%tileSide, t.corner[1]+i/tileSide)
			}
		}
	}
	var removed []int
	for s, state := range canvas.shapes {
		if state.stale {
			delete(canvas.shapes, s)
			removed = append(removed, state.index)
		}
	}
	slices.Sort(removed)
	for _, index := range removed {
		recordMessage(wire.Remove, nil, index)
	}
}
