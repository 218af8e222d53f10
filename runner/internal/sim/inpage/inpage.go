// Package inpage replaces the parent process in an exported page.
//
// It is compiled into the day's WebAssembly module and is initialized before any day. The page
// starts the module three times per run: to encode the job, as an ordinary worker, and to convert
// the worker's messages to JSON. A panic or an infinite loop in the day therefore loses no output.
// This package and its imports must compile with Go 1.23.
package inpage

import (
	"bufio"
	"io"
	"os"
	"reflect"
	"strconv"
	"strings"

	"aoc/runner/internal/diagnostic"
	"aoc/runner/internal/sim/recording"
	"aoc/runner/internal/wire"
)

func init() {
	switch os.Getenv("AOC_PAGE") {
	case "job":
		_, _ = os.Stdout.Write(readRunConfig().Job.Message().Append(nil))
		os.Exit(0)
	case "snapshot":
		messages := bufio.NewReader(os.NewFile(3, "the worker's messages"))
		_, _ = os.Stdout.Write(append(appendJSON(nil, reflect.ValueOf(readRunConfig().replayMessages(messages))), '\n'))
		os.Exit(0)
	}
}

// runConfig describes the run that the page requested.
type runConfig struct {
	Job    wire.Job
	Module string // the import path of the workspace
	State  string // "running", "stopped" or "ended"
	Stderr string
}

// readRunConfig reads the environment, the input from stdin, and parameter name/value pairs from
// the arguments. A JSON decoder would add 100 kB to every page.
func readRunConfig() runConfig {
	job := wire.Job{Year: readIntEnv("YEAR"), Day: readIntEnv("DAY"), Part: readIntEnv("PART"), Variant: os.Getenv("VARIANT")}
	job.Mode = wire.Draw
	job.Input = readAll(os.Stdin)
	job.Params = map[string]string{}
	for i := 1; i+1 < len(os.Args); i += 2 {
		job.Params[os.Args[i]] = os.Args[i+1]
	}
	return runConfig{
		Job:    job,
		Module: os.Getenv("MODULE"),
		State:  os.Getenv("STATE"),
		Stderr: readAll(os.NewFile(5, "the worker's stderr")),
	}
}

func readIntEnv(variable string) int {
	n, _ := strconv.Atoi(os.Getenv(variable)) // the page always sets a valid integer
	return n
}

func readAll(file *os.File) string {
	text, _ := io.ReadAll(file) // an in-memory read cannot fail
	return string(text)
}

type runRecording struct {
	Status    *diagnostic.PageResult `json:"status"`
	Recording *recording.Recording   `json:"recording"`
	Params    map[string]string      `json:"params"`
}

func (r runConfig) replayMessages(messages *bufio.Reader) runRecording {
	recorder, answer := recording.NewRecorder(), ""
	problem := &diagnostic.Diagnostic{Text: "ended with no answer"}
	if r.State == "stopped" {
		problem.Text = "stopped"
	} else if report := diagnostic.FindLastCrash(r.Stderr); report != "" {
		problem = diagnostic.ParseCrash(report, diagnostic.SourceLayout{Runner: r.Module + "/runner/", Modules: []string{r.Module + "/"}})
	}
	for m, err := wire.Read(messages); err == nil; m, err = wire.Read(messages) {
		switch m.Kind {
		case wire.Answer:
			if int(m.Int(0)) == r.Job.Part {
				answer = m.Text(0)
			}
		case wire.Todo:
			problem = &diagnostic.Diagnostic{Text: "not written yet"}
		case wire.Failure:
			problem = &diagnostic.Diagnostic{Text: m.Text(0), Input: diagnostic.Location{File: "the input", Line: int(m.Int(1)), Column: int(m.Int(2))}}
			problem.Input.SetSource(r.Job.Input)
		default:
			recorder.AddMessage(m)
		}
	}
	run := runRecording{Recording: recorder.Snapshot(), Params: r.Job.Params}
	status := diagnostic.NewVisitorResult(r.Job.Part, answer)
	if status.IsFailure {
		status.SetDiagnostic(problem)
		status.Diagnostic = strings.ReplaceAll(status.Diagnostic, "\n"+r.Module+"/", "\n")
	}
	if r.State != "running" {
		run.Status = status
	}
	return run
}
