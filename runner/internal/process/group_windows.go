package process

import (
	"errors"
	"os"
	"os/exec"
	"syscall"
	"time"
	"unsafe"

	"golang.org/x/sys/windows"
)

// Group is a job object. It kills its members when its handle closes, even if aoc is killed.
type Group struct {
	cmd *exec.Cmd
	job windows.Handle
}

func newGroup(cmd *exec.Cmd) (Group, error) {
	getAttributes(cmd).CreationFlags |= windows.CREATE_NEW_PROCESS_GROUP // only the parent receives Ctrl-C
	job, err := windows.CreateJobObject(nil, nil)
	if err != nil {
		return Group{}, err
	}
	var limits windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION
	limits.BasicLimitInformation.LimitFlags = windows.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE
	_, err = windows.SetInformationJobObject(job, windows.JobObjectExtendedLimitInformation,
		uintptr(unsafe.Pointer(&limits)), uint32(unsafe.Sizeof(limits)))
	if err != nil {
		_ = windows.CloseHandle(job)
	}
	return Group{cmd, job}, err
}

func (g Group) start() error {
	if err := g.cmd.Start(); err != nil {
		return err
	}
	// This fails only if the child has already exited.
	_ = g.cmd.Process.WithHandle(func(child uintptr) {
		_ = windows.AssignProcessToJobObject(g.job, windows.Handle(child))
	})
	return nil
}

// ListDescendants returns the process IDs in the group, except the child's.
func (g Group) ListDescendants() (pids []int) {
	var list struct { // a JOBOBJECT_BASIC_PROCESS_ID_LIST
		assigned, listed uint32
		pids             [1024]uintptr
	}
	// On error the list is empty or truncated.
	_ = windows.QueryInformationJobObject(g.job, windows.JobObjectBasicProcessIdList,
		uintptr(unsafe.Pointer(&list)), uint32(unsafe.Sizeof(list)), nil)
	for _, pid := range list.pids[:list.listed] {
		if int(pid) != g.cmd.Process.Pid {
			pids = append(pids, int(pid))
		}
	}
	return pids
}

// Interrupt sends Ctrl-Break, the only console event that a separate process group receives.
func (g Group) Interrupt() error {
	return windows.GenerateConsoleCtrlEvent(windows.CTRL_BREAK_EVENT, uint32(g.cmd.Process.Pid))
}

// RequestStackDump fails: Windows has no equivalent of SIGQUIT.
func (Group) RequestStackDump() error { return errors.ErrUnsupported }

func (g Group) kill() error {
	_ = windows.TerminateJobObject(g.job, 1)
	return g.cmd.Process.Kill() // in case it had not joined the job yet
}

func (g Group) close() { _ = windows.CloseHandle(g.job) }

// GetSuspendedTime is always 0: Windows has no Ctrl-Z.
func GetSuspendedTime() time.Duration { return 0 }

// IsInBackground is always false: Windows has no job control.
func IsInBackground(*os.File) bool { return false }

// SuspendJob does nothing on Windows.
func (*RawTerminal) SuspendJob() {}

func enableJobControl() {}

// InheritFile makes the child inherit f, and returns its handle in the child.
func InheritFile(cmd *exec.Cmd, f *os.File) (uintptr, error) {
	attr := getAttributes(cmd)
	attr.AdditionalInheritedHandles = append(attr.AdditionalInheritedHandles, syscall.Handle(f.Fd()))
	return f.Fd(), windows.SetHandleInformation(windows.Handle(f.Fd()), windows.HANDLE_FLAG_INHERIT, windows.HANDLE_FLAG_INHERIT)
}

func getAttributes(cmd *exec.Cmd) *syscall.SysProcAttr {
	if cmd.SysProcAttr == nil {
		cmd.SysProcAttr = &syscall.SysProcAttr{}
	}
	return cmd.SysProcAttr
}
