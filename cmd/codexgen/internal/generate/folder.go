package generate

import (
	"path/filepath"
	"slices"

	"github.com/codexgen/codexgen/cmd/codexgen/internal/builtinplan"
	"github.com/codexgen/codexgen/cmd/codexgen/internal/output"
	"github.com/codexgen/codexgen/cmd/codexgen/internal/workspace"
	"github.com/codexgen/codexgen/internal/diag"
	"github.com/codexgen/codexgen/internal/ir"
	"github.com/codexgen/codexgen/internal/plan"
	"github.com/codexgen/codexgen/internal/typed"
)

// A folder is the part of a batch that is written to one place, as one Go package.
type folder struct {
	dir    string
	target Target

	batch    *workspace.Batch // the whole
	sources  []*typed.Chapter // with entries or not, since a folder may hold only leftovers
	chapters []*ir.Chapter
	demos    []*plan.Demo

	disk      *output.Folder
	vantage   vantage
	inputs    output.Inputs
	goPackage func() *goPackage // nil if no Go is wanted

	named       map[output.Owner]maker // what the command named, if dependents have been added to that
	unrefreshed []output.Entry         // the dependents that could not be added
}

func (f *folder) path(name string) string { return filepath.Join(f.dir, name) }

func (f *folder) hosts() []*ir.Chapter { return builtinplan.UsedBy(f.demos, f.batch.Hosts) }

func folders(b *workspace.Batch, target Target, faults *diag.List) []*folder {
	if target.Dir != "" {
		return []*folder{{dir: target.Dir, target: target, batch: b, sources: b.Source.Chapters, chapters: b.Chapters, demos: b.Demos}}
	}
	var folders []*folder
	byDir, home := map[string]*folder{}, map[*ir.Chapter]*folder{}
	for _, source := range b.Source.Chapters {
		path := source.Pos.File.Path
		f := byDir[workspace.RealFolder(path)]
		if f == nil {
			f = &folder{dir: filepath.Dir(path), target: target, batch: b}
			folders, byDir[workspace.RealFolder(path)] = append(folders, f), f
		}
		f.sources = append(f.sources, source)
	}
	for _, chapter := range b.Chapters {
		if !slices.Contains(b.Hosts, chapter) {
			f := byDir[workspace.RealFolder(chapter.Pos.File.Path)]
			f.chapters, home[chapter] = append(f.chapters, chapter), f
		}
	}
	for _, demo := range b.Demos {
		housed := slices.DeleteFunc(slices.Clone(demo.Passes), func(pass *plan.Pass) bool { return home[pass.Entry.Chapter] == nil })
		f := home[housed[0].Entry.Chapter]
		stray := slices.IndexFunc(housed, func(pass *plan.Pass) bool { return home[pass.Entry.Chapter] != f })
		if stray < 0 {
			f.demos = append(f.demos, demo)
			continue
		}
		pass := housed[stray]
		faults.Errorf(pass.Pos, "demo %s has chapters in both %s and %s", demo.Name, f.dir, home[pass.Entry.Chapter].dir).
			Suggest("name one folder for the output with -o")
	}
	for _, f := range folders {
		f.chapters = append(f.chapters, f.hosts()...)
	}
	return folders
}
