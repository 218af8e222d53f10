package intmath

import (
	"fmt"
	"math"
	"math/big"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

// drawInt returns a number of any magnitude, and often a small or an extreme one.
func drawInt(random *rand.Rand) int {
	if random.IntN(10) == 0 {
		return []int{0, 1, -1, math.MaxInt, math.MinInt}[random.IntN(5)]
	}
	return int(random.Uint64()) >> []int{0, 30, 58, 61}[random.IntN(4)]
}

func toBig(n int) *big.Int { return big.NewInt(int64(n)) }

func catchPanic(call func() int) (result int, message any) {
	defer func() { message = recover() }()
	return call(), nil
}

func computeBigLCM(a, b int) *big.Int {
	product := new(big.Int).Mul(toBig(a), toBig(b))
	if product.Sign() == 0 {
		return product
	}
	return product.Abs(product).Div(product, new(big.Int).GCD(nil, nil, toBig(a), toBig(b)))
}

func TestArithmeticMatchesBigInt(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for range 5000 {
		a, b, modulus := drawInt(random), drawInt(random), max(drawInt(random)&math.MaxInt, 1)
		// A result that is nil or too large requires a panic.
		check := func(name string, expected *big.Int, call func() int) {
			actual, message := catchPanic(call)
			if isValid := expected != nil && expected.IsInt64(); isValid != (message == nil) || isValid && toBig(actual).Cmp(expected) != 0 {
				t.Fatalf("%s of %d, %d, %d is %d (%v), expected %v", name, a, b, modulus, actual, message, expected)
			}
		}
		product := new(big.Int).Mul(toBig(a), toBig(b))
		check("Abs", new(big.Int).Abs(toBig(a)), func() int { return Abs(a) })
		check("Sign", toBig(toBig(a).Sign()), func() int { return Sign(a) })
		check("GCD", new(big.Int).GCD(nil, nil, toBig(a), toBig(b)), func() int { return GCD(a, b) })
		check("LCM", computeBigLCM(a, b), func() int { return LCM(a, b) })
		check("Mod", new(big.Int).Mod(toBig(a), toBig(modulus)), func() int { return Mod(a, modulus) })
		check("MulMod", product.Mod(product, toBig(modulus)), func() int { return MulMod(a, b, modulus) })
		check("InverseMod", new(big.Int).ModInverse(toBig(a), toBig(modulus)), func() int { return InverseMod(a, modulus) })
		check("PowMod", new(big.Int).Exp(toBig(Mod(a, modulus)), toBig(b), toBig(modulus)), func() int { return PowMod(a, b, modulus) })

		other, period := max(b&math.MaxInt, 1), computeBigLCM(modulus, max(b&math.MaxInt, 1))
		solution := new(big.Int).Mod(toBig(a), period)
		if !period.IsInt64() {
			solution = nil
		}
		check("SolveCRT", solution, func() int {
			x, _ := SolveCRT([]int{a, a}, []int{modulus, other})
			return x
		})
	}
}

func TestSolveCRTMatchesExhaustiveSearch(t *testing.T) {
	random := rand.New(rand.NewPCG(2, 2))
	for range 2000 {
		var remainders, moduli []int
		for range random.IntN(4) {
			remainders, moduli = append(remainders, random.IntN(41)-20), append(moduli, 1+random.IntN(9))
		}
		expected, isSolvable := 0, false
		for x := 9 * 8 * 7; x >= 0; x-- {
			isSolution := true
			for i, modulus := range moduli {
				isSolution = isSolution && (x-remainders[i])%modulus == 0
			}
			if isSolution {
				expected, isSolvable = x, true
			}
		}
		if actual, exists := SolveCRT(remainders, moduli); actual != expected || exists != isSolvable {
			t.Fatalf("%v modulo %v: got %d %v, expected %d %v", remainders, moduli, actual, exists, expected, isSolvable)
		}
	}
}

func TestPanicsNameTheValues(t *testing.T) {
	for expected, call := range map[string]func() int{
		"of [4000000000 4000000001] overflows": func() int { return LCM(4_000_000_000, 4_000_000_001) },
		"Abs(-128) overflows":                  func() int { return int(Abs(int8(-128))) },
		"the modulus 0 is not positive":        func() int { return PowMod(2, 3, 0) },
		"4 has no inverse modulo 6":            func() int { return InverseMod(4, 6) },
		"1 remainders, but 0 moduli": func() int {
			x, _ := SolveCRT([]int{1}, nil)
			return x
		},
	} {
		if _, message := catchPanic(call); !strings.Contains(fmt.Sprint(message), expected) {
			t.Errorf("the panic is %v, expected %s", message, expected)
		}
	}
}

// listSequences returns all sequences of length numbers below limit that satisfy isValid, in lexicographic order.
func listSequences(limit, length int, isValid func([]int) bool) [][]int {
	sequences := [][]int{{}}
	for range length {
		var longer [][]int
		for _, sequence := range sequences {
			for n := range limit {
				longer = append(longer, append(slices.Clone(sequence), n))
			}
		}
		sequences = longer
	}
	return slices.DeleteFunc(sequences, func(sequence []int) bool { return !isValid(sequence) })
}

func TestCombinatoricsMatchFilteredSequences(t *testing.T) {
	isDistinct := func(s []int) bool { return len(slices.Compact(slices.Sorted(slices.Values(s)))) == len(s) }
	for size := range 6 {
		items := []int{0, 1, 2, 3, 4}[:size]
		if actual := slices.Collect(Permutations(items)); !slices.EqualFunc(actual, listSequences(size, size, isDistinct), slices.Equal) {
			t.Errorf("the permutations of %v are %v", items, actual)
		}
		for count := range size + 2 {
			expected := listSequences(size, count, func(s []int) bool { return isDistinct(s) && slices.IsSorted(s) })
			if actual := slices.Collect(Combinations(items, count)); !slices.EqualFunc(actual, expected, slices.Equal) {
				t.Errorf("the combinations of %d from %v are %v", count, items, actual)
			}
		}
	}
}

func TestCombinatoricsStopAtBreak(t *testing.T) {
	items := make([]int, 60)
	for _, sequences := range []func(func([]int) bool){Permutations(items), Combinations(items, 30)} {
		yieldCount := 0
		sequences(func([]int) bool {
			yieldCount++
			return yieldCount < 3
		})
		if yieldCount != 3 {
			t.Errorf("%d sequences, expected 3", yieldCount)
		}
	}
}
