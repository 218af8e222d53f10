package engine

import (
	"context"
	"slices"
	"testing"

	"pgregory.net/rapid"
)

// isConflict is the naive rule. The path "d" is the listing of the directory that contains the others.
func isConflict(a, b access) bool {
	affects := func(writer, user access) bool {
		return writer == writeAnywhere || writer.isWrite && (writer.path == user.path || user.path == "d")
	}
	return affects(a, b) || affects(b, a)
}

func TestOverlappingRunsNeverShareAWrittenFile(t *testing.T) {
	accesses := rapid.SampledFrom([]access{{"d/a", false}, {"d/a", true}, {"d/b", false}, {"d/b", true}, {"d", false}, writeAnywhere})
	rapid.Check(t, func(t *rapid.T) {
		var runs [3]*claimSet
		var granted, finishedDuring [3][]access
		for i := range runs {
			runs[i], _ = acquireClaims(context.Background(), nil, nil)
			defer func() { runs[i].release() }()
		}
		t.Repeat(map[string]func(*rapid.T){
			"claim": func(t *rapid.T) {
				index, requested := rapid.IntRange(0, 2).Draw(t, "run"), accesses.Draw(t, "access")
				conflicts := func(other access) bool { return isConflict(requested, other) }
				withActive := slices.ContainsFunc(slices.Concat(granted[(index+1)%3], granted[(index+2)%3]), conflicts)
				isHeld := slices.Contains(granted[index], requested) || slices.Contains(granted[index], access{requested.path, true})
				withFinished := !requested.isWrite && !isHeld && slices.ContainsFunc(finishedDuring[index], conflicts)
				if actual := runs[index].claimIfFree(requested); actual == (withActive || withFinished) {
					t.Fatalf("claimIfFree(%v) = %v with %v", requested, actual, granted)
				} else if actual {
					granted[index] = append(granted[index], requested)
				}
			},
			"restart": func(t *rapid.T) {
				index := rapid.IntRange(0, 2).Draw(t, "run")
				runs[index].release()
				for other := range runs {
					finishedDuring[other] = append(finishedDuring[other], granted[index]...)
				}
				runs[index], _ = acquireClaims(context.Background(), nil, nil)
				granted[index], finishedDuring[index] = nil, nil
			},
		})
	})
}
