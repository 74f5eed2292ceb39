package lower

import (
	"slices"

	"github.com/codexgen/codexgen/internal/diag"
	"github.com/codexgen/codexgen/internal/ir"
	"github.com/codexgen/codexgen/internal/typed"
)

func (f *function) kept(e *typed.Keep, s *scope) value {
	if r, ok := e.As.(typed.Range); ok {
		f.refuseBitPatterns(signedBuiltins[r.By.Name], e.Value)
	}
	return f.keep(f.value(e.Value, s), e.As, s.pos(e))
}

// keep returns v with each Integer brought into the range that stands at its place in as.
func (f *function) keep(v value, as typed.Type, pos diag.Pos) value {
	if v == nil || v == (absent{}) || !f.hasRange(as) {
		return v
	}
	switch as := as.(type) {
	case typed.Range:
		limit := func(n int64) value { return scalar{expr: ir.Literal{Type: f.integer, Value: f.integer.Int(n)}} }
		return f.enter(call{instance{def: as.By}, []value{v, limit(as.Low), limit(as.High)}, pos}, use{})
	case *typed.Data:
		r := v.(record)
		r.parts = slices.Clone(r.parts)
		for _, ctor := range as.Decl.Ctors {
			fields := r.parts[firstPart(ctor):]
			for i := range ctor.Fields {
				fields[i] = f.keep(fields[i], as.FieldType(ctor, i), pos)
			}
		}
		return r
	case *typed.List:
		return f.keepElements(v.(list), as.Elem, pos)
	case *typed.Func:
		// Bounds that it has just had change nothing, and would give a loop a new state at each turn.
		c := v.(closure)
		if n := len(c.bounds); n == 0 || c.bounds[n-1].String() != as.String() {
			c.bounds = append(slices.Clip(c.bounds), as)
		}
		return c
	default:
		panic(diag.Unhandled(as))
	}
}

func (k *kernel) hasRange(t typed.Type) bool {
	k.spend(1)
	_, found := t.(typed.Range)
	typed.MapParts(t, func(part typed.Type) typed.Type {
		found = found || k.hasRange(part)
		return part
	})
	return found
}

// keepElements gives l a new table in place of each that has a value out of range.
func (f *function) keepElements(l list, as typed.Type, pos diag.Pos) list {
	defer f.fold(f.subject)()
	columns := make([][]ir.Value, len(l.tables))
	for n := range l.length {
		row, _ := constants(f.flatten(f.keep(f.fill(l.zero, l.row(n)), as, pos)))
		for i, v := range row {
			columns[i] = append(columns[i], v)
		}
	}
	l.tables = slices.Clone(l.tables)
	for i, table := range l.tables {
		if !slices.Equal(table.Values, columns[i]) {
			l.tables[i] = f.intern(&ir.Table{Name: table.Name, Pos: table.Pos, Elem: table.Elem, Values: columns[i]}, i)
		}
	}
	return l
}

// callBounded calls a function that has been kept as one with bounds.
func (f *function) callBounded(callee closure, c call, u use) value {
	last := len(callee.bounds) - 1
	as := callee.bounds[last]
	callee.bounds = callee.bounds[:last]
	for i, arg := range c.args {
		c.args[i] = f.keep(arg, as.Params[i], c.pos)
	}
	if u.dropped || !f.hasRange(as.Result) {
		return f.callClosure(callee, c, u)
	}
	return f.keep(f.callClosure(callee, c, use{}), as.Result, c.pos)
}
