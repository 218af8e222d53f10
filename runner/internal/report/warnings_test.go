package report

import (
	"os"
	"path/filepath"
	"testing"

	"aoc/runner/internal/puzzle"
	"aoc/runner/internal/workspace"
)

// captureOutput calls write with a new console, and returns its stdout and stderr, interleaved.
func captureOutput(t *testing.T, write func(*Console)) string {
	t.Helper()
	file, err := os.Create(filepath.Join(t.TempDir(), "output"))
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	write(NewConsole(file, file, func(err error) { t.Error(err) }))
	output, err := os.ReadFile(file.Name())
	if err != nil {
		t.Fatal(err)
	}
	return string(output)
}

func newWarning(year, day int, message string) workspace.Warning {
	return workspace.Warning{Date: puzzle.Date{Year: year, Day: day}, Message: message}
}

func TestWarningLogMergesByDate(t *testing.T) {
	for name, test := range map[string]struct {
		warnings []workspace.Warning
		expected string
	}{
		"own year and day": {
			[]workspace.Warning{newWarning(2020, 7, "2020/day7"), newWarning(2021, 10, "2021/day10")},
			"warning: 2020/day7 (also for 2021/10)\n",
		},
		"other number": {
			[]workspace.Warning{newWarning(2020, 1, "input3"), newWarning(2020, 2, "input4")},
			"warning: input3\nwarning: input4\n",
		},
		"duplicate": {
			[]workspace.Warning{newWarning(2020, 1, "a"), newWarning(2020, 1, "a")},
			"warning: a\n",
		},
		"date only in the message": {
			[]workspace.Warning{{Message: "2020/01"}, {Message: "2020/02"}},
			"warning: 2020/01\nwarning: 2020/02\n",
		},
		"sorted ranges": {
			[]workspace.Warning{
				newWarning(2020, 1, "a"), newWarning(2022, 1, "a"), newWarning(2021, 12, "a"),
				newWarning(2021, 4, "a"), newWarning(2021, 3, "a"), newWarning(2021, 4, "a"),
			},
			"warning: a (also for 2021/03-04, 12, 2022/01)\n",
		},
	} {
		if got := captureOutput(t, func(c *Console) { c.Warnings.Add(test.warnings...) }); got != test.expected {
			t.Errorf("%s: got %q, expected %q", name, got, test.expected)
		}
	}
}

func TestWarningLogBuffersOnlyDatedWarnings(t *testing.T) {
	got := captureOutput(t, func(c *Console) {
		c.Warnings.StartBuffering()
		c.Warnings.Add(newWarning(2020, 1, "dated"), workspace.Warning{Message: "undated"})
		c.Printf("result")
		c.Warnings.Add(newWarning(2020, 2, "dated"))
		c.Warnings.Flush()
	})
	if expected := "warning: undated\nresult\nwarning: dated (also for 2020/02)\n"; got != expected {
		t.Errorf("got %q, expected %q", got, expected)
	}
}
