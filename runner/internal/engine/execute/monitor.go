package execute

import (
	"bufio"
	"context"
	"maps"
	"os"
	"os/exec"
	"strings"
	"sync"
	"time"

	gopsutil "github.com/shirou/gopsutil/v4/process"

	"aoc/runner/internal/diagnostic"
	"aoc/runner/internal/process"
	"aoc/runner/internal/trace/hook"
)

// A Monitor lets a user interface stop and profile the process of one task while it runs.
type Monitor struct {
	AllowsProfile bool // costs two pipes and a goroutine in the process

	mutex       sync.Mutex
	stop        func(error) // nil while no process runs
	isProfiling bool
	profile     diagnostic.Profile
	memoryUsage uint64
}

// Stop stops the process, whose outcome then has reason and its stack. It returns false if none runs.
func (m *Monitor) Stop(reason StopError) bool {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	if m.stop != nil {
		m.stop(reason)
	}
	return m.stop != nil
}

// SetProfiling starts or stops sampling. Stopping discards the samples.
func (m *Monitor) SetProfiling(isProfiling bool) {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	m.isProfiling = isProfiling
	if !isProfiling {
		m.profile = diagnostic.Profile{}
	}
}

// A LiveProfile is the samples of a running process so far.
type LiveProfile struct {
	Lines       []diagnostic.HotLine
	SampleCount int64
	MemoryUsage uint64 // in bytes; 0 until it is first measured
}

// GetProfile returns the lineCount hottest lines.
func (m *Monitor) GetProfile(lineCount int) LiveProfile {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	lines := m.profile.ListHotLines(lineCount)
	for i := range lines {
		lines[i].Callees = maps.Clone(lines[i].Callees)
	}
	return LiveProfile{lines, m.profile.Total, m.memoryUsage}
}

func (m *Monitor) setStop(stop func(error)) {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	m.stop = stop
}

// attachSampler connects cmd, which is not started yet, to m. Call sendRequests after the process has
// started, and detach after it has exited.
func (m *Monitor) attachSampler(ctx context.Context, cmd *exec.Cmd) (sendRequests, detach func(), err error) {
	program, responses := cmd.Path, make(chan struct{}, 1) // has an element while no request for samples is pending
	responses <- struct{}{}
	requests, detach, err := process.Connect(cmd, hook.SamplerVariable, "", func(samples, _ *os.File) { m.receiveSamples(program, samples, responses) })
	return func() { m.sendRequests(ctx, cmd.Process.Pid, requests, responses) }, detach, err
}

const samplerInterval = 50 * time.Millisecond

// sendRequests requests samples while the monitor is profiling. Whenever the process is idle, it lets the
// sampler exit, so that the runtime can detect a deadlock.
func (m *Monitor) sendRequests(ctx context.Context, pid int, requests *os.File, responses <-chan struct{}) {
	child, lastCPUTime := gopsutil.Process{Pid: int32(pid)}, 0.0
	for ticks := time.Tick(samplerInterval); ; {
		select {
		case <-ticks:
		case <-ctx.Done():
			return
		}
		if times, err := child.Times(); err != nil || times.User+times.System == lastCPUTime {
			_, _ = requests.Write([]byte{hook.ExitIfBlocked}) // the process may have exited
		} else {
			lastCPUTime = times.User + times.System
		}
		m.mutex.Lock()
		isProfiling := m.isProfiling
		m.memoryUsage, _ = readMemoryUsage(pid)
		m.mutex.Unlock()
		if isProfiling && len(responses) > 0 {
			<-responses
			_, _ = requests.Write([]byte{hook.Sample})
		}
	}
}

func (m *Monitor) receiveSamples(program string, samples *os.File, responses chan<- struct{}) {
	getLayout := sync.OnceValue(func() diagnostic.SourceLayout { return ReadSourceLayout(program) })
	reader := bufio.NewReader(samples)
	for stacks, err := reader.ReadString(0); err == nil; stacks, err = reader.ReadString(0) {
		for stack := range strings.SplitSeq(stacks, "\n\n") {
			if frames := diagnostic.ParseFrames(stack); frames != nil {
				m.addSample(frames, getLayout())
			}
		}
		responses <- struct{}{}
	}
}

func (m *Monitor) addSample(frames []diagnostic.Frame, layout diagnostic.SourceLayout) {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	if m.isProfiling {
		m.profile.Layout = layout
		m.profile.AddSample(frames, 1)
	}
}
