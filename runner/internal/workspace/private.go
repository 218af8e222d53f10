package workspace

import (
	"cmp"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"aoc/runner/internal/git"
	"aoc/runner/internal/puzzle"
	"aoc/runner/internal/store"
	"aoc/runner/internal/workspace/config"
)

const (
	fixtures       = "fixtures"
	puzzleTextFile = "puzzle.md"
)

// PrivateStore locates and writes the files that git must not commit: puzzle inputs,
// puzzle text and attempts. They are under fixtures/, unless aoc.yaml sets inputs.
type PrivateStore struct{ ws *Workspace }

// getPath returns the path at which the private file of date is read and written.
// An unmigrated file under fixtures/ is used until the inputs directory has one.
func (s PrivateStore) getPath(date puzzle.Date, file string) string {
	current, unmigrated := s.getDirectory(date)+"/"+file, date.FixtureDir()+"/"+file
	if current != unmigrated && !s.ws.Exists(current) && s.ws.Exists(unmigrated) {
		return unmigrated
	}
	return current
}

func (s PrivateStore) getDirectory(date puzzle.Date) string {
	return cmp.Or(s.ws.InputsDirectory, fixtures) + "/" + date.String()
}

// GetPuzzleTextPath returns the path of the day's puzzle.md.
func (s PrivateStore) GetPuzzleTextPath(date puzzle.Date) string {
	return s.getPath(date, puzzleTextFile)
}

// GetBackupPath returns the path for a backup of file with the given content.
func GetBackupPath(file string, content []byte) string {
	return fmt.Sprintf("%s.%s.bak", file, puzzle.Hash(string(content)))
}

// resolveInputsDirectory converts the inputs setting into a path that is absolute or relative to root.
func resolveInputsDirectory(root, setting string) (string, error) {
	directory := filepath.ToSlash(filepath.Clean(setting))
	switch first, rest, _ := strings.Cut(filepath.ToSlash(setting), "/"); {
	case setting == "":
		return "", nil
	case first == "~":
		home, err := os.UserHomeDir()
		if err != nil {
			return "", &config.Error{Reason: "inputs: " + err.Error()}
		}
		directory = filepath.ToSlash(filepath.Join(home, rest))
	case strings.HasPrefix(directory, "../") && store.ResolveLinks(root) != root:
		// The result must not depend on the symbolic links in root.
		directory = filepath.ToSlash(filepath.Join(store.ResolveLinks(root), directory))
	}
	publicDirectories := append(slices.Collect(Ancestors(root)), filepath.Join(root, "days"), filepath.Join(root, fixtures))
	if slices.Contains(publicDirectories, diskFS(root).resolvePath(directory)) {
		return "", &config.Error{Reason: fmt.Sprintf("inputs: %s also contains public files: name a separate directory, such as ../aoc-inputs", setting)}
	}
	return directory, nil
}

// CheckInputsDirectory fails if the configured inputs directory does not exist. aoc
// never creates it: that would hide a typo, block a git clone into it, and
// ignore the attempts stored in that clone.
func (s PrivateStore) CheckInputsDirectory() error {
	directory := s.ws.InputsDirectory
	if directory == "" {
		return nil
	}
	switch _, err := os.ReadDir(s.ws.Path(directory)); {
	case s.isInUninitializedSubmodule(directory):
		return fmt.Errorf("the inputs directory %s is in a submodule that is not checked out: run git submodule update --init", directory)
	case os.IsNotExist(err):
		return fmt.Errorf("the inputs directory %s does not exist: clone or create it, or correct inputs in %s", directory, config.FileName)
	case err != nil:
		return fmt.Errorf("the inputs directory cannot be read: %w", err)
	}
	return nil
}

// FindRepository returns the root of the git repository that contains the
// workspace, or else the workspace root. Symbolic links are resolved.
func (s PrivateStore) FindRepository() string {
	return cmp.Or(git.FindRepository(s.resolveLinks(".")), s.resolveLinks("."))
}

// resolveLinks returns the absolute path of name, with symbolic links resolved.
func (s PrivateStore) resolveLinks(name string) string { return store.ResolveLinks(s.ws.Path(name)) }

// HasSeparateRepository reports whether the inputs directory is in another
// repository than the workspace, or will be once a submodule is checked out.
func (s PrivateStore) HasSeparateRepository() bool {
	root := git.FindRepository(s.resolveLinks(s.ws.InputsDirectory))
	return root != "" && root != s.FindRepository() || s.isInUninitializedSubmodule(s.ws.InputsDirectory)
}

var submodulePath = regexp.MustCompile(`(?m)^\s*path\s*=\s*"?(.*?)"?\s*$`)

func (s PrivateStore) isInUninitializedSubmodule(directory string) bool {
	root := s.FindRepository()
	modules, _ := os.ReadFile(filepath.Join(root, ".gitmodules"))
	return slices.ContainsFunc(submodulePath.FindAllStringSubmatch(string(modules), -1), func(match []string) bool {
		submodule := filepath.Join(root, match[1])
		entries, err := os.ReadDir(submodule)
		return err == nil && len(entries) == 0 && store.IsWithin(submodule, s.resolveLinks(directory))
	})
}

// isPrivateFileName reports whether aoc stores a private file under the base name.
func isPrivateFileName(name string) bool {
	caseName, isText := strings.CutSuffix(name, ".txt")
	isAttempts, _ := path.Match(formatAttemptsFileName(DefaultInput+"*"), name)
	return isText && IsPuzzleInput(caseName) || isAttempts || name == puzzleTextFile
}

var backupSuffix = regexp.MustCompile(`(\.[0-9a-f]{8})?\.bak$|~$`)

// mayBePrivate reports whether the base name is that of a private file, of a
// misnamed input, or of a backup of either.
func mayBePrivate(name string) bool {
	name = backupSuffix.ReplaceAllString(name, "")
	return isPrivateFileName(name) || MatchesInputPattern(name)
}

// LoadFiles reads the private files of all days, their backups, and misnamed or
// misplaced inputs. IsPuzzleInput is set only for an input that runs as a case.
func (s PrivateStore) LoadFiles() (files []Case) {
	dates := s.ws.ListDates(puzzle.Date{})
	for _, root := range s.ws.Cases.ListRoots() {
		dates = append(dates, s.ws.listDirectoryDates(root, puzzle.Date{})...)
	}
	slices.SortFunc(dates, puzzle.Date.Compare)
	for _, date := range slices.Compact(dates) {
		cases, _ := s.ws.Cases.listCases(date)
		for _, name := range s.listFiles(date) {
			file := Case{Path: name, IsPuzzleInput: slices.ContainsFunc(cases, func(c Case) bool { return c.IsPuzzleInput && c.Path == name })}
			file.Text, file.Err = readInputFile(s.ws.files.Open, name)
			files = append(files, file)
		}
	}
	return files
}

func (s PrivateStore) listFiles(date puzzle.Date) []string {
	names := listMisplacedInputs(s.ws, date)
	for _, directory := range s.ws.Cases.ListDirectories(date) {
		names = append(names, listEntries(s.ws.files, directory, func(e fs.DirEntry) bool { return mayBePrivate(e.Name()) })...)
	}
	if program := s.ws.Standalone.FindProgram(date); program != nil {
		for _, main := range program.Mains {
			directory, input := path.Split(filepath.ToSlash(main.Input))
			isInputOrBackup := func(e fs.DirEntry) bool { return backupSuffix.ReplaceAllString(e.Name(), "") == input }
			names = append(names, listEntries(s.ws.files, directory, isInputOrBackup)...)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// ContainsPath reports whether the absolute path file has a private name, or git ignores it.
func (s PrivateStore) ContainsPath(file string) (bool, error) {
	if mayBePrivate(filepath.Base(file)) {
		return true, nil
	}
	file, workspaceRoot, root := store.ResolveLinks(file), s.resolveLinks("."), s.FindRepository()
	if !store.IsWithin(root, file) {
		return false, nil
	}
	// If the repository ignores the whole workspace, only the workspace's own rules distinguish its files.
	ignoresWorkspace, err := git.IsIgnored(root, git.GetRelativeName(root, filepath.Join(workspaceRoot, config.FileName)))
	if err != nil {
		return false, err
	}
	if ignoresWorkspace {
		return git.MatchesRules(workspaceRoot, git.ReadRules(workspaceRoot), git.GetRelativeName(workspaceRoot, file)), nil
	}
	return git.IsIgnored(root, git.GetRelativeName(root, file))
}

// WriteFile is store.Write for a file that git must not commit.
func (s PrivateStore) WriteFile(name string, data []byte) error {
	return store.Guard(s.excludeFromGit).Write(s.ws.Path(name), data, store.Public)
}

// CheckUntracked fails if git tracks one of names, so that a caller can stop
// before a request whose response could not be stored.
func (s PrivateStore) CheckUntracked(names ...string) error {
	for _, name := range names {
		if file := s.resolveLinks(name); s.findPublicRoot(file) != "" {
			if err := git.CheckUntracked(file); err != nil {
				return err
			}
		}
	}
	return nil
}

// excludeFromGit is the store.Guard of every write of a private file. It fails
// unless both paths are, or can be made, ignored and untracked.
func (s PrivateStore) excludeFromGit(file, temporaryFile string) error {
	directory := store.ResolveLinks(filepath.Dir(file))
	file = filepath.Join(directory, filepath.Base(file))
	root := s.findPublicRoot(file)
	if root == "" {
		return nil
	}
	ruleDirectory := root
	if workspaceRoot := s.resolveLinks("."); store.IsWithin(root, workspaceRoot) && store.IsWithin(workspaceRoot, file) {
		ruleDirectory = workspaceRoot
	}
	return git.Exclude(root, ruleDirectory, file, filepath.Join(directory, filepath.Base(temporaryFile)))
}

// findPublicRoot returns the root of the tree that would publish the absolute path file:
// the repository of the workspace or of a day's code, or a workspace that is not yet a
// repository. For any other location, such as a repository of inputs, it returns "".
func (s PrivateStore) findPublicRoot(file string) string {
	root := git.FindRepository(file)
	if root == "" && store.IsWithin(s.resolveLinks("."), file) {
		return s.resolveLinks(".")
	}
	if root == "" || root == s.FindRepository() {
		return root
	}
	isInRoot := func(name string) bool { return git.FindRepository(s.resolveLinks(name)) == root }
	for _, date := range s.ws.ListDates(puzzle.Date{}) {
		if slices.ContainsFunc(s.ws.ListCodePaths(date), isInRoot) {
			return root
		}
	}
	return ""
}
