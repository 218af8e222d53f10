package day14

import (
	"fmt"
	"os"
	"strings"
	"testing"
)

// BenchmarkRepeated solves the puzzle input if it exists, and otherwise the sample.
func BenchmarkRepeated(b *testing.B) {
	input := generateSample()
	if text, err := os.ReadFile(fixtureDir + "input.txt"); err == nil {
		input = strings.TrimRight(string(text), "\n")
	}
	benchmarkInputs(b, input)
}

// BenchmarkRotation cycles through more inputs than a branch predictor can learn.
func BenchmarkRotation(b *testing.B) {
	var caves []string
	for seed := range uint64(28) {
		caves = append(caves, generateInput(100+seed, typicalDepth, typicalShapeCount))
	}
	benchmarkInputs(b, caves...)
}

// BenchmarkGrowth scales both the number of shapes and the area of the cave.
func BenchmarkGrowth(b *testing.B) {
	for _, size := range []struct{ factor, depth int }{{1, typicalDepth}, {10, 550}, {100, 10 * typicalDepth}} {
		b.Run(fmt.Sprint(size.factor, "x"), func(b *testing.B) {
			benchmarkInputs(b, generateInput(1, size.depth, size.factor*typicalShapeCount))
		})
	}
}

func benchmarkInputs(b *testing.B, caves ...string) {
	b.ReportAllocs()
	for i := 0; b.Loop(); i++ {
		if _, err := solveFast(caves[i%len(caves)]); err != nil {
			b.Fatal(err)
		}
	}
}
