package emitwgsl

import (
	"slices"

	"github.com/codexgen/codexgen/internal/diag"
	"github.com/codexgen/codexgen/internal/ir"
	"github.com/codexgen/codexgen/internal/ir/regroup"
)

// A reach is the part of a chapter that its shader needs. That is less than the
// chapter holds, because WGSL has its own form of some built-in functions.
type reach struct {
	ir.Reach
	records []*ir.Record

	mentions map[*ir.Func][]any    // the constants, tables, functions and buffers that each names
	made     map[*ir.Ctor]*ir.Make // one use of each constructor that a function calls
	read     map[*ir.Var]bool
	accesses map[*ir.Buffer][]access
}

func reachOf(c *ir.Chapter) *reach {
	r := &reach{
		Reach:    ir.Reach{Skip: isNative},
		mentions: map[*ir.Func][]any{},
		made:     map[*ir.Ctor]*ir.Make{},
		read:     map[*ir.Var]bool{},
		accesses: map[*ir.Buffer][]access{},
	}
	for _, e := range c.Entries {
		r.AddFunc(e.Func)
	}
	for _, f := range r.Funcs {
		r.study(f)
	}
	r.records = regroup.Used(c, r.Consts, r.Tables, r.Funcs)
	r.Consts = ir.Reached(&r.Reach, c.Consts) // The tags of a variant share a position, and keep this order.
	inSourceOrder(c, r.Consts, func(k *ir.Const) diag.Pos { return k.Pos })
	inSourceOrder(c, r.Tables, func(t *ir.Table) diag.Pos { return t.Pos })
	inSourceOrder(c, r.Funcs, func(f *ir.Func) diag.Pos { return f.Pos })
	return r
}

// inSourceOrder sorts declarations. WGSL allows any order, and this one holds still when a call is added.
func inSourceOrder[D any](c *ir.Chapter, decls []D, pos func(D) diag.Pos) {
	slices.SortStableFunc(decls, func(a, b D) int { return c.ComparePlaces(pos(a), pos(b)) })
}

// study records what f names, reads, loads and stores.
func (r *reach) study(f *ir.Func) {
	mention := func(decl any) { r.mentions[f] = append(r.mentions[f], decl) }
	for n := range f.Body.Nodes() {
		switch n := n.(type) {
		case *ir.Var:
			r.read[n] = true
		case *ir.Const:
			mention(n)
		case *ir.Lookup:
			mention(n.Table)
		case *ir.Call, *ir.Invoke:
			mention(ir.Callee(n))
		case *ir.Load, *ir.Store, *ir.Atomic:
			b, a := accessOf(n.(ir.Stmt))
			if mention(b); !slices.Contains(r.accesses[b], a) {
				r.accesses[b] = append(r.accesses[b], a)
			}
		case *ir.Make:
			if n.Ctor != nil {
				r.made[n.Ctor] = n
			}
		case ir.Literal, *ir.Apply, *ir.Member, *ir.Let, *ir.Nest, *ir.Barrier, *ir.Yield, *ir.If, *ir.Loop, *ir.Again:
		default:
			panic(diag.Unhandled(n))
		}
	}
}

func isNative(f *ir.Func) bool {
	_, ok := nativeOf(f)
	return ok
}
