package runner

import (
	"errors"
	"fmt"
	"iter"
	"maps"
	"reflect"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"aoc/runner/internal/wire"
)

// registry contains every call of Register. Invalid registrations are reported on lookup, because a
// panic in init would also fail the other days in the executable.
var registry []registration

// registerDuration is the time spent in Register for the job's day. aoc subtracts it from the day's
// initialization time.
var registerDuration time.Duration

type registration struct {
	date    date
	parts   []Part[string]
	callers []uintptr
}

type date struct{ year, day int }

func (d date) String() string { return fmt.Sprintf("%d/%02d", d.year, d.day) }

// Register registers parts as the solution of a day. Call it once, from an init function in the
// directory days/YYYY/DD of that year and day. A call from the initialization of any other package
// is ignored.
func Register(year, day int, parts ...Part[string]) {
	if parentPipe != nil && job.Mode != wire.Describe && (job.Year != year || job.Day != day) {
		return // an executable may contain hundreds of days, and starts once per part
	}
	stopwatch := wire.StartStopwatch()
	callers := make([]uintptr, 32)
	callers = callers[:runtime.Callers(2, callers)]
	registry = append(registry, registration{date{year, day}, parts, callers})
	registerDuration = stopwatch.Elapsed()
}

// Days yields the year and day of each puzzle registered in this program.
func Days() iter.Seq2[int, int] {
	return func(yield func(int, int) bool) {
		for _, r := range registry {
			if packageDate, _ := r.findInitCall(); packageDate.day != 0 && !yield(packageDate.year, packageDate.day) {
				return
			}
		}
	}
}

// daysPath is the import path prefix of every day.
var daysPath = strings.TrimSuffix(reflect.TypeFor[date]().PkgPath(), "runner") + "days/"

// findInitCall returns the program counter of the outermost non-runtime caller of Register, and the
// date in that caller's package path. The date is zero unless the package is a day.
func (r registration) findInitCall() (packageDate date, call uintptr) {
	var function string // such as aoc/days/2022/14.init.0
	for _, pc := range r.callers {
		name := runtime.FuncForPC(pc - 1).Name()
		if !strings.HasPrefix(name, "runtime.") {
			function, call = name, pc
		}
	}
	rest, inDays := strings.CutPrefix(function, daysPath)
	yyyydd, _, _ := strings.Cut(rest, ".")
	yyyy, dd, _ := strings.Cut(yyyydd, "/")
	year, _ := strconv.Atoi(yyyy)
	day, _ := strconv.Atoi(dd)
	if !inDays || len(yyyy) != 4 || len(dd) != 2 {
		return date{}, call
	}
	return date{year, day}, call
}

// formatCallSite returns the file:line of the return address call.
func formatCallSite(call uintptr) string {
	file, line := runtime.FuncForPC(call - 1).FileLine(call - 1)
	return file + ":" + strconv.Itoa(line)
}

func (r registration) listSolvers() (solvers []solver) {
	for _, part := range r.parts {
		solvers = append(solvers, part.solvers...)
	}
	return solvers
}

// findSolver returns the solver for variant and part that the package of day registered.
func findSolver(day date, variant string, part int) (solver, error) {
	for _, r := range registry {
		if r.date != day {
			continue
		}
		packageDate, _ := r.findInitCall()
		for _, s := range r.listSolvers() {
			if packageDate == day && s.variantName() == variant && s.hasPart(part) {
				return s.bindPart(part), nil
			}
		}
	}
	return solver{}, fmt.Errorf("days/%v does not register the same parts in every run", day)
}

// describeDays returns the solutions that each day registered, or its registration error.
func describeDays() map[date]wire.Day {
	days := map[date]wire.Day{}
	firstCalls, foreignCalls := map[date]uintptr{}, map[date]uintptr{}
	for _, r := range registry {
		packageDate, call := r.findInitCall()
		day := wire.Day{Year: packageDate.year, Day: packageDate.day}
		var err error
		switch {
		case r.date != packageDate:
			err = fmt.Errorf("registers %v, but its directory is days/%v", r.date, packageDate)
		case firstCalls[packageDate] != 0:
			err = fmt.Errorf("registers %v again, after %s", packageDate, formatCallSite(firstCalls[packageDate]))
		default:
			firstCalls[packageDate] = call
			day.Solutions, err = groupSolutions(r.listSolvers())
		}
		if err != nil {
			day.Mistake = formatCallSite(call) + ": " + err.Error()
		}
		if days[packageDate].Mistake == "" {
			days[packageDate] = day
		}
		if r.date != packageDate {
			foreignCalls[r.date] = call
		}
	}
	for d, call := range foreignCalls {
		if _, found := days[d]; !found {
			message := fmt.Sprintf("%s: registers %v, which only an init function in days/%[2]v itself may do", formatCallSite(call), d)
			days[d] = wire.Day{Year: d.year, Day: d.day, Mistake: message}
		}
	}
	return days
}

// groupSolutions groups solvers into the main solution, which is first, and its variants.
func groupSolutions(solvers []solver) ([]wire.Solution, error) {
	solutions := []wire.Solution{{}}
	for _, s := range solvers {
		if err := validateVariant(s.variants); err != nil {
			return nil, err
		}
		i := slices.IndexFunc(solutions, func(x wire.Solution) bool { return x.Name == s.variantName() })
		if i < 0 {
			i, solutions = len(solutions), append(solutions, wire.Solution{Name: s.variantName()})
		}
		if err := s.addToSolution(&solutions[i]); err != nil {
			return nil, err
		}
	}
	if solutions[0].Parts == [2]bool{} {
		return nil, errors.New("registers no part outside a variant: add runner.Part1(...)")
	}
	return solutions, nil
}

func (s solver) addToSolution(solution *wire.Solution) error {
	for part := 1; part <= 2; part++ {
		switch {
		case !s.hasPart(part):
		case !solution.HasPart(part):
			solution.Parts[part-1] = true
		case solution.Name == "":
			return fmt.Errorf(`registers part %d twice: put one in runner.Variant("NAME", ...)`, part)
		default:
			return fmt.Errorf("registers part %d of the variant %s twice", part, solution.Name)
		}
	}
	solution.Together = s.hasPart(1) && s.hasPart(2)
	solution.Slow = solution.Slow || s.slow
	return nil
}

func validateVariant(names []string) error {
	if len(names) == 0 {
		return nil
	}
	name := names[0]
	isInvalid := func(r rune) bool { return r > 'z' || !isLetter(byte(r)) && !isDigit(byte(r)) && r != '-' && r != '_' }
	switch {
	case len(names) > 1:
		return fmt.Errorf("the variant %q is inside the variant %q", names[1], name)
	case name == "" || name == wire.Main || name == wire.All || strings.ContainsFunc(name, isInvalid):
		return fmt.Errorf("invalid variant name %q: use letters, digits and hyphens; main and all are reserved", name)
	}
	return nil
}

func init() { wire.Registry = testRegistry{} }

// testRegistry lets runnertest call the registered days in the test process.
type testRegistry struct{}

func (testRegistry) Days() []wire.Day { return slices.Collect(maps.Values(describeDays())) }

func (testRegistry) ParamsRead() []string {
	paramsRead.Lock()
	defer paramsRead.Unlock()
	return slices.Clone(paramsRead.names)
}

func (testRegistry) Call(j wire.Job, count int) (answers [2]string, last wire.Sample, err error) {
	s, err := findSolver(date{j.Year, j.Day}, j.Variant, j.Part)
	if err != nil {
		return answers, last, err
	}
	job = j
	for range count {
		last, err = s.callOnce(nil)
		if err != nil {
			return answers, last, err
		}
	}
	answers, err = s.formatAnswers()
	return answers, last, err
}

// paramsRead records the parameters that were read before runnertest was initialized.
var paramsRead struct {
	sync.Mutex
	names []string
}

// lookUpTestParam returns the value of a parameter in a process that is not a worker.
func lookUpTestParam(name string) (text string, ok bool) {
	if wire.TestParam != nil {
		return wire.TestParam(name)
	}
	paramsRead.Lock()
	defer paramsRead.Unlock()
	if !slices.Contains(paramsRead.names, name) {
		paramsRead.names = append(paramsRead.names, name)
	}
	return "", false
}
