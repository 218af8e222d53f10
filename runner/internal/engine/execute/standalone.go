package execute

import (
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"time"

	"aoc/runner/internal/trace"
	"aoc/runner/internal/wire"
	"aoc/runner/internal/workspace/config"
)

// StandaloneSpec specifies a run of a program that does not import runner.
type StandaloneSpec struct {
	Path  string
	Args  []string
	Dir   string
	Stdin string // the path of a file
	config.Limits
	Output  io.Writer      // receives a copy of stdout and stderr, from two goroutines
	Trace   *trace.Session // nil for an executable without the hook
	Monitor *Monitor       // optional
}

// StandaloneOutcome is the output of a standalone program and the error that ended it.
type StandaloneOutcome struct {
	Stdout, Stderr string
	Truncated      [2]bool // whether Stdout, and Stderr, exceeded maxOutputSize
	Elapsed        time.Duration
	ReadCase       bool // from stdin, or from the file that replaces the input
	Err            error
}

// RunStandalone runs the program in spec. If ctx is canceled, the outcome's Err is its cause.
func RunStandalone(ctx context.Context, spec StandaloneSpec) (out StandaloneOutcome) {
	stdin, err := os.Open(spec.Stdin)
	if err != nil {
		return StandaloneOutcome{Err: err}
	}
	defer stdin.Close()
	ctx, stop := newTimeoutContext(ctx, spec.Timeout)
	defer stop(nil)

	cmd := exec.CommandContext(ctx, spec.Path, spec.Args...)
	cmd.Dir, cmd.Stdin, cmd.Env = spec.Dir, stdin, newEnvironment("PWD="+spec.Dir)
	var stdout, stderr limitedBuffer
	crash := &crashFilter{output: io.MultiWriter(&stderr, spec.Output)}
	stopwatch := wire.StartStopwatch()
	exitErr := supervisor{spec.Memory, wire.Solve, nil, spec.Trace, spec.Monitor, stop}.runProcess(ctx, cmd,
		func(r io.Reader) { _, _ = io.Copy(io.MultiWriter(&stdout, spec.Output), r) },
		func(r io.Reader) { copyWholeWrites(crash, r) })
	out.Elapsed = stopwatch.Elapsed()
	out.Err = explainExit(ctx, spec.Path, exitErr, crash)
	offset, _ := stdin.Seek(0, io.SeekCurrent) // the child shares the file offset
	out.ReadCase = offset > 0
	out.Stdout, out.Stderr, out.Truncated = string(stdout.data), string(stderr.data), [2]bool{stdout.isTruncated, stderr.isTruncated}

	if out.Err == nil && exitErr != nil {
		out.Err = fmt.Errorf("the program failed (%w)", exitErr)
	}
	return out
}

// maxOutputSize limits the bytes of each stream that are kept for reading answers.
const maxOutputSize = 4 << 20

// limitedBuffer discards what is written after maxOutputSize bytes.
type limitedBuffer struct {
	data        []byte
	isTruncated bool
}

func (b *limitedBuffer) Write(p []byte) (int, error) {
	keptCount := min(len(p), maxOutputSize-len(b.data))
	b.data = append(b.data, p[:keptCount]...)
	b.isTruncated = b.isTruncated || keptCount < len(p)
	return len(p), nil
}
