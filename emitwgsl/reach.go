package emitwgsl

import (
	"cmp"
	"path/filepath"
	"slices"

	"github.com/codexgen/codexgen/internal/diag"
	"github.com/codexgen/codexgen/internal/ir"
)

// A reach is the part of a chapter that its shader needs. That is less than the
// chapter holds, because WGSL has its own form of some built-in functions.
type reach struct {
	ir.Reach

	mentions map[*ir.Func][]any // the constants, tables, functions and buffers that each names
	read     map[*ir.Var]bool
	accesses map[*ir.Buffer][]access
}

func reachOf(c *ir.Chapter) *reach {
	r := &reach{
		Reach:    ir.Reach{Skip: isNative},
		mentions: map[*ir.Func][]any{},
		read:     map[*ir.Var]bool{},
		accesses: map[*ir.Buffer][]access{},
	}
	for _, e := range c.Entries {
		r.AddFunc(e.Func)
	}
	for _, f := range r.Funcs {
		r.study(f)
	}
	inSourceOrder(c, r.Consts, func(k *ir.Const) diag.Pos { return k.Pos })
	inSourceOrder(c, r.Tables, func(t *ir.Table) diag.Pos { return t.Pos })
	inSourceOrder(c, r.Funcs, func(f *ir.Func) diag.Pos { return f.Pos })
	return r
}

// inSourceOrder sorts the chapter's own declarations first, and cited ones by
// file. WGSL allows any order, and this one holds still when a call is added.
func inSourceOrder[D any](c *ir.Chapter, decls []D, pos func(D) diag.Pos) {
	file := func(p diag.Pos) string {
		if p.File == c.Pos.File {
			return ""
		}
		return filepath.Base(p.File.Path)
	}
	slices.SortStableFunc(decls, func(a, b D) int {
		p, q := pos(a), pos(b)
		return cmp.Or(cmp.Compare(file(p), file(q)), cmp.Compare(p.Start, q.Start))
	})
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
		case ir.Literal, *ir.Apply, *ir.Let, *ir.Nest, *ir.Barrier, *ir.Yield, *ir.If, *ir.Loop, *ir.Again:
		default:
			panic(diag.Unhandled(n))
		}
	}
}

func isNative(f *ir.Func) bool {
	_, ok := nativeOf(f)
	return ok
}
