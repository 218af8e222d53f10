package runner

import (
	"fmt"
	"strconv"
	"strings"
)

// Lines splits text into lines. A final newline does not add an empty line.
func Lines(text string) []string {
	if text == "" {
		return nil
	}
	return strings.Split(strings.TrimSuffix(text, "\n"), "\n")
}

// Blocks splits text at empty lines. No block is empty or begins or ends with a newline. A line of
// spaces is not a separator, because it can be a row of a grid.
func Blocks(text string) []string {
	var blocks []string
	for _, block := range strings.Split(text, "\n\n") {
		block = strings.Trim(block, "\n")
		if block != "" {
			blocks = append(blocks, block)
		}
	}
	return blocks
}

// Int parses a decimal integer with optional surrounding whitespace. It panics on any other text
// instead of returning 0.
func Int(text string) int {
	n, err := strconv.Atoi(strings.TrimSpace(text))
	if err != nil {
		panic(fmt.Sprintf("runner.Int: %q is not an int", text))
	}
	return n
}

// Ints returns every decimal integer in text. A minus is a sign unless it follows a digit or a
// letter: "x=-2" yields -2, but "2-4" yields 2 and 4. It panics if a number overflows int.
func Ints(text string) []int {
	var ints []int
	for i := 0; i < len(text); i++ {
		if !isDigit(text[i]) {
			continue
		}
		start := i
		if i > 0 && text[i-1] == '-' && (i == 1 || !isDigit(text[i-2]) && !isLetter(text[i-2])) {
			start--
		}
		for i < len(text) && isDigit(text[i]) {
			i++
		}
		ints = append(ints, Int(text[start:i]))
	}
	return ints
}

func isDigit(c byte) bool  { return '0' <= c && c <= '9' }
func isLetter(c byte) bool { return 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z' }
