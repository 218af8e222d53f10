package e2e

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/robustio"
	"github.com/rogpeppe/go-internal/testscript"
	"github.com/shirou/gopsutil/v4/process"
)

// TestScripts runs each of testdata/*.txtar in a separate directory.
func TestScripts(t *testing.T) {
	t.Parallel()
	executable := requireProgram(t, "aoc")
	testscript.Run(t, testscript.Params{
		Dir:           "testdata",
		WorkdirRoot:   newStableDir(t),
		UpdateScripts: *update,
		Setup: func(env *testscript.Env) error {
			env.Setenv("REPO", repositoryRoot)
			env.Setenv("AOC_DIR", filepath.Dir(executable))
			return isolateEnv(env.WorkDir, env.Setenv)
		},
		Condition: func(name string) (bool, error) {
			switch name {
			case "cgo":
				return getGoEnv("CGO_ENABLED") == "1", nil
			case "cover":
				return testing.CoverMode() != "", nil
			}
			return false, fmt.Errorf("unknown condition %q", name)
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"expectExit":    expectExit,
			"writeFile":     writeEscapedFile,
			"renameFile":    renameFile,
			"replaceText":   replaceText,
			"waitForText":   waitForText,
			"waitForExit":   waitForExit,
			"backdateFiles": backdateFiles,
			"glob":          printGlobMatches,
			"mockSite":      controlMockSite,
		},
	})
}

// expectExit STATUS COMMAND... runs COMMAND and checks that its exit status is STATUS.
func expectExit(ts *testscript.TestScript, _ bool, args []string) {
	status := 0
	err := ts.Exec(args[1], args[2:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		status, err = exit.ExitCode(), nil
	}
	ts.Check(err)
	if strconv.Itoa(status) != args[0] {
		ts.Fatalf("exit status %d, expected %s", status, args[0])
	}
}

// writeEscapedFile implements writeFile FILE TEXT, which replaces FILE atomically.
// TEXT may contain Go's escape sequences.
func writeEscapedFile(ts *testscript.TestScript, _ bool, args []string) {
	text, err := strconv.Unquote(`"` + strings.ReplaceAll(args[1], `"`, `\"`) + `"`)
	ts.Check(err)
	path := ts.MkAbs(args[0])
	ts.Check(writeFile(path+".tmp", text))
	ts.Check(robustio.Rename(path+".tmp", path))
}

// renameFile OLD NEW is mv with retries, since Windows cannot rename a file that aoc has open.
func renameFile(ts *testscript.TestScript, _ bool, args []string) {
	ts.Check(robustio.Rename(ts.MkAbs(args[0]), ts.MkAbs(args[1])))
}

// replaceText FILE OLD NEW edits FILE and restores its modification time, so only the content changes.
func replaceText(ts *testscript.TestScript, _ bool, args []string) {
	path, text := ts.MkAbs(args[0]), ts.ReadFile(args[0])
	info, err := os.Stat(path)
	ts.Check(err)
	if !strings.Contains(text, args[1]) {
		ts.Fatalf("%s does not contain %q", args[0], args[1])
	}
	ts.Check(writeFile(path, strings.ReplaceAll(text, args[1], args[2])))
	ts.Check(os.Chtimes(path, info.ModTime(), info.ModTime()))
}

// backdateFiles [-recent] FILE... sets modification times to 2020-01-01, or with -recent to 5 s ago.
func backdateFiles(ts *testscript.TestScript, _ bool, args []string) {
	modTime := time.Date(2020, 1, 1, 0, 0, 0, 0, time.UTC)
	if args[0] == "-recent" {
		modTime, args = time.Now().Add(-5*time.Second), args[1:]
	}
	for _, file := range args {
		ts.Check(os.Chtimes(ts.MkAbs(file), modTime, modTime))
	}
}

// printGlobMatches implements glob PATTERN, which prints the matching paths.
func printGlobMatches(ts *testscript.TestScript, _ bool, args []string) {
	paths, err := filepath.Glob(ts.MkAbs(args[0]))
	ts.Check(err)
	_, _ = fmt.Fprintln(ts.Stdout(), strings.Join(paths, "\n"))
}

// waitForText FILE TEXT waits until FILE contains TEXT.
func waitForText(ts *testscript.TestScript, _ bool, args []string) {
	var data []byte
	if !waitUntil(func() bool {
		data, _ = os.ReadFile(ts.MkAbs(args[0]))
		return strings.Contains(string(data), args[1])
	}) {
		ts.Fatalf("timed out waiting for %q in %s:\n%s", args[1], args[0], data)
	}
}

// waitForExit FILE waits until the process whose PID is at the start of FILE has exited.
func waitForExit(ts *testscript.TestScript, _ bool, args []string) {
	var pid int32
	_, err := fmt.Sscan(ts.ReadFile(args[0]), &pid)
	ts.Check(err)
	if !waitUntil(func() bool { return !isRunning(pid) }) {
		ts.Fatalf("process %d is still running", pid)
	}
}

func isRunning(pid int32) bool {
	p, err := process.NewProcess(pid)
	if err != nil {
		return false
	}
	status, _ := p.Status() // fails on Windows, which has no zombie processes
	return !slices.Contains(status, process.Zombie)
}
