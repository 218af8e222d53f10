// Package git determines which files git would commit, keeps private files out of commits, and reads revisions.
package git

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"aoc/runner/internal/store"
)

// FindRepository returns the root of the innermost working tree that contains
// path, or "". The path must be absolute, and need not exist.
func FindRepository(path string) string {
	for {
		info, err := os.Stat(filepath.Join(path, ".git"))
		if err == nil && info.IsDir() {
			_, err = os.Stat(filepath.Join(path, ".git", "HEAD"))
		}
		if err == nil {
			return path
		}
		if path == filepath.Dir(path) {
			return ""
		}
		path = filepath.Dir(path)
	}
}

// runCommand runs git in directory and returns its stdout. The user's global
// ignore rules are disabled, because they do not apply in other clones.
func runCommand(directory string, args ...string) (string, error) {
	return runCommandWithInput(directory, "", args...)
}

func runCommandWithInput(directory, stdin string, args ...string) (string, error) {
	cmd := exec.Command("git", append([]string{"-c", "core.excludesFile="}, args...)...)
	cmd.Dir, cmd.Stdin = directory, strings.NewReader(stdin)
	// In a hook, these variables describe a repository that may not be directory's.
	cmd.Env = slices.DeleteFunc(cmd.Environ(), func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		return slices.Contains([]string{"GIT_DIR", "GIT_WORK_TREE", "GIT_COMMON_DIR", "GIT_INDEX_FILE"}, name) || strings.HasSuffix(name, "_PATHSPECS")
	})
	output, err := cmd.Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		err = fmt.Errorf("git %s in %s: %w\n%s", args[0], directory, err, bytes.TrimSpace(exit.Stderr))
	}
	return string(output), err
}

// IsIgnored reports whether an ignore rule matches each of the slash-separated
// names, which are relative to root. Outside a repository, or if git is not
// installed, it evaluates the .gitignore files from root downward itself.
func IsIgnored(root string, names ...string) (bool, error) {
	if FindRepository(root) != "" {
		args := []string{"check-ignore", "--no-index", "--"}
		for _, name := range names {
			args = append(args, "./"+name) // a leading colon would be pathspec magic
		}
		output, err := runCommand(root, args...)
		if exit, ok := errors.AsType[*exec.ExitError](err); ok && exit.ExitCode() == 1 {
			return false, nil
		}
		if !errors.Is(err, exec.ErrNotFound) {
			return err == nil && strings.Count(output, "\n") == len(names), err
		}
	}
	return MatchesRules(root, ReadRules(root), names...), nil
}

// findTrackedName returns the index entry of the repository at root that refers to the file name, or "".
func findTrackedName(root, name string) (string, error) {
	output, err := runCommand(root, "ls-files", "-z", "--", ":(literal,icase)"+name)
	if errors.Is(err, exec.ErrNotFound) {
		return searchIndexFile(root, name), nil
	}
	entries := strings.Split(output, "\x00")
	if slices.Contains(entries, name) {
		return name, nil
	}
	if strings.EqualFold(entries[0], name) {
		if ignoresCase, _ := runCommand(root, "config", "--bool", "core.ignoreCase"); ignoresCase == "true\n" {
			return entries[0], nil
		}
	}
	return "", err
}

// searchIndexFile is findTrackedName without the git executable. Index versions
// 2 and 3 store each name with a terminating NUL. A longer name that ends in
// name matches too, which can only reject a write, never allow one.
func searchIndexFile(root, name string) string {
	gitDirectory := filepath.Join(root, ".git")
	if link, err := os.ReadFile(gitDirectory); err == nil { // a submodule or a linked worktree
		gitDirectory = strings.TrimSpace(strings.TrimPrefix(string(link), "gitdir:"))
		if !filepath.IsAbs(gitDirectory) {
			gitDirectory = filepath.Join(root, gitDirectory)
		}
	}
	index, _ := os.ReadFile(filepath.Join(gitDirectory, "index"))
	if bytes.Contains(index, []byte(name+"\x00")) {
		return name
	}
	return ""
}

// FindRuleFile returns the file that stores ignore rules for directory, and the
// prefix that an anchored rule needs there. That is directory's .gitignore unless
// it is a symbolic link, which git does not follow: then it is the repository's
// info/exclude, or "" if git does not name one.
func FindRuleFile(directory string) (file, prefix string) {
	file = filepath.Join(directory, ".gitignore")
	if info, err := os.Lstat(file); err != nil || info.Mode().IsRegular() {
		return file, ""
	}
	output, err := runCommand(directory, "rev-parse", "--git-path", "info/exclude", "--show-prefix")
	if err != nil {
		return "", ""
	}
	file, prefix, _ = strings.Cut(strings.TrimSuffix(output, "\n"), "\n")
	if !filepath.IsAbs(file) {
		directory, _ = filepath.EvalSymlinks(directory) // git has just run in it
		file = filepath.Join(directory, file)
	}
	return file, EscapePattern(prefix)
}

// CheckUntracked fails if git tracks file, since ignore rules then do not apply
// to it. The path must be absolute and free of symbolic links.
func CheckUntracked(file string) error {
	root := FindRepository(file)
	if root == "" {
		return nil
	}
	name := GetRelativeName(root, file)
	tracked, err := findTrackedName(root, name)
	switch {
	case err != nil:
		return fmt.Errorf("cannot check whether git tracks %s: %w", name, err)
	case tracked != "":
		return fmt.Errorf("git tracks %s, and would commit its private content: run git -C %s rm --cached -- %s", tracked, quoteArgument(root), quoteArgument(tracked))
	}
	return nil
}

// Exclude ensures that git neither tracks nor would stage file and temporaryFile, both
// below root. If needed it adds a rule for ruleDirectory, an ancestor of file, and if
// that has no effect, for the directory of file, whose rules take precedence.
func Exclude(root, ruleDirectory, file, temporaryFile string) error {
	if err := CheckUntracked(file); err != nil {
		return err
	}
	names := []string{GetRelativeName(root, file), GetRelativeName(root, temporaryFile)}
	ignored, err := IsIgnored(root, names...)
	for _, directory := range []string{ruleDirectory, filepath.Dir(file)} {
		if ignored || err != nil {
			return err
		}
		if err = addRules(directory, GetRelativeName(directory, file)); err == nil {
			ignored, err = IsIgnored(root, names...)
		}
	}
	if ignored || err != nil {
		return err
	}
	ruleFile := filepath.Join(filepath.Dir(file), ".gitignore")
	return fmt.Errorf("git does not ignore %s: make %s a regular file that ends with the line %s*; git check-ignore -v %s shows the rule that applies now",
		names[0], ruleFile, EscapePattern(filepath.Base(file)), quoteArgument(file))
}

func addRules(directory, name string) error {
	ruleFile, prefix := FindRuleFile(directory)
	if ruleFile == "" {
		return nil
	}
	return store.Update(ruleFile, store.Public, func(old []byte) ([]byte, error) {
		return []byte(AppendLines(string(old), ExpandPattern("/"+prefix+EscapePattern(name)))), nil
	})
}

// ExpandPattern returns patterns that also match a file's backups and temporary
// files. After a name with no extension, a bare star could match input.go.
func ExpandPattern(pattern string) []string {
	if path.Ext(pattern) != "" {
		return []string{pattern + "*"}
	}
	return []string{pattern, pattern + "~", pattern + ".bak", pattern + ".*.bak*", pattern + "[0-9][0-9][0-9]*"}
}

// GetRelativeName returns the slash-separated path of file from directory.
func GetRelativeName(directory, file string) string {
	name, _ := filepath.Rel(directory, file) // both are absolute
	return filepath.ToSlash(name)
}

// quoteArgument formats an argument of a command that the user may copy into a shell.
func quoteArgument(argument string) string {
	if strings.ContainsAny(argument, " '&;()[]*?") {
		return `"` + argument + `"`
	}
	return argument
}
