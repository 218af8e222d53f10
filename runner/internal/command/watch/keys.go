package watch

import (
	"cmp"
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"time"

	"aoc/runner/internal/engine"
	"aoc/runner/internal/process"
	"aoc/runner/internal/report"
	"aoc/runner/internal/wire"
)

// keyboard delivers the keys typed at stdin. Its channels are nil if it is disabled.
type keyboard struct {
	keys    <-chan []string // one element for each read, so a paste is one element
	resumed <-chan struct{} // the process has resumed after a suspension
	close   func()
}

// openKeyboard puts o.Prompt.Input in raw mode, or leaves it unchanged if enabled is false.
// It handles Ctrl-Z itself, and calls quit on Ctrl-C and on a read error.
func (o Options) openKeyboard(ctx context.Context, enabled bool, quit func(error)) (keyboard, error) {
	if !enabled {
		return keyboard{close: func() {}}, nil
	}
	terminal, err := process.OpenRawTerminal(o.Prompt.Input)
	if err != nil {
		return keyboard{}, err
	}
	o.Console.SetRaw(true)
	keys := make(chan []string)
	go readKeys(ctx, terminal, keys, quit)
	return keyboard{keys, terminal.Resumed, func() {
		terminal.Close()
		o.Console.SetRaw(false)
	}}, nil
}

// keyPattern matches one key: an escape sequence or a single character.
var keyPattern = regexp.MustCompile(`\x1b\[[0-?]*[@-~]|(?s:.)`)

// keyNormalizer converts the sequences of application cursor mode and of tmux to the constants below.
var keyNormalizer = strings.NewReplacer("\x1bO", "\x1b[", "\x1b[1~", home, "\x1b[4~", end)

func readKeys(ctx context.Context, terminal *process.RawTerminal, keys chan<- []string, quit func(error)) {
	buffer := make([]byte, 4096)
	for {
		n, err := terminal.ReadInput(ctx, buffer)
		pressed := keyPattern.FindAllString(keyNormalizer.Replace(string(buffer[:n])), -1)
		switch {
		case slices.Contains(pressed, ctrlC):
			quit(context.Canceled)
		case err != nil:
			quit(errQuit)
		case slices.Contains(pressed, ctrlZ):
			terminal.SuspendJob()
			continue
		}
		select {
		case keys <- pressed:
		case <-ctx.Done():
			return
		}
	}
}

var errQuit = errors.New("quit")

func isQuitKey(key string) bool { return key == "q" || key == ctrlD }

// getExitError returns the cause that ended ctx, or nil if the user pressed a quit key.
func getExitError(ctx context.Context) error {
	if cause := context.Cause(ctx); !errors.Is(cause, errQuit) {
		return cause
	}
	return nil
}

// The byte sequences that a terminal sends for special keys.
const (
	ctrlC         = "\x03"
	ctrlD         = "\x04"
	ctrlH         = "\x08"
	ctrlU         = "\x15"
	ctrlZ         = "\x1a"
	ctrlBackslash = "\x1c"
	enter         = "\r"
	escape        = "\x1b"
	backspace     = "\x7f"
	up            = "\x1b[A"
	down          = "\x1b[B"
	right         = "\x1b[C"
	left          = "\x1b[D"
	home          = "\x1b[H"
	end           = "\x1b[F"
	pageUp        = "\x1b[5~"
	pageDown      = "\x1b[6~"
)

// dialog is a prompt in the footer, or a pager. It receives all keys while it is open.
type dialog interface {
	formatLines() []string
	handleKey(ctx context.Context, key string)
}

// minPasteLength is the number of keys in one read from which they count as pasted text, not as commands.
const minPasteLength = 4

func (s *session) handleKeys(ctx context.Context, keys []string, quit func(error)) {
	for _, key := range keys {
		_, isSubmitDialog := s.dialog.(*submitDialog)
		switch {
		case key == ctrlBackslash:
			if !s.stopRunningTests() {
				quit(context.Canceled)
			}
		case len(keys) >= minPasteLength && (s.dialog == nil || isSubmitDialog):
		case s.dialog != nil:
			s.dialog.handleKey(ctx, key)
		case isQuitKey(key):
			quit(errQuit)
		case s.isExpanded:
			s.isExpanded = false
			s.Console.ClearScreen()
		case s.run != nil:
			s.message = ""
			s.handleCommandKey(ctx, key)
		}
	}
}

func (s *session) handleCommandKey(ctx context.Context, key string) {
	rerun := func() { s.startRun(ctx, s.run.Change, true, engine.ReuseCache) }
	switch key {
	case "r", enter:
		s.startRun(ctx, s.run.Change, true, engine.UpdateCache)
	case "a":
		s.startRun(ctx, s.run.Change, false, engine.ReuseCache)
	case "p":
		s.Part = (s.Part + 1) % 3
		rerun()
	case "e":
		if s.Input != nil {
			s.showMessage("examples only cannot be combined with --input")
			return
		}
		s.Examples = !s.Examples
		rerun()
	case "v":
		variants := slices.Concat([]string{wire.Main}, s.variants, []string{wire.All})
		current := slices.Index(variants, cmp.Or(s.Variant, wire.Main))
		s.Variant = variants[(current+1)%len(variants)]
		rerun()
	case "l":
		s.isProfiling = !s.isProfiling
		s.showMessage("the live profile of slow parts is " + formatSwitch(s.isProfiling))
	case "i":
		s.openPuzzle()
	case "?":
		s.openHelp()
	case escape:
		s.cancelQueued("you pressed Esc")
	case "o":
		s.expandOutput()
	case "c":
		s.copyAnswer(ctx)
	case "t":
		s.openAnswerDialog()
	case "w":
		s.openRecordDialog()
	case "s":
		s.openSubmitDialog()
	}
}

// moveCursor applies an arrow key or Tab to index, wrapping around in a list of count items.
func moveCursor(index, count int, key string) int {
	switch key {
	case up:
		return (index + count - 1) % count
	case down, "\t":
		return (index + 1) % count
	}
	return index
}

// editText applies key to the line text: it appends a character, or deletes for Backspace and Ctrl-U.
func editText(text, key string) string {
	runes := []rune(text)
	switch {
	case key == backspace || key == ctrlH:
		return string(runes[:max(len(runes)-1, 0)])
	case key == ctrlU:
		return ""
	case key[0] >= ' ':
		return text + key
	}
	return text
}

// copyAnswer copies the last displayed answer to the clipboard. That is the puzzle input's, if there is one.
func (s *session) copyAnswer(ctx context.Context) {
	results := s.listMainAnswers()
	if len(results) == 0 {
		results = slices.DeleteFunc(s.run.copyState().listResults(), func(r engine.Result) bool { return r.Answer == "" })
	}
	if len(results) == 0 {
		s.showMessage("there is no answer to copy")
		return
	}
	r := results[len(results)-1]
	// OSC 52 sets the clipboard through the terminal, which also works over SSH.
	fmt.Fprintf(s.Console, "\x1b]52;c;%s\a", base64.StdEncoding.EncodeToString([]byte(r.Answer)))
	go runClipboardPrograms(ctx, r.Answer)
	s.showMessage(fmt.Sprintf("copied %s, from %s", report.FormatAnswer(r.Answer), r.Name()))
}

// runClipboardPrograms pipes text to each known clipboard program. This is the fallback for terminals
// without OSC 52, and for tmux, which by default does not forward it from applications.
func runClipboardPrograms(ctx context.Context, text string) {
	var programs []string
	if os.Getenv("TMUX") != "" {
		programs = append(programs, "tmux load-buffer -w -")
	}
	if os.Getenv("SSH_CONNECTION") == "" {
		programs = append(programs, "pbcopy", "wl-copy", "xclip -selection clipboard", "xsel --input --clipboard", "clip.exe")
	}
	ctx, cancel := context.WithTimeout(ctx, 2*time.Second)
	defer cancel()
	for _, program := range programs {
		args := strings.Fields(program)
		cmd := exec.CommandContext(ctx, args[0], args[1:]...)
		cmd.Stdin = strings.NewReader(text)
		_ = cmd.Run() // most of these programs are not installed
	}
}
