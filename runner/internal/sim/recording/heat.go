package recording

import (
	"cmp"
	"maps"
	"math"
	"math/bits"
	"slices"
	"strconv"
)

const (
	maxHeatColors = 48
	// heatGlyphs represent the heat scale in text output.
	heatGlyphs = ":-=+*#%@"
	// outlierRatio is the minimum magnitude of an outlier, relative to the values on the scale.
	outlierRatio = 100
)

// Heat is the color scale for values from Low to High. Its colors are Palette[FirstIndex:].
type Heat struct {
	Low          int64  `json:"low"`
	High         int64  `json:"high"`
	FirstIndex   uint16 `json:"firstIndex"`
	OutlierIndex uint16 `json:"outlierIndex"` // the palette index of all other values, or 0 if there are none
}

func (h Heat) union(other Heat) Heat {
	return Heat{Low: min(h.Low, other.Low), High: max(h.High, other.High)}
}

func (h Heat) computeSpread() float64 { return subtractAsFloat(h.Low, h.High) }

func (h Heat) computeMagnitude() float64 { return max(-float64(h.Low), float64(h.High)) }

// heatBuckets contains the range of the heat values of each sign and bit length.
type heatBuckets map[int]Heat

func (b heatBuckets) addValue(value int64) {
	key := bits.Len64(uint64(value))
	if value < 0 {
		key = -bits.Len64(uint64(-value))
	}
	added := Heat{Low: value, High: value}
	if bucket, found := b[key]; found {
		added = added.union(bucket)
	}
	b[key] = added
}

// computeScale returns the range of the values without outliers, such as math.MaxInt for infinity.
// Outliers have a far greater magnitude than the other values, and vary less.
func (b heatBuckets) computeScale() (scale Heat, hasOutliers bool) {
	buckets := slices.SortedFunc(maps.Values(b), func(x, y Heat) int {
		return cmp.Or(cmp.Compare(x.computeMagnitude(), y.computeMagnitude()), cmp.Compare(x.Low, y.Low))
	})
	scale = buckets[0]
	variesAsMuch := func(bucket Heat) bool { return bucket.computeSpread() >= scale.computeSpread() }
	for i, bucket := range buckets {
		if bucket.computeMagnitude() > outlierRatio*scale.computeMagnitude() && !slices.ContainsFunc(buckets[i:], variesAsMuch) {
			return scale, true
		}
		scale = scale.union(bucket)
	}
	return scale, false
}

func (rec *Recording) addHeat(heat Heat, hasOutliers bool) {
	if hasOutliers {
		heat.OutlierIndex = uint16(len(rec.Palette))
		rec.Palette = append(rec.Palette, PaletteEntry{"!", "outside the scale", outlierColor})
	}
	heat.FirstIndex = uint16(len(rec.Palette))
	rec.Heat = &heat
	colorCount := int(min(heat.computeSpread()+1, maxHeatColors))
	for i := range colorCount {
		glyph := string(heatGlyphs[i*len(heatGlyphs)/colorCount])
		if heat.Low >= 0 && heat.High <= 9 {
			glyph = strconv.Itoa(int(heat.Low) + i)
		}
		rec.Palette = append(rec.Palette, PaletteEntry{Glyph: glyph, Color: interpolateHeatColor(float64(i) / float64(max(colorCount-1, 1)))})
	}
}

// findHeatIndex returns the palette index for a heat value.
func (rec *Recording) findHeatIndex(value int64) uint16 {
	if value < rec.Heat.Low || value > rec.Heat.High {
		return rec.Heat.OutlierIndex
	}
	fraction := subtractAsFloat(rec.Heat.Low, value) / max(rec.Heat.computeSpread(), 1)
	return rec.Heat.FirstIndex + uint16(math.Round(fraction*float64(len(rec.Palette)-1-int(rec.Heat.FirstIndex))))
}

// IsHeatIndex reports whether a cell with paletteIndex has a heat value.
func (rec *Recording) IsHeatIndex(paletteIndex uint16) bool {
	return rec.Heat != nil && paletteIndex >= cmp.Or(rec.Heat.OutlierIndex, rec.Heat.FirstIndex)
}
