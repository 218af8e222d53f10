// Package wire defines the protocol between aoc and a worker process.
//
// aoc writes one [Job] to a pipe, and the worker replies with a sequence of messages on another.
// The standard streams belong to the solution, so its output cannot be mistaken for a result. The
// encoding uses varints instead of JSON because this package is linked into every worker, and
// linking dominates the rebuild time.
package wire

import (
	"bufio"
	"encoding/binary"
	"errors"
	"strings"
)

const (
	// Version is incremented by every incompatible change to the protocol.
	Version = 3

	// Env is the environment variable that makes a process a worker. Its value is the descriptor
	// (on Windows, the handle) of the message pipe.
	Env = "AOC_WORKER"

	// JobEnv is the equivalent of Env for the job pipe. A debugger does not pass on pipes, so in
	// mode Debug both variables contain file paths.
	JobEnv = "AOC_JOB"

	// MaxAnswer is the maximum length of an answer, in bytes.
	MaxAnswer = 1 << 20

	// maxItems limits the length of Ints and Texts, and maxTextLength that of each text: a 64 MiB
	// input can grow by half when converted from UTF-16 to UTF-8.
	maxItems      = 1 << 20
	maxTextLength = 96 << 20
)

// Kind is the type of a message. It determines the meaning of Ints and Texts.
type Kind byte

// The control messages. The value and format of Hello are the same in every Version.
const (
	Hello     Kind = iota + 1 // the runner package started. Ints: Version
	Start                     // a Job
	Ready                     // every init returned. Ints: ns spent in Register
	Param                     // the solution read a parameter. Texts: its name
	Answer                    // Ints: part. Texts: the answer
	Failure                   // Ints: part or WholeJob; line and column in the input, or 0. Texts: the error
	Todo                      // the part returned ErrTodo. Ints: part or WholeJob
	Described                 // a Day
	First                     // the Sample of the first call
	Repeated                  // the Sample of the repeated calls
	Profile                   // Texts: the profile in pprof format
	Done                      // the job completed
	Progress                  // Ints: done, total
)

// WholeJob is the part number of a Failure or Todo that ends the job. With part 1 or 2, the other
// part's answer remains valid, and Done still follows.
const WholeJob = 0

// The drawing messages. Most correspond to the function of the same name in package runner.
const (
	Cell       Kind = iota + 32 // Ints: x, y, glyph
	Cursor                      // Ints: x, y, glyph
	Step                        // Texts: the caption
	Event                       // Texts: its name
	Legend                      // Ints: glyph. Texts: name, colour
	Background                  // Ints: glyph
	Trail                       // Ints: steps
	Edge                        // Ints: x1, y1, x2, y2. Texts: the label
	Face                        // Ints: x, y, side, and the vectors right and down
	Cut                         // the drawing was truncated at MaxDrawing
	About                       // Texts: the sentence
	Heat                        // Ints: x, y, value
	Erase                       // clears a cell. Ints: x, y
	Line                        // Ints: x1, y1, x2, y2, glyph
	Rect                        // Ints: x1, y1, x2, y2, glyph
	Text                        // Ints: x, y. Texts: the text
	Link                        // Texts: from, to
	Remove                      // removes a Line, Rect, Text or Link. Ints: its index among those messages
)

// StepMarker is written to stderr with each Step. In mode Draw, stdout and stderr are one pipe, so the
// markers divide all output into steps, however late it is read. Terminals ignore this escape sequence.
const StepMarker = "\x1b_aoc step\x1b\\"

// MaxDrawing is the maximum size of a drawing in bytes: about four million cells or one million
// steps.
const MaxDrawing = 40 << 20

// MaxShapes is the maximum number of lines, rectangles, texts and links in a drawing.
const MaxShapes = 100_000

// Message is the unit of the protocol in both directions.
type Message struct {
	Kind  Kind
	Ints  []int64
	Texts []string
}

// Int returns the i-th integer, or 0 if the message is shorter.
func (m Message) Int(i int) int64 {
	if i < len(m.Ints) {
		return m.Ints[i]
	}
	return 0
}

// Text returns the i-th text, or "" if the message is shorter.
func (m Message) Text(i int) string {
	if i < len(m.Texts) {
		return m.Texts[i]
	}
	return ""
}

// Append adds the encoded message to b.
func (m Message) Append(b []byte) []byte {
	b = append(b, byte(m.Kind))
	b = binary.AppendUvarint(b, uint64(len(m.Ints)))
	for _, n := range m.Ints {
		b = binary.AppendVarint(b, n)
	}
	b = binary.AppendUvarint(b, uint64(len(m.Texts)))
	for _, s := range m.Texts {
		b = binary.AppendUvarint(b, uint64(len(s)))
		b = append(b, s...)
	}
	return b
}

// ErrMalformed is returned by Read for a truncated or invalid message.
var ErrMalformed = errors.New("malformed message")

// Read decodes the next message. It returns io.EOF only between messages.
func Read(r *bufio.Reader) (Message, error) {
	kind, err := r.ReadByte()
	if err != nil {
		return Message{}, err
	}
	d := decoder{r: r}
	m := Message{Kind: Kind(kind)}
	for n := d.readLength(maxItems); n > 0 && d.ok(); n-- {
		m.Ints = append(m.Ints, d.readInt())
	}
	for n := d.readLength(maxItems); n > 0 && d.ok(); n-- {
		m.Texts = append(m.Texts, d.readText())
	}
	if !d.ok() {
		return Message{}, ErrMalformed
	}
	return m, nil
}

// decoder retains its first error, so that Read checks it only once.
type decoder struct {
	r   *bufio.Reader
	err error
}

func (d *decoder) ok() bool { return d.err == nil }

func (d *decoder) readInt() (n int64) {
	n, d.err = binary.ReadVarint(d.r)
	return n
}

func (d *decoder) readLength(limit uint64) (n uint64) {
	if d.ok() {
		n, d.err = binary.ReadUvarint(d.r)
	}
	if n > limit {
		d.err = ErrMalformed
	}
	return n
}

func (d *decoder) readText() string {
	n := int(d.readLength(maxTextLength))
	if !d.ok() {
		return ""
	}
	var text strings.Builder
	text.Grow(n)
	for d.ok() && text.Len() < n {
		var chunk []byte
		chunk, d.err = d.r.Peek(min(n-text.Len(), d.r.Size()))
		text.Write(chunk)
		_, _ = d.r.Discard(len(chunk)) // cannot fail: the bytes are buffered
	}
	return text.String()
}
