package ir

import "github.com/codexgen/codexgen/internal/diag"

// Copy returns a function like f, with variables of its own. Edit is shown each [Apply], [Invoke] and [Call]
// beside its copy, whose operands are done. It returns what takes the place of the copy, which it may change.
func (f *Func) Copy(edit func(original, copied Node) Node) *Func {
	c, fn := &copier{edit: edit, copies: map[*Var]*Var{}, wholes: map[*Whole]*Whole{}, blocks: map[*Block]*Block{}}, *f
	fn.Params, fn.Body = each(f.Params, c.variable), c.block(f.Body)
	fn.Namings = each(f.Namings, c.naming)
	return &fn
}

type copier struct {
	edit   func(original, copied Node) Node
	copies map[*Var]*Var
	wholes map[*Whole]*Whole
	blocks map[*Block]*Block
}

func each[T any](items []T, copyOne func(T) T) (copies []T) {
	for _, item := range items {
		copies = append(copies, copyOne(item))
	}
	return copies
}

func (c *copier) variable(v *Var) *Var {
	if c.copies[v] == nil {
		c.copies[v] = new(*v)
		c.copies[v].Whole = c.whole(v.Whole)
	}
	return c.copies[v]
}

func (c *copier) whole(w *Whole) *Whole {
	if w != nil && c.wholes[w] == nil {
		c.wholes[w] = new(*w)
		c.wholes[w].Parts = each(w.Parts, c.expr)
	}
	return c.wholes[w]
}

func (c *copier) naming(n *Naming) *Naming {
	copied := *n
	copied.Parts, copied.Own, copied.Block = each(n.Parts, c.expr), each(n.Own, c.variable), c.blocks[n.Block]
	return &copied
}

func (c *copier) block(b *Block) *Block {
	c.blocks[b] = &Block{each(b.Stmts, c.stmt), c.exit(b.Exit)}
	return c.blocks[b]
}

func (c *copier) stmt(s Stmt) Stmt {
	switch s := s.(type) {
	case *Let:
		n := *s
		if n.Var, n.Value = c.variable(s.Var), c.expr(s.Value); s.Watch != nil {
			n.Watch = new(*s.Watch)
			n.Watch.Form = c.form(s.Watch.Form)
		}
		return &n
	case *Call:
		n := *s
		n.Results, n.Args = each(s.Results, c.variable), each(s.Args, c.expr)
		return c.edit(s, &n).(Stmt)
	case *Nest:
		n := *s
		n.Results, n.Body = each(s.Results, c.variable), c.block(s.Body)
		return &n
	case *Load:
		n := *s
		n.Next, n.Result, n.Device, n.Index = c.variable(s.Next), c.variable(s.Result), c.variable(s.Device), c.expr(s.Index)
		return &n
	case *Store:
		n := *s
		n.Next, n.Device, n.Index, n.Value = c.variable(s.Next), c.variable(s.Device), c.expr(s.Index), c.expr(s.Value)
		return &n
	case *Atomic:
		n := *s
		n.Next, n.Result, n.Device = c.variable(s.Next), c.variable(s.Result), c.variable(s.Device)
		n.Index, n.Expected, n.Value = c.expr(s.Index), c.expr(s.Expected), c.expr(s.Value)
		return &n
	case *Barrier:
		return &Barrier{c.variable(s.Next), c.variable(s.Device), s.Pos}
	default:
		panic(diag.Unhandled(s))
	}
}

func (c *copier) exit(e Exit) Exit {
	switch e := e.(type) {
	case *Yield:
		return &Yield{each(e.Values, c.expr), e.Pos}
	case *Again:
		return &Again{each(e.Values, c.expr), e.Pos}
	case *If:
		return &If{c.expr(e.Cond), c.block(e.Then), c.block(e.Else), e.Pos}
	case *Loop:
		return &Loop{each(e.Vars, c.variable), each(e.Init, c.expr), c.block(e.Body), e.Pos}
	default:
		panic(diag.Unhandled(e))
	}
}

func (c *copier) expr(e Expr) Expr {
	switch e := e.(type) {
	case nil, Literal, *Const:
		return e
	case *Var:
		return c.variable(e)
	case *Apply:
		return c.edit(e, &Apply{e.Op, e.Type, each(e.Args, c.expr), e.Pos}).(Expr)
	case *Invoke:
		return c.edit(e, &Invoke{e.Func, each(e.Args, c.expr), e.Pos}).(Expr)
	case *Lookup:
		return &Lookup{e.Table, c.expr(e.Index), e.Pos, e.List}
	case *Make, *Member:
		panic(OnlyRegrouped)
	default:
		panic(diag.Unhandled(e))
	}
}

func (c *copier) form(f Form) Form {
	f.Scalar, f.Parts = c.expr(f.Scalar), each(f.Parts, c.form)
	return f
}
