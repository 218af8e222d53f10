package runner_test

import (
	"fmt"
	"slices"
	"strings"

	"aoc/runner"
)

func ExampleRegister() {
	floor := func(input string) int { return strings.Count(input, "(") - strings.Count(input, ")") }
	runner.Register(2015, 1, runner.Part1(floor))

	fmt.Println(floor("(()(")) // a part is an ordinary function
	// Output: 2
}

func ExampleParse() {
	runner.Register(2021, 1, runner.Parse(runner.Ints,
		runner.Part1(slices.Min[[]int]),
		runner.Part2(slices.Max[[]int])))
}

func ExampleBoth() {
	runner.Register(2021, 2, runner.Both(func(input string) (int, string) {
		lines := runner.Lines(input)
		return len(lines), slices.Max(lines)
	}))
}

func ExampleErrorf() {
	fmt.Println(runner.Errorf(2, 10, "unknown tile %q", 'x'))
	// Output: line 2, column 10: unknown tile 'x'
}

func ExampleParam() {
	fmt.Println(runner.Param("row", 2_000_000))
	// Output: 2000000
}

func ExampleLines() {
	fmt.Printf("%q\n", runner.Lines("  a\n\nb \n"))
	// Output: ["  a" "" "b "]
}

func ExampleBlocks() {
	fmt.Printf("%q\n", runner.Blocks("\na\nb\n\n\n c\n"))
	// Output: ["a\nb" " c"]
}

func ExampleInts() {
	fmt.Println(runner.Ints("2-4, x=-2, seed-7, -5 -> 007"))
	// Output: [2 4 -2 7 -5 7]
}
