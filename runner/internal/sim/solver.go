package sim

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"
	"time"

	"aoc/runner/internal/build"
	"aoc/runner/internal/diagnostic"
	"aoc/runner/internal/workspace"
)

var errNoSource = errors.New("compiling it needs Go, and its source in a workspace")

// Solver is a day compiled to WebAssembly, with its examples, for embedding in a page.
type Solver struct {
	Year     int       `json:"year"`
	Day      int       `json:"day"`
	Module   string    `json:"module"`   // the import path of the workspace
	Wasm     []byte    `json:"wasm"`     // gzip-compressed
	Variants [2]string `json:"variants"` // the variant that draws each part
	Examples []example `json:"examples"`
	Case     string    `json:"case"` // initially selected, like Part
	Part     int       `json:"part"`
}

type example struct {
	Name   string            `json:"name"`
	Text   string            `json:"text"`
	Params map[string]string `json:"params"`
}

// BuildSolver compiles the day, and fails if the module would expose private data.
// source contains the source of aoc, run must have a Recording, and privateFiles
// is the result of Workspace.Private.LoadFiles.
func (s Session) BuildSolver(ctx context.Context, source fs.FS, run RunRecording, privateFiles []workspace.Case) (*Solver, error) {
	plan := s.Programs.Plan()
	if plan == nil {
		return nil, errNoSource
	}
	date, result := s.Day.Date, run.Result
	secrets, examples := s.classifyCases(result.Case, privateFiles)
	embedded, err := plan.ListEmbeddedFiles(ctx, date)
	if err != nil {
		return nil, err
	}
	if err := s.checkFiles("embeds", embedded, secrets, examples); err != nil {
		return nil, err
	}
	if run.Recording.NeedsLayout() {
		return nil, errors.New("its graph needs automatic layout, which only aoc computes")
	}
	module, err := plan.BuildWasm(ctx, date, buildOverlay(source, os.DirFS(s.Workspace.Root), plan.ImportPrefix()))
	if err != nil {
		problem := diagnostic.FromError(err)
		return nil, fmt.Errorf("as WebAssembly, it %s", problem.Error())
	}
	if err := cmp.Or(checkExecutable(module, secrets), s.checkLocalPaths(module)); err != nil {
		return nil, err
	}

	solver := &Solver{Year: date.Year, Day: date.Day, Module: plan.ImportPrefix(), Wasm: compressModule(module), Part: result.Part, Examples: []example{}}
	for _, c := range examples {
		solver.Examples = append(solver.Examples, example{c.Name, c.Text, c.Params})
		if solver.Case == "" || c.Name == result.Case.Name {
			solver.Case = c.Name
		}
	}
	otherPart := 3 - result.Part
	solver.Variants[result.Part-1] = result.Variant
	solver.Variants[otherPart-1] = s.findDrawingVariant(ctx, otherPart, examples, result.Case)
	return solver, nil
}

// findDrawingVariant returns the name of the variant that draws part. It runs the
// first of examples that applies to part, or c if there is none.
func (s Session) findDrawingVariant(ctx context.Context, part int, examples []workspace.Case, c workspace.Case) string {
	const probeTimeout = 2 * time.Second // the part only has to start drawing
	if i := slices.IndexFunc(examples, func(e workspace.Case) bool { return e.AppliesToPart(part) }); i >= 0 {
		c = examples[i]
	}
	s.Selection.Timeout = cmp.Or(s.Selection.Timeout, probeTimeout)
	run, err := s.RecordPart(ctx, c, part)
	if err != nil {
		return ""
	}
	return run.Result.Variant
}

// buildOverlay returns, by path, the source of package inpage and its dependencies,
// and a file that makes package runner import it, so that it is initialized before any day.
func buildOverlay(source, workspaceFS fs.FS, importPrefix string) map[string][]byte {
	files := map[string][]byte{"runner/inpage.go": fmt.Appendf(nil, "package runner\n\nimport _ %q\n", importPrefix+"/runner/internal/sim/inpage")}
	for _, dir := range []string{"sim/inpage", "sim/recording", "diagnostic"} {
		pattern := "runner/internal/" + dir + "/*.go"
		// A clone of the aoc repository contains these packages, possibly in another version.
		existing, _ := fs.Glob(workspaceFS, pattern)
		for _, name := range existing {
			files[name] = []byte("//go:build ignore\n\npackage hidden\n")
		}
		names, _ := fs.Glob(source, pattern)
		for _, name := range names {
			if !strings.HasSuffix(name, "_test.go") {
				code, _ := fs.ReadFile(source, name) // reading an embedded file cannot fail
				files[name] = build.RelocateSource(code, importPrefix)
			}
		}
	}
	return files
}

func compressModule(module []byte) []byte {
	const level = 5 // nearly twice as fast as the default, and 1% larger
	var compressed bytes.Buffer
	w, _ := gzip.NewWriterLevel(&compressed, level) // fails only for an invalid level
	_, _ = w.Write(module)                          // writing to a bytes.Buffer cannot fail
	_ = w.Close()
	return compressed.Bytes()
}
