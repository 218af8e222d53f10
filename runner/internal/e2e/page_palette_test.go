package e2e

import (
	"bytes"
	"fmt"
	"image/png"
	"os"
	"path/filepath"
	"testing"

	"github.com/chromedp/chromedp/kb"
)

const paletteDay = `package day01

import (
	"math"

	"aoc/runner"
)

func init() { runner.Register(2020, 1, runner.Part1(drawMode)) }

func drawMode(mode string) string {
	switch mode {
	case "board":
		runner.Grid([]string{"  ..", ".#"})
	case "eraser":
		runner.Draw(0, 0, '#')
		runner.Draw(2, 0, '#')
		runner.Draw(0, 0, '.')
	case "legend":
		runner.Background('.')
		runner.Legend('.', "floor", "#ff0000")
		runner.Grid([]string{".#"})
	case "arrow":
		runner.Legend('>', "guard", "#ff0000")
		runner.Cursor(0, 0, '>')
	case "outlier":
		for x, value := range []int{0, math.MaxInt, 1} {
			runner.Heat(x, 0, value)
		}
	case "distant-cursor":
		runner.Cursor(math.MaxInt, math.MinInt, '@')
		runner.Draw(0, 0, '#')
		runner.Step("far")
		runner.Draw(2, 0, '#')
		runner.Legend('@', "guard", "#ff0000")
		runner.Cursor(1, 0, '@')
	case "scaled-cursor":
		runner.Legend('@', "guard", "#ff0000")
		runner.Cursor(0, 0, '@')
		runner.Step("origin")
		runner.Cursor(0, 2_299_999, '@')
	case "captions":
		runner.Step("first")
	}
	runner.Step("last of " + mode)
	return mode
}
`

// TestDrawingIsVisibleInEveryFormat checks the last frame of each mode of paletteDay.
func TestDrawingIsVisibleInEveryFormat(t *testing.T) {
	t.Parallel()
	const tile, red = "#1f2a3d", "#ff0000"
	dir := newWorkspace(t, map[string]string{"days/2020/01/day.go": paletteDay, "fixtures/2020/01/example.txt": "x"})
	first := startBrowser(t, startServer(t, dir))
	first.waitForText("answer", "x")
	for _, c := range []struct {
		mode, textSuffix string
		hasColor         map[string]bool
	}{
		{"board", "  ..\n.#\n", map[string]bool{tile: true}},
		{"eraser", "..#\n", map[string]bool{tile: false}},
		{"legend", ".#\n", map[string]bool{red: true}},
		{"arrow", ">\n", map[string]bool{red: true}},
		{"outlier", "0!1\n", map[string]bool{"#46327e": true, "#4d4d4d": true, "#fde725": true}},
		{"distant-cursor", "#@#\n", map[string]bool{red: true}},
		{"scaled-cursor", ".\n@\nA character is 10000 cells wide.\n", map[string]bool{red: true}},
		{"captions", "first\nlast of captions\n", nil},
	} {
		t.Run(c.mode, func(t *testing.T) {
			if text := exportMode(t, dir, c.mode, "a.txt"); !bytes.HasSuffix(text, []byte(c.textSuffix)) {
				t.Errorf("the text is %q, expected the suffix %q", text, c.textSuffix)
			}
			imageColors := listImageColors(t, exportMode(t, dir, c.mode, "a.png"))
			p := tab{t, first.ctx}
			p.pasteText("body", c.mode)
			p.waitForText("answer", c.mode)
			p.pressKeys(kb.End)
			p.waitForText("caption", "last of "+c.mode)
			p.waitForCondition(`problem.textContent === ""`)
			for color, expected := range c.hasColor {
				if imageColors[color] != expected {
					t.Errorf("the PNG contains %s: %v, expected %v", color, !expected, expected)
				}
				p.waitForCondition(fmt.Sprintf(`{
					const pixels = picture.getContext("2d").getImageData(0, 0, picture.width, picture.height).data;
					const view = new DataView(pixels.buffer);
					pixels.some((_, i) => i %% 4 === 0 && view.getUint32(i) === 0x%sff) === %v }`, color[1:], expected))
			}
		})
	}
}

// exportMode runs aoc sim --out file in dir with mode as the input, and returns the content of file.
func exportMode(t *testing.T, dir, mode, file string) []byte {
	path := filepath.Join(t.TempDir(), file)
	cmd := newCommand(t, dir, "sim", "2020", "1", "--input", "-", "--out", path)
	cmd.Stdin = bytes.NewReader([]byte(mode))
	if output, err := cmd.CombinedOutput(); err != nil || bytes.Contains(output, []byte("truncated")) {
		t.Fatalf("%v\n%s", err, output)
	}
	data, _ := os.ReadFile(path)
	return data
}

// listImageColors returns the set of colors in a PNG file, formatted as #rrggbb.
func listImageColors(t *testing.T, data []byte) map[string]bool {
	decoded, err := png.Decode(bytes.NewReader(data))
	if err != nil {
		t.Fatal(err)
	}
	colors, size := map[string]bool{}, decoded.Bounds().Size()
	for i := range size.X * size.Y {
		r, g, b, _ := decoded.At(i%size.X, i/size.X).RGBA()
		colors[fmt.Sprintf("#%02x%02x%02x", r>>8, g>>8, b>>8)] = true
	}
	return colors
}
