package runner

import (
	"syscall"

	"aoc/runner/internal/wire"
)

// init makes a debugged worker exit with its parent: a debugger does not set the parent-death
// signal as aoc does, so killing it would orphan the worker. It runs after the init in worker.go.
func init() {
	if job.Mode == wire.Debug {
		_, _, _ = syscall.RawSyscall(syscall.SYS_PRCTL, syscall.PR_SET_PDEATHSIG, uintptr(syscall.SIGKILL), 0)
	}
}
