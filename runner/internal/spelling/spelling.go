// Package spelling suggests corrections for mistyped words.
package spelling

import (
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
)

// minPrefixLength is the minimum length of a prefix that matches a longer word.
const minPrefixLength = 3

// Suggest returns the candidate nearest to word, ignoring letter case, or "" if none matches.
// A match is within one edit for every four letters of word, or else has word as a prefix,
// or is a prefix of word.
func Suggest(word string, candidates []string) string {
	word = strings.ToLower(word[:min(len(word), 100)])
	suggestion, limit := "", max(1, len(word)/4)
	for _, candidate := range candidates {
		if n := countEdits(word, candidate); n <= limit {
			suggestion, limit = candidate, n-1
		}
	}
	i := slices.IndexFunc(candidates, func(candidate string) bool { return hasLongPrefix(candidate, word) || hasLongPrefix(word, candidate) })
	if suggestion == "" && i >= 0 {
		return candidates[i]
	}
	return suggestion
}

func hasLongPrefix(word, prefix string) bool {
	return len(prefix) >= minPrefixLength && strings.HasPrefix(word, prefix)
}

// countEdits returns the Levenshtein distance, counting at most one transposition of adjacent letters as one edit.
func countEdits(word, candidate string) int {
	distance := levenshtein.ComputeDistance(word, candidate)
	for i := 1; i < len(word); i++ {
		swapped := []byte(word)
		swapped[i-1], swapped[i] = swapped[i], swapped[i-1]
		distance = min(distance, 1+levenshtein.ComputeDistance(string(swapped), candidate))
	}
	return distance
}
