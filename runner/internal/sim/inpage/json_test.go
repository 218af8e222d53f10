package inpage

import (
	"encoding/json"
	"math/rand"
	"os/exec"
	"reflect"
	"slices"
	"strings"
	"testing"
	"testing/quick"

	"aoc/runner/internal/diagnostic"
)

func TestAppendJSONMatchesEncodingJSON(t *testing.T) {
	samples := []runRecording{{}, {Status: &diagnostic.PageResult{Diagnostic: "\"\\\n\x00\xff é[{"}, Params: map[string]string{"a": "[", "b": "{"}}}
	random := rand.New(rand.NewSource(1))
	for range 50 {
		value, _ := quick.Value(reflect.TypeFor[runRecording](), random)
		sample := value.Interface().(runRecording)
		if sample.Recording != nil {
			for i := range sample.Recording.Shapes {
				sample.Recording.Shapes[i].Text += "x" // encoding/json omits an empty Text
			}
		}
		samples = append(samples, sample)
	}
	for i, sample := range samples {
		var actual, expected any
		reference, _ := json.Marshal(sample)
		if err := json.Unmarshal(reference, &expected); err != nil {
			t.Fatal(err)
		}
		encoded := appendJSON(nil, reflect.ValueOf(sample))
		if err := json.Unmarshal(encoded, &actual); err != nil || !reflect.DeepEqual(actual, expected) {
			t.Fatalf("sample %d: got %s (error %v), expected %s", i, encoded, err, reference)
		}
	}
}

func TestPageDoesNotLinkEncodingJSON(t *testing.T) {
	output, err := exec.Command("go", "list", "-deps", ".", "aoc/runner").Output()
	if err != nil {
		t.Fatal(err)
	}
	if slices.Contains(strings.Fields(string(output)), "encoding/json") {
		t.Error("package inpage or runner depends on encoding/json")
	}
}
