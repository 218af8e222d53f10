package config

import (
	"bytes"
	"cmp"
	"errors"
	"maps"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"gopkg.in/yaml.v3"

	"aoc/runner/internal/puzzle"
	"aoc/runner/internal/store"
)

// Edit calls change on the current aoc.yaml in root under a lock, and writes the
// result. Unaffected lines are preserved. If the file is modified concurrently,
// change is called again, so it must keep no state between calls.
func Edit(root string, change func(*Document) error) error {
	return store.Update(filepath.Join(root, FileName), store.Public, func(old []byte) ([]byte, error) {
		return editText(old, change)
	})
}

func editText(old []byte, change func(*Document) error) ([]byte, error) {
	doc, err := parseDocument(old)
	if err != nil {
		return nil, err
	}
	doc.lineInfos = doc.scanLines(doc.root)
	doc.index = newIndex(doc.File, doc.root)
	doc.changed, doc.removed = map[*yaml.Node]bool{}, map[*yaml.Node]bool{}
	if err := change(doc); err != nil || len(doc.changed) == 0 {
		return old, err
	}
	text := doc.render()

	check, err := parseDocument([]byte(text))
	if len(text) > maxSize {
		return nil, err
	}
	if err != nil || !reflect.DeepEqual(check.File, doc.File) {
		return nil, errors.New(FileName + " has formatting that aoc cannot edit safely, and was not changed: add the answers manually")
	}
	if bytes.Contains(old, []byte("\r\n")) {
		text = strings.ReplaceAll(text, "\n", "\r\n")
	}
	return []byte(text), nil
}

// getDayKey returns the key of date under days, which may lack the leading zero.
func (d *Document) getDayKey(date puzzle.Date) string {
	short := strings.Replace(date.String(), "/0", "/", 1)
	if days := d.index.getValue(d.root, "days"); d.index.getValue(days, short) != nil {
		return short
	}
	return date.String()
}

// caseDepth is the length of the key path of a case. New mappings at this depth
// or below use flow style.
const caseDepth = 4

// replaceText changes the scalar at path from old to value. An empty value removes the entry.
func (d *Document) replaceText(path []string, old, value string) {
	switch value {
	case old:
	case "":
		d.removeEntry(path)
	default:
		n, s := d.ensurePath(path), newScalar(value)
		n.Kind, n.Tag, n.Style, n.Value = s.Kind, s.Tag, s.Style, s.Value
	}
}

// setNode stores a copy of value at path, and returns the copy.
func (d *Document) setNode(path []string, value *yaml.Node) *yaml.Node {
	n := d.ensurePath(path)
	*n = *value
	return n
}

// ensurePath returns the node at path and marks it as changed. It creates missing entries.
func (d *Document) ensurePath(path []string) *yaml.Node {
	n := d.root
	for depth, key := range path {
		d.changed[n] = true
		if len(n.Content) == 0 {
			n.Kind, n.Tag, n.Style = yaml.MappingNode, "", 0
			if depth >= caseDepth {
				n.Style = yaml.FlowStyle
			}
		}
		if d.index.getValue(n, key) == nil {
			added := &yaml.Node{}
			n.Content = slices.Insert(n.Content, findInsertIndex(n, key), newScalar(key), added)
			d.index.values[entryKey{n, key}] = added
		}
		n = d.index.getValue(n, key)
	}
	d.changed[n] = true
	return n
}

func (d *Document) removeEntry(path []string) {
	n := d.root
	for _, key := range path {
		d.changed[n] = true
		n = d.index.getValue(n, key)
	}
	d.removed[n] = true
}

// findInsertIndex returns the index in mapping.Content for a new key. Days are sorted,
// a part precedes part2, guess and hash, and programs precedes days. Other keys go last.
func findInsertIndex(mapping *yaml.Node, key string) int {
	date, err := puzzle.Parse(key)
	isDay := err == nil && date.Day != 0
	for i := len(mapping.Content); i > 0; i -= 2 {
		before := mapping.Content[i-2].Value
		other, _ := puzzle.Parse(before)
		laterDay := isDay && other.Compare(date) > 0
		followsPart := slices.Contains(partKeys, key) && slices.Contains([]string{"part2", "guess", "hash"}, before)
		followsPrograms := key == "programs" && before == "days"
		if !laterDay && !followsPart && !followsPrograms {
			return i
		}
	}
	return 0
}

var plainScalarPattern = regexp.MustCompile(`^-?\w[\w/.-]*$`)

// newScalar double-quotes text unless it matches plainScalarPattern, because the
// other styles of yaml.v3 do not always round-trip.
func newScalar(text string) *yaml.Node {
	n := &yaml.Node{Kind: yaml.ScalarNode, Value: text}
	if !plainScalarPattern.MatchString(text) {
		n.Style = yaml.DoubleQuotedStyle
	}
	return n
}

// GetCase is File.GetCase in constant time.
func (d *Document) GetCase(date puzzle.Date, name string) Case {
	if i, ok := d.index.cases[caseKey{date, name}]; ok {
		return d.Days[date].Cases[i]
	}
	return Case{Name: name}
}

// SetCase stores the answers, guesses and hash of c.
func (d *Document) SetCase(date puzzle.Date, c Case) {
	old := d.GetCase(date, c.Name)
	getKeyPath := func(keys ...string) []string {
		return append([]string{"days", d.getDayKey(date), "cases", c.Name}, keys...)
	}
	for i, key := range partKeys {
		d.replaceText(getKeyPath(key), old.Answers[i], c.Answers[i])
	}
	for i, key := range partKeys {
		d.replaceText(getKeyPath("guess", key), old.Guess[i], c.Guess[i])
	}
	flagText := map[bool]string{true: "true"}
	d.replaceText(getKeyPath("guess", "example"), flagText[old.Unconfirmed], flagText[c.Unconfirmed])
	if old.IsGuessed() && !c.IsGuessed() {
		d.removeEntry(getKeyPath("guess"))
	}
	d.replaceText(getKeyPath("hash"), old.Hash, c.Hash)
	if reflect.DeepEqual(old, c) {
		return
	}

	day := d.Days[date]
	if i, ok := d.index.cases[caseKey{date, c.Name}]; ok {
		day.Cases[i] = c
	} else {
		d.index.cases[caseKey{date, c.Name}] = len(day.Cases)
		day.Cases = append(day.Cases, c)
	}
	d.Days[date] = day
}

// RemoveCase removes the entry of a case. It must be the last change in its Edit.
func (d *Document) RemoveCase(date puzzle.Date, name string) {
	i, listed := d.index.cases[caseKey{date, name}]
	if !listed {
		return
	}
	d.removeEntry([]string{"days", d.getDayKey(date), "cases", name})
	day := d.Days[date]
	day.Cases = slices.Concat(day.Cases[:i], day.Cases[i+1:])
	if len(day.Cases) == 0 {
		day.Cases = nil // as parseDocument returns it
	}
	d.Days[date] = day
}

// AddCaseParams creates an entry with params, unless the case has an entry or params is empty.
func (d *Document) AddCaseParams(date puzzle.Date, name string, params map[string]string) {
	if _, listed := d.index.cases[caseKey{date, name}]; listed || len(params) == 0 {
		return
	}
	for _, key := range slices.Sorted(maps.Keys(params)) {
		d.setNode([]string{"days", d.getDayKey(date), "cases", name, "params", key}, newScalar(params[key]))
	}
	d.SetCase(date, Case{Name: name, Params: params})
}

// AddProgram appends p to programs.
func (d *Document) AddProgram(p Program) {
	list := d.index.getValue(d.root, "programs")
	if list == nil || len(list.Content) == 0 {
		list = d.setNode([]string{"programs"}, &yaml.Node{Kind: yaml.SequenceNode})
	}
	list.Content = append(list.Content, &yaml.Node{Kind: yaml.MappingNode, Content: p.encodeSettings()})
	d.changed[d.root], d.changed[list] = true, true
	d.Programs = append(d.Programs, p)
}

// AddSettings copies the settings of p that the entry of date does not have yet.
func (d *Document) AddSettings(date puzzle.Date, p Program) {
	day := d.Days[date]
	settings := &day.Program
	settings.Path = cmp.Or(settings.Path, p.Path)
	settings.Dir = cmp.Or(settings.Dir, p.Dir)
	settings.Input = cmp.Or(settings.Input, p.Input)
	settings.Answer = cmp.Or(settings.Answer, p.Answer)
	if settings.Args == nil {
		settings.Args = p.Args
	}
	dayNode := d.index.getValue(d.index.getValue(d.root, "days"), d.getDayKey(date))
	for pair := range slices.Chunk(p.encodeSettings(), 2) {
		if key := pair[0].Value; d.index.getValue(dayNode, key) == nil {
			d.setNode([]string{"days", d.getDayKey(date), key}, pair[1])
		}
	}
	d.Days[date] = day
}

// encodeSettings returns the key and value nodes of the non-zero settings.
func (p Program) encodeSettings() (nodes []*yaml.Node) {
	add := func(key, value string) {
		if value != "" {
			nodes = append(nodes, newScalar(key), newScalar(value))
		}
	}
	add("path", p.Path)
	if p.Year != 0 {
		add("year", strconv.Itoa(p.Year))
	}
	add("dir", p.Dir)
	add("input", p.Input)
	if p.Args != nil {
		args := &yaml.Node{Kind: yaml.SequenceNode, Style: yaml.FlowStyle}
		for _, arg := range p.Args {
			args.Content = append(args.Content, newScalar(arg))
		}
		nodes = append(nodes, newScalar("args"), args)
	}
	if p.Answer != "" {
		nodes = append(nodes, newScalar("answer"), &yaml.Node{Kind: yaml.ScalarNode, Style: yaml.SingleQuotedStyle, Value: p.Answer})
	}
	return nodes
}

// index provides constant-time lookup of cases and mapping entries, so that
// editing many cases is not quadratic.
type index struct {
	cases  map[caseKey]int // the index in Day.Cases
	values map[entryKey]*yaml.Node
}

type caseKey struct {
	date puzzle.Date
	name string
}

type entryKey struct {
	mapping *yaml.Node
	key     string
}

func newIndex(f *File, root *yaml.Node) index {
	x := index{map[caseKey]int{}, map[entryKey]*yaml.Node{}}
	for date, day := range f.Days {
		for i, c := range day.Cases {
			x.cases[caseKey{date, c.Name}] = i
		}
	}
	x.addEntries(root)
	return x
}

func (x index) addEntries(mapping *yaml.Node) {
	for key, value := range iteratePairs(mapping) {
		x.values[entryKey{mapping, key.Value}] = value
		x.addEntries(value)
	}
}

// getValue returns the value of key in mapping, or nil.
func (x index) getValue(mapping *yaml.Node, key string) *yaml.Node {
	return x.values[entryKey{mapping, key}]
}
