// Package extract finds the answers in the output of a standalone program.
//
// Without the setting `answer`, each line is classified (line.go), and these rules
// select among the lines:
//
//  1. A line that names a part starts the section of that part.
//  2. A labelled value takes precedence over lower kinds, and must equal every other
//     value with the same label.
//  3. Other values count only if all remaining output is progress messages. They are
//     assigned to the parts in order, unless the order may depend on the input (order.go).
//  4. Block letters are always an answer (art.go).
//
// Any remaining ambiguity is an error, since a wrong answer is worse than none.
// A value from a sentence, or an unlabelled one among other output, is inferred.
package extract

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"aoc/runner/internal/puzzle"
	"aoc/runner/internal/workspace/config"
)

// Output is the output of one run of a standalone program, with the context needed to parse it.
type Output struct {
	Stdout, Stderr string
	Truncated      [2]bool  // whether Stdout, and Stderr, exceeded the size limit
	Part           int      // the part selected by an argument or by the name of the main; 0 if unknown
	PartCount      int      // 2, or 1 on the last day of a year
	Pattern        string   // the setting `answer`, or ""
	SourceFiles    []string // the program's Go files

	// These determine the part of a single value, since many programs solve only part 2.
	Recorded config.Answers // for the case
	AtPart1  bool           // the day is being solved, and has no answer to part 2 yet
}

var (
	errAmbiguousOutput = errors.New("cannot distinguish the answers from the rest of the output")
	errAmbiguousPart   = errors.New("cannot determine which part the single value belongs to")
	errTruncated       = errors.New("the output is too long to read answers from: remove the program's debug output, " +
		"or print it to stderr and the answers to stdout")
)

// Result contains the answers of one run. Each array is indexed by part - 1.
type Result struct {
	Answers  config.Answers
	Inferred [2]bool
	Lines    [2]string // the output line that contains the answer; "" with Output.Pattern
}

// answerLines contains the line selected for each part, or the zero line.
type answerLines [2]line

func (a answerLines) getValues() config.Answers { return config.Answers{a[0].value, a[1].value} }

// ReadAnswers extracts the answers from o. A part that was not printed is "". An error includes an
// excerpt of the ambiguous output and a setting that resolves it.
func ReadAnswers(o Output) (Result, error) {
	if o.Truncated[0] {
		return Result{}, errTruncated
	}
	if o.Truncated[1] {
		o.Stderr = ""
	}
	result, err := o.parseStreams()
	if o.Truncated[1] && result.Answers.Count() == 0 {
		return Result{}, errors.Join(errTruncated, err)
	}
	return result, err
}

func (o Output) parseStreams() (result Result, err error) {
	o.Stdout, o.Stderr = stripControlSequences(o.Stdout), stripControlSequences(o.Stderr)
	if o.Pattern != "" {
		answers, err := o.matchPattern(o.Pattern)
		if err != nil {
			return result, o.explainError(err, parseLines(o.Stdout+"\n"+o.Stderr))
		}
		return Result{Answers: answers.getValues()}, nil
	}

	lines, logged := parseLines(o.Stdout), parseLines(o.Stderr)
	for _, l := range slices.Concat(lines, logged) {
		if l.kind == kindError {
			return result, fmt.Errorf("the program reports a failure, though its exit status is 0:\n%s", formatExcerpt(l.text))
		}
	}
	hasOnlyHeadings := !slices.ContainsFunc(lines, func(l line) bool { return l.kind != kindHeading })
	if hasOnlyHeadings || slices.ContainsFunc(logged, func(l line) bool { return l.kind == kindNumbered }) {
		lines = append(lines, logged...)
	}
	answers, err := o.selectAnswers(lines)
	if err == nil {
		answers, err = o.applyArt(answers, lines)
	}
	if err != nil {
		return result, o.explainError(err, lines)
	}
	result.Answers = answers.getValues()
	hasOtherOutput := o.Truncated[1] || slices.ContainsFunc(lines, line.mayBeOtherOutput)
	for i, l := range answers {
		result.Inferred[i] = l.isProse() || l.isQualified || l.kind == kindBare && !l.hasLetters && hasOtherOutput
		if !l.isArt {
			result.Lines[i] = truncateLine(strings.TrimSpace(l.text))
		}
	}
	return result, nil
}

// selectAnswers selects each answer from the section of its part, if any line names a part.
func (o Output) selectAnswers(lines []line) (answerLines, error) {
	var sections [3][]line // by part; index 0 contains the lines before any part is named
	part := 0
	for _, l := range lines {
		if l.part != 0 {
			part = l.part
		}
		if l.kind != kindHeading {
			sections[part] = append(sections[part], l)
		}
	}
	if len(sections[1])+len(sections[2]) == 0 {
		return o.assignByOrder(sections[0])
	}

	var answers answerLines
	for part := 1; part <= o.PartCount; part++ {
		if !slices.ContainsFunc(sections[part], line.mayContainAnswer) {
			continue // Part 2: not solved yet
		}
		answer, ok := selectSingleAnswer(sections[part])
		hasOtherCandidate := answer.kind < kindLabelled && slices.ContainsFunc(sections[0], line.hasValue)
		if !ok || hasOtherCandidate {
			return answers, fmt.Errorf("cannot determine which value is the answer to part %d", part)
		}
		answers[part-1] = answer
	}
	if answers.getValues().Count() == 0 {
		return answers, errAmbiguousOutput
	}
	// The main for part 2 is often a copy of the one for part 1, including its label.
	if o.Part != 0 && o.Part <= o.PartCount && answers[o.Part-1].value == "" {
		return answers, fmt.Errorf("the run was for part %d, but its answer is labelled as the other part's", o.Part)
	}
	return answers, nil
}

// selectSingleAnswer returns the line of the highest kind, and whether it is unambiguous.
func selectSingleAnswer(lines []line) (answer line, ok bool) {
	best := filterHighestKind(lines)
	answer = best[0]
	if answer.kind < kindLabelled {
		return answer, answer.hasValue() && len(lines) == 1
	}
	return answer, !slices.ContainsFunc(best, func(l line) bool { return l.value != answer.value })
}

// assignByOrder assigns lines that name no part to the parts, in order.
func (o Output) assignByOrder(lines []line) (answerLines, error) {
	if len(lines) == 0 {
		return answerLines{}, nil
	}
	isLabelled := filterHighestKind(lines)[0].kind == kindLabelled

	// The size of block letters determines their part. Other lines belong to the other part.
	if i := slices.IndexFunc(lines, line.isLetters); i >= 0 && o.PartCount == 2 && (o.Part == 0 || len(lines) > 1 && !isLabelled) {
		o.Part = 3 - puzzle.InferPart(lines[i].value)
		rest := slices.DeleteFunc(slices.Clone(lines), line.isLetters)
		answers, err := o.assignByOrder(rest)
		answers[2-o.Part] = lines[i]
		return answers, err
	}

	first := lines[0]
	rest := slices.DeleteFunc(slices.Clone(lines), line.isProgressLine)
	switch {
	case isLabelled:
		answer, ok := selectSingleAnswer(lines)
		if !ok {
			return answerLines{}, errors.New("several different values are labelled as the answer")
		}
		if o.countExpectedAnswers() == 2 && len(lines) == 2 && first.hasValue() && first.value != answer.value {
			return answerLines{}, errors.New("cannot determine whether the first value is the answer to part 1 or debug output")
		}
		return o.assignSingleValue(answer)
	case len(rest) == 2:
		return o.assignTwoValues(rest[0], rest[1])
	case len(rest) == 1 && rest[0].hasValue() && o.countExpectedAnswers() == 1:
		return o.assignValues(rest[0])
	case len(lines) == 1 && first.pair != nil && o.countExpectedAnswers() == 2:
		return o.assignValues(line{value: first.pair[0], text: first.text}, line{value: first.pair[1], text: first.text})
	case len(lines) == 1 && first.kind == kindBare:
		return o.assignSingleValue(first)
	}
	return answerLines{}, errAmbiguousOutput
}

// assignSingleValue determines the part of the only value that was printed.
func (o Output) assignSingleValue(l line) (answerLines, error) {
	switch {
	case o.countExpectedAnswers() == 1, l.value == o.Recorded.Get(1):
		return o.assignValues(l)
	case l.value == o.Recorded.Get(2):
		return answerLines{1: l}, nil
	case o.AtPart1:
		return o.assignValues(l)
	}
	return answerLines{}, errAmbiguousPart
}

// assignTwoValues assigns two lines that are both bare values, or both prose with a value.
func (o Output) assignTwoValues(top, bottom line) (answerLines, error) {
	areBare := top.kind == kindBare && bottom.kind == kindBare
	areProse := top.isProse() && bottom.isProse() && o.countExpectedAnswers() == 2 && !differsByCounter(top, bottom)
	if !areBare && !areProse {
		return answerLines{}, errAmbiguousOutput
	}
	if err := o.checkOrder(top, bottom); err != nil {
		return answerLines{}, err
	}
	return o.assignValues(top, bottom)
}

// differsByCounter detects labels that differ only in a number: "Round 1: 7", "Round 2: 24".
func differsByCounter(top, bottom line) bool {
	return top.label == bottom.label && top.getTextBeforeValue() != bottom.getTextBeforeValue()
}

// countExpectedAnswers returns the number of answers that the run should print.
func (o Output) countExpectedAnswers() int {
	if o.Part != 0 {
		return 1
	}
	return o.PartCount
}

// assignValues assigns values to the parts. A run for part 2 may also print the answer to part 1.
func (o Output) assignValues(values ...line) (answers answerLines, err error) {
	switch {
	case len(values) == 1:
		answers[max(o.Part, 1)-1] = values[0]
	case len(values) == 2 && o.PartCount == 2 && o.Part != 1:
		copy(answers[:], values)
	default:
		err = errors.New("the output contains more values than there are answers")
	}
	return answers, err
}

func filterHighestKind(lines []line) (best []line) {
	for _, l := range lines {
		if len(best) > 0 && l.kind > best[0].kind {
			best = best[:0]
		}
		if len(best) == 0 || l.kind == best[0].kind {
			best = append(best, l)
		}
	}
	return best
}

// matchPattern extracts the answers with pattern, the value of the answer setting.
func (o Output) matchPattern(pattern string) (answerLines, error) {
	var answers answerLines
	re, err := regexp.Compile("(?m)" + pattern)
	if err != nil {
		return answers, fmt.Errorf("the answer setting is not a valid regular expression: %w", err)
	}
	matches, all := findAnswers(re, o.Stdout)
	if len(matches) == 0 {
		matches, all = findAnswers(re, o.Stderr)
	}
	if len(matches) == 0 {
		return answers, fmt.Errorf("%s matches nothing in the output", formatSetting(pattern))
	}
	errTooManyMatches := errors.New(formatSetting(pattern) + " has too many matches in the output")
	if !all {
		return answers, errTooManyMatches
	}

	var unnamed []line
	for _, m := range matches {
		switch {
		case m.part == 0:
			unnamed = append(unnamed, m)
		case answers[m.part-1].value != "":
			return answers, errTooManyMatches
		default:
			answers[m.part-1] = m
		}
	}
	if len(unnamed) == 0 {
		clear(answers[o.PartCount:])
		return answers, nil
	}
	// With an explicit pattern, two matches are both parts, regardless of o.Part.
	if len(unnamed) == 2 {
		o.Part = 0
	}
	answers, err = o.assignValues(unnamed...)
	if err != nil {
		return answers, errTooManyMatches
	}
	return answers, nil
}

// maxMatches keeps the search time linear, since each match may scan to the end of the text. It allows
// for the empty matches of a pattern such as (.*).
const maxMatches = 16

// findAnswers returns the non-blank captures of re in text. all is false if it stopped at maxMatches.
func findAnswers(re *regexp.Regexp, text string) (found []line, all bool) {
	parts := map[string]int{"part1": 1, "part2": 2}
	named := re.SubexpIndex("part1") >= 0 || re.SubexpIndex("part2") >= 0
	matches := re.FindAllStringSubmatch(text, maxMatches)
	for _, groups := range matches {
		for i, name := range re.SubexpNames() {
			isAnswer := parts[name] != 0 || !named && i == min(1, re.NumSubexp())
			if value := trimAnswer(groups[i]); isAnswer && value != "" {
				found = append(found, line{part: parts[name], value: value})
			}
		}
	}
	return found, len(matches) < maxMatches
}

// trimAnswer trims whitespace, but keeps the spaces of ASCII art, which are unlit pixels.
func trimAnswer(answer string) string {
	if short := strings.TrimSpace(answer); !strings.Contains(short, "\n") {
		return short
	}
	return strings.Trim(answer, "\n")
}

// formatSetting formats pattern as a line of aoc.yaml.
func formatSetting(pattern string) string {
	return "answer: '" + strings.ReplaceAll(pattern, "'", "''") + "'"
}
