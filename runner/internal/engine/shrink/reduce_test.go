package shrink

import (
	"context"
	"hash/crc32"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"
)

func runReducer(ctx context.Context, jobs int, text string, isFailing func(string) bool) string {
	r := reducer{jobs: jobs, onImprovement: func(string) {}, isFailing: func(_ context.Context, text string) bool { return isFailing(text) }}
	return r.reduceText(ctx, text)
}

func TestReduceText(t *testing.T) {
	for _, c := range []struct{ name, text, pattern, expected string }{
		{"blocks and lines", "a b\nc d\n\ne f\nbug x y\ng\n\nh", `bug`, "bug"},
		{"a grid stays a rectangle", "....\n..#.\n....\n.@..", `(?s)#.*@`, ".#\n@."},
		{"a table stays aligned", "1 20 7\n300 4 5\n6 8 9000", `(?s)300.*9000`, "300 0\n0 9000"},
		{"a path without spaces", "10R5L5R10L4R5L5", `^\d+([LR]\d+)*L4(R\d+)*$`, "0L4"},
		{"pairs", "1,2 -> 3,4 -> 5,6 -> 7,8", `^(\d,\d -> )*5,6( -> \d,\d)*$`, "5,6"},
		{"equal numbers stay equal", "x=917, y=917", `^x=[1-9]\d\d, y=`, "x=100, y=100"},
		{"characters", "<<>><>>><<", `>>>`, ">>>"},
	} {
		t.Run(c.name, func(t *testing.T) {
			if got := runReducer(t.Context(), 2, c.text, regexp.MustCompile(c.pattern).MatchString); got != c.expected {
				t.Errorf("got %q, expected %q", got, c.expected)
			}
		})
	}
}

func generateText(random *rand.Rand) string {
	fragments := []string{"\n", "\n", "\n\n", " ", ",", " -> ", "#", ".", "é", "R", "word", "0", "7", "42", "007"}
	var text strings.Builder
	for range random.IntN(60) {
		text.WriteString(fragments[random.IntN(len(fragments))])
	}
	return text.String() + "x"
}

// The predicate is as irregular as a real bug: it is true for a pseudorandom third of all texts.
func TestReduceProperties(t *testing.T) {
	for seed := range uint64(200) {
		text := generateText(rand.New(rand.NewPCG(seed, 0)))
		isFailing := func(s string) bool { return s == text || crc32.ChecksumIEEE([]byte(s))%3 == 0 }
		if roundTrip := parseInput(text).String(); roundTrip != text {
			t.Fatalf("seed %d: %q round-trips to %q", seed, text, roundTrip)
		}
		r := reducer{jobs: 1, onImprovement: func(string) {}, isFailing: func(_ context.Context, s string) bool { return isFailing(s) }}
		got := r.reduceText(t.Context(), text)
		if !isFailing(got) || got == "" || len(got) > len(text) || strings.HasSuffix(got, "\n") {
			t.Fatalf("seed %d: %q was reduced to %q", seed, text, got)
		}
		if parallel := runReducer(t.Context(), 4, text, isFailing); parallel != got {
			t.Fatalf("seed %d: got %q with 1 job, and %q with 4", seed, got, parallel)
		}
		for b, block := range r.best {
			for line := range block.rows {
				shorter := newLineAxis(b).removeRange(r.best, line, line+1).String()
				if len(block.rows) > 1 && shorter != got && shorter != "" && isFailing(shorter) {
					t.Fatalf("seed %d: %q still has a removable line", seed, got)
				}
			}
		}
		for _, series := range parseInput(text).listChunkSeries() {
			for _, chunk := range slices.Concat(series...) {
				if chunk == nil || len(chunk.String()) > len(text) {
					t.Fatalf("seed %d: %q has the invalid chunk %q", seed, text, chunk)
				}
			}
		}
	}
}

func TestCancellationReturnsBestInput(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	got := runReducer(ctx, 1, "a\nb\nc\nd\ne\nf\ng\nh", func(string) bool {
		cancel()
		return true
	})
	if expected := "a\nb\nc\nd"; got != expected {
		t.Errorf("got %q, expected %q", got, expected)
	}
}
