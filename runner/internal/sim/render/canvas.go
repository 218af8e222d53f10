package render

import (
	"image"
	"image/color"
	"math"

	"golang.org/x/image/font/basicfont"
	"golang.org/x/image/math/fixed"

	"aoc/runner/internal/sim/recording"
)

const (
	paletteSize = 256
	transparent = 0 // palette index
)

// canvas is a paletted image without antialiasing, as GIF requires.
type canvas struct {
	*image.Paletted
	indexes map[recording.Color]uint8
}

// newCanvas builds a palette from as many of colors as fit. Other colors map to the nearest entry.
func newCanvas(size image.Point, colors []recording.Color) canvas {
	palette := color.Palette{color.Transparent}
	indexes := map[recording.Color]uint8{}
	for _, c := range colors {
		if _, found := indexes[c]; !found && len(palette) < paletteSize {
			indexes[c] = uint8(len(palette))
			palette = append(palette, c)
		}
	}
	for len(palette) < paletteSize {
		palette = append(palette, recording.BackgroundColor)
	}
	return canvas{image.NewPaletted(image.Rectangle{Max: size}, palette), indexes}
}

func (c canvas) findColorIndex(rgb recording.Color) uint8 {
	i, found := c.indexes[rgb]
	if !found {
		i = uint8(1 + c.Palette[1:].Index(rgb))
		c.indexes[rgb] = i
	}
	return i
}

func (c canvas) fillRect(r image.Rectangle, index uint8) {
	r = r.Intersect(c.Rect)
	if r.Empty() {
		return
	}
	line := c.Pix[c.PixOffset(r.Min.X, r.Min.Y):][:r.Dx()]
	for x := range line {
		line[x] = index
	}
	for y := r.Min.Y + 1; y < r.Max.Y; y++ {
		copy(c.Pix[c.PixOffset(r.Min.X, y):], line)
	}
}

// newBrush returns a function that fills a square of width pixels centered on a point.
func (c canvas) newBrush(width int, rgb recording.Color) func(image.Point) {
	index := c.findColorIndex(rgb)
	dot := image.Rect(0, 0, width, width).Sub(image.Pt(width/2, width/2))
	return func(p image.Point) { c.fillRect(dot.Add(p), index) }
}

// walkLine calls visit for each pixel from from to to, inclusive.
func walkLine(from, to image.Point, visit func(image.Point)) {
	d := to.Sub(from)
	steps := max(d.X, -d.X, d.Y, -d.Y, 1)
	for i := range steps + 1 {
		fraction := float64(i) / float64(steps)
		visit(from.Add(roundPoint(fraction*float64(d.X), fraction*float64(d.Y))))
	}
}

// walkOutline calls visit for each border pixel of the rectangle with corners a and b.
func walkOutline(a, b image.Point, visit func(image.Point)) {
	for _, corner := range []image.Point{{a.X, b.Y}, {b.X, a.Y}} {
		walkLine(a, corner, visit)
		walkLine(b, corner, visit)
	}
}

func roundPoint(x, y float64) image.Point { return image.Pt(int(math.Round(x)), int(math.Round(y))) }

// typeface is monospaced and covers printable ASCII.
var typeface = basicfont.Face7x13

func measureText(text string) int { return len([]rune(text)) * typeface.Advance }

// drawText draws text centered on center, magnified by zoom.
func (c canvas) drawText(text string, center image.Point, zoom int, rgb recording.Color) {
	paint := c.newBrush(zoom, rgb)
	dot := fixed.P(-measureText(text)/2, typeface.Ascent/2-1)
	for _, r := range text {
		box, mask, point, advance, _ := typeface.Glyph(dot, r)
		for y := range box.Dy() {
			for x := range box.Dx() {
				if mask.(*image.Alpha).AlphaAt(point.X+x, point.Y+y).A > 0 {
					paint(box.Min.Add(image.Pt(x, y)).Mul(zoom).Add(center))
				}
			}
		}
		dot.X += advance
	}
}

// drawLabel draws text on a background rectangle, shifted horizontally to fit in the image, and
// returns that rectangle.
func (c canvas) drawLabel(text string, center image.Point) image.Rectangle {
	labelRect := measureLabel(text)
	center.X = max(min(center.X, c.Rect.Max.X-labelRect.Max.X), -labelRect.Min.X)
	c.fillRect(labelRect.Add(center), c.findColorIndex(recording.BackgroundColor))
	c.drawText(text, center, 1, recording.TextColor)
	return labelRect.Add(center)
}

// measureLabel returns the rectangle of a label centered on 0,0.
func measureLabel(text string) image.Rectangle {
	half := image.Pt(measureText(text)/2+3, typeface.Height/2+2)
	return image.Rectangle{half.Mul(-1), half}
}
