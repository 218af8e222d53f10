package e2e

import (
	"fmt"
	"strings"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

// These scenarios are run by TestPage.

// pasteAtCaret pastes text at the end of the first box, and reports whether that replaced the input.
func (p tab) pasteAtCaret(text string) bool {
	return p.eval(fmt.Sprintf(`const box = document.querySelector("textarea"), clipboardData = new DataTransfer();
		box.focus(); box.setSelectionRange(box.value.length, box.value.length); clipboardData.setData("text", %q);
		!box.dispatchEvent(new ClipboardEvent("paste", {clipboardData, bubbles: true, cancelable: true}))`, text)) == "true"
}

func testPasteReplacesUneditedCase(p tab) {
	p.openSimulator(p.TempDir(), "2022", "14")
	p.waitForText("answer", "24")
	for _, fragment := range []string{" -> 490,9", "496,6\n503,4"} {
		if p.pasteAtCaret(fragment) {
			p.Errorf("the fragment %q replaced the input", fragment)
		}
	}
	for _, input := range []string{smallCave + "\n" + smallCave + "\n", "500,5 -> 500,6\n" + smallCave} {
		if !p.pasteAtCaret(input) {
			p.Errorf("%q did not replace the input", input)
		}
		p.waitForCondition(fmt.Sprintf("%s === %q", typedPath, strings.TrimSpace(input)))
	}

	p.eval(`navigator.clipboard.readText = async () => "` + smallCave + `\r\n"`)
	p.click("#paste")
	p.waitForCondition(typedPath + ` === "` + smallCave + `"`)
	p.eval(`navigator.clipboard.readText = () => Promise.reject(new Error("denied"))`)
	p.click("#paste")
	p.waitForCondition(`document.activeElement.matches("textarea:placeholder-shown")`)
}

func testUndoResetAfterReload(p tab) {
	p.openSimulator(p.TempDir(), "2022", "14", "--part", "2")
	p.waitForText("answer", "93")
	p.waitForCondition("undo.hidden")
	p.pasteText("body", smallCave)
	p.waitForText("answer", "12")
	p.click("#reset")
	p.reload()
	p.waitForText("answer", "93")
	p.waitForCondition("!undo.hidden")
	p.click("#undo")
	p.waitForText("answer", "12")
	p.waitForCondition("!undo.hidden && !reset.hidden && paste.getBoundingClientRect().right <= blocks.getBoundingClientRect().right")
}

func testTypingMissingTile(p tab) {
	p.openSimulator(p.TempDir(), "2022", "22", "--part", "2")
	p.waitForText("answer", "5031")
	p.eval(`const box = document.querySelector("textarea"), end = box.value.indexOf("\n", 20); box.focus(); box.setSelectionRange(end, end)`)
	p.pressKeys(kb.Backspace + kb.Escape)
	p.waitForText("to-error", "Go to line 2")
	p.click("#to-error")
	p.pressKeys(".")
	p.waitForText("answer", "5031")
	p.waitForCondition(selectedCase + ` === "example" && reset.hidden`)
}

func testPhoneLayout(p tab) {
	const isVisible = `const isVisible = (element, margin = 0) => {
		const at = element.getBoundingClientRect();
		return at.height > 0 && at.top >= 0 && at.top + (margin || at.height) <= innerHeight && at.right <= innerWidth
	};`
	p.runAction(chromedp.EmulateViewport(390, 720))
	p.openSimulator(p.TempDir(), "2022", "22", "--part", "2")
	p.waitForText("answer", "5031")
	p.waitForCondition(isVisible + `isVisible(paste) && isVisible(play) && isVisible(document.querySelector("textarea"), 100)`)

	p.runAction(chromedp.EmulateViewport(390, 400)) // the keyboard is open
	p.replaceText("10X")
	p.waitForText("problem", "line 14")
	p.waitForCondition(isVisible + `scrollY > 0 && isVisible(problem) && isVisible(result)`)
	p.waitForCondition(`problem.querySelector("mark").textContent === "X" && !problem.textContent.includes("^")`)
}

func testPartSelectorKeys(p tab) {
	p.openSimulator(p.TempDir(), "2022", "14")
	p.waitForText("answer", "24")
	p.pressKeys(kb.Tab + kb.ArrowRight)
	p.waitForText("answer", "93")
	p.pressKeys(kb.ArrowLeft)
	p.waitForText("answer", "24")
}
