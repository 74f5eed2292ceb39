package lower

import (
	"fmt"

	"github.com/codexgen/codexgen/internal/diag"
	"github.com/codexgen/codexgen/internal/ir"
	"github.com/codexgen/codexgen/internal/typed"
)

// A tableKey is equal for a list that is evaluated again, so that it gives the same tables.
type tableKey struct {
	pos    diag.Pos
	column int
	elem   ir.Type
	values string
}

// fold starts to work out calls and ifs on constants, and returns the function that stops it.
func (f *function) fold(subject string) (stop func()) {
	folding, outer := f.folding, f.subject
	f.folding, f.subject = true, subject
	return func() { f.folding, f.subject = folding, outer }
}

func (f *function) listLit(e *typed.ListLit, s *scope) value {
	defer f.fold(f.subject)()
	l := list{name: f.subject, length: len(e.Elems), zero: f.zero(s.resolve(e.Type).(*typed.List).Elem, e.Pos)}
	if isStatic(l.zero) {
		f.faults.Errorf(e.Pos, "a list of lists or of functions cannot be translated").
			Suggest("write one list of numbers or records, and compute the index")
		return nil
	}
	f.mapScalars(l.zero, f.subject, func(name string, zero scalar) scalar {
		l.tables = append(l.tables, &ir.Table{Name: name, Pos: e.Pos, Elem: zero.expr.ResultType(), Variant: zero.expr.(ir.Literal).Variant})
		return zero
	})
	for _, elem := range e.Elems {
		if !f.addRow(l.tables, elem, s) {
			return nil
		}
	}
	if s.def.Body == e && len(l.tables) > 0 {
		l.tables[0].Doc = s.def.Prose
	}
	for i, table := range l.tables {
		l.tables[i] = f.intern(table, i)
	}
	return l
}

// intern returns the first table that is like this column of a list.
func (c *chapter) intern(table *ir.Table, column int) *ir.Table {
	key := tableKey{table.Pos, column, table.Elem, fmt.Sprint(table.Values)}
	if c.tables[key] == nil {
		c.tables[key] = table
	}
	return c.tables[key]
}

// row returns the scalars of an element.
func (l list) row(n int) []ir.Expr {
	row := make([]ir.Expr, len(l.tables))
	for i, table := range l.tables {
		row[i] = ir.Literal{Type: table.Elem, Value: table.Values[n], Variant: table.Variant}
	}
	return row
}

// addRow adds the scalars of elem to the tables, and reports whether it could.
func (f *function) addRow(tables []*ir.Table, elem typed.Expr, s *scope) bool {
	faults := len(f.faults)
	row, ok := constants(f.flatten(f.eval(elem, s, use{})))
	if len(f.faults) > faults {
		return false
	}
	if !ok || len(row) != len(tables) {
		f.faults.Errorf(elem.Info().Pos, "a list must be constant, but this element is not").
			Suggest("build it from literals and the chapter's constants, not from a let or a parameter; or use a tuple, or when")
		return false
	}
	for i, table := range tables {
		table.Values = append(table.Values, row[i])
	}
	return true
}

func (f *function) list(e typed.Expr, s *scope) (list, bool) {
	v := f.value(e, s)
	if v == (absent{}) {
		f.refuseAbsent(e)
	}
	l, ok := v.(list)
	return l, ok
}

func (f *function) listLength(e *typed.Op, s *scope) value {
	if l, ok := f.list(e.Args[0], s); ok {
		return scalar{expr: f.intLiteral(l.length)}
	}
	return nil
}

func (f *function) listAt(e *typed.Op, s *scope) value {
	l, _ := f.list(e.Args[0], s)
	index := f.scalar(e.Args[1], s)
	n, known := constant(index)
	known = known && (f.folding || !isNamed(index))
	if l.length == 0 || known && n >= ir.Value(l.length) { // A Value is unsigned.
		return l.zero
	}
	if known {
		return f.fill(l.zero, l.row(int(n)))
	}
	if len(l.tables) > 1 {
		index = f.atom(index, f.subject+"-index")
	}
	row, shape := make([]ir.Expr, len(l.tables)), f.listOf(l)
	for i, table := range l.tables {
		row[i] = &ir.Lookup{Table: table, Index: index, Pos: e.Pos, List: shape}
	}
	return f.fill(l.zero, row)
}
