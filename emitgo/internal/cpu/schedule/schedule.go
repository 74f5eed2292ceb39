package schedule

import (
	"math"
	"slices"

	"github.com/codexgen/codexgen/emitgo/internal/cpu/graph"
	"github.com/codexgen/codexgen/emitgo/internal/cpu/opt"
	"github.com/codexgen/codexgen/emitgo/internal/cpu/tile"
	"github.com/codexgen/codexgen/internal/ir"
)

// The least work that is worth a branch around it: where threads take it one
// by one, where the lanes of a vector go the same way, and where they may not.
const (
	minSkippedAlone = 2
	minSkippedAlike = 5
	minSkippedApart = 10
)

// A scheduler works backwards, one loop body at a time: a node is ready once all
// that read it have their places.
type scheduler struct {
	Program
	style  opt.Style
	nodes  []nodeState // by ID
	inputs map[*graph.Node][]*graph.Node
	tables map[*graph.Loop][]*Array
	clear  *Clear
	stamp  int32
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

// New schedules a kernel that has been prepared for a style.
func New(k opt.Kernel, style opt.Style) *Program {
	s := newScheduler(k, style, k.Device)
	plane, outer := s.body(graph.PlaneDepth, nil, k.Device)
	if s.clear != nil {
		plane = slices.Insert(plane, 0, Stmt(s.clear))
	}
	tile, _ := s.body(0, nil, outer...)
	s.Body = append(tile, &Sweep{Counter: k.Plane, Body: plane})
	return &s.Program
}

// Values returns the statements that compute nodes which depend on no loop.
func Values(k opt.Kernel, nodes ...*graph.Node) []Stmt {
	stmts, _ := newScheduler(k, opt.Scalar, nodes...).body(0, nil, nodes...)
	return stmts
}

func newScheduler(k opt.Kernel, style opt.Style, roots ...*graph.Node) *scheduler {
	s := &scheduler{
		Program: Program{Kernel: k, Olds: map[*graph.Node]*graph.Node{}},
		style:   style,
		nodes:   make([]nodeState, k.Len()),
		inputs:  map[*graph.Node][]*graph.Node{},
		tables:  map[*graph.Loop][]*Array{},
	}
	for rank, n := range k.Live(roots...) {
		s.survey(n, rank)
	}
	return s
}

func (s *scheduler) survey(n *graph.Node, rank int) {
	s.nodes[n.ID].rank = int32(rank)
	switch {
	case n.Kind == graph.Final:
		s.nodes[n.Args[0].Loop.Vars[n.Index].ID].kept = true
	case n.Kind == graph.Old:
		s.Olds[n.Args[0]] = n
	case n.Kind == graph.Run:
		for _, record := range n.Loop.Records {
			s.tables[n.Loop] = append(s.tables[n.Loop], s.array(record.Type, n.Loop.Counter))
		}
	case n.Kind == graph.Store && n.Buffer.Owner == graph.Workgroup:
		if s.clear == nil {
			s.clear = &Clear{Buffer: n.Buffer, Words: 1, Seats: &Seats{}}
		}
		s.clear.Seats = s.seating(s.clear.Seats, n) // Halves so stored lie within the words.
		s.clear.Words = max(s.clear.Words, int32(min(n.Args[0].Range.Hi+1, math.MaxInt32)))
	}
}

// seating returns seats, widened to hold a store, or nil if its index is not made of the row and the column alone.
func (s *scheduler) seating(seats *Seats, store *graph.Node) *Seats {
	var own Seats
	for _, t := range (graph.Algebra{}).Of(store.Address()) {
		switch atom := t.Atoms[0]; {
		case t.Factor < 0 || t.Factor > ir.MaxSharedWords || t.Degree() > 1:
			return nil
		case atom == nil:
			own.First = t.Factor
		case atom == s.Row:
			own.PerRow = t.Factor
		case atom == s.Column:
			own.PerColumn = t.Factor
		default:
			return nil
		}
	}
	if seats == nil {
		return nil
	}
	past := own.First + 1 - own.PerRow - own.PerColumn // The last row and column are one less than their numbers.
	return &Seats{max(seats.First, past), max(seats.PerRow, own.PerRow), max(seats.PerColumn, own.PerColumn)}
}

func (s *scheduler) array(t ir.Type, counter *graph.Node) *Array {
	room := float64(tile.MaxTurns)
	if counter.Name != "" {
		room = tile.MaxTabled
	}
	a := &Array{Index: len(s.Arrays), Type: t, Counter: counter, Len: int(room)}
	if _, fixed := graph.FixedTurns(counter); fixed || counter.Name != "" {
		a.Len = int(min(counter.Range.Hi+1, room))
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
	return !n.Kind.Has(graph.Given)
}

// reads visits what must be computed before n. For a loop, that is all it takes from outside.
func (s *scheduler) reads(n *graph.Node, visit func(*graph.Node)) {
	if !n.Kind.Has(graph.Nests) {
		n.Operands(visit)
		return
	}
	inputs, found := s.inputs[n]
	if !found {
		var operands []*graph.Node
		n.Operands(func(operand *graph.Node) { operands = append(operands, operand) })
		_, inputs = s.search(s.BodyDepth(n), operands)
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
		return guarded(s.fill(n.Loop), unknown(n.Loop.Guard, known))
	case n.Kind == graph.Run:
		return s.repeat(n, known)
	case n.Kind == graph.Sweep:
		return guarded(s.sweep(n, graph.Knowing(known, n.Guard...)), unknown(n.Guard, known))
	case n.Kind == graph.Fetch:
		return &Get{n, s.tables[n.Args[0].Loop][n.Index]}
	case n.Kind == graph.Old, n.Type == ir.Device && !n.Kind.Has(graph.Writes):
		return nil
	}
	return &Compute{n, unknown(n.Guard, known)}
}

func guarded(stmt Stmt, guard []graph.Cond) Stmt {
	for _, c := range slices.Backward(guard) {
		branch := &Branch{Cond: c.Node, Then: []Stmt{stmt}}
		if stmt = branch; !c.Want {
			branch.Then, branch.Else = nil, branch.Then
		}
	}
	return stmt
}

func (s *scheduler) sweep(n *graph.Node, known []graph.Cond) Stmt {
	rows, columns := &Sweep{Counter: s.Row}, &Sweep{Counter: s.Column}
	outer, inner := rows, columns
	if s.RowsInside() {
		outer, inner = columns, rows
	}
	var needs []*graph.Node
	if inner.Body, needs = s.body(s.Inner, known, n.Args[2]); len(n.Args) > 3 {
		columns.Limit, needs = n.Args[3], append(needs, n.Args[3])
	}
	outer.Body, _ = s.body(s.Outer, known, needs...)
	outer.Body = append(outer.Body, inner)
	return outer
}

func (s *scheduler) fill(table *graph.Loop) Stmt {
	b, _ := s.open(table.Depth, table.Records)
	fill := &Sweep{Counter: table.Counter, Fills: s.tables[table]}
	for i, record := range slices.Backward(table.Records) {
		fill.Body = slices.Concat(s.drain(b, nil, record), []Stmt{&Put{fill.Fills[i], record}}, fill.Body)
	}
	return fill
}

// repeat schedules a loop so that each test comes as soon as it can.
func (s *scheduler) repeat(run *graph.Node, known []graph.Cond) Stmt {
	l := run.Loop
	r := &Repeat{Origin: run.Origin, Counter: l.Counter, Guard: unknown(l.Guard, known), Entry: unknown(l.Entry, known), Tests: make([]Test, len(l.While))}
	roots := slices.Clone(l.Next)
	for _, c := range l.While {
		roots = append(roots, c.Node)
	}
	b, _ := s.open(l.Depth, roots)
	known = graph.Knowing(graph.Knowing(known, l.Guard...), l.Entry...)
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
	return slices.DeleteFunc(slices.Clone(guard), func(c graph.Cond) bool { return graph.Follows(known, c) })
}
