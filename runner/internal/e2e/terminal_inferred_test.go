//go:build linux

package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// createInferredArchive returns a workspace whose one day prints both answers in sentences.
func createInferredArchive(t *testing.T) string {
	directory := newStableDir(t)
	for name, text := range map[string]string{
		"go.mod":            "module archive\ngo 1.23\n",
		"aoc.yaml":          "programs: [{path: \"{year}/{dd}\"}]\n",
		"2020/01/input.txt": "abc\n",
		"2020/01/main.go":   `package main; import ("fmt"; "os"); func main() { b, _ := os.ReadFile("input.txt"); fmt.Printf("Loaded %d bytes\nSum: 24\n", len(b)) }`,
	} {
		if err := writeFile(filepath.Join(directory, name), text); err != nil {
			t.Fatal(err)
		}
	}
	return directory
}

func TestRecordAsksOnceForInferredAnswers(t *testing.T) {
	t.Parallel()
	directory := createInferredArchive(t)
	status := runInTerminal(t, directory, nil, []string{"record", "--all"}, func(s *terminal) {
		s.expect("", `1  2020/01 input part 1: 4  inferred from "Loaded 4 bytes"`, `2  2020/01 input part 2: 24`, "Record them?")
		s.expect("y 1\r", "Record them?")
		s.expect("y except 1\r", "recorded 1 answer")
	})
	if config, _ := os.ReadFile(filepath.Join(directory, "aoc.yaml")); status != 1 || !strings.Contains(string(config), "{part2: 24,") {
		t.Errorf("got exit status %d and\n%s\nexpected status 1 and only part 2", status, config)
	}
}

func TestWatchKeysShowInferredAnswers(t *testing.T) {
	t.Parallel()
	runInTerminal(t, createInferredArchive(t), nil, []string{"watch"}, func(s *terminal) {
		s.expect("", "24, inferred", "watching")
		s.expect("s", `warning: the answer is inferred from "Loaded 4 bytes"`)
		s.expect("n", "not sent")
		s.expect("w", "[ ]  input  part 1  4", "[ ]  input  part 2  24")
		s.expect(" \r", "recorded 1 answer")
		s.expect("q")
	})
}
