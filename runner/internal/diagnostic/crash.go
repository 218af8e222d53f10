package diagnostic

import (
	"regexp"
	"strings"
)

// ignoredText matches the runtime details that are removed from a report's message.
var ignoredText = regexp.MustCompile(`(?m) \[recovered, repanicked\]|^(?:runtime: |\[signal |PC=0x).*\n`)

// ConcurrentMapError matches the start of a report on concurrent map access. Go 1.23
// prints "fatal error: " once for each goroutine involved, interleaved with other output.
var ConcurrentMapError = regexp.MustCompile(`^(?:fatal error: )+(concurrent map (?:writes|\w+ and map write))`)

// StackHeader matches the line above a stack.
var StackHeader = regexp.MustCompile(`(?m)^(?:goroutine \d+.*|runtime stack|(?:Previous )?(?:[Rr]ead|[Ww]rite) at .*|Goroutine \d+ .*):$`)

// ParseCrash reduces a runtime crash report to its message and the frames in user code.
func ParseCrash(report string, layout SourceLayout) *Diagnostic {
	stacks := StackHeader.Split(report, -1)
	reason := collapseRepanics(strings.TrimSpace(ignoredText.ReplaceAllString(stacks[0], "")))
	if match := ConcurrentMapError.FindStringSubmatch(reason); match != nil {
		reason = "fatal error: " + match[1]
	}
	stackCount := 1
	switch reason {
	case "fatal error: stack overflow":
		reason += ": infinite recursion"
	case "WARNING: DATA RACE":
		stackCount = 2 // one stack for each access
	}
	var locations []Location
	for _, stack := range stacks[1:] {
		frames := listUserLocations(stack, layout)
		if len(frames) == 0 {
			continue
		}
		if locations != nil {
			locations = append(locations, Location{Message: "and earlier:"})
		}
		locations = append(locations, frames...)
		stackCount--
		if stackCount == 0 {
			break
		}
	}
	return New(reason, locations)
}

// collapseRepanics keeps one message for a value that was recovered and raised
// again, which Go 1.23 and 1.24 print once for each call of panic.
func collapseRepanics(reason string) string {
	const separator, marker = "\n\tpanic: ", " [recovered]"
	chain, isPanic := strings.CutPrefix(reason, "panic: ")
	if !isPanic {
		return reason
	}
	var messages []string
	for _, message := range strings.Split(chain, separator) {
		if last := len(messages) - 1; last >= 0 && messages[last] == strings.TrimSuffix(message, marker)+marker {
			messages = messages[:last]
		}
		messages = append(messages, message)
	}
	return "panic: " + strings.Join(messages, separator)
}

var crashStart = regexp.MustCompile(`(?m)^(?:panic|fatal error): `)

// FindLastCrash returns the last crash report in stderr, or "".
func FindLastCrash(stderr string) string {
	starts := crashStart.FindAllStringIndex(stderr, -1)
	if starts == nil {
		return ""
	}
	return stderr[starts[len(starts)-1][0]:]
}
