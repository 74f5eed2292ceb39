package emitgo

import (
	"bytes"
	"errors"
	"fmt"
	"strings"

	"github.com/dave/jennifer/jen"

	"github.com/codexgen/codexgen/emitgo/internal/cpu/amd64"
	"github.com/codexgen/codexgen/emitgo/internal/cpu/opt"
	"github.com/codexgen/codexgen/emitgo/internal/cpu/scalar"
	"github.com/codexgen/codexgen/emitgo/internal/cpu/schedule"
	"github.com/codexgen/codexgen/internal/diag"
	"github.com/codexgen/codexgen/internal/ir"
)

// A kernel is an entry's optimised form, with its name in Go.
type kernel struct {
	opt.Kernel
	ident string
}

// optimise gives e its kernel. Without one it runs as plain Go, which has no barriers.
func (e *entry) optimise(faults *diag.List) {
	k, err := opt.Optimise(e.Entry)
	if err == nil {
		e.kernel = &kernel{k, e.chapter.global(e.Name + "-kernel")}
	}
	reportUnoptimised(e.Entry, err, faults)
}

func reportUnoptimised(e *ir.Entry, err error, faults *diag.List) {
	switch {
	case err != nil && e.Barrier:
		faults.Errorf(e.Pos, "%s cannot be split at its barriers, since %v", e.Name, err).
			Suggest("make each part a pass of its own")
	case errors.Is(err, opt.ErrTooLarge):
		faults.Warnf(e.Pos, "%s runs as plain scalar Go, since %v", e.Name, err)
	}
}

// width spells how many threads a row of the entry's kernel has.
func (e *entry) width() *jen.Statement {
	switch word := e.kernel.Layout.WidthWord; {
	case word >= opt.WordUniforms:
		return jen.Int().Call(jen.Id("args").Dot(e.fields[ir.Param{Uniform: e.Uniforms()[word-opt.WordUniforms]}]))
	case word == opt.WordWorkgroup:
		return jen.Id("grid").Dot("workgroup").Index(jen.Lit(0))
	}
	return jen.Lit(e.kernel.Layout.Width)
}

// wantsPlain spells the condition under which the entry does not use its kernel.
func (e *entry) wantsPlain() jen.Code {
	chosen := jen.Id("cxPath").Op("==").Id("cxPlain")
	if e.kernel.Layout.WidthWord >= opt.WordUniforms {
		return chosen.Op("||").Add(e.width()).Op("<").Lit(1)
	}
	return chosen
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
		for i := range e.kernel.Tables {
			list.Id(e.kernel.tableName(i)).Index(jen.Op(":"))
		}
	})
	return jen.Id(e.kernel.ident).Dot("dispatch").CallFunc(func(args *jen.Group) {
		args.List(jen.Id("ctx"), grid, e.width(), buffers)
		for _, v := range e.Uniforms() {
			var toWord *jen.Statement
			//exhaustive:ignore A kernel has nothing of 64 bits.
			switch v.Type {
			case ir.I32:
				toWord = jen.Uint32()
			case ir.Bool:
				toWord = jen.Id("cxBit")
			case ir.F32:
				toWord = jen.Qual("math", "Float32bits")
			default:
				panic(diag.Unhandled(v.Type))
			}
			args.Add(toWord.Call(jen.Id("args").Dot(e.fields[ir.Param{Uniform: v}])))
		}
	})
}

func (k *kernel) tableName(i int) string { return fmt.Sprintf("%s_table%d", k.ident, i) }

// tileFiles returns the code of the chapter's kernels: one file of scalar Go,
// and if wanted the assembly with the Go that declares it.
func (c *chapter) tileFiles(options Options, faults *diag.List) files {
	var (
		portable, declarations, choices bytes.Buffer
		assembly                        amd64.File
	)
	write := func(e *entry) {
		defer faults.Recover(e.Pos)
		e.kernel.writeScalar(&portable, e.Name)
		if options.NoAssembly {
			return
		}
		program := schedule.New(e.kernel.Kernel, opt.Vector)
		for _, target := range amd64.Targets {
			name := e.kernel.ident + "_" + target.Name
			assembly.Add(name, program, target)
			fmt.Fprintf(&declarations, "\n//go:noescape\nfunc %s%s\n", name, scalar.Signature)
			fmt.Fprintf(&choices, "\t%s.paths[cx%s] = %s\n", e.kernel.ident, target.Name, name)
		}
	}
	for _, e := range c.entries {
		if e.kernel != nil {
			write(e)
		}
	}
	if portable.Len() == 0 {
		return nil
	}
	stem, top := strings.ToLower(c.ident), header("chapter", c.Name)
	out := files{stem + "_tile_gen.go": sourceOf(portable.Bytes(), "math").bytes(top, options.Package)}
	if !options.NoAssembly {
		const vectors = "//go:build !purego"
		glue := goSource{only: mustParseConstraint(vectors), body: fmt.Appendf(nil, "\nfunc init() {\n%s}\n%s", choices.Bytes(), declarations.Bytes())}
		out[stem+"_gen_amd64.go"] = glue.bytes(top, options.Package)
		out[stem+"_gen_amd64.s"] = assembly.Bytes("// " + top + "\n\n" + vectors + "\n")
	}
	return out
}

// writeScalar declares the kernel, its tables as words, and its scalar path.
func (k *kernel) writeScalar(out *bytes.Buffer, name string) {
	program := schedule.New(k.Kernel, opt.Scalar)
	fmt.Fprintf(out, "\n// %s is %s, inlined and optimised.\n", k.ident, name)
	fmt.Fprintf(out, "var %s = cxKernel{work: %d, groups: %t, paths: cxPaths{cxScalar: %[1]s_Scalar}}\n\n",
		k.ident, program.Work(), k.Layout.Groups)
	for i, table := range k.Tables {
		words := make([]string, len(table.Values))
		for j, v := range table.Values {
			words[j] = fmt.Sprint(int32(v))
		}
		fmt.Fprintf(out, "var %s = [...]int32{%s}\n\n", k.tableName(i), strings.Join(words, ", "))
	}
	scalar.Write(out, k.ident+"_Scalar", program)
}
