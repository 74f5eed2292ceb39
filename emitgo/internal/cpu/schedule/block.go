package schedule

import (
	"slices"

	"github.com/codexgen/codexgen/emitgo/internal/cpu/graph"
	"github.com/codexgen/codexgen/emitgo/internal/cpu/opt"
	"github.com/codexgen/codexgen/internal/ir"
)

// A block is a loop's body or a branch's arm, while it is being scheduled.
type block struct {
	depth int
	ready []*graph.Node
}

func (b *block) holds(n *graph.Node) bool { return n.Depth() == b.depth && needsStmt(n) }

// release notes that one reader of n, in b or inside it, has its place.
func (s *scheduler) release(b *block, n *graph.Node) {
	if !b.holds(n) {
		return
	}
	state := &s.nodes[n.ID]
	if state.waiting--; state.waiting == 0 {
		state.block.ready = append(state.block.ready, n)
	}
}

// drain returns the statements of b that are left with no reader once roots have been read.
func (s *scheduler) drain(b *block, known []graph.Cond, roots ...*graph.Node) []Stmt {
	for _, n := range roots {
		s.release(b, n)
	}
	var stmts []Stmt
	for len(b.ready) > 0 {
		nodes := s.takeLast(b)
		if nodes[0].Is(ir.Select) {
			s.nodes[nodes[0].Args[0].ID].selects -= int32(len(nodes))
			if branch := s.branch(b, nodes, known); branch != nil {
				stmts = append(stmts, branch)
				continue
			}
		}
		for _, n := range nodes {
			if stmt := s.stmt(n, known); stmt != nil {
				stmts = append(stmts, stmt)
			}
			s.reads(n, func(operand *graph.Node) { s.release(b, operand) })
		}
	}
	slices.Reverse(stmts)
	return stmts
}

// takeLast removes the ready node that should come last, with all that select on
// the same condition. Selects wait for their fellows while anything else is ready.
func (s *scheduler) takeLast(b *block) []*graph.Node {
	slices.SortFunc(b.ready, func(x, y *graph.Node) int { return int(s.nodes[x.ID].rank - s.nodes[y.ID].rank) })
	fellows := func(n *graph.Node) []*graph.Node {
		if !n.Is(ir.Select) {
			return []*graph.Node{n}
		}
		return slices.DeleteFunc(slices.Clone(b.ready), func(m *graph.Node) bool { return !m.Is(ir.Select) || m.Args[0] != n.Args[0] })
	}
	taken := fellows(b.ready[len(b.ready)-1])
	for _, n := range slices.Backward(b.ready[max(len(b.ready)-lookahead, 0):]) {
		if group := fellows(n); !n.Is(ir.Select) || len(group) == int(s.nodes[n.Args[0].ID].selects) {
			taken = group
			break
		}
	}
	b.ready = slices.DeleteFunc(b.ready, func(n *graph.Node) bool { return slices.Contains(taken, n) })
	return taken
}

// lookahead is how many ready nodes takeLast considers.
const lookahead = 32

// branch makes a Branch of selects, or returns nil if neither arm is worth skipping.
func (s *scheduler) branch(b *block, selects []*graph.Node, known []graph.Cond) *Branch {
	cond := selects[0].Args[0]
	var (
		values [2][]*graph.Node
		arms   [2]*block
	)
	for i := range arms {
		for _, n := range selects {
			values[i] = append(values[i], n.Args[1+i])
		}
		if members, cost := s.onlyFor(b, values[i]); cost >= s.minSkipped(cond) {
			arms[i] = &block{depth: b.depth}
			for _, n := range members {
				s.nodes[n.ID].block = arms[i]
			}
		}
	}
	if arms == [2]*block{} {
		return nil
	}
	var stmts [2][]Stmt
	for i, arm := range arms {
		if arm == nil {
			arm = &block{depth: b.depth}
		}
		stmts[i] = s.drain(arm, graph.Knowing(known, graph.Cond{Node: cond, Want: i == 0}), values[i]...)
	}
	for range selects {
		s.release(b, cond)
	}
	selects = slices.DeleteFunc(selects, func(n *graph.Node) bool { return n.Type == ir.Device })
	return &Branch{Cond: cond, Then: stmts[0], Else: stmts[1], Selects: selects}
}

func (s *scheduler) minSkipped(cond *graph.Node) int {
	switch {
	case s.style == opt.Scalar:
		return minSkippedAlone
	case cond.Deps.From(s.Outer)&(graph.StateDeps|s.Column.Deps) == 0:
		return minSkippedAlike
	}
	return minSkippedApart
}

// onlyFor returns the nodes of b that nothing needs but values, and their cost.
func (s *scheduler) onlyFor(b *block, values []*graph.Node) (members []*graph.Node, cost int) {
	s.stamp++
	var read func(n *graph.Node)
	read = func(n *graph.Node) {
		if !b.holds(n) {
			return
		}
		state := &s.nodes[n.ID]
		if state.stamp != s.stamp {
			state.stamp, state.trial = s.stamp, 0
		}
		if state.trial++; state.trial == state.readers && state.block == b {
			members, cost = append(members, n), cost+n.Cost()
			s.reads(n, read)
		}
	}
	for _, n := range values {
		read(n)
	}
	return members, cost
}
