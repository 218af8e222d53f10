package scaffold

import (
	"go/build"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"
)

func TestRunnerNamesRequiredGoVersion(t *testing.T) {
	root := t.TempDir()
	source := fstest.MapFS{"runner/a.go": {Data: []byte("package runner")}, "runner/profile/a.go": {Data: []byte("package profile")}}
	if _, err := addRunner(t.Context(), root, source); err != nil {
		t.Fatal(err)
	}
	old := build.Default
	old.ReleaseTags = old.ReleaseTags[:22]
	for _, dir := range []string{"runner", "runner/profile"} {
		p, err := old.ImportDir(filepath.Join(root, dir), 0)
		if err != nil {
			t.Fatal(err)
		}
		if code, _ := os.ReadFile(filepath.Join(p.Dir, p.GoFiles[0])); !strings.Contains(string(code), "needs_Go_1_23") {
			t.Errorf("Go 1.22 compiles %v in %s", p.GoFiles, dir)
		}
	}
}
