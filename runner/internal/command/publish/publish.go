// Package publish implements aoc publish, which exports a workspace as a static
// site: a calendar, and a page for each day that draws. It runs only examples.
package publish

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"

	"aoc/runner/internal/build"
	simcommand "aoc/runner/internal/command/sim"
	"aoc/runner/internal/engine"
	"aoc/runner/internal/engine/snapshot"
	"aoc/runner/internal/puzzle"
	"aoc/runner/internal/report"
	"aoc/runner/internal/sim"
	"aoc/runner/internal/sim/render"
	"aoc/runner/internal/sim/web"
	"aoc/runner/internal/store"
	"aoc/runner/internal/workspace"
)

// Options configures Run.
type Options struct {
	Workspace *workspace.Workspace
	OutputDir string
	Source    fs.FS // the source of aoc, for compiling days to WebAssembly
	Console   *report.Console
}

// Run writes the site to o.OutputDir.
func Run(ctx context.Context, o Options) error {
	dates := o.Workspace.ListDates(puzzle.Date{})
	programs := engine.Open(ctx, o.Workspace, dates, build.Options{})
	defer programs.Close()
	drawable := slices.DeleteFunc(slices.Clone(dates), func(date puzzle.Date) bool { return !programs.GetCapabilities(date).CanDraw })

	privateFiles := o.Workspace.Private.LoadFiles()
	var pages []*dayPage
	for _, date := range drawable {
		o.Console.Status.Start(fmt.Sprint("running ", date))
		session := simcommand.NewSession(o.Workspace, date, engine.Selection{}, o.Console)
		session.Day.Cases = sim.FilterPublicCases(session.Day.Cases, privateFiles)
		session.Programs = programs
		if page := o.findDrawing(ctx, session); page != nil {
			pages = append(pages, page)
		}
		if ctx.Err() != nil {
			return ctx.Err()
		}
	}
	o.Console.Status.Start("building " + report.FormatCount(len(pages), "page"))
	if err := o.buildPages(ctx, pages, privateFiles); err != nil {
		return err
	}
	pages = slices.DeleteFunc(pages, func(page *dayPage) bool { return page.html == nil })
	index, err := renderCalendar(o.Workspace, dates, pages)
	if err != nil {
		return err
	}
	files := map[string][]byte{"index.html": index, ".nojekyll": nil}
	for _, page := range pages {
		files[getPagePath(page.session.Day.Date)] = page.html
		if page.thumbnail != nil {
			files[getThumbnailPath(page.session.Day.Date)] = page.thumbnail
		}
	}
	if err := writeSite(o.OutputDir, files); err != nil {
		return err
	}
	o.Console.Printf("wrote %s, and %s", filepath.Join(o.OutputDir, "index.html"), report.FormatCount(len(pages), "page"))
	return nil
}

// dayPage is the page of a day that draws.
type dayPage struct {
	session      sim.Session
	run          sim.RunRecording  // on an example
	html         []byte            // nil until built, or if the page would expose private data
	dependencies snapshot.Snapshot // of run
	thumbnail    []byte            // a PNG file, or nil
}

// calendarURL is relative to a day's page.
const calendarURL = "../index.html"

func getPagePath(date puzzle.Date) string { return date.String() + ".html" }

func getThumbnailPath(date puzzle.Date) string { return date.String() + ".png" }

// findDrawing returns a page for the first example and part that draws, or nil.
// It skips an example that applies only to the other part.
func (o Options) findDrawing(ctx context.Context, session sim.Session) *dayPage {
	for _, c := range session.Day.Cases {
		for part := 1; part <= session.Day.Parts(); part++ {
			if otherPart := 3 - part; c.AppliesToPart(otherPart) && !c.AppliesToPart(part) {
				continue
			}
			session.Recorder = &snapshot.Recorder{}
			run, err := session.RecordPart(ctx, c, part)
			switch {
			case err != nil: // the day has no such part
			case run.Result.IsBuildFailure:
				o.Console.Warnings.Printf("%v has no page: %s", session.Day.Date, run.Result.Diagnostic.FirstLine())
				return nil
			case run.Recording != nil:
				return &dayPage{session: session, run: run, dependencies: session.Recorder.Snapshot()}
			}
		}
	}
	return nil
}

// buildPages sets the html and thumbnail of pages, in parallel.
func (o Options) buildPages(ctx context.Context, pages []*dayPage, privateFiles []workspace.Case) error {
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i, page := range pages {
		group.Go(func() error { return o.buildPage(ctx, page, privateFiles) })
		if i == 0 {
			// The first build may compile the standard library, which parallel builds would duplicate.
			_ = group.Wait() // the final Wait returns the same error
		}
	}
	return group.Wait()
}

// buildPage sets the html and thumbnail of page. It falls back to a replay if the day cannot run in a
// browser. Both the thumbnail and the replay show page.run, so they require that it used no private data.
func (o Options) buildPage(ctx context.Context, page *dayPage, privateFiles []workspace.Case) (err error) {
	var solverErr error
	page.html, solverErr = web.BuildSolverPage(ctx, page.session, o.Source, page.run, privateFiles, calendarURL)
	privacyErr := page.session.CheckNativeRun(ctx, page.dependencies, privateFiles)
	switch date := page.session.Day.Date; {
	case ctx.Err() != nil:
		return ctx.Err()
	case privacyErr != nil && solverErr != nil:
		o.Console.Warnings.Printf("%v has no page: %v", date, privacyErr)
		return nil
	case privacyErr != nil:
		o.Console.Warnings.Printf("%v has no thumbnail: %v", date, privacyErr)
		return nil
	case solverErr != nil:
		o.Console.Warnings.Printf("%v only replays its example, because the day cannot run in a browser: %v", date, solverErr)
		page.run.Status.Diagnostic = "" // the diagnostic may contain local paths
		page.html, err = web.BuildReplayPage(page.run, calendarURL)
	}
	page.thumbnail = page.renderThumbnail()
	return err
}

// renderThumbnail returns the last frame of the run. It returns nil if the run has read a file,
// because the solver in the page cannot, and the frame would then show more than the page does.
func (page *dayPage) renderThumbnail() []byte {
	const size = 555 // pixels; the widest that the calendar displays it
	if page.run.Recording.HasOnlyCaptions() || len(page.dependencies.ListFilesRead()) > 0 {
		return nil
	}
	var file bytes.Buffer
	_ = render.WritePNG(&file, page.run.Recording, render.Options{Size: size, OmitCaptions: true}) // every recording fits size
	return file.Bytes()
}

const manifestName = ".aoc-site.json"

// manifest maps the path of each published file to its SHA-256 hash. During an update it
// lists both the old and the new hash, so that an interrupted update can be repeated.
type manifest map[string][]string

func hashContent(data []byte) string { return fmt.Sprintf("%x", sha256.Sum256(data)) }

// writeSite writes files to dir, and removes the obsolete files of the previous site.
// It changes nothing if it would overwrite a file that the manifest does not list.
func writeSite(dir string, files map[string][]byte) error {
	previous := manifest{}
	if data, err := store.Read(filepath.Join(dir, manifestName)); err == nil && json.Unmarshal(data, &previous) != nil {
		return fmt.Errorf("%s is corrupt: empty the directory, or choose another", filepath.Join(dir, manifestName))
	}
	merged, current := manifest{}, manifest{}
	maps.Copy(merged, previous)
	names := slices.Sorted(maps.Keys(files))
	for _, name := range names {
		current[name] = []string{hashContent(files[name])}
		merged[name] = slices.Concat(previous[name], current[name])
		if !merged.canReplace(dir, name) {
			return fmt.Errorf("%s was modified or not written by aoc publish: move it, or choose another directory", filepath.Join(dir, name))
		}
	}
	if err := merged.writeFile(dir); err != nil {
		return err
	}
	for _, name := range names {
		if err := store.Write(filepath.Join(dir, name), files[name], store.Public); err != nil {
			return err
		}
	}
	for name := range previous {
		if current[name] == nil && filepath.IsLocal(name) && previous.canReplace(dir, name) {
			_ = store.Remove(filepath.Join(dir, name)) // it may not exist
		}
	}
	return current.writeFile(dir)
}

// canReplace reports whether dir/name does not exist, or is a regular file whose hash is in m.
func (m manifest) canReplace(dir, name string) bool {
	path := filepath.Join(dir, name)
	info, err := os.Lstat(path)
	if errors.Is(err, fs.ErrNotExist) {
		return true
	}
	data, readErr := store.Read(path)
	return err == nil && readErr == nil && info.Mode().IsRegular() && slices.Contains(m[name], hashContent(data))
}

func (m manifest) writeFile(dir string) error {
	data, _ := json.MarshalIndent(m, "", "  ") // encoding strings cannot fail
	return store.Write(filepath.Join(dir, manifestName), data, store.Public)
}
