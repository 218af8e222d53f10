// Command manydays fills a workspace with small solved days, for benchmarks.
//
//	aoc init big && go run ./runner/internal/e2e/manydays big 262
//
// The days share a helper package. Each has an example and an input with
// recorded answers, and a Go test that checks the same four answers. The directory
// standalone/ contains the first day as a main package that does not use aoc. The third
// argument "slow" makes each day take about 100 ms. "pure-init" adds a package variable whose
// initializer has no side effects, and "impure-init" one whose initializer calls the helper.
package main

import (
	"fmt"
	"log"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"aoc/runner/internal/puzzle"
	"aoc/runner/internal/store"
)

const helper = `package lib

import (
	"strconv"
	"strings"
)

const Revision = 0

func Numbers(text string) (numbers []int) {
	for _, field := range strings.Fields(text) {
		n, _ := strconv.Atoi(field)
		numbers = append(numbers, n)
	}
	work(len(numbers))
	return numbers
}
`

// initializers maps a kind of day to the declaration that is appended to its code.
var initializers = map[string]string{
	"pure-init":   "var table = make([]int, 3)\n",
	"impure-init": "var table = lib.Numbers(\"1 2 3\")\n",
}

const noWork = `
func work(int) {}
`

// work takes about 50 ms on the puzzle input.
const work = `
var Sink uint64

func work(lines int) {
	x := uint64(lines)
	for range lines * 25000 {
		x = x*x + x>>7 + 1
	}
	if x == 0 {
		Sink++
	}
}
`

// parts is a day's own code. A benchmark edits the literal in part1, or else
// Revision, which changes the executable but not its answers.
const parts = `
var Revision = 0

func part1(input string) int {
	sum := 1000000007 + min(Revision, 0)
	for _, n := range lib.Numbers(input) {
		sum += n * %[1]d
	}
	return sum
}

func part2(input string) string {
	numbers := lib.Numbers(input)
	sort.Ints(numbers)
	return fmt.Sprint(numbers[len(numbers)-1] + %[1]d)
}
`

const day = `package day

import (
	"fmt"
	"sort"

	"aoc/lib"
	"aoc/runner"
)

func init() { runner.Register(%[2]d, %[3]d, runner.Part1(part1), runner.Part2(part2)) }
` + parts

const standalone = `package main

import (
	"fmt"
	"sort"

	"aoc/lib"
)

func main() { fmt.Println(part1("0"), part2("0")) }
` + parts

const test = `package day

import (
	"os"
	"testing"
)

func TestAnswers(t *testing.T) {
	example, _ := os.ReadFile("../../../%[1]s/example.txt")
	input, _ := os.ReadFile("../../../%[1]s/input.txt")
	if part1(string(example)) != 1000000007 || part2(string(example)) != "%[2]d" ||
		part1(string(input)) != %[3]d || part2(string(input)) != "%[4]d" {
		t.Fail()
	}
}
`

const entry = `  %v:
    cases:
      example: {part1: 1000000007, part2: %d}
      input: {part1: %d, part2: %d}
`

const inputLines = 1000

func main() {
	if len(os.Args) != 3 && len(os.Args) != 4 {
		log.Fatal("usage: manydays WORKSPACE DAYS [slow|pure-init|impure-init]")
	}
	count, err := strconv.Atoi(os.Args[2])
	if err != nil {
		log.Fatal(err)
	}
	kind := strings.Join(os.Args[3:], "")
	write := func(name, text string) {
		if err := store.Write(filepath.Join(os.Args[1], name), []byte(text), store.Public); err != nil {
			log.Fatal(err)
		}
	}
	var input strings.Builder
	for n := 1; n <= inputLines; n++ {
		fmt.Fprintln(&input, n)
	}
	config := "version: 1\ndays:\n"
	dates := puzzle.ListDatesThrough(2100)
	for i, date := range dates[:min(count, len(dates))] {
		i++
		first, second := 1000000007+i*inputLines*(inputLines+1)/2, inputLines+i
		write(date.CodeDir()+"/day.go", fmt.Sprintf(day, i, date.Year, date.Day)+initializers[kind])
		write(date.CodeDir()+"/day_test.go", fmt.Sprintf(test, date.FixtureDir(), i, first, second))
		write(date.FixtureDir()+"/example.txt", "0\n")
		write(date.FixtureDir()+"/input.txt", input.String())
		config += fmt.Sprintf(entry, date, i, first, second)
	}
	write("aoc.yaml", config)
	if kind == "slow" {
		write("lib/lib.go", helper+work)
	} else {
		write("lib/lib.go", helper+noWork)
	}
	write("standalone/main.go", fmt.Sprintf(standalone, 1))
}
