//go:build linux

package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// With --poll the watcher detects the save late, so only the snapshot check of the w key can refuse the stale answer.
func TestWatchRecordsOnlyCurrentAnswers(t *testing.T) {
	t.Parallel()
	dir := newWorkspace(t, map[string]string{
		"fixtures/2020/01/input.txt": "real",
		"unseen":                     "old",
		"days/2020/01/day.go": `package day
import ("os"; "aoc/runner")
func init() {
	runner.Register(2020, 1, runner.Part1(func(string) string {
		os.WriteFile("out.txt", []byte("same"), 0o644)
		answer, _ := os.ReadFile("../../../unseen")
		return string(answer)
	}))
}`,
		"days/2020/01/out.txt": "same",
	})
	save := newFileWriter(t, dir)
	runInTerminal(t, dir, nil, []string{"watch", "--poll"}, func(s *terminal) {
		s.expect("", "old", "watching")
		s.expect("w", "record these?")
		save("unseen", "recent")
		s.expect("\r", "the files have changed", "recent")
		s.expect("s", "submit recent")
		s.expect("n", "not sent")
		s.expect("w", "record these?")
		s.expect("\r", "recorded 1 answer")
		s.expect("q")
	})
	if stored, _ := os.ReadFile(filepath.Join(dir, "aoc.yaml")); !strings.Contains(string(stored), "part1: recent") {
		t.Errorf("aoc.yaml contains\n%s", stored)
	}
}
