package e2e

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/textproto"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
)

func newDebugWorkspace(t *testing.T) string {
	requireProgram(t, "dlv")
	return newWorkspace(t, map[string]string{
		"aoc.yaml":                   "days: {2020/01: {cases: {one: {text: a b, part1: 12, params: {extra: 10}}}}}",
		"fixtures/2020/02/input.txt": "x",
		"days/2020/02/day.go": `package day
			import "aoc/runner"
			func length(in string) int { return len(in) }
			func init() { runner.Register(2020, 2, runner.Part1(length)) }`,
		"lib/lib.go": `package lib
			import "aoc/runner"
			func Count[T any](list []T) int { return len(list) + runner.Param("extra", 0) }`,
		"days/2020/01/day.go": `package day
			import ("errors"; "fmt"; "os"; "strings"; "aoc/lib"; "aoc/runner")
			type solver interface{ spin(string) (int, int) }
			type spinner struct{ a, b int }
			func (spinner) spin(string) (int, int) {
				os.WriteFile("pid", []byte(fmt.Sprint(os.Getpid())), 0o644)
				fmt.Printf("token %q\n", os.Getenv("AOC_SESSION"))
				for {}
			}
			func refuse(string) (int, error) { return 0, errors.New("bad input") }
			func init() {
				runner.Register(2020, 1, runner.Parse(strings.Fields, runner.Part1(lib.Count[string])),
					runner.Variant("refuse", runner.TryParse(refuse, runner.Part1(func(n int) int { return n }))),
					runner.Variant("spin", runner.Both(solver(spinner{}).spin)))
			}`,
	})
}

func TestDebug(t *testing.T) {
	t.Parallel()
	dir := newDebugWorkspace(t)

	t.Run("stops in a part without a parser", func(t *testing.T) {
		cmd := newCommand(t, dir, "debug", "2020", "2")
		cmd.Stdin = strings.NewReader("continue\n")
		if out, err := cmd.CombinedOutput(); err != nil || !strings.Contains(string(out), "02.length()") {
			t.Errorf("%v after\n%s", err, out)
		}
	})

	t.Run("stops in a failing parser", func(t *testing.T) {
		cmd := newCommand(t, dir, "debug", "2020", "1")
		cmd.Stdin = strings.NewReader("continue\nrestart\ncontinue\n")
		out, _ := cmd.Output()
		_, session, _ := strings.Cut(string(out), "Type 'help'")
		if strings.Count(session, "01.refuse()") != 2 || !strings.Contains(session, "bad input") || cmd.ProcessState.ExitCode() != 1 {
			t.Errorf("%v after\n%s", cmd.ProcessState, out)
		}
	})

	t.Run("accepts a DAP client", func(t *testing.T) {
		cmd := newCommand(t, dir, "debug", "2020", "1", "--variant", "main", "--listen", "127.0.0.1:0")
		stdout, _ := cmd.StdoutPipe()
		if err := cmd.Start(); err != nil {
			t.Fatal(err)
		}
		lines := bufio.NewReader(stdout)
		_, _ = lines.ReadString('\n')
		var address string
		if _, err := fmt.Fscanf(lines, "waiting for an editor at %s", &address); err != nil {
			t.Fatal(err)
		}
		conn, err := net.Dial("tcp", address)
		if err != nil {
			t.Fatal(err)
		}
		defer conn.Close()
		client := dapClient{t, conn, textproto.NewReader(bufio.NewReader(conn))}
		client.sendRequest("initialize", `{"adapterID":"go","pathFormat":"path","linesStartAt1":true,"columnsStartAt1":true}`, "initialize")
		client.sendRequest("attach", `{"mode":"remote"}`, "attach")
		firstLine := fmt.Sprintf(`{"source":{"path":%q},"breakpoints":[{"line":3}]}`, filepath.Join(dir, "lib", "lib.go"))
		if response := client.sendRequest("setBreakpoints", firstLine, "setBreakpoints"); !strings.Contains(response, `"verified":true`) {
			t.Errorf("the breakpoint on the part's first line was refused: %s", response)
		}
		client.sendRequest("setBreakpoints", strings.Replace(firstLine, `{"line":3}`, "", 1), "setBreakpoints")
		client.sendRequest("setFunctionBreakpoints", `{"breakpoints":[]}`, "setFunctionBreakpoints")
		client.sendRequest("configurationDone", `{}`, "stopped")
		if top := client.sendRequest("stackTrace", `{"threadId":1,"levels":1}`, "stackTrace"); !strings.Contains(top, "lib.Count[string]") {
			t.Errorf("stopped at %s", top)
		}
		if argument := client.sendRequest("evaluate", `{"expression":"list","frameId":1000}`, "evaluate"); !strings.Contains(argument, `[\"a\",\"b\"]`) {
			t.Errorf("the argument list is not readable at the breakpoint: %s", argument)
		}
		client.sendRequest("continue", `{"threadId":1}`, "terminated")
		rest, _ := io.ReadAll(lines)
		if err := cmd.Wait(); err != nil || !strings.Contains(string(rest), "✓ pass") {
			t.Errorf("%v after %s", err, rest)
		}
	})
}

// A dapClient uses the Debug Adapter Protocol, as VS Code does.
type dapClient struct {
	*testing.T
	writer io.Writer
	reader *textproto.Reader
}

// sendRequest sends command and returns the first response or event whose name is expectedName.
func (client dapClient) sendRequest(command, arguments, expectedName string) string {
	client.Helper()
	request := fmt.Sprintf(`{"seq":1,"type":"request","command":%q,"arguments":%s}`, command, arguments)
	_, _ = fmt.Fprintf(client.writer, "Content-Length: %d\r\n\r\n%s", len(request), request)
	for {
		header, _ := client.reader.ReadMIMEHeader()
		length, _ := strconv.Atoi(header.Get("Content-Length"))
		body := make([]byte, length)
		_, _ = io.ReadFull(client.reader.R, body)
		var message struct {
			Command, Event string
			Success        bool
		}
		err := json.Unmarshal(body, &message)
		switch {
		case err != nil || message.Command != "" && !message.Success || message.Event == "terminated" && expectedName != message.Event:
			client.Fatalf("after %s: %s (%v)", command, body, err)
		case message.Command == expectedName || message.Event == expectedName:
			return string(body)
		}
	}
}
