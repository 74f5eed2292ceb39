package lower

import (
	"slices"
	"strings"

	"github.com/codexgen/codexgen/internal/diag"
	"github.com/codexgen/codexgen/internal/ir"
	"github.com/codexgen/codexgen/internal/typed"
)

// widths holds the types that Integer and Real become, and what an atomic acts on.
type widths struct {
	integer, real ir.Type
	atomicUnit    ir.Unit
}

func widthsOf(program *typed.Program) widths {
	w := widths{ir.I32, ir.F32, ir.Word}
	if program.WideIntegers {
		w.integer = ir.I64
	}
	if program.WideReals {
		w.real = ir.F64
	}
	if program.WideAtomics {
		w.atomicUnit = ir.Double
	}
	return w
}

// scalarType returns the IR's type for t, if t is a number or a Boolean.
func (w widths) scalarType(t typed.Type) (ir.Type, bool) {
	switch t {
	case typed.Integer:
		return w.integer, true
	case typed.Real:
		return w.real, true
	case typed.Approx:
		return ir.F32, true
	case typed.Boolean:
		return ir.Bool, true
	}
	return w.integer, false
}

func (w widths) intLiteral(n int) ir.Literal {
	return ir.Literal{Type: w.integer, Value: w.integer.Int(int64(n))}
}

// An absent stands in a zero value for a function or a list, whose shape no type tells.
type absent struct{}

// zero returns the value of type t whose scalars are all zero.
func (k *kernel) zero(t typed.Type, pos diag.Pos) value {
	k.spend(1)
	switch t := t.(type) {
	case *typed.Func, *typed.List:
		return absent{}
	case *typed.Data:
		return k.layout(t, pos)
	}
	if t, ok := k.scalarType(t); ok {
		return scalar{expr: ir.Literal{Type: t}}
	}
	return record{}
}

// isStatic reports whether a zero value has a part that cannot exist at run time.
func isStatic(zero value) bool {
	r, _ := zero.(record)
	return zero == absent{} || slices.ContainsFunc(r.parts, isStatic)
}

// layout returns the zero of t. A record's parts are its fields. A variant's are a tag,
// which is the number of its constructor, and then the fields of every constructor.
func (k *kernel) layout(t *typed.Data, pos diag.Pos) value {
	if t.Decl.Recursive {
		k.faults.Errorf(pos, "%s cannot be translated: it contains itself, and a GPU has no heap", t.Decl.Name).
			Suggest("keep the parts in a buffer, and refer to them by index")
		return nil
	}
	var r record
	variant := len(t.Decl.Ctors) > 1
	if variant {
		r = record{labels: []string{"tag"}, parts: []value{scalar{expr: k.tag(t.Decl.Ctors[0])}}}
		if !hasFields(t.Decl) {
			r.labels[0] = ""
		}
	}
	for _, ctor := range t.Decl.Ctors {
		for i, field := range ctor.Fields {
			label := field.Name
			if variant && len(ctor.Fields) == 1 {
				label = strings.ToLower(ctor.Name)
			} else if variant {
				label = joinName(strings.ToLower(ctor.Name), label)
			}
			r.labels, r.parts = append(r.labels, label), append(r.parts, k.zero(t.FieldType(ctor, i), pos))
		}
	}
	r.shape = k.shapeOf(t, r)
	return r
}

// firstPart returns where the fields of ctor start in a layout.
func firstPart(ctor *typed.Ctor) int {
	place := min(len(ctor.Decl.Ctors)-1, 1)
	for _, earlier := range ctor.Decl.Ctors[:ctor.Index] {
		place += len(earlier.Fields)
	}
	return place
}

func (f *function) construct(e *typed.Make, s *scope) value {
	fields := f.values(e.Args, s)
	r, ok := f.zero(s.resolve(e.Type), e.Pos).(record)
	if !ok {
		return nil
	}
	if e.Ctor.Index > 0 {
		r.parts[0] = scalar{expr: f.tag(e.Ctor)}
	}
	copy(r.parts[firstPart(e.Ctor):], fields)
	return r
}

func (f *function) part(of typed.Expr, place int, s *scope) value {
	if r, ok := f.value(of, s).(record); ok {
		return r.parts[place]
	}
	return nil
}

func (f *function) is(e *typed.Is, s *scope) value {
	if tag, ok := f.part(e.Of, 0, s).(scalar); ok {
		return scalar{expr: apply(ir.Eq, ir.Bool, e.Pos, tag.expr, f.tag(e.Ctor))}
	}
	return nil
}
