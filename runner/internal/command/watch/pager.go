package watch

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"aoc/runner/internal/command/read"
	"aoc/runner/internal/report"
)

// pager is a full-screen dialog that scrolls and searches Markdown (keys i and ?).
type pager struct {
	*session
	markdown string

	lines       []string // markdown, rendered for width
	width       int
	rowCount    int // the number of visible lines
	firstRow    int
	firstColumn int

	query       string
	isSearching bool // the user is typing query
	matchRow    int  // where the next search starts; unlike firstRow, it can be inside the last page
	hasNoMatch  bool
}

// openPuzzle shows the puzzle text, scrolled to part 2 unless only part 1 is selected.
func (s *session) openPuzzle() {
	if s.run.Err != nil {
		return
	}
	parts, err := read.LoadParts(s.run.Workspace, s.run.Day.Date)
	if err != nil {
		s.showMessage(err.Error())
		return
	}
	p := &pager{session: s, markdown: strings.Join(parts, "")}
	p.updateLayout()
	if len(parts) == 2 && s.Part != 1 {
		p.scrollTo(strings.Count(read.RenderMarkdown(parts[0], p.width), "\n") + 2)
		s.isPart2Unread = false
	}
	s.dialog = p
}

// updateLayout adapts p to the size of the terminal. It reserves the last column, and rows for the status and the cursor.
func (p *pager) updateLayout() {
	width, height := p.Console.Size()
	if width = max(width-1, 1); width != p.width {
		lines := strings.Split(read.RenderMarkdown(p.markdown, width), "\n")
		p.firstRow = p.firstRow * len(lines) / max(len(p.lines), 1)
		p.lines, p.width, p.matchRow = lines, width, p.firstRow
	}
	p.rowCount = max(height-2, 1)
	p.firstRow = max(min(p.firstRow, len(p.lines)-p.rowCount), 0)
}

func (p *pager) scrollTo(row int) {
	p.firstRow = max(min(row, len(p.lines)-p.rowCount), 0)
	p.matchRow = p.firstRow
}

func (p *pager) formatLines() (lines []string) {
	p.updateLayout()
	lastRow, pattern := min(p.firstRow+p.rowCount, len(p.lines)), p.compileQuery()
	for _, line := range p.lines[p.firstRow:lastRow] {
		plain := []rune(escapePattern.ReplaceAllString(line, ""))
		visible := string(plain[min(p.firstColumn, len(plain)):])
		switch {
		case p.query != "" && pattern.MatchString(visible):
			line = pattern.ReplaceAllString(visible, "\x1b[7m${0}\x1b[27m") // reverse video
		case p.firstColumn > 0:
			line = visible
		}
		lines = append(lines, sanitizeLine([]byte(line), p.width))
	}
	status := report.Dim(fmt.Sprintf("%d%%  q back  / search  ↑↓←→ scroll  Space b page  n N next, previous match", 100*lastRow/len(p.lines)))
	switch {
	case p.isSearching:
		status = "/" + p.query + "▏"
	case p.hasNoMatch:
		status = "no match for " + p.query
	}
	return append(lines, sanitizeLine([]byte(status), p.width))
}

func (p *pager) handleKey(_ context.Context, key string) {
	p.updateLayout()
	p.hasNoMatch = false
	if p.isSearching {
		p.handleSearchKey(key)
		return
	}
	switch key {
	case "q", "i", "?", escape:
		p.dialog = nil
	case down, "j", enter:
		p.scrollTo(p.firstRow + 1)
	case up, "k":
		p.scrollTo(p.firstRow - 1)
	case pageDown, " ", "f":
		p.scrollTo(p.firstRow + p.rowCount)
	case pageUp, "b":
		p.scrollTo(p.firstRow - p.rowCount)
	case home, "g":
		p.scrollTo(0)
	case end, "G":
		p.scrollTo(len(p.lines))
	case right:
		if slices.ContainsFunc(p.lines, func(line string) bool { return countScreenLines(p.firstColumn+p.width+1, line) > 1 }) {
			p.firstColumn += p.width / 2
		}
	case left:
		p.firstColumn = max(p.firstColumn-p.width/2, 0)
	case "/":
		p.isSearching, p.query = true, ""
	case "n":
		p.findMatch(p.matchRow+1, 1)
	case "N":
		p.findMatch(p.matchRow-1, -1)
	}
}

func (p *pager) handleSearchKey(key string) {
	switch key {
	case enter:
		p.isSearching = false
		p.findMatch(p.firstRow, 1)
	case escape:
		p.isSearching, p.query = false, ""
	default:
		p.query = editText(p.query, key)
	}
}

// compileQuery returns a pattern that matches p.query literally, ignoring case.
func (p *pager) compileQuery() *regexp.Regexp {
	return regexp.MustCompile("(?i)" + regexp.QuoteMeta(strings.ToValidUTF8(p.query, "?")))
}

// findMatch scrolls to the first line that matches p.query, from startRow in direction 1 or -1. It wraps around.
func (p *pager) findMatch(startRow, direction int) {
	if p.query == "" {
		return
	}
	pattern := p.compileQuery()
	for i := range p.lines {
		row := (startRow + i*direction + len(p.lines)) % len(p.lines)
		if pattern.MatchString(escapePattern.ReplaceAllString(p.lines[row], "")) {
			p.scrollTo(row)
			p.matchRow = row
			return
		}
	}
	p.hasNoMatch = true
}
