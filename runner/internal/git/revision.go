package git

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"aoc/runner/internal/store"
)

// A Revision is the file system as it would be after a checkout of Commit: ignored files, submodules
// and everything outside Root are current. Its paths are absolute. It never writes to the repository.
type Revision struct {
	Root   string // of the work tree
	Commit string

	committed    []string // sorted
	currentPaths []string // files and directories that are read from disk, unless committed
}

// OpenRevision resolves name in the repository that contains directory, which must be free of
// symbolic links. The commit's version of each of currentDirectories is disregarded.
func OpenRevision(directory, name string, currentDirectories ...string) (*Revision, error) {
	r := &Revision{Root: FindRepository(directory), currentPaths: currentDirectories}
	if r.Root == "" {
		return nil, errors.New("the workspace is not in a git repository")
	}
	var err error
	if r.Commit, err = resolveCommit(r.Root, name); err != nil {
		return nil, err
	}
	tree, treeErr := runCommand(r.Root, "ls-tree", "-r", "-z", r.Commit)
	for entry := range strings.SplitSeq(tree, "\x00") {
		metadata, name, _ := strings.Cut(entry, "\t")
		switch path := filepath.Join(r.Root, name); {
		case strings.Contains(metadata, " commit "):
			r.currentPaths = append(r.currentPaths, path)
		case name != "" && !isWithinAny(currentDirectories, path):
			r.committed = append(r.committed, path)
		}
	}
	slices.Sort(r.committed)
	ignored, err := runCommand(r.Root, "ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory")
	for name := range strings.FieldsFuncSeq(ignored, func(c rune) bool { return c == 0 }) {
		r.currentPaths = append(r.currentPaths, filepath.Join(r.Root, name))
	}
	return r, errors.Join(treeErr, err)
}

func resolveCommit(root, name string) (string, error) {
	if strings.HasPrefix(name, "-") || strings.HasPrefix(name, "^") {
		return "", fmt.Errorf("a revision cannot start with %q", name[:1])
	}
	// Two steps, because a suffix would become part of the pattern in :/TEXT.
	object, err := runCommand(root, "rev-parse", "--verify", "--quiet", name)
	if err == nil {
		object, err = runCommand(root, "rev-parse", "--verify", "--quiet", strings.TrimSpace(object)+"^{commit}")
	}
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && exit.ExitCode() == 1 {
		if commit, _ := runCommand(root, "rev-list", "--all", "--max-count=1"); commit == "" {
			return "", errors.New("the git repository has no commits")
		}
		return "", errors.New("git has no commit of that name")
	}
	return strings.TrimSpace(object), err
}

func isWithinAny(directories []string, path string) bool {
	return slices.ContainsFunc(directories, func(directory string) bool {
		rest, hasPrefix := strings.CutPrefix(path, directory)
		return hasPrefix && (rest == "" || rest[0] == filepath.Separator)
	})
}

// ReadFiles returns the content of each file in directory whose slash-separated relative name
// satisfies isSelected, by that name. It includes subdirectories if isRecursive is set.
func (r *Revision) ReadFiles(directory string, isRecursive bool, isSelected func(name string) bool) (map[string][]byte, error) {
	files := map[string][]byte{}
	for _, name := range store.ListFiles(directory, isRecursive) {
		path := filepath.Join(directory, name)
		if isSelected(name) && (isWithinAny(r.currentPaths, path) || !isWithinAny([]string{r.Root}, path)) {
			if data, err := os.ReadFile(path); err == nil { // the build reports a missing file
				files[name] = data
			}
		}
	}
	var names []string
	prefix := directory + string(filepath.Separator)
	start, _ := slices.BinarySearch(r.committed, prefix)
	for _, path := range r.committed[start:] {
		name, hasPrefix := strings.CutPrefix(path, prefix)
		if !hasPrefix {
			break
		}
		if name = filepath.ToSlash(name); (isRecursive || !strings.Contains(name, "/")) && isSelected(name) {
			names = append(names, name)
		}
	}
	return files, r.readBlobs(directory, names, files)
}

// readBlobs adds the committed content of names, which are relative to directory, to files.
func (r *Revision) readBlobs(directory string, names []string, files map[string][]byte) error {
	if names == nil {
		return nil
	}
	var requests strings.Builder
	for _, name := range names {
		fmt.Fprintf(&requests, "%s:%s\n", r.Commit, GetRelativeName(r.Root, filepath.Join(directory, name)))
	}
	output, err := runCommandWithInput(r.Root, requests.String(), "cat-file", "--batch=%(objecttype) %(objectsize)", "--follow-symlinks")
	if err != nil {
		return err
	}
	for _, name := range names {
		header, rest, _ := strings.Cut(output, "\n")
		kind, sizeText, _ := strings.Cut(header, " ")
		size, err := strconv.Atoi(sizeText)
		if err != nil {
			return fmt.Errorf("git cat-file: %s", header)
		}
		if kind == "blob" { // not a link to a directory, or out of the repository
			files[name] = []byte(rest[:size])
		}
		output = rest[size+1:]
	}
	return nil
}
