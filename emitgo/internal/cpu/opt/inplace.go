package opt

import (
	"slices"

	"github.com/codexgen/codexgen/emitgo/internal/cpu/graph"
)

// loadFirst serves an entry that may be given one slice as an input and as an output. Every other pass
// takes a load of the input for a pure value, which is right as long as it is made before the thread's
// store. So each store to the output, and each loop that has one, waits for what reads the input beside it.
//
// Most have nothing to wait for, since they store what they have read. Later stages only load sooner or store later.
func (k Kernel) loadFirst() Kernel {
	waits := map[*graph.Node][]*graph.Node{}
	for i, in := range k.Entry.Buffers {
		for _, out := range in.InPlace {
			k.findWaits(waits, i, slices.Index(k.Entry.Buffers, out))
		}
	}
	if len(waits) == 0 {
		return k
	}
	return k.rewrite(func(r *graph.Rewriter, n *graph.Node) *graph.Node {
		if waits[n] == nil {
			return nil
		}
		after := func(device *graph.Node) *graph.Node {
			for _, reader := range waits[n] {
				device = r.Wait(r.New(reader), device)
			}
			return device
		}
		if n.Kind == graph.Store {
			return r.By("a store waits for an input that may be its memory", r.AccessLike(n, r.Conds(n.Guard), r.New(n.Args[0]), r.New(n.Args[1]), after(r.New(n.Args[2]))))
		}
		l := r.Loop(n.Loop)
		device := slices.IndexFunc(l.Vars, isDevice)
		l.Init[device] = after(l.Init[device])
		return r.By("a loop waits for an input that may be its memory", r.Run(l))
	})
}

// findWaits adds, for what writes the buffer numbered out, the readers of the one numbered in that nothing puts in order with it.
func (k Kernel) findWaits(waits map[*graph.Node][]*graph.Node, in, out int) {
	for _, around := range k.Live(k.Device) {
		if !around.Kind.Has(graph.Nests) || k.BodyDepth(around) < k.Outer {
			continue
		}
		depth := max(k.BodyDepth(around), k.Inner)
		var readers, writers []*graph.Node
		for _, n := range graph.Reach(around, depth) {
			switch {
			case n.Depth() > depth:
			case accesses(n, out, graph.Store):
				writers = append(writers, n)
			case isRun(n) && slices.ContainsFunc(n.Loop.Vars, isDevice): // It has its place among the effects.
			case accesses(n, in, graph.Load):
				readers = append(readers, n)
			}
		}
		for _, writer := range writers {
			before := graph.Reach(writer, depth)
			for _, reader := range readers {
				if !slices.Contains(before, reader) && !slices.Contains(graph.Reach(reader, depth), writer) && !exclusive(reader, writer) {
					waits[writer] = append(waits[writer], reader)
				}
			}
		}
	}
}

// readsTooLate reports whether a loop, if it had to wait for all that another does, might read an input that has been stored over.
func (k Kernel) readsTooLate(run, other *graph.Node) bool {
	for i, in := range k.Entry.Buffers {
		for _, out := range in.InPlace {
			stores := func(n *graph.Node) bool { return accesses(n, slices.Index(k.Entry.Buffers, out), graph.Store) }
			if accesses(run, i, graph.Load) && slices.ContainsFunc(graph.Reach(other, other.Depth()), stores) {
				return true
			}
		}
	}
	return false
}

// accesses reports whether n is an access of some kind to one of the entry's buffers, or a loop that has one.
func accesses(n *graph.Node, buffer int, kind graph.Kind) bool {
	is := func(m *graph.Node) bool {
		return m.Kind == kind && m.Buffer.Owner == graph.Dispatch && m.Buffer.Index == buffer
	}
	return is(n) || isRun(n) && slices.ContainsFunc(graph.Reach(n, n.Loop.Depth), is)
}

// exclusive reports whether two nodes lie in the two arms of a branch.
func exclusive(a, b *graph.Node) bool {
	guard := func(n *graph.Node) []graph.Cond {
		if isRun(n) {
			return n.Loop.Guard
		}
		return n.Guard
	}
	return slices.ContainsFunc(guard(a), func(c graph.Cond) bool { return slices.Contains(guard(b), graph.Cond{Node: c.Node, Want: !c.Want}) })
}
