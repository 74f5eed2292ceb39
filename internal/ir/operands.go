package ir

import "github.com/codexgen/codexgen/internal/diag"

// WithOperands returns a node like n that reads operands in place of its own [Operands].
// It defines the same variables, and has the same blocks.
func WithOperands[N Node](n N, operands []Expr) N { return withOperands(n, operands).(N) }

func withOperands(n Node, operands []Expr) Node {
	switch n := n.(type) {
	case Literal, *Var, *Const, *Barrier, *Nest:
		return n
	case *Apply:
		return changed(n, func(n *Apply) { n.Args = operands })
	case *Invoke:
		return changed(n, func(n *Invoke) { n.Args = operands })
	case *Lookup:
		return changed(n, func(n *Lookup) { n.Index = operands[0] })
	case *Make:
		return changed(n, func(n *Make) { n.Args = operands })
	case *Member:
		return changed(n, func(n *Member) { n.Of = operands[0] })
	case *Let:
		return changed(n, func(n *Let) { n.Value = operands[0] })
	case *Call:
		return changed(n, func(n *Call) { n.Args = operands })
	case *Load:
		return changed(n, func(n *Load) { n.Index = operands[0] })
	case *Store:
		return changed(n, func(n *Store) { n.Index, n.Value = operands[0], operands[1] })
	case *Atomic:
		return changed(n, func(n *Atomic) {
			if n.Index, n.Value = operands[0], operands[len(operands)-1]; n.Expected != nil {
				n.Expected = operands[1]
			}
		})
	case *Yield:
		return changed(n, func(n *Yield) { n.Values = operands })
	case *Again:
		return changed(n, func(n *Again) { n.Values = operands })
	case *If:
		return changed(n, func(n *If) { n.Cond = operands[0] })
	case *Loop:
		return changed(n, func(n *Loop) { n.Init = operands })
	default:
		panic(diag.Unhandled(n))
	}
}

func changed[N any](original *N, change func(*N)) *N {
	n := *original
	change(&n)
	return &n
}

// MapOperands returns a node like n, with replace applied to each of its [Operands].
func MapOperands[N Node](n N, replace func(Expr) Expr) N {
	var operands []Expr
	for _, e := range Operands(n) {
		operands = append(operands, replace(e))
	}
	return WithOperands(n, operands)
}

// Blocks returns the blocks that n itself may run.
func Blocks(n Node) []*Block {
	_, blocks := parts(n)
	return blocks
}

// Height returns how many operations lie on the longest way from e to a leaf.
func Height(e Expr) (h int) {
	for _, operand := range Operands(e) {
		h = max(h, 1+Height(operand))
	}
	return h
}
