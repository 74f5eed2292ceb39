package graph

import (
	"slices"

	"github.com/codexgen/codexgen/internal/diag"
	"github.com/codexgen/codexgen/internal/ir"
)

// Live returns the nodes that roots need, each after the arguments that it
// takes. A loop needs only the variables that something reads.
func (g *Graph) Live(roots ...*Node) []*Node {
	order := make([]*Node, 0, g.living)
	pending := slices.Clip(roots) // What a variable needs comes later, or there would be a cycle.
	seen := make([]bool, g.Len())
	var visit func(n *Node)
	visit = func(n *Node) {
		if seen[n.ID] {
			return
		}
		seen[n.ID] = true
		if n.Kind == Run {
			n.Loop.controls(visit)
		} else {
			for _, arg := range n.Args {
				if arg.Type == ir.Device { // What earlier effects need comes first, so that little is alive at once.
					visit(arg)
				}
			}
			n.Operands(visit)
		}
		order = append(order, n)
		if n.Kind == Var {
			pending = append(pending, n.Loop.Init[n.Index], n.Loop.Next[n.Index])
		}
		if n.Kind == Final {
			visit(n.Args[0].Loop.Vars[n.Index])
		}
	}
	for i := 0; i < len(pending); i++ {
		visit(pending[i])
	}
	g.living = len(order)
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

	// A copy leaves what lies outside depth to its parent.
	parent *Rewriter
	depth  int
	copied map[*Node]*Node
}

// Rewrite returns root made again under rule, which may be nil.
func (g *Graph) Rewrite(root *Node, rule Rule) *Node {
	return (&Rewriter{Graph: g, rule: rule, exact: true}).all(root)
}

// Substitute is like [Graph.Rewrite], but a replacement need have the same value only where it is used.
func (g *Graph) Substitute(root *Node, rule Rule) *Node {
	return (&Rewriter{Graph: g, rule: rule}).all(root)
}

// Replacing is the rule that puts some old nodes in the place of others.
func Replacing(replacements map[*Node]*Node) Rule {
	return func(r *Rewriter, old *Node) *Node {
		if n := replacements[old]; n != nil {
			return r.New(n)
		}
		return nil
	}
}

func (r *Rewriter) all(root *Node) *Node {
	r.live, r.done, r.vars = make([]bool, r.Len()), make([]*Node, r.Len()), map[*Node]*Node{}
	for _, n := range r.Live(root) {
		r.live[n.ID] = true
	}
	return r.New(root)
}

// Copy returns a rewriter that makes its own replacement, under another rule, for
// each old node at depth or deeper. Those further out are shared with r.
func (r *Rewriter) Copy(depth int, rule Rule) *Rewriter {
	return &Rewriter{Graph: r.Graph, rule: rule, live: r.live, vars: map[*Node]*Node{}, parent: r, depth: depth, copied: map[*Node]*Node{}}
}

// New returns the replacement for old.
func (r *Rewriter) New(old *Node) (n *Node) {
	switch {
	case r.parent == nil:
		if n = r.done[old.ID]; n == nil {
			n = r.replace(old)
			r.done[old.ID] = n
		}
	case old.Depth() < r.depth:
		n = r.parent.New(old)
	default:
		if n = r.copied[old]; n == nil {
			n = r.replace(old)
			r.copied[old] = n
		}
	}
	return n
}

// Each returns the replacements for old nodes.
func (r *Rewriter) Each(old []*Node) (nodes []*Node) {
	for _, n := range old {
		nodes = append(nodes, r.New(n))
	}
	return nodes
}

func (r *Rewriter) replace(old *Node) (n *Node) {
	at, since := r.At, r.Len()
	if r.At = old.Origin; r.rule != nil {
		n = r.rule(r, old)
	}
	if n == nil {
		n = r.Remake(old)
	}
	if r.At = at; old.Named {
		old.Origin.Claim(n, since)
	}
	if r.exact && n.Type == old.Type && (n.Type == ir.I32 || n.Type.IsReal()) {
		n.Range = n.Range.Intersect(old.Range) // A cheaper form may hide what was known.
	}
	return n
}

// Remake returns a node like old, with the replacements for its operands.
func (r *Rewriter) Remake(old *Node) *Node {
	var space [4]*Node
	args := space[:len(old.Args)]
	same := len(args) > 0 && !old.Kind.Has(Writes)
	for i, arg := range old.Args {
		args[i] = r.New(arg)
		same = same && args[i] == arg
	}
	if same {
		return old
	}
	switch old.Kind {
	case Const, Word, Start:
		return old
	case Apply:
		if old.Type == ir.Device {
			return r.Join(args[0], args[1], args[2])
		}
		return r.ApplyAs(old.Op, old.Type, args...)
	case MulHigh, Log2, Reciprocal:
		return r.Integer(old.Kind, args...)
	case Resize:
		return r.resizeLike(old, args[0])
	case Counter:
		if old.Turns == nil {
			return old
		}
		return r.Counter(old.Depth(), r.New(old.Turns), int64(uint32(old.Index)))
	case Var:
		return r.Var(old)
	case Run:
		return r.Run(r.Loop(old.Loop))
	case Final:
		return r.Final(args[0], r.Var(old.Args[0].Loop.Vars[old.Index]))
	case Fetch:
		return r.Fetch(args[0], int(old.Index))
	case Load, Store, Atomic:
		return r.AccessLike(old, r.Conds(old.Guard), args...)
	case Old:
		return r.Old(args[0])
	case FromHalf, ToHalf:
		return r.Conversion(old.Kind, args[0], space[1])
	case Wait:
		return r.Wait(args[0], args[1])
	case Sweep:
		return r.Sweep(args[0], args[1], args[2], space[3], r.Conds(old.Guard))
	default:
		panic(diag.Unhandled(old.Kind))
	}
}

// OfLive returns the replacements for a loop's Init or Next, with nil for each variable that is dead.
// What only those need cannot be made again.
func (r *Rewriter) OfLive(l *Loop, old []*Node) []*Node {
	nodes := make([]*Node, len(old))
	for i, v := range l.Vars {
		if r.live[v.ID] {
			nodes[i] = r.New(old[i])
		}
	}
	return nodes
}

// Var returns the variable that stands for an old one in a loop that has been made again.
func (r *Rewriter) Var(old *Node) *Node {
	if v := r.vars[old]; v != nil || r.parent == nil {
		return v
	}
	return r.parent.Var(old)
}

// Loop makes an old loop again. It also takes the variables of the others, which must run alike.
func (r *Rewriter) Loop(old *Loop, others ...*Loop) *Loop {
	l := &Loop{Depth: old.Depth, Within: old.Within, Guard: r.Conds(old.Guard), Entry: r.Conds(old.Entry)}
	if old.Counter != nil {
		l.Counter = r.New(old.Counter)
	}
	var next []*Node
	for _, from := range append(others, old) {
		for i, v := range from.Vars {
			if r.live[v.ID] {
				r.vars[v], next = r.AddVar(l, v.Type, r.New(from.Init[i])), append(next, from.Next[i])
				r.vars[v].Origin, r.vars[v].Named = v.Origin, v.Named
			}
		}
	}
	for _, c := range old.While {
		l.While = Conjuncts(l.While, r.New(c.Node), c.Want)
	}
	l.Next, l.Records = r.Each(next), r.Each(old.Records)
	return l
}

// Conds returns the replacements for old conditions.
func (r *Rewriter) Conds(old []Cond) (conds []Cond) {
	if !slices.ContainsFunc(old, func(c Cond) bool { return r.New(c.Node) != c.Node }) {
		return slices.Clip(old)
	}
	for _, c := range old {
		conds = Assume(conds, r.New(c.Node), c.Want)
	}
	return conds
}
