// Package login implements aoc login, which validates and stores a session token.
package login

import (
	"context"
	"io"
	"strings"

	"aoc/runner/internal/command"
	"aoc/runner/internal/report"
	"aoc/runner/internal/site"
)

// Options configures Run.
type Options struct {
	Account string  // "" for the default account
	Contact *string // for the User-Agent; nil to keep the stored contact
	Version string  // of aoc, for the User-Agent
	Clock   site.Clock
	Prompt  command.Prompt
	Console *report.Console
}

// Run reads a token from o.Prompt, and stores it if the site accepts it.
func Run(ctx context.Context, o Options) error {
	data, err := readToken(ctx, o.Prompt)
	if err != nil {
		return err
	}
	token, err := site.ParseToken(data, o.Account, "that you entered")
	if err != nil {
		return err
	}
	client, err := site.NewClient(token, o.Version, o.Clock)
	if err != nil {
		return err
	}
	if err := o.configureContact(ctx, client); err != nil {
		return err
	}
	if err := client.CheckToken(ctx); err != nil {
		return err
	}
	tokenPath, err := client.SaveCredentials()
	if err != nil {
		return err
	}
	o.Console.Printf("the token is valid, and is stored in %s", tokenPath)
	if name := site.FindTokenVariable(); name != "" && o.Account == "" {
		o.Console.Warnings.Printf("the variable %s takes precedence: unset it to use this token", name)
	}
	return nil
}

func readToken(ctx context.Context, prompt command.Prompt) ([]byte, error) {
	if !prompt.HasTerminal() {
		return command.ReadWithContext(ctx, func() ([]byte, error) { return io.ReadAll(io.LimitReader(prompt.Input, 4096)) })
	}
	line, err := prompt.ReadPassword(ctx, "Paste the value of your session cookie for adventofcode.com (input is hidden):")
	return []byte(line), err
}

const contactExplanation = "The site asks each tool for its maintainer's contact, so that it can report\na problem with the tool's requests instead of blocking them."

// configureContact sets o.Contact on client. If neither has a contact, it prompts for one, or warns without a terminal.
func (o Options) configureContact(ctx context.Context, client *site.Client) error {
	switch {
	case o.Contact != nil:
		if err := client.SetContact(*o.Contact); err != nil {
			return command.UsageError{Err: err}
		}
	case client.HasContact():
	case o.Prompt.HasTerminal():
		return promptForContact(ctx, o.Prompt, client)
	default:
		o.Console.Warnings.Printf("%s If you maintain this copy of aoc, run aoc login --contact ADDRESS.", strings.ReplaceAll(contactExplanation, "\n", " "))
	}
	return nil
}

// promptForContact repeats the prompt until the reply is a valid contact or is empty.
func promptForContact(ctx context.Context, prompt command.Prompt, client *site.Client) error {
	for message := contactExplanation; ; {
		contact, err := prompt.ReadLine(ctx, message+"\nPress Enter to skip, or type your email or URL if you maintain this copy of aoc:")
		if err != nil {
			return err
		}
		if err = client.SetContact(contact); err == nil {
			return nil
		}
		message = err.Error()
	}
}
