package site

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"aoc/runner/internal/site/board"
)

// The minimum intervals between two requests for the same page.
const (
	boardInterval = 15 * time.Minute
	statsInterval = 5 * time.Minute
)

const boardSettingsFileName = "board.json"

// BoardSettings identifies a private leaderboard. With a ViewKey, no token is required.
type BoardSettings struct {
	ID      int
	ViewKey string
}

// SavedBoards is the content of boardSettingsFileName.
type SavedBoards struct {
	LastID    int            `json:"id"`
	ViewKeys  map[int]string `json:"keys,omitempty"` // by ID
	LegacyKey string         `json:"key,omitempty"`  // of LastID, in a file that predates ViewKeys
}

// setViewKey stores key for id. An empty key changes nothing.
func (s *SavedBoards) setViewKey(id int, key string) {
	if s.ViewKeys == nil {
		s.ViewKeys = map[int]string{}
	}
	if key != "" {
		s.ViewKeys[id] = key
	}
}

// LoadSavedBoards returns the ID that was used last, and the view keys of all leaderboards.
func LoadSavedBoards() (saved SavedBoards) {
	data, _ := readConfigFile(boardSettingsFileName)
	_ = json.Unmarshal(data, &saved) // after invalid JSON, the user must pass the ID again
	saved.setViewKey(saved.LastID, saved.LegacyKey)
	return saved
}

// SaveBoardSettings makes settings.ID the default, and saves settings.ViewKey unless status
// reports a failed request. Only a successful request replaces or removes a saved key.
func SaveBoardSettings(settings BoardSettings, status CacheStatus) error {
	_, err := updateConfigJSON(boardSettingsFileName, func(saved *SavedBoards) {
		saved.setViewKey(saved.LastID, saved.LegacyKey)
		saved.LastID, saved.LegacyKey = settings.ID, ""
		if status.IsFresh || status.RefreshErr == nil && saved.ViewKeys[settings.ID] == "" {
			delete(saved.ViewKeys, settings.ID)
			saved.setViewKey(settings.ID, settings.ViewKey)
		}
	})
	return err
}

// GetBoard returns the members of a private leaderboard, from a response cached for boardInterval.
func (c *Client) GetBoard(ctx context.Context, year int, settings BoardSettings) ([]board.Member, CacheStatus, error) {
	data, status, err := c.getCachedPage(cachedResource{
		fileName: filepath.Join("boards", fmt.Sprintf("%s-%d-%d.json", url.QueryEscape(c.baseURL.Host), year, settings.ID)),
		interval: boardInterval,
		viewKey:  settings.ViewKey,
		download: func() ([]byte, error) { return c.downloadBoard(ctx, year, settings) },
	})
	if err != nil {
		return nil, status, err
	}
	members, err := board.ParseMembers(data, year)
	return members, status, err
}

// boardDeniedStatuses are the HTTP statuses for an incorrect ID, view key or token.
var boardDeniedStatuses = []int{http.StatusFound, http.StatusBadRequest, http.StatusNotFound}

func (c *Client) downloadBoard(ctx context.Context, year int, settings BoardSettings) ([]byte, error) {
	path := fmt.Sprintf("%d/leaderboard/private/view/%d.json", year, settings.ID)
	if settings.ViewKey != "" {
		path += "?view_key=" + url.QueryEscape(settings.ViewKey)
	}
	data, err := c.sendRequest(ctx, path, nil, maxPageSize)
	statusErr, _ := errors.AsType[statusError](err)
	switch {
	case slices.Contains(boardDeniedStatuses, statusErr.status):
		return nil, fmt.Errorf("the site denied access to leaderboard %d: check the ID, and the view key or your token", settings.ID)
	case err != nil && settings.ViewKey != "":
		return nil, errors.New(strings.ReplaceAll(err.Error(), url.QueryEscape(settings.ViewKey), "[key]"))
	case err != nil:
		return nil, err
	}
	_, err = board.ParseMembers(data, year)
	return data, err
}

// GetStats returns the account's stars in year, from a page cached for statsInterval.
func (c *Client) GetStats(ctx context.Context, year int) ([]board.PersonalStar, CacheStatus, error) {
	page, status, err := c.getCachedPage(cachedResource{
		fileName: filepath.Join("stats", fmt.Sprintf("%s-%d.json", hashStrings(c.baseURL.Host, c.token.value), year)),
		interval: statsInterval,
		download: func() ([]byte, error) { return c.downloadStats(ctx, year) },
	})
	if err != nil {
		return nil, status, err
	}
	stars, err := board.ParsePersonalStars(page, year)
	return stars, status, err
}

func (c *Client) downloadStats(ctx context.Context, year int) ([]byte, error) {
	page, err := c.sendRequest(ctx, fmt.Sprintf("%d/leaderboard/self", year), nil, maxPageSize)
	if err != nil {
		return nil, err
	}
	_, err = board.ParsePersonalStars(page, year)
	return c.redactToken(page), err
}

// cachedResource is a page that may be requested only once in each interval.
type cachedResource struct {
	fileName string // relative to the config directory
	interval time.Duration
	viewKey  string
	download func() ([]byte, error)
}

// cacheEntry is the stored state of a cachedResource.
type cacheEntry struct {
	Requested   time.Time `json:"asked"`
	Credentials string    `json:"credentials,omitempty"` // hash of the last request's token and view key
	Failure     string    `json:"failure,omitempty"`     // error message of the last request
	Fetched     time.Time `json:"fetched"`
	Data        []byte    `json:"data"`
}

// CacheStatus describes how current a cached page is.
type CacheStatus struct {
	Fetched    time.Time
	Age        time.Duration
	IsFresh    bool  // the call that returned the page also downloaded it
	RefreshErr error // of that call's download, if it failed
}

// getCachedPage returns the content of resource, after a download if its interval has
// elapsed. A failed request also starts the interval, but only for the credentials
// that it used. It returns an error if no download has ever succeeded.
func (c *Client) getCachedPage(resource cachedResource) (page []byte, status CacheStatus, err error) {
	credentials := hashStrings(c.token.value, resource.viewKey)
	now, isDue := c.Clock.Now(), false
	entry, err := updateConfigJSON(resource.fileName, func(e *cacheEntry) {
		hasElapsed := now.Sub(e.Requested).Abs() >= resource.interval // the clock may be set back
		isDue = hasElapsed || !e.Fetched.Equal(e.Requested) && e.Credentials != credentials
		if isDue {
			e.Requested, e.Credentials, e.Failure = now, credentials, "no response was received"
		}
	})
	if err == nil && isDue {
		data, downloadErr := resource.download()
		entry, err = updateConfigJSON(resource.fileName, func(e *cacheEntry) {
			if downloadErr != nil {
				e.Failure = downloadErr.Error()
			} else {
				e.Fetched, e.Data, e.Failure = now, data, ""
			}
		})
		status.RefreshErr, status.IsFresh = downloadErr, downloadErr == nil
	}
	status.Fetched, status.Age = entry.Fetched, c.Clock.Now().Sub(entry.Fetched)
	switch {
	case err != nil || entry.Data != nil:
		return entry.Data, status, err
	case status.RefreshErr != nil:
		return nil, status, status.RefreshErr
	}
	remaining := RoundUpToSecond(entry.Requested.Add(resource.interval).Sub(now))
	return nil, status, fmt.Errorf("the last request failed (%s), and the site allows the next in %v", entry.Failure, remaining)
}
