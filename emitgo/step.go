package emitgo

import (
	"fmt"
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/codexgen/codexgen/internal/ir"
	"github.com/codexgen/codexgen/internal/plan"
)

// step declares the method that computes a frame. Buffers are swapped as the
// next frame starts, so that between steps each holds what its passes wrote.
func (d *demo) step() jen.Code {
	doc := "computes the frame d.Frame and moves on to the next.\nIf it fails, the buffers may hold part of that frame"
	if d.mayTear() {
		doc += ".\nIf that part has replaced words which the frame is made from, every later step fails."
	} else {
		doc += ", and the next step does it again."
	}
	return d.method("Step", doc).Params(contextParam()).Error().BlockFunc(func(body *jen.Group) {
		started, swapDue := jen.Id("d").Dot("started"), jen.Id("d").Dot("swapDue")
		if d.mayTear() {
			message := fmt.Sprintf("%s: an earlier step failed when it had overwritten part of the demo's state; start again with %s", d.typeName(), d.constructorName())
			body.If(jen.Id("d").Dot("torn")).Block(jen.Return(jen.Qual("errors", "New").Call(jen.Lit(message))))
		}
		if d.hasOnce() {
			body.If(jen.Op("!").Add(started)).BlockFunc(func(once *jen.Group) {
				d.runPasses(once, true)
				once.Add(started).Op("=").True()
			})
		}
		if len(d.Swaps) > 0 {
			body.If(swapDue).BlockFunc(func(swaps *jen.Group) {
				for _, pair := range d.Swaps {
					a, b := d.buffer(pair[0]), d.buffer(pair[1])
					swaps.List(a, b).Op("=").List(b, a)
				}
				swaps.Add(swapDue).Op("=").False()
			})
		}
		d.runPasses(body, false)
		if len(d.Swaps) > 0 {
			body.Add(swapDue).Op("=").True()
		}
		body.Id("d").Dot("Frame").Op("++")
		body.Return(jen.Nil())
	})
}

// runPasses dispatches either the passes that run once or the others.
func (d *demo) runPasses(body *jen.Group, once bool) {
	torn, tearing := jen.Id("d").Dot("torn"), d.firstToTear(once)
	for i, p := range d.passes {
		if i == tearing {
			body.Add(orFail(jen.Id("ctx").Dot("Err").Call()))
			body.Add(torn).Op("=").True()
		}
		if p.Once == once {
			args := jen.Id(p.entry.argsName()).Add(composite(d.arguments(p)...))
			body.Add(orFail(jen.Id(p.entry.qualified()).Call(jen.Id("ctx"), p.size(p.Threads), args)))
		}
	}
	if tearing >= 0 {
		body.Add(torn).Op("=").False()
	}
}

// firstToTear returns the first of the passes that run once, or of the others, which stores in a
// buffer that it or one before it loads, or else -1. Until that one starts, they can all be run again.
func (d *demo) firstToTear(once bool) int {
	loaded := map[*plan.Buffer]bool{}
	return slices.IndexFunc(d.passes, func(p pass) (tears bool) {
		for i, b := range p.Entry.Buffers {
			if given := p.Buffers[i]; p.Once == once {
				loaded[given] = loaded[given] || b.Loaded
				tears = tears || b.Stored && loaded[given]
			}
		}
		return tears
	})
}

func (d *demo) mayTear() bool { return d.firstToTear(true) >= 0 || d.firstToTear(false) >= 0 }

// arguments spells the fields of a pass's arguments.
func (d *demo) arguments(p pass) []jen.Code {
	var fields []jen.Code
	set := func(field string, value jen.Code) { fields = append(fields, jen.Id(field).Op(":").Add(value)) }
	for i, b := range p.Entry.Buffers {
		words := d.buffer(p.Buffers[i])
		if b.Floats {
			words = jen.Id("cxFloats").Call(words)
		} else if b.Element() != ir.I32 {
			words = jen.Id("cxPairs").Types(jen.Id(goTypes[b.Element()])).Call(words)
		}
		set(p.entry.fields[ir.Param{Buffer: b}], words)
	}
	for i, v := range p.Entry.Uniforms() {
		if field := p.entry.fields[ir.Param{Uniform: v}]; p.Uniforms[i].Frame {
			set(field, d.frame(v.Type))
		} else {
			set(field, p.uniform(field))
		}
	}
	if p.entry.grouped() {
		set(workgroupField, p.size(p.Workgroup))
	}
	if p.Shared > 0 {
		set(p.entry.sharedField, jen.Lit(p.Shared))
	}
	return fields
}

// size spells a number of threads as the pass's entry takes it.
func (p pass) size(n [3]int) jen.Code {
	if p.Entry.Axes {
		return axes(jen.Lit(n[0]), jen.Lit(n[1]), jen.Lit(n[2]))
	}
	return jen.Lit(n[0])
}

// frame spells [plan.Demo.FrameUniform] as a value of type t.
func (d *demo) frame(t ir.Type) jen.Code {
	count := jen.Id("d").Dot("Frame")
	if d.Period > 0 {
		count.Op("%").Lit(int(d.Period))
	}
	frame := jen.Int32().Call(count)
	if d.First != 0 {
		frame = jen.Lit(int(d.First)).Op("+").Add(frame)
	}
	if t != ir.I32 {
		return jen.Id(goTypes[t]).Call(frame)
	}
	return frame
}
