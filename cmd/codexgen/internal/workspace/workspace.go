// Package workspace finds the chapters and plans that the paths on a command line
// name, and lowers them as one batch.
package workspace

import (
	"slices"

	"github.com/codexgen/codexgen/codex"
	"github.com/codexgen/codexgen/demoplan"
	"github.com/codexgen/codexgen/internal/diag"
	"github.com/codexgen/codexgen/internal/ir"
	"github.com/codexgen/codexgen/internal/plan"
	"github.com/codexgen/codexgen/internal/sealed"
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

	PlanPath string        // as it was named, if it was
	Hosts    []*ir.Chapter // those of Chapters that came with the built-in plan, and are in no folder

	hostSources []*typed.Chapter // what the built-in plan's chapters were lowered from
}

// A Loader reads batches. The zero Loader is ready to use.
type Loader struct {
	codex.Dialect

	// PerFolder lets two folders use the same name for a chapter or demo, as they
	// may when each is a package of its own. It does not hold with a named plan.
	PerFolder bool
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
	batch.PlanPath = planPath

	switch {
	case planPath == "":
		l.addPlans(batch, plansBeside(paths), &faults)
	case planPath == BuiltinPlan:
		faults.Add(batch.addBuiltin())
	case isFile(planPath):
		l.addPlans(batch, []string{planPath}, &faults)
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

// settle returns the faults, or keeps them as the batch's warnings if that is all they are.
func (b *Batch) settle(faults diag.List) error {
	err := faults.Err()
	if err == nil {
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

func (l Loader) lowerAll(paths []string, faults *diag.List) *Batch {
	checked, err := l.Dialect.Load(paths...)
	faults.Add(err)
	source, first := sealed.Open(checked), map[claim]diag.Pos{}
	for _, chapter := range source.Chapters {
		*faults = append(*faults, chapter.Warnings...)
		title := l.claim(chapter.Title, chapter.Pos)
		if other, taken := first[title]; taken {
			faults.Errorf(chapter.Pos, "two chapters are named %s", chapter.Title).
				Suggest("rename one, or convert them in separate commands").
				Note(other, "the other is here")
		} else {
			first[title] = chapter.Pos
		}
	}
	program, err := lower.Lower(checked)
	faults.Add(err)
	// A namesake has its fault, and would only add more of the same.
	isNamesake := func(c *ir.Chapter) bool { return first[l.claim(c.Name, c.Pos)] != c.Pos }
	return &Batch{Source: source, Chapters: slices.DeleteFunc(sealed.Open(program).Chapters, isNamesake)}
}

// Sealed returns the batch as the emitters take it.
func (b *Batch) Sealed() (*lower.Program, *demoplan.Plan) {
	return sealChapters(b.Chapters), &demoplan.Plan{Box: sealed.Seal(&plan.Plan{Demos: b.Demos})}
}

func sealChapters(chapters []*ir.Chapter) *lower.Program {
	return &lower.Program{Box: sealed.Seal(&ir.Program{Chapters: chapters})}
}
