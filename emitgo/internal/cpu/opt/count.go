package opt

import (
	"math"
	"slices"

	"github.com/codexgen/codexgen/emitgo/internal/cpu/graph"
	"github.com/codexgen/codexgen/emitgo/internal/cpu/tile"
	"github.com/codexgen/codexgen/internal/ir"
)

const (
	maxTurns  = tile.MaxTurns
	maxRounds = 6 // of countLoops; each may uncover more, in the loops around those that it changed
)

// countLoops finds the variables that gain the same at each turn, and spells them
// by a counter. Indices then have strides, and what is computed from them can be
// shared between loops or kept in a table. A test of such a variable becomes the
// number of turns, and a test that no turn changes is made once, before the loop.
func (k Kernel) countLoops() Kernel {
	for range maxRounds {
		c := &counting{Kernel: k, algebra: graph.Algebra{}, values: map[*graph.Node]*graph.Node{}, steps: map[*graph.Loop][]*graph.Node{}}
		for _, run := range k.all(graph.Run) {
			c.study(run)
		}
		if len(c.values) == 0 && !c.changed {
			break
		}
		k = c.substitute(c.rule)
	}
	return k
}

type counting struct {
	Kernel
	algebra graph.Algebra
	values  map[*graph.Node]*graph.Node   // what a variable or a test is, inside its loop
	steps   map[*graph.Loop][]*graph.Node // what each variable gains in a turn, or nil
	changed bool
}

func (c *counting) rule(r *graph.Rewriter, n *graph.Node) *graph.Node {
	if value := c.values[n]; value != nil {
		return r.New(value)
	}
	if n.Kind != graph.Final {
		return nil
	}
	l := n.Args[0].Loop
	init, next := l.Init[n.Index], l.Next[n.Index]
	switch step := c.steps[l][n.Index]; {
	case n.Type == ir.Device && next == l.Vars[n.Index]:
		return r.New(init)
	case !ends(l) || len(l.While) > 0:
		return nil
	case step != nil && step.IsZero():
		return r.New(init)
	case step != nil:
		last := r.Apply(ir.Add, r.New(init), r.Apply(ir.Mul, r.New(l.Counter.Turns), r.New(step)))
		return r.By("a last value is known without its loop", r.Where(r.Conds(l.Entry), last, r.New(init)))
	case n.Type == ir.I32: // An earlier round may have spelled it by the counter.
		if slope, steady := c.algebra.Of(next).Slope(l.Counter); steady {
			_, first := c.algebra.Of(next).Split(l.Counter)
			gain := r.Apply(ir.Mul, r.Build(slope, r.New), r.Apply(ir.Sub, r.New(l.Counter.Turns), r.Int(1)))
			return r.Where(r.Conds(l.Entry), r.Apply(ir.Add, r.Build(first, r.New), gain), r.New(init))
		}
	}
	return nil
}

func ends(l *graph.Loop) bool { return l.Counter != nil && l.Counter.Turns != nil }

// study changes the tests and the counter of a loop, and notes what must change with them.
func (c *counting) study(run *graph.Node) {
	l := run.Loop
	steps := make([]*graph.Node, len(l.Vars))
	c.steps[l] = steps
	for i, v := range l.Vars {
		steps[i] = c.step(v)
		c.changed = c.changed || v.Type == ir.Device && l.Next[i] == v
	}
	if l.Depth < c.Outer {
		return
	}
	body, settled := graph.Reach(run, l.Depth), true
	for i, v := range l.Vars {
		if step := steps[i]; step != nil && step.IsZero() && readsVar(body, l, v) {
			c.values[v], settled = c.By("a variable never changes", l.Init[i]), false
		}
	}
	if !settled {
		return // It may be a limit or a step, which the next round will see.
	}
	l.While = slices.DeleteFunc(graph.Settled(l.While), func(test graph.Cond) bool {
		if test.Node.Depth() < l.Depth {
			c.Fire("a test that no turn changes is made once")
			l.Entry, c.changed = graph.Assume(l.Entry, test.Node, test.Want), true
			return true
		}
		return !ends(l) && c.count(l, test)
	})
	if l.Counter == nil && c.indexes(l, body) {
		l.Counter, c.changed = c.By("a loop that walks memory has a counter", c.Counter(l.Depth, nil, 0)), true
	}
	for i, v := range l.Vars {
		if step := steps[i]; step != nil && l.Counter != nil && readsVar(body, l, v) {
			c.values[v] = c.Apply(ir.Add, c.Apply(ir.Mul, l.Counter, step), l.Init[i])
		}
	}
}

// readsVar reports whether anything in a loop's body needs v, other than to leave it as it is.
func readsVar(body []*graph.Node, l *graph.Loop, v *graph.Node) (found bool) {
	for _, n := range body {
		n.Operands(func(operand *graph.Node) { found = found || operand == v })
	}
	for i, next := range l.Next {
		found = found || next == v && l.Vars[i] != v
	}
	return found
}

// step returns what v gains at each turn, if that is the same in every turn and thread.
func (c *counting) step(v *graph.Node) *graph.Node {
	next := v.Loop.Next[v.Index]
	switch {
	case v.Type == ir.Device:
		return nil
	case next == v:
		return c.Int(0)
	case v.Type != ir.I32:
		return nil
	}
	gain := c.algebra.Of(next).Plus(graph.Atom(v), -1)
	if gain.Deps().From(min(c.Outer, v.Loop.Depth)) != 0 {
		return nil
	}
	return c.Build(gain, nil)
}

// indexes reports whether a loop indexes memory by a variable that has a step.
func (c *counting) indexes(l *graph.Loop, body []*graph.Node) bool {
	return slices.ContainsFunc(body, func(n *graph.Node) bool {
		for i, v := range l.Vars {
			if step := c.steps[l][i]; n.IsAccess() && step != nil && !step.IsZero() {
				if factor, _ := c.indexOf(c.algebra, n).Split(v); len(factor) > 0 {
					return true
				}
			}
		}
		return false
	})
}

// count tries to give l a counter that ends where test first fails.
func (c *counting) count(l *graph.Loop, test graph.Cond) bool {
	n := test.Node
	if !n.Is(ir.Lt) && !n.Is(ir.Eq) || n.Args[0].Type != ir.I32 {
		return false
	}
	for side, v := range n.Args {
		if v.Kind != graph.Var || v.Loop != l || c.steps[l][v.Index] == nil || n.Args[1-side].Depth() >= l.Depth {
			continue
		}
		step, known := c.steps[l][v.Index].Int()
		if !known || l.Counter != nil {
			continue
		}
		operands := slices.Clone(n.Args)
		operands[side] = l.Init[v.Index]
		turns, most := c.turns(test, operands, side, step)
		if turns == nil {
			continue
		}
		// In the loop the test is as true as its first try, which keeps what it guards from running if that fails.
		first := c.Apply(n.Op, operands...)
		l.Entry, c.values[n] = graph.Assume(l.Entry, first, test.Want), first
		l.Counter, l.Within = c.Counter(l.Depth, turns, most), 0
		return true
	}
	return false
}

// turns returns for how many turns a test holds, given that it holds of its first
// operands, of which one gains step; and a bound on that. It returns nil if it cannot tell.
func (c *counting) turns(test graph.Cond, operands []*graph.Node, side int, step int64) (turns *graph.Node, most int64) {
	from, to := operands[side], operands[1-side]
	if from.Kind == graph.Const && to.Kind == graph.Const {
		values := []ir.Value{operands[0].Value, operands[1].Value}
		for turn := range int64(maxTurns + 1) {
			values[side] = ir.I32.Int(from.Value.Int() + turn*step)
			if test.Node.Op.Fold(ir.I32, ir.Bool, values...).Bool() != test.Want && turn > 0 {
				return c.By("a loop takes a fixed number of turns", c.Int(turn)), turn
			}
		}
	}
	size := step
	if step < 0 {
		size, from, to = -step, to, from
	}
	distance := c.algebra.Of(to).Plus(c.algebra.Of(from), -1)
	most = int64(to.Range.Hi - from.Range.Lo)
	if test.Node.Op == ir.Eq {
		if test.Want || size != 1 {
			return nil, 0
		}
		return c.By("a loop runs until two integers meet", c.Build(distance, nil)), math.MaxUint32
	}
	// The variable must make for the limit, and pass it without wrapping.
	inclusive := int64(ir.FromBool(!test.Want))
	if rises := side == 0 == test.Want; size == 0 || size > math.MaxInt32 || rises != (step > 0) {
		return nil, 0
	}
	if most += inclusive + size - 1; most > math.MaxInt32 && size&(size-1) != 0 || !c.staysBelow(operands[1-side], step, inclusive+size-1) {
		return nil, 0
	}
	turns = c.Build(distance.Plus(graph.Number(int32(inclusive+size-1)), 1), nil)
	if size&(size-1) == 0 {
		turns = c.Apply(ir.ShrU, turns, log2(c.Graph, c.Int(size)))
	} else {
		turns = c.Apply(ir.Div, turns, c.Int(size))
	}
	return c.By("a loop runs up to a limit", turns), min(max(most/size, 1), math.MaxUint32)
}

// staysBelow reports whether going so far past a limit, in the direction of step, is sure not to wrap.
// If only the host can tell, it is asked to, and runs plain code otherwise.
func (c *counting) staysBelow(limit *graph.Node, step, past int64) bool {
	safe := c.Apply(ir.Le, limit, c.Int(math.MaxInt32-past))
	if step < 0 {
		safe = c.Apply(ir.Ge, limit, c.Int(math.MinInt32+past))
	}
	if safe.Kind == graph.Const || c.Arrangement == Groups || !hostComputes(safe) {
		return safe == c.Bool(true)
	}
	c.Fits = c.By("the host sees that a loop cannot wrap", c.Apply(ir.And, c.Fits, safe))
	return true
}
