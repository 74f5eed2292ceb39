package generate

import (
	"maps"
	"slices"

	"github.com/codexgen/codexgen/cmd/codexgen/internal/output"
	"github.com/codexgen/codexgen/cmd/codexgen/internal/workspace"
	"github.com/codexgen/codexgen/internal/diag"
	"github.com/codexgen/codexgen/internal/plan"
)

// addDependents widens the folder to the demos of earlier runs that run one of its
// chapters, and to their other chapters. A demo's files hold the code of them all.
func (f *folder) addDependents() {
	var (
		makers   = f.makers()
		chapters = map[string]string{}   // paths by title
		demos    = map[string][]string{} // names by the path of their plan
		wanted   []output.Entry
	)
	for _, chapter := range f.sources {
		chapters[chapter.Title] = chapter.Pos.File.Path
	}
	for _, demo := range f.demos {
		demos[f.batch.PlanOf(demo)] = append(demos[f.batch.PlanOf(demo)], demo.Name)
	}
	for e, found := f.nextDependent(makers, chapters, wanted); found; e, found = f.nextDependent(makers, chapters, wanted) {
		wanted = append(wanted, e)
		if path, known := f.planPath(e); known {
			demos[path] = append(demos[path], e.Owner.Name)
			f.addChapters(e.Chapters, chapters)
		}
	}
	if len(wanted) == 0 {
		return
	}
	wider, err := f.batch.Reload(slices.Sorted(maps.Values(chapters)), demos)
	if err == nil {
		f.batch, f.sources, f.chapters, f.demos, f.named = wider, wider.Source.Chapters, wider.Chapters, wider.Demos, makers
		f.inputs = slices.Concat(f.inputs, output.NewInputs(wider.Seeds()))
	}
	for _, e := range wanted {
		if !slices.ContainsFunc(f.demos, func(demo *plan.Demo) bool { return demo.Name == e.Owner.Name }) {
			f.unrefreshed = append(f.unrefreshed, e)
		}
	}
}

// nextDependent returns a recorded demo that is neither being made nor found already, and runs one of the chapters.
func (f *folder) nextDependent(makers map[output.Owner]maker, chapters map[string]string, found []output.Entry) (output.Entry, bool) {
	for _, e := range f.disk.Record.Entries {
		_, isMade := makers[e.Owner]
		if isDemo(e) && !isMade && kindOf(e.Name).wanted(f.target) &&
			!slices.ContainsFunc(found, func(other output.Entry) bool { return other.Owner == e.Owner }) &&
			slices.ContainsFunc(e.Chapters, func(title string) bool { return chapters[title] != "" }) && f.fate(e) != gone {
			return e, true
		}
	}
	return output.Entry{}, false
}

func (f *folder) planPath(demo output.Entry) (string, bool) {
	if demo.Source == builtIn {
		return workspace.BuiltinPlan, true
	}
	path, _ := f.vantage.path(demo.Source)
	return path, f.fate(demo) == present
}

// addChapters adds the paths of those chapters that are still where the record has them.
func (f *folder) addChapters(titles []string, paths map[string]string) {
	for _, e := range f.disk.Record.Entries {
		if isChapter(e) && slices.Contains(titles, e.Owner.Name) && paths[e.Owner.Name] == "" && f.fate(e) == present {
			paths[e.Owner.Name], _ = f.vantage.path(e.Source)
		}
	}
}

// wants reports whether the run covers a file. A dependent has only the kinds that it had.
func (f *folder) wants(e output.Entry) bool {
	k := kindOf(e.Name)
	if _, isNamed := f.named[e.Owner]; f.named == nil || isNamed || isSupport(e) || !k.wanted(f.target) {
		return k.wanted(f.target)
	}
	return slices.ContainsFunc(f.disk.Record.Entries, func(had output.Entry) bool { return had.Owner == e.Owner && kindOf(had.Name) == k })
}

// warnOfUnrefreshed names each dependent that stays as it was.
func (f *folder) warnOfUnrefreshed(kept []output.Entry) {
	for _, e := range f.unrefreshed {
		if slices.ContainsFunc(kept, func(other output.Entry) bool { return other.Name == e.Name }) {
			f.target.Warn(new(diag.List).
				Warnf(diag.Pos{}, "%s may be out of date in %s: its plan or one of its chapters is missing, or has a fault", e.Owner, f.dir).
				Suggest("run the command that wrote it from %s", f.vantage.describe(e.Source)))
		}
	}
}
