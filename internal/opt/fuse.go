package opt

import (
	"slices"

	"github.com/codexgen/codexgen/internal/graph"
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

func (k Kernel) findFusion() (a, b *graph.Node) {
	runs := slices.DeleteFunc(k.loops(), func(run *graph.Node) bool {
		l := run.Loop
		return l.Counter == nil || len(l.While) > 0 ||
			slices.ContainsFunc(l.Vars, func(v *graph.Node) bool { return v.Type == ir.Device })
	})
	for i, a := range runs {
		for _, b := range runs[i+1:] {
			if a.Loop.Counter == b.Loop.Counter && a.Deps == b.Deps && slices.Equal(a.Loop.Guard, b.Loop.Guard) && k.fusible(a, b) {
				return a, b
			}
		}
	}
	return nil, nil
}

// fusible reports whether neither loop needs the other, and both do some of
// the same work for each thread at each turn.
func (k Kernel) fusible(a, b *graph.Node) bool {
	ofA, ofB := k.reach(a), k.reach(b)
	if ofA[b] || ofB[a] {
		return false
	}
	for n := range ofA {
		if ofB[n] && n.Depth() == a.Loop.Depth && n.Deps.Outside(a.Loop.Depth) >= graph.CounterDep(graph.ColumnDepth) {
			return true
		}
	}
	return false
}

func (k Kernel) reach(root *graph.Node) map[*graph.Node]bool {
	reached := map[*graph.Node]bool{}
	var visit func(*graph.Node)
	visit = func(n *graph.Node) {
		if !reached[n] {
			reached[n] = true
			n.Operands(visit)
		}
	}
	visit(root)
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
