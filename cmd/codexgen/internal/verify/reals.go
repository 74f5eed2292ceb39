package verify

import (
	"slices"

	"github.com/codexgen/codexgen/internal/ir"
)

// inexactBuffers returns the buffers in which a Real may decide what the entry
// stores, where, or whether it does. A GPU must get the others right to the bit.
func inexactBuffers(entry *ir.Entry) []*ir.Buffer {
	t := &taint{marked: map[any]bool{}}
	for before := -1; before != len(t.marked); {
		before, t.results = len(t.marked), map[*ir.Func]bool{}
		t.block(entry.Func.Body, nil, false)
	}
	return slices.DeleteFunc(slices.Clone(entry.Buffers), func(b *ir.Buffer) bool { return !t.marked[b] })
}

// A taint follows what depends on a Real. Its methods report whether their argument's values do.
type taint struct {
	marked  map[any]bool      // variables, buffers, and loops whose number of turns depends on one
	results map[*ir.Func]bool // for arguments that do not
}

func (t *taint) mark(node any, tainted bool) {
	if tainted {
		t.marked[node] = true
	}
}

func (t *taint) define(vars []*ir.Var, tainted bool) {
	for _, v := range ir.Data(vars) {
		t.mark(v, tainted)
	}
}

func (t *taint) assign(loop *ir.Loop, values []ir.Expr) {
	for i, value := range values {
		t.define(loop.Vars[i:i+1], t.expr(value))
	}
}

// block follows b, which is within loop, and is steered if a Real decides whether it runs.
func (t *taint) block(b *ir.Block, loop *ir.Loop, steered bool) bool {
	for _, s := range b.Stmts {
		t.stmt(s, steered)
	}
	switch exit := b.Exit.(type) {
	case *ir.Yield:
		return steered || t.any(exit.Values)
	case *ir.If:
		steered = steered || t.expr(exit.Cond)
		then := t.block(exit.Then, loop, steered)
		return t.block(exit.Else, loop, steered) || then
	case *ir.Loop:
		t.assign(exit, exit.Init)
		return t.block(exit.Body, exit, steered || t.marked[exit])
	case *ir.Again:
		t.assign(loop, exit.Values)
		t.mark(loop, steered)
	}
	return steered
}

func (t *taint) stmt(s ir.Stmt, steered bool) {
	switch s := s.(type) {
	case *ir.Let:
		t.mark(s.Var, t.expr(s.Value))
	case *ir.Call:
		t.define(s.Results, t.call(s.Func, steered || t.any(s.Args)))
	case *ir.Nest:
		t.define(s.Results, t.block(s.Body, nil, steered))
	case *ir.Load:
		t.mark(s.Result, t.marked[s.Buffer] || t.expr(s.Index))
	case *ir.Store:
		t.mark(s.Buffer, steered || t.expr(s.Index) || t.expr(s.Value))
	}
}

// call follows f. A tainted call taints all that f may store and yield.
func (t *taint) call(f *ir.Func, tainted bool) bool {
	if tainted {
		for _, b := range f.Buffers {
			t.mark(b, b.Stored)
		}
		return true
	}
	if _, known := t.results[f]; !known {
		t.results[f] = t.block(f.Body, nil, false)
	}
	return t.results[f]
}

func (t *taint) any(exprs []ir.Expr) bool { return slices.ContainsFunc(exprs, t.expr) }

func (t *taint) expr(e ir.Expr) bool {
	if e.ResultType().IsReal() {
		return true
	}
	switch e := e.(type) {
	case *ir.Var:
		return t.marked[e]
	case *ir.Apply:
		return t.any(e.Args)
	case *ir.Invoke:
		return t.call(e.Func, t.any(e.Args))
	case *ir.Lookup:
		return t.expr(e.Index)
	}
	return false
}
