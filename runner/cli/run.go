package cli

import (
	"runtime"

	"github.com/urfave/cli/v2"

	"aoc/runner/internal/command"
	"aoc/runner/internal/command/list"
	"aoc/runner/internal/command/record"
	"aoc/runner/internal/command/run"
	"aoc/runner/internal/command/verify"
	"aoc/runner/internal/command/watch"
	"aoc/runner/internal/site"
)

var errPollWithoutWatch = command.NewUsageError("--poll requires --watch")

func getRunFlags() []cli.Flag {
	return getSharedFlags("part", "case", "variant", "examples", "input", "param", "timeout", "race", "json", "poll")
}

func (a *app) newRunCommand() *cli.Command {
	return &cli.Command{
		Name:      "run",
		Usage:     "Run a day and print each answer with its status and time",
		ArgsUsage: "[YEAR] [DAY]",
		Description: formatDescription("Runs the examples first, then the puzzle inputs. Without arguments, it runs the day\nof the current directory, or else the day that was edited last.",
			"aoc run 2022 14", "aoc run 14   # in the year that was edited last", "aoc run 2022/15 --part 1 --input other.txt --param row=10"),
		Flags: append(getRunFlags(),
			newBoolFlag("quiet", "print only the answers for the puzzle input, one on each line", "q"),
			newBoolFlag("watch", "run again whenever a file changes (same as aoc watch)", "w")),
		Action: a.runRun,
	}
}

func (a *app) runRun(c *cli.Context) error {
	switch {
	case c.Bool("quiet") && (c.Bool("watch") || c.Bool("json") || c.Bool("examples")):
		return command.NewUsageError("--quiet cannot be combined with --watch, --json or --examples")
	case c.Bool("watch"):
		return a.runWatch(c)
	case c.Bool("poll"):
		return errPollWithoutWatch
	}
	target, err := a.parseTarget(c, targetPolicy{resolvers: workingDirOrLastEdit})
	if err != nil {
		return err
	}
	return run.Run(c.Context, run.Options{Target: *target, Console: a.console, Stdin: a.prompt.Input, JSON: c.Bool("json"), Quiet: c.Bool("quiet")})
}

func (a *app) newWatchCommand() *cli.Command {
	return &cli.Command{
		Name:      "watch",
		Usage:     "Run a day again whenever its files change",
		ArgsUsage: "[YEAR] [DAY]",
		Description: formatDescription("Without a day, it switches to the day that you edit. If a part fails an example,\nthat part is skipped for the puzzle input. It offers to create and fetch a day that does not exist.\nPress i to read the puzzle, s to submit an answer, and ? for all keys.",
			"aoc watch", "aoc watch 2022 14 --part 2"),
		Flags:  getRunFlags(),
		Action: a.runWatch,
	}
}

func (a *app) runWatch(c *cli.Context) error {
	target, err := a.parseTarget(c, targetPolicy{resolvers: workingDirOrAll, needsWorkspace: true, allowsMissingDay: true})
	if err != nil {
		return err
	}
	return watch.Run(c.Context, a.newWatchOptions(c, target))
}

func (a *app) newWatchOptions(c *cli.Context, target *command.Target) watch.Options {
	return watch.Options{
		Target: *target, Console: a.console, Prompt: a.prompt, JSON: c.Bool("json"), Poll: c.Bool("poll"), Clock: a.clock, Source: a.files,
		Connect: func() (*site.Client, error) { return a.newSiteClient(c) },
	}
}

func (a *app) newVerifyCommand() *cli.Command {
	return &cli.Command{
		Name:      "verify",
		Usage:     "Check every day against its recorded answers",
		ArgsUsage: "[YEAR] [DAY]",
		Description: formatDescription("Runs days and parts in parallel, starting with the slowest.\nA solution's own output is shown only if its test fails.",
			"aoc verify", "aoc verify 2022 --examples", "aoc verify --watch", "aoc verify 2022 14 --count 100"),
		Flags: append(getSharedFlags("part", "case", "examples", "timeout", "race", "json", "poll"),
			newBoolFlag("changed", "skip the days that have not changed since they last passed"),
			newBoolFlag("explain", "print why each day runs or is skipped; requires --changed or --watch"),
			newBoolFlag("watch", "verify the changed days whenever a file changes, and list failures first", "w"),
			newStringFlag("count", "run each part `N` times, and fail it if its answers differ"),
			newStringFlag("jobs", "run up to `N` parts in parallel (default: the number of CPU cores)", "j")),
		Action: a.runVerify,
	}
}

func (a *app) runVerify(c *cli.Context) error {
	switch {
	case c.Bool("watch"):
	case c.Bool("poll"):
		return errPollWithoutWatch
	case c.Bool("explain") && !c.Bool("changed"):
		return command.NewUsageError("--explain requires --changed or --watch")
	}
	target, err := a.parseTarget(c, targetPolicy{resolvers: workingDirOrAll, needsWorkspace: c.Bool("watch")})
	if err != nil {
		return err
	}
	jobs, err := getIntFlag(c, "jobs", runtime.GOMAXPROCS(0), 1, 1024)
	if err != nil {
		return err
	}
	count, err := getIntFlag(c, "count", 1, 1, 1_000_000)
	if err != nil {
		return err
	}
	if c.Bool("watch") {
		return watch.Verify(c.Context, watch.VerifyOptions{Options: a.newWatchOptions(c, target), Jobs: jobs, Count: count, Explain: c.Bool("explain")})
	}
	return verify.Run(c.Context, verify.Options{
		Target: *target, Console: a.console, JSON: c.Bool("json"),
		Jobs: jobs, Count: count, ChangedOnly: c.Bool("changed"), Explain: c.Bool("explain"),
	})
}

func (a *app) newRecordCommand() *cli.Command {
	return &cli.Command{
		Name:      "record",
		Usage:     "Run a day and store its new answers in aoc.yaml",
		ArgsUsage: "[YEAR] [DAY]",
		Description: formatDescription("You need --force to replace a recorded answer, or to record a part that fails an example.\n"+
			"A quick part runs several times, and also needs --force if its answers differ.\n"+
			"An answer that the site has rejected is never recorded; if it is already in aoc.yaml,\nit is replaced without --force.",
			"aoc record 2022 14", "aoc record 2022 14 --case example --part 2"),
		Flags: append(getSharedFlags("part", "case", "examples", "timeout", "json"), newAcceptInferredFlag(),
			newBoolFlag("all", "record every day, in parallel, with the timeouts and memory limits of aoc.yaml"),
			newBoolFlag("force", "replace recorded answers, and record even if an example fails or an answer is flaky", "f"),
			newBoolFlag("confirm", "record the example answers that aoc fetch guessed, without running the day")),
		Action: a.runRecord,
	}
}

func (a *app) runRecord(c *cli.Context) error {
	policy := targetPolicy{needsWorkspace: true}
	if !c.Bool("all") {
		policy.resolvers = workingDirOrLastEdit
	}
	target, err := a.parseTarget(c, policy)
	if err != nil {
		return err
	}
	return record.Run(c.Context, record.Options{
		Target: *target, Console: a.console, Stdin: a.prompt.Input, Confirmer: a.newConfirmer(c), JSON: c.Bool("json"),
		Parallel: c.Bool("all"), Force: c.Bool("force"), GuessesOnly: c.Bool("confirm"),
	})
}

func (a *app) newListCommand() *cli.Command {
	return &cli.Command{
		Name:      "list",
		Usage:     "Show a calendar of your days and stars",
		ArgsUsage: "[YEAR]",
		Description: formatDescription("A part has a star if an answer is recorded for input.txt and the site has not rejected it.",
			"aoc list", "aoc list 2022 --json", "aoc list --readme"),
		Flags:  append(getSharedFlags("json"), newBoolFlag("readme", "write the stars to a table in README.md")),
		Action: a.runList,
	}
}

func (a *app) runList(c *cli.Context) error {
	target, err := a.parseTarget(c, targetPolicy{needsWorkspace: c.Bool("readme"), allowsMissingDay: !c.Bool("readme")})
	if err != nil {
		return err
	}
	return list.Run(c.Context, list.Options{Target: *target, Console: a.console, JSON: c.Bool("json"), UpdateReadme: c.Bool("readme")})
}
