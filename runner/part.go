package runner

import (
	"errors"
	"math/big"
)

// Answer is what a part may return.
type Answer interface {
	~int | ~int8 | ~int16 | ~int32 | ~int64 |
		~uint | ~uint8 | ~uint16 | ~uint32 | ~uint64 | ~uintptr |
		~string | *big.Int
}

// A Part solves one or both parts of a puzzle from a T. [Register] takes parts whose T is the input
// string; [Parse] adapts parts of any other T.
type Part[T any] struct{ solvers []solver }

// solver is a type-erased part. Arguments and results are passed through pointers that are
// allocated once, so a call adds no allocations to those of the day.
type solver struct {
	parse   []func(in any) (out any, err error)
	solve   func(in any) error
	answers [2]any // pointers to the results; nil for a part that it does not solve

	// part2Err points to the last call's error for part 2 only. bindPart sets it.
	part2Err *error

	variants []string // the enclosing variants, outermost first; empty for the main solution
	slow     bool
}

// The generic functions below are instantiated in each day on every build. Keeping them small and
// not inlined halves that compile time. aoc debug locates the day's functions by stepping out of
// their closures, which it identifies by file and function name: do not rename or move them.

// Part1 returns solve as the solution of part 1.
//
//go:noinline
func Part1[T any, A Answer](solve func(T) A) Part[T] {
	a := new(A)
	return Part[T]{newSolver(a, nil, func(in any) error { *a = solve(*in.(*T)); return nil })}
}

// Part2 returns solve as the solution of part 2.
//
//go:noinline
func Part2[T any, B Answer](solve func(T) B) Part[T] {
	b := new(B)
	return Part[T]{newSolver(nil, b, func(in any) error { *b = solve(*in.(*T)); return nil })}
}

// Both returns solve as the solution of both parts. It runs and is timed once per case.
//
//go:noinline
func Both[T any, A, B Answer](solve func(T) (A, B)) Part[T] {
	a, b := new(A), new(B)
	return Part[T]{newSolver(a, b, func(in any) error { *a, *b = solve(*in.(*T)); return nil })}
}

// Parse passes the result of parse to parts. The input is parsed again for each part.
//
//go:noinline
func Parse[T any](parse func(string) T, parts ...Part[T]) Part[string] {
	return TryParse(func(input string) (T, error) { return parse(input), nil }, parts...)
}

// TryPart1 is [Part1] for a function that may fail.
//
//go:noinline
func TryPart1[T any, A Answer](solve func(T) (A, error)) Part[T] {
	a := new(A)
	return Part[T]{newSolver(a, nil, func(in any) (err error) { *a, err = solve(*in.(*T)); return err })}
}

// TryPart2 is [Part2] for a function that may fail.
//
//go:noinline
func TryPart2[T any, B Answer](solve func(T) (B, error)) Part[T] {
	b := new(B)
	return Part[T]{newSolver(nil, b, func(in any) (err error) { *b, err = solve(*in.(*T)); return err })}
}

// TryBoth is [Both] for a function that may fail. An error fails both parts, unless it is wrapped
// by [InPart2].
//
//go:noinline
func TryBoth[T any, A, B Answer](solve func(T) (A, B, error)) Part[T] {
	a, b := new(A), new(B)
	return Part[T]{newSolver(a, b, func(in any) (err error) { *a, *b, err = solve(*in.(*T)); return err })}
}

// TryParse is [Parse] for a function that may fail.
//
//go:noinline
func TryParse[T any](parse func(string) (T, error), parts ...Part[T]) (parsed Part[string]) {
	t := new(T)
	step := func(in any) (_ any, err error) { *t, err = parse(*in.(*string)); return t, err }
	for _, part := range parts {
		parsed.solvers = appendWithParseStep(parsed.solvers, step, part.solvers)
	}
	return parsed
}

// Variant groups parts as an alternative solution, such as a brute-force reference for an optimized
// one. It must return the recorded answers or, if there are none, those of the main solution. name
// consists of letters, digits and hyphens, and must not be main or all.
//
//go:noinline
func Variant[T any](name string, parts ...Part[T]) (variant Part[T]) {
	for _, part := range parts {
		variant.solvers = appendWithVariant(variant.solvers, name, part.solvers)
	}
	return variant
}

// SlowVariant is a [Variant] that runs only on examples by default. It runs on a puzzle input only
// if both the variant and the case are selected by name.
//
//go:noinline
func SlowVariant[T any](name string, parts ...Part[T]) Part[T] {
	variant := Variant(name, parts...)
	for i := range variant.solvers {
		variant.solvers[i].slow = true
	}
	return variant
}

//go:noinline
func appendWithVariant(list []solver, name string, solvers []solver) []solver {
	for _, s := range solvers {
		s.variants = append([]string{name}, s.variants...)
		list = append(list, s)
	}
	return list
}

//go:noinline
func newSolver(first, second any, solve func(any) error) []solver {
	return []solver{{solve: solve, answers: [2]any{first, second}}}
}

func (s solver) hasPart(part int) bool { return s.answers[part-1] != nil }

// bindPart returns s prepared to solve part. For part 1, an error wrapped by InPart2 is stored in
// part2Err instead of being returned.
func (s solver) bindPart(part int) solver {
	s.part2Err = new(error)
	if part == 2 || !s.hasPart(2) {
		return s
	}
	solve, part2Err := s.solve, s.part2Err
	s.solve = func(in any) error {
		*part2Err = nil
		err := solve(in)
		if err != nil && errors.As(err, new(part2Error)) {
			*part2Err = err
			return nil
		}
		return err
	}
	return s
}

// appendWithParseStep appends solvers to list, with step prepended to the parse steps of each.
//
//go:noinline
func appendWithParseStep(list []solver, step func(any) (any, error), solvers []solver) []solver {
	for _, s := range solvers {
		s.parse = append([]func(any) (any, error){step}, s.parse...)
		list = append(list, s)
	}
	return list
}

// variantName returns the name of the variant of s, or "" for the main solution.
func (s solver) variantName() string {
	if len(s.variants) == 0 {
		return ""
	}
	return s.variants[0]
}
