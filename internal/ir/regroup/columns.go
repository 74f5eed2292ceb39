package regroup

import (
	"slices"

	"github.com/codexgen/codexgen/internal/diag"
	"github.com/codexgen/codexgen/internal/ir"
)

// A driver may copy a table into every thread, at each place that reads it. So these bound a table of records.
const (
	maxScalars = 1024
	maxUnread  = 64 // in the fields that one place has no use for
)

// staysInColumns reports whether l is to keep a table for each scalar.
func (r *regrouper) staysInColumns(l *ir.List) bool {
	// WGSL has no constant that is not finite, and holds the bits of such a column.
	needsBits := func(t *ir.Table) bool {
		return slices.ContainsFunc(t.Values, func(v ir.Value) bool { return !v.IsFinite(t.Elem) })
	}
	rows := len(l.Columns[0].Values)
	switch scalars := rows * len(l.Columns); {
	case scalars > maxScalars || slices.ContainsFunc(l.Columns, needsBits):
		return true
	case scalars <= maxUnread:
		return false
	}
	return rows*(len(l.Columns)-r.fewestRead()[l]) > maxUnread
}

// A reading finds the lookups that matter to some effect or branch, through any calls.
type reading struct {
	sources map[*ir.Var][]ir.Expr // what may flow into each variable that is not yet known to matter
	results map[*ir.Func][]*ir.Var
	matter  []ir.Expr
}

// A place is one list-at of the source.
type place struct {
	list *ir.List
	pos  diag.Pos
}

// fewestRead returns, for each list, the fewest columns that matter at a place where any does.
func fewestRead(funcs []*ir.Func) map[*ir.List]int {
	r := &reading{sources: map[*ir.Var][]ir.Expr{}, results: map[*ir.Func][]*ir.Var{}}
	for _, fn := range funcs {
		for range fn.Results {
			r.results[fn] = append(r.results[fn], &ir.Var{})
		}
		r.block(fn.Body, r.results[fn], nil)
		for n := range fn.Body.Nodes() {
			if callee := ir.Callee(n); callee != nil {
				r.flow(callee.Params, ir.Operands(n))
			}
		}
	}
	fewest := map[*ir.List]int{}
	for at, columns := range r.columns() {
		if n, ok := fewest[at.list]; !ok || len(columns) < n {
			fewest[at.list] = len(columns)
		}
	}
	return fewest
}

func (r *reading) flow(vars []*ir.Var, values []ir.Expr) {
	for i, v := range vars {
		r.sources[v] = append(r.sources[v], values[i])
	}
}

// block notes the flows in b, whose yields set results, and whose turns set turn.
func (r *reading) block(b *ir.Block, results, turn []*ir.Var) {
	for _, s := range b.Stmts {
		switch s := s.(type) {
		case *ir.Let:
			r.flow([]*ir.Var{s.Var}, ir.Operands(s))
		case *ir.Call:
			r.flow(s.Results, exprsOf(r.results[s.Func]))
		case *ir.Nest:
			r.block(s.Body, s.Results, nil)
		default: // The rest are effects.
			r.matter = append(r.matter, ir.Operands(s)...)
		}
	}
	switch e := b.Exit.(type) {
	case *ir.Yield:
		r.flow(results, e.Values)
	case *ir.Again:
		r.flow(turn, e.Values)
	case *ir.Loop:
		r.flow(e.Vars, e.Init)
		r.block(e.Body, results, e.Vars)
	case *ir.If:
		r.matter = append(r.matter, e.Cond)
		r.block(e.Then, results, turn)
		r.block(e.Else, results, turn)
	default:
		panic(diag.Unhandled(e))
	}
}

// columns follows the flows back from what matters, and returns the tables that it comes to at each place.
func (r *reading) columns() map[place][]*ir.Table {
	columns := map[place][]*ir.Table{}
	for i := 0; i < len(r.matter); i++ {
		switch e := r.matter[i].(type) {
		case *ir.Var:
			r.matter, r.sources[e] = append(r.matter, r.sources[e]...), nil
		case *ir.Invoke:
			r.matter = append(r.matter, r.results[e.Func][0])
		case *ir.Lookup:
			if at := (place{e.List, e.Pos}); !slices.Contains(columns[at], e.Table) {
				columns[at] = append(columns[at], e.Table)
			}
			r.matter = append(r.matter, e.Index)
		default:
			r.matter = append(r.matter, ir.Operands(e)...)
		}
	}
	return columns
}
