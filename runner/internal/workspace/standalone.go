package workspace

import (
	"cmp"
	"fmt"
	"go/parser"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"aoc/runner/internal/gosource"
	"aoc/runner/internal/puzzle"
	"aoc/runner/internal/store"
	"aoc/runner/internal/workspace/config"
)

// StandaloneProgram is a day implemented as a package main that does not call runner.Register.
type StandaloneProgram struct {
	Mains  [2]Main // for each part; both may be the same
	Input  string
	Args   []string // templates for ExpandArgs
	Answer string   // a regular expression
}

// Main is one executable of a standalone program.
type Main struct {
	Path  string // a directory or one Go file
	Dir   string // the working directory
	Input string // the file that it reads; each main may have its own copy
	Part  int    // the part named in Path, or 0
}

// SourceDirectory returns the directory that contains the main's Go files.
func (m Main) SourceDirectory() string {
	if strings.HasSuffix(m.Path, ".go") {
		return path.Dir(m.Path)
	}
	return m.Path
}

// NeedsProcessPerPart reports whether the parts differ in their main or arguments.
func (p *StandaloneProgram) NeedsProcessPerPart() bool {
	return p.Mains[0] != p.Mains[1] || p.HasPartArgument()
}

// HasPartArgument reports whether an argument selects the part.
func (p *StandaloneProgram) HasPartArgument() bool {
	return slices.ContainsFunc(p.Args, config.DependsOnPart)
}

// ExpandArgs returns the arguments for a run of part on the file input.
func (p *StandaloneProgram) ExpandArgs(part int, input string) (args []string) {
	for _, arg := range p.Args {
		args = append(args, strings.ReplaceAll(config.ExpandPart(arg, part), "{input}", input))
	}
	return args
}

// ExpandDate replaces the year and day fields in template.
func ExpandDate(template string, date puzzle.Date) string {
	return strings.NewReplacer(
		"{year}", strconv.Itoa(date.Year), "{yy}", fmt.Sprintf("%02d", date.Year%100),
		"{day}", strconv.Itoa(date.Day), "{dd}", fmt.Sprintf("%02d", date.Day),
	).Replace(template)
}

// ProgramFinder locates the standalone programs of a workspace.
type ProgramFinder struct {
	ws    *Workspace
	cache sync.Map // the result of FindProgram for each date
}

// FindProgram returns the standalone program of date, or nil if the day is registered or has no code.
func (f *ProgramFinder) FindProgram(date puzzle.Date) *StandaloneProgram {
	if cached, ok := f.cache.Load(date); ok {
		return cached.(*StandaloneProgram)
	}
	var p *StandaloneProgram
	switch {
	case f.ws.IsBuiltIn():
	case !store.IsDirectory(f.ws.Path(date.CodeDir())):
		p = f.findConfiguredProgram(date)
	case f.isStandaloneMain(date.CodeDir()):
		p = cmp.Or(f.findConfiguredProgram(date), f.resolveProgram(date, config.Program{Path: date.CodeDir()}))
	case f.ws.ReadCode(date) == nil:
		p = f.findConfiguredProgram(date)
	}
	f.cache.Store(date, p)
	return p
}

// findConfiguredProgram resolves the day's path setting in aoc.yaml or, without
// one, the first entry under programs that matches a main.
func (f *ProgramFinder) findConfiguredProgram(date puzzle.Date) *StandaloneProgram {
	if overrides := f.ws.Config.Days[date].Program; overrides.Path != "" {
		return f.resolveProgram(date, overrides)
	}
	for _, entry := range f.ws.Config.Programs {
		if entry.Year != 0 && entry.Year != date.Year {
			continue
		}
		if p := f.resolveProgram(date, entry); p != nil {
			return p
		}
	}
	return nil
}

// resolveProgram expands entry with the day's overrides. It returns nil if entry.Path matches no main.
func (f *ProgramFinder) resolveProgram(date puzzle.Date, entry config.Program) *StandaloneProgram {
	overrides := f.ws.Config.Days[date].Program
	p := &StandaloneProgram{Mains: f.FindMains(ExpandDate(entry.Path, date)), Answer: cmp.Or(overrides.Answer, entry.Answer)}
	if p.Mains[0].Path == "" {
		return nil
	}
	directory := ExpandDate(cmp.Or(overrides.Dir, entry.Dir), date)
	input := ExpandDate(cmp.Or(overrides.Input, entry.Input, "input.txt"), date)
	for i, main := range p.Mains {
		p.Mains[i].Dir = cmp.Or(directory, main.SourceDirectory())
		p.Mains[i].Input = input
		if !filepath.IsAbs(input) {
			p.Mains[i].Input = path.Join(main.SourceDirectory(), input)
		}
	}
	p.Input = p.Mains[0].Input
	if overrides.Args != nil {
		entry.Args = overrides.Args
	}
	for _, arg := range entry.Args {
		p.Args = append(p.Args, ExpandDate(arg, date))
	}
	return p
}

// FindMains returns the main that pattern matches for each part, with only Path and Part
// set. If one part has no match, it uses the other's main. Path is "" if neither has one.
func (f *ProgramFinder) FindMains(pattern string) [2]Main {
	if !config.DependsOnPart(pattern) {
		main := f.findMain(pattern, 0)
		return [2]Main{main, main}
	}
	first, second := f.findMain(config.ExpandPart(pattern, 1), 1), f.findMain(config.ExpandPart(pattern, 2), 2)
	// With day{dd}{|b}.go the first path names no part, so without a second it may solve both.
	if second.Path == "" && strings.Contains(pattern, "{|") {
		first.Part = 0
	}
	return [2]Main{cmp.Or(first, second), cmp.Or(second, first)}
}

// findMain returns the first standalone main that matches the glob pattern, or the zero Main.
func (f *ProgramFinder) findMain(pattern string, part int) Main {
	paths := []string{path.Clean(pattern)}
	if strings.Contains(pattern, "*") {
		paths, _ = fs.Glob(f.ws.files, paths[0])
	}
	if i := slices.IndexFunc(paths, f.isStandaloneMain); i >= 0 {
		return Main{Path: paths[i], Part: part}
	}
	return Main{}
}

// isStandaloneMain reports whether the Go file or directory name is a package main
// that does not call runner.Register. It skips files without a valid package clause.
func (f *ProgramFinder) isStandaloneMain(name string) bool {
	files := []string{name}
	if !strings.HasSuffix(name, ".go") {
		files = listEntries(f.ws.files, name, isBuildableGoFile)
	}
	isMain := false
	for _, file := range files {
		code, err := fs.ReadFile(f.ws.files, file)
		if err != nil {
			continue
		}
		tree, err := gosource.Parse(code, parser.PackageClauseOnly)
		switch {
		case err != nil:
		case tree.Name.Name != "main" || gosource.CallsRegister(code):
			return false
		default:
			isMain = true
		}
	}
	return isMain
}

// listDates returns the dates that match filter and have a program configured in aoc.yaml.
func (f *ProgramFinder) listDates(filter puzzle.Date) (dates []puzzle.Date) {
	for date, day := range f.ws.Config.Days {
		if day.Program.Path != "" {
			dates = append(dates, date)
		}
	}
	if f.ws.Config.Programs != nil {
		dates = append(dates, puzzle.ListDatesThrough(time.Now().Year()+1)...)
	}
	return slices.DeleteFunc(dates, func(date puzzle.Date) bool { return !filter.Includes(date) || f.FindProgram(date) == nil })
}

// findDate returns the common day or year of the programs whose input is name, or
// whose code contains or is contained in name. Otherwise it returns the zero Date.
func (f *ProgramFinder) findDate(name string) puzzle.Date {
	if name == "." {
		return puzzle.Date{}
	}
	overlaps := func(code string) bool {
		return strings.HasPrefix(name+"/", code+"/") || strings.HasPrefix(code+"/", name+"/")
	}
	dates := slices.DeleteFunc(f.listDates(puzzle.Date{}), func(date puzzle.Date) bool {
		return name != f.FindProgram(date).Input && !slices.ContainsFunc(f.ws.ListCodePaths(date), overlaps)
	})
	if len(dates) == 0 {
		return puzzle.Date{}
	}
	switch first, last := slices.MinFunc(dates, puzzle.Date.Compare), slices.MaxFunc(dates, puzzle.Date.Compare); {
	case first == last:
		return first
	case first.Year == last.Year:
		return puzzle.Date{Year: first.Year}
	}
	return puzzle.Date{}
}
