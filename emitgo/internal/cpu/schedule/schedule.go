package schedule

import (
	"slices"

	"github.com/codexgen/codexgen/emitgo/internal/cpu/graph"
	"github.com/codexgen/codexgen/emitgo/internal/cpu/opt"
	"github.com/codexgen/codexgen/internal/ir"
)

// minSkipped is the least work that is worth a branch around it, by target.
var minSkipped = [...]int{opt.Scalar: 2, opt.Vector: 10}

// A scheduler works backwards, one loop body at a time: a node is ready once all
// that read it have their places.
type scheduler struct {
	Program
	minSkipped int
	nodes      []nodeState // by ID
	inputs     map[*graph.Node][]*graph.Node
	tables     map[*graph.Loop][]*Array
	stamp      int32
}

type nodeState struct {
	rank    int32 // in depth-first order, which keeps few values alive at once
	kept    bool  // of a variable: it is read after its loop
	stamp   int32 // of the last search that met it
	readers int32 // in the loop body being scheduled
	waiting int32 // those of them that have no place yet
	trial   int32 // readers found by the last search for an arm
	selects int32 // on this condition, that have no place yet
	block   *block
}

// New prepares a kernel for a target and schedules it.
func New(k opt.Kernel, target opt.Target) *Program {
	k = k.For(target)
	s := &scheduler{
		minSkipped: minSkipped[target],
		nodes:      make([]nodeState, k.Len()),
		inputs:     map[*graph.Node][]*graph.Node{},
		tables:     map[*graph.Loop][]*Array{},
	}
	for rank, n := range k.Live(k.Device) {
		s.survey(n, rank)
	}

	thread, outer := s.body(graph.ColumnDepth, nil, k.Device)
	phases := s.phases(thread, k.Column)
	if s.SharedWords > 0 {
		phases = slices.Insert(phases, 0, Stmt(&ClearShared{}))
	}
	row, outer := s.body(graph.RowDepth, nil, outer...)
	tile, _ := s.body(0, nil, outer...)
	s.Body = append(tile, &Sweep{k.Row, append(row, phases...)})
	return &s.Program
}

func (s *scheduler) survey(n *graph.Node, rank int) {
	s.nodes[n.ID].rank = int32(rank)
	switch {
	case n.Kind == graph.Final:
		s.nodes[n.Args[0].Loop.Vars[n.Index].ID].kept = true
	case n.Kind == graph.Run:
		for _, record := range n.Loop.Records {
			s.tables[n.Loop] = append(s.tables[n.Loop], s.array(record.Type, n.Loop.Counter))
		}
	case n.Buffer != nil && n.Buffer.Shared:
		s.SharedWords = max(s.SharedWords, 1, int(min(n.Args[0].Range.Hi+1, ir.DefaultSharedWords)))
	}
}

func (s *scheduler) array(t ir.Type, counter *graph.Node) *Array {
	a := &Array{Index: len(s.Arrays), Type: t, Len: int(counter.Range.Hi + 1)}
	if counter.Depth() == graph.ColumnDepth {
		a.Len = min(a.Len, opt.MaxColumns)
	}
	s.Arrays = append(s.Arrays, a)
	return a
}

// body schedules what roots need at one depth, and returns what that needs from outside.
func (s *scheduler) body(depth int, known []graph.Cond, roots ...*graph.Node) (stmts []Stmt, outer []*graph.Node) {
	b, outer := s.open(depth, roots)
	return s.drain(b, known, roots...), outer
}

// open puts in a new block the nodes at depth that roots need, and counts their readers.
func (s *scheduler) open(depth int, roots []*graph.Node) (b *block, outer []*graph.Node) {
	b = &block{depth: depth}
	members, outer := s.search(depth, roots)
	for _, n := range members {
		state := &s.nodes[n.ID]
		state.block, state.readers, state.waiting = b, 0, 0
		if n.Is(ir.Select) {
			s.nodes[n.Args[0].ID].selects++
		}
	}
	count := func(n *graph.Node) {
		if b.holds(n) {
			s.nodes[n.ID].readers++
			s.nodes[n.ID].waiting++
		}
	}
	for _, n := range members {
		s.reads(n, count)
	}
	for _, n := range roots {
		count(n)
	}
	return b, outer
}

// search returns what roots need at depth, and what those read from further out.
func (s *scheduler) search(depth int, roots []*graph.Node) (members, outer []*graph.Node) {
	seen := map[*graph.Node]bool{}
	var visit func(n *graph.Node)
	visit = func(n *graph.Node) {
		if seen[n] || !needsStmt(n) {
			return
		}
		seen[n] = true
		if n.Depth() < depth {
			outer = append(outer, n)
			return
		}
		members = append(members, n)
		s.reads(n, visit)
	}
	for _, n := range roots {
		visit(n)
	}
	return members, outer
}

func needsStmt(n *graph.Node) bool {
	return n.Kind != graph.Const && n.Kind != graph.Counter && n.Kind != graph.Var && n.Kind != graph.Start
}

// reads visits what must be computed before n. For a loop, that is all it takes from outside.
func (s *scheduler) reads(n *graph.Node, visit func(*graph.Node)) {
	if n.Kind != graph.Run {
		n.Operands(visit)
		return
	}
	inputs, found := s.inputs[n]
	if !found {
		var operands []*graph.Node
		n.Operands(func(operand *graph.Node) { operands = append(operands, operand) })
		_, inputs = s.search(n.Loop.Depth, operands)
		s.inputs[n] = inputs
	}
	for _, input := range inputs {
		visit(input)
	}
}

// stmt returns the statement that computes n where known holds, or nil if it needs none.
func (s *scheduler) stmt(n *graph.Node, known []graph.Cond) Stmt {
	switch {
	case n.Kind == graph.Run && n.Loop.Records != nil:
		return s.fill(n.Loop)
	case n.Kind == graph.Run:
		return s.repeat(n.Loop, known)
	case n.Kind == graph.Fetch:
		return &Get{n, s.tables[n.Args[0].Loop][n.Index], n.Args[1]}
	case n.Type == ir.Device && n.Kind != graph.Store && n.Kind != graph.Barrier:
		return nil
	}
	return &Compute{n, unknown(n.Guard, known)}
}

func (s *scheduler) fill(table *graph.Loop) Stmt {
	b, _ := s.open(table.Depth, table.Records)
	var body []Stmt
	for i, record := range slices.Backward(table.Records) {
		put := &Put{s.tables[table][i], table.Counter, record}
		body = slices.Concat(s.drain(b, nil, record), []Stmt{put}, body)
	}
	return &Sweep{table.Counter, body}
}

// repeat schedules a loop so that each test comes as soon as it can.
func (s *scheduler) repeat(l *graph.Loop, known []graph.Cond) Stmt {
	r := &Repeat{Counter: l.Counter, Guard: unknown(l.Guard, known), Tests: make([]Test, len(l.While))}
	roots := slices.Clone(l.Next)
	for _, c := range l.While {
		roots = append(roots, c.Node)
	}
	b, _ := s.open(l.Depth, roots)
	known = graph.Knowing(known, l.Guard...)
	r.Body = s.drain(b, graph.Knowing(known, l.While...), l.Next...)
	for i, c := range slices.Backward(l.While) {
		r.Tests[i] = Test{s.drain(b, graph.Knowing(known, l.While[:i]...), c.Node), c}
	}
	for i, v := range l.Vars {
		if v.Type != ir.Device {
			r.Vars, r.Init, r.Next = append(r.Vars, v), append(r.Init, l.Init[i]), append(r.Next, l.Next[i])
			r.Kept = append(r.Kept, s.nodes[v.ID].kept)
		}
	}
	return r
}

// unknown returns the conditions of guard that do not follow from known.
func unknown(guard, known []graph.Cond) []graph.Cond {
	return slices.DeleteFunc(slices.Clone(guard), func(c graph.Cond) bool {
		return slices.Contains(known, c) || len(graph.Conjuncts(known, c.Node, c.Want)) == len(known)
	})
}
