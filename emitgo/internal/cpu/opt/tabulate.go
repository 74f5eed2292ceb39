package opt

import (
	"slices"

	"github.com/codexgen/codexgen/emitgo/internal/cpu/graph"
)

const (
	minTabulated = 2  // the least work that is worth reading from a table
	maxRecords   = 48 // of one table
)

// tabulate finds the values that threads would compute again and again for the
// same turn of a loop, or rows for the same column, and has them read from a
// table. A table is filled a vector at a time, once a tile, or once a row if it
// depends on the row.
func (k Kernel) tabulate() Kernel {
	live := k.Live(k.Device)
	type key struct {
		counter *graph.Node
		deps    graph.Deps
	}
	tables := map[key]*graph.Loop{}
	tableOf := map[*graph.Node]*graph.Loop{}
	counters := k.countersOf(live)
	for _, user := range live {
		user.Operands(func(n *graph.Node) {
			counter := counters[n.ID]
			if counter == nil || tableOf[n] != nil || !k.repeated(n) || work(n, minTabulated) < minTabulated {
				return
			}
			if user.Deps == n.Deps {
				return // The user can come from the table instead.
			}
			table := tables[key{counter, n.Deps}]
			if table == nil {
				table = &graph.Loop{Depth: counter.Depth(), Counter: counter}
				tables[key{counter, n.Deps}] = table
			}
			if len(table.Records) < maxRecords {
				table.Records, tableOf[n] = append(table.Records, n), table
			}
		})
	}
	runs := map[*graph.Loop]*graph.Node{}
	return k.rewrite(func(r *graph.Rewriter, n *graph.Node) *graph.Node {
		table := tableOf[n]
		if table == nil {
			return nil
		}
		if runs[table] == nil {
			runs[table] = r.Run(table)
		}
		return r.Fetch(runs[table], slices.Index(table.Records, n))
	})
}

// countersOf returns, by ID, the counter of the loop that computes each node, if the node depends on it.
func (k Kernel) countersOf(live []*graph.Node) []*graph.Node {
	counters := make([]*graph.Node, k.Len())
	for _, n := range live {
		switch depth := n.Depth(); {
		case depth == graph.ColumnDepth:
			counters[n.ID] = k.Column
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

// repeated reports whether n is a function of its loop's counter that some loop further out does not change.
func (k Kernel) repeated(n *graph.Node) bool {
	depth := n.Depth()
	switch {
	case n.Kind == graph.Run:
		return false
	case depth == graph.ColumnDepth:
		return n.Deps == graph.CounterDep(depth) && k.Layout != Layout{}
	}
	return depth > graph.ColumnDepth && n.Deps&^graph.CounterDep(graph.RowDepth) == graph.CounterDep(depth)
}

// work returns the cost of n and of what it needs from its own loop, counting no further than limit.
func work(n *graph.Node, limit int) int {
	cost := n.Cost()
	for _, arg := range n.Args {
		if cost < limit && arg.Depth() == n.Depth() {
			cost += work(arg, limit-cost)
		}
	}
	return cost
}
