package bench

import (
	"encoding/json"
	"testing"
)

func TestReleasedBaselineFormatRoundTrips(t *testing.T) {
	const stored = `[{"part":1,"input":"5d41402a","steady":true,"samples":[{"calls":9,"parse":{"ns":1,"allocs":2,"bytes":3},"solve":{"ns":4,"allocs":5,"bytes":6}}]}]`
	baselines, err := parseBaselines("bench.json", []byte(stored))
	if encoded, _ := json.Marshal(baselines); err != nil || string(encoded) != stored {
		t.Errorf("got %s and error %v, expected %s", encoded, err, stored)
	}
}
