// Package generate runs the emitters on a batch, and decides where each file goes
// and which files of earlier runs are left over.
package generate

import (
	"cmp"
	"maps"
	"path/filepath"
	"slices"

	"github.com/codexgen/codexgen/cmd/codexgen/internal/builtinplan"
	"github.com/codexgen/codexgen/cmd/codexgen/internal/output"
	"github.com/codexgen/codexgen/cmd/codexgen/internal/workspace"
	"github.com/codexgen/codexgen/emitgo"
	"github.com/codexgen/codexgen/emitwgsl"
	"github.com/codexgen/codexgen/internal/diag"
	"github.com/codexgen/codexgen/internal/ir"
	"github.com/codexgen/codexgen/internal/plan"
	"github.com/codexgen/codexgen/internal/typed"
)

// A Target says what to generate, and where.
type Target struct {
	Dir     string // if empty, each chapter's own folder
	Package string // if empty, that of the folder

	Go, Assembly, WGSL, SJON bool

	Warn func(error) // if not nil, it is told why a file is left out
}

// Files returns the files that the batch gives, and those that are left over. It writes nothing.
func Files(b *workspace.Batch, target Target) (*output.Set, error) {
	var (
		files  output.Set
		faults diag.List
	)
	for _, f := range folders(b, target.Dir, &faults) {
		emitted := map[string][]byte{}
		add := func(more map[string][]byte, err error) {
			faults.Add(err)
			maps.Copy(emitted, more)
		}
		if target.Go {
			add(f.emitGo(target))
		}
		if target.WGSL || target.SJON {
			add(f.emitShaders(target))
		}
		f.place(emitted, target, &files, &faults)
	}
	return &files, faults.Err()
}

// A folder is the part of a batch that is written to one place, as one Go package.
type folder struct {
	workspace.Batch
	dir string
}

func folders(b *workspace.Batch, dir string, faults *diag.List) []*folder {
	if dir != "" {
		return []*folder{{*b, dir}}
	}
	var folders []*folder
	byDir, home := map[string]*folder{}, map[*ir.Chapter]*folder{}
	for _, source := range b.Source.Chapters { // with entries or not, since a folder may hold only leftovers
		path := source.Pos.File.Path
		f := byDir[workspace.RealFolder(path)]
		if f == nil {
			f = &folder{workspace.Batch{Source: &typed.Program{}, PlanPath: b.PlanPath}, filepath.Dir(path)}
			folders, byDir[workspace.RealFolder(path)] = append(folders, f), f
		}
		f.Source.Chapters = append(f.Source.Chapters, source)
	}
	for _, chapter := range b.Chapters {
		if !slices.Contains(b.Hosts, chapter) {
			f := byDir[workspace.RealFolder(chapter.Pos.File.Path)]
			f.Chapters, home[chapter] = append(f.Chapters, chapter), f
		}
	}
	for _, demo := range b.Demos {
		housed := slices.DeleteFunc(slices.Clone(demo.Passes), func(pass *plan.Pass) bool { return home[pass.Entry.Chapter] == nil })
		f := home[housed[0].Entry.Chapter]
		stray := slices.IndexFunc(housed, func(pass *plan.Pass) bool { return home[pass.Entry.Chapter] != f })
		if stray < 0 {
			f.Demos = append(f.Demos, demo)
			continue
		}
		pass := housed[stray]
		faults.Errorf(pass.Pos, "demo %s has chapters in both %s and %s", demo.Name, f.dir, home[pass.Entry.Chapter].dir).
			Suggest("name one folder for the output with -o")
	}
	for _, f := range folders {
		f.Chapters = append(f.Chapters, builtinplan.UsedBy(f.Demos, b.Hosts)...)
	}
	return folders
}

func (f *folder) emitGo(target Target) (map[string][]byte, error) {
	program, demos := f.ForEmitters()
	return emitgo.Emit(program, demos, emitgo.Options{
		Package: cmp.Or(target.Package, PackageName(f.dir)), NoAssembly: !target.Assembly, Warn: target.Warn,
	})
}

func (f *folder) emitShaders(target Target) (map[string][]byte, error) {
	program, demos := f.ForEmitters()
	files, err := emitwgsl.Emit(program, demos, emitwgsl.Options{NoSJON: !target.SJON, Warn: target.Warn})
	if !target.WGSL {
		maps.DeleteFunc(files, func(name string, _ []byte) bool { return filepath.Ext(name) == ".wgsl" })
	}
	return files, err
}
