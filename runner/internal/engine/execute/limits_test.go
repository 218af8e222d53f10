package execute

import (
	"fmt"
	"strings"
	"testing"
	"testing/fstest"
)

func TestCheckMemoryKeepsContainerReserve(t *testing.T) {
	const mib = 1 << 20
	layouts := map[string]struct{ memberships, limit, usage, stat, cacheKey string }{
		"v2": {"0::/\n",
			"memory.max", "memory.current", "memory.stat", "inactive_file"},
		"v2, limited further out": {"0::/outer/inner\n",
			"outer/memory.max", "outer/memory.current", "outer/memory.stat", "active_file"},
		"v1, mounted on top": {"5:cpu:/other\n4:memory:/docker/1f\n0::/\n",
			"memory/memory.limit_in_bytes", "memory/memory.usage_in_bytes", "memory/memory.stat", "total_inactive_file"},
	}
	for name, layout := range layouts {
		for _, c := range []struct {
			part, usage, cache uint64
			stopped            bool
		}{
			{part: 200, usage: 500, stopped: true},
			{part: 200, usage: 500, cache: 250},
			{part: 200, usage: 400},
			{part: 10, usage: 500},
		} {
			containers := findContainers(fstest.MapFS{
				"proc/self/cgroup":                     {Data: []byte(layout.memberships)},
				"sys/fs/cgroup/outer/inner/memory.max": {Data: []byte("max\n")},
				"sys/fs/cgroup/" + layout.limit:        {Data: fmt.Appendln(nil, 512*mib)},
				"sys/fs/cgroup/" + layout.usage:        {Data: fmt.Appendln(nil, c.usage*mib)},
				"sys/fs/cgroup/" + layout.stat:         {Data: fmt.Appendf(nil, "shmem %d\n%s %d\n", 200*mib, layout.cacheKey, c.cache*mib)},
			})
			err := checkMemory(c.part*mib, defaultMemoryLimit, containers)
			if stopped := err != nil && strings.Contains(err.Error(), "it may use 512 MiB"); stopped != c.stopped {
				t.Errorf("%s, %+v: got %v", name, c, err)
			}
		}
	}
}
