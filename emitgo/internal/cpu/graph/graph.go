package graph

import (
	"slices"

	"github.com/codexgen/codexgen/internal/ir"
)

// A Graph makes nodes. The zero Graph is empty and ready.
type Graph struct {
	count int32
	equal map[key]*Node
	spare []Node
}

// A key is all that tells two pure nodes apart.
type key struct {
	kind  Kind
	op    ir.Op
	typ   ir.Type
	args  [3]int32
	extra uint64
}

// Len returns a number above the ID of every node.
func (g *Graph) Len() int { return int(g.count) + 1 }

// add returns a new node like n. A graph makes many, so they come in batches.
func (g *Graph) add(n Node) *Node {
	if len(g.spare) == 0 {
		g.spare = make([]Node, 128)
	}
	node := &g.spare[0]
	g.spare = g.spare[1:]
	g.count++
	*node = n
	node.ID = g.count
	node.Operands(func(operand *Node) { node.Deps |= operand.Deps })
	return node
}

// intern returns the one node like n with these arguments.
func (g *Graph) intern(n Node, extra uint64, args ...*Node) *Node {
	k := key{kind: n.Kind, op: n.Op, typ: n.Type, extra: extra}
	for i, arg := range args {
		k.args[i] = arg.ID
	}
	if node, ok := g.equal[k]; ok {
		return node
	}
	if g.equal == nil {
		g.equal = make(map[key]*Node, 1024)
	}
	n.Args = slices.Clone(args)
	node := g.add(n)
	g.equal[k] = node
	return node
}

// Const returns a constant.
func (g *Graph) Const(t ir.Type, v ir.Value) *Node {
	return g.intern(Node{Kind: Const, Type: t, Value: v, Range: rangeOfConst(t, v)}, uint64(v))
}

// Int returns an integer constant, wrapped to fit.
func (g *Graph) Int(n int64) *Node { return g.Const(ir.I32, ir.I32.Int(n)) }

// Real returns a real constant.
func (g *Graph) Real(x float32) *Node { return g.Const(ir.F32, ir.FromF32(x)) }

// Bool returns a Boolean constant.
func (g *Graph) Bool(b bool) *Node { return g.Const(ir.Bool, ir.FromBool(b)) }

// Word returns a new node for a word from the host, which promises that it lies in r.
func (g *Graph) Word(index int, t ir.Type, r Range) *Node {
	return g.add(Node{Kind: Word, Type: t, Index: int32(index), Range: r})
}

// Counter returns the counter that runs from 0 to last at depth. Loops of one
// depth and length share it, so what they have in common is one node.
func (g *Graph) Counter(depth int, last int64) *Node {
	n := Node{Kind: Counter, Type: ir.I32, Deps: CounterDep(depth), Range: Between(0, last)}
	return g.intern(n, uint64(depth)<<32|uint64(last))
}

// MulHigh returns the high 32 bits of the signed product of a and b.
func (g *Graph) MulHigh(a, b *Node) *Node {
	return g.intern(Node{Kind: MulHigh, Type: ir.I32, Range: Any(ir.I32)}, 0, a, b)
}

// Start returns the device as each thread finds it.
func (g *Graph) Start() *Node {
	return g.intern(Node{Kind: Start, Type: ir.Device, Deps: StateDep(ColumnDepth)}, 0)
}

// Load returns a word of b. If nothing stores to b, device is nil.
func (g *Graph) Load(b *Buffer, index, device *Node) *Node {
	n := Node{Kind: Load, Type: ir.I32, Buffer: b, Range: Any(ir.I32)}
	if device == nil {
		return g.intern(n, uint64(b.Index), index)
	}
	n.Args = []*Node{index, device}
	return g.add(n)
}

// Store returns the device after a word of b is written where guard holds.
func (g *Graph) Store(b *Buffer, index, value, device *Node, guard []Cond) *Node {
	return g.add(Node{Kind: Store, Type: ir.Device, Buffer: b, Args: []*Node{index, value, device}, Guard: guard})
}

// Barrier returns the device after the workgroup has met.
func (g *Graph) Barrier(device *Node) *Node {
	return g.add(Node{Kind: Barrier, Type: ir.Device, Args: []*Node{device}})
}

// AddVar gives l another variable. The caller adds its value to l.Next.
func (g *Graph) AddVar(l *Loop, t ir.Type, init *Node) *Node {
	v := g.add(Node{Kind: Var, Type: t, Loop: l, Index: int32(len(l.Vars)), Deps: StateDep(l.Depth), Range: Any(t)})
	l.Vars, l.Init = append(l.Vars, v), append(l.Init, init)
	return v
}

// Run returns the node that runs l, which must be complete. A loop may never
// end, so it stays inside the source's loops around it: they may stop before
// the turn on which its guard holds.
func (g *Graph) Run(l *Loop) *Node {
	run := g.add(Node{Kind: Run, Loop: l})
	if l.Records == nil {
		for depth := ColumnDepth + 1; depth < l.Depth; depth++ {
			run.Deps |= StateDep(depth)
		}
	}
	run.Deps = run.Deps.Outside(l.Depth)
	return run
}

// Final returns the value of the loop's variable v once run has ended.
func (g *Graph) Final(run, v *Node) *Node {
	return g.intern(Node{Kind: Final, Type: v.Type, Index: v.Index, Range: Any(v.Type)}, uint64(v.Index), run)
}

// Fetch returns a record of the table that run fills, at the present turn of its counter.
func (g *Graph) Fetch(run *Node, index int) *Node {
	record := run.Loop.Records[index]
	n := Node{Kind: Fetch, Type: record.Type, Index: int32(index), Range: record.Range}
	return g.intern(n, uint64(index), run, run.Loop.Counter)
}
