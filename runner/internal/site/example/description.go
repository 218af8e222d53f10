package example

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/PuerkitoBio/goquery"
)

// Description is the parsed text of one part, with only the markup that Extract uses.
type Description struct{ paragraphs []paragraph }

// paragraph is a <p> element with the code block and the list items that follow it.
type paragraph struct {
	sentences []sentence
	block     codeBlock  // only the first; later blocks show derived states
	listItems []sentence // the sentences of each item, joined
}

type codeBlock struct {
	text        string
	hasEmphasis bool
	isWrapped   bool // the text says that the line breaks are not part of the input
}

type sentence struct {
	text   string
	values []value
}

// value is a <code> element or an emphasized number in a sentence.
type value struct {
	text            string // for an equation, only the right-hand side
	isEmphasized    bool   // both <code> and <em>, the markup of answers since 2020
	isParenthesized bool
	isOrdinalOrPair bool // as in "3rd" or "2 and 3"
}

// ParseDescription parses article without modifying it.
func ParseDescription(article *goquery.Selection) Description {
	paragraphs := []paragraph{{}}
	for _, element := range article.Find("p, li, pre").Not("li *").EachIter() {
		last := &paragraphs[len(paragraphs)-1]
		switch {
		case element.Is("pre"):
			last.block = cmp.Or(last.block, codeBlock{text: element.Text(), hasEmphasis: element.Has("em").Length() > 0})
		case element.Is("li"):
			last.listItems = append(last.listItems, joinSentences(parseSentences(element)))
		default:
			paragraphs = append(paragraphs, paragraph{sentences: parseSentences(element)})
		}
	}
	markWrappedBlocks(paragraphs)
	return Description{paragraphs}
}

// getLastSentence returns the sentence that introduces the code block and the list, or the zero value.
func (p paragraph) getLastSentence() sentence {
	if len(p.sentences) == 0 {
		return sentence{}
	}
	return p.sentences[len(p.sentences)-1]
}

func joinSentences(sentences []sentence) (all sentence) {
	for _, s := range sentences {
		all.text += s.text
		all.values = append(all.values, s.values...)
	}
	return all
}

var (
	sentenceEndPattern   = regexp.MustCompile(`[.?!]\)?(?:\s+|$)`)
	ordinalSuffixPattern = regexp.MustCompile(`^(?:st|nd|rd|th)\b`)
	equationPattern      = regexp.MustCompile(`^[-+*/^()\d\s=]*\d[\s)]*=\s*(-?\d+)$`)
	quantityPattern      = regexp.MustCompile(`^(-?\d+)(?: \pL+)?$`)
)

func parseSentences(element *goquery.Selection) []sentence {
	p := sentenceParser{sentences: []sentence{{}}}
	p.parseElement(element)
	if last := len(p.sentences) - 1; strings.TrimSpace(p.sentences[last].text) == "" {
		return p.sentences[:last]
	}
	return p.sentences
}

type sentenceParser struct{ sentences []sentence }

func (p *sentenceParser) getCurrent() *sentence { return &p.sentences[len(p.sentences)-1] }

func (p *sentenceParser) parseElement(element *goquery.Selection) {
	for _, child := range element.Contents().EachIter() {
		text := child.Text()
		switch name := goquery.NodeName(child); {
		case name == "#text":
			p.addText(text)
		case name == "code":
			p.addValue(text, parseCodeValue(child))
		case name == "em" && child.Children().Length() == 0 && quantityPattern.MatchString(text):
			p.addValue(text, value{text: quantityPattern.FindStringSubmatch(text)[1]})
		case name != "pre":
			p.parseElement(child)
		}
	}
}

func (p *sentenceParser) addText(text string) {
	if s := p.getCurrent(); len(s.values) > 0 && ordinalSuffixPattern.MatchString(text) {
		s.values[len(s.values)-1].isOrdinalOrPair = true
	}
	start := 0
	for _, end := range sentenceEndPattern.FindAllStringIndex(text, -1) {
		p.getCurrent().text += text[start:end[1]]
		p.sentences = append(p.sentences, sentence{})
		start = end[1]
	}
	p.getCurrent().text += text[start:]
}

func (p *sentenceParser) addValue(displayText string, v value) {
	s := p.getCurrent()
	v.isParenthesized = strings.Count(s.text, "(") > strings.Count(s.text, ")")
	if n := len(s.values); n > 0 && !v.isEmphasized && strings.HasSuffix(s.text, s.values[n-1].text+" and ") {
		s.values[n-1].isOrdinalOrPair, v.isOrdinalOrPair = true, true
	}
	s.values = append(s.values, v)
	s.text += displayText
}

func parseCodeValue(code *goquery.Selection) value {
	text, inner := strings.TrimSpace(code.Text()), strings.TrimSpace(code.Find("em").Last().Text())
	isEmphasized := inner == text || code.Parent().Is("em") && code.Parent().Text() == code.Text()
	// A fully emphasized single word is not parsed as an equation, even if it contains "=".
	isSingleWord := isEmphasized && !strings.Contains(text, " ")
	if match := equationPattern.FindStringSubmatch(text); match != nil && !isSingleWord {
		return value{text: match[1], isEmphasized: isEmphasized || inner == match[1]}
	}
	return value{text: text, isEmphasized: isEmphasized}
}

var wrapNoticePattern = regexp.MustCompile(`(?i)\b(?:wrapped|split|broken?)\b.*\blines?\b|\blines?\b.*\b(?:wrapped|breaks)\b`)

// markWrappedBlocks sets isWrapped on each block whose preceding or following paragraph matches wrapNoticePattern.
func markWrappedBlocks(paragraphs []paragraph) {
	for i := range paragraphs {
		for _, p := range paragraphs[i:min(i+2, len(paragraphs))] {
			if slices.ContainsFunc(p.sentences, func(s sentence) bool { return wrapNoticePattern.MatchString(s.text) }) {
				paragraphs[i].block.isWrapped = true
			}
		}
	}
}
