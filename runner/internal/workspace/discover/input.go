package discover

import (
	"cmp"
	"errors"
	"fmt"
	"go/ast"
	"go/types"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// input describes how a main receives its puzzle input.
type input struct {
	file       string // relative to the root; "" if the program accepts any path
	dir        string // the working directory; "" for the main's directory
	option     string // the flag, or the index of the argument, that names the file
	undetected bool   // no read of an input was found
}

var (
	openFunction       = regexp.MustCompile(`^(?:os|ioutil)\.(?:Open|ReadFile)$`)
	nonReadingFunction = regexp.MustCompile(`Create|Write|Remove|^flag\.`)
	secretName         = regexp.MustCompile(`(?i)^\.|^go\.mod$|session|cookie|token`)
)

// listPaths returns the paths that the main embeds or opens, and the option that
// names one. Without any path, it returns the data file names that the main passes
// to other functions, such as those of another module.
func (s *scan) listPaths() (paths []string, optionName string) {
	paths = s.embedded
	var otherPaths []string
	for _, expr := range s.calls {
		call := expr.Expr.(*ast.CallExpr)
		function := types.ExprString(call.Fun)
		for _, argument := range call.Args {
			for _, value := range s.evaluate(argument, expr.scope) {
				name, isOption := strings.CutPrefix(value, optionMarker)
				switch isOpened := openFunction.MatchString(function); {
				case isOpened && isOption && !isSample(name):
					optionName = cmp.Or(optionName, name)
				case strings.Contains(value, optionMarker) || secretName.MatchString(path.Base(value)):
				case isOpened:
					paths = append(paths, value)
				case dataName.MatchString(value) && !nonReadingFunction.MatchString(function):
					otherPaths = append(otherPaths, value)
				}
			}
		}
	}
	if paths == nil {
		paths = otherPaths
	}
	return paths, optionName
}

// findInput returns an error if the main would not read the day's puzzle input.
func (t *tree) findInput(e *executable, s *scan) (input, error) {
	paths, optionName := s.listPaths()
	in := input{option: optionName}
	names := slices.DeleteFunc(slices.Clone(paths), func(name string) bool { return isSample(name) || name == "/dev/stdin" || name == "-" })
	switch {
	case len(names) > 0:
		return t.resolveInput(e, in, slices.MaxFunc(names, func(a, b string) int { return t.rankPath(e, a) - t.rankPath(e, b) }))
	case in.option != "" || s.usesStdin:
	case paths != nil && isSample(paths[0]):
		return in, fmt.Errorf("reads only %s, which is not a puzzle input", path.Base(paths[0]))
	case paths == nil && s.hasFlag("String", "Int", "Int64", "Uint", "Uint64"):
		return in, errors.New("takes its input from flags, and not from a file")
	default:
		in.undetected = paths == nil
	}
	return in, nil
}

// rankPath returns a higher rank for a name that is more likely the input. Code that
// can produce both 7 and 07 pads the day, so a two-digit day breaks a tie.
func (t *tree) rankPath(e *executable, name string) (rank int) {
	in, err := t.resolveInput(e, input{}, name)
	template := insertDateFields(name, e.Date)
	for _, isMet := range []bool{
		err == nil, inputName.MatchString(path.Base(name)), t.exists(in.file), t.exists(path.Dir(in.file)),
		strings.Contains(template, "{dd}") || strings.Contains(template, eitherDay),
	} {
		rank *= 2
		if isMet {
			rank++
		}
	}
	return rank
}

// resolveInput sets in.file and in.dir for a path literal name in the code of e.
func (t *tree) resolveInput(e *executable, in input, name string) (input, error) {
	fromRoot, isRooted := strings.CutPrefix(name, rootMarker+"/")
	switch {
	case isRooted:
		in.file = path.Clean(fromRoot)
	case path.IsAbs(name) || filepath.IsAbs(name):
		in.file = name
	default:
		in.dir = t.findWorkingDirectory(e, path.Clean(name))
		in.file = path.Join(in.dir, name)
	}
	switch {
	case e.ownsFile(in.file):
	case in.option != "":
		in.file, in.dir = "", ""
	case in.dir != "" && !strings.Contains(path.Clean(name), "/"):
		// Days that share a directory and an input name each get a separate working directory.
		in.dir = e.FixtureDir()
		in.file = path.Join(in.dir, name)
	default:
		return in, fmt.Errorf("reads %s, which is not specific to this day", in.file)
	}
	return in, nil
}

// ownsFile reports whether file belongs exclusively to the day of e.
func (e *executable) ownsFile(file string) bool {
	if e.dayDirectory != "" && strings.HasPrefix(file, e.dayDirectory+"/") {
		return true
	}
	return containsDay(file, e.Date)
}

// findWorkingDirectory returns the main's directory, or the ancestor that the relative path name assumes.
func (t *tree) findWorkingDirectory(e *executable, name string) string {
	directories := slices.DeleteFunc(listAncestors(e.getDirectory()), func(dir string) bool { return !e.ownsFile(path.Join(dir, name)) })
	if len(directories) == 0 {
		return e.getDirectory()
	}
	for _, leading := range listAncestors(name) {
		if leading == "." || path.Base(leading) == ".." {
			break
		}
		for _, dir := range directories {
			if t.exists(path.Join(dir, leading)) {
				return dir
			}
		}
	}
	// No prefix of name exists. If name contains the day, it is relative to an ancestor of the day's directory.
	isFromOutside := e.dayDirectory != "" && strings.Contains(name, "/") && !strings.HasPrefix(name, "../") && containsDay(name, e.Date)
	if !isFromOutside {
		return directories[0]
	}
	yearInPath, _ := findYear(name, fullYear)
	for _, dir := range directories {
		year, _ := findYear(path.Base(dir), fullYear, shortYear)
		_, isModule := t.modules[dir]
		if !e.ownsFile(dir+"/") && (isModule || year != 0 && yearInPath == 0) {
			return dir
		}
	}
	return "."
}

// findInputOnDisk searches the data files for the input of a main that names none, and
// returns "" if there is no match. requireInputWord excludes names such as day24.txt,
// which may contain notes if the main reads no input.
func (t *tree) findInputOnDisk(e *executable, requireInputWord bool) string {
	var found []string
	for _, file := range t.data {
		if !containsDay(file, e.Date) || !inputName.MatchString(path.Base(file)) || isSample(file) {
			continue
		}
		hasInputWord := strings.Contains(strings.ToLower(file), "input")
		if requireInputWord && !hasInputWord {
			continue
		}
		p, isDay := parsePath(strings.TrimSuffix(file, path.Ext(file)))
		isBeside := e.dayDirectory != "" && (path.Dir(file) == e.dayDirectory || path.Dir(file) == e.getDirectory())
		isSameYear := p.Year == e.Year || p.Year == 0 && !strings.Contains(e.template, "{y")
		isLikelyLocation := hasInputWord || strings.Contains(file, "data") || path.Dir(file) == e.getDirectory()
		isElsewhere := isDay && p.Day == e.Day && isSameYear && isLikelyLocation
		hasOtherNumber := number.MatchString(insertDateFields(path.Base(file), e.Date))
		if (isBeside || isElsewhere) && !hasOtherNumber && !strings.HasPrefix(file, "fixtures/") {
			found = append(found, file)
		}
	}
	if found == nil {
		return ""
	}
	// Prefer the nearest file, and then the shortest name: input.txt before input1.txt.
	distance := func(file string) int {
		return 100*strings.Count(getRelativePath(e.getDirectory(), file), "../") + len(path.Base(file))
	}
	return slices.MinFunc(found, func(a, b string) int { return distance(a) - distance(b) })
}

// getRelativePath returns file relative to directory. An absolute file is returned unchanged.
func getRelativePath(directory, file string) string {
	rel, err := filepath.Rel(directory, file)
	if err != nil {
		return file
	}
	return filepath.ToSlash(rel)
}

// option is a flag of a main.
type option struct {
	name, kind   string // as in "-part" and "Int"
	defaultValue ast.Expr
}

var (
	flagFunction = regexp.MustCompile(`^flag\.(String|Bool|Int|Int64|Uint|Uint64)(Var)?$`)
	partFlagName = regexp.MustCompile(`(?i)part$|^-(?:p|pt|partnum|star|puzzle|level)$`)
)

// parseFlag returns the flag that call defines, or nil.
func parseFlag(call *ast.CallExpr) *option {
	match := flagFunction.FindStringSubmatch(types.ExprString(call.Fun))
	if match == nil || len(call.Args) < 3 {
		return nil
	}
	args := call.Args[len(call.Args)-3:]
	name, err := strconv.Unquote(types.ExprString(args[0]))
	if err != nil {
		return nil
	}
	return &option{"-" + name, match[1], args[1]}
}

// listArguments returns the arguments that select the part, and that pass the
// input's path to inputOption, which is the name of a flag or an argument index.
func (s *scan) listArguments(inputOption string) (args []string) {
	for _, o := range s.options {
		part, _ := parsePartName(strings.ToLower(o.name[1:]))
		switch {
		case !s.parsesFlags:
		case o.name == inputOption:
			args = append(args, o.name, "{input}")
		case o.kind == "Bool" && part != 0:
			args = append(args, o.name+"="+[]string{"{true|false}", "{second}"}[part-1])
		case o.kind != "Bool" && partFlagName.MatchString(o.name):
			if template := s.findPartTemplate(o.name); template != "" || o.name != "-p" {
				args = append(args, o.name, cmp.Or(template, "{part}"))
			}
		}
	}
	for index := 1; ; index++ {
		template := "{input}"
		if name := strconv.Itoa(index); name != inputOption {
			template = s.findPartTemplate(name)
		}
		if template == "" {
			return args
		}
		args = append(args, template)
	}
}

// findPartTemplate returns a template such as {a|b} if the option is compared with the name of a part, or else "".
func (s *scan) findPartTemplate(optionName string) string {
	for _, operands := range s.comparisons {
		if !slices.Contains(s.evaluate(operands[0].Expr, operands[0].scope), optionMarker+optionName) {
			continue
		}
		for _, value := range s.evaluate(operands[1].Expr, operands[1].scope) {
			if part, template := parsePartName(value); part != 0 {
				return template
			}
		}
	}
	return ""
}

// hasFlag reports whether a flag of one of kinds selects something other than the part.
func (s *scan) hasFlag(kinds ...string) bool {
	return slices.ContainsFunc(s.options, func(o *option) bool { return slices.Contains(kinds, o.kind) && !partFlagName.MatchString(o.name) })
}
