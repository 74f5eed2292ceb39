package emitgo

import (
	"encoding/binary"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/dave/jennifer/jen"

	"github.com/codexgen/codexgen/internal/diag"
	"github.com/codexgen/codexgen/internal/ir"
	"github.com/codexgen/codexgen/internal/namer"
	"github.com/codexgen/codexgen/internal/plan"
)

// A demo is a plan.Demo with its names in Go.
type demo struct {
	*plan.Demo
	ident   string
	buffers map[*plan.Buffer]string
	passes  []pass
}

// A pass is a plan.Pass with its names in Go.
type pass struct {
	*plan.Pass
	entry    *entry
	ident    string    // its field among the demo's uniforms
	settings []setting // the uniforms that the plan gives a number
}

type setting struct {
	field string
	value ir.Literal
}

func newDemo(source *plan.Demo, entries map[*ir.Entry]*entry) *demo {
	d := &demo{Demo: source, ident: namer.Pascal(source.Name), buffers: map[*plan.Buffer]string{}}
	bufferNames, passNames := namer.New(), namer.New()
	for _, b := range source.Buffers {
		d.buffers[b] = bufferNames.Name(namer.Pascal(b.Name))
	}
	for _, planned := range source.Passes {
		e := entries[planned.Entry]
		p := pass{Pass: planned, entry: e, ident: passNames.Name(e.ident)}
		for i, v := range e.Uniforms() {
			if u := p.Uniforms[i]; !u.Frame {
				p.settings = append(p.settings, setting{e.fields[ir.Param{Uniform: v}], ir.Literal{Type: v.Type, Value: u.Value}})
			}
		}
		d.passes = append(d.passes, p)
	}
	return d
}

func (d *demo) fileName() string { return strings.ToLower(d.ident) + "_demo_gen.go" }

func (d *demo) typeName() string { return d.ident + "_Demo" }

func (d *demo) constructorName() string { return d.ident + "_NewDemo" }

func (d *demo) seedName(b *plan.Buffer) string {
	return namer.Camel(d.ident) + "_" + d.buffers[b] + "Seed"
}

func (d *demo) buffer(b *plan.Buffer) *jen.Statement {
	return jen.Id("d").Dot("Buffers").Dot(d.buffers[b])
}

func (d *demo) generate(options Options, faults *diag.List) files {
	f := newFile(options.Package, "demo", d.Name)
	f.Add(d.structType()).Line()
	f.Add(d.constructor()).Line()
	f.Add(d.step()).Line()
	if d.Show != nil {
		d.picture(f)
	}
	seeds := d.seeds(f)
	maps.Copy(seeds, render(d.fileName(), f, faults))
	return seeds
}

// seeds returns a file for each buffer that starts with data, and embeds it in f.
func (d *demo) seeds(f *jen.File) files {
	seeds := files{}
	names := namer.New() // Some file systems ignore case.
	for _, b := range d.Buffers {
		if b.Seed == nil {
			continue
		}
		name := names.Name(strings.ToLower(d.ident+"_"+d.buffers[b])) + "_seed.bin"
		data := make([]byte, 0, 4*len(b.Seed))
		for _, word := range b.Seed {
			data = binary.LittleEndian.AppendUint32(data, uint32(word))
		}
		seeds[name] = data
		f.Anon("embed")
		f.Comment("//go:embed " + name)
		f.Var().Id(d.seedName(b)).Index().Byte().Line()
	}
	return seeds
}

func (d *demo) structType() jen.Code {
	summary := fmt.Sprintf("%s plays the demo %s. Make one with [%s_NewDemo].", d.typeName(), d.Name, d.ident)
	return comment(summary).Type().Id(d.typeName()).StructFunc(func(fields *jen.Group) {
		fields.Add(comment("Buffers holds the words as the last step left them. A step may exchange the slices.")).
			Id("Buffers").StructFunc(func(buffers *jen.Group) {
			for _, b := range d.Buffers {
				buffers.Id(d.buffers[b]).Index().Int32()
			}
		}).Line()
		fields.Add(comment("Uniforms holds the numbers that the plan gives each pass. They may be changed between steps.")).
			Id("Uniforms").StructFunc(d.uniformFields).Line()
		fields.Add(comment("Frame is the frame that the next step computes.")).Id("Frame").Int().Line()
		if d.hasOnce() {
			fields.Id("started").Bool().Comment("the passes that run once have run")
		}
		if d.mayTear() {
			fields.Id("torn").Bool().Comment("a step has begun to overwrite words that it needs, and has not ended")
		}
		if len(d.Swaps) > 0 {
			fields.Id("swapDue").Bool().Comment("a frame has ended since the last swap")
		}
	})
}

func (d *demo) hasOnce() bool {
	return slices.ContainsFunc(d.passes, func(p pass) bool { return p.Once })
}

func (d *demo) uniformFields(passes *jen.Group) {
	for _, p := range d.passes {
		var fields []jen.Code
		for _, s := range p.settings {
			fields = append(fields, jen.Id(s.field).Id(goTypes[s.value.Type]))
		}
		if len(fields) > 0 {
			passes.Id(p.ident).Struct(fields...)
		}
	}
}

func (p pass) uniform(field string) *jen.Statement {
	return jen.Id("d").Dot("Uniforms").Dot(p.ident).Dot(field)
}

func (d *demo) constructor() jen.Code {
	name := d.constructorName()
	summary := name + " returns the demo before its first frame, with freshly seeded buffers."
	return comment(summary).Func().Id(name).Params().Op("*").Id(d.typeName()).BlockFunc(func(body *jen.Group) {
		body.Id("d").Op(":=").New(jen.Id(d.typeName()))
		for _, b := range d.Buffers {
			words := jen.Make(jen.Index().Int32(), jen.Lit(b.Words))
			if b.Seed != nil {
				words = jen.Id("cxSeed").Call(jen.Id(d.seedName(b)))
			}
			body.Add(d.buffer(b)).Op("=").Add(words)
		}
		for _, p := range d.passes {
			for _, s := range p.settings {
				body.Add(p.uniform(s.field)).Op("=").Add(literal(s.value).code)
			}
		}
		body.Return(jen.Id("d"))
	})
}

// method starts the declaration of a method of the demo.
func (d *demo) method(name, doc string) *jen.Statement {
	return comment(name + " " + doc).Func().Params(jen.Id("d").Op("*").Id(d.typeName())).Id(name)
}

// picture declares the methods of a demo that has a picture.
func (d *demo) picture(f *jen.File) {
	rgba, bounds := jen.Op("*").Qual("image", "RGBA"), jen.Id("d").Dot("Bounds").Call()
	paint := jen.Id("cxDrawPixels").Call(jen.Id("dst"), bounds, d.buffer(d.Show.Buffer))
	if d.Show.Sprites {
		background := jen.Id(fmt.Sprintf("0x%06X", d.Show.Background))
		paint = jen.Id("cxDrawSprites").Call(jen.Id("dst"), bounds, d.buffer(d.Show.Buffer), background)
	}
	f.Add(d.method("Bounds", "returns the extent of the picture.")).Params().Qual("image", "Rectangle").Block(
		jen.Return(jen.Qual("image", "Rect").Call(jen.Lit(0), jen.Lit(0), jen.Lit(d.Show.Width), jen.Lit(d.Show.Height))),
	).Line()
	f.Add(d.method("Draw", "paints the last frame on the part of dst that it covers.")).Params(jen.Id("dst").Add(rgba)).Block(
		paint,
	).Line()
	f.Add(d.method("Image", "returns the last frame as a new image.")).Params().Add(rgba).Block(
		jen.Id("dst").Op(":=").Qual("image", "NewRGBA").Call(bounds),
		jen.Id("d").Dot("Draw").Call(jen.Id("dst")),
		jen.Return(jen.Id("dst")),
	).Line()
}
