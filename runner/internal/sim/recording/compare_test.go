package recording

import (
	"fmt"
	"strings"
	"testing"

	"aoc/runner/internal/wire"
)

// recordScript records space-separated commands: "#3" draws # at 3,0; "h3=7" sets a heat value; ">3" moves
// the cursor; "L" draws a line that scales the recording; "!" truncates it; and ";text" ends a step.
func recordScript(script string) *Recording {
	r := NewRecorder()
	for _, command := range strings.Fields(script) {
		var x, value int64
		_, _ = fmt.Sscanf(command[1:], "%d=%d", &x, &value)
		m := wire.Message{Kind: wire.Cell, Ints: []int64{x, 0, int64(command[0])}}
		switch command[0] {
		case ';':
			m = wire.Message{Kind: wire.Step, Texts: []string{command[1:]}}
		case '>':
			m.Kind = wire.Cursor
		case 'h':
			m.Kind, m.Ints[2] = wire.Heat, value
		case 'L':
			m = wire.Message{Kind: wire.Line, Ints: []int64{-1e9, -1e9, 1e9, 1e9, '#'}}
		case '!':
			m = wire.Message{Kind: wire.Cut}
		}
		r.AddMessage(m)
	}
	return r.Snapshot()
}

func TestCompare(t *testing.T) {
	for _, test := range []struct {
		name, a, b string
		expected   string // the steps of each difference, then x and the steps of each cell, then FirstStates
	}{
		{"other palette order", "#1 o2 ; ;", "o2 #1 ; ;", "| | |"},
		{"other bounds", "#1 ; ; ; #-5 ;", "#1 ; ; ; #9 ;", "3-4 | -5:3-4 9:3-4 | (cell -5,0 is '#')|(cell -5,0 is empty)"},
		{"other scale", "L #1 >1 ; ; #2 ;", "#1 >1 ; ; #3 ;", "2-3 | 2:2-3 3:2-3 | (cell 2,0 is '#')|(cell 2,0 is empty)"},
		{"background", "#1 ; .1 .7 ;", "#1 ; .1 ;", "| | |"},
		{"other heat scale", "h1=5 ; ; h2=1000 ;", "h1=5 ; ; h2=1001 ;", "2-3 | 2:2-3 | (cell 2,0 is 1000)|(cell 2,0 is 1001)"},
		{"leftover cell", "; #1 ; ; ; #5 ; ;", "; ; ; ; ; #1 ;", "1-2 4-5 | 1:1-5 5:4-6 | (cell 1,0 is '#')|(cell 1,0 is empty)"},
		{"lasting difference", ">1 ;a >2 ;a >3 ;a >4 ;a", ">1 ;a >7 ;a >8 ;a >9 ;a", "1-4 | | a (cursor > at 2,0)|a (cursor > at 7,0)"},
		{"new aspect", ";a ;b >1 ;c ;d", ";a ;x >2 ;y ;z", "1-2 2-4 | | b|x"},
		{"early end", ";a ;b ;c ;d ;e", ";a ;b", "2-5 | | c|(ended)"},
		{"truncation", ";a ;b ;c ;d", ";a ;b #1 !", "| | |"},
		{"finer steps", ";0 #1 ;1", ";0 >0 ;0 >1 ;0 #1 ;1", "last | | |"},
		{"other captions", "#1 ;grain1 ;grain2", "#2 ;row1 ;row2 ;row3", "last 1-2 | 1:1-2 2:1-2 | (cell 1,0 is '#')|(cell 1,0 is empty)"},
	} {
		c := Compare(recordScript(test.a), recordScript(test.b), true)
		var fields []string
		if c.ComparesLastFrames {
			fields = append(fields, "last")
		}
		for _, d := range c.Differences {
			fields = append(fields, fmt.Sprintf("%d-%d", d.Begin, d.End))
		}
		fields = append(fields, "|")
		for _, cell := range c.Cells {
			fields = append(fields, fmt.Sprintf("%d:%d-%d", cell.X, cell.Begin, min(cell.End, c.Steps)))
		}
		if actual := strings.Join(append(fields, "|", strings.Join(c.FirstStates[:], "|")), " "); actual != test.expected {
			t.Errorf("%s: got %q, expected %q", test.name, actual, test.expected)
		}
	}
}

func TestCompareDoesNotMistakeCrashForOtherSteps(t *testing.T) {
	if c := Compare(recordScript(";a ;b ;c ;d"), recordScript(";a #1"), false); c.ComparesLastFrames || c.Differences[0].Begin != 1 {
		t.Errorf("got %+v, expected a first difference at step 1", c)
	}
}
