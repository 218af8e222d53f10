// Package engine runs the selected tests of a day and evaluates their outcomes.
//
// A [Program] runs one [Task] in one process. A [Day] lists the steps to run, and [EvaluateOutcome]
// converts an outcome to a [Result]. Each command decides what to run and when; [DayRunner] is the
// policy for a single day.
package engine

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"sync"

	"aoc/runner/internal/build"
	"aoc/runner/internal/diagnostic"
	"aoc/runner/internal/engine/execute"
	"aoc/runner/internal/engine/snapshot"
	"aoc/runner/internal/puzzle"
	"aoc/runner/internal/trace"
	"aoc/runner/internal/wire"
	"aoc/runner/internal/workspace"
	"aoc/runner/internal/workspace/config"
)

// A Program runs the solutions of one day.
type Program interface {
	// Describe lists the solutions, the main one first. It uses only the fields of the
	// task that package initialization may need: the parameters, Limits and Output.
	Describe(context.Context, Task) ([]wire.Solution, error)
	Run(context.Context, Task) Outcome
	Capabilities() Capabilities
}

// Capabilities are the optional features of a Program.
type Capabilities struct {
	CanMeasure    bool // it can time and profile repeated calls within one process
	CanDraw       bool // it can send drawing messages
	CanProbeInput bool // Run accepts a case whose file is missing, and reports the path that the program opens
}

// A Launch is the command with which a debugger starts a task.
type Launch struct {
	Path  string
	Args  []string
	Dir   string
	Env   []string // in addition to the environment of aoc
	Stdin string   // the path of a file, or ""

	// EntryFunction is where the user's code starts, or "" if package runner calls it.
	EntryFunction string
	// PollOutcome calls onOutcome once for each run that has finished.
	PollOutcome func(onOutcome func(Outcome))
}

// A Task is one run of one part of a solution on one case.
type Task struct {
	Case    workspace.Case
	Part    int
	Variant string // "" for the main solution
	Extra   wire.Extra
	Limits  config.Limits

	BothParts  bool // one process returns both answers, regardless of Part
	Sequential bool // no other task runs in parallel, so writes need not wait for a claim
	Cache      CachePolicy
	Recorder   *snapshot.Recorder // optional; receives the dependencies while the task runs
	OnRestart  func()             // optional; the process was killed because of a file conflict, and runs again

	// OnHeadStartEnd, if not nil, is called once the run has lasted for headStart. From then on, the run
	// is killed and restarted later whenever a task without this function needs one of its files.
	OnHeadStartEnd func()

	Terminal *os.File           // the solution's stdin; if nil, reads return EOF
	Output   io.Writer          // receives the solution's stdout and stderr
	OnDraw   func(wire.Message) // receives drawing messages, in the mode wire.Draw

	OnProgress func(execute.Progress) // optional; receives the calls of runner.ReportProgress
	Monitor    *execute.Monitor       // optional
}

// Outcome is the raw result of a task, before evaluation.
type Outcome = execute.Outcome

// A daySource is the code of one day, from which its Program is built.
type daySource interface {
	Capabilities() Capabilities
	// readCode returns the build inputs of each executable.
	readCode(context.Context) ([]build.Code, error)
	// newProgram may link other days into the executable if isShared is set.
	newProgram(ctx context.Context, isShared bool) (Program, error)
	// listPrebuildPaths returns the main packages that Prebuild should build outside the plan.
	listPrebuildPaths() []string
	// listInputFiles returns the files that affect every case.
	listInputFiles() []string
	// listCaseState returns what the program can observe of c, besides its text, path and parameters.
	listCaseState(c workspace.Case) []string
}

// Programs builds the programs of the dates given to Open, each on first use.
type Programs struct {
	ws      *workspace.Workspace // where the programs run
	code    *workspace.Workspace // what they are built from: ws, or the checkout of a revision
	sources map[puzzle.Date]daySource

	builder    *build.Builder // nil if no day is built from source
	builderErr error
	plan       *build.Plan // nil if no worker is built from source, and after planErr
	planErr    error

	descriptions sync.Map // the memoized Describe of each shared worker, by path
}

// Open reads the sources of dates. The caller must close the result.
func Open(ctx context.Context, ws *workspace.Workspace, dates []puzzle.Date, options build.Options) *Programs {
	p := &Programs{ws: ws, code: ws}
	if !ws.IsBuiltIn() && slices.ContainsFunc(dates, ws.HasCode) {
		p.builder, p.builderErr = build.OpenBuilder(options)
	}
	p.loadSources(ctx, dates)
	return p
}

func (p *Programs) loadSources(ctx context.Context, dates []puzzle.Date) {
	p.sources = map[puzzle.Date]daySource{}
	var registered []puzzle.Date
	for _, date := range dates {
		if layout := p.code.Standalone.FindProgram(date); layout != nil {
			p.sources[date] = standalone{layout, p.ws, date, p}
			continue
		}
		p.sources[date] = worker{programs: p, date: date}
		if p.code.HasCode(date) {
			registered = append(registered, date)
		}
	}
	if p.planErr = p.builderErr; p.builder != nil && p.planErr == nil && len(registered) > 0 {
		p.plan, p.planErr = p.builder.NewPlan(ctx, p.code.Root, registered)
	}
}

// Close releases the cache locks of all built executables.
func (p *Programs) Close() {
	if p.builder != nil {
		p.builder.Close()
	}
}

// Plan returns the build plan of the workers, or nil if no worker is built from source.
func (p *Programs) Plan() *build.Plan { return p.plan }

// GetCapabilities returns the capabilities of the program of date, without building it.
func (p *Programs) GetCapabilities(date puzzle.Date) Capabilities {
	return p.sources[date].Capabilities()
}

// ListInputFiles returns the absolute paths of the files that affect every case of date.
func (p *Programs) ListInputFiles(date puzzle.Date) []string { return p.sources[date].listInputFiles() }

// SetSharedDates limits shared workers to dates. Call it before BuildShared.
func (p *Programs) SetSharedDates(dates []puzzle.Date) {
	if p.plan != nil {
		p.plan.SetSharedDates(dates)
	}
}

// Prebuild builds the executables of dates in batches, which is faster than one at a time.
func (p *Programs) Prebuild(ctx context.Context, dates []puzzle.Date) {
	var paths []string
	for _, date := range dates {
		paths = append(paths, p.sources[date].listPrebuildPaths()...)
	}
	if paths != nil && p.builderErr == nil {
		p.builder.PrebuildStandalone(ctx, paths)
	}
	if p.plan != nil {
		p.plan.Prebuild(ctx, dates)
	}
}

// BuildIsolated returns a program that contains no other day.
func (p *Programs) BuildIsolated(ctx context.Context, date puzzle.Date) (Program, error) {
	return p.sources[date].newProgram(ctx, false)
}

// BuildShared returns a program that may contain other days, which saves their link time.
func (p *Programs) BuildShared(ctx context.Context, date puzzle.Date) (Program, error) {
	return p.sources[date].newProgram(ctx, true)
}

// A worker is a Program that imports runner: an executable that was built, or aoc itself.
// As a daySource it has no executable yet.
type worker struct {
	build.Worker
	programs *Programs
	date     puzzle.Date
	dir      string // the working directory; "" for a built-in day
}

func (worker) Capabilities() Capabilities { return Capabilities{CanMeasure: true, CanDraw: true} }

func (worker) listPrebuildPaths() []string           { return nil }
func (worker) listInputFiles() []string              { return nil }
func (worker) listCaseState(workspace.Case) []string { return nil }

func (w worker) readCode(context.Context) ([]build.Code, error) {
	switch p := w.programs; {
	case p.ws.IsBuiltIn() || !p.ws.HasCode(w.date):
		return nil, nil
	case p.planErr != nil:
		return nil, p.planErr
	}
	return []build.Code{w.programs.plan.GetCode(w.date)}, nil
}

func (w worker) newProgram(ctx context.Context, isShared bool) (_ Program, err error) {
	p := w.programs
	switch {
	case p.planErr != nil:
		return nil, p.planErr
	case p.plan == nil:
		w.Path, err = os.Executable()
		return w, err
	case isShared:
		w.Worker, err = p.plan.BuildShared(ctx, w.date)
	default:
		w.Worker, err = p.plan.BuildIsolated(ctx, w.date)
	}
	w.dir = p.ws.Path(w.date.CodeDir())
	return w, err
}

func (w worker) Describe(ctx context.Context, t Task) ([]wire.Solution, error) {
	describe := func() Outcome { return w.describeDays(ctx, t) }
	if w.Shared {
		// One process describes all days of a shared worker.
		once, _ := w.programs.descriptions.LoadOrStore(w.Path, sync.OnceValue(describe))
		describe = once.(func() Outcome)
	}
	out := describe()
	if out.Err != nil {
		return nil, out.Err
	}
	return FindSolutions(out.Days, w.date)
}

// FindSolutions returns the solutions registered for date in days.
func FindSolutions(days []wire.Day, date puzzle.Date) ([]wire.Solution, error) {
	i := slices.IndexFunc(days, func(d wire.Day) bool { return d.Year == date.Year && d.Day == date.Day })
	switch {
	case i < 0:
		return nil, fmt.Errorf("%s registers nothing: call runner.Register(%d, %d, ...) from an init function", date.CodeDir(), date.Year, date.Day)
	case days[i].Mistake != "":
		return nil, errors.New(days[i].Mistake)
	}
	return days[i].Solutions, nil
}

func (w worker) describeDays(ctx context.Context, t Task) Outcome {
	// Without initialization work, a built worker registers the same days in every run.
	isCacheable := len(w.TimedPackages) == 0 && w.dir != ""
	if isCacheable {
		if days, known := w.ReadCachedDays(); known {
			return Outcome{Days: days}
		}
	}
	t.Extra.Mode, t.Case.Text, t.Terminal, t.Cache = wire.Describe, "", nil, NoCache
	out := w.Run(ctx, t)
	if isCacheable && out.Err == nil {
		w.WriteCachedDays(out.Days)
	}
	return out
}

func (w worker) Run(ctx context.Context, t Task) Outcome {
	startProcess := func(ctx context.Context, session *trace.Session) Outcome { return w.startProcess(ctx, t, session) }
	return execution{t, w, w.programs.ws, w.date, w.Executable, startProcess}.run(ctx)
}

func (w worker) startProcess(ctx context.Context, t Task, session *trace.Session) Outcome {
	out := execute.Run(ctx, execute.Spec{
		Worker:        w.Path,
		Dir:           w.dir,
		Job:           w.newJob(t),
		Limits:        t.Limits,
		TimedPackages: w.TimedPackages,
		Terminal:      t.Terminal,
		Output:        t.Output,
		OnDraw:        t.OnDraw,
		OnProgress:    t.OnProgress,
		Trace:         session,
		Monitor:       t.Monitor,
	})
	if slices.ContainsFunc(w.TimedPackages, w.isDayPackage) {
		out.First.StartUp.Time = max(out.First.StartUp.Time-out.RegistrationTime, 0)
	}
	return out
}

// PrepareLaunch writes the job into tempDir. The worker must be built with build.Options.Debug.
func (w worker) PrepareLaunch(_ context.Context, t Task, tempDir string) (Launch, error) {
	t.Extra.Mode = wire.Debug
	transport, err := execute.NewFileTransport(tempDir, w.newJob(t))
	return Launch{Path: w.Path, Dir: w.dir, Env: transport.Env(), PollOutcome: transport.PollOutcome}, err
}

func (w worker) newJob(t Task) wire.Job {
	return wire.Job{
		Year: w.date.Year, Day: w.date.Day, Part: t.Part, Variant: t.Variant,
		Input: t.Case.Text, Params: t.Case.Params, Extra: t.Extra,
	}
}

func (w worker) isDayPackage(importPath string) bool {
	return strings.HasSuffix(importPath, "/"+w.date.CodeDir())
}

// IsShared reports whether the day's executable also contains other days.
func (d Day) IsShared() bool {
	w, ok := d.Program.(worker)
	return ok && w.Shared
}

// ReadSourceLayout returns the source paths of the day's worker.
func (d Day) ReadSourceLayout() diagnostic.SourceLayout {
	w, _ := d.Program.(worker)
	return execute.ReadSourceLayout(w.Path)
}
