package sim

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"os"
	"slices"
	"strings"

	"aoc/runner/internal/build"
	"aoc/runner/internal/engine"
	"aoc/runner/internal/engine/snapshot"
	"aoc/runner/internal/git"
	"aoc/runner/internal/puzzle"
	"aoc/runner/internal/workspace"
)

// FilterPublicCases returns the non-empty examples in cases that neither equal a
// puzzle input nor are named like one. privateFiles is the result of Workspace.Private.LoadFiles.
func FilterPublicCases(cases, privateFiles []workspace.Case) []workspace.Case {
	inputs := filterInputs(cases, privateFiles)
	return slices.DeleteFunc(slices.Clone(cases), func(c workspace.Case) bool {
		return c.IsPuzzleInput || c.Text == "" || containsText(inputs, c.Text) || workspace.MatchesInputPattern(c.Name+".txt")
	})
}

// filterInputs returns the puzzle inputs in lists.
func filterInputs(lists ...[]workspace.Case) []workspace.Case {
	return slices.DeleteFunc(slices.Concat(lists...), func(c workspace.Case) bool { return !c.IsPuzzleInput })
}

func containsText(cases []workspace.Case, text string) bool {
	return slices.ContainsFunc(cases, func(c workspace.Case) bool { return c.Text == text })
}

// classifyCases returns the texts that must not be published, and the day's examples that may.
// selected is the case that ran, which may be a file outside the workspace.
func (s Session) classifyCases(selected workspace.Case, privateFiles []workspace.Case) (secrets, examples []workspace.Case) {
	cases := engine.Selection{}.LoadDay(s.Workspace, s.Day.Date).Cases // unaffected by --input and --param
	examples = FilterPublicCases(cases, privateFiles)
	// A backup or the shrunk case is public if it was derived from an example.
	isInExample := func(c workspace.Case) bool {
		return slices.ContainsFunc(examples, func(e workspace.Case) bool { return strings.Contains(e.Text, c.Text) })
	}
	return slices.Concat(filterInputs(cases, []workspace.Case{selected}), slices.DeleteFunc(slices.Clone(privateFiles), isInExample)), examples
}

// CheckNativeRun fails if a run of the day with the given dependencies may have used private data. The
// checks of BuildSolver do not cover that run, because build constraints can select other files for it.
func (s Session) CheckNativeRun(ctx context.Context, dependencies snapshot.Snapshot, privateFiles []workspace.Case) error {
	if dependencies.Incomplete != "" {
		return fmt.Errorf("%s, so it may have read a private file", dependencies.Incomplete)
	}
	s.OpenPrograms(ctx, build.Options{}) // a shared plan and its workers also contain the files of other days
	defer s.Programs.Close()
	if s.Programs.Plan() == nil {
		return errNoSource
	}
	worker, err := s.Programs.Plan().BuildIsolated(ctx, s.Day.Date)
	if err != nil {
		return err
	}
	executable, err := os.ReadFile(worker.Path)
	secrets, examples := s.classifyCases(workspace.Case{}, privateFiles)
	return cmp.Or(err,
		s.checkFiles("reads", dependencies.ListFilesRead(), secrets, examples),
		s.checkFiles("embeds", worker.ListLinkedEmbeds(), secrets, examples),
		checkExecutable(executable, secrets))
}

// checkFiles fails if one of files has a private path or the text of one of secrets. A copy of one of
// examples is allowed. verb says in the error how the day uses the file.
func (s Session) checkFiles(verb string, files []string, secrets, examples []workspace.Case) error {
	for _, file := range files {
		data, err := os.ReadFile(file)                     // for a directory or a deleted file, only the path is checked
		text, _ := puzzle.ReadInput(bytes.NewReader(data)) // "" for a binary file
		if err == nil && len(data) == 0 || containsText(examples, text) {
			continue
		}
		isPrivate, err := s.Workspace.Private.ContainsPath(file)
		if err != nil {
			return err
		}
		if isPrivate || text != "" && containsText(secrets, text) {
			return fmt.Errorf("it %s the private file %s", verb, git.GetRelativeName(s.Workspace.Root, file))
		}
	}
	return nil
}

// checkExecutable fails if executable contains the start of one of secrets.
func checkExecutable(executable []byte, secrets []workspace.Case) error {
	const minLength, maxLength = 16, 400 // a shorter prefix may occur in any executable by chance
	for _, c := range secrets {
		prefix := c.Text[:min(len(c.Text), maxLength)]
		crlfPrefix := strings.ReplaceAll(prefix, "\n", "\r\n")
		if len(prefix) >= minLength && (bytes.Contains(executable, []byte(prefix)) || bytes.Contains(executable, []byte(crlfPrefix))) {
			return fmt.Errorf("its code contains the text of %s", c.DescribeOrigin())
		}
	}
	return nil
}

// checkLocalPaths fails if module contains the path of the workspace or of the home directory.
func (s Session) checkLocalPaths(module []byte) error {
	home, _ := os.UserHomeDir()
	for _, dir := range []string{s.Workspace.Root, home} {
		if len(dir) > 1 && bytes.Contains(module, []byte(dir+string(os.PathSeparator))) {
			return fmt.Errorf("its code contains the path %s", dir)
		}
	}
	return nil
}
