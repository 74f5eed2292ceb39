package emitgo

import (
	"github.com/codexgen/codexgen/demoplan"
	"github.com/codexgen/codexgen/internal/ir"
)

// DemoNames holds what a demo's parts are called in the generated package, for a program that writes code against it.
type DemoNames struct {
	Name        string   // in the plan
	Constructor string   // the function that makes one
	Buffers     []string // the fields of its Buffers, in the plan's order
	Uniforms    []string // the fields of its Uniforms, as Pass.Field, through all passes in order
}

// Demos returns the names that [Emit] gives to each demo of a plan.
func Demos(demos *demoplan.Plan) []DemoNames {
	var all []DemoNames
	entries := map[*ir.Entry]*entry{}
	for _, source := range demos.Demos {
		for _, p := range source.Passes {
			if entries[p.Entry] == nil {
				newChapter(p.Entry.Chapter).list(entries)
			}
		}
		all = append(all, newDemo(source, entries).names())
	}
	return all
}

// list adds the chapter's entries to those by their source.
func (c *chapter) list(entries map[*ir.Entry]*entry) {
	for _, e := range c.entries {
		entries[e.Entry] = e
	}
}

func (d *demo) names() DemoNames {
	names := DemoNames{Name: d.Name, Constructor: d.constructorName()}
	for _, b := range d.Buffers {
		names.Buffers = append(names.Buffers, d.buffers[b])
	}
	for _, p := range d.passes {
		for _, s := range p.settings {
			names.Uniforms = append(names.Uniforms, p.ident+"."+s.field)
		}
	}
	return names
}
