package day22

import (
	"os"
	"strings"
	"testing"

	"aoc/days/2022/22/fast"
)

// BenchmarkRepeated solves the puzzle input if it exists, and otherwise the sample.
func BenchmarkRepeated(b *testing.B) {
	text, err := os.ReadFile(fixtureDir + "input.txt")
	if err != nil {
		text = []byte(generateSample())
	}
	newBenchmark(strings.TrimRight(string(text), "\n"))(b)
}

// BenchmarkRotation cycles through more inputs than a branch predictor can learn.
func BenchmarkRotation(b *testing.B) {
	inputs := make([]string, 20)
	for i := range inputs {
		inputs[i] = generateInput(uint64(100+i), typicalSide, typicalMoveCount)
	}
	newBenchmark(inputs...)(b)
}

// BenchmarkGrowth scales both the tile count and the move count.
func BenchmarkGrowth(b *testing.B) {
	b.Run("1x", newBenchmark(generateInput(1, typicalSide, typicalMoveCount)))
	b.Run("10x", newBenchmark(generateInput(1, 158, 10*typicalMoveCount)))
	b.Run("100x", newBenchmark(generateInput(1, 10*typicalSide, 100*typicalMoveCount)))
}

func newBenchmark(inputs ...string) func(*testing.B) {
	return func(b *testing.B) {
		b.ReportAllocs()
		for i := 0; b.Loop(); i = (i + 1) % len(inputs) {
			if _, _, err := fast.Solve(inputs[i]); err != nil {
				b.Fatal(err)
			}
		}
	}
}
