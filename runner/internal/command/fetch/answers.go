package fetch

import (
	"context"
	"path"
	"slices"

	"aoc/runner/internal/puzzle"
	"aoc/runner/internal/workspace"
	"aoc/runner/internal/workspace/answers"
	"aoc/runner/internal/workspace/config"
)

// AccountInput reads and writes the attempts and recorded answers that belong to the account's input.
type AccountInput struct {
	im       Importer
	remoteID puzzle.InputID // of the input on the site
	localID  puzzle.InputID // of the input file, whose whitespace may differ; zero if it contains another input
}

// IdentifyInput compares the input file with the account's input, which it
// downloads unless its ID is cached for the client's token.
func (im Importer) IdentifyInput(ctx context.Context) (input AccountInput, err error) {
	remoteID, found := im.Client.LookupInputID(im.Date)
	if !found {
		remoteID, err = im.importInput(ctx)
		if err != nil {
			return input, err
		}
	}
	input = AccountInput{im: im, remoteID: remoteID}
	if c := im.LoadCase(); isInputMissing(c) {
		input.localID = remoteID
	} else if localID := puzzle.NewInputID(c.Text); localID.Loose == remoteID.Loose {
		input.localID = localID
	}
	return input, nil
}

// HasMismatch reports whether the input file contains an input other than the account's.
func (in AccountInput) HasMismatch() bool { return in.localID == puzzle.InputID{} }

// FormatMismatch returns the message for an input for which HasMismatch is true.
func (in AccountInput) FormatMismatch() string {
	return in.im.GetInputPath() + " is not this account's input"
}

// MatchesHash reports whether hash identifies the account's input. An empty hash refers to the input file.
func (in AccountInput) MatchesHash(hash string) bool {
	if hash == "" {
		return !in.HasMismatch()
	}
	return hash == in.remoteID.Exact || hash == in.localID.Exact
}

// ReadAttempts returns the attempts that apply to the account's input.
func (in AccountInput) ReadAttempts() (workspace.Attempts, error) {
	attempts, err := in.im.Workspace.Private.ReadAttempts(in.im.Date, in.im.GetCaseName())
	return attempts.FilterByInput(in.remoteID, in.localID), err
}

// AddAttempt stores attempt for the account's input, and removes the attempts that it supersedes.
func (in AccountInput) AddAttempt(attempt workspace.Attempt) error {
	attempt.ExactHash, attempt.LooseHash = in.remoteID.Exact, in.remoteID.Loose
	return in.updateAttempts(attempt.Supersedes, attempt)
}

// updateAttempts removes the attempts on the account's input that satisfy shouldRemove, and adds added.
func (in AccountInput) updateAttempts(shouldRemove func(workspace.Attempt) bool, added ...workspace.Attempt) error {
	return in.im.Workspace.Private.UpdateAttempts(in.im.Date, in.im.GetCaseName(), func(a workspace.Attempt) bool {
		return a.AppliesTo(in.remoteID, in.localID) && shouldRemove(a)
	}, added...)
}

// RemoveAnswer removes the answer to part that is recorded for the account's input, if it satisfies isIncorrect.
func (in AccountInput) RemoveAnswer(part int, isIncorrect func(answer string) bool) error {
	removed, err := answers.Retract(in.im.Workspace, in.im.Date, in.im.GetCaseName(), part, func(hash, answer string) bool {
		return in.MatchesHash(hash) && isIncorrect(answer)
	})
	if removed != "" && err == nil {
		in.im.Report("removed the recorded answer %s from %s", removed, config.FileName)
	}
	return err
}

// RecordAnswers writes the accepted answers to aoc.yaml, unless HasMismatch, and reports each change.
func (in AccountInput) RecordAnswers(accepted config.Answers) error {
	im, caseName := in.im, in.im.GetCaseName()
	if in.HasMismatch() {
		im.Report("nothing is recorded, because %s", in.FormatMismatch())
		im.Report("log in to the account that owns the file, or replace the file with %s --force", im.FormatFetchCommand())
		return nil
	}
	if err := answers.Rehash(im.Workspace, im.Date, caseName, in.remoteID.Exact, in.localID.Exact); err != nil {
		return err
	}
	var entries []answers.Answer
	for i, text := range accepted {
		if text != "" {
			entries = append(entries, answers.Answer{Date: im.Date, Case: caseName, Part: i + 1, Text: text, Hash: in.localID.Exact})
		}
	}
	outcome, err := answers.Record(im.Workspace, entries, im.force)
	for _, stored := range outcome.Stored {
		im.Report("recorded %s for part %d (accepted by the site)", stored.Text, stored.Part)
	}
	for _, message := range outcome.Replaced {
		im.Report("%s", message)
	}
	for _, reason := range outcome.Refused {
		im.Report("not recorded: %s", reason)
	}
	if outcome.Refused != nil {
		fileName := path.Base(im.Workspace.Private.ListAttemptsPaths(im.Date, caseName)[0])
		im.Report("the accepted answer is saved in %s: run %s --force to record it", fileName, im.FormatFetchCommand())
	}
	return err
}

// importAnswers updates the attempts and recorded answers to agree with accepted, the answers on the puzzle page.
func (im Importer) importAnswers(ctx context.Context, accepted config.Answers) error {
	if accepted.Count() == 0 && !slices.ContainsFunc(im.LoadCase().Attempts, isUnverifiedCorrect) {
		return nil
	}
	input, err := im.IdentifyInput(ctx)
	if err != nil {
		return err
	}
	for i, answer := range accepted {
		if answer == "" {
			err = input.reconcileUnsolvedPart(i + 1)
		} else {
			err = input.AddAttempt(workspace.Attempt{Part: i + 1, Answer: answer, Response: workspace.Correct})
		}
		if err != nil {
			return err
		}
	}
	return input.RecordAnswers(accepted)
}

func isUnverifiedCorrect(a workspace.Attempt) bool {
	return a.Unverified && a.Response == workspace.Correct
}

// reconcileUnsolvedPart finds unverified correct attempts for part, which this account has not solved,
// so another account made them. With force it removes them and their answers; otherwise it warns.
func (in AccountInput) reconcileUnsolvedPart(part int) error {
	attempts, err := in.ReadAttempts()
	if err != nil {
		return err
	}
	for _, attempt := range attempts {
		if attempt.Part != part || !isUnverifiedCorrect(attempt) {
			continue
		}
		if !in.im.force {
			in.im.Report("this account has not solved part %d, so the accepted answer %s belongs to another account: run %s --force to remove it", part, attempt.Answer, in.im.FormatFetchCommand())
			continue
		}
		in.im.Report("this account has not solved part %d, so %s no longer counts as accepted", part, attempt.Answer)
		if err := in.RemoveAnswer(part, func(answer string) bool { return answer == attempt.Answer }); err != nil {
			return err
		}
		if err := in.updateAttempts(func(a workspace.Attempt) bool { return a == attempt }); err != nil {
			return err
		}
	}
	return nil
}
