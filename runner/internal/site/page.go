package site

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"strings"
	"time"

	htmltomarkdown "github.com/JohannesKaufmann/html-to-markdown/v2"
	"github.com/JohannesKaufmann/html-to-markdown/v2/converter"
	"github.com/PuerkitoBio/goquery"

	"aoc/runner/internal/puzzle"
	"aoc/runner/internal/site/example"
	"aoc/runner/internal/workspace"
)

// Part is the description of one part on a puzzle page.
type Part struct {
	Markdown       string
	AcceptedAnswer string // "" until the account has solved the part
	Description    example.Description
}

// The headings with which the Markdown of each part starts.
const (
	Part1Heading = "## Day "
	Part2Heading = "## Part Two"
)

var errLoggedOut = errors.New("logged out")

// FormatPuzzleURL returns the public URL of the puzzle for date, regardless of AOC_URL.
func FormatPuzzleURL(date puzzle.Date) string {
	return fmt.Sprintf("%s/%d/day/%d", defaultURL, date.Year, date.Day)
}

func parsePuzzlePage(page []byte, date puzzle.Date) (parts []Part, err error) {
	doc, err := goquery.NewDocumentFromReader(bytes.NewReader(page))
	if err != nil {
		return nil, err
	}
	articles := doc.Find("article.day-desc")
	switch {
	case articles.Length() == 0:
		return nil, errors.New("the site's page contains no puzzle")
	case doc.Find("div.user").Length() == 0:
		return nil, errLoggedOut
	}
	for _, article := range articles.Slice(0, min(articles.Length(), 2)).EachIter() {
		part := Part{Description: example.ParseDescription(article)}
		for _, p := range article.NextUntil("article").Filter("p").EachIter() {
			if strings.HasPrefix(collapseWhitespace(p.Text()), "Your puzzle answer was") {
				part.AcceptedAnswer = strings.TrimSpace(p.Find("code").First().Text())
			}
		}
		part.Markdown, err = convertToMarkdown(article, FormatPuzzleURL(date))
		if err != nil {
			return nil, err
		}
		parts = append(parts, part)
	}
	return parts, nil
}

// convertToMarkdown converts article, which it modifies, and resolves its links against pageURL.
func convertToMarkdown(article *goquery.Selection, pageURL string) (string, error) {
	// Markdown supports emphasis and links around a code span, but not inside one.
	article.Find("code:has(em)").Not("pre *, em *").WrapHtml("<em></em>")
	for _, link := range article.Find("code > a:only-child").Not("pre *").EachIter() {
		if link.Parent().Text() == link.Text() {
			link.Unwrap().WrapInnerHtml("<code></code>")
		}
	}
	// Without an element between <em> and <code>, the converter adds spaces around them.
	article.Find("em > code").Not("pre *").WrapHtml("<data></data>")
	heading := article.Find("h2")
	heading.SetText(strings.Trim(heading.Text(), "- "))
	text, err := htmltomarkdown.ConvertNode(article.Get(0), converter.WithDomain(pageURL))
	return string(text), err
}

// SubmitResult is the parsed response to a submitted answer.
type SubmitResult struct {
	Kind     ResultKind
	Response workspace.Response // set only if Kind is Evaluated
	Text     string
	Lockout  time.Duration // until the site accepts another submission
}

// ResultKind specifies whether the site evaluated an answer, and if not, why.
type ResultKind int

// The values of ResultKind.
const (
	NoResponse ResultKind = iota
	Unrecognized
	Evaluated
	LockedOut
	WrongLevel // the part is already solved or still locked
	YearComplete
)

var (
	echoedAnswerPattern     = regexp.MustCompile(`\(You guessed .*\)`)
	remainingLockoutPattern = regexp.MustCompile(`You have ((?:\d+[hms] ?)+) left to wait`)
	newLockoutPattern       = regexp.MustCompile(`(?i)please wait (\w+) minutes? before trying again`)
)

func parseSubmitResult(page []byte) SubmitResult {
	doc, err := goquery.NewDocumentFromReader(bytes.NewReader(page))
	if err != nil {
		return SubmitResult{Kind: Unrecognized, Text: err.Error()}
	}
	message := collapseWhitespace(doc.Find("main article").First().Text())
	r := SubmitResult{Kind: Evaluated, Text: cmp.Or(message, collapseWhitespace(doc.Find("body").Text()))}
	message = echoedAnswerPattern.ReplaceAllString(message, "") // the answer could contain any phrase below
	switch {
	case strings.Contains(message, "That's the right answer"):
		r.Response = workspace.Correct
	case strings.Contains(message, "That's not the right answer"):
		r.Response, r.Lockout = workspace.Incorrect, parseLockout(message, newLockoutPattern, "m")
		if strings.Contains(message, "your answer is too high") {
			r.Response = workspace.TooHigh
		} else if strings.Contains(message, "your answer is too low") {
			r.Response = workspace.TooLow
		}
	case strings.Contains(message, "You gave an answer too recently"):
		r.Kind, r.Lockout = LockedOut, parseLockout(message, remainingLockoutPattern, "")
	case strings.Contains(message, "You don't seem to be solving the right level"):
		r.Kind = WrongLevel
	case strings.Contains(message, "You've finished every puzzle in Advent of Code"):
		r.Kind = YearComplete
	default:
		r.Kind = Unrecognized
	}
	return r
}

// parseLockout parses the first submatch of pattern in message, followed by unit, as a duration.
// If that fails, as it does for "one minute", it returns the site's shortest lockout.
func parseLockout(message string, pattern *regexp.Regexp, unit string) time.Duration {
	if match := pattern.FindStringSubmatch(message); match != nil {
		if lockout, err := time.ParseDuration(strings.ReplaceAll(match[1], " ", "") + unit); err == nil {
			return lockout
		}
	}
	return time.Minute
}

func collapseWhitespace(text string) string { return strings.Join(strings.Fields(text), " ") }
