package e2e

import (
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/gofrs/flock"
)

var (
	update   = flag.Bool("update", false, "rewrite the expected output in scripts")
	editSeed = flag.Int("seed", 1, "the seed of the random edits and file operations")
	goroot   = flag.String("goroot", "", "the Go installation that builds the workspaces, instead of the one that builds aoc")

	repositoryRoot, _ = filepath.Abs("../../..")
)

func TestMain(m *testing.M) {
	// The tests often wait for timers and child processes, so one test per core would leave cores idle.
	_ = flag.Set("test.parallel", strconv.Itoa(2*runtime.GOMAXPROCS(0)))
	flag.Parse()
	lock, err := acquireStableRoot()
	if err != nil {
		log.Fatal(err)
	}
	defer lock.Close()
	defer os.RemoveAll(stableRoot)
	binDir := filepath.Join(stableRoot, "bin")
	if err := buildExecutable(binDir); err != nil {
		log.Panic(err)
	}
	prependPath(binDir)
	if *goroot != "" {
		prependPath(filepath.Join(*goroot, "bin"))
		_ = os.Unsetenv("GOROOT")
		_ = os.Setenv("GOTOOLCHAIN", "local")
	}
	m.Run()
}

// stableRoot is a temporary directory whose path is the same in every run. The keys of Go's build
// cache include a package's directory, so a workspace with a random path is compiled in every run.
var stableRoot string

// acquireStableRoot sets stableRoot to the first path that no concurrent run has locked, and
// creates it empty.
func acquireStableRoot() (*flock.Flock, error) {
	for index := 0; ; index++ {
		stableRoot = filepath.Join(os.TempDir(), fmt.Sprintf("aoc-e2e-%d-%d", os.Getuid(), index))
		lock := flock.New(stableRoot + ".lock")
		isLocked, err := lock.TryLock()
		if err != nil {
			return nil, err
		}
		if isLocked {
			return lock, errors.Join(os.RemoveAll(stableRoot), os.Mkdir(stableRoot, 0o700))
		}
	}
}

// newStableDir is t.TempDir under stableRoot. A test can call it once.
func newStableDir(t *testing.T) string {
	dir := filepath.Join(stableRoot, strings.ReplaceAll(t.Name(), "/", "-"))
	if err := os.Mkdir(dir, 0o755); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = os.RemoveAll(dir) })
	return dir
}

func prependPath(dir string) {
	_ = os.Setenv("PATH", dir+string(os.PathListSeparator)+os.Getenv("PATH"))
}

// buildExecutable builds ./aoc into binDir, with -race and -cover if this test binary has them.
func buildExecutable(binDir string) error {
	embedDir := filepath.Join(binDir, "embed")
	names, err := exec.Command("go", "list", "-find", "-f", `{{join .EmbedFiles " "}}`, repositoryRoot).Output()
	if err != nil {
		return fmt.Errorf("listing the embedded files: %w", err)
	}
	for name := range strings.FieldsSeq(string(names)) {
		data, err := os.ReadFile(filepath.Join(repositoryRoot, name))
		if err := errors.Join(err, writeFile(filepath.Join(embedDir, name), string(data))); err != nil {
			return err
		}
	}
	args := []string{"build", "-o", binDir, "-buildvcs=false", "-ldflags=-s -w -X 'main.embedDir=" + embedDir + "'"}
	if info, ok := debug.ReadBuildInfo(); ok && slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"}) {
		args = append(args, "-race")
	}
	if mode := testing.CoverMode(); mode != "" {
		args = append(args, "-covermode="+mode, "-coverpkg=aoc/...")
		_ = os.Setenv("GOCOVERDIR", flag.Lookup("test.gocoverdir").Value.String())
	}
	if output, err := exec.Command("go", append(args, "./aoc")...).CombinedOutput(); err != nil {
		return fmt.Errorf("building aoc: %w\n%s", err, output)
	}
	return nil
}

// trackSources makes the cache of go test depend on the sources of aoc, which this test binary
// does not link. The cache key includes the entries of each directory that a test reads.
var trackSources = sync.OnceFunc(func() {
	_, _ = os.ReadDir(repositoryRoot)
	for _, dir := range []string{"days", "fixtures", "runner"} {
		_ = filepath.WalkDir(filepath.Join(repositoryRoot, dir), func(string, fs.DirEntry, error) error { return nil })
	}
})

// requireProgram returns the path of the first of names that is installed.
// If none is, it skips the test, or fails it in CI.
func requireProgram(t *testing.T, names ...string) string {
	for _, name := range names {
		if path, err := exec.LookPath(name); err == nil {
			return path
		}
	}
	if os.Getenv("CI") != "" {
		t.Fatalf("%s is not installed", names[0])
	}
	t.Skipf("%s is not installed", names[0])
	return ""
}

// newCommand returns a command that runs aoc in dir, with its cache and configuration under dir.
func newCommand(t *testing.T, dir string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(t.Context(), "aoc", args...)
	cmd.Dir, cmd.Env = dir, os.Environ()
	if runtime.GOOS != "windows" { // Windows can only kill a process
		cmd.Cancel = func() error { return cmd.Process.Signal(os.Interrupt) }
	}
	cmd.WaitDelay = 5 * time.Second
	if err := isolateEnv(dir, func(name, value string) { cmd.Env = append(cmd.Env, name+"="+value) }); err != nil {
		t.Fatal(err)
	}
	return cmd
}

// newWorkspace writes files into a new directory, runs aoc init there and returns its path.
func newWorkspace(t *testing.T, files map[string]string) string {
	dir := newStableDir(t)
	save := newFileWriter(t, dir)
	for name, text := range files {
		save(name, text)
	}
	if output, err := newCommand(t, dir, "init").CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	return dir
}

func getGoEnv(name string) string {
	value, _ := exec.Command("go", "env", name).Output()
	return strings.TrimSpace(string(value))
}

var getGoCache = sync.OnceValue(func() string { return getGoEnv("GOCACHE") })

// isolateEnv calls setenv to put the home directory under dir and to make the real site unreachable.
func isolateEnv(dir string, setenv func(name, value string)) error {
	trackSources()
	home := filepath.Join(dir, ".home")
	for _, name := range []string{"HOME", "USERPROFILE", "AppData", "LocalAppData"} {
		setenv(name, home)
	}
	for _, name := range []string{"XDG_CACHE_HOME", "XDG_CONFIG_HOME", "AOC_SESSION", "ADVENT_OF_CODE_SESSION"} {
		setenv(name, "")
	}
	setenv("GOCACHE", getGoCache())
	setenv("GOARCH", runtime.GOARCH) // under qemu, the go command defaults to the host's architecture
	setenv("GOPROXY", "off")
	setenv("GORACE", "atexit_sleep_ms=0")
	setenv("AOC_URL", "http://127.0.0.1:1")
	config := filepath.Join(home, map[string]string{"darwin": "Library/Application Support", "linux": ".config"}[runtime.GOOS])
	cache := filepath.Join(home, map[string]string{"darwin": "Library/Caches", "linux": ".cache"}[runtime.GOOS])
	setenv("CONFIG", config)
	setenv("CACHE", cache)
	// Go's telemetry would write into dir during its removal.
	return writeFile(filepath.Join(config, "go", "telemetry", "mode"), "off")
}

// newFileWriter returns a function that writes a file under dir and fails the test on an error.
func newFileWriter(t *testing.T, dir string) func(name, text string) {
	return func(name, text string) {
		if err := writeFile(filepath.Join(dir, name), text); err != nil {
			t.Fatal(err)
		}
	}
}

func writeFile(path, text string) error {
	return errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(text), 0o644))
}

// waitUntil polls condition, and reports whether it became true within a minute.
func waitUntil(condition func() bool) bool {
	for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); time.Sleep(10 * time.Millisecond) {
		if condition() {
			return true
		}
	}
	return false
}
