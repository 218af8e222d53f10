package cli

import (
	"os"

	"github.com/urfave/cli/v2"

	"aoc/runner/internal/command"
	"aoc/runner/internal/command/debug"
	"aoc/runner/internal/command/shrink"
	"aoc/runner/internal/delve"
	"aoc/runner/internal/workspace"
)

func (a *app) newDebugCommand() *cli.Command {
	return &cli.Command{
		Name:      "debug",
		Usage:     "Step through one part on one case in the Delve debugger",
		ArgsUsage: "[[YEAR] DAY]",
		Description: formatDescription("Runs the selected cases and parts until one fails, then starts that one in Delve,\npaused at the start of the part's function.",
			"aoc debug", "aoc debug 2022 14 --case example --part 2", "aoc debug --listen 127.0.0.1:2345"),
		Flags: append(getSharedFlags("part", "case", "variant", "input", "param"),
			newStringFlag("listen", "wait for an editor to connect to the loopback address `ADDR`")),
		Action: a.runDebug,
	}
}

func (a *app) runDebug(c *cli.Context) (err error) {
	o := debug.Options{Streams: delve.Streams{Stdin: os.Stdin, Stdout: os.Stdout, Stderr: os.Stderr}, Console: a.console}
	if c.IsSet("listen") {
		o.ListenAddress, err = delve.ParseLoopbackAddress(c.String("listen"))
		if err != nil {
			return command.NewUsageError("--listen: %w", err)
		}
	} else if c.String("input") == "-" {
		return command.NewUsageError("--input requires a file, because Delve reads its commands from stdin")
	}
	target, err := a.parseTarget(c, targetPolicy{resolvers: workingDirOrLastEdit, needsSingleDay: true, needsWorkspace: true})
	if err != nil {
		return err
	}
	o.Workspace, o.Date, o.Selection = target.Workspace, target.Dates[0], target.Selection
	return debug.Run(c.Context, o)
}

func (a *app) newShrinkCommand() *cli.Command {
	return &cli.Command{
		Name:      "shrink",
		Usage:     "Minimize an input on which two solutions disagree or a part panics",
		ArgsUsage: "[[YEAR] DAY]",
		Description: formatDescription("Starts from the smallest case that fails, and saves the minimized input as the\ncase "+workspace.Shrunk+". Ctrl-C stops early and saves the smallest input so far.",
			"aoc shrink", "aoc shrink --against HEAD", "aoc shrink 2022 14 --case input --part 2 --variant plain"),
		Flags: append(getSharedFlags("part", "case", "variant", "against", "input", "param", "timeout"),
			newStringFlag("out", "save to `FILE`, which must not exist, instead of as a case")),
		Action: a.runShrink,
	}
}

func (a *app) runShrink(c *cli.Context) error {
	target, err := a.parseTarget(c, targetPolicy{resolvers: workingDirOrLastEdit, needsSingleDay: true, needsWorkspace: true})
	if err != nil {
		return err
	}
	file := c.String("out")
	if c.IsSet("out") && (file == "" || file == workspace.Stdin) {
		return command.NewUsageError("--out requires a file name")
	}
	if file != "" {
		if err := target.Workspace.Cases.CheckNewFile(file); err != nil {
			return command.NewUsageError("--out: %w", err)
		}
	} else if target.Workspace.Private.CheckInputsDirectory() != nil { // fail before the search, not after it
		return command.NewUsageError("cannot save %s, because the inputs directory is unavailable: use --out FILE", workspace.Shrunk)
	}
	return shrink.Run(c.Context, shrink.Options{Workspace: target.Workspace, Date: target.Dates[0], Selection: target.Selection, OutputFile: file, Console: a.console})
}
