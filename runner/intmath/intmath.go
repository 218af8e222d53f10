// Package intmath provides integer and modular arithmetic, permutations and combinations.
//
// A result that does not fit in its type panics with the arguments. Intermediate values do not overflow.
package intmath

import (
	"fmt"
	"math"
	"math/bits"
	"slices"
)

// Signed is any signed integer type.
type Signed interface {
	~int | ~int8 | ~int16 | ~int32 | ~int64
}

// overflowError is formatted only after a panic, so that Abs can be inlined.
type overflowError struct{ value int64 }

func (e overflowError) Error() string { return fmt.Sprintf("intmath.Abs(%d) overflows", e.value) }

// Abs returns the absolute value of n.
func Abs[N Signed](n N) N {
	if n = max(n, -n); n < 0 {
		panic(overflowError{int64(n)})
	}
	return n
}

// Sign returns -1, 0 or 1.
func Sign[N Signed](n N) N { return min(max(n, -1), 1) }

// GCD returns the greatest common divisor of numbers, which is not negative. It is 0 if all are 0.
func GCD(numbers ...int) int {
	divisor := 0
	for _, n := range numbers {
		for n != 0 {
			divisor, n = n, divisor%n
		}
	}
	return Abs(divisor)
}

// LCM returns the least common multiple of numbers, which is not negative. It is 0 if any is 0, and 1
// if there are none.
func LCM(numbers ...int) int {
	if slices.Contains(numbers, 0) {
		return 0
	}
	multiple := 1
	for _, n := range numbers {
		factor := Abs(n) / GCD(multiple, n)
		if multiple > math.MaxInt/factor {
			panic(fmt.Sprintf("intmath: the least common multiple of %v overflows int", slices.Clone(numbers)))
		}
		multiple *= factor
	}
	return multiple
}

// modulusError is formatted only after a panic, so that Mod can be inlined.
type modulusError int

func (e modulusError) Error() string {
	return fmt.Sprintf("intmath: the modulus %d is not positive", int(e))
}

// Mod returns n modulo modulus, from 0 to modulus-1 even if n is negative. Like all modular
// functions, it panics unless modulus is positive.
func Mod(n, modulus int) int {
	if modulus <= 0 {
		panic(modulusError(modulus))
	}
	if n %= modulus; n < 0 {
		return n + modulus
	}
	return n
}

// MulMod returns a*b modulo modulus.
func MulMod(a, b, modulus int) int {
	high, low := bits.Mul(uint(Mod(a, modulus)), uint(Mod(b, modulus)))
	return int(bits.Rem(high, low, uint(modulus)))
}

// PowMod returns base to the power of exponent, modulo modulus. A negative exponent applies to the
// [InverseMod] of base.
func PowMod(base, exponent, modulus int) int {
	if exponent < 0 {
		base = InverseMod(base, modulus)
	}
	power := Mod(1, modulus)
	for ; exponent != 0; exponent /= 2 {
		if exponent%2 != 0 {
			power = MulMod(power, base, modulus)
		}
		base = MulMod(base, base, modulus)
	}
	return power
}

// InverseMod returns the x for which n*x is 1 modulo modulus. It panics unless GCD(n, modulus) is 1.
func InverseMod(n, modulus int) int {
	// The extended Euclidean algorithm: each remainder is its coefficient times n.
	remainder, nextRemainder, coefficient, nextCoefficient := modulus, Mod(n, modulus), 0, 1
	for nextRemainder != 0 {
		quotient := remainder / nextRemainder
		remainder, nextRemainder = nextRemainder, remainder-quotient*nextRemainder
		coefficient, nextCoefficient = nextCoefficient, coefficient-quotient*nextCoefficient
	}
	if remainder != 1 {
		panic(fmt.Sprintf("intmath.InverseMod: %d has no inverse modulo %d", n, modulus))
	}
	return Mod(coefficient, modulus)
}

// SolveCRT applies the Chinese remainder theorem. It returns the least x >= 0 that is congruent to each
// of remainders modulo the corresponding modulus, and whether one exists. The moduli need not be
// coprime. It panics if their least common multiple overflows.
func SolveCRT(remainders, moduli []int) (x int, exists bool) {
	if len(remainders) != len(moduli) {
		panic(fmt.Sprintf("intmath.SolveCRT: %d remainders, but %d moduli", len(remainders), len(moduli)))
	}
	period := 1 // adding it to x preserves the congruences so far
	for i, modulus := range moduli {
		difference, divisor := Mod(remainders[i], modulus)-Mod(x, modulus), GCD(period, modulus)
		if difference%divisor != 0 {
			return 0, false
		}
		periodCount := MulMod(difference/divisor, InverseMod(period/divisor, modulus/divisor), modulus/divisor)
		x, period = x+periodCount*period, LCM(moduli[:i+1]...)
	}
	return x, true
}
