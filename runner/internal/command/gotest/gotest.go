// Package gotest implements [wire.TestCommand], the server for package runnertest.
// It plans the subtests of a day's Go test and evaluates their outcomes.
package gotest

import (
	"context"
	"encoding/gob"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"reflect"
	"slices"
	"strings"
	"time"

	"aoc/runner/internal/command"
	"aoc/runner/internal/diagnostic"
	"aoc/runner/internal/engine"
	"aoc/runner/internal/engine/execute"
	"aoc/runner/internal/report"
	"aoc/runner/internal/store"
	"aoc/runner/internal/wire"
	"aoc/runner/internal/workspace"
	"aoc/runner/internal/workspace/config"
)

// verifySelection selects the same cases and variants as aoc verify.
var verifySelection = engine.Selection{}.DefaultToAllVariants()

// Options configures [Run].
type Options struct {
	DayDir    string // absolute path of the directory in which the test runs
	Requests  io.Reader
	Responses io.Writer
}

// Run responds to the requests of a day's test until options.Requests reaches EOF or ctx is done.
func Run(ctx context.Context, options Options) error {
	_, err := command.ReadWithContext(ctx, func() (any, error) { return nil, serveRequests(options) })
	return err
}

func serveRequests(options Options) error {
	decoder, encoder := gob.NewDecoder(options.Requests), gob.NewEncoder(options.Responses)
	var hello wire.TestHello
	if err := decoder.Decode(&hello); err != nil || hello.Version != wire.Version {
		return execute.ErrRunnerVersion
	}
	ws, cases, err := loadCases(options.DayDir)
	if err != nil {
		return err
	}
	s, err := newSuite(ws, cases, hello)
	if err != nil {
		return err
	}
	if err := encoder.Encode(s.plan); err != nil {
		return err
	}
	for {
		var outcome wire.TestOutcome
		err := decoder.Decode(&outcome)
		if errors.Is(err, io.EOF) {
			return checkCasesUnchanged(options.DayDir, cases)
		}
		if err != nil {
			return err
		}
		if err := encoder.Encode(s.evaluateOutcome(outcome)); err != nil {
			return err
		}
	}
}

func loadCases(dir string) (*workspace.Workspace, workspace.Day, error) {
	root, ok := workspace.FindRoot(dir)
	if !ok {
		return nil, workspace.Day{}, fmt.Errorf("%s does not exist in %s or any parent directory", config.FileName, dir)
	}
	ws, err := workspace.Open(root)
	if err != nil {
		return nil, workspace.Day{}, err
	}
	date := ws.FindDate(dir)
	if date.Day == 0 {
		return nil, workspace.Day{}, fmt.Errorf("a day's test must run in its directory days/YYYY/DD, not in %s", dir)
	}
	return ws, verifySelection.LoadDay(ws, date), nil
}

// checkCasesUnchanged fails if the cases in dir differ from before. go test hashes its inputs
// after the test, so it would cache a pass for cases that were saved during the run.
func checkCasesUnchanged(dir string, before workspace.Day) error {
	_, current, err := loadCases(dir)
	if err == nil && !reflect.DeepEqual(current.Cases, before.Cases) {
		return errors.New("the cases changed while the test ran: run it again")
	}
	return err
}

// A suite contains the subtests of one day and their results.
type suite struct {
	plan    wire.TestPlan
	tests   []engine.Test // parallel to plan.Subtests
	results *engine.ResultSet
}

// testBinary is the program of a day under go test. It runs its parts itself, so the engine
// calls only Capabilities.
type testBinary struct{ engine.Program }

func (testBinary) Capabilities() engine.Capabilities { return engine.Capabilities{} }

func newSuite(ws *workspace.Workspace, cases workspace.Day, hello wire.TestHello) (*suite, error) {
	solutions, err := engine.FindSolutions(hello.Days, cases.Date)
	if err != nil {
		return nil, err
	}
	day := engine.Day{Day: cases, Program: testBinary{}, Solutions: solutions}
	s := &suite{results: engine.NewResultSet()}
	s.plan = wire.TestPlan{Paths: ws.Cases.ListSources(cases), Notes: workspace.ListMessages(cases.Warnings)}
	s.plan.Uncacheable = slices.ContainsFunc(s.plan.Paths, hasPinnedModTime)
	for _, step := range day.SelectSteps(verifySelection) {
		for _, test := range step.Tests {
			subtest := wire.Subtest{Name: formatSubtestName(test), Job: newJob(test), Known: findPrecomputedStatus(test, step.PrecomputedResult, hello.EarlyParams)}
			s.plan.Subtests = append(s.plan.Subtests, subtest)
			s.tests = append(s.tests, test)
		}
	}
	if s.tests == nil {
		s.plan.WhyNone = "there is no case: save an example as " + ws.Cases.GetPath(cases.Date, workspace.Example)
	}
	return s, nil
}

func formatSubtestName(test engine.Test) string {
	name := fmt.Sprintf("%s/part%d", test.Case.Name, test.Part)
	if test.Variant != "" {
		name += "-" + test.Variant
	}
	return name
}

func newJob(test engine.Test) wire.Job {
	return wire.Job{
		Year: test.Date.Year, Day: test.Date.Day, Part: test.Part, Variant: test.Variant,
		Input: test.Case.Text, Params: test.Case.Params,
	}
}

// findPrecomputedStatus returns the status of a test that must not run, or nil.
func findPrecomputedStatus(test engine.Test, precomputed *engine.Result, earlyParams []string) *wire.TestVerdict {
	skip := func(format string, args ...any) *wire.TestVerdict {
		return &wire.TestVerdict{Status: wire.TestSkipped, Text: fmt.Sprintf(format, args...)}
	}
	switch {
	case test.Case.IsPuzzleInput && errors.Is(test.Case.Err, fs.ErrNotExist):
		return skip("%s does not exist", test.Case.Path) // normal in a clone, since git ignores puzzle inputs
	case test.GuessedAnswer() != "":
		return skip("the answer %s is only a guess: %s records it once the part agrees", report.FormatAnswer(test.GuessedAnswer()), test.FormatCommand("run"))
	case test.IsGuessed():
		return skip("the example is only a guess: %s keeps it", test.FormatCommand("record"))
	case precomputed != nil:
		return new(convertResult(*precomputed))
	}
	for _, name := range earlyParams {
		if _, set := test.Case.Params[name]; set {
			return skip("the parameter %s was read during package initialization, where no subtest can set it: read it in the part, or use %s", name, test.FormatCommand("run"))
		}
	}
	return nil
}

func (s *suite) evaluateOutcome(received wire.TestOutcome) wire.TestVerdict {
	outcome := engine.Outcome{Answers: received.Answers, First: received.Sample}
	switch {
	case received.Todo:
		outcome.Err = execute.ErrTodo
	case received.Failure != "":
		outcome.Err = &diagnostic.Diagnostic{Text: received.Failure, Input: diagnostic.Location{Line: received.Line, Column: received.Column}}
	}
	result := engine.EvaluateOutcome(s.tests[received.Subtest], outcome)
	return convertResult(s.results.AddResults([]engine.Result{result}, outcome)[0])
}

func convertResult(r engine.Result) wire.TestVerdict {
	var formatter report.ResultTable
	text := strings.TrimSpace(strings.Join(formatter.FormatResult(r, ""), "\n"))
	switch r.Status {
	case engine.Pass:
		return wire.TestVerdict{Status: wire.TestPassed}
	case engine.New:
		if !r.IsDisputed() { // no status label, because a later subtest may dispute the answer
			text = strings.TrimSpace("the answer is " + report.FormatAnswer(r.Answer) + "\n" + report.Sanitize(r.ASCIIArt))
		}
		return wire.TestVerdict{Status: wire.TestUnchecked, Text: text + "\nno answer is recorded: if this one is right, run " + r.FormatCommand("record")}
	case engine.Pending:
		return wire.TestVerdict{Status: wire.TestSkipped, Text: r.Diagnostic.FirstLine()}
	}
	return wire.TestVerdict{Status: wire.TestFailed, Text: text}
}

// maxModTimeLag allows for a rename or a change of mode soon after a write.
const maxModTimeLag = time.Minute

// hasPinnedModTime reports whether the file's modification time may have been set to the past.
// The test cache of go test hashes only a file's size and modification time, so it
// would miss an edit of the same size that is pinned to the same time.
func hasPinnedModTime(path string) bool {
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() {
		return false
	}
	changeTime := store.GetChangeTime(path, info)
	return changeTime.IsZero() || changeTime.Sub(info.ModTime()) > maxModTimeLag
}
