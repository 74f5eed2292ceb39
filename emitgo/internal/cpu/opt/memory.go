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
		body, stored := graph.Reach(sweep, k.Outer), map[*graph.Buffer]bool{}
		for _, n := range body {
			if n.Kind.Has(graph.Writes) {
				stored[n.Buffer] = true
			}
		}
		for _, n := range body {
			if n.Kind == graph.Load && len(n.Args) > 1 && n.Buffer.Owner != graph.Private && !stored[n.Buffer] {
				before[n] = sweep.Args[0]
			}
		}
	}
	return k.rewrite(func(r *graph.Rewriter, n *graph.Node) *graph.Node {
		switch {
		case before[n] != nil:
			return r.By("a load is free of its thread's order", r.LoadAs(n.Type, n.Buffer, r.New(n.Args[0]), r.New(before[n])))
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
		if words, ok := inWords(algebra, n); ok {
			index = r.By("an address is a multiple of a word", r.Apply(ir.Shr, r.Apply(ir.Shl, r.Build(words, r.New), r.Int(2)), r.Int(2)))
		}
		switch {
		case n.Kind == graph.Store:
			return r.Store(n.Buffer, index, r.New(n.Args[1]), r.New(n.Args[2]), r.Conds(n.Guard))
		case len(n.Args) > 1:
			return r.LoadAs(n.Type, n.Buffer, index, r.New(n.Args[1]))
		}
		return r.LoadAs(n.Type, n.Buffer, index, nil)
	})
}

// inWords returns a quarter of the byte address of an access to shared memory, if each of its terms has one.
func inWords(algebra graph.Algebra, access *graph.Node) (words graph.Sum, ok bool) {
	index := access.Args[0]
	if access.Buffer.Owner != graph.Workgroup || !index.Is(ir.Shr) || index.Args[1].Kind != graph.Const || index.Args[1].Value != 2 {
		return nil, false
	}
	for _, t := range algebra.Of(index.Args[0]) {
		if t, ok = t.Over(graph.Term{Factor: 4}); !ok {
			return nil, false
		}
		words = append(words, t)
	}
	return words, true
}

// indexOf returns the index of an access as a sum, seeing through a byte address.
func indexOf(algebra graph.Algebra, access *graph.Node) graph.Sum {
	if words, ok := inWords(algebra, access); ok {
		return words
	}
	return algebra.Of(access.Args[0])
}
