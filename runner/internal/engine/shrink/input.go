package shrink

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"
)

// An input is a text, split into the units that can be removed. It is immutable.
type input []block

// A block is a run of lines between blank lines.
type block struct {
	rows []row
	// isAligned marks a grid or table, which loses only whole columns: ragged
	// rows would probably cause an unrelated failure.
	isAligned bool
}

// A row is one line, split into tokens.
type row struct {
	prefix string
	tokens []token
	suffix string
}

// A token is a number, a word or a character.
type token struct {
	separator string // precedes text, and is omitted for the first token of a row
	text      string
	isNumber  bool
	value     uint64 // valid if isNumber
}

func parseInput(text string) (in input) {
	for paragraph := range strings.SplitSeq(text, "\n\n") {
		lines := strings.Split(paragraph, "\n")
		b := block{isAligned: isGrid(lines)}
		for _, line := range lines {
			if b.isAligned {
				b.rows = append(b.rows, splitCharacters(line))
			} else {
				b.rows = append(b.rows, splitWords(line))
			}
		}
		b.isAligned = b.isAligned || isTable(b.rows)
		in = append(in, b)
	}
	return in
}

// wordPattern needs no separators, so it also splits 10R5L5.
var wordPattern = regexp.MustCompile(`\d+|\pL+`)

// isGrid reports whether lines form a rectangle of characters, or ASCII art of any
// shape without letters or digits.
func isGrid(lines []string) bool {
	width := utf8.RuneCountInString(lines[0])
	breaksRectangle := func(line string) bool {
		return utf8.RuneCountInString(line) != width || strings.ContainsAny(line, " \t,")
	}
	return len(lines) > 1 && (!slices.ContainsFunc(lines, breaksRectangle) || !slices.ContainsFunc(lines, wordPattern.MatchString))
}

// isTable reports whether all rows have the same token count. Two rows may match by chance.
func isTable(rows []row) bool {
	return len(rows) > 2 && !slices.ContainsFunc(rows, func(r row) bool { return len(r.tokens) != len(rows[0].tokens) })
}

func splitCharacters(line string) (r row) {
	for character := range strings.SplitSeq(line, "") {
		r.tokens = append(r.tokens, token{text: character})
	}
	return r
}

// splitWords falls back to splitCharacters for a line such as <<><> or mjqjpq.
func splitWords(line string) (r row) {
	end := 0
	for _, span := range wordPattern.FindAllStringIndex(line, -1) {
		text := line[span[0]:span[1]]
		value, err := strconv.ParseUint(text, 10, 64)
		r.tokens = append(r.tokens, token{separator: line[end:span[0]], text: text, isNumber: err == nil, value: value})
		end = span[1]
	}
	if len(r.tokens) == 0 || len(r.tokens) == 1 && !r.tokens[0].isNumber {
		return splitCharacters(line)
	}
	r.prefix, r.suffix = r.tokens[0].separator, line[end:]
	return r
}

// String returns the text without a trailing newline, like an input read from a file.
func (in input) String() string {
	var text strings.Builder
	for _, b := range in {
		for _, r := range b.rows {
			text.WriteString(r.prefix)
			for i, t := range r.tokens {
				if i > 0 {
					text.WriteString(t.separator)
				}
				text.WriteString(t.text)
			}
			text.WriteString(r.suffix + "\n")
		}
		text.WriteByte('\n')
	}
	return strings.TrimRight(text.String(), "\n")
}

// listNumbers returns the distinct numbers in descending order.
func (in input) listNumbers() (numbers []uint64) {
	for _, b := range in {
		for _, r := range b.rows {
			for _, t := range r.tokens {
				if t.isNumber {
					numbers = append(numbers, t.value)
				}
			}
		}
	}
	slices.Sort(numbers)
	slices.Reverse(numbers)
	return slices.Compact(numbers)
}

// mapNumbers applies transform to every number. Equal numbers stay equal, so a
// horizontal line stays horizontal, and an ID still refers to the same item.
func (in input) mapNumbers(transform func(uint64) uint64) input {
	in = slices.Clone(in)
	for b := range in {
		rows := slices.Clone(in[b].rows)
		for line := range rows {
			tokens := slices.Clone(rows[line].tokens)
			for i, t := range tokens {
				if value := transform(t.value); t.isNumber && value != t.value {
					tokens[i].text, tokens[i].value = strconv.FormatUint(value, 10), value
				}
			}
			rows[line].tokens = tokens
		}
		in[b].rows = rows
	}
	return in
}

func (in input) replaceRows(blockIndex int, rows []row) input {
	in = slices.Clone(in)
	in[blockIndex].rows = rows
	return in
}

// An axis is a sequence of removable elements of an input, such as the lines of one block.
type axis struct {
	length      func(input) int
	removeRange func(in input, from, to int) input // returns nil if the removal is invalid
}

// removeRange returns a copy of s without s[from:to]. Both indexes may exceed len(s).
func removeRange[S ~[]E, E any](s S, from, to int) S {
	return slices.Concat(s[:min(from, len(s))], s[min(to, len(s)):])
}

var blockAxis = axis{func(in input) int { return len(in) }, removeRange[input]}

func newLineAxis(blockIndex int) axis {
	return axis{
		func(in input) int { return len(in[blockIndex].rows) },
		func(in input, from, to int) input {
			return in.replaceRows(blockIndex, removeRange(in[blockIndex].rows, from, to))
		},
	}
}

// allLines makes newTokenAxis remove columns.
const allLines = -1

// newTokenAxis returns the axis of the tokens in one line of a block, or in allLines.
func newTokenAxis(blockIndex, line int) axis {
	getLength := func(in input) (longest int) {
		for i, r := range in[blockIndex].rows {
			if line == allLines || line == i {
				longest = max(longest, len(r.tokens))
			}
		}
		return longest
	}
	removeTokens := func(in input, from, to int) input {
		rows := slices.Clone(in[blockIndex].rows)
		for i, r := range rows {
			if line != allLines && line != i {
				continue
			}
			if r.wouldJoinNumbers(from, to) {
				return nil
			}
			rows[i].tokens = removeRange(r.tokens, from, to)
		}
		return in.replaceRows(blockIndex, rows)
	}
	return axis{getLength, removeTokens}
}

// wouldJoinNumbers reports whether removing r.tokens[from:to] would turn 10R5 into 105.
func (r row) wouldJoinNumbers(from, to int) bool {
	return from > 0 && to < len(r.tokens) && r.tokens[from-1].isNumber && r.tokens[to].isNumber && r.tokens[to].separator == ""
}

// listTokenAxes returns the axes that shorten the lines of a block.
func (in input) listTokenAxes(blockIndex int) (axes []axis) {
	if in[blockIndex].isAligned {
		return []axis{newTokenAxis(blockIndex, allLines)}
	}
	for line := range in[blockIndex].rows {
		axes = append(axes, newTokenAxis(blockIndex, line))
	}
	return axes
}

type (
	// A chunkSeries lists chunks of an input by increasing size, for a solution
	// that is too slow for the full input.
	chunkSeries []sizeLevel
	// A sizeLevel is a set of chunks of about the same size.
	sizeLevel []input
)

// listChunkSeries returns a series for each dimension in which the input may be too
// large: block count, line count, line length, both of those, and the size of numbers.
func (in input) listChunkSeries() []chunkSeries {
	all := []chunkSeries{in.sliceAlongAxes(blockAxis)}
	largest := 0
	for b := range in {
		if len(in[b:b+1].String()) > len(in[largest:largest+1].String()) {
			largest = b
		}
	}
	// A few blocks are distinct sections. Many are similar records, so the largest represents them.
	const maxSections = 3
	for b := range in {
		if b == largest || len(in) <= maxSections {
			lines, columns := newLineAxis(b), newTokenAxis(b, allLines)
			all = append(all, in.sliceAlongAxes(lines), in.sliceAlongAxes(columns), in.sliceAlongAxes(lines, columns))
		}
	}
	return append(all, in.truncateNumbers())
}

// sliceAlongAxes returns chunks of 1, 2, 4 and more consecutive elements along each of axes.
func (in input) sliceAlongAxes(axes ...axis) (series chunkSeries) {
	const maxChunksPerLevel = 16
	shortest := axes[0].length(in)
	for _, a := range axes {
		shortest = min(shortest, a.length(in))
	}
	for size := 1; size < shortest; size *= 2 {
		level := make(sizeLevel, min(shortest/size, maxChunksPerLevel))
		for i := range level {
			level[i] = in
			for _, a := range axes {
				// Removing a prefix or suffix joins no numbers, so it is always valid.
				from := a.length(in) / size * i / len(level) * size
				level[i] = a.removeRange(level[i], from+size, a.length(in))
				level[i] = a.removeRange(level[i], 0, from)
			}
		}
		series = append(series, level)
	}
	return series
}

// truncateNumbers returns the input with each number truncated to one digit, then two, and so on.
func (in input) truncateNumbers() (series chunkSeries) {
	numbers := in.listNumbers()
	for limit := uint64(10); len(numbers) > 0 && limit <= numbers[0]/10; limit *= 10 {
		series = append(series, sizeLevel{in.mapNumbers(func(n uint64) uint64 {
			for n >= limit {
				n /= 10
			}
			return n
		})})
	}
	return series
}
