package execute

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"aoc/runner/internal/diagnostic"
	"aoc/runner/internal/process"
)

// TimeoutError is the cause of stopping a part after Limit.
type TimeoutError struct{ Limit time.Duration }

func (t TimeoutError) Error() string { return fmt.Sprintf("stopped after %v", t.Limit) }

// StopError is any other cause of stopping a part for which the outcome includes the part's stack.
type StopError string

func (s StopError) Error() string { return string(s) }

func needsStack(cause error) bool {
	return errors.As(cause, new(TimeoutError)) || errors.As(cause, new(StopError))
}

// The time that a process has to write its stacks, or its profile, before it is killed.
const (
	stackDumpTimeout = time.Second
	profileTimeout   = 3 * time.Second
)

// requestExit asks the process to report its state and exit, and returns how long that may
// take. It returns 0 if the process must be killed.
func (s supervisor) requestExit(group process.Group, cause error) time.Duration {
	switch {
	case s.mode.IsProfile() && !errors.As(cause, new(StopError)) && s.jobPipe.Close() == nil:
		return profileTimeout
	case needsStack(cause) && group.RequestStackDump() == nil:
		return stackDumpTimeout
	}
	return 0
}

// explainExit returns the error of a process that was stopped or has crashed, and otherwise nil.
// It flushes stderr, except for the report that the error replaces.
func explainExit(ctx context.Context, program string, exitErr error, stderr *crashFilter) error {
	cause := context.Cause(ctx)
	report := stderr.finish(needsStack(cause) || cause == nil && hasCrashStatus(exitErr))
	switch {
	case exitErr == nil && report == "":
		return nil
	case report == "", cause != nil && !strings.HasPrefix(report, quitPrefix):
		return cause
	case cause == nil:
		return diagnostic.ParseCrash(report, ReadSourceLayout(program))
	}
	isTruncated := len(report) >= maxReportSize || !hasCrashStatus(exitErr)
	stack := diagnostic.New(cause.Error(), diagnostic.ParseStackDump(report, isTruncated, ReadSourceLayout(program)))
	stack.StopCause = cause
	return stack
}
