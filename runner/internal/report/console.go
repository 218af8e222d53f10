// Package report formats results as text or JSON, and writes them to the console.
package report

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"sync"

	"aoc/runner/internal/engine/execute"

	"golang.org/x/term"
)

// Console serializes writes to stdout and stderr, so that results, a solution's
// output and the status line never share a line. It is safe for concurrent use.
type Console struct {
	Status   StatusLine
	Warnings WarningLog

	stdout, stderr *os.File
	onWriteError   func(error)
	isInteractive  bool

	mutex     sync.Mutex // guards the streams, the fields below and Status
	isRaw     bool       // the terminal does not translate LF to CRLF
	isMidLine bool       // the solution's last output did not end with LF
}

// NewConsole returns a Console that calls onWriteError if a write to stdout fails.
func NewConsole(stdout, stderr *os.File, onWriteError func(error)) *Console {
	c := &Console{
		stdout: stdout, stderr: stderr, onWriteError: onWriteError,
		isInteractive: IsTerminal(stdout) && IsTerminal(stderr) && os.Getenv("TERM") != "dumb",
	}
	c.Status.console, c.Warnings.console = c, c
	return c
}

// IsTerminal reports whether file is a terminal.
func IsTerminal(file *os.File) bool { return term.IsTerminal(int(file.Fd())) }

// IsInteractive reports whether stdout and stderr are terminals that support escape sequences.
func (c *Console) IsInteractive() bool { return c.isInteractive }

// Size returns the dimensions of the terminal at stdout, or 80 by 24 if they are unknown.
func (c *Console) Size() (width, height int) {
	width, height, err := term.GetSize(int(c.stdout.Fd()))
	if err != nil || width <= 0 || height <= 0 {
		return 80, 24
	}
	return width, height
}

// Width returns the first result of Size.
func (c *Console) Width() int {
	width, _ := c.Size()
	return width
}

// SetRaw sets whether LF is written as CRLF, as a terminal in raw mode requires.
func (c *Console) SetRaw(isRaw bool) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.isRaw = isRaw
}

// Write writes data to stdout.
func (c *Console) Write(data []byte) (int, error) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.startLine()
	if err := c.writeTo(c.stdout, data); err != nil {
		c.onWriteError(err)
		return 0, err
	}
	return len(data), nil
}

// Printf writes a line to stdout.
func (c *Console) Printf(format string, args ...any) { _, _ = fmt.Fprintf(c, format+"\n", args...) }

// PrintDim writes text to stdout as a line in faint color.
func (c *Console) PrintDim(text string) { c.Printf("%s", Dim(text)) }

// ClearScreen erases the screen, but not the scrollback.
func (c *Console) ClearScreen() { _, _ = io.WriteString(c, "\x1b[H\x1b[2J") }

// Logf writes a line to stderr.
func (c *Console) Logf(format string, args ...any) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.startLine()
	_ = c.writeTo(c.stderr, fmt.Appendf(nil, format+"\n", args...))
}

func (c *Console) writeTo(stream *os.File, data []byte) error {
	if c.isRaw {
		data = bytes.ReplaceAll(data, []byte("\n"), []byte("\r\n"))
	}
	_, err := stream.Write(data)
	return err
}

// startLine moves the cursor to the start of an empty line.
func (c *Console) startLine() {
	c.Status.eraseLine()
	if c.isMidLine {
		_ = c.writeTo(c.stderr, []byte("\n"))
		c.isMidLine = false
	}
}

// ReportStart shows work on the status line, and returns the writer for its output.
func (c *Console) ReportStart(work string) io.Writer {
	c.Status.Start(work)
	return c.SolutionOutput()
}

// ReportProgress shows the progress of work on the status line.
func (c *Console) ReportProgress(work string, progress execute.Progress) {
	c.Status.showProgress(work, FormatProgress(progress.Done, progress.Total, progress.Rate))
}

// SolutionOutput returns a writer to stderr. On a terminal, it prefixes each line with a vertical bar.
func (c *Console) SolutionOutput() io.Writer { return solutionWriter{c} }

type solutionWriter struct{ *Console }

func (w solutionWriter) Write(data []byte) (int, error) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	w.Status.eraseLine()
	var output []byte
	prefix := Dim("  │ ")
	for line := range bytes.Lines(data) {
		if w.isInteractive && !w.isMidLine {
			output = append(output, prefix...)
		}
		output = append(output, line...)
		w.isMidLine = line[len(line)-1] != '\n'
	}
	_ = w.writeTo(w.stderr, output) // a closed stderr must not block the solution
	return len(data), nil
}
