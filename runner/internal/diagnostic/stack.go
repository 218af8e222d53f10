package diagnostic

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// framePattern matches a function and its location, in a stack trace or a race report.
var framePattern = regexp.MustCompile(`(?m)^ *(?:created by )?(\S+?)(?:\([^()\n]*\)| in goroutine \d+)\n\s+(.+):(\d+)(?: .*)?$`)

// A Frame is one call in a stack.
type Frame struct {
	Function string // with its import path
	File     string
	Line     int
}

// ParseFrames returns the frames of a stack trace, innermost first.
func ParseFrames(stack string) (frames []Frame) {
	for _, m := range framePattern.FindAllStringSubmatch(stack, -1) {
		line, _ := strconv.Atoi(m[3])
		frames = append(frames, Frame{m[1], m[2], line})
	}
	return frames
}

// getQualifiedName returns the function's name with its package, as in "strings.Split".
func (f Frame) getQualifiedName() string { return f.Function[strings.LastIndex(f.Function, "/")+1:] }

func (f Frame) toLocation() Location {
	_, name, _ := strings.Cut(f.getQualifiedName(), ".")
	return Location{File: f.File, Line: f.Line, Message: "in " + name}
}

// explainEmptyLoop replaces line 1, which the compiler assigns to an infinite loop without statements.
func explainEmptyLoop(location Location) Location {
	if location.Line == 1 {
		return Location{Message: fmt.Sprintf("%s: %s, in an infinite loop that has no effect", location.File, location.Message)}
	}
	return location
}

// SourceLayout describes the source paths in the stack traces of a program.
type SourceLayout struct {
	Standard string   // the standard library's directory, or "" if paths were trimmed
	Runner   string   // the directory of package runner, or "" if it is not linked
	Hook     string   // the directory of the trace hook, or "" if it is not linked
	Modules  []string // with trimmed paths, every other file begins with one of these
}

// filterUserFrames classifies frames by file, since generic code may be named after its caller.
func (s SourceLayout) filterUserFrames(frames []Frame) (userFrames []Frame) {
	for _, frame := range frames {
		isIn := func(directory string) bool { return directory != "" && strings.HasPrefix(frame.File, directory) }
		switch {
		case isIn(s.Runner) && frame.getQualifiedName() == "runner.Serve":
			return userFrames // its callers only started the worker
		case isIn(s.Runner), isIn(s.Hook), isIn(s.Standard):
		case s.Modules == nil || slices.ContainsFunc(s.Modules, isIn):
			userFrames = append(userFrames, frame)
		}
	}
	return userFrames
}

// HasUserFrame reports whether stack contains user code.
func (s SourceLayout) HasUserFrame(stack []Frame) bool { return s.filterUserFrames(stack) != nil }

// maxFrames and maxGroups keep a report on one screen.
const maxFrames, maxGroups = 8, 4

// listUserLocations returns the distinct locations of user code in stack, innermost first.
func listUserLocations(stack string, layout SourceLayout) (locations []Location) {
	for _, frame := range layout.filterUserFrames(ParseFrames(stack)) {
		if location := frame.toLocation(); len(locations) < maxFrames && !slices.Contains(locations, location) {
			locations = append(locations, location)
		}
	}
	return locations
}

// A goroutineGroup is goroutines in the same state that wait at the same lines, or run the same functions.
type goroutineGroup struct {
	state     string
	locations []Location // of the first goroutine
	count     int
}

const running = "running"

// ParseStackDump reduces the runtime's response to SIGQUIT to the frames in user code, with running
// goroutines first. If isTruncated is set, the counts are lower bounds.
func ParseStackDump(dump string, isTruncated bool, layout SourceLayout) (locations []Location) {
	groups := groupGoroutines(dump, layout)
	if len(groups) == 1 && groups[0].count == 1 && groups[0].state == running {
		return groups[0].locations
	}
	for i, group := range groups {
		if i == maxGroups {
			return append(locations, Location{Message: fmt.Sprintf("and goroutines at %d other locations", len(groups)-i)})
		}
		subject := "1 goroutine"
		if group.count > 1 && isTruncated {
			subject = fmt.Sprintf("at least %d goroutines", group.count)
		} else if group.count > 1 {
			subject = fmt.Sprintf("%d goroutines", group.count)
		}
		locations = append(locations, Location{Message: fmt.Sprintf("%s [%s]:", subject, group.state)})
		locations = append(locations, group.locations...)
	}
	return locations
}

func groupGoroutines(dump string, layout SourceLayout) (groups []*goroutineGroup) {
	groupByKey := map[string]*goroutineGroup{}
	stacks := StackHeader.Split(dump, -1)
	for i, header := range StackHeader.FindAllString(dump, -1) {
		group := &goroutineGroup{state: parseState(header), locations: listUserLocations(stacks[i+1], layout)}
		key := group.state
		for _, location := range group.locations {
			if group.state == running {
				location.Line = 0
			}
			key += location.String()
		}
		if groupByKey[key] == nil && group.locations != nil {
			group.locations[0] = explainEmptyLoop(group.locations[0])
			groups = append(groups, group)
		}
		groupByKey[key] = cmp.Or(groupByKey[key], group)
		groupByKey[key].count++
	}
	getRank := func(group *goroutineGroup) int { return slices.Index([]string{running}, group.state) }
	slices.SortStableFunc(groups, func(a, b *goroutineGroup) int { return cmp.Or(getRank(b)-getRank(a), b.count-a.count) })
	return groups
}

// parseState returns "chan receive" for "goroutine 7 [chan receive, 2 minutes]:". A goroutine
// that waits only for the runtime counts as running.
func parseState(header string) string {
	_, state, _ := strings.Cut(strings.TrimSuffix(header, "]:"), "[")
	state, _, _ = strings.Cut(state, ",")
	for _, prefix := range []string{"runn", "GC ", "preempted", "copystack"} {
		if strings.HasPrefix(state, prefix) {
			return running
		}
	}
	return state
}
