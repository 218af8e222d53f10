package e2e

import (
	"bytes"
	"image/gif"
	"net/url"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

// These scenarios are run by TestPage.

const (
	selectedCase = `document.getElementById("case").selectedOptions[0].text`
	typedPath    = `document.querySelector(".box:last-child textarea").value`
	smallCave    = "501,2 -> 499,2"
)

func testDraftPersistence(p tab) {
	p.openSimulator(p.TempDir(), "2022", "14")
	p.waitForText("answer", "24")
	p.pressKeys("2")
	p.replaceText(smallCave)
	expectDraftRestored := func() {
		p.Helper()
		p.waitForText("answer", "12")
		p.waitForText("position", "step 5 of")
		p.waitForCondition(selectedCase + ` === "example, edited" && part2.checked && ` + typedPath + ` === "` + smallCave + `"`)
	}
	p.waitForText("answer", "12")
	p.pauseAtStep(5)

	p.reload()
	expectDraftRestored()

	p.selectOption("case", "sample")
	p.waitForText("answer", "30601")
	p.selectOption("case", "example")
	expectDraftRestored()

	p.eval("reset.click()")
	p.waitForText("answer", "93")
	p.undo()
	expectDraftRestored()

	p.pasteText("textarea", "500,3 -> 500,4")
	p.waitForCondition(selectedCase + ` === "pasted input"`)
	p.undo()
	expectDraftRestored()
}

func testReloadWithoutStorage(p tab) {
	const refuse = `Object.defineProperty(window, "sessionStorage", {get() { throw new DOMException("refused", "SecurityError") }})`
	_, err := chromedp.Call(p.ctx, page.AddScriptToEvaluateOnNewDocument, page.AddScriptToEvaluateOnNewDocumentParams{Source: refuse})
	if err != nil {
		p.Fatal(err)
	}
	p.openSimulator(p.TempDir(), "2022", "14", "--part", "2")
	p.waitForText("answer", "93")
	p.replaceText(smallCave)
	p.waitForText("answer", "12")
	p.pauseAtStep(5)
	p.reload()
	p.waitForText("answer", "12")
	p.waitForText("position", "step 5 of")
}

func testServerRestart(p tab) {
	dir := p.TempDir()
	address, stop := startStoppableServer(p.T, dir, "2022", "14", "--part", "2")
	p.runAction(chromedp.Navigate(address))
	p.waitForText("answer", "93")
	p.replaceText(smallCave)
	p.waitForText("answer", "12")
	p.pauseAtStep(5)

	stop()
	p.waitForText("problem", "aoc sim has stopped")
	p.click(`button[value=".png"]`)
	p.waitForText("problem", "Nothing was saved")

	parsed, _ := url.Parse(address)
	startServer(p.T, dir, "2022", "14", "--port", parsed.Port())
	p.waitForCondition(`problem.hidden && answer.textContent === "12"`)
	p.waitForText("position", "step 5 of")
}

func TestServerURLDependsOnUserAndDay(t *testing.T) {
	t.Parallel()
	home := t.TempDir()
	first, stop := startStoppableServer(t, home, "2022", "14")
	stop()
	parsed, _ := url.Parse(first)
	for _, other := range [][2]string{{home, "22"}, {t.TempDir(), "14"}} {
		address, stop := startStoppableServer(t, other[0], "2022", other[1], "--port", parsed.Port())
		stop()
		if address == first {
			t.Errorf("day %s in %s has the same address", other[1], other[0])
		}
	}
}

func testPlaybackResetOnNewInput(p tab) {
	p.openSimulator(p.TempDir(), "2022", "14", "--part", "2")
	p.waitForText("answer", "93")
	p.pressKeys(kb.End + strings.Repeat(kb.ArrowDown, 10))
	p.waitForCondition(`rate.textContent === "1 steps/s"`)

	// A blank line does not create a second box, which a later paste would leave unchanged.
	p.pasteText("body", "400,60 -> 401,60\n\n"+smallCave)
	p.waitForCondition(selectedCase + ` === "pasted input" && document.querySelectorAll("textarea").length === 1`)
	p.pasteText("textarea", "400,60 -> 401,60")
	p.waitForText("answer", "3844")
	p.waitForCondition(`play.ariaPressed === "true" && scrub.valueAsNumber < scrub.max / 2`)
	p.waitForCondition(`scrub.max / parseInt(rate.textContent.replace(",", "")) < 45`)
}

func testErrorNavigation(p tab) {
	p.openSimulator(p.TempDir(), "2022", "14")
	p.waitForText("answer", "24")
	lines := strings.Repeat(strings.Repeat(smallCave+" -> ", 9)+smallCave+"\n", 150)
	p.pasteText("textarea", lines)
	p.waitForCondition(`answer.textContent !== "" && document.querySelector(".box pre").textContent.endsWith("\n149\n150\n")`)
	p.waitForCondition(`const box = document.querySelector("textarea"); box.scrollLeft === 0 && box.scrollTop === 0`)

	p.pasteText("textarea", lines+"oops\n"+lines)
	p.waitForText("to-error", "Go to line 151")
	p.waitForCondition(`const mark = document.querySelector(".box mark"), at = mark.getBoundingClientRect();
		mark.textContent === "151\n" && document.elementFromPoint(at.x + 2, at.y + 2) === mark`)
	p.waitForCondition(`const box = document.activeElement; box.value.slice(box.selectionStart).startsWith("oops")`)
	p.pressKeys(kb.Escape)
	p.waitForCondition("document.activeElement === document.body")
}

func testExportOptions(p tab) {
	p.openSimulator(p.TempDir(), "2022", "14", "--case", "sample")
	p.selectOption("size", "1200")
	p.selectOption("frames", "50")
	_, file := p.downloadFile("2022-14-part1-sample.gif")
	animation, err := gif.DecodeAll(bytes.NewReader(file))
	if err != nil {
		p.Fatal(err)
	}
	frames, size := len(animation.Image), max(animation.Config.Width, animation.Config.Height)
	if frames != 50 || size < 1000 || size > 1200 {
		p.Errorf("the GIF has %d frames of %d pixels", frames, size)
	}
}

// endlessDay hangs on the input "x". Its main solution draws only in part 1.
const endlessDay = `package day01

import (
	"time"

	"aoc/runner"
)

func spin(input string) int {
	for i := 0; input == "x"; i++ {
		runner.ReportProgress(i, 1_000_000)
		time.Sleep(time.Millisecond) // the hot line
	}
	return 5
}

func draw(input string) int {
	runner.Draw(0, 0, '#')
	runner.Step("drawn")
	return spin(input)
}

func init() {
	runner.Register(2020, 1, runner.Part1(draw), runner.Part2(spin), runner.Variant("other", runner.Part2(draw)))
}
`

func (p tab) openEndlessDay() {
	p.openSimulator(newWorkspace(p.T, map[string]string{"days/2020/01/day.go": endlessDay, "fixtures/2020/01/example.txt": "x"}))
}

func testStopAndProgress(p tab) {
	p.openEndlessDay()
	p.waitForCondition(`/^░+ 0% · .+\/s · .+ left$/.test(progress.textContent)`)
	p.click("#stop")
	p.waitForText("problem", "days/2020/01/day.go:20")
	p.waitForText("caption", "drawn")
	p.waitForCondition("running.hidden && !again.hidden && downloads.disabled")

	// The variant that draws part 2 does not start after the main solution is stopped.
	p.pressKeys("2")
	p.waitForCondition(`!running.hidden && progress.textContent !== ""`)
	p.click("#stop")
	p.waitForText("problem", "days/2020/01/day.go:1")
	p.waitForCondition(`caption.textContent === "" && !document.getElementById("status").textContent.includes("other")`)
}

// Browser windows share a connection pool, so seven listeners and runs in one window simulate seven windows.
func testManyConnections(p tab) {
	p.openEndlessDay()
	p.waitForText("caption", "drawn")
	p.eval(`window.lists = 0; window.runs = new Set(); import("aoc/server.js").then(({serverTransport}) => {
		const {signal} = new AbortController();
		for (let i = 0; i < 7; i++) {
			serverTransport.listen(() => lists++, () => {});
			serverTransport.run({case: "example", part: 1, variant: ""}, {signal, stopSignal: signal, onSnapshot() {}, onProgress: () => runs.add(i)});
		}
	})`)
	p.waitForCondition("lists === 7 && runs.size === 7")
	p.replaceText("y")
	p.waitForText("answer", "5")
}

func testPanningAndSmallViewport(p tab) {
	p.openSimulator(p.TempDir(), "2022", "22", "--part", "2")
	p.waitForText("answer", "5031")
	p.pauseAtStep(5)
	p.eval("window.before = picture.toDataURL()")
	p.pressKeys("ds")
	p.waitForCondition("picture.toDataURL() !== before")
	p.pressKeys("aw")
	p.waitForCondition("picture.toDataURL() === before")

	p.runAction(chromedp.EmulateViewport(667, 375))
	p.waitForCondition(`[...document.querySelectorAll("header > *, #picture, footer button, footer input")]
		.map((element) => element.getBoundingClientRect()).every((at) => at.right <= 667 && at.bottom <= 375)`)
}
