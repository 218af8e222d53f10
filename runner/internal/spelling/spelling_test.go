package spelling

import (
	"strings"
	"testing"
)

func TestSuggest(t *testing.T) {
	candidates := strings.Fields("run list verify record bench part timeout examples")
	for word, expected := range map[string]string{
		"verfy": "verify", "prat": "part", "rnu": "run", "LIST": "list", "tiemuot": "", "exmapless": "examples",
		"time": "timeout", "benchmark": "bench",
		"test": "", "inputs": "", "report": "", "r": "", "": "",
	} {
		if got := Suggest(word, candidates); got != expected {
			t.Errorf("Suggest(%q) = %q, expected %q", word, got, expected)
		}
	}
}
