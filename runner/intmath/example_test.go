package intmath_test

import (
	"fmt"
	"slices"

	"aoc/runner/intmath"
)

func ExampleLCM() {
	fmt.Println(intmath.LCM(4, 6, 10), intmath.GCD(12, -18))
	// Output: 60 6
}

func ExampleMod() {
	fmt.Println(intmath.Mod(-1, 5), intmath.Abs(-7), intmath.Sign(-7))
	// Output: 4 7 -1
}

func ExamplePowMod() {
	fmt.Println(intmath.PowMod(2, 1000, 1000), intmath.InverseMod(3, 7))
	// Output: 376 5
}

func ExampleSolveCRT() {
	fmt.Println(intmath.SolveCRT([]int{2, 3, 2}, []int{3, 5, 7}))
	fmt.Println(intmath.SolveCRT([]int{0, 1}, []int{4, 6}))
	// Output:
	// 23 true
	// 0 false
}

func ExamplePermutations() {
	fmt.Println(slices.Collect(intmath.Permutations([]int{1, 2, 3})))
	// Output: [[1 2 3] [1 3 2] [2 1 3] [2 3 1] [3 1 2] [3 2 1]]
}

func ExampleCombinations() {
	for pair := range intmath.Combinations([]string{"a", "b", "c"}, 2) {
		fmt.Println(pair)
	}
	// Output:
	// [a b]
	// [a c]
	// [b c]
}
