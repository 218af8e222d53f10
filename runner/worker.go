package runner

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os"
	"reflect"
	"strconv"
	"strings"
	"sync"
	"time"

	"aoc/runner/internal/wire"
)

var (
	job     wire.Job
	jobPipe *os.File // stays open only for wire.Profiler
)

// init reads the job before any day is initialized, so that Param works in the initializer of a
// package variable.
func init() {
	parentPipe = openChannel(wire.Env, os.O_WRONLY|os.O_TRUNC)
	if parentPipe == nil {
		return
	}
	if original, traced := strings.CutSuffix(os.Getenv("GODEBUG"), ",inittrace=1"); traced {
		_ = os.Setenv("GODEBUG", original) // child processes must not print an init trace
	}
	sendMessage(wire.Message{Kind: wire.Hello, Ints: []int64{wire.Version}})
	jobPipe = openChannel(wire.JobEnv, os.O_RDONLY)
	start, err := wire.Read(bufio.NewReaderSize(jobPipe, 64<<10))
	if err != nil {
		exitWorker(fmt.Errorf("reading the job: %w", err))
	}
	if job = start.Job(); !job.Mode.IsProfile() {
		_ = jobPipe.Close()
	}
	_ = wire.StartStopwatch().Elapsed() // warm up the clock, whose first read is slow
	drawing.Store(job.Mode == wire.Draw)
	isProgressDue.Store(job.Mode == wire.Solve || job.Mode == wire.Draw)
	for name, text := range job.Params {
		params[name] = &parameter{text: text}
	}
}

// Serve runs the job and exits if aoc started this process as a worker. Otherwise it returns
// immediately. It is called by main, never by a day.
func Serve() {
	if parentPipe != nil {
		exitWorker(serveJob())
	}
}

func serveJob() error {
	sendMessage(wire.Message{Kind: wire.Ready, Ints: []int64{int64(registerDuration)}})
	if job.Mode == wire.Describe {
		for _, day := range describeDays() {
			queueMessage(day.Message())
		}
		return nil
	}
	s, err := findSolver(date{job.Year, job.Day}, job.Variant, job.Part)
	if err != nil {
		return err
	}
	return runSolver(s)
}

// runSolver runs the job with s and queues its answers and timing.
func runSolver(s solver) error {
	defer func() {
		p := recover()
		if err, _ := p.(error); errors.Is(err, ErrTodo) {
			exitWorker(err)
		}
		if p != nil {
			flushDrawing()
			panic(p) // the runtime prints the original stack trace
		}
	}()
	first, err := s.runJob()
	if err != nil {
		return err
	}
	texts, err := s.formatAnswers()
	for i, text := range texts {
		queueMessage(wire.Message{Kind: wire.Answer, Ints: []int64{int64(i + 1)}, Texts: []string{text}})
	}
	if *s.part2Err != nil {
		queueMessage(newFailureMessage(*s.part2Err, 2))
	}
	queueMessage(first.Message(wire.First))
	return err
}

// formatAnswers returns the answers of the last call as text.
func (s solver) formatAnswers() (texts [2]string, err error) {
	pointers := s.answers
	if *s.part2Err != nil {
		pointers[1] = nil
	}
	for i, pointer := range pointers {
		if pointer != nil && err == nil {
			texts[i], err = formatAnswer(reflect.ValueOf(pointer).Elem())
		}
	}
	return texts, err
}

// formatAnswer formats v by its underlying type. It ignores the String method of a named integer
// type, because the site expects the number.
func formatAnswer(v reflect.Value) (text string, err error) {
	switch {
	case v.CanInt():
		text = strconv.FormatInt(v.Int(), 10)
	case v.CanUint():
		text = strconv.FormatUint(v.Uint(), 10)
	case v.Kind() == reflect.String:
		text = v.String()
	case v.IsNil():
		return "", errors.New("the part returned a nil *big.Int")
	default:
		// Referring to *big.Int here would link math/big into every worker.
		text = v.Interface().(fmt.Stringer).String()
	}
	if len(text) > wire.MaxAnswer {
		return "", fmt.Errorf("the answer has %d bytes; the limit is 1 MiB", len(text))
	}
	return text, nil
}

// exitWorker sends err, or Done if err is nil, and exits the process.
func exitWorker(err error) {
	if err != nil {
		sendMessage(newFailureMessage(err, wire.WholeJob))
	} else {
		sendMessage(wire.Message{Kind: wire.Done})
	}
	if job.Mode == wire.Debug {
		waitForResultRead()
	}
	os.Exit(0)
}

// newFailureMessage encodes err as the failure of part, or of the whole job.
func newFailureMessage(err error, part int64) wire.Message {
	if errors.Is(err, ErrTodo) {
		return wire.Message{Kind: wire.Todo, Ints: []int64{part}}
	}
	inputErr := new(InputError) // line 0 unless err wraps an InputError
	errors.As(err, &inputErr)
	return wire.Message{Kind: wire.Failure, Ints: []int64{part, int64(inputErr.Line), int64(inputErr.Column)}, Texts: []string{err.Error()}}
}

// parentPipe is the pipe to aoc. It is nil unless this process is a worker.
var parentPipe *os.File

// openChannel opens the descriptor or path in the environment variable, or returns nil. It unsets
// the variable so that child processes do not act as workers.
func openChannel(variable string, flag int) *os.File {
	name := os.Getenv(variable)
	if name == "" {
		return nil
	}
	_ = os.Unsetenv(variable)
	if descriptor, err := strconv.Atoi(name); err == nil {
		return os.NewFile(uintptr(descriptor), variable)
	}
	file, _ := os.OpenFile(name, flag, 0)
	return file
}

// waitForResultRead waits up to one second for aoc to print the result and truncate the message
// file. Otherwise the result would be interleaved with the debugger's next prompt.
func waitForResultRead() {
	for range 100 {
		// Stat would link all of package time into every worker.
		if size, err := parentPipe.Seek(0, io.SeekEnd); err != nil || size == 0 {
			return
		}
		time.Sleep(10 * time.Millisecond)
	}
}

// messageBuffer contains the encoded messages that have not been written to parentPipe.
var messageBuffer struct {
	sync.Mutex
	queued []byte
	total  int
	timer  *time.Timer // running while anything is queued
}

const (
	messageBufferSize = 32 << 10
	// flushDelay is the longest time that a drawing message is buffered, so that the last cells are
	// sent even if the solution hangs.
	flushDelay = 20 * time.Millisecond
)

// sendMessage writes all pending messages and then m.
func sendMessage(m wire.Message) {
	eraseStale()
	queueMessage(m)
	flushMessages()
}

// queueMessage buffers m and returns the total size in bytes of all messages so far.
func queueMessage(m wire.Message) (total int) {
	messageBuffer.Lock()
	defer messageBuffer.Unlock()
	before := len(messageBuffer.queued)
	messageBuffer.queued = m.Append(messageBuffer.queued)
	messageBuffer.total += len(messageBuffer.queued) - before
	if len(messageBuffer.queued) >= messageBufferSize {
		flushMessagesLocked()
	} else if before == 0 && drawing.Load() {
		messageBuffer.timer = time.AfterFunc(flushDelay, flushMessages)
	}
	return messageBuffer.total
}

// flushDrawing writes pending erasures and all buffered messages before a crash.
func flushDrawing() {
	eraseStale()
	flushMessages()
}

func flushMessages() {
	messageBuffer.Lock()
	defer messageBuffer.Unlock()
	flushMessagesLocked()
}

func flushMessagesLocked() {
	if messageBuffer.timer != nil {
		messageBuffer.timer.Stop()
	}
	if _, err := parentPipe.Write(messageBuffer.queued); err != nil {
		os.Exit(1) // aoc has exited, so the error cannot be reported
	}
	messageBuffer.queued = messageBuffer.queued[:0]
}
