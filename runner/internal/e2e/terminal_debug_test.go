//go:build linux

package e2e

import (
	"os"
	"path/filepath"
	"strconv"
	"testing"
)

func TestDebugForwardsCtrlCAndLeaksNoProcess(t *testing.T) {
	t.Parallel()
	dir := newDebugWorkspace(t)
	cmd := newCommand(t, dir, "debug", "2020", "1", "--variant", "spin")
	cmd.Env = append(cmd.Env, "AOC_SESSION=secret", "TMPDIR="+t.TempDir())
	s, _ := startWithControllingTerminal(t, cmd)
	s.expect("", "01.spinner.spin()", "(dlv)")
	s.expect("continue\n", `token ""`)
	s.expect("\x03", "received SIGINT", "(dlv)")
	s.expect("print 6*7\n", "42")
	_ = cmd.Process.Kill()
	_ = cmd.Wait()
	number, _ := os.ReadFile(filepath.Join(dir, "days/2020/01/pid"))
	pid, err := strconv.Atoi(string(number))
	if err != nil {
		t.Fatal(err)
	}
	waitForState(t, pid, "Z")
}
