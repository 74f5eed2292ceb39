package emitgo

import (
	"slices"

	"github.com/codexgen/codexgen/internal/diag"
	"github.com/codexgen/codexgen/internal/ir"
)

// usage tells which variables of a function matter to its results or effects.
// The rest are left out, since Go refuses a variable that is never read.
type usage struct {
	reads map[*ir.Var]int // how often live code reads each variable

	// waiting holds, for each variable not yet known to be live, the
	// expressions that become live with it.
	waiting map[*ir.Var][]ir.Expr
}

// A flow says where the exits of a region send their values.
type flow struct {
	results []*ir.Var // nil for a function, all of whose results are live
	loop    *ir.Loop
	runs    *ir.Var // stands for the region itself, and is live if that must run
}

func analyse(fn *ir.Func) *usage {
	u := &usage{reads: map[*ir.Var]int{}, waiting: map[*ir.Var][]ir.Expr{}}
	u.block(fn.Body, flow{})
	return u
}

func (u *usage) live(v *ir.Var) bool { return u.reads[v] > 0 }

// runs reports whether a statement with these results must be kept.
func (u *usage) runs(results []*ir.Var) bool {
	return hasEffects(results) || slices.ContainsFunc(results, u.live)
}

func hasEffects(results []*ir.Var) bool { return len(ir.Data(results)) < len(results) }

func (u *usage) block(b *ir.Block, f flow) {
	for _, stmt := range b.Stmts {
		switch stmt := stmt.(type) {
		case *ir.Let:
			u.need(stmt.Var, stmt.Value)
		case *ir.Load:
			u.need(stmt.Result, stmt.Index)
		case *ir.Store, *ir.Atomic:
			u.need(nil, ir.Operands(stmt)...)
		case *ir.Barrier:
		case *ir.Call:
			u.need(u.statement(stmt.Results), ir.Data(stmt.Args)...)
		case *ir.Nest:
			u.block(stmt.Body, flow{results: stmt.Results, runs: u.statement(stmt.Results)})
		default:
			panic(diag.Unhandled(stmt))
		}
	}
	switch exit := b.Exit.(type) {
	case *ir.Yield:
		if f.results == nil {
			u.need(nil, ir.Data(exit.Values)...)
		}
		u.assign(f.results, exit.Values)
	case *ir.If:
		u.need(f.runs, exit.Cond)
		u.block(exit.Then, f)
		u.block(exit.Else, f)
	case *ir.Loop:
		f.loop = exit
		u.assign(exit.Vars, exit.Init)
		u.block(exit.Body, f)
	case *ir.Again:
		u.assign(f.loop.Vars, exit.Values)
	default:
		panic(diag.Unhandled(exit))
	}
}

// statement returns a variable that is live if any of results is, or nil if
// the statement that defines them has effects and so always runs.
func (u *usage) statement(results []*ir.Var) *ir.Var {
	if hasEffects(results) {
		return nil
	}
	runs := new(ir.Var)
	for _, v := range results {
		u.need(v, runs)
	}
	return runs
}

func (u *usage) assign(vars []*ir.Var, values []ir.Expr) {
	for i, v := range vars {
		u.need(v, values[i])
	}
}

// need records that exprs are live if v is, or in any case if v is nil.
func (u *usage) need(v *ir.Var, exprs ...ir.Expr) {
	if v != nil && !u.live(v) {
		u.waiting[v] = append(u.waiting[v], exprs...)
		return
	}
	for _, e := range exprs {
		for n := range ir.Walk(e) {
			if read, ok := n.(*ir.Var); ok {
				if u.reads[read]++; u.reads[read] == 1 {
					u.need(nil, u.waiting[read]...)
				}
			}
		}
	}
}
