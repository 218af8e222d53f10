package fetch

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"aoc/runner/internal/site"
	"aoc/runner/internal/site/example"
	"aoc/runner/internal/store"
	"aoc/runner/internal/workspace"
	"aoc/runner/internal/workspace/config"
)

// importExamples stores the examples detected in parts[startIndex:], with their
// answers as guesses. It never modifies an existing example or answer.
func (im Importer) importExamples(parts []site.Part, startIndex int) error {
	var descriptions []example.Description
	for _, part := range parts {
		descriptions = append(descriptions, part.Description)
	}
	examplesByPart := example.Extract(descriptions, im.LoadCase().Text)
	for i := startIndex; i < len(examplesByPart); i++ {
		for _, e := range examplesByPart[i] {
			if err := im.importExample(i+1, e, examplesByPart[0]); err != nil {
				return err
			}
		}
	}
	return nil
}

// importExample adds the guess of e to the case that contains e, or else creates a case for e.
func (im Importer) importExample(part int, e example.Example, part1Examples []example.Example) error {
	ws, err := im.Workspace.Reopen()
	if err != nil {
		return err
	}
	cases := ws.LoadDay(im.Date, func(c workspace.Case) bool { return !c.IsPuzzleInput }).Cases
	cases = slices.DeleteFunc(cases, isEmptyCase)
	part1Index := slices.IndexFunc(part1Examples, func(other example.Example) bool { return other.Text == e.Text })
	caseIndex := slices.IndexFunc(cases, func(c workspace.Case) bool { return hasExampleText(c, e) })
	if caseIndex < 0 && part1Index >= 0 {
		caseIndex = slices.IndexFunc(cases, func(c workspace.Case) bool { return isEditedCopy(c, part1Examples[part1Index], part1Examples) })
	}
	switch {
	case caseIndex >= 0:
		// A user's example without answers runs for both parts; a guess would restrict it to one.
		if c := cases[caseIndex]; e.Answer != "" && (c.AppliesToPart(1) || c.AppliesToPart(2) || c.Unconfirmed) {
			return im.addGuess(c.Name, part, e.Answer)
		}
		return nil
	case part == 2 && part1Index >= 0:
		return nil // the user deleted the example after part 1 was imported
	case e.Answer == "" && len(cases) > 0:
		return nil // an existing example is preferable to one without an answer
	}
	return im.createExample(findUnusedName(cases), part, e)
}

// isEmptyCase reports whether c has neither text nor answers, like the example that aoc new creates.
func isEmptyCase(c workspace.Case) bool {
	hasNoText := c.Text == "" && (c.Err == nil || errors.Is(c.Err, fs.ErrNotExist))
	return hasNoText && !c.Inline && c.Answers.Count() == 0
}

// hasExampleText reports whether c and e have the same text, ignoring whitespace differences.
func hasExampleText(c workspace.Case, e example.Example) bool {
	return slices.Equal(strings.Fields(c.Text), strings.Fields(e.Text))
}

// isEditedCopy reports whether c has the part 1 answer of e or a dismissed guess, but the text of none of part1Examples.
func isEditedCopy(c workspace.Case, e example.Example, part1Examples []example.Example) bool {
	hasAnswer := e.Answer != "" && slices.Contains([]string{e.Answer, config.DismissedGuess}, cmp.Or(c.Answers.Get(1), c.Guess.Get(1)))
	isUnchanged := slices.ContainsFunc(part1Examples, func(other example.Example) bool { return hasExampleText(c, other) })
	return strings.HasPrefix(c.Name, workspace.Example) && hasAnswer && !isUnchanged
}

// findUnusedName returns the first of example, example2, example3, ... that is not in
// cases. The comparison is case-insensitive, as some file systems are.
func findUnusedName(cases []workspace.Case) string {
	name := workspace.Example
	for n := 2; slices.ContainsFunc(cases, func(c workspace.Case) bool { return strings.EqualFold(c.Name, name) }); n++ {
		name = fmt.Sprint(workspace.Example, n)
	}
	return name
}

// createExample writes the guess before the example file, so that the file never exists without it.
func (im Importer) createExample(caseName string, part int, e example.Example) error {
	var guess string
	err := config.Edit(im.Workspace.Root, func(doc *config.Document) error {
		c := doc.GetCase(im.Date, caseName)
		for i := range c.Guess {
			if c.GetGuess(i+1) != "" {
				c.Guess[i] = "" // it belongs to a deleted file
			}
		}
		c.Guess[part-1] = cmp.Or(c.Guess[part-1], e.Answer)
		guess = c.GetGuess(part)
		c.Unconfirmed = e.Answer == ""
		doc.SetCase(im.Date, c)
		return nil
	})
	if err != nil {
		return err
	}
	path := im.Workspace.Cases.GetPath(im.Date, caseName)
	if err := im.moveCollidingFile(path); err != nil {
		return err
	}
	if err := store.Write(im.Workspace.Path(path), []byte(e.Text), store.Public); err != nil {
		return err
	}
	im.reportGuess(caseName, part, guess)
	return nil
}

// addGuess stores answer as the guess for part, unless the case has an answer or a guess for it.
func (im Importer) addGuess(caseName string, part int, answer string) error {
	isNew := false
	err := config.Edit(im.Workspace.Root, func(doc *config.Document) error {
		c := doc.GetCase(im.Date, caseName)
		isNew = c.Answers.Get(part) == "" && c.Guess.Get(part) == ""
		if isNew {
			c.Guess[part-1] = answer
			c.Unconfirmed = false
			doc.SetCase(im.Date, c)
		}
		return nil
	})
	if err == nil && isNew {
		im.reportGuess(caseName, part, answer)
	}
	return err
}

func (im Importer) reportGuess(caseName string, part int, answer string) {
	path := im.Workspace.Cases.GetPath(im.Date, caseName)
	if answer == "" {
		im.Report("guessed that %s is an example, but found no answer for it", path)
		return
	}
	im.Report("guessed that %s gives %s in part %d", path, answer, part)
}
