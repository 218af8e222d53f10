package watch

import (
	"cmp"
	"strings"

	"aoc/runner/internal/wire"
)

// keyHelp documents one key. The header shows label unless it is empty, and the help page shows description.
type keyHelp struct{ key, label, description string }

func formatSwitch(isOn bool) string { return map[bool]string{true: "on", false: "off"}[isOn] }

func (s *session) listKeys() []keyHelp {
	part, examplesOnly := [...]string{"1+2", "1", "2"}[s.Part], formatSwitch(s.Examples)
	variant, variantLabel := cmp.Or(s.Variant, wire.Main), ""
	if len(s.variants) > 0 || s.Variant != "" {
		variantLabel = "variant: " + variant
	}
	return []keyHelp{
		{"i", "read puzzle", "Read the puzzle text. Scroll with the arrow keys, Space and b; search with /, n and N."},
		{"s", "submit", "Submit the answer for input.txt, after confirmation. During a lockout, queue it to be sent when the lockout ends."},
		{"Esc", "", "Cancel the queued answer."},
		{"r", "rerun", "Run again, bypassing the result cache."},
		{"a", "run skipped inputs", "Run the puzzle inputs that were skipped because an example fails."},
		{"p", "part: " + part, "Cycle through both parts, part 1 and part 2 (now " + part + ")."},
		{"e", "examples only: " + examplesOnly, "Toggle running only the examples (now " + examplesOnly + ")."},
		{"v", variantLabel, "Switch to the next variant, and after the last one to all variants (now " + variant + ")."},
		{"o", "output", "Show the full output of every test."},
		{"l", "", "Toggle the live profile: the hottest lines and the memory usage of each running part (now " + formatSwitch(s.isProfiling) + ")."},
		{`Ctrl-\`, "", "Stop the running parts, and show their stacks. If none runs, quit."},
		{"t", "type answer", "Type the expected answer of a test, and record it in aoc.yaml."},
		{"w", "record", "Select displayed answers to record in aoc.yaml."},
		{"c", "copy", "Copy the last answer to the clipboard."},
		{"?", "help", "Show this list."},
		{"q", "quit", "Quit. This cancels a queued answer."},
	}
}

func (s *session) listKeyLabels() (labels []string) {
	for _, help := range s.listKeys() {
		if help.label != "" {
			labels = append(labels, help.key+" "+help.label)
		}
	}
	return labels
}

func (s *session) openHelp() {
	var markdown strings.Builder
	for _, help := range s.listKeys() {
		markdown.WriteString("- `" + help.key + "`: " + help.description + "\n")
	}
	s.dialog = &pager{session: s, markdown: "# Keys\n" + markdown.String()}
}
