//go:build unix

package workspace

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"aoc/runner/internal/store"
)

// TestWriteFileExcludesFromGit runs each setup script in a new repository, writes a
// private file, and checks what git add -A stages there.
func TestWriteFileExcludesFromGit(t *testing.T) {
	for _, program := range []string{"git", "sh"} {
		if _, err := exec.LookPath(program); err != nil {
			t.Skip(err)
		}
	}
	const trackPlaceholder = "touch ws/input.txt; git add ws/input.txt"
	for name, c := range map[string]struct {
		setup, file, expectedError string
		withoutGit                 bool
	}{
		"no rule":                    {file: "a[1]/input"},
		"rule for the file only":     {setup: "echo input.txt >.gitignore", file: "input.txt"},
		"negation in a subdirectory": {setup: "mkdir ws/a; echo '!input*' >ws/a/.gitignore", file: "a/input.txt"},
		"global rule only":           {setup: "echo 'input*' >rules; git config core.excludesFile \"$PWD/rules\"", file: "input.txt"},
		"linked .gitignore":          {setup: "echo 'input*' >rules; ln -s ../rules ws/.gitignore", file: "a/input.txt"},
		"outside the workspace":      {file: "../beside/input.txt"},
		"linked file":                {setup: "ln -s ../target.txt ws/input.txt", file: "input.txt"},
		"linked directory":           {setup: "mkdir data; ln -s ../data ws/a", file: "a/b/input.txt"},
		"repository created later":   {setup: "rm -rf .git; echo input.txt >ws/.gitignore", file: "input.txt"},
		"tracked":                    {setup: trackPlaceholder, file: "input.txt", expectedError: "rm --cached -- ws/input.txt"},
		"tracked in other case": {
			setup: "touch ws/Input.txt; git add ws; git config core.ignoreCase true", file: "input.txt", expectedError: "rm --cached -- ws/Input.txt",
		},
		"tracked in the repository of a day": {
			setup: "mkdir -p ws/days/2020/01; cd ws/days; git init -q; touch 2020/01/input.txt; git add -A; git -c user.name=a -c user.email=a@a commit -qm a",
			file:  "days/2020/01/input.txt", expectedError: "rm --cached -- 2020/01/input.txt",
		},
		"negation that cannot be overridden": {
			setup: "printf '/input.txt*\\n!input.txt\\n' >ws/.gitignore", file: "input.txt", expectedError: "git does not ignore ws/input.txt",
		},
		"corrupt index":              {setup: "echo x >.git/index", file: "input.txt", expectedError: "cannot check whether git tracks"},
		"git not installed":          {setup: "echo input.txt >.gitignore", file: "input.txt", withoutGit: true},
		"git not installed, linked":  {setup: "echo 'input*' >rules; ln -s ../rules ws/.gitignore", file: "a/input.txt", withoutGit: true},
		"git not installed, tracked": {setup: trackPlaceholder, file: "input.txt", withoutGit: true, expectedError: "rm --cached"},
	} {
		t.Run(name, func(t *testing.T) {
			root := t.TempDir()
			runScript(t, root, "git init -q; mkdir ws; touch ws/aoc.yaml; "+c.setup)
			ws, err := Open(filepath.Join(root, "ws"))
			if err != nil {
				t.Fatal(err)
			}
			searchPath := os.Getenv("PATH")
			if c.withoutGit {
				t.Setenv("PATH", "")
			}
			err = ws.Private.WriteFile(c.file, []byte("SECRET"))
			t.Setenv("PATH", searchPath)
			if (err == nil) != (c.expectedError == "") || err != nil && !strings.Contains(err.Error(), c.expectedError) {
				t.Fatalf("got error %v, expected %q", err, c.expectedError)
			}
			if data, _ := os.ReadFile(ws.Path(c.file)); (string(data) == "SECRET") != (err == nil) {
				t.Errorf("the file contains %q after error %v", data, err)
			}
			if err != nil {
				return
			}
			// A killed write leaves its temporary file behind.
			if err := os.WriteFile(store.NewTemporaryPath(store.ResolveLinks(ws.Path(c.file))), []byte("SECRET"), 0o600); err != nil {
				t.Fatal(err)
			}
			if staged := runScript(t, root, "git init -q; git -c core.excludesFile= add -A; git grep --cached -l SECRET || true"); staged != "" {
				t.Errorf("git add -A stages %s", staged)
			}
		})
	}
}

func runScript(t *testing.T, directory, script string) string {
	t.Helper()
	cmd := exec.Command("sh", "-ec", script)
	cmd.Dir = directory
	output, err := cmd.Output()
	if err != nil {
		t.Fatalf("%s: %v", script, err)
	}
	return string(output)
}
