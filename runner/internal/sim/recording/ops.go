package recording

import (
	"encoding/binary"
	"unicode/utf16"
)

// An op stream is a sequence of varints: each op is followed by its operands. It needs a few bytes
// per change or caption, and is append-only, so snapshots share it with their Recorder.
// FrameDecoder decodes it here, and decoder.js in the page.
//
// The low opcodeBits of an op are its opcode, and the remaining bits are a palette index.
const (
	opMove   = iota // operands dx, dy: moves the write position
	opPaint         // sets the cell at the write position, and increments x
	opHeat          // operand value: like opPaint, with a heat value
	opCursor        // operands x, y: moves the cursor, in the solution's coordinates; index 0 hides it
	opStep          // operand caption: ends a step, as the end of the stream does
	opEvent         // operand name: adds an event to the current step

	opcodeBits = 3
)

type opWriter struct {
	bytes   []byte
	x       int64
	y       int64
	caption []uint16
	event   []uint16
}

func (w *opWriter) writeUvarint(n int)  { w.bytes = binary.AppendUvarint(w.bytes, uint64(n)) }
func (w *opWriter) writeVarint(n int64) { w.bytes = binary.AppendVarint(w.bytes, n) }

func (w *opWriter) writeOp(opcode int, paletteIndex uint16) {
	w.writeUvarint(int(paletteIndex)<<opcodeBits | opcode)
}

func (w *opWriter) moveTo(x, y int64) {
	if x != w.x || y != w.y {
		w.writeOp(opMove, 0)
		w.writeVarint(x - w.x)
		w.writeVarint(y - w.y)
		w.x, w.y = x, y
	}
}

func (w *opWriter) writePaint(paletteIndex uint16) {
	w.writeOp(opPaint, paletteIndex)
	w.x++
}

func (w *opWriter) writeHeat(value int64) {
	w.writeOp(opHeat, 0)
	w.writeVarint(value)
	w.x++
}

func (w *opWriter) writeStep(caption string) {
	w.writeOp(opStep, 0)
	w.caption = w.writeText(w.caption, caption)
}

func (w *opWriter) writeEvent(name string) {
	w.writeOp(opEvent, 0)
	w.event = w.writeText(w.event, name)
}

// writeText delta-encodes text against previous: the lengths of the common prefix, the common
// suffix and the differing middle, followed by the middle. Lengths are in UTF-16 code units, as in
// JavaScript. It returns text as UTF-16.
func (w *opWriter) writeText(previous []uint16, text string) []uint16 {
	units := utf16.Encode([]rune(text))
	minLength := min(len(previous), len(units))
	prefixLength, suffixLength := 0, 0
	for prefixLength < minLength && previous[prefixLength] == units[prefixLength] {
		prefixLength++
	}
	for prefixLength+suffixLength < minLength && previous[len(previous)-1-suffixLength] == units[len(units)-1-suffixLength] {
		suffixLength++
	}
	middle := units[prefixLength : len(units)-suffixLength]
	w.writeUvarint(prefixLength)
	w.writeUvarint(suffixLength)
	w.writeUvarint(len(middle))
	for _, unit := range middle {
		w.writeUvarint(int(unit))
	}
	return units
}

// opReader is the unread part of an op stream.
type opReader []byte

func (r *opReader) readUvarint() int {
	n, byteCount := binary.Uvarint(*r)
	*r = (*r)[byteCount:]
	return int(n)
}

func (r *opReader) readVarint() int64 {
	n, byteCount := binary.Varint(*r)
	*r = (*r)[byteCount:]
	return n
}

// readText decodes a text written by writeText, reusing the storage of previous.
func (r *opReader) readText(previous []uint16) []uint16 {
	prefixLength, suffixLength, middleLength := r.readUvarint(), r.readUvarint(), r.readUvarint()
	var buffer [maxTextLength]uint16
	units := append(buffer[:0], previous[:prefixLength]...)
	for range middleLength {
		units = append(units, uint16(r.readUvarint()))
	}
	units = append(units, previous[len(previous)-suffixLength:]...)
	return append(previous[:0], units...)
}

// FrameDecoder decodes the steps of a recording in ascending order.
type FrameDecoder struct {
	*Recording
	Step int
	Grid []uint16 // the palette index of each cell
	// Values receives the heat value of each cell, if the caller allocates it with len(Grid).
	Values []int64

	ops           opReader
	writePosition Point
	caption       []uint16
	event         []uint16
	cursor        cursor
	cursors       []cursor // ring buffer of the last Trail+1 steps
}

// cursor is hidden if paletteIndex is 0.
type cursor struct {
	cell         int
	paletteIndex uint16
}

// NewDecoder returns a decoder positioned before step 0.
func (rec *Recording) NewDecoder() *FrameDecoder {
	return &FrameDecoder{
		Recording: rec, Step: -1, Grid: make([]uint16, rec.Width*rec.Height),
		ops: rec.Ops, writePosition: rec.WritePosition, cursors: make([]cursor, rec.Trail+1),
	}
}

// AdvanceTo decodes up to and including step.
func (r *FrameDecoder) AdvanceTo(step int) {
	for r.Step < step {
		r.decodeStep()
		r.Step++
		r.cursors[r.Step%len(r.cursors)] = r.cursor
	}
}

func (r *FrameDecoder) decodeStep() {
	for len(r.ops) > 0 {
		op := r.ops.readUvarint()
		paletteIndex := uint16(op >> opcodeBits)
		switch op % (1 << opcodeBits) {
		case opMove:
			r.writePosition.X += float64(r.ops.readVarint())
			r.writePosition.Y += float64(r.ops.readVarint())
		case opPaint:
			r.paintCell(paletteIndex)
		case opHeat:
			value := r.ops.readVarint()
			if r.Values != nil {
				r.Values[r.findWriteCell()] = value
			}
			r.paintCell(r.findHeatIndex(value))
		case opCursor:
			r.cursor = r.readCursor(paletteIndex)
		case opEvent:
			r.event = r.ops.readText(r.event)
		case opStep:
			r.caption = r.ops.readText(r.caption)
			return
		}
	}
	r.caption = nil
}

// readCursor returns a hidden cursor for a position outside the recording. A scaled recording
// includes every position.
func (r *FrameDecoder) readCursor(paletteIndex uint16) cursor {
	x, y := subtractAsFloat(int64(r.X), r.ops.readVarint()), subtractAsFloat(int64(r.Y), r.ops.readVarint())
	if paletteIndex == 0 || r.Unit == 1 && (x >= float64(r.Columns) || y >= float64(r.Rows)) {
		return cursor{}
	}
	return cursor{r.FindCell(Point{x / r.Unit, y / r.Unit}), paletteIndex}
}

func (r *FrameDecoder) findWriteCell() int {
	return r.FindCell(Point{r.writePosition.X / r.Unit, r.writePosition.Y / r.Unit})
}

// FindCell returns the index of the cell that contains p, clamped to the last row and column.
func (rec *Recording) FindCell(p Point) int {
	return min(int(p.Y), rec.Height-1)*rec.Width + min(int(p.X), rec.Width-1)
}

func (r *FrameDecoder) paintCell(paletteIndex uint16) {
	if paletteIndex == r.BackgroundAlias {
		paletteIndex = 0
	}
	r.Grid[r.findWriteCell()] = paletteIndex
	r.writePosition.X++
}

// Caption returns the caption of the current step.
func (r *FrameDecoder) Caption() string { return string(utf16.Decode(r.caption)) }

// VisitCursorTrail calls visit for each visible cursor position of the trail, from the oldest to
// the current one, whose age is 0.
func (r *FrameDecoder) VisitCursorTrail(visit func(cell int, paletteIndex uint16, age int)) {
	for step := max(0, r.Step-r.Trail); step <= r.Step; step++ {
		if c := r.cursors[step%len(r.cursors)]; c.paletteIndex != 0 {
			visit(c.cell, c.paletteIndex, r.Step-step)
		}
	}
}
