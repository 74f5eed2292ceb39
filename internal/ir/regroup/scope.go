package regroup

import (
	"slices"

	"github.com/codexgen/codexgen/internal/ir"
)

// A scope knows what holds the scalars of the original at some point of the copy.
// Every variable is assigned once, so any record with the same scalars will do for another.
type scope struct {
	scalars map[*ir.Var]ir.Expr // those that do not stand for themselves
	holders map[ends][]holder   // the latest last
	undo    []func()
}

// A holder is a variable, or a member of one, and the scalars of the original that it has.
type holder struct {
	expr    ir.Expr
	scalars []ir.Expr
}

// The ends of a record nearly always tell it from all others.
type ends struct {
	typ         ir.Type
	first, last ir.Expr
}

func endsOf(t ir.Type, scalars []ir.Expr) ends { return ends{t, scalars[0], scalars[len(scalars)-1]} }

func newScope() scope { return scope{scalars: map[*ir.Var]ir.Expr{}, holders: map[ends][]holder{}} }

// holderOf returns what holds the record with these scalars, or nil.
func (s *scope) holderOf(t ir.Type, scalars []ir.Expr) ir.Expr {
	for _, h := range slices.Backward(s.holders[endsOf(t, scalars)]) {
		if slices.Equal(h.scalars, scalars) {
			return h.expr
		}
	}
	return nil
}

// forget takes back all but the first so many things that s has learnt.
func (s *scope) forget(mark int) {
	for _, undo := range slices.Backward(s.undo[mark:]) {
		undo()
	}
	s.undo = s.undo[:mark]
}

func always(*ir.Var) bool { return true }

// bind makes e stand for a value with these scalars, and its members for those of its fields that have a variable which it takes.
func (f *function) bind(e ir.Expr, scalars []ir.Expr, takes func(*ir.Var) bool) {
	record := f.records.Of(e.ResultType())
	if record == nil {
		v := scalars[0].(*ir.Var)
		before := f.expr(v)
		f.scalars[v], f.undo = e, append(f.undo, func() { f.scalars[v] = before })
		return
	}
	key := endsOf(record.Type, scalars)
	before := f.holders[key]
	f.holders[key], f.undo = append(before, holder{e, scalars}), append(f.undo, func() { f.holders[key] = before })
	isTaken := func(e ir.Expr) bool {
		v, ok := e.(*ir.Var)
		return ok && takes(v)
	}
	for i, field := range f.split(record, scalars) {
		if slices.ContainsFunc(field, isTaken) {
			f.bind(&ir.Member{Of: e, Record: record, Field: i}, field, takes)
		}
	}
}

// name gives a variable to each value that the source names here, unless it has one.
func (f *function) name(namings []*ir.Naming) {
	for _, n := range namings {
		isOwn := func(v *ir.Var) bool { return slices.Contains(n.Own, v) }
		scalars := slices.Clone(n.Parts)
		for _, v := range n.Own {
			scalars[slices.Index(scalars, ir.Expr(v))] = f.absorbed[v]
		}
		switch value := f.gather(n.Type, scalars).(type) {
		case *ir.Const:
		case *ir.Var:
			if value.Type.IsRecord() && value.Unnamed {
				f.bind(value, n.Parts, isOwn)
				if n.Written {
					value.Name, value.Unnamed = n.Name, false
				}
			}
		case *ir.Make: // What it borrows from other names is still read from them.
			f.bind(f.define(n, value), n.Parts, func(v *ir.Var) bool { return isOwn(v) || isUnnamed(root(f.expr(v))) })
		default:
			f.bind(f.define(n, value), n.Parts, always)
		}
	}
}

func (f *function) define(n *ir.Naming, value ir.Expr) *ir.Var {
	v := &ir.Var{Name: n.Name, Type: n.Type, Unnamed: !n.Written}
	f.let(v, value)
	return v
}

func isUnnamed(e ir.Expr) bool {
	v, ok := e.(*ir.Var)
	return ok && v.Unnamed
}
