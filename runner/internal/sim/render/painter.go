package render

import (
	"fmt"
	"image"
	"math"
	"strconv"
	"strings"

	"aoc/runner/internal/sim/recording"
)

const (
	// defaultSize limits the longer side in pixels, unless that leaves under one pixel per cell.
	defaultSize = 1000
	maxScale    = 40
	maxPixels   = 40_000_000

	margin           = 20 // for edge labels
	heatLegendHeight = 22
	trailShades      = 6

	minGapScale   = 8  // pixels per cell from which grid lines are drawn
	minGlyphScale = 14 // pixels per cell from which glyphs are drawn
)

// painter renders the steps of a recording in ascending order.
type painter struct {
	*recording.FrameDecoder
	canvas       canvas
	scale        float64     // pixels per cell
	origin       image.Point // of cell 0
	captions     captionLayout
	imageIndexes []uint8 // the image palette index of each entry of Palette
}

func newPainter(rec *recording.Recording, options Options) (*painter, error) {
	captions := layOutCaptions(rec, options)
	border := image.Pt(2*margin, 2*margin+captions.height)
	if rec.Heat != nil && !options.OmitCaptions {
		border.Y += heatLegendHeight
	}
	scale := chooseScale(rec, border, options)
	if scale <= 0 {
		return nil, fmt.Errorf("a size of %d pixels is too small for the margins and captions of the image", options.Size)
	}
	width, height := float64(rec.Width)*scale, float64(rec.Height)*scale
	if w, h := width+float64(border.X), height+float64(border.Y); w*h > maxPixels || max(w, h) >= 1<<16 {
		return nil, fmt.Errorf("the image would be %.0f by %.0f pixels, and the limit is 40 million or 65,535 a side: choose a smaller --scale or size", w, h)
	}
	gridSize := roundPoint(width, height)
	size := gridSize.Add(border)
	size.X = max(size.X, captions.width)

	p := &painter{FrameDecoder: rec.NewDecoder(), canvas: newCanvas(size, listColors(rec)), scale: scale, captions: captions}
	p.origin = image.Pt((size.X-gridSize.X)/2, margin)
	for _, entry := range rec.Palette {
		p.imageIndexes = append(p.imageIndexes, p.canvas.findColorIndex(entry.Color))
	}
	if rec.Heat != nil && scale >= minGlyphScale {
		p.Values = make([]int64, len(p.Grid))
	}
	return p, nil
}

// chooseScale returns the pixels per cell. It matches options.Size exactly; the default is an
// integer, so that all cells have equal width.
func chooseScale(rec *recording.Recording, border image.Point, options Options) float64 {
	fitScale := func(size int) float64 {
		return min(float64(size-border.X)/float64(rec.Width), float64(size-border.Y)/float64(rec.Height))
	}
	switch {
	case options.Scale > 0:
		return float64(options.Scale)
	case options.Size > 0:
		return fitScale(options.Size)
	}
	return min(max(math.Floor(fitScale(defaultSize)), 1), maxScale)
}

// listColors returns the colors that rec may need, in descending priority.
func listColors(rec *recording.Recording) []recording.Color {
	colors := []recording.Color{recording.BackgroundColor, recording.TextColor, linkColor, nodeColor}
	for _, entry := range rec.Palette {
		colors = append(colors, entry.Color)
	}
	for _, edge := range rec.Edges {
		colors = append(colors, edge.Color)
	}
	for _, entry := range rec.Palette {
		for shade := range trailShades {
			colors = append(colors, fadeColor(entry.Color, shade))
		}
	}
	return colors
}

func fadeColor(c recording.Color, shade int) recording.Color {
	return c.Blend(recording.BackgroundColor, 0.2+0.6*float64(shade)/trailShades)
}

// paintFrame renders step. The next call overwrites the returned image.
func (p *painter) paintFrame(step int) *image.Paletted {
	p.AdvanceTo(step)
	p.canvas.fillRect(p.canvas.Rect, p.imageIndexes[0])
	p.paintCells()
	if p.scale >= minGlyphScale {
		p.paintGlyphs()
	}
	for _, edge := range p.Edges {
		p.paintEdge(edge)
	}
	p.paintShapes()
	p.paintGraph()
	p.VisitCursorTrail(func(cell int, paletteIndex uint16, age int) {
		if age > 0 {
			p.paintTrailCell(p.getCellRect(cell), paletteIndex, age)
		} else {
			p.paintCursor(p.getCellRect(cell), paletteIndex)
		}
	})
	if p.captions.height > 0 {
		p.paintCaption()
	}
	return p.canvas.Paletted
}

// paintCaption draws the current caption, below the heat legend if there is one.
func (p *painter) paintCaption() {
	captionCenter := image.Pt(p.canvas.Rect.Dx()/2, p.canvas.Rect.Dy()-p.captions.height+3)
	for i, line := range wrapCaption(p.Caption(), p.captions.width) {
		p.canvas.drawText(line, captionCenter.Add(image.Pt(0, i*lineHeight)), 1, recording.TextColor)
	}
	if p.Heat != nil {
		p.paintHeatLegend(captionCenter.Sub(image.Pt(0, heatLegendHeight)))
	}
}

// toPixel converts a position in the recording to image coordinates.
func (p *painter) toPixel(point recording.Point) image.Point {
	return roundPoint(point.X*p.scale, point.Y*p.scale).Add(p.origin)
}

// getCellRect returns the pixels of cell. The result is at least 1×1, even if scale is below 1.
func (p *painter) getCellRect(cell int) image.Rectangle {
	x, y := float64(cell%p.Width), float64(cell/p.Width)
	corner, far := p.toPixel(recording.Point{X: x, Y: y}), p.toPixel(recording.Point{X: x + 1, Y: y + 1})
	return image.Rectangle{corner, image.Pt(max(far.X, corner.X+1), max(far.Y, corner.Y+1))}
}

// paintCells fills the cells. Without grid lines, each horizontal run of one color is a single
// fill.
func (p *painter) paintCells() {
	gaps := p.scale >= minGapScale
	for y := range p.Height {
		end := (y + 1) * p.Width
		for cell := y * p.Width; cell < end; cell++ {
			first, paletteIndex := cell, p.Grid[cell]
			if paletteIndex == 0 {
				continue
			}
			for !gaps && cell+1 < end && p.Grid[cell+1] == paletteIndex {
				cell++
			}
			box := p.getCellRect(first).Union(p.getCellRect(cell))
			if gaps {
				box.Max = box.Max.Sub(image.Pt(1, 1))
			}
			p.canvas.fillRect(box, p.imageIndexes[paletteIndex])
		}
	}
}

// paintGlyphs draws the glyph or heat value of each cell, if it is ASCII and fits.
func (p *painter) paintGlyphs() {
	cellSize := int(p.scale)
	for cell, paletteIndex := range p.Grid {
		text := p.Palette[paletteIndex].Glyph
		if paletteIndex == 0 || len(text) != 1 {
			continue
		}
		widest := measureText(text)
		if p.IsHeatIndex(paletteIndex) {
			text = strconv.FormatInt(p.Values[cell], 10)
			widest = max(measureText(text), measureText(strconv.FormatInt(p.Heat.Low, 10)), measureText(strconv.FormatInt(p.Heat.High, 10)))
		}
		if measureText(text) < cellSize {
			box := p.getCellRect(cell)
			zoom := max(cellSize/(max(widest, typeface.Height)+4), 1)
			p.canvas.drawText(text, box.Min.Add(box.Max).Div(2), zoom, p.Palette[paletteIndex].Color.ContrastColor())
		}
	}
}

// paintHeatLegend draws the heat scale, labeled with its minimum and maximum.
func (p *painter) paintHeatLegend(center image.Point) {
	bar := image.Rect(-72, -5, 72, 5).Add(center)
	shades := p.imageIndexes[p.Heat.FirstIndex:]
	for x := range bar.Dx() {
		p.canvas.fillRect(image.Rect(bar.Min.X+x, bar.Min.Y, bar.Min.X+x+1, bar.Max.Y), shades[x*len(shades)/bar.Dx()])
	}
	low, high := strconv.FormatInt(p.Heat.Low, 10), strconv.FormatInt(p.Heat.High, 10)
	p.canvas.drawLabel(low, image.Pt(bar.Min.X-measureLabel(low).Max.X-3, center.Y))
	p.canvas.drawLabel(high, image.Pt(bar.Max.X+measureLabel(high).Max.X+3, center.Y))
}

func (p *painter) paintTrailCell(box image.Rectangle, paletteIndex uint16, age int) {
	if p.scale >= 6 {
		box = box.Inset(int(p.scale) / 3)
	}
	p.canvas.fillRect(box, p.canvas.findColorIndex(fadeColor(p.Palette[paletteIndex].Color, (age-1)*trailShades/p.Trail)))
}

// paintCursor draws an arrow or a square of at least minSize pixels.
func (p *painter) paintCursor(box image.Rectangle, paletteIndex uint16) {
	const minSize = 5
	box = box.Inset(min(box.Dx()-minSize, 0) / 2)
	facing := strings.Index(">v<^", p.Palette[paletteIndex].Glyph)
	if facing < 0 {
		p.canvas.fillRect(box, p.imageIndexes[paletteIndex])
		return
	}
	// The light center keeps the arrow visible on a cell of the same color.
	p.paintArrowhead(box.Inset(-2), facing, p.imageIndexes[paletteIndex])
	p.paintArrowhead(box.Inset(box.Dx()/8), facing, p.canvas.findColorIndex(recording.TextColor))
}

func (p *painter) paintArrowhead(box image.Rectangle, facing int, colorIndex uint8) {
	side := box.Dx()
	for offset := range side {
		slice := image.Rect(offset, offset/2, offset+1, side-offset/2)
		if facing >= 2 {
			slice = slice.Add(image.Pt(side-1-2*offset, 0))
		}
		if facing%2 == 1 {
			slice = image.Rect(slice.Min.Y, slice.Min.X, slice.Max.Y, slice.Max.X)
		}
		p.canvas.fillRect(slice.Add(box.Min), colorIndex)
	}
}

const (
	linkColor recording.Color = 0x7786a3
	nodeColor recording.Color = 0x56b4e9

	// minNamedNodeSpacing is the average distance between nodes, in pixels, below which names are
	// omitted because they would cover the graph.
	minNamedNodeSpacing = 55
)

func (p *painter) paintEdge(e recording.Edge) {
	from, to := p.toPixel(recording.Point{X: e.X1, Y: e.Y1}), p.toPixel(recording.Point{X: e.X2, Y: e.Y2})
	walkLine(from, to, p.canvas.newBrush(2, e.Color))
	left := computeAngle(from, to) - math.Pi/2
	p.canvas.drawText(e.Label, offsetPolar(from.Add(to).Div(2), left, margin/2), 1, e.Color)
}

// paintShapes draws the visible lines and rectangles, then the texts on top.
func (p *painter) paintShapes() {
	for _, s := range p.Shapes {
		if !s.Contains(p.Step) {
			continue
		}
		brush := p.canvas.newBrush(2, p.Palette[s.PaletteIndex].Color)
		switch s.Kind {
		case recording.Line:
			walkLine(p.toPixel(s.From), p.toPixel(s.To), brush)
		case recording.Rect:
			walkOutline(p.toPixel(s.From), p.toPixel(s.To), brush)
		}
	}
	for _, s := range p.Shapes {
		if s.Kind == recording.Text && s.Contains(p.Step) {
			p.canvas.drawLabel(s.Text, p.toPixel(s.From))
		}
	}
}

func (p *painter) paintGraph() {
	nodes := p.Graph.Nodes
	links, visible := p.Graph.FilterVisible(p.Step)
	showNames := float64(p.Graph.Side)*p.scale >= minNamedNodeSpacing*math.Sqrt(float64(len(nodes)))
	for _, link := range links {
		from, to := p.toPixel(nodes[link.From].Point), p.toPixel(nodes[link.To].Point)
		if showNames {
			p.paintArrow(from, to, measureLabel(nodes[link.To].Name).Add(to))
		} else {
			walkLine(from, to, p.canvas.newBrush(1, linkColor))
		}
	}
	for i, node := range nodes {
		switch {
		case visible[i] && showNames:
			labelRect := p.canvas.drawLabel(node.Name, p.toPixel(node.Point))
			walkOutline(labelRect.Min, labelRect.Max, p.canvas.newBrush(1, nodeColor))
		case visible[i]:
			p.canvas.newBrush(4, nodeColor)(p.toPixel(node.Point))
		}
	}
}

// paintArrow draws an arrow that ends at the border of labelRect, or a loop if from equals to.
func (p *painter) paintArrow(from, to image.Point, labelRect image.Rectangle) {
	brush := p.canvas.newBrush(1, linkColor)
	if from == to {
		walkOutline(to.Sub(image.Pt(5, 18)), to.Add(image.Pt(5, 0)), brush)
		return
	}
	tip := from
	walkLine(from, to, func(point image.Point) {
		if !point.In(labelRect) {
			tip = point
			brush(point)
		}
	})
	for _, turn := range []float64{-0.4, 0.4} {
		walkLine(tip, offsetPolar(tip, computeAngle(to, from)+turn, 9), brush)
	}
}

func computeAngle(from, to image.Point) float64 {
	return math.Atan2(float64(to.Y-from.Y), float64(to.X-from.X))
}

func offsetPolar(from image.Point, angle, pixels float64) image.Point {
	return from.Add(roundPoint(pixels*math.Cos(angle), pixels*math.Sin(angle)))
}
