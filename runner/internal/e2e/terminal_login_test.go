//go:build linux

package e2e

import (
	"os"
	"strings"
	"testing"
)

func TestLoginPromptsForToken(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	site, server := newMockSite(dir)
	defer server.Close()
	runLogin := func(interact func(*terminal)) int {
		return runInTerminal(t, dir, []string{"AOC_URL=" + server.URL, "CLOCK=" + string(site.clock)}, []string{"login"}, interact)
	}

	for _, key := range []string{"\x04", "\x03"} {
		status := runLogin(func(s *terminal) {
			s.expect("", "session cookie")
			s.expect(key, "nothing was stored")
		})
		if status != 1 {
			t.Errorf("key %q: exit status %d, expected 1", key, status)
		}
	}

	runLogin(func(s *terminal) {
		s.expect("", "session cookie")
		s.expect(validToken+"\r", "its maintainer's contact", "Press Enter to skip")
		s.expect("\r", "the token is valid")
	})

	runLogin(func(s *terminal) {
		s.expect("", "session cookie")
		s.expect(validToken+"\r", "Press Enter to skip")
		s.expect("me (home)\r", "without parentheses", "Press Enter to skip")
		s.expect("me@example.com\r", "the token is valid")
	})
	if requests, _ := os.ReadFile(site.logPath); !strings.Contains(string(requests), "; me@example.com)") {
		t.Errorf("the contact was not sent:\n%s", requests)
	}

	// The contact prompt does not appear once a contact is stored.
	runLogin(func(s *terminal) {
		s.expect("", "session cookie")
		s.expect(validToken+"\r", "the token is valid")
	})
}
