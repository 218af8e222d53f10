package execute

import (
	"context"
	"io"
	"os"
	"os/exec"
	"sync"
	"time"

	"aoc/runner/internal/process"
	"aoc/runner/internal/trace"
	"aoc/runner/internal/wire"
)

// newTimeoutContext returns a context that is canceled after timeout, unless that is 0.
func newTimeoutContext(ctx context.Context, timeout time.Duration) (context.Context, context.CancelCauseFunc) {
	ctx, stop := context.WithCancelCause(ctx)
	if timeout > 0 {
		go enforceTimeout(ctx, timeout, stop)
	}
	return ctx, stop
}

// newEnvironment adds the settings that make a crash or data race exit with a single report.
func newEnvironment(extra ...string) []string {
	return process.Environ(append(extra, "GOTRACEBACK=single", "GORACE=halt_on_error=1 atexit_sleep_ms=0")...)
}

// pipeCloseDelay is how long the pipes may stay open after the process exits. Only a descendant that
// left the process group can keep them open.
const pipeCloseDelay = time.Second

// A supervisor observes and stops one process.
type supervisor struct {
	memoryLimit uint64
	mode        wire.Mode
	jobPipe     *os.File // closing it makes a profiled worker send its profile and exit
	trace       *trace.Session
	monitor     *Monitor
	stop        func(error) // cancels the process's context
}

// runProcess runs cmd, and returns when all readers have finished. They receive
// stdout, stderr and, if there is a third, a worker's messages.
func (s supervisor) runProcess(ctx context.Context, cmd *exec.Cmd, readers ...func(io.Reader)) error {
	readEnds, writeEnds := make([]*os.File, len(readers)), make([]*os.File, len(readers))
	var reading sync.WaitGroup
	defer func() {
		closeFiles(writeEnds)
		timer := time.AfterFunc(pipeCloseDelay, func() { closeFiles(readEnds) })
		reading.Wait()
		timer.Stop()
		closeFiles(readEnds)
	}()
	for i, read := range readers {
		var err error
		readEnds[i], writeEnds[i], err = os.Pipe()
		if err != nil {
			return err
		}
		reading.Go(func() { read(readEnds[i]) })
	}
	cmd.Stdout, cmd.Stderr = writeEnds[0], writeEnds[1]
	if s.mode == wire.Draw {
		cmd.Stdout = cmd.Stderr // see wire.StepMarker
	}
	if len(readers) > 2 {
		if err := passPipe(cmd, wire.Env, writeEnds[2]); err != nil {
			return err
		}
	}
	if s.trace != nil {
		detach, err := s.trace.Attach(cmd, s.stop)
		defer detach()
		if err != nil {
			return err
		}
	}
	sendRequests := func() {}
	if s.monitor != nil {
		s.monitor.setStop(s.stop)
		defer s.monitor.setStop(nil)
	}
	if s.monitor != nil && s.monitor.AllowsProfile && s.trace != nil {
		sendSamplerRequests, detach, err := s.monitor.attachSampler(ctx, cmd)
		defer detach()
		if err != nil {
			return err
		}
		sendRequests = sendSamplerRequests
	}
	onStart := func(group process.Group) {
		go enforceMemoryLimit(ctx, cmd.Process.Pid, group, s.memoryLimit, s.stop)
		go sendRequests()
	}
	return process.RunWithExitRequest(cmd, onStart, func(group process.Group) time.Duration { return s.requestExit(group, context.Cause(ctx)) })
}

func closeFiles(files []*os.File) {
	for _, f := range files {
		_ = f.Close() // safe on a nil or closed file
	}
}
