package e2e

import (
	"fmt"
	"path/filepath"

	"github.com/chromedp/chromedp"
)

// comparedDay is a format whose argument is the first step at which the main solution leaves its row.
const comparedDay = `package day01

import "aoc/runner"

func walk(detour int) func(string) int {
	return func(input string) int {
		for x := range 100 {
			y := 0
			if x >= detour && x < detour+10 || detour < 100 && x == 80 {
				y = -3
			}
			for input == "hang" && x == 90 && detour < 100 {
			}
			runner.Draw(x, y, '#')
			runner.Step("at row %%d", y)
		}
		return detour
	}
}

func init() { runner.Register(2020, 1, runner.Part1(walk(%d)), runner.Variant("straight", runner.Part1(walk(100)))) }
`

// testComparison is run by TestPage.
func testComparison(p tab) {
	const countHighlights = `const canvas = document.getElementById("reference-picture");
		new Uint32Array(canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height).data.buffer).filter((pixel) => pixel === 0xfff25dff).length`
	dir := newWorkspace(p.T, map[string]string{"days/2020/01/day.go": fmt.Sprintf(comparedDay, 20), "fixtures/2020/01/example.txt": "x"})
	p.openSimulator(dir, "--against", "straight")
	p.waitForText("summary", "main and straight first differ at step 20 of 99: caption, cells")
	p.waitForText("position", "step 20 of 99")
	p.waitForText("status", "straight gives 100")
	p.waitForCondition("problem.hidden")
	p.waitForText("reference-caption", "at row 0")
	p.waitForCondition(`caption.querySelector("mark").textContent === "-3"`)
	p.waitForCondition(`caption.offsetLeft === document.getElementById("reference-caption").offsetLeft`)
	p.pressKeys("x")
	p.waitForText("position", "step 80 of")
	p.waitForText("difference", "2 of 2")
	p.waitForCondition(countHighlights + " > 0")
	p.pauseAtStep(19)
	p.waitForCondition(countHighlights + " === 0")

	newFileWriter(p.T, dir)("days/2020/01/day.go", fmt.Sprintf(comparedDay, 35))
	p.waitForText("position", "step 35 of")
	file, _ := p.downloadFile("2020-01-part1-example.html")

	p.replaceText("hang")
	p.waitForText("position", "of 89")
	p.click("#stop")
	p.waitForText("picture-label", "main: no answer")
	p.waitForText("reference-picture-label", "straight: 100")
	p.pressKeys("xx")
	p.waitForText("caption", "(ended)")

	p.runAction(chromedp.Navigate("file://" + filepath.ToSlash(file)))
	p.waitForText("position", "step 35 of")
	p.waitForText("reference-picture-label", "straight: 100")
}
