package watch

import (
	"fmt"

	"github.com/dustin/go-humanize"

	"aoc/runner/internal/engine"
	"aoc/runner/internal/report"
)

// stopRunningTests makes each running test fail with its stack, and reports whether there was one.
func (s *session) stopRunningTests() (hasStopped bool) {
	if s.run == nil {
		return false
	}
	for _, test := range s.run.copyState().tests {
		if test.monitor != nil && test.monitor.Stop(engine.QuitKeyReason) {
			hasStopped = true
		}
	}
	return hasStopped || s.run.initMonitor.Stop(engine.QuitKeyReason)
}

const hotLineCount = 6

// formatInspection returns the progress of a slow test and, if enabled, its memory usage and hottest lines.
func (s *session) formatInspection(test testState) (lines []string) {
	if test.monitor == nil || !test.isSlow() {
		return nil
	}
	if test.progress != "" {
		lines = append(lines, "    "+test.progress)
	}
	test.monitor.SetProfiling(s.isProfiling)
	if !s.isProfiling {
		return lines
	}
	profile := test.monitor.GetProfile(hotLineCount)
	summary := fmt.Sprintf("    %s of memory · %s", humanize.IBytes(profile.MemoryUsage), report.FormatCount(int(profile.SampleCount), "CPU sample"))
	lines = append(lines, report.Dim(summary))
	for _, row := range report.FormatHotLines(profile.Lines, profile.SampleCount) {
		lines = append(lines, sanitizeLine([]byte("    "+row), s.Console.Width()-1))
	}
	return lines
}
