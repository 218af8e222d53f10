package wire

import (
	"io"
	"time"
)

// Job is the request that one worker process executes.
type Job struct {
	Year, Day int
	Part      int
	Variant   string
	Input     string
	Params    map[string]string
	Extra
}

// Extra contains the options of a Job that select output other than the answer.
type Extra struct {
	Mode      Mode
	Budget    time.Duration // time for repeated calls, when measuring or profiling
	OutputDir string        // for the counters in mode Cover
}

// Mode selects what a job outputs.
type Mode int64

// The modes.
const (
	Solve    Mode = iota // only the answer
	Describe             // no answer, but a Day message for each registered day
	Draw                 // drawing messages
	Measure              // allocation counts, and timings of repeated calls
	CPUProfile
	MemoryProfile
	Cover // coverage counters of the first call and of later calls
	Debug // only the answer, in a file that aoc truncates after printing it
)

// The subdirectories of Job.OutputDir that mode Cover writes.
const (
	InitCountersDir  = "start"
	FirstCountersDir = "first"
	LaterCountersDir = "later"
)

// SaveCounters writes the coverage counters to directory, which it recreates, and clears them. It
// is set by importing runner/profile.
var SaveCounters func(directory string) error

// Profiler runs work, and passes its profile in pprof format to send when work returns or aoc closes
// jobPipe. It is set by importing runner/profile.
var Profiler func(mode Mode, jobPipe io.Reader, work func(), send func(profile []byte)) error

// IsProfile reports whether a worker in mode m calls Profiler.
func (m Mode) IsProfile() bool { return m == CPUProfile || m == MemoryProfile }

// Message encodes the job.
func (j Job) Message() Message {
	m := Message{
		Kind:  Start,
		Ints:  []int64{int64(j.Year), int64(j.Day), int64(j.Part), int64(j.Mode), int64(j.Budget)},
		Texts: []string{j.Input, j.Variant, j.OutputDir},
	}
	for name, value := range j.Params {
		m.Texts = append(m.Texts, name, value)
	}
	return m
}

// Job decodes a message of the kind Start.
func (m Message) Job() Job {
	j := Job{
		Year: int(m.Int(0)), Day: int(m.Int(1)), Part: int(m.Int(2)),
		Input: m.Text(0), Variant: m.Text(1),
		Extra:  Extra{Mode(m.Int(3)), time.Duration(m.Int(4)), m.Text(2)},
		Params: map[string]string{},
	}
	for i := 3; i < len(m.Texts); i += 2 {
		j.Params[m.Text(i)] = m.Text(i + 1)
	}
	return j
}

// The reserved values of --variant, which are not valid variant names.
const (
	Main = "main"
	All  = "all"
)

// Day describes the registration of one day.
type Day struct {
	Year, Day int
	Solutions []Solution // the main solution is first
	Mistake   string     // the registration error, if Solutions is empty
}

// Solution describes the main solution of a day, or a variant.
type Solution struct {
	Name     string // "" for the main solution
	Parts    [2]bool
	Together bool // one function returns both answers
	Slow     bool // runs only on examples by default
}

// HasPart reports whether s implements part, which is 1 or 2.
func (s Solution) HasPart(part int) bool { return s.Parts[part-1] }

// Message encodes the day.
func (d Day) Message() Message {
	m := Message{Kind: Described, Ints: []int64{int64(d.Year), int64(d.Day)}, Texts: []string{d.Mistake}}
	for _, s := range d.Solutions {
		m.Texts = append(m.Texts, s.Name)
		m.Ints = append(m.Ints, encodeBool(s.Parts[0]), encodeBool(s.Parts[1]), encodeBool(s.Together), encodeBool(s.Slow))
	}
	return m
}

// Day decodes a message of the kind Described.
func (m Message) Day() Day {
	d := Day{Year: int(m.Int(0)), Day: int(m.Int(1)), Mistake: m.Text(0)}
	for i := range len(m.Texts) - 1 {
		flag := func(n int) bool { return m.Int(2+4*i+n) != 0 }
		d.Solutions = append(d.Solutions, Solution{m.Text(1 + i), [2]bool{flag(0), flag(1)}, flag(2), flag(3)})
	}
	return d
}

func encodeBool(set bool) int64 {
	if set {
		return 1
	}
	return 0
}

// Sample contains one process's measurements of one part.
type Sample struct {
	Calls   int  `json:"calls"`
	StartUp Cost `json:"start,omitzero"` // package initialization, measured by aoc
	Parse   Cost `json:"parse"`
	Solve   Cost `json:"solve"`
	Lingers bool `json:"-"` // a call leaked goroutines, so it was not repeated
}

// Cost is the time and memory of one phase: initialization, parsing or solving.
type Cost struct {
	Time   time.Duration `json:"ns"`     // the mean over the calls
	Allocs uint64        `json:"allocs"` // of the first call, in mode Measure
	Bytes  uint64        `json:"bytes"`
}

// Message encodes the sample.
func (s Sample) Message(kind Kind) Message {
	m := Message{Kind: kind, Ints: []int64{int64(s.Calls), encodeBool(s.Lingers)}}
	for _, c := range []Cost{s.Parse, s.Solve} {
		m.Ints = append(m.Ints, int64(c.Time), int64(c.Allocs), int64(c.Bytes))
	}
	return m
}

// Sample decodes a message of the kind First or Repeated.
func (m Message) Sample() Sample {
	cost := func(i int) Cost { return Cost{time.Duration(m.Int(i)), uint64(m.Int(i + 1)), uint64(m.Int(i + 2))} }
	return Sample{Calls: int(m.Int(0)), Lingers: m.Int(1) != 0, Parse: cost(2), Solve: cost(5)}
}
