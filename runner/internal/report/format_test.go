package report

import (
	"path/filepath"
	"strings"
	"testing"
	"time"
)

func TestFormatDuration(t *testing.T) {
	for duration, expected := range map[time.Duration]string{
		0:                "0 ns",
		999:              "999 ns",
		1000:             "1.00 µs",
		9996:             "10.0 µs",
		99_960:           "100 µs",
		999_499:          "999 µs",
		999_500_001:      "1.00 s",
		20 * time.Minute: "1200 s",
	} {
		if got := FormatDuration(duration); got != expected {
			t.Errorf("FormatDuration(%d) = %q, expected %q", duration, got, expected)
		}
	}
}

func TestFormatAnswer(t *testing.T) {
	longest := strings.Repeat("x", maxAnswerBytes)
	for answer, expected := range map[string]string{
		"a b":         "a b",
		"42 ":         `"42 "`,
		"4\u200b2":    `"4\u200b2"`,
		"\x1b[2J":     `"\x1b[2J"`,
		longest:       longest,
		longest + "x": `"` + longest[:60] + `"… (4001 bytes)`,
	} {
		if got := FormatAnswer(answer); got != expected {
			t.Errorf("FormatAnswer(%.20q) = %.80q, expected %.80q", answer, got, expected)
		}
	}
}

func TestSanitize(t *testing.T) {
	for text, expected := range map[string]string{
		"a\tb\nc":          "a\tb\nc",
		"\x1b[H\r\a":       "?[H??",
		"\x7f\u009b\u00a0": "??\u00a0",
	} {
		if got := Sanitize(text); got != expected {
			t.Errorf("Sanitize(%q) = %q, expected %q", text, got, expected)
		}
	}
}

func TestShortenPaths(t *testing.T) {
	dir := t.TempDir()
	t.Chdir(dir)
	for text, expected := range map[string]string{
		"at " + filepath.Join(dir, "day.go"):   "at day.go",
		filepath.ToSlash(dir) + "/days/day.go": "days/day.go",
		dir + "-other/day.go":                  dir + "-other/day.go",
	} {
		if got := shortenPaths(text); got != expected {
			t.Errorf("shortenPaths(%q) = %q, expected %q", text, got, expected)
		}
	}
}
