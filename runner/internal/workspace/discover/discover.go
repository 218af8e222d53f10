// Package discover infers the location and settings of a repository's standalone
// programs from its paths and syntax trees. It runs no code and writes no file.
//
// It reads the file tree, parses a date from the path of each main, finds the input
// that each main reads, and chooses a minimal list of aoc.yaml entries for them.
package discover

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"aoc/runner/internal/gosource"
	"aoc/runner/internal/puzzle"
	"aoc/runner/internal/workspace"
	"aoc/runner/internal/workspace/config"
)

// Archive describes the code in a workspace that aoc.yaml does not configure yet.
type Archive struct {
	Entries    []config.Program               // to append to programs
	Exceptions map[puzzle.Date]config.Program // per-day settings
	Dates      []puzzle.Date                  // of the programs that were found, in order

	Inputs []string // the programs' input paths, relative to the root

	Warnings []Warning // about programs that were found
	Unmapped []Warning // about code that will not be run

	Libraries []string // the directories and files of days that have no main and are not registered

	HasPrograms      bool // including those already configured
	LacksYear        bool // some code is unmapped because its path has no year
	HasRegisteredDay bool // some day in days/ needs the runner package
}

// Warning describes a problem with one directory or file.
type Warning struct {
	Path   string
	Reason string // a predicate whose subject is Path
}

// Find returns the standalone programs that aoc.yaml does not configure yet.
// A non-zero year applies to the programs whose paths contain none.
func Find(ws *workspace.Workspace, year int) *Archive {
	t := readTree(os.DirFS(ws.Root))
	executables := t.listExecutables()
	a := &Archive{HasRegisteredDay: t.hasRegisteredDay()}
	byDate := a.groupNewExecutables(ws, t, executables, year)
	var days []*day
	for _, date := range slices.SortedFunc(maps.Keys(byDate), puzzle.Date.Compare) {
		d := t.analyzeDay(byDate[date])
		days = append(days, d)
		a.addDay(d, byDate[date])
	}
	a.Libraries = t.listLibraries(ws, executables, year)
	assignInputPaths(days)
	a.Entries, a.Exceptions = planEntries(ws, days)
	for _, d := range days {
		if d.err == nil {
			a.Inputs = append(a.Inputs, d.listInputPaths()...)
		}
	}
	return a
}

// groupNewExecutables sets each executable's year, and groups the unconfigured ones
// by date. It adds those without a valid date to a.Unmapped.
func (a *Archive) groupNewExecutables(ws *workspace.Workspace, t *tree, executables []*executable, year int) map[puzzle.Date][]*executable {
	byDate := map[puzzle.Date][]*executable{}
	configured := findConfiguredPaths(ws)
	for _, e := range executables {
		e.Year = cmp.Or(e.Year, year, t.getDefaultYear(ws, e.getDirectory()))
		switch {
		case configured[e.path]:
			a.HasPrograms = true
		case isConfigured(ws, e.Date):
		case e.Year == 0:
			a.LacksYear = true
			a.Unmapped = append(a.Unmapped, Warning{e.path, "has no year in its path: run aoc init --year YEAR"})
		case e.Validate() != nil || e.Year > time.Now().Year():
			a.Unmapped = append(a.Unmapped, Warning{e.path, "has no valid puzzle date in its path"})
		default:
			byDate[e.Date] = append(byDate[e.Date], e)
		}
	}
	return byDate
}

// listLibraries returns the directory, or else the file, of each day that has Go code but no main.
func (t *tree) listLibraries(ws *workspace.Workspace, executables []*executable, year int) (paths []string) {
	for _, file := range t.code {
		if t.isRegisteredDay(path.Dir(file)) {
			continue
		}
		if tested := strings.Replace(file, "_test.go", ".go", 1); t.exists(tested) {
			file = tested
		}
		p, isDay := parsePath(file)
		p.Year = cmp.Or(p.Year, year, t.getDefaultYear(ws, path.Dir(file)))
		isMainOfDay := func(e *executable) bool { return e.Day == p.Day && (p.Year == 0 || e.Year == p.Year) }
		if isDay && !slices.ContainsFunc(executables, isMainOfDay) && !isConfigured(ws, p.Date) {
			paths = append(paths, cmp.Or(p.dayDirectory, file))
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(paths)))
}

func (a *Archive) addDay(d *day, all []*executable) {
	a.HasPrograms = true
	if d.err != nil {
		a.Unmapped = append(a.Unmapped, Warning{d.mains[0].path, d.err.Error()})
		return
	}
	a.Dates = append(a.Dates, d.Date)
	for _, reason := range d.warnings {
		a.Warnings = append(a.Warnings, Warning{d.mains[0].path, reason})
	}
	for _, e := range all {
		if !slices.Contains(d.mains[:], e) {
			a.Unmapped = append(a.Unmapped, Warning{e.path, "is an additional main of a day that has another"})
		}
	}
}

// findConfiguredPaths returns the set of mains that the workspace already runs. It is
// empty before the first init, so that the mains in days/ also get their settings.
func findConfiguredPaths(ws *workspace.Workspace) map[string]bool {
	configured := map[string]bool{}
	for _, date := range ws.ListDates(puzzle.Date{}) {
		if p := ws.Standalone.FindProgram(date); p != nil && !ws.Config.IsNew() {
			configured[p.Mains[0].Path], configured[p.Mains[1].Path] = true, true
		}
	}
	return configured
}

// isConfigured reports whether the day is registered or configured in aoc.yaml.
func isConfigured(ws *workspace.Workspace, date puzzle.Date) bool {
	if ws.Standalone.FindProgram(date) != nil {
		return !ws.Config.IsNew()
	}
	return ws.Config.Days[date].Program.Path != "" || slices.ContainsFunc(ws.ReadCode(date), gosource.CallsRegister)
}

func (t *tree) hasRegisteredDay() bool {
	return slices.ContainsFunc(slices.Collect(maps.Keys(t.directories)), t.isRegisteredDay)
}

func (t *tree) isRegisteredDay(directory string) bool {
	return strings.HasPrefix(directory, "days/") && slices.ContainsFunc(t.directories[directory], func(s *source) bool { return s.registers })
}

// getDefaultYear returns the year in the name of the directory's module or else of the workspace, or 0.
func (t *tree) getDefaultYear(ws *workspace.Workspace, directory string) int {
	return cmp.Or(findYearInName(t.modules[t.findModuleDirectory(directory)]), findYearInName(ws.Root))
}

// findYearInName searches only the last segment of name, since an earlier one may be a user such as anna2019.
func findYearInName(name string) int {
	year, _ := findYear(filepath.Base(name), fullYear, shortYear)
	return year
}

// day is the standalone program of one puzzle, with its inferred settings.
type day struct {
	puzzle.Date
	mains    [2]*executable
	template string // of the mains' paths

	dir   string // the working directory; "" for each main's directory
	input string // relative to the first main's directory; "" until assigned
	args  []string

	warnings []string
	err      error // the reason that the day cannot run
}

func (d *day) getMainPaths() [2]string { return [2]string{d.mains[0].path, d.mains[1].path} }

// listInputPaths returns the puzzle input's path for each main directory.
func (d *day) listInputPaths() []string {
	if path.IsAbs(d.input) {
		return nil
	}
	return slices.Compact([]string{path.Join(d.mains[0].getDirectory(), d.input), path.Join(d.mains[1].getDirectory(), d.input)})
}

// analyzeDay chooses a day's mains from all its executables, and infers their settings.
func (t *tree) analyzeDay(all []*executable) *day {
	d := &day{Date: all[0].Date}
	d.mains, d.template = chooseMains(all)
	if d.template == "" {
		d.mains = [2]*executable{all[0], all[0]}
		d.err = errors.New("is one of several mains for its day")
		return d
	}
	s := t.scanMain(d.mains[0])
	in, err := t.findInput(d.mains[0], s)
	args := s.listArguments(in.option)
	if err == nil && d.mains[0] != d.mains[1] {
		args, err = t.mergePartArguments(d, in, args)
	}
	d.args, d.err = args, err
	if in.dir != d.mains[0].getDirectory() {
		d.dir = in.dir
	}
	if in.file == "" {
		in.file = t.findInputOnDisk(d.mains[0], in.undetected)
	}
	if in.file != "" {
		d.input = getRelativePath(d.mains[0].getDirectory(), in.file)
	}
	if slices.ContainsFunc(slices.Concat(d.mains[0].files, d.mains[1].files), func(s *source) bool { return s.isPartial }) {
		d.addWarning("has syntax that init cannot parse: check its input, args and answer settings")
	}
	if in.undetected {
		d.addWarning("reads no input that init can detect")
	}
	if s.hasFlag("Int", "Int64", "Uint", "Uint64") {
		d.addWarning("has flags whose defaults may be for the example: set args")
	}
	return d
}

func (d *day) addWarning(reason string) { d.warnings = append(d.warnings, reason) }

// mergePartArguments analyzes the main of part 2, and returns the arguments for
// both parts. first and firstArgs describe the main of part 1.
func (t *tree) mergePartArguments(d *day, first input, firstArgs []string) ([]string, error) {
	s := t.scanMain(d.mains[1])
	second, err := t.findInput(d.mains[1], s)
	switch {
	case err != nil:
		return nil, fmt.Errorf("has a part 2 that %w", err)
	case path.Base(second.file) != path.Base(first.file) && second.file != "" && first.file != "":
		d.addWarning("reads another file in part 2 than in part 1")
	}
	if slices.Equal(s.listArguments(second.option), firstArgs) {
		return firstArgs, nil
	}
	// An unknown flag would make one main fail, so both keep their defaults.
	d.addWarning("takes other arguments in part 2 than in part 1, and gets none")
	return nil, nil
}

// assignInputPaths sets each empty input to the most common path in the day's layout,
// or else to input.txt in the day's directory or in its fixture directory.
func assignInputPaths(days []*day) {
	assignCommonInputs(days)
	for _, d := range days {
		if d.input != "" {
			continue
		}
		d.input = "input.txt"
		if e := d.mains[0]; e.dayDirectory == "" {
			d.input = getRelativePath(e.getDirectory(), d.FixtureDir()+"/input.txt")
		} else if d.mains[1].getDirectory() != e.getDirectory() {
			d.input = getRelativePath(e.getDirectory(), e.dayDirectory+"/input.txt")
		}
	}
}

// assignCommonInputs sets each empty input to the most common one among days with the same layout.
func assignCommonInputs(days []*day) {
	type usage struct{ layout, input string }
	counts, mostCommon := map[usage]int{}, map[string]string{}
	layout := func(d *day) string {
		return strings.NewReplacer("{dd}", eitherDay, "{day}", eitherDay).Replace(d.template)
	}
	for _, d := range days {
		if d.input == "" || d.err != nil || d.dir == d.FixtureDir() {
			continue
		}
		for _, input := range expandEitherDay(insertDateFields(d.input, d.Date)) {
			current, leader := usage{layout(d), input}, usage{layout(d), mostCommon[layout(d)]}
			counts[current]++
			if counts[current] > counts[leader] {
				mostCommon[current.layout] = input
			}
		}
	}
	for _, d := range days {
		input := workspace.ExpandDate(mostCommon[layout(d)], d.Date)
		if d.input == "" && input != "" && d.mains[0].ownsFile(path.Join(d.mains[0].getDirectory(), input)) {
			d.input = input
		}
	}
}

// expandEitherDay returns template with eitherDay replaced by {dd}, and by {day}.
func expandEitherDay(template string) []string {
	return slices.Compact([]string{strings.ReplaceAll(template, eitherDay, "{dd}"), strings.ReplaceAll(template, eitherDay, "{day}")})
}

// getOverrides returns the settings in which the day differs from entry.
func (d *day) getOverrides(entry config.Program) (overrides config.Program) {
	if workspace.ExpandDate(entry.Dir, d.Date) != d.dir {
		overrides.Dir = cmp.Or(d.dir, d.mains[0].getDirectory())
	}
	if workspace.ExpandDate(cmp.Or(entry.Input, "input.txt"), d.Date) != d.input {
		overrides.Input = d.input
	}
	if !slices.Equal(entry.Args, d.args) {
		overrides.Args = append([]string{}, d.args...)
	}
	return overrides
}
