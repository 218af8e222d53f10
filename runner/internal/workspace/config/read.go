package config

import (
	"fmt"
	"iter"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/dustin/go-humanize"
	"gopkg.in/yaml.v3"

	"aoc/runner/internal/puzzle"
	"aoc/runner/internal/spelling"
)

// reader converts the YAML tree into a File. It keeps its first error, after which
// every mapping reads as empty.
type reader struct {
	*source
	err error
}

func (r *reader) reportError(n *yaml.Node, format string, args ...any) {
	if r.err == nil {
		r.err = &Error{n.Line, fmt.Sprintf(format, args...)}
	}
}

func (r *reader) readFile(root *yaml.Node) *File {
	f := &File{Days: map[puzzle.Date]Day{}}
	// Check the version first, since a newer format may have unknown keys.
	for key, value := range iteratePairs(root) {
		if key.Value == "version" && value.Value != strconv.Itoa(version) {
			r.reportError(value, "this aoc reads version %d, not %q: correct the line, or upgrade aoc", version, value.Value)
		}
	}
	for key, value := range r.readEntries(root, "version", "timeout", "memory", "inputs", "programs", "days") {
		switch key.Value {
		case "days":
			r.readDays(value, f.Days)
		case "inputs":
			f.Inputs = r.readInputsDirectory(key, value)
		case "programs":
			f.Programs = r.readPrograms(value)
		}
		r.readLimit(key, value, &f.Limits)
	}
	return f
}

func (r *reader) readInputsDirectory(key, value *yaml.Node) string {
	dir := r.readText(key, value)
	switch {
	case dir == "" || value.Tag == "!!null":
		r.reportError(key, "inputs is empty: name a directory, such as ../aoc-inputs, or remove the key")
	case dir[0] == '~' && !strings.HasPrefix(filepath.ToSlash(dir), "~/"):
		r.reportError(value, "inputs: only ~/ expands to a home directory: write %s in full", dir)
	case anyField.MatchString(dir):
		r.reportError(value, "inputs takes no fields: name the directory that contains YYYY/DD")
	}
	return dir
}

func (r *reader) readDays(n *yaml.Node, days map[puzzle.Date]Day) {
	for key, value := range r.readEntries(n) {
		date, err := puzzle.Parse(key.Value)
		if err != nil || date.Day == 0 {
			r.reportError(key, "%q is not a day: write YEAR/DAY, such as 2022/14", key.Value)
		}
		if _, isDuplicate := days[date]; isDuplicate {
			r.reportError(key, "%s is the day %v a second time: merge the two entries", key.Value, date)
		}
		days[date] = r.readDay(value)
	}
}

var dayKeys = append([]string{"timeout", "memory", "cases"}, programKeys...)

func (r *reader) readDay(n *yaml.Node) (day Day) {
	for key, value := range r.readEntries(n, dayKeys...) {
		if key.Value == "cases" {
			for name, value := range r.readEntries(value) {
				day.Cases = append(day.Cases, r.readCase(name.Value, value))
			}
		}
		r.readLimit(key, value, &day.Limits)
		r.readProgramSetting(key, value, &day.Program)
	}
	return day
}

func (r *reader) readCase(name string, n *yaml.Node) Case {
	c := Case{Name: name}
	for key, value := range r.readEntries(n, "part1", "part2", "text", "params", "guess", "hash") {
		switch key.Value {
		case "text":
			c.Inline, c.Text = true, r.readText(key, value)
		case "hash":
			c.Hash = r.readText(key, value)
		case "params":
			c.Params = map[string]string{}
			for key, value := range r.readEntries(value) {
				c.Params[key.Value] = r.readText(key, value)
			}
		case "guess":
			for key, value := range r.readEntries(value, "part1", "part2", "example") {
				r.readGuess(key, value, &c)
			}
		default:
			r.readAnswer(key, value, &c.Answers)
		}
	}
	return c
}

func (r *reader) readGuess(key, value *yaml.Node, c *Case) {
	if key.Value != "example" {
		r.readAnswer(key, value, &c.Guess)
		return
	}
	c.Unconfirmed = true
	if r.readText(key, value) != "true" {
		r.reportError(value, "example can only be true: remove it if the example is right")
	}
}

var partKeys = []string{"part1", "part2"}

func (r *reader) readAnswer(key, value *yaml.Node, answers *Answers) {
	answer := strings.Trim(r.readText(key, value), "\n")
	if answer == "" {
		r.reportError(key, "%s is empty: write the answer, or remove the key", key.Value)
	}
	answers[slices.Index(partKeys, key.Value)] = answer
}

// readLimit stores the entry in limits if key is timeout or memory.
func (r *reader) readLimit(key, value *yaml.Node, limits *Limits) {
	var err error
	switch key.Value {
	case "timeout":
		limits.Timeout, err = ParseTimeout(r.readText(key, value))
		if err != nil {
			r.reportError(value, "timeout: %v", err)
		}
	case "memory":
		// A size too small to start a Go program indicates a missing unit.
		limits.Memory, err = humanize.ParseBytes(r.readText(key, value))
		if err != nil || limits.Memory < 16<<20 {
			r.reportError(value, "memory: %q is not a size of 16MiB or more, such as 8GiB", value.Value)
		}
	}
}

// ParseTimeout parses a positive duration with a unit.
func ParseTimeout(text string) (time.Duration, error) {
	d, err := time.ParseDuration(text)
	if err != nil || d <= 0 {
		return 0, fmt.Errorf("%q is not a valid duration: write a number and its unit, such as 30s or 2m", text)
	}
	return d, nil
}

// readEntries yields the keys and values of the mapping n. It rejects keys
// outside allowedKeys, unless that is nil.
func (r *reader) readEntries(n *yaml.Node, allowedKeys ...string) iter.Seq2[*yaml.Node, *yaml.Node] {
	return func(yield func(key, value *yaml.Node) bool) {
		r.checkNodeSyntax(n)
		if n.Kind != yaml.MappingNode && !isBlank(n) {
			example := ""
			if allowedKeys != nil {
				example = ", such as " + allowedKeys[0] + ": ..."
			}
			r.reportError(n, "expected keys and values here%s", example)
		}
		seen := make(map[string]bool, len(n.Content)/2)
		for i := 0; i < len(n.Content) && r.err == nil; i += 2 {
			key, value := n.Content[i], n.Content[i+1]
			r.checkNodeSyntax(key)
			switch {
			case key.Kind != yaml.ScalarNode:
				r.reportError(key, "a key must be plain text")
			case n.Style&yaml.FlowStyle != 0 && isBlank(value) && !r.hasColon(key):
				r.reportMissingColon(key, n.Content[:i])
			case seen[key.Value]:
				r.reportError(key, "%q is a duplicate key", key.Value)
			case allowedKeys != nil && !slices.Contains(allowedKeys, key.Value):
				r.reportUnknownKey(key, allowedKeys)
			}
			seen[key.Value] = true
			if r.err == nil && !yield(key, value) {
				return
			}
		}
	}
}

func (r *reader) reportUnknownKey(key *yaml.Node, allowedKeys []string) {
	valid := strings.Join(allowedKeys, ", ")
	if suggestion := spelling.Suggest(key.Value, allowedKeys); suggestion != "" {
		r.reportError(key, "unknown key %q: did you mean %q? Valid here: %s", key.Value, suggestion, valid)
		return
	}
	r.reportError(key, "unknown key %q. Valid here: %s", key.Value, valid)
}

// iteratePairs yields the keys and values of n without validation, or nothing if n is not a mapping.
func iteratePairs(n *yaml.Node) iter.Seq2[*yaml.Node, *yaml.Node] {
	return func(yield func(key, value *yaml.Node) bool) {
		for i := 0; n.Kind == yaml.MappingNode && i < len(n.Content); i += 2 {
			if !yield(n.Content[i], n.Content[i+1]) {
				return
			}
		}
	}
}

// reportMissingColon reports a key without a colon in a flow mapping, after the nodes in before.
func (r *reader) reportMissingColon(key *yaml.Node, before []*yaml.Node) {
	if len(before) == 0 || strings.Contains(key.Value, ":") {
		r.reportError(key, "%q is not a key and a value: write key: value, with a space after the colon", key.Value)
		return
	}
	r.reportError(key, `a comma ends a value between braces: put the value in quotes, as in "%s,%s"`, before[len(before)-1].Value, key.Value)
}

var programKeys = []string{"path", "dir", "input", "args", "answer"}

func (r *reader) readPrograms(n *yaml.Node) (programs []Program) {
	for _, item := range r.readItems(n, `- path: "{year}/day{dd}"`) {
		var p Program
		for key, value := range r.readEntries(item, append(slices.Clip(programKeys), "year")...) {
			r.readProgramSetting(key, value, &p)
		}
		containsField := func(fields ...string) bool {
			return slices.ContainsFunc(fields, func(field string) bool { return strings.Contains(p.Path, field) })
		}
		switch {
		case !containsField("{day}", "{dd}"):
			r.reportError(item, `a program needs a path with {day} or {dd}, such as "{year}/day{dd}"`)
		case containsField("{year}", "{yy}") == (p.Year != 0):
			r.reportError(item, "a program needs either {year} in its path, or the key year")
		}
		programs = append(programs, p)
	}
	return programs
}

// readProgramSetting stores the entry in p if key is a program setting.
func (r *reader) readProgramSetting(key, value *yaml.Node, p *Program) {
	switch key.Value {
	case "path":
		p.Path = r.readTemplate(key, value, pathFields)
	case "dir":
		p.Dir = r.readTemplate(key, value, dateFields)
	case "input":
		p.Input = r.readTemplate(key, value, dateFields)
	case "args":
		p.Args = []string{}
		for _, arg := range r.readItems(value, `["-part", "{part}"]`) {
			p.Args = append(p.Args, r.readTemplate(key, arg, argFields))
		}
	case "answer":
		p.Answer = r.readText(key, value)
		if _, err := regexp.Compile(p.Answer); err != nil {
			r.reportError(value, "answer: %v", err)
		}
	case "year":
		p.Year, _ = strconv.Atoi(r.readText(key, value))
		if p.Year < 1000 || p.Year > 9999 {
			r.reportError(value, "year: %q is not a year: write it in full, such as 2022", value.Value)
		}
	}
}

func (r *reader) readItems(n *yaml.Node, example string) []*yaml.Node {
	r.checkNodeSyntax(n)
	if n.Kind != yaml.SequenceNode && !isBlank(n) {
		r.reportError(n, "expected a list here, such as %s", example)
		return nil
	}
	return n.Content
}

// readTemplate reads a string, and rejects template fields other than fields.
func (r *reader) readTemplate(key, value *yaml.Node, fields []string) string {
	text := r.readText(key, value)
	for _, field := range anyField.FindAllString(text, -1) {
		if !slices.Contains(fields, field) {
			r.reportError(value, "%s: there is no field %s here, only %s", key.Value, field, strings.Join(fields, " "))
		}
	}
	return text
}
