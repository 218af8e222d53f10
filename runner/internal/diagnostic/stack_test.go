package diagnostic

import (
	"fmt"
	"strings"
	"testing"
)

var testLayout = SourceLayout{Standard: "/go/", Runner: "/w/runner/", Hook: "/w/hook"}

func formatGoroutine(state string, line int) string {
	return fmt.Sprintf("goroutine 9 gp=0x1 m=nil [%s]:\nruntime.gopark(0x0?)\n\t/go/runtime/proc.go:4 +0x1\nw/day.work(...)\n\t/w/day.go:%d\n\n", state, line)
}

func TestParseStackDump(t *testing.T) {
	const hook = "goroutine 5 [syscall]:\nw/hook.readByte(0x3)\n\t/w/hook/pipe.go:30 +0x1\n\n"
	blocked := formatGoroutine("chan send, 2 minutes", 5) + formatGoroutine("chan send", 5) + formatGoroutine("chan send", 6)
	for _, test := range []struct {
		dump        string
		isTruncated bool
		expected    string
	}{
		{formatGoroutine("running", 7) + hook, false, "/w/day.go:7: in work"},
		{formatGoroutine("runnable", 1), false, "/w/day.go: in work, in an infinite loop that has no effect"},
		{formatGoroutine("runnable", 7) + formatGoroutine("GC assist wait", 8), true, "at least 2 goroutines [running]:|/w/day.go:7: in work"},
		{blocked + formatGoroutine("runnable", 7), false, "1 goroutine [running]:|/w/day.go:7: in work|2 goroutines [chan send]:|/w/day.go:5: in work|1 goroutine [chan send]:|/w/day.go:6: in work"},
		{hook, false, ""},
	} {
		stack := Diagnostic{Code: ParseStackDump("SIGQUIT: quit\n\n"+test.dump, test.isTruncated, testLayout)}
		if actual := strings.ReplaceAll(strings.TrimSpace(stack.Error()), "\n", "|"); actual != test.expected {
			t.Errorf("got %s, expected %s", actual, test.expected)
		}
	}
}

func TestProfileNamesWorkOutsideUserCode(t *testing.T) {
	for _, test := range []struct{ stack, location, callee string }{
		{"user", "/w/day.go:7: in work", ""},
		{"runtime.memmove user", "/w/day.go:7: in work", ""},
		{"aeshashbody internal/runtime/maps.(*Map).Get user", "/w/day.go:7: in work", "map access"},
		{"runtime.mallocgc runtime.mapassign user", "/w/day.go:7: in work", "map access"},
		{"runtime.mallocgc runtime.newobject user", "/w/day.go:7: in work", "allocation"},
		{"runtime.gcAssistAlloc runtime.mallocgc user", "/w/day.go:7: in work", "garbage collection"},
		{"runtime.mallocgc slices.Clone[...] user", "/w/day.go:7: in work", "slices.Clone"},
		{"runtime.scanobject runtime.gcBgMarkWorker", "garbage collection", ""},
		{"runtime.futex runtime.schedule", "the runtime", ""},
	} {
		var stack []Frame
		for _, function := range strings.Fields(test.stack) {
			frame := Frame{function, "/go/library.go", 2}
			if function == "user" {
				frame = Frame{"w/day.work", "/w/day.go", 7}
			}
			stack = append(stack, frame)
		}
		profile := Profile{Layout: testLayout}
		profile.AddSample(stack, 3)
		if line := profile.ListHotLines(1)[0]; line.String() != test.location || line.Callees[test.callee] != 3 {
			t.Errorf("%s: got %v %v, expected %s %q", test.stack, line.Location, line.Callees, test.location, test.callee)
		}
	}
}
