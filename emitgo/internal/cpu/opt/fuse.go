package opt

import (
	"slices"

	"github.com/codexgen/codexgen/emitgo/internal/cpu/graph"
	"github.com/codexgen/codexgen/internal/ir"
)

// maxFusions bounds the pass, which rewrites the graph after each.
const maxFusions = 16

// fuseLoops makes one loop of two that count alike and share work, such as a
// filter's loops over the same taps for red, green and blue.
func (k Kernel) fuseLoops() Kernel {
	for range maxFusions {
		a, b := k.findFusion()
		if a == nil {
			break
		}
		k = k.fuse(a, b)
	}
	return k
}

// findFusion returns two loops that run in the same threads for the same turns,
// have no effects, share work and do not need each other, or else nil.
func (k Kernel) findFusion() (a, b *graph.Node) {
	doers := map[*graph.Node][]*graph.Node{}
	for _, b := range k.loops() {
		l := b.Loop
		if l.Counter == nil || len(l.While) > 0 || slices.ContainsFunc(l.Vars, func(v *graph.Node) bool { return v.Type == ir.Device }) {
			continue
		}
		tried := map[*graph.Node]bool{}
		for _, n := range reach(b, l.Depth) {
			if n.Deps.Outside(l.Depth) < graph.CounterDep(graph.ColumnDepth) {
				continue // It will come from a table anyway.
			}
			for _, a := range doers[n] {
				if !tried[a] && fusible(a, b) {
					return a, b
				}
				tried[a] = true
			}
			doers[n] = append(doers[n], b)
		}
	}
	return nil, nil
}

func fusible(a, b *graph.Node) bool {
	return a.Loop.Counter == b.Loop.Counter && a.Deps == b.Deps && slices.Equal(a.Loop.Guard, b.Loop.Guard) &&
		!slices.Contains(reach(a, a.Depth()), b) && !slices.Contains(reach(b, b.Depth()), a)
}

// reach returns what root needs, of the nodes at depth or deeper.
func reach(root *graph.Node, depth int) (reached []*graph.Node) {
	seen := map[*graph.Node]bool{}
	var visit func(*graph.Node)
	visit = func(n *graph.Node) {
		if !seen[n] && n.Depth() >= depth {
			seen[n], reached = true, append(reached, n)
			n.Operands(visit)
		}
	}
	root.Operands(visit)
	return reached
}

// fuse moves the variables of b's loop into a's.
func (k Kernel) fuse(a, b *graph.Node) Kernel {
	into, from := a.Loop, b.Loop
	offset := int32(len(into.Vars))
	for _, n := range k.Live(k.Device) {
		if n.Kind == graph.Final && n.Args[0] == b {
			n.Args[0], n.Index = a, n.Index+offset
		}
	}
	for _, v := range from.Vars {
		v.Loop, v.Index = into, v.Index+offset
	}
	into.Vars = append(into.Vars, from.Vars...)
	into.Init = append(into.Init, from.Init...)
	into.Next = append(into.Next, from.Next...)
	return k.rewrite(nil)
}
