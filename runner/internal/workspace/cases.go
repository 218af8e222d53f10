package workspace

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"aoc/runner/internal/puzzle"
	"aoc/runner/internal/store"
	"aoc/runner/internal/workspace/config"
)

// The names of the cases that aoc creates.
const (
	DefaultInput = "input" // the puzzle input of the default account
	Example      = "example"
	Shrunk       = DefaultInput + "-shrunk" // written by aoc shrink; private, as an excerpt of a puzzle input
)

// Stdin is the path that denotes standard input.
const Stdin = "-"

// Case is one input with its entry in aoc.yaml.
type Case struct {
	config.Case
	IsPuzzleInput bool   // applies to every part, unlike an example
	Path          string // "" for an inline case
	Err           error  // from reading Text; fs.ErrNotExist for a missing file

	Attempts   Attempts // the submissions for this input
	Rejections RejectionReasons
}

// AppliesToPart reports whether the case has an answer or a guess for part.
func (c Case) AppliesToPart(part int) bool {
	return c.Answers.Get(part) != "" || c.Guess.Get(part) != ""
}

// HashText returns the hash of c.Text, or "" if the input is empty or unreadable.
func (c Case) HashText() string {
	if c.Text == "" || c.Err != nil {
		return ""
	}
	return puzzle.Hash(c.Text)
}

// DescribeOrigin returns the case's path for a message, or its name if it has no file.
func (c Case) DescribeOrigin() string {
	if c.Inline || c.Path == Stdin {
		return c.Name
	}
	return c.Path
}

// GetInputName returns the case name for account's puzzle input. The default account is "".
func GetInputName(account string) string {
	if account == "" {
		return DefaultInput
	}
	return DefaultInput + "-" + account
}

// FormatFetchCommand returns the command line that downloads the case name, or "" if no account has that input.
func FormatFetchCommand(date puzzle.Date, name string) string {
	account, hasAccount := strings.CutPrefix(name, DefaultInput+"-")
	switch {
	case name == DefaultInput:
		return "aoc fetch " + date.Args()
	case hasAccount && name != Shrunk && !strings.Contains(account, "."): // a name with an extension is from --input
		return "aoc fetch " + date.Args() + " --account " + account
	}
	return ""
}

// IsPuzzleInput reports whether the case name denotes an account's input, and not an example.
func IsPuzzleInput(name string) bool {
	return name == DefaultInput || strings.HasPrefix(name, DefaultInput+"-")
}

// LoadFileCase reads a case from file, which is Stdin or a path from the command line.
// It returns I/O errors, and leaves errors about the content in Case.Err.
func LoadFileCase(file string) (Case, error) {
	c := Case{IsPuzzleInput: true, Path: file}
	open := func(name string) (fs.File, error) { return os.Open(name) }
	c.Name = file[strings.LastIndexAny(file, `/\`)+1:]
	if file == Stdin {
		c.Name = "stdin"
		open = func(string) (fs.File, error) { return os.Stdin, nil }
	}
	c.Text, c.Err = readInputFile(open, file)
	if _, isUnreadable := errors.AsType[*fs.PathError](c.Err); isUnreadable {
		return c, c.Err
	}
	return c, nil
}

func readInputFile(open func(string) (fs.File, error), name string) (string, error) {
	file, err := open(name)
	if err != nil {
		return "", err
	}
	defer file.Close()
	if info, err := file.Stat(); err == nil && info.Size() > puzzle.MaxInput {
		return "", puzzle.ErrTooLarge
	}
	return puzzle.ReadInput(file)
}

// CaseStore lists, reads and writes the cases of a workspace.
type CaseStore struct{ ws *Workspace }

// ListRoots returns the directories that store cases under YYYY/DD. They need not exist.
func (s CaseStore) ListRoots() []string {
	if s.ws.InputsDirectory == "" {
		return []string{fixtures}
	}
	return []string{fixtures, s.ws.InputsDirectory}
}

// ListDirectories returns the directories that store the cases of date. They need not exist.
func (s CaseStore) ListDirectories(date puzzle.Date) (directories []string) {
	for _, root := range s.ListRoots() {
		directories = append(directories, root+"/"+date.String())
	}
	return directories
}

// isInCaseDirectory reports whether the absolute path file is directly in a case directory of any day.
func (s CaseStore) isInCaseDirectory(file string) bool {
	return slices.ContainsFunc(s.ListDirectories(s.ws.FindDate(file)), func(dir string) bool { return s.ws.Path(dir) == filepath.Dir(file) })
}

// GetPath returns the file of the named case. For DefaultInput that is a standalone
// program's input path if the file exists, or if there is neither a private
// input file nor an inputs directory.
func (s CaseStore) GetPath(date puzzle.Date, name string) string {
	if !IsPuzzleInput(name) {
		return getFixturePath(date, name)
	}
	privatePath := s.ws.Private.getPath(date, name+".txt")
	if name != DefaultInput {
		return privatePath
	}
	if p := s.ws.Standalone.FindProgram(date); p != nil && (s.ws.Exists(p.Input) || s.ws.InputsDirectory == "" && !s.ws.Exists(privatePath)) {
		return p.Input
	}
	return privatePath
}

func getFixturePath(date puzzle.Date, name string) string {
	return date.FixtureDir() + "/" + name + ".txt"
}

// ListSources returns the absolute paths of the files and directories that
// determine day's cases and attempts. They need not exist.
func (s CaseStore) ListSources(day Day) []string {
	paths := append(s.ListDirectories(day.Date), config.FileName)
	paths = append(paths, s.ws.Private.ListAttemptsPaths(day.Date, DefaultInput)...)
	for _, c := range day.Cases {
		if c.Path != "" {
			paths = append(paths, c.Path)
		}
		if c.IsPuzzleInput && c.Name != DefaultInput {
			paths = append(paths, s.ws.Private.ListAttemptsPaths(day.Date, c.Name)...)
		}
	}
	for i, name := range paths {
		paths[i] = s.ws.Path(name)
	}
	return paths
}

// Load reads the named case. It returns the zero Case if there is none.
func (s CaseStore) Load(date puzzle.Date, name string) Case {
	if day := s.ws.LoadDay(date, func(c Case) bool { return c.Name == name }); len(day.Cases) > 0 {
		return day.Cases[0]
	}
	return Case{}
}

// FindRejections returns the site's reasons for rejecting the answers in entry.
func (s CaseStore) FindRejections(date puzzle.Date, entry config.Case) RejectionReasons {
	return s.ws.loadCaseAttempts(date, entry).Rejections
}

// ListNames returns the names of the cases of date, in execution order.
func (s CaseStore) ListNames(date puzzle.Date) (names []string) {
	cases, _ := s.listCases(date)
	for _, c := range cases {
		names = append(names, c.Name)
	}
	return names
}

// listCases returns the cases of date in execution order, without reading their
// inputs, and warnings about misnamed case files.
func (s CaseStore) listCases(date puzzle.Date) (cases []Case, warnings []Warning) {
	indexByName := map[string]int{}
	addCase := func(entry config.Case) {
		indexByName[entry.Name] = len(cases)
		cases = append(cases, s.newCase(date, entry))
	}
	program := s.ws.Standalone.FindProgram(date)
	// A standalone program may read its puzzle input from the fixtures under any name.
	isProgramInput := func(file string) bool {
		return program != nil && file == program.Input && file != getFixturePath(date, DefaultInput)
	}
	for _, entry := range s.ws.Config.Days[date].Cases {
		if entry.Inline || !isProgramInput(getFixturePath(date, entry.Name)) {
			addCase(entry)
		}
	}
	for _, directory := range s.ListDirectories(date) {
		for _, file := range listEntries(s.ws.files, directory, func(e fs.DirEntry) bool { return !e.IsDir() && e.Name()[0] != '.' }) {
			name, isText := strings.CutSuffix(path.Base(file), ".txt")
			index, isListed := indexByName[name]
			switch suggestion := suggestCaseFileName(path.Base(file)); {
			case isProgramInput(file):
			case suggestion != "" && (!isListed || !isText):
				warnings = append(warnings, NewWarning(date, "%s is not run: rename it to %s", file, suggestion))
			case !isText:
			case directory != date.FixtureDir() && !IsPuzzleInput(name):
				warnings = append(warnings, NewWarning(date, "%s is not run: name it input.txt or input-NAME.txt if it is a puzzle input, or else move it to %s",
					file, date.FixtureDir()))
			case !isListed:
				addCase(config.Case{Name: name})
			case cases[index].Inline:
				cases[index].Err = fmt.Errorf("the case has both a text in %s and the file %s: remove one", config.FileName, s.GetPath(date, name))
			}
		}
	}
	// A standalone program's input is always a case, so that a missing file is reported.
	if _, isListed := indexByName[DefaultInput]; !isListed && program != nil {
		addCase(config.Case{Name: DefaultInput})
	}
	slices.SortStableFunc(cases, func(a, b Case) int { return getSortKey(a) - getSortKey(b) })
	return cases, warnings
}

// getSortKey orders examples first and DefaultInput last, so that its result ends the output.
func getSortKey(c Case) int {
	switch {
	case !c.IsPuzzleInput:
		return 0
	case c.Name != DefaultInput:
		return 1
	}
	return 2
}

func (s CaseStore) newCase(date puzzle.Date, entry config.Case) Case {
	c := Case{Case: entry, IsPuzzleInput: IsPuzzleInput(entry.Name)}
	if !c.Inline {
		c.Path = s.GetPath(date, c.Name)
	}
	return c
}

// readInput sets c.Text, or c.Err if the input is missing or invalid.
func (s CaseStore) readInput(c *Case) {
	switch {
	case c.Err != nil:
	case c.Inline:
		c.Text, c.Err = puzzle.ReadInput(strings.NewReader(c.Text))
	case s.hasNameCollision(c.Path):
		c.Err = &fs.PathError{Op: "open", Path: c.Path, Err: fs.ErrNotExist}
	default:
		c.Text, c.Err = readInputFile(s.ws.files.Open, c.Path)
	}
}

// hasNameCollision reports whether opening the case file would open one whose name
// differs in letter case, such as Input.txt for input.txt on Windows or macOS.
// That file is not the case, so a workspace has the same cases on every file system.
func (s CaseStore) hasNameCollision(file string) bool {
	if path.Ext(file) != ".txt" || !s.isInCaseDirectory(s.ws.Path(file)) {
		return false
	}
	matches := listEntries(s.ws.files, path.Dir(file), func(e fs.DirEntry) bool { return strings.EqualFold(e.Name(), path.Base(file)) })
	if matches == nil || slices.Contains(matches, path.Clean(file)) {
		return false
	}
	_, err := fs.Stat(s.ws.files, file)
	return err == nil
}

// MoveCollidingFile moves a file whose name differs from file only in letter case
// to a backup path, so that file can be written. It returns that path, or "".
func (s CaseStore) MoveCollidingFile(file string) (backup string, err error) {
	if !s.hasNameCollision(file) {
		return "", nil
	}
	content, err := store.Read(s.ws.Path(file))
	if err != nil {
		return "", err
	}
	backup = GetBackupPath(file, content)
	if err := s.ws.Private.WriteFile(backup, content); err != nil {
		return "", err
	}
	return backup, store.Remove(s.ws.Path(file))
}

// SaveShrunk replaces the file and the aoc.yaml entry of the case Shrunk.
func (s CaseStore) SaveShrunk(date puzzle.Date, text string, params map[string]string) error {
	if err := s.ws.Private.CheckInputsDirectory(); err != nil {
		return err
	}
	file := s.GetPath(date, Shrunk)
	if err := s.ws.Private.CheckUntracked(file); err != nil {
		return err
	}
	// The old entry is removed first, so that its answers never apply to the new text.
	err := config.Edit(s.ws.Root, func(doc *config.Document) error {
		old := doc.GetCase(date, Shrunk)
		if old.Inline || old.Answers.Count()+old.Guess.Count() > 0 || old.Hash != "" || !maps.Equal(old.Params, params) {
			doc.RemoveCase(date, Shrunk)
		}
		return nil
	})
	if err != nil {
		return err
	}
	if _, err := s.MoveCollidingFile(file); err != nil {
		return err
	}
	// Writing through a symbolic link could overwrite a puzzle input.
	if info, err := os.Lstat(s.ws.Path(file)); err == nil && info.Mode()&fs.ModeSymlink != 0 {
		if err := store.Remove(s.ws.Path(file)); err != nil {
			return err
		}
	}
	if err := s.ws.Private.WriteFile(file, []byte(text+"\n")); err != nil {
		return err
	}
	return config.Edit(s.ws.Root, func(doc *config.Document) error {
		doc.AddCaseParams(date, Shrunk, params)
		return nil
	})
}

// CheckNewFile fails if file, a path from the command line, exists or would be
// loaded as a puzzle input or as a case listed in aoc.yaml.
func (s CaseStore) CheckNewFile(file string) error {
	if _, err := os.Lstat(file); err == nil {
		return fmt.Errorf("%s exists: remove it, or choose another name", file)
	}
	absolute, err := filepath.Abs(file)
	if err != nil {
		return err
	}
	date := s.ws.FindDate(absolute)
	name := strings.TrimSuffix(filepath.Base(absolute), ".txt")
	isCaseFile := absolute == s.ws.Path(s.GetPath(date, name)) || s.isInCaseDirectory(absolute) && filepath.Ext(absolute) == ".txt"
	if date.Day != 0 && isCaseFile && (IsPuzzleInput(name) || slices.Contains(s.ListNames(date), name)) {
		return fmt.Errorf("%s would be loaded as the case %s: choose another name", file, name)
	}
	return nil
}
