// Package regroup puts the scalars of a chapter together again into the records
// of its source, for the back ends whose output people read.
//
// It follows the notes that lowering left (see "Records" in package ir), and
// gives a copy of the chapter in which parameters, results, variables, constants
// and tables may have a record's type. The copy differs in these ways, too:
//
//   - [ir.Make] builds a record, [ir.Member] reads it, and an [ir.Literal] of its type is its zero.
//   - A call that has one result and no effect stands where its value is used, unless the source names it.
//   - The tag of a variant is a named constant.
//
// It computes the same scalars by the same operations. It is only for spelling:
// the verifier, the evaluator and the optimiser take the original.
package regroup

import (
	"cmp"
	"slices"
	"sync"

	"github.com/codexgen/codexgen/internal/ir"
	"github.com/codexgen/codexgen/internal/namer"
)

// Results says how a target's functions give several values.
type Results uint8

// The kinds of target.
const (
	OneResult      Results = iota // always as one record
	SeveralResults                // a tuple's as they are
)

// A regrouper holds the copies made so far of a chapter's declarations.
type regrouper struct {
	records ir.Records
	results Results
	funcs   map[*ir.Func]*ir.Func
	consts  map[any]*ir.Const // by scalar constant or whole
	tables  map[any]*ir.Table // by scalar table or list; nil for a list that stays in columns
	tags    []*ir.Const       // of every variant that has been met
	met     map[*ir.Variant]bool

	fewestRead func() map[*ir.List]int
}

// Chapter returns the copy of c. Its entries are copies too, in the same order, with the same buffers and uniforms.
func Chapter(c *ir.Chapter, results Results) *ir.Chapter {
	r := &regrouper{
		records: slices.Clip(c.Records), results: results,
		funcs: map[*ir.Func]*ir.Func{}, consts: map[any]*ir.Const{}, tables: map[any]*ir.Table{}, met: map[*ir.Variant]bool{},
		fewestRead: sync.OnceValue(func() map[*ir.List]int { return fewestRead(c.Funcs) }),
	}
	var reach ir.Reach
	for _, k := range c.Consts {
		r.constant(k)
	}
	for _, fn := range c.Funcs {
		r.funcs[fn] = r.function(fn)
	}
	for _, k := range r.tags {
		reach.AddConst(k)
	}
	for _, k := range c.Consts {
		reach.AddConst(root(r.constant(k)).(*ir.Const))
	}
	for _, e := range c.Entries { // A function goes if only a field that nothing reads has called it.
		reach.AddFunc(r.funcs[e.Func])
	}
	regrouped := *c
	regrouped.Records, regrouped.Consts, regrouped.Tables, regrouped.Funcs = r.records, reach.Consts, reach.Tables, reach.Funcs
	regrouped.Entries = nil
	for _, e := range c.Entries {
		e := *e
		e.Func = r.funcs[e.Func]
		regrouped.Entries = append(regrouped.Entries, &e)
	}
	return &regrouped
}

// Used returns the records of c, a regrouped chapter, that some of its declarations need, in the order of the source.
func Used(c *ir.Chapter, consts []*ir.Const, tables []*ir.Table, funcs []*ir.Func) (used []*ir.Record) {
	if len(c.Records) == 0 {
		return nil
	}
	seen := map[ir.Type]bool{}
	var add func(t ir.Type)
	add = func(t ir.Type) {
		if t.IsRecord() && !seen[t] {
			seen[t] = true
			for _, field := range c.Records.Of(t).Fields {
				add(field.Type)
			}
			used = append(used, c.Records.Of(t))
		}
	}
	for _, k := range consts {
		add(k.ResultType())
	}
	for _, t := range tables {
		add(t.Elem)
	}
	for _, fn := range funcs {
		for _, t := range slices.Concat(typesOf(fn.Params), resultTypes(fn)) {
			add(t)
		}
		for n := range fn.Body.Nodes() {
			if e, ok := n.(ir.Expr); ok {
				add(e.ResultType())
			}
		}
	}
	slices.SortStableFunc(used, func(a, b *ir.Record) int { return cmp.Or(c.ComparePlaces(a.Pos, b.Pos), cmp.Compare(a.Name, b.Name)) })
	return used
}

// resultsOf returns what the copy of fn yields.
func (r *regrouper) resultsOf(fn *ir.Func) []ir.Result {
	data := fn.Results
	if len(data) > 0 && data[0].Type == ir.Device {
		data = data[1:]
	}
	results, record := slices.Clone(fn.Results[:len(fn.Results)-len(data)]), fn.Record
	switch {
	case record == nil && (len(data) <= 1 || r.results == SeveralResults):
		return fn.Results
	case record == nil:
		record = &ir.Record{Name: namer.Pascal(fn.Name) + "Result", Scalars: len(data)}
		for _, result := range data {
			record.Fields = append(record.Fields, ir.Field(result))
		}
		r.records.Add(record)
	case record.Tuple && r.results == SeveralResults:
		for _, field := range record.Fields {
			results = append(results, ir.Result(field))
		}
		return results
	}
	return append(results, ir.Result{Type: record.Type})
}

// constant returns what stands for k: its copy, or a member of the constant that it is a part of.
func (r *regrouper) constant(k *ir.Const) ir.Expr {
	outside := &function{regrouper: r} // A constant has no variables.
	if k.Whole == nil {
		if r.consts[k] == nil {
			copied := *k
			copied.Expr = outside.expr(k.Expr)
			r.consts[k] = &copied
		}
		return r.consts[k]
	}
	if w := k.Whole; r.consts[w] == nil {
		var values []ir.Expr
		for _, part := range w.Parts {
			values = append(values, part.(*ir.Const).Expr)
		}
		r.consts[w] = &ir.Const{Name: w.Name, Doc: w.Parts[0].(*ir.Const).Doc, Pos: k.Pos, Expr: outside.gather(w.Type, values)}
	}
	return r.scalar(r.consts[k.Whole], slices.Index(k.Whole.Parts, ir.Expr(k)))
}

// literal returns what stands for l: its name, if it is a tag.
func (r *regrouper) literal(l ir.Literal) ir.Expr {
	if l.Variant == nil {
		return l
	}
	if !r.met[l.Variant] {
		r.met[l.Variant], r.tags = true, append(r.tags, l.Variant.Tags...)
	}
	return l.Variant.Tags[l.Value]
}

// lookup returns what stands for l, given what stands for its index.
func (r *regrouper) lookup(l *ir.Lookup, index ir.Expr) ir.Expr {
	if rows := r.list(l.List); rows != nil {
		return r.scalar(&ir.Lookup{Table: rows, Index: index, Pos: l.Pos}, slices.Index(l.List.Columns, l.Table))
	}
	if r.tables[l.Table] == nil {
		copied := *l.Table
		if copied.Variant != nil {
			copied.Values, copied.Rows = nil, r.rows(copied.Elem, l.Table)
		}
		r.tables[l.Table] = &copied
	}
	return &ir.Lookup{Table: r.tables[l.Table], Index: index, Pos: l.Pos}
}

// list returns the table of l's records, or nil if it is to have none.
func (r *regrouper) list(l *ir.List) *ir.Table {
	if table, known := r.tables[l]; known || l == nil {
		return table
	}
	if r.tables[l] = nil; !r.staysInColumns(l) {
		first := l.Columns[0]
		r.tables[l] = &ir.Table{Name: l.Name, Doc: first.Doc, Pos: first.Pos, Elem: l.Elem, Rows: r.rows(l.Elem, l.Columns...)}
	}
	return r.tables[l]
}

func (r *regrouper) rows(elem ir.Type, columns ...*ir.Table) []ir.Expr {
	rows, outside := make([]ir.Expr, len(columns[0].Values)), &function{regrouper: r}
	for i := range rows {
		var row []ir.Expr
		for _, column := range columns {
			row = append(row, ir.Literal{Type: column.Elem, Value: column.Values[i], Variant: column.Variant})
		}
		rows[i] = outside.gather(elem, row)
	}
	return rows
}

// scalar returns scalar number n of e, which is e itself unless that is a record.
func (r *regrouper) scalar(e ir.Expr, n int) ir.Expr {
	record := r.records.Of(e.ResultType())
	if record == nil {
		return e
	}
	field := 0
	for ; n >= r.records.Scalars(record.Fields[field].Type); field++ {
		n -= r.records.Scalars(record.Fields[field].Type)
	}
	return r.scalar(&ir.Member{Of: e, Record: record, Field: field}, n)
}

// root returns the record that e is taken out of, or else e.
func root(e ir.Expr) ir.Expr {
	if m, ok := e.(*ir.Member); ok {
		return root(m.Of)
	}
	return e
}

func typesOf(vars []*ir.Var) (types []ir.Type) {
	for _, v := range vars {
		types = append(types, v.Type)
	}
	return types
}

func resultTypes(fn *ir.Func) (types []ir.Type) {
	for _, result := range fn.Results {
		types = append(types, result.Type)
	}
	return types
}
