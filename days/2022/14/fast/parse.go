package fast

import (
	"encoding/binary"
	"math/bits"
	"strings"

	"aoc/days/2022/14/scan"
)

// parse appends the spans of every distinct line of input to rock.
func parse(input string, rock rockSpans) (rockSpans, error) {
	cache := newLineCache(input)
	buffer := make([]scan.Point, 0, 64)
	for start, lineNumber := 0, 1; start < len(input); lineNumber++ {
		text, repeated := cache.readLine(start)
		start += len(text)
		if repeated {
			continue
		}
		path, err := parsePath(strings.TrimSuffix(text, "\n"), lineNumber, buffer)
		if err != nil {
			return rock, err
		}
		rock.rows, rock.columns = appendSpans(rock.rows, rock.columns, path)
	}
	if len(rock.rows)+len(rock.columns) == 0 {
		return rock, scan.NewEmptyError()
	}
	return rock, nil
}

// parsePath is equivalent to [scan.ParsePath], with a fast path for lines in the canonical format.
func parsePath(text string, lineNumber int, buffer []scan.Point) ([]scan.Point, error) {
	if path, ok := parseCanonicalPath(text, buffer); ok {
		return path, nil
	}
	return scan.ParsePath(text, lineNumber, buffer)
}

// parseCanonicalPath appends the points of text to path. ok is false unless text is valid and has
// single spaces around each arrow, three digits in each x, and at most three in each y.
func parseCanonicalPath(text string, path []scan.Point) (_ []scan.Point, ok bool) {
	var from scan.Point
	for len(text) >= len("500,0") && text[3] == ',' {
		hundreds, tens, ones, firstOfY := text[0]-'0', text[1]-'0', text[2]-'0', text[4]-'0'
		if hundreds > 9 || tens > 9 || ones > 9 || firstOfY > 9 {
			break
		}
		to := scan.Point{X: 100*int(hundreds) + 10*int(tens) + int(ones), Y: int(firstOfY)}
		end := 5
		if len(text) > 5 && text[5]-'0' <= 9 {
			to.Y, end = 10*to.Y+int(text[5]-'0'), 6
			if len(text) > 6 && text[6]-'0' <= 9 {
				to.Y, end = 10*to.Y+int(text[6]-'0'), 7
			}
		}
		if to.X != from.X && to.Y != from.Y && len(path) > 0 {
			break
		}
		path, from = append(path, to), to
		if len(text) <= end+len(" -> ") || text[end:end+4] != " -> " {
			return path, end == len(text)
		}
		text = text[end+len(" -> "):]
	}
	return nil, false
}

// A lineCache detects repeated lines, which are 90% of the bytes of a puzzle input. It is
// direct-mapped by a hash of the line's prefix. An eviction only causes a line to be parsed again,
// which is several times cheaper than using a map.
type lineCache struct {
	input string
	slots []byteRange
}

// A byteRange is the half-open range of offsets of a line in the input.
type byteRange struct{ start, end uint32 }

// newLineCache allocates several slots per distinct line of a typical input.
func newLineCache(input string) lineCache {
	const minSlots, bytesPerSlot = 1024, 64
	if n := len(input) / bytesPerSlot; n > minSlots {
		return lineCache{input, make([]byteRange, n)}
	}
	return lineCache{input, make([]byteRange, minSlots)} // a constant size permits stack allocation
}

// readLine returns the line at offset start, including its newline, and whether it was cached.
func (r lineCache) readLine(start int) (text string, repeated bool) {
	text = r.input[start:]
	slot := &r.slots[hashPrefix(text)*uint64(len(r.slots))>>32]
	if cached := r.input[slot.start:slot.end]; cached != "" && strings.HasPrefix(text, cached) {
		return cached, true
	}
	if end := strings.IndexByte(text, '\n') + 1; end > 0 {
		text, slot.start, slot.end = text[:end], uint32(start), uint32(start+end)
	}
	return text, false
}

// hashPrefix returns a 32-bit hash of the first 16 bytes of text, which contain two points.
func hashPrefix(text string) uint64 {
	if len(text) < 16 {
		return 0
	}
	const multiplier = 0x9e3779b97f4a7c15 // 2^64 divided by the golden ratio
	head := []byte(text[:16])
	first, second := binary.LittleEndian.Uint64(head), binary.LittleEndian.Uint64(head[8:])
	return (bits.RotateLeft64(first*multiplier, 32) + second) * multiplier >> 32
}
