// Package render renders a recording as text, PNG, GIF or DOT.
package render

import (
	"bufio"
	"errors"
	"fmt"
	"image"
	"image/png"
	"io"
	"math"
	"strings"

	"aoc/runner/internal/sim/recording"
)

// Options controls image output. A zero field selects the default.
type Options struct {
	Frames int // maximum frame count of a GIF
	Scale  int // pixels per cell; overrides Size
	Size   int // pixels along the longer side

	OmitCaptions bool // also omits the heat legend
}

// WritePNG writes the last step as a PNG image.
func WritePNG(w io.Writer, rec *recording.Recording, options Options) error {
	p, err := newPainter(rec, options)
	if err != nil {
		return err
	}
	return png.Encode(w, p.paintFrame(rec.Steps-1))
}

// dotLabel escapes a node name for a quoted DOT string.
var dotLabel = strings.NewReplacer(`\`, `\\`, `"`, `\"`, `&`, `&amp;`)

// WriteDOT writes the graph of the last step in the Graphviz DOT language.
func WriteDOT(w io.Writer, rec *recording.Recording) error {
	if len(rec.Graph.Links) == 0 {
		return errors.New("the part drew no graph: call runner.Link in it")
	}
	links, visible := rec.Graph.FilterVisible(rec.Steps - 1)
	out := bufio.NewWriter(w) // Flush reports any error
	fmt.Fprintln(out, "digraph {")
	for i, node := range rec.Graph.Nodes {
		if visible[i] {
			fmt.Fprintf(out, "\t%d [label=\"%s\"]\n", i, dotLabel.Replace(node.Name))
		}
	}
	for _, link := range links {
		fmt.Fprintf(out, "\t%d -> %d\n", link.From, link.To)
	}
	fmt.Fprintln(out, "}")
	return out.Flush()
}

// WriteText writes the glyphs of the last step, followed by its links. If rec has only
// captions, it writes that of every step.
func WriteText(w io.Writer, rec *recording.Recording) error {
	decoder := rec.NewDecoder()
	out := bufio.NewWriter(w) // Flush reports any error
	for rec.HasOnlyCaptions() && decoder.Step < rec.Steps-1 {
		decoder.AdvanceTo(decoder.Step + 1)
		fmt.Fprintln(out, decoder.Caption())
	}
	decoder.AdvanceTo(rec.Steps - 1)
	runes := rasterizeShapes(decoder)
	decoder.VisitCursorTrail(func(cell int, paletteIndex uint16, _ int) { decoder.Grid[cell] = paletteIndex })

	for y := range rec.Rows {
		var row strings.Builder
		for cell := y * rec.Width; cell < y*rec.Width+rec.Columns; cell++ {
			if char, written := runes[cell]; written {
				row.WriteRune(char)
			} else {
				row.WriteString(rec.Palette[decoder.Grid[cell]].Glyph)
			}
		}
		fmt.Fprintln(out, strings.TrimRight(row.String(), " "))
	}
	if rec.Unit > 1 {
		fmt.Fprintf(out, "A character is %.0f cells wide.\n", rec.Unit)
	}
	links, _ := rec.Graph.FilterVisible(decoder.Step)
	for _, link := range links {
		fmt.Fprintf(out, "%s -> %s\n", rec.Graph.Nodes[link.From].Name, rec.Graph.Nodes[link.To].Name)
	}
	return out.Flush()
}

// rasterizeShapes draws the visible lines and rectangles into decoder.Grid, and returns the
// characters of the visible texts by cell index.
func rasterizeShapes(decoder *recording.FrameDecoder) map[int]rune {
	toCell := func(p recording.Point) image.Point {
		cell := decoder.FindCell(p)
		return image.Pt(cell%decoder.Width, cell/decoder.Width)
	}
	runes := map[int]rune{}
	for _, s := range decoder.Shapes {
		if !s.Contains(decoder.Step) {
			continue
		}
		setCell := func(p image.Point) { decoder.Grid[p.Y*decoder.Width+p.X] = s.PaletteIndex }
		from := toCell(s.From)
		switch s.Kind {
		case recording.Line:
			walkLine(from, toCell(s.To), setCell)
		case recording.Rect:
			// s.To is exclusive.
			last := recording.Point{X: max(math.Ceil(s.To.X)-1, s.From.X), Y: max(math.Ceil(s.To.Y)-1, s.From.Y)}
			walkOutline(from, toCell(last), setCell)
		case recording.Text:
			text := []rune(s.Text)
			left := max(min(from.X-len(text)/2, decoder.Columns-len(text)), 0)
			for i, char := range text[:min(len(text), decoder.Columns)] {
				runes[from.Y*decoder.Width+left+i] = char
			}
		}
	}
	return runes
}
