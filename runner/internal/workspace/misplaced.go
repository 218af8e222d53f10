package workspace

import (
	"io/fs"
	"path"
	"regexp"
	"strings"

	"aoc/runner/internal/puzzle"
)

// These correspond to the input name patterns that package gitignore writes.
var (
	inputName   = regexp.MustCompile(`(?i)^(?:\w[^.]*)?input[^.~]*(?:\.txt|\.in)?$`)
	exampleName = regexp.MustCompile(`^(?:example|sample|test).*input.*\.txt$`)
)

var dayDirectoryName = regexp.MustCompile(`(?i)^(?:y|year)?(\d{4})/(?:d|day)?[-_ ]?(\d{1,2})$`)

// MatchesInputPattern reports whether the base name suggests a puzzle input.
func MatchesInputPattern(name string) bool {
	return inputName.MatchString(name) && !exampleName.MatchString(name)
}

func isInputCandidate(entry fs.DirEntry) bool {
	return !entry.IsDir() && MatchesInputPattern(entry.Name())
}

// suggestCaseFileName corrects the extension and letter case of a case file's
// base name. It returns "" if the name is correct or does not resemble a case.
func suggestCaseFileName(file string) string {
	name := file
	for strings.EqualFold(path.Ext(name), ".txt") {
		name = name[:len(name)-len(".txt")]
	}
	lower := strings.ToLower(name)
	if IsPuzzleInput(lower) {
		name = DefaultInput + name[len(DefaultInput):]
	}
	resemblesCase := len(name) < len(file) || path.Ext(name) == "" && !strings.HasSuffix(name, "~") &&
		(IsPuzzleInput(lower) || strings.HasPrefix(lower, "example"))
	if !resemblesCase || name+".txt" == file {
		return ""
	}
	return name + ".txt"
}

// FindMisplacedFiles returns warnings about the misnamed or misplaced files and
// directories of the days that match filter.
func (w *Workspace) FindMisplacedFiles(filter puzzle.Date) (warnings []Warning) {
	if err := w.Private.CheckInputsDirectory(); err != nil {
		warnings = append(warnings, Warning{Message: err.Error()})
	} else if w.InputsDirectory != "" {
		for _, date := range w.listDirectoryDates(fixtures, filter) {
			warnings = append(warnings, findUnmigratedFiles(w, date)...)
		}
	}
	for _, root := range append([]string{"days"}, w.Cases.ListRoots()...) {
		for _, name := range w.listYearEntries(root, filter.Year) {
			match := dayDirectoryName.FindStringSubmatch(name)
			if match == nil {
				continue
			}
			switch date, err := puzzle.Parse(match[1] + "/" + match[2]); {
			case err != nil || !filter.Includes(date):
			case name != date.String():
				warnings = append(warnings, NewWarning(date, "%s/%s is not used: rename it to %s/%v", root, name, root, date))
			case root == fixtures:
				warnings = append(warnings, findMisnamedInputs(w, date)...)
			}
		}
	}
	if filter.Day != 0 && w.Standalone.FindProgram(filter) == nil && !w.Exists(w.Cases.GetPath(filter, DefaultInput)) {
		for _, file := range listMisplacedInputs(w, filter) {
			warnings = append(warnings, NewWarning(filter, "%s is not run: move it to %s", file, w.Cases.GetPath(filter, DefaultInput)))
		}
	}
	return warnings
}

// findUnmigratedFiles warns about the private files of date that are under fixtures/
// although an inputs directory is configured.
func findUnmigratedFiles(w *Workspace, date puzzle.Date) (warnings []Warning) {
	for _, file := range listEntries(w.files, date.FixtureDir(), func(e fs.DirEntry) bool { return isPrivateFileName(e.Name()) }) {
		switch destination := w.Private.getDirectory(date) + "/" + path.Base(file); {
		case !w.Exists(destination):
			warnings = append(warnings, NewWarning(date, "%s is not in the inputs directory yet: move it to %s", file, destination))
		case w.Private.resolveLinks(file) != w.Private.resolveLinks(destination): // otherwise removing one may remove both
			warnings = append(warnings, NewWarning(date, "%s is also in the inputs directory: merge it into %s, and remove it", file, destination))
		}
	}
	return warnings
}

// findMisnamedInputs warns about the fixtures of date that git ignores as inputs but aoc
// does not load as such. listCases reports those for which suggestCaseFileName has a name.
func findMisnamedInputs(w *Workspace, date puzzle.Date) (warnings []Warning) {
	for _, file := range listEntries(w.files, date.FixtureDir(), isInputCandidate) {
		name, isText := strings.CutSuffix(path.Base(file), ".txt")
		if isText && IsPuzzleInput(name) || suggestCaseFileName(path.Base(file)) != "" {
			continue
		}
		effect := "is not run"
		if isText {
			effect = "runs as an example, but git ignores it as an input"
		}
		warnings = append(warnings, NewWarning(date, "%s %s: name it input.txt or input-NAME.txt if it is a puzzle input, or else example-NAME.txt", file, effect))
	}
	return warnings
}

// listMisplacedInputs returns the probable inputs of date that are outside its case directories.
func listMisplacedInputs(w *Workspace, date puzzle.Date) []string {
	files := listEntries(w.files, date.CodeDir(), isInputCandidate)
	for _, directory := range w.Cases.ListDirectories(date) {
		if w.Exists(directory + ".txt") {
			files = append(files, directory+".txt")
		}
	}
	return files
}
