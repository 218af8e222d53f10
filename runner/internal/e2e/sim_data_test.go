package e2e

import (
	"strings"
	"testing"

	"github.com/coder/websocket"
)

func TestSimWatchesDataFilesButNotOwnLog(t *testing.T) {
	t.Parallel()
	dir := newWorkspace(t, map[string]string{
		"fixtures/2020/01/input.txt": "real",
		"days/2020/01/data.csv":      "first",
		"days/2020/01/day.go": `package day
import ("os"; "aoc/runner")
func init() {
	runner.Register(2020, 1, runner.Part1(func(string) string {
		log, _ := os.ReadFile("log")
		os.WriteFile("log", append(log, '.'), 0o644)
		answer, _ := os.ReadFile("data.csv")
		return string(answer)
	}))
}`,
	})
	save := newFileWriter(t, dir)
	address := startServer(t, dir, "2020", "1")
	socket, _, err := websocket.Dial(t.Context(), address+"changes", nil) //nolint:bodyclose // the socket owns the body
	if err != nil {
		t.Fatal(err)
	}
	caseLists := make(chan string, 100)
	go func() {
		for {
			_, caseList, err := socket.Read(t.Context())
			if err != nil {
				return
			}
			caseLists <- string(caseList)
		}
	}()
	countUpdatesUntilCase := func(name string) (count int) {
		save("fixtures/2020/01/"+name+".txt", "x")
		for !strings.Contains(<-caseLists, name) {
			count++
		}
		return count
	}
	countUpdatesUntilCase("before")
	for range 10 {
		sendRequest(t, "POST", address+"save")
	}
	if count := countUpdatesUntilCase("after"); count > 0 {
		t.Errorf("10 runs caused %d notifications", count)
	}
	sendRequest(t, "POST", address+"save")
	save("days/2020/01/data.csv", "second")
	if !waitUntil(func() bool { return len(caseLists) > 0 }) {
		t.Error("the edit caused no notification")
	}
}
