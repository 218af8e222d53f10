package cli

import (
	"os"
	"regexp"

	"github.com/urfave/cli/v2"

	"aoc/runner/internal/command"
	"aoc/runner/internal/command/fetch"
	"aoc/runner/internal/command/login"
	"aoc/runner/internal/command/read"
	"aoc/runner/internal/command/submit"
	"aoc/runner/internal/puzzle"
	"aoc/runner/internal/site"
	"aoc/runner/internal/workspace"
)

// accountPattern excludes uppercase because the name is used in paths, which may be case-insensitive.
var accountPattern = regexp.MustCompile(`^[a-z0-9][a-z0-9_-]{0,39}$`)

// parseAccountFlag returns the value of --account, or "" for the default account.
func parseAccountFlag(c *cli.Context) (string, error) {
	name := c.String("account")
	switch {
	case c.IsSet("account") && !accountPattern.MatchString(name):
		return "", command.NewUsageError("--account must be 1 to 40 lowercase letters, digits, - or _, starting with a letter or digit")
	case workspace.GetInputName(name) == workspace.Shrunk:
		return "", command.NewUsageError("the case name %s is reserved for aoc shrink: choose another account name", workspace.Shrunk)
	}
	return name, nil
}

// newSiteClient returns a client with the token of --account, or of the default account.
func (a *app) newSiteClient(c *cli.Context) (*site.Client, error) {
	account, err := parseAccountFlag(c)
	if err != nil {
		return nil, err
	}
	token, err := site.FindToken(account)
	if err != nil {
		return nil, err
	}
	return site.NewClient(token, getRelease(), a.clock)
}

func (a *app) newLoginCommand() *cli.Command {
	return &cli.Command{
		Name:  "login",
		Usage: "Check and store your session token for adventofcode.com",
		Description: formatDescription("Log in to adventofcode.com in a browser, and copy the value of the cookie named session.\nPaste it at the prompt, or pass it on stdin.",
			"aoc login --contact you@example.com", "aoc login < token.txt"),
		Flags:  append(getSharedFlags("account"), newStringFlag("contact", "send the email `ADDRESS` or URL of this build's maintainer in the User-Agent header")),
		Action: a.runLogin,
	}
}

func (a *app) runLogin(c *cli.Context) error {
	if c.NArg() > 0 {
		return command.NewUsageError("login takes no arguments: enter the token at the prompt or on stdin, so that it stays out of your shell history")
	}
	account, err := parseAccountFlag(c)
	if err != nil {
		return err
	}
	options := login.Options{Account: account, Version: getRelease(), Clock: a.clock, Prompt: a.prompt, Console: a.console}
	if c.IsSet("contact") {
		options.Contact = new(c.String("contact"))
	}
	return login.Run(c.Context, options)
}

func (a *app) newFetchCommand() *cli.Command {
	return &cli.Command{
		Name:      "fetch",
		Usage:     "Download a puzzle's input, text and examples, and your accepted answers",
		ArgsUsage: "[YEAR] [DAY]",
		Description: formatDescription("With only a year, it fetches every unlocked day. Each input is downloaded only once.",
			"aoc fetch 2022 14", "aoc fetch 2022"),
		Flags:  append(getSharedFlags("wait", "account"), newBoolFlag("force", "download again, and replace recorded answers with those that the site accepted", "f")),
		Action: a.runFetch,
	}
}

func (a *app) runFetch(c *cli.Context) error {
	resolvers := []dateResolver{resolveFromWorkingDir, a.newCalendarResolver(c), resolveFromLastEdit}
	target, err := a.parseTarget(c, targetPolicy{resolvers: resolvers, needsWorkspace: true, allowsMissingDay: true})
	if err != nil {
		return err
	}
	if target.DateFilter.Year == 0 {
		return newDayRequiredError(c)
	}
	return a.fetchPuzzles(c, target)
}

// fetchPuzzles runs aoc fetch for target.DateFilter, with the flags in c.
func (a *app) fetchPuzzles(c *cli.Context, target *command.Target) error {
	client, err := a.newSiteClient(c)
	if err != nil {
		return err
	}
	return fetch.Run(c.Context, fetch.Options{
		Client:    client,
		Workspace: target.Workspace,
		Date:      target.DateFilter,
		Force:     c.Bool("force"),
		Wait:      c.Bool("wait"),
		Console:   a.console,
	})
}

func (a *app) newReadCommand() *cli.Command {
	return &cli.Command{
		Name:      "read",
		Usage:     "Show a puzzle's text",
		ArgsUsage: "[[YEAR] DAY]",
		Description: formatDescription("It shows the text that aoc fetch downloaded, so it works offline.\nOn a terminal it uses $PAGER, or less if that is not set.",
			"aoc read 2022 14 --part 2", "aoc read --web"),
		Flags:  append(getSharedFlags("part"), newBoolFlag("web", "open the puzzle in a browser instead")),
		Action: a.runRead,
	}
}

func (a *app) runRead(c *cli.Context) error {
	target, err := a.parseTarget(c, singlePuzzlePolicy)
	if err != nil {
		return err
	}
	return read.Run(read.Options{
		Workspace:   target.Workspace,
		Date:        target.DateFilter,
		Part:        target.Part,
		Web:         c.Bool("web"),
		OpenBrowser: openBrowser,
		Stdout:      os.Stdout,
		Console:     a.console,
	})
}

func (a *app) newSubmitCommand() *cli.Command {
	return &cli.Command{
		Name:      "submit",
		Usage:     "Send an answer to adventofcode.com",
		ArgsUsage: "[YEAR DAY] [PART [ANSWER]]",
		Description: formatDescription("PART defaults to the first part without a star.\nWithout ANSWER, it runs the part on the examples, then sends its answer for input.txt.\nIt does not send an answer that the site's earlier responses show to be wrong.",
			"aoc submit", "aoc submit 2022 14 1", "aoc submit 2022 10 2 EHZFZHCZ --wait"),
		Flags: append(getSharedFlags("timeout", "wait", "account"), newAcceptInferredFlag(),
			newBoolFlag("force", "send even if an example fails or differs, the answer is flaky, input.txt is another account's, or part 2 equals part 1", "f")),
		Action: a.runSubmit,
	}
}

func (a *app) runSubmit(c *cli.Context) error {
	date, part, answer, err := parseSubmitArgs(c.Args().Slice())
	if err != nil {
		return err
	}
	target, err := a.resolveTarget(c, date, singlePuzzlePolicy)
	if err != nil {
		return err
	}
	target.Part = part
	client, err := a.newSiteClient(c)
	if err != nil {
		return err
	}
	return submit.Run(c.Context, submit.Options{
		Client:    client,
		Target:    target,
		Answer:    answer,
		Force:     c.Bool("force"),
		Wait:      c.Bool("wait"),
		Console:   a.console,
		Confirmer: a.newConfirmer(c),
	})
}

// parseSubmitArgs parses [YEAR DAY] [PART [ANSWER]]. part is 0 if PART is omitted.
// answer is nil if ANSWER is omitted, but not if it is empty.
func parseSubmitArgs(args []string) (date puzzle.Date, part int, answer *string, err error) {
	if len(args) > 0 && len(args[0]) > 1 {
		date, args, err = splitDate(args)
	}
	switch {
	case err != nil:
		return date, 0, nil, err
	case len(args) == 0:
		return date, 0, nil, nil
	case len(args) > 2:
		return date, 0, nil, command.NewUsageError("expected [YEAR DAY] [PART [ANSWER]], as in aoc submit 2022 14 1")
	case date.Year == 0 && len(args) == 2 && (args[1] == "1" || args[1] == "2"):
		return date, 0, nil, command.NewUsageError("%s %s could mean DAY PART or PART ANSWER: specify the year and day, as in aoc submit 2022 14 1", args[0], args[1])
	case len(args) == 2:
		answer = &args[1]
	}
	part, err = parseNumber("the part", args[0], 1, 2)
	return date, part, answer, err
}
