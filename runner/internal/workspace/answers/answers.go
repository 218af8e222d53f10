// Package answers records and retracts the answers in aoc.yaml.
package answers

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"aoc/runner/internal/puzzle"
	"aoc/runner/internal/workspace"
	"aoc/runner/internal/workspace/config"
)

// Answer is the answer to one part of one case.
type Answer struct {
	puzzle.Date
	Case string
	Part int
	Text string
	Hash string // of the puzzle input; "" for an example
}

func (a Answer) String() string { return fmt.Sprintf("%v %s part %d", a.Date, a.Case, a.Part) }

// Outcome is the result of recording answers. An answer that was already recorded is in no list.
type Outcome struct {
	Stored   []Answer
	Refused  []string // a message for each answer that needs force
	Rejected []string // a message for each answer that the site has rejected
	Replaced []string // a message for each answer that was overwritten or removed

	UnconfirmedCount int // inferred answers that were skipped
}

// FormatSummary lists what was and was not recorded. forceCommand is the command that overrides Refused.
func (o Outcome) FormatSummary(forceCommand string) string {
	var lines []string
	switch n := len(o.Stored); {
	case n == 1:
		lines = append(lines, "recorded 1 answer in "+config.FileName)
	case n > 1:
		lines = append(lines, fmt.Sprintf("recorded %d answers in %s", n, config.FileName))
	}
	lines = append(lines, o.Replaced...)
	for _, reason := range slices.Concat(o.Rejected, o.Refused) {
		lines = append(lines, "not recorded: "+reason)
	}
	if o.UnconfirmedCount > 0 {
		lines = append(lines, fmt.Sprintf("not recorded: %d inferred, without confirmation", o.UnconfirmedCount))
	}
	if o.Refused != nil {
		lines = append(lines, "if the new answers are right, run "+forceCommand)
	}
	return cmp.Or(strings.Join(lines, "\n"), "there is no new answer to record")
}

// ConfirmGuesses records the guessed answers of day's cases for selectedPart, or for both parts if it is 0.
func ConfirmGuesses(ws *workspace.Workspace, day workspace.Day, selectedPart int, force bool) (Outcome, error) {
	var answers []Answer
	for _, c := range day.Cases {
		for part := 1; part <= 2; part++ {
			if guess := c.GetGuess(part); guess != "" && (selectedPart == 0 || selectedPart == part) {
				answers = append(answers, Answer{Date: day.Date, Case: c.Name, Part: part, Text: guess})
			}
		}
	}
	return Record(ws, answers, force)
}

// DismissGuess permanently discards the guess for part of the case name, if it has one.
func DismissGuess(ws *workspace.Workspace, date puzzle.Date, name string, part int) error {
	return config.Edit(ws.Root, func(doc *config.Document) error {
		if c := doc.GetCase(date, name); c.GetGuess(part) != "" {
			c.Guess[part-1] = config.DismissedGuess
			doc.SetCase(date, c)
		}
		return nil
	})
}

// Retract removes and returns the recorded answer to part of the case name, if
// isWrong reports true for the recorded input hash and that answer.
func Retract(ws *workspace.Workspace, date puzzle.Date, name string, part int, isWrong func(hash, answer string) bool) (removed string, err error) {
	err = config.Edit(ws.Root, func(doc *config.Document) error {
		removed = ""
		c := doc.GetCase(date, name)
		if old := puzzle.NormalizeAnswer(c.Answers.Get(part)); old != "" && isWrong(c.Hash, old) {
			removed, c.Answers[part-1] = old, ""
			doc.SetCase(date, c)
		}
		return nil
	})
	return removed, err
}

// Rehash replaces the recorded hash from with to, for two encodings of the same input.
func Rehash(ws *workspace.Workspace, date puzzle.Date, name, from, to string) error {
	if from == to {
		return nil
	}
	return config.Edit(ws.Root, func(doc *config.Document) error {
		if c := doc.GetCase(date, name); c.Hash == from {
			c.Hash = to
			doc.SetCase(date, c)
		}
		return nil
	})
}

// Record writes answers to aoc.yaml. Without force it replaces only answers that the
// site has rejected, and never mixes the answers of two different inputs in one case.
func Record(ws *workspace.Workspace, answers []Answer, force bool) (outcome Outcome, err error) {
	if len(answers) == 0 {
		return outcome, nil
	}
	err = config.Edit(ws.Root, func(doc *config.Document) error {
		outcome = Outcome{}
		for _, group := range groupByCase(answers) {
			date := group[0].Date
			c := doc.GetCase(date, group[0].Case)
			rejections := ws.Cases.FindRejections(date, c)
			doc.SetCase(date, outcome.mergeAnswers(c, rejections, group, force))
		}
		return nil
	})
	if err != nil {
		return Outcome{}, err
	}
	return outcome, nil
}

// groupByCase splits answers into runs with the same date and case.
func groupByCase(answers []Answer) (groups [][]Answer) {
	for i, a := range answers {
		if i == 0 || a.Date != answers[i-1].Date || a.Case != answers[i-1].Case {
			groups = append(groups, nil)
		}
		groups[len(groups)-1] = append(groups[len(groups)-1], a)
	}
	return groups
}

// mergeAnswers returns the entry c with answers added, and reports the changes in o.
func (o *Outcome) mergeAnswers(c config.Case, rejections workspace.RejectionReasons, answers []Answer, force bool) config.Case {
	hash := answers[0].Hash
	var newAnswers config.Answers
	for _, a := range answers {
		newAnswers[a.Part-1] = a.Text
	}
	if hash != "" && c.Hash != "" && c.Hash != hash {
		for i, old := range c.Answers {
			switch {
			case old == "" || puzzle.NormalizeAnswer(old) == newAnswers[i]:
			case force:
				c.Answers[i] = ""
				o.Replaced = append(o.Replaced, fmt.Sprintf("%v %s part %d was %s, for another input", answers[0].Date, c.Name, i+1, old))
			default:
				o.Refused = append(o.Refused, fmt.Sprintf("%v %s: the recorded answers belong to another input", answers[0].Date, c.Name))
				return c
			}
		}
	}
	refusedCount := len(o.Refused)
	for _, a := range answers {
		switch old := puzzle.NormalizeAnswer(c.Answers.Get(a.Part)); {
		case old == a.Text:
			continue
		case old == "":
		case rejections.ForPart(a.Part) != "":
			o.Replaced = append(o.Replaced, fmt.Sprintf("%v was %s, which the site has rejected", a, old))
		case force:
			o.Replaced = append(o.Replaced, fmt.Sprintf("%v was %s", a, old))
		default:
			o.Refused = append(o.Refused, fmt.Sprintf("%v: %s is recorded, and %s is different", a, old, a.Text))
			continue
		}
		c.Answers[a.Part-1], c.Guess[a.Part-1] = a.Text, ""
		c.Unconfirmed = false
		o.Stored = append(o.Stored, a)
	}
	if hash != "" && len(o.Refused) == refusedCount {
		c.Hash = hash
	}
	return c
}
