package watch

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"aoc/runner/internal/build"
	"aoc/runner/internal/engine"
	"aoc/runner/internal/engine/snapshot"
	"aoc/runner/internal/filewatcher"
	"aoc/runner/internal/puzzle"
	"aoc/runner/internal/store"
	"aoc/runner/internal/workspace"
	"aoc/runner/internal/workspace/config"
)

// A scan is the dependencies that are known before a run, with the paths that they come from.
type scan struct {
	workspace *workspace.Workspace
	days      []workspace.Day
	err       error
	declared  snapshot.Snapshot
	paths     filewatcher.Paths

	sourcePaths filewatcher.Paths // among paths
}

func (w *Watcher) rescan(ctx context.Context, batch filewatcher.Batch) {
	s := scan{sourcePaths: w.scan.sourcePaths}
	s.workspace, s.err = w.scan.workspace.Reopen()
	s.paths.Files = append(build.ListModuleFiles(w.Root), filepath.Join(w.Root, config.FileName))
	var dates []puzzle.Date
	if s.err == nil {
		dates = w.selectDates(&s, batch)
		s.addDays(ctx, dates, w.Selection.ReloadInput(), w.Options)
	} else {
		w.follower.needsFullScan = true
	}
	s.declared.Declare("the selected days", fmt.Sprint(dates, s.err))
	w.scan = s
}

func (w *Watcher) selectDates(s *scan, batch filewatcher.Batch) []puzzle.Date {
	if w.DateFilter.Day != 0 && !w.AllDays {
		return []puzzle.Date{w.DateFilter}
	}
	all := s.workspace.ListDates(w.DateFilter)
	s.addDirectories(slices.Concat([]string{"days"}, s.workspace.ListYearDirectories(), s.workspace.Cases.ListRoots()))
	s.paths.Add(w.follower.listPaths(s.workspace, all, batch))
	if w.AllDays {
		return all
	}
	if w.follower.selectEditedDay(s.workspace, all, batch); w.follower.date.Day == 0 {
		s.err = errNoDay
		return nil
	}
	return []puzzle.Date{w.follower.date}
}

func (s *scan) addDirectories(names []string) {
	for _, name := range names {
		s.paths.Directories = append(s.paths.Directories, s.workspace.Path(name))
	}
}

func (s *scan) addDays(ctx context.Context, dates []puzzle.Date, selection engine.Selection, options build.Options) {
	programs := engine.Open(ctx, s.workspace, dates, options)
	defer programs.Close()
	var sourcePaths filewatcher.Paths
	hasLoadError, listed := false, map[*build.Sources]bool{}
	for _, date := range dates {
		day := selection.LoadDay(s.workspace, date)
		declared, codes := programs.TakeSnapshot(ctx, day)
		s.days = append(s.days, day)
		s.declared.Merge(declared)
		s.addCasePaths(day, selection)
		s.paths.Files = append(s.paths.Files, programs.ListInputFiles(date)...)
		hasLoadError = hasLoadError || day.HasCode && codes == nil
		for _, code := range codes {
			if sources := code.Sources(); !listed[sources] {
				files, directories := sources.ListPaths()
				sourcePaths.Add(filewatcher.Paths{Files: files, Directories: directories})
				hasLoadError, listed[sources] = hasLoadError || sources.HasLoadError(), true
			}
		}
	}
	if hasLoadError { // the fix may be in any previously watched source path
		sourcePaths.Add(s.sourcePaths)
		slices.Sort(sourcePaths.Directories)
		sourcePaths = filewatcher.Paths{Directories: slices.Compact(sourcePaths.Directories), Files: slices.Compact(slices.Sorted(slices.Values(sourcePaths.Files)))}
	}
	s.sourcePaths = sourcePaths
	s.paths.Add(sourcePaths)
}

func (s *scan) addCasePaths(day workspace.Day, selection engine.Selection) {
	s.addDirectories(append(s.workspace.Cases.ListDirectories(day.Date), day.CodeDir()))
	s.paths.Directories = append(s.paths.Directories, s.workspace.ListCodeDirectories(day.Date)...)
	for _, c := range day.Cases {
		if selection.Input != nil {
			path, _ := filepath.Abs(c.Path)
			s.paths.Files = append(s.paths.Files, path)
		} else if c.Path != "" {
			s.paths.Files = append(s.paths.Files, s.workspace.Path(c.Path))
		}
	}
}

// A follower finds the day that is being edited. It compares each day's code and cases with the
// previous scan, because an edit may have any modification time.
type follower struct {
	date          puzzle.Date
	modKeys       map[puzzle.Date]string // nil before the first scan
	needsFullScan bool                   // events arrived while aoc.yaml could not be read
	inputs        string                 // the inputs directory that modKeys is for

	// Listing the directories of every day takes longer than the rest of a scan.
	paths       filewatcher.Paths
	pathsDates  []puzzle.Date
	pathsConfig *config.File
}

// selectEditedDay switches to the day that was saved last, if any was saved since the previous call.
func (f *follower) selectEditedDay(ws *workspace.Workspace, all []puzzle.Date, batch filewatcher.Batch) {
	if f.inputs != ws.InputsDirectory {
		// A new inputs directory changes the files of every day, but does not count as an edit.
		f.inputs = ws.InputsDirectory
		for date := range f.modKeys {
			f.modKeys[date] = readModKey(ws, date)
		}
	}
	checkAll, hasEvent := batch.Incomplete || f.needsFullScan, map[puzzle.Date]bool{}
	for _, path := range batch.Paths {
		date := ws.FindDate(path)
		hasEvent[date] = true
		checkAll = checkAll || date.Year == 0 && (workspace.IsCodeOrCaseFile(path) || store.IsDirectory(path))
	}
	if f.needsFullScan = false; f.modKeys == nil {
		f.modKeys = map[puzzle.Date]string{}
	}
	var edited []puzzle.Date
	for _, date := range all {
		if before, known := f.modKeys[date]; !known || checkAll || hasEvent[date] || hasEvent[puzzle.Date{Year: date.Year}] {
			if f.modKeys[date] = readModKey(ws, date); f.modKeys[date] != before {
				edited = append(edited, date)
			}
		}
	}
	if last, found := ws.FindLastEdited(edited); found {
		f.date = last
	}
}

// readModKey changes whenever a day's code or one of its cases is written. Tests do not count.
func readModKey(ws *workspace.Workspace, date puzzle.Date) string {
	var files, keys []string
	for _, name := range ws.ListCodePaths(date) {
		files = append(files, slices.DeleteFunc(listTree(ws.Path(name)).Files, func(path string) bool {
			return filepath.Ext(path) != ".go" || strings.HasSuffix(path, "_test.go")
		})...)
	}
	for _, name := range ws.Cases.ListDirectories(date) {
		files = append(files, slices.DeleteFunc(listTree(ws.Path(name)).Files, func(path string) bool { return !workspace.IsCodeOrCaseFile(path) })...)
	}
	for _, path := range append(files, ws.Path(ws.Cases.GetPath(date, workspace.DefaultInput))) {
		if info, err := os.Stat(path); err == nil {
			keys = append(keys, path, snapshot.GetModKey(path, info))
		}
	}
	return store.ComputeDigest(keys...)
}

// listPaths returns the directories that contain the code and cases of all days.
func (f *follower) listPaths(ws *workspace.Workspace, all []puzzle.Date, batch filewatcher.Batch) filewatcher.Paths {
	if batch.Incomplete || slices.ContainsFunc(batch.Paths, store.IsDirectory) || f.pathsConfig != ws.Config || !slices.Equal(f.pathsDates, all) {
		f.paths, f.pathsDates, f.pathsConfig = filewatcher.Paths{}, all, ws.Config
		for _, date := range all {
			for _, name := range ws.ListCodePaths(date) {
				f.paths.Directories = append(append(f.paths.Directories, filepath.Dir(ws.Path(name))), listTree(ws.Path(name)).Directories...)
			}
			for _, name := range ws.Cases.ListDirectories(date) {
				f.paths.Directories = append(f.paths.Directories, ws.Path(name))
			}
		}
	}
	return f.paths
}

// listTree lists root and everything below it, except for hidden files and editors'
// temporary files. Below root it follows no link to a directory. The root may be a file.
func listTree(root string) (tree filewatcher.Paths) {
	entries, err := os.ReadDir(root)
	if err != nil {
		return filewatcher.Paths{Files: []string{root}}
	}
	tree.Directories = []string{root}
	for _, entry := range entries {
		switch path := filepath.Join(root, entry.Name()); {
		case isEditorTempFile(entry.Name()):
		case entry.IsDir():
			tree.Add(listTree(path))
		default:
			tree.Files = append(tree.Files, path)
		}
	}
	return tree
}

var tempFileSuffixes = strings.Fields("~ # .swp .swo .swx .tmp .bak .orig .crswap ___jb_tmp___ ___jb_old___")

// isEditorTempFile includes 4913, which vim creates to test whether a directory is writable.
func isEditorTempFile(name string) bool {
	return strings.HasPrefix(name, ".") || name == "4913" ||
		slices.ContainsFunc(tempFileSuffixes, func(suffix string) bool { return strings.HasSuffix(name, suffix) })
}
