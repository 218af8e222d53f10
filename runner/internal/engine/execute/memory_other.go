//go:build !darwin

package execute

import "github.com/shirou/gopsutil/v4/process"

// readMemoryUsage returns the resident set size of pid in bytes.
func readMemoryUsage(pid int) (uint64, error) {
	info, err := (&process.Process{Pid: int32(pid)}).MemoryInfo()
	if err != nil {
		return 0, err
	}
	return info.RSS, nil
}
