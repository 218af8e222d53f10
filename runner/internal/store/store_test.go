package store

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"testing"
	"time"
)

const fileSize = 1 << 20

// TestKilledWriterLeavesCompleteFile kills a child process that updates a file in a loop.
func TestKilledWriterLeavesCompleteFile(t *testing.T) {
	for path := os.Getenv("WRITE_TO"); path != ""; {
		err := Update(path, Public, func(old []byte) ([]byte, error) { return bytes.Repeat([]byte{old[0] + 1}, fileSize), nil })
		if err != nil {
			t.Fatal(err)
		}
		fmt.Println("updated")
	}
	path := filepath.Join(t.TempDir(), "file")
	data := make([]byte, fileSize)
	if err := Write(path, data, Public); err != nil {
		t.Fatal(err)
	}
	for i := range 10 {
		writer := exec.Command(os.Args[0], "-test.run", t.Name())
		writer.Env = append(os.Environ(), "WRITE_TO="+path)
		output, err := writer.StdoutPipe()
		if err := errors.Join(err, writer.Start()); err != nil {
			t.Fatal(err)
		}
		// An update shows that the previous writer's lock was released. Polling the file would keep
		// it open, which on Windows makes the update fail.
		if line, err := bufio.NewReader(output).ReadString('\n'); line != "updated\n" {
			t.Fatalf("the writer printed %q, expected an update: %v", line, err)
		}
		time.Sleep(time.Duration(i) * 300 * time.Microsecond)
		_, _ = writer.Process.Kill(), writer.Wait()
		if data, _ = os.ReadFile(path); len(data) != fileSize || bytes.Count(data, data[:1]) != fileSize {
			t.Fatalf("the file has %d bytes, or mixes the content of two writes", len(data))
		}
	}
}

func TestWritePreservesLinksAndModes(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("symbolic links require a privilege, and files have no modes")
	}
	dir := t.TempDir()
	target, link := filepath.Join(dir, "target"), filepath.Join(dir, "link")
	_, _ = os.WriteFile(target, nil, 0o700), os.Symlink(target, link)
	for _, c := range []struct{ mode, expected os.FileMode }{{Public, 0o700}, {Private, 0o600}} {
		if err := Write(link, []byte("new"), c.mode); err != nil {
			t.Fatal(err)
		}
		if info, _ := os.Stat(target); info.Size() != 3 || info.Mode() != c.expected {
			t.Errorf("%d bytes, mode %v", info.Size(), info.Mode())
		}
	}
}
