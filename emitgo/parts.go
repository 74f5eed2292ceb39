package emitgo

import (
	"slices"

	"github.com/codexgen/codexgen/internal/diag"
	"github.com/codexgen/codexgen/internal/ir"
)

// partSize is about how many operations one function of plain Go has. The
// compiler's time grows with the square of the branches in a function.
const partSize = 1000

// divide returns fn if it has at most so many operations. Otherwise it returns a copy that
// leaves its work to new functions, and then those. They keep to the IR's rules but for the
// chain of devices, which only marks what has effects.
func divide(fn *ir.Func, most int) []*ir.Func {
	if size(fn.Body.Stmts, fn.Body.Exit) <= most {
		return []*ir.Func{fn}
	}
	d, rest := &divider{whole: fn, most: most}, *fn
	rest.Body, _ = d.block(fn.Body)
	return append([]*ir.Func{&rest}, d.parts...)
}

// A divider copies a function from its leaves up, and cuts out whatever has grown too large.
type divider struct {
	whole *ir.Func
	most  int
	parts []*ir.Func
}

// nodes calls visit for each node of some statements and, unless it is nil, of an exit.
func nodes(stmts []ir.Stmt, exit ir.Exit, visit func(ir.Node)) {
	if exit == nil {
		exit = &ir.Yield{}
	}
	for n := range (&ir.Block{Stmts: stmts, Exit: exit}).Nodes() {
		visit(n)
	}
}

func size(stmts []ir.Stmt, exit ir.Exit) (operations int) {
	nodes(stmts, exit, func(n ir.Node) {
		if isOperation(n) {
			operations++
		}
	})
	return operations
}

// isOperation reports whether n does more than hand values on.
func isOperation(n ir.Node) bool {
	switch n.(type) {
	case *ir.Yield, *ir.Member:
		return false
	default:
		return len(ir.Operands(n)) > 0
	}
}

// block returns the copy of b, and its size.
func (d *divider) block(b *ir.Block) (*ir.Block, int) {
	exit, total := d.exit(b.Exit)
	runs, last, all := [][]ir.Stmt{nil}, 0, 0
	for _, original := range b.Stmts {
		stmt, n := d.stmt(original)
		if last+n > d.most && last > 0 {
			runs, last = append(runs, nil), 0
		}
		runs[len(runs)-1], last, all = append(runs[len(runs)-1], stmt), last+n, all+n
	}
	if all <= d.most {
		return &ir.Block{Stmts: runs[0], Exit: exit}, total + all
	}
	later, calls := map[*ir.Var]bool{}, make([]ir.Stmt, len(runs))
	note := func(n ir.Node) {
		if v, ok := n.(*ir.Var); ok {
			later[v] = true
		}
	}
	nodes(nil, exit, note)
	for i, run := range slices.Backward(runs) {
		var results []*ir.Var
		for _, stmt := range run {
			results = append(results, slices.DeleteFunc(slices.Clone(ir.Data(defined(stmt))), func(v *ir.Var) bool { return !later[v] })...)
		}
		calls[i] = d.cut(&ir.Block{Stmts: run, Exit: &ir.Yield{Values: exprsOf(results)}}, results)
		nodes(calls[i:i+1], nil, note)
	}
	return &ir.Block{Stmts: calls, Exit: exit}, total + len(calls)
}

func (d *divider) stmt(stmt ir.Stmt) (ir.Stmt, int) {
	operands, n := d.exprs(ir.Operands(stmt))
	if nest, ok := stmt.(*ir.Nest); ok {
		body, n := d.block(nest.Body)
		return &ir.Nest{Results: nest.Results, Body: body}, n
	}
	return ir.WithOperands(stmt, operands), n + 1
}

func (d *divider) exit(exit ir.Exit) (ir.Exit, int) {
	operands, n := d.exprs(ir.Operands(exit))
	switch exit := exit.(type) {
	case *ir.Yield:
		return &ir.Yield{Values: operands}, n
	case *ir.Again:
		return &ir.Again{Values: operands}, n + 1
	case *ir.If:
		then, a := d.arm(exit.Then)
		otherwise, b := d.arm(exit.Else)
		return &ir.If{Cond: operands[0], Then: then, Else: otherwise}, n + a + b + 1
	case *ir.Loop:
		body, m := d.block(exit.Body)
		return &ir.Loop{Vars: exit.Vars, Init: operands, Body: body}, n + m + 1
	default:
		panic(diag.Unhandled(exit))
	}
}

func (d *divider) exprs(exprs []ir.Expr) (copies []ir.Expr, total int) {
	for _, e := range exprs {
		operands, n := d.exprs(ir.Operands(e))
		if e = ir.WithOperands(e, operands); isOperation(e) {
			n++
		}
		if n > d.most && reads(e) {
			call := d.cut(&ir.Block{Exit: &ir.Yield{Values: []ir.Expr{e}}}, []*ir.Var{{Type: e.ResultType()}})
			e, n = &ir.Invoke{Func: call.Func, Args: call.Args}, 1
		}
		copies, total = append(copies, e), total+n
	}
	return copies, total
}

// reads reports whether e is no constant.
func reads(e ir.Expr) bool { return ir.Has[*ir.Var](ir.Walk(e)) }

// arm returns the copy of an arm of an if. A part cannot go round its caller's
// loop, so it gives the values for both ways of leaving, and says which it took.
func (d *divider) arm(original *ir.Block) (*ir.Block, int) {
	b, n := d.block(original)
	if n <= d.most {
		return b, n
	}
	var yield, again []ir.Expr
	var yields, repeats bool
	for _, leaf := range leaves(b) {
		if values := ir.Operands(leaf.Exit); isAgain(leaf.Exit) {
			again, repeats = values, true
		} else {
			yield, yields = values, true
		}
	}
	yielded, repeated, flag := varsLike(yield, "result"), varsLike(again, "next"), &ir.Var{Name: "again", Type: ir.Bool}
	results := slices.Concat(ir.Data(yielded), ir.Data(repeated), []*ir.Var{flag})
	for _, leaf := range leaves(b) {
		values, at := make([]ir.Expr, len(results)), 0
		for i, v := range results {
			values[i] = ir.Literal{Type: v.Type}
		}
		if isAgain(leaf.Exit) {
			values[len(values)-1], at = ir.Literal{Type: ir.Bool, Value: ir.FromBool(true)}, len(ir.Data(yielded))
		}
		copy(values[at:], ir.Data(ir.Operands(leaf.Exit)))
		leaf.Exit = &ir.Yield{Values: values}
	}
	var exit ir.Exit = &ir.Yield{Values: exprsOf(yielded)}
	if next := (&ir.Again{Values: exprsOf(repeated)}); repeats && yields {
		exit = &ir.If{Cond: flag, Then: &ir.Block{Exit: next}, Else: &ir.Block{Exit: exit}}
	} else if repeats {
		exit = next
	}
	return &ir.Block{Stmts: []ir.Stmt{d.cut(b, results)}, Exit: exit}, 2
}

// leaves returns the blocks in which the paths through an arm end.
func leaves(b *ir.Block) []*ir.Block {
	if branch, ok := b.Exit.(*ir.If); ok {
		return append(leaves(branch.Else), leaves(branch.Then)...)
	}
	return []*ir.Block{b}
}

func isAgain(exit ir.Exit) bool {
	_, ok := exit.(*ir.Again)
	return ok
}

// cut makes a part of body, which yields no device, and returns the call that gives its results.
func (d *divider) cut(body *ir.Block, results []*ir.Var) *ir.Call {
	part := &ir.Func{Name: d.whole.Name + "-part", Doc: "This is a part of " + d.whole.Name + ", which is too large to compile whole.", Body: body}
	seen, effects := map[*ir.Var]bool{}, false
	for n := range body.Nodes() {
		if v, ok := n.(*ir.Var); ok && v.Type != ir.Device && !seen[v] {
			part.Params, seen[v] = append(part.Params, v), true
		}
		for _, v := range defined(n) {
			seen[v] = true
		}
		effects = effects || hasEffects(defined(n))
	}
	if effects {
		part.Buffers, results = d.whole.Buffers, slices.Insert(results, 0, &ir.Var{Type: ir.Device})
	}
	for _, v := range results {
		part.Results = append(part.Results, ir.Result{Type: v.Type})
	}
	d.parts = append(d.parts, part)
	return &ir.Call{Results: results, Func: part, Args: exprsOf(part.Params)}
}

// defined returns the variables that n defines. A device comes first if n has effects.
func defined(n ir.Node) []*ir.Var {
	switch n := n.(type) {
	case *ir.Let:
		return []*ir.Var{n.Var}
	case *ir.Load:
		return []*ir.Var{n.Next, n.Result}
	case *ir.Atomic:
		return []*ir.Var{n.Next, n.Result}
	case *ir.Store:
		return []*ir.Var{n.Next}
	case *ir.Call:
		return n.Results
	case *ir.Nest:
		return n.Results
	case *ir.Loop:
		return n.Vars
	default:
		return nil
	}
}

func varsLike(values []ir.Expr, name string) (vars []*ir.Var) {
	for _, v := range values {
		vars = append(vars, &ir.Var{Name: name, Type: v.ResultType()})
	}
	return vars
}

func exprsOf(vars []*ir.Var) (exprs []ir.Expr) {
	for _, v := range vars {
		exprs = append(exprs, v)
	}
	return exprs
}
