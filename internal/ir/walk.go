package ir

import (
	"iter"

	"github.com/codexgen/codexgen/internal/diag"
)

// parts is the one place that knows what each node holds: the expressions
// that it reads, and then the blocks that it may run.
func parts(n Node) (operands []Expr, blocks []*Block) {
	switch n := n.(type) {
	case Literal, *Var, *Const, *Barrier:
		return nil, nil
	case *Apply:
		return n.Args, nil
	case *Invoke:
		return n.Args, nil
	case *Lookup:
		return []Expr{n.Index}, nil
	case *Make:
		return n.Args, nil
	case *Member:
		return []Expr{n.Of}, nil
	case *Let:
		return []Expr{n.Value}, nil
	case *Call:
		return n.Args, nil
	case *Nest:
		return nil, []*Block{n.Body}
	case *Load:
		return []Expr{n.Index}, nil
	case *Store:
		return []Expr{n.Index, n.Value}, nil
	case *Atomic:
		if n.Expected != nil {
			return []Expr{n.Index, n.Expected, n.Value}, nil
		}
		return []Expr{n.Index, n.Value}, nil
	case *Yield:
		return n.Values, nil
	case *Again:
		return n.Values, nil
	case *If:
		return []Expr{n.Cond}, []*Block{n.Then, n.Else}
	case *Loop:
		return n.Init, []*Block{n.Body}
	default:
		panic(diag.Unhandled(n))
	}
}

// Operands returns the expressions that n itself reads, in order. A [Const] has none.
func Operands(n Node) []Expr {
	operands, _ := parts(n)
	return operands
}

// Callee returns the function that n calls, or nil.
func Callee(n Node) *Func {
	switch n := n.(type) {
	case *Call:
		return n.Func
	case *Invoke:
		return n.Func
	default:
		return nil
	}
}

// Walk yields n and all that is in it, in the order that they would run: a node
// comes after its operands and before its blocks. It enters no callee and no [Const].
func Walk(n Node) iter.Seq[Node] {
	return func(yield func(Node) bool) { walk(n, yield) }
}

// Nodes is like [Walk], for each statement of b and then its exit.
func (b *Block) Nodes() iter.Seq[Node] {
	return func(yield func(Node) bool) { b.walk(yield) }
}

func walk(n Node, yield func(Node) bool) bool {
	operands, blocks := parts(n)
	for _, e := range operands {
		if !walk(e, yield) {
			return false
		}
	}
	if !yield(n) {
		return false
	}
	for _, b := range blocks {
		if !b.walk(yield) {
			return false
		}
	}
	return true
}

func (b *Block) walk(yield func(Node) bool) bool {
	for _, s := range b.Stmts {
		if !walk(s, yield) {
			return false
		}
	}
	return walk(b.Exit, yield)
}

// Has reports whether any of the nodes is an N.
func Has[N Node](nodes iter.Seq[Node]) bool {
	for n := range nodes {
		if _, ok := n.(N); ok {
			return true
		}
	}
	return false
}
