package build

import (
	"context"
	"fmt"
	"go/parser"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"aoc/runner/internal/gosource"
	"aoc/runner/internal/process"
	"aoc/runner/internal/store"
)

// A directBuild is the commands with which go build recompiles a day and links it. Running them directly
// saves the time in which the go command loads and hashes all other packages.
//
// Paths begin with workVariable in place of the temporary directory.
type directBuild struct {
	Key      string            // the result of computeDirectKey for which it is valid
	Files    map[string]string // the import configurations, by path
	Commands []toolCommand     // the last one links
}

type toolCommand struct {
	Dir       string
	Env, Args []string
}

const (
	directFileName = "commands"
	workVariable   = "$WORK"

	// directFlag omits debug information, which the linker would discard. Because no real build uses it,
	// go build -n lists exactly the packages that it applies to, once all others are in Go's cache.
	directFlag = "-dwarf=false"
)

// canBuildDirectly excludes the builds whose inputs are not all hashed, or whose flags directFlag would replace.
func (b goBuild) canBuildDirectly(target buildTarget) bool {
	return target.dayPackage != "" && target.IsCacheable() && !target.sources.settings.hasCompilerFlags &&
		!slices.ContainsFunc(b.args, func(arg string) bool { return strings.HasPrefix(arg, "-gcflags") })
}

// computeDirectKey hashes all inputs of b, except what the go command does not read in the day's Go files.
func (b goBuild) computeDirectKey(target buildTarget) string {
	s := target.sources
	otherPackages := slices.DeleteFunc(slices.Clone(target.packages), func(name string) bool { return name == target.dayPackage })
	parts := append([]string{s.computeKey(otherPackages), fmt.Sprintf("%q", b.overlay)}, b.args...)
	for _, file := range s.dirs[s.Packages[target.dayPackage].Dir].files {
		tree, err := gosource.Parse(file.code, parser.ImportsOnly|parser.SkipObjectResolution)
		if err != nil { // an embedded file, or an error that go build must report
			parts = append(parts, file.path, string(file.checksum[:]))
			continue
		}
		header := file.code[:tree.Package-tree.FileStart] // it may contain //go:debug
		parts = slices.Concat(parts, []string{file.path, string(header)}, listImportSignature(file.code))
	}
	return store.ComputeDigest(parts...)
}

// readDirectBuild returns the stored commands for b, and whether they are valid.
func (c *cache) readDirectBuild(target buildTarget, b goBuild) (d directBuild, isValid bool) {
	isValid = store.ReadCacheEntry(filepath.Join(c.getPath(target.entry), directFileName), &d) && d.Key == b.computeDirectKey(target)
	return d, isValid
}

// recordDirectBuild stores the commands that go build -n prints for b, unless they do more than a direct build may.
func (c *cache) recordDirectBuild(ctx context.Context, target buildTarget, b goBuild) {
	tempDir, err := os.MkdirTemp(c.getPath(target.entry), "build")
	if err != nil {
		return
	}
	defer os.RemoveAll(tempDir)
	script, err := b.run(ctx, tempDir, "-n", "-gcflags="+directFlag, "-gcflags="+target.dayPackage+"="+directFlag, "-o", filepath.Join(tempDir, "output"))
	d := parseScript(script, b.dir, tempDir)
	compileCount := 2
	if target.sources.Packages[target.dayPackage].Name == "main" {
		compileCount = 1
	}
	isOtherCommand := func(command toolCommand) bool { return !slices.Contains(command.Args, directFlag) }
	// The script refers to the cached objects of the other packages as they are on disk now.
	if err == nil && len(d.Commands) == compileCount+1 && !slices.ContainsFunc(d.Commands[:compileCount], isOtherCommand) && !target.sources.isModified(target.packages) {
		d.Key = b.computeDirectKey(target)
		store.WriteCacheEntry(filepath.Join(c.getPath(target.entry), directFileName), d)
	}
}

var (
	// hereDocument matches a file that the go command writes. A JSON file has no final newline.
	hereDocument = regexp.MustCompile(`(?ms)^cat >(\S+) << 'EOF' # internal\n(.*?[\n}])EOF\n`)
	// housekeepingLine matches a comment, or a command whose effect a direct build has in another way or does not need.
	housekeepingLine = regexp.MustCompile(`^(?:$|#|mkdir |mv |rm )|# internal$`)
	// scriptWord matches a variable assignment, an argument quoted as a Go string, or any other.
	scriptWord = regexp.MustCompile(`(\w+=)'([^']*)'|("(?:[^"\\]|\\.)*")|\S+`)
)

// parseScript parses the output of a go build -n that ran in root, with an overlay in tempDir.
func parseScript(script, root, tempDir string) directBuild {
	d, dir := directBuild{Files: map[string]string{}}, root
	for _, m := range hereDocument.FindAllStringSubmatch(script, -1) {
		d.Files[m[1]] = strings.ReplaceAll(m[2], tempDir, workVariable)
	}
	for line := range strings.SplitSeq(hereDocument.ReplaceAllString(script, ""), "\n") {
		if path, isChdir := strings.CutPrefix(line, "cd "); isChdir {
			dir = resolveDir(filepath.Join(root, "go.mod"), path)
		} else if !housekeepingLine.MatchString(line) {
			d.Commands = append(d.Commands, parseCommand(line, dir, tempDir))
		}
	}
	return d
}

func parseCommand(line, dir, tempDir string) toolCommand {
	command := toolCommand{Dir: dir}
	for _, m := range scriptWord.FindAllStringSubmatch(line, -1) {
		word := m[0]
		if m[1] != "" && command.Args == nil {
			command.Env = append(command.Env, m[1]+m[2])
			continue
		}
		if m[3] != "" {
			word, _ = strconv.Unquote(word) // the build fails if the go command quotes differently
		}
		command.Args = append(command.Args, strings.ReplaceAll(word, tempDir, workVariable))
	}
	return command
}

// run executes d in tempDir, and links the executable as output.
func (d directBuild) run(ctx context.Context, overlay map[string][]byte, tempDir, output string) error {
	expand := strings.NewReplacer(workVariable, tempDir).Replace
	if _, err := writeOverlay(tempDir, overlay); err != nil {
		return err
	}
	for path, content := range d.Files {
		if err := store.MakeDirectory(filepath.Dir(expand(path)), store.Private); err != nil {
			return err
		}
		if err := os.WriteFile(expand(path), []byte(expand(content)), store.Private); err != nil {
			return err
		}
	}
	for i, command := range d.Commands {
		var args []string
		for _, arg := range command.Args {
			args = append(args, expand(arg))
		}
		if index := slices.Index(args, "-o"); i == len(d.Commands)-1 && index > 0 {
			args[index+1] = output
		}
		cmd := exec.CommandContext(ctx, args[0], args[1:]...)
		cmd.Dir, cmd.Env = command.Dir, append(newToolEnvironment(command.Dir, Options{}), command.Env...)
		if err := process.Run(cmd, nil); err != nil {
			return err
		}
	}
	return nil
}
