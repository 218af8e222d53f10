// Package example extracts example inputs and their answers from a puzzle description.
//
// It scans the description in order and tracks one current example:
//
//   - An example matches the format of the puzzle input and follows a phrase that
//     introduces it. It is a code block, or a single line in a sentence or a list item.
//   - If the puzzle input is a single line, a wrapped code block is joined into one line.
//   - An example stays current until the text introduces another or refers to an earlier
//     one, as in "the first example". Part 2 starts with the last example of part 1.
//   - Its answer is the last emphasized value while it is current. If there is none, as
//     on most pages before 2020, it is the last value before the question.
//
// These rules are heuristics. An incorrect answer costs the user more than a missing
// one, so ambiguous text yields no answer.
package example

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
)

// Example is a detected input and its detected answer to one part. Answer may be empty.
type Example struct{ Text, Answer string }

// maxExamplesPerPart limits the number of cases that a long list of examples adds to every run.
const maxExamplesPerPart = 4

// Extract returns the examples of each part in page order. Those of part 1 do not depend
// on part 2. input is the puzzle input, or "" if it is unavailable. If no example of
// part 1 has an answer, Extract returns the default example for it, without an answer.
func Extract(parts []Description, input string) [][]Example {
	examplesByPart := make([][]Example, len(parts))
	x := extractor{input: analyzeFormat(input)}
	for i, description := range parts {
		x.scanPart(description)
		for _, text := range x.examples {
			if answer := cmp.Or(x.emphasizedAnswers[text], x.unemphasizedAnswers[text]); answer != "" && len(examplesByPart[i]) < maxExamplesPerPart {
				examplesByPart[i] = append(examplesByPart[i], Example{text + "\n", answer})
			}
		}
		if i == 0 && examplesByPart[i] == nil && x.defaultExample != "" {
			examplesByPart[i] = []Example{{Text: x.defaultExample + "\n"}}
		}
	}
	return examplesByPart
}

// Phrases that introduce an example or refer to an earlier one.
var (
	introductionPattern       = regexp.MustCompile(`(?i)example|suppose|consider|puzzle input`)
	announcementPattern       = regexp.MustCompile(`(?i)\b(?:for|another|new|larger|second) example:\s*$`)
	inlineIntroductionPattern = regexp.MustCompile(`(?i)for example|suppose|consider`)
	exampleListPattern        = regexp.MustCompile(`(?i)for example:|examples|example \w+s:|for example, given the same`)
	backReferencePattern      = regexp.MustCompile(`(?i)\b(?:above|same|again|earlier|before|(?:the|this) (?:\w+ )?example)\b`)
	namedReferencePattern     = regexp.MustCompile(`(?i)\b(?:the|this) (first|second|third|larger|smaller) example`)
)

// extractor is the state of a scan over the parts of one page.
type extractor struct {
	input             inputFormat
	examples          []string // found so far, in all parts
	defaultExample    string   // the referent of "the example"
	seenBlocks        []string // earlier code blocks that match input, including non-examples
	hasMultilineBlock bool     // a code block contains a multiline input

	// State of the current part.
	question                               question
	currentExample                         string            // "" while the text explains the rules
	emphasizedAnswers, unemphasizedAnswers map[string]string // keyed by example
}

func (x *extractor) scanPart(description Description) {
	x.question, x.currentExample = description.findQuestion(), ""
	x.emphasizedAnswers, x.unemphasizedAnswers = map[string]string{}, map[string]string{}
	for _, p := range description.paragraphs {
		x.hasMultilineBlock = x.hasMultilineBlock || strings.Contains(x.input.extractBlockInput(p), "\n")
	}
	for i, p := range description.paragraphs {
		x.scanParagraph(p, i)
		x.scanList(p)
	}
}

func (x *extractor) scanParagraph(p paragraph, paragraphIndex int) {
	blockExample := x.findBlockExample(p)
	x.seenBlocks = append(x.seenBlocks, x.input.extractBlockInput(p))
	for i, s := range p.sentences {
		x.updateCurrentExample(s)
		// An answer may precede its block: "this one takes 6 steps:".
		if i == len(p.sentences)-1 {
			x.selectExample(blockExample)
		}
		current := x.currentExample
		if current == "" || s.text == x.question.text || x.question.isProductMissing(p) {
			continue
		}
		x.emphasizedAnswers[current] = cmp.Or(x.question.findEmphasizedAnswer(s, current), x.emphasizedAnswers[current])
		// A paragraph that introduces a list or a code block does not state the final answer.
		if len(p.listItems) == 0 && p.block.text == "" {
			x.unemphasizedAnswers[current] = cmp.Or(x.question.findUnemphasizedAnswer(s, paragraphIndex, current), x.unemphasizedAnswers[current])
		}
	}
	x.selectExample(blockExample)
}

// selectExample makes example the current and default example, unless it is empty.
func (x *extractor) selectExample(example string) {
	if example != "" {
		x.addExample(example)
		x.currentExample, x.defaultExample = example, example
	}
}

func (x *extractor) addExample(example string) {
	if !slices.Contains(x.examples, example) {
		x.examples = append(x.examples, example)
	}
}

// updateCurrentExample selects the example that s introduces or refers to, if any.
func (x *extractor) updateCurrentExample(s sentence) {
	if x.currentExample == "" && (introductionPattern.MatchString(s.text) || backReferencePattern.MatchString(s.text)) {
		x.currentExample = x.defaultExample
	}
	x.selectExample(cmp.Or(x.findInlineExample(s), x.findReferencedExample(s)))
}

// findReferencedExample returns the earlier example that s refers to by ordinal or size, or "".
func (x *extractor) findReferencedExample(s sentence) string {
	match := namedReferencePattern.FindStringSubmatch(s.text)
	if match == nil || len(x.examples) == 0 {
		return ""
	}
	compareLength := func(a, b string) int { return len(a) - len(b) }
	switch name := strings.ToLower(match[1]); name {
	case "larger":
		return slices.MaxFunc(x.examples, compareLength)
	case "smaller":
		return slices.MinFunc(x.examples, compareLength)
	default:
		if i := slices.Index([]string{"first", "second", "third"}, name); i < len(x.examples) {
			return x.examples[i]
		}
	}
	return ""
}

// findBlockExample returns the example in the code block of p, or "".
func (x *extractor) findBlockExample(p paragraph) string {
	text, intro := x.input.extractBlockInput(p), p.getLastSentence().text
	isExcerpt := slices.ContainsFunc(x.examples, func(e string) bool { return strings.Contains(e, text) })
	isIntroduced := introductionPattern.MatchString(intro) && !backReferencePattern.MatchString(intro)
	switch {
	case slices.Contains(x.examples, text):
		return text
	case isExcerpt:
		return ""
	case slices.Contains(x.seenBlocks, text) && namedReferencePattern.MatchString(intro) && !p.block.hasEmphasis:
		isIntroduced = true // the text refers to an example and repeats its block
	case len(x.examples) == 0:
		isIntroduced = isIntroduced || x.input.isKnown()
	case p.block.hasEmphasis:
		// A block with emphasis usually shows an intermediate state of the current example.
		isIntroduced = announcementPattern.MatchString(intro)
	case x.currentExample != "" && strings.HasPrefix(text, x.currentExample+"\n"):
		isIntroduced = true // the block extends the current example
	}
	if !isIntroduced {
		return ""
	}
	return text
}

// allowsSingleLine reports whether a single line can be a complete example.
func (x *extractor) allowsSingleLine() bool {
	return x.input.isKnown() && (x.input.isSingleLine || !x.hasMultilineBlock)
}

// findInlineExample returns the longest value in s that qualifies as an example, or "".
func (x *extractor) findInlineExample(s sentence) (longest string) {
	for _, v := range s.values {
		isExample := inlineIntroductionPattern.MatchString(s.text) || slices.Contains(x.examples, v.text)
		if isExample && x.allowsSingleLine() && x.input.matchesInlineText(v.text) && len(v.text) > len(longest) {
			longest = v.text
		}
	}
	return longest
}

// scanList scans the list items of p that start with a line of input. Either each item
// is an example with its own answer, or all items together form one example.
func (x *extractor) scanList(p paragraph) {
	intro := p.getLastSentence()
	items := slices.DeleteFunc(slices.Clone(p.listItems), func(item sentence) bool {
		return len(item.values) == 0 || !x.input.matchesText(item.values[0].text)
	})
	// A list after an inline example describes the steps for that example.
	if !x.allowsSingleLine() || len(items) == 0 || x.input.isSingleLine && x.findInlineExample(intro) != "" {
		return
	}
	var lines []string
	hasAnswers := false
	for _, item := range items {
		line, answer := item.values[0].text, x.question.findItemAnswer(item)
		lines = append(lines, line)
		if answer != "" && (exampleListPattern.MatchString(intro.text) || namedReferencePattern.MatchString(item.text)) {
			x.addExample(line)
			x.emphasizedAnswers[line], hasAnswers = answer, true
		}
	}
	switch {
	case hasAnswers:
		x.currentExample, x.defaultExample = "", cmp.Or(x.defaultExample, lines[0])
	case len(items) < len(p.listItems) || !introductionPattern.MatchString(intro.text):
	case !x.input.isSingleLine:
		x.selectExample(strings.Join(lines, "\n"))
	case x.defaultExample == "" && exampleListPattern.MatchString(intro.text):
		x.selectExample(lines[0])
	}
}

var (
	numberPattern          = regexp.MustCompile(`^-?\d+$`)
	singleWordPattern      = regexp.MustCompile(`^\S*[\pL\d]\S*$`)
	wordSeparatorPattern   = regexp.MustCompile(`[?,)]*(?:\s+\(?|$)`)
	numericQuestionPattern = regexp.MustCompile(`(?i)\b(?:how (?:many|much|long)|sum|total|number of|length of|value|score)\b`)
	productPattern         = regexp.MustCompile(`(?i)multipl|product|\d ?\* ?\d`)
	conclusionPattern      = regexp.MustCompile(`(?i)\b(?:this|above) example|example above`)
)

// question is the last sentence of a part that contains "?". It constrains the candidate answers.
type question struct {
	text           string
	paragraphIndex int
}

func (d Description) findQuestion() question {
	for i, p := range slices.Backward(d.paragraphs) {
		for _, s := range slices.Backward(p.sentences) {
			if strings.Contains(s.text, "?") {
				return question{s.text, i}
			}
		}
	}
	return question{paragraphIndex: len(d.paragraphs)}
}

// isProductMissing reports whether q asks for a product and p mentions none, so that p contains only factors.
func (q question) isProductMissing(p paragraph) bool {
	return productPattern.MatchString(q.text) && !productPattern.MatchString(joinSentences(p.sentences).text)
}

// acceptsValue reports whether v could be the answer to q. An unemphasized value
// that occurs in q, such as a number of rounds, is a parameter and not the answer.
func (q question) acceptsValue(v value) bool {
	isGiven := slices.Contains(wordSeparatorPattern.Split(q.text, -1), v.text)
	isWrongType := numericQuestionPattern.MatchString(q.text) && !numberPattern.MatchString(v.text)
	return singleWordPattern.MatchString(v.text) && (v.isEmphasized || !v.isOrdinalOrPair && !isGiven && !isWrongType)
}

// listCandidates returns the values in s that could be the answer for example.
func (q question) listCandidates(s sentence, example string) []value {
	return slices.DeleteFunc(slices.Clone(s.values), func(v value) bool {
		return !q.acceptsValue(v) || v.text == example && !v.isEmphasized
	})
}

// findEmphasizedAnswer returns the last emphasized candidate in s, or "".
func (q question) findEmphasizedAnswer(s sentence, example string) string {
	return findLastValue(q.listCandidates(s, example), isEmphasized)
}

// findUnemphasizedAnswer returns the answer in s, or "". s must be at most two
// paragraphs before q, and must identify one candidate unambiguously.
func (q question) findUnemphasizedAnswer(s sentence, paragraphIndex int, example string) string {
	values := q.listCandidates(s, example)
	answer := findLastValue(values, isInMainClause)
	switch distance := q.paragraphIndex - paragraphIndex; {
	case distance <= 2 && conclusionPattern.MatchString(s.text):
		return cmp.Or(answer, findLastValue(values, isParenthesized))
	case distance == 1 && (len(values) == 1 || strings.HasSuffix(strings.TrimSpace(s.text), answer+".")):
		return answer
	}
	return ""
}

// findItemAnswer returns the answer in a list item whose first value is an example, or "".
func (q question) findItemAnswer(item sentence) string {
	item.values = item.values[1:]
	values := q.listCandidates(item, "")
	isMainNumber := func(v value) bool { return isNumber(v) && isInMainClause(v) }
	return cmp.Or(findLastValue(values, isEmphasized), findLastValue(values, isMainNumber), findLastValue(values, isNumber), findLastValue(values, isInMainClause))
}

func isEmphasized(v value) bool    { return v.isEmphasized }
func isNumber(v value) bool        { return numberPattern.MatchString(v.text) }
func isParenthesized(v value) bool { return v.isParenthesized }
func isInMainClause(v value) bool  { return !v.isParenthesized }

func findLastValue(values []value, accept func(value) bool) string {
	for _, v := range slices.Backward(values) {
		if accept(v) {
			return v.text
		}
	}
	return ""
}
