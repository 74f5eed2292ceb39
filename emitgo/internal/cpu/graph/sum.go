package graph

import (
	"cmp"
	"slices"

	"github.com/codexgen/codexgen/internal/ir"
)

// The largest polynomials that are written out. An expression with a larger one is an atom.
const (
	maxDegree = 6
	maxTerms  = 24
)

// A Sum is an integer as a polynomial of atoms: the nodes that are not sums, differences
// or products. Wrapping arithmetic is a ring, so equal Sums have equal values. Its
// terms are in a fixed order, the constant first, and none is zero.
type Sum []Term

// A Term is a constant times some atoms, which are in order of ID and end at the first nil.
type Term struct {
	Factor int32
	Atoms  [maxDegree]*Node
}

// Number returns the Sum of a constant.
func Number(n int32) Sum {
	if n == 0 {
		return nil
	}
	return Sum{{Factor: n}}
}

// Atom returns the Sum that takes n as it is.
func Atom(n *Node) Sum { return Sum{{1, [maxDegree]*Node{n}}} }

// Degree returns how many atoms t has.
func (t Term) Degree() (degree int) {
	for degree < maxDegree && t.Atoms[degree] != nil {
		degree++
	}
	return degree
}

func compareAtoms(a, b Term) int {
	return slices.CompareFunc(a.Atoms[:a.Degree()], b.Atoms[:b.Degree()], func(x, y *Node) int { return cmp.Compare(x.ID, y.ID) })
}

// Times returns t times u, unless that has too many atoms.
func (t Term) Times(u Term) (product Term, ok bool) {
	first, degree := t.Degree(), t.Degree()+u.Degree()
	if degree > maxDegree {
		return t, false
	}
	copy(t.Atoms[first:], u.Atoms[:])
	slices.SortFunc(t.Atoms[:degree], func(x, y *Node) int { return cmp.Compare(x.ID, y.ID) })
	t.Factor *= u.Factor
	return t, true
}

// Over returns t divided by u, if u is plainly a factor of it.
func (t Term) Over(u Term) (quotient Term, ok bool) {
	if u.Factor == 0 || t.Factor%u.Factor != 0 {
		return t, false
	}
	t.Factor /= u.Factor
	for _, atom := range u.Atoms[:u.Degree()] {
		i := slices.Index(t.Atoms[:], atom)
		if i < 0 {
			return t, false
		}
		copy(t.Atoms[i:], t.Atoms[i+1:])
		t.Atoms[maxDegree-1] = nil
	}
	return t, true
}

func normal(terms Sum) Sum {
	slices.SortFunc(terms, compareAtoms)
	merged := terms[:0]
	for _, t := range terms {
		if last := len(merged) - 1; last >= 0 && merged[last].Atoms == t.Atoms {
			merged[last].Factor += t.Factor
		} else {
			merged = append(merged, t)
		}
	}
	return slices.DeleteFunc(merged, func(t Term) bool { return t.Factor == 0 })
}

// Plus returns s plus factor times other.
func (s Sum) Plus(other Sum, factor int32) Sum {
	terms := append(make(Sum, 0, len(s)+len(other)), s...)
	for _, t := range other {
		t.Factor *= factor
		terms = append(terms, t)
	}
	return normal(terms)
}

// Times returns s times other, unless a term would have too many atoms.
func (s Sum) Times(other Sum) (product Sum, ok bool) {
	for _, t := range s {
		for _, u := range other {
			term, ok := t.Times(u)
			if !ok {
				return nil, false
			}
			product = append(product, term)
		}
	}
	return normal(product), true
}

// Split returns the sums for which s is factor times atom, plus rest.
func (s Sum) Split(atom *Node) (factor, rest Sum) {
	for _, t := range s {
		if quotient, ok := t.Over(Atom(atom)[0]); ok {
			factor = append(factor, quotient)
		} else {
			rest = append(rest, t)
		}
	}
	return normal(factor), rest
}

// Int returns the value of s if it is a constant.
func (s Sum) Int() (value int32, ok bool) {
	if len(s) == 0 {
		return 0, true
	}
	return s[0].Factor, len(s) == 1 && s[0].Degree() == 0
}

// Deps returns what the atoms of s depend on.
func (s Sum) Deps() (deps Deps) {
	for _, t := range s {
		for _, atom := range t.Atoms[:t.Degree()] {
			deps |= atom.Deps
		}
	}
	return deps
}

// Slope returns how much s gains with each step of a counter, if it depends on the counter's loop in no other way.
func (s Sum) Slope(counter *Node) (slope Sum, ok bool) {
	slope, rest := s.Split(counter)
	return slope, !(slope.Deps() | rest.Deps()).On(counter.Depth())
}

// An Algebra finds the Sums of nodes, and remembers them. An entry that is set beforehand is taken on trust.
type Algebra map[*Node]Sum

// Of returns the Sum of an integer.
func (a Algebra) Of(n *Node) Sum {
	s, found := a[n]
	if !found {
		if s, found = a.expand(n); !found || len(s) > maxTerms {
			s = Atom(n)
		}
		a[n] = s
	}
	return s
}

func (a Algebra) expand(n *Node) (s Sum, ok bool) {
	switch {
	case n.Kind == Const:
		return Number(int32(n.Value)), true
	case n.Is(ir.Add):
		return a.Of(n.Args[0]).Plus(a.Of(n.Args[1]), 1), true
	case n.Is(ir.Sub):
		return a.Of(n.Args[0]).Plus(a.Of(n.Args[1]), -1), true
	case n.Is(ir.Mul):
		return a.Of(n.Args[0]).Times(a.Of(n.Args[1]))
	case n.Is(ir.Shl) && n.Args[1].Kind == Const:
		return Sum{}.Plus(a.Of(n.Args[0]), 1<<n.Args[1].Value), true
	}
	return nil, false
}

// Build returns a node with the value of s, in which what changes least often is
// summed first and the constant last. Each atom is passed through atomOf, if that is not nil.
func (g *Graph) Build(s Sum, atomOf func(*Node) *Node) *Node {
	if len(s) > 1 && s[0].Degree() == 0 {
		return g.Apply(ir.Add, g.Build(s[1:], atomOf), g.Int(int64(s[0].Factor)))
	}
	if value, ok := s.Int(); ok {
		return g.Int(int64(value))
	}
	deepest := s[0].Atoms[0]
	for _, t := range s {
		for _, atom := range t.Atoms[:t.Degree()] {
			if before(atom, deepest) {
				deepest = atom
			}
		}
	}
	factor, rest := s.Split(deepest)
	if atomOf != nil {
		deepest = atomOf(deepest)
	}
	if value, ok := factor.Int(); ok && value == -1 {
		return g.Apply(ir.Sub, g.Build(rest, atomOf), deepest)
	}
	return g.Apply(ir.Add, g.Apply(ir.Mul, deepest, g.Build(factor, atomOf)), g.Build(rest, atomOf))
}
