package lower

import (
	"github.com/codexgen/codexgen/internal/diag"
	"github.com/codexgen/codexgen/internal/ir"
	"github.com/codexgen/codexgen/internal/typed"
)

// temporary returns a variable that goes by name unless a let of the source gives it a better one.
func (f *function) temporary(name string, t ir.Type, pos diag.Pos) *ir.Var {
	return &ir.Var{Name: name, Type: t, Pos: pos, Unnamed: true}
}

// temporaries returns a value shaped like another, and the new variables that it is made of.
func (f *function) temporaries(like value, name string, pos diag.Pos) (value, []*ir.Var) {
	var vars []*ir.Var
	v := f.mapScalars(like, name, func(name string, s scalar) scalar {
		vars = append(vars, f.temporary(name, s.expr.ResultType(), pos))
		return scalar{expr: vars[len(vars)-1]}
	})
	f.noteWholes(v, name)
	return v, vars
}

// atom returns an expression that is as good as e, and costs nothing to repeat.
func (f *function) atom(e ir.Expr, name string) ir.Expr {
	switch e.(type) {
	case ir.Literal, *ir.Const, *ir.Var:
		return e
	default:
		return f.define(e, name)
	}
}

func (f *function) define(e ir.Expr, name string) *ir.Var {
	v := f.temporary(name, e.ResultType(), f.def.Pos)
	f.emit(&ir.Let{Var: v, Value: e})
	return v
}

// hold makes an atom of each scalar in v.
func (f *function) hold(v value, name string) value {
	return f.mapScalars(v, name, func(name string, s scalar) scalar {
		s.expr = f.atom(s.expr, name)
		return s
	})
}

// share returns the value for a local that needs no name unless it is read more than once.
func (f *function) share(v value, local *typed.Local) value {
	if f.reads[local] <= 1 {
		return v
	}
	held := f.hold(v, local.Name)
	f.noteNaming(local, v, held, false)
	return held
}

// christen returns the value for a let of the source, whose name is kept wherever it takes no copy.
func (f *function) christen(v value, local *typed.Local) value {
	if given := v; f.reads[local] > 0 {
		if s, ok := v.(scalar); ok && isConstant(s.expr) && !f.folding {
			v = scalar{expr: f.define(s.expr, local.Name)}
		}
		v = f.hold(v, local.Name)
		f.noteNaming(local, given, v, true)
	}
	return f.mapScalars(v, local.Name, func(name string, s scalar) scalar {
		if x, ok := s.expr.(*ir.Var); ok && x.Unnamed {
			x.Name, x.Pos, x.Unnamed = name, local.Pos, false
		}
		return s
	})
}
