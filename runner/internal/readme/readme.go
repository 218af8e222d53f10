// Package readme updates a generated Markdown table in a README, and preserves the
// columns, rows and text that the user has added.
package readme

import (
	"errors"
	"fmt"
	"net/url"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"aoc/runner/internal/store"
)

// Section identifies the text between <!-- aoc COMMAND --> and <!-- /aoc COMMAND -->.
type Section struct {
	Command           string
	Header, Delimiter string // the first two lines of a new table
}

// Update applies change to the first table of s in dir/README.md. It adds the file, the section
// or the table if it is missing. change may be called several times, each with a new Table.
func (s Section) Update(dir string, change func(*Table)) error {
	startMarker, endMarker := "<!-- aoc "+s.Command+" -->", "<!-- /aoc "+s.Command+" -->"
	return store.Update(filepath.Join(dir, "README.md"), store.Public, func(data []byte) ([]byte, error) {
		before, rest, hasStart := strings.Cut(string(data), startMarker)
		section, after, hasEnd := strings.Cut(rest, endMarker)
		switch {
		case hasStart && !hasEnd:
			return nil, errors.New("README.md has " + startMarker + " with no " + endMarker + " after it")
		case strings.Contains(before, "\x00"):
			return nil, errors.New("README.md is not UTF-8")
		}
		newline := "\n"
		if strings.Contains(before+rest, "\r\n") {
			newline = "\r\n"
		} else if strings.Contains(before+rest, "\r") && !strings.Contains(before+rest, "\n") {
			newline = "\r"
		}
		if !hasStart {
			after = newline
			if before != "" {
				before = strings.TrimRight(before, newline) + newline + newline
			}
		}
		table := s.parseTable(strings.ReplaceAll(section, newline, "\n"))
		change(table)
		section = strings.ReplaceAll("\n\n"+table.String()+"\n\n", "\n", newline)
		return []byte(before + startMarker + section + endMarker + after), nil
	})
}

var (
	cellPattern       = regexp.MustCompile(`((?:\\.|[^|\\])*)(?:\||$)`)
	delimiterPattern  = regexp.MustCompile(`^\|[-:| ]+$`)
	totalLabelPattern = regexp.MustCompile(`^(?:Total|\*\*Total(?:: .*)?\*\*)$`)
)

// A Row is one line of a Markdown table. Cells keep their padding, so an unmodified
// row is written back unchanged.
type Row []string

func parseRow(line string) (r Row) {
	for _, match := range cellPattern.FindAllStringSubmatch(strings.TrimSpace(line)[1:], -1) {
		r = append(r, match[1])
	}
	return r
}

func (r Row) String() string { return "|" + strings.Join(r, "|") + "|" }

// GetCell returns the trimmed text at column, or "" if that is out of range.
func (r Row) GetCell(column int) string {
	if column < 0 || column >= len(r) {
		return ""
	}
	return strings.TrimSpace(r[column])
}

// SetCell sets the text at column, and extends r if necessary. It ignores a negative column.
func (r *Row) SetCell(column int, text string) {
	if column < 0 {
		return
	}
	for len(*r) <= column {
		*r = append(*r, "  ")
	}
	if r.GetCell(column) != text {
		(*r)[column] = " " + text + " "
	}
}

// FormatLink returns a Markdown link to path, which is relative to the README.
func FormatLink(text, path string) string { return fmt.Sprintf("[%s](%s)", text, &url.URL{Path: path}) }

// Table is the first Markdown table of a section, with the surrounding lines.
type Table struct {
	Header     Row
	Rows       []Row
	LinesAfter []string

	delimiter   Row
	linesBefore []string
}

// parseTable parses the first table in text, and adds the header of s if it has none.
func (s Section) parseTable(text string) *Table {
	lines := strings.Split(strings.Trim(text, "\n"), "\n")
	isRow := func(line string) bool { return strings.HasPrefix(strings.TrimSpace(line), "|") }
	start := max(slices.IndexFunc(lines, isRow), 0)
	end := start
	for end < len(lines) && isRow(lines[end]) {
		end++
	}
	header, delimiter, body := s.Header, s.Delimiter, lines[start:end]
	if len(body) >= 2 && delimiterPattern.MatchString(strings.TrimSpace(body[1])) {
		header, delimiter, body = body[0], body[1], body[2:]
	}
	t := &Table{Header: parseRow(header), delimiter: parseRow(delimiter), linesBefore: lines[:start], LinesAfter: lines[end:]}
	for _, line := range body {
		t.Rows = append(t.Rows, parseRow(line))
	}
	return t
}

// FindColumn returns the index of the column called name, or -1.
func (t *Table) FindColumn(name string) int {
	return slices.IndexFunc(t.Header, func(cell string) bool { return strings.EqualFold(strings.Trim(cell, " *"), name) })
}

func (t *Table) String() string {
	lines := []string{t.Header.String(), t.delimiter.String()}
	for _, r := range t.Rows {
		lines = append(lines, r.String())
	}
	var paragraphs []string
	for _, paragraph := range [][]string{t.linesBefore, lines, t.LinesAfter} {
		if text := strings.Trim(strings.Join(paragraph, "\n"), "\n"); text != "" {
			paragraphs = append(paragraphs, text)
		}
	}
	return strings.Join(paragraphs, "\n\n")
}

// FindDayColumn returns the index of the column that labels the rows: Day, or else the first.
func (t *Table) FindDayColumn() int { return max(t.FindColumn("Day"), 0) }

// InsertColumn inserts an empty column called name at index. alignment is its delimiter cell, such as "--:".
func (t *Table) InsertColumn(index int, name, alignment string) {
	t.Header = slices.Insert(t.Header, index, " "+name+" ")
	t.delimiter = slices.Insert(t.delimiter, min(index, len(t.delimiter)), alignment)
	for i, r := range t.Rows {
		if index <= len(r) {
			t.Rows[i] = slices.Insert(r, index, "  ")
		}
	}
}

// FindOrInsertRow returns the row whose label has the same key as label. A new row follows the
// last row with a smaller key. parseKey must return "" for a label that is not a day.
func (t *Table) FindOrInsertRow(label string, parseKey func(label string) string) *Row {
	index, column, key := 0, t.FindDayColumn(), parseKey(label)
	for i, r := range t.Rows {
		switch rowKey := parseKey(r.GetCell(column)); {
		case rowKey == key:
			return &t.Rows[i]
		case rowKey != "" && rowKey < key:
			index = i + 1
		}
	}
	var newRow Row
	newRow.SetCell(len(t.Header)-1, "")
	newRow.SetCell(column, label)
	t.Rows = slices.Insert(t.Rows, index, newRow)
	return &t.Rows[index]
}

// SetTotal writes total to the label of the total row, which it appends if necessary, and returns that row.
func (t *Table) SetTotal(total string) *Row {
	column := t.FindDayColumn()
	index := slices.IndexFunc(t.Rows, func(r Row) bool { return totalLabelPattern.MatchString(r.GetCell(column)) })
	if index < 0 {
		index = len(t.Rows)
		t.Rows = append(t.Rows, nil)
	}
	t.Rows[index].SetCell(column, "**"+strings.TrimSuffix("Total: "+total, ": ")+"**")
	return &t.Rows[index]
}
