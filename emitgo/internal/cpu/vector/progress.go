package vector

import (
	"github.com/codexgen/codexgen/emitgo/internal/cpu/graph"
	"github.com/codexgen/codexgen/internal/ir"
)

// A progress follows the indices of a loop that gain the same at each turn, from just before it.
type progress struct {
	*vectoriser
	counter *graph.Node
	first   value // of the counter
	found   map[*graph.Node]*[2]value
}

func (v *vectoriser) progressOf(counter *graph.Node, first value) *progress {
	return &progress{v, counter, first, map[*graph.Node]*[2]value{}}
}

// of returns the value of n at the first turn and what it gains at each, or nil if it does not go so.
func (p *progress) of(n *graph.Node) *[2]value {
	line, found := p.found[n]
	if !found {
		line = p.follow(n)
		p.found[n] = line
	}
	return line
}

func (p *progress) follow(n *graph.Node) *[2]value {
	steady := func(n *graph.Node) bool { return n.Depth() < p.counter.Depth() }
	switch {
	case steady(n):
		return &[2]value{p.value(n), p.literal(ir.I32, 0)}
	case n == p.counter:
		return &[2]value{p.first, p.literal(ir.I32, 1)}
	case !n.Is(ir.Add) && !n.Is(ir.Sub) && !n.Is(ir.Mul) && !n.Is(ir.Shl):
		return nil
	}
	a, b := p.of(n.Args[0]), p.of(n.Args[1])
	switch {
	case a == nil || b == nil:
		return nil
	case n.Op == ir.Add || n.Op == ir.Sub:
		return &[2]value{p.integer(n.Op, a[0], b[0]), p.integer(n.Op, a[1], b[1])}
	case steady(n.Args[1]):
		return &[2]value{p.integer(n.Op, a[0], b[0]), p.integer(n.Op, a[1], b[0])}
	}
	return nil
}

// own returns the accesses that the loop makes itself, and not those of the loops inside it, to memory that needs checks and has no atomics.
func (p *progress) own(accesses []*graph.Node) (own []*graph.Node) {
	for _, n := range accesses {
		if n.Buffer.Owner != graph.Private && !n.Buffer.Atomic && n.Depth() == p.counter.Depth() && p.of(n.Address()) != nil {
			own = append(own, n)
		}
	}
	return own
}

// strides reports whether the index of an access gains a constant at each turn.
func (p *progress) strides(access *graph.Node) bool {
	if access.Depth() != p.counter.Depth() || p.of(access.Address()) == nil {
		return false
	}
	_, fixed := p.constantOf(p.of(access.Address())[1])
	return fixed
}
