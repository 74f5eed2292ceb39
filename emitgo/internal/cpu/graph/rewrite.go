package graph

import "github.com/codexgen/codexgen/internal/ir"

// Live returns the nodes that root needs, each after the arguments that it
// takes. A loop needs only the variables that something reads.
func (g *Graph) Live(root *Node) []*Node {
	var order []*Node
	pending := []*Node{root} // What a variable needs comes later, or there would be a cycle.
	seen := make([]bool, g.Len())
	var visit func(n *Node)
	visit = func(n *Node) {
		if seen[n.ID] {
			return
		}
		seen[n.ID] = true
		if n.Kind == Run {
			for _, c := range n.Loop.Guard {
				visit(c.Node)
			}
			for _, c := range n.Loop.While {
				visit(c.Node)
			}
			for _, record := range n.Loop.Records {
				visit(record)
			}
		} else {
			n.Operands(visit)
		}
		order = append(order, n)
		switch n.Kind {
		case Var:
			pending = append(pending, n.Loop.Init[n.Index], n.Loop.Next[n.Index])
		case Final:
			visit(n.Args[0].Loop.Vars[n.Index])
		}
	}
	for i := 0; i < len(pending); i++ {
		visit(pending[i])
	}
	return order
}

// A Rule gives the replacement for an old node, which must have the same value,
// or nil to have it made again from its rewritten operands.
type Rule func(r *Rewriter, old *Node) *Node

// A Rewriter makes a graph again, node by node, so that what a rule changes is
// simplified through all that uses it. Dead loop variables go.
type Rewriter struct {
	*Graph
	rule  Rule
	exact bool // a new node equals the old one in every thread
	live  []bool
	done  []*Node
	vars  map[*Node]*Node // the new variable for each old one, whatever the rule makes of its uses
}

// Rewrite returns root made again under rule, which may be nil.
func (g *Graph) Rewrite(root *Node, rule Rule) *Node {
	return (&Rewriter{Graph: g, rule: rule, exact: true}).all(root)
}

// Replace returns root made again with some nodes replaced by others, which need
// have the same value only in the threads that use it.
func (g *Graph) Replace(root *Node, replacements map[*Node]*Node) *Node {
	rule := func(r *Rewriter, old *Node) *Node {
		if n := replacements[old]; n != nil {
			return r.New(n)
		}
		return nil
	}
	return (&Rewriter{Graph: g, rule: rule}).all(root)
}

func (r *Rewriter) all(root *Node) *Node {
	r.live, r.done, r.vars = make([]bool, r.Len()), make([]*Node, r.Len()), map[*Node]*Node{}
	for _, n := range r.Live(root) {
		r.live[n.ID] = true
	}
	return r.New(root)
}

// New returns the replacement for old.
func (r *Rewriter) New(old *Node) *Node {
	if n := r.done[old.ID]; n != nil {
		return n
	}
	var n *Node
	if r.rule != nil {
		n = r.rule(r, old)
	}
	if n == nil {
		n = r.remake(old)
	}
	if r.exact && n.Type == old.Type && (n.Type == ir.I32 || n.Type == ir.F32) {
		n.Range = n.Range.intersect(old.Range) // A cheaper form may hide what was known.
	}
	r.done[old.ID] = n
	return n
}

func (r *Rewriter) remake(old *Node) *Node {
	var space [3]*Node
	args := space[:len(old.Args)]
	same := true
	for i, arg := range old.Args {
		args[i] = r.New(arg)
		same = same && args[i] == arg
	}
	switch {
	case old.Kind == Run:
		return r.Run(r.loop(old.Loop))
	case old.Kind == Store:
		return r.Store(old.Buffer, args[0], args[1], args[2], r.conds(old.Guard, Assume))
	case old.Kind == Var:
		return r.vars[old]
	case same:
		return old
	case old.Kind == Apply && old.Type == ir.Device:
		return r.Join(args[0], args[1], args[2])
	case old.Kind == Apply:
		return r.Apply(old.Op, args...)
	case old.Kind == MulHigh:
		return r.MulHigh(args[0], args[1])
	case old.Kind == Final:
		return r.Final(args[0], r.vars[old.Args[0].Loop.Vars[old.Index]])
	case old.Kind == Fetch:
		return r.Fetch(args[0], int(old.Index))
	case old.Kind == Load:
		return r.Load(old.Buffer, args[0], space[1])
	}
	return r.Barrier(args[0])
}

func (r *Rewriter) loop(old *Loop) *Loop {
	l := &Loop{Depth: old.Depth, Counter: old.Counter, Guard: r.conds(old.Guard, Assume)}
	for i, v := range old.Vars {
		if r.live[v.ID] {
			r.vars[v] = r.AddVar(l, v.Type, r.New(old.Init[i]))
		}
	}
	l.While = r.conds(old.While, Conjuncts)
	for i, v := range old.Vars {
		if r.live[v.ID] {
			l.Next = append(l.Next, r.New(old.Next[i]))
		}
	}
	l.Records = r.each(old.Records)
	return l
}

func (r *Rewriter) conds(old []Cond, add func([]Cond, *Node, bool) []Cond) []Cond {
	var conds []Cond
	for _, c := range old {
		conds = add(conds, r.New(c.Node), c.Want)
	}
	return conds
}

// Unroll returns the last values of an old loop's variables, computed with no loop.
// It must be counted and always run to its end, with no effect or loop in its body.
func (r *Rewriter) Unroll(l *Loop) []*Node {
	values := r.each(l.Init)
	body := &Rewriter{Graph: r.Graph, done: make([]*Node, len(r.done))}
	for turn := range int64(l.Turns()) {
		clear(body.done)
		body.rule = func(_ *Rewriter, old *Node) *Node {
			switch {
			case old.Depth() < l.Depth:
				return r.New(old)
			case old.Kind == Counter:
				return r.Int(turn)
			case old.Kind == Var:
				return values[old.Index]
			}
			return nil
		}
		values = body.each(l.Next)
	}
	return values
}

func (r *Rewriter) each(old []*Node) (nodes []*Node) {
	for _, n := range old {
		nodes = append(nodes, r.New(n))
	}
	return nodes
}
