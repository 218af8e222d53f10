package e2e

import (
	"bytes"
	"encoding/json"
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"image/gif"
	"image/png"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
)

// exportRun runs aoc sim --out file on input, and returns the content of file.
func exportRun(t *testing.T, input, file string, args ...string) []byte {
	dir := t.TempDir()
	cmd := newCommand(t, dir, append([]string{"sim", "--input", "-", "--out", file}, args...)...)
	cmd.Stdin = strings.NewReader(input)
	if output, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	data, _ := os.ReadFile(filepath.Join(dir, file))
	return data
}

// computeAnswer returns the answer of aoc run, which does not draw, for input.
func computeAnswer(t *testing.T, input string, args ...string) int {
	cmd := newCommand(t, t.TempDir(), append([]string{"run", "--input", "-", "--json"}, args...)...)
	cmd.Stdin = strings.NewReader(input)
	output, _ := cmd.Output()
	var result struct {
		Answer int `json:",string"`
	}
	if err := json.Unmarshal(output, &result); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	return result.Answer
}

func readFixture(t *testing.T, name string) string {
	data, err := os.ReadFile(filepath.Join(repositoryRoot, "fixtures/2022", name+".txt"))
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func TestLastFrameHasOneGrainPerCount(t *testing.T) {
	t.Parallel()
	random := rand.New(rand.NewPCG(14, 0))
	for i := range 8 {
		var scan strings.Builder
		for range 2 + random.IntN(20) {
			x, y := 485+random.IntN(25), 2+random.IntN(10+5*i)
			fmt.Fprintf(&scan, "%d,%d -> %[1]d,%[3]d -> %d,%[3]d\n", x, y-random.IntN(3), y, x+random.IntN(9))
		}
		args := []string{"2022/14", "--part", strconv.Itoa(1 + i%2)}
		frame := exportRun(t, scan.String(), "a.txt", args...)
		if got, expected := bytes.Count(frame, []byte("o")), computeAnswer(t, scan.String(), args...); got != expected {
			t.Fatalf("%d grains, expected %d:\n%s\n%s", got, expected, &scan, frame)
		}
	}
}

func TestLastFrameMatchesPassword(t *testing.T) {
	t.Parallel()
	random := rand.New(rand.NewPCG(22, 0))
	for i := range 8 {
		board, _, _ := strings.Cut(readFixture(t, []string{"22/example", "22/sample"}[i/2%2]), "\n\n")
		notes := board + "\n\n"
		for range 40 {
			notes += strconv.Itoa(random.IntN(70)) + string("LR"[random.IntN(2)])
		}
		args := []string{"2022/22", "--part", strconv.Itoa(1 + i%2)}
		rows := strings.Split(string(exportRun(t, notes, "a.txt", args...)), "\n")
		password := computeAnswer(t, notes, args...)
		if got := rows[password/1000-1][password%1000/4-1]; got != ">v<^"[password%4] {
			t.Fatalf("password %d, but its tile is %q:\n%s", password, got, notes)
		}
	}
}

func TestLastGIFFrameEqualsPNG(t *testing.T) {
	t.Parallel()
	args := []string{"2022/22", "--part", "2", "--scale", "2"}
	animation, err := gif.DecodeAll(bytes.NewReader(exportRun(t, readFixture(t, "22/sample"), "a.gif", append(args, "--frames", "30")...)))
	if err != nil || len(animation.Image) != 30 || animation.LoopCount != 0 {
		t.Fatalf("%v", err)
	}
	lastFrame, err := png.Decode(bytes.NewReader(exportRun(t, readFixture(t, "22/sample"), "a.png", args...)))
	if err != nil {
		t.Fatal(err)
	}
	screen := image.NewRGBA(lastFrame.Bounds())
	for _, frame := range animation.Image {
		draw.Draw(screen, frame.Rect, frame, frame.Rect.Min, draw.Over)
	}
	for y := range screen.Rect.Dy() {
		for x := range screen.Rect.Dx() {
			if screen.At(x, y) != color.RGBAModel.Convert(lastFrame.At(x, y)) {
				t.Fatalf("the GIF and the PNG differ at %d,%d", x, y)
			}
		}
	}
}
