package bench

import (
	"context"
	"errors"
	"slices"

	"aoc/runner/internal/engine"
	"aoc/runner/internal/wire"
)

// againstBudgetFactor is how far a comparison may exceed Options.Budget to get enough samples for a
// significance test.
const againstBudgetFactor = 10

// timeComparison times the parts of both solutions of c. The subject's timings come first.
func (b *benchmark) timeComparison(ctx context.Context, c engine.Comparison) ([]timing, error) {
	selection := b.Selection
	needsExample := selection.Case == "" && selection.Input == nil && (c.Subject.Slow || c.Reference.Slow)
	selection.Examples = selection.Examples || needsExample
	if c.Subject.Together != c.Reference.Together {
		selection.Part = 0 // only the totals are comparable
	}
	var steps []engine.Step
	for _, solution := range []wire.Solution{c.Subject, c.Reference} {
		selection.Variant = solution.Name
		steps = append(steps, selectPreferredSteps(c.SelectSteps(selection))...)
	}
	if steps == nil && needsExample {
		return nil, errors.New("there is no example for the slow variant: to run it on the puzzle input, pass --case input")
	}
	timings := b.runFirstCalls(ctx, c.Day, steps)
	groups := [][]int{{1}, {2}}
	if c.Subject.Together || c.Reference.Together {
		groups = [][]int{{1, 2}}
	}
	for _, parts := range groups {
		var group []*timing
		for i, t := range timings {
			if slices.Contains(parts, t.Part) && t.isTimeable() && !t.IsDisputed() {
				group = append(group, &timings[i])
			}
		}
		b.collectSamples(ctx, c.Day, group)
	}
	compareSolutions(timings, c.Reference.Name)
	return timings, nil
}
