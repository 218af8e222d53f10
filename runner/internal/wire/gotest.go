package wire

// TestCommand is the hidden aoc command that runnertest starts to plan and evaluate subtests.
//
// They exchange encoding/gob values over the command's stdin and stdout. The test sends a
// [TestHello] and receives a [TestPlan]. For each subtest, it then sends a [TestOutcome] and
// receives a [TestVerdict]. gob matches fields by name, so renaming a field of these types, or of a
// type that they contain, breaks existing workspaces.
const TestCommand = "__test"

// TestHello describes the days in a test binary.
type TestHello struct {
	Version     int
	Days        []Day
	EarlyParams []string // read during package initialization, so no subtest can set them
}

// TestPlan lists the subtests to run.
type TestPlan struct {
	Subtests []Subtest
	WhyNone  string   // the reason, if Subtests is empty
	Paths    []string // the files and directories that the plan depends on, including missing ones
	Notes    []string // warnings to log

	Uncacheable bool // go test could miss a change to one of the Paths
}

// A Subtest is one part of one solution on one case.
type Subtest struct {
	Name  string
	Job   Job
	Known *TestVerdict // a precomputed result; if set, Job is not run
}

// TestOutcome is the result of running a subtest's job.
type TestOutcome struct {
	Subtest int // its index in the plan
	Answers [2]string
	Sample  Sample

	Todo         bool
	Failure      string // the error message, if there is no answer
	Line, Column int    // of the failure in the input, or 0
}

// TestVerdict is the status and message that a subtest reports.
type TestVerdict struct {
	Status TestStatus
	Text   string
}

// TestStatus is the status of a subtest. The zero value is a failure.
type TestStatus int

// The values of TestStatus.
const (
	TestFailed    TestStatus = iota
	TestPassed               // the answer matches the recorded one
	TestUnchecked            // there is an answer, but none is recorded
	TestSkipped              // there is no answer, and none is required
)

// Registry gives runnertest access to the registered days. Package runner sets it. As an interface,
// its methods are removed from workers by the linker's dead code elimination.
var Registry interface {
	Days() []Day
	// ParamsRead returns the parameters that were read before TestParam was set.
	ParamsRead() []string
	// Call runs job count times and returns the answers and sample of the last call. It stops at
	// the first error and does not recover panics.
	Call(job Job, count int) ([2]string, Sample, error)
}

// TestParam looks up a parameter of the running subtest. It is set by importing runnertest.
var TestParam func(name string) (text string, ok bool)
