package recording

import (
	"fmt"
	"strconv"
	"strings"
)

// Color is 0xRRGGBB. Its JSON form is "#rrggbb".
type Color uint32

// The colors that every rendering uses.
const (
	BackgroundColor Color = 0x0d1320
	TextColor       Color = 0xdbe2ef
)

const outlierColor Color = 0x4d4d4d

// categoricalColors is the Okabe-Ito color-blind-safe palette, with white instead of black.
var categoricalColors = []Color{0x56b4e9, 0xe69f00, 0x009e73, 0xcc79a7, 0xf0e442, 0xd55e00, 0xffffff, 0x0072b2}

// defaultGlyphColors covers the glyphs that have the same meaning in most puzzles.
var defaultGlyphColors = map[rune]Color{'#': 0x7786a3, '.': 0x1f2a3d, ' ': BackgroundColor}

// heatStops is the viridis gradient from low to high, without its darkest part, which is too close
// to BackgroundColor.
var heatStops = []Color{0x46327e, 0x365c8d, 0x277f8e, 0x1fa187, 0x4ac16d, 0xa0da39, 0xfde725}

// interpolateHeatColor returns the color at fraction, from 0 to 1, of heatStops.
func interpolateHeatColor(fraction float64) Color {
	position := fraction * float64(len(heatStops)-1)
	stop := min(int(position), len(heatStops)-2)
	return heatStops[stop].Blend(heatStops[stop+1], position-float64(stop))
}

// ContrastColor returns a text color that is legible on c.
func (c Color) ContrastColor() Color {
	if brightness := (299*(c>>16&0xff) + 587*(c>>8&0xff) + 114*(c&0xff)) / 1000; brightness > 120 {
		return BackgroundColor
	}
	return TextColor
}

// MarshalText formats c as a CSS hex color.
func (c Color) MarshalText() ([]byte, error) { return fmt.Appendf(nil, "#%06x", uint32(c)), nil }

// RGBA implements color.Color.
func (c Color) RGBA() (r, g, b, a uint32) {
	const scale = 0x101 // from 8 bits to 16
	return uint32(c>>16&0xff) * scale, uint32(c>>8&0xff) * scale, uint32(c&0xff) * scale, 0xffff
}

// Blend interpolates linearly from c (fraction 0) to other (fraction 1).
func (c Color) Blend(other Color, fraction float64) (mixed Color) {
	for shift := 0; shift < 24; shift += 8 {
		from, to := float64(c>>shift&0xff), float64(other>>shift&0xff)
		mixed |= Color(from+(to-from)*fraction) << shift
	}
	return mixed
}

func parseColor(text string) (Color, bool) {
	digits, _ := strings.CutPrefix(text, "#")
	n, err := strconv.ParseUint(digits, 16, 24)
	return Color(n), err == nil && len(digits) == 6
}
