package answers

import (
	"testing"

	"aoc/runner/internal/workspace"
	"aoc/runner/internal/workspace/config"
)

func TestMergeAnswers(t *testing.T) {
	type counts struct{ stored, refused, replaced int }
	for name, test := range map[string]struct {
		old, expected config.Answers
		oldHash       string
		expectedHash  string
		rejections    workspace.RejectionReasons
		force         bool
		counts        counts
	}{
		"new":                     {expected: config.Answers{"5"}, expectedHash: "a", counts: counts{stored: 1}},
		"unchanged":               {old: config.Answers{"5"}, expected: config.Answers{"5"}, expectedHash: "a"},
		"different":               {old: config.Answers{"4"}, expected: config.Answers{"4"}, counts: counts{refused: 1}},
		"different, forced":       {old: config.Answers{"4"}, force: true, expected: config.Answers{"5"}, expectedHash: "a", counts: counts{1, 0, 1}},
		"old answer rejected":     {old: config.Answers{"4"}, rejections: workspace.RejectionReasons{"too low"}, expected: config.Answers{"5"}, expectedHash: "a", counts: counts{1, 0, 1}},
		"other input":             {old: config.Answers{"", "9"}, oldHash: "b", expected: config.Answers{"", "9"}, expectedHash: "b", counts: counts{refused: 1}},
		"other input, forced":     {old: config.Answers{"", "9"}, oldHash: "b", force: true, expected: config.Answers{"5"}, expectedHash: "a", counts: counts{1, 0, 1}},
		"other input, same value": {old: config.Answers{"5"}, oldHash: "b", expected: config.Answers{"5"}, expectedHash: "a"},
	} {
		var outcome Outcome
		entry := config.Case{Answers: test.old, Hash: test.oldHash}
		entry = outcome.mergeAnswers(entry, test.rejections, []Answer{{Part: 1, Text: "5", Hash: "a"}}, test.force)
		if entry.Answers != test.expected || entry.Hash != test.expectedHash {
			t.Errorf("%s: got %q with hash %q, expected %q with hash %q", name, entry.Answers, entry.Hash, test.expected, test.expectedHash)
		}
		if actual := (counts{len(outcome.Stored), len(outcome.Refused), len(outcome.Replaced)}); actual != test.counts {
			t.Errorf("%s: got %+v, expected %+v", name, actual, test.counts)
		}
	}
}
