// Package site is the rate-limited HTTP client for adventofcode.com, with the parsers
// for its pages. It stores tokens and request state in the user's config directory.
package site

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"os"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"aoc/runner/internal/puzzle"
)

const (
	defaultURL     = "https://adventofcode.com"
	requestTimeout = 30 * time.Second
	maxPageSize    = 4 << 20
)

// The site requires the User-Agent to identify a tool's repository and maintainer.
// Set both constants when publishing a release.
const (
	repositoryURL     = ""
	maintainerContact = ""
)

// Client makes requests with the token of one account.
type Client struct {
	Clock Clock

	baseURL *url.URL
	token   Token
	version string // of aoc, for the User-Agent
	contact string // of the maintainer of this build, for the User-Agent
	http    *http.Client
}

// NewClient returns a client for the base URL in AOC_URL, or for defaultURL. The URL
// is never read from a file, so a cloned repository cannot redirect the token.
func NewClient(token Token, version string, clock Clock) (*Client, error) {
	baseURL, err := url.Parse(cmp.Or(os.Getenv("AOC_URL"), defaultURL))
	if err != nil || !isSecureURL(baseURL) {
		return nil, errors.New("AOC_URL must start with https://, or with http:// for a loopback address")
	}
	c := &Client{Clock: clock, baseURL: baseURL, token: token, version: version}
	c.http = &http.Client{
		// net/http retries a request only on a reused connection, so keep-alives are disabled.
		Transport:     &http.Transport{Proxy: http.ProxyFromEnvironment, DisableKeepAlives: true},
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
		Timeout:       requestTimeout,
	}
	contact, file := readConfigFile(contactFileName)
	if err := c.SetContact(string(contact)); err != nil {
		return nil, fmt.Errorf("%s: %w", file, err)
	}
	return c, nil
}

// isSecureURL reports whether address uses HTTPS, or HTTP on a loopback host.
func isSecureURL(address *url.URL) bool {
	host := address.Hostname()
	isLoopback := host == "localhost" || net.ParseIP(host).IsLoopback()
	return address.Scheme == "https" && address.Host != "" || address.Scheme == "http" && isLoopback
}

// Account returns the name of the token's account, or "" for the default account.
func (c *Client) Account() string { return c.token.account }

// HasContact reports whether the User-Agent identifies a repository or a maintainer.
func (c *Client) HasContact() bool { return repositoryURL+maintainerContact+c.contact != "" }

var contactPattern = regexp.MustCompile(`^[ -'*-\[\]-~]*$`)

// SetContact validates contact and adds it to the User-Agent.
func (c *Client) SetContact(contact string) error {
	contact = strings.TrimSpace(contact)
	if len(contact) > 200 || !contactPattern.MatchString(contact) {
		return errors.New("the contact must be one line of up to 200 ASCII characters, without parentheses or backslashes")
	}
	c.contact = contact
	return nil
}

func (c *Client) formatUserAgent() string {
	comments := []string{"an Advent of Code runner in Go", repositoryURL, maintainerContact, c.contact}
	comments = slices.DeleteFunc(comments, func(comment string) bool { return comment == "" })
	return "aoc/" + c.version + " (" + strings.Join(comments, "; ") + ")"
}

// CheckUnlocked returns an error if date has no puzzle or its unlock time is in the future.
func (c *Client) CheckUnlocked(date puzzle.Date) error {
	if err := date.Validate(); err != nil {
		return err
	}
	if remaining := date.UnlockTime().Sub(c.Clock.Now()); remaining > 0 {
		command := "aoc fetch " + date.Args() + " --wait"
		if c.Account() != "" {
			command += " --account " + c.Account()
		}
		return fmt.Errorf("%v unlocks in %v: to wait for it, run %s", date, RoundUpToSecond(remaining), command)
	}
	return nil
}

// CheckToken returns an error unless the site accepts the token.
func (c *Client) CheckToken(ctx context.Context) error {
	_, err := c.sendRequest(ctx, "settings", nil, maxPageSize)
	return err
}

// DownloadInput returns the account's input for date, and stores its ID for LookupInputID.
func (c *Client) DownloadInput(ctx context.Context, date puzzle.Date) ([]byte, puzzle.InputID, error) {
	data, err := c.sendPuzzleRequest(ctx, date, "input", nil, puzzle.MaxInput)
	if err != nil {
		return nil, puzzle.InputID{}, err
	}
	text, err := puzzle.ReadInput(bytes.NewReader(data))
	if err != nil || text == "" {
		return nil, puzzle.InputID{}, errors.New("the site's response is empty or is not a puzzle input, and was not stored: try again later")
	}
	id := puzzle.NewInputID(text)
	return data, id, c.saveInputID(date, id)
}

// DownloadPuzzle returns the one or two parts of the puzzle that the account has unlocked.
func (c *Client) DownloadPuzzle(ctx context.Context, date puzzle.Date) ([]Part, error) {
	page, err := c.sendPuzzleRequest(ctx, date, "", nil, maxPageSize)
	if err != nil {
		return nil, err
	}
	parts, err := parsePuzzlePage(c.redactToken(page), date)
	if errors.Is(err, errLoggedOut) {
		return nil, c.newAuthError()
	}
	return parts, err
}

// SubmitAnswer posts answer once and stores any lockout that the response announces.
// If storing the lockout fails, it returns both the result and the error.
func (c *Client) SubmitAnswer(ctx context.Context, date puzzle.Date, part int, answer string) (SubmitResult, error) {
	form := url.Values{"level": {strconv.Itoa(part)}, "answer": {answer}}
	page, err := c.sendPuzzleRequest(ctx, date, "answer", form, maxPageSize)
	if err != nil {
		return SubmitResult{}, err
	}
	result := parseSubmitResult(c.redactToken(page))
	if result.Lockout > 0 {
		err = c.saveLockoutEnd(c.Clock.Now().Add(result.Lockout))
	}
	return result, err
}

// redactToken replaces the token in data with "[token]". Real tokens have at least 96
// digits; one shorter than 8 is not replaced, because it could match puzzle text.
func (c *Client) redactToken(data []byte) []byte {
	if len(c.token.value) < 8 {
		return data
	}
	return bytes.ReplaceAll(data, []byte(c.token.value), []byte("[token]"))
}

func (c *Client) sendPuzzleRequest(ctx context.Context, date puzzle.Date, subpath string, form url.Values, maxSize int64) ([]byte, error) {
	if err := c.CheckUnlocked(date); err != nil {
		return nil, err
	}
	puzzlePath := fmt.Sprintf("%d/day/%d", date.Year, date.Day)
	return c.sendRequest(ctx, path.Join(puzzlePath, subpath), form, maxSize)
}

// sendRequest sends a GET request, or a POST if form is not nil. It returns the response
// body if the status is 200 and the body is complete and at most maxSize bytes long.
func (c *Client) sendRequest(ctx context.Context, path string, form url.Values, maxSize int64) ([]byte, error) {
	if err := c.waitForRateLimit(ctx); err != nil {
		return nil, err
	}
	method := http.MethodGet
	if form != nil {
		// Ctrl-C does not cancel a POST, because the response to the answer would be lost.
		method, ctx = http.MethodPost, context.WithoutCancel(ctx)
	}
	path, query, _ := strings.Cut(path, "?")
	address := c.baseURL.JoinPath(path)
	address.RawQuery = query
	request, err := http.NewRequestWithContext(ctx, method, address.String(), strings.NewReader(form.Encode()))
	if err != nil {
		return nil, err
	}
	if c.token.value != "" {
		request.Header.Set("Cookie", "session="+c.token.value)
	}
	request.Header.Set("User-Agent", c.formatUserAgent())
	if form != nil {
		request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	}
	response, err := c.http.Do(request)
	if err != nil {
		return nil, fmt.Errorf("the request to the site failed: %s", c.redactToken([]byte(err.Error())))
	}
	defer response.Body.Close()
	body, err := io.ReadAll(io.LimitReader(response.Body, maxSize+1))
	switch {
	case response.StatusCode != http.StatusOK:
		return nil, statusError{c.explainStatus(response.StatusCode, body), response.StatusCode}
	case err != nil:
		return nil, fmt.Errorf("the site's response is incomplete: %w", err)
	case int64(len(body)) > maxSize:
		return nil, fmt.Errorf("the site's response is larger than the limit of %d MiB", maxSize>>20)
	}
	return body, nil
}

// statusError is the error for an HTTP status other than 200.
type statusError struct {
	error
	status int
}

func (c *Client) explainStatus(status int, body []byte) error {
	switch {
	case status == http.StatusFound, status == http.StatusBadRequest && bytes.Contains(body, []byte("log in")):
		return c.newAuthError()
	case status == http.StatusNotFound && bytes.Contains(body, []byte("before it unlocks")):
		return errors.New("the site reports that the puzzle is still locked: check whether this machine's clock is ahead")
	case status == http.StatusNotFound:
		return errors.New("the site has no such puzzle")
	case status == http.StatusInternalServerError:
		return fmt.Errorf("the site returned HTTP status 500: either the server failed, or %v is malformed", c.token)
	}
	return fmt.Errorf("the site returned HTTP status %d", status)
}

func (c *Client) newAuthError() error {
	return fmt.Errorf("the site does not accept %v, which may have expired: copy a new session cookie from the browser", c.token)
}

// Clock provides the current time and sleeping, so that tests can replace both.
type Clock interface {
	Now() time.Time
	Sleep(context.Context, time.Duration) error
}

// SystemClock implements Clock with package time.
type SystemClock struct{}

// Now returns time.Now().
func (SystemClock) Now() time.Time { return time.Now() }

// Sleep blocks for d. It returns ctx.Err() if ctx is canceled first.
func (SystemClock) Sleep(ctx context.Context, d time.Duration) error {
	select {
	case <-time.After(d):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

// RoundUpToSecond rounds a remaining time for display, so that waiting that long is sufficient.
func RoundUpToSecond(d time.Duration) time.Duration {
	return (d + time.Second - 1).Truncate(time.Second)
}

// The rate limit is a leaky bucket that all of the user's aoc processes share.
const (
	maxBurst        = 3
	requestInterval = 3 * time.Second
)

// hostState is the persistent rate limit and lockout state for one host.
type hostState struct {
	// BucketEmptyAt is when the bucket will have drained, at one request per requestInterval.
	BucketEmptyAt     time.Time            `json:"paid"`
	DefaultLockoutEnd time.Time            `json:"locked_out"`                  // of the default account
	NamedLockoutEnds  map[string]time.Time `json:"others_locked_out,omitempty"` // by account name
}

func (c *Client) getStateFileName() string { return url.QueryEscape(c.baseURL.Host) + ".json" }

// waitForRateLimit blocks until the rate limit allows a request, and counts that request.
func (c *Client) waitForRateLimit(ctx context.Context) error {
	for {
		var delay time.Duration
		_, err := updateConfigJSON(c.getStateFileName(), func(s *hostState) {
			now := c.Clock.Now()
			// The backlog exceeds one burst only if the clock was set back.
			backlog := min(max(s.BucketEmptyAt.Sub(now), 0), maxBurst*requestInterval)
			delay = backlog - (maxBurst-1)*requestInterval
			if delay <= 0 {
				backlog += requestInterval
			}
			s.BucketEmptyAt = now.Add(backlog)
		})
		if err != nil || delay <= 0 {
			return err
		}
		if err := c.Clock.Sleep(ctx, delay); err != nil {
			return err
		}
	}
}

// ReadLockoutEnd returns the time from which the account may submit again. It may be in the past.
func (c *Client) ReadLockoutEnd() (time.Time, error) {
	state, err := updateConfigJSON(c.getStateFileName(), func(*hostState) {})
	if c.Account() == "" {
		return state.DefaultLockoutEnd, err
	}
	return state.NamedLockoutEnds[c.Account()], err
}

func (c *Client) saveLockoutEnd(end time.Time) error {
	_, err := updateConfigJSON(c.getStateFileName(), func(s *hostState) {
		switch {
		case c.Account() == "":
			s.DefaultLockoutEnd = end
		case s.NamedLockoutEnds == nil:
			s.NamedLockoutEnds = map[string]time.Time{c.Account(): end}
		default:
			s.NamedLockoutEnds[c.Account()] = end
		}
	})
	return err
}

// LockSubmissions acquires the file lock that serializes the account's submissions across processes.
func (c *Client) LockSubmissions(ctx context.Context) (unlock func(), err error) {
	if _, err := c.ReadLockoutEnd(); err != nil { // creates the config directory
		return nil, err
	}
	file, _ := getConfigPath(c.getStateFileName())
	lock := flock.New(file + c.Account() + ".lock")
	_, err = lock.TryLockContext(ctx, 50*time.Millisecond)
	return func() { _ = lock.Close() }, err
}
