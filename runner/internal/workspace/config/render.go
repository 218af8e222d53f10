package config

import (
	"slices"
	"strings"

	"gopkg.in/yaml.v3"
)

// render serializes the edited tree. It encodes only new and changed entries and
// copies all other lines, because yaml.v3 would drop blank lines and re-indent.
func (d *Document) render() string {
	w := writer{Document: d}
	end := len(d.lines)
	if i := slices.IndexFunc(d.lines[d.root.Line:], isDocumentEnd); i >= 0 && d.root.Line > 0 {
		end = d.root.Line + i
	}
	switch {
	case d.root.Line == 0:
		w.copyLines(end)
		w.encodeNode(d.root, 0)
	case isSourceMapping(d.root):
		w.writeMapping(d.root, end)
	default:
		w.copyLines(d.root.Line - 1)
		w.rewriteEntry(d.root, 0, w.skipTrailingComments(end, 0))
	}
	w.copyLines(len(d.lines))
	return strings.Join(w.out, "\n") + "\n"
}

func isDocumentEnd(line string) bool { return line == "..." || line == "---" }

// isSourceMapping reports whether n is a block mapping with an entry from the source text.
func isSourceMapping(n *yaml.Node) bool {
	return n.Kind == yaml.MappingNode && n.Style&yaml.FlowStyle == 0 && findSourceNode(n.Content) != nil
}

// isSourceSequence reports whether n is a block sequence with an item from the source text.
func isSourceSequence(n *yaml.Node) bool {
	return n.Kind == yaml.SequenceNode && n.Style&yaml.FlowStyle == 0 && findSourceNode(n.Content) != nil
}

// findSourceNode returns the first of nodes that has a source position, or nil.
func findSourceNode(nodes []*yaml.Node) *yaml.Node {
	if i := slices.IndexFunc(nodes, func(n *yaml.Node) bool { return n.Line > 0 }); i >= 0 {
		return nodes[i]
	}
	return nil
}

type writer struct {
	*Document
	out           []string
	consumedLines int // source lines already copied or replaced
}

func (w *writer) copyLines(line int) {
	if line > w.consumedLines {
		w.out = append(w.out, w.lines[w.consumedLines:line]...)
		w.consumedLines = line
	}
}

// writeMapping writes the block mapping n, whose source ends at or before line end.
func (w *writer) writeMapping(n *yaml.Node, end int) {
	first := findSourceNode(n.Content)
	indent := first.Column - 1
	w.copyLines(w.skipTrailingComments(first.Line-1, indent))
	for i := 0; i < len(n.Content); i += 2 {
		key, value := n.Content[i], n.Content[i+1]
		entry := &yaml.Node{Kind: yaml.MappingNode, Content: []*yaml.Node{key, value}}
		if key.Line == 0 {
			w.encodeNode(entry, indent)
			continue
		}
		last := end
		if next := findSourceNode(n.Content[i+2:]); next != nil {
			last = next.Line - 1
		}
		last = w.skipTrailingComments(last, indent)
		w.copyLines(key.Line - 1)
		switch {
		case w.changed[value] && !w.removed[value] && isSourceMapping(value):
			w.copyLines(key.Line)
			w.writeMapping(value, last)
		case w.changed[value] && isSourceSequence(value):
			w.appendItems(value, last)
		case w.changed[value] || w.removed[value]:
			w.rewriteEntry(entry, indent, last)
		}
		w.copyLines(last)
	}
}

// appendItems writes the new items of list after the source line last.
func (w *writer) appendItems(list *yaml.Node, last int) {
	w.copyLines(last)
	added := slices.DeleteFunc(slices.Clone(list.Content), func(item *yaml.Node) bool { return item.Line > 0 })
	w.encodeNode(&yaml.Node{Kind: yaml.SequenceNode, Content: added}, list.Column-1)
}

// skipTrailingComments moves line back past blank lines and comments indented by
// at most indent, which belong to the next entry.
func (w *writer) skipTrailingComments(line, indent int) int {
	for ; line > w.consumedLines; line-- {
		text := w.lines[line-1]
		if w.lineInfos[line-1].inBlock || strings.TrimSpace(text) != "" && (!isComment(text) || countIndent(text) > indent) {
			break
		}
	}
	return line
}

// rewriteEntry replaces the source lines up to last with the encoding of n. The
// first line keeps its comment, and other comments follow on separate lines.
func (w *writer) rewriteEntry(n *yaml.Node, indent, last int) {
	old := w.lineInfos[w.consumedLines:last]
	w.consumedLines = last
	start := len(w.out)
	w.encodeNode(n, indent)
	for i, info := range old {
		switch comment := info.comment; {
		case comment == "":
		case i == 0 && len(w.out) > start:
			w.out[start] += comment
		default:
			w.out = append(w.out, strings.Repeat(" ", indent)+strings.TrimSpace(comment))
		}
	}
}

// encodeNode writes n at indent, without comments and removed entries.
func (w *writer) encodeNode(n *yaml.Node, indent int) {
	n = w.cloneContent(n)
	if len(n.Content) == 0 {
		return
	}
	var text strings.Builder
	encoder := yaml.NewEncoder(&text)
	encoder.SetIndent(2)
	_ = encoder.Encode(n) // editText detects a failure when it parses the result
	_ = encoder.Close()
	for line := range strings.Lines(text.String()) {
		w.out = append(w.out, strings.Repeat(" ", indent)+strings.TrimSuffix(line, "\n"))
	}
}

// cloneContent returns a deep copy of n without comments and removed entries.
func (w *writer) cloneContent(n *yaml.Node) *yaml.Node {
	b := &yaml.Node{Kind: n.Kind, Style: n.Style, Value: n.Value}
	if isBlank(n) {
		b.Kind, b.Style = yaml.MappingNode, yaml.FlowStyle
	}
	if n.Kind == yaml.SequenceNode {
		for _, item := range n.Content {
			b.Content = append(b.Content, w.cloneContent(item))
		}
		return b
	}
	for i := 0; i < len(n.Content); i += 2 {
		if !w.removed[n.Content[i+1]] {
			b.Content = append(b.Content, w.cloneContent(n.Content[i]), w.cloneContent(n.Content[i+1]))
		}
	}
	return b
}
