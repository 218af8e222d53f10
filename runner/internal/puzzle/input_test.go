package puzzle

import (
	"errors"
	"strings"
	"testing"
)

func TestReadInputNormalizesEncodings(t *testing.T) {
	const expected = " é\t\n\nb "
	for name, saved := range map[string]string{
		"LF":         " é\t\n\nb \n",
		"no newline": " é\t\n\nb ",
		"CRLF, BOM":  "\xef\xbb\xbf é\t\r\n\r\nb \r\n\r\n",
		"UTF-16LE":   "\xff\xfe \x00\xe9\x00\t\x00\r\x00\n\x00\r\x00\n\x00b\x00 \x00",
		"UTF-16BE":   "\xfe\xff\x00 \x00\xe9\x00\t\x00\n\x00\n\x00b\x00 ",
	} {
		if got, err := ReadInput(strings.NewReader(saved)); got != expected || err != nil {
			t.Errorf("%s: got %q, %v", name, got, err)
		}
	}
}

func TestReadInputRejectsNonInputs(t *testing.T) {
	for saved, expected := range map[string]string{
		"Puzzle inputs differ by user.  Please log in to get your puzzle input.\n": "log-in message",
		"Please don't repeatedly request this endpoint before it unlocks!":         "locked",
		"\n<!DOCTYPE html>\n<html>": "HTML page",
		`{\rtf1\ansi`:               "RTF",
		"1\x00\n\x002\x00":          "line 1 is not UTF-8",
		"a\ncaf\xe9":                "line 2 is not UTF-8",
		"\x00GITCRYPT\x00\x9a\xff":  "git-crypt unlock",
		"a\rb\r":                    "CR alone",
	} {
		if _, err := ReadInput(strings.NewReader(saved)); err == nil || !strings.Contains(err.Error(), expected) {
			t.Errorf("%q: got %v, expected %q", saved, err, expected)
		}
	}
}

func TestSizeLimit(t *testing.T) {
	full := strings.Repeat("x", MaxInput)
	if got, err := ReadInput(strings.NewReader(full)); len(got) != MaxInput || err != nil {
		t.Errorf("at the limit: %d bytes, %v", len(got), err)
	}
	if _, err := ReadInput(strings.NewReader(full + "x")); !errors.Is(err, ErrTooLarge) {
		t.Errorf("past the limit: %v", err)
	}
}

func TestReadInputRejectsErrorResponses(t *testing.T) {
	for text, expectRejection := range map[string]bool{
		"404 Not Found\n":                              true,
		"\xef\xbb\xbf404 Not Found\r\n":                true,
		"404: Not Found":                               true,
		"404 page not found\n":                         true,
		"400 Bad Request\n":                            true,
		"500 Internal Server Error\n":                  true,
		"Internal Server Error":                        true,
		"504 Gateway Time-out":                         true,
		"HTTP/2 302\r\nlocation: /2020\r\n\r\n":        true,
		"version https://git-lfs.github.com/spec/v1\n": true,
		"404":                          false,
		"404 500\n":                    false,
		"468 players; last worth 7184": false,
		"404 not found\n200 found\n":   false,
	} {
		_, err := ReadInput(strings.NewReader(text))
		if _, rejected := errors.AsType[NotInputError](err); rejected != expectRejection {
			t.Errorf("ReadInput(%q): got error %v, expected rejection: %t", text, err, expectRejection)
		}
	}
}
