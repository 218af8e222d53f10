package cli

import (
	"cmp"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/urfave/cli/v2"

	"aoc/runner"
	"aoc/runner/internal/build"
	"aoc/runner/internal/command"
	"aoc/runner/internal/engine"
	"aoc/runner/internal/puzzle"
	"aoc/runner/internal/workspace"
	"aoc/runner/internal/workspace/gitignore"
)

// targetPolicy defines how a command selects its days.
type targetPolicy struct {
	// resolvers are applied in order until the date filter is one day. They apply
	// only if the arguments contain no year, or if needsSingleDay is set.
	resolvers        []dateResolver
	needsSingleDay   bool
	needsWorkspace   bool // the built-in days are not accepted
	allowsMissingDay bool // a day without code is accepted
}

// dateResolver returns a narrower date filter for a target, or else its current one.
type dateResolver func(*command.Target) puzzle.Date

// resolveFromWorkingDir returns the year or day of the working directory, unless target.DateFilter has a year.
func resolveFromWorkingDir(target *command.Target) puzzle.Date {
	if target.DateFilter.Year != 0 {
		return target.DateFilter
	}
	dir, _ := os.Getwd()
	return mergeDates(target.DateFilter, target.Workspace.FindDate(dir))
}

// mergeDates returns date, with a zero year or day replaced by that of fallback.
func mergeDates(date, fallback puzzle.Date) puzzle.Date {
	return puzzle.Date{Year: cmp.Or(date.Year, fallback.Year), Day: cmp.Or(date.Day, fallback.Day)}
}

// resolveFromLastEdit completes target.DateFilter from the most recently edited day of its year, or of all years.
func resolveFromLastEdit(target *command.Target) puzzle.Date {
	if target.Workspace.IsBuiltIn() {
		return target.DateFilter
	}
	last, _ := target.Workspace.FindLastEdited(target.Workspace.ListDates(puzzle.Date{Year: target.DateFilter.Year}))
	return mergeDates(target.DateFilter, last)
}

// newCalendarResolver returns a resolver that selects today's puzzle during an event.
func (a *app) newCalendarResolver(c *cli.Context) dateResolver {
	now := a.clock.Now()
	if c.Bool("wait") {
		now = now.Add(12 * time.Hour) // in the 12 hours before an unlock, --wait selects that puzzle
	}
	return func(target *command.Target) puzzle.Date {
		if today, ok := puzzle.FindTodaysPuzzle(now); ok && target.DateFilter.Includes(today) {
			return today
		}
		return target.DateFilter
	}
}

// The resolver lists of most commands.
var (
	workingDirOrAll      = []dateResolver{resolveFromWorkingDir}
	workingDirOrLastEdit = []dateResolver{resolveFromWorkingDir, resolveFromLastEdit}
)

// singlePuzzlePolicy is for commands that need one puzzle, but not its code.
var singlePuzzlePolicy = targetPolicy{resolvers: workingDirOrLastEdit, needsSingleDay: true, needsWorkspace: true, allowsMissingDay: true}

func narrowDateFilter(target *command.Target, resolvers []dateResolver) {
	for _, resolve := range resolvers {
		if target.DateFilter.Year == 0 || target.DateFilter.Day == 0 {
			target.DateFilter = resolve(target)
		}
	}
}

// inferYear adds the year to a date that has only a day. It tries the working directory,
// resolvers, the most recent edit, the last year of ws, and the latest event, in that order.
func (a *app) inferYear(ws *workspace.Workspace, date puzzle.Date, resolvers []dateResolver) puzzle.Date {
	if date.Year != 0 || date.Day == 0 {
		return date
	}
	target := command.Target{Workspace: ws, DateFilter: date}
	narrowDateFilter(&target, slices.Concat(workingDirOrAll, resolvers, workingDirOrLastEdit))
	if target.DateFilter.Year != 0 {
		return target.DateFilter
	}
	if dates := ws.ListDates(puzzle.Date{}); len(dates) > 0 {
		return mergeDates(date, dates[len(dates)-1])
	}
	return puzzle.Date{Year: puzzle.FindLatestYear(a.clock.Now()), Day: date.Day}
}

// acceptsDayAlone reports whether cmd, which takes a date, interprets DAY without YEAR.
func acceptsDayAlone(cmd *cli.Command) bool {
	return !slices.Contains([]string{"list", "submit", "board", "stats"}, cmd.Name)
}

// parseTarget is resolveTarget for a command whose only arguments are a date.
func (a *app) parseTarget(c *cli.Context, policy targetPolicy) (*command.Target, error) {
	dateFilter, rest, err := splitDate(c.Args().Slice())
	switch {
	case err != nil:
		return nil, err
	case len(rest) > 0:
		return nil, command.NewUsageError("unexpected argument %q (see %s --help)", rest[0], c.Command.HelpName)
	case dateFilter.Year == 0 && dateFilter.Day != 0 && !acceptsDayAlone(c.Command):
		return nil, command.NewUsageError("write the year in full, as in %s 2022", c.Command.HelpName)
	}
	return a.resolveTarget(c, dateFilter, policy)
}

// resolveTarget opens the workspace, selects the days that match dateFilter under policy, and parses the shared flags.
func (a *app) resolveTarget(c *cli.Context, dateFilter puzzle.Date, policy targetPolicy) (*command.Target, error) {
	ws, err := a.openWorkspace(policy.needsWorkspace)
	if err != nil {
		return nil, err
	}
	dateFilter = a.inferYear(ws, dateFilter, policy.resolvers)
	target := &command.Target{Workspace: ws, DateFilter: dateFilter, Cache: engine.UpdateCache, Build: build.Options{Race: c.Bool("race")}}
	if dateFilter.Year == 0 || policy.needsSingleDay {
		narrowDateFilter(target, policy.resolvers)
	}
	target.Dates = ws.ListDates(target.DateFilter)
	a.console.Warnings.Add(ws.FindMisplacedFiles(target.DateFilter)...)
	switch hasSeveralDays := target.DateFilter.Day == 0 && (policy.allowsMissingDay || len(target.Dates) > 1); {
	case len(target.Dates) == 0 && target.DateFilter.Year != 0 && target.DateFilter.Validate() != nil:
		return nil, command.UsageError{Err: target.DateFilter.Validate()}
	case len(target.Dates) == 0 && !policy.allowsMissingDay:
		return nil, command.NewNoDaysError(ws, target.DateFilter)
	case hasSeveralDays && (policy.needsSingleDay || c.IsSet("input") && !policy.allowsMissingDay):
		return nil, newDayRequiredError(c)
	case target.Build.Race && ws.IsBuiltIn():
		return nil, command.NewUsageError("--race requires the source code of the days, but %w", command.ErrNoWorkspace)
	}
	target.Selection, err = parseSelection(c)
	if err != nil || policy.allowsMissingDay {
		return target, err
	}
	return target, target.FilterDatesByCase()
}

// splitDate parses YEAR DAY, YEAR/DAY or YEAR at the start of args, and returns the remaining arguments.
// A single argument may also be DAY, and then date.Year is 0.
func splitDate(args []string) (date puzzle.Date, rest []string, err error) {
	if len(args) == 0 {
		return date, nil, nil
	}
	text, rest := strings.TrimSuffix(args[0], "/"), args[1:]
	if len(rest) > 0 && !strings.Contains(text, "/") {
		text, rest = text+"/"+rest[0], rest[1:]
	}
	if date, err = puzzle.Parse(text); err == nil {
		return date, rest, nil
	}
	if strings.Contains(text, "/") {
		return date, nil, command.UsageError{Err: err}
	}
	day, err := strconv.Atoi(text)
	if err != nil || day < 1 || day > 25 {
		return date, nil, command.NewUsageError("%q is neither a year, such as 2022, nor a day from 1 to 25", text)
	}
	return puzzle.Date{Day: day}, nil, nil
}

func newDayRequiredError(c *cli.Context) error {
	return command.NewUsageError("specify one day, as in %s 2022 14", c.Command.HelpName)
}

// findWorkspace opens the workspace that contains the working directory, or else the built-in days.
func (a *app) findWorkspace() (*workspace.Workspace, error) {
	dir, err := os.Getwd()
	if err != nil {
		return nil, err
	}
	if root, ok := workspace.FindRoot(dir); ok {
		return workspace.Open(root)
	}
	var builtInDates []puzzle.Date
	for year, day := range runner.Days() {
		builtInDates = append(builtInDates, puzzle.Date{Year: year, Day: day})
	}
	return workspace.OpenBuiltIn(a.files, builtInDates)
}

// openWorkspace calls findWorkspace and updates .gitignore, because the user may commit before the next aoc init.
func (a *app) openWorkspace(needsWorkspace bool) (*workspace.Workspace, error) {
	ws, err := a.findWorkspace()
	switch {
	case err != nil:
		return nil, err
	case ws.IsBuiltIn() && needsWorkspace:
		return nil, command.ErrNoWorkspace
	case !ws.IsBuiltIn():
		a.updateGitignore(ws)
	}
	return ws, nil
}

// updateGitignore ignores write errors, so that commands work in a read-only checkout.
func (a *app) updateGitignore(ws *workspace.Workspace) {
	if changed, _ := gitignore.Update(ws); changed {
		a.console.Warnings.Printf("updated .gitignore, so that git ignores files named like puzzle inputs")
	}
}
