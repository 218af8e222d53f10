package build

import (
	"context"
	"errors"
	"os"
	"path/filepath"

	"aoc/runner/internal/puzzle"
)

// unwindHook lets a day recurse deeply in a browser.
//
// Every Go call is also a WebAssembly call, and a browser's call stack holds only a few thousand.
// A goroutine switch empties that stack, and the callers later resume from Go's own stack in linear
// memory. The compiler's maymorestack option calls countCall in every function prologue that has a
// stack check, and mayMoreStackPreempt makes that check switch goroutines.
const unwindHook = `package main

import (
	"runtime/debug"
	_ "unsafe"
)

// With the default of 1 GB, infinite recursion takes half a minute to fail.
func init() { debug.SetMaxStack(128 << 20) }

//go:linkname requestPreemption runtime.mayMoreStackPreempt
func requestPreemption()

var callCount uint8

//go:nosplit
//go:linkname countCall
func countCall() {
	if callCount++; callCount == 0 {
		requestPreemption()
	}
}
`

// BuildWasm builds the worker of day as a WebAssembly module without local paths. extraFiles, keyed by
// workspace-relative path, are added through an overlay.
func (p *Plan) BuildWasm(ctx context.Context, day puzzle.Date, extraFiles map[string][]byte) ([]byte, error) {
	tempDir, err := os.MkdirTemp("", "aoc-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(tempDir)
	main := filepath.Join(p.root, "worker-wasm")
	overlay := map[string][]byte{
		filepath.Join(main, "main.go"): p.generateMain([]puzzle.Date{day}),
		filepath.Join(main, "hook.go"): []byte(unwindHook),
	}
	for name, code := range extraFiles {
		overlay[filepath.Join(p.root, name)] = code
	}
	module := filepath.Join(tempDir, "day.wasm")
	_, err = goBuild{p.root, Options{wasm: true}, overlay, []string{
		// The last matching pattern applies. The standard library and package runner do not recurse deeply.
		"-gcflags=all=-d=maymorestack=main.countCall", "-gcflags=std=", "-gcflags=./runner=", "-gcflags=./runner/internal/...=",
		"-trimpath", "-ldflags=-s -w", "-o", module, main,
	}}.run(ctx, tempDir)
	if compile, ok := errors.AsType[*compileError](err); ok {
		return nil, compile.toDiagnostic()
	}
	if err != nil {
		return nil, err
	}
	return os.ReadFile(module)
}
