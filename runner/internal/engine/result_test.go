package engine

import (
	"errors"
	"slices"
	"strings"
	"testing"
	"time"

	"aoc/runner/internal/engine/execute"
	"aoc/runner/internal/workspace"
	"aoc/runner/internal/workspace/config"
)

// newResult evaluates answer as the only output of part.
func newResult(c workspace.Case, part int, variant, answer string) Result {
	var out Outcome
	out.Answers[part-1] = answer
	return EvaluateOutcome(Test{Case: c, Part: part, Variant: variant}, out)
}

func TestEvaluateOutcome(t *testing.T) {
	unrecorded, recorded := newCase("input"), newCase("input", "7")
	otherInput, rejected := recorded, recorded
	otherInput.Hash = "hash of another input"
	rejected.Rejections = workspace.RejectionReasons{"it is too low"}
	seven, eight := Outcome{Answers: config.Answers{"7"}}, Outcome{Answers: config.Answers{"8"}}
	for _, test := range []struct {
		name            string
		c               workspace.Case
		outcome         Outcome
		expectedStatus  Status
		expectedMessage string // a substring of the diagnostic; "" for no diagnostic
	}{
		{"equal", recorded, seven, Pass, ""},
		{"different", recorded, eight, Fail, ""},
		{"not recorded", unrecorded, seven, New, ""},
		{"empty answer", unrecorded, Outcome{}, Error, "empty string"},
		{"recorded for another input", otherInput, eight, Missing, "differs from the input"},
		{"equal on another input", otherInput, seven, Pass, ""},
		{"equal to a rejected answer", rejected, seven, Fail, ""},
		{"different from a rejected answer", rejected, eight, Fail, "too low"},
		{"crash", unrecorded, Outcome{Err: errors.New("panic: x")}, Error, "panic: x"},
		{"error in this part", recorded, Outcome{Answers: seven.Answers, PartErrs: [2]error{errors.New("bad")}}, Error, "bad"},
		{"error in the other part", recorded, Outcome{Answers: seven.Answers, PartErrs: [2]error{1: errors.New("bad")}}, Pass, ""},
		{"timeout", unrecorded, Outcome{Err: execute.TimeoutError{Limit: time.Second}}, Timeout, "1s"},
		{"unimplemented", unrecorded, Outcome{Err: execute.ErrTodo}, Pending, execute.ErrTodo.Error()},
		{"unimplemented with an answer", recorded, Outcome{Err: execute.ErrTodo}, Error, execute.ErrTodo.Error()},
		{"not printed", unrecorded, Outcome{PartErrs: [2]error{noAnswerError{1}}}, Pending, "no answer"},
		{"not printed with an answer", recorded, Outcome{PartErrs: [2]error{noAnswerError{1}}}, Missing, "no answer"},
	} {
		result := EvaluateOutcome(Test{Case: test.c, Part: 1}, test.outcome)
		message := ""
		if result.Diagnostic != nil {
			message = result.Diagnostic.Text
		}
		if result.Status != test.expectedStatus || !strings.Contains(message, test.expectedMessage) || (message == "") != (test.expectedMessage == "") {
			t.Errorf("%s: got %s and %q, expected %s and %q", test.name, result.Status, message, test.expectedStatus, test.expectedMessage)
		}
	}
}

func TestResultSetComparesVariantWithMainSolution(t *testing.T) {
	for _, test := range []struct {
		recorded, main, variant string
		expectedStatus          Status
		expectedAnswer          string
	}{
		{"", "7", "7", New, ""},
		{"", "7", "8", Fail, "7"},
		{"", "", "8", New, ""},
		{"8", "7", "8", Pass, "8"},
	} {
		c, resultSet := newCase("input", test.recorded), NewResultSet()
		resultSet.AddResults([]Result{newResult(c, 1, "", test.main)}, Outcome{})
		added := resultSet.AddResults([]Result{newResult(c, 1, "fast", test.variant)}, Outcome{})
		if len(added) != 1 || added[0].Status != test.expectedStatus || added[0].Expected != test.expectedAnswer {
			t.Errorf("%+v: got %+v", test, added)
		}
	}
}

func TestExampleFailureBlocksItsPart(t *testing.T) {
	example, input := newCase("example", "7", "8"), newCase("input")
	tentative, buildFailure := newResult(example, 1, "", "0"), newResult(example, 1, "", "0")
	tentative.Tentative, buildFailure.IsBuildFailure = true, true
	for _, test := range []struct {
		name                           string
		earlier                        Result
		expectSkipped, expectNotStored bool
	}{
		{"passing example", newResult(example, 1, "", "7"), false, false},
		{"failing example", newResult(example, 1, "", "0"), true, true},
		{"error on an example without answers", newResult(newCase("example"), 1, "", ""), true, false},
		{"other part", newResult(example, 2, "", "0"), false, false},
		{"variant", newResult(example, 1, "fast", "0"), false, false},
		{"other puzzle input", newResult(newCase("input-work", "7"), 1, "", "0"), false, false},
		{"tentative test", tentative, false, false},
		{"build failure", buildFailure, false, false},
	} {
		resultSet := NewResultSet()
		resultSet.AddResults([]Result{test.earlier}, Outcome{})
		rest, skipped := resultSet.SkipBlockedTests(Step{Tests: []Test{{Case: input, Part: 1}, {Case: newCase("example-2"), Part: 1}}})
		if (len(skipped) == 1) != test.expectSkipped || len(rest.Tests)+len(skipped) != 2 || len(rest.Tests) == 0 {
			t.Errorf("%s: %d tests remain and %d are skipped", test.name, len(rest.Tests), len(skipped))
		}
		reason := FindRecordBlockers([]Result{test.earlier}).GetReason(newResult(input, 1, "", "5"))
		if (reason != "") != test.expectNotStored {
			t.Errorf("%s: got record blocker %q", test.name, reason)
		}
	}
}

func TestRecordBlockersGetReason(t *testing.T) {
	guessed, rejected := newCase("example-3"), newCase("input", "5")
	guessed.Guess = config.Answers{1: "9"}
	rejected.Rejections = workspace.RejectionReasons{"it is too low"}
	blockers := FindRecordBlockers([]Result{newResult(newCase("example", "7"), 1, "", "0"), newResult(newCase("example-2", "7"), 1, "", "0")})
	const firstExampleFails = "example fails, so this answer may be wrong"
	for _, test := range []struct {
		name     string
		result   Result
		expected string
	}{
		{"new answer", newResult(newCase("input"), 1, "", "5"), firstExampleFails},
		{"recorded answer", newResult(newCase("input", "5"), 1, "", "5"), ""},
		{"replacement of a rejected answer", newResult(rejected, 1, "", "6"), firstExampleFails},
		{"equal to the guess", newResult(guessed, 2, "", "9"), ""},
		{"different from the guess", newResult(guessed, 2, "", "4"), "the puzzle's example answer appears to be 9, not 4"},
	} {
		if actual := blockers.GetReason(test.result); actual != test.expected {
			t.Errorf("%s: got %q, expected %q", test.name, actual, test.expected)
		}
	}
}

func TestFindUnreadParams(t *testing.T) {
	c := newCase("example")
	c.Params = map[string]string{"size": "3"}
	for _, test := range []struct {
		name       string
		selection  Selection
		answer     string
		paramsRead []string
		expected   []string // the suffix of each warning
	}{
		{"read", Selection{}, "7", []string{"size"}, nil},
		{"unread", Selection{}, "7", nil, []string{" example: no part reads the parameter size"}},
		{"no answer", Selection{}, "", nil, nil},
		{"one part selected", Selection{Part: 1}, "7", nil, nil},
		{"set by a flag", Selection{Part: 1, Params: c.Params}, "7", nil, []string{": no part reads the parameter size"}},
	} {
		resultSet := NewResultSet()
		resultSet.AddResults([]Result{newResult(c, 1, "", test.answer)}, Outcome{ParamsRead: test.paramsRead})
		actual := workspace.ListMessages(resultSet.FindUnreadParams(workspace.Day{Cases: []workspace.Case{c}}, test.selection))
		if !slices.EqualFunc(actual, test.expected, strings.HasSuffix) {
			t.Errorf("%s: got %q, expected the suffixes %q", test.name, actual, test.expected)
		}
	}
}

func TestGetDebugPriority(t *testing.T) {
	unrecorded, recorded := newCase("input"), newCase("example", "7", "7")
	descending := []Result{
		newResult(unrecorded, 2, "", "7"),
		newResult(recorded, 2, "", "7"),
		newResult(unrecorded, 1, "", "7"),
		newResult(recorded, 1, "", "7"),
		newResult(unrecorded, 2, "", ""),
		newResult(unrecorded, 2, "fast", "7"),
	}
	for i, r := range descending[1:] {
		if getDebugPriority(r) >= getDebugPriority(descending[i]) {
			t.Errorf("result %d does not have a lower priority than result %d", i+1, i)
		}
	}
}
