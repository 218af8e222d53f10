package cli

import "golang.org/x/sys/windows"

// closedPipeErrors are the errors of a write to a pipe whose reader has closed it.
var closedPipeErrors = []error{windows.ERROR_NO_DATA, windows.ERROR_BROKEN_PIPE, windows.ERROR_PIPE_NOT_CONNECTED}
