package render_test

import (
	"bytes"
	"image"
	"image/color"
	"image/gif"
	"image/png"
	"strings"
	"testing"

	"aoc/runner/internal/sim/recording"
	"aoc/runner/internal/sim/render"
	"aoc/runner/internal/wire"
)

func newMessage(kind wire.Kind, ints ...int64) wire.Message {
	return wire.Message{Kind: kind, Ints: ints}
}

func renderPNG(t *testing.T, options render.Options, messages ...wire.Message) image.Image {
	r := recording.NewRecorder()
	for _, m := range messages {
		r.AddMessage(m)
	}
	var file bytes.Buffer
	if err := render.WritePNG(&file, r.Snapshot(), options); err != nil {
		t.Fatal(err)
	}
	decoded, err := png.Decode(&file)
	if err != nil {
		t.Fatal(err)
	}
	return decoded
}

// countPixels returns the number of pixels of img with color c, and with any other color.
func countPixels(img image.Image, c recording.Color) (matching, others int) {
	size := img.Bounds().Size()
	for i := range size.X * size.Y {
		if color.RGBAModel.Convert(img.At(i%size.X, i/size.X)) == color.RGBAModel.Convert(c) {
			matching++
		}
	}
	return matching, size.X*size.Y - matching
}

func TestSizeIsTheLongerSide(t *testing.T) {
	for _, corner := range [][2]int64{{0, 0}, {364, 182}, {149, 199}, {2, 2999}} {
		for _, expected := range []int{200, 777} {
			size := renderPNG(t, render.Options{Size: expected}, newMessage(wire.Cell, 0, 0, '#'), newMessage(wire.Cell, corner[0], corner[1], '#')).Bounds().Size()
			if max(size.X, size.Y) != expected {
				t.Errorf("up to %v: %v, expected %d", corner, size, expected)
			}
		}
	}
}

func TestDiagonalEdgeIsDrawnAsLine(t *testing.T) {
	_, painted := countPixels(renderPNG(t, render.Options{Scale: 10}, newMessage(wire.Edge, 0, 0, 10, 10)), recording.BackgroundColor)
	if painted < 100 || painted > 500 {
		t.Errorf("%d pixels are painted", painted)
	}
}

func TestLargeCellsShowTheirGlyphs(t *testing.T) {
	for scale, expected := range map[int]bool{8: false, 20: true} {
		if textPixels, _ := countPixels(renderPNG(t, render.Options{Scale: scale}, newMessage(wire.Cell, 0, 0, '.'), newMessage(wire.Background, ' ')), recording.TextColor); textPixels > 0 != expected {
			t.Errorf("at scale %d, %d pixels are text", scale, textPixels)
		}
	}
}

func TestDefaultGIFHasFewerThan500Frames(t *testing.T) {
	r := recording.NewRecorder()
	for i := range int64(1000) {
		r.AddMessage(newMessage(wire.Cell, i%10, 0, i%7))
		r.AddMessage(newMessage(wire.Step))
	}
	var file bytes.Buffer
	if err := render.WriteGIF(&file, r.Snapshot(), render.Options{Scale: 1}); err != nil {
		t.Fatal(err)
	}
	decoded, err := gif.DecodeAll(&file)
	if err != nil || len(decoded.Image) >= 500 {
		t.Errorf("too many frames, or %v", err)
	}
}

func TestLongCaptionIsShownWhole(t *testing.T) {
	renderCaption := func(caption string, size int) image.Image {
		step := wire.Message{Kind: wire.Step, Texts: []string{caption}}
		return renderPNG(t, render.Options{Size: size}, newMessage(wire.Cursor, 0, 0, '@'), step)
	}
	pixelsPerLetter, _ := countPixels(renderCaption("W", 0), recording.TextColor)
	for _, caption := range []string{strings.Repeat("W", 200), strings.Repeat("WWWWWW WW ", 20), strings.Repeat("W", 60)} {
		for _, size := range []int{0, 250, 400, 2000} {
			img := renderCaption(caption, size)
			if pixels, _ := countPixels(img, recording.TextColor); pixels != strings.Count(caption, "W")*pixelsPerLetter {
				t.Errorf("size %d: %d letters of %q are visible", size, pixels/pixelsPerLetter, caption)
			}
			if actual := img.Bounds().Size(); size > 0 && max(actual.X, actual.Y) != size {
				t.Errorf("size %d: the image is %v", size, actual)
			}
		}
	}
}
