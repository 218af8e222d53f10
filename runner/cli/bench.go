package cli

import (
	"slices"

	"github.com/urfave/cli/v2"

	"aoc/runner/internal/command"
	"aoc/runner/internal/command/bench"
	"aoc/runner/internal/wire"
	"aoc/runner/internal/workspace/config"
	_ "aoc/runner/profile" // aoc itself is the worker for the built-in days
)

func (a *app) newBenchCommand() *cli.Command {
	return &cli.Command{
		Name:      "bench",
		Usage:     "Benchmark days, compare with a baseline or a commit, and write profiles",
		ArgsUsage: "[YEAR] [DAY]",
		Description: formatDescription("Times each part on your puzzle input, or on the largest case if you have no\ninput. A part that gives a wrong answer is not timed.",
			"aoc bench 2022 --save", "aoc bench 2022 14 --against HEAD", "aoc bench 2022 14 --part 2 --cpuprofile cpu.out"),
		Flags: append(getSharedFlags("part", "case", "variant", "against", "examples", "input", "param", "timeout", "json"),
			newStringFlag("time", "spend about `TIME` on each part (default: 500ms)"),
			newBoolFlag("benchstat", "print in the format of go test -bench, for benchstat"),
			newBoolFlag("save", "save the times as the baseline for later runs"),
			newBoolFlag("readme", "write the times to a table in README.md"),
			newStringFlag("cpuprofile", "write a CPU profile of one day to `FILE`"),
			newStringFlag("memprofile", "write an allocation profile of one day to `FILE`")),
		Action: a.runBench,
	}
}

func (a *app) runBench(c *cli.Context) (err error) {
	o := bench.Options{
		Budget: bench.DefaultBudget, Console: a.console, JSON: c.Bool("json"), Benchstat: c.Bool("benchstat"),
		SaveBaselines: c.Bool("save"), UpdateReadme: c.Bool("readme"), ProfileFiles: map[wire.Mode]string{},
	}
	if c.IsSet("time") {
		o.Budget, err = config.ParseTimeout(c.String("time"))
	}
	switch {
	case err != nil:
		return command.NewUsageError("--time: %w", err)
	case o.JSON && o.Benchstat:
		return command.NewUsageError("--json cannot be combined with --benchstat")
	case c.IsSet("against") && slices.ContainsFunc([]string{"save", "readme", "cpuprofile", "memprofile"}, c.IsSet):
		return command.NewUsageError("--against cannot be combined with --save, --readme, --cpuprofile or --memprofile")
	case o.UpdateReadme && slices.ContainsFunc([]string{"part", "case", "variant", "examples", "input", "param"}, c.IsSet):
		return command.NewUsageError("--readme cannot be combined with --part, --case, --variant, --examples, --input or --param")
	}
	policy := targetPolicy{resolvers: workingDirOrAll, needsWorkspace: o.SaveBaselines || o.UpdateReadme}
	for flag, mode := range map[string]wire.Mode{"cpuprofile": wire.CPUProfile, "memprofile": wire.MemoryProfile} {
		if c.IsSet(flag) {
			o.ProfileFiles[mode] = c.String(flag)
			policy.resolvers, policy.needsSingleDay = workingDirOrLastEdit, true
		}
	}
	target, err := a.parseTarget(c, policy)
	if err != nil {
		return err
	}
	o.Workspace, o.Dates, o.Selection = target.Workspace, target.Dates, target.Selection
	return bench.Run(c.Context, o)
}
