package workspace

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"aoc/runner/internal/puzzle"
)

// The attempts files that two releases wrote for attemptInput. 2ca04f9 stored no
// loose hash, and no hash at all if the input file did not exist.
const (
	attemptInput    = "20\n30\n7"
	attempts2ca04f9 = `[
  {
    "part": 1,
    "answer": "10",
    "verdict": "too low"
  },
  {
    "part": 2,
    "answer": "30",
    "verdict": "right",
    "input": "ea0e4dcb"
  }
]`
	attempts2364c59 = `[
  {
    "part": 1,
    "answer": "10",
    "verdict": "too low",
    "input": "ea0e4dcb",
    "loose": "6d70cd77"
  },
  {
    "part": 2,
    "answer": "30",
    "verdict": "right",
    "input": "ea0e4dcb",
    "loose": "6d70cd77"
  }
]`
)

func TestReleasedAttemptsFilesApplyToInputs(t *testing.T) {
	for _, test := range []struct {
		name, file, input            string
		expectedCount, verifiedCount int
	}{
		{"2ca04f9, same input", attempts2ca04f9, attemptInput, 2, 0},
		{"2ca04f9, different whitespace", attempts2ca04f9, "20 30 7", 1, 0},
		{"2ca04f9, other input", attempts2ca04f9, "1\n2", 1, 0},
		{"2364c59, same input", attempts2364c59, attemptInput, 2, 2},
		{"2364c59, different whitespace", attempts2364c59, "20 30 7", 2, 2},
		{"2364c59, other input", attempts2364c59, "1\n2", 0, 0},
	} {
		t.Run(test.name, func(t *testing.T) {
			attempts, err := decodeAttempts("attempts.json", []byte(test.file))
			if err != nil {
				t.Fatal(err)
			}
			matching := attempts.FilterByInput(puzzle.NewInputID(test.input))
			if len(matching) != test.expectedCount || len(matching.FilterVerified()) != test.verifiedCount {
				t.Errorf("got %+v, expected %d attempts, %d of them verified", matching, test.expectedCount, test.verifiedCount)
			}
			// A recorded hash identifies an input without a loose hash.
			if got := attempts.FilterByInput(puzzle.InputID{Exact: "00000000"}).FindAccepted(2); got != "" {
				t.Errorf("got the accepted answer %s for another recorded hash, expected none", got)
			}
		})
	}
}

func TestUpdateAttemptsPreservesReleasedEntries(t *testing.T) {
	date, id := puzzle.Date{Year: 2020, Day: 1}, puzzle.NewInputID(attemptInput)
	added := Attempt{Part: 1, Answer: "57", Response: Correct, ExactHash: id.Exact, LooseHash: id.Loose}
	for release, content := range map[string]string{"2ca04f9": attempts2ca04f9, "2364c59": attempts2364c59} {
		t.Run(release, func(t *testing.T) {
			root := t.TempDir()
			err := os.CopyFS(root, fstest.MapFS{"aoc.yaml": {}, "fixtures/2020/01/attempts.json": {Data: []byte(content)}})
			if err != nil {
				t.Fatal(err)
			}
			ws, err := Open(root)
			if err != nil {
				t.Fatal(err)
			}
			if err := ws.Private.UpdateAttempts(date, DefaultInput, added.Supersedes, added); err != nil {
				t.Fatal(err)
			}
			data, err := os.ReadFile(filepath.Join(root, "fixtures/2020/01/attempts.json"))
			if err != nil || !strings.HasPrefix(string(data), strings.TrimSuffix(content, "\n]")+",") {
				t.Errorf("got %s (error %v), expected the old entries unchanged", data, err)
			}
			attempts, err := ws.Private.ReadAttempts(date, DefaultInput)
			if err != nil || slices.Index(attempts, added) != 2 {
				t.Errorf("got %+v (error %v), expected %+v at index 2", attempts, err, added)
			}
		})
	}
}

func TestAttemptSupersedes(t *testing.T) {
	correct := Attempt{Part: 1, Answer: "57", Response: Correct}
	tooHigh := Attempt{Part: 1, Answer: "50", Response: TooHigh}
	for _, test := range []struct {
		name         string
		newer, older Attempt
		expected     bool
	}{
		{"identical attempt", correct, correct, false},
		{"unverified duplicate", correct, Attempt{Part: 1, Answer: "57", Response: Correct, Unverified: true}, true},
		{"different correct answer", correct, Attempt{Part: 1, Answer: "11", Response: Correct}, true},
		{"bound that excludes the correct answer", correct, tooHigh, true},
		{"correct answer outside the new bound", tooHigh, correct, true},
		{"consistent bound", correct, Attempt{Part: 1, Answer: "50", Response: TooLow}, false},
		{"other part", correct, Attempt{Part: 2, Answer: "11", Response: Correct}, false},
	} {
		if got := test.newer.Supersedes(test.older); got != test.expected {
			t.Errorf("%s: got %v, expected %v", test.name, got, test.expected)
		}
	}
}
