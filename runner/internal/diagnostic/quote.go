package diagnostic

import (
	"regexp"
	"strings"
)

var shellSafePattern = regexp.MustCompile(`^[\w./=,:+-]+$`)

// QuoteForShell formats text as one argument of a suggested command.
func QuoteForShell(text string) string {
	if shellSafePattern.MatchString(text) {
		return text
	}
	return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
}
