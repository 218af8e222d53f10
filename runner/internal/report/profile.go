package report

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"aoc/runner/internal/diagnostic"
)

// FormatHotLines returns a table row for each of lines: its share of total, its location, the
// work that dominates it, and its source.
func FormatHotLines(lines []diagnostic.HotLine, total int64) (rows []string) {
	var labels []string
	labelWidth := 0
	for _, line := range lines {
		label := line.Message
		if line.File != "" {
			label = fmt.Sprintf("%s:%d", path.Base(line.File), line.Line)
		}
		labels = append(labels, Sanitize(shortenPaths(label)))
		labelWidth = max(labelWidth, len(labels[len(labels)-1]))
	}
	for i, line := range lines {
		share := fmt.Sprintf("%5.1f%%", 100*float64(line.Weight)/float64(total))
		row := fmt.Sprintf("%s  %-*s  %s%s", bold(share), labelWidth, labels[i], describeCallees(line), Sanitize(strings.TrimSpace(line.Source)))
		rows = append(rows, strings.TrimRight(row, " "))
	}
	return rows
}

// describeCallees names the callees that each take more than a fifth of the weight of line.
func describeCallees(line diagnostic.HotLine) string {
	names := slices.DeleteFunc(slices.Sorted(maps.Keys(line.Callees)), func(name string) bool { return name == "" || 5*line.Callees[name] <= line.Weight })
	if len(names) == 0 {
		return ""
	}
	slices.SortStableFunc(names, func(a, b string) int { return cmp.Compare(line.Callees[b], line.Callees[a]) })
	return yellow("[", strings.Join(names, ", "), "] ")
}
