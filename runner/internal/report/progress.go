package report

import (
	"fmt"
	"math"
	"strings"
)

const progressBarWidth = 16

// FormatProgress returns an uncolored line with a bar, the percentage, the rate and the remaining time.
// rate is in units of done per second. A total or a rate that is not positive is unknown.
func FormatProgress(done, total int64, rate float64) string {
	done = max(done, 0)
	text := formatQuantity(float64(done)) + " done"
	if total > 0 {
		percent := 100
		if done < total {
			percent = min(99, int(100*float64(done)/float64(total)))
		}
		filled := percent * progressBarWidth / 100
		text = fmt.Sprintf("%s%s %d%%", strings.Repeat("█", filled), strings.Repeat("░", progressBarWidth-filled), percent)
	}
	if rate > 0 {
		text += " · " + formatQuantity(rate) + "/s"
	}
	if rate > 0 && done < total {
		text += " · " + formatRemainingTime(float64(total-done)/rate) + " left"
	}
	return text
}

// formatQuantity formats value with two or three significant digits and an SI prefix, as in "1.2M".
func formatQuantity(value float64) string {
	prefix := ""
	for _, largerPrefix := range "kMGTPE" {
		if value >= 999.5 {
			value, prefix = value/1000, string(largerPrefix)
		}
	}
	if value < 9.95 {
		return fmt.Sprintf("%.2g%s", value, prefix)
	}
	return fmt.Sprintf("%.3g%s", math.Round(value), prefix)
}

// formatRemainingTime takes seconds, because a time.Duration overflows at 292 years.
func formatRemainingTime(seconds float64) string {
	const minute, hour, day, year = 60, 3600, 86400, 365 * 86400
	if seconds >= 2*year {
		return formatQuantity(seconds/year) + " years"
	}
	switch s := int(math.Ceil(seconds)); {
	case s >= 2*day:
		return fmt.Sprintf("%d days", (s+day/2)/day)
	case s >= hour:
		return fmt.Sprintf("%d h %d min", s/hour, s%hour/minute)
	case s >= minute:
		return fmt.Sprintf("%d min %d s", s/minute, s%minute)
	default:
		return fmt.Sprintf("%d s", s)
	}
}
