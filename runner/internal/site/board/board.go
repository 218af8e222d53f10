// Package board parses private leaderboards and the page of personal statistics.
package board

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	"github.com/PuerkitoBio/goquery"

	"aoc/runner/internal/puzzle"
)

// Member is a row of a private leaderboard, with the JSON keys of aoc board --json.
type Member struct {
	Rank  int        `json:"rank"`
	ID    int64      `json:"id"`
	Name  string     `json:"name"`
	Score int        `json:"score"`
	Stars int        `json:"stars"`
	Times []StarTime `json:"times"` // sorted by day and part
}

// StarTime is the number of seconds from a puzzle's unlock to the solution of a part.
type StarTime struct {
	Day     int   `json:"day"`
	Part    int   `json:"part"`
	Seconds int64 `json:"seconds"`

	DeltaSeconds *int64 `json:"delta_seconds,omitempty"` // since the solution of part 1; nil for part 1
}

// FilterTimes returns the elements of m.Times for day.
func (m Member) FilterTimes(day int) []StarTime {
	return slices.DeleteFunc(slices.Clone(m.Times), func(t StarTime) bool { return t.Day != day })
}

// rawMember is a member in the site's JSON. json.Number also accepts the quoted numbers of older years.
type rawMember struct {
	ID    json.Number `json:"id"`
	Name  string      `json:"name"`
	Score int         `json:"local_score"`
	Stars int         `json:"stars"`
	Days  map[int]map[int]struct {
		Timestamp json.Number `json:"get_star_ts"`
	} `json:"completion_day_level"`
}

// ParseMembers parses the JSON of a private leaderboard and returns its members
// sorted by rank. Members with equal scores have the same rank.
func ParseMembers(data []byte, year int) (members []Member, err error) {
	var response struct{ Members map[string]rawMember }
	if json.Unmarshal(data, &response) != nil || response.Members == nil {
		return nil, errors.New("the site's response is not a leaderboard")
	}
	for _, raw := range response.Members {
		members = append(members, convertMember(raw, year))
	}
	slices.SortFunc(members, func(a, b Member) int {
		return cmp.Or(b.Score-a.Score, b.Stars-a.Stars, cmp.Compare(a.ID, b.ID))
	})
	for i := range members {
		members[i].Rank = i + 1
		if i > 0 && members[i-1].Score == members[i].Score {
			members[i].Rank = members[i-1].Rank
		}
	}
	return members, nil
}

func convertMember(raw rawMember, year int) Member {
	id, _ := raw.ID.Int64()
	name := cmp.Or(sanitizeName(raw.Name), fmt.Sprintf("(anonymous user #%d)", id))
	member := Member{ID: id, Name: name, Score: raw.Score, Stars: raw.Stars, Times: []StarTime{}}
	for _, day := range slices.Sorted(maps.Keys(raw.Days)) {
		unlockTime := puzzle.Date{Year: year, Day: day}.UnlockTime()
		for _, part := range slices.Sorted(maps.Keys(raw.Days[day])) {
			timestamp, _ := raw.Days[day][part].Timestamp.Int64()
			seconds := int64(time.Unix(timestamp, 0).Sub(unlockTime).Seconds())
			star := StarTime{Day: day, Part: part, Seconds: seconds}
			if firstTimestamp, err := raw.Days[day][1].Timestamp.Int64(); part == 2 && err == nil {
				star.DeltaSeconds = new(timestamp - firstTimestamp)
			}
			member.Times = append(member.Times, star)
		}
	}
	return member
}

// sanitizeName replaces newlines, bidirectional overrides, escapes and other non-graphic runes with '?'.
func sanitizeName(name string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsGraphic(r) {
			return r
		}
		return '?'
	}, name)
}

// PersonalStar is a part that the account has solved, with the JSON keys of aoc stats --json.
type PersonalStar struct {
	Year  int    `json:"year"`
	Day   int    `json:"day"`
	Part  int    `json:"part"`
	Time  string `json:"time"`
	Rank  int    `json:"rank,omitempty"`
	Score int    `json:"score,omitempty"`
}

var (
	errNoTable      = errors.New("the site's page contains no table of times")
	starTimePattern = regexp.MustCompile(`^(?:\d\d:\d\d:\d\d|>24h|-)$`)
)

// ParsePersonalStars parses the page of personal statistics and returns the stars sorted by
// day. Each part has the columns time, rank and score up to 2024, and only time from 2025.
func ParsePersonalStars(page []byte, year int) (stars []PersonalStar, err error) {
	doc, err := goquery.NewDocumentFromReader(bytes.NewReader(page))
	if err != nil {
		return nil, err
	}
	if strings.Contains(doc.Text(), "You haven't collected any stars") {
		return nil, nil
	}
	for row := range strings.Lines(doc.Find("article pre").Text()) {
		firstCell, rest, _ := strings.Cut(strings.TrimSpace(row), " ")
		day, err := strconv.Atoi(firstCell)
		if err != nil {
			continue // a header row
		}
		cells := strings.Fields(rest)
		if len(cells) != 2 && len(cells) != 6 {
			return nil, errNoTable
		}
		for i, partCells := range slices.Collect(slices.Chunk(cells, len(cells)/2)) {
			star := PersonalStar{Year: year, Day: day, Part: i + 1, Time: partCells[0]}
			if !starTimePattern.MatchString(star.Time) {
				return nil, errNoTable
			}
			if len(partCells) > 1 {
				star.Rank, _ = strconv.Atoi(partCells[1])
				star.Score, _ = strconv.Atoi(partCells[2])
			}
			if star.Time != "-" {
				stars = append(stars, star)
			}
		}
	}
	if stars == nil {
		return nil, errNoTable
	}
	slices.SortStableFunc(stars, func(a, b PersonalStar) int { return a.Day - b.Day })
	return stars, nil
}
