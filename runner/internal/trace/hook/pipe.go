//go:build go1.23

package hook

import "syscall"

// takePipes unsets variable, and parses its value as two descriptors and the rest, separated by
// commas. Child processes do not inherit the descriptors.
func takePipes(variable string) (first, second int, rest string, found bool) {
	if rest, found = syscall.Getenv(variable); found {
		_ = syscall.Unsetenv(variable)
		first, rest = cutNumber(rest, 10)
		second, rest = cutNumber(rest, 10)
		syscall.CloseOnExec(asHandle(syscall.Stdin, first))
		syscall.CloseOnExec(asHandle(syscall.Stdin, second))
	}
	return first, second, rest, found
}

// writeAll exits the process if aoc has closed the pipe.
func writeAll(pipe int, data []byte) {
	for len(data) > 0 {
		count, err := syscall.Write(asHandle(syscall.Stdin, pipe), data)
		if err != nil && err != syscall.EINTR { //nolint:errorlint // syscall does not wrap
			syscall.Exit(1)
		}
		data = data[max(count, 0):]
	}
}

// readByte exits the process if aoc has closed the pipe.
func readByte(pipe int) byte {
	for buffer := [1]byte{}; ; {
		count, err := syscall.Read(asHandle(syscall.Stdin, pipe), buffer[:])
		if count > 0 {
			return buffer[0]
		}
		if err != syscall.EINTR { //nolint:errorlint // syscall does not wrap
			syscall.Exit(1)
		}
	}
}

// asHandle converts a descriptor to the type of the first argument, which depends on the system.
func asHandle[Handle ~int | ~uintptr](_ Handle, descriptor int) Handle { return Handle(descriptor) }
