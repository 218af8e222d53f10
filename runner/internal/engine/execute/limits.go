package execute

import (
	"cmp"
	"context"
	"fmt"
	"io/fs"
	"os"
	"path"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/shirou/gopsutil/v4/mem"

	"aoc/runner/internal/process"
)

// enforceTimeout calls stop after limit, excluding the time spent suspended by Ctrl-Z.
func enforceTimeout(ctx context.Context, limit time.Duration, stop func(error)) {
	deadline := time.Now().Add(limit - process.GetSuspendedTime())
	for remaining := limit; remaining > 0; remaining = time.Until(deadline) + process.GetSuspendedTime() {
		select {
		case <-time.After(remaining):
		case <-ctx.Done():
			return
		}
	}
	stop(TimeoutError{limit})
}

const (
	// defaultMemoryLimit exceeds the 1.5 GiB or so at which Go reports a stack overflow.
	defaultMemoryLimit = 4 << 30

	// A program can touch at most about 100 MiB in one memoryInterval.
	memoryInterval = 25 * time.Millisecond

	// listingInterval is longer, since listing descendants inspects every process on the system.
	listingInterval = 3 * memoryInterval

	// systemReserve is the memory kept free for other processes, regardless of the limit.
	systemReserve = 256 << 20
)

// enforceMemoryLimit calls stop if the process and its descendants use more than limit bytes, or
// exhaust the available memory. It polls, because an address space limit breaks the Go runtime and
// exists only on Linux.
func enforceMemoryLimit(ctx context.Context, pid int, group process.Group, limit uint64, stop func(error)) {
	limit = cmp.Or(limit, defaultMemoryLimit)
	members := []int{pid}
	var lastListing time.Time
	ticker := time.NewTicker(memoryInterval)
	defer ticker.Stop()
	for {
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
		}
		if err := checkMemory(sumMemoryUsage(members), limit, getContainers()); err != nil {
			stop(err)
			return
		}
		// A new descendant is counted from the next tick. Until it calls exec it shares its parent's
		// memory, which would be counted twice.
		if time.Since(lastListing) >= listingInterval {
			members = append(group.ListDescendants(), pid)
			lastListing = time.Now()
		}
	}
}

var getContainers = sync.OnceValue(func() []container { return findContainers(os.DirFS("/")) })

func sumMemoryUsage(pids []int) (total uint64) {
	for _, pid := range pids {
		if byteCount, err := readMemoryUsage(pid); err == nil { // else the process has exited
			total += byteCount
		}
	}
	return total
}

// checkMemory returns an error if a process with used bytes must be stopped. A process smaller than a
// reserve is not stopped when that reserve is exhausted.
func checkMemory(used, limit uint64, containers []container) error {
	if used > limit {
		return StopError(fmt.Sprintf("stopped for using more than %s of memory (the key memory in aoc.yaml sets the limit)", humanize.IBytes(limit)))
	}
	for _, c := range containers {
		if used > c.getReserve() && c.isFull() {
			return StopError(fmt.Sprintf("stopped at %s, because the container ran out of memory (it may use %s)", humanize.IBytes(used), humanize.IBytes(c.limit)))
		}
	}
	if used > systemReserve && isSystemMemoryFull() {
		return StopError(fmt.Sprintf("stopped at %s, because the machine ran out of memory", humanize.IBytes(used)))
	}
	return nil
}

func isSystemMemoryFull() bool {
	machine, err := mem.VirtualMemory()
	return err == nil && machine.Available < systemReserve
}

// cgroupVersion lists the files in which one version of Linux control groups reports memory use.
type cgroupVersion struct {
	mount, limitFile, usageFile string
	reclaimable                 []string // keys in memory.stat
}

var (
	cgroupV1 = cgroupVersion{"sys/fs/cgroup/memory", "memory.limit_in_bytes", "memory.usage_in_bytes",
		[]string{"total_inactive_file", "total_active_file"}}
	cgroupV2 = cgroupVersion{"sys/fs/cgroup", "memory.max", "memory.current",
		[]string{"inactive_file", "active_file", "slab_reclaimable"}}
)

// container is a control group that limits the memory of this process.
type container struct {
	cgroupVersion
	root  fs.FS
	dir   string
	limit uint64
}

// findContainers lists the control groups that have a memory limit, innermost first. In a container
// the inner directories may be missing, because its own group is mounted at the root.
func findContainers(root fs.FS) (containers []container) {
	const unlimited = 1 << 62 // version 1 writes a huge number, and version 2 "max"
	memberships, _ := fs.ReadFile(root, "proc/self/cgroup")
	for line := range strings.Lines(string(memberships)) {
		_, line, _ = strings.Cut(strings.TrimSpace(line), ":")
		controllers, group, _ := strings.Cut(line, ":")
		version := cgroupV2
		if slices.Contains(strings.Split(controllers, ","), "memory") {
			version = cgroupV1
		} else if controllers != "" {
			continue
		}
		for dir := path.Join(version.mount, group); strings.HasPrefix(dir, version.mount); dir = path.Dir(dir) {
			limit, err := readNumber(root, path.Join(dir, version.limitFile))
			if err == nil && limit < unlimited {
				containers = append(containers, container{version, root, dir, limit})
			}
		}
	}
	return containers
}

// getReserve scales the bytes to keep free with c.limit, so that a small container stays usable.
func (c container) getReserve() uint64 { return min(systemReserve, c.limit/8) }

// isFull reports whether less than the reserve is free. Reclaimable kernel caches count as free.
func (c container) isFull() bool {
	used, err := readNumber(c.root, path.Join(c.dir, c.usageFile))
	allowed := c.limit - c.getReserve()
	if err != nil || used <= allowed {
		return false
	}
	stat, err := fs.ReadFile(c.root, path.Join(c.dir, "memory.stat"))
	if err != nil {
		return false
	}
	for line := range strings.Lines(string(stat)) {
		key, value, _ := strings.Cut(strings.TrimSpace(line), " ")
		if slices.Contains(c.reclaimable, key) {
			cached, _ := strconv.ParseUint(value, 10, 64)
			used -= min(cached, used)
		}
	}
	return used > allowed
}

func readNumber(root fs.FS, name string) (uint64, error) {
	text, err := fs.ReadFile(root, name)
	if err != nil {
		return 0, err
	}
	return strconv.ParseUint(strings.TrimSpace(string(text)), 10, 64)
}
