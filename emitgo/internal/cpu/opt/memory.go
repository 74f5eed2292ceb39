package opt

import (
	"github.com/codexgen/codexgen/emitgo/internal/cpu/graph"
	"github.com/codexgen/codexgen/internal/ir"
)

// dropUnread removes the private buffers that nothing reads. The inliner keeps
// every value that a later sweep might want.
func (k Kernel) dropUnread() Kernel {
	for k.Entry.Barrier {
		read, unread := map[*graph.Buffer]bool{}, false
		live := k.Live(k.Device)
		for _, n := range live {
			n.Operands(func(operand *graph.Node) {
				if operand.Kind == graph.Load && n.Kind != graph.Wait {
					read[operand.Buffer] = true
				}
			})
		}
		dead := func(n *graph.Node) bool { return n.Buffer.Owner == graph.Private && !read[n.Buffer] }
		for _, n := range live {
			unread = unread || n.Kind == graph.Store && dead(n)
		}
		if !unread {
			break
		}
		k = k.rewrite(func(r *graph.Rewriter, n *graph.Node) *graph.Node {
			if n.Kind == graph.Store && dead(n) || n.Kind == graph.Wait && dead(n.Args[0]) {
				return r.By("a kept value is never read", r.New(n.Args[len(n.Args)-1]))
			}
			return nil
		})
	}
	return k
}

// freeLoads takes a load out of its thread's order if its sweep stores nothing to
// that memory. It then depends only on its index and on the sweeps before, so it
// can be shared between threads like any other value.
func (k Kernel) freeLoads() Kernel {
	if !k.Entry.Barrier {
		return k
	}
	before := map[*graph.Node]*graph.Node{}
	for _, sweep := range k.all(graph.Sweep) {
		body, stored, locks := graph.Reach(sweep, k.Outer), map[*graph.Buffer]bool{}, false
		for _, n := range body {
			if n.Kind.Has(graph.Writes) {
				stored[n.Buffer] = true
			}
			locks = locks || n.IsAccess() && n.Buffer.Atomic // Then other workgroups may hand it words.
		}
		for _, n := range body {
			if n.Kind == graph.Load && len(n.Args) > 1 && n.Buffer.Owner != graph.Private && !stored[n.Buffer] && (!locks || n.Buffer.Owner == graph.Workgroup) {
				before[n] = sweep.Args[0]
			}
		}
	}
	return k.rewrite(func(r *graph.Rewriter, n *graph.Node) *graph.Node {
		switch {
		case before[n] != nil:
			return r.By("a load is free of its thread's order", r.AccessLike(n, nil, r.New(n.Args[0]), r.New(before[n])))
		case n.Kind == graph.Wait && before[n.Args[0]] != nil:
			return r.New(n.Args[1])
		}
		return nil
	})
}

// orderIndices spells each index as a sum, with what changes least often first. Like
// terms cancel, most of the work leaves the inner loops, and strides become plain.
func (k Kernel) orderIndices() Kernel {
	algebra := graph.Algebra{}
	return k.rewrite(func(r *graph.Rewriter, n *graph.Node) *graph.Node {
		if !n.IsAccess() {
			return nil
		}
		index := r.Build(algebra.Of(n.Args[0]), r.New)
		if units, rest, ok := k.inUnits(algebra, n); ok {
			shift := r.Int(n.AddressShift())
			index = r.Build(units, r.New)
			if len(rest) > 0 {
				r.Fire("an address has a steady part that may not be aligned")
				index = r.Build(algebra.Of(r.Apply(ir.Add, index, r.Apply(ir.Shr, r.Build(rest, r.New), shift))), nil)
			}
			index = r.By("an address is a multiple of a word", r.Apply(ir.Shr, r.Apply(ir.Shl, index, shift), shift))
		}
		return r.AccessLike(n, r.Conds(n.Guard), append([]*graph.Node{index}, r.Each(n.Args[1:])...)...)
	})
}

// inUnits takes apart the byte address of an access: into so many of the words or halves that it
// moves, and a rest of bytes. It fails unless the rest is the same for all the threads of a row, and at every turn.
func (k Kernel) inUnits(algebra graph.Algebra, access *graph.Node) (units, rest graph.Sum, ok bool) {
	index, shift := access.Args[0], access.AddressShift()
	if !index.Is(ir.Shr) || index.Args[1] != k.Int(shift) || access.Buffer.Owner == graph.Private || access.Element() != ir.I32 {
		return nil, nil, false
	}
	for _, t := range algebra.Of(index.Args[0]) {
		if unit, ok := t.Over(graph.Term{Factor: 1 << shift}); ok {
			units = append(units, unit)
		} else {
			rest = append(rest, t)
		}
	}
	return units, rest, len(rest) == 0 || len(units) > 0 && rest.Deps().From(k.Inner+1) == 0 && !rest.Deps().On(k.Column.Depth())
}

// indexOf returns the index of an access as a sum, or of a byte address the part that moves.
func (k Kernel) indexOf(algebra graph.Algebra, access *graph.Node) graph.Sum {
	if units, _, ok := k.inUnits(algebra, access); ok {
		return units
	}
	return algebra.Of(access.Args[0])
}
