package workspace

import (
	"cmp"
	"io/fs"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"aoc/runner/internal/git"
	"aoc/runner/internal/puzzle"
	"aoc/runner/internal/store"
	"aoc/runner/internal/workspace/config"
)

// Day is a puzzle with its limits, its program and its cases.
type Day struct {
	puzzle.Date
	config.Limits
	Root       string // of the workspace
	HasCode    bool
	Standalone *StandaloneProgram // nil if the day is registered
	Cases      []Case             // examples first
	Warnings   []Warning

	// These describe all examples, including those that LoadDay did not select.
	FirstExample string
	HasExample   [2]bool // for each part
}

// LoadDay returns the day with the cases that isSelected accepts. It reads their
// inputs now, so that all results refer to the files at one point in time.
func (w *Workspace) LoadDay(date puzzle.Date, isSelected func(Case) bool) Day {
	settings := w.Config.Days[date]
	cases, warnings := w.Cases.listCases(date)
	day := Day{Date: date, Root: w.Root, HasCode: w.HasCode(date), Standalone: w.Standalone.FindProgram(date), Warnings: warnings}
	day.Timeout = cmp.Or(settings.Timeout, w.Config.Timeout)
	day.Memory = cmp.Or(settings.Memory, w.Config.Memory)
	if day.Standalone == nil && day.HasCode && !w.IsBuiltIn() {
		if p := w.Standalone.findConfiguredProgram(date); p != nil {
			day.Warnings = append(day.Warnings, NewWarning(date, "%s is run instead of the standalone program %s", date.CodeDir(), p.Mains[0].Path))
		}
	}
	for _, c := range cases {
		if !c.IsPuzzleInput {
			day.FirstExample = cmp.Or(day.FirstExample, c.Name)
			day.HasExample = [2]bool{day.HasExample[0] || c.AppliesToPart(1), day.HasExample[1] || c.AppliesToPart(2)}
		}
		if !isSelected(c) {
			continue
		}
		w.Cases.readInput(&c)
		attempts, err := w.Private.ReadAttempts(date, c.Name)
		if err != nil {
			day.Warnings = append(day.Warnings, NewWarning(date, "%v", err))
		}
		c.applyAttempts(attempts)
		day.Cases = append(day.Cases, c)
	}
	return day
}

// ListDates returns the sorted dates that match filter and have code or recorded answers.
func (w *Workspace) ListDates(filter puzzle.Date) []puzzle.Date {
	dates := slices.Clone(w.builtInDates)
	if filter.Day == 0 {
		dates = slices.Concat(dates, w.listDirectoryDates("days", filter), w.Standalone.listDates(filter))
	} else if w.HasCode(filter) {
		dates = append(dates, filter)
	}
	for date, day := range w.Config.Days {
		if slices.ContainsFunc(day.Cases, func(c config.Case) bool { return c.Answers.Count() > 0 }) {
			dates = append(dates, date)
		}
	}
	dates = slices.DeleteFunc(dates, func(d puzzle.Date) bool { return !filter.Includes(d) })
	slices.SortFunc(dates, puzzle.Date.Compare)
	return slices.Compact(dates)
}

// listDirectoryDates returns the dates that match filter and have a directory root/YYYY/DD.
func (w *Workspace) listDirectoryDates(root string, filter puzzle.Date) (dates []puzzle.Date) {
	for _, name := range w.listYearEntries(root, filter.Year) {
		if date, err := puzzle.Parse(name); err == nil && name == date.String() && filter.Includes(date) {
			dates = append(dates, date)
		}
	}
	return dates
}

// listYearEntries returns A/B for each directory root/A/B in which A ends with year, or year is 0.
func (w *Workspace) listYearEntries(root string, year int) (names []string) {
	for _, yearDirectory := range listEntries(w.files, root, isDirectoryOrLink) {
		if year != 0 && !strings.HasSuffix(yearDirectory, strconv.Itoa(year)) {
			continue
		}
		for _, dayDirectory := range listEntries(w.files, yearDirectory, isDirectoryOrLink) {
			names = append(names, path.Base(yearDirectory)+"/"+path.Base(dayDirectory))
		}
	}
	return names
}

// ListYearDirectories returns the subdirectories of days/.
func (w *Workspace) ListYearDirectories() []string {
	return listEntries(w.files, "days", isDirectoryOrLink)
}

// HasCode reports whether the day has a directory in days/, or a standalone program.
func (w *Workspace) HasCode(date puzzle.Date) bool {
	if w.IsBuiltIn() {
		return slices.Contains(w.builtInDates, date)
	}
	return store.IsDirectory(w.Path(date.CodeDir())) || w.Standalone.FindProgram(date) != nil
}

// ReadCode returns the content of the non-test Go files in the day's directory.
func (w *Workspace) ReadCode(date puzzle.Date) (files [][]byte) {
	for _, name := range listEntries(w.files, date.CodeDir(), isBuildableGoFile) {
		if code, err := fs.ReadFile(w.files, name); err == nil {
			files = append(files, code)
		}
	}
	return files
}

// ListCodePaths returns the directories or single files that contain the day's code.
func (w *Workspace) ListCodePaths(date puzzle.Date) []string {
	if p := w.Standalone.FindProgram(date); p != nil {
		return slices.Compact([]string{p.Mains[0].Path, p.Mains[1].Path})
	}
	return []string{date.CodeDir()}
}

// ListCodeDirectories returns the absolute paths of the directories that contain the day's code.
func (w *Workspace) ListCodeDirectories(date puzzle.Date) (directories []string) {
	for _, name := range w.ListCodePaths(date) {
		directories = append(directories, w.Path(Main{Path: name}.SourceDirectory()))
	}
	return slices.Compact(directories)
}

// FindDate returns the year or day that the absolute path file belongs to, or the zero Date.
func (w *Workspace) FindDate(file string) puzzle.Date {
	// The inputs directory is checked first, since another root may contain it.
	for _, root := range slices.Backward(append([]string{"days"}, w.Cases.ListRoots()...)) {
		if relative, err := filepath.Rel(w.Path(root), file); err == nil && relative != "." && filepath.IsLocal(relative) {
			segments := strings.Split(filepath.ToSlash(relative), "/")
			date, _ := puzzle.Parse(strings.Join(segments[:min(2, len(segments))], "/"))
			return date
		}
	}
	return w.Standalone.findDate(git.GetRelativeName(w.Root, file))
}

// FindLastEdited returns the one of dates whose code or cases were modified last.
// It skips days without code, and prefers the later element in a tie.
func (w *Workspace) FindLastEdited(dates []puzzle.Date) (last puzzle.Date, ok bool) {
	modTimes := make([]time.Time, len(dates))
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i, date := range dates {
		group.Go(func() error {
			if codeTimes := w.listModTimes(w.ListCodePaths(date)...); codeTimes != nil {
				modTimes[i] = slices.MaxFunc(append(codeTimes, w.listModTimes(w.Cases.ListDirectories(date)...)...), time.Time.Compare)
			}
			return nil
		})
	}
	_ = group.Wait()
	var newest time.Time
	for i, modTime := range slices.Backward(modTimes) {
		if modTime.After(newest) {
			last, newest, ok = dates[i], modTime, true
		}
	}
	return last, ok
}

// listModTimes returns the modification times of the code and case files at or below names.
func (w *Workspace) listModTimes(names ...string) (modTimes []time.Time) {
	for _, name := range names {
		_ = fs.WalkDir(w.files, name, func(file string, entry fs.DirEntry, err error) error {
			if err == nil && !entry.IsDir() && IsCodeOrCaseFile(file) {
				if info, err := entry.Info(); err == nil {
					modTimes = append(modTimes, info.ModTime())
				}
			}
			return nil // skips an unreadable path
		})
	}
	return modTimes
}
