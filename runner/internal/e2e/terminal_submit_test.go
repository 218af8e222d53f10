//go:build linux

package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestSubmitAsksIfAnExampleDiffers(t *testing.T) {
	t.Parallel()
	dir := newWorkspace(t, map[string]string{
		"aoc.yaml":                   "days: {2020/01: {cases: {example: {text: x, guess: {part1: 9}}}}}",
		"fixtures/2020/01/input.txt": mockInput,
		"days/2020/01/day.go":        `package day; import "aoc/runner"; func init() { runner.Register(2020, 1, runner.Part1(func(string) int { return 57 })) }`,
	})
	site, server := newMockSite(dir)
	defer server.Close()
	env := []string{"AOC_URL=" + server.URL, "AOC_SESSION=" + validToken, "CLOCK=" + string(site.clock)}
	for _, step := range [][2]string{{"\r", "not sent"}, {"d\r", "57 is right"}} {
		runInTerminal(t, dir, env, []string{"submit"}, func(s *terminal) {
			s.expect("", "≠ differs", "Submit 57 anyway?")
			s.expect(step[0], step[1])
		})
	}
	if config, _ := os.ReadFile(filepath.Join(dir, "aoc.yaml")); !strings.Contains(string(config), "part1: dismissed") {
		t.Errorf("the guess is not dismissed in\n%s", config)
	}
}
