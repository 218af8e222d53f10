package execute

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"aoc/runner/internal/diagnostic"
	"aoc/runner/internal/wire"
)

const crashingMain = `package main

import (
	"fmt"
	"os"
	"runtime"
	"runtime/debug"
	"slices"

	"aoc/lib/runner"
)

func deeper(n int) int { return deeper(n+1) + 1 }

func main() {
	fmt.Fprintln(os.Stderr, "log: panic: harmless")
	switch os.Getenv("ACT") {
	case "helper":
		for range slices.Values([]int{1}) {
			slices.SortFunc([]int{1, 2}, runner.Compare)
		}
	case "unfinished":
		print("next\n\tworking")
		panic("stack overflow")
	case "lines":
		panic("one panic: two\npanic: three\n\ngoroutine 1 [running]:")
	case "repanic":
		defer func() { panic(fmt.Sprint("after ", recover())) }()
		panic("first")
	case "deadlock":
		select {}
	case "goexit":
		runtime.Goexit()
	case "overflow":
		debug.SetMaxStack(1 << 20)
		deeper(0)
	case "logged":
		fmt.Fprintf(os.Stderr, "panic: recovered\n\n%s", debug.Stack())
		os.Exit(2)
	}
}
`

func TestRunSeparatesCrashReportFromOutput(t *testing.T) {
	const log = "log: panic: harmless\n"
	const inMain = `\n\S*aoc/main.go:\d+: in main`
	for _, flag := range []string{"-trimpath=false", "-trimpath"} {
		if _, err := exec.LookPath("go_linux_arm64_exec"); err == nil && flag == "-trimpath" {
			t.Skip("under qemu the program is a script, whose modules cannot be read")
		}
		program := buildProgram(t, map[string]string{
			"main.go":            crashingMain,
			"lib/runner/help.go": `package runner; func Compare(a, b int) int { return a / (a - a*b*b) }`,
		}, flag)
		for scenario, expected := range map[string]struct{ report, output string }{
			"helper":     {`panic: .* by zero\n\S*aoc/lib/runner/help.go:1: in Compare(` + inMain + `.*)+`, log},
			"unfinished": {`panic: stack overflow` + inMain, log + "next\n\tworking"},
			"lines":      {`panic: one panic: two\n\tpanic: three\n\t\n\tgoroutine 1 \[running\]:` + inMain, log},
			"repanic":    {`panic: first \[recovered\]\n\tpanic: after first` + inMain + `.func1` + inMain, log},
			"deadlock":   {`fatal error: all goroutines are asleep - deadlock!` + inMain, log},
			"goexit":     {`fatal error: no goroutines .* deadlock!`, log},
			"overflow":   {`fatal error: stack overflow: infinite recursion\n.* in deeper` + inMain, log},
			"logged":     {`ended with no answer \(exit status 2\)`, log + `panic: recovered\n(?s:.*)`},
		} {
			t.Setenv("ACT", scenario)
			var output syncBuffer
			report := Run(t.Context(), Spec{Worker: program, Output: &output}).Err.Error()
			if !matchesFully(expected.report, strings.TrimPrefix(report, "in init: ")) || !matchesFully(expected.output, output.String()) {
				t.Errorf("%s with %s reported\n%s\nand printed\n%s", scenario, flag, report, output.String())
			}
		}
	}
}

func matchesFully(pattern, text string) bool {
	return regexp.MustCompile("^" + pattern + "$").MatchString(text)
}

func TestCrashFilterFlushesOutputAfterDelay(t *testing.T) {
	for text, limit := range map[string]time.Duration{
		"text without a newline":                                      0,
		"12:00 panic: only a log\nnext\n":                             time.Second / 4,
		"fatal error: only a log\nnext\n":                             time.Second / 4,
		"panic: x\n\ngoroutine 1 [running]:\nruntime/debug.Stack()\n": time.Second / 4,
		"panic: in a child\n\ngoroutine 1 [running]:\n":               2 * time.Second,
	} {
		synctest.Test(t, func(t *testing.T) {
			var output syncBuffer
			filter := crashFilter{output: &output}
			_, _ = filter.Write([]byte(text))
			time.Sleep(limit)
			synctest.Wait()
			_, _ = filter.Write([]byte("more"))
			if actual := output.String(); actual != text+"more" {
				t.Errorf("after %v, %q shows as %q", limit, text, actual)
			}
		})
	}
}

func TestCrashFilterFindsDelayedReport(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		filter := crashFilter{output: &syncBuffer{}}
		_, _ = filter.Write([]byte("panic: "))
		time.Sleep(time.Minute)
		_, _ = filter.Write([]byte("late\n\ngoroutine 1 [running]:\n"))
		if report := filter.finish(true); !strings.HasPrefix(report, "panic: late\n") {
			t.Errorf("got %q", report)
		}
	})
}

func TestConcurrentCrashesGiveOneReport(t *testing.T) {
	const stack = "\n\ngoroutine 7 [running]:\nmain.work()\n\t/main.go:3 +0x1\ncreated by main.main in goroutine 1\n\t/main.go:9 +0x1\n"
	const mapError = "fatal error: concurrent map writes"
	for stderr, expected := range map[string]string{
		"panic: first" + stack + "panic: second" + stack:                               "panic: first",
		mapError + "\n" + mapError + stack:                                             mapError,
		"fatal error: fatal error: concurrent map writesconcurrent map writes" + stack: mapError,
		mapError + stack + mapError + "\n":                                             mapError,
	} {
		synctest.Test(t, func(t *testing.T) {
			var output syncBuffer
			filter := crashFilter{output: &output}
			_, _ = filter.Write([]byte(stderr))
			actual := diagnostic.ParseCrash(filter.finish(true), diagnostic.SourceLayout{}).Text
			if actual != expected || output.String() != "" {
				t.Errorf("%q: got reason %q and output %q, expected %q and no output", stderr, actual, output.String(), expected)
			}
		})
	}
}

func TestRunMeasuresInitOfTimedPackages(t *testing.T) {
	t.Setenv("GODEBUG", "panicnil=1")
	program := buildProgram(t, map[string]string{
		"main.go": `package main
			import ("os"; _ "aoc/other"; _ "aoc/table.v2")
			func main() { print(os.Getenv("GODEBUG")); panic("late") }`,
		"other/other.go": `package other; var Kept []byte; func init() { Kept = make([]byte, 8<<20) }`,
		"table.v2/table.go": `package table; var Kept []byte
			func init() { Kept = make([]byte, 1<<20); print("init unfinished") }`,
	})

	var output syncBuffer
	out := Run(t.Context(), Spec{Worker: program, Output: &output, TimedPackages: []string{"aoc/table.v2"}})
	if cost := out.First.StartUp; cost.Bytes < 1<<20 || cost.Bytes > 2<<20 || cost.Allocs == 0 {
		t.Errorf("got init cost %+v", cost)
	}
	if actual := output.String(); actual != "init unfinishedpanicnil=1,inittrace=1" {
		t.Errorf("printed %q", actual)
	}
	if report := out.Err.Error(); !strings.Contains(report, "panic: late") || strings.Contains(report, "clock") {
		t.Errorf("reported %q", report)
	}

	var untimed syncBuffer
	out = Run(t.Context(), Spec{Worker: program, Output: &untimed})
	if actual := untimed.String(); actual != "init unfinishedpanicnil=1" || out.First.StartUp != (wire.Cost{}) {
		t.Errorf("with no list: printed %q, and cost %+v", actual, out.First.StartUp)
	}
}

func TestInitTraceFilterJoinsPartialWrites(t *testing.T) {
	const pieces = "a print\n|init |aoc/init| @|0.5| ms, |41| ms clock, |100| bytes, |2| allocs|\n|" +
		"init |init |aoc/b| @|42| ms, |0.025| ms clock, |10| bytes, |1| allocs|\n|init done"
	var rest strings.Builder
	filter := initTraceFilter{output: &rest, packages: []string{"aoc/init", "aoc/b"}}
	for piece := range strings.SplitSeq(pieces, "|") {
		_, _ = filter.Write([]byte(piece))
	}
	expected := wire.Cost{Time: 41025 * time.Microsecond, Allocs: 3, Bytes: 110}
	if actual := filter.finish(); actual != expected || rest.String() != "a print\ninit init done" {
		t.Errorf("got %+v and %q", actual, rest.String())
	}
}

// buildProgram builds files as a module named aoc, in the directory src/aoc.
func buildProgram(t *testing.T, files map[string]string, flags ...string) string {
	t.Helper()
	dir := filepath.Join(t.TempDir(), "src", "aoc")
	files["go.mod"] = "module aoc\n\ngo 1.23\n"
	for name, text := range files {
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	program := filepath.Join(dir, "program.exe")
	cmd := exec.Command("go", append([]string{"build", "-buildvcs=false", "-ldflags=-s -w", "-o", program}, flags...)...)
	cmd.Dir = dir
	if log, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, log)
	}
	return program
}

// syncBuffer collects output from several goroutines.
type syncBuffer struct {
	mu   sync.Mutex
	text strings.Builder
}

func (r *syncBuffer) Write(p []byte) (int, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.text.Write(p)
}

func (r *syncBuffer) String() string {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.text.String()
}
