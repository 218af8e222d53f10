package runnertest

import (
	"encoding/gob"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"

	"aoc/runner/internal/wire"
)

// dayDir is the initial working directory, read before a test can change it.
var dayDir, _ = os.Getwd()

// A client sends requests to an aoc process that runs [wire.TestCommand].
type client struct {
	cmd     *exec.Cmd
	stdin   io.Closer
	stderr  strings.Builder
	encoder *gob.Encoder
	decoder *gob.Decoder
}

func startClient() (*client, error) {
	path, err := findExecutable()
	if err != nil {
		return nil, err
	}
	// Another version of aoc may evaluate answers differently, so its file is a cache input.
	trackedPath, _ := makeTrackablePath(path)
	_, _ = os.Stat(trackedPath)

	c := &client{cmd: exec.Command(path, wire.TestCommand)}
	c.cmd.Dir, c.cmd.Stderr = dayDir, &c.stderr
	stdin, err := c.cmd.StdinPipe()
	if err != nil {
		return nil, err
	}
	stdout, err := c.cmd.StdoutPipe()
	if err != nil {
		return nil, err
	}
	c.stdin, c.encoder, c.decoder = stdin, gob.NewEncoder(stdin), gob.NewDecoder(stdout)
	return c, c.cmd.Start()
}

func (c *client) sendRequest(request, response any) error {
	err := c.encoder.Encode(request)
	if err == nil {
		err = c.decoder.Decode(response)
	}
	if err == nil {
		return nil
	}
	if exitErr := c.close(); exitErr != nil {
		return exitErr
	}
	return fmt.Errorf("%s sent no response: %w", c.cmd.Path, err)
}

// close waits for aoc to exit. If aoc failed, the first call returns an error with its stderr.
func (c *client) close() error {
	if c.cmd.ProcessState != nil {
		return nil
	}
	_ = c.stdin.Close()
	err := c.cmd.Wait()
	switch stderr := strings.TrimSpace(c.stderr.String()); {
	case err == nil:
		return nil
	case strings.Contains(stderr, wire.TestCommand):
		return fmt.Errorf("%s is older than this workspace's runner/, or is another program: install the latest aoc", c.cmd.Path)
	default:
		return fmt.Errorf("%s\n(%s: %w)", stderr, c.cmd.Path, err)
	}
}

// findExecutable searches PATH for aoc, and then the directories that go install writes to,
// which an editor's PATH often omits.
func findExecutable() (string, error) {
	dirs := []string{os.Getenv("GOBIN")}
	for _, root := range filepath.SplitList(os.Getenv("GOPATH")) {
		dirs = append(dirs, filepath.Join(root, "bin"))
	}
	if home, err := os.UserHomeDir(); err == nil {
		dirs = append(dirs, filepath.Join(home, "go", "bin"))
	}
	if path, err := exec.LookPath("aoc"); err == nil {
		return path, nil
	}
	for _, dir := range dirs {
		if path, err := exec.LookPath(filepath.Join(dir, "aoc")); err == nil && filepath.IsAbs(dir) {
			return path, nil
		}
	}
	return "", errors.New("this test gets its cases from aoc, which is not on the PATH, nor in $GOBIN, $GOPATH/bin or ~/go/bin: install it in one of those")
}

// addCacheInputs makes go test invalidate a cached pass when one of plan.Paths is modified, created
// or removed. Its cache tracks only the paths that the test process itself has tried to open.
func addCacheInputs(plan wire.TestPlan) error {
	logFlag := flag.Lookup("test.testlogfile")
	if logFlag == nil || logFlag.Value.String() == "" {
		return nil // go test does not cache this run
	}
	if plan.Uncacheable {
		// The log exists when go test stores the result, but not when it looks the result up.
		plan.Paths = append(plan.Paths, logFlag.Value.String())
	}
	for _, path := range plan.Paths {
		trackedPath, err := makeTrackablePath(path)
		if err != nil {
			return fmt.Errorf("go test cannot detect a change to %s, so run it with -count=1: %w", path, err)
		}
		if file, err := os.Open(trackedPath); err == nil {
			_ = file.Close()
		}
	}
	return nil
}

// makeTrackablePath rewrites path as dayDir followed by a relative path, without cleaning it,
// because the cache of go test ignores a path that does not start with the module's directory.
func makeTrackablePath(path string) (string, error) {
	base := dayDir
	// Except on Windows, ".." after a symbolic link is the parent of the link's target.
	if resolved, err := filepath.EvalSymlinks(dayDir); err == nil && runtime.GOOS != "windows" {
		base = resolved
	}
	relative, err := filepath.Rel(base, path)
	if err != nil {
		return path, err // path is on another drive
	}
	return dayDir + string(filepath.Separator) + relative, nil
}
