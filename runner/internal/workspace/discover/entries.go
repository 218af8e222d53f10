package discover

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"aoc/runner/internal/puzzle"
	"aoc/runner/internal/workspace"
	"aoc/runner/internal/workspace/config"
)

// noProgram is the path setting that disables a day which an entry would match.
const noProgram = "none"

// builtInEntry implicitly follows the entries in aoc.yaml.
var builtInEntry = config.Program{Path: "days/{year}/{dd}", Input: "input.txt"}

// match classifies how an entry applies to a day.
type match int

const (
	noMatch       match = iota // the entry's path does not exist
	wrongMains                 // the path selects other mains
	wrongSettings              // the path selects the day's mains, but settings differ
	exactMatch
)

// savedLines estimates the lines of aoc.yaml that each kind of match saves.
var savedLines = map[match]int{wrongMains: -1, wrongSettings: 2, exactMatch: 3}

// candidate is a possible entry under programs.
type candidate struct {
	config.Program
	matches []match // for each day
}

// planner chooses entries. It resolves their paths through the workspace, so that
// they select the same mains when aoc.yaml is loaded.
type planner struct {
	ws        *workspace.Workspace
	days      []*day
	mainPaths map[pathKey][2]string
}

type pathKey struct {
	path string
	date puzzle.Date
}

func (p *planner) newCandidate(entry config.Program) candidate {
	c := candidate{Program: entry}
	for _, d := range p.days {
		c.matches = append(c.matches, p.matchEntry(entry, d))
	}
	return c
}

func (p *planner) matchEntry(entry config.Program, d *day) match {
	if entry.Year != 0 && entry.Year != d.Year {
		return noMatch
	}
	key := pathKey{workspace.ExpandDate(entry.Path, d.Date), d.Date}
	mains, isCached := p.mainPaths[key]
	if !isCached {
		found := p.ws.Standalone.FindMains(key.path)
		mains = [2]string{found[0].Path, found[1].Path}
		p.mainPaths[key] = mains
	}
	switch {
	case mains[0] == "":
		return noMatch
	case mains != d.getMainPaths() || d.err != nil:
		return wrongMains
	}
	if overrides := d.getOverrides(entry); overrides.Dir != "" || overrides.Input != "" || overrides.Args != nil {
		return wrongSettings
	}
	return exactMatch
}

// listCandidates returns the entries derived from the days, those for all years first.
func (p *planner) listCandidates() (all []candidate) {
	seen := map[string]bool{}
	for _, forOneYear := range []bool{false, true} {
		for _, d := range p.days {
			for _, entry := range d.listEntries(forOneYear) {
				if key := fmt.Sprint(entry); !seen[key] {
					seen[key] = true
					all = append(all, p.newCandidate(entry))
				}
			}
		}
	}
	return all
}

// listEntries returns the entries that match the day exactly.
func (d *day) listEntries(forOneYear bool) (entries []config.Program) {
	if d.err != nil {
		return nil
	}
	template, year := d.template, 0
	if forOneYear || !strings.Contains(template, "{y") {
		year = d.Year
		template = strings.NewReplacer("{year}", strconv.Itoa(year), "{yy}", strconv.Itoa(year%100)).Replace(template)
	}
	inputs := expandEitherDay(insertDateFields(d.input, d.Date))
	if d.mayShareInputName() {
		inputs = slices.Compact(slices.Insert(inputs, 0, d.input))
	}
	for _, path := range expandEitherDay(template) {
		for _, dir := range expandEitherDay(insertDateFields(d.dir, d.Date)) {
			for _, input := range inputs {
				entries = append(entries, config.Program{Path: path, Year: year, Dir: dir, Input: input, Args: d.args})
			}
		}
	}
	return entries
}

// mayShareInputName reports whether other days may use the same input name,
// since the 1 in input1.txt need not be the day.
func (d *day) mayShareInputName() bool {
	return d.mains[0].dayDirectory != "" && !strings.Contains(d.input, "/") && d.Day <= 2
}

// chooseEntries is greedy: each iteration prepends or appends the entry that saves the most lines.
func (p *planner) chooseEntries() (list []candidate) {
	all, builtIn := p.listCandidates(), p.newCandidate(builtInEntry)
	for {
		listed := make([]match, len(p.days))
		for i := range p.days {
			_, listed[i] = findFirstMatch(list, i)
		}
		bestGain, best, bestIndex := 1, candidate{}, 0
		for _, c := range all {
			for _, index := range []int{len(list), 0} {
				if gain := c.computeGain(listed, builtIn.matches, index == 0); gain > bestGain {
					bestGain, best, bestIndex = gain, c, index
				}
			}
		}
		if best.matches == nil {
			return append(list, builtIn)
		}
		list = slices.Insert(list, bestIndex, best)
	}
}

// computeGain returns the lines saved by adding c to a list with the matches listed, minus its own line.
func (c candidate) computeGain(listed, builtIn []match, atTop bool) (gain int) {
	for i, match := range c.matches {
		switch {
		case match == noMatch:
		case listed[i] == noMatch:
			gain += savedLines[match] - savedLines[builtIn[i]]
		case atTop:
			gain += savedLines[match] - savedLines[listed[i]]
		}
	}
	return gain - 1
}

// findFirstMatch returns the first entry of list whose path exists for the day at
// dayIndex, and how it matches.
func findFirstMatch(list []candidate, dayIndex int) (config.Program, match) {
	for _, c := range list {
		if c.matches[dayIndex] != noMatch {
			return c.Program, c.matches[dayIndex]
		}
	}
	return config.Program{}, noMatch
}

// planEntries returns the entries for days, and the settings of the days that no entry matches exactly.
func planEntries(ws *workspace.Workspace, days []*day) (entries []config.Program, exceptions map[puzzle.Date]config.Program) {
	p := &planner{ws, days, map[pathKey][2]string{}}
	list := p.chooseEntries()
	exceptions = map[puzzle.Date]config.Program{}
	used := map[string]bool{}
	for i, d := range days {
		switch entry, match := findFirstMatch(list, i); {
		case d.err != nil && match == noMatch:
		case d.err != nil:
			exceptions[d.Date] = config.Program{Path: noProgram}
		case match == noMatch || match == wrongMains:
			overrides := d.getOverrides(config.Program{})
			overrides.Path = d.getExplicitPath()
			exceptions[d.Date] = overrides
		default:
			used[fmt.Sprint(entry)] = true
			if match == wrongSettings {
				exceptions[d.Date] = d.getOverrides(entry)
			}
		}
	}
	for _, c := range list[:len(list)-1] {
		if used[fmt.Sprint(c.Program)] {
			entries = append(entries, c.Program)
		}
	}
	return entries, exceptions
}

// getExplicitPath returns a path setting that matches only the day's mains.
func (d *day) getExplicitPath() string {
	if d.mains[0] == d.mains[1] && d.mains[0].part != 2 {
		return d.mains[0].path
	}
	if d.mains[0] == d.mains[1] {
		return workspace.ExpandDate(expandEitherDay(d.template)[0], d.Date)
	}
	return mergeTemplates(d.mains[0].path, d.mains[1].path)
}
