package lower

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/codexgen/codexgen/internal/diag"
	"github.com/codexgen/codexgen/internal/ir"
)

// checkBarriers reports each barrier that some threads of a workgroup might miss.
//
// It is at least as strict as WGSL's uniformity analysis. A value varies between threads if it
// depends on gid, on a thread index or on a load, and so does all that a function gives if any
// argument varies. An if on such a value parts the threads until its region ends.
func (c *chapter) checkBarriers(entries []*ir.Entry) {
	checked := map[variance]bool{}
	for _, e := range entries {
		varies := make([]bool, len(e.Inputs))
		for i, in := range e.Inputs {
			varies[i] = in.Source == ir.Gid || in.Source == ir.ThreadIndex
		}
		(&uniformity{chapter: c, checked: checked}).function(e.Func, varies)
	}
}

// A variance is a function, and which of its arguments vary.
type variance struct {
	fn     *ir.Func
	varies string
}

// A uniformity checks one function.
type uniformity struct {
	*chapter
	checked map[variance]bool
	varying map[*ir.Var]bool
	loop    *ir.Loop
	strayed *ir.If // makes threads take different numbers of turns of the loop
}

func (u *uniformity) function(fn *ir.Func, varies []bool) {
	key := variance{fn, fmt.Sprint(varies)}
	if !u.barriers[fn] || u.checked[key] {
		return
	}
	u.checked[key] = true
	inner := &uniformity{chapter: u.chapter, checked: u.checked, varying: map[*ir.Var]bool{}}
	for i, param := range ir.Data(fn.Params) {
		inner.mark(varies[i], param)
	}
	inner.block(fn.Body, nil, nil)
	inner.keepApart(fn)
}

func (u *uniformity) mark(varies bool, vars ...*ir.Var) {
	for _, v := range vars {
		if varies && v.Type != ir.Device {
			u.varying[v] = true
		}
	}
}

func (u *uniformity) varies(e ir.Expr) bool {
	v, ok := e.(*ir.Var)
	return ok && u.varying[v] || slices.ContainsFunc(ir.Operands(e), u.varies)
}

// block checks b, whose yields set results. If parted is not nil, only some threads are here.
func (u *uniformity) block(b *ir.Block, parted *ir.If, results []*ir.Var) {
	for _, s := range b.Stmts {
		u.stmt(s, parted)
	}
	switch e := b.Exit.(type) {
	case *ir.Yield:
		u.assign(results, e.Values, parted)
	case *ir.Again:
		u.assign(u.loop.Vars, e.Values, parted)
		u.strayed = cmp.Or(u.strayed, parted)
	case *ir.If:
		if parted == nil && u.varies(e.Cond) {
			parted = e
		}
		u.block(e.Then, parted, results)
		u.block(e.Else, parted, results)
	case *ir.Loop:
		u.loop = e
		u.assign(e.Vars, e.Init, nil)
		for settled := false; !settled; {
			count, strayed := len(u.varying), u.strayed
			u.block(e.Body, strayed, results)
			settled = count == len(u.varying) && strayed == u.strayed
		}
	default:
		panic(diag.Unhandled(e))
	}
}

func (u *uniformity) assign(vars []*ir.Var, values []ir.Expr, parted *ir.If) {
	for i, v := range vars {
		u.mark(parted != nil || u.varies(values[i]), v)
	}
}

func (u *uniformity) stmt(s ir.Stmt, parted *ir.If) {
	switch s := s.(type) {
	case *ir.Let:
		u.mark(u.varies(s.Value), s.Var)
	case *ir.Load:
		u.mark(true, s.Result)
	case *ir.Atomic:
		u.mark(true, s.Result)
	case *ir.Nest:
		u.block(s.Body, parted, s.Results)
	case *ir.Barrier:
		u.requireAll(parted, s.Pos, "this barrier")
	case *ir.Call:
		var varies []bool
		for _, arg := range ir.Data(s.Args) {
			varies = append(varies, u.varies(arg))
		}
		u.mark(len(s.Func.Buffers) > 0 || slices.Contains(varies, true), s.Results...)
		if u.barriers[s.Func] {
			u.requireAll(parted, s.Pos, "the barrier in "+s.Func.Name)
			u.function(s.Func, varies)
		}
	case *ir.Store:
	default:
		panic(diag.Unhandled(s))
	}
}

func (u *uniformity) requireAll(parted *ir.If, pos diag.Pos, barrier string) {
	if parted != nil {
		u.faults.Errorf(pos, "not every thread of a workgroup is sure to reach %s", barrier).
			Suggest("guard the loads and stores, and leave sync-threads outside the if").
			Note(parted.Pos, "threads may part here, as the condition depends on gid, a thread index or a load")
	}
}

// reconverge puts each if that comes after the last barrier on its path in a Nest. WGSL takes an
// early return on a varying condition to part the threads in all the code that is written below it.
func (f *function) reconverge(b *ir.Block) {
	fork, ok := b.Exit.(*ir.If)
	if !ok || !f.waitsAfter(fork) {
		return
	}
	for _, arm := range []*ir.Block{fork.Then, fork.Else} {
		last, ok := arm.Exit.(*ir.If)
		if !ok || f.waitsAfter(last) {
			f.reconverge(arm)
			continue
		}
		nest, yield := &ir.Nest{Body: &ir.Block{Exit: last}}, &ir.Yield{Pos: last.Pos}
		for _, r := range f.fn.Results {
			v := &ir.Var{Name: joinName("result", r.Name), Type: r.Type, Pos: last.Pos}
			nest.Results, yield.Values = append(nest.Results, v), append(yield.Values, v)
		}
		arm.Stmts, arm.Exit = append(arm.Stmts, nest), yield
	}
}

// waitsAfter reports whether some path from exit reaches a barrier, or the loop's next turn.
func (c *chapter) waitsAfter(exit ir.Exit) bool {
	switch e := exit.(type) {
	case *ir.Again:
		return true
	case *ir.If:
		return c.waitsIn(e.Then) || c.waitsIn(e.Else)
	case *ir.Yield, *ir.Loop:
		return false
	default:
		panic(diag.Unhandled(e))
	}
}

func (c *chapter) waitsIn(b *ir.Block) bool {
	return slices.ContainsFunc(b.Stmts, c.waitsAt) || c.waitsAfter(b.Exit)
}

func (c *chapter) waitsAt(s ir.Stmt) bool {
	switch s := s.(type) {
	case *ir.Barrier:
		return true
	case *ir.Call:
		return c.barriers[s.Func]
	case *ir.Nest:
		return c.waitsIn(s.Body)
	case *ir.Let, *ir.Load, *ir.Store, *ir.Atomic:
		return false
	default:
		panic(diag.Unhandled(s))
	}
}
