package opt

import (
	"github.com/codexgen/codexgen/emitgo/internal/cpu/graph"
	"github.com/codexgen/codexgen/internal/diag"
	"github.com/codexgen/codexgen/internal/ir"
)

// Exits is a set of the ways to leave a turn of a loop.
type exits uint8

const (
	yields exits = 1 << iota
	repeats
)

func exitsOf(b *ir.Block) exits {
	switch exit := b.Exit.(type) {
	case *ir.Again:
		return repeats
	case *ir.If:
		return exitsOf(exit.Then) | exitsOf(exit.Else)
	default:
		return yields
	}
}

// Paths says which paths through a turn to follow: those that end in one of
// some ways, or only that which ends at one place.
type paths struct {
	exits
	only *ir.Again
}

var (
	everyPath = paths{exits: yields | repeats}
	lastTurn  = paths{exits: yields}
	otherTurn = paths{exits: repeats}
)

func leads(b *ir.Block, want paths) bool {
	if want.only == nil {
		return want == everyPath || exitsOf(b)&want.exits != 0
	}
	e, ok := b.Exit.(*ir.If)
	return b.Exit == ir.Exit(want.only) || ok && (leads(e.Then, want) || leads(e.Else, want))
}

// An outcome is how a block ends. Either list is nil if no path gives it.
type outcome struct {
	again         *graph.Node   // whether it starts another turn
	next, results []*graph.Node // the values if it does, and if it does not
	late          bool          // some path has an effect before it is known which
}

// region returns what a region yields. It never yields nil.
func (in *inliner) region(body *ir.Block, types []ir.Type) []*graph.Node {
	if !in.step() {
		return in.zeros(types)
	}
	for _, s := range body.Stmts {
		in.stmt(s)
	}
	if in.waits(body.Exit) && in.err == nil {
		return in.together(body.Exit, types)
	}
	if _, ends := body.Exit.(*ir.Yield); !ends {
		in.meet()
	}
	if l, ok := body.Exit.(*ir.Loop); ok {
		return in.loop(l, types)
	}
	return in.exit(body.Exit, everyPath).results
}

func (in *inliner) zeros(types []ir.Type) []*graph.Node {
	nodes := make([]*graph.Node, len(types))
	for i, t := range types {
		nodes[i] = in.zero(t)
	}
	return nodes
}

// block follows those paths through b that end in one of the wanted ways.
func (in *inliner) block(b *ir.Block, want paths) outcome {
	if !leads(b, want) {
		if want.exits == repeats {
			in.Device = nil
		}
		return outcome{again: in.Bool(want == lastTurn)}
	}
	for _, s := range b.Stmts {
		in.stmt(s)
	}
	return in.exit(b.Exit, want)
}

func (in *inliner) exit(exit ir.Exit, want paths) outcome {
	switch e := exit.(type) {
	case *ir.Yield:
		return outcome{again: in.Bool(false), results: in.exprs(e.Values)}
	case *ir.Again:
		return outcome{again: in.Bool(true), next: in.exprs(e.Values)}
	case *ir.If:
		return in.choice(e, want)
	case *ir.Loop:
		panic("a loop is not its region's first exit")
	default:
		panic(diag.Unhandled(e))
	}
}

func (in *inliner) choice(e *ir.If, want paths) outcome {
	switch {
	case want == lastTurn && !leads(e.Then, want): // The last turn cannot have gone that way.
		return in.block(e.Else, want)
	case want == lastTurn && !leads(e.Else, want):
		return in.block(e.Then, want)
	}
	cond := in.expr(e.Cond)
	switch {
	case cond.Kind == graph.Const && cond.Value.Bool():
		return in.block(e.Then, want)
	case cond.Kind == graph.Const:
		return in.block(e.Else, want)
	}
	late := want == otherTurn && in.wrote && exitsOf(e.Then)|exitsOf(e.Else) != repeats
	var a, b outcome
	in.branch(cond, func() { a = in.block(e.Then, want) }, func() { b = in.block(e.Else, want) })
	return outcome{
		again:   in.Select(cond, a.again, b.again),
		next:    in.selectEach(cond, a.next, b.next),
		results: in.selectEach(cond, a.results, b.results),
		late:    late || a.late || b.late,
	}
}

func (in *inliner) selectEach(cond *graph.Node, a, b []*graph.Node) []*graph.Node {
	switch {
	case a == nil || in.err != nil && b != nil:
		return b
	case b == nil:
		return a
	}
	for i := range a {
		a[i] = in.Select(cond, a[i], b[i])
	}
	return a
}

// loop makes a graph loop of the turns that repeat, and plays the last turn
// after it. What a loop does on its way out is then done once, for all lanes.
func (in *inliner) loop(l *ir.Loop, types []ir.Type) []*graph.Node {
	init, before := in.exprs(l.Init), in.Device
	loop, turn := in.turn(l, init, otherTurn)
	switch {
	case in.err != nil:
		in.Device = before
		return in.zeros(types)
	case turn.late:
		in.Device = before
		return in.loopWithFlag(l, init, types)
	case turn.next == nil:
		in.Device = before
		in.bind(l.Vars, init)
		return in.orZeros(in.block(l.Body, lastTurn).results, types)
	}
	loop.While = graph.Conjuncts(nil, turn.again, true)
	loop.Next = append(loop.Next, turn.next...)
	run, finals := in.finish(loop)
	in.bind(l.Vars, finals)
	results := in.orZeros(in.block(l.Body, lastTurn).results, types)
	for i, result := range results {
		// A result that does not come from the loop must still wait for it, since it may never end.
		switch {
		case result.Kind == graph.Const:
			results[i] = in.carry(run, result)
		case !needs(result, run, map[*graph.Node]bool{}):
			results[i] = in.Select(in.carry(run, in.Bool(true)), result, in.zero(result.Type))
		}
	}
	return results
}

// carry takes a constant through a finished loop. Any other value would change what the loop depends on.
func (in *inliner) carry(run, constant *graph.Node) *graph.Node {
	v := in.AddVar(run.Loop, constant.Type, constant)
	run.Loop.Next = append(run.Loop.Next, v)
	return in.Final(run, v)
}

// needs reports whether n is computed from what run gives.
func needs(n, run *graph.Node, seen map[*graph.Node]bool) (found bool) {
	if n.ID <= run.ID || seen[n] {
		return n == run
	}
	seen[n] = true
	n.Operands(func(operand *graph.Node) { found = found || needs(operand, run, seen) })
	return found
}

// loopWithFlag makes a loop that decides whether to go on only after an effect.
// Such a turn cannot be tried and played again, so the loop carries the decision
// and the results.
func (in *inliner) loopWithFlag(l *ir.Loop, init []*graph.Node, types []ir.Type) []*graph.Node {
	loop, turn := in.turn(l, init, everyPath)
	going := in.AddVar(loop, ir.Bool, in.Bool(true))
	for _, t := range types {
		in.AddVar(loop, t, in.zero(t))
	}
	loop.While = graph.Assume(nil, going, true)
	if turn.next == nil {
		turn.next = init
	}
	loop.Next = append(append(append(loop.Next, turn.next...), turn.again), in.orZeros(turn.results, types)...)
	_, finals := in.finish(loop)
	return finals[len(finals)-len(types):]
}

func (in *inliner) orZeros(results []*graph.Node, types []ir.Type) []*graph.Node {
	if results == nil {
		return in.zeros(types)
	}
	return results
}

// turn starts a graph loop, whose first variable is the device, and follows one turn of it.
func (in *inliner) turn(l *ir.Loop, init []*graph.Node, want paths) (*graph.Loop, outcome) {
	loop := &graph.Loop{Depth: in.depth + 1, Within: in.within, Guard: in.guard}
	if loop.Depth > graph.MaxDepth {
		in.err = errTooDeep
		return loop, outcome{}
	}
	in.Device = in.AddVar(loop, ir.Device, in.Device)
	for i, v := range ir.Data(l.Vars) {
		in.vars[v] = in.AddVar(loop, v.Type, init[i])
	}
	in.name(l.Vars, loop.Vars[1:], 0)
	wrote := in.wrote
	in.depth, in.within, in.wrote = loop.Depth, loop.Within|graph.StateDep(loop.Depth), false
	turn := in.block(l.Body, want)
	in.depth, in.within, in.wrote = loop.Depth-1, loop.Within, in.wrote || wrote
	loop.Next = []*graph.Node{in.Device}
	return loop, turn
}

// finish runs a loop and returns the last values of its variables but the device.
func (in *inliner) finish(loop *graph.Loop) (run *graph.Node, finals []*graph.Node) {
	run = in.Run(loop)
	for _, v := range loop.Vars[1:] {
		finals = append(finals, in.Final(run, v))
	}
	in.Device = loop.Init[0]
	if loop.Next[0] != loop.Vars[0] {
		in.Device = in.Final(run, loop.Vars[0])
	}
	return run, finals
}
