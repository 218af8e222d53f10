package e2e

import (
	"strings"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

// These scenarios are run by TestPage.

// printingDay prints to stdout and stderr in most steps. Its variant is slow.
const printingDay = `package day01

import (
	"fmt"
	"time"

	"aoc/runner"
)

func walk(string) int {
	for i := range 5000 {
		if i%10 != 9 {
			fmt.Print("out ", i)
			println(" err", i)
		}
		if i%100 == 0 {
			runner.Event(fmt.Sprint("kind ", i%200))
		}
		runner.Draw(i%100, i/100, '#')
		runner.Step("Cell %d", i)
	}
	fmt.Println("finished")
	return 1
}

func walkSlowly(input string) int {
	runner.Draw(-20, -20, 'o')
	time.Sleep(1500 * time.Millisecond)
	return walk(input) + 1
}

func init() { runner.Register(2020, 1, runner.Part1(walk), runner.Variant("slow", runner.Part1(walkSlowly))) }
`

func (p tab) openPrintingDay() {
	p.openSimulator(newWorkspace(p.T, map[string]string{"days/2020/01/day.go": printingDay, "fixtures/2020/01/example.txt": "x"}))
	p.waitForText("answer", "1")
}

func testOutputAndSearch(p tab) {
	const currentOutput = `[...printed.querySelectorAll(".current")].map((row) => row.textContent).join("")`
	p.openPrintingDay()
	p.pressKeys("g3,193" + kb.Enter)
	p.waitForText("caption", "Cell 3193")
	p.waitForCondition(currentOutput + ` === "out 3193 err 3193\n" && !printed.textContent.includes("3194")`)
	p.pauseAtStep(19)
	p.waitForCondition(currentOutput + ` === "" && printed.textContent.endsWith("err 18\n")`)
	p.pressKeys(kb.End)
	p.waitForText("printed", "endfinished")

	p.pressKeys("/" + kb.Backspace + "cell 123" + kb.Enter) // chromedp types a key even after preventDefault
	p.waitForText("matches", "1 of 11")
	p.pressKeys(kb.Enter)
	p.waitForText("caption", "Cell 1230")
	p.click("#previous-match")
	p.waitForText("position", "step 123 of")
	p.eval("search.select()")
	p.pressKeys("err 4321" + kb.Enter)
	p.waitForText("caption", "Cell 4321")
	p.pasteText("#search", "not an input")
	p.waitForCondition(selectedCase + ` === "example"`)

	// A replay has neither the output nor the status.
	_, saved := p.downloadFile("2020-01-part1-example.html")
	if page := string(saved); strings.Contains(page, "out 3193") || strings.Contains(page, "★") || !strings.Contains(page, "Answer to part 1") {
		p.Error("the replay contains the output or the status, or does not label the answer")
	}
}

func testVariantAndViewPersistence(p tab) {
	const hoverCenter = `const at = picture.getBoundingClientRect();
		picture.dispatchEvent(new PointerEvent("pointermove", {clientX: at.x + at.width / 2 + 200, clientY: at.y + at.height / 2 + 5}));`
	p.openPrintingDay()
	p.waitForText("variant", "auto: mainmainslow")
	p.pressKeys(kb.End + "+++dd")
	p.selectOption("event-kind", "kind 100")
	p.eval(hoverCenter)
	p.waitForText("pointer", "#")
	expectedCell := p.eval("pointer.textContent")
	expectViewRestored := func() {
		p.Helper()
		p.waitForText("answer", "2")
		p.eval(hoverCenter)
		p.waitForText("pointer", expectedCell)
		p.waitForCondition(`variant.value === "slow" && document.getElementById("event-kind").value === "kind 100"`)
	}

	// The partial snapshots have other bounds, and no events.
	p.selectOption("variant", "slow")
	expectViewRestored()
	p.reload()
	expectViewRestored()
	p.pressKeys("f")
	p.reload()
	p.waitForCondition(`follow.ariaPressed === "true"`)
}

func testFollowSpeed(p tab) {
	p.openSimulator(p.TempDir(), "2022", "14", "--case", "sample", "--part", "2")
	p.waitForText("answer", "30601")
	p.pauseAtStep(20000)
	p.pressKeys("f ")
	p.waitForCondition(`play.ariaPressed === "true"`)
	p.eval(`window.origins = [];
		const drawImage = CanvasRenderingContext2D.prototype.drawImage;
		CanvasRenderingContext2D.prototype.drawImage = function (image, x, y, ...size) { origins.push([x, y]); drawImage.call(this, image, x, y, ...size) }`)
	p.waitForCondition("origins.length > 40")
	jumps := `origins.slice(1, 40).map(([x, y], i) => Math.hypot(x - origins[i][0], y - origins[i][1]))`
	if p.eval(`const longest = Math.max(...`+jumps+`); longest > 0 && longest <= 40.1`) != "true" {
		p.Errorf("the view moved by these distances in pixels: %s", p.eval(jumps))
	}
}

func testCaptionsAreWhole(p tab) {
	p.openSimulator(p.TempDir(), "2022", "22", "--part", "2")
	p.waitForText("answer", "5031")
	for _, width := range []int64{1280, 390} {
		p.runAction(chromedp.EmulateViewport(width, 720))
		p.pauseAtStep(0)
		height := p.eval("captions.offsetHeight")
		p.eval(`search.value = "over edge"`)
		p.click("#next-match")
		p.waitForText("caption", "over edge")
		p.waitForCondition(`caption.scrollWidth <= caption.clientWidth && caption.getBoundingClientRect().right <= innerWidth && captions.offsetHeight === ` + height)
	}
}
