package engine

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"strings"
	"time"

	"aoc/runner/internal/diagnostic"
	"aoc/runner/internal/engine/execute"
	"aoc/runner/internal/puzzle"
	"aoc/runner/internal/wire"
	"aoc/runner/internal/workspace"
)

// Status classifies the result of a test.
type Status string

// The values of Status.
const (
	Pass    Status = "pass"    // the answer equals the recorded one
	Fail    Status = "fail"    // the answer differs, or the site has rejected it
	New     Status = "new"     // no answer is recorded
	Error   Status = "error"   // the run produced no answer
	Timeout Status = "timeout" // the run was killed at its timeout
	Missing Status = "missing" // an answer is recorded, but its code or input does not exist
	Pending Status = "pending" // the run was skipped or the part is not implemented; not a failure
)

// IsSuccess reports whether s allows exit status 0.
func (s Status) IsSuccess() bool { return s == Pass || s == New }

// IsFailure reports whether s is neither a success nor Pending.
func (s Status) IsFailure() bool { return !s.IsSuccess() && s != Pending }

// A Test is one part of one solution on one case.
type Test struct {
	Date    puzzle.Date
	Case    workspace.Case
	Part    int    // 0 for the build failure of a day without cases
	Variant string // "" for the main solution

	// Tentative marks a test on an example that may not apply to Part.
	Tentative bool
}

// Name identifies the test within its day.
func (t Test) Name() string {
	return strings.TrimSpace(fmt.Sprintf("%s part %d %s", t.Case.Name, t.Part, t.Variant))
}

// FormatCommand returns the command line that applies the command name to the test's day, case and part.
func (t Test) FormatCommand(name string) string {
	return fmt.Sprintf("aoc %s %s --case %s --part %d", name, t.Date.Args(), diagnostic.QuoteForShell(t.Case.Name), t.Part)
}

// RecordedAnswer returns the answer in aoc.yaml, or "".
func (t Test) RecordedAnswer() string {
	if t.Part == 0 {
		return ""
	}
	return t.Case.RecordedAnswer(t.Part)
}

// GuessedAnswer returns the unconfirmed answer from the puzzle page, or "" if an answer is recorded.
func (t Test) GuessedAnswer() string {
	if t.Part == 0 || t.RecordedAnswer() != "" {
		return ""
	}
	return puzzle.NormalizeAnswer(t.Case.GetGuess(t.Part))
}

// Times are the durations of one call, measured in the solution's process.
type Times struct{ Init, Parse, Solve time.Duration }

// Total returns the sum of the three durations.
func (t Times) Total() time.Duration { return t.Init + t.Parse + t.Solve }

// Result is a test with its status.
type Result struct {
	Test
	Status          Status
	Answer          string
	ASCIIArt        string // the block letters that Answer was decoded from, if any
	Expected        string // the recorded answer, or for a variant the main solution's
	RejectionReason string // why the site's responses exclude Answer
	Times           Times
	SharesCall      bool // the previous result is from the same call, and has its Times
	Inferred        bool // Answer needs confirmation before it is recorded or submitted
	Cached          bool // the outcome is from the result cache
	Inconclusive    bool // the status is Pending, because an unconfirmed example reached its timeout

	// A solution that gives a different answer, if no recorded answer decides between the two.
	OtherSolution, OtherAnswer string

	AnswerLine   string         // the output line of a standalone program that contains Answer
	AnswerCounts map[string]int // the number of runs for each answer, or "" for none; nil unless they disagree

	Elapsed        time.Duration // of the whole process; for a cached result, of its call
	inSharedWorker bool

	Diagnostic     *diagnostic.Diagnostic
	IsBuildFailure bool   // Diagnostic applies to every test of the day
	Output         string // the last lines of output, if captured
}

// IsFlaky reports whether repeated runs of the test gave different answers.
func (r Result) IsFlaky() bool { return r.AnswerCounts != nil }

// IsDisputed reports whether another solution gives a different answer, and either may be wrong.
func (r Result) IsDisputed() bool { return r.OtherAnswer != "" }

// MayBeDisputedBy reports whether the result of other, which has not finished, may make r disputed.
func (r Result) MayBeDisputedBy(other Test) bool {
	return r.Status == New && !r.IsDisputed() && r.Case.Name == other.Case.Name && r.Part == other.Part
}

func (r *Result) setDispute(other Result) {
	if r.Status == New && !r.IsDisputed() {
		r.OtherSolution, r.OtherAnswer = cmp.Or(other.Variant, wire.Main), other.Answer
	}
}

// DiffersFromGuess reports whether r has an answer other than the one extracted from the puzzle page.
// Either may be wrong, so the status is New.
func (r Result) DiffersFromGuess() bool {
	return r.Status == New && r.GuessedAnswer() != "" && r.GuessedAnswer() != r.Answer
}

// IsExampleFailure reports whether r is a failure on a confirmed example.
func (r Result) IsExampleFailure() bool {
	return r.isConfirmedExample() && r.Status.IsFailure() && r.Status != Missing && !r.IsBuildFailure
}

func (t Test) isConfirmedExample() bool { return !t.Case.IsPuzzleInput && !t.isUnconfirmed() }

// isUnconfirmed reports whether the case might not be an example for the part.
func (t Test) isUnconfirmed() bool { return t.Tentative || t.IsGuessed() }

// IsGuessed reports whether the case is an example for the part only by a guess of aoc fetch.
func (t Test) IsGuessed() bool {
	return t.RecordedAnswer() == "" && (t.Case.Unconfirmed || t.Part != 0 && t.Case.Guess.Get(t.Part) != "")
}

// NewUnansweredResult returns a result without an answer, with reason as its diagnostic.
func (t Test) NewUnansweredResult(status Status, reason string) Result {
	return Result{Test: t, Expected: t.RecordedAnswer()}.overrideStatus(status, reason)
}

func (r Result) overrideStatus(status Status, reason string) Result {
	r.Status, r.Diagnostic = status, &diagnostic.Diagnostic{Text: reason}
	return r
}

// newUnimplementedResult and newMissingResult return a failure only if an answer is recorded.
func (t Test) newUnimplementedResult(reason string) Result { return t.newPendingResult(Error, reason) }
func (t Test) newMissingResult(reason string) Result       { return t.newPendingResult(Missing, reason) }

func (t Test) newPendingResult(status Status, reason string) Result {
	if t.RecordedAnswer() == "" {
		return t.NewUnansweredResult(Pending, reason)
	}
	return t.NewUnansweredResult(status, reason)
}

// checkInput returns a result and true if the case is missing, unreadable or empty.
func (t Test) checkInput() (Result, bool) {
	switch c := t.Case; {
	case errors.Is(c.Err, fs.ErrNotExist):
		return t.newMissingResult(c.Path + " does not exist"), true
	case c.Err != nil:
		reason := c.DescribeOrigin() + ": " + c.Err.Error()
		if command := workspace.FormatFetchCommand(t.Date, c.Name); command != "" && errors.As(c.Err, new(puzzle.NotInputError)) {
			reason += "; to download the input, run " + command
		}
		return t.NewUnansweredResult(Error, reason), true
	case c.Text != "" || c.Inline:
		return Result{}, false
	case c.IsPuzzleInput:
		return t.NewUnansweredResult(Error, c.DescribeOrigin()+" is empty"), true
	}
	return t.newUnimplementedResult("the example is empty: paste it into " + t.Case.Path), true
}

// EvaluateOutcome compares out with the expected answer of test.
func EvaluateOutcome(test Test, out Outcome) Result {
	if out.Err != nil {
		return evaluateError(test, out.Err)
	}
	if err := out.PartErrs[test.Part-1]; err != nil {
		return evaluateError(test, err)
	}
	c, rawAnswer := test.Case, out.Answers.Get(test.Part)
	r := Result{Test: test, Answer: puzzle.NormalizeAnswer(rawAnswer), Expected: test.RecordedAnswer(), Inferred: out.Inferred[test.Part-1], AnswerLine: out.AnswerLines[test.Part-1]}
	r.Cached = out.Cached
	r.Times = Times{out.First.StartUp.Time, out.First.Parse.Time, out.First.Solve.Time}
	if art := strings.Trim(rawAnswer, "\n"); art != r.Answer {
		r.ASCIIArt = art
	}
	switch reason := c.FindRejectionReason(r.Part, r.Answer); {
	case r.Answer == "":
		return r.overrideStatus(Error, "the answer is an empty string")
	case reason != "":
		r.Status, r.RejectionReason = Fail, reason
	case r.Expected == "":
		r.Status = New
	case r.Answer == r.Expected:
		r.Status = Pass
	case c.IsPuzzleInput && c.Hash != "" && c.Hash != c.HashText():
		return r.overrideStatus(Missing, c.DescribeOrigin()+" differs from the input for which the answer was recorded")
	case c.Rejections.ForPart(r.Part) != "":
		return r.overrideStatus(Fail, "the recorded answer is rejected, because "+c.Rejections.ForPart(r.Part)+": "+test.FormatCommand("record")+" replaces it")
	default:
		r.Status = Fail
	}
	return r
}

func evaluateError(test Test, err error) Result {
	if errors.Is(err, execute.ErrTodo) {
		return test.newUnimplementedResult(err.Error())
	}
	_, hasNoAnswer := errors.AsType[noAnswerError](err)
	if _, isMissing := errors.AsType[missingInputError](err); isMissing || hasNoAnswer {
		return test.newMissingResult(err.Error())
	}
	failure := diagnostic.FromError(err)
	if timeout, ok := errors.AsType[execute.TimeoutError](err); ok {
		return Result{Test: test, Status: Timeout, Expected: test.RecordedAnswer(), Diagnostic: &failure, Times: Times{Solve: timeout.Limit}}
	}
	failure.Input.File = test.Case.DescribeOrigin()
	failure.Input.SetSource(test.Case.Text)
	return Result{Test: test, Status: Error, Expected: test.RecordedAnswer(), Diagnostic: &failure}
}

// A ResultSet collects the results of one day, and applies the rules that relate them.
type ResultSet struct {
	Results []Result

	failingExamples map[solutionPart]string // the name of the first example that each part fails
	paramsRead      map[string][]string     // the parameters that were read, by case
}

type solutionPart struct {
	variant string
	part    int
}

// NewResultSet returns an empty ResultSet.
func NewResultSet() *ResultSet {
	return &ResultSet{failingExamples: map[solutionPart]string{}, paramsRead: map[string][]string{}}
}

// AddResults adds the return values of Day.RunStep, and returns the added results. It may mark earlier
// results as disputed.
func (rs *ResultSet) AddResults(results []Result, out Outcome) []Result {
	start := len(rs.Results)
	for _, r := range results {
		r = rs.compareAnswers(r)
		if key := (solutionPart{r.Variant, r.Part}); r.IsExampleFailure() && rs.failingExamples[key] == "" {
			rs.failingExamples[key] = r.Case.Name
		}
		rs.paramsRead[r.Case.Name] = append(rs.paramsRead[r.Case.Name], out.ParamsRead...)
		rs.Results = append(rs.Results, r)
	}
	return rs.Results[start:]
}

// compareAnswers marks r and each earlier result that disagrees with it as disputed. For the exit status,
// a variant that disagrees with the main solution fails.
func (rs *ResultSet) compareAnswers(r Result) Result {
	if r.Status != New {
		return r
	}
	for i, other := range rs.Results {
		if other.Case.Name != r.Case.Name || other.Part != r.Part || other.Variant == r.Variant || other.Answer == "" || other.Answer == r.Answer {
			continue
		}
		if other.RejectionReason == "" || other.Variant == "" {
			rs.Results[i].setDispute(r)
			r.setDispute(other)
		}
		if other.Variant == "" {
			r = r.overrideStatus(Fail, "the main solution disagrees")
			r.Expected = other.Answer
		}
	}
	return r
}

// SkipBlockedTests removes from step the tests on puzzle inputs whose part has failed an example, and
// returns a Pending result for each.
func (rs *ResultSet) SkipBlockedTests(step Step) (rest Step, skipped []Result) {
	if step.PrecomputedResult != nil {
		return step, nil
	}
	for _, test := range step.Tests {
		if example := rs.failingExamples[solutionPart{test.Variant, test.Part}]; example != "" && test.Case.IsPuzzleInput {
			skipped = append(skipped, test.NewUnansweredResult(Pending, "skipped, because "+example+" fails"))
		} else {
			rest.Tests = append(rest.Tests, test)
		}
	}
	return rest, skipped
}

// FindUnreadParams warns about each parameter that no part read, which is probably misspelled.
func (rs *ResultSet) FindUnreadParams(day workspace.Day, s Selection) (warnings []workspace.Warning) {
	answered := map[string]bool{}
	for _, r := range rs.Results {
		// A part without an answer may have exited before reading the parameters.
		allAnswered, seen := answered[r.Case.Name]
		answered[r.Case.Name] = r.Answer != "" && (allAnswered || !seen)
	}
	for _, c := range day.Cases {
		params := c.Params
		if s.Part != 0 {
			params = s.Params // c.Params may apply to the other part
		}
		unread := slices.DeleteFunc(slices.Sorted(maps.Keys(params)), func(name string) bool { return slices.Contains(rs.paramsRead[c.Name], name) })
		for _, name := range unread {
			warning := workspace.NewWarning(day.Date, "%v %s: no part reads the parameter %s", day.Date, c.Name, name)
			if _, isFromFlag := s.Params[name]; isFromFlag {
				warning = workspace.NewWarning(day.Date, "%v: no part reads the parameter %s", day.Date, name)
			}
			if answered[c.Name] && !slices.Contains(warnings, warning) {
				warnings = append(warnings, warning)
			}
		}
	}
	return warnings
}
