package runner

import (
	"fmt"
	"os"
	"reflect"
	"runtime"
	"strconv"
	"strings"
	"sync/atomic"

	"aoc/runner/internal/wire"
)

var drawing atomic.Bool

// originalStderr is unaffected by a solution that assigns to os.Stderr.
var originalStderr = os.Stderr

// Glyph is a character of any of the usual types.
type Glyph interface{ ~rune | ~byte | ~int }

// Drawing reports whether the simulator is recording the drawing calls. It becomes false when the
// recording reaches its size limit, and the solution then continues at full speed.
func Drawing() bool { return drawing.Load() }

// Draw sets the cell x,y to glyph. Coordinates may be negative, and y increases downward. The
// numbers 0 to 9 are displayed as digits.
func Draw[G Glyph](x, y int, glyph G) {
	if drawing.Load() {
		setCell(x, y, wire.Cell, int(glyph))
	}
}

// Heat colors the cell x,y by value, on a scale from the minimum to the maximum value of the run.
// Outliers, such as math.MaxInt for an unreachable cell, are gray and do not affect the scale.
func Heat(x, y, value int) {
	if drawing.Load() {
		setCell(x, y, wire.Heat, value)
	}
}

// Grid draws every character of lines, starting at 0,0. Only changed cells are recorded, so it may
// be called for every frame.
func Grid[Row ~string | ~[]byte | ~[]rune](lines []Row) {
	if drawing.Load() {
		setRows(lines)
	}
}

// Clear erases all cells, lines, rectangles, texts and links. Anything that is redrawn unchanged
// before the next [Step] does not increase the size of the recording.
func Clear() {
	if drawing.Load() {
		markAllStale()
	}
}

// Line connects the centers of two cells in the color of glyph. The cells may be any distance
// apart: the drawing is scaled to fit.
func Line[G Glyph](x1, y1, x2, y2 int, glyph G) {
	if drawing.Load() {
		addShape(wire.Line, "", "", x1, y1, x2, y2, int(glyph))
	}
}

// Rect outlines the cells from x1,y1 to x2,y2 inclusive in the color of glyph. Like a [Line], it
// may have any size.
func Rect[G Glyph](x1, y1, x2, y2 int, glyph G) {
	if drawing.Load() {
		addShape(wire.Rect, "", "", x1, y1, x2, y2, int(glyph))
	}
}

// Text draws a label centered on x,y. Like a [Line], it accepts any coordinates.
func Text(x, y int, text string) {
	if drawing.Load() {
		addShape(wire.Text, text, "", x, y)
	}
}

// Node is the name or the number of a node in a graph.
type Node interface {
	~string | ~int | ~int8 | ~int16 | ~int32 | ~int64 | ~uint | ~uint8 | ~uint16 | ~uint32 | ~uint64
}

// Link draws a directed edge between two nodes of a graph. The layout is computed automatically.
func Link[N Node](from, to N) {
	if drawing.Load() {
		addLink(from, to)
	}
}

func addLink[N Node](from, to N) {
	addShape(wire.Link, formatNode(reflect.ValueOf(from)), formatNode(reflect.ValueOf(to)))
}

// formatNode avoids fmt, which would make the caller's strings escape to the heap even outside the
// simulator.
func formatNode(node reflect.Value) string {
	switch {
	case node.CanInt():
		return strconv.FormatInt(node.Int(), 10)
	case node.CanUint():
		return strconv.FormatUint(node.Uint(), 10)
	}
	return node.String()
}

// Cursor moves the marker that the viewport can follow, without changing any cell. The glyphs > v <
// ^ are displayed as arrows, and glyph 0 hides the marker. It accepts any coordinates, but is
// hidden where the grid cannot grow to include it.
func Cursor[G Glyph](x, y int, glyph G) {
	if drawing.Load() {
		recordMessage(wire.Cursor, nil, x, y, int(glyph))
	}
}

// Step ends the current frame, with a caption formatted as by fmt.Sprintf. The arguments are ints
// so that passing them does not allocate outside the simulator.
func Step(format string, numbers ...int) {
	if drawing.Load() {
		endFrame(format, numbers)
	}
}

func endFrame(format string, numbers []int) {
	if len(numbers) > 0 {
		args := make([]any, len(numbers))
		for i, n := range numbers {
			args[i] = n
		}
		format = fmt.Sprintf(format, args...)
	} else {
		format = strings.ReplaceAll(format, "%%", "%") // a single % is literal
	}
	eraseStale()
	recordMessage(wire.Step, []string{format})
	flushMessages()               // completed frames must survive a crash
	if runtime.GOOS != "wasip1" { // an exported page shows no output
		_, _ = originalStderr.WriteString(wire.StepMarker) // the solution may have closed it
	}
}

// Event marks the current frame with an event that the player can jump to.
func Event(name string) { recordMessage(wire.Event, []string{name}) }

// About sets a one-sentence description of the drawing.
func About(sentence string) { recordMessage(wire.About, []string{sentence}) }

// Legend assigns glyph a name and a color such as "#e69f00". An empty colour selects a default.
func Legend[G Glyph](glyph G, name, colour string) {
	if drawing.Load() {
		recordMessage(wire.Legend, []string{name, colour}, int(glyph))
	}
}

// Background sets the glyph of empty cells. Drawing it erases a cell, unless it has a [Legend]. The
// default is '.', or a space if a '.' is drawn on an empty cell.
func Background(glyph rune) {
	if drawing.Load() {
		setBackground(glyph)
	}
}

// Trail displays the cursor positions of the last steps, at most 1,000, as a fading trail.
func Trail(steps int) { recordMessage(wire.Trail, nil, steps) }

// Edge draws a line between the top left corners of cells x1,y1 and x2,y2. label is drawn on the
// left of the line as seen from x1,y1. Edges with equal labels have the same color.
func Edge(x1, y1, x2, y2 int, label string) {
	recordMessage(wire.Edge, []string{label}, x1, y1, x2, y2)
}

// Face maps the square of cells with top left corner x,y onto a cube that is displayed next to the
// grid. right and down are the square's axes as 3D unit vectors: {1, 0, 0} and {0, 1, 0} for the
// front face, with z pointing toward the viewer.
func Face(x, y, side int, right, down [3]int) {
	recordMessage(wire.Face, nil, x, y, side, right[0], right[1], right[2], down[0], down[1], down[2])
}

func recordMessage(kind wire.Kind, texts []string, ints ...int) {
	if !drawing.Load() {
		return
	}
	ints64 := make([]int64, 0, 9)
	for _, n := range ints {
		ints64 = append(ints64, int64(n))
	}
	switch total := queueMessage(wire.Message{Kind: kind, Ints: ints64, Texts: texts}); {
	case total < messageBufferSize:
		flushMessages() // a small drawing is unbuffered, so a crash loses nothing
	case total > wire.MaxDrawing:
		stopDrawing()
	}
}

func stopDrawing() {
	if drawing.Swap(false) {
		queueMessage(wire.Message{Kind: wire.Cut})
		flushMessages()
	}
}
