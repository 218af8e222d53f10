package watch

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"aoc/runner/internal/engine"
	"aoc/runner/internal/report"
)

// drawScreen redraws the whole terminal from state. With skipUnchanged, it does not repeat the last frame.
func (s *session) drawScreen(state runState, skipUnchanged bool) {
	width, height := s.Console.Size()
	var lines []string
	if p, isPager := s.dialog.(*pager); isPager {
		lines = p.formatLines()
	} else {
		lines = layOutScreen(s.formatHeader(state, width, height), s.buildBlocks(state), s.formatFooter(state, height), width, height-1)
	}
	// Erasing the rest of each line, instead of clearing the screen first, avoids flicker.
	frame := "\x1b[H" + strings.Join(lines, "\x1b[K\n") + "\x1b[K\n\x1b[J"
	if !skipUnchanged || frame != s.lastFrame {
		fmt.Fprint(s.Console, frame)
	}
	s.lastFrame = frame
}

// expandOutput prints all results with their full output, for reading in the scrollback (key o).
func (s *session) expandOutput() {
	s.isExpanded = true
	s.Console.ClearScreen()
	var lines []string
	for _, b := range s.buildBlocks(s.run.copyState()) {
		lines = append(append(lines, b.headline), b.details...)
		lines = append(lines, b.formatOutputTail(math.MaxInt, minRetainedBytes)...)
	}
	s.Console.Printf("%s\n\n%s", strings.Join(lines, "\n"), report.Dim("scroll up for more; press any key to collapse the output"))
}

// minFullHeight is the terminal height below which the key list is abbreviated and separator lines are omitted.
const minFullHeight = 16

func (s *session) formatHeader(state runState, width, height int) (lines []string) {
	switch {
	case !s.hasKeyboard():
	case height < minFullHeight:
		lines = append(lines, report.Dim("i read  s submit  ? help  q quit"))
	default:
		for _, line := range wrapPhrases(s.listKeyLabels(), width) {
			lines = append(lines, report.Dim(line))
		}
		lines = append(lines, "")
	}
	if s.run.Err == nil {
		lines = append(lines, report.FormatTitle(s.run.Day.Date))
	}
	warnings := s.run.Day.Warnings
	if state.report != nil {
		warnings = slices.Concat(warnings, state.report.Warnings)
	}
	for _, warning := range warnings {
		lines = append(lines, report.WarningPrefix+" "+report.Sanitize(warning.Message))
	}
	return lines
}

// wrapPhrases joins phrases into lines shorter than width.
func wrapPhrases(phrases []string, width int) (lines []string) {
	for _, phrase := range phrases {
		last := len(lines) - 1
		if last >= 0 && len(lines[last])+2+len(phrase) < width {
			lines[last] += "  " + phrase
		} else {
			lines = append(lines, phrase)
		}
	}
	return lines
}

func (s *session) buildBlocks(state runState) (blocks []block) {
	if state.err != nil {
		lines := strings.Split(report.Sanitize(state.err.Error()), "\n")
		return []block{{headline: lines[0], details: lines[1:]}}
	}
	if state.tests == nil && time.Since(s.run.startTime) > report.StatusDelay {
		return []block{{headline: report.Dim(report.FormatActivity("  building", s.run.startTime)), output: state.initOutput}}
	}
	table := report.NewResultTable(s.run.Day.Cases)
	for _, test := range state.tests {
		if test.result == nil && state.report != nil {
			continue // the standalone program does not implement this part
		}
		if test.result == nil {
			blocks = append(blocks, block{headline: table.FormatRow(test.Test, report.Dim(test.formatActivity())), details: s.formatInspection(test), output: test.output})
			continue
		}
		lines := table.FormatResult(*test.result, s.getPreviousAnswer(*test.result))
		if test.result.IsBuildFailure {
			test.output = state.initOutput
		}
		if lines != nil {
			blocks = append(blocks, block{lines[0], lines[1:], test.output, test.result.Status == engine.Pass || test.result.Status == engine.Pending})
		}
	}
	return blocks
}

// isSlow reports whether test is running, and has been for report.StatusDelay.
func (test testState) isSlow() bool {
	return test.result == nil && !test.startTime.IsZero() && time.Since(test.startTime) >= report.StatusDelay
}

func (test testState) formatActivity() string {
	if !test.isSlow() {
		return "…"
	}
	return report.FormatActivity("running", test.startTime)
}

// getPreviousAnswer returns the answer that test replaces. It calls History.AddResult only once for each
// test and run, although the test is drawn many times.
func (s *session) getPreviousAnswer(r engine.Result) string {
	if _, isCached := s.run.previousAnswers[r.Name()]; !isCached {
		s.run.previousAnswers[r.Name()] = s.history.AddResult(r)
	}
	return s.run.previousAnswers[r.Name()]
}

func (s *session) formatFooter(state runState, height int) []string {
	status := s.run.startTime.Format(time.TimeOnly)
	if state.report != nil {
		status += " · took " + report.FormatDuration(state.elapsed) + " · watching"
	}
	if s.hasKeyboard() && slices.ContainsFunc(state.tests, testState.isSlow) {
		status += ` · l live profile · Ctrl-\ stop and show the stack`
	}
	lines := append([]string{"", report.Dim(status)}, s.formatSubmissionState()...)
	switch isShort := height < minFullHeight; {
	case isShort && s.dialog != nil:
		return s.dialog.formatLines()
	case isShort && len(lines) > 2:
		lines = lines[2:] // the submission state replaces the status
	case isShort:
		lines = lines[1:]
	}
	switch {
	case s.dialog != nil:
		return append(lines, s.dialog.formatLines()...)
	case s.message != "":
		return append(lines, strings.Split(s.message, "\n")...)
	}
	return lines
}

// block is the screen area of one test: a headline, then details and output as space allows.
type block struct {
	headline      string
	details       []string
	output        *outputBuffer
	isLowPriority bool // the test passed or is pending
}

// maxOutputLines limits the output lines of a block that is not expanded.
const maxOutputLines = 12

// layOutScreen returns lines that fit in width by height cells. Header, footer and headlines
// have priority, then details; solution output shares the remaining lines.
func layOutScreen(header []string, blocks []block, footer []string, width, height int) []string {
	availableLines := height - countScreenLines(width, header...) - countScreenLines(width, footer...)
	blocks = dropBlocks(blocks, width, availableLines)
	for _, b := range blocks {
		availableLines -= countScreenLines(width, b.headline)
	}
	details := allocateLines(&availableLines, blocks, func(b block) int { return countScreenLines(width, b.details...) })
	outputHeights := allocateLines(&availableLines, blocks, func(b block) int { return len(b.formatOutputTail(maxOutputLines, 0)) })
	lines := slices.Clone(header)
	for i, b := range blocks {
		lines = append(lines, b.headline)
		lines = append(lines, b.truncateDetails(details[i], width)...)
		lines = append(lines, b.formatOutputTail(outputHeights[i], width)...)
	}
	lines = append(lines, footer...)
	for len(lines) > 1 && countScreenLines(width, lines...) > height {
		lines = lines[1:] // header and footer alone exceed height
	}
	return lines
}

// dropBlocks removes blocks until the headlines fit in availableLines: those with isLowPriority first, then from the top.
func dropBlocks(blocks []block, width, availableLines int) []block {
	for _, b := range blocks {
		availableLines -= countScreenLines(width, b.headline)
	}
	if availableLines >= 0 {
		return blocks
	}
	availableLines-- // reserved for the count of dropped blocks
	originalCount := len(blocks)
	for _, canDrop := range []func(block) bool{func(b block) bool { return b.isLowPriority }, func(block) bool { return true }} {
		blocks = slices.DeleteFunc(blocks, func(b block) bool {
			if availableLines >= 0 || !canDrop(b) {
				return false
			}
			availableLines += countScreenLines(width, b.headline)
			return true
		})
	}
	return slices.Insert(blocks, 0, block{headline: report.Dim(fmt.Sprintf("  … %d more tests (o shows all)", originalCount-len(blocks)))})
}

// allocateLines distributes availableLines among blocks round-robin, up to getRequested lines each,
// and subtracts the allocated lines from availableLines.
func allocateLines(availableLines *int, blocks []block, getRequested func(block) int) []int {
	requested, allocated := make([]int, len(blocks)), make([]int, len(blocks))
	for i, b := range blocks {
		requested[i] = getRequested(b)
	}
	for *availableLines > 0 && !slices.Equal(allocated, requested) {
		for i := range blocks {
			if *availableLines > 0 && allocated[i] < requested[i] {
				allocated[i]++
				*availableLines--
			}
		}
	}
	return allocated
}

func (b block) truncateDetails(availableLines, width int) []string {
	if countScreenLines(width, b.details...) <= availableLines {
		return b.details
	}
	var lines []string
	for _, line := range b.details {
		availableLines -= countScreenLines(width, line)
		if availableLines < 1 {
			break
		}
		lines = append(lines, line)
	}
	if lines == nil {
		return nil
	}
	return append(lines, report.Dim("    … (o shows all)"))
}

// formatOutputTail returns up to availableLines last lines of b.output. If lines are omitted, the first one counts them.
func (b block) formatOutputTail(availableLines, width int) []string {
	const prefix = "    │ "
	width = max(width-utf8.RuneCountInString(prefix)-1, 1)
	lines, omittedCount := b.output.getLastLines(availableLines, width)
	if omittedCount > 0 && len(lines) > 1 {
		lines[0] = report.Dim(sanitizeLine(fmt.Appendf(nil, "… %d earlier lines (o shows all)", omittedCount+1), width))
	}
	for i, line := range lines {
		lines[i] = report.Dim(prefix) + line
	}
	return lines
}

// countScreenLines returns the height of lines on a terminal that wraps at width.
func countScreenLines(width int, lines ...string) (height int) {
	for _, line := range lines {
		height += 1 + utf8.RuneCountInString(escapePattern.ReplaceAllString(line, ""))/width
	}
	return height
}
