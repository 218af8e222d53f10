package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestManualMazeRunsAndDraws(t *testing.T) {
	t.Parallel()
	manual, err := os.ReadFile("../../../docs/library.md")
	if err != nil {
		t.Fatal(err)
	}
	getFirstBlock := func(language string) string {
		_, rest, _ := strings.Cut(strings.ReplaceAll(string(manual), "\r", ""), "```"+language+"\n")
		block, _, _ := strings.Cut(rest, "```")
		return block
	}
	code := getFirstBlock("go")
	if lineCount := strings.Count(code, "\n"); lineCount >= 25 {
		t.Errorf("the solver has %d lines", lineCount)
	}
	dir := newWorkspace(t, map[string]string{"days/2020/01/day.go": code, "fixtures/2020/01/input.txt": getFirstBlock("text")})
	expectOutput := func(expected string, args ...string) {
		t.Helper()
		output, _ := newCommand(t, dir, args...).CombinedOutput()
		frame, _ := os.ReadFile(filepath.Join(dir, "frame.txt"))
		if !strings.Contains(string(output)+string(frame), expected) {
			t.Errorf("aoc %v printed\n%s\nand drew\n%s\nexpected %s", args, output, frame, expected)
		}
	}
	expectOutput(`"answer":"14"`, "run", "--json")
	expectOutput("●●●#●●●●\n", "sim", "--out", "frame.txt")

	newFileWriter(t, dir)("days/2020/01/day.go", strings.Replace(code, "paths.Draw()", "runner.Draw(0, 0, 'x')\nrunner.Step(\"own\")", 1))
	expectOutput("x\n", "sim", "--out", "frame.txt")
	if frame, _ := os.ReadFile(filepath.Join(dir, "frame.txt")); strings.ContainsAny(string(frame), "●#") {
		t.Errorf("a search without Draw drew\n%s", frame)
	}

	if err := os.RemoveAll(filepath.Join(dir, "runner/search")); err != nil {
		t.Fatal(err)
	}
	expectOutput("run aoc init to refresh it", "run")
}
