package emitgo

import (
	"fmt"
	"slices"
	"strings"

	"github.com/dave/jennifer/jen"

	"github.com/codexgen/codexgen/internal/diag"
	"github.com/codexgen/codexgen/internal/ir"
	"github.com/codexgen/codexgen/internal/namer"
)

// The fewest threads that are worth sharing out: some microseconds of work.
const (
	loopingGrain  = 64
	straightGrain = 512
)

// workgroupField is the argument that sets the size of a workgroup.
const workgroupField = "Workgroup"

// An entry is an ir.Entry with its names in Go.
type entry struct {
	*ir.Entry
	chapter     *chapter
	ident       string
	fields      map[ir.Param]string
	sharedField string   // the argument that states the size of shared memory
	plain       *ir.Func // the regrouped copy of Func
	kernel      *kernel  // nil if it cannot be optimised
}

func newEntry(c *chapter, source *ir.Entry) *entry {
	e := &entry{Entry: source, chapter: c, ident: c.methods.Name(namer.Pascal(source.Name)), fields: map[ir.Param]string{}}
	fields := namer.New(workgroupField)
	for _, p := range source.Params {
		e.fields[p] = fields.Name(namer.Pascal(p.Name()))
	}
	e.sharedField = fields.Name("SharedWords")
	return e
}

func (e *entry) qualified() string { return e.chapter.ident + "." + e.ident }

func (e *entry) argsName() string { return e.chapter.ident + "_" + e.ident + "Args" }

// grouped reports whether a thread can tell which workgroup it is in.
func (e *entry) grouped() bool {
	return e.Shared != nil || slices.ContainsFunc(e.Inputs, func(in ir.Input) bool {
		return in.Source != ir.Uniform && in.Source != ir.Gid
	})
}

// sizeType is the type of a number of threads.
func (e *entry) sizeType() jen.Code {
	if e.Axes {
		return jen.Index(jen.Lit(3)).Int()
	}
	return jen.Int()
}

// axes spells a size on all three axes.
func axes(x, y, z jen.Code) jen.Code { return jen.Index(jen.Lit(3)).Int().Values(x, y, z) }

// argsType declares the struct of the entry's buffers and uniforms.
func (e *entry) argsType() jen.Code {
	summary := fmt.Sprintf("%s holds the arguments of [%s.%s].", e.argsName(), e.chapter.typeName(), e.ident)
	return comment(summary).Type().Id(e.argsName()).StructFunc(func(fields *jen.Group) {
		for _, p := range e.Params {
			field := fields.Id(e.fields[p])
			if p.Uniform != nil {
				field.Id(goTypes[p.Uniform.Type])
			} else {
				field.Index().Id(goTypes[p.Buffer.Element()]).Comment(access(p.Buffer))
			}
		}
		if e.grouped() {
			fields.Id(workgroupField).Add(e.sizeType()).Commentf("threads in a workgroup; %d if left zero", e.Workgroup)
		}
		if e.SharedProven {
			fields.Id(e.sharedField).Int().Commentf("not needed: the entry stays within %d words of shared memory", e.SharedWords)
		} else if e.Shared != nil {
			fields.Id(e.sharedField).Int().Commentf("words of shared memory; %d if left zero", e.SharedWords)
		}
	})
}

func access(b *ir.Buffer) string {
	switch {
	case b.Loaded && b.Stored:
		return "read and written"
	case b.Stored:
		return "written"
	}
	return "read"
}

// method declares the exported method, which checks a dispatch and runs it.
func (e *entry) method() jen.Code {
	threads := "threads 0 to threads-1"
	if e.Axes {
		threads = "the threads along x, y and z (1 on an unused axis)"
	}
	summary := fmt.Sprintf("%s runs %s in parallel for %s.\n"+
		"It fails if a size is out of range, if a buffer is nil or two overlap, or if ctx is done first.", e.ident, e.Name, threads)
	return comment(summary, e.inPlaceDoc(), e.Doc).Func().Params(jen.Id(e.chapter.typeName())).Id(e.ident).
		Params(contextParam(), jen.Id("threads").Add(e.sizeType()), jen.Id("args").Id(e.argsName())).Error().
		BlockFunc(e.dispatch)
}

// inPlace returns the fields of the outputs that may be the same slice as an input.
func (e *entry) inPlace(input *ir.Buffer) (outputs []string) {
	for _, b := range input.InPlace {
		outputs = append(outputs, e.fields[ir.Param{Buffer: b}])
	}
	return outputs
}

func (e *entry) inPlaceDoc() (text string) {
	for _, p := range e.Params {
		if p.Buffer != nil && p.Buffer.InPlace != nil {
			text += fmt.Sprintf("To work in place, %s may be the same slice as %s.\n", e.fields[p], strings.Join(e.inPlace(p.Buffer), " or "))
		}
	}
	return text
}

func (e *entry) dispatch(body *jen.Group) {
	name := jen.Lit(e.qualified())
	if e.grouped() {
		body.Id("grid").Op(":=").Add(e.grid())
		body.Add(orFail(jen.Id("grid").Dot("check").Call(name, e.namedBuffers())))
	} else {
		body.Add(orFail(jen.Id("cxCheck").Call(name, jen.Id("threads"), e.namedBuffers())))
	}
	for _, b := range e.Buffers {
		if b.Atomic && b.Doubled {
			body.Add(orFail(jen.Id("cxCheckAligned").Call(name, jen.Lit(e.fields[ir.Param{Buffer: b}]), e.words(b))))
		}
	}
	body.Add(e.record())
	if e.kernel == nil {
		body.Return(e.dispatchPlain())
		return
	}
	if e.Barrier {
		body.Return(e.dispatchKernel())
		return
	}
	body.If(jen.Err().Op(":=").Add(e.dispatchKernel()), jen.Err().Op("!=").Id("cxErrPlain")).Block(jen.Return(jen.Err()))
	body.Return(e.dispatchPlain())
}

// dispatchPlain spells the call that runs the entry's own function for each thread.
func (e *entry) dispatchPlain() jen.Code {
	grain := straightGrain
	if e.chapter.paces.function(e.plain).counts {
		grain = loopingGrain
	}
	if e.grouped() {
		return jen.Id("cxDispatchGrid").Call(jen.Id("ctx"), jen.Id("grid"), jen.Lit(grain), jen.Id("args"))
	}
	return jen.Id("cxDispatch").Call(jen.Id("ctx"), jen.Id("threads"), jen.Lit(grain), jen.Id("args"))
}

// grid spells the shape of a grouped dispatch.
func (e *entry) grid() jen.Code {
	line := func(x jen.Code) jen.Code { return axes(x, jen.Lit(1), jen.Lit(1)) }
	workgroup := func(standard jen.Code) jen.Code {
		return jen.Qual("cmp", "Or").Call(jen.Id("args").Dot(workgroupField), standard)
	}
	shared := jen.Lit(e.SharedWords)
	if e.Shared != nil && !e.SharedProven {
		shared = jen.Qual("cmp", "Or").Call(jen.Id("args").Dot(e.sharedField), shared)
	}
	if e.Axes {
		return jen.Id("cxGrid").Values(jen.Id("threads"), workgroup(line(jen.Lit(e.Workgroup))), shared)
	}
	return jen.Id("cxGrid").Values(line(jen.Id("threads")), line(workgroup(jen.Lit(e.Workgroup))), shared)
}

// namedBuffers lists the buffers for checking.
func (e *entry) namedBuffers() jen.Code {
	return jen.ListFunc(func(list *jen.Group) {
		for _, p := range e.Params {
			if p.Buffer != nil {
				list.Id("cxBuffer").Values(jen.Lit(e.fields[p]), e.words(p.Buffer), jen.Lit(strings.Join(e.inPlace(p.Buffer), " ")))
			}
		}
	})
}

// words spells a buffer of the entry as a slice of words.
func (e *entry) words(b *ir.Buffer) jen.Code {
	if b == e.Shared {
		return jen.Id("shared")
	}
	field := jen.Id("args").Dot(e.fields[ir.Param{Buffer: b}])
	if b.Element() != ir.I32 {
		return jen.Id("cxWords").Call(field)
	}
	return field
}

// runner declares the method of the arguments that runs a chunk of threads, or
// of workgroups, by calling the entry's function for each thread.
func (e *entry) runner() jen.Code {
	params := []jen.Code{jen.Id(workerName).Id("cxWorker"), jen.List(jen.Id("lo"), jen.Id("hi")).Int()}
	if e.grouped() {
		params = slices.Insert(params, 1, jen.Code(jen.Id("grid").Id("cxGrid")))
	}
	return jen.Func().Params(jen.Id("args").Id(e.argsName())).Id("run").Params(params...).Params(jen.Err().Error()).Block(
		jen.Defer().Id("cxCatch").Call(jen.Op("&").Err()),
		e.chunk(),
		jen.Return(jen.Nil()),
	)
}

// chunk spells the loops over the threads or workgroups from lo to hi.
func (e *entry) chunk() jen.Code {
	each := func(n string) *jen.Statement {
		return jen.For(jen.Id(n).Op(":=").Id("lo"), jen.Id(n).Op("<").Id("hi"), jen.Id(n).Op("++"))
	}
	thread := []jen.Code{e.chapter.paces.call(e.plain).spend(), e.thread()}
	if !e.grouped() {
		return each("gid").Block(thread...)
	}
	start := jen.Null()
	if e.Shared != nil {
		start.Id("shared").Op(":=").Make(jen.Index().Int32(), jen.Id("grid").Dot("shared")).Line()
	}
	return start.Add(each("group")).BlockFunc(func(body *jen.Group) {
		if e.Shared != nil {
			body.Clear(jen.Id("shared"))
		}
		member := jen.Null()
		if slices.ContainsFunc(e.Inputs, differsByThread) {
			member.Id("t").Op(":=")
		}
		body.For(member.Range().Id("grid").Dot("members").Call(jen.Id("group"))).Block(thread...)
	})
}

func differsByThread(in ir.Input) bool {
	return in.Source == ir.Gid || in.Source == ir.ThreadIndex || in.Source == ir.BlockIndex
}

// thread spells the call that is one thread.
func (e *entry) thread() jen.Code {
	return jen.Id(e.chapter.ident).Dot(e.chapter.funcName(e.plain)).CallFunc(func(args *jen.Group) {
		if e.chapter.paces.function(e.plain).counts {
			args.Op("&").Id(workerName)
		}
		for _, b := range e.Func.Buffers {
			args.Add(e.words(b))
		}
		for i, param := range ir.Data(e.Func.Params) {
			if e.Inputs[i].Source == ir.Uniform {
				args.Id("args").Dot(e.fields[ir.Param{Uniform: param}])
			} else {
				args.Id(goTypes[param.Type]).Call(e.index(e.Inputs[i]))
			}
		}
	})
}

// index spells a thread's number or one of its indices, as an int.
func (e *entry) index(in ir.Input) jen.Code {
	axis := jen.Lit(in.Axis)
	switch in.Source {
	case ir.ThreadIndex:
		return jen.Id("t").Dot("local").Index(axis)
	case ir.BlockIndex:
		return jen.Id("t").Dot("group").Index(axis)
	case ir.BlockDim:
		return jen.Id("grid").Dot("workgroup").Index(axis)
	case ir.GridDim:
		return jen.Id("grid").Dot("groups").Call(axis)
	case ir.Gid:
		if e.grouped() {
			return jen.Id("grid").Dot("gid").Call(jen.Id("t"))
		}
		return jen.Id("gid")
	case ir.Uniform:
		panic("emitgo: a uniform is no index")
	default:
		panic(diag.Unhandled(in.Source))
	}
}

func contextParam() jen.Code { return jen.Id("ctx").Qual("context", "Context") }

// orFail spells a call whose error, if any, is returned.
func orFail(call jen.Code) jen.Code {
	return jen.If(jen.Err().Op(":=").Add(call), jen.Err().Op("!=").Nil()).Block(jen.Return(jen.Err()))
}
