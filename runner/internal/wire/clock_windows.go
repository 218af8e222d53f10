package wire

import (
	"syscall"
	"time"
	"unsafe"
)

// init switches to the performance counter, because time.Now has a resolution of up to 16 ms on
// Windows. Neither system call can fail.
func init() {
	kernel := syscall.NewLazyDLL("kernel32.dll")
	counter := kernel.NewProc("QueryPerformanceCounter").Addr()
	perSecond := queryCounter(kernel.NewProc("QueryPerformanceFrequency").Addr())
	readClock = func() time.Duration {
		// Convert whole seconds separately so that the multiplication cannot overflow.
		count := queryCounter(counter)
		seconds, remainder := count/perSecond, count%perSecond
		return time.Duration(seconds*1e9 + remainder*1e9/perSecond)
	}
}

// queryCounter avoids Proc.Call, whose allocations would be attributed to the part.
func queryCounter(function uintptr) (number int64) {
	_, _, _ = syscall.SyscallN(function, uintptr(unsafe.Pointer(&number)))
	return number
}
