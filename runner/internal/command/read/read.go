// Package read implements aoc read, which displays the text of a puzzle.
package read

import (
	"errors"
	"fmt"
	"html"
	"io/fs"
	"os"
	"strings"
	"unicode/utf8"

	"github.com/fatih/color"
	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"

	"aoc/runner/internal/puzzle"
	"aoc/runner/internal/report"
	"aoc/runner/internal/site"
	"aoc/runner/internal/store"
	"aoc/runner/internal/workspace"
)

// maxLineWidth keeps paragraphs readable in wide terminals.
const maxLineWidth = 100

// Options configures Run.
type Options struct {
	Workspace   *workspace.Workspace
	Date        puzzle.Date
	Part        int  // 0 for both parts
	Web         bool // pass the puzzle's URL to OpenBrowser instead of printing the text
	OpenBrowser func(url string) error
	Console     *report.Console
	Stdout      *os.File // inherited by the pager
}

// Run displays the stored text of o.Date, in a pager if the console is interactive. It makes no request.
func Run(o Options) error {
	if o.Web {
		return o.openPuzzlePage()
	}
	parts, err := LoadParts(o.Workspace, o.Date)
	switch {
	case err != nil:
		return err
	case o.Part > len(parts):
		return fmt.Errorf("the text of part 2 has not been downloaded: solve part 1, then run aoc fetch %s", o.Date.Args())
	case o.Part != 0:
		parts = parts[o.Part-1 : o.Part]
	}
	text := RenderMarkdown(strings.Join(parts, ""), o.Console.Width())
	if pager := newPagerCommand(); pager != nil && o.Console.IsInteractive() {
		if err = runPager(pager, text+"\n", o.Stdout); err == nil {
			return nil
		}
		defer o.Console.Warnings.Printf("the pager failed (%v): check the variable PAGER", err)
	}
	o.Console.Printf("%s", text)
	return nil
}

// LoadParts returns the stored Markdown of each downloaded part of date.
func LoadParts(ws *workspace.Workspace, date puzzle.Date) ([]string, error) {
	path := ws.Private.GetPuzzleTextPath(date)
	data, err := store.Read(ws.Path(path))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("the text of %v has not been downloaded: run aoc fetch %s", date, date.Args())
	}
	if err != nil {
		return nil, err
	}
	markdown, err := puzzle.Decode(data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	if i := strings.Index(markdown, site.Part2Heading); i >= 0 {
		return []string{markdown[:i], markdown[i:]}, nil
	}
	return []string{markdown}, nil
}

func (o Options) openPuzzlePage() error {
	url := site.FormatPuzzleURL(o.Date)
	if o.Part == 2 {
		url += "#part2"
	}
	o.Console.Printf("%s", url)
	if err := o.OpenBrowser(url); err != nil {
		return fmt.Errorf("cannot open a browser: %w", err)
	}
	return nil
}

// RenderMarkdown formats markdown for a terminal. It wraps paragraphs, but not code blocks, at width columns.
func RenderMarkdown(markdown string, width int) string {
	r := renderer{source: []byte(markdown)}
	return r.renderChildren(goldmark.DefaultParser().Parse(text.NewReader(r.source)), min(width, maxLineWidth), "\n\n")
}

type renderer struct{ source []byte }

func (r renderer) renderChildren(parent ast.Node, width int, separator string) string {
	var blocks []string
	for n := parent.FirstChild(); n != nil; n = n.NextSibling() {
		if block := r.renderBlock(n, width); block != "" {
			blocks = append(blocks, block)
		}
	}
	return strings.Join(blocks, separator)
}

func (r renderer) renderBlock(n ast.Node, width int) string {
	switch n := n.(type) {
	case *ast.Heading:
		return wrapSpans(r.collectSpans(n, []color.Attribute{color.Bold, color.FgGreen}), width)
	case *ast.Paragraph, *ast.TextBlock:
		return wrapSpans(r.collectSpans(n, nil), width)
	case *ast.FencedCodeBlock, *ast.CodeBlock:
		return indentWithMarker("    ", report.Sanitize(strings.TrimSuffix(string(n.Lines().Value(r.source)), "\n")))
	case *ast.List:
		var items []string
		for item := n.FirstChild(); item != nil; item = item.NextSibling() {
			marker := "  - "
			if n.IsOrdered() {
				marker = fmt.Sprintf("%2d. ", n.Start+len(items))
			}
			items = append(items, indentWithMarker(marker, r.renderChildren(item, width-len(marker), "\n")))
		}
		return strings.Join(items, "\n")
	}
	return r.renderChildren(n, width, "\n\n")
}

// indentWithMarker prefixes the first line of text with marker, and the other lines with len(marker) spaces.
func indentWithMarker(marker, text string) string {
	return marker + strings.ReplaceAll(text, "\n", "\n"+strings.Repeat(" ", len(marker)))
}

// span is a run of text with a single style.
type span struct {
	text  string
	style []color.Attribute
}

func (r renderer) collectSpans(parent ast.Node, style []color.Attribute) (spans []span) {
	extendStyle := func(a color.Attribute) []color.Attribute { return append([]color.Attribute{a}, style...) }
	for n := parent.FirstChild(); n != nil; n = n.NextSibling() {
		switch n := n.(type) {
		case *ast.Text:
			text := string(n.Value(r.source))
			if !n.IsRaw() {
				text = html.UnescapeString(string(util.UnescapePunctuations([]byte(text))))
			}
			if n.SoftLineBreak() || n.HardLineBreak() {
				text += " "
			}
			spans = append(spans, span{text, style})
		case *ast.RawHTML:
			spans = append(spans, span{string(n.Segments.Value(r.source)), style})
		case *ast.AutoLink:
			spans = append(spans, span{string(n.Label(r.source)), style})
		case *ast.CodeSpan:
			spans = append(spans, r.collectSpans(n, extendStyle(color.FgCyan))...)
		case *ast.Emphasis:
			inner := r.collectSpans(n, extendStyle(color.Bold))
			if color.NoColor { // keep emphasis visible, because it marks the puzzle's question
				inner = append(append([]span{{text: "*"}}, inner...), span{text: "*"})
			}
			spans = append(spans, inner...)
		default:
			spans = append(spans, r.collectSpans(n, style)...)
		}
	}
	return spans
}

// wrapSpans styles spans and breaks them at spaces into lines of at most width columns. A word may consist of several spans.
func wrapSpans(spans []span, width int) string {
	type word struct {
		styled string
		width  int
	}
	words := []word{{}}
	for _, s := range spans {
		for i, fragment := range strings.Split(report.Sanitize(s.text), " ") {
			if i > 0 {
				words = append(words, word{})
			}
			last := &words[len(words)-1]
			last.width += utf8.RuneCountInString(fragment)
			if s.style != nil && fragment != "" {
				fragment = color.New(s.style...).Sprint(fragment)
			}
			last.styled += fragment
		}
	}
	var out strings.Builder
	column := 0
	for _, w := range words {
		if column > 0 && column+1+w.width > width {
			out.WriteByte('\n')
			column = 0
		} else if column > 0 {
			out.WriteByte(' ')
			column++
		}
		out.WriteString(w.styled)
		column += w.width
	}
	return out.String()
}
