package web

import (
	"bytes"
	"context"
	"embed"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"html/template"
	"io"
	"io/fs"
	"path"

	"aoc/runner/internal/diagnostic"
	"aoc/runner/internal/puzzle"
	"aoc/runner/internal/sim"
	"aoc/runner/internal/sim/render"
	"aoc/runner/internal/workspace"
)

//go:embed page
var pageFiles embed.FS

// Formats lists the file extensions that EncodeRun supports.
var Formats = []string{".gif", ".png", ".txt", ".html", ".dot"}

// EncodeRun encodes run in format, which is one of Formats. The .html page only replays run.
// With a comparison, the other formats end at the first difference.
func EncodeRun(run sim.RunRecording, format string, options render.Options) ([]byte, error) {
	if run.Recording == nil {
		return nil, errors.New("the part drew nothing: call runner.Draw and runner.Step in it")
	}
	if c := run.Comparison; c != nil && len(c.Differences) > 0 && format != ".html" {
		shortened := *run.Recording
		shortened.Steps = min(shortened.Steps, c.Differences[0].Begin+1)
		run.Recording = &shortened
	}
	var file bytes.Buffer
	var err error
	switch format {
	case ".gif":
		err = render.WriteGIF(&file, run.Recording, options)
	case ".png":
		err = render.WritePNG(&file, run.Recording, options)
	case ".txt":
		err = render.WriteText(&file, run.Recording)
	case ".dot":
		err = render.WriteDOT(&file, run.Recording)
	case ".html":
		return BuildReplayPage(run, "")
	default:
		err = fmt.Errorf("unknown format %q", format)
	}
	return file.Bytes(), err
}

// BuildReplayPage returns a page that replays run. It links to calendarURL, unless that is empty.
func BuildReplayPage(run sim.RunRecording, calendarURL string) ([]byte, error) {
	var page bytes.Buffer
	err := writePage(&page, pageData{Date: run.Result.Date, Run: redactRun(run), CalendarURL: calendarURL})
	return page.Bytes(), err
}

// redactRun removes the output and the diagnostic, which may quote the puzzle input, and the
// status, which means nothing to a visitor.
func redactRun(run sim.RunRecording) *sim.RunRecording {
	status := diagnostic.NewVisitorResult(run.Result.Part, run.Result.Answer)
	if status.IsFailure && run.Result.Case.IsPuzzleInput {
		status.Diagnostic = "The part ended with an error."
	} else if status.IsFailure {
		status.Diagnostic = run.Status.Diagnostic
	}
	redacted := &sim.RunRecording{Status: status, Recording: run.Recording}
	if run.Comparison != nil {
		comparison := *run.Comparison
		comparison.Reference = *redactRun(comparison.Reference)
		redacted.Variant, comparison.Reference.Variant = run.Variant, run.Comparison.Reference.Variant
		redacted.Comparison = &comparison
	}
	return redacted
}

// BuildSolverPage returns a page that runs the day of session on any input. It links to calendarURL,
// unless that is empty. The other parameters are those of [sim.Session.BuildSolver].
func BuildSolverPage(ctx context.Context, session sim.Session, source fs.FS, run sim.RunRecording, privateFiles []workspace.Case, calendarURL string) ([]byte, error) {
	const maxMegabytes = 20 // a typical day needs less than 2
	solver, err := session.BuildSolver(ctx, source, run, privateFiles)
	if err != nil {
		return nil, err
	}
	var page bytes.Buffer
	if err := writePage(&page, pageData{Date: session.Day.Date, Solver: solver, CalendarURL: calendarURL}); err != nil {
		return nil, err
	}
	if megabytes := float64(page.Len()) / 1e6; megabytes > maxMegabytes {
		return nil, fmt.Errorf("the page would be %.1f MB, and the limit is %d MB", megabytes, maxMegabytes)
	}
	return page.Bytes(), nil
}

// pageData fills index.html. The page replays Run, runs Solver or, if both are nil, connects to the Server.
type pageData struct {
	Date        puzzle.Date
	Run         *sim.RunRecording
	Solver      *sim.Solver
	CalendarURL string

	Style     template.CSS // set by writePage, like ImportMap
	ImportMap template.HTML
}

// writePage writes the viewer as a single HTML file. An import map of data URLs embeds the
// ES modules, so they need no bundler.
func writePage(w io.Writer, data pageData) error {
	readFile := func(name string) []byte {
		data, _ := pageFiles.ReadFile(name) // reading an embedded file cannot fail
		return data
	}
	scripts, _ := fs.Glob(pageFiles, "page/*.js")
	imports := map[string]string{}
	for _, name := range scripts {
		imports["aoc/"+path.Base(name)] = "data:text/javascript;base64," + base64.StdEncoding.EncodeToString(readFile(name))
	}
	importMap, _ := json.Marshal(map[string]any{"imports": imports}) // encoding strings cannot fail
	data.Style = template.CSS(readFile("page/style.css"))
	data.ImportMap = template.HTML(`<script type="importmap">` + string(importMap) + `</script>`)
	return template.Must(template.ParseFS(pageFiles, "page/index.html")).Execute(w, data)
}
