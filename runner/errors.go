package runner

import (
	"errors"
	"fmt"
)

// ErrTodo marks an unimplemented part. If a part returns it or panics with it, the part is reported
// as not written and has no answer to record or submit.
var ErrTodo = errors.New("not written yet")

// InPart2 wraps err so that it fails only part 2. If a function passed to [TryBoth] returns it, the
// first answer remains valid. Elsewhere the wrapper has no effect. InPart2(nil) is nil.
func InPart2(err error) error {
	if err == nil {
		return nil
	}
	return part2Error{err}
}

type part2Error struct{ error }

func (e part2Error) Unwrap() error { return e.error }

// An InputError is an error at a position in the input. aoc prints that line with a caret under the
// column.
type InputError struct {
	Line   int // 1-based
	Column int // 1-based, in bytes; 0 for the whole line
	Err    error
}

// Errorf returns an [*InputError] whose message is formatted as by fmt.Errorf.
func Errorf(line, column int, format string, args ...any) error {
	return &InputError{line, column, fmt.Errorf(format, args...)}
}

func (e *InputError) Error() string {
	if e.Column == 0 {
		return fmt.Sprintf("line %d: %v", e.Line, e.Err)
	}
	return fmt.Sprintf("line %d, column %d: %v", e.Line, e.Column, e.Err)
}

func (e *InputError) Unwrap() error { return e.Err }
