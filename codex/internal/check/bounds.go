package check

import (
	"math"
	"slices"

	"github.com/codexgen/codexgen/internal/typed"
)

// Any Integer fits a bounded one, so the type of a value says nothing of its range.
// Bounds hold because each parameter, field and result is stored as its own type is written.

// store returns e as a parameter, field or result of type t keeps it: clamped or wrapped wherever t says so.
func (b *body) store(e typed.Expr, t typed.Type) typed.Expr {
	return b.keep(noteBounds(e, t), b.ranges(t))
}

// storeResult is like store, but leaves a tail call in its place if the callee has the same bounds.
func (b *body) storeResult(e typed.Expr, t typed.Type) typed.Expr {
	e = noteBounds(e, t)
	as := b.ranges(t)
	if as == typed.Nothing {
		return e
	}
	ends := lastSteps(&e, nil)
	if !slices.ContainsFunc(ends, func(end *typed.Expr) bool { return b.isKept(*end, as) }) {
		return b.keep(e, as)
	}
	for _, end := range ends {
		*end = b.keep(*end, as)
	}
	return e
}

// lastSteps appends the places in e whose value becomes that of e.
func lastSteps(e *typed.Expr, ends []*typed.Expr) []*typed.Expr {
	switch outer := (*e).(type) {
	case *typed.If:
		return lastSteps(&outer.Else, lastSteps(&outer.Then, ends))
	case *typed.Let:
		if result, ok := outer.Body.(*typed.Var); ok && result.Local == outer.Local {
			return lastSteps(&outer.Value, ends)
		}
		return lastSteps(&outer.Body, ends)
	default:
		return append(ends, e)
	}
}

func (b *body) keep(e typed.Expr, as typed.Type) typed.Expr {
	if as == typed.Nothing || b.isKept(e, as) {
		return e
	}
	return b.node(&typed.Keep{Value: e, As: as}, e.Info().Pos, typeOf(e))
}

// isKept reports whether e has seen to these ranges by itself.
func (b *body) isKept(e typed.Expr, as typed.Type) bool {
	maker, t := e, typeOf(e)
	if call, ok := e.(*typed.Call); ok {
		fn, written := typeOf(call.Fn).(*typed.Func)
		if !written {
			return false
		}
		maker, t = call.Fn, fn.Result
	}
	switch maker.(type) {
	case *typed.Ref, *typed.Lambda, *typed.ListLit:
		return b.ranges(t).String() == as.String()
	default:
		return false
	}
}

// ranges returns t as a [typed.Keep] has it, which is Nothing if t changes no value.
// What was only inferred has no bounds.
func (b *body) ranges(t typed.Type) typed.Type { return mapBounds(t, b.rangeOf) }

// noteBounds tells each value that e may end in of the bounds in t that nothing enforces.
func noteBounds(e typed.Expr, t typed.Type) typed.Expr {
	if bounds := unenforced(t); bounds != nil {
		for _, end := range lastSteps(&e, nil) {
			info := (*end).Info()
			info.Bounds = append(info.Bounds, bounds)
		}
	}
	return e
}

// unenforced returns the bounds in t that neither clamp nor wrap, or nil.
func unenforced(t typed.Type) typed.Type {
	bounds := mapBounds(t, func(limits *bounded) typed.Type {
		if limits.mode == "clamping" || limits.mode == "wrapping" {
			return typed.Nothing
		}
		return typed.Range{Low: limits.low, High: limits.high}
	})
	if bounds == typed.Nothing {
		return nil
	}
	return bounds
}

// mapBounds returns t with each bounded Integer replaced, and Nothing for each part in which all become Nothing.
func mapBounds(t typed.Type, replace func(*bounded) typed.Type) typed.Type {
	switch t := t.(type) {
	case *bounded:
		return replace(t)
	case *unit:
		return mapBounds(t.written, replace)
	case *typed.Data, *typed.List, *typed.Func:
		some := false
		as := typed.MapParts(t, func(part typed.Type) typed.Type {
			part = mapBounds(part, replace)
			some = some || part != typed.Nothing
			return part
		})
		if fn, ok := as.(*typed.Func); ok {
			fn.Effects = nil
		}
		if some {
			return as
		}
		return typed.Nothing
	default:
		return typed.Nothing
	}
}

func (b *body) rangeOf(limits *bounded) typed.Type {
	var lowest, highest int64 = math.MinInt32, math.MaxInt32
	if b.library.Wide {
		lowest, highest = math.MinInt64, math.MaxInt64
	}
	r := typed.Range{Low: min(max(limits.low, lowest), highest), High: max(min(limits.high, highest), lowest)}
	switch {
	case limits.mode == "clamping":
		r.By = b.library.Prelude.values["int-clamp"].def
	case limits.mode == "wrapping" && limits.high < highest:
		r.By = b.library.Prelude.values["int-wrap"].def
	default:
		return typed.Nothing
	}
	return r
}

// checkLiterals reports the literals of e that lie outside bounds which neither clamp nor wrap.
func (b *body) checkLiterals(e typed.Expr, want typed.Type) {
	switch e := e.(type) {
	case *typed.IntLit:
		limits, ok := want.(*bounded)
		if ok && limits.mode != "clamping" && limits.mode != "wrapping" && (e.Value < limits.low || e.Value > limits.high) {
			b.errorf(e.Pos, "%d is not between %d and %d", e.Value, limits.low, limits.high)
		}
	case *typed.Make:
		if data, ok := want.(*typed.Data); ok && len(data.Args) > 0 && data.Decl == e.Ctor.Decl {
			for i, arg := range e.Args {
				b.checkLiterals(arg, data.FieldType(e.Ctor, i))
			}
		}
	case *typed.ListLit:
		if list, ok := want.(*typed.List); ok && list != e.Type {
			for _, elem := range e.Elems {
				b.checkLiterals(elem, list.Elem)
			}
		}
	default:
	}
}
