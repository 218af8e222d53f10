package render

import (
	"bufio"
	"bytes"
	"cmp"
	"image"
	"image/gif"
	"io"

	"aoc/runner/internal/sim/recording"
)

// defaultFrames keeps a GIF within common upload limits.
const defaultFrames = 450

// GIF durations, in hundredths of a second.
const (
	targetDuration = 1500
	minDelay       = 3 // browsers lengthen delays below 2
	maxDelay       = 25
	endDelay       = 250
)

// WriteGIF writes an animation of evenly spaced steps, including the first and the last.
func WriteGIF(w io.Writer, rec *recording.Recording, options Options) error {
	p, err := newPainter(rec, options)
	if err != nil {
		return err
	}
	frames := min(cmp.Or(options.Frames, defaultFrames), rec.Steps)
	displayed := image.NewPaletted(p.canvas.Rect, p.canvas.Palette)
	config := image.Config{ColorModel: displayed.Palette, Width: displayed.Rect.Dx(), Height: displayed.Rect.Dy()}
	out := gifStream{out: bufio.NewWriter(w), config: config}
	delay := min(max(targetDuration/frames, minDelay), maxDelay)
	for i := 1; i < frames; i++ {
		frame := p.paintFrame((i - 1) * (rec.Steps - 1) / (frames - 1))
		out.writeFrame(diffFrame(displayed, frame), delay)
	}
	out.writeFrame(diffFrame(displayed, p.paintFrame(rec.Steps-1)), endDelay)
	return out.close()
}

// diffFrame copies frame to displayed and returns the changed region of frame, with unchanged
// pixels made transparent so that they compress well.
func diffFrame(displayed, frame *image.Paletted) *image.Paletted {
	changed := image.Rectangle{}
	for y := range frame.Rect.Dy() {
		previousRow := displayed.Pix[y*displayed.Stride:][:displayed.Stride]
		currentRow := frame.Pix[y*frame.Stride:][:frame.Stride]
		if bytes.Equal(previousRow, currentRow) {
			clear(currentRow)
			continue
		}
		first, last := len(currentRow), 0
		for x, pixel := range currentRow {
			if pixel == previousRow[x] {
				currentRow[x] = transparent
			} else {
				previousRow[x] = pixel
				first, last = min(first, x), x
			}
		}
		changed = changed.Union(image.Rect(first, y, last+1, y+1))
	}
	return frame.SubImage(cmp.Or(changed, image.Rect(0, 0, 1, 1))).(*image.Paletted)
}

// gifStream concatenates single-frame GIFs. gif.EncodeAll needs all frames in memory, which is
// hundreds of megabytes for 450 frames.
type gifStream struct {
	out     *bufio.Writer
	config  image.Config
	buffer  bytes.Buffer
	started bool
	err     error
}

const (
	gifHeaderSize = 13 + 3*paletteSize // signature, screen descriptor and color table
	loopForever   = "\x21\xff\x0bNETSCAPE2.0\x03\x01\x00\x00\x00"
	gifTrailer    = ";"
)

func (s *gifStream) writeFrame(frame *image.Paletted, delay int) {
	s.buffer.Reset()
	singleFrame := &gif.GIF{Image: []*image.Paletted{frame}, Delay: []int{delay}, Disposal: []byte{gif.DisposalNone}, Config: s.config}
	s.err = cmp.Or(s.err, gif.EncodeAll(&s.buffer, singleFrame))
	if s.err != nil {
		return
	}
	header := s.buffer.Next(gifHeaderSize)
	// bufio.Writer retains its first error, which close returns.
	if !s.started {
		_, _ = s.out.WriteString(string(header) + loopForever)
		s.started = true
	}
	_, _ = s.out.Write(s.buffer.Next(s.buffer.Len() - len(gifTrailer)))
}

func (s *gifStream) close() error {
	_, _ = s.out.WriteString(gifTrailer)
	return cmp.Or(s.err, s.out.Flush())
}
