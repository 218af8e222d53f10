package e2e

import (
	"bytes"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

// The program uses each source that $SOURCES lists, and always prints the recorded answer.
const sourcesProgram = `package main
import ("io"; "os"; "os/exec"; "strings")
func main() {
	for _, source := range strings.Fields(os.Getenv("SOURCES")) {
		switch source {
		case "stdin":
			io.ReadAll(os.Stdin)
		case "child":
			child := exec.Command(os.Args[0])
			child.Env = []string{"SOURCES="}
			child.Run()
		default:
			os.ReadFile(source)
		}
	}
	println("Part 1:", 1)
}`

// An answer counts only if the program read the case, and a run with a child process is never skipped.
func TestTraceDecidesWhetherAnAnswerCountsAndIsReused(t *testing.T) {
	t.Parallel()
	dir := newStableDir(t)
	save := newFileWriter(t, dir)
	save("aoc.yaml", "days: {2020/01: {cases: {input: {part1: 1}}}}")
	save("days/2020/01/main.go", sourcesProgram)
	save("days/2020/01/input.txt", "puzzle\n")
	save("days/2020/01/copy.txt", "puzzle\r\n")
	save("days/2020/01/test.txt", "example\n")
	caseSources, otherFiles := []string{"stdin", "input.txt", "copy.txt"}, []string{"test.txt", "missing.txt"}
	all := slices.Concat(caseSources, otherFiles, []string{"child"})
	random := rand.New(rand.NewPCG(3, uint64(*editSeed)))
	for range 20 {
		sources := slices.DeleteFunc(slices.Clone(all), func(string) bool { return random.IntN(4) > 0 })
		usesAny := func(names ...string) bool {
			return slices.ContainsFunc(sources, func(source string) bool { return slices.Contains(names, source) })
		}
		verify := func(flags ...string) []byte {
			cmd := newCommand(t, dir, append([]string{"verify", "--json"}, flags...)...)
			cmd.Env = append(cmd.Env, "SOURCES="+strings.Join(sources, " "))
			output, _ := cmd.Output()
			return output
		}
		output := verify()
		isError := !usesAny(caseSources...) && usesAny(otherFiles...)
		isInferred := !usesAny(caseSources...) && !isError
		if bytes.Contains(output, []byte(`"pass"`)) == isError || bytes.Contains(output, []byte(`"inferred":true`)) != isInferred {
			t.Errorf("with the sources %v, verify gives %s", sources, output)
		}
		if isSkipped := len(verify("--changed")) == 0; isSkipped != (!isError && !usesAny("child")) {
			t.Errorf("with the sources %v, skipped is %v", sources, isSkipped)
		}
	}
}
