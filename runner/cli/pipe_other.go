//go:build !windows

package cli

import "syscall"

// closedPipeErrors are the errors of a write to a pipe whose reader has closed it.
var closedPipeErrors = []error{syscall.EPIPE}
