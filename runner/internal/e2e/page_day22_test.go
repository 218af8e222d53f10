package e2e

import (
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

func TestLastFrameMarksWallBehindWrap(t *testing.T) {
	t.Parallel()
	board, _, _ := strings.Cut(readFixture(t, "22/example"), "\n\n")
	rows := strings.Split(string(exportRun(t, board+"\n\nRR2R5", "a.txt", "2022/22", "--part", "2")), "\n")
	if expected := "        ......X."; rows[11] != expected {
		t.Errorf("row 12 is %q, expected %q", rows[11], expected)
	}
}

// playPath replaces the path, waits for answer and seeks to the last step.
func (p tab) playPath(path, answer string) {
	p.Helper()
	p.replaceText(path)
	p.waitForText("answer", answer)
	p.pressKeys(kb.End)
}

func TestPageDescribesWraps(t *testing.T) {
	t.Parallel()
	p := startBrowser(t, startServer(t, t.TempDir(), "2022", "22", "--part", "2"))
	p.waitForText("answer", "5031")

	p.playPath("RR2R5", "6006")
	p.waitForText("happening", "wall behind a wrap")
	p.waitForText("caption", "wall behind edge G at (12, 15)")

	// These tiles touch at a corner, so a frame between them breaks the trail.
	p.playPath("2R3R3", "5033")
	p.waitForText("caption", "row 5, column 8, facing down · over edge B from (4, 9)")
	p.eval(`const stroke = CanvasRenderingContext2D.prototype.stroke;
		CanvasRenderingContext2D.prototype.stroke = function () {
			if (this.globalAlpha < 1) (window.trailColors ??= {})[caption.textContent] = this.strokeStyle;
			stroke.call(this);
		}`)
	p.pressKeys(kb.ArrowLeft)
	p.waitForText("caption", "going over edge B")
	p.pressKeys(kb.Home + kb.ArrowRight)
	p.waitForText("position", "step 1 ")
	if colors := p.eval("[...new Set(Object.values(trailColors))]"); strings.Contains(colors, ",") {
		p.Errorf("the trail changes its color while the cursor is hidden: %s", colors)
	}

	p.pressKeys("1")
	p.playPath("2R3R1002", "4038")
	p.pressKeys("p")
	p.waitForText("caption", "over left edge from (4, 9) · laps skipped: 248 of length 4")
}

func TestCubeRotatesOnDragAndLabelsEdges(t *testing.T) {
	t.Parallel()
	p := startBrowser(t, startServer(t, t.TempDir(), "2022", "22", "--part", "2"))
	p.waitForText("answer", "5031")
	getRotationAt := func(key, position string) string {
		p.pressKeys(key)
		p.waitForText("position", position)
		return p.eval("cube.style.transform")
	}
	p.pressKeys(kb.End)
	p.waitForText("caption", "wall behind")
	atEnd := p.eval("cube.style.transform")
	atStart := getRotationAt(kb.Home, "step 0 ")

	p.eval(`window.letters = new Set();
		const fillText = CanvasRenderingContext2D.prototype.fillText;
		CanvasRenderingContext2D.prototype.fillText = function (text, x, y) {
			const face = [...cube.children].indexOf(this.canvas);
			if (face >= 0 && Math.min(x, y) > 0 && Math.max(x, y) < this.canvas.clientWidth) letters.add(text + face);
			fillText.call(this, text, x, y);
		}`)
	box, err := chromedp.Run(p.ctx, chromedp.Evaluate[struct{ X, Y float64 }](
		`(({x, y}) => ({X: x, Y: y}))(cube.getBoundingClientRect())`))
	if err != nil {
		t.Fatal(err)
	}
	p.runAction(chromedp.DragAndDropXY(box.X+50, box.Y+50, box.X+200, box.Y+100))
	afterDrag := p.eval("cube.style.transform")
	if afterDrag == atStart {
		t.Error("a drag did not rotate the cube")
	}
	if got := p.eval(`[...letters].map((l) => l[0]).filter((l) => /[A-G]/.test(l)).sort().join("")`); got != "AABBCCDDEEFFGG" {
		t.Errorf("the faces have the letters %q", got)
	}
	if getRotationAt(kb.ArrowRight, "step 1 ") != afterDrag {
		t.Error("a step on the same face reset the rotation")
	}
	p.pressKeys(kb.End)
	if !waitUntil(func() bool { return p.eval("cube.style.transform") == atEnd }) {
		t.Error("the cube does not follow the cursor to another face")
	}
}
