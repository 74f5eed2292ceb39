package regroup

import (
	"slices"

	"github.com/codexgen/codexgen/internal/diag"
	"github.com/codexgen/codexgen/internal/ir"
)

// A function is one function as it is being copied.
type function struct {
	*regrouper
	scope
	namings  map[point][]*ir.Naming
	absorbed map[*ir.Var]ir.Expr // the variables whose values go straight into a named record, and those values once met
	roles    map[*ir.Var]role

	block *ir.Block // where statements go
	depth int       // how many ifs lead there
}

// A point is in a block of the original, after so many statements.
type point struct {
	block *ir.Block
	after int
}

// A region says what the exits of a block give their values to.
type region struct {
	results []ir.Type
	loop    *ir.Loop  // the original
	carried []*ir.Var // its variables, and the other parts of their records
	turn    []ir.Type // of the copy's variables
}

func (r *regrouper) function(fn *ir.Func) *ir.Func {
	f := &function{regrouper: r, scope: newScope(), namings: map[point][]*ir.Naming{}, absorbed: map[*ir.Var]ir.Expr{}, roles: map[*ir.Var]role{}}
	for _, n := range fn.Namings {
		if n.Apart {
			continue
		}
		at := point{n.Block, n.After}
		f.namings[at] = append(f.namings[at], n)
		for _, v := range n.Own {
			f.absorbed[v] = nil
		}
	}
	copied := *fn
	copied.Params, copied.Results, copied.Namings = f.join(fn.Params), r.resultsOf(fn), nil
	copied.Body = f.copyBlock(fn.Body, region{results: resultTypes(&copied)})
	if len(f.roles) > 0 {
		tidy(copied.Body, f.roles)
	}
	return &copied
}

// join returns vars with one new variable in place of the parts of each record.
func (f *function) join(vars []*ir.Var) (joined []*ir.Var) {
	for len(vars) > 0 {
		v, n := vars[0], 1
		if w := v.Whole; w != nil && !w.Apart {
			v, n = &ir.Var{Name: w.Name, Type: w.Type, Pos: v.Pos}, len(w.Parts)
			f.bind(v, exprsOf(vars[:n]), always)
		}
		joined, vars = append(joined, v), vars[n:]
	}
	return joined
}

func (f *function) emit(s ir.Stmt) { f.block.Stmts = append(f.block.Stmts, s) }

// inBlock returns the block that fill writes, and forgets what that names.
func (f *function) inBlock(fill func() ir.Exit) *ir.Block {
	outer, inner, mark := f.block, &ir.Block{}, len(f.undo)
	f.block = inner
	inner.Exit = fill()
	f.block = outer
	f.forget(mark)
	return inner
}

func (f *function) copyBlock(b *ir.Block, r region) *ir.Block {
	return f.inBlock(func() ir.Exit {
		f.name(f.namings[point{b, 0}])
		for i, s := range b.Stmts {
			f.stmt(s)
			f.name(f.namings[point{b, i + 1}])
		}
		return f.exit(b.Exit, r)
	})
}

func (f *function) stmt(s ir.Stmt) {
	switch s := s.(type) {
	case *ir.Let:
		if _, ok := f.absorbed[s.Var]; ok {
			f.absorbed[s.Var] = s.Value
		} else {
			f.emit(ir.MapOperands(s, f.expr))
		}
	case *ir.Call:
		f.call(s)
	case *ir.Nest:
		// The results are defined after the body, which cannot name them.
		results := f.join(s.Results)
		for _, v := range results {
			if v.Type.IsRecord() {
				v.Unnamed = true
			}
		}
		f.emit(&ir.Nest{Results: results, Body: f.copyBlock(s.Body, region{results: typesOf(results)})})
	default: // The rest hold only scalars.
		f.emit(ir.MapOperands(s, f.expr))
	}
}

func (f *function) call(c *ir.Call) {
	callee := f.funcs[c.Func]
	copied := &ir.Call{Func: callee, Args: f.values(typesOf(callee.Params), c.Args), Pos: c.Pos}
	parts := c.Results
	for _, t := range resultTypes(callee) {
		v, n := parts[0], f.records.Scalars(t)
		if t.IsRecord() {
			v = &ir.Var{Name: callee.Name + "-result", Type: t, Pos: c.Pos, Unnamed: true}
			f.bind(v, exprsOf(parts[:n]), always)
		}
		copied.Results, parts = append(copied.Results, v), parts[n:]
	}
	if v := copied.Results[0]; len(copied.Results) == 1 && v.Type.IsRecord() {
		f.let(v, &ir.Invoke{Func: callee, Args: copied.Args, Pos: c.Pos})
		return
	}
	f.emit(copied)
}

// let defines a variable that the original lacks.
func (f *function) let(v *ir.Var, value ir.Expr) {
	f.roles[v] = added
	f.emit(&ir.Let{Var: v, Value: value})
}

func (f *function) exit(exit ir.Exit, r region) ir.Exit {
	switch e := exit.(type) {
	case *ir.Yield:
		return &ir.Yield{Values: f.values(r.results, e.Values), Pos: e.Pos}
	case *ir.If:
		cond := f.expr(e.Cond)
		f.depth++
		defer func() { f.depth-- }()
		return &ir.If{Cond: cond, Then: f.copyBlock(e.Then, r), Else: f.copyBlock(e.Else, r), Pos: e.Pos}
	case *ir.Loop:
		return f.loop(e, r)
	case *ir.Again:
		return &ir.Again{Values: f.values(r.turn, r.next(e.Values)), Pos: e.Pos}
	default:
		panic(diag.Unhandled(e))
	}
}

// loop carries the whole of each record that has a part which changes.
func (f *function) loop(l *ir.Loop, r region) *ir.Loop {
	r.loop = l
	for _, v := range l.Vars {
		switch w := v.Whole; {
		case w == nil || w.Apart:
			r.carried, r.turn = append(r.carried, v), append(r.turn, v.Type)
		case !slices.Contains(r.carried, v):
			for _, part := range w.Parts {
				r.carried = append(r.carried, part.(*ir.Var))
			}
			r.turn = append(r.turn, w.Type)
		}
	}
	loop := &ir.Loop{Init: f.values(r.turn, r.next(l.Init)), Pos: l.Pos}
	loop.Vars = f.join(r.carried)
	loop.Body = f.copyBlock(l.Body, r)
	return loop
}

// next returns the value of each carried variable, given those of the original loop's.
func (r region) next(values []ir.Expr) []ir.Expr {
	next := exprsOf(r.carried)
	for i, v := range r.loop.Vars {
		next[slices.Index(r.carried, v)] = values[i]
	}
	return next
}

// expr returns what stands for a scalar of the original.
func (f *function) expr(e ir.Expr) ir.Expr {
	switch e := e.(type) {
	case ir.Literal:
		return f.literal(e)
	case *ir.Const:
		return f.constant(e)
	case *ir.Var:
		if stand, ok := f.scalars[e]; ok {
			return stand
		}
		return e
	case *ir.Invoke:
		callee := f.funcs[e.Func]
		return f.scalar(&ir.Invoke{Func: callee, Args: f.values(typesOf(callee.Params), e.Args), Pos: e.Pos}, 0)
	case *ir.Lookup:
		if e.List != nil {
			f.noteShared(e.Index)
		}
		return f.lookup(e, f.expr(e.Index))
	case *ir.Apply:
		return ir.MapOperands(e, f.expr)
	case *ir.Make, *ir.Member:
		panic(ir.OnlyRegrouped)
	default:
		panic(diag.Unhandled(e))
	}
}

// noteShared notes that each scalar of a record reads e, which may have a variable for that alone.
func (f *function) noteShared(e ir.Expr) {
	if v, ok := e.(*ir.Var); ok && v.Unnamed {
		f.roles[v] = shared
	}
}

func exprsOf(vars []*ir.Var) []ir.Expr {
	exprs := make([]ir.Expr, len(vars))
	for i, v := range vars {
		exprs[i] = v
	}
	return exprs
}
