// Package gitignore maintains the ignore rules that keep a workspace's puzzle
// inputs and puzzle text out of git.
package gitignore

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"aoc/runner/internal/git"
	"aoc/runner/internal/store"
	"aoc/runner/internal/workspace"
)

// The headings and patterns are a stored format. They are found in existing
// files by their exact text, so a reworded line would be added a second time.
const (
	privateHeading          = "# Real inputs and puzzle text are not ours to publish."
	inputNameHeading        = "# What looks like an input stays private, unless a later line says otherwise."
	inputsDirectoryHeading  = "# The inputs folder, unless it is a repository of its own."
	standaloneInputsHeading = "# The real inputs of plain programs."
)

// privatePatterns match the private files that aoc writes. A trailing star also
// matches the temporary file of an interrupted write, and an editor's backup.
var privatePatterns = []string{
	"fixtures/**/input.txt*",
	"fixtures/**/input-*",
	"fixtures/**/puzzle.md*",
	"fixtures/**/attempts.json*",
	"fixtures/**/attempts-*.json*",
	"days/**/input.txt", // of a solution that was copied in with its input
	".aoc.lock",
}

// inputNamePatterns match misnamed inputs. Those for days/ enumerate name forms,
// so that none matches a source file. INPUT expands to a case-insensitive pattern.
var inputNamePatterns = strings.Split(strings.ReplaceAll(`fixtures/**/*INPUT*
fixtures/**/[.#]puzzle.md*
fixtures/*/[0-9][0-9].txt
days/**/*INPUT
days/**/*INPUT[0-9~]
days/**/*INPUT[-_]?
days/**/*INPUT*.in
days/**/*INPUT*.txt*
days/**/*INPUT*/*.txt
days/**/.*INPUT*
!days/**/*INPUT*/
!days/**/example*input*.txt
!days/**/sample*input*.txt
!days/**/test*input*.txt
!fixtures/**/example*input*.txt
!fixtures/**/sample*input*.txt
!fixtures/**/test*input*.txt`, "INPUT", "[Ii][Nn][Pp][Uu][Tt]"), "\n")

// Update adds the missing patterns for puzzle inputs and puzzle text, and
// reports whether a .gitignore changed.
func Update(ws *workspace.Workspace) (changed bool, err error) {
	addedDefaults, err := editRules(ws.Root, addDefaultPatterns)
	if err != nil {
		return false, err
	}
	addedDirectory, err := addInputsDirectory(ws)
	return addedDefaults || addedDirectory, err
}

// addInputsDirectory ignores the year directories in the inputs directory. Git
// does not apply the rule inside a nested repository, and the inputs directory
// itself is not ignored, so it can still become a clone or a submodule.
func addInputsDirectory(ws *workspace.Workspace) (changed bool, err error) {
	directory := ws.Path(ws.InputsDirectory)
	if ws.InputsDirectory == "" || ws.Private.HasSeparateRepository() {
		return false, nil
	}
	root := ws.Root
	name, _ := filepath.Rel(root, directory)
	if !filepath.IsLocal(name) {
		root = ws.Private.FindRepository()
		name, _ = filepath.Rel(root, store.ResolveLinks(directory))
	}
	if !filepath.IsLocal(name) {
		return false, nil
	}
	yearPattern := git.EscapePattern(filepath.ToSlash(name)) + "/[0-9][0-9][0-9][0-9]/"
	return editRules(root, func(text, prefix string) string {
		return git.AppendLines(text, []string{inputsDirectoryHeading, "/" + prefix + yearPattern})
	})
}

// AddStandaloneInputs adds patterns for each of names, which are relative to root,
// if git would stage that file, its backup or its temporary file. The patterns
// also match the inputs of other days in the same layout.
func AddStandaloneInputs(root string, names []string) (changed bool, err error) {
	return editRules(root, func(text, prefix string) string {
		for _, name := range names {
			if filepath.IsLocal(name) && !git.MatchesRules(root, text, name, workspace.GetBackupPath(name, nil), store.NewTemporaryPath(name)) {
				text = git.AppendLines(text, append([]string{standaloneInputsHeading}, git.ExpandPattern("/"+prefix+generalizePath(name))...))
			}
		}
		return text
	})
}

var (
	digit    = regexp.MustCompile(`\d`)
	dayTitle = regexp.MustCompile(`(\[0-9\][-_. ])[^/]+/`)
)

// generalizePath returns a pattern that matches name with any digits, and with
// any title after the number in a directory name.
func generalizePath(name string) string {
	return dayTitle.ReplaceAllString(digit.ReplaceAllString(git.EscapePattern(name), "[0-9]"), "$1*/")
}

// editRules replaces the ignore rules of directory with the result of edit, which
// receives their text and the prefix that git.FindRuleFile returns.
func editRules(directory string, edit func(text, prefix string) string) (changed bool, err error) {
	path, prefix := git.FindRuleFile(directory)
	// Nearly every command calls this, so it takes the lock only if there is a change.
	if old, _ := store.Read(path); path == "" || edit(string(old), prefix) == string(old) {
		return false, nil
	}
	err = store.Update(path, store.Public, func(old []byte) ([]byte, error) { return []byte(edit(string(old), prefix)), nil })
	return err == nil && filepath.Base(path) == ".gitignore", err
}

// addDefaultPatterns returns text with all privatePatterns and inputNamePatterns.
// Git applies the last matching line, so inputNamePatterns come first, where
// neither they nor their negations can override a user's rule.
func addDefaultPatterns(text, prefix string) string {
	lines := git.SplitLines(text)
	missingPrivate := subtractLines(addPrefix(privatePatterns, prefix), lines)
	inputNames := addPrefix(inputNamePatterns, prefix)
	lacksInputNames := len(subtractLines(inputNames, lines)) > 0
	if len(missingPrivate) == 0 && !lacksInputNames {
		return text
	}
	blocks := [][]string{lines}
	if lacksInputNames {
		block := append([]string{inputNameHeading}, inputNames...)
		blocks = [][]string{block, subtractLines(lines, block)}
	}
	if len(missingPrivate) > 0 {
		blocks = append(blocks, append([]string{privateHeading}, missingPrivate...))
	}
	updated := joinBlocks(blocks)
	if strings.Contains(text, "\r\n") {
		updated = strings.ReplaceAll(updated, "\n", "\r\n")
	}
	return updated
}

// addPrefix inserts prefix before each pattern that contains a slash, and so is anchored.
func addPrefix(patterns []string, prefix string) (prefixed []string) {
	for _, pattern := range patterns {
		if rest, negated := strings.CutPrefix(pattern, "!"); negated {
			pattern = "!" + prefix + rest
		} else if strings.Contains(pattern, "/") {
			pattern = prefix + pattern
		}
		prefixed = append(prefixed, pattern)
	}
	return prefixed
}

func subtractLines(lines, excluded []string) []string {
	return slices.DeleteFunc(slices.Clone(lines), func(line string) bool { return slices.Contains(excluded, line) })
}

// joinBlocks separates the non-empty blocks with one blank line.
func joinBlocks(blocks [][]string) string {
	var texts []string
	for _, lines := range blocks {
		if text := strings.Trim(strings.Join(lines, "\n"), "\n"); text != "" {
			texts = append(texts, text+"\n")
		}
	}
	return strings.Join(texts, "\n")
}
