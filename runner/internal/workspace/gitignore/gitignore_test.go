package gitignore

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"aoc/runner/internal/workspace"
)

func TestAddStandaloneInputs(t *testing.T) {
	for _, c := range []struct{ old, name, added string }{
		{"", "2022/07/input.txt", "/[0-9][0-9][0-9][0-9]/[0-9][0-9]/input.txt*\n"},
		{"*.go", "a[b]/input", `/a\[b]/input` + "\n"},
		{"*.txt*\n!/2022/**\n", "2022/07/input.txt", "/input.txt*\n"},
		{"input.txt/\r\n", "07/input.txt", "/[0-9][0-9]/input.txt*\r\n"},
		{"input*.txt", "2022/07/input.txt", "/input.txt*\n"},
		{"input*", "2022/07/input.txt", ""},
		{"inputs/\n", "2022/inputs/7", ""},
		{"/[0-9]*/**/input.txt*\n", "2022/07/input.txt", ""},
		{"", "../outside.txt", ""},
	} {
		root := t.TempDir()
		file := filepath.Join(root, ".gitignore")
		if err := os.WriteFile(file, []byte(c.old), 0o666); err != nil {
			t.Fatal(err)
		}
		if _, err := AddStandaloneInputs(root, []string{c.name}); err != nil {
			t.Fatal(err)
		}
		text, _ := os.ReadFile(file)
		added, kept := strings.CutPrefix(string(text), c.old)
		if !kept || !strings.Contains(added, c.added) || c.added == "" && added != "" {
			t.Errorf("adding %s to %q: got %q", c.name, c.old, text)
		}
	}
}

// TestUpdateRecognizesReleasedRules checks that no line written by a release is added again.
func TestUpdateRecognizesReleasedRules(t *testing.T) {
	released, err := os.ReadFile("testdata/released.gitignore")
	if err != nil {
		t.Fatal(err)
	}
	ws := workspace.NewEmpty(t.TempDir())
	ws.InputsDirectory = "private"
	if err := os.WriteFile(ws.Path(".gitignore"), released, 0o666); err != nil {
		t.Fatal(err)
	}
	if changed, err := Update(ws); changed || err != nil {
		t.Errorf("Update() = %v, %v, expected no change", changed, err)
	}
	// New patterns reuse the existing headings.
	ws.InputsDirectory = "other"
	_, updateErr := Update(ws)
	_, addErr := AddStandaloneInputs(ws.Root, []string{"data/07.in"})
	text, readErr := os.ReadFile(ws.Path(".gitignore"))
	if err := errors.Join(updateErr, addErr, readErr); err != nil {
		t.Fatal(err)
	}
	const expected = "/other/[0-9][0-9][0-9][0-9]/\n/data/[0-9][0-9].in*\n"
	if added := strings.TrimPrefix(string(text), string(released)); added != expected {
		t.Errorf("added %q, expected %q", added, expected)
	}
}
