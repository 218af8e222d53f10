package diagnostic

import (
	"cmp"
	"slices"
	"strings"
)

// A Profile attributes samples to lines of user code.
type Profile struct {
	Layout SourceLayout
	Total  int64 // the sum of all weights

	lines map[Location]*HotLine
}

// A HotLine is a line of user code with the weight of the samples in it, and in the library code that it calls.
type HotLine struct {
	Location // without a File for the runtime's own work
	Weight   int64
	Callees  map[string]int64 // parts of Weight, by a function's name or a kind of runtime work
}

const garbageCollection = "garbage collection"

// runtimeWork names the work of the runtime by prefixes of its functions, in order of precedence.
var runtimeWork = []struct {
	name     string
	prefixes []string
}{
	{garbageCollection, []string{"runtime.gc", "runtime._GC", "runtime.bgsweep", "runtime.bgscavenge", "runtime.wbBuf"}},
	{"map access", []string{"runtime.map", "maps.(", "runtime.makemap"}},
	{"allocation", []string{"runtime.malloc", "runtime.growslice", "runtime.makeslice"}},
	{"channel operations", []string{"runtime.chan", "runtime.select"}},
}

// AddSample adds weight to the innermost line of user code in stack.
func (p *Profile) AddSample(stack []Frame, weight int64) {
	location, callee := Location{Message: "the runtime"}, ""
	if userFrames := p.Layout.filterUserFrames(stack); userFrames != nil {
		location, callee = explainEmptyLoop(userFrames[0].toLocation()), describeCallees(stack[:slices.Index(stack, userFrames[0])])
	} else if describeCallees(stack) == garbageCollection {
		location.Message = garbageCollection
	}
	if p.lines == nil {
		p.lines = map[Location]*HotLine{}
	}
	if p.lines[location] == nil {
		p.lines[location] = &HotLine{Location: location, Callees: map[string]int64{}}
		p.lines[location].readSource()
	}
	p.Total += weight
	p.lines[location].Weight += weight
	p.lines[location].Callees[callee] += weight
}

// describeCallees names the work in frames, which are outside user code. It returns "" if no name would help.
func describeCallees(frames []Frame) string {
	if len(frames) == 0 {
		return ""
	}
	if outermost := frames[len(frames)-1].getQualifiedName(); !strings.Contains(frames[len(frames)-1].Function, "runtime") && strings.Contains(outermost, ".") {
		return strings.ReplaceAll(outermost, "[...]", "")
	}
	for _, work := range runtimeWork {
		for _, frame := range frames {
			if slices.ContainsFunc(work.prefixes, func(prefix string) bool { return strings.HasPrefix(frame.getQualifiedName(), prefix) }) {
				return work.name
			}
		}
	}
	return ""
}

// ListHotLines returns up to count lines, by decreasing weight. They share their Callees with p.
func (p *Profile) ListHotLines(count int) (lines []HotLine) {
	for _, line := range p.lines {
		lines = append(lines, *line)
	}
	slices.SortFunc(lines, func(a, b HotLine) int {
		return cmp.Or(cmp.Compare(b.Weight, a.Weight), cmp.Compare(a.String(), b.String()))
	})
	return lines[:min(count, len(lines))]
}
