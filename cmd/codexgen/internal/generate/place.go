package generate

import (
	"maps"
	"slices"
	"strings"

	"github.com/codexgen/codexgen/cmd/codexgen/internal/output"
	"github.com/codexgen/codexgen/cmd/codexgen/internal/workspace"
	"github.com/codexgen/codexgen/emitgo"
	"github.com/codexgen/codexgen/internal/diag"
	"github.com/codexgen/codexgen/internal/plan"
	"github.com/codexgen/codexgen/internal/typed"
)

// A maker is a chapter or demo that is being generated. It is known just which files
// it gives: a chapter may have lost its last entry, or a demo a seed.
type maker struct {
	pos   diag.Pos
	entry output.Entry // for each of its files, but for the name
}

func (m maker) entryFor(name string) output.Entry {
	m.entry.Name = name
	return m.entry
}

// makers returns those of the folder. The support files have none.
func (f *folder) makers() map[output.Owner]maker {
	makers := map[output.Owner]maker{}
	add := func(kind, name string, pos diag.Pos, isBuiltin bool, e output.Entry) {
		e.Owner, e.Source = output.Owner{Kind: kind, Name: name}, builtIn
		if !isBuiltin {
			e.Source = f.source(e.Owner, pos.File.Path)
		}
		makers[e.Owner] = maker{pos, e}
	}
	for _, chapter := range f.sources {
		add(output.Chapter, chapter.Title, chapter.Pos, false, output.Entry{Shared: f.shared(chapter)})
	}
	for _, host := range f.hosts() {
		add(output.Chapter, host.Name, host.Pos, true, output.Entry{})
	}
	for _, demo := range f.demos {
		add(output.Demo, demo.Name, demo.Pos, f.batch.PlanOf(demo) == workspace.BuiltinPlan, output.Entry{Chapters: titlesOf(demo)})
	}
	return makers
}

// shared returns the sources of the chapters in other folders that a chapter uses.
func (f *folder) shared(chapter *typed.Chapter) (sources []string) {
	for _, file := range workspace.WithUsed(chapter)[1:] {
		if workspace.RealFolder(file.Path) != workspace.RealFolder(chapter.Pos.File.Path) {
			sources = append(sources, f.vantage.usedSource(file.Path, chapter.Pos.File.Path))
		}
	}
	slices.Sort(sources)
	return sources
}

// source keeps to the record's name for a file that has several.
func (f *folder) source(owner output.Owner, path string) string {
	source := f.vantage.source(path)
	for _, e := range f.disk.Record.Entries {
		if e.Owner != owner {
			continue
		}
		if recorded, known := f.vantage.path(e.Source); known && sameFile(recorded, path) || endAlike(e.Source, source) {
			return e.Source
		}
	}
	return source
}

func titlesOf(demo *plan.Demo) []string {
	var titles []string
	for _, pass := range demo.Passes {
		titles = append(titles, pass.Entry.Chapter.Name)
	}
	slices.Sort(titles)
	return slices.Compact(titles)
}

// place adds the emitted files and their record to the set, unless that would destroy
// someone's work, and marks what is left over from earlier runs.
func (f *folder) place(emitted map[string][]byte, files *output.Set, faults *diag.List) {
	var (
		placed          []string
		written         []output.Entry
		makers, owners  = f.makers(), output.Owners(emitted)
		alreadyRefusing = map[output.Owner]bool{}
	)
	for _, name := range slices.Sorted(maps.Keys(emitted)) {
		m, path := makers[owners[name]], f.path(name)
		if !f.wants(m.entryFor(name)) {
			continue
		}
		if rival, ok := f.rival(m.entryFor(name)); ok && !alreadyRefusing[m.entry.Owner] {
			alreadyRefusing[m.entry.Owner] = true
			faults.Add(f.refuse(m, rival))
		}
		ours, err := f.disk.Admit(name, emitted[name])
		faults.Add(err)
		if placed = append(placed, name); ours && !f.inputs.Has(path) {
			written = append(written, m.entryFor(name))
		}
	}
	s := sieve{folder: f, makers: makers, written: written}
	s.sift(f.earlier(emitted, makers))
	f.warnOfUnrefreshed(s.kept)
	var removed []string
	for _, e := range s.leftovers {
		if !slices.ContainsFunc(s.kept, func(other output.Entry) bool { return other.Name == e.Name }) {
			files.Remove(f.dir, e.Name)
			removed = append(removed, e.Name)
		}
	}
	replaced := slices.Concat(placed, removed)
	f.warnOfStranded(emitted, replaced)
	f.trimSupport(emitted, replaced)
	for _, name := range placed {
		faults.Add(files.Add(f.path(name), emitted[name]))
	}
	faults.Add(files.AddRecord(f.disk.Record, slices.Concat(s.kept, written)))
}

// trimSupport leaves the support code that is used by the emitted files, or by any in the folder but those
// that are replaced or removed. The result is then the same whichever of the chapters a run is given.
func (f *folder) trimSupport(emitted map[string][]byte, replaced []string) {
	var others [][]byte
	for name, text := range f.disk.Code {
		if !slices.Contains(replaced, name) {
			others = append(others, text)
		}
	}
	emitgo.TrimSupport(emitted, others)
}

// rival returns the entry of something else that still exists, and whose file e would replace.
func (f *folder) rival(e output.Entry) (rival output.Entry, found bool) {
	for _, other := range f.disk.Record.Entries {
		switch {
		case !strings.EqualFold(other.Name, e.Name) || isSupport(other):
		case other.Owner == e.Owner && other.Source == e.Source:
			return other, false
		case f.fate(other) == present, isFaraway(other.Source) && isFaraway(e.Source) && other.Source != e.Source:
			rival, found = other, true
		}
	}
	return rival, found
}

func (f *folder) refuse(m maker, rival output.Entry) error {
	return diag.Errorf(m.pos, "%s would replace %s, which was written for %s from %s",
		m.entry.Owner, f.path(rival.Name), rival.Owner, f.vantage.describe(rival.Source)).
		Suggest("rename one, write to another folder with -o, or delete the other's lines from %s", f.disk.Record.Path)
}

// earlier returns an entry for each file of ours that this run does not write.
func (f *folder) earlier(emitted map[string][]byte, makers map[output.Owner]maker) []output.Entry {
	entries := slices.Clone(f.disk.Record.Entries)
	for name, owner := range f.disk.Signed {
		m, isMade := makers[owner]
		if e := m.entryFor(name); (isMade || owner == output.Owner{}) && !f.disk.Record.Lists(name) && isOutputName(name, owner) && f.wants(e) {
			entries = append(entries, e)
		}
	}
	return slices.DeleteFunc(entries, func(e output.Entry) bool {
		_, isEmitted := emitted[e.Name]
		return isEmitted && f.wants(e) || f.inputs.Has(f.path(e.Name))
	})
}
