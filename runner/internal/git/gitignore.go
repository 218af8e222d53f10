package git

import (
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

const byteOrderMark = "\ufeff" // which git allows only at the very start

var specialCharacter = regexp.MustCompile(`[*?[\\]| $`)

// EscapePattern returns the pattern that matches name and no other.
func EscapePattern(name string) string { return specialCharacter.ReplaceAllString(name, `\$0`) }

// ReadRules returns the content of directory's .gitignore. Like git, it follows no symbolic link.
func ReadRules(directory string) string {
	file := filepath.Join(directory, ".gitignore")
	if info, err := os.Lstat(file); err != nil || !info.Mode().IsRegular() {
		return ""
	}
	text, _ := os.ReadFile(file)
	return string(text)
}

// SplitLines returns the lines of an ignore file.
func SplitLines(text string) []string {
	return strings.Split(strings.ReplaceAll(strings.TrimPrefix(text, byteOrderMark), "\r\n", "\n"), "\n")
}

// AppendLines appends the lines that text lacks.
func AppendLines(text string, lines []string) string {
	newline := "\n"
	if strings.Contains(text, "\r\n") {
		newline = "\r\n"
	}
	existing := SplitLines(text)
	for _, line := range lines {
		if slices.Contains(existing, line) {
			continue
		}
		if text != "" && !strings.HasSuffix(text, "\n") {
			text += newline
		}
		if text != "" && strings.HasPrefix(line, "#") {
			text += newline
		}
		text += line + newline
	}
	return text
}

// MatchesRules reports whether each of the names, relative to root, is ignored
// according to gitignore(5), with rootRules as the content of root's .gitignore.
func MatchesRules(root, rootRules string, names ...string) bool {
	return !slices.ContainsFunc(names, func(name string) bool { return !matchesName(root, rootRules, name) })
}

func matchesName(root, rootRules, name string) bool {
	segments := strings.Split(name, "/")
	rules := [][]string{SplitLines(rootRules)} // of each ancestor directory
	for end := 1; end <= len(segments); end++ {
		ignored := false
		for start, lines := range rules {
			for _, line := range lines {
				pattern, negated := strings.CutPrefix(line, "!")
				if matchRule(pattern, segments[start:end], end < len(segments)) {
					ignored = !negated
				}
			}
		}
		if ignored {
			return true
		}
		rules = append(rules, SplitLines(ReadRules(filepath.Join(root, path.Join(segments[:end]...)))))
	}
	return false
}

func matchRule(rule string, segments []string, isDirectory bool) bool {
	rule, onlyDirectories := strings.CutSuffix(strings.TrimRight(rule, " "), "/")
	if rule == "" || rule[0] == '#' || onlyDirectories && !isDirectory {
		return false
	}
	if !strings.Contains(rule, "/") {
		rule = "**/" + rule
	}
	rule = strings.ReplaceAll(rule, "[!", "[^") // the syntax of path.Match
	return matchSegments(strings.Split(strings.TrimPrefix(rule, "/"), "/"), segments)
}

func matchSegments(patterns, segments []string) bool {
	switch {
	case len(patterns) == 0 || len(segments) == 0:
		return len(patterns) == len(segments)
	case patterns[0] == "**":
		return len(patterns) == 1 || matchSegments(patterns[1:], segments) || matchSegments(patterns, segments[1:])
	}
	matches, _ := path.Match(patterns[0], segments[0])
	return matches && matchSegments(patterns[1:], segments[1:])
}
