package opt

import (
	"maps"
	"slices"

	"github.com/codexgen/codexgen/emitgo/internal/cpu/graph"
	"github.com/codexgen/codexgen/internal/ir"
)

// This is the part of the inliner that a workgroup follows as one: the ifs and
// loops that hold a barrier. What lies between them and the barriers becomes
// sweeps, and a value that outlives its sweep goes through a private buffer.

// maxRecomputed is the most work that a later sweep does again, sooner than have the value kept.
const maxRecomputed = 24

// A phase is the sweep that is being filled.
type phase struct {
	plane   *graph.Node // the plane's device before it
	start   *graph.Node
	defined []*ir.Var // the variables that have been given values in it
	ending  bool      // a barrier has come, so it takes nothing more but the keeping of values
}

func (in *inliner) open(plane *graph.Node) {
	in.phase = phase{plane: plane, start: in.ThreadStart()}
	in.Device = in.start
}

// close ends the phase, and starts another.
func (in *inliner) close() {
	kept := map[*graph.Node]*graph.Node{}
	for _, v := range in.defined {
		if n := in.vars[v]; in.Outer <= n.Depth() && n.Depth() <= in.Inner && in.recomputing(n, maxRecomputed) > maxRecomputed {
			if kept[n] == nil {
				slot := in.newSlot(n.Type)
				in.put(slot, n)
				kept[n] = in.get(slot)
			}
			in.vars[v] = kept[n]
		}
	}
	in.open(in.Sweep(in.plane, in.start, in.Device, nil, in.guard))
}

// meet ends the phase if a barrier has come. That waits until the next effect, so
// that a loop's variables can be set in the sweep that computes them.
func (in *inliner) meet() {
	if in.ending {
		in.close()
	}
}

// recomputing returns the work of computing n in another sweep, counting no
// further than limit, and more than that if it would not give the same.
func (in *inliner) recomputing(n *graph.Node, limit int) int {
	switch {
	case n.Depth() < in.Outer, n.Kind == graph.Load && n.Buffer.Owner == graph.Private:
		return 0
	case n.Kind == graph.Final, n.Kind == graph.Old, n.Kind == graph.Load && len(n.Args) > 1:
		return limit + 1
	}
	cost := n.Cost()
	if n.Is(ir.Div) && (n.Args[1].Kind == graph.Const || n.Args[0] == in.Row) {
		cost = 1 // Most likely it is a row.
	}
	for _, arg := range n.Args {
		if cost <= limit {
			cost += in.recomputing(arg, limit-cost)
		}
	}
	return cost
}

// A slot is a private buffer that holds values of one type.
type slot struct {
	*graph.Buffer
	ir.Type
}

func (in *inliner) newSlot(t ir.Type) slot {
	in.slots++
	return slot{&graph.Buffer{Index: in.slots, Owner: graph.Private}, t}
}

// get returns the thread's value in s, as the sweep that reads it finds it.
func (in *inliner) get(s slot) *graph.Node {
	return in.read(s.Type, s.Buffer, in.seat, in.anySweep)
}

func (in *inliner) put(s slot, value *graph.Node) {
	if value == in.get(s) {
		return
	}
	if s.IsReal() {
		value = in.Apply(ir.Bits, value)
	} else if s.Type == ir.Bool {
		value = in.Select(value, in.Int(1), in.Int(0))
	}
	read := in.Wait(in.LoadAs(value.Type, s.Buffer, in.seat, in.anySweep), in.Device)
	in.Device = in.Store(s.Buffer, in.seat, value, read, nil)
}

// agree ends the phase. It returns the values, which are the same in all threads, as the workgroup's own.
func (in *inliner) agree(values ...*graph.Node) []*graph.Node {
	slots := make([]slot, len(values))
	for i, n := range values {
		if n.Depth() >= in.Outer {
			slots[i] = in.newSlot(n.Type)
			in.put(slots[i], n)
		}
	}
	in.close()
	for i, s := range slots {
		if s.Buffer != nil {
			values[i] = in.By("a workgroup asks its first thread", in.read(s.Type, s.Buffer, in.Int(0), in.plane))
		}
	}
	return values
}

// alike reports whether n is sure to be the same in all the threads of a workgroup.
func (in *inliner) alike(n *graph.Node, seen map[*graph.Node]bool) (same bool) {
	if n.Depth() < in.Outer || seen[n] {
		return true
	}
	seen[n], same = true, true
	needs := func(m *graph.Node) { same = same && in.alike(m, seen) }
	//exhaustive:ignore Any other may differ.
	switch n.Kind {
	case graph.Apply, graph.Resize, graph.FromHalf, graph.ToHalf:
		n.Operands(needs)
	case graph.Var:
		needs(n.Loop.Init[n.Index])
		needs(n.Loop.Next[n.Index])
	case graph.Final:
		l := n.Args[0].Loop
		needs(l.Vars[n.Index])
		for _, c := range slices.Concat(l.Guard, l.While) {
			needs(c.Node)
		}
	default:
		return false
	}
	return same
}

// A meeting is a region whose exit leads to a barrier.
type meeting struct {
	results []slot

	// If it is a loop:
	loop    *ir.Loop
	varies  []bool // for each variable: it is in a slot, and not a variable of the workgroup's loop
	slots   []slot
	current []*graph.Node // the variables at the start of a turn
	wrong   bool          // some variable varies after all
}

// together follows the exit of a region that the workgroup runs as one.
func (in *inliner) together(exit ir.Exit, types []ir.Type) []*graph.Node {
	m := &meeting{}
	for _, t := range types {
		m.results = append(m.results, in.newSlot(t))
	}
	if l, ok := exit.(*ir.Loop); ok {
		in.loopTogether(l, m)
	} else {
		in.lead(&ir.Block{Exit: exit}, m)
	}
	in.wrote = true // It has ended a sweep, even if a constant kept it from its barrier.
	results := make([]*graph.Node, len(types))
	for i, s := range m.results {
		results[i] = in.get(s)
	}
	return results
}

// lead follows b to its ends and closes the phase. The outcome's next values are those that do not vary.
func (in *inliner) lead(b *ir.Block, m *meeting) outcome {
	for _, s := range b.Stmts {
		in.stmt(s)
	}
	e, ok := b.Exit.(*ir.If)
	if !ok || in.err != nil {
		return in.leave(b.Exit, m)
	}
	cond := in.expr(e.Cond)
	switch {
	case cond.Kind == graph.Const && cond.Value.Bool():
		return in.lead(e.Then, m)
	case cond.Kind == graph.Const:
		return in.lead(e.Else, m)
	case !in.waits(e) && (cond.Depth() >= in.Outer || exitsOf(b) == yields):
		return in.leave(e, m)
	}
	cond = in.agree(cond)[0]
	guard, before, wrote := in.guard, in.plane, in.wrote
	in.guard = graph.Assume(guard, cond, true)
	then := in.lead(e.Then, m)
	after := in.plane
	in.guard, in.wrote = graph.Assume(guard, cond, false), wrote
	in.open(before)
	otherwise := in.lead(e.Else, m)
	in.guard, in.wrote = guard, true
	in.open(in.Join(cond, after, in.plane))
	return outcome{again: in.Select(cond, then.again, otherwise.again), next: in.selectEach(cond, then.next, otherwise.next)}
}

// leave follows an exit with no barrier beyond it.
func (in *inliner) leave(exit ir.Exit, m *meeting) outcome {
	if _, ok := exit.(*ir.If); ok {
		in.meet()
	}
	if in.err != nil {
		return outcome{again: in.Bool(false)}
	}
	out := in.exit(exit, everyPath)
	if again, ok := exit.(*ir.Again); ok && !in.wrote && in.computes(out.next, m) {
		out.next = in.repeatAlone(again, out.next, m)
	}
	for i, result := range out.results {
		in.put(m.results[i], result)
	}
	steady := []*graph.Node{out.again}
	for i, next := range out.next {
		if m.varies[i] {
			in.put(m.slots[i], next)
			continue
		}
		if !in.alike(next, map[*graph.Node]bool{}) {
			m.wrong, in.guesses[m.loop][i] = true, true
		}
		steady = append(steady, next)
	}
	steady = in.agree(steady...)
	if out.next == nil {
		return outcome{again: steady[0]}
	}
	return outcome{again: steady[0], next: steady[1:]}
}

// computes reports whether a turn works out a new value for any variable that differs between threads.
func (in *inliner) computes(next []*graph.Node, m *meeting) bool {
	for i, n := range next {
		if m.varies[i] && n != m.current[i] && n.Kind != graph.Const {
			return true
		}
	}
	return false
}

// repeatAlone makes a loop of the turns that end at again, which meet no barrier. Each
// thread runs it to its end by itself. It returns the variables as that leaves them.
func (in *inliner) repeatAlone(again *ir.Again, once []*graph.Node, m *meeting) []*graph.Node {
	vars, defined := maps.Clone(in.vars), len(in.defined)
	loop, turn := in.turn(m.loop, m.current, paths{repeats, again})
	in.vars, in.defined = vars, in.defined[:defined]
	if in.err != nil {
		return once
	}
	in.Fire("the turns between barriers are a loop of their own")
	loop.While, loop.Next = graph.Conjuncts(nil, turn.again, true), append(loop.Next, turn.next...)
	_, finals := in.finish(loop)
	for i, n := range turn.next {
		if n == loop.Vars[1+i] {
			finals[i] = m.current[i]
		}
	}
	return finals
}

// loopTogether starts hopeful of which variables are the same in all threads, and starts again when a turn proves it wrong.
func (in *inliner) loopTogether(l *ir.Loop, m *meeting) {
	init := in.exprs(l.Init)
	if in.guesses[l] == nil {
		in.guesses[l] = make([]bool, len(init))
	}
	guess := in.guesses[l]
	for i, n := range init {
		guess[i] = guess[i] || n.Type.IsReal() || n.Depth() >= in.Outer
		m.slots = append(m.slots, in.newSlot(n.Type))
	}
	vars, before, device := in.vars, in.phase, in.Device
	for m.wrong = true; m.wrong && in.err == nil; {
		in.vars, in.phase, in.Device, m.wrong = maps.Clone(vars), before, device, false
		m.loop, m.varies, in.defined = l, slices.Clone(guess), slices.Clip(in.defined)
		in.tryLoop(init, m)
	}
}

func (in *inliner) tryLoop(init []*graph.Node, m *meeting) {
	for i, n := range init {
		if m.varies[i] {
			in.put(m.slots[i], n)
		}
	}
	in.close()
	loop := &graph.Loop{Depth: in.planeDepth + 1, Within: in.within, Guard: in.guard}
	in.open(in.AddVar(loop, ir.Device, in.plane))
	going := in.AddVar(loop, ir.Bool, in.Bool(true))
	m.current = make([]*graph.Node, len(init))
	for i, n := range init {
		if m.current[i] = in.get(m.slots[i]); !m.varies[i] {
			m.current[i] = in.AddVar(loop, n.Type, n)
		}
	}
	in.bind(m.loop.Vars, m.current)

	within := in.within
	in.planeDepth, in.within, in.wrote = loop.Depth, within|graph.StateDep(loop.Depth), false
	turn := in.lead(m.loop.Body, m)
	in.planeDepth, in.within, in.wrote = loop.Depth-1, within, true
	if m.wrong || in.err != nil {
		return
	}
	if turn.next == nil {
		turn.next = loop.Vars[2:]
	}
	loop.While, loop.Next = graph.Assume(nil, going, true), append([]*graph.Node{in.plane, turn.again}, turn.next...)
	in.open(in.Final(in.Run(loop), loop.Vars[0]))
}

// waits reports whether n leads to a barrier.
func (in *inliner) waits(n ir.Node) bool { return in.Entry.Barrier && in.barriers.in(n) >= 0 }

// barriers finds how many loops lie around the barriers of a function, at the most. It is -1 if there are none.
type barriers map[ir.Node]int

func (b barriers) in(n ir.Node) int {
	loops, found := b[n]
	if found {
		return loops
	}
	switch n := n.(type) {
	case *ir.Barrier:
		loops = 0
	case *ir.Call:
		loops = b.inBlock(n.Func.Body)
	case *ir.Nest:
		loops = b.inBlock(n.Body)
	case *ir.If:
		loops = max(b.inBlock(n.Then), b.inBlock(n.Else))
	case *ir.Loop:
		if loops = b.inBlock(n.Body); loops >= 0 {
			loops++
		}
	default:
		loops = -1
	}
	b[n] = loops
	return loops
}

func (b barriers) inBlock(block *ir.Block) int {
	loops := b.in(block.Exit)
	for _, s := range block.Stmts {
		loops = max(loops, b.in(s))
	}
	return loops
}
