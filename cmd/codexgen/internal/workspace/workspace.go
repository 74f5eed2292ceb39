// Package workspace finds the chapters and plans that the paths on a command line
// name, and lowers them as one batch.
package workspace

import (
	"cmp"
	"io/fs"
	"maps"
	"slices"

	"github.com/codexgen/codexgen/cmd/codexgen/internal/builtinplan"
	"github.com/codexgen/codexgen/codex"
	"github.com/codexgen/codexgen/demoplan"
	"github.com/codexgen/codexgen/internal/diag"
	"github.com/codexgen/codexgen/internal/ir"
	"github.com/codexgen/codexgen/internal/plan"
	"github.com/codexgen/codexgen/internal/typed"
	"github.com/codexgen/codexgen/lower"
)

// DefaultPlan is the name of the plan that is read from beside the chapters.
const DefaultPlan = "codexgen.toml"

// BuiltinPlan stands in place of a plan's path for the demos of Cobblestone's chapters.
const BuiltinPlan = "cobblestone"

// A Batch is lowered chapters and the demos that they make up.
type Batch struct {
	Source   *typed.Program // what the chapters were lowered from
	Chapters []*ir.Chapter
	Demos    []*plan.Demo
	Warnings diag.List

	Hosts      []*ir.Chapter // those of Chapters that came with the built-in plan, and are in no folder
	Incomplete bool          // something has a fault, and is missing

	loader       Loader
	plans, seeds []string // the paths of the files
	planOf       map[*plan.Demo]string
	hostSources  []*typed.Chapter // what the built-in plan's chapters were lowered from
}

// A Loader reads batches. The zero Loader is ready to use.
type Loader struct {
	codex.Dialect

	// PerFolder lets two folders use the same name for a chapter or demo, as they
	// may when each is a package of its own. It does not hold with a named plan.
	PerFolder bool

	// Partial has a chapter list as omitted the entries that cannot be translated.
	// A demo may then name one, and [Batch.Select] gives no such demo.
	Partial bool

	fsys fs.FS // nil for the disk
}

// Load is [Loader.Load] with the zero Loader.
func Load(patterns []string, planPath string) (*Batch, error) {
	return Loader{}.Load(patterns, planPath)
}

// Load reads the chapters that the patterns name, with the plan at planPath or,
// if that is empty, the [DefaultPlan] of each of their folders. Each stage goes on
// with what the one before could read, so the error lists the faults of them all.
// Even then the Batch is not nil: it holds what has no fault, so that the emitters can report theirs too.
func (l Loader) Load(patterns []string, planPath string) (*Batch, error) {
	l.PerFolder = l.PerFolder && planPath == ""
	var faults diag.List
	paths := expand(patterns, &faults)
	batch := l.lowerAll(paths, &faults)

	switch {
	case planPath == "":
		l.addPlans(batch, plansBeside(paths), batch.leavesOut, &faults)
	case planPath == BuiltinPlan:
		faults.Add(batch.addBuiltin())
	case isFile(planPath):
		l.addPlans(batch, []string{planPath}, func(string, string) bool { return false }, &faults)
	default:
		faults.Errorf(diag.Pos{}, "%s: there is no such plan", planPath).Suggest("name a TOML file, or %s for the built-in plan", BuiltinPlan)
	}
	return batch, batch.settle(faults)
}

// LoadChapters is [Loader.LoadChapters] with the zero Loader.
func LoadChapters(patterns []string) (*Batch, error) { return Loader{}.LoadChapters(patterns) }

// LoadChapters is like [Loader.Load], but reads no plan.
func (l Loader) LoadChapters(patterns []string) (*Batch, error) {
	var faults diag.List
	batch := l.lowerAll(expand(patterns, &faults), &faults)
	return batch, batch.settle(faults)
}

// LoadFS is like [Loader.Load], but reads just these chapters and plans, and reads them from fsys.
func (l Loader) LoadFS(fsys fs.FS, chapters, plans []string) (*Batch, error) {
	l.fsys = fsys
	var faults diag.List
	batch := l.lowerAll(chapters, &faults)
	if slices.Contains(plans, BuiltinPlan) {
		faults.Add(batch.addBuiltin())
	} else {
		l.addPlans(batch, plans, batch.leavesOut, &faults)
	}
	return batch, batch.settle(faults)
}

// Reload reads a batch as b was read, but from just these chapters and these demos, which are
// listed by the path of their plan. A demo is left out if its plan or its chapters do not give it.
func (b *Batch) Reload(chapters []string, demos map[string][]string) (*Batch, error) {
	var faults diag.List
	l := Loader{Dialect: b.loader.Dialect, Partial: b.loader.Partial}
	batch := l.lowerAll(chapters, &faults)
	for _, path := range slices.Sorted(maps.Keys(demos)) {
		if path == BuiltinPlan {
			faults.Add(batch.addBuiltin())
		} else {
			l.addPlans(batch, []string{path}, func(string, string) bool { return true }, &faults)
		}
	}
	batch.Demos = slices.DeleteFunc(batch.Demos, func(d *plan.Demo) bool { return !slices.Contains(demos[batch.PlanOf(d)], d.Name) })
	used := builtinplan.UsedBy(batch.Demos, batch.Hosts)
	batch.Chapters = slices.DeleteFunc(batch.Chapters, func(c *ir.Chapter) bool { return slices.Contains(batch.Hosts, c) && !slices.Contains(used, c) })
	return batch, batch.settle(faults)
}

// Widened reads the batch's chapters again, with 64 bits. Their positions are in files of their own.
func (b *Batch) Widened() (*codex.Program, error) {
	var paths []string
	for _, chapter := range b.Source.Chapters {
		paths = append(paths, chapter.Pos.File.Path)
	}
	l := b.loader
	l.Wide = true
	return l.check(paths)
}

// settle returns the faults, or keeps them as the batch's warnings if that is all they are.
func (b *Batch) settle(faults diag.List) error {
	err := faults.Err()
	if b.Incomplete = err != nil; err == nil {
		b.Warnings = faults.Sorted()
	}
	return err
}

// A claim is a name, and the folder in which it must be unique, or "" for the whole batch.
type claim struct{ name, folder string }

func (l Loader) claim(name string, pos diag.Pos) claim {
	if l.PerFolder {
		return claim{name, RealFolder(pos.File.Path)}
	}
	return claim{name: name}
}

func (l Loader) check(paths []string) (*codex.Program, error) {
	if l.fsys != nil {
		return l.Dialect.LoadFS(l.fsys, paths...)
	}
	return l.Dialect.Load(paths...)
}

func (l Loader) lower(checked *codex.Program) (*lower.Program, error) {
	if l.Partial {
		return lower.Partial(checked)
	}
	return lower.Lower(checked)
}

// Lower lowers another form of the batch's source, as the batch was.
func (b *Batch) Lower(source *codex.Program) (*lower.Program, error) { return b.loader.lower(source) }

// IsPartial reports whether the batch was read with [Loader.Partial].
func (b *Batch) IsPartial() bool { return b.loader.Partial }

// lowerAll lowers together the chapters whose titles must differ.
func (l Loader) lowerAll(paths []string, faults *diag.List) *Batch {
	checked, err := l.check(paths)
	faults.Add(err)
	groups := map[string][]*typed.Chapter{}
	for _, chapter := range checked.Chapters {
		*faults = append(*faults, chapter.Warnings...)
		folder := l.claim(chapter.Title, chapter.Pos).folder
		groups[folder] = append(groups[folder], chapter)
	}
	batch, part := &Batch{Source: (*typed.Program)(checked), loader: l, planOf: map[*plan.Demo]string{}}, *checked
	for _, folder := range slices.Sorted(maps.Keys(groups)) {
		part.Chapters = groups[folder]
		program, err := l.lower(&part)
		faults.Add(err)
		batch.Chapters = append(batch.Chapters, program.Chapters...)
	}
	slices.SortStableFunc(batch.Chapters, func(a, b *ir.Chapter) int { return cmp.Compare(a.Name, b.Name) })
	return batch
}

// ForEmitters returns the batch as the emitters take it.
func (b *Batch) ForEmitters() (*lower.Program, *demoplan.Plan) {
	return &lower.Program{Chapters: b.Chapters}, &demoplan.Plan{Demos: b.Demos}
}
