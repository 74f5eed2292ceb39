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
	consts []*ir.Const
	tables []*ir.Table
	funcs  []*ir.Func

	mentions       map[*ir.Func][]any // the constants, tables, functions and buffers that each names
	read           map[*ir.Var]bool
	loaded, stored map[*ir.Buffer]bool

	seen    map[any]bool
	current *ir.Func
}

func reachOf(c *ir.Chapter) *reach {
	r := &reach{
		mentions: map[*ir.Func][]any{},
		read:     map[*ir.Var]bool{},
		loaded:   map[*ir.Buffer]bool{},
		stored:   map[*ir.Buffer]bool{},
		seen:     map[any]bool{},
	}
	for _, e := range c.Entries {
		r.function(e.Func)
	}
	inSourceOrder(c, r.consts, func(k *ir.Const) diag.Pos { return k.Pos })
	inSourceOrder(c, r.tables, func(t *ir.Table) diag.Pos { return t.Pos })
	inSourceOrder(c, r.funcs, func(f *ir.Func) diag.Pos { return f.Pos })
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

// mention records that the current function names decl, and reports whether it is the first to.
func (r *reach) mention(decl any) bool {
	r.mentions[r.current] = append(r.mentions[r.current], decl)
	first := !r.seen[decl]
	r.seen[decl] = true
	return first
}

func (r *reach) function(f *ir.Func) {
	if _, ok := nativeOf(f); ok || !r.mention(f) {
		return
	}
	r.funcs = append(r.funcs, f)
	caller := r.current
	r.current = f
	r.block(f.Body)
	r.current = caller
}

func (r *reach) block(b *ir.Block) {
	for _, s := range b.Stmts {
		r.stmt(s)
	}
	switch e := b.Exit.(type) {
	case *ir.Yield:
		r.exprs(e.Values...)
	case *ir.Again:
		r.exprs(e.Values...)
	case *ir.If:
		r.exprs(e.Cond)
		r.block(e.Then)
		r.block(e.Else)
	case *ir.Loop:
		r.exprs(e.Init...)
		r.block(e.Body)
	}
}

func (r *reach) stmt(s ir.Stmt) {
	switch s := s.(type) {
	case *ir.Let:
		r.exprs(s.Value)
	case *ir.Call:
		r.exprs(s.Args...)
		r.function(s.Func)
	case *ir.Nest:
		r.block(s.Body)
	case *ir.Load:
		r.exprs(s.Index)
		r.mention(s.Buffer)
		r.loaded[s.Buffer] = true
	case *ir.Store:
		r.exprs(s.Index, s.Value)
		r.mention(s.Buffer)
		r.stored[s.Buffer] = true
	}
}

func (r *reach) exprs(exprs ...ir.Expr) {
	for _, e := range exprs {
		switch e := e.(type) {
		case *ir.Var:
			r.read[e] = true
		case *ir.Const:
			if r.mention(e) {
				r.consts = append(r.consts, e)
				r.exprs(e.Expr)
			}
		case *ir.Invoke:
			r.function(e.Func)
		case *ir.Lookup:
			if r.mention(e.Table) {
				r.tables = append(r.tables, e.Table)
			}
		}
		r.exprs(operands(e)...)
	}
}

func operands(e ir.Expr) []ir.Expr {
	switch e := e.(type) {
	case *ir.Apply:
		return e.Args
	case *ir.Invoke:
		return e.Args
	case *ir.Lookup:
		return []ir.Expr{e.Index}
	}
	return nil
}
