package recording

import (
	"bytes"
	"encoding/json"
	"flag"
	"os"
	"os/exec"
	"reflect"
	"slices"
	"strconv"
	"testing"

	"aoc/runner/internal/wire"
)

const (
	goldenFile = "testdata/golden.json"
	pageDir    = "../web/page"
)

var update = flag.Bool("update", false, "regenerate "+goldenFile)

// frame is the state of a decoder at one step.
type frame struct {
	Rows    [][]string `json:"rows"` // the glyph or heat value of each cell
	Cursor  string     `json:"cursor"`
	Caption string     `json:"caption"`
}

// goldenFrames is what both decoders must produce for the recording in goldenFile.
var goldenFrames = []frame{
	{[][]string{{"#", "o", "."}, {".", ".", "."}}, "> at 1", "🎄 step 9 of 10"},
	{[][]string{{".", "o", "."}, {"-5000000000", ".", "300"}}, "v at 5", "🎅 step 10 of 10"},
	{[][]string{{".", ".", "."}, {"-5000000000", ".", "300"}}, "", "🎅 step 10 of 10"},
	{[][]string{{".", ".", "7"}, {"-5000000000", ".", "#"}}, "", ""},
}

// recordGolden uses every opcode, negative and multi-byte varints, delta-encoded
// captions with surrogate pairs, the background alias and an unterminated last step.
func recordGolden() *Recording {
	recorder := NewRecorder()
	add := func(kind wire.Kind, text string, ints ...int64) {
		recorder.AddMessage(wire.Message{Kind: kind, Ints: ints, Texts: []string{text}})
	}
	add(wire.Cell, "", -1, 7, '#')
	add(wire.Cell, "", 0, 7, 'o')
	add(wire.Cursor, "", 0, 7, '>')
	add(wire.Step, "🎄 step 9 of 10")
	add(wire.Erase, "", -1, 7)
	add(wire.Heat, "", 1, 8, 300)
	add(wire.Heat, "", -1, 8, -5_000_000_000)
	add(wire.Cursor, "", 1, 8, 'v')
	add(wire.Event, "turned")
	add(wire.Step, "🎅 step 10 of 10")
	add(wire.Cell, "", 0, 7, '.')
	add(wire.Cursor, "", 0, 0, 0)
	add(wire.Step, "🎅 step 10 of 10")
	add(wire.Cell, "", 1, 7, 7)
	add(wire.Cell, "", 1, 8, '#')
	snapshot := recorder.Snapshot()
	for i := range snapshot.Palette {
		snapshot.Palette[i].Color = 0 // interpolated colors depend on the CPU's floating-point rounding
	}
	return snapshot
}

func TestRecorderProducesGoldenRecording(t *testing.T) {
	actual, err := json.Marshal(recordGolden())
	if err == nil && *update {
		err = os.WriteFile(goldenFile, actual, 0o644)
	}
	if err != nil {
		t.Fatal(err)
	}
	if !bytes.Equal(actual, readFile(t, goldenFile)) {
		t.Errorf("the recording differs from %s; run with -update if the format changed:\n%s", goldenFile, actual)
	}
}

func TestGoDecoderProducesGoldenFrames(t *testing.T) {
	decoder := recordGolden().NewDecoder()
	decoder.Values = make([]int64, len(decoder.Grid))
	var frames []frame
	for step := range decoder.Steps {
		decoder.AdvanceTo(step)
		var cells []string
		for cell, index := range decoder.Grid {
			cells = append(cells, decoder.Palette[index].Glyph)
			if decoder.IsHeatIndex(index) {
				cells[cell] = strconv.FormatInt(decoder.Values[cell], 10)
			}
		}
		current := frame{Rows: slices.Collect(slices.Chunk(cells, decoder.Width)), Caption: decoder.Caption()}
		decoder.VisitCursorTrail(func(cell int, index uint16, _ int) {
			current.Cursor = decoder.Palette[index].Glyph + " at " + strconv.Itoa(cell)
		})
		frames = append(frames, current)
	}
	if !reflect.DeepEqual(frames, goldenFrames) {
		t.Errorf("got %q, expected %q", frames, goldenFrames)
	}
}

func TestJavaScriptDecoderProducesGoldenFrames(t *testing.T) {
	if _, err := exec.LookPath("node"); err != nil && os.Getenv("CI") == "" {
		t.Skip("node is not installed")
	}
	// The test reads every file itself, so that the go test cache tracks them.
	input, _ := json.Marshal(map[string]string{
		"recording": string(readFile(t, goldenFile)),
		"decoder":   string(readFile(t, pageDir+"/decoder.js")),
		"dom":       string(readFile(t, pageDir+"/dom.js")),
	})
	command := exec.Command("node", "--input-type=module", "--eval", string(readFile(t, "testdata/decode.js")))
	command.Stdin, command.Stderr = bytes.NewReader(input), os.Stderr
	output, err := command.Output()
	if err != nil {
		t.Fatal(err)
	}
	var frames struct{ Forward, Backward []frame }
	if err := json.Unmarshal(output, &frames); err != nil {
		t.Fatal(err)
	}
	if !reflect.DeepEqual(frames.Forward, goldenFrames) || !reflect.DeepEqual(frames.Backward, goldenFrames) {
		t.Errorf("got %+q, expected %q in both directions", frames, goldenFrames)
	}
}

func readFile(t *testing.T, path string) []byte {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return data
}
