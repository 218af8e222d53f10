package cli

import (
	"slices"
	"strconv"
	"strings"

	"github.com/urfave/cli/v2"

	"aoc/runner/internal/command"
	"aoc/runner/internal/engine"
	"aoc/runner/internal/spelling"
	"aoc/runner/internal/wire"
	"aoc/runner/internal/workspace"
	"aoc/runner/internal/workspace/config"
)

// getSharedFlags returns the flags with the given names, which have one meaning in all commands.
func getSharedFlags(names ...string) (flags []cli.Flag) {
	flagsByName := map[string]cli.Flag{
		"part":     newStringFlag("part", "select only part `N` (1 or 2)", "p"),
		"case":     newStringFlag("case", "select only the case `NAME`, such as example or input", "c"),
		"variant":  newStringFlag("variant", "run the variant `NAME`; main is the main solution, and all is every solution"),
		"against":  newStringFlag("against", "compare with the variant `NAME` or, if there is none, with that git revision"),
		"examples": newBoolFlag("examples", "select only the examples, and skip the puzzle inputs", "e"),
		"input":    newStringFlag("input", "read the input from `FILE` instead of the day's cases; - means stdin", "i"),
		"param":    &cli.StringSliceFlag{Name: "param", Usage: "set a parameter of the solution to a value, written `NAME=VALUE`; repeatable", KeepSpace: true},
		"timeout":  newStringFlag("timeout", "stop a part that runs longer than `TIME`, such as 30s"),
		"race":     newBoolFlag("race", "build with the race detector"),
		"poll":     newBoolFlag("poll", "detect file changes by polling, for file systems that report no events"),
		"wait":     newBoolFlag("wait", "wait until the puzzle unlocks, or until the lockout after a wrong answer ends"),
		"account":  newStringFlag("account", "use the site account `NAME`; its puzzle input is the case input-NAME"),
		"json":     newBoolFlag("json", "print one JSON object on each line instead of text"),
	}
	for _, name := range names {
		flags = append(flags, flagsByName[name])
	}
	return flags
}

// newStringFlag also serves for integer flags, because cli.IntFlag parses 010 as octal.
func newStringFlag(name, usage string, aliases ...string) cli.Flag {
	return &cli.StringFlag{Name: name, Usage: usage, Aliases: aliases}
}

func newBoolFlag(name, usage string, aliases ...string) cli.Flag {
	return &cli.BoolFlag{Name: name, Usage: usage, Aliases: aliases, DisableDefaultText: true}
}

// getIntFlag parses the flag name as an integer from minimum to maximum. It returns defaultValue if the flag is not set.
func getIntFlag(c *cli.Context, name string, defaultValue, minimum, maximum int) (int, error) {
	if !c.IsSet(name) {
		return defaultValue, nil
	}
	return parseNumber("--"+name, c.String(name), minimum, maximum)
}

// parseSelection parses the shared flags that select and configure tests.
func parseSelection(c *cli.Context) (s engine.Selection, err error) {
	s.Case, s.Variant, s.Examples = strings.TrimSuffix(c.String("case"), ".txt"), c.String("variant"), c.Bool("examples")
	s.Against = c.String("against")
	switch {
	case c.IsSet("against") && s.Against == "":
		return s, command.NewUsageError("--against requires a variant or a git revision")
	case s.Against != "" && s.Variant == wire.All:
		return s, command.NewUsageError("--against compares one solution, and cannot be combined with --variant all")
	}
	s.Part, err = getIntFlag(c, "part", 0, 1, 2)
	if err != nil {
		return s, err
	}
	if c.IsSet("timeout") {
		s.Timeout, err = config.ParseTimeout(c.String("timeout"))
		if err != nil {
			return s, command.NewUsageError("--timeout: %w", err)
		}
	}
	s.Params = map[string]string{}
	for _, param := range c.StringSlice("param") {
		name, value, ok := strings.Cut(param, "=")
		if !ok || name == "" {
			return s, command.NewUsageError("--param %s: expected NAME=VALUE", param)
		}
		s.Params[name] = value
	}
	if c.IsSet("input") {
		if s.Case != "" || s.Examples {
			return s, command.NewUsageError("--input cannot be combined with --case or --examples")
		}
		input, err := command.ReadWithContext(c.Context, func() (workspace.Case, error) { return workspace.LoadFileCase(c.String("input")) })
		if err != nil {
			return s, command.NewUsageError("--input: %w", err)
		}
		s.Input = &input
	}
	return s, nil
}

// parseNumber parses text as an integer from minimum to maximum. label names the value in the error.
func parseNumber(label, text string, minimum, maximum int) (int, error) {
	n, err := strconv.Atoi(text)
	if err != nil || n < minimum || n > maximum {
		return 0, command.NewUsageError("%s is %s, but must be a number from %d to %d", label, text, minimum, maximum)
	}
	return n, nil
}

func newAcceptInferredFlag() cli.Flag {
	return newBoolFlag("accept-inferred", "confirm the inferred answers of standalone programs without a prompt")
}

func (a *app) newConfirmer(c *cli.Context) command.Confirmer {
	return command.Confirmer{Console: a.console, Prompt: a.prompt, AcceptAll: c.Bool("accept-inferred")}
}

// reorderArgs rewrites args as PROGRAM COMMAND FLAGS -- ARGUMENTS, because urfave/cli stops
// parsing flags at the first positional argument. A negative number is positional.
// A help flag replaces all other arguments.
func reorderArgs(args []string, commands []*cli.Command) ([]string, error) {
	if len(args) > 1 && args[1] == "help" {
		args = slices.Concat(args[:1], args[2:min(3, len(args))], []string{"--help"})
	}
	if len(args) < 2 {
		return args, nil
	}
	index := slices.IndexFunc(commands, func(c *cli.Command) bool { return c.Name == args[1] })
	if index < 0 {
		return slices.DeleteFunc(slices.Clone(args), func(arg string) bool { return arg == "--help" && !isFlag(args[1]) }), nil
	}
	cmd := commands[index]
	var flags, positionals []string
	for rest := args[2:]; len(rest) > 0; rest = rest[1:] {
		arg := rest[0]
		name, _, hasValue := strings.Cut(strings.TrimLeft(arg, "-"), "=")
		flag := findFlag(cmd, name)
		switch {
		case arg == "--":
			return slices.Concat(args[:2], flags, []string{"--"}, positionals, rest[1:]), nil
		case !isFlag(arg):
			positionals = append(positionals, arg)
		case name == "help" || name == "h":
			return []string{args[0], args[1], "--help"}, nil
		case flag == nil:
			return nil, newUnknownFlagError(cmd, name)
		case hasValue || !flag.TakesValue():
			flags = append(flags, arg)
		case len(rest) == 1:
			return nil, command.NewUsageError("%s requires a value", arg)
		default:
			rest = rest[1:]
			flags = append(flags, arg+"="+rest[0])
		}
	}
	return slices.Concat(args[:2], flags, []string{"--"}, positionals), nil
}

func newUnknownFlagError(cmd *cli.Command, name string) error {
	if suggestion := spelling.Suggest(name, listFlagNames(cmd)); suggestion != "" {
		return command.NewUsageError("%s has no flag --%s: did you mean --%s?", cmd.Name, name, suggestion)
	}
	return command.NewUsageError("%s has no flag --%s (see aoc %[1]s --help)", cmd.Name, name)
}

func isFlag(arg string) bool {
	return len(arg) > 1 && arg[0] == '-' && (arg[1] < '0' || arg[1] > '9')
}

func findFlag(cmd *cli.Command, name string) cli.DocGenerationFlag {
	for _, flag := range cmd.Flags {
		if slices.Contains(flag.Names(), name) {
			return flag.(cli.DocGenerationFlag)
		}
	}
	return nil
}

func listFlagNames(cmd *cli.Command) (names []string) {
	for _, flag := range cmd.Flags {
		names = append(names, flag.Names()[0])
	}
	return append(names, "help")
}
