// Package execute runs one worker or standalone program under a timeout and a memory limit.
package execute

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"time"

	"aoc/runner/internal/diagnostic"
	"aoc/runner/internal/engine/snapshot"
	"aoc/runner/internal/process"
	"aoc/runner/internal/trace"
	"aoc/runner/internal/wire"
	"aoc/runner/internal/workspace/config"
)

// Spec specifies a run of a worker.
type Spec struct {
	Worker string
	Dir    string // the working directory
	Job    wire.Job
	config.Limits

	// TimedPackages lists the import paths (or "main") whose initialization is measured.
	TimedPackages []string

	// Terminal, if not nil, is the solution's stdin.
	Terminal *os.File
	// Output receives the solution's stdout and stderr, from two goroutines.
	Output io.Writer
	// OnDraw, if not nil, receives the drawing messages.
	OnDraw func(wire.Message)
	// OnProgress, if not nil, receives the calls of runner.ReportProgress.
	OnProgress func(Progress)
	// Trace is nil for an executable without the hook.
	Trace *trace.Session
	// Monitor is optional.
	Monitor *Monitor
}

// Outcome contains the messages of a worker and the error that ended it.
type Outcome struct {
	Answers    config.Answers
	First      wire.Sample // its StartUp covers Spec.TimedPackages, to two significant digits
	Repeated   wire.Sample // in the mode Measure
	Profile    []byte
	Days       []wire.Day // in the mode Describe
	ParamsRead []string
	Err        error    // set if no part has an answer
	PartErrs   [2]error // for each part, the error that affects only that part
	Inferred   [2]bool  // for each part, whether its answer needs confirmation before it is recorded or submitted

	AnswerLines [2]string // for each part, the output line of a standalone program that contains the answer

	RegistrationTime time.Duration // the time in package runner during initialization of the day's package

	Standalone StandaloneOutcome // only for a standalone program
	Snapshot   snapshot.Snapshot // what the outcome depends on
	Untraced   bool              // the process may have used files that Snapshot lacks
	Cached     bool
	Elapsed    time.Duration // of the whole process

	ready bool // every init returned
	done  bool
}

// ErrTodo is the outcome of a part that is not written yet.
var ErrTodo = errors.New("not written yet")

// ErrRunnerVersion means that the workspace's runner package and aoc use different protocol versions.
var ErrRunnerVersion = errors.New("runner/ is from another version of aoc: run aoc init to refresh it")

// Run executes spec.Job in a worker process. If ctx is canceled, Outcome.Err is its cause.
func Run(ctx context.Context, spec Spec) Outcome {
	ctx, stop := newTimeoutContext(ctx, spec.Timeout)
	defer stop(nil)

	var out Outcome
	crash := &crashFilter{output: spec.Output}
	initTrace := &initTraceFilter{output: crash, packages: spec.TimedPackages}
	var stderr io.Writer = crash
	if len(spec.TimedPackages) > 0 {
		stderr = initTrace
	}
	exitErr := runWorker(ctx, spec, stop,
		func(r io.Reader) { _, _ = io.Copy(spec.Output, r) },
		func(r io.Reader) { copyWholeWrites(stderr, r) },
		func(r io.Reader) { out.readMessages(bufio.NewReader(r), spec, stop) })
	out.First.StartUp = initTrace.finish()
	failure := explainExit(ctx, spec.Worker, exitErr, crash)

	switch {
	case out.Err != nil || out.done && exitErr == nil:
	case failure != nil:
		out.Err = failure
	case hasExited(exitErr):
		out.Err = fmt.Errorf("ended with no answer (%w)", cmp.Or(exitErr, errors.New("exit status 0")))
	default:
		out.Err = fmt.Errorf("starting the worker: %w", exitErr)
	}
	if out.Err != nil && !out.ready && hasExited(exitErr) && !errors.Is(out.Err, ErrRunnerVersion) {
		out.Err = wrapInitError(out.Err)
	}
	return out
}

func wrapInitError(err error) error {
	if d, ok := errors.AsType[*diagnostic.Diagnostic](err); ok {
		d.Text = "in init: " + d.Text
		return d
	}
	return fmt.Errorf("in init: %w", err)
}

// copyWholeWrites drains pipe with each read, so that a crash prefix is never split.
func copyWholeWrites(w io.Writer, pipe io.Reader) {
	const pipeCapacity = 64 << 10
	// Hide the WriteTo method of os.File, which uses a smaller buffer.
	_, _ = io.CopyBuffer(w, struct{ io.Reader }{pipe}, make([]byte, pipeCapacity))
}

// writeOutput ignores write errors, which must not fail a part.
func writeOutput(w io.Writer, output []byte) {
	if len(output) > 0 {
		_, _ = w.Write(output)
	}
}

// hasExited reports whether err is the result of a process that started and exited.
func hasExited(err error) bool {
	_, exited := errors.AsType[*exec.ExitError](err)
	return err == nil || exited
}

// runWorker runs the worker on spec.Job. The readers receive its stdout, stderr and message pipe.
func runWorker(ctx context.Context, spec Spec, stop func(error), readers ...func(io.Reader)) error {
	job, jobWriter, err := os.Pipe()
	if err != nil {
		return err
	}
	defer closeFiles([]*os.File{job, jobWriter})
	// If the worker does not read the job, its exit status reports the error.
	go func() { _, _ = jobWriter.Write(spec.Job.Message().Append(nil)) }()

	cmd := exec.CommandContext(ctx, spec.Worker)
	cmd.Dir, cmd.Env = spec.Dir, newEnvironment("PWD="+spec.Dir)
	if len(spec.TimedPackages) > 0 {
		cmd.Env = append(cmd.Env, getInitTraceSetting())
	}
	if spec.Terminal != nil {
		detachTerminal := process.AttachTerminal(cmd, spec.Terminal)
		defer detachTerminal()
	}
	if err := passPipe(cmd, wire.JobEnv, job); err != nil {
		return err
	}
	return supervisor{spec.Memory, spec.Job.Mode, jobWriter, spec.Trace, spec.Monitor, stop}.runProcess(ctx, cmd, readers...)
}

// passPipe makes cmd inherit pipe, and stores its descriptor in the environment variable.
func passPipe(cmd *exec.Cmd, variable string, pipe *os.File) error {
	number, err := process.InheritFile(cmd, pipe)
	cmd.Env = append(cmd.Env, fmt.Sprintf("%s=%d", variable, number))
	return err
}

// readMessages records the worker's messages, and calls stop if the protocol version differs.
func (o *Outcome) readMessages(r *bufio.Reader, spec Spec, stop func(error)) {
	var rate rateEstimator
	for hasHandshake := false; ; hasHandshake = true {
		m, err := wire.Read(r)
		switch {
		case err != nil:
			// The exit status explains the error. Drain the pipe so that the worker cannot block.
			_, _ = io.Copy(io.Discard, r)
			return
		case !hasHandshake && (m.Kind != wire.Hello || m.Int(0) != wire.Version):
			o.Err = ErrRunnerVersion
			stop(o.Err)
			return
		case m.Kind == wire.Progress && spec.OnProgress != nil:
			spec.OnProgress(rate.addReport(Progress{Done: m.Int(0), Total: m.Int(1)}, time.Now()))
		case !o.handleMessage(m) && spec.OnDraw != nil:
			spec.OnDraw(m)
		}
	}
}

// handleMessage records m, and returns false if its kind is not part of an outcome.
func (o *Outcome) handleMessage(m wire.Message) bool {
	switch m.Kind {
	case wire.Hello, wire.Progress:
	case wire.Ready:
		o.ready, o.RegistrationTime = true, time.Duration(m.Int(0))
	case wire.Described:
		o.Days = append(o.Days, m.Day())
	case wire.Param:
		o.ParamsRead = append(o.ParamsRead, m.Text(0))
	case wire.Answer:
		if part := m.Int(0); part == 1 || part == 2 {
			o.Answers[part-1] = m.Text(0)
		}
	case wire.First:
		o.First = m.Sample()
	case wire.Repeated:
		o.Repeated = m.Sample()
	case wire.Profile:
		o.Profile = []byte(m.Text(0))
	case wire.Done:
		o.done = true
	case wire.Failure:
		o.setError(m.Int(0), &diagnostic.Diagnostic{Text: m.Text(0), Input: diagnostic.Location{Line: int(m.Int(1)), Column: int(m.Int(2))}})
	case wire.Todo:
		o.setError(m.Int(0), ErrTodo)
	default:
		return false
	}
	return true
}

// setError records err for part 1 or 2, or for the whole job otherwise.
func (o *Outcome) setError(part int64, err error) {
	if part == 1 || part == 2 {
		o.PartErrs[part-1] = err
	} else {
		o.Err = err
	}
}

// A FileTransport is two files that replace the pipes of a worker started by a debugger. They are
// reused each time the worker restarts.
type FileTransport struct{ job, messages string }

// NewFileTransport creates the files in dir, and writes job to one of them.
func NewFileTransport(dir string, job wire.Job) (FileTransport, error) {
	t := FileTransport{filepath.Join(dir, "job"), filepath.Join(dir, "messages")}
	return t, errors.Join(os.WriteFile(t.job, job.Message().Append(nil), 0o600), os.WriteFile(t.messages, nil, 0o600))
}

// Env returns the environment variables that pass the two paths to a worker.
func (t FileTransport) Env() []string {
	return []string{wire.Env + "=" + t.messages, wire.JobEnv + "=" + t.job}
}

// PollOutcome calls onOutcome if the worker has finished, and then truncates the message file, which
// lets the worker exit.
func (t FileTransport) PollOutcome(onOutcome func(Outcome)) {
	messages, _ := os.ReadFile(t.messages) // an unreadable file contains no outcome
	var out Outcome
	out.readMessages(bufio.NewReader(bytes.NewReader(messages)), Spec{}, func(error) {})
	if out.done || out.Err != nil {
		onOutcome(out)
		_ = os.Truncate(t.messages, 0)
	}
}
