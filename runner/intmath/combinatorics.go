package intmath

import (
	"iter"
	"slices"
)

// Permutations iterates over every order of items, lexicographically by index. Each slice is new, so
// it may be kept or modified. Equal items count as different.
func Permutations[T any](items []T) iter.Seq[[]T] {
	return func(yield func([]T) bool) { permuteSuffix(slices.Clone(items), 0, yield) }
}

// permuteSuffix yields each order of items[start:], and restores their order unless yield returns false.
func permuteSuffix[T any](items []T, start int, yield func([]T) bool) bool {
	if start >= len(items)-1 {
		return yield(slices.Clone(items))
	}
	for i := start; i < len(items); i++ {
		items[start], items[i] = items[i], items[start] // the rest stays in its original order
		if !permuteSuffix(items, start+1, yield) {
			return false
		}
	}
	last := items[start]
	copy(items[start:], items[start+1:])
	items[len(items)-1] = last
	return true
}

// Combinations iterates over every choice of count items, lexicographically by index. Each slice is
// new, and has the order of items. There are none if count is negative or exceeds len(items).
func Combinations[T any](items []T, count int) iter.Seq[[]T] {
	return func(yield func([]T) bool) {
		if 0 <= count && count <= len(items) {
			extendCombination(make([]T, 0, count), items, yield)
		}
	}
}

// extendCombination yields each way of filling chosen to its capacity from remaining.
func extendCombination[T any](chosen, remaining []T, yield func([]T) bool) bool {
	missingCount := cap(chosen) - len(chosen)
	if missingCount == 0 {
		return yield(slices.Clone(chosen))
	}
	for i := range len(remaining) - missingCount + 1 {
		if !extendCombination(append(chosen, remaining[i]), remaining[i+1:], yield) {
			return false
		}
	}
	return true
}
