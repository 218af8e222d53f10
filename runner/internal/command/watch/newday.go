package watch

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"aoc/runner/internal/command/fetch"
	"aoc/runner/internal/command/scaffold"
	"aoc/runner/internal/site"
)

// offerNewDay asks whether to create the selected day if it has no code. It then fetches the puzzle, waiting for its unlock.
func (s *session) offerNewDay(ctx context.Context) error {
	date := s.DateFilter
	if date.Day == 0 || s.Workspace.HasCode(date) {
		return nil
	}
	client, fetchErr := s.Connect()
	action := "Create and fetch it"
	if fetchErr != nil {
		action = "Create it"
	} else if client.CheckUnlocked(date) != nil {
		action = "Create it, and fetch it when it unlocks"
	}
	reply, err := s.Prompt.ReadLine(ctx, fmt.Sprintf("%v does not exist. %s? [Y/n]", date, action))
	if err != nil || !slices.Contains([]string{"", "y", "yes"}, strings.ToLower(strings.TrimSpace(reply))) {
		return err
	}
	err = scaffold.New(ctx, scaffold.NewOptions{Workspace: s.Workspace, Date: date, Source: s.Source, Console: s.Console, Fetch: func() error {
		if fetchErr == nil {
			fetchErr = fetch.Run(ctx, fetch.Options{Client: client, Workspace: s.Workspace, Date: date, Wait: true, Console: s.Console})
		}
		return fetchErr
	}})
	s.Console.Status.Clear()
	// The first frame erases the output of scaffold.New, so the footer repeats its result.
	switch {
	case fetchErr == nil:
		s.showMessage("created " + date.CodeDir() + ": press i to read the puzzle")
	case errors.Is(fetchErr, site.ErrNoToken):
		s.showMessage("created " + date.CodeDir() + ": to download the puzzle, run aoc login and aoc fetch " + date.Args())
	default:
		s.showMessage("created " + date.CodeDir() + ", but not fetched: " + fetchErr.Error())
	}
	return cmp.Or(err, ctx.Err())
}
