package site

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"aoc/runner/internal/process"
	"aoc/runner/internal/puzzle"
	"aoc/runner/internal/store"
)

const contactFileName = "contact"

// getConfigPath returns the path of name in aoc's directory under the user's config directory.
func getConfigPath(name string) (string, error) {
	dir, err := os.UserConfigDir()
	return filepath.Join(dir, "aoc", name), err
}

// readConfigFile returns the content and the path of the config file name. The content is nil on any error.
func readConfigFile(name string) (data []byte, path string) {
	path, err := getConfigPath(name)
	if err == nil {
		data, _ = store.Read(path)
	}
	return data, path
}

// writeConfigFile writes the config file name, readable only by the user, and returns its path.
func writeConfigFile(name string, data []byte) (path string, err error) {
	path, err = getConfigPath(name)
	if err != nil {
		return "", err
	}
	return path, store.Write(path, data, store.Private)
}

// updateConfigJSON applies update to the JSON config file name under a lock, and returns
// the new value. Invalid JSON is treated as the zero value, because these files are caches.
func updateConfigJSON[T any](name string, update func(*T)) (value T, err error) {
	path, err := getConfigPath(name)
	if err != nil {
		return value, err
	}
	err = store.Update(path, store.Private, func(old []byte) ([]byte, error) {
		var decoded T
		_ = json.Unmarshal(old, &decoded)
		update(&decoded)
		value = decoded
		return json.Marshal(decoded)
	})
	return value, err
}

// Token is a session cookie. Its String method shows the source and never the value.
type Token struct {
	value   string
	source  string
	account string // "" for the default account
}

func (t Token) String() string { return "the token " + t.source }

// ErrNoToken means that no token was found for the default account.
var ErrNoToken = errors.New("no token for the site was found: run aoc login")

var tokenPattern = regexp.MustCompile(`^(?i:cookie: *)?(?:session ?[=:] ?)?["']?([\w-]+)["']?;?$`)

// ParseToken parses the token of account from a cookie value, which may be quoted or
// prefixed with "Cookie: session=". Errors include source and never include data.
func ParseToken(data []byte, account, source string) (Token, error) {
	text, _ := puzzle.Decode(data) // undecodable data also fails to match tokenPattern
	match := tokenPattern.FindStringSubmatch(strings.TrimSpace(text))
	if match == nil {
		return Token{}, fmt.Errorf("%v is not a session cookie value: expected one string of hex digits", Token{source: source})
	}
	return Token{value: match[1], source: source, account: account}, nil
}

// FindToken returns the token of account. A named account uses only the file that aoc
// login wrote for it, so that it never sends another account's token.
func FindToken(account string) (Token, error) {
	if account == "" {
		return findDefaultToken()
	}
	data, path := readConfigFile(getTokenFileName(account))
	if len(data) == 0 {
		return Token{}, fmt.Errorf("no token for the account %s was found: run aoc login --account %[1]s", account)
	}
	return ParseToken(data, account, "in "+path)
}

// findDefaultToken searches the environment, then the token files of aoc, aocd and aoc-cli.
func findDefaultToken() (Token, error) {
	if name := FindTokenVariable(); name != "" {
		return ParseToken([]byte(os.Getenv(name)), "", "in the variable "+name)
	}
	homeDir, _ := os.UserHomeDir()
	configDir, _ := os.UserConfigDir()
	aocPath, _ := getConfigPath(getTokenFileName(""))
	aocdDir := cmp.Or(os.Getenv("AOCD_CONFIG_DIR"), os.Getenv("AOCD_DIR"), "~/.config/aocd")
	if rest, found := strings.CutPrefix(aocdDir, "~/"); found {
		aocdDir = filepath.Join(homeDir, rest)
	}
	files := []struct {
		path          string
		allowsComment bool // after the first word
	}{
		{path: aocPath},
		{path: filepath.Join(aocdDir, "token"), allowsComment: true},
		{path: filepath.Join(homeDir, ".adventofcode.session")},
		{path: filepath.Join(configDir, "adventofcode.session")},
	}
	for _, file := range files {
		if !filepath.IsAbs(file.path) {
			continue // the working directory may be an untrusted repository
		}
		data, _ := store.Read(file.path)
		if words := bytes.Fields(data); file.allowsComment && len(words) > 0 {
			data = words[0]
		}
		if len(bytes.TrimSpace(data)) > 0 {
			return ParseToken(data, "", "in "+file.path)
		}
	}
	return Token{}, ErrNoToken
}

// FindTokenVariable returns the name of the first token environment variable that is not empty, or "".
func FindTokenVariable() string {
	for _, name := range process.TokenVariables {
		if os.Getenv(name) != "" {
			return name
		}
	}
	return ""
}

func getTokenFileName(account string) string {
	if account == "" {
		return "token"
	}
	return "token-" + account
}

// SaveCredentials writes the client's token and contact to the config directory.
func (c *Client) SaveCredentials() (tokenPath string, err error) {
	tokenPath, err = writeConfigFile(getTokenFileName(c.Account()), []byte(c.token.value+"\n"))
	if err == nil {
		_, err = writeConfigFile(contactFileName, []byte(c.contact))
	}
	return tokenPath, err
}

// LookupInputID returns the ID of the input for date, if the client's token has downloaded it before.
func (c *Client) LookupInputID(date puzzle.Date) (id puzzle.InputID, found bool) {
	var idsByDate map[string]puzzle.InputID
	data, _ := readConfigFile(c.getInputIDsFileName())
	_ = json.Unmarshal(data, &idsByDate) // invalid JSON only causes another download
	id = idsByDate[date.String()]
	return id, id.Exact != "" && id.Loose != ""
}

func (c *Client) saveInputID(date puzzle.Date, id puzzle.InputID) error {
	_, err := updateConfigJSON(c.getInputIDsFileName(), func(idsByDate *map[string]puzzle.InputID) {
		if *idsByDate == nil {
			*idsByDate = map[string]puzzle.InputID{}
		}
		(*idsByDate)[date.String()] = id
	})
	return err
}

// getInputIDsFileName derives a file name from a hash of the host and the token.
func (c *Client) getInputIDsFileName() string {
	sum := sha256.Sum256([]byte(c.baseURL.Host + " " + c.token.value))
	return filepath.Join("inputs", fmt.Sprintf("%x.json", sum[:8]))
}

// hashStrings returns a short hex digest that does not reveal the values.
func hashStrings(values ...string) string {
	sum := sha256.Sum256(fmt.Appendf(nil, "%q", values))
	return fmt.Sprintf("%x", sum[:8])
}
