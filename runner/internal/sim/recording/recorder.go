package recording

import (
	"math"
	"strings"
	"sync"
	"unicode"

	"aoc/runner/internal/wire"
)

// The limits of a recording.
const (
	maxSide        = 16384
	maxArea        = 4096 * 4096
	maxGlyphs      = 4096
	maxNodes       = 5000
	maxAnnotations = 1000 // edges, faces, and steps of a trail
	maxTextLength  = 200  // bytes of a caption, a name or a label
)

// Recorder accumulates drawing messages. It is safe for concurrent use.
type Recorder struct {
	mu sync.Mutex
	recorderState
}

type recorderState struct {
	grid       bounds // of cells and faces
	cursorArea bounds
	shapeArea  bounds // of lines, rectangles and texts
	corners    bounds // of edge endpoints

	background   rune
	glyphs       []rune // glyphs[i] has palette index i+1
	indexByGlyph map[rune]uint16
	legends      map[rune]legend
	heat         heatBuckets

	ops         opWriter
	firstX      int64 // the initial write position of ops
	firstY      int64
	changes     int
	steps       int
	stepPending bool // something was drawn since the last step

	shapes           []shape
	nodes            map[string]int64 // node indexes by name
	edges            []shape
	faces            []wire.Message
	trail            int
	about            string
	truncationReason string
}

type legend struct{ name, color string }

// shape is in the solution's coordinates. For a link, x1 and x2 are node indexes.
type shape struct {
	StepRange
	x1, y1, x2, y2 int64
	text           string
	paletteIndex   uint16
	kind           wire.Kind
}

// NewRecorder returns an empty Recorder.
func NewRecorder() *Recorder {
	r := &Recorder{}
	r.Reset()
	return r
}

// Reset discards all recorded messages.
func (r *Recorder) Reset() {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.recorderState = recorderState{background: '.', indexByGlyph: map[rune]uint16{}, legends: map[rune]legend{}, heat: heatBuckets{}, nodes: map[string]int64{}}
}

// AddMessage records m. Once a limit is exceeded, all further messages are ignored.
func (r *Recorder) AddMessage(m wire.Message) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.truncationReason != "" {
		return
	}
	switch m.Kind {
	case wire.Cell, wire.Heat, wire.Erase:
		r.addChange(m)
	case wire.Cursor:
		r.addCursor(m)
	case wire.Step:
		r.ops.writeStep(sanitizeText(m.Text(0)))
		r.steps++
		r.stepPending = false
	case wire.Event:
		r.ops.writeEvent(sanitizeText(m.Text(0)))
		r.stepPending = true
	case wire.Line, wire.Rect, wire.Text, wire.Link:
		r.addShape(m)
	case wire.Remove:
		if i := m.Int(0); 0 <= i && i < int64(len(r.shapes)) {
			r.shapes[i].End = r.steps
			r.stepPending = true
		}
	case wire.Edge:
		r.addEdge(m)
	case wire.Face:
		r.addFace(m)
	case wire.Legend:
		r.legends[toGlyph(m.Int(0))] = legend{sanitizeText(m.Text(0)), m.Text(1)}
	case wire.Background:
		r.background = toGlyph(m.Int(0))
	case wire.Trail:
		r.trail = int(min(max(m.Int(0), 0), maxAnnotations))
	case wire.About:
		r.about = sanitizeText(m.Text(0))
	case wire.Cut:
		r.truncationReason = "the recording reached its limit of 40 MiB"
	}
}

func (r *Recorder) addChange(m wire.Message) {
	var paletteIndex uint16
	if m.Kind == wire.Cell {
		paletteIndex = r.internGlyph(m.Int(2))
	}
	x, y := m.Int(0), m.Int(1)
	if r.truncationReason != "" || !r.growGrid(newBounds(x, y, x, y)) {
		return
	}
	r.ops.moveTo(x-r.firstX, y-r.firstY)
	r.changes++
	r.stepPending = true
	if m.Kind != wire.Heat {
		r.ops.writePaint(paletteIndex)
		return
	}
	r.heat.addValue(m.Int(2))
	r.ops.writeHeat(m.Int(2))
}

func (r *Recorder) addCursor(m wire.Message) {
	var paletteIndex uint16
	x, y := m.Int(0), m.Int(1)
	if m.Int(2) != 0 {
		paletteIndex = r.internGlyph(m.Int(2))
		r.cursorArea = r.cursorArea.union(newBounds(x, y, x, y))
	}
	r.ops.writeOp(opCursor, paletteIndex)
	r.ops.writeVarint(x)
	r.ops.writeVarint(y)
	r.stepPending = true
}

func (r *Recorder) addShape(m wire.Message) {
	if len(r.shapes) == wire.MaxShapes {
		r.truncationReason = "the drawing has more than 100,000 lines, rectangles, texts and links"
		return
	}
	s := shape{StepRange: StepRange{r.steps, math.MaxInt32}, kind: m.Kind}
	switch m.Kind {
	case wire.Link:
		s.x1, s.x2 = r.internNode(m.Text(0)), r.internNode(m.Text(1))
	case wire.Text:
		s.x1, s.y1, s.x2, s.y2 = m.Int(0), m.Int(1), m.Int(0), m.Int(1)
		s.text = sanitizeText(m.Text(0))
	default:
		s.x1, s.y1, s.x2, s.y2 = m.Int(0), m.Int(1), m.Int(2), m.Int(3)
		s.paletteIndex = r.internGlyph(m.Int(4))
	}
	if r.truncationReason != "" {
		return
	}
	if m.Kind != wire.Link {
		r.shapeArea = r.shapeArea.union(newBounds(s.x1, s.y1, s.x2, s.y2))
	}
	r.shapes = append(r.shapes, s)
	r.stepPending = true
}

func (r *Recorder) addEdge(m wire.Message) {
	edge := shape{x1: m.Int(0), y1: m.Int(1), x2: m.Int(2), y2: m.Int(3), text: sanitizeText(m.Text(0))}
	if r.checkAnnotationLimit() {
		r.corners = r.corners.union(newBounds(edge.x1, edge.y1, edge.x2, edge.y2))
		r.edges = append(r.edges, edge)
	}
}

func (r *Recorder) addFace(m wire.Message) {
	x, y, side := m.Int(0), m.Int(1), m.Int(2)
	if side > 0 && r.checkAnnotationLimit() && r.growGrid(newBounds(x, y, x+side-1, y+side-1)) {
		r.faces = append(r.faces, m)
	}
}

// toGlyph converts n to a rune, mapping the numbers 0 to 9 to their digits.
func toGlyph(n int64) rune {
	if 0 <= n && n <= 9 {
		return rune('0' + n)
	}
	return rune(n)
}

// internGlyph returns the palette index of glyph n. It truncates the recording at maxGlyphs.
func (r *Recorder) internGlyph(n int64) uint16 {
	glyph := toGlyph(n)
	if r.indexByGlyph[glyph] == 0 {
		if len(r.glyphs) == maxGlyphs {
			r.truncationReason = "the drawing has more than 4,096 distinct glyphs: use runner.Heat for numbers"
			return 0
		}
		r.glyphs = append(r.glyphs, glyph)
		r.indexByGlyph[glyph] = uint16(len(r.glyphs))
	}
	return r.indexByGlyph[glyph]
}

// internNode returns the index of the node called name. It truncates the recording at maxNodes.
func (r *Recorder) internNode(name string) int64 {
	if _, found := r.nodes[name]; !found {
		if len(r.nodes) == maxNodes {
			r.truncationReason = "the graph has more than 5,000 nodes"
			return 0
		}
		r.nodes[name] = int64(len(r.nodes))
	}
	return r.nodes[name]
}

func (r *Recorder) checkAnnotationLimit() bool {
	if len(r.edges)+len(r.faces) == maxAnnotations {
		r.truncationReason = "the drawing has more than 1,000 edges and faces"
	}
	return r.truncationReason == ""
}

// growGrid extends the grid to include added, or truncates the recording and returns false.
func (r *Recorder) growGrid(added bounds) bool {
	grown := r.grid.union(added)
	if grown == r.grid {
		return true
	}
	if !fitsGrid(grown.computeSize()) {
		r.truncationReason = "the grid exceeds its limit of 16,384 cells a side or 16 million in total: runner.Line, Rect, Text and Cursor accept any coordinates"
		return false
	}
	if !r.grid.nonEmpty {
		r.firstX, r.firstY = added.left, added.top
	}
	r.grid = grown
	return true
}

// sanitizeText truncates text to maxTextLength, drops invalid UTF-8 and replaces control characters
// with spaces.
func sanitizeText(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return ' '
		}
		return r
	}, strings.ToValidUTF8(text[:min(len(text), maxTextLength)], ""))
}
