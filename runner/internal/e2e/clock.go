// Package e2e tests the aoc executable with scripts, a pseudo-terminal and a browser.
package e2e

import (
	"context"
	"os"
	"strings"
	"time"
)

// FileClock is the path of a file that contains the current time in RFC 3339 format.
// aoc, the mock site and the test script share the file.
type FileClock string

// Now returns the time in the file.
func (c FileClock) Now() time.Time {
	text, _ := os.ReadFile(string(c))
	now, _ := time.Parse(time.RFC3339, strings.TrimSpace(string(text)))
	return now
}

// Sleep advances the time in the file by duration and returns immediately.
func (c FileClock) Sleep(_ context.Context, duration time.Duration) error {
	return os.WriteFile(string(c), []byte(c.Now().Add(duration).Format(time.RFC3339Nano)), 0o644)
}
