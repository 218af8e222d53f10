package cli

import (
	"cmp"
	"math"
	"net/url"
	"regexp"
	"strings"

	"github.com/urfave/cli/v2"

	"aoc/runner/internal/command"
	"aoc/runner/internal/command/leaderboard"
	"aoc/runner/internal/puzzle"
	"aoc/runner/internal/site"
)

func (a *app) newBoardCommand() *cli.Command {
	return &cli.Command{
		Name:      "board",
		Usage:     "Show a private leaderboard",
		ArgsUsage: "[YEAR] [ID|LINK]",
		Description: formatDescription("ID is the number at the end of the leaderboard's URL. It defaults to the last ID used.\nYEAR defaults to the year in LINK, or else the latest event. Each leaderboard's view key is saved.",
			"aoc board 2022 123456", "aoc board 'https://adventofcode.com/2022/leaderboard/private/view/123456?view_key=KEY'", "aoc board --day 14"),
		Flags: append(getSharedFlags("json"), newStringFlag("day", "show each member's times for day `N`, and the time from part 1 to part 2"),
			newStringFlag("key", "use the leaderboard's view `KEY`, which works without a login")),
		Action: a.runBoard,
	}
}

func (a *app) runBoard(c *cli.Context) (err error) {
	options := leaderboard.BoardOptions{JSON: c.Bool("json"), Version: getRelease(), Clock: a.clock, Console: a.console}
	options.Year, options.Settings, err = a.parseBoardArgs(c.Args().Slice())
	if err != nil {
		return err
	}
	if c.IsSet("key") {
		options.Settings.ViewKey = c.String("key")
	}
	options.Day, err = getIntFlag(c, "day", 0, 1, puzzle.CountDays(options.Year))
	if err != nil {
		return err
	}
	return leaderboard.RunBoard(c.Context, options)
}

// parseBoardArgs parses [YEAR] [ID|LINK]. A single number is YEAR if it is the year of an event, and otherwise ID.
func (a *app) parseBoardArgs(args []string) (year int, settings site.BoardSettings, err error) {
	if len(args) > 2 || len(args) == 2 && strings.Contains(args[0], "/") {
		return 0, settings, command.NewUsageError("expected at most a year, then an ID or a link, as in aoc board 2022 123456")
	}
	if len(args) > 0 {
		switch year, err = a.parseYear(args[0]); {
		case err == nil:
			args = args[1:]
		case len(args) == 2:
			return 0, settings, err
		}
	}
	defaultYear, saved := puzzle.FindLatestYear(a.clock.Now()), site.LoadSavedBoards()
	switch {
	case len(args) == 0 && saved.LastID == 0:
		err = command.NewUsageError("specify the leaderboard's ID or its link, as in aoc board 123456")
	case len(args) == 0:
		settings.ID = saved.LastID
	case strings.Contains(args[0], "/"):
		defaultYear, settings, err = a.parseBoardLink(args[0])
	default:
		settings.ID, err = parseBoardID(args[0])
	}
	settings.ViewKey = cmp.Or(settings.ViewKey, saved.ViewKeys[settings.ID])
	return cmp.Or(year, defaultYear), settings, err
}

var boardPathPattern = regexp.MustCompile(`/(\d+)/leaderboard/private/view/(\d+)(?:\.json|/)?$`)

// parseBoardLink ignores the host of link. Its errors omit link, which may contain a view key.
func (a *app) parseBoardLink(link string) (year int, settings site.BoardSettings, err error) {
	address, err := url.Parse(strings.TrimSpace(link))
	if err != nil || !boardPathPattern.MatchString(address.Path) {
		return 0, settings, command.NewUsageError("expected a link that ends in /YEAR/leaderboard/private/view/ID, optionally followed by ?view_key=KEY")
	}
	match := boardPathPattern.FindStringSubmatch(address.Path)
	year, yearErr := a.parseYear(match[1])
	id, idErr := parseBoardID(match[2])
	return year, site.BoardSettings{ID: id, ViewKey: address.Query().Get("view_key")}, cmp.Or(yearErr, idErr)
}

func parseBoardID(text string) (int, error) { return parseNumber("the ID", text, 1, math.MaxInt32) }

func (a *app) parseYear(arg string) (int, error) {
	return parseNumber("the year", arg, puzzle.FirstYear, puzzle.FindLatestYear(a.clock.Now()))
}

func (a *app) newStatsCommand() *cli.Command {
	return &cli.Command{
		Name:        "stats",
		Usage:       "Show your solve times from adventofcode.com",
		ArgsUsage:   "[YEAR]",
		Description: formatDescription("YEAR defaults to the latest event. Years up to 2024 also show your rank and score for each star.", "aoc stats 2022", "aoc stats --account work"),
		Flags:       getSharedFlags("json", "account"),
		Action:      a.runStats,
	}
}

func (a *app) runStats(c *cli.Context) (err error) {
	year := puzzle.FindLatestYear(a.clock.Now())
	switch {
	case c.NArg() > 1:
		return command.NewUsageError("expected at most a year, as in aoc stats 2022")
	case c.NArg() == 1:
		year, err = a.parseYear(c.Args().First())
		if err != nil {
			return err
		}
	}
	client, err := a.newSiteClient(c)
	if err != nil {
		return err
	}
	return leaderboard.RunStats(c.Context, leaderboard.StatsOptions{Client: client, Year: year, JSON: c.Bool("json"), Console: a.console})
}
