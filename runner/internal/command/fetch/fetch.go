// Package fetch implements aoc fetch, which imports an account's inputs, puzzle text,
// accepted answers and examples into the workspace.
package fetch

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"time"

	"aoc/runner/internal/puzzle"
	"aoc/runner/internal/report"
	"aoc/runner/internal/site"
	"aoc/runner/internal/store"
	"aoc/runner/internal/workspace"
	"aoc/runner/internal/workspace/config"
	"aoc/runner/internal/workspace/gitignore"
)

// Options configures Run.
type Options struct {
	Client    *site.Client // also provides the clock
	Workspace *workspace.Workspace
	Date      puzzle.Date // if Day is 0, all unlocked days of the year
	Force     bool        // download existing files again, and overwrite recorded answers
	Wait      bool        // wait for the unlock; for a year, that of the first locked day
	Console   *report.Console
}

// Run downloads the files and answers that the workspace lacks for o.Date.
func Run(ctx context.Context, o Options) error {
	dates := o.listDates()
	markDone := o.Console.Status.TrackDays("fetching", dates)
	defer o.Console.Status.Clear()
	for _, date := range dates {
		if err := o.fetchDay(ctx, date); err != nil {
			return err
		}
		markDone(date)
	}
	return nil
}

// listDates returns the days to fetch. Those of a year end with its first locked day if that is day 1 or o.Wait is set.
func (o Options) listDates() (dates []puzzle.Date) {
	if o.Date.Day != 0 {
		return []puzzle.Date{o.Date}
	}
	for day, isLocked := 1, false; day <= puzzle.CountDays(o.Date.Year) && !isLocked; day++ {
		date := puzzle.Date{Year: o.Date.Year, Day: day}
		if isLocked = o.Client.CheckUnlocked(date) != nil; !isLocked || day == 1 || o.Wait {
			dates = append(dates, date)
		}
	}
	return dates
}

func (o Options) fetchDay(ctx context.Context, date puzzle.Date) error {
	im := Importer{Client: o.Client, Workspace: o.Workspace, Date: date, Printf: o.Console.Printf, force: o.Force}
	if im.needsInput() {
		if err := o.Workspace.Private.CheckUntracked(im.GetInputPath()); err != nil {
			return err
		}
	}
	if err := o.waitForUnlock(ctx, date); err != nil {
		return err
	}
	if err := im.PrepareWorkspace(); err != nil {
		return err
	}
	needsInput := im.needsInput()
	if needsInput {
		if _, err := im.importInput(ctx); err != nil {
			return err
		}
	}
	if o.Force || !im.isUpToDate() {
		_, err := im.ImportPage(ctx)
		return err
	}
	if !needsInput {
		im.Report("%v is up to date", date)
	}
	return nil
}

// unlockMargin tolerates a local clock that is slightly ahead of the site's.
const unlockMargin = time.Second

func (o Options) waitForUnlock(ctx context.Context, date puzzle.Date) error {
	if o.Wait {
		// Check before waiting, so that the user can fix the directory before the unlock.
		if err := o.Workspace.Private.CheckInputsDirectory(); err != nil {
			return err
		}
		if o.Client.CheckUnlocked(date) != nil { // the countdown replaces the progress line
			defer o.Console.Status.Start(fmt.Sprint("fetching ", date))
		}
		if err := WaitUntil(ctx, date.UnlockTime().Add(unlockMargin), o.Client.Clock, o.Console); err != nil {
			return err
		}
	}
	return o.Client.CheckUnlocked(date)
}

// WaitUntil blocks until deadline and shows a countdown on console. It polls the wall
// clock every second, because the monotonic clock stops while the machine is suspended.
func WaitUntil(ctx context.Context, deadline time.Time, clock site.Clock, console *report.Console) error {
	if remaining := deadline.Sub(clock.Now()); remaining > 0 {
		console.Status.Clear() // the current operation would overwrite the countdown
		console.Logf("waiting %v, until %s", site.RoundUpToSecond(remaining), deadline.Local().Format(time.DateTime))
		defer console.Status.Clear()
	}
	for {
		remaining := deadline.Sub(clock.Now().Round(0))
		if remaining <= 0 {
			return nil
		}
		console.Status.ShowCountdown(site.RoundUpToSecond(remaining))
		if err := clock.Sleep(ctx, min(remaining, time.Second)); err != nil {
			return err
		}
	}
}

// Importer copies one account's data for one day from the site to the workspace.
type Importer struct {
	Client    *site.Client
	Workspace *workspace.Workspace
	Date      puzzle.Date
	Printf    func(format string, args ...any) // prints one line for the user

	force bool // see Options.Force
}

// Report passes a message to im.Printf, with control characters from the site replaced.
func (im Importer) Report(format string, args ...any) {
	im.Printf("%s", report.Sanitize(fmt.Sprintf(format, args...)))
}

// GetCaseName returns the name of the case for the account's input.
func (im Importer) GetCaseName() string { return workspace.GetInputName(im.Client.Account()) }

// GetInputPath returns the path of the account's input file, relative to the workspace.
func (im Importer) GetInputPath() string {
	return im.Workspace.Cases.GetPath(im.Date, im.GetCaseName())
}

// LoadCase reads the case for the account's input.
func (im Importer) LoadCase() workspace.Case {
	return im.Workspace.Cases.Load(im.Date, im.GetCaseName())
}

// FormatFetchCommand returns the command line that fetches this day for this account.
func (im Importer) FormatFetchCommand() string {
	return workspace.FormatFetchCommand(im.Date, im.GetCaseName())
}

// PrepareWorkspace checks that the inputs directory exists and makes git ignore private files.
func (im Importer) PrepareWorkspace() error {
	if err := im.Workspace.Private.CheckInputsDirectory(); err != nil {
		return err
	}
	_, err := gitignore.Update(im.Workspace)
	return err
}

func (im Importer) needsInput() bool { return im.force || isInputMissing(im.LoadCase()) }

// isInputMissing reports whether the file of c is absent, empty or a saved error response.
func isInputMissing(c workspace.Case) bool {
	_, isNotInput := errors.AsType[puzzle.NotInputError](c.Err)
	return isNotInput || errors.Is(c.Err, fs.ErrNotExist) || c.Err == nil && c.Text == ""
}

// importInput downloads the account's input and returns its ID. It writes the file only if needsInput.
func (im Importer) importInput(ctx context.Context) (puzzle.InputID, error) {
	data, id, err := im.Client.DownloadInput(ctx, im.Date)
	if err != nil || !im.needsInput() {
		return id, err
	}
	return id, im.writePrivateFile(im.GetInputPath(), data)
}

// isUpToDate reports whether the text of every part is stored, and every part
// has a recorded answer that the site has accepted from this account.
func (im Importer) isUpToDate() bool {
	c := im.LoadCase()
	for part := 1; part <= im.Date.Parts(); part++ {
		if answer := c.RecordedAnswer(part); answer == "" || answer != c.Attempts.FilterVerified().FindAccepted(part) {
			return false
		}
	}
	_, partCount := im.readPuzzleText()
	return partCount >= im.Date.Parts()
}

// readPuzzleText returns the stored text, which may include the user's notes, and its number of parts.
func (im Importer) readPuzzleText() (text []byte, partCount int) {
	text, _ = store.Read(im.Workspace.Path(im.Workspace.Private.GetPuzzleTextPath(im.Date)))
	switch {
	case bytes.Contains(text, []byte(site.Part2Heading)):
		return text, 2
	case bytes.Contains(text, []byte(site.Part1Heading)):
		return text, 1
	}
	return text, 0
}

// ImportPage downloads the puzzle page, and imports and returns its accepted answers. It imports
// text and examples only for parts that are not stored yet, which preserves the user's edits.
func (im Importer) ImportPage(ctx context.Context) (accepted config.Answers, err error) {
	parts, err := im.Client.DownloadPuzzle(ctx, im.Date)
	if err != nil {
		return accepted, err
	}
	text, storedCount := im.readPuzzleText()
	if im.force {
		text, storedCount = nil, 0
	}
	for i, part := range parts {
		accepted[i] = part.AcceptedAnswer
		if i >= storedCount {
			text = bytes.TrimLeft(fmt.Appendf(text, "\n%s\n", report.Sanitize(part.Markdown)), "\n")
		}
	}
	if err := im.importAnswers(ctx, accepted); err != nil {
		return accepted, err
	}
	if storedCount >= len(parts) {
		im.Report("%v has no new text", im.Date)
		return accepted, nil
	}
	if err := im.importExamples(parts[:min(len(parts), im.Date.Parts())], storedCount); err != nil {
		return accepted, err
	}
	return accepted, im.writePrivateFile(im.Workspace.Private.GetPuzzleTextPath(im.Date), text)
}

// writePrivateFile writes data to path. It backs up an existing file unless that is a prefix of data.
func (im Importer) writePrivateFile(path string, data []byte) error {
	if err := im.Workspace.Private.CheckUntracked(path); err != nil {
		return err
	}
	if err := im.moveCollidingFile(path); err != nil {
		return err
	}
	if old, _ := store.Read(im.Workspace.Path(path)); len(old) > 0 && !bytes.HasPrefix(data, old) {
		backupPath := workspace.GetBackupPath(path, old)
		if err := im.Workspace.Private.WriteFile(backupPath, old); err != nil {
			return err
		}
		im.Report("kept the old file as %s", backupPath)
	}
	if err := im.Workspace.Private.WriteFile(path, data); err != nil {
		return err
	}
	im.Report("wrote %s", path)
	return nil
}

// moveCollidingFile backs up a file that a case-insensitive file system would confuse with path.
func (im Importer) moveCollidingFile(path string) error {
	backupPath, err := im.Workspace.Cases.MoveCollidingFile(path)
	if err == nil && backupPath != "" {
		im.Report("kept the old file as %s", backupPath)
	}
	return err
}
