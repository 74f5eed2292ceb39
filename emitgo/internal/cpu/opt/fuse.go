package opt

import (
	"slices"

	"github.com/codexgen/codexgen/emitgo/internal/cpu/graph"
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
		k = k.rewrite(func(r *graph.Rewriter, n *graph.Node) *graph.Node {
			switch n {
			case a:
				return r.By("two loops are fused", r.Run(r.Loop(a.Loop, b.Loop)))
			case b:
				return r.New(a)
			}
			return nil
		})
	}
	return k
}

// findFusion returns two loops that run in the same threads for the same turns,
// have no effects, share work and do not need each other, or else nil.
func (k Kernel) findFusion() (a, b *graph.Node) {
	doers := map[*graph.Node][]*graph.Node{}
	for _, b := range k.all(graph.Run) {
		l := b.Loop
		if !ends(l) || len(l.While) > 0 || slices.ContainsFunc(l.Vars, isDevice) {
			continue
		}
		tried := map[*graph.Node]bool{}
		for _, n := range graph.Reach(b, l.Depth) {
			if n.Deps.Outside(l.Depth).From(k.Inner) == 0 {
				continue // It will come from a table anyway.
			}
			for _, a := range doers[n] {
				if !tried[a] && k.fusible(a, b) {
					return a, b
				}
				tried[a] = true
			}
			doers[n] = append(doers[n], b)
		}
	}
	return nil, nil
}

func (k Kernel) fusible(a, b *graph.Node) bool {
	return a.Loop.Counter == b.Loop.Counter && a.Deps == b.Deps &&
		slices.Equal(a.Loop.Guard, b.Loop.Guard) && slices.Equal(a.Loop.Entry, b.Loop.Entry) &&
		!slices.Contains(graph.Reach(a, a.Depth()), b) && !slices.Contains(graph.Reach(b, b.Depth()), a) && k.inSameLoops(a, b) &&
		!k.readsTooLate(a, b) && !k.readsTooLate(b, a)
}

// inSameLoops reports whether each loop or sweep that holds one of two nodes holds the
// other. Their Deps do not tell, since those name a depth and not a loop.
func (k Kernel) inSameLoops(a, b *graph.Node) bool {
	return !slices.ContainsFunc(k.Live(k.Device), func(around *graph.Node) bool {
		if !around.Kind.Has(graph.Nests) || k.BodyDepth(around) > a.Depth() {
			return false
		}
		body := graph.Reach(around, k.BodyDepth(around))
		return slices.Contains(body, a) != slices.Contains(body, b)
	})
}
