package execute

import (
	"errors"
	"io"
	"os"
	"runtime"
	"strings"
	"testing"
	"time"

	"aoc/runner/internal/trace"
	"aoc/runner/internal/workspace/config"
)

// loopingMain loops in line 5 until the file "block" exists, and then deadlocks.
const loopingMain = `package main
import ("os"; _ "aoc/hook")
func main() {
	for seen := map[int]int{}; ; {
		for i := range 1 << 20 { seen[i%512]++ }
		if _, err := os.Stat("block"); err == nil { select {} }
	}
}`

// The terminal tests cover the same on Linux only.
func TestMonitorProfilesRunningProgram(t *testing.T) {
	files := map[string]string{"main.go": loopingMain}
	for path, code := range trace.GetHookFiles("hook") {
		files[path] = string(code)
	}
	program := buildProgram(t, files, "-ldflags=-s -w "+trace.LinkerFlag)

	// startProgram waits for the memory usage and, if isProfiling, until the loop is the hottest line.
	// The channel receives the outcome's error.
	startProgram := func(t *testing.T, isProfiling bool) (*Monitor, <-chan error) {
		t.Chdir(t.TempDir())
		monitor, result := &Monitor{AllowsProfile: true}, make(chan error, 1)
		monitor.SetProfiling(isProfiling)
		spec := StandaloneSpec{
			Path: program, Stdin: os.DevNull, Output: io.Discard, Limits: config.Limits{Timeout: time.Minute},
			Trace: &trace.Session{Handle: func(trace.Event) error { return nil }}, Monitor: monitor,
		}
		go func() { result <- RunStandalone(t.Context(), spec).Err }()
		for {
			profile := monitor.GetProfile(1)
			if profile.MemoryUsage > 0 && (!isProfiling || len(profile.Lines) == 1 && profile.Lines[0].Line == 5) {
				return monitor, result
			}
			select {
			case err := <-result:
				t.Fatalf("the program ended with %v, and its profile is %+v", err, profile)
			case <-time.After(10 * time.Millisecond):
			}
		}
	}
	t.Run("stop", func(t *testing.T) {
		const reason = StopError("stopped by the test")
		monitor, result := startProgram(t, true)
		isRunning := monitor.Stop(reason)
		if err := <-result; !isRunning || !errors.Is(err, reason) {
			t.Errorf("Stop returned %v and the outcome is %v, expected true and %v", isRunning, err, reason)
		}
	})
	for name, isProfiling := range map[string]bool{"deadlock": false, "deadlock after sampling": true} {
		t.Run(name, func(t *testing.T) {
			if isProfiling && runtime.GOOS == "windows" {
				t.Skip("on Windows, Go's profiler starts a thread that never exits, which disables deadlock detection")
			}
			_, result := startProgram(t, isProfiling)
			if err := os.WriteFile("block", nil, 0o644); err != nil {
				t.Fatal(err)
			}
			if err := <-result; err == nil || !strings.Contains(err.Error(), "deadlock!") {
				t.Errorf("the outcome is %v, expected a deadlock", err)
			}
		})
	}
}
