package build

import (
	"bytes"
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"go/version"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"aoc/runner/internal/diagnostic"
	"aoc/runner/internal/process"
	"aoc/runner/internal/puzzle"
	"aoc/runner/internal/store"
	"aoc/runner/internal/trace"
)

// recipe changes whenever the same sources would be built or stored differently.
const recipe = "5"

var (
	buildVariable = regexp.MustCompile(`^(?:GO[0-9A-Z]*|GO_\w+|CGO_\w+|CC|CXX|FC|AR|PKG_CONFIG)=`)
	// unhashedInputFlag matches the flags that make a build read files outside the cache key.
	unhashedInputFlag = regexp.MustCompile(`-(?:overlay|modfile|toolexec|pgo)\b`)
)

// toolchainSettings summarize the Go toolchain and its configuration.
type toolchainSettings struct {
	hash             string
	hasLinkFlags     bool // the user sets -ldflags, which aoc's own would override
	hasCompilerFlags bool
	hasOverlay       bool
	hasUnhashedInput bool
}

// readToolchainSettings hashes the go command and its settings. It reads the configuration files
// directly, since go env takes longer than an entire cached run.
func readToolchainSettings(ctx context.Context, root string) (toolchainSettings, error) {
	command, err := exec.LookPath("go")
	if err != nil {
		return toolchainSettings{}, errors.New("the go command is not on the PATH, and a workspace needs it: install Go from https://go.dev/dl")
	}
	version, goroot, err := identifyToolchain(ctx, root, command)
	if err != nil {
		return toolchainSettings{}, err
	}
	configDir, _ := os.UserConfigDir()
	envFile, _ := os.ReadFile(cmp.Or(os.Getenv("GOENV"), filepath.Join(configDir, "go", "env")))
	defaults, _ := os.ReadFile(filepath.Join(goroot, "go.env"))
	parts := slices.DeleteFunc(os.Environ(), func(entry string) bool { return !buildVariable.MatchString(entry) })
	slices.Sort(parts)
	parts = append(parts, recipe, trace.HookVersion(), version, string(envFile), string(defaults))
	all := strings.Join(parts, "\n")
	s := toolchainSettings{hasLinkFlags: strings.Contains(all, "-ldflags"), hasCompilerFlags: strings.Contains(all, "-gcflags"), hasOverlay: strings.Contains(all, "-overlay"), hasUnhashedInput: unhashedInputFlag.MatchString(all)}
	if s.hasUnhashedInput {
		parts = append(parts, processNonce)
	}
	s.hash = store.ComputeDigest(parts...)
	return s, nil
}

// processNonce prevents other processes from reusing a cached graph.
var processNonce = rand.Text()

func identifyToolchain(ctx context.Context, root, command string) (version, goroot string, err error) {
	binary, err := filepath.EvalSymlinks(command)
	if err != nil {
		return "", "", err
	}
	info, err := os.Stat(binary)
	if err != nil {
		return "", "", err
	}
	goroot = cmp.Or(os.Getenv("GOROOT"), filepath.Dir(filepath.Dir(binary)))
	release, _ := os.ReadFile(filepath.Join(goroot, "VERSION"))
	if strings.HasPrefix(string(release), "go") {
		return fmt.Sprint(binary, info.Size(), info.ModTime().UnixNano(), string(release)), goroot, nil
	}
	// The command is a version manager's shim, which may select a different Go in each directory.
	values, err := readGoOutput(ctx, root, "env", "GOROOT", "GOVERSION", "GOFLAGS", "GOEXPERIMENT")
	if err != nil {
		return "", "", fmt.Errorf("go env: %w", err)
	}
	goroot, _, _ = strings.Cut(values, "\n")
	return values, goroot, nil
}

// MinGoVersion is the oldest Go version that compiles package runner.
const MinGoVersion = "1.23"

var goRelease = regexp.MustCompile(`go(1\.\d+(?:\.\d+)?)`)

// ReadGoVersion returns the version of the toolchain that builds in dir, such as 1.24.3, or 1.25 for a
// prerelease. It returns "" if go version fails.
func ReadGoVersion(ctx context.Context, dir string) string {
	output, _ := readGoOutput(ctx, dir, "version")
	if m := goRelease.FindStringSubmatch(output); m != nil {
		return m[1]
	}
	return ""
}

// CheckGoVersion returns an error if found is older than MinGoVersion. It accepts "".
func CheckGoVersion(found string) error {
	if found == "" || version.Compare("go"+found, "go"+MinGoVersion) >= 0 {
		return nil
	}
	return fmt.Errorf("a workspace needs Go %s or later, and the go command is %s: install a newer one from https://go.dev/dl", MinGoVersion, found)
}

// newGoCommand returns a go command that targets the host, or WebAssembly if options.wasm is set.
func newGoCommand(ctx context.Context, root string, options Options, verb string, args ...string) *exec.Cmd {
	flags := []string{verb, "-buildvcs=false"}
	if options.Race {
		flags = append(flags, "-race")
	}
	cmd := exec.CommandContext(ctx, "go", append(flags, args...)...)
	cmd.Dir, cmd.Env = root, newToolEnvironment(root, options)
	return cmd
}

func newToolEnvironment(dir string, options Options) []string {
	system := []string{"GOOS=" + runtime.GOOS, "GOARCH=" + runtime.GOARCH}
	if options.wasm {
		system = []string{"GOOS=wasip1", "GOARCH=wasm"}
	}
	// Toolchain processes are short-lived, and a sixth faster without garbage collection.
	return process.Environ(append(system, "GOGC=off", "GOMEMLIMIT=1GiB", "PWD="+dir)...)
}

// readGoOutput runs a go command that only prints information, in dir.
func readGoOutput(ctx context.Context, dir string, args ...string) (string, error) {
	cmd := exec.CommandContext(ctx, "go", args...)
	cmd.Dir, cmd.Env = dir, process.Environ()
	output, err := cmd.Output()
	if exitErr, ok := errors.AsType[*exec.ExitError](err); ok {
		err = fmt.Errorf("%w\n%s", err, exitErr.Stderr)
	}
	return string(output), err
}

// runGoList returns the output of go list -e -deps with args.
func runGoList(ctx context.Context, root string, options Options, args ...string) (*bytes.Buffer, error) {
	cmd := newGoCommand(ctx, root, options, "list", append([]string{"-e", "-deps"}, args...)...)
	var stdout, stderr bytes.Buffer
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	if err := process.Run(cmd, nil); ctx.Err() != nil {
		return nil, context.Cause(ctx)
	} else if err != nil {
		return nil, fmt.Errorf("go list: %w\n%s", err, bytes.TrimSpace(stderr.Bytes()))
	}
	return &stdout, nil
}

// A goBuild is an invocation of go build.
type goBuild struct {
	dir     string
	options Options
	overlay map[string][]byte // replacement contents, by path
	args    []string
}

// run adds flags to b, and returns its log. It returns a *compileError if go build fails.
func (b goBuild) run(ctx context.Context, tempDir string, flags ...string) (string, error) {
	overlayFlags, err := writeOverlay(tempDir, b.overlay)
	if err != nil {
		return "", err
	}
	cmd := newGoCommand(ctx, b.dir, b.options, "build", slices.Concat(overlayFlags, flags, b.args)...)
	cmd.Env = append(cmd.Env, "GOTMPDIR="+tempDir) // a killed build leaves its files there
	var log bytes.Buffer
	cmd.Stdout, cmd.Stderr = &log, &log
	err = process.Run(cmd, nil)
	if _, exited := errors.AsType[*exec.ExitError](err); exited {
		err = &compileError{b.dir, strings.TrimSpace(log.String())}
	}
	return log.String(), err
}

func (target buildTarget) getBuildFlags(ctx context.Context, userPackages []string, withHook bool) []string {
	s, options := target.sources, target.options
	flags := []string{"-trimpath=false"}
	compilerFlags, linkerFlags := "", ""
	if withHook {
		linkerFlags = trace.LinkerFlag
	}
	if options.Debug {
		compilerFlags, linkerFlags = " -N -l", "-s=false -w=false"
		flags = append(flags, "-gcflags=all=-N -l")
	}
	if options.Debug || s.settings.hasLinkFlags {
		flags = append(flags, getLinkFlags(ctx, s.root, linkerFlags)...)
	} else {
		// Without symbols the link is a third faster. Stack traces do not need them.
		flags = append(flags, "-ldflags=-s -w "+linkerFlags)
	}
	if options.Cover {
		flags = append(flags, "-covermode=atomic", "-coverpkg=command-line-arguments,"+strings.Join(userPackages, ","))
	}
	for _, name := range userPackages {
		// Go's build cache also misses includes from other directories. A unique flag without effect
		// forces recompilation.
		if n := s.Packages[name]; n.HasNativeCode && n.Dir != "" {
			flags = append(flags, "-gcflags="+name+"=-D="+rand.Text()+compilerFlags)
		}
	}
	return flags
}

// writeOverlay writes the replacement contents in files to dir, and returns the -overlay flag.
func writeOverlay(dir string, files map[string][]byte) ([]string, error) {
	if len(files) == 0 {
		return nil, nil
	}
	replace := map[string]string{}
	for _, path := range slices.Sorted(maps.Keys(files)) { // a direct build needs the same names
		replace[path] = filepath.Join(dir, fmt.Sprint("overlay", len(replace)))
		if err := os.WriteFile(replace[path], files[path], store.Private); err != nil {
			return nil, err
		}
	}
	index := filepath.Join(dir, "overlay.json")
	mapping, _ := json.Marshal(map[string]any{"Replace": replace}) // strings always marshal
	return []string{"-overlay=" + index}, os.WriteFile(index, mapping, store.Private)
}

// goFlag matches one field of GOFLAGS, which may be quoted as a whole.
var goFlag = regexp.MustCompile(`"([^"]*)"|'([^']*)'|(\S+)`)

// getLinkFlags returns an -ldflags with extra, and repeats each one of GOFLAGS with
// extra appended, so that settings such as -X still apply.
func getLinkFlags(ctx context.Context, root, extra string) []string {
	flags := []string{"-ldflags=" + extra}
	value, _ := readGoOutput(ctx, root, "env", "GOFLAGS") // the build reports a go command that fails
	for _, match := range goFlag.FindAllStringSubmatch(value, -1) {
		if flag := strings.Join(match[1:], ""); strings.HasPrefix(strings.TrimLeft(flag, "-"), "ldflags=") {
			flags = append(flags, flag+" "+extra)
		}
	}
	return flags
}

// compileError is the output of a failed go build in root.
type compileError struct{ root, log string }

var (
	packageHeader  = regexp.MustCompile(`(?m)^# (\S+).*\n`)
	sourceLocation = regexp.MustCompile(`^\s*((?:\w:)?[^\s:][^:]*\.(?:go|s|c|h)):(\d+)(?::(\d+))?: (.*)`)
	ignoredLogText = regexp.MustCompile(`(?m)^.*[/\\][0-9a-f]{32}[/\\]main\.go:\d+:\d+: |^go: downloading .*\n`)
)

func (e *compileError) Error() string { return e.toDiagnostic().Error() }

// toDiagnostic parses the log. It makes paths absolute, and omits the path of the generated main.go.
func (e *compileError) toDiagnostic() *diagnostic.Diagnostic {
	log := ignoredLogText.ReplaceAllString(packageHeader.ReplaceAllString(e.log, ""), "")
	var locations []diagnostic.Location
	for line := range strings.SplitSeq(log, "\n") {
		locations = append(locations, e.parseLocation(line))
	}
	if !slices.ContainsFunc(locations, func(p diagnostic.Location) bool { return p.File != "" }) {
		return diagnostic.New("go build failed\n"+log, nil)
	}
	return diagnostic.New("does not compile", locations)
}

// parseLocation parses one line of the log. A line without a position sets only Message.
func (e *compileError) parseLocation(line string) diagnostic.Location {
	m := sourceLocation.FindStringSubmatch(line)
	if m == nil {
		return diagnostic.Location{Message: line}
	}
	location := diagnostic.Location{File: m[1], Message: m[4]}
	location.Line, _ = strconv.Atoi(m[2])
	location.Column, _ = strconv.Atoi(m[3]) // 0 if absent
	if !filepath.IsAbs(location.File) {
		location.File = filepath.Join(e.root, location.File)
	}
	location.File = filepath.ToSlash(location.File) // as in the trace of a panic
	return location
}

// filterByPackages returns the sections of the log that belong to packages, or nil if there are none.
func (e *compileError) filterByPackages(packages map[string]bool) *compileError {
	var sections []string
	bodies := packageHeader.Split(e.log, -1)[1:]
	for i, header := range packageHeader.FindAllStringSubmatch(e.log, -1) {
		if packages[header[1]] {
			sections = append(sections, strings.TrimSpace(bodies[i]))
		}
	}
	if sections == nil {
		return nil
	}
	return &compileError{e.root, strings.Join(sections, "\n")}
}

// outdatedRunnerError matches the use of a name that an earlier runner/ with the same protocol lacks.
var outdatedRunnerError = regexp.MustCompile(`undefined: runner\.ReportProgress|package \S+/runner/(grid|search|intmath)( is not in|[;:])`)

// explainLayoutError returns a specific error if the workspace layout caused the failure, and the
// compiler's diagnostic otherwise.
func (e *compileError) explainLayoutError(s *Sources, day puzzle.Date) error {
	code, runner := s.Packages[s.getImportPath(day.CodeDir())], s.Packages[s.getImportPath("runner")]
	switch {
	case len(s.dirs[runner.Dir].listGoFiles()) == 0 || strings.Contains(e.log, "undefined: runner.Serve"):
		return errors.New("runner/ is missing or was not generated by aoc: run aoc init")
	case runner.Name == "" && slices.ContainsFunc(s.modules.files, func(f sourceFile) bool { return filepath.Base(f.path) == "go.work" }):
		return fmt.Errorf("a go.work does not list this module: run go work use %s", diagnostic.QuoteForShell(filepath.ToSlash(s.root)))
	case outdatedRunnerError.MatchString(e.log):
		return errors.New("runner/ was generated by an earlier version of aoc: run aoc init to refresh it")
	case code.Name == "main":
		return fmt.Errorf("%s is package main, which cannot be imported: name it package day%02d, and replace main with\n"+
			"func init() { runner.Register(%d, %[2]d, runner.Part1(part1), runner.Part2(part2)) } // import %[4]q",
			day.CodeDir(), day.Day, day.Year, s.getImportPath("runner"))
	case len(s.dirs[code.Dir].listGoFiles()) == 0:
		return fmt.Errorf("%s contains no Go files: run aoc new %s", day.CodeDir(), day.Args())
	}
	return e.toDiagnostic()
}
