// Package recording converts a solution's drawing messages into a [Recording], which the web player and
// the file renderers consume. Neither has code that is specific to a day.
//
// It is compiled into a day's WebAssembly module, so it must build with Go 1.23 and import only the
// protocol package and the standard library.
package recording

import "math"

// Recording is a drawing divided into steps. Cells are indexed in row-major order within the
// bounding box of all steps. Positions are in cells, relative to the top left corner of cell 0.
type Recording struct {
	X      int `json:"x"` // the solution's coordinates of cell 0
	Y      int `json:"y"`
	Width  int `json:"width"`
	Height int `json:"height"`
	// Columns and Rows are the width and height without the graph.
	Columns int `json:"-"`
	Rows    int `json:"-"`
	// Unit is the number of solution cells per recording cell along each axis. It exceeds 1 only if
	// the drawing is scaled down to fit.
	Unit float64 `json:"unit"`

	About            string `json:"about"`            // the description from runner.About
	TruncationReason string `json:"truncationReason"` // empty unless a limit was exceeded

	Palette         []PaletteEntry `json:"palette"`         // entry 0 is the background
	BackgroundAlias uint16         `json:"backgroundAlias"` // an index that is decoded as 0
	Heat            *Heat          `json:"heat"`

	Trail  int     `json:"trail"`
	Edges  []Edge  `json:"edges"`
	Faces  []Face  `json:"faces"`
	Shapes []Shape `json:"shapes"`
	Graph  Graph   `json:"graph"`

	// Ops is the op stream, which encodes cell changes, cursor moves, captions and events.
	// WritePosition is its initial write position, in solution cells relative to X,Y.
	Steps         int    `json:"steps"`
	Changes       int    `json:"changes"`
	WritePosition Point  `json:"writePosition"`
	Ops           []byte `json:"ops"`
}

// HasOnlyCaptions reports whether nothing is drawn in any step.
func (rec *Recording) HasOnlyCaptions() bool { return rec.Rows == 0 && len(rec.Graph.Nodes) == 0 }

// Point is a position in a recording.
type Point struct {
	X float64 `json:"x"`
	Y float64 `json:"y"`
}

// PaletteEntry is the appearance of a glyph.
type PaletteEntry struct {
	Glyph string `json:"glyph"`
	Name  string `json:"name"`
	Color Color  `json:"color"`
}

// Edge is a line between the corners of cells.
type Edge struct {
	X1    float64 `json:"x1"`
	Y1    float64 `json:"y1"`
	X2    float64 `json:"x2"`
	Y2    float64 `json:"y2"`
	Label string  `json:"label"`
	Color Color   `json:"color"`
}

// Face is a square of cells on a cube.
type Face struct {
	X     int    `json:"x"`
	Y     int    `json:"y"`
	Side  int    `json:"side"`
	Right [3]int `json:"right"`
	Down  [3]int `json:"down"`
}

// StepRange is the half-open range of steps in which an object is visible.
type StepRange struct {
	Begin int `json:"begin"`
	End   int `json:"end"`
}

// Contains reports whether step is in s.
func (s StepRange) Contains(step int) bool { return s.Begin <= step && step < s.End }

// The kinds of shape.
const (
	Line = "line"
	Rect = "rect" // From is its top left corner
	Text = "text" // centered on From
)

// Shape is a line, a rectangle or a text.
type Shape struct {
	StepRange
	Kind         string `json:"kind"`
	From         Point  `json:"from"`
	To           Point  `json:"to"`
	PaletteIndex uint16 `json:"paletteIndex"`
	Text         string `json:"text,omitempty"`
}

// Graph contains the nodes and links of all steps. A node is visible while any of its links is.
type Graph struct {
	Nodes []Node `json:"nodes"`
	Links []Link `json:"links"`

	// Side is the size of the square at the top right of the recording that the graph occupies.
	Side int `json:"side"`
}

// Node is a named point.
type Node struct {
	Point
	Name string `json:"name"`
}

// Link is a directed edge. From and To are indexes into Graph.Nodes.
type Link struct {
	StepRange
	From int `json:"from"`
	To   int `json:"to"`
}

// FilterVisible returns the links that are visible at step, and the visibility of each node.
func (g Graph) FilterVisible(step int) (links []Link, visible []bool) {
	visible = make([]bool, len(g.Nodes))
	for _, link := range g.Links {
		if link.Contains(step) {
			links = append(links, link)
			visible[link.From], visible[link.To] = true, true
		}
	}
	return links, visible
}

// NeedsLayout reports whether the recording has a graph. Layout is optional: until SetNodePositions
// is called, the nodes are arranged on a circle.
func (rec *Recording) NeedsLayout() bool { return len(rec.Graph.Nodes) > 0 }

// SetNodePositions assigns one position per node, normalized to fill the graph's square.
func (rec *Recording) SetNodePositions(positions []Point) {
	low, high := positions[0], positions[0]
	for _, p := range positions {
		low = Point{min(low.X, p.X), min(low.Y, p.Y)}
		high = Point{max(high.X, p.X), max(high.Y, p.Y)}
	}
	side := float64(rec.Graph.Side)
	scaleCoordinate := func(n, low, high float64) float64 {
		const border = 0.07 // margin for the labels
		fraction := 0.5
		if high > low {
			fraction = (n - low) / (high - low)
		}
		return side * (border + (1-2*border)*fraction)
	}
	for i, p := range positions {
		rec.Graph.Nodes[i].Point = Point{float64(rec.Width) - side + scaleCoordinate(p.X, low.X, high.X), scaleCoordinate(p.Y, low.Y, high.Y)}
	}
}

func arrangeOnCircle(count int) []Point {
	positions := make([]Point, count)
	for i := range positions {
		positions[i].Y, positions[i].X = math.Sincos(2 * math.Pi * float64(i) / float64(count))
	}
	return positions
}
