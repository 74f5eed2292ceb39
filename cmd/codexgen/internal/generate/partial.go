package generate

import (
	"slices"

	"github.com/codexgen/codexgen/demoplan"
	"github.com/codexgen/codexgen/emitgo"
	"github.com/codexgen/codexgen/emitwgsl"
	"github.com/codexgen/codexgen/internal/diag"
	"github.com/codexgen/codexgen/internal/ir"
	"github.com/codexgen/codexgen/internal/plan"
	"github.com/codexgen/codexgen/lower"
)

// A language is what some emitters write. It may refuse an entry that the other takes.
type language struct {
	name  string
	check func(*lower.Program) error
}

var (
	inGo   = language{"Go", func(p *lower.Program) error { return emitgo.Check(p, nil, emitgo.Options{}) }}
	inWGSL = language{"WGSL", func(p *lower.Program) error { _, err := emitwgsl.Shaders(p); return err }}
)

// A portion is the chapters and demos of a folder, less what a partial run leaves out.
type portion struct {
	chapters []*ir.Chapter
	demos    []*plan.Demo
}

// lowered returns what lowering has not refused, and warns of the rest.
func (f *folder) lowered() portion {
	return portion{f.chapters, f.demos}.without("", f.target.Warn, func(c *ir.Chapter) (*ir.Chapter, []ir.Omission) { return c, c.Omitted })
}

// in returns what a language can hold of p, and warns of the rest. Unless the run
// is partial it returns all, and leaves the faults to the emitters.
func (f *folder) in(l language, p portion) (*lower.Program, *demoplan.Plan) {
	if f.batch.IsPartial() {
		p = p.without(" of the "+l.name, f.target.Warn, func(c *ir.Chapter) (*ir.Chapter, []ir.Omission) {
			var omitted []ir.Omission
			for _, e := range c.Entries {
				if why := diag.Refusal(l.check(&lower.Program{Chapters: []*ir.Chapter{c.Only(e)}})); why != nil {
					omitted = append(omitted, ir.Omission{Entry: e, Why: why})
				}
			}
			return c.Without(omitted...), omitted
		})
	}
	return &lower.Program{Chapters: p.chapters}, &demoplan.Plan{Demos: p.demos}
}

// without returns what sift leaves of each chapter, and the demos that run only that.
// The warnings say that the rest is left out, and where.
func (p portion) without(where string, warn func(error), sift func(*ir.Chapter) (*ir.Chapter, []ir.Omission)) (rest portion) {
	omitted := map[*ir.Entry]bool{}
	for _, chapter := range p.chapters {
		kept, omissions := sift(chapter)
		for _, o := range omissions {
			omitted[o.Entry] = true
			warning := *o.Why
			warning.Warning, warning.Message = true, o.Entry.FullName()+" is left out"+where+": "+o.Why.Message
			warn(&warning)
		}
		if len(kept.Entries) > 0 {
			rest.chapters = append(rest.chapters, kept)
		}
	}
	for _, demo := range p.demos {
		if i := slices.IndexFunc(demo.Passes, func(pass *plan.Pass) bool { return omitted[pass.Entry] }); i >= 0 {
			pass := demo.Passes[i]
			warn(new(diag.List).Warnf(pass.Pos, "demo %s is left out%s, since %s is", demo.Name, where, pass.Entry.FullName()))
		} else {
			rest.demos = append(rest.demos, demo)
		}
	}
	return rest
}
