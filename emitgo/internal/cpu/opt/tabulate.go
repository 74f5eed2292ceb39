package opt

import (
	"slices"

	"github.com/codexgen/codexgen/emitgo/internal/cpu/graph"
	"github.com/codexgen/codexgen/internal/ir"
)

// The least work that is worth reading from a table.
const (
	minTabulated    = 2
	minRowTabulated = 12 // where rows are inside, and their arithmetic is done beside the vectors'
)

const (
	maxRecords    = 48           // of one table
	maxWideRecord = 4 * maxTurns // records times turns, in a table that has a vector for each
)

// tabulate finds the values that would be computed again and again for the same
// turn of a loop, the same column or the same row, and has them read from a table.
// That is filled a vector at a time, just inside the loops that the values do depend on.
//
// A loop that depends only on the row runs once a row anyway. It is put in a table
// so that it runs for a vector of rows at a time.
func (k Kernel) tabulate(style Style) Kernel {
	live := k.Live(k.Device)
	t := k.newTabulation(live)
	counters, loops := k.countersOf(live), k.looping(live)
	for _, user := range live {
		user.Operands(func(n *graph.Node) {
			switch counter := counters[n.ID]; {
			case counter == nil || user.Deps == n.Deps: // The user can come from the table instead.
			case counter == k.Row && !k.RowsInside():
				if style == Vector && k.HasRows() && loops[n.ID] && n.Kind != graph.Run && n.Deps.From(k.Outer) == counter.Deps {
					t.add(n, counter, maxRecords)
				}
			case !k.repeated(n):
			case counter == k.Row:
				t.consider(n, counter, minRowTabulated)
			case counter == k.Column:
				t.consider(n, counter, minTabulated)
			default:
				if turns, fixed := graph.FixedTurns(counter); fixed && 0 < turns && turns <= maxTurns {
					t.consider(n, counter, minTabulated)
				}
			}
		})
	}
	if len(t.tables) == 0 {
		return k
	}
	return k.rewrite(func(r *graph.Rewriter, n *graph.Node) *graph.Node { return t.fetch(r, n, nil) })
}

// A tabulation gathers records into tables.
type tabulation struct {
	Kernel
	algebra graph.Algebra
	indices map[*graph.Node]bool // the sums and products that indices are made of
	tested  map[*graph.Node]bool // the counters of the loops that a test may end early
	tables  map[tableKey]*table
	tableOf map[*graph.Node]*table
	nests   map[*graph.Node]int32
}

type tableKey struct {
	counter *graph.Node
	deps    graph.Deps
	after   int32 // the last loop or sweep that it needs. That may itself read a table, which must be another
}

type table struct {
	counter *graph.Node
	records []*graph.Node
	run     *graph.Node // in the new graph
}

func (k Kernel) newTabulation(nodes []*graph.Node) *tabulation {
	t := &tabulation{
		Kernel: k, algebra: graph.Algebra{}, indices: map[*graph.Node]bool{}, tested: map[*graph.Node]bool{},
		tables: map[tableKey]*table{}, tableOf: map[*graph.Node]*table{}, nests: map[*graph.Node]int32{},
	}
	var mark func(n *graph.Node)
	mark = func(n *graph.Node) {
		if !t.indices[n] && (n.Is(ir.Add) || n.Is(ir.Sub) || n.Is(ir.Mul) || n.Is(ir.Shl)) {
			t.indices[n] = true
			n.Operands(mark)
		}
	}
	for _, n := range nodes {
		if n.IsAccess() {
			mark(n.Address())
		} else if isRun(n) && len(n.Loop.While) > 0 {
			t.tested[n.Loop.Counter] = true
		}
	}
	return t
}

// wide reports whether a table of n would have a vector of columns for each turn.
func (t *tabulation) wide(n *graph.Node) bool {
	return t.RowsInside() && n.Depth() > t.Inner && n.Deps.On(t.Outer)
}

// consider adds n to a table if it is at least so much work. An index that has a stride would lose it there.
func (t *tabulation) consider(n, counter *graph.Node, least int) {
	if index := graph.Unscaled(graph.Unscaled(n, 2), 1); t.indices[index] {
		if _, steady := t.algebra.Of(index).Slope(counter); steady {
			return
		}
	}
	// A table has turns that its loop may never reach, and what lies past the end of a list may be any count at all.
	if t.tested[counter] && slices.ContainsFunc(graph.Reach(n, n.Depth()), isOpenEnded) {
		return
	}
	room := maxRecords
	if t.wide(n) {
		room = min(room, maxWideRecord/int(min(counter.Range.Hi+1, maxTurns)))
	}
	if t.work(n, counter, least) >= least {
		t.add(n, counter, room)
	}
}

// isOpenEnded reports whether n runs a loop of which only running tells the length.
func isOpenEnded(n *graph.Node) bool {
	if !isRun(n) {
		return false
	}
	_, fixed := graph.FixedTurns(n.Loop.Counter)
	return !fixed
}

func (t *tabulation) add(n, counter *graph.Node, room int) {
	if t.tableOf[n] != nil {
		return
	}
	key := tableKey{counter: counter, deps: n.Deps}
	for _, inside := range append(graph.Reach(n, n.Depth()), n) {
		inside.Operands(func(operand *graph.Node) {
			if operand.Depth() < n.Depth() {
				key.after = max(key.after, t.lastNest(operand))
			}
		})
	}
	if t.tables[key] == nil {
		t.tables[key] = &table{counter: counter}
	}
	if into := t.tables[key]; len(into.records) < room {
		into.records, t.tableOf[n] = append(into.records, n), into
	}
}

// lastNest returns the ID of the last loop or sweep that n needs or lies in, or 0.
func (t *tabulation) lastNest(n *graph.Node) int32 {
	last, found := t.nests[n]
	switch {
	case n.Kind.Has(graph.Nests):
		return n.ID
	case n.Kind == graph.Var: // Deps name only a depth, which the loops of a workgroup may share.
		return n.Loop.Vars[0].ID
	case !found:
		n.Operands(func(operand *graph.Node) { last = max(last, t.lastNest(operand)) })
		t.nests[n] = last
	}
	return last
}

// fetch is the rule that reads an old node from its table, which is filled where guard holds.
func (t *tabulation) fetch(r *graph.Rewriter, n *graph.Node, guard []graph.Cond) *graph.Node {
	from := t.tableOf[n]
	if from == nil {
		return nil
	}
	if from.run == nil {
		depth := from.counter.Depth()
		inside := r.Copy(depth, nil)
		from.run = r.Run(&graph.Loop{Depth: depth, Guard: guard, Counter: inside.New(from.counter), Records: inside.Each(from.records)})
		switch {
		case from.counter == t.Column:
			r.Fire("a table of columns")
		case from.counter == t.Row:
			r.Fire("a table of rows")
		case t.wide(n):
			r.Fire("a table of turns and columns")
		default:
			r.Fire("a table of turns")
		}
	}
	return r.Fetch(from.run, slices.Index(from.records, n))
}

// work returns the cost of n and of what it needs from its own loop, counting no further than limit.
func (t *tabulation) work(n, counter *graph.Node, limit int) int {
	if n.Kind == graph.Load && (!t.wide(n) || n.Buffer.Owner == graph.Workgroup) {
		across := counter
		if t.wide(n) {
			across = t.Column
		}
		slope, steady := t.algebra.Of(n.Address()).Slope(across)
		if step, fixed := slope.Int(); steady && fixed && step == 1 {
			return 1 // The buffer is as good as a table.
		}
	}
	cost := n.Cost()
	for _, arg := range n.Args {
		if cost < limit && arg.Depth() == n.Depth() {
			cost += t.work(arg, counter, limit-cost)
		}
	}
	return cost
}

// countersOf returns, by ID, the counter of the loop that computes each node, if the node depends on it.
func (k Kernel) countersOf(live []*graph.Node) []*graph.Node {
	counters := make([]*graph.Node, k.Len())
	for _, n := range live {
		switch depth := n.Depth(); {
		case depth < k.Outer:
		case depth == k.Column.Depth():
			counters[n.ID] = k.Column
		case depth == k.Row.Depth():
			counters[n.ID] = k.Row
		case n.Kind == graph.Counter:
			counters[n.ID] = n
		default:
			for _, arg := range n.Args {
				if arg.Depth() == depth && counters[arg.ID] != nil {
					counters[n.ID] = counters[arg.ID]
				}
			}
		}
	}
	return counters
}

// looping returns, by ID, whether a node needs one of the source's loops that is run at its own depth.
func (k Kernel) looping(live []*graph.Node) []bool {
	loops := make([]bool, k.Len())
	for _, n := range live {
		loops[n.ID] = n.Kind == graph.Final ||
			slices.ContainsFunc(n.Args, func(arg *graph.Node) bool { return loops[arg.ID] && arg.Depth() == n.Depth() })
	}
	return loops
}

// repeated reports whether n is a function of its loop's counter that some loop further out does not change.
func (k Kernel) repeated(n *graph.Node) bool {
	depth := n.Depth()
	switch {
	case n.Kind == graph.Run || depth < k.Inner:
		return false
	case depth == k.Inner:
		return k.HasRows() && n.Deps.From(k.Outer) == graph.CounterDep(depth)
	}
	return n.Deps.From(k.Inner) == graph.CounterDep(depth)
}
