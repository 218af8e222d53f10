// Command aoc is the executable under test. Unlike the released one, it reads the time from the
// file $CLOCK if that variable is set, and accepts redirections as arguments.
package main

import (
	"log"
	"os"
	"strings"

	_ "aoc/days"
	"aoc/runner/cli"
	"aoc/runner/internal/e2e"
)

// embedDir contains copies of the files that the released executable embeds. The linker sets it.
var embedDir string

func main() {
	os.Args = applyRedirections(os.Args)
	clock := cli.SystemClock
	if path := os.Getenv("CLOCK"); path != "" {
		clock = e2e.FileClock(path)
	}
	os.Exit(cli.Main(os.DirFS(embedDir), clock))
}

// applyRedirections applies the arguments >FILE, 2>FILE and 2>&1, and returns the other arguments.
// A script can then read the output of a background command without a shell.
func applyRedirections(args []string) (remaining []string) {
	for _, arg := range args {
		switch {
		case arg == "2>&1":
			os.Stderr = os.Stdout
		case strings.HasPrefix(arg, "2>"):
			os.Stderr = openForAppend(arg[2:])
		case strings.HasPrefix(arg, ">"):
			os.Stdout = openForAppend(arg[1:])
		default:
			remaining = append(remaining, arg)
		}
	}
	return remaining
}

func openForAppend(path string) *os.File {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o644)
	if err != nil {
		log.Fatal(err)
	}
	return file
}
