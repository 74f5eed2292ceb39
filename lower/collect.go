package lower

import (
	"cmp"
	"slices"

	"github.com/codexgen/codexgen/internal/ir"
)

// collect lists in c what its entries refer to, each thing after those it needs.
// Whatever else was lowered on the way, and then folded or dropped, is left behind.
func collect(c *ir.Chapter) {
	k := collector{c, map[any]bool{}}
	for _, e := range c.Entries {
		k.function(e.Func)
	}
	// Constants keep to the order of the source as far as they can, so a new use moves none.
	consts := c.Consts
	slices.SortStableFunc(consts, func(a, b *ir.Const) int { return cmp.Compare(a.Pos.Start, b.Pos.Start) })
	c.Consts = nil
	clear(k.seen)
	for _, named := range consts {
		k.exprs(named)
	}
}

type collector struct {
	*ir.Chapter
	seen map[any]bool
}

func (c collector) isNew(thing any) bool {
	seen := c.seen[thing]
	c.seen[thing] = true
	return !seen
}

func (c collector) function(fn *ir.Func) {
	if c.isNew(fn) {
		c.block(fn.Body)
		c.Funcs = append(c.Funcs, fn)
	}
}

func (c collector) block(b *ir.Block) {
	for _, s := range b.Stmts {
		switch s := s.(type) {
		case *ir.Let:
			c.exprs(s.Value)
		case *ir.Call:
			c.exprs(s.Args...)
			c.function(s.Func)
		case *ir.Nest:
			c.block(s.Body)
		case *ir.Load:
			c.exprs(s.Index)
		case *ir.Store:
			c.exprs(s.Index, s.Value)
		}
	}
	switch e := b.Exit.(type) {
	case *ir.Yield:
		c.exprs(e.Values...)
	case *ir.Again:
		c.exprs(e.Values...)
	case *ir.If:
		c.exprs(e.Cond)
		c.block(e.Then)
		c.block(e.Else)
	case *ir.Loop:
		c.block(e.Body)
	}
}

func (c collector) exprs(exprs ...ir.Expr) {
	for _, e := range exprs {
		switch e := e.(type) {
		case *ir.Const:
			if c.isNew(e) {
				c.exprs(e.Expr)
				c.Consts = append(c.Consts, e)
			}
		case *ir.Apply:
			c.exprs(e.Args...)
		case *ir.Invoke:
			c.exprs(e.Args...)
			c.function(e.Func)
		case *ir.Lookup:
			c.exprs(e.Index)
			if c.isNew(e.Table) {
				c.Tables = append(c.Tables, e.Table)
			}
		}
	}
}
