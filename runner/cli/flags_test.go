package cli

import (
	"slices"
	"strings"
	"testing"
)

func TestReorderArgs(t *testing.T) {
	for commandLine, expected := range map[string]string{
		"run 2022 14 --part 1":       "run --part=1 -- 2022 14",
		"run -p 1 2022 --json 14":    "run -p=1 --json -- 2022 14",
		"run --input - -5":           "run --input=- -- -5",
		"run --param a=--help 2022":  "run --param=a=--help -- 2022",
		"run 1 --json -- --part":     "run --json -- 1 --part",
		"run 2022 --part 1 -h --odd": "run --help",
		"help run":                   "run --help",
		"help":                       "--help",
	} {
		got, err := reorderArgs(strings.Fields("aoc "+commandLine), flattenGroups(new(app).listCommandGroups()))
		if err != nil || strings.Join(got[1:], " ") != expected {
			t.Errorf("%s: got %q, %v, expected %q", commandLine, got, err, expected)
		}
	}
}

func FuzzReorder(f *testing.F) {
	f.Add("run 2022 14 --part 1 -- -x")
	f.Add("help  - --")
	f.Add("verify --jobs= ---json")
	commands := flattenGroups(new(app).listCommandGroups())
	f.Fuzz(func(t *testing.T, commandLine string) {
		once, err := reorderArgs(strings.Split("aoc "+commandLine, " "), commands)
		if err != nil || strings.HasPrefix(commandLine, "help") {
			return
		}
		if twice, err := reorderArgs(once, commands); err != nil || !slices.Equal(once, twice) {
			t.Fatalf("not idempotent: got %q, then %q, %v", once, twice, err)
		}
	})
}
