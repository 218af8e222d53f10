package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"regexp"
	"slices"
	"time"

	"aoc/runner/internal/build"
	"aoc/runner/internal/puzzle"
	"aoc/runner/internal/wire"
	"aoc/runner/internal/workspace"
	"aoc/runner/internal/workspace/config"
)

// Day is the cases of a day, with the program that runs them.
type Day struct {
	workspace.Day
	Program   Program
	Solutions []wire.Solution // the main one first
	BuildErr  error           // the error from building or describing Program
}

// BuildFunc is Programs.BuildIsolated or Programs.BuildShared.
type BuildFunc func(context.Context, puzzle.Date) (Program, error)

// PrepareDay builds the program of a day and lists its solutions, using t.Limits and t.Output.
func PrepareDay(ctx context.Context, buildProgram BuildFunc, cases workspace.Day, t Task) Day {
	d := Day{Day: cases}
	if !d.HasCode {
		return d
	}
	d.Program, d.BuildErr = buildProgram(ctx, d.Date)
	if d.BuildErr != nil {
		return d
	}
	d.Solutions, d.BuildErr = d.Program.Describe(ctx, t)
	// Package initialization may require a parameter, so retry with a case that has some.
	i := slices.IndexFunc(d.Cases, func(c workspace.Case) bool { return len(c.Params) > 0 })
	if d.BuildErr != nil && i >= 0 && !errors.Is(d.BuildErr, QuitKeyReason) {
		t.Case = d.Cases[i]
		d.Solutions, d.BuildErr = d.Program.Describe(ctx, t)
	}
	if d.BuildErr != nil {
		answerStackRequest(ctx, d.newBuildFailure(Test{Date: d.Date}))
	}
	return d
}

// ListVariants returns the names of all solutions except the main one.
func (d Day) ListVariants() (names []string) {
	for _, solution := range d.Solutions {
		if solution.Name != "" {
			names = append(names, solution.Name)
		}
	}
	return names
}

// A Step is the tests that one process runs: one, or two if a single function returns both answers.
type Step struct {
	Tests             []Test
	PrecomputedResult *Result // set if no process is needed
}

// SelectSteps returns the steps that s selects: the main solution on each case, then the variants.
func (d Day) SelectSteps(s Selection) (steps []Step) {
	solutions := slices.DeleteFunc(slices.Clone(d.Solutions), func(x wire.Solution) bool { return !s.includesSolution(x) })
	if d.Solutions == nil {
		solutions = []wire.Solution{{}}
	}
	for _, solution := range solutions {
		for _, c := range d.Cases {
			if s.includesCase(c) && s.allowsSolution(solution, c) {
				steps = append(steps, d.listCaseSteps(c, solution, s)...)
			}
		}
	}
	// Report a build error even if no runnable case is selected.
	if d.BuildErr != nil && !slices.ContainsFunc(steps, func(s Step) bool { return s.PrecomputedResult.IsBuildFailure }) {
		steps = append(steps, newPrecomputedStep(d.newBuildFailure(Test{Date: d.Date})))
	}
	return steps
}

func (d Day) listCaseSteps(c workspace.Case, solution wire.Solution, s Selection) (steps []Step) {
	for part := 1; part <= 2; part++ {
		step := d.NewStep(c, solution, part)
		step.Tests[0].Tentative = !s.includesPart(c, part)
		switch test := step.Tests[0]; {
		case test.Tentative && (step.PrecomputedResult != nil || !s.includesTentativePart(d.Day, c, part)):
		case solution.Name != "" && !solution.HasPart(part):
		case solution.Name != "" && step.PrecomputedResult != nil && s.Variant == wire.All: // the main solution's result already reports it
		case !d.expectsPart(solution, part) && test.RecordedAnswer() == "" && s.Part == 0:
		case solution.Together && step.PrecomputedResult == nil && len(steps) > 0 && steps[0].PrecomputedResult == nil:
			steps[0].Tests = append(steps[0].Tests, test)
		default:
			steps = append(steps, step)
		}
	}
	return steps
}

// expectsPart reports whether solution has part or, after a build error, whether the puzzle does.
func (d Day) expectsPart(solution wire.Solution, part int) bool {
	return solution.HasPart(part) || d.BuildErr != nil && part <= d.Parts()
}

// NewStep returns the step for one part of solution on c.
func (d Day) NewStep(c workspace.Case, solution wire.Solution, part int) Step {
	test := Test{Date: d.Date, Case: c, Part: part, Variant: solution.Name}
	inputResult, hasInvalidInput := test.checkInput()
	switch {
	case !d.HasCode:
		return newPrecomputedStep(test.newMissingResult("directory " + d.CodeDir() + " does not exist"))
	case d.BuildErr == nil && !solution.HasPart(part):
		return newPrecomputedStep(test.newMissingResult(fmt.Sprintf("the day registers no part %d", part)))
	case hasInvalidInput && !d.needsInputProbe(c):
		return newPrecomputedStep(inputResult)
	case d.BuildErr != nil:
		return newPrecomputedStep(d.newBuildFailure(test))
	}
	return Step{Tests: []Test{test}}
}

// needsInputProbe reports whether a standalone program may use another path for
// its missing input. A recorded answer shows that the configured one has worked.
func (d Day) needsInputProbe(c workspace.Case) bool {
	return d.BuildErr == nil && d.Program.Capabilities().CanProbeInput &&
		c.Name == workspace.DefaultInput && errors.Is(c.Err, fs.ErrNotExist) && c.Answers.Count() == 0
}

func (d Day) newBuildFailure(test Test) Result {
	r := EvaluateOutcome(test, Outcome{Err: d.BuildErr})
	r.IsBuildFailure = true
	return r
}

func newPrecomputedStep(r Result) Step { return Step{Tests: []Test{r.Test}, PrecomputedResult: &r} }

// RunStep runs step with the settings in t. It returns no results if ctx is canceled.
func (d Day) RunStep(ctx context.Context, step Step, t Task) (results []Result, out Outcome) {
	switch {
	case step.PrecomputedResult != nil:
		results = []Result{*step.PrecomputedResult}
	case d.BuildErr != nil: // the step is from another build of the day
		results = []Result{d.newBuildFailure(step.Tests[0])}
	default:
		t.Case, t.Part, t.Variant = step.Tests[0].Case, step.Tests[0].Part, step.Tests[0].Variant
		t.BothParts = slices.ContainsFunc(d.Solutions, func(s wire.Solution) bool { return s.Name == t.Variant && s.Together })
		out = d.Program.Run(ctx, t)
		results = evaluateTests(step.Tests, out)
		for i := range results {
			results[i].Elapsed, results[i].inSharedWorker = max(out.Elapsed, results[0].Times.Total()), d.IsShared()
		}
	}
	if ctx.Err() != nil {
		if len(results) > 0 {
			answerStackRequest(ctx, results[0])
		}
		return nil, out
	}
	d.MarkFailure(results)
	return results, out
}

// RunTest runs test with the settings in t. Unlike RunStep, it never sets the day's FailureMarker.
func (d Day) RunTest(ctx context.Context, test Test, t Task) (Result, Outcome) {
	t.Case, t.Part, t.Variant = test.Case, test.Part, test.Variant
	out := d.Program.Run(ctx, t)
	return EvaluateOutcome(test, out), out
}

// evaluateTests evaluates tests that share one call. Only the first result includes the call's time.
func evaluateTests(tests []Test, out Outcome) (results []Result) {
	for _, test := range tests {
		r := EvaluateOutcome(test, out)
		if _, hasNoAnswer := errors.AsType[noAnswerError](out.PartErrs[test.Part-1]); hasNoAnswer && r.Status == Pending && len(tests) > 1 {
			continue // omitted, like an unregistered part
		}
		if len(results) > 0 {
			r.Times, r.SharesCall = Times{}, true
		}
		results = append(results, r)
	}
	return results
}

// Selection filters the cases, parts and solutions of a day.
type Selection struct {
	Part     int    // 0 for both
	Variant  string // a name, wire.Main or wire.All; "" for the command's default
	Against  string // a solution or a git revision, for Programs.PrepareComparison
	Case     string
	Examples bool            // exclude puzzle inputs
	Input    *workspace.Case // if not nil, replaces all cases
	Params   map[string]string
	Timeout  time.Duration // overrides the command's default

	// IncludeTentative runs a part on the first example if no example has an answer for that part.
	IncludeTentative bool

	// IncludeShrunk selects the shrunk case even if Case does not name it.
	IncludeShrunk bool
}

// DefaultToAllVariants returns s with an empty Variant replaced by wire.All.
func (s Selection) DefaultToAllVariants() Selection {
	s.Variant = cmp.Or(s.Variant, wire.All)
	return s
}

// ReloadInput returns s with Input read again from its file, if it has one.
func (s Selection) ReloadInput() Selection {
	if s.Input != nil && s.Input.Path != workspace.Stdin {
		input, _ := workspace.LoadFileCase(s.Input.Path) // its error is in the case
		s.Input = &input
	}
	return s
}

// LoadDay reads the selected cases of a day.
func (s Selection) LoadDay(ws *workspace.Workspace, date puzzle.Date) workspace.Day {
	day := ws.LoadDay(date, func(c workspace.Case) bool { return s.Input == nil && s.includesCase(c) })
	if s.Input != nil {
		day.Cases = []workspace.Case{*s.Input}
	}
	for i, c := range day.Cases {
		params := map[string]string{}
		maps.Copy(params, c.Params)
		maps.Copy(params, s.Params)
		if !maps.Equal(params, c.Params) {
			// The recorded answers do not apply to other parameters.
			c.Params, c.Answers, c.Guess, c.Attempts = params, config.Answers{}, config.Answers{}, nil
			day.Cases[i] = c
		}
	}
	return day
}

// includesCase excludes the shrunk case unless it is requested. It was minimized for one part, and may
// be invalid input for the other.
func (s Selection) includesCase(c workspace.Case) bool {
	if c.Name == workspace.Shrunk && s.Input == nil && s.Case != c.Name && !s.IncludeShrunk {
		return false
	}
	return (!s.Examples || !c.IsPuzzleInput) && (s.Case == "" || s.Case == c.Name)
}

// includesPart limits an example with answers to the parts that have one.
func (s Selection) includesPart(c workspace.Case, part int) bool {
	forAll := c.IsPuzzleInput || c.Answers.Count()+c.Guess.Count() == 0 || s.Case != "" && s.Part != 0
	return (s.Part == 0 || s.Part == part) && (forAll || c.AppliesToPart(part))
}

// includesTentativePart reports whether part should run on c although c has no answer for it.
func (s Selection) includesTentativePart(day workspace.Day, c workspace.Case, part int) bool {
	return s.IncludeTentative && (s.Part == 0 || s.Part == part) && c.Name == day.FirstExample && !day.HasExample[part-1]
}

func (s Selection) includesSolution(solution wire.Solution) bool {
	return s.Variant == wire.All || cmp.Or(s.Variant, wire.Main) == cmp.Or(solution.Name, wire.Main)
}

// allowsSolution lets a slow variant run on a puzzle input only if s names both.
func (s Selection) allowsSolution(solution wire.Solution, c workspace.Case) bool {
	bothNamed := s.Variant == solution.Name && (s.Case != "" || s.Input != nil)
	return !solution.Slow || !c.IsPuzzleInput || c.Name == workspace.Shrunk || bothNamed
}

// ResolveBatchLimits returns the limits for an unattended command, which always has a timeout.
func (s Selection) ResolveBatchLimits(day workspace.Day) config.Limits {
	return config.Limits{Timeout: cmp.Or(s.Timeout, day.Timeout, config.DefaultTimeout), Memory: day.Memory}
}

// ResolveInteractiveLimits returns the limits for an interactive command, which has no default timeout
// unless tests are speculative.
func (s Selection) ResolveInteractiveLimits(day workspace.Day, tests ...Test) config.Limits {
	if s.isSpeculative(tests) {
		return s.ResolveBatchLimits(day)
	}
	return config.Limits{Timeout: s.Timeout, Memory: day.Memory}
}

// isSpeculative reports whether all tests are on unconfirmed examples that the user has not requested.
// Such a case may be invalid input for the part, and cause an infinite loop.
func (s Selection) isSpeculative(tests []Test) bool {
	isConfirmed := func(t Test) bool { return !t.isUnconfirmed() || s.Case != "" && !t.Tentative }
	return len(tests) > 0 && !slices.ContainsFunc(tests, isConfirmed)
}

// UnknownVariantError reports that the day has no variant called Name.
type UnknownVariantError struct {
	Name  string
	Known []string
}

func (u UnknownVariantError) Error() string {
	if u.Known == nil {
		return fmt.Sprintf("unknown variant %q: the day has no variants; add one with runner.Variant", u.Name)
	}
	return fmt.Sprintf("unknown variant %q, expected one of %v", u.Name, u.Known)
}

// ExplainEmptySelection returns the reason why s selects no test of day.
func (s Selection) ExplainEmptySelection(ws *workspace.Workspace, day Day) error {
	date := day.Date
	i := slices.IndexFunc(day.Solutions, s.includesSolution)
	switch names := ws.Cases.ListNames(date); {
	case !ws.HasCode(date):
		return fmt.Errorf("directory %s does not exist: run aoc new %s", date.CodeDir(), date.Args())
	case i < 0 && day.Solutions != nil:
		return UnknownVariantError{s.Variant, day.ListVariants()}
	case len(names) == 0 && s.Input == nil:
		return fmt.Errorf("the day has no cases: save your input as %s, or pass --input FILE", ws.Cases.GetPath(date, workspace.DefaultInput))
	case i > 0:
		return fmt.Errorf("the variant %s has no such part, or no example to run it on", s.Variant)
	case s.Case != "":
		return fmt.Errorf("%v has no case %q to run", date, s.Case)
	case s.Part != 0 && len(names) > 0 && !workspace.IsPuzzleInput(names[0]):
		return fmt.Errorf("no example has an answer for part %d: name one, as in --case %s --part %d", s.Part, names[0], s.Part)
	}
	return fmt.Errorf("the day has no example: save one as %s", ws.Cases.GetPath(date, workspace.Example))
}

var variantCallPattern = regexp.MustCompile(`Variant\(\s*"([\w-]+)"`)

// ListVariantNames lists a day's variants for shell completion, which must neither wait for a build
// nor run the user's code. It finds only names that are string literals.
func ListVariantNames(ws *workspace.Workspace, date puzzle.Date) (names []string) {
	if ws.IsBuiltIn() {
		ctx := context.Background()
		cases := workspace.Day{Date: date, HasCode: ws.HasCode(date)}
		return PrepareDay(ctx, Open(ctx, ws, []puzzle.Date{date}, build.Options{}).BuildIsolated, cases, Task{Output: io.Discard}).ListVariants()
	}
	for _, code := range ws.ReadCode(date) {
		for _, m := range variantCallPattern.FindAllSubmatch(code, -1) {
			names = append(names, string(m[1]))
		}
	}
	return names
}
