package cli

import (
	"cmp"
	"os"

	"github.com/urfave/cli/v2"

	"aoc/runner/internal/command"
	"aoc/runner/internal/command/publish"
	"aoc/runner/internal/command/sim"
	"aoc/runner/internal/wire"
)

func (a *app) newSimCommand() *cli.Command {
	return &cli.Command{
		Name:      "sim",
		Usage:     "Play a day's drawing in the browser, or save it to a file",
		ArgsUsage: "[[YEAR] DAY]",
		Description: formatDescription("By default, it plays part 1 on your puzzle input, or on the first example if\nyou have no input.",
			"aoc sim 2022 22 --part 2", "aoc sim --against HEAD", "aoc sim 2022 14 --case sample --out sand.gif"),
		Flags: append(getSharedFlags("part", "case", "against", "input", "param", "timeout", "poll"),
			newStringFlag("variant", "play the variant `NAME`, or main (default: the first solution that draws)"),
			newBoolFlag("no-open", "print the URL without opening a browser"),
			newStringFlag("port", "listen on port `N` (default: any free port)"),
			newStringFlag("out", "save to `FILE`: .gif, .png, .txt, .dot or .html", "o"),
			newStringFlag("frames", "limit a GIF to `N` frames (default: 450)"),
			newStringFlag("scale", "draw each cell `N` pixels wide (default: automatic)")),
		Action: a.runSim,
	}
}

func (a *app) runSim(c *cli.Context) error {
	target, err := a.parseTarget(c, targetPolicy{resolvers: workingDirOrLastEdit, needsSingleDay: true})
	switch {
	case err != nil:
		return err
	case target.Variant == wire.All:
		return command.NewUsageError("--variant all: sim plays one solution; name it, or omit --variant to play the first that draws")
	case c.IsSet("out") && c.String("out") == "":
		return command.NewUsageError("--out requires a file name")
	case !c.IsSet("out") && (c.IsSet("frames") || c.IsSet("scale")):
		return command.NewUsageError("--frames and --scale require --out")
	}
	o := sim.Options{
		Workspace: target.Workspace, Date: target.Dates[0], Selection: target.Selection, Console: a.console,
		OutputFile: c.String("out"), Source: a.files, Poll: c.Bool("poll"),
	}
	if !c.Bool("no-open") {
		o.OpenBrowser = openBrowser
	}
	var portErr, framesErr, scaleErr error
	o.Port, portErr = getIntFlag(c, "port", 0, 0, 65535)
	o.Render.Frames, framesErr = getIntFlag(c, "frames", 0, 1, 10_000)
	o.Render.Scale, scaleErr = getIntFlag(c, "scale", 0, 1, 100)
	if err := cmp.Or(portErr, framesErr, scaleErr); err != nil {
		return err
	}
	return sim.Run(c.Context, o)
}

func (a *app) newPublishCommand() *cli.Command {
	return &cli.Command{
		Name:      "publish",
		Usage:     "Export a static site: a calendar, and a page for each day that draws",
		ArgsUsage: "DIR",
		Description: formatDescription("The site contains only examples, never puzzle inputs. In DIR, only files that\naoc publish wrote are overwritten.",
			"aoc publish docs"),
		Action: a.runPublish,
	}
}

func (a *app) runPublish(c *cli.Context) error {
	dir := c.Args().First()
	if c.NArg() != 1 || dir == "" {
		return command.NewUsageError("expected one output directory, as in aoc publish docs")
	}
	if info, err := os.Stat(dir); err == nil && !info.IsDir() {
		return command.NewUsageError("%s is a file: expected an output directory", dir)
	}
	ws, err := a.openWorkspace(true)
	if err != nil {
		return err
	}
	return publish.Run(c.Context, publish.Options{Workspace: ws, OutputDir: dir, Source: a.files, Console: a.console})
}
