//go:build unix

package e2e

import (
	"bufio"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"
)

// A benchWorkspace contains generated days, and runs the release build of aoc.
type benchWorkspace struct{ executable, dir string }

// newBenchWorkspace generates days with the manydays arguments in days, such as "25 slow".
func newBenchWorkspace(b *testing.B, days string) benchWorkspace {
	ws := benchWorkspace{filepath.Join(b.TempDir(), "aoc"), b.TempDir()}
	b.Setenv("GOCACHE", getGoCache())
	b.Setenv("XDG_CACHE_HOME", b.TempDir())
	repo := benchWorkspace{ws.executable, repositoryRoot}
	repo.runCommand(b, "go build -o "+ws.executable)
	ws.runCommand(b, "aoc init")
	repo.runCommand(b, fmt.Sprint("go run ./runner/internal/e2e/manydays ", ws.dir, " ", days))
	return ws
}

func (ws benchWorkspace) newCommand(line string) *exec.Cmd {
	args := strings.Split(line, " ")
	if args[0] == "aoc" {
		args[0] = ws.executable
	}
	cmd := exec.Command(args[0], args[1:]...)
	cmd.Dir = ws.dir
	return cmd
}

func (ws benchWorkspace) runCommand(b *testing.B, line string) {
	if output, err := ws.newCommand(line).CombinedOutput(); err != nil {
		b.Fatalf("%s: %v\n%s", line, err, output)
	}
}

// newEditor returns a function that rewrites file with a random number instead of the first
// occurrence of text after prefix, and returns that number.
func (ws benchWorkspace) newEditor(b *testing.B, file, prefix, text string) func() int {
	path := filepath.Join(ws.dir, file)
	original, _ := os.ReadFile(path)
	b.Cleanup(func() { _ = writeFile(path, string(original)) })
	return func() int {
		number := 1e9 + rand.IntN(1e9) // unseeded, so that Go's build cache misses
		if err := writeFile(path, strings.Replace(string(original), prefix+text, prefix+strconv.Itoa(number), 1)); err != nil {
			b.Fatal(err)
		}
		return number
	}
}

// measureMedian reports the median duration of work after one warm-up run, and the mean
// CPU time of the child processes that work has waited for.
func measureMedian(b *testing.B, work func()) {
	work()
	var times []time.Duration
	before := getChildCPUTime()
	for b.Loop() {
		start := time.Now()
		work()
		times = append(times, time.Since(start))
	}
	reportMedian(b, times, "ms")
	b.ReportMetric((getChildCPUTime()-before).Seconds()*1000/float64(len(times)), "CPU-ms")
}

func reportMedian(b *testing.B, times []time.Duration, unit string) {
	slices.Sort(times)
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(times[len(times)/2].Seconds()*1000, unit)
}

func getChildCPUTime() time.Duration {
	var usage syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_CHILDREN, &usage)
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}

func runForEachSize(b *testing.B, run func(*testing.B, benchWorkspace)) {
	for _, days := range []string{"2", "262"} {
		b.Run(days+"days", func(b *testing.B) { run(b, newBenchWorkspace(b, days)) })
	}
}

func BenchmarkUnchanged(b *testing.B) {
	runForEachSize(b, func(b *testing.B, ws benchWorkspace) {
		for _, line := range []string{"go run ./standalone", "aoc run 2015 1", "aoc run", "aoc record 2015 1", "aoc new 2015 1", "aoc init", "aoc list", "aoc --help", "aoc __complete run 2015 "} {
			b.Run(line, func(b *testing.B) { measureMedian(b, func() { ws.runCommand(b, line) }) })
		}
	})
}

func BenchmarkVerify(b *testing.B) {
	ws := newBenchWorkspace(b, "262")
	for _, line := range []string{"go test -count=1 ./days/...", "aoc verify"} {
		b.Run("unchanged/"+line, func(b *testing.B) { measureMedian(b, func() { ws.runCommand(b, line) }) })
		b.Run("helper edited/"+line, func(b *testing.B) {
			edit := ws.newEditor(b, "lib/lib.go", "Revision = ", "0")
			measureMedian(b, func() { edit(); ws.runCommand(b, line) })
		})
	}
}

func BenchmarkChanged(b *testing.B) {
	ws := newBenchWorkspace(b, "25 slow")
	for _, line := range []string{"go test ./days/...", "aoc verify --changed"} {
		b.Run("unchanged/"+line, func(b *testing.B) { measureMedian(b, func() { ws.runCommand(b, line) }) })
		b.Run("day edited/"+line, func(b *testing.B) {
			edit := ws.newEditor(b, "days/2015/01/day.go", "Revision = ", "0")
			measureMedian(b, func() { edit(); ws.runCommand(b, line) })
		})
	}
}

func BenchmarkInitWork(b *testing.B) {
	for _, kind := range []string{"pure-init", "impure-init"} {
		ws := newBenchWorkspace(b, "25 "+kind)
		for _, line := range []string{"go build ./days/...", "aoc verify"} {
			b.Run(kind+"/"+line, func(b *testing.B) {
				edit := ws.newEditor(b, "lib/lib.go", "Revision = ", "0")
				measureMedian(b, func() { edit(); ws.runCommand(b, line) })
			})
		}
	}
}

// BenchmarkSaveToAnswer interleaves its three measurements, since the machine's speed drifts.
func BenchmarkSaveToAnswer(b *testing.B) {
	runForEachSize(b, func(b *testing.B, ws benchWorkspace) {
		editStandalone := ws.newEditor(b, "standalone/main.go", "", "1000000007")
		editCode := ws.newEditor(b, "days/2015/01/day.go", "", "1000000007")
		editFixture := ws.newEditor(b, "fixtures/2015/01/example.txt", "", "0")
		waitForNumber := ws.startWatch(b)
		code, fixture := editCode(), 0
		waitForNumber(code)
		saves := []struct {
			unit  string
			work  func()
			times []time.Duration
		}{
			{unit: "go-run-ms", work: func() { editStandalone(); ws.runCommand(b, "go run ./standalone") }},
			{unit: "code-ms", work: func() { code = editCode(); waitForNumber(code + fixture) }},
			{unit: "fixture-ms", work: func() { fixture = editFixture(); waitForNumber(code + fixture) }},
		}
		for b.Loop() {
			for i, save := range saves {
				time.Sleep(300 * time.Millisecond)
				start := time.Now()
				save.work()
				saves[i].times = append(save.times, time.Since(start))
			}
		}
		for _, save := range saves {
			reportMedian(b, save.times, save.unit)
		}
	})
}

// startWatch starts aoc watch, and returns a function that waits until it prints a number.
func (ws benchWorkspace) startWatch(b *testing.B) (waitForNumber func(int)) {
	watch := ws.newCommand("aoc watch")
	stdout, _ := watch.StdoutPipe()
	if err := watch.Start(); err != nil {
		b.Fatal(err)
	}
	b.Cleanup(func() { _, _ = watch.Process.Signal(os.Interrupt), watch.Wait() })
	lines := bufio.NewScanner(stdout)
	return func(number int) {
		for lines.Scan() && !strings.Contains(lines.Text(), strconv.Itoa(number)) {
		}
	}
}
