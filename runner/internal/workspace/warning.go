package workspace

import (
	"fmt"

	"aoc/runner/internal/puzzle"
)

// Warning is a message about a condition that does not make a command fail.
type Warning struct {
	Date    puzzle.Date // the day that Message refers to, or zero if there is none
	Message string
}

// NewWarning formats a Warning about date as fmt.Sprintf does.
func NewWarning(date puzzle.Date, format string, args ...any) Warning {
	return Warning{date, fmt.Sprintf(format, args...)}
}

// ListMessages returns the Message of each warning.
func ListMessages(warnings []Warning) (messages []string) {
	for _, warning := range warnings {
		messages = append(messages, warning.Message)
	}
	return messages
}
