package engine

import (
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"

	"aoc/runner/internal/build"
	"aoc/runner/internal/diagnostic"
	"aoc/runner/internal/engine/execute"
	"aoc/runner/internal/engine/extract"
	"aoc/runner/internal/engine/snapshot"
	"aoc/runner/internal/puzzle"
	"aoc/runner/internal/trace"
	"aoc/runner/internal/wire"
	"aoc/runner/internal/workspace"
	"aoc/runner/internal/workspace/config"
)

// A standalone is a Program that is an ordinary package main. It is built only when
// it runs, since it may embed an input file that does not exist.
type standalone struct {
	*workspace.StandaloneProgram
	ws       *workspace.Workspace
	date     puzzle.Date
	programs *Programs
}

func (standalone) Capabilities() Capabilities { return Capabilities{CanProbeInput: true} }

func (p standalone) newProgram(context.Context, bool) (Program, error) {
	return p, p.programs.builderErr
}

func (p standalone) readCode(ctx context.Context) (codes []build.Code, err error) {
	if p.programs.builderErr != nil {
		return nil, p.programs.builderErr
	}
	for _, name := range p.ws.ListCodePaths(p.date) {
		code, err := p.programs.builder.ReadStandaloneCode(ctx, p.ws.Path(name))
		if err != nil {
			return nil, err
		}
		codes = append(codes, code)
	}
	return codes, nil
}

func (p standalone) listPrebuildPaths() (paths []string) {
	if p.ws.Exists(p.Input) {
		for _, name := range p.ws.ListCodePaths(p.date) {
			paths = append(paths, p.ws.Path(name))
		}
	}
	return paths
}

func (p standalone) listInputFiles() []string { return []string{p.ws.Path(p.Input)} }

func (p standalone) listCaseState(c workspace.Case) []string {
	state := []string{fmt.Sprint(*p.StandaloneProgram), fmt.Sprint(p.readLineEndings(c))}
	if c.Path == p.Input { // the program gets this file without decoding
		state = append(state, snapshot.ReadState(snapshot.Key{Kind: snapshot.Content, Name: p.ws.Path(c.Path)}))
	}
	return state
}

func (p standalone) Describe(context.Context, Task) ([]wire.Solution, error) {
	return []wire.Solution{{Parts: [2]bool{true, p.date.Parts() == 2}, Together: !p.NeedsProcessPerPart()}}, nil
}

func (p standalone) Run(ctx context.Context, t Task) Outcome {
	if t.Case.Err != nil {
		return Outcome{Err: p.probeInput(ctx, t)}
	}
	executable, err := p.buildExecutable(ctx, t)
	if err != nil {
		return Outcome{Err: err}
	}
	out := p.runExecutable(ctx, t, executable)
	isConfirmed := p.checkCaseWasRead(t, executable, &out)
	if out.Err == nil {
		p.readAnswers(t, &out)
	}
	if !isConfirmed {
		out.Inferred = [2]bool{true, true}
	}
	return out
}

func (p standalone) isPuzzleInput(c workspace.Case) bool {
	return c.Name == workspace.DefaultInput && c.Path == p.Input
}

// needsSandbox reports whether a task's case is not already at the path that its main reads.
func (p standalone) needsSandbox(t Task) bool {
	return !p.isPuzzleInput(t.Case) || t.Case.Err != nil || !p.ws.Exists(p.Mains[t.Part-1].Input)
}

func (p standalone) buildExecutable(ctx context.Context, t Task) (build.Executable, error) {
	main := p.Mains[t.Part-1]
	var override *build.InputOverride
	if p.needsInputOverride(t) {
		override = &build.InputOverride{CaseName: t.Case.Name, Path: p.getCodePath(main.Input), Data: p.encodeCase(t.Case), RunDir: p.getCodePath(main.Dir)}
	}
	return p.programs.builder.BuildStandalone(ctx, p.getCodePath(main.Path), override)
}

// needsInputOverride is always true for a revision, whose own copy of the input is missing or outdated.
func (p standalone) needsInputOverride(t Task) bool {
	return p.needsSandbox(t) || p.programs.code != p.ws
}

func (p standalone) getCodePath(name string) string { return p.programs.code.Path(name) }

func (p standalone) runExecutable(ctx context.Context, t Task, executable build.Executable) Outcome {
	startProcess := func(ctx context.Context, session *trace.Session) Outcome {
		result, err := p.startProcess(ctx, t, executable, session)
		return Outcome{Standalone: result, Err: p.resolveCrashPaths(err, t.Part)}
	}
	return execution{t, p, p.ws, p.date, executable, startProcess}.run(ctx)
}

func (p standalone) startProcess(ctx context.Context, t Task, executable build.Executable, session *trace.Session) (result execute.StandaloneOutcome, err error) {
	tempDir := ""
	if p.needsSandbox(t) {
		if tempDir, err = os.MkdirTemp("", "aoc-"); err != nil {
			return result, err
		}
		defer os.RemoveAll(tempDir)
	}
	spec, box, err := p.newSpec(t, executable, tempDir)
	if err != nil {
		return result, err
	}
	if box != nil && session != nil {
		next := session.Handle
		session = &trace.Session{Blocking: trace.FileKinds, Handle: func(event trace.Event) error { return box.handleEvent(event, next) }}
		if t.Case.Err != nil {
			session.Handle = stopAtFirstFile(box, session.Handle)
		}
	}
	spec.Trace, spec.Monitor = session, t.Monitor
	result = execute.RunStandalone(ctx, spec)
	result.ReadCase = result.ReadCase && hasCaseText(t.Case, spec.Stdin) || box != nil && box.inputWasRead
	return result, result.Err
}

// newSpec creates a sandbox in tempDir, if the task needs one.
func (p standalone) newSpec(t Task, executable build.Executable, tempDir string) (spec execute.StandaloneSpec, box *sandbox, err error) {
	main := p.Mains[t.Part-1]
	spec = execute.StandaloneSpec{Path: executable.Path, Dir: p.ws.Path(main.Dir), Stdin: p.ws.Path(p.Input), Limits: t.Limits, Output: t.Output}
	if p.needsSandbox(t) {
		box, err = newSandbox(tempDir, p.ws.Root, spec.Dir, p.ws.Path(main.Input), p.encodeCase(t.Case))
		spec.Dir, spec.Stdin = box.getMirror(spec.Dir), box.getMirror(box.inputPath)
		// A copy on first use would come too late for these, or undo a deletion.
		if executable.UntracedReason != "" || executable.HasUntracedWrites {
			box.copyTree(p.ws.Root, math.MaxInt, math.MaxInt64)
		}
	}
	spec.Args = p.ExpandArgs(t.Part, spec.Stdin)
	return spec, box, err
}

func (p standalone) readAnswers(t Task, out *Outcome) {
	result := out.Standalone
	read, err := extract.ReadAnswers(extract.Output{
		Stdout:      result.Stdout,
		Stderr:      result.Stderr,
		Part:        p.getRunPart(t),
		PartCount:   p.date.Parts(),
		Pattern:     p.Answer,
		SourceFiles: build.ListMainFiles(p.getCodePath(p.Mains[t.Part-1].Path)),

		Truncated: result.Truncated,
		Recorded:  t.Case.Answers,
		AtPart1:   p.isAtPart1(),
	})
	out.Answers, out.Inferred, out.AnswerLines, out.Err = read.Answers, read.Inferred, read.Lines, err
	out.First = wire.Sample{Calls: 1, Solve: wire.Cost{Time: result.Elapsed}}
	for i, answer := range out.Answers {
		if answer == "" {
			out.PartErrs[i] = noAnswerError{i + 1}
		}
	}
	if out.Err == nil && out.Answers.Count() == 0 {
		out.Err = errors.New("the program printed no answer")
	}
}

// isAtPart1 reports whether part 2 has no answer or guess and the day is in progress: part 1 has one,
// or the code is in days/.
func (p standalone) isAtPart1() bool {
	isKnown := func(part int) bool {
		return slices.ContainsFunc(p.ws.Config.Days[p.date].Cases, func(c config.Case) bool { return c.Answers.Get(part)+c.Guess.Get(part) != "" })
	}
	return !isKnown(2) && (isKnown(1) || p.Mains[0].Path == p.date.CodeDir())
}

// getRunPart returns the part that the run of t solves, or 0 if it may solve both. A single main named
// after part 1 may have been extended to solve both.
func (p standalone) getRunPart(t Task) int {
	switch {
	case p.NeedsProcessPerPart():
		return t.Part
	case p.Mains[0].Part == 2:
		return 2
	}
	return 0
}

// noAnswerError is the outcome of a part for which the program printed no answer.
type noAnswerError struct{ part int }

func (n noAnswerError) Error() string {
	return fmt.Sprintf("the program prints no answer to part %d", n.part)
}

// resolveCrashPaths resolves the relative source paths in a crash against the working directory.
func (p standalone) resolveCrashPaths(err error, part int) error {
	crash, ok := errors.AsType[*diagnostic.Diagnostic](err)
	if !ok {
		return err
	}
	for i, location := range crash.Code {
		if location.File != "" && !filepath.IsAbs(location.File) {
			crash.Code[i].File = filepath.Join(p.getCodePath(p.Mains[part-1].Dir), location.File)
		}
	}
	crash.Code = diagnostic.New(crash.Text, crash.Code).Code
	return crash
}

// PrepareLaunch creates the sandbox in tempDir, if the task needs one. The debugged
// program writes directly to the terminal, so it has no outcome.
func (p standalone) PrepareLaunch(ctx context.Context, t Task, tempDir string) (Launch, error) {
	executable, err := p.buildExecutable(ctx, t)
	if err != nil {
		return Launch{}, err
	}
	spec, _, err := p.newSpec(t, executable, tempDir)
	return Launch{Path: spec.Path, Args: spec.Args, Dir: spec.Dir, Stdin: spec.Stdin, EntryFunction: "main.main", PollOutcome: func(func(Outcome)) {}}, err
}
