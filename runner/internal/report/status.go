package report

import (
	"fmt"
	"slices"
	"time"

	"aoc/runner/internal/puzzle"
)

const (
	// StatusDelay is how long an operation runs before its status is shown.
	// A typical build is shorter, and so causes no flicker.
	StatusDelay = 400 * time.Millisecond

	// RedrawInterval is the period at which elapsed times are updated.
	RedrawInterval = 100 * time.Millisecond

	eraseLineSequence = "\r\x1b[K"
)

// StatusLine is a transient line on stderr that names the current operation and
// its elapsed time. It writes nothing unless the console is interactive.
type StatusLine struct {
	console   *Console
	text      string
	progress  string // replaces the elapsed time
	startTime time.Time
	timer     *time.Timer
	isVisible bool
}

// Start replaces the current operation with text, which is shown after StatusDelay.
func (s *StatusLine) Start(text string) {
	if !s.console.isInteractive {
		return
	}
	s.console.mutex.Lock()
	defer s.console.mutex.Unlock()
	s.eraseLine()
	if s.timer != nil {
		s.timer.Stop()
	}
	s.text, s.progress, s.startTime = text, "", time.Now()
	if text != "" {
		s.timer = time.AfterFunc(StatusDelay, s.drawElapsedTime)
	}
}

// Clear ends the current operation and erases the line.
func (s *StatusLine) Clear() { s.Start("") }

// SetText renames the current operation without resetting its elapsed time.
func (s *StatusLine) SetText(text string) {
	s.console.mutex.Lock()
	defer s.console.mutex.Unlock()
	s.text = text
}

// showProgress makes text the current operation, even after Clear, and shows progress with it.
func (s *StatusLine) showProgress(text, progress string) {
	s.console.mutex.Lock()
	defer s.console.mutex.Unlock()
	if s.text == "" && s.timer != nil {
		s.timer.Reset(0)
	}
	s.text, s.progress = text, progress
}

// ShowCountdown shows the remaining time until the next Start or Clear.
func (s *StatusLine) ShowCountdown(remaining time.Duration) {
	s.console.mutex.Lock()
	defer s.console.mutex.Unlock()
	if s.console.isInteractive {
		s.drawLine(fmt.Sprintf("  %v remaining", remaining))
	}
}

// TrackDays starts an operation on dates, which verb names, and shows its progress until the next Start
// or Clear. The caller passes each date to markDone when it has finished.
func (s *StatusLine) TrackDays(verb string, dates []puzzle.Date) (markDone func(puzzle.Date)) {
	pending := slices.Clone(dates)
	formatText := func() string {
		switch doneCount := len(dates) - len(pending); {
		case len(pending) == 0:
			return ""
		case len(dates) == 1:
			return fmt.Sprint(verb, " ", pending[0])
		default: // days differ too much in duration for an estimate of the remaining time
			return fmt.Sprintf("%s · %d of %d days · %s %v", FormatProgress(int64(doneCount), int64(len(dates)), 0), doneCount, len(dates), verb, pending[0])
		}
	}
	s.Start(formatText())
	return func(date puzzle.Date) {
		pending = slices.DeleteFunc(pending, func(other puzzle.Date) bool { return other == date })
		if len(pending) > 0 {
			s.SetText(formatText())
		} else {
			s.Clear()
		}
	}
}

func (s *StatusLine) drawElapsedTime() {
	s.console.mutex.Lock()
	defer s.console.mutex.Unlock()
	if s.text == "" {
		return
	}
	if !s.console.isMidLine && s.progress != "" {
		s.drawLine("  " + Sanitize(s.text) + "  " + s.progress)
	} else if !s.console.isMidLine {
		s.drawLine("  " + FormatActivity(Sanitize(s.text), s.startTime))
	}
	s.timer.Reset(RedrawInterval)
}

// FormatActivity appends to text the seconds elapsed since startTime.
func FormatActivity(text string, startTime time.Time) string {
	return fmt.Sprintf("%s … %.1f s", text, time.Since(startTime).Seconds())
}

// drawLine truncates text to the terminal's width, because eraseLine cannot erase a wrapped line.
func (s *StatusLine) drawLine(text string) {
	line := []rune(text)
	line = line[:min(len(line), s.console.Width()-1)]
	_ = s.console.writeTo(s.console.stderr, []byte(eraseLineSequence+Dim(string(line))))
	s.isVisible = true
}

func (s *StatusLine) eraseLine() {
	if s.isVisible {
		_ = s.console.writeTo(s.console.stderr, []byte(eraseLineSequence))
		s.isVisible = false
	}
}
