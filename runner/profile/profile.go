// Package profile enables profiling and coverage for aoc bench in a worker that imports it. It is
// separate from runner so that ordinary workers do not link runtime/pprof.
package profile

import (
	"bytes"
	"errors"
	"io"
	"os"
	"runtime"
	"runtime/coverage"
	"runtime/pprof"
	"sync"

	"aoc/runner/internal/wire"
)

func init() {
	wire.Profiler = collectProfile
	wire.SaveCounters = saveCounters
}

// memProfileRate, in bytes per sample, is small enough for a part that allocates a few kilobytes.
const memProfileRate = 512

func collectProfile(mode wire.Mode, jobPipe io.Reader, work func(), send func(profile []byte)) error {
	var profile bytes.Buffer
	finish := sync.OnceFunc(func() {
		if mode == wire.MemoryProfile {
			runtime.GC()                                    // the profile includes only allocations up to the last collection
			_ = pprof.Lookup("allocs").WriteTo(&profile, 0) // writing to a bytes.Buffer cannot fail
		}
		pprof.StopCPUProfile()
		send(profile.Bytes())
	})
	if mode == wire.MemoryProfile {
		runtime.MemProfileRate = memProfileRate
	} else if err := pprof.StartCPUProfile(&profile); err != nil {
		return err
	}
	go func() {
		_, _ = jobPipe.Read(make([]byte, 1)) // returns when aoc stops the part
		finish()
		os.Exit(1)
	}()
	work()
	finish()
	return nil
}

func saveCounters(directory string) error {
	return errors.Join(
		os.RemoveAll(directory),
		os.Mkdir(directory, 0o700),
		coverage.WriteMetaDir(directory),
		coverage.WriteCountersDir(directory),
		coverage.ClearCounters(),
	)
}
