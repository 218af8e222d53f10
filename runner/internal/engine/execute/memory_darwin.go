package execute

import "github.com/shirou/gopsutil/v4/process"

// readMemoryUsage returns the physical footprint of pid in bytes. Unlike the
// resident set size, it includes the pages that macOS has compressed.
func readMemoryUsage(pid int) (uint64, error) {
	info, err := (&process.Process{Pid: int32(pid)}).MemoryInfoEx()
	if err != nil {
		return 0, err
	}
	return info.PhysFootprint, nil
}
