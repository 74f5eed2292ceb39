package opt

import (
	"math"
	"slices"

	"github.com/codexgen/codexgen/emitgo/internal/cpu/graph"
	"github.com/codexgen/codexgen/internal/ir"
)

// A numeral is a thread's number as a kernel takes it apart, by dividing it and its
// remainders: a number in mixed radix. That holds where every radix is at least 1 and
// their product fits an integer, which the host checks.
type numeral struct {
	Kernel
	cuts    []*cut // lowest first; each is a multiple of those before, and the first is at 1
	spans   map[*graph.Node]span
	algebra graph.Algebra
}

// A cut lies between two digits.
type cut struct {
	at       graph.Term
	quotient *graph.Node // an atom that stands for the number divided by at
}

// A span is the value of the digits between two cuts. If to is nil it has all the highest.
type span struct{ from, to *cut }

func (s span) sum() graph.Sum {
	whole := graph.Atom(s.from.quotient)
	if s.to == nil {
		return whole
	}
	rest, _ := graph.Atom(s.to.quotient).Times(graph.Sum{radix(s.from, s.to)})
	return whole.Plus(rest, -1)
}

func radix(from, to *cut) graph.Term {
	ratio, _ := to.at.Over(from.at)
	return ratio
}

// readNumeral finds the nodes that are spans of the column's digits. It first cuts at width, if that is not nil.
func (k Kernel) readNumeral(live []*graph.Node, width *graph.Node) *numeral {
	first := &cut{at: graph.Term{Factor: 1}, quotient: k.Column}
	m := &numeral{Kernel: k, cuts: []*cut{first}, spans: map[*graph.Node]span{k.Column: {from: first}}, algebra: graph.Algebra{}}
	for _, n := range live {
		if n.Is(ir.Div) && n.Type == ir.I32 && n.Args[1].Deps == 0 && len(graph.Algebra{}.Of(n.Args[1])) > 1 {
			m.algebra[n.Args[1]] = graph.Atom(n.Args[1]) // A radix is one term.
		}
	}
	if width != nil {
		m.cutAt(m.spans[k.Column], width)
	}
	for _, n := range live {
		if n.Kind != graph.Apply || n.Type != ir.I32 || n.Deps.From(k.Outer) != k.Column.Deps {
			continue
		}
		if s, ok := m.read(n); ok {
			m.spans[n], m.algebra[n] = s, s.sum()
		}
	}
	return m
}

func (m *numeral) read(n *graph.Node) (s span, ok bool) {
	//exhaustive:ignore divisorOf sorts out the rest.
	switch n.Op {
	case ir.Add, ir.Sub:
		return m.match(m.algebra.Of(n))
	case ir.Select: // A remainder allows for a divisor of 0, or for being negative, and a span is neither.
		test := n.Args[0]
		if s, ok = m.spans[n.Args[2]]; !ok || s.to == nil || len(test.Args) != 2 || !test.Args[1].IsZero() {
			return s, false
		}
		_, natural := m.spans[test.Args[0]]
		return s, test.Is(ir.Lt) && natural ||
			test.Is(ir.Eq) && test.Args[0].Type == ir.I32 && slices.Equal(m.algebra.Of(test.Args[0]), graph.Sum{radix(s.from, s.to)})
	default:
		if s, ok = m.spans[n.Args[0]]; !ok || m.divisorOf(n) == nil {
			return s, false
		}
		c := m.cutAt(s, m.divisorOf(n))
		if n.Op == ir.And {
			return span{s.from, c}, c != nil
		}
		return span{c, s.to}, c != nil
	}
}

func (m *numeral) match(sum graph.Sum) (s span, ok bool) {
	for i, from := range m.cuts {
		for _, to := range append([]*cut{nil}, m.cuts[i+1:]...) {
			if s = (span{from, to}); len(sum) <= 2 && slices.Equal(sum, s.sum()) {
				return s, true
			}
		}
	}
	return s, false
}

// maxCuts bounds the digits, and maxRadices the atoms in a cut, so that its products can be written out.
const (
	maxCuts    = 8
	maxRadices = 4
)

// cutAt returns the cut that dividing s by d makes, or nil if that does not go with the others.
func (m *numeral) cutAt(s span, d *graph.Node) *cut {
	if d.Kind != graph.Const && (m.Arrangement == Groups || !hostComputes(d)) {
		return nil
	}
	sum := m.algebra.Of(d)
	if len(sum) != 1 || sum[0].Factor < 1 || int64(sum[0].Factor)*int64(s.from.at.Factor) > math.MaxInt32 {
		return nil
	}
	at, ok := s.from.at.Times(sum[0])
	if !ok || at.Degree() > maxRadices || s.to != nil && !divides(at, s.to.at) {
		return nil
	}
	above := slices.IndexFunc(m.cuts, func(c *cut) bool { return !divides(c.at, at) })
	if above < 0 {
		above = len(m.cuts)
	}
	switch {
	case m.cuts[above-1].at == at:
		return m.cuts[above-1]
	case len(m.cuts) == maxCuts, above < len(m.cuts) && !divides(at, m.cuts[above].at):
		return nil
	}
	m.cuts = slices.Insert(m.cuts, above, &cut{at, m.Axis("", m.Inner, 0)})
	return m.cuts[above]
}

func divides(a, b graph.Term) bool {
	_, ok := b.Over(a)
	return ok
}

// divisorOf returns d if n is a quotient by d, or that or a remainder done with the bits of a natural number.
func (k Kernel) divisorOf(n *graph.Node) *graph.Node {
	if n.Kind != graph.Apply || n.Type != ir.I32 || len(n.Args) != 2 {
		return nil
	}
	bits, known := n.Args[1].Int()
	switch {
	case n.Op == ir.Div:
		return n.Args[1]
	case known && bits < 31 && (n.Op == ir.Shr || n.Op == ir.ShrU):
		return k.Int(1 << bits)
	case known && n.Op == ir.And && bits&(bits+1) == 0 && 0 < bits && bits < math.MaxInt32:
		return k.Int(bits + 1)
	}
	return nil
}

// digitsOf returns a function that gives a bit for each digit that a node may depend on.
func (m *numeral) digitsOf() func(*graph.Node) uint {
	const known = 1 << maxCuts
	sets := make([]uint, m.Len())
	var digits func(n *graph.Node) uint
	digits = func(n *graph.Node) uint {
		if sets[n.ID] != 0 {
			return sets[n.ID] &^ known
		}
		sets[n.ID] = known
		if s, ok := m.spans[n]; ok {
			sets[n.ID] |= m.below(s.to) &^ m.below(s.from)
		} else if n.Kind == graph.Var {
			sets[n.ID] |= digits(n.Loop.Init[n.Index])
		} else {
			n.Operands(func(operand *graph.Node) { sets[n.ID] |= digits(operand) })
		}
		return sets[n.ID] &^ known
	}
	return digits
}

// below returns a bit for each digit below c, or for all if it is nil.
func (m *numeral) below(c *cut) uint {
	if c == nil {
		return 1<<len(m.cuts) - 1
	}
	return 1<<slices.Index(m.cuts, c) - 1
}
