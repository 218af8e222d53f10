// Package config reads and edits aoc.yaml.
package config

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"aoc/runner/internal/puzzle"
)

const (
	// FileName is the file that marks a directory as a workspace.
	FileName = "aoc.yaml"

	// DefaultTimeout applies in verify and sim unless aoc.yaml sets a timeout.
	DefaultTimeout = time.Minute

	version = 1
	maxSize = 8 << 20
)

// File is the content of aoc.yaml.
type File struct {
	Limits
	Inputs   string // the inputs directory, as written
	Programs []Program
	Days     map[puzzle.Date]Day

	source []byte
}

// IsNew reports whether the file is empty or does not exist yet.
func (f *File) IsNew() bool { return len(f.source) == 0 }

// Limits bound one run of one part. A zero field inherits the enclosing level's value.
type Limits struct {
	Timeout time.Duration
	Memory  uint64 // bytes
}

// Day is an entry under days.
type Day struct {
	Limits
	Program Program // overrides the matching entry under programs
	Cases   []Case
}

// Case is an entry under cases.
type Case struct {
	Name        string
	Inline      bool // the input is Text, and not a file
	Text        string
	Params      map[string]string
	Answers     Answers
	Guess       Answers // extracted from the puzzle page, and not confirmed
	Unconfirmed bool    // the input was extracted from the puzzle page without an answer
	Hash        string  // of the puzzle input that the answers belong to
}

// DismissedGuess replaces a guess that the user has dismissed. The case remains an
// unconfirmed example for that part, and aoc fetch stores no other guess for it.
const DismissedGuess = "dismissed"

// GetGuess returns the guess for part, or "" if there is none or it is dismissed.
func (c Case) GetGuess(part int) string {
	if guess := c.Guess.Get(part); guess != DismissedGuess {
		return guess
	}
	return ""
}

// IsGuessed reports whether the case has an unconfirmed input or answer from aoc fetch.
func (c Case) IsGuessed() bool { return c.Unconfirmed || c.Guess.Count() > 0 }

// Answers contains the answers to parts 1 and 2, with "" for a missing one.
type Answers [2]string

// Get returns the answer to a part.
func (a Answers) Get(part int) string { return a[part-1] }

// Count returns the number of parts that have an answer.
func (a Answers) Count() (n int) {
	for _, answer := range a {
		if answer != "" {
			n++
		}
	}
	return n
}

// GetCase returns the entry of the named case, or an entry with only Name set.
func (f *File) GetCase(date puzzle.Date, name string) Case {
	cases := f.Days[date].Cases
	if i := slices.IndexFunc(cases, func(c Case) bool { return c.Name == name }); i >= 0 {
		return cases[i]
	}
	return Case{Name: name}
}

// Error describes invalid content in aoc.yaml.
type Error struct {
	Line   int // 0 if unknown
	Reason string
}

func (e *Error) Error() string {
	if e.Line == 0 {
		return FileName + ": " + e.Reason
	}
	return fmt.Sprintf("%s:%d: %s", FileName, e.Line, e.Reason)
}

// Load reads aoc.yaml from the root of workspace. It returns previous, which may
// be nil, if that was parsed from the same content.
func Load(workspace fs.FS, previous *File) (*File, error) {
	f, err := workspace.Open(FileName)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	data, err := io.ReadAll(io.LimitReader(f, maxSize+1))
	if err != nil {
		return nil, err
	}
	if previous != nil && bytes.Equal(previous.source, data) {
		return previous, nil
	}
	doc, err := parseDocument(data)
	if err != nil {
		return nil, err
	}
	doc.File.source = data
	return doc.File, nil
}

// IsError reports whether err wraps an *Error.
func IsError(err error) bool { return errors.As(err, new(*Error)) }

// Program configures the location and invocation of standalone programs.
// Path, Dir, Input and Args are templates.
type Program struct {
	Path   string   // a directory or one Go file
	Year   int      // if Path has no year field
	Dir    string   // the working directory, relative to the workspace; by default the program's
	Input  string   // relative to the program's directory
	Args   []string // nil if not set
	Answer string   // a regular expression
}

// The template fields that each setting allows.
var (
	dateFields = []string{"{year}", "{yy}", "{day}", "{dd}"}
	pathFields = append([]string{"{part}"}, dateFields...)
	argFields  = append([]string{"{input}", "{second}"}, pathFields...)
	anyField   = regexp.MustCompile(`\{[a-zA-Z]+\}`)
)

// partChoice matches a field with one alternative for each part, such as {a|b}.
var partChoice = regexp.MustCompile(`\{([^{}|]*)\|([^{}|]*)\}`)

// ExpandPart replaces the fields in text that depend on part.
func ExpandPart(text string, part int) string {
	text = strings.NewReplacer("{part}", strconv.Itoa(part), "{second}", strconv.FormatBool(part == 2)).Replace(text)
	return partChoice.ReplaceAllString(text, "${"+strconv.Itoa(part)+"}")
}

// DependsOnPart reports whether text expands differently for parts 1 and 2.
func DependsOnPart(text string) bool { return ExpandPart(text, 1) != ExpandPart(text, 2) }
