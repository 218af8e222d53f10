package config

import (
	"errors"
	"fmt"
	"io"
	"regexp"
	"strconv"
	"strings"

	"gopkg.in/yaml.v3"

	"aoc/runner/internal/puzzle"
)

// Document contains aoc.yaml as source lines, as a YAML tree and as a File.
type Document struct {
	*File
	source
	root *yaml.Node

	// These fields are set only during an edit.
	lineInfos []lineInfo
	index     index
	changed   map[*yaml.Node]bool // values that differ from their source lines
	removed   map[*yaml.Node]bool // values whose entries are removed
}

// parseDocument walks the YAML nodes instead of unmarshaling into structs, because
// yaml.v3 would alter answers: it reads 010 as 8 and #..# as null.
func parseDocument(data []byte) (*Document, error) {
	if len(data) > maxSize {
		return nil, &Error{0, "the file is larger than the limit of 8 MiB"}
	}
	text, err := puzzle.Decode(data)
	if err != nil {
		return nil, &Error{0, err.Error()}
	}
	// YAML also treats these as line breaks, but edits split lines only at LF.
	if i := strings.IndexAny(text, "\r\u0085\u2028\u2029"); i >= 0 {
		return nil, &Error{strings.Count(text[:i], "\n") + 1, "a line ends in something other than LF or CRLF"}
	}
	doc := &Document{}
	if text != "" {
		// An edit adds a final newline, which must not change a block scalar's value.
		text = strings.TrimSuffix(text, "\n")
		doc.lines = strings.Split(text, "\n")
		text += "\n"
	}
	doc.root, err = doc.decodeTree(text)
	if err != nil {
		return nil, err
	}
	r := reader{source: &doc.source}
	doc.File = r.readFile(doc.root)
	return doc, r.err
}

// decodeTree returns the root node of the only YAML document in text.
func (d *Document) decodeTree(text string) (*yaml.Node, error) {
	root := &yaml.Node{Kind: yaml.MappingNode}
	decoder := yaml.NewDecoder(strings.NewReader(text))
	for {
		var doc yaml.Node
		switch err := decoder.Decode(&doc); {
		case errors.Is(err, io.EOF):
			return root, nil
		case err != nil:
			return nil, d.explainSyntaxError(err)
		case isBlank(doc.Content[0]):
		case root.Line != 0:
			return nil, &Error{doc.Line, "a second document starts here: remove the ---"}
		default:
			root = doc.Content[0]
		}
	}
}

var yamlError = regexp.MustCompile(`^yaml: (?:line (\d+): )?(.*)`)

var unquotedField = regexp.MustCompile(`: \{\w+\}\S`)

// explainSyntaxError converts a yaml.v3 error into an *Error with its likely cause.
func (d *Document) explainSyntaxError(err error) error {
	m := yamlError.FindStringSubmatch(err.Error())
	if m == nil {
		return &Error{0, err.Error()}
	}
	reportedLine, _ := strconv.Atoi(m[1])
	for i, line := range d.lines {
		switch {
		case strings.HasPrefix(line, "<<<<<<< "):
			return &Error{i + 1, "a merge conflict is not resolved"}
		case strings.HasPrefix(line, "```"):
			return &Error{i + 1, "``` is Markdown, from a paste: remove the line"}
		case i+2 < reportedLine || i > reportedLine+1:
			// yaml.v3 reports a line near the error, so skip distant lines.
		case strings.Contains(line[:len(line)-len(strings.TrimLeft(line, " \t"))], "\t"):
			return &Error{i + 1, "this line is indented with a tab: YAML takes only spaces"}
		case strings.ContainsAny(line, confusableRunes) && !isComment(line):
			return &Error{i + 1, confusableHint}
		case unquotedField.MatchString(line):
			return &Error{i + 1, "put a value that starts with a field in quotes, as in \"{year}/day{dd}\""}
		case strings.Contains(line, "{") && strings.Contains(line, ": #"):
			return &Error{i + 1, hashHint}
		}
	}
	return &Error{reportedLine, fmt.Sprintf("not valid YAML: %s", m[2])}
}

const (
	hashHint = `a value that starts with # is read as a comment: put it in quotes, as in "#..#"`

	// confusableRunes occur in text pasted from a web page or a chat.
	confusableRunes = "\u00a0\u200b“”‘’"
	confusableHint  = "this line has a no-break space or a curly quote: retype it"
)

// isBlank reports whether n is an omitted value.
func isBlank(n *yaml.Node) bool {
	return n.Kind == yaml.ScalarNode && n.Style == 0 && n.Value == ""
}

func countIndent(line string) int { return len(line) - len(strings.TrimLeft(line, " ")) }

func isComment(line string) bool { return strings.HasPrefix(strings.TrimSpace(line), "#") }

// source maps YAML nodes to positions in the file's lines.
type source struct {
	lines []string

	// Node columns count runes. offsets caches the byte offset of each rune in
	// indexedLine, since one line can contain the whole file.
	indexedLine int
	offsets     []int
}

// getOffset returns the byte offset of n in its line.
func (s *source) getOffset(n *yaml.Node) int {
	line := s.lines[n.Line-1]
	if s.indexedLine != n.Line {
		s.indexedLine, s.offsets = n.Line, s.offsets[:0]
		for i := range line {
			s.offsets = append(s.offsets, i)
		}
	}
	if n.Column > len(s.offsets) {
		return len(line)
	}
	return s.offsets[n.Column-1]
}

// getRestOfLine returns the line of n, starting at n.
func (s *source) getRestOfLine(n *yaml.Node) string { return s.lines[n.Line-1][s.getOffset(n):] }

// findClosingQuote returns the last line of the quoted scalar n, and the offset after its quote.
func (s *source) findClosingQuote(n *yaml.Node) (line, end int) {
	quote, escape := `"`, `\`
	if n.Style&yaml.SingleQuotedStyle != 0 {
		quote, escape = `'`, `''`
	}
	for line, end = n.Line, s.getOffset(n)+1; line <= len(s.lines); line, end = line+1, 0 {
		for text := s.lines[line-1]; end < len(text); end++ {
			if strings.HasPrefix(text[end:], escape) {
				end++
			} else if strings.HasPrefix(text[end:], quote) {
				return line, end + 1
			}
		}
	}
	return n.Line, len(s.lines[n.Line-1])
}

// countBlockLines returns the number of lines in the literal block scalar n.
func countBlockLines(n *yaml.Node) int {
	if n.Value == "" {
		return 0
	}
	return strings.Count(strings.TrimSuffix(n.Value, "\n"), "\n") + 1
}

type lineInfo struct {
	comment string // including the preceding whitespace
	inBlock bool   // the line is part of a literal block scalar
}

var commentToEnd = regexp.MustCompile(`(?:^|\s+)#.*`)

// scanLines returns a lineInfo for each line. It takes comments from the text, because
// yaml.v3 drops some, and uses the tree to skip a # in quoted and block scalars.
func (s *source) scanLines(root *yaml.Node) []lineInfo {
	infos := make([]lineInfo, len(s.lines))
	quoteEnds := make([]int, len(s.lines))
	var visit func(*yaml.Node)
	visit = func(n *yaml.Node) {
		switch {
		case n.Style&yaml.LiteralStyle != 0:
			for row := range countBlockLines(n) {
				infos[n.Line+row].inBlock = true
			}
		case n.Style&(yaml.SingleQuotedStyle|yaml.DoubleQuotedStyle) != 0:
			last, end := s.findClosingQuote(n)
			for line := n.Line; line < last; line++ {
				quoteEnds[line-1] = len(s.lines[line-1])
			}
			quoteEnds[last-1] = end
		}
		for _, inner := range n.Content {
			visit(inner)
		}
	}
	visit(root)
	for i, line := range s.lines {
		if rest := line[quoteEnds[i]:]; !infos[i].inBlock && strings.Contains(rest, "#") {
			infos[i].comment = commentToEnd.FindString(rest)
		}
	}
	return infos
}

const multilineFormat = "%[1]s runs over several lines, which YAML joins with spaces: write %[1]s: | above them"

// readText returns value as written. It reports an error where YAML would silently alter it.
func (r *reader) readText(key, value *yaml.Node) string {
	r.checkNodeSyntax(value)
	switch {
	case value.Kind != yaml.ScalarNode:
		r.reportError(value, "%s must be text: put a value with brackets or braces in quotes", key.Value)
	case isBlank(value) && r.isValueInComment(key):
		r.reportError(key, "%s: %s", key.Value, hashHint)
	case isBlank(value):
		r.reportError(key, "%s has no value", key.Value)
	case value.Style&yaml.LiteralStyle != 0:
		r.checkLiteralBlock(key, value)
	case value.Style&yaml.FoldedStyle != 0:
		r.reportError(key, "%s: > joins lines with spaces: write | to keep them", key.Value)
	case value.Style == 0:
		r.checkPlainScalar(key, value)
	case r.joinsQuotedLines(value):
		r.reportError(key, multilineFormat, key.Value)
	}
	return value.Value
}

// checkNodeSyntax rejects confusableRunes, aliases and anchors, through which one
// edit would change two values, and tags, which consume the start of a value.
func (r *reader) checkNodeSyntax(n *yaml.Node) {
	if n.Style == 0 && strings.ContainsAny(n.Value, confusableRunes) {
		r.reportError(n, confusableHint)
	}
	if n.Kind == yaml.AliasNode || n.Anchor != "" || n.Style&yaml.TaggedStyle != 0 {
		r.reportError(n, "anchors, aliases and tags are not supported: put a value that starts with &, * or ! in quotes")
	}
}

// checkPlainScalar rejects an unquoted value that was folded from several lines,
// or truncated at a # that is probably data.
func (r *reader) checkPlainScalar(key, value *yaml.Node) {
	rest, found := strings.CutPrefix(r.getRestOfLine(value), value.Value)
	rest = strings.TrimLeft(rest, " \t")
	switch {
	case !found:
		r.reportError(key, multilineFormat, key.Value)
	case strings.HasPrefix(rest, "#") && strings.TrimSpace(rest) != "#" && (isGridRow(rest) || key.Value == "text" && rest[1] != ' '):
		r.reportError(key, "%s: the text from # on is read as a comment: put the whole value in quotes", key.Value)
	}
}

// checkLiteralBlock rejects a block scalar whose first row starts with a space. That
// row sets the indentation, so later rows that start with # parse as comments.
func (r *reader) checkLiteralBlock(key, value *yaml.Node) {
	rows := strings.Count(strings.TrimRight(value.Value, "\n"), "\n") + 1
	for _, line := range r.lines[min(value.Line+rows, len(r.lines)):] {
		if strings.TrimSpace(line) == "" {
			continue
		}
		if isComment(line) && countIndent(line) >= key.Column {
			r.reportError(key, "%s: the first row is indented more than a later one, which YAML then drops: write |2 and indent the rows by 2", key.Value)
		}
		return
	}
}

// isValueInComment reports whether the comment after key, whose value is omitted, is
// probably that value. No limit starts with #, and a comment has a space after #.
func (r *reader) isValueInComment(key *yaml.Node) bool {
	_, rest, _ := strings.Cut(r.getRestOfLine(key), ":")
	rest = strings.TrimSpace(rest)
	if key.Value == "timeout" || key.Value == "memory" || !isComment(rest) {
		return false
	}
	return isGridRow(rest) || !strings.HasPrefix(rest, "# ")
}

func isGridRow(text string) bool { return strings.Trim(text, "#. \t") == "" }

// joinsQuotedLines reports whether the quoted value has a line break that no backslash escapes.
func (r *reader) joinsQuotedLines(value *yaml.Node) bool {
	if last, _ := r.findClosingQuote(value); last == value.Line {
		return false
	}
	first := r.getRestOfLine(value)
	backslashes := len(first) - len(strings.TrimRight(first, `\`))
	return value.Style&yaml.DoubleQuotedStyle == 0 || backslashes%2 == 0
}

func (r *reader) hasColon(key *yaml.Node) bool {
	return strings.HasPrefix(r.getRestOfLine(key), key.Value+":")
}
