package recording

import (
	"strconv"
	"strings"
)

// position is in the solution's coordinates.
type position struct{ x, y int64 }

// cellState is a glyph or a heat value. The zero value is an empty cell.
type cellState struct {
	value  int64
	opcode int // opPaint or opHeat
}

func (s cellState) String() string {
	switch s.opcode {
	case opPaint:
		return strconv.QuoteRune(rune(s.value))
	case opHeat:
		return strconv.FormatInt(s.value, 10)
	}
	return "empty"
}

// cursorState is zero for a hidden cursor.
type cursorState struct {
	position
	glyph string
}

// A stateReader decodes what the solution drew. Unlike the frames of a FrameDecoder, that does not
// depend on the recording's bounds, scale or palette.
type stateReader struct {
	recording *Recording
	step      int
	cells     map[position]cellState
	cursor    cursorState
	caption   []uint16

	ops           opReader
	writePosition position
	event         []uint16
	states        []cellState // by palette index
}

// newStateReader returns a reader before step 0. It decodes the glyphs in backgrounds as empty cells.
func newStateReader(rec *Recording, backgrounds string) *stateReader {
	r := &stateReader{recording: rec, step: -1, cells: map[position]cellState{}, ops: rec.Ops, states: make([]cellState, len(rec.Palette))}
	r.writePosition = position{int64(rec.X) + int64(rec.WritePosition.X), int64(rec.Y) + int64(rec.WritePosition.Y)}
	for i, entry := range rec.Palette {
		if !strings.Contains(backgrounds, entry.Glyph) {
			r.states[i] = cellState{int64([]rune(entry.Glyph)[0]), opPaint}
		}
	}
	return r
}

// readStep advances by one step, and appends the cells that it draws to drawn. After the last step,
// only the caption changes.
func (r *stateReader) readStep(drawn []position) []position {
	r.step++
	setCell := func(state cellState) {
		r.cells[r.writePosition], drawn = state, append(drawn, r.writePosition)
		r.writePosition.x++
	}
	for len(r.ops) > 0 {
		op := r.ops.readUvarint()
		switch paletteIndex := op >> opcodeBits; op % (1 << opcodeBits) {
		case opMove:
			r.writePosition.x += r.ops.readVarint()
			r.writePosition.y += r.ops.readVarint()
		case opPaint:
			setCell(r.states[paletteIndex])
		case opHeat:
			setCell(cellState{r.ops.readVarint(), opHeat})
		case opCursor:
			r.cursor = cursorState{position{r.ops.readVarint(), r.ops.readVarint()}, r.recording.Palette[paletteIndex].Glyph}
			if paletteIndex == 0 {
				r.cursor = cursorState{}
			}
		case opEvent:
			r.event = r.ops.readText(r.event)
		case opStep:
			r.caption = r.ops.readText(r.caption)
			return drawn
		}
	}
	r.caption = nil
	return drawn
}
