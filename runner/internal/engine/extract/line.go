package extract

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
)

// A lineKind ranks how reliably a line identifies an answer. Kinds from kindSentence on have a value.
type lineKind int

const (
	kindIgnored   lineKind = iota // a title, a duration or a separator
	kindTiming                    // Part 1 took 3ms
	kindError                     // Could not open input.txt
	kindHeading                   // --- Part 1 ---
	kindUnknown                   // any other text
	kindSentence                  // There are 24 grains
	kindDescribed                 // Grains at rest: 24
	kindBare                      // 24
	kindLabelled                  // Answer: 24
	kindNumbered                  // Part 1: 24
)

// A line is a line of output, the segment of one that belongs to a part, or a block of ASCII art.
type line struct {
	kind       lineKind
	text       string // as it was printed
	part       int    // the part that it names, or 0
	label      string // the words around the value, without numbers; for kindUnknown, the whole text
	value      string
	pair       []string // set if the line consists of two numbers
	isArt      bool     // value is ASCII art
	hasLetters bool     // the ASCII art decodes to letters

	isQualified bool // other words precede the part's name, as in "Nodes visited in part 1: 7"
}

func (l line) hasValue() bool { return l.kind >= kindSentence }

func (l line) isProse() bool { return l.kind == kindSentence || l.kind == kindDescribed }

// mayBeOtherOutput reports whether the line may be something other than an answer.
// A bare lower-case word may be a status message, such as "solving".
func (l line) mayBeOtherOutput() bool {
	return l.kind == kindUnknown || l.isProse() || l.kind == kindBare && isLowerCaseWord(l.value)
}

// isProgressLine reports whether l is a progress message, or a map or slice printed by fmt.
func (l line) isProgressLine() bool { return l.kind == kindUnknown && progressRE.MatchString(l.text) }

func (l line) getTextBeforeValue() string {
	text := timestampRE.ReplaceAllString(l.text, "")
	return text[:max(0, strings.LastIndex(text, l.value))]
}

func (l line) isTiming() bool { return l.kind == kindTiming }

func (l line) isLetters() bool { return l.hasLetters }

// mayContainAnswer reports whether l has a value or a digit.
func (l line) mayContainAnswer() bool { return l.value != "" || hasDigit(l.label) }

// stripControlSequences returns text as a terminal displays it: without escape sequences, and without
// text overwritten after a carriage return.
func stripControlSequences(text string) string {
	rows := strings.Split(escapeRE.ReplaceAllString(text, ""), "\n")
	for i, row := range rows {
		row = strings.TrimRight(row, "\r")
		row = row[strings.LastIndexByte(row, '\r')+1:]
		rows[i] = strings.Map(func(r rune) rune {
			if r == '\t' || unicode.IsGraphic(r) {
				return r
			}
			return -1
		}, row)
	}
	return strings.Join(rows, "\n")
}

// fullyParsedLineCount is the number of rows at each end of the output that are always parsed. For
// speed, an unlabelled row between them is treated as debug output.
const fullyParsedLineCount = 1000

// parseLines classifies the lines of text, and omits titles, durations and separators.
func parseLines(text string) (lines []line) {
	rows := strings.Split(text, "\n")
	partsByNumber := hasNumberedItems(rows)
	isSkipping := false
	for i := 0; i < len(rows); {
		label, art, height := cutArt(rows[i:])
		if height == 0 {
			label, height = rows[i], 1
		}
		inMiddle := i >= fullyParsedLineCount && i < len(rows)-fullyParsedLineCount
		i += height

		if inMiddle && art == "" && !mayBeLabelled(label) {
			if !isSkipping {
				lines = append(lines, line{kind: kindUnknown, label: label})
			}
			isSkipping = true
			continue
		}
		isSkipping = false
		row := label
		if partsByNumber && itemRE.MatchString(row) {
			row = "Part " + row
		}
		for _, l := range parseRow(row) {
			l.text = label
			lines = appendLine(lines, l)
		}
		if art != "" {
			last := len(lines) - 1
			hasLabel := last >= 0 && (lines[last].kind == kindHeading || lines[last].awaitsValue())
			lines = appendLine(lines, parseArt(art, hasLabel))
		}
	}
	return slices.DeleteFunc(assignPartsByTimings(lines), line.isTiming)
}

// hasNumberedItems reports whether rows contain a numbered list with exactly the items 1 and 2.
func hasNumberedItems(rows []string) bool {
	if len(rows) > 2*fullyParsedLineCount {
		return false
	}
	items := ""
	for _, row := range rows {
		items += itemRE.FindString(row)
	}
	return items == "1:2:"
}

// assignPartsByTimings uses the timing lines of the two parts as section boundaries, if both precede
// or both follow their sections.
func assignPartsByTimings(lines []line) []line {
	var named []int
	for i, l := range lines {
		if l.part != 0 {
			named = append(named, i)
		}
	}
	if len(named) != 2 {
		return lines
	}
	first, second, last := named[0], named[1], len(lines)-1
	above, below := first == 0 && second != last, first != 0 && second == last
	switch {
	case !lines[first].isTiming() || !lines[second].isTiming() || second == first+1:
	case above:
		lines[first+1].part, lines[second+1].part = lines[first].part, lines[second].part
	case below:
		lines[0].part, lines[first+1].part = lines[first].part, lines[second].part
	}
	return lines
}

// appendLine skips a line of kindIgnored, and merges a bare value with a label on the previous line.
func appendLine(lines []line, l line) []line {
	if last := len(lines) - 1; last >= 0 && l.kind == kindBare && lines[last].awaitsValue() {
		lines[last] = l.applyLabel(lines[last])
		return lines
	}
	if l.kind == kindIgnored {
		return lines
	}
	return append(lines, l)
}

// awaitsValue reports whether the line is a label whose value is on the next line.
func (l line) awaitsValue() bool {
	if l.kind == kindHeading {
		return l.part == 0
	}
	return l.kind == kindUnknown && strings.HasSuffix(l.label, ":") && !nonAnswerRE.MatchString(l.label)
}

// applyLabel returns the bare value l with the label of the line above.
func (l line) applyLabel(above line) line {
	l.part, l.label, l.kind = above.part, removeNumbers(above.label), kindDescribed
	if above.kind == kindHeading {
		l.kind = kindLabelled
	}
	return l
}

// parseRow returns one line for each part that row names, or a single line if it names none.
func parseRow(row string) []line {
	row = strings.TrimSpace(timestampRE.ReplaceAllString(row, ""))
	if errorRE.MatchString(row) {
		return []line{{kind: kindError}}
	}
	names := partRE.FindAllStringSubmatchIndex(row, 3)
	if names == nil {
		return []line{parseUnnumberedRow(row)}
	}
	before, _ := cutDurations(titleRE.ReplaceAllString(row[:names[0][0]], ""))
	if hasDigit(before) || len(names) > 2 {
		return []line{{kind: kindUnknown, label: row}}
	}
	var lines []line
	for i, name := range names {
		end := len(row)
		if i+1 < len(names) {
			end = names[i+1][0]
		}
		l := parsePartValue(row[name[1]:end])
		if exampleRE.MatchString(row) {
			l = line{kind: kindUnknown}
		}
		l.isQualified = l.hasValue() && !partPrefixRE.MatchString(before)
		l.part = parsePartNumber(string(partRE.ExpandString(nil, "$1$2$3$4$5$6", row, name)))
		lines = append(lines, l)
	}
	return lines
}

func parsePartNumber(name string) int {
	switch strings.ToLower(name) {
	case "1", "01", "one", "a", "i", "first":
		return 1
	}
	return 2
}

// parsePartValue parses the text after the name of a part.
func parsePartValue(text string) line {
	text, timed := cutDurations(text)
	tail := partTailRE.FindString(text)
	l := parseValue(text[len(tail):])
	switch {
	case timed && !l.mayContainAnswer():
		return line{kind: kindTiming}
	case l.kind == kindIgnored || l.kind == kindHeading:
		return line{kind: kindHeading}
	case l.kind == kindBare && strings.TrimSpace(tail) == "" && isLowerCaseWord(l.value):
		return line{kind: kindUnknown} // Part 1 finished
	case l.kind == kindBare || l.kind == kindLabelled:
		l.kind = kindNumbered
	}
	return l
}

func parseUnnumberedRow(row string) line {
	text, timed := cutDurations(row)
	untitled := titleRE.ReplaceAllString(text, "")
	l := parseValue(untitled)
	switch {
	case (timed || untitled != text) && !l.mayContainAnswer():
		return line{kind: kindIgnored}
	case timed && l.kind == kindBare && isLowerCaseWord(l.value) && !strings.ContainsAny(row, "(["):
		return line{kind: kindUnknown} // parsing 3ms
	case exampleRE.MatchString(l.label):
		return line{kind: kindUnknown}
	}
	return l
}

// cutDurations removes each duration from text, with the words that introduce it.
func cutDurations(text string) (rest string, found bool) {
	rest = durationRE.ReplaceAllString(text, "")
	return rest, rest != text
}

// parseValue parses text that contains no timestamp, duration, title or part name.
func parseValue(text string) line {
	text = strings.TrimSpace(borderRE.ReplaceAllString(strings.TrimSpace(text), ""))
	if strings.Trim(text, decoration) == "" || answersRE.MatchString(text) {
		return line{kind: kindIgnored}
	}
	if m := answerLabelRE.FindStringSubmatch(text); m != nil {
		if m[0] == text {
			return line{kind: kindHeading}
		}
		// Without a separator, a word continues the sentence: "Solution found".
		if value, ok := unquoteValue(text[len(m[0]):]); ok && (m[1] != "" || hasDigit(value)) {
			return line{kind: kindLabelled, value: value}
		}
	}
	// A word followed by a period is a status message: "finished."
	if value, ok := unquoteValue(text); ok && (!isLowerCaseWord(value) || !strings.HasSuffix(text, ".")) {
		return line{kind: kindBare, value: value}
	}
	if nonAnswerRE.MatchString(text) {
		return line{kind: kindUnknown, label: text}
	}
	if m := describedRE.FindStringSubmatch(text); m != nil {
		if value, ok := unquoteValue(m[2] + m[4]); ok && !clauseRE.MatchString(text) {
			return line{kind: kindDescribed, label: removeNumbers(m[1] + m[3]), value: value}
		}
	}
	words := strings.Fields(text)
	if len(words) == 2 && numberRE.MatchString(words[0]) && numberRE.MatchString(words[1]) {
		return line{kind: kindUnknown, label: text, pair: words}
	}
	if value := findSingleNumber(words); value != "" {
		return line{kind: kindSentence, label: removeNumbers(text), value: value}
	}
	return line{kind: kindUnknown, label: text}
}

// unquoteValue strips quotes and a final period, and reports whether the rest can be an answer.
func unquoteValue(text string) (string, bool) {
	value := strings.Trim(strings.TrimSuffix(text, "."), `"'`)
	return value, valueRE.MatchString(value) && !wordRE.MatchString(value)
}

// findSingleNumber returns the only number in words, or "" if another word contains a digit.
func findSingleNumber(words []string) (number string) {
	for _, word := range words {
		if !hasDigit(word) {
			continue
		}
		word = strings.TrimRight(word, ".,!")
		if number != "" || !numberRE.MatchString(word) {
			return ""
		}
		number = word
	}
	return number
}

func hasDigit(text string) bool { return strings.ContainsAny(text, "0123456789") }

func isLowerCaseWord(text string) bool { return strings.TrimFunc(text, unicode.IsLower) == "" }

func removeNumbers(text string) string { return digitsRE.ReplaceAllString(text, "") }

const (
	answerWord = `(?:answer|ans|solution|result|output)`
	timeWord   = `(?:took|taken|time|elapsed|duration|runtime)`
	separator  = `(?:\s*(?::|=+>|=|-+>|→)|\s+(?:is|was)\b\s*:?|\s+-\s)\s*`
	decoration = " \t-=*#_~.:>|+[]()─━═"
)

var (
	// Text that is removed from a line before parsing.
	escapeRE    = regexp.MustCompile(`\x1b\[[0-9;?]*[A-Za-z]`)
	timestampRE = regexp.MustCompile(`^(?:\S+ )??\[?(?:time=)?(?:\d{4}[-/]\d\d[-/]\d\d[ T])?\d\d:\d\d:\d\d[\d.:+Z-]*\]?(?: \S+\.go:\d+:)?(?: (?:level=|\[)?INFO\]?)?(?: msg=| |$)`)
	durationRE  = regexp.MustCompile(`(?i)(?:^|[\s,|(\[]+)(?:(?-i:[a-z]+ )?(?:(?:in|` + timeWord + `)\b[:=\s]*)+)?(?:(?:\d+h)?(?:\d+m)?\d+(?:\.\d+)? ?(?:[nuµμm]?s|(?:nano|micro|milli)seconds)|\d+\.\d+ ?sec(?:ond)?s?)\b[)\]]?`)
	borderRE    = regexp.MustCompile(`^[-=*#>:|]+\s+|\s[-=*#<]+$|[\s,;|]+$`)
	titleRE     = regexp.MustCompile(`(?i)(?:\b20\d\d\W+)?\b(?:day[ _]?(?:[01]?\d|2[0-5])\b|advent of code|aoc)(?:[ ,(]*20\d\d)?\b`)

	// Labels. The groups of partRE capture the part number.
	partRE = regexp.MustCompile(`(?i)\b(?:(?:part|star)[ _#-]*(0?[12]|one|two|[ab]|ii?)\b` +
		`|(?:pt?|` + answerWord + `)([12])\b` +
		`|(?:` + answerWord + `|puzzle|task|problem)[ #]+([12ab]|one|two)\s*[:=]` +
		`|(first|second) (?:part|star|` + answerWord + `)\b` +
		`|day ?\d+(?:[._-]([12])|([ab]))\b)`)
	answerLabelRE = regexp.MustCompile(`(?i)^(?:(?:the|final|puzzle|my) )*` + answerWord + `(?:(` + separator + `)|\s+|$)`)
	partPrefixRE  = regexp.MustCompile(`(?i)^(?:\PL|\b(?:the|final|puzzle|my|to|for|of|` + answerWord + `)\b)*$`)
	partTailRE    = regexp.MustCompile(`(?i)^[\])"]*(?:\s*` + answerWord + `\b)?(?:` + separator + `|\s*)`)
	describedRE   = regexp.MustCompile(`^(\pL[^:=,;]*?)` + separator + `(\S+)$|^(\pL\D*) (-?\d+)\.?$`)
	itemRE        = regexp.MustCompile(`^\d+:`)
	answersRE     = regexp.MustCompile(`(?i)^` + answerWord + `s:?$`)

	// A verb of fmt.Printf.
	verbRE = regexp.MustCompile(`%[^a-zA-Z]*[a-zA-Z]`)

	// Values.
	parenthesesRE = regexp.MustCompile(`\([^()]*\)`)
	digitsRE      = regexp.MustCompile(`\d+`)
	numberRE      = regexp.MustCompile(`^-?\d+$`)
	valueRE       = regexp.MustCompile(`^(?:-?\d+(?:,-?\d+)*|[12][012=-]*|[A-Za-z0-9]+(?:,[A-Za-z0-9]+)*)$`)
	wordRE        = regexp.MustCompile(`^(?:[A-Z][a-z]+|(?i:done|ok|start|end|error|eof|true|false|nil|nan|none|todo|tbd|unknown|unsolved|(?:un|not)implemented))$`)

	// Words that keep a line from being an answer.
	errorRE     = regexp.MustCompile(`(?i)^(?:error|fatal|panic|usage)(?::|$)|no such file|\b(?:error|not|cannot|n't|unable|failed)(?: to)? (?:open|read|pars|load)`)
	nonAnswerRE = regexp.MustCompile(`(?i)\b(?:no|not|cannot|unable|failed|error|bad|illegal|unknown|unexpected|unrecogni[sz]ed|progress|[nµm]s|` + timeWord + `)\b|n't\b|^invalid|\.\.\.`)
	clauseRE    = regexp.MustCompile(`\d.*\s(?:is|was)\s+[a-z]+\.?$`) // It was 24 when the loop was found
	progressRE  = regexp.MustCompile(`^\D*(?:\.\.\.|:)\s*$|^(?:map)?\[.*\]$`)
	exampleRE   = regexp.MustCompile(`(?i)\b(?:test|example|sample|expected)`)
)

// labelWords contains a substring of every match of partRE or answerLabelRE.
var labelWords = strings.Fields("part star p1 p2 pt1 pt2 ans solution result output puzzle task problem day")

func mayBeLabelled(row string) bool {
	row = strings.ToLower(row)
	return slices.ContainsFunc(labelWords, func(word string) bool { return strings.Contains(row, word) })
}
