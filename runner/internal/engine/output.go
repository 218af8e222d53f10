package engine

import (
	"io"
	"strings"
	"sync"
)

// The limits on captured output. Its end is kept, since that is closest to the failure.
const (
	maxTailBytes = 2000
	maxTailLines = 12
)

// A TailBuffer stores the last lines of the output that is written to it.
type TailBuffer struct {
	mu          sync.Mutex
	data        []byte
	isTruncated bool
}

func (t *TailBuffer) Write(p []byte) (int, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.data = append(t.data, p...)
	if extra := len(t.data) - maxTailBytes; extra > 0 {
		t.data, t.isTruncated = t.data[:copy(t.data, t.data[extra:])], true
	}
	return len(p), nil
}

func (t *TailBuffer) String() string {
	lines := strings.Split(strings.TrimRight(string(t.data), "\n"), "\n")
	text := strings.ToValidUTF8(strings.Join(lines[max(0, len(lines)-maxTailLines):], "\n"), "?")
	if t.isTruncated || len(lines) > maxTailLines {
		return "(earlier output omitted)\n" + text
	}
	return text
}

// A redirectableWriter writes to a target that can be replaced concurrently.
type redirectableWriter struct {
	mutex  sync.Mutex
	target io.Writer
}

func (w *redirectableWriter) Write(data []byte) (int, error) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	return w.target.Write(data)
}

func (w *redirectableWriter) setTarget(target io.Writer) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	w.target = target
}
