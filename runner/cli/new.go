package cli

import (
	"github.com/urfave/cli/v2"

	"aoc/runner/internal/command/scaffold"
)

func (a *app) newDayCommand() *cli.Command {
	return &cli.Command{
		Name:      "new",
		Usage:     "Add a day, and fetch it if you are logged in",
		ArgsUsage: "[[YEAR] DAY]",
		Description: formatDescription("It creates only missing files. In December, the day defaults to today.\nA file day.go.tmpl in the workspace replaces the built-in template.",
			"aoc new 2022 1", "aoc new --wait"),
		Flags:  getSharedFlags("wait"),
		Action: a.runNew,
	}
}

func (a *app) runNew(c *cli.Context) error {
	target, err := a.parseTarget(c, targetPolicy{resolvers: []dateResolver{a.newCalendarResolver(c)}, needsSingleDay: true, needsWorkspace: true, allowsMissingDay: true})
	if err != nil {
		return err
	}
	return scaffold.New(c.Context, scaffold.NewOptions{
		Workspace: target.Workspace,
		Date:      target.DateFilter,
		Source:    a.files,
		Console:   a.console,
		Fetch:     func() error { return a.fetchPuzzles(c, target) },
	})
}
