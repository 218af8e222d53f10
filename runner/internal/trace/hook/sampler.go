//go:build go1.23

package hook

import (
	"runtime"
	"unsafe"
)

// SamplerVariable is the environment variable that enables CPU sampling on request. Its value is
// "SAMPLES,REQUESTS,": two inherited pipes. Package runtime/pprof would slow down every link.
const SamplerVariable = "AOC_SAMPLER"

// The requests, of one byte each.
const (
	// Sample profiles the program briefly. The response is a stack trace for each sample, each
	// followed by an empty line, and then a zero byte.
	Sample = 's'
	// ExitIfBlocked ends the sampler if no goroutine can run. The runtime detects a deadlock only then.
	ExitIfBlocked = 'x'
)

const (
	samplerStartDelay = 50e6  // ns; a quick program exits before the sampler needs a thread
	sampleDuration    = 300e6 // ns
	samplesPerSecond  = 250
)

var requestPipe, samplePipe int

//go:linkname sleep time.Sleep
func sleep(nanoseconds int64)

//go:linkname readProfile runtime/pprof.readProfile
func readProfile() (data []uint64, tags []unsafe.Pointer, eof bool)

// StartSampler does nothing unless SamplerVariable is set.
func StartSampler() {
	var found bool
	if samplePipe, requestPipe, _, found = takePipes(SamplerVariable); found {
		go serveRequests()
	}
}

// serveRequests is linked as part of package runtime, so that runtime.NumGoroutine does not count it.
//
//go:linkname serveRequests runtime.serveAocSampler
func serveRequests() {
	sleep(samplerStartDelay)
	for isChecked := false; ; {
		switch request := readByte(requestPipe); {
		case request == Sample && (isChecked || !containsInStacks("\nruntime/pprof.profileWriter(")):
			isChecked = true // the program does not use the profiler itself
			writeAll(samplePipe, append(collectSamples(), 0))
		case request == ExitIfBlocked && !containsInStacks("[runnable", "[preempted", "[GC ", "[syscall", "[sleep", "[IO wait"):
			return
		}
	}
}

// containsInStacks reports whether the stack traces of all goroutines contain one of substrings.
func containsInStacks(substrings ...string) bool {
	buffer := make([]byte, 256<<10)
	stacks := unsafe.String(&buffer[0], runtime.Stack(buffer, true))
	for _, substring := range substrings {
		if contains(stacks, substring) {
			return true
		}
	}
	return false
}

func collectSamples() (stacks []byte) {
	runtime.SetCPUProfileRate(samplesPerSecond)
	sleep(sampleDuration)
	runtime.SetCPUProfileRate(0)
	const headerLength = 3 // a record is its length, a time, a count, and the addresses
	for data, _, eof := readProfile(); !eof; data, _, eof = readProfile() {
		for ; len(data) > 0; data = data[data[0]:] {
			stacks = appendStack(stacks, data[headerLength:data[0]])
		}
	}
	return stacks
}

// appendStack appends addresses in the format of a panic's stack trace.
func appendStack(text []byte, addresses []uint64) []byte {
	var counters []uintptr
	for _, address := range addresses {
		counters = append(counters, uintptr(address))
	}
	frames := runtime.CallersFrames(counters)
	for frame, _ := frames.Next(); frame.PC != 0; frame, _ = frames.Next() {
		text = append(text, frame.Function+"()\n\t"+frame.File+":"+formatNumber(frame.Line)+"\n"...)
	}
	return append(text, '\n')
}

func formatNumber(number int) string {
	if number < 10 {
		return string(rune('0' + number))
	}
	return formatNumber(number/10) + formatNumber(number%10)
}
