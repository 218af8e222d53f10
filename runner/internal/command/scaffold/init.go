// Package scaffold implements aoc init and aoc new. Both create missing files,
// and replace only files that they generated.
package scaffold

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"strings"

	"aoc/runner/internal/command"
	"aoc/runner/internal/puzzle"
	"aoc/runner/internal/report"
	"aoc/runner/internal/store"
	"aoc/runner/internal/workspace"
	"aoc/runner/internal/workspace/config"
	"aoc/runner/internal/workspace/discover"
	"aoc/runner/internal/workspace/gitignore"
)

const configTemplate = `version: 1
timeout: 60s # for each part in verify

# aoc record writes answers here. Examples and parameters can be typed:
#
#   2022/15:
#     cases:
#       example: {params: {row: 10}, part1: 26}
#       tiny: {text: "1 2 3", part1: 6}
days:
`

// InitOptions configures Init.
type InitOptions struct {
	Root    string // absolute path of the workspace, which need not exist
	Year    int    // of the standalone programs whose paths contain none; may be 0
	Source  fs.FS  // contains aoc's own runner/ directory
	Console *report.Console
}

// Init makes o.Root a workspace, and adds its standalone programs to aoc.yaml.
// It copies the runner package unless all days are standalone programs.
// If o.Root is unsuitable, Init fails before it writes any file.
func Init(ctx context.Context, o InitOptions) error {
	ws, err := workspace.Open(o.Root)
	if errors.Is(err, fs.ErrNotExist) {
		ws, err = workspace.NewEmpty(o.Root), nil
	}
	if err != nil {
		return err
	}
	archive := discover.Find(ws, o.Year)
	if archive.LacksYear && !archive.HasPrograms && !archive.HasRegisteredDay && ws.Config.IsNew() {
		return command.NewUsageError("this directory contains days whose year is unknown: run aoc init --year YEAR")
	}
	// Unmapped code is listed on the first run, and again only with --year.
	if !ws.Config.IsNew() && o.Year == 0 && (ws.Config.Programs != nil || archive.Dates == nil) {
		archive.Unmapped = nil
	}
	written, err := writeWorkspace(ctx, ws, archive, o.Source)
	if err != nil {
		return err
	}
	printArchive(o.Console, archive)
	if written == nil {
		o.Console.Printf("%s is up to date", o.Root)
		return nil
	}
	o.Console.Printf("wrote %s in %s", strings.Join(written, ", "), o.Root)
	if archive.HasPrograms {
		o.Console.Printf("next, in that directory: aoc record --all (or aoc fetch YEAR, for inputs and accepted answers), then aoc verify")
	} else {
		o.Console.Printf("next, in that directory: aoc new YEAR DAY, then aoc watch")
	}
	return nil
}

// writeWorkspace updates runner/, .gitignore and aoc.yaml, and returns the changed paths relative to ws.Root.
func writeWorkspace(ctx context.Context, ws *workspace.Workspace, archive *discover.Archive, source fs.FS) (written []string, err error) {
	if !archive.HasPrograms || archive.HasRegisteredDay || hasRunner(ws.Root) {
		written, err = addRunner(ctx, ws.Root, source)
		if err != nil {
			return nil, err
		}
	}
	addedDefaults, err := gitignore.Update(ws)
	if err != nil {
		return nil, err
	}
	addedInputs, err := gitignore.AddStandaloneInputs(ws.Root, archive.Inputs)
	if err != nil {
		return nil, err
	}
	if addedDefaults || addedInputs {
		written = append(written, ".gitignore")
	}
	changed, err := writeConfig(ws, archive)
	if changed {
		written = append(written, config.FileName)
	}
	return written, err
}

func writeConfig(ws *workspace.Workspace, archive *discover.Archive) (changed bool, err error) {
	created, err := store.Create(ws.Path(config.FileName), []byte(configTemplate))
	if err != nil || len(archive.Entries)+len(archive.Exceptions) == 0 {
		return created, err
	}
	return true, config.Edit(ws.Root, func(doc *config.Document) error {
		for _, entry := range archive.Entries {
			doc.AddProgram(entry)
		}
		for _, date := range slices.SortedFunc(maps.Keys(archive.Exceptions), puzzle.Date.Compare) {
			doc.AddSettings(date, archive.Exceptions[date])
		}
		return nil
	})
}

// printArchive prints the number of days found for each year, and the code that needs the user's attention.
func printArchive(console *report.Console, archive *discover.Archive) {
	dayCounts := map[int]int{}
	for _, date := range archive.Dates {
		dayCounts[date.Year]++
	}
	var years []string
	for _, year := range slices.Sorted(maps.Keys(dayCounts)) {
		years = append(years, fmt.Sprintf("%d in %d", dayCounts[year], year))
	}
	if years != nil {
		console.Printf("found %s: %s", report.FormatCount(len(archive.Dates), "day"), strings.Join(years, ", "))
	}
	printWarnings(console, "check these, and correct their settings in aoc.yaml:", archive.Warnings)
	printWarnings(console, "not mapped to a day; to run one, set its day's path in aoc.yaml:", archive.Unmapped)
	if archive.Libraries != nil {
		console.Printf("no func main; to run one, register it: aoc new YEAR DAY writes a day whose parts can call this code")
		printPaths(console, archive.Libraries)
	}
}

// printWarnings prints the paths of warnings under heading, grouped by reason.
func printWarnings(console *report.Console, heading string, warnings []discover.Warning) {
	if warnings == nil {
		return
	}
	paths := map[string][]string{}
	for _, warning := range warnings {
		paths[warning.Reason] = append(paths[warning.Reason], warning.Path)
	}
	console.Printf("%s", heading)
	for _, reason := range slices.Sorted(maps.Keys(paths)) {
		console.Printf("  %s", reason)
		printPaths(console, paths[reason])
	}
}

func printPaths(console *report.Console, paths []string) {
	for row := range slices.Chunk(paths, 5) {
		console.Printf("    %s", strings.Join(row, "  "))
	}
}
