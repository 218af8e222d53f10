package scaffold

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/mod/module"

	"aoc/runner/internal/build"
	"aoc/runner/internal/store"
)

// addRunner creates or updates go.mod and runner/, and returns the changed paths relative to root.
func addRunner(ctx context.Context, root string, source fs.FS) (written []string, err error) {
	prefix, goMod, err := planModule(ctx, root)
	if err != nil {
		return nil, err
	}
	code, err := loadRunnerFiles(source, prefix)
	if err != nil {
		return nil, err
	}
	oldNames, err := listGeneratedFiles(root, code)
	if err != nil {
		return nil, err
	}
	for _, dir := range []string{"days", "fixtures"} {
		if err := store.MakeDirectory(filepath.Join(root, dir), store.Public); err != nil {
			return nil, err
		}
	}
	if goMod != nil {
		if _, err := store.Create(filepath.Join(root, "go.mod"), goMod); err != nil {
			return nil, err
		}
		written = append(written, "go.mod")
	}
	changed, err := writeRunner(root, code, oldNames)
	if changed {
		written = append(written, "runner/")
	}
	return written, err
}

// formatOldGoFile returns the only file of a package that a Go older than build.MinGo
// compiles. Its compile error names the required version.
func formatOldGoFile(packageName string) []byte {
	return fmt.Appendf(nil, "%s\n\n//go:build !go%s\n\npackage %s\n\nvar _ = this_workspace_needs_Go_%s_or_later\n",
		build.GeneratedHeader, build.MinGoVersion, packageName, strings.ReplaceAll(build.MinGoVersion, ".", "_"))
}

// loadRunnerFiles returns the files of a workspace's runner/ by path, with imports under prefix.
func loadRunnerFiles(source fs.FS, prefix string) (map[string][]byte, error) {
	files := map[string][]byte{}
	for _, name := range listRunnerFiles(source) {
		// The other internal packages are needed only by a day's WebAssembly module.
		if strings.HasPrefix(name, "runner/internal/") && !strings.HasPrefix(name, "runner/internal/wire/") {
			continue
		}
		code, err := fs.ReadFile(source, name)
		if err != nil {
			return nil, err
		}
		files[name] = build.RelocateSource(code, prefix)

		// Each package has the name of its directory.
		dir := path.Dir(name)
		files[dir+"/oldgo.go"] = formatOldGoFile(path.Base(dir))
	}
	return files, nil
}

// listRunnerFiles returns the non-test Go files under runner/ in tree.
func listRunnerFiles(tree fs.FS) (names []string) {
	_ = fs.WalkDir(tree, "runner", func(name string, _ fs.DirEntry, err error) error {
		if err == nil && strings.HasSuffix(name, ".go") && !strings.HasSuffix(name, "_test.go") {
			names = append(names, name)
		}
		return nil // an unreadable path fails later, when it is written
	})
	return names
}

// hasRunner reports whether root contains any version of aoc's runner package.
func hasRunner(root string) bool {
	tree := os.DirFS(root)
	if _, err := fs.Stat(tree, "runner/internal/wire"); err == nil {
		return true
	}
	return slices.ContainsFunc(listRunnerFiles(tree), func(name string) bool { return isGenerated(tree, name) })
}

func isGenerated(tree fs.FS, name string) bool {
	data, _ := fs.ReadFile(tree, name)
	return bytes.HasPrefix(data, []byte(build.GeneratedHeader))
}

// listGeneratedFiles returns the files under runner/ that aoc init wrote. It fails if
// runner/ contains only the user's files, or one of them has a path in newFiles.
func listGeneratedFiles(root string, newFiles map[string][]byte) (generated []string, err error) {
	tree := os.DirFS(root)
	names := listRunnerFiles(tree)
	generated = slices.DeleteFunc(slices.Clone(names), func(name string) bool { return !isGenerated(tree, name) })
	for _, name := range names {
		if !slices.Contains(generated, name) && (newFiles[name] != nil || len(generated) == 0) {
			return nil, fmt.Errorf("%s was not written by aoc init, and runner/ is reserved for the runner package: move it, or choose another directory", name)
		}
	}
	return generated, nil
}

// writeRunner writes the files that differ, and removes the oldNames that are not in files.
func writeRunner(root string, files map[string][]byte, oldNames []string) (changed bool, err error) {
	for name, code := range files {
		file := filepath.Join(root, name)
		if old, _ := store.Read(file); bytes.Equal(old, code) {
			continue
		}
		if err := store.Write(file, code, store.Public); err != nil {
			return changed, err
		}
		changed = true
	}
	for _, name := range oldNames {
		if files[name] == nil {
			changed, err = true, errors.Join(err, store.Remove(filepath.Join(root, name)))
		}
	}
	return changed, err
}

// planModule returns the import path of root and, if root is in no module, the content of a new go.mod.
func planModule(ctx context.Context, root string) (prefix string, goMod []byte, err error) {
	prefix, err = build.ReadImportPath(root)
	if errors.Is(err, build.ErrNoModule) {
		if _, err := os.Stat(filepath.Join(root, "go.work")); err == nil {
			return "", nil, fmt.Errorf("registered days need a module in %s, and its go.work has none there: run go mod init %s and go work use . first", root, build.SourceModule)
		}
		goMod, err = formatGoMod(ctx, root)
		return build.SourceModule, goMod, err
	}
	if err != nil {
		return "", nil, err
	}
	if reason := findImportRestriction(prefix); reason != "" {
		return "", nil, fmt.Errorf("no day could be built in %s, whose import path is %q: %s\n"+
			"choose another directory, or make this one a separate module with go mod init %s", root, prefix, reason, build.SourceModule)
	}
	return prefix, nil, nil
}

// findImportRestriction returns why a worker, which is built outside the module, cannot
// import the packages under prefix, or "" if it can.
func findImportRestriction(prefix string) string {
	if invalid, ok := errors.AsType[*module.InvalidPathError](module.CheckImportPath(path.Join(prefix, "runner"))); ok {
		return fmt.Sprintf("the import path is invalid (%v)", invalid.Err)
	}
	switch segments := strings.Split(prefix, "/"); {
	case slices.Contains(segments, "internal"):
		return "Go restricts imports from a directory named internal"
	case slices.Contains(segments, "vendor"):
		return "Go reserves a directory named vendor for vendored modules"
	}
	return ""
}

// formatGoMod returns a go.mod whose go directive is patch release 0 of the installed
// Go, so that the workspace also builds with older patch releases.
func formatGoMod(ctx context.Context, root string) ([]byte, error) {
	// root may not exist yet, so the go command runs in its nearest existing ancestor.
	for !store.IsDirectory(root) && root != filepath.Dir(root) {
		root = filepath.Dir(root)
	}
	version := build.ReadGoVersion(ctx, root)
	if version == "" {
		return nil, errors.New("a workspace needs Go (https://go.dev/dl), and go version failed")
	}
	if err := build.CheckGoVersion(version); err != nil {
		return nil, err
	}
	if numbers := strings.Split(version, "."); len(numbers) == 3 {
		version = numbers[0] + "." + numbers[1] + ".0"
	}
	return fmt.Appendf(nil, "module %s\n\ngo %s\n", build.SourceModule, version), nil
}
