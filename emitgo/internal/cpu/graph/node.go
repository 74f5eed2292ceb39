// Package graph is the optimiser's form of a kernel: one entry, inlined whole,
// as a graph of values with no control flow but loops.
//
// Every operation of the IR is total, so a value can be computed anywhere. An
// if is therefore only a select of each value that it yields, and the device is
// one of those values. Package schedule finds the branches again, from which
// arms need which values. What may not run early, a store or a loop, lists the
// conditions under which it runs.
//
// Nodes are made through a [Graph], which simplifies them and gives equal
// expressions one node. A node records the loops that it depends on, and is
// computed just inside the deepest of them, so nothing needs hoisting. The two
// outermost loops of every kernel run over the rows and columns of a tile of
// threads.
package graph

import (
	"math/bits"

	"github.com/codexgen/codexgen/internal/ir"
)

// A Kind says what a node computes.
type Kind uint8

// The kinds of node, with their arguments.
const (
	Const   Kind = iota // Value
	Word                // word number Index of those that the host passes
	Apply               // Op on Args
	MulHigh             // the high half of the signed product of two integers
	Counter             // the row, the column, or the turn of a counted loop
	Var                 // variable number Index of Loop, at the start of a turn
	Run                 // runs Loop
	Final               // (run): variable number Index when the loop has ended
	Fetch               // (run, counter): record number Index of a table
	Start               // the device as a thread finds it
	Load                // (index) of a Buffer that nothing stores to, or (index, device)
	Store               // (index, value, device), under Guard
	Barrier             // (device)
)

// A Node is a value. A [Load] that takes a device is also the next device.
type Node struct {
	ID     int32 // dense, and above those of its Args
	Kind   Kind
	Op     ir.Op
	Type   ir.Type
	Index  int32
	Value  ir.Value
	Args   []*Node
	Buffer *Buffer
	Guard  []Cond
	Loop   *Loop
	Deps   Deps
	Range  Range
}

// A Buffer is an array of words, outside which a load gives zero and a store
// does nothing.
type Buffer struct {
	Index  int  // its place among the buffers that the host passes
	Shared bool // it is the workgroup's own, and the host does not pass it
}

// A Loop sets its variables to Init and then, for as long as every one of While
// holds, to Next. It runs only where all of Guard hold. A counted loop also ends
// after Counter has run through its range.
//
// A table is a counted loop with no variables, which keeps its Records at every turn.
type Loop struct {
	Depth            int
	Guard, While     []Cond
	Counter          *Node
	Vars, Init, Next []*Node
	Records          []*Node
}

// The depths of the loops around a thread. Those of the source lie deeper.
const (
	RowDepth    = 1
	ColumnDepth = 2
	MaxDepth    = 31
)

// Deps is the set of enclosing loops that a value depends on. Each depth has one
// bit for the loop's counter and one for the rest of its state.
type Deps uint64

// CounterDep is the dependence on the counter of the loop at depth.
func CounterDep(depth int) Deps { return 1 << (2 * depth) }

// StateDep is the dependence on the variables or effects of the loop at depth.
func StateDep(depth int) Deps { return 2 << (2 * depth) }

// Outside returns the part of d that lies outside the loop at depth.
func (d Deps) Outside(depth int) Deps { return d & (CounterDep(depth) - 1) }

// Depth returns the depth of the loop whose body computes n, or 0 if none does.
func (n *Node) Depth() int { return max(bits.Len64(uint64(n.Deps))-1, 0) / 2 }

// Is reports whether n applies op.
func (n *Node) Is(op ir.Op) bool { return n.Kind == Apply && n.Op == op }

// IsZero reports whether n is the constant with no bit set.
func (n *Node) IsZero() bool { return n.Kind == Const && n.Value == 0 }

// Int returns the value of n if it is an integer constant.
func (n *Node) Int() (value int64, ok bool) {
	return n.Value.Int(), n.Kind == Const && n.Type == ir.I32
}

// Turns returns the most turns that a counted loop takes.
func (l *Loop) Turns() int { return int(l.Counter.Range.Hi) + 1 }

// LikelyTurns is for estimates of work: the turns of a counted loop, or a guess for another.
func LikelyTurns(counter *Node) int {
	if counter == nil {
		return 64
	}
	return int(counter.Range.Hi) + 1
}

// Operands calls visit for each node that n reads, which for a loop includes its body.
func (n *Node) Operands(visit func(*Node)) {
	for _, arg := range n.Args {
		visit(arg)
	}
	for _, c := range n.Guard {
		visit(c.Node)
	}
	if n.Kind != Run {
		return
	}
	for _, conds := range [][]Cond{n.Loop.Guard, n.Loop.While} {
		for _, c := range conds {
			visit(c.Node)
		}
	}
	for _, nodes := range [][]*Node{n.Loop.Init, n.Loop.Next, n.Loop.Records} {
		for _, node := range nodes {
			visit(node)
		}
	}
}

// Cost estimates the work of n alone, in simple vector instructions.
func (n *Node) Cost() int {
	switch n.Kind {
	case Const, Word, Counter, Var, Final, Start:
		return 0
	case Run, Store, Barrier:
		return 50
	case MulHigh, Load:
		return 5
	}
	switch {
	case n.Is(ir.Div) && n.Type == ir.I32:
		return 30
	case n.Is(ir.Div), n.Is(ir.Sqrt):
		return 10
	}
	return 1
}
