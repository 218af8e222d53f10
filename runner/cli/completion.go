package cli

import (
	"embed"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/urfave/cli/v2"

	"aoc/runner/internal/command"
	"aoc/runner/internal/engine"
	"aoc/runner/internal/puzzle"
	"aoc/runner/internal/wire"
	"aoc/runner/internal/workspace"
)

// completionScripts call the command __complete, which has no side effects. The
// scripts of urfave/cli call the command that is being completed, and can run it.
//
//go:embed completion/*
var completionScripts embed.FS

const completeCommand = "__complete"

var shells = []string{"bash", "zsh", "fish"}

func (a *app) newCompletionCommand() *cli.Command {
	return &cli.Command{
		Name:      "completion",
		Usage:     "Print the completion script for bash, zsh or fish",
		ArgsUsage: "SHELL",
		Description: formatDescription("To enable completion, add the line for your shell to its startup file.",
			`eval "$(aoc completion bash)"`, `eval "$(aoc completion zsh)"   # after compinit`, "aoc completion fish | source"),
		Action: func(c *cli.Context) error {
			script, err := completionScripts.ReadFile("completion/aoc." + c.Args().First())
			if err != nil || c.NArg() != 1 {
				return command.NewUsageError("expected one of the shells %s", strings.Join(shells, ", "))
			}
			_, err = a.console.Write(script)
			return err
		},
	}
}

// printCompletions prints the completions of the last of words. If it prints none, the shell completes file names.
func (a *app) printCompletions(words []string) {
	if len(words) == 0 {
		return
	}
	previous, prefix, flagPrefix := words[:len(words)-1], words[len(words)-1], ""
	if flag, value, ok := strings.Cut(prefix, "="); ok && isFlag(flag) {
		previous, prefix, flagPrefix = append(previous, flag), value, flag+"="
	}
	for _, word := range a.listCandidates(previous, prefix) {
		if strings.HasPrefix(word, prefix) && strconv.CanBackquote(word) {
			a.console.Printf("%s%s", flagPrefix, word)
		}
	}
}

// listCandidates returns the words that can follow previous. The caller filters them by prefix.
func (a *app) listCandidates(previous []string, prefix string) (words []string) {
	commands := flattenGroups(a.listCommandGroups())
	if len(previous) == 0 || previous[0] == "help" {
		return append(listCommandNames(commands), "--help", "--version")
	}
	index := slices.IndexFunc(commands, func(c *cli.Command) bool { return c.Name == previous[0] })
	if index < 0 {
		return nil
	}
	cmd := commands[index]
	var args []string
	pendingFlag := "" // the flag whose value comes next
	for _, word := range previous[1:] {
		switch flag := findFlag(cmd, strings.TrimLeft(word, "-")); {
		case pendingFlag != "":
			pendingFlag = ""
		case !isFlag(word):
			args = append(args, word)
		case flag != nil && flag.TakesValue():
			pendingFlag = flag.Names()[0]
		}
	}
	date, rest, _ := splitDate(args)
	switch {
	case pendingFlag == "part", cmd.Name == "submit" && date.Year != 0 && date.Day != 0 && len(rest) == 0 && !isFlag(prefix) && pendingFlag == "":
		return []string{"1", "2"}
	case pendingFlag == "case":
		return a.listDayNames(date, func(ws *workspace.Workspace, date puzzle.Date) []string { return ws.Cases.ListNames(date) })
	case pendingFlag == "variant":
		return append(a.listDayNames(date, engine.ListVariantNames), wire.Main, wire.All)
	case pendingFlag == "against":
		return append(a.listDayNames(date, engine.ListVariantNames), wire.Main, "HEAD")
	case pendingFlag != "":
		return nil
	case strings.HasPrefix(prefix, "-"):
		for _, name := range listFlagNames(cmd) {
			words = append(words, "--"+name)
		}
		return words
	case cmd.Name == "completion":
		return shells
	case date.Day != 0 || slices.Contains([]string{"init", "login", "publish"}, cmd.Name): // these take no date
		return nil
	}
	return a.listDateWords(cmd, date.Year, prefix)
}

// listDateWords returns the days of year. If year is 0, it returns the years, then the days of the inferred year.
func (a *app) listDateWords(cmd *cli.Command, year int, prefix string) (words []string) {
	dates := a.listCandidateDates(cmd.Name)
	for _, date := range dates {
		if strings.Contains(prefix, "/") {
			words = append(words, date.String())
		} else if year == 0 {
			words = append(words, strconv.Itoa(date.Year))
		}
	}
	if year == 0 && acceptsDayAlone(cmd) {
		if ws, err := a.findWorkspace(); err == nil {
			year = a.inferYear(ws, puzzle.Date{Day: 1}, nil).Year
		}
	}
	for _, date := range dates {
		if date.Year == year && strings.HasPrefix(prefix, "0") {
			words = append(words, fmt.Sprintf("%02d", date.Day))
		} else if date.Year == year {
			words = append(words, strconv.Itoa(date.Day))
		}
	}
	return slices.Compact(words)
}

// listCandidateDates returns the days of the workspace, or all puzzle dates if commandName is new or fetch.
func (a *app) listCandidateDates(commandName string) []puzzle.Date {
	if commandName == "new" || commandName == "fetch" {
		return puzzle.ListDatesThrough(a.clock.Now().Year())
	}
	ws, err := a.findWorkspace()
	if err != nil {
		return nil
	}
	return ws.ListDates(puzzle.Date{})
}

// listDayNames calls listNames for the day that dateFilter resolves to.
func (a *app) listDayNames(dateFilter puzzle.Date, listNames func(*workspace.Workspace, puzzle.Date) []string) []string {
	ws, err := a.findWorkspace()
	if err != nil {
		return nil
	}
	target := command.Target{Workspace: ws, DateFilter: a.inferYear(ws, dateFilter, nil)}
	narrowDateFilter(&target, workingDirOrLastEdit)
	return listNames(ws, target.DateFilter)
}
