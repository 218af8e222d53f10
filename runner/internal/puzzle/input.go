package puzzle

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// MaxInput is the maximum size of an input, in bytes.
const MaxInput = 64 << 20

// ErrTooLarge is returned for an input of more than MaxInput bytes.
var ErrTooLarge = errors.New("the input is larger than the limit of 64 MiB")

// Decode decodes UTF-8, or UTF-16 with a byte order mark. It removes the mark and converts CRLF to
// LF.
func Decode(data []byte) (string, error) {
	if bytes.HasPrefix(data, []byte("\x00GITCRYPT\x00")) {
		return "", errors.New("the file is still encrypted: run git-crypt unlock")
	}
	data, _, err := transform.Bytes(unicode.BOMOverride(unicode.UTF8.NewDecoder()), data)
	if err != nil {
		return "", err
	}
	text := strings.ReplaceAll(string(data), "\r\n", "\n")
	for _, invalid := range []string{"\x00", "\uFFFD"} {
		if before, _, found := strings.Cut(text, invalid); found {
			return "", fmt.Errorf("line %d is not UTF-8 text: save the file as UTF-8", strings.Count(before, "\n")+1)
		}
	}
	return text, nil
}

// ReadInput returns the decoded contents of r without final newlines. If they are recognizably not
// a puzzle input, it also returns a [NotInputError].
func ReadInput(r io.Reader) (string, error) {
	data, err := io.ReadAll(io.LimitReader(r, MaxInput+1))
	if err != nil {
		return "", err
	}
	if len(data) > MaxInput {
		return "", ErrTooLarge
	}
	text, err := Decode(data)
	if err != nil {
		return "", err
	}
	// The shell's $(...) drops the last LF of a CRLF file and leaves its CR.
	text = strings.TrimRight(text, "\r\n")
	if strings.Contains(text, "\r") {
		return "", errors.New("a line ends in CR alone: save the file with LF or CRLF line ends")
	}
	return text, detectNonInput(text)
}

// NotInputError describes content that is commonly saved by mistake instead of an input.
type NotInputError string

func (i NotInputError) Error() string { return string(i) }

// httpErrorResponse matches a lowercase text that is only the reason phrase of an
// HTTP error, with or without its status code, or that starts with a status line.
var httpErrorResponse = regexp.MustCompile(`^http/[\d.]+ \d{3}\b|^([45]\d\d:? )?(bad request|unauthorized|forbidden|(page )?not found|` +
	`too many requests|internal server error|bad gateway|service (temporarily )?unavailable|gateway time-?out)\.?$`)

func detectNonInput(text string) error {
	head := strings.ToLower(strings.TrimSpace(text[:min(len(text), 512)]))
	switch {
	case strings.HasPrefix(head, "puzzle inputs differ by user"),
		strings.HasPrefix(head, "please log in to get your puzzle input"):
		return NotInputError("this is the site's log-in message, not an input")
	case strings.HasPrefix(head, "please don't repeatedly request this endpoint"):
		return NotInputError("this is the site's notice that the puzzle is locked, not an input")
	case httpErrorResponse.MatchString(head):
		return NotInputError("this is an HTTP error response, not an input")
	case strings.HasPrefix(head, "version https://git-lfs.github.com/spec/"):
		return NotInputError("this is a Git LFS pointer, not an input: run git lfs pull")
	case strings.HasPrefix(head, "<!doctype html"), strings.HasPrefix(head, "<html"):
		return NotInputError("this is an HTML page, not an input: save the input as plain text")
	case strings.HasPrefix(head, `{\rtf`):
		return NotInputError("this is an RTF document, not an input: save it as plain text")
	}
	return nil
}

// Hash returns a short digest that identifies text without revealing it.
func Hash(text string) string {
	sum := sha256.Sum256([]byte(text))
	return hex.EncodeToString(sum[:4])
}

// InputID identifies an input, even after an editor has changed its whitespace.
type InputID struct {
	Exact string `json:"exact"` // the Hash of the text
	Loose string `json:"loose"` // the Hash of the text with whitespace normalized
}

// NewInputID returns the InputID of text, a result of ReadInput.
func NewInputID(text string) InputID {
	var words strings.Builder
	for word := range strings.FieldsSeq(text) {
		words.WriteString(word)
		words.WriteByte(' ')
	}
	return InputID{Exact: Hash(text), Loose: Hash(words.String())}
}
