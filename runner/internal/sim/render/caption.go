package render

import (
	"cmp"
	"slices"
	"strings"

	"aoc/runner/internal/sim/recording"
)

// Sizes in pixels.
const (
	lineHeight          = 16
	minCaptionWidth     = 360 // fits the heat legend
	defaultCaptionWidth = 490 // the width at which captions wrap, unless Options.Size is set
)

// captionLayout is the area, in pixels, that fits every caption of a recording.
type captionLayout struct{ width, height int }

func layOutCaptions(rec *recording.Recording, options Options) captionLayout {
	if options.OmitCaptions {
		return captionLayout{}
	}
	maxWidth := cmp.Or(options.Size, defaultCaptionWidth)
	layout := captionLayout{min(minCaptionWidth, maxWidth), lineHeight}
	for decoder := rec.NewDecoder(); decoder.Step < rec.Steps-1; {
		decoder.AdvanceTo(decoder.Step + 1)
		caption := decoder.Caption()
		layout.width = max(layout.width, min(measureText(caption)+margin, maxWidth))
		layout.height = max(layout.height, len(wrapCaption(caption, maxWidth))*lineHeight)
	}
	return layout
}

// wrapCaption splits caption into lines that fit an image of the given width. It breaks a line at
// its last space, or within a word if it has none.
func wrapCaption(caption string, width int) (lines []string) {
	maxLength := max((width-margin)/typeface.Advance, 1)
	runes := []rune(strings.ReplaceAll(caption, "·", "-"))
	for len(runes) > maxLength {
		length, next := maxLength, maxLength
		for i, char := range slices.Backward(runes[:maxLength+1]) {
			if char == ' ' {
				length, next = i, i+1
				break
			}
		}
		lines, runes = append(lines, string(runes[:length])), runes[next:]
	}
	return append(lines, string(runes))
}
