package emitgo

import (
	"github.com/dave/jennifer/jen"
)

// record spells the statement that hands a checked call to the recorder, if there is one.
func (e *entry) record() jen.Code {
	fields := []jen.Code{jen.Id("entry").Op(":").Lit(e.FullName())}
	if e.grouped() {
		fields = append(fields, jen.Id("grid").Op(":").Id("grid"))
	} else {
		fields = append(fields, jen.Id("grid").Op(":").Id("cxGrid").Values(jen.Id("threads").Op(":").Add(axes(jen.Id("threads"), jen.Lit(1), jen.Lit(1)))))
	}
	if e.Axes {
		fields = append(fields, jen.Id("axes").Op(":").True())
	}
	fields = append(fields, jen.Id("args").Op(":").Index().Id("cxArg").ValuesFunc(func(args *jen.Group) {
		for _, p := range e.Params {
			if p.Buffer != nil {
				args.Values(jen.Lit(p.Name()), e.words(p.Buffer))
			} else {
				args.Values(jen.Lit(p.Name()), jen.Id("args").Dot(e.fields[p]))
			}
		}
	}))
	return jen.If(jen.Id("record").Op(":=").Id("cxRecorder").Dot("Load").Call(), jen.Id("record").Op("!=").Nil()).Block(
		jen.Parens(jen.Op("*").Id("record")).Call(jen.Id("cxCall").Add(composite(fields...))),
	)
}
