package e2e

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

// TestPage runs each scenario in a separate tab of one browser.
func TestPage(t *testing.T) {
	t.Parallel()
	first := startBrowser(t, "about:blank")
	for name, scenario := range map[string]func(tab){
		"PlaybackAndEditing":        testPlaybackAndEditing,
		"SeekingBackward":           testSeekingBackward,
		"RerunAfterSave":            testRerunAfterSave,
		"PastedInput":               testPastedInput,
		"DraftPersistence":          testDraftPersistence,
		"ReloadWithoutStorage":      testReloadWithoutStorage,
		"ServerRestart":             testServerRestart,
		"PlaybackResetOnNewInput":   testPlaybackResetOnNewInput,
		"ErrorNavigation":           testErrorNavigation,
		"ExportOptions":             testExportOptions,
		"StopAndProgress":           testStopAndProgress,
		"PasteReplacesUneditedCase": testPasteReplacesUneditedCase,
		"UndoResetAfterReload":      testUndoResetAfterReload,
		"TypingMissingTile":         testTypingMissingTile,
		"PhoneLayout":               testPhoneLayout,
		"PartSelectorKeys":          testPartSelectorKeys,
		"OutputAndSearch":           testOutputAndSearch,
		"VariantAndViewPersistence": testVariantAndViewPersistence,
		"FollowSpeed":               testFollowSpeed,
		"CaptionsAreWhole":          testCaptionsAreWhole,
		"Comparison":                testComparison,
		"ManyConnections":           testManyConnections,
		"PanningAndSmallViewport":   testPanningAndSmallViewport,
	} {
		t.Run(name, func(t *testing.T) { scenario(first.newTab(t)) })
	}
}

// startServer starts aoc sim in dir and returns its URL.
func startServer(t *testing.T, dir string, args ...string) string {
	address, _ := startStoppableServer(t, dir, args...)
	return address
}

func startStoppableServer(t *testing.T, dir string, args ...string) (address string, stop func()) {
	cmd := newCommand(t, dir, append([]string{"sim", "--no-open"}, args...)...)
	stdout, _ := cmd.StdoutPipe()
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	stop = func() {
		_ = cmd.Cancel()
		_ = cmd.Wait()
	}
	t.Cleanup(stop)
	address, err := bufio.NewReader(stdout).ReadString('\n')
	if err != nil {
		t.Fatal(err)
	}
	return strings.TrimSpace(address), stop
}

// tab is a page in headless Chromium.
type tab struct {
	*testing.T
	ctx context.Context
}

// startBrowser opens address in Chromium. It prefers the headless shell, which is twice as fast.
func startBrowser(t *testing.T, address string) tab {
	options := append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath(requireProgram(t, "chromium-headless-shell", "chromium", "chromium-browser", "google-chrome")),
		chromedp.NoSandbox, // containers have no sandbox, and only aoc's page is opened
		chromedp.WindowSize(1280, 800),
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"))
	ctx, cancel := chromedp.NewExecAllocator(context.Background(), options...)
	t.Cleanup(cancel)
	ctx, cancel = chromedp.NewContext(ctx)
	t.Cleanup(cancel)
	ctx, cancel = context.WithTimeout(ctx, 15*time.Minute) // for all tabs together, also under emulation
	t.Cleanup(cancel)
	p := tab{t, ctx}
	p.runAction(chromedp.Navigate(address))
	return p
}

func (p tab) newTab(t *testing.T) tab {
	ctx, cancel := chromedp.NewContext(p.ctx)
	t.Cleanup(cancel)
	return tab{t, ctx}
}

// openSimulator starts aoc sim in dir and navigates to its page.
func (p tab) openSimulator(dir string, args ...string) {
	p.runAction(chromedp.Navigate(startServer(p.T, dir, args...)))
}

// reload waits for the load event, because chromedp mistakes a history update for the end of a reload.
func (p tab) reload() {
	loads := chromedp.Events(p.ctx, page.LoadEventFired)
	p.eval("setTimeout(() => location.reload())")
	for _, err := range loads {
		if err != nil {
			p.Fatal(err)
		}
		break
	}
}

func (p tab) runAction(action chromedp.Action[chromedp.Void]) {
	p.Helper()
	if err := chromedp.Do(p.ctx, action); err != nil {
		p.Fatal(err)
	}
}

func (p tab) eval(script string) string {
	p.Helper()
	text, err := chromedp.Run(p.ctx, chromedp.Evaluate[string](fmt.Sprintf("String(eval(%q))", script)))
	if err != nil {
		p.Fatal(err)
	}
	return text
}

// waitForText waits until the text of the element with the given id contains expected.
func (p tab) waitForText(id, expected string) {
	p.Helper()
	var got string
	if !waitUntil(func() bool {
		got = p.eval(fmt.Sprintf("document.getElementById(%q).textContent", id))
		return strings.Contains(got, expected)
	}) {
		p.Fatalf("#%s is %q, expected %q", id, got, expected)
	}
}

// waitForCondition waits until the JavaScript expression condition is true.
func (p tab) waitForCondition(condition string) {
	p.Helper()
	if !waitUntil(func() bool { return p.eval(condition) == "true" }) {
		p.Fatalf("timed out waiting for %s", condition)
	}
}

func (p tab) pressKeys(keys string) { p.runAction(chromedp.KeyEvent(keys)) }

func (p tab) click(selector string) {
	p.eval(fmt.Sprintf("document.querySelector(%q).click()", selector))
}

func (p tab) undo() { p.runAction(chromedp.KeyEvent("z", chromedp.KeyModifiers(kb.ModifierCtrl))) }

func (p tab) pauseAtStep(step int) {
	p.Helper()
	p.eval(fmt.Sprintf("scrub.value = %d; scrub.dispatchEvent(new Event('input'))", step))
	p.waitForCondition(fmt.Sprintf(`position.textContent.replace(",", "").startsWith("step %d of")`, step))
}

func (p tab) selectOption(menu, value string) {
	p.eval(fmt.Sprintf(`const menu = document.getElementById(%q); menu.value = %q; menu.dispatchEvent(new Event("change"))`, menu, value))
}

// pasteText replaces the content of the element that matches selector with text.
func (p tab) pasteText(selector, text string) {
	p.eval(fmt.Sprintf(`const target = document.querySelector(%q), clipboardData = new DataTransfer();
		target.focus(); target.select?.(); clipboardData.setData("text", %q);
		target.dispatchEvent(new ClipboardEvent("paste", {clipboardData, bubbles: true}))`, selector, text))
}

// downloadFile exports the run in the format of name's extension, and waits for a file called name.
func (p tab) downloadFile(name string) (path string, data []byte) {
	p.Helper()
	dir := p.TempDir()
	_, err := chromedp.CallBrowser(p.ctx, browser.SetDownloadBehavior, browser.SetDownloadBehaviorParams{Behavior: "allow", DownloadPath: dir})
	if err != nil {
		p.Fatal(err)
	}
	p.waitForCondition("!downloads.disabled")
	p.click(fmt.Sprintf("button[value=%q]", filepath.Ext(name)))
	path = filepath.Join(dir, name)
	isSaved := waitUntil(func() bool {
		data, _ = os.ReadFile(path)
		return len(data) > 0
	})
	if !isSaved {
		p.Fatalf("%s was not saved: %s", name, p.eval("problem.textContent"))
	}
	return path, data
}

// replaceText replaces the text in the last box of the editor.
func (p tab) replaceText(text string) {
	p.eval(`const box = document.querySelector(".box:last-child textarea"); box.focus(); box.select()`)
	p.pressKeys(text + kb.Escape)
}

func sendRequest(t *testing.T, method, address string, header ...string) (status int, body string) {
	request, _ := http.NewRequest(method, address, nil)
	for i := 0; i < len(header); i += 2 {
		request.Header.Set(header[i], header[i+1])
	}
	request.Host = request.Header.Get("Host")
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	data, _ := io.ReadAll(response.Body)
	return response.StatusCode, string(data)
}

func testPlaybackAndEditing(p tab) {
	p.openSimulator(p.TempDir(), "2022", "22")
	p.waitForText("answer", "6032")
	p.pressKeys(kb.End)
	p.waitForText("caption", "row 6, column 8")
	atEnd := p.eval("picture.toDataURL()")
	p.pressKeys(kb.Home + kb.ArrowRight + kb.ArrowRight + kb.ArrowLeft)
	p.waitForText("caption", "move 1 of 7: 10R · row 1, column 10")
	if p.eval("picture.toDataURL()") == atEnd {
		p.Error("the canvas did not change")
	}
	p.pressKeys("n")
	p.waitForText("happening", "wall")
	p.pressKeys(strings.Repeat(kb.ArrowUp, 10) + " ")
	p.waitForText("position", "step 30 of 30")

	p.pressKeys("2")
	p.waitForText("answer", "5031")
	if faces := p.eval("document.querySelectorAll('#cube canvas').length"); faces != "6" {
		p.Errorf("the cube has %s faces", faces)
	}
	p.replaceText("0R1")
	p.waitForText("answer", "2037")
	p.replaceText("10X")
	p.waitForText("problem", "line 14, column 3")
	p.eval("reset.click()")
	p.waitForText("answer", "5031")

	// The downloaded page replays without a server.
	file, _ := p.downloadFile("2022-22-part2-example.html")
	p.runAction(chromedp.Navigate("file://" + filepath.ToSlash(file)))
	p.waitForText("answer", "5031")
	p.pressKeys(kb.End)
	p.waitForText("caption", "row 5, column 7")
}

func testSeekingBackward(p tab) {
	p.openSimulator(p.TempDir(), "2022", "14", "--case", "sample", "--part", "2")
	p.waitForText("answer", "30601")
	renderStep := func(step int) string {
		p.pauseAtStep(step)
		return p.eval("picture.toDataURL()")
	}
	if first := renderStep(9000); first == renderStep(30000) || first != renderStep(9000) {
		p.Error("a step renders differently after seeking backward")
	}
	p.eval(`const dropped = new DataTransfer(); dropped.items.add(new File(["\ufeff501,2 -> 499,2\r\n"], "a.txt"));
		document.dispatchEvent(new DragEvent("drop", {dataTransfer: dropped}))`)
	p.waitForText("answer", "12")
}

// drawingDay is a format whose arguments are a caption number and the statements after 30 drawn steps.
const drawingDay = `package day01

import "aoc/runner"

func draw() {
	for x := range 30 {
		runner.Draw(x-5, 7, '<')
		runner.Step("</script><img src=x onerror=alert(1)> %%d", %d)
	}
}

func init() {
	runner.Register(2020, 1, runner.Part1(func(string) int {
		runner.About("A row of arrows.")
		draw()
		%s
	}), runner.Part2(func(string) int { return 77 }))
}
`

func testRerunAfterSave(p tab) {
	dir := newWorkspace(p.T, map[string]string{"days/2020/01/day.go": fmt.Sprintf(drawingDay, 1, "return 11")})
	save := func(n int, end string) {
		if err := writeFile(filepath.Join(dir, "days/2020/01/day.go"), fmt.Sprintf(drawingDay, n, end)); err != nil {
			p.Fatal(err)
		}
	}
	p.openSimulator(dir)
	p.waitForText("problem", "the input is empty")
	p.replaceText("x")
	p.waitForText("answer", "11")
	p.waitForText("about", "A row of arrows.")
	p.waitForText("caption", "</script><img src=x onerror=alert(1)> 1")
	p.pauseAtStep(20)

	save(2, "for {}")
	p.waitForText("caption", "> 2")
	p.waitForText("position", "step 20 of")
	p.waitForText("status", "running")
	p.waitForCondition(`!running.hidden && /^\d+ s$/.test(clock.textContent)`)
	p.click("#stop")
	p.waitForText("problem", "stopped")
	p.waitForCondition("running.hidden && !again.hidden")

	// A panic selects the last step, and the previous position is restored after the fix.
	save(3, `panic("lost")`)
	p.waitForText("problem", "panic: lost")
	p.waitForText("position", "step 29 of 29")
	save(4, "oops")
	p.waitForText("problem", "undefined: oops")
	save(5, "draw(); return 55")
	p.waitForText("answer", "55")
	p.waitForText("position", "step 20 of 59")

	_, saved := p.downloadFile("2020-01-part1-pasted.html")
	if strings.Contains(string(saved), "<img") || p.eval("document.images.length") != "0" {
		p.Error("a caption was interpreted as HTML")
	}

	p.pressKeys("2")
	p.waitForText("problem", "draws nothing")
	p.waitForCondition(`position.textContent + caption.textContent + legend.textContent + about.textContent === ""`)
}

const summingDay = `package day01

import "aoc/runner"

func init() {
	runner.Register(2020, 1, runner.Parse(runner.Ints, runner.Part1(func(numbers []int) (sum int) {
		for x, n := range numbers {
			sum += n * runner.Param("times", 1)
			runner.Draw(x, 0, n)
		}
		return sum
	})))
}
`

func testPastedInput(p tab) {
	const config = `days: {2020/01: {cases: {example: {text: "100\n\n200", params: {times: 3}}}}}`
	dir := newWorkspace(p.T, map[string]string{"days/2020/01/day.go": summingDay, "aoc.yaml": config})
	p.openSimulator(dir)
	p.waitForText("answer", "900")
	p.waitForText("params", "times=3")

	// A pasted input keeps neither the example's second block nor its parameter.
	p.pasteText("textarea", "1\n\n2\n\n3\n\n50\n")
	p.waitForText("answer", "56")

	// While aoc.yaml is invalid, no stale result is shown.
	if err := writeFile(filepath.Join(dir, "aoc.yaml"), "dayz:"); err != nil {
		p.Fatal(err)
	}
	p.waitForText("problem", "unknown key")
	p.eval(`problem.textContent = ""; part2.click()`)
	p.waitForText("problem", "unknown key")
	p.waitForCondition(`answer.textContent === "" && downloads.disabled`)
}

func TestServerRejectsCrossOriginRequests(t *testing.T) {
	t.Parallel()
	address := startServer(t, t.TempDir(), "2022", "14")
	origin := strings.Join(strings.SplitN(address, "/", 4)[:3], "/")
	if status, text := sendRequest(t, "GET", address+"input"); status != http.StatusOK || !strings.HasPrefix(text, "498,4") {
		t.Fatalf("a same-origin request returns %d, %q", status, text)
	}
	for name, request := range map[string][]string{
		"no secret":              {"GET", origin + "/input"},
		"wrong secret":           {"GET", origin + "/x/input"},
		"wrong host":             {"GET", address + "input", "Host", "example.test:80"},
		"cross-site fetch":       {"POST", address + "save", "Sec-Fetch-Site", "cross-site"},
		"cross-origin WebSocket": {"GET", address + "changes", "Origin", "http://example.test", "Connection", "Upgrade", "Upgrade", "websocket", "Sec-WebSocket-Version", "13", "Sec-WebSocket-Key", "AAAAAAAAAAAAAAAAAAAAAA=="},
		"cross-origin run":       {"GET", address + "run", "Origin", "http://example.test", "Connection", "Upgrade", "Upgrade", "websocket", "Sec-WebSocket-Version", "13", "Sec-WebSocket-Key", "AAAAAAAAAAAAAAAAAAAAAA=="},
		"Origin header only":     {"POST", address + "save", "Origin", "http://example.test"},
	} {
		if status, _ := sendRequest(t, request[0], request[1], request[2:]...); status != http.StatusForbidden {
			t.Errorf("%s: status %d", name, status)
		}
	}
}
