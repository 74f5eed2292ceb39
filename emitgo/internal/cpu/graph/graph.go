package graph

import (
	"math"
	"slices"

	"github.com/codexgen/codexgen/internal/ir"
)

// A Graph makes nodes.
type Graph struct {
	Outer, Inner int            // the depths of a sweep's two loops
	Fired        map[string]int // if not nil, how often each rule has applied
	Root         *Origin        // that of the entry
	At           *Origin        // if not nil, that of the nodes being made

	count  int32
	living int // about how many of those were last needed
	equal  map[key]*Node
	spare  []Node
}

// New returns an empty graph, in which loops with barriers may nest so deep.
func New(barrierLoops int) *Graph {
	outer := PlaneDepth + barrierLoops + 1
	return &Graph{Outer: outer, Inner: outer + 1, Root: &Origin{}}
}

// Fire notes that a rule has applied. The property test reads these calls to learn what rules there are.
func (g *Graph) Fire(rule string) {
	if g.Fired != nil {
		g.Fired[rule]++
	}
}

// By is [Graph.Fire] for a rule that gives n.
func (g *Graph) By(rule string, n *Node) *Node {
	g.Fire(rule)
	return n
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
	node.ID, node.Origin = g.count, g.originOf(node)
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

// Word returns a new node for an element of a field of the tile, which the host promises to lie in r.
func (g *Graph) Word(field string, index int, t ir.Type, r Range) *Node {
	return g.add(Node{Kind: Word, Type: t, Name: field, Index: int32(index), Range: r})
}

// Axis returns a new counter of planes, rows or columns, which starts at the tile's field of that name and never passes last.
func (g *Graph) Axis(field string, depth int, last int64) *Node {
	return g.add(Node{Kind: Counter, Type: ir.I32, Name: field, Deps: CounterDep(depth), Range: Between(0, last)})
}

// Counter returns the counter of a loop at depth, which takes no more than most
// turns. Loops of one depth and length share it, so what they have in common is one node.
func (g *Graph) Counter(depth int, turns *Node, most int64) *Node {
	n := Node{Kind: Counter, Type: ir.I32, Turns: turns, Deps: CounterDep(depth), Index: int32(uint32(most)), Range: Any(ir.I32)}
	if turns == nil {
		return g.intern(n, uint64(depth))
	}
	if fixed, ok := FixedTurns(&n); ok {
		most, n.Index = fixed, int32(fixed)
	}
	if 0 < most && most <= math.MaxInt32 {
		n.Range = Between(0, most-1)
	}
	return g.intern(n, uint64(turns.ID)<<37|uint64(uint32(most))<<5|uint64(depth))
}

// Integer returns a [MulHigh], a [Log2] or a [Reciprocal].
func (g *Graph) Integer(kind Kind, args ...*Node) *Node {
	r := Any(ir.I32)
	if kind == Log2 {
		r = Between(0, 31)
	}
	return g.intern(Node{Kind: kind, Type: ir.I32, Range: r}, 0, args...)
}

// PlaneStart returns a new device, as each plane finds it.
func (g *Graph) PlaneStart() *Node {
	return g.add(Node{Kind: Start, Type: ir.Device, Deps: StateDep(PlaneDepth)})
}

// ThreadStart returns a new device, as each thread of one sweep finds it.
func (g *Graph) ThreadStart() *Node {
	return g.add(Node{Kind: Start, Type: ir.Device, Deps: StateDep(g.Outer) | StateDep(g.Inner)})
}

// Load returns a word of b. If nothing stores to b, device is nil. If the thread
// may store to b afterwards, its next device must [Graph.Wait] for the load.
func (g *Graph) Load(b *Buffer, index, device *Node) *Node { return g.LoadAs(ir.I32, b, index, device) }

// LoadAs is [Graph.Load] for an integer of either width.
func (g *Graph) LoadAs(t ir.Type, b *Buffer, index, device *Node) *Node {
	return g.load(Node{Type: t, Buffer: b, Range: Any(t)}, index, device)
}

// Wait returns the device once load is done.
func (g *Graph) Wait(load, device *Node) *Node {
	return g.intern(Node{Kind: Wait, Type: ir.Device}, 0, load, device)
}

// Store returns the device after a word of b is written where guard holds.
func (g *Graph) Store(b *Buffer, index, value, device *Node, guard []Cond) *Node {
	return g.add(Node{Kind: Store, Type: ir.Device, Buffer: b, Args: []*Node{index, value, device}, Guard: guard})
}

// Sweep returns a plane's device after its threads have run, where guard holds.
// If columns is not nil, no row has more than so many.
func (g *Graph) Sweep(device, start, end, columns *Node, guard []Cond) *Node {
	if end == start {
		return device
	}
	args := []*Node{device, start, end}
	if columns != nil {
		args = append(args, columns)
	}
	sweep := g.add(Node{Kind: Sweep, Type: ir.Device, Args: args, Guard: guard})
	sweep.Deps = sweep.Deps.Outside(g.Outer)
	return sweep
}

// AddVar gives l another variable. The caller adds its value to l.Next.
func (g *Graph) AddVar(l *Loop, t ir.Type, init *Node) *Node {
	v := g.add(Node{Kind: Var, Type: t, Loop: l, Index: int32(len(l.Vars)), Deps: StateDep(l.Depth), Range: Any(t)})
	l.Vars, l.Init = append(l.Vars, v), append(l.Init, init)
	return v
}

// Run returns the node that runs l, which must be complete.
func (g *Graph) Run(l *Loop) *Node {
	run := g.add(Node{Kind: Run, Loop: l, Deps: l.Within})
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
