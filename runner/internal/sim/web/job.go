package web

import (
	"cmp"
	"context"
	"io"
	"net/http"
	"strconv"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"

	"aoc/runner/internal/build"
	"aoc/runner/internal/diagnostic"
	"aoc/runner/internal/puzzle"
	"aoc/runner/internal/sim"
	"aoc/runner/internal/sim/render"
	"aoc/runner/internal/workspace"
	"aoc/runner/internal/workspace/config"
)

// findRequestedCase returns the case named by the query parameter "case", or an
// empty one if the day has no cases.
func findRequestedCase(session sim.Session, r *http.Request) workspace.Case {
	if session.Selection.Input != nil { // the --input file is not watched outside a workspace
		session.Day = session.Selection.ReloadInput().LoadDay(session.Workspace, session.Day.Date)
	}
	if c, found := session.FindCase(r.URL.Query().Get("case")); found {
		return c
	}
	return newEditorCase(session.Selection.Params)
}

// newEditorCase returns an empty case for text from the page's editor.
func newEditorCase(params map[string]string) workspace.Case {
	return workspace.Case{Case: config.Case{Name: "the input", Params: params}, IsPuzzleInput: true, Path: workspace.Stdin}
}

// job is a run that the page requested.
type job struct {
	dayState
	input workspace.Case
	part  int
}

// parseJob parses the query parameters "case", "part", "variant" and "edited". If "edited" is present,
// editedText replaces the text of the case. If it is "replaced", the text is unrelated to the case,
// whose parameters are dropped.
func (s *Server) parseJob(r *http.Request, editedText io.Reader) job {
	state, query := s.state.Load(), r.URL.Query()
	j := job{dayState: *state, input: findRequestedCase(state.session, r), part: 1}
	j.session.Selection.Variant = cmp.Or(query.Get("variant"), j.session.Selection.Variant)
	if query.Get("part") == "2" {
		j.part = 2
	}
	if query.Get("edited") == "replaced" {
		j.input.Params = state.session.Selection.Params
	}
	if query.Has("edited") {
		j.input = newEditorCase(j.input.Params)
		j.input.Text, j.input.Err = puzzle.ReadInput(editedText)
	}
	return j
}

// recordRun builds and runs the job. It reports an error in the Status of the result.
func (j job) recordRun(ctx context.Context) (run sim.RunRecording) {
	err := j.loadErr
	if err == nil {
		j.session.OpenPrograms(ctx, build.Options{Direct: true})
		defer j.session.Programs.Close()
		run, err = j.session.RecordPart(ctx, j.input, j.part)
	}
	if err != nil {
		run.Status = &diagnostic.PageResult{IsFailure: true, Diagnostic: err.Error()}
	}
	return run
}

// handleRun runs a job over a WebSocket. The page's first message is the edited text, and a second one
// stops the part. The server sends progress and partial snapshots, then the final result.
func (s *Server) handleRun(ctx context.Context, socket *websocket.Conn, r *http.Request) {
	socket.SetReadLimit(-1) // puzzle.ReadInput limits the size, and the rest is discarded
	_, editedText, err := socket.Reader(ctx)
	if err != nil {
		return
	}
	j := s.parseJob(r, editedText)
	_, _ = io.Copy(io.Discard, editedText) // the next read reports the same error

	runCtx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	go func() {
		if _, _, err := socket.Reader(ctx); err == nil {
			cancel(sim.ErrStopped)
		}
		cancel(nil)
	}()
	sendMessage := func(message any) { _ = wsjson.Write(ctx, socket, message) } // a closed socket cancels the run
	j.session.OnSnapshot = func(run sim.RunRecording) { sendMessage(run) }
	j.session.OnProgress = func(progress string) { sendMessage(map[string]string{"progress": progress}) }
	// After a shutdown, the result would only report its own cancellation.
	if run := j.recordRun(runCtx); ctx.Err() == nil {
		sendMessage(run)
		_ = socket.Close(websocket.StatusNormalClosure, "")
	}
}

// handleSave responds with a file, as set by the query parameters "format", "size" and
// "frames". It reruns the part, so that the server does not have to retain recordings.
func (s *Server) handleSave(w http.ResponseWriter, r *http.Request) {
	query := r.URL.Query()
	run := s.parseJob(r, r.Body).recordRun(r.Context())
	if run.Recording == nil && run.Status.Diagnostic != "" {
		http.Error(w, run.Status.Diagnostic, http.StatusConflict)
		return
	}
	options := render.Options{Size: parseOption(query.Get("size")), Frames: parseOption(query.Get("frames"))}
	file, err := EncodeRun(run, query.Get("format"), options)
	if err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	w.Header().Set("Content-Type", "application/octet-stream")
	_, _ = w.Write(file)
}

// parseOption parses a 16-bit unsigned integer. Invalid text yields 0, which selects the default.
func parseOption(text string) int {
	n, err := strconv.ParseUint(text, 10, 16)
	if err != nil {
		return 0
	}
	return int(n)
}
