// Package workspace takes the paths on a command line through the whole
// pipeline: it finds the chapters and their plan, lowers them as one batch, and
// decides where each generated file goes.
package workspace

import (
	"os"
	"path/filepath"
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

// A Batch is lowered chapters and the demos that they make up.
type Batch struct {
	Source   *typed.Program // what the chapters were lowered from
	Chapters []*ir.Chapter
	Demos    []*plan.Demo
	Warnings diag.List

	planPath    string           // as it was named, if it was
	hosts       []*ir.Chapter    // those of Chapters that came with the built-in plan, and are in no folder
	hostSources []*typed.Chapter // what the built-in plan's chapters were lowered from
}

// A Loader reads chapters in its dialect.
type Loader codex.Dialect

// Load is [Loader.Load] in the default dialect.
func Load(patterns []string, planPath string) (*Batch, error) {
	return Loader{}.Load(patterns, planPath)
}

// Load reads the chapters that the patterns name, with the plan at planPath or,
// if that is empty, the [DefaultPlan] of each of their folders. Each stage goes on
// with what the one before could read, so the error lists the faults of them all.
// Even then the Batch is not nil: it holds what has no fault, so that the emitters can report theirs too.
func (l Loader) Load(patterns []string, planPath string) (*Batch, error) {
	var faults diag.List
	paths := expand(patterns, &faults)
	batch := l.lowerAll(paths, &faults)
	batch.planPath = planPath
	program, _ := batch.Sealed()

	plans := []string{planPath}
	if planPath == "" {
		plans = plansBeside(paths)
	} else if planPath == BuiltinPlan {
		plans = nil
		faults.Add(batch.addBuiltin())
	} else if !exists(planPath) {
		plans = nil
		faults.Errorf(diag.Pos{}, "%s: there is no such plan", planPath).Suggest("name a TOML file, or %s for the built-in plan", BuiltinPlan)
	}
	// A chapter with a fault is missing from the program, and perhaps even its title is unknown.
	incomplete := faults.Err() != nil
	for _, path := range plans {
		absent := func(title string) bool {
			return incomplete || planPath == "" && isLeftOut(title, filepath.Dir(path), paths)
		}
		demos, err := demoplan.Load(path, program, demoplan.Options{Absent: absent})
		if faults.Add(err); err == nil {
			batch.addDemos(sealed.Open(demos).Demos, &faults)
		}
	}
	if err := faults.Err(); err != nil {
		return batch, err
	}
	batch.Warnings = faults.Sorted()
	return batch, nil
}

// LoadChapters is [Loader.LoadChapters] in the default dialect.
func LoadChapters(patterns []string) (*Batch, error) { return Loader{}.LoadChapters(patterns) }

// LoadChapters is like [Loader.Load], but reads no plan.
func (l Loader) LoadChapters(patterns []string) (*Batch, error) {
	var faults diag.List
	batch := l.lowerAll(expand(patterns, &faults), &faults)
	if err := faults.Err(); err != nil {
		return nil, err
	}
	batch.Warnings = faults.Sorted()
	return batch, nil
}

func (l Loader) lowerAll(paths []string, faults *diag.List) *Batch {
	checked, err := codex.Dialect(l).Load(paths...)
	faults.Add(err)
	source, first := sealed.Open(checked), map[string]*typed.Chapter{}
	for _, chapter := range source.Chapters {
		*faults = append(*faults, chapter.Warnings...)
		if other := first[chapter.Title]; other != nil {
			faults.Errorf(chapter.Pos, "two chapters are named %s", chapter.Title).
				Suggest("rename one, or convert them in separate commands").
				Note(other.Pos, "the other is here")
		} else {
			first[chapter.Title] = chapter
		}
	}
	program, err := lower.Lower(checked)
	faults.Add(err)
	// A namesake has its fault, and would only add more of the same.
	isNamesake := func(c *ir.Chapter) bool { return first[c.Name].Pos != c.Pos }
	return &Batch{Source: source, Chapters: slices.DeleteFunc(sealed.Open(program).Chapters, isNamesake)}
}

func plansBeside(chapters []string) []string {
	var plans []string
	seen := map[string]bool{}
	for _, chapter := range chapters {
		path := filepath.Join(filepath.Dir(chapter), DefaultPlan)
		if key := absolute(path); !seen[key] && exists(path) {
			seen[key] = true
			plans = append(plans, path)
		}
	}
	return plans
}

// isLeftOut reports whether the chapter of that title has a file in dir that was not asked for.
func isLeftOut(title, dir string, asked []string) bool {
	beside, _ := chaptersIn(dir, false) // what cannot be listed excuses no demo
	return slices.ContainsFunc(beside, func(path string) bool {
		return !slices.ContainsFunc(asked, func(other string) bool { return absolute(other) == absolute(path) }) &&
			titleOf(os.DirFS(dir), filepath.Base(path)) == title
	})
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// addDemos adds the demos of one plan, which may not share a name with those of another.
func (b *Batch) addDemos(demos []*plan.Demo, faults *diag.List) {
	earlier := b.Demos
	for _, demo := range demos {
		if i := slices.IndexFunc(earlier, func(d *plan.Demo) bool { return d.Name == demo.Name }); i >= 0 {
			faults.Errorf(demo.Pos, "two plans have a demo named %s", demo.Name).
				Suggest("rename one, or choose a plan with -plan").
				Note(earlier[i].Pos, "the other is here")
		}
		b.Demos = append(b.Demos, demo)
	}
}

// Sealed returns the batch as the emitters take it.
func (b *Batch) Sealed() (*lower.Program, *demoplan.Plan) {
	return &lower.Program{Box: sealed.Seal(&ir.Program{Chapters: b.Chapters})},
		&demoplan.Plan{Box: sealed.Seal(&plan.Plan{Demos: b.Demos})}
}
