// Package cli parses the command line of aoc, calls the packages in
// internal/command, and maps their errors to exit statuses.
package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/signal"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"syscall"

	"github.com/pkg/browser"
	"github.com/urfave/cli/v2"

	"aoc/runner"
	"aoc/runner/internal/command"
	"aoc/runner/internal/command/gotest"
	"aoc/runner/internal/engine"
	"aoc/runner/internal/report"
	"aoc/runner/internal/site"
	"aoc/runner/internal/spelling"
	"aoc/runner/internal/wire"
	"aoc/runner/internal/workspace/config"
)

// The nonzero exit statuses.
const (
	exitFailed      = 1
	exitUsage       = 2
	exitInterrupted = 130
	exitClosedPipe  = 141 // what a shell reports for SIGPIPE
)

// Clock supplies the time for puzzle unlocks and submission lockouts.
type Clock = site.Clock

// SystemClock is the Clock that uses the system time.
var SystemClock Clock = site.SystemClock{}

// app contains the dependencies of all commands.
type app struct {
	files   fs.FS // embedded in the binary
	clock   Clock
	console *report.Console
	prompt  command.Prompt
}

// Main runs the command in os.Args and returns its exit status. files must contain
// aoc.yaml and the fixtures of the built-in days, and the source of package runner.
func Main(files fs.FS, clock Clock) int {
	runner.Serve() // outside a workspace, this program is its own worker

	// With the default of 100, a short command spends 10% of its time in the garbage collector.
	debug.SetGCPercent(200)

	signalContext := newSignalContext()
	// Make a write to a closed pipe return an error instead of killing aoc, which must still stop its workers.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	ctx, cancel := context.WithCancelCause(signalContext)
	defer cancel(nil)

	a := &app{files: files, clock: clock, console: report.NewConsole(os.Stdout, os.Stderr, cancel), prompt: command.Prompt{Input: os.Stdin, Output: os.Stderr}}
	err := a.dispatchCommand(ctx, os.Args)
	a.console.Status.Clear()
	a.console.Warnings.Flush()
	if ctx.Err() != nil {
		err = context.Cause(ctx)
	}
	if request, found := errors.AsType[*engine.StackRequest](err); found {
		report.LogStacks(a.console, request.ListResults())
	}
	_, isUsageError := errors.AsType[command.UsageError](err)
	_, isUnknownVariant := errors.AsType[engine.UnknownVariantError](err)
	_, isUnknownReference := errors.AsType[engine.UnknownReferenceError](err)
	switch {
	case err == nil:
		return 0
	case signalContext.Err() != nil || errors.Is(err, context.Canceled):
		return exitInterrupted
	case isClosedPipe(err):
		return exitClosedPipe
	case !errors.Is(err, command.ErrFailed):
		a.console.Logf("aoc: %s", report.Sanitize(err.Error()))
	}
	if isUsageError || isUnknownVariant || isUnknownReference || config.IsError(err) {
		return exitUsage
	}
	return exitFailed
}

func isClosedPipe(err error) bool {
	return slices.ContainsFunc(closedPipeErrors, func(target error) bool { return errors.Is(err, target) })
}

// newSignalContext returns a context that is canceled by SIGINT, SIGQUIT, SIGTERM or SIGHUP.
// With SIGQUIT, its cause is an engine.StackRequest. A second signal exits the process immediately.
func newSignalContext() context.Context {
	if signal.Ignored(os.Interrupt) {
		// A shell starts a background job with SIGINT and SIGQUIT ignored, but the Go
		// runtime preserves that only for SIGINT.
		signal.Ignore(syscall.SIGQUIT)
	}
	signals := make(chan os.Signal, 1)
	for _, s := range []os.Signal{os.Interrupt, syscall.SIGQUIT, syscall.SIGTERM, syscall.SIGHUP} {
		if !signal.Ignored(s) { // nohup ignores SIGHUP, for example
			signal.Notify(signals, s)
		}
	}
	ctx, cancel := context.WithCancelCause(context.Background())
	go func() {
		if <-signals == syscall.SIGQUIT {
			cancel(new(engine.StackRequest))
		}
		cancel(nil)
		<-signals
		os.Exit(exitInterrupted)
	}()
	return ctx
}

func (a *app) dispatchCommand(ctx context.Context, args []string) error {
	if len(args) > 1 && args[1] == completeCommand {
		a.printCompletions(args[2:])
		return nil
	}
	if len(args) > 1 && args[1] == wire.TestCommand {
		dayDir, err := os.Getwd()
		if err != nil {
			return err
		}
		return gotest.Run(ctx, gotest.Options{DayDir: dayDir, Requests: os.Stdin, Responses: os.Stdout})
	}
	groups := a.listCommandGroups()
	commands := flattenGroups(groups)
	for _, cmd := range commands {
		cmd.HideHelpCommand = true
		cmd.OnUsageError = wrapFlagError
		cmd.Before = a.configureWarnings
	}
	program := &cli.App{
		Name:                      "aoc",
		Usage:                     "run, check and watch Advent of Code solutions in Go",
		UsageText:                 "aoc COMMAND [YEAR] [DAY] [flags]",
		Version:                   formatVersion(),
		CustomAppHelpTemplate:     helpTemplate,
		Metadata:                  map[string]any{"groups": groups},
		Commands:                  commands,
		Action:                    handleUnknownCommand,
		OnUsageError:              wrapFlagError,
		ExitErrHandler:            func(*cli.Context, error) {}, // Main chooses the exit status
		DisableSliceFlagSeparator: true,                         // a value may contain commas, as in --param at=6,1
		HideHelpCommand:           true,
		Writer:                    a.console,
	}
	args, err := reorderArgs(args, commands)
	if err != nil {
		return err
	}
	return program.RunContext(ctx, args)
}

// configureWarnings buffers the warnings of a multi-day command, so that duplicates are merged
// when it exits. With --watch it runs indefinitely, so warnings are not buffered.
func (a *app) configureWarnings(c *cli.Context) error {
	if slices.Contains([]string{"run", "verify", "record", "bench", "list"}, c.Command.Name) && !c.Bool("watch") {
		a.console.Warnings.StartBuffering()
	}
	return nil
}

// formatVersion returns the release, the Go version and the platform.
func formatVersion() string {
	return fmt.Sprintf("%s (%s %s/%s)", getRelease(), runtime.Version(), runtime.GOOS, runtime.GOARCH)
}

// getRelease returns the module version in the build info, or "devel". The version is a tag or
// a commit's date and hash, with +dirty if there were uncommitted changes.
func getRelease() string {
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" && info.Main.Version != "(devel)" {
		return info.Main.Version
	}
	return "devel"
}

// commandGroup is one section of aoc --help. It replaces the categories of urfave/cli,
// which are always sorted alphabetically.
type commandGroup struct {
	Title    string
	Commands []*cli.Command
}

func (a *app) listCommandGroups() []commandGroup {
	return []commandGroup{
		{"Set up", []*cli.Command{a.newInitCommand(), a.newLoginCommand(), a.newCompletionCommand()}},
		{"Solve a day", []*cli.Command{a.newDayCommand(), a.newFetchCommand(), a.newReadCommand(), a.newWatchCommand(), a.newRunCommand(), a.newSubmitCommand()}},
		{"Debug a day", []*cli.Command{a.newSimCommand(), a.newShrinkCommand(), a.newDebugCommand()}},
		{"Check and benchmark solved days", []*cli.Command{a.newRecordCommand(), a.newVerifyCommand(), a.newBenchCommand()}},
		{"View and publish your progress", []*cli.Command{a.newListCommand(), a.newStatsCommand(), a.newBoardCommand(), a.newPublishCommand()}},
	}
}

func flattenGroups(groups []commandGroup) (commands []*cli.Command) {
	for _, group := range groups {
		commands = append(commands, group.Commands...)
	}
	return commands
}

const helpTemplate = `{{.Name}} - {{.Usage}}

Usage: {{.UsageText}}
{{range .Metadata.groups}}
{{.Title}}:{{range .Commands}}
   {{printf "%-11s" .Name}} {{.Usage}}{{end}}
{{end}}
Run aoc COMMAND --help for the flags of a command, or aoc --version for the version.
`

// synonyms maps command names of similar tools to those of aoc, for suggestions.
var synonyms = map[string]string{"test": "verify", "check": "verify", "download": "fetch", "solve": "run"}

func handleUnknownCommand(c *cli.Context) error {
	if !c.Args().Present() {
		return cli.ShowAppHelp(c)
	}
	name := c.Args().First()
	if name != "" && '0' <= name[0] && name[0] <= '9' {
		return command.NewUsageError("expected a command before the date: try aoc run %s", strings.Join(c.Args().Slice(), " "))
	}
	if suggestion := cmp.Or(synonyms[name], spelling.Suggest(name, listCommandNames(c.App.Commands))); suggestion != "" {
		return command.NewUsageError("unknown command %q: did you mean %q? aoc --help lists the commands", name, suggestion)
	}
	return command.NewUsageError("unknown command %q: aoc --help lists the commands", name)
}

func listCommandNames(commands []*cli.Command) (names []string) {
	for _, cmd := range commands {
		names = append(names, cmd.Name)
	}
	return names
}

func wrapFlagError(c *cli.Context, err error, _ bool) error {
	return command.NewUsageError("%v (see %s --help)", err, c.Command.HelpName)
}

// formatDescription returns the description in a command's help: summary, followed by examples.
func formatDescription(summary string, examples ...string) string {
	return summary + "\n\nExamples:\n  " + strings.Join(examples, "\n  ")
}

// openBrowser opens address in the default browser, and discards the browser's output.
func openBrowser(address string) error {
	browser.Stdout, browser.Stderr = io.Discard, io.Discard
	return browser.OpenURL(address)
}
