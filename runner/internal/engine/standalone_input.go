package engine

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"aoc/runner/internal/build"
	"aoc/runner/internal/diagnostic"
	"aoc/runner/internal/engine/execute"
	"aoc/runner/internal/engine/snapshot"
	"aoc/runner/internal/puzzle"
	"aoc/runner/internal/store"
	"aoc/runner/internal/trace"
	"aoc/runner/internal/trace/hook"
	"aoc/runner/internal/workspace"
	"aoc/runner/internal/workspace/config"
)

// lineEndings is what input decoding normalizes, but a standalone program can observe.
type lineEndings struct{ hasCRLF, lacksFinalNewline bool }

// readLineEndings returns the line endings of the puzzle input, which the program was written for. If
// that is missing, the file of c determines the final newline.
func (p standalone) readLineEndings(c workspace.Case) lineEndings {
	reference := readInputBytes(p.ws.Path(p.Input))
	hasCRLF := bytes.Contains(reference, []byte("\r\n"))
	if len(reference) == 0 && c.Path != "" {
		reference = readInputBytes(p.ws.Path(c.Path))
	}
	return lineEndings{hasCRLF, len(reference) > 0 && !bytes.HasSuffix(reference, []byte("\n"))}
}

// readInputBytes returns nil for anything but a regular file within the size limit.
func readInputBytes(path string) []byte {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() || info.Size() > puzzle.MaxInput {
		return nil
	}
	data, _ := store.Read(path)
	return data
}

func (p standalone) encodeCase(c workspace.Case) []byte {
	text, endings := c.Text, p.readLineEndings(c)
	if !endings.lacksFinalNewline || text == "" {
		text += "\n"
	}
	if endings.hasCRLF {
		text = strings.ReplaceAll(text, "\n", "\r\n")
	}
	return []byte(text)
}

func hasCaseText(c workspace.Case, path string) bool {
	text, err := puzzle.ReadInput(bytes.NewReader(readInputBytes(path)))
	return err == nil && text == c.Text
}

// checkCaseWasRead sets out.Err if the program read other data instead of t.Case. It returns false
// without setting an error if the trace is inconclusive.
func (p standalone) checkCaseWasRead(t Task, executable build.Executable, out *Outcome) (isConfirmed bool) {
	if _, timedOut := errors.AsType[execute.TimeoutError](out.Err); out.Standalone.ReadCase || timedOut || t.Case.Text == "" {
		return true
	}
	existing, missing := listOpenedFiles(out.Snapshot)
	isCase := func(path string) bool { return hasCaseText(t.Case, path) }
	if slices.ContainsFunc(existing, isCase) {
		return true
	}
	embedded := executable.ListLinkedEmbeds()
	if slices.ContainsFunc(embedded, isCase) || p.needsInputOverride(t) && slices.Contains(embedded, p.getCodePath(p.Mains[t.Part-1].Input)) {
		return true
	}
	existing = append(existing, embedded...)
	switch {
	case out.Err != nil && missing != nil:
		failure := diagnostic.FromError(out.Err)
		failure.Text += "\n" + p.describeMissingFile(t, missing[0])
		out.Err = &failure
	case out.Err != nil:
	case existing != nil:
		out.Err = errors.New(p.describeOtherFile(t, existing[0]))
	case missing != nil:
		out.Err = errors.New(p.describeMissingFile(t, missing[0]))
	case !out.Untraced && t.Case.Name != workspace.DefaultInput: // the puzzle input may be a literal in the source
		out.Err = fmt.Errorf("the program read neither stdin nor %s, so its answer is not for %s", p.Mains[t.Part-1].Input, t.Case.DescribeOrigin())
	}
	return false
}

// listOpenedFiles returns the regular files that a run read, and the paths that it failed to open.
func listOpenedFiles(s snapshot.Snapshot) (existing, missing []string) {
	for _, path := range s.ListFilesRead() {
		if info, err := os.Stat(path); err != nil {
			missing = append(missing, path)
		} else if info.Mode().IsRegular() {
			existing = append(existing, path)
		}
	}
	return existing, missing
}

func (p standalone) describeOtherFile(t Task, path string) string {
	name, configured := getRelativePath(p.ws.Root, path), p.Mains[t.Part-1].Input
	switch {
	case name != getRelativePath(p.ws.Root, p.ws.Path(configured)):
		return fmt.Sprintf("the program read %s, and not %s\n%s", name, t.Case.DescribeOrigin(), p.suggestInputSetting(t, path))
	case p.needsSandbox(t):
		return fmt.Sprintf("the program read %s by its absolute path, and not %s: open it by a relative path", name, t.Case.DescribeOrigin())
	case configured != p.Input:
		return fmt.Sprintf("the program read %s, which differs from %s: make the files identical, or remove the first", name, p.Input)
	}
	return name + " changed while the program was running"
}

func (p standalone) describeMissingFile(t Task, path string) string {
	suggestion := cmp.Or(p.suggestDirSetting(t, path), p.suggestInputSetting(t, path))
	return fmt.Sprintf("the program tried to open %s, which does not exist\n%s", getRelativePath(p.ws.Root, path), suggestion)
}

// suggestDirSetting returns "" unless missingPath would exist with a parent of the working directory in its place.
func (p standalone) suggestDirSetting(t Task, missingPath string) string {
	main := p.Mains[t.Part-1]
	relativePath := getRelativePath(p.ws.Path(main.Dir), missingPath)
	for directory := range workspace.Ancestors(p.ws.Path(main.Dir)) {
		path := filepath.Join(directory, relativePath)
		info, err := os.Stat(path)
		if err != nil || !store.IsWithin(p.ws.Root, directory) {
			continue
		}
		dir, _ := filepath.Rel(p.ws.Root, directory)
		settings := fmt.Sprintf("dir: %q", filepath.ToSlash(dir))
		if !info.IsDir() && path != p.ws.Path(main.Input) {
			settings += fmt.Sprintf(", input: %q", getRelativePath(p.ws.Path(main.SourceDirectory()), path))
		}
		return fmt.Sprintf("if the program expects another working directory, set this under days in %s:\n  %v: {%s}", config.FileName, p.date, settings)
	}
	return ""
}

func (p standalone) suggestInputSetting(t Task, path string) string {
	setting := getRelativePath(p.ws.Path(p.Mains[t.Part-1].SourceDirectory()), path)
	return fmt.Sprintf("if that is the puzzle input, set this under days in %s:\n  %v: {input: %q}", config.FileName, p.date, setting)
}

func getRelativePath(directory, path string) string {
	path = filepath.Join(store.ResolveLinks(filepath.Dir(path)), filepath.Base(path))
	relative, _ := filepath.Rel(store.ResolveLinks(directory), path)
	return filepath.ToSlash(cmp.Or(relative, path))
}

// missingInputError is the outcome of a program whose input file does not exist.
type missingInputError struct{ error }

// probeTimeout ends a probe of a program that opens no file.
const probeTimeout = 2 * time.Second

// probeInput explains a missing input file. It runs the program in a sandbox up to
// the first file that it opens, in case that is not the configured one.
func (p standalone) probeInput(ctx context.Context, t Task) error {
	description := t.Case.Path + " does not exist"
	executable, err := p.buildExecutable(ctx, t)
	if err != nil || !executable.HasHook {
		return missingInputError{errors.New(description)}
	}
	t.Limits.Timeout, t.Output, t.Cache = probeTimeout, io.Discard, NoCache
	switch existing, missing := listOpenedFiles(p.runExecutable(ctx, t, executable).Snapshot); {
	case existing != nil:
		return fmt.Errorf("%s, and the program reads %s\n%s", description, getRelativePath(p.ws.Root, existing[0]), p.suggestInputSetting(t, existing[0]))
	case missing != nil && p.suggestDirSetting(t, missing[0]) != "":
		return errors.New(description + ", and " + p.describeMissingFile(t, missing[0]))
	case missing != nil && missing[0] != p.ws.Path(p.Mains[t.Part-1].Input):
		description += ", and " + p.describeMissingFile(t, missing[0])
	}
	return missingInputError{errors.New(description)}
}

// stopAtFirstFile ends a probe before the program can act on its input, or on its absence.
func stopAtFirstFile(box *sandbox, handle func(trace.Event) error) func(trace.Event) error {
	errDone := errors.New("the probe is done")
	return func(event trace.Event) error {
		original, _ := box.getOriginal(event.Name)
		info, err := os.Stat(original)
		switch {
		case event.Kind == hook.Getenv || err == nil && (info.IsDir() || event.Kind == hook.Stat):
			return handle(event)
		case event.Kind == hook.Stat:
			event.Kind = hook.Read
		case event.Kind == hook.Write || event.EndsTrace():
			return errDone
		}
		return cmp.Or(handle(event), errDone)
	}
}
