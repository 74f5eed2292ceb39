package regroup

import (
	"slices"
	"strings"

	"github.com/codexgen/codexgen/internal/ir"
)

// maxChoiceDepth is how many ifs may lead to a choice between records that becomes
// another. Deeper down it stays a select of each scalar, as WGSL compilers limit nesting.
const maxChoiceDepth = 12

// values returns a value of each type, made of scalars of the original.
func (f *function) values(types []ir.Type, scalars []ir.Expr) []ir.Expr {
	values := make([]ir.Expr, len(types))
	for i, t := range types {
		n := f.records.Scalars(t)
		values[i], scalars = f.gather(t, scalars[:n]), scalars[n:]
	}
	return values
}

// gather returns the plainest value of type t that has these scalars of the original.
func (f *function) gather(t ir.Type, scalars []ir.Expr) ir.Expr {
	record := f.records.Of(t)
	if record == nil {
		return f.expr(scalars[0])
	}
	if holder := f.holderOf(t, scalars); holder != nil {
		return holder
	}
	if f.testOf(record, scalars) != nil {
		v := &ir.Var{Name: strings.ToLower(record.Name) + "-choice", Type: t, Unnamed: true}
		f.emit(&ir.Nest{Results: []*ir.Var{v}, Body: f.choose(record, scalars)})
		return v
	}
	if made := f.construct(record, scalars); made != nil {
		return made
	}
	types := make([]ir.Type, len(record.Fields))
	for i, field := range record.Fields {
		types[i] = field.Type
	}
	fields := f.values(types, scalars)
	if first, ok := fields[0].(*ir.Member); ok && first.Record == record && areMembers(fields, first.Of) {
		return first.Of
	}
	return &ir.Make{Record: record, Args: fields}
}

// areMembers reports whether fields are those of whole, in order.
func areMembers(fields []ir.Expr, whole ir.Expr) bool {
	for i, field := range fields {
		if m, ok := field.(*ir.Member); !ok || m.Field != i || !same(m.Of, whole) {
			return false
		}
	}
	return true
}

// same reports whether a and b are one value, though each scalar has its own way to its record.
func same(a, b ir.Expr) bool {
	switch a := a.(type) {
	case *ir.Member:
		b, ok := b.(*ir.Member)
		return ok && a.Field == b.Field && same(a.Of, b.Of)
	case *ir.Lookup:
		b, ok := b.(*ir.Lookup)
		return ok && a.Table == b.Table && same(a.Index, b.Index)
	default:
		return a == b
	}
}

// construct returns the variant that has these scalars, or nil unless one constructor is known to make it.
func (f *function) construct(record *ir.Record, scalars []ir.Expr) *ir.Make {
	tag, known := scalars[0].(ir.Literal)
	if !known || record.Ctors == nil {
		return nil
	}
	made := &ir.Make{Record: record, Ctor: &record.Ctors[tag.Value]}
	isGiven := func(field int) bool { return field == 0 || made.Ctor.From <= field && field < made.Ctor.To }
	fields := f.split(record, scalars)
	for i, field := range fields {
		if !isGiven(i) && slices.ContainsFunc(field, isNotZero) {
			return nil
		}
	}
	for i, field := range record.Fields {
		var arg ir.Expr = ir.Literal{Type: field.Type}
		if isGiven(i) {
			arg = f.gather(field.Type, fields[i])
		}
		made.Args = append(made.Args, arg)
	}
	return made
}

func isNotZero(e ir.Expr) bool {
	l, ok := e.(ir.Literal)
	return !ok || l.Value != 0
}

// split returns the scalars of each field of a record.
func (r *regrouper) split(record *ir.Record, scalars []ir.Expr) (fields [][]ir.Expr) {
	for _, field := range record.Fields {
		n := r.records.Scalars(field.Type)
		fields, scalars = append(fields, scalars[:n]), scalars[n:]
	}
	return fields
}

// testOf returns the first of the selects that an if between two records has become, or nil if scalars are not that.
func (f *function) testOf(record *ir.Record, scalars []ir.Expr) *ir.Apply {
	var selects []*ir.Apply
	for _, e := range scalars {
		a, ok := e.(*ir.Apply)
		switch {
		case ok && a.Op == ir.Select && (selects == nil || a.Args[0] == selects[0].Args[0]):
			selects = append(selects, a)
		case len(ir.Operands(e)) > 0:
			return nil
		}
	}
	choosesTag := selects != nil && record.Ctors != nil && len(scalars) > 1 && scalars[0] == ir.Expr(selects[0])
	if f.depth >= maxChoiceDepth || len(selects) < 2 && !choosesTag {
		return nil
	}
	return selects[0]
}

// choose returns a block that yields the record with these scalars.
func (f *function) choose(record *ir.Record, scalars []ir.Expr) *ir.Block {
	return f.inBlock(func() ir.Exit {
		test := f.testOf(record, scalars)
		if test == nil {
			return &ir.Yield{Values: []ir.Expr{f.gather(record.Type, scalars)}}
		}
		arm := func(operand int) *ir.Block {
			chosen := slices.Clone(scalars)
			for i, e := range scalars {
				if a, ok := e.(*ir.Apply); ok {
					chosen[i] = a.Args[operand]
				}
			}
			return f.choose(record, chosen)
		}
		f.noteShared(test.Args[0])
		f.depth++
		defer func() { f.depth-- }()
		return &ir.If{Cond: f.expr(test.Args[0]), Then: arm(1), Else: arm(2), Pos: test.Pos}
	})
}
