package graph

import (
	"errors"
	"fmt"
	"slices"

	"github.com/codexgen/codexgen/internal/diag"
	"github.com/codexgen/codexgen/internal/ir"
)

// Check reports the first rule of the graph that something which root needs breaks.
func (g *Graph) Check(root *Node) error {
	if root.Type != ir.Device || root.Depth() != PlaneDepth {
		return errors.New("the root is not a plane's device")
	}
	c := &checker{Graph: g, free: map[*Node][]*Node{}}
	for _, n := range g.Live(root) {
		if fault := c.node(n); fault != "" {
			return fmt.Errorf("%s: %s", Names{}.Operation(n), fault)
		}
	}
	if free := c.unbound(root); len(free) > 0 {
		return fmt.Errorf("a %s at depth %d is used outside its loop", free[0].Kind, free[0].Depth())
	}
	return nil
}

type checker struct {
	*Graph
	free map[*Node][]*Node
}

func (c *checker) node(n *Node) (fault string) {
	n.Operands(func(operand *Node) {
		deps := operand.Deps
		if n.Kind.Has(Nests) {
			deps = deps.Outside(c.BodyDepth(n))
		}
		if deps&^n.Deps != 0 {
			fault = "it hides a dependence"
		}
	})
	if fault == "" && !c.wellTyped(n) {
		fault = "it has the wrong operands"
	}
	return fault
}

// BodyDepth returns the depth at which the body of a run or a sweep starts.
func (g *Graph) BodyDepth(n *Node) int {
	if n.Kind == Sweep {
		return g.Outer
	}
	return n.Loop.Depth
}

func takes(n *Node, types ...ir.Type) bool {
	return slices.EqualFunc(n.Args, types, func(arg *Node, t ir.Type) bool { return arg.Type == t })
}

func (c *checker) wellTyped(n *Node) bool {
	const word, device = ir.I32, ir.Device
	switch n.Kind {
	case Const, Word, Counter, Start:
		return takes(n)
	case Apply:
		if n.Op == ir.Select {
			return takes(n, ir.Bool, n.Type, n.Type)
		}
		t := n.Args[0].Type
		return takes(n, []ir.Type{t, t}[:n.Op.Arity()]...) && (n.Type == resultType(n.Op, t) || n.Op == ir.Convert) && n.Op.Meaning(t, n.Type) != nil
	case MulHigh:
		return takes(n, word, word)
	case Log2:
		return takes(n, word) && n.Depth() < c.Outer
	case Reciprocal:
		return takes(n, word, word) && n.Depth() < c.Outer
	case Resize:
		return n.Type == word && takes(n, ir.I64) || n.Type == ir.I64 && takes(n, word)
	case Var:
		l := n.Loop
		return l.Vars[n.Index] == n && l.Init[n.Index].Type == n.Type && l.Next[n.Index].Type == n.Type && l.Init[n.Index].Depth() < l.Depth
	case Run:
		l := n.Loop
		return len(l.Init) == len(l.Vars) && len(l.Next) == len(l.Vars) && (l.Counter == nil || l.Counter.Depth() == l.Depth)
	case Final:
		return n.Args[0].Kind == Run && n.Args[0].Loop.Vars[n.Index].Type == n.Type
	case Fetch:
		return n.Args[0].Loop.Records[n.Index].Type == n.Type && n.Args[0].Loop.Counter == n.Args[1]
	case Load:
		return n.Type.IsInt() && (takes(n, word) || takes(n, word, device))
	case Wait:
		return takes(n, n.Args[0].Type, device) && (n.Args[0].Kind == Load || n.Args[0].Kind == Run)
	case Store:
		return n.Element().IsInt() && takes(n, word, n.Element(), device) && n.Depth() >= c.Inner
	case Atomic:
		operands := []ir.Type{word, n.Element(), device}
		if n.Update == ir.AtomicSwap {
			operands = append(operands, n.Element())
		}
		return takes(n, operands...) && n.Buffer.Atomic && n.Depth() >= c.Inner
	case Old:
		return takes(n, device) && n.Args[0].Kind == Atomic
	case FromHalf:
		return takes(n, word) || takes(n, word, n.Type)
	case ToHalf:
		return takes(n, ir.F32) || takes(n, word, n.Type)
	case Sweep:
		return (takes(n, device, device, device) || takes(n, device, device, device, word)) && n.Args[1].Kind == Start
	default:
		panic(diag.Unhandled(n.Kind))
	}
}

// unbound returns the variables and counters of turns that n needs some loop around it to give.
func (c *checker) unbound(n *Node) []*Node {
	if n.Kind == Var || n.Kind == Counter && n.Name == "" {
		return []*Node{n}
	}
	free, found := c.free[n]
	if found {
		return free
	}
	n.Operands(func(operand *Node) {
		for _, given := range c.unbound(operand) {
			if bound := n.Kind == Run && (given.Loop == n.Loop || given == n.Loop.Counter); !bound && !slices.Contains(free, given) {
				free = append(free, given)
			}
		}
	})
	c.free[n] = free
	return free
}
