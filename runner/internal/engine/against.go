package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"aoc/runner/internal/diagnostic"
	"aoc/runner/internal/puzzle"
	"aoc/runner/internal/wire"
	"aoc/runner/internal/workspace"
)

// A Comparison is the two solutions that --against selects. Day runs both on the current cases: pass
// either to Day.NewStep, or its name as Task.Variant.
type Comparison struct {
	Day
	Subject   wire.Solution // selected by Selection.Variant
	Reference wire.Solution // selected by Selection.Against; that of a revision has a name such as main@HEAD
}

// PrepareComparison resolves s.Against for day, which must come from PrepareDay with p. If no other
// solution has that name, it is a git revision, and the reference is the revision's solution with the
// subject's name, or else its main solution. Only the revision's code is old: it runs in the current
// workspace, uncached and without Task.Recorder. As in PrepareDay, t provides Limits and Output.
func (p *Programs) PrepareComparison(ctx context.Context, day Day, s Selection, t Task) (Comparison, error) {
	subject, hasSubject := day.FindSolution(s.Variant)
	switch {
	case day.BuildErr != nil:
		return Comparison{}, day.BuildErr
	case !hasSubject:
		return Comparison{}, s.ExplainEmptySelection(p.ws, day)
	}
	if reference, found := day.FindSolution(s.Against); found && reference != subject {
		return Comparison{day, subject, reference}, nil
	}
	if p.builder == nil {
		return Comparison{}, UnknownReferenceError{s.Against, day.ListVariants(), errors.New("there is no workspace")}
	}
	checkout, err := p.builder.OpenCheckout(p.ws.Root, s.Against)
	if err != nil {
		return Comparison{}, UnknownReferenceError{s.Against, day.ListVariants(), err}
	}
	for _, name := range append(p.ws.ListCodePaths(day.Date), day.CodeDir(), "runner", "runner/profile") {
		if err := checkout.AddPackage(workspace.Main{Path: name}.SourceDirectory()); err != nil {
			return Comparison{}, fmt.Errorf("reading revision %s: %w", s.Against, err)
		}
	}
	revision := &Programs{ws: p.ws, code: workspace.NewEmpty(checkout.WorkspaceRoot()), builder: p.builder}
	revision.code.Config = p.ws.Config
	if !revision.code.HasCode(day.Date) {
		return Comparison{}, fmt.Errorf("%s does not exist at revision %s", p.ws.ListCodePaths(day.Date)[0], s.Against)
	}
	revision.loadSources(ctx, []puzzle.Date{day.Date})

	t.Recorder = nil
	old := PrepareDay(ctx, revision.BuildIsolated, day.Day, t)
	program := comparisonProgram{Program: day.Program, revision: old.Program}
	program.paths = strings.NewReplacer(filepath.ToSlash(checkout.GetCopyPath(checkout.Root))+"/", s.Against+":")
	if standalone, ok := old.Program.(standalone); ok { // it is not built until it runs
		for part := 1; part <= 2 && old.BuildErr == nil; part++ {
			_, old.BuildErr = standalone.buildExecutable(ctx, Task{Part: part})
		}
	}
	if old.BuildErr != nil {
		return Comparison{}, cmp.Or(ctx.Err(), fmt.Errorf("%v at revision %s: %w", day.Date, s.Against, program.relabelPaths(old.BuildErr)))
	}
	reference, found := old.FindSolution(subject.Name)
	if !found {
		reference = old.Solutions[0]
	}
	program.revisionVariant = reference.Name
	reference.Name = cmp.Or(reference.Name, wire.Main) + "@" + s.Against
	program.referenceName = reference.Name
	day.Program, day.Solutions = program, append(slices.Clip(day.Solutions), reference)
	return Comparison{day, subject, reference}, nil
}

// FindSolution returns the solution called name. Both "" and wire.Main are the main solution.
func (d Day) FindSolution(name string) (wire.Solution, bool) {
	for _, solution := range d.Solutions {
		if cmp.Or(solution.Name, wire.Main) == cmp.Or(name, wire.Main) {
			return solution, true
		}
	}
	return wire.Solution{}, false
}

// UnknownReferenceError reports that Selection.Against is neither a solution nor a revision.
type UnknownReferenceError struct {
	name        string
	variants    []string
	revisionErr error
}

func (u UnknownReferenceError) Error() string {
	variants := cmp.Or(strings.Join(u.variants, ", "), "none")
	return fmt.Sprintf("--against %s is neither another solution of the day (variants: %s) nor a revision: %v", u.name, variants, u.revisionErr)
}

// A comparisonProgram is the current Program, with one solution of a revision as a further variant.
type comparisonProgram struct {
	Program
	revision        Program
	referenceName   string
	revisionVariant string            // the solution's name within revision
	paths           *strings.Replacer // converts a path in the checkout to REVISION:PATH, as in git show
}

// Capabilities can measure only if both programs can.
func (p comparisonProgram) Capabilities() Capabilities {
	capabilities := p.Program.Capabilities()
	capabilities.CanMeasure = capabilities.CanMeasure && p.revision.Capabilities().CanMeasure
	return capabilities
}

func (p comparisonProgram) Run(ctx context.Context, t Task) Outcome {
	if t.Variant != p.referenceName {
		return p.Program.Run(ctx, t)
	}
	t.Variant, t.Cache, t.Recorder = p.revisionVariant, NoCache, nil
	out := p.revision.Run(ctx, t)
	out.Err, out.PartErrs = p.relabelPaths(out.Err), [2]error{p.relabelPaths(out.PartErrs[0]), p.relabelPaths(out.PartErrs[1])}
	return out
}

// relabelPaths modifies the diagnostic in err, if there is one, and returns err.
func (p comparisonProgram) relabelPaths(err error) error {
	if d, ok := errors.AsType[*diagnostic.Diagnostic](err); ok {
		d.Text = p.paths.Replace(d.Text)
		for i, location := range d.Code {
			d.Code[i].File, d.Code[i].Message = p.paths.Replace(filepath.ToSlash(location.File)), p.paths.Replace(location.Message)
		}
	}
	return err
}
