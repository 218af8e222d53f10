package command

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/term"

	"aoc/runner/internal/engine"
	"aoc/runner/internal/report"
)

// Prompt writes questions to Output and reads the replies from Input.
type Prompt struct{ Input, Output *os.File }

// HasTerminal reports whether p.Input is a terminal, which ReadLine and ReadPassword require.
func (p Prompt) HasTerminal() bool { return report.IsTerminal(p.Input) }

// ReadLine prints question and returns the next line. Ctrl-C and Ctrl-D give an error.
func (p Prompt) ReadLine(ctx context.Context, question string) (string, error) {
	return p.readReply(ctx, question, (*term.Terminal).ReadLine)
}

// ReadPassword is ReadLine without echo.
func (p Prompt) ReadPassword(ctx context.Context, question string) (string, error) {
	return p.readReply(ctx, question, func(t *term.Terminal) (string, error) { return t.ReadPassword("") })
}

func (p Prompt) readReply(ctx context.Context, question string, read func(*term.Terminal) (string, error)) (string, error) {
	descriptor := int(p.Input.Fd())
	savedState, err := term.MakeRaw(descriptor)
	if err != nil {
		return "", err
	}
	defer func() { _ = term.Restore(descriptor, savedState) }()
	terminal := term.NewTerminal(struct {
		io.Reader
		io.Writer
	}{p.Input, p.Output}, "")
	_, _ = fmt.Fprintln(terminal, question)
	line, err := ReadWithContext(ctx, func() (string, error) { return read(terminal) })
	if errors.Is(err, io.EOF) {
		return "", errors.New("canceled: nothing was stored")
	}
	return line, err
}

// ReadWithContext returns the result of read, a blocking call that cannot be
// canceled, or ctx.Err() as soon as ctx ends.
func ReadWithContext[T any](ctx context.Context, read func() (T, error)) (T, error) {
	var value T
	done := make(chan error, 1)
	go func() {
		var err error
		value, err = read()
		done <- err
	}()
	select {
	case err := <-done:
		return value, err
	case <-ctx.Done():
		return *new(T), ctx.Err()
	}
}

// Confirmer asks the user to confirm inferred answers.
type Confirmer struct {
	Console   *report.Console
	Prompt    Prompt
	AcceptAll bool // confirm every answer without a prompt
}

// CanPrompt reports whether the user can both see a question and reply to it.
func (c Confirmer) CanPrompt() bool {
	return c.Prompt.HasTerminal() && report.IsTerminal(c.Prompt.Output)
}

// ConfirmInferred lists the inferred results and asks once whether to apply verb to
// them. It returns those that the user did not confirm: all, if there is no terminal.
func (c Confirmer) ConfirmInferred(ctx context.Context, verb string, inferred []engine.Result) (unconfirmed []engine.Result, err error) {
	if len(inferred) == 0 || c.AcceptAll {
		return nil, nil
	}
	c.Console.Logf("%s to confirm:", report.FormatCount(len(inferred), "inferred answer"))
	for i, r := range inferred {
		c.Console.Logf("%3d  %v: %s  %s", i+1, r.ToAnswer(), report.FormatAnswer(r.Answer), report.DescribeInferred(r))
	}
	if !c.CanPrompt() {
		c.Console.Logf("to confirm, run the same command with --accept-inferred; to correct one, set the day's answer in aoc.yaml")
		return inferred, nil
	}
	question := verb + " it? y or n"
	if len(inferred) > 1 {
		question = verb + " them? y, n, or y except NUMBER..."
	}
	for {
		reply, err := c.Prompt.ReadLine(ctx, question)
		if err != nil {
			return inferred, err
		}
		if unconfirmed, ok := parseConfirmation(reply, inferred); ok {
			return unconfirmed, nil
		}
	}
}

// parseConfirmation returns the results that reply declines, and whether reply is valid.
func parseConfirmation(reply string, results []engine.Result) (declined []engine.Result, ok bool) {
	words := strings.Fields(strings.ToLower(strings.ReplaceAll(reply, ",", " ")))
	switch {
	case len(words) == 0 || words[0] == "n" || words[0] == "no":
		return results, true
	case words[0] != "y" && words[0] != "yes":
		return nil, false
	case len(words) == 1:
		return nil, true
	}
	for _, word := range slices.Compact(slices.Sorted(slices.Values(words[2:]))) {
		number, err := strconv.Atoi(word)
		if err != nil || number < 1 || number > len(results) {
			return nil, false
		}
		declined = append(declined, results[number-1])
	}
	return declined, words[1] == "except" && declined != nil
}
