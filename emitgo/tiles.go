package emitgo

import (
	"fmt"
	"slices"
	"strings"

	"github.com/dave/jennifer/jen"

	"github.com/codexgen/codexgen/emitgo/internal/cpu"
	"github.com/codexgen/codexgen/emitgo/internal/cpu/scalar"
	"github.com/codexgen/codexgen/emitgo/internal/cpu/tile"
	"github.com/codexgen/codexgen/internal/diag"
	"github.com/codexgen/codexgen/internal/ir"
	"github.com/codexgen/codexgen/internal/namer"
)

// A kernel is an entry's optimised code, with its name in Go.
type kernel struct {
	*cpu.Kernel
	ident  string
	entry  *ir.Entry
	tables []string // the names of its Tables
}

// targets returns those that the options ask for.
func (o Options) targets() []cpu.Target {
	if o.NoAssembly {
		return []cpu.Target{scalar.Target{MaxLines: o.partSize}}
	}
	return cpu.Targets
}

// assemblies returns the targets that write assembly, by processor.
func (o Options) assemblies() map[string][]cpu.Target {
	byArch := map[string][]cpu.Target{}
	for _, target := range o.targets()[1:] {
		byArch[target.Arch()] = append(byArch[target.Arch()], target)
	}
	return byArch
}

// optimise gives e its kernel. Without one it runs as plain Go, which has no barriers.
func (e *entry) optimise(options Options, faults *diag.List) {
	ident := e.chapter.global(e.Name + "-kernel")
	k, err := cpu.Compile(e.Entry, ident, options.targets())
	if err == nil {
		e.kernel = &kernel{Kernel: k, ident: ident, entry: e.Entry}
		names := namer.New()
		for _, table := range k.Tables {
			e.kernel.tables = append(e.kernel.tables, names.Name(ident+"_"+namer.Camel(table.Name)+"Table"))
		}
	}
	reportUnoptimised(e.Entry, err, faults)
}

func reportUnoptimised(e *ir.Entry, err error, faults *diag.List) {
	switch {
	case err != nil && e.Barrier:
		fault := diag.Errorf(e.Pos, "%s cannot be split at its barriers, since %v", e.Name, err).
			Suggest("make each part a pass of its own")
		faults.Add(diag.List{fault}.Refuse())
	case err != nil:
		faults.Warnf(e.Pos, "%s runs as plain scalar Go, since %v", e.Name, err)
	}
}

// dispatchKernel spells the call that runs the entry's kernel.
func (e *entry) dispatchKernel() jen.Code {
	grid := jen.Id("grid")
	if !e.grouped() {
		grid = jen.Id("cxLine").Call(jen.Id("threads"))
	}
	buffers := jen.Index().Index().Int32().ValuesFunc(func(list *jen.Group) {
		for _, b := range e.Buffers {
			list.Add(e.words(b))
		}
		if e.Shared != nil {
			list.Nil()
		}
		for i, table := range e.kernel.Tables {
			words := jen.Id(e.kernel.tables[i]).Index(jen.Op(":"))
			if table.Elem.Bits() == ir.I64 {
				words = jen.Id("cxWords").Call(words)
			}
			list.Add(words)
		}
	})
	return jen.Id(e.kernel.ident).Dot("dispatch").CallFunc(func(args *jen.Group) {
		args.List(jen.Id("ctx"), grid, buffers)
		for _, v := range e.Uniforms() {
			args.Add(uniformWords(v.Type, jen.Id("args").Dot(e.fields[ir.Param{Uniform: v}])))
		}
	})
}

// uniformWords spells a uniform as a tile holds it.
func uniformWords(t ir.Type, value jen.Code) jen.Code {
	if t.IsReal() {
		value = jen.Qual("math", fmt.Sprintf("Float%dbits", width(t))).Call(value)
	}
	switch {
	case t == ir.Bool:
		return jen.Id("cxBit").Call(value)
	case t == ir.F32:
		return value
	case tile.Words(t) == 1:
		return jen.Uint32().Call(value)
	}
	return jen.List(jen.Uint32().Call(value), jen.Uint32().Call(jen.Add(value).Op(">>").Lit(32)))
}

// vectorsOnly is the constraint of the files that hold or declare assembly.
const vectorsOnly = "//go:build !purego"

// tileFiles returns the code of the chapter's kernels: one file of scalar Go,
// and for each processor the assembly with the Go that declares it.
func (c *chapter) tileFiles(options Options) files {
	var kernels []*kernel
	for _, e := range c.entries {
		if e.kernel != nil {
			kernels = append(kernels, e.kernel)
		}
	}
	if kernels == nil {
		return nil
	}
	stem, top := strings.ToLower(c.ident), header("chapter", c.Name)
	var portable []tile.Code
	name := stem + "_tile_gen.go"
	for i, k := range kernels {
		if i > 0 { // go tool cover must be able to open the file that a function starts in.
			portable = append(portable, tile.Code{Text: []byte("\n" + tile.Mark(name, k.ident))})
		}
		portable = append(portable, tile.Code{Text: k.declaration()}, tile.Code{Text: k.Shape}, k.Paths[0].Code)
	}
	out := files{name: goSource{imports: []string{`"math"`}, body: cpu.Targets[0].File(portable)}.bytes(top, options.Package)}
	if kernels = slices.DeleteFunc(kernels, func(k *kernel) bool { return len(k.Paths) == 1 }); len(kernels) == 0 {
		return out
	}
	for arch, targets := range options.assemblies() {
		glue := goSource{only: mustParseConstraint(vectorsOnly)}
		var functions []tile.Code
		for _, k := range kernels {
			paths := slices.DeleteFunc(slices.Clone(k.Paths), func(p cpu.Path) bool { return p.Arch() != arch })
			glue.body = append(glue.body, k.glue(paths)...)
			for _, path := range paths {
				functions = append(functions, path.Code)
			}
		}
		out[stem+"_gen_"+arch+".go"] = glue.bytes(top, options.Package)
		out[stem+"_gen_"+arch+".s"] = fmt.Appendf(nil, "// %s\n\n%s\n\n%s", top, vectorsOnly, targets[0].File(functions))
	}
	return out
}

// setFields spells the fields of a struct that are not zero, given as names and values in turn.
func setFields(fields ...any) string {
	var set []string
	for field := range slices.Chunk(fields, 2) {
		if field[1] != false && field[1] != 0 {
			set = append(set, fmt.Sprintf("%s: %v", field[0], field[1]))
		}
	}
	return "{" + strings.Join(set, ", ") + "}"
}

func codeOf(p cpu.Path) string {
	return "cxCode" + setFields("run", p.Function, "frame", p.Frame, "tabledRows", p.TabledRows, "tabledColumns", p.TabledColumns, "rowsInside", p.RowsInside, "addressed", p.Addressed)
}

// declaration declares the kernel, and its tables as bits.
func (k *kernel) declaration() []byte {
	out := fmt.Appendf(nil, "\n// %s is %s, inlined and optimised.\nvar %[1]s = cxKernel%[3]s\n\ntype %[1]s_vectors struct{}\n", k.ident, k.entry.Name, setFields(
		"shape", k.ident+"_shape", "scalar", codeOf(k.Paths[0]), "vectors", k.ident+"_vectors{}",
		"work", k.Work, "cooperative", k.Cooperative, "waits", k.entry.Barrier, "wide", k.entry.Chapter.Wide, "tables", len(k.Tables), "tallies", int(k.Tallies)))
	for i, table := range k.Tables {
		words := make([]string, len(table.Values))
		for j, v := range table.Values {
			words[j] = fmt.Sprint(table.Elem.Bits().Int(v.Int()).Int())
		}
		out = fmt.Appendf(out, "\nvar %s = [...]%s{%s}\n", k.tables[i], goTypes[table.Elem.Bits()], strings.Join(words, ", "))
	}
	return out
}

// glue declares a kernel's assembly for one processor, and the method by which the dispatch finds it.
func (k *kernel) glue(paths []cpu.Path) []byte {
	out := fmt.Appendf(nil, "\nfunc (%s_vectors) code(path int) cxCode {\n", k.ident)
	for _, p := range paths[:len(paths)-1] {
		out = fmt.Appendf(out, "\tif path == cx%s {\n\t\treturn %s\n\t}\n", p.Name(), codeOf(p))
	}
	out = fmt.Appendf(out, "\treturn %s\n}\n", codeOf(paths[len(paths)-1]))
	for _, p := range paths {
		out = fmt.Appendf(out, "\nfunc %s%s\n", p.Function, tile.Signature)
	}
	return out
}

// addRoutines adds to the support files what the targets' functions share.
func addRoutines(options Options, assembly files, sources map[string]*goSource) {
	for arch, targets := range options.assemblies() {
		name, source := supportStem+"_"+arch+".s", sources["_"+arch+".go"]
		for _, target := range targets {
			text, routines := target.Support()
			assembly[name] = append(assembly[name], text...)
			for _, routine := range routines {
				source.body = fmt.Appendf(source.body, "\nfunc %s()\n", routine)
			}
		}
	}
}
