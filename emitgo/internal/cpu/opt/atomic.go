package opt

import (
	"slices"

	"github.com/codexgen/codexgen/emitgo/internal/cpu/graph"
	"github.com/codexgen/codexgen/emitgo/internal/cpu/tile"
	"github.com/codexgen/codexgen/internal/ir"
)

// atomic is an effect like a store, so it has a guard and its turn of a loop is never played again.
func (in *inliner) atomic(s *ir.Atomic) *graph.Node {
	var expected *graph.Node
	if s.Expected != nil {
		expected = in.stored(s.Unit, s.Expected)
	}
	in.Device, in.wrote = in.Atomic(s.Op, in.buffers[s.Buffer], in.index(s.Index), expected, in.stored(s.Unit, s.Value), in.Device, in.guard), true
	return in.as(s.Result.Type, in.Old(in.Device))
}

func (k Kernel) hasAtomics() bool {
	return slices.ContainsFunc(k.Entry.Buffers, func(b *ir.Buffer) bool { return b.Atomic })
}

// Tallies returns the [tile.SoleBit] of each buffer to which the kernel only adds, without looking at
// what was there. No thread can tell if its worker has a copy of its own, and the copies are summed later.
func (k Kernel) Tallies() (tallies uint32) {
	if !k.hasAtomics() {
		return 0
	}
	others := uint32(tile.LastSoleBit)
	for _, n := range k.Live(k.Device) {
		switch {
		case n.Kind == graph.Old:
			others |= tile.SoleBit(n.Args[0].Buffer.Index)
		case n.Kind == graph.Atomic && n.Update == ir.AtomicAdd:
			tallies |= tile.SoleBit(n.Buffer.Index)
		case n.IsAccess() && n.Buffer.Atomic:
			others |= tile.SoleBit(n.Buffer.Index)
		}
	}
	if tallies &^= others; tallies != 0 {
		k.Fire("each worker adds to a copy of its own")
	}
	return tallies
}

// Waits reports whether a thread may go round a loop until another changes a word, as for a lock.
// It must not share a vector with that other, which could do nothing until it left the loop.
func (k Kernel) Waits() bool {
	if k.hasAtomics() && slices.ContainsFunc(k.all(graph.Run), waits) {
		k.Fire("a thread that waits for another runs alone")
		return true
	}
	return false
}

// waits is false of a swap that tries again with the word that it found, since some lane succeeds at each turn.
func waits(run *graph.Node) bool {
	l, polls := run.Loop, false
	if ends(l) {
		return false
	}
	steady := func(n *graph.Node) bool { return n.Depth() < l.Depth }
	for n := range deciders(l) {
		switch {
		case !n.IsAccess() || !n.Buffer.Atomic || !steady(n.Args[0]):
		case n.Update == ir.AtomicSwap && !steady(n.Args[3]):
			return false
		case n.Update != ir.AtomicAdd || n.Args[1].IsZero():
			polls = true
		}
	}
	return polls
}

// deciders returns the values and the atomics in a loop on which its end depends.
func deciders(l *graph.Loop) map[*graph.Node]bool {
	found := map[*graph.Node]bool{}
	var visit func(n *graph.Node)
	visit = func(n *graph.Node) {
		if found[n] || n.Depth() < l.Depth || isDevice(n) {
			return
		}
		found[n] = true
		//exhaustive:ignore The rest have all that they need among their arguments.
		switch n.Kind {
		case graph.Old:
			found[n.Args[0]] = true
		case graph.Var:
			visit(n.Loop.Init[n.Index])
			visit(n.Loop.Next[n.Index])
		case graph.Final:
			visit(n.Args[0].Loop.Vars[n.Index])
		default:
			n.Operands(visit)
		}
	}
	for _, c := range l.While {
		visit(c.Node)
	}
	return found
}
