// Package leaderboard implements aoc board and aoc stats.
package leaderboard

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/fatih/color"

	"aoc/runner/internal/puzzle"
	"aoc/runner/internal/report"
	"aoc/runner/internal/site"
	"aoc/runner/internal/site/board"
)

// BoardOptions configures RunBoard.
type BoardOptions struct {
	Settings site.BoardSettings
	Year     int
	Day      int // 0 for the stars of all days
	JSON     bool
	Version  string // of aoc, for the User-Agent
	Clock    site.Clock
	Console  *report.Console
}

// RunBoard prints a private leaderboard, and saves o.Settings as the default for later runs.
func RunBoard(ctx context.Context, o BoardOptions) error {
	token, err := site.FindToken("")
	usesViewKeyOnly := o.Settings.ViewKey != "" && errors.Is(err, site.ErrNoToken)
	if err != nil && !usesViewKeyOnly {
		return err
	}
	client, err := site.NewClient(token, o.Version, o.Clock)
	if err != nil {
		return err
	}
	members, status, err := client.GetBoard(ctx, o.Year, o.Settings)
	if err != nil {
		return err
	}
	warnIfRefreshFailed(o.Console, status)
	switch {
	case o.JSON:
		o.printJSON(members, status.Fetched)
	case o.Day != 0:
		o.printDayTimes(members)
	default:
		o.printStars(members)
	}
	if !o.JSON {
		o.Console.PrintDim(fmt.Sprintf("\n%d leaderboard, downloaded %v ago; the site allows one request every 15 minutes", o.Year, status.Age.Round(time.Second)))
	}
	return site.SaveBoardSettings(o.Settings, status)
}

func warnIfRefreshFailed(console *report.Console, status site.CacheStatus) {
	if status.RefreshErr != nil {
		console.Warnings.Printf("showing cached data, because the refresh failed: %v", status.RefreshErr)
	}
}

func (o BoardOptions) printJSON(members []board.Member, fetched time.Time) {
	for _, m := range members {
		if o.Day != 0 {
			m.Times = m.FilterTimes(o.Day)
		}
		report.PrintJSON(o.Console, struct {
			board.Member
			Fetched time.Time `json:"fetched"`
		}{m, fetched})
	}
}

// printStars prints a row of stars per member. The name is the last column, so its width affects no alignment.
func (o BoardOptions) printStars(members []board.Member) {
	dayCount := puzzle.CountDays(o.Year)
	symbols := []string{report.Dim("·"), "☆", color.YellowString("★")} // indexed by star count
	o.Console.PrintDim("Rank  Score  " + strings.TrimSpace("1   5    10   15   20   25"[:dayCount+1]))
	for _, m := range members {
		var stars strings.Builder
		for day := 1; day <= dayCount; day++ {
			stars.WriteString(symbols[min(len(m.FilterTimes(day)), 2)])
		}
		o.Console.Printf("%4d  %5d  %s  %s", m.Rank, m.Score, stars.String(), m.Name)
	}
}

// printDayTimes prints the members with a star on o.Day, sorted by star count and then by the time of the last star.
func (o BoardOptions) printDayTimes(members []board.Member) {
	members = slices.DeleteFunc(members, func(m board.Member) bool { return len(m.FilterTimes(o.Day)) == 0 })
	if len(members) == 0 {
		o.Console.Printf("no member has a star on day %d", o.Day)
		return
	}
	slices.SortStableFunc(members, func(a, b board.Member) int {
		x, y := a.FilterTimes(o.Day), b.FilterTimes(o.Day)
		return cmp.Or(len(y)-len(x), cmp.Compare(x[len(x)-1].Seconds, y[len(y)-1].Seconds))
	})
	o.Console.PrintDim(fmt.Sprintf("%11s  %11s  %11s", "Part 1", "Part 2", "Part 1 to 2"))
	for _, m := range members {
		cells, times := [3]string{"-", "-", "-"}, m.FilterTimes(o.Day)
		for i, t := range times[:min(len(times), 2)] {
			cells[i] = formatSeconds(t.Seconds)
			if t.DeltaSeconds != nil {
				cells[2] = formatSeconds(*t.DeltaSeconds)
			}
		}
		o.Console.Printf("%11s  %11s  %11s  %s", cells[0], cells[1], cells[2], m.Name)
	}
}

func formatSeconds(seconds int64) string {
	return fmt.Sprintf("%02d:%02d:%02d", seconds/3600, seconds/60%60, seconds%60)
}

// StatsOptions configures RunStats.
type StatsOptions struct {
	Client  *site.Client // also provides the clock
	Year    int
	JSON    bool
	Console *report.Console
}

// RunStats prints the account's time, rank and score for each star in o.Year.
func RunStats(ctx context.Context, o StatsOptions) error {
	stars, status, err := o.Client.GetStats(ctx, o.Year)
	if err != nil {
		return err
	}
	warnIfRefreshFailed(o.Console, status)
	if !status.IsFresh {
		o.Console.Warnings.Printf("these times were downloaded %v ago; aoc stats makes one request every 5 minutes", status.Age.Round(time.Second))
	}
	switch {
	case o.JSON:
		for _, star := range stars {
			report.PrintJSON(o.Console, star)
		}
	case stars == nil:
		o.Console.Printf("you have no stars in %d yet", o.Year)
	default:
		printStatsTable(o.Console, stars)
	}
	return nil
}

// printStatsTable omits the rank and score columns if no star has a rank, as is the case from 2025.
func printStatsTable(console *report.Console, stars []board.PersonalStar) {
	hasRanks := slices.ContainsFunc(stars, func(s board.PersonalStar) bool { return s.Rank != 0 })
	formatRow := func(day, part, time, rank, score string) string {
		row := fmt.Sprintf("%3s  %4s  %8s", day, part, time)
		if hasRanks {
			row += fmt.Sprintf("  %6s  %5s", rank, score)
		}
		return row
	}
	console.PrintDim(formatRow("Day", "Part", "Time", "Rank", "Score"))
	for _, s := range stars {
		console.Printf("%s", formatRow(strconv.Itoa(s.Day), strconv.Itoa(s.Part), s.Time, strconv.Itoa(s.Rank), strconv.Itoa(s.Score)))
	}
}
