package workspace

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"math/big"
	"path"
	"slices"
	"strings"

	"aoc/runner/internal/puzzle"
	"aoc/runner/internal/store"
	"aoc/runner/internal/workspace/config"
)

// Response is the site's evaluation of a submitted answer.
type Response string

// The values of Response, as attempts.json stores them.
const (
	Correct   Response = "right"
	Incorrect Response = "wrong"
	TooHigh   Response = "too high"
	TooLow    Response = "too low"
)

// Attempt is a submitted answer and the site's response.
type Attempt struct {
	Part     int      `json:"part"`
	Answer   string   `json:"answer"`
	Response Response `json:"verdict"`

	// The fields of the input's puzzle.InputID. Both are empty if the input is unknown.
	ExactHash string `json:"input,omitempty"`
	LooseHash string `json:"loose,omitempty"`

	// Unverified means that the input may not be that of the account that submitted Answer.
	Unverified bool `json:"-"`
}

// AppliesTo reports whether the input of a is one of inputs, ignoring whitespace, or is unknown.
func (a Attempt) AppliesTo(inputs ...puzzle.InputID) bool {
	return a.ExactHash == "" || slices.ContainsFunc(inputs, func(id puzzle.InputID) bool {
		return a.ExactHash == id.Exact || a.LooseHash == id.Loose
	})
}

// Rejects reports whether a implies that answer is incorrect for a.Part.
func (a Attempt) Rejects(answer string) bool {
	return Attempts{a}.FindRejectionReason(a.Part, answer) != ""
}

// Supersedes reports whether a duplicates or contradicts older, a different attempt on the same input.
func (a Attempt) Supersedes(older Attempt) bool {
	contradicts := older.Response == Correct && a.Rejects(older.Answer) || a.Response == Correct && older.Rejects(a.Answer)
	return a != older && a.Part == older.Part && (a.Answer == older.Answer || contradicts)
}

// Attempts is a list of attempts for one day, oldest first.
type Attempts []Attempt

// FilterByInput returns the attempts that apply to one of inputs.
func (l Attempts) FilterByInput(inputs ...puzzle.InputID) Attempts {
	return slices.DeleteFunc(slices.Clone(l), func(a Attempt) bool { return !a.AppliesTo(inputs...) })
}

// FilterVerified returns the attempts that are not Unverified.
func (l Attempts) FilterVerified() Attempts {
	return slices.DeleteFunc(slices.Clone(l), func(a Attempt) bool { return a.Unverified })
}

// FindAccepted returns the first answer to part with the response Correct, or "".
func (l Attempts) FindAccepted(part int) string {
	for _, a := range l {
		if a.Part == part && a.Response == Correct {
			return a.Answer
		}
	}
	return ""
}

// FindRejectionReason returns why l implies that answer is incorrect for part, or "" if it does not.
func (l Attempts) FindRejectionReason(part int, answer string) string {
	if accepted := l.FindAccepted(part); accepted == answer {
		return ""
	} else if accepted != "" {
		return "the site accepted " + accepted
	}
	for _, a := range l {
		order, isNumeric := compareIntegers(answer, a.Answer)
		switch {
		case a.Part != part:
		case a.Answer == answer:
			return "the site responded that it is " + string(a.Response)
		case isNumeric && (a.Response == TooHigh && order >= 0 || a.Response == TooLow && order <= 0):
			return fmt.Sprintf("%s was already %s", a.Answer, a.Response)
		}
	}
	return ""
}

// compareIntegers compares a and b as decimal integers of any size. ok is false if either is not one.
func compareIntegers(a, b string) (order int, ok bool) {
	x, okX := new(big.Int).SetString(a, 10)
	y, okY := new(big.Int).SetString(b, 10)
	if !okX || !okY {
		return 0, false
	}
	return x.Cmp(y), true
}

// RejectionReasons contains, for each part, the reason why its recorded answer is rejected, or "".
type RejectionReasons [2]string

// ForPart returns the reason for part, which is 1 or 2.
func (r RejectionReasons) ForPart(part int) string { return r[part-1] }

// RecordedAnswer returns the normalized recorded answer to part, or "".
func (c Case) RecordedAnswer(part int) string { return puzzle.NormalizeAnswer(c.Answers.Get(part)) }

// FindRejectionReason returns why the site's responses imply that answer is incorrect for c and part, or "".
func (c Case) FindRejectionReason(part int, answer string) string {
	reason := c.Attempts.FindRejectionReason(part, answer)
	if reason == "" && answer == c.RecordedAnswer(part) {
		return c.Rejections.ForPart(part)
	}
	return reason
}

// applyAttempts sets c.Attempts to the attempts on the current input, and checks each
// recorded answer against the attempts on the input with the recorded hash.
func (c *Case) applyAttempts(attempts Attempts) {
	if len(attempts) == 0 {
		return
	}
	onRecordedInput := attempts.FilterByInput(puzzle.InputID{Exact: c.Hash})
	switch {
	case c.HashText() != "":
		c.Attempts = attempts.FilterByInput(puzzle.NewInputID(c.Text))
	case c.Hash != "":
		c.Attempts = onRecordedInput
	default:
		c.Attempts = attempts // neither a file nor a hash identifies the input
	}
	if c.Hash == "" || c.Hash == c.HashText() {
		onRecordedInput = c.Attempts
	}
	for part := 1; part <= 2; part++ {
		if answer := c.RecordedAnswer(part); answer != "" {
			c.Rejections[part-1] = onRecordedInput.FindRejectionReason(part, answer)
		}
	}
}

// decodeAttempts parses the attempts file fileName. It is the only code that migrates legacy
// entries: versions that did not check the input against the account stored no loose hash.
func decodeAttempts(fileName string, data []byte) (attempts Attempts, err error) {
	if len(data) == 0 {
		return nil, nil
	}
	if err := json.Unmarshal(data, &attempts); err != nil {
		return nil, fmt.Errorf("%s is corrupt (%w): fix or remove it", fileName, err)
	}
	for i, a := range attempts {
		// The loose hash cannot be recovered. With the exact hash instead, only the exact text matches.
		attempts[i].Unverified, attempts[i].LooseHash = a.LooseHash == "", cmp.Or(a.LooseHash, a.ExactHash)
	}
	return attempts, nil
}

// encodeAttempts is the inverse of decodeAttempts, so legacy entries are written back unchanged.
func encodeAttempts(attempts Attempts) ([]byte, error) {
	entries := slices.Clone(attempts)
	for i := range entries {
		if entries[i].Unverified {
			entries[i].LooseHash = ""
		}
	}
	return json.MarshalIndent(entries, "", "  ")
}

// formatAttemptsFileName returns attempts.json for the case input, and attempts-NAME.json for input-NAME.
func formatAttemptsFileName(caseName string) string {
	return "attempts" + strings.TrimPrefix(caseName, DefaultInput) + ".json"
}

// ListAttemptsPaths returns the path of the attempts file of a case, relative to the workspace.
// If that is in the inputs directory, a file that remains in the fixtures directory follows it.
func (s PrivateStore) ListAttemptsPaths(date puzzle.Date, caseName string) []string {
	fileName := formatAttemptsFileName(caseName)
	paths := []string{s.getPath(date, fileName)}
	if oldPath := path.Join(date.FixtureDir(), fileName); oldPath != paths[0] && s.ws.Exists(oldPath) {
		paths = append(paths, oldPath)
	}
	return paths
}

// ReadAttempts returns the attempts of a case for all inputs. Only puzzle inputs have attempts.
func (s PrivateStore) ReadAttempts(date puzzle.Date, caseName string) (all Attempts, err error) {
	if !IsPuzzleInput(caseName) {
		return nil, nil
	}
	for _, file := range s.ListAttemptsPaths(date, caseName) {
		var attempts Attempts
		data, err := fs.ReadFile(s.ws.files, file)
		if err == nil {
			attempts, err = decodeAttempts(path.Base(file), data)
		}
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, fmt.Errorf("%s: %w", path.Dir(file), err)
		}
		all = appendUniqueAttempts(all, attempts)
	}
	return all, nil
}

// UpdateAttempts removes the attempts that satisfy shouldRemove from each attempts file of a case, and appends added.
func (s PrivateStore) UpdateAttempts(date puzzle.Date, caseName string, shouldRemove func(Attempt) bool, added ...Attempt) (err error) {
	for _, file := range s.ListAttemptsPaths(date, caseName) {
		updateErr := store.Guard(s.excludeFromGit).Update(s.ws.Path(file), store.Public, func(data []byte) ([]byte, error) {
			old, err := decodeAttempts(path.Base(file), data)
			if err != nil {
				return nil, err
			}
			updated := appendUniqueAttempts(slices.DeleteFunc(slices.Clone(old), shouldRemove), added)
			if slices.Equal(updated, old) {
				return data, nil
			}
			return encodeAttempts(updated)
		})
		err = errors.Join(err, updateErr)
	}
	return err
}

func appendUniqueAttempts(attempts, added Attempts) Attempts {
	for _, a := range added {
		if !slices.Contains(attempts, a) {
			attempts = append(attempts, a)
		}
	}
	return attempts
}

// loadCaseAttempts returns the case for entry with its attempts applied. It reads the input only if there are attempts.
func (w *Workspace) loadCaseAttempts(date puzzle.Date, entry config.Case) Case {
	c := Case{Case: entry}
	attempts, _ := w.Private.ReadAttempts(date, c.Name) // LoadDay reports the error
	if len(attempts) > 0 {
		c = w.Cases.newCase(date, entry)
		w.Cases.readInput(&c)
		c.applyAttempts(attempts)
	}
	return c
}

// CountStars counts the answers recorded for the default account's input, excluding rejected ones.
func (w *Workspace) CountStars(date puzzle.Date) (starCount int) {
	c := w.loadCaseAttempts(date, w.Config.GetCase(date, DefaultInput))
	for part := 1; part <= 2; part++ {
		if answer := c.RecordedAnswer(part); answer != "" && c.FindRejectionReason(part, answer) == "" {
			starCount++
		}
	}
	return starCount
}
