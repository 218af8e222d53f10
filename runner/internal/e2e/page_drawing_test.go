package e2e

import (
	"testing"

	"github.com/chromedp/chromedp/kb"
)

const heatDay = `package day01

import "aoc/runner"

func init() {
	runner.Register(2020, 1, runner.Part1(func(string) int {
		runner.Legend(5, "five", "#ff0000")
		runner.Draw(-1, 7, 5)
		runner.Heat(0, 7, 42)
		runner.Heat(1, 7, -5_000_000_000)
		runner.Text(0, 7, "<b>soon gone")
		runner.Step("🎄 100%%")
		runner.Clear()
		runner.Heat(0, 7, 43)
		runner.Step("🎅 100%")
		return 1
	}))
}
`

func TestPageShowsValuesAndTexts(t *testing.T) {
	t.Parallel()
	dir := newWorkspace(t, map[string]string{"days/2020/01/day.go": heatDay, "fixtures/2020/01/example.txt": "x"})
	p := startBrowser(t, startServer(t, dir))
	p.waitForText("legend", "fiveoutside the scale4243")
	p.eval(`const original = CanvasRenderingContext2D.prototype.fillText;
		CanvasRenderingContext2D.prototype.fillText = function (text, ...rest) { written.add(text); original.call(this, text, ...rest) };
		window.written = new Set();
		const box = picture.getBoundingClientRect();
		picture.dispatchEvent(new PointerEvent("pointermove", {clientX: box.x + box.width / 2, clientY: box.y + box.height / 2}))`)

	p.pressKeys(kb.End)
	p.waitForText("caption", "🎅 100%")
	p.waitForText("pointer", "x 0, y 7 · 43")
	p.eval("written.clear()")
	p.pressKeys(kb.Home)
	p.waitForText("pointer", "x 0, y 7 · 42")
	if got := p.eval("caption.textContent + [...written]"); got != "🎄 100%5,42,<b>soon gone" {
		t.Errorf("the caption and the texts on the canvas are %q", got)
	}
}
