package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
)

const (
	privateInput = "a private input, of some length"

	failingDay = `package day01

import (
	"errors"

	"aoc/runner"
)

func init() { runner.Register(2020, 1, runner.TryPart1(runMode)) }

func runMode(mode string) (int, error) {
	runner.Draw(len(mode), 0, '#')
	runner.Step("drawn " + mode)
	switch mode {
	case "panic":
		panic("lost")
	case "refuse":
		return 0, errors.New("not today")
	case "hang":
		for {
		}
	}
	return runner.Param("unit", 1000) * len(mode), nil
}
`
)

func TestExportedPageRunsSolver(t *testing.T) {
	t.Parallel()
	dir := newWorkspace(t, map[string]string{
		"aoc.yaml":                     "days: {2020/01: {cases: {example: {params: {unit: 11}}}}}",
		"days/2020/01/day.go":          failingDay,
		"fixtures/2020/01/example.txt": "abc",
		"fixtures/2020/01/input.txt":   privateInput,
	})
	if output, err := newCommand(t, dir, "sim", "2020", "1", "--out", "day.html").CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	path := filepath.Join(dir, "day.html")
	page, _ := os.ReadFile(path)
	if len(page) > 2_000_000 || strings.Contains(string(page), privateInput) || strings.Contains(string(page), dir) {
		t.Errorf("the page of %d bytes is too large, or contains the input or its directory", len(page))
	}

	p := startBrowser(t, "about:blank")
	p.runAction(chromedp.Navigate("file://" + filepath.ToSlash(path)))
	p.waitForText("result", "Answer to part 1: 33")
	p.pasteText("body", "seventy\r\n")
	p.waitForText("answer", "7000")

	p.pasteText("textarea", "panic")
	p.waitForText("problem", "lost")
	p.waitForText("problem", "days/2020/01/day.go:16")
	p.pasteText("textarea", "refuse")
	p.waitForText("problem", "not today")

	p.pasteText("textarea", "hang")
	p.waitForText("caption", "drawn hang") // an earlier Stop would end the run before its first step
	p.waitForCondition("!running.hidden")
	p.click("#stop")
	p.waitForText("problem", "stopped")
	p.waitForText("caption", "drawn hang")
	p.pasteText("textarea", "ab")
	p.waitForText("answer", "2000")
}
