package engine

import (
	"errors"
	"io/fs"
	"strings"
	"testing"
	"time"

	"aoc/runner/internal/puzzle"
	"aoc/runner/internal/wire"
	"aoc/runner/internal/workspace"
	"aoc/runner/internal/workspace/config"
)

func newCase(name string, answers ...string) workspace.Case {
	c := workspace.Case{Case: config.Case{Name: name, Text: "1"}, Path: name + ".txt", IsPuzzleInput: workspace.IsPuzzleInput(name)}
	copy(c.Answers[:], answers)
	return c
}

// formatSteps joins the tests of one step with " + ", and appends a precomputed status.
func formatSteps(steps []Step) string {
	var lines []string
	for _, step := range steps {
		var names []string
		for _, test := range step.Tests {
			names = append(names, test.Name())
		}
		line := strings.Join(names, " + ")
		if step.PrecomputedResult != nil {
			line += " = " + string(step.PrecomputedResult.Status)
		}
		lines = append(lines, line)
	}
	return strings.Join(lines, "; ")
}

func TestSelectSteps(t *testing.T) {
	var (
		example, input, shrunk = newCase("example", "7"), newCase("input"), newCase(workspace.Shrunk)
		missingInput           = newCase("input", "7")

		onePart  = wire.Solution{Parts: [2]bool{true, false}}
		twoParts = wire.Solution{Parts: [2]bool{true, true}}
		oneCall  = wire.Solution{Parts: twoParts.Parts, Together: true}
		slow     = wire.Solution{Name: "slow", Parts: onePart.Parts, Slow: true}
	)
	missingInput.Text, missingInput.Err = "", fs.ErrNotExist
	type (
		cases     = []workspace.Case
		solutions = []wire.Solution
	)
	for _, test := range []struct {
		name      string
		cases     cases
		solutions solutions // nil for a build error
		selection Selection
		expected  string
	}{
		{"example runs only the parts with answers", cases{example, input}, solutions{twoParts}, Selection{},
			"example part 1; input part 1; input part 2"},
		{"tentative part", cases{example}, solutions{twoParts}, Selection{IncludeTentative: true}, "example part 1; example part 2"},
		{"named case and part", cases{example, input}, solutions{twoParts}, Selection{Case: "example", Part: 2}, "example part 2"},
		{"part filter", cases{example, input}, solutions{twoParts}, Selection{Part: 2}, "input part 2"},
		{"examples only", cases{example, input}, solutions{twoParts}, Selection{Examples: true}, "example part 1"},
		{"one call for both parts", cases{input}, solutions{oneCall}, Selection{}, "input part 1 + input part 2"},
		{"unregistered part", cases{input}, solutions{onePart}, Selection{}, "input part 1"},
		{"unregistered part requested", cases{input}, solutions{onePart}, Selection{Part: 2}, "input part 2 = pending"},
		{"unregistered part with an answer", cases{newCase("input", "7", "8")}, solutions{onePart}, Selection{},
			"input part 1; input part 2 = missing"},
		{"shrunk case by default", cases{shrunk}, solutions{onePart}, Selection{}, ""},
		{"shrunk case by name", cases{shrunk}, solutions{onePart}, Selection{Case: shrunk.Name}, "input-shrunk part 1"},
		{"main solution by default", cases{example}, solutions{onePart, slow}, Selection{}, "example part 1"},
		{"slow variant skips puzzle inputs", cases{example, input}, solutions{onePart, slow}, Selection{Variant: wire.All},
			"example part 1; input part 1; example part 1 slow"},
		{"slow variant on a named case", cases{input}, solutions{onePart, slow}, Selection{Variant: "slow", Case: "input"}, "input part 1 slow"},
		{"missing input", cases{missingInput}, solutions{twoParts}, Selection{}, "input part 1 = missing; input part 2 = pending"},
		{"build error", cases{input}, nil, Selection{}, "input part 1 = error; input part 2 = error"},
		{"build error without cases", nil, nil, Selection{}, "part 0 = error"},
	} {
		day := Day{Program: worker{}, Solutions: test.solutions}
		day.Day = workspace.Day{Date: puzzle.Date{Year: 2020, Day: 1}, HasCode: true, Cases: test.cases}
		day.FirstExample, day.HasExample = example.Name, [2]bool{true, false}
		if test.solutions == nil {
			day.BuildErr = errors.New("syntax error")
		}
		if actual := formatSteps(day.SelectSteps(test.selection)); actual != test.expected {
			t.Errorf("%s: got %q, expected %q", test.name, actual, test.expected)
		}
	}
}

func TestResolveTimeouts(t *testing.T) {
	confirmed, guessed := Test{Case: newCase("example", "7"), Part: 1}, Test{Case: newCase("example"), Part: 1}
	guessed.Case.Guess[0] = "7"
	for _, test := range []struct {
		name                               string
		selection                          Selection
		configured                         time.Duration
		tests                              []Test
		expectedBatch, expectedInteractive time.Duration
	}{
		{"defaults", Selection{}, 0, []Test{confirmed}, config.DefaultTimeout, 0},
		{"configured", Selection{}, time.Hour, []Test{confirmed}, time.Hour, 0},
		{"flag", Selection{Timeout: time.Minute}, time.Hour, []Test{guessed}, time.Minute, time.Minute},
		{"guessed example", Selection{}, time.Hour, []Test{guessed}, time.Hour, time.Hour},
		{"guessed example, defaults", Selection{}, 0, []Test{guessed}, config.DefaultTimeout, config.DefaultTimeout},
		{"guessed example by name", Selection{Case: "example"}, time.Hour, []Test{guessed}, time.Hour, 0},
		{"one confirmed test in the step", Selection{}, time.Hour, []Test{guessed, confirmed}, time.Hour, 0},
	} {
		day := workspace.Day{Limits: config.Limits{Timeout: test.configured}}
		batch, interactive := test.selection.ResolveBatchLimits(day).Timeout, test.selection.ResolveInteractiveLimits(day, test.tests...).Timeout
		if batch != test.expectedBatch || interactive != test.expectedInteractive {
			t.Errorf("%s: got %v and %v, expected %v and %v", test.name, batch, interactive, test.expectedBatch, test.expectedInteractive)
		}
	}
}
