package cli

import (
	"path/filepath"
	"time"

	"github.com/urfave/cli/v2"

	"aoc/runner/internal/command"
	"aoc/runner/internal/command/scaffold"
	"aoc/runner/internal/puzzle"
	"aoc/runner/internal/workspace"
)

func (a *app) newInitCommand() *cli.Command {
	return &cli.Command{
		Name:      "init",
		Usage:     "Create a workspace, or find the days in an existing repository",
		ArgsUsage: "[DIR]",
		Description: formatDescription("It creates missing files, and replaces only the files that it generated.\nIt finds the days that are standalone programs, without running them.",
			"aoc init advent", "aoc init --year 2021"),
		Flags:  []cli.Flag{newStringFlag("year", "the `YEAR` of days whose paths contain no year")},
		Action: a.runInit,
	}
}

func (a *app) runInit(c *cli.Context) error {
	if c.NArg() > 1 {
		return command.NewUsageError("unexpected argument %q: init takes one directory", c.Args().Get(1))
	}
	root, err := filepath.Abs(c.Args().First())
	if err != nil {
		return err
	}
	if enclosingRoot, ok := workspace.FindRoot(root); ok && c.NArg() == 0 {
		root = enclosingRoot
	}
	year, err := getIntFlag(c, "year", 0, puzzle.FirstYear, time.Now().Year())
	if err != nil {
		return err
	}
	return scaffold.Init(c.Context, scaffold.InitOptions{Root: root, Year: year, Source: a.files, Console: a.console})
}
