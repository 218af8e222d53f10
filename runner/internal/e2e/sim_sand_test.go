package e2e

import (
	"bytes"
	"image"
	"image/draw"
	"image/gif"
	"testing"
)

// findHighestGrain returns the y coordinate of the first pixel that has the color of a falling grain.
func findHighestGrain(screen *image.RGBA) int {
	offset := bytes.Index(screen.Pix, []byte{0xff, 0xf1, 0xc9, 0xff})
	return offset / screen.Stride
}

// A GIF skips most steps, so aliasing could make falling sand appear to rise.
func TestSandFallsInGIFOfDeepCave(t *testing.T) {
	t.Parallel()
	for _, part := range []string{"1", "2"} {
		data := exportRun(t, "475,170 -> 525,170", "a.gif", "2022/14", "--part", part, "--frames", "250", "--scale", "1")
		animation, err := gif.DecodeAll(bytes.NewReader(data))
		if err != nil {
			t.Fatal(err)
		}
		screen := image.NewRGBA(image.Rect(0, 0, animation.Config.Width, animation.Config.Height))
		fallCount, previousY := 0, 0
		for _, frame := range animation.Image {
			draw.Draw(screen, frame.Rect, frame, frame.Rect.Min, draw.Over)
			currentY := findHighestGrain(screen)
			if currentY > previousY {
				fallCount++
			}
			previousY = currentY
		}
		if fallCount < len(animation.Image)/2 {
			t.Errorf("part %s: the highest grain falls in only %d of %d frames", part, fallCount, len(animation.Image))
		}
	}
}
