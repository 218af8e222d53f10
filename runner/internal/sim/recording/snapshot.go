package recording

import (
	"cmp"
	"math"
	"slices"

	"aoc/runner/internal/wire"
)

// scaledSide is the longer side, in cells, of a recording that is scaled to fit.
const scaledSide = 230

// Snapshot returns the recording so far, or nil if it has no drawing, step or event.
func (r *Recorder) Snapshot() *Recording {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.steps == 0 && !r.stepPending && !r.grid.nonEmpty && !r.corners.nonEmpty {
		return nil
	}
	rec := &Recording{
		About: r.about, TruncationReason: r.truncationReason, Trail: r.trail,
		Palette: r.buildPalette(), Steps: r.steps, Changes: r.changes, Ops: slices.Clip(r.ops.bytes),
	}
	if r.stepPending || r.steps == 0 {
		rec.Steps++
	}
	if _, hasLegend := r.legends[r.background]; !hasLegend {
		rec.BackgroundAlias = r.indexByGlyph[r.background]
	}
	if len(r.heat) > 0 {
		rec.addHeat(r.heat.computeScale())
	}
	all := r.grid.union(r.shapeArea).unionCorners(r.corners)
	// A distant cursor must not be the reason that the cells are scaled down.
	if extended := all.union(r.cursorArea); !r.grid.nonEmpty || fitsGrid(extended.computeSize()) == fitsGrid(all.computeSize()) {
		all = extended
	}
	rec.setBounds(all, r.grid.nonEmpty || r.cursorArea.nonEmpty)
	if r.grid.nonEmpty {
		rec.WritePosition = Point{subtractAsFloat(all.left, r.firstX), subtractAsFloat(all.top, r.firstY)}
	}
	toPosition := func(x, y int64, offset float64) Point {
		return Point{rec.scaleLength(subtractAsFloat(all.left, x) + offset), rec.scaleLength(subtractAsFloat(all.top, y) + offset)}
	}
	rec.addEdges(r.edges, toPosition)
	rec.addFaces(r.faces, toPosition)
	rec.addShapes(r.shapes, toPosition)
	rec.addGraph(r.nodes, r.shapes)
	rec.Width, rec.Height = max(rec.Width, 1), max(rec.Height, 1) // a recording may have only captions
	return rec
}

// A positionFunc converts solution cell x,y to a position in the recording. offset selects the
// cell's top left corner (0), center (0.5) or bottom right corner (1).
type positionFunc func(x, y int64, offset float64) Point

// setBounds sets the origin and size. It scales the drawing only if it has no cells or exceeds the
// grid limits.
func (rec *Recording) setBounds(all bounds, hasCells bool) {
	rec.X, rec.Y, rec.Unit = int(all.left), int(all.top), 1
	if !all.nonEmpty {
		return
	}
	width, height := all.computeSize()
	if !hasCells || !fitsGrid(width, height) {
		rec.Unit = math.Ceil(max(width, height) / scaledSide)
	}
	rec.Width, rec.Height = int(math.Ceil(width/rec.Unit)), int(math.Ceil(height/rec.Unit))
	rec.Columns, rec.Rows = rec.Width, rec.Height
}

// scaleLength converts solution cells to recording cells, rounded to three decimals to keep the
// JSON short.
func (rec *Recording) scaleLength(cells float64) float64 {
	return math.Round(cells/rec.Unit*1000) / 1000
}

// buildPalette assigns each glyph its legend color, or else its default color, or else the next
// categorical color.
func (r *Recorder) buildPalette() []PaletteEntry {
	entries := []PaletteEntry{{Glyph: sanitizeText(string(r.background)), Color: BackgroundColor}}
	next := 0
	for _, glyph := range r.glyphs {
		legend := r.legends[glyph]
		color, ok := parseColor(legend.color)
		if !ok {
			color, ok = defaultGlyphColors[glyph]
		}
		if !ok {
			color = categoricalColors[next%len(categoricalColors)]
			next++
		}
		entries = append(entries, PaletteEntry{sanitizeText(string(glyph)), legend.name, color})
	}
	return entries
}

func (rec *Recording) addEdges(edges []shape, toPosition positionFunc) {
	rec.Edges = []Edge{}
	colors := map[string]Color{}
	for _, e := range edges {
		if _, found := colors[e.text]; !found {
			colors[e.text] = categoricalColors[len(colors)%len(categoricalColors)]
		}
		from, to := toPosition(e.x1, e.y1, 0), toPosition(e.x2, e.y2, 0)
		rec.Edges = append(rec.Edges, Edge{from.X, from.Y, to.X, to.Y, e.text, colors[e.text]})
	}
}

func (rec *Recording) addFaces(faces []wire.Message, toPosition positionFunc) {
	rec.Faces = []Face{}
	for _, m := range faces {
		vector := func(i int) [3]int { return [3]int{int(m.Int(i)), int(m.Int(i + 1)), int(m.Int(i + 2))} }
		corner := toPosition(m.Int(0), m.Int(1), 0)
		side := math.Ceil(float64(m.Int(2)) / rec.Unit)
		rec.Faces = append(rec.Faces, Face{int(corner.X), int(corner.Y), int(side), vector(3), vector(6)})
	}
}

func (rec *Recording) addShapes(shapes []shape, toPosition positionFunc) {
	rec.Shapes = make([]Shape, 0, len(shapes))
	for _, s := range shapes {
		converted := Shape{StepRange: s.StepRange, From: toPosition(s.x1, s.y1, 0.5), To: toPosition(s.x2, s.y2, 0.5), PaletteIndex: s.paletteIndex, Text: s.text}
		switch s.kind {
		case wire.Line:
			converted.Kind = Line
		case wire.Text:
			converted.Kind = Text
		case wire.Rect:
			cells := newBounds(s.x1, s.y1, s.x2, s.y2)
			converted.Kind = Rect
			converted.From, converted.To = toPosition(cells.left, cells.top, 0), toPosition(cells.right, cells.bottom, 1)
		default:
			continue
		}
		rec.Shapes = append(rec.Shapes, converted)
	}
}

// addGraph adds the graph to the right of the grid, or on top of it if the limits do not allow
// that.
func (rec *Recording) addGraph(nodeIndexes map[string]int64, shapes []shape) {
	g := &rec.Graph
	g.Nodes, g.Links = make([]Node, len(nodeIndexes)), []Link{}
	if len(nodeIndexes) == 0 {
		return
	}
	for name, index := range nodeIndexes {
		g.Nodes[index].Name = sanitizeText(name)
	}
	for _, s := range shapes {
		if s.kind == wire.Link {
			g.Links = append(g.Links, Link{s.StepRange, int(s.x1), int(s.x2)})
		}
	}
	g.Side = cmp.Or(max(rec.Width, rec.Height), scaledSide)
	if fitsGrid(float64(rec.Width+g.Side), float64(g.Side)) {
		rec.Width, rec.Height = rec.Width+g.Side, g.Side
	} else {
		g.Side = min(rec.Width, rec.Height)
	}
	rec.SetNodePositions(arrangeOnCircle(len(g.Nodes)))
}

// bounds is a rectangle in the solution's coordinates. right and bottom are inclusive.
type bounds struct {
	left, top, right, bottom int64
	nonEmpty                 bool
}

// newBounds returns the rectangle with opposite corners x1,y1 and x2,y2.
func newBounds(x1, y1, x2, y2 int64) bounds {
	return bounds{min(x1, x2), min(y1, y2), max(x1, x2), max(y1, y2), true}
}

func (b bounds) union(other bounds) bounds {
	switch {
	case !b.nonEmpty:
		return other
	case !other.nonEmpty:
		return b
	}
	return bounds{min(b.left, other.left), min(b.top, other.top), max(b.right, other.right), max(b.bottom, other.bottom), true}
}

// unionCorners extends b to include corners, whose coordinates are top left corners of cells. The
// cells to the right of and below the last corner are excluded.
func (b bounds) unionCorners(corners bounds) bounds {
	corners.right = max(corners.right, math.MinInt64+1) - 1
	corners.bottom = max(corners.bottom, math.MinInt64+1) - 1
	b = b.union(corners)
	b.right, b.bottom = max(b.right, b.left), max(b.bottom, b.top)
	return b
}

func (b bounds) computeSize() (width, height float64) {
	return subtractAsFloat(b.left, b.right) + 1, subtractAsFloat(b.top, b.bottom) + 1
}

// subtractAsFloat returns high - low, even if the difference overflows int64.
func subtractAsFloat(low, high int64) float64 { return float64(uint64(high - low)) }

// fitsGrid reports whether a browser canvas can have one pixel per cell.
func fitsGrid(width, height float64) bool {
	return width <= maxSide && height <= maxSide && width*height <= maxArea
}
