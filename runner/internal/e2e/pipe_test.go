package e2e

import (
	"os"
	"strings"
	"testing"
)

func TestClosedPipeEndsACommandQuietly(t *testing.T) {
	t.Parallel()
	for _, command := range []string{"run 2022 14", "verify --json", "list", "--help"} {
		reader, writer, err := os.Pipe()
		if err != nil {
			t.Fatal(err)
		}
		_ = reader.Close()
		var stderr strings.Builder
		cmd := newCommand(t, t.TempDir(), strings.Fields(command)...)
		cmd.Stdout, cmd.Stderr = writer, &stderr
		err = cmd.Run()
		_ = writer.Close()
		if cmd.ProcessState.ExitCode() != 141 || stderr.Len() > 0 {
			t.Errorf("aoc %s: %v after %q", command, err, &stderr)
		}
	}
}
