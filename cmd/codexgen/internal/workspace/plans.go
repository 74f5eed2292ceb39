package workspace

import (
	"path/filepath"
	"slices"

	"github.com/codexgen/codexgen/cmd/codexgen/internal/builtinplan"
	"github.com/codexgen/codexgen/demoplan"
	"github.com/codexgen/codexgen/internal/diag"
	"github.com/codexgen/codexgen/internal/ir"
	"github.com/codexgen/codexgen/internal/plan"
	"github.com/codexgen/codexgen/internal/typed"
	"github.com/codexgen/codexgen/lower"
)

// plansBeside returns the [DefaultPlan] of each of the chapters' folders that has one.
func plansBeside(chapters []string) []string {
	var plans []string
	seen := map[string]bool{}
	for _, chapter := range chapters {
		path := filepath.Join(filepath.Dir(chapter), DefaultPlan)
		if folder := RealFolder(path); !seen[folder] && isFile(path) {
			seen[folder] = true
			plans = append(plans, path)
		}
	}
	return plans
}

// addPlans adds the demos of the plans at the given paths. It leaves out those that
// need a chapter which the batch lacks, if that is excused for a plan in that folder.
func (l Loader) addPlans(b *Batch, paths []string, excused func(title, dir string) bool, faults *diag.List) {
	// A chapter with a fault is missing from the batch, and perhaps even its title is unknown.
	incomplete := faults.Err() != nil
	first := map[claim]diag.Pos{}
	for _, path := range paths {
		absent := func(title string) bool {
			return incomplete || excused(title, filepath.Dir(path))
		}
		b.plans = append(b.plans, path)
		loaded, err := demoplan.Load(path, b.seenFrom(RealFolder(path)), demoplan.Options{FS: l.fsys, Absent: absent})
		if faults.Add(err); err != nil {
			continue
		}
		*faults = append(*faults, loaded.Warnings...)
		b.seeds = append(b.seeds, loaded.SeedPaths...)
		for _, demo := range loaded.Demos {
			b.planOf[demo] = path
			name := l.claim(demo.Name, demo.Passes[0].Entry.Chapter.Pos)
			if other, taken := first[name]; taken {
				faults.Errorf(demo.Pos, "two plans have a demo named %s", demo.Name).
					Suggest("rename one, or choose a plan with -plan").
					Note(other, "the other is here")
				continue
			}
			first[name], b.Demos = demo.Pos, append(b.Demos, demo)
		}
	}
}

// addBuiltin adds the built-in demos that the batch's chapters make up, and the host chapters that those use.
func (b *Batch) addBuiltin() error {
	builtin, err := builtinplan.Load(b.Chapters)
	if err != nil {
		return err
	}
	for _, demo := range builtin.Demos {
		b.planOf[demo] = BuiltinPlan
	}
	b.Demos, b.Hosts, b.hostSources = append(b.Demos, builtin.Demos...), builtin.Hosts, builtin.Sources
	b.Chapters = append(b.Chapters, b.Hosts...)
	return nil
}

// PlanOf returns the path of the plan that gave a demo, or [BuiltinPlan].
func (b *Batch) PlanOf(demo *plan.Demo) string { return b.planOf[demo] }

// seenFrom returns the chapters that a plan in the folder can name. Of namesakes, that is only its own.
func (b *Batch) seenFrom(folder string) *lower.Program {
	count := map[string]int{}
	for _, chapter := range b.Chapters {
		count[chapter.Name]++
	}
	return &lower.Program{Chapters: slices.DeleteFunc(slices.Clone(b.Chapters), func(c *ir.Chapter) bool {
		return count[c.Name] > 1 && RealFolder(c.Pos.File.Path) != folder
	})}
}

// leavesOut reports whether dir has a chapter of that title which is not in the batch.
func (b *Batch) leavesOut(title, dir string) bool {
	if slices.ContainsFunc(b.Source.Chapters, func(c *typed.Chapter) bool { return c.Title == title }) {
		return false
	}
	beside, _ := chaptersIn(dir, false) // what cannot be listed excuses no demo
	return slices.ContainsFunc(beside, func(path string) bool { return TitleOf(path) == title })
}
