package vector

import (
	"slices"

	"github.com/codexgen/codexgen/emitgo/internal/cpu/graph"
	"github.com/codexgen/codexgen/emitgo/internal/cpu/schedule"
	"github.com/codexgen/codexgen/internal/ir"
)

// Two registers of threads may leave the processor waiting on a chain of arithmetic. More help only if their
// values fit, and if threads seldom part ways: each test needs a mask for every register, and is less often alike in all.

const (
	maxLight  = 120 // statements in a sweep that is written twice, to take more registers at once
	maxLong   = 250 // in one that is written once, but for more registers
	maxTests  = 8   // in that
	maxAlive  = 13  // values, in that
	leastRoom = 32  // registers that a machine needs for that
)

// A heft is what a sweep asks of the processor.
type heft struct {
	tests int
	alive int  // vectors, at the most, for each register of threads
	parts bool // threads may part ways
}

// heftOf is for a sweep of so many statements, which may take any number of registers. It returns nil for another.
func (v *vectoriser) heftOf(s *schedule.Sweep, least, most int) *heft {
	if size := schedule.Count[schedule.Stmt](s.Body); s.Fills != nil || v.kernel.RowsInside() || s.Limit != nil || size < least || size > most {
		return nil
	}
	if loads, stores := v.walksIn(s); loads || stores {
		return nil
	}
	var computed []*graph.Node
	h, carried, inside := &heft{}, 0, map[*graph.Node]bool{}
	schedule.Walk(s.Body, func(stmt schedule.Stmt) {
		switch s := stmt.(type) {
		case *schedule.Compute:
			if computed, inside[s.Node] = append(computed, s.Node), true; s.Node.Type == ir.Bool {
				h.tests++
			}
		case *schedule.Repeat:
			carried = max(carried, len(s.Vars))
			h.parts = h.parts || s.Counter == nil
		case *schedule.Branch:
			h.parts = h.parts || s.Cond.Depth() >= v.kernel.Inner
		default:
		}
	})
	alive := map[*graph.Node]bool{}
	for _, n := range slices.Backward(computed) {
		delete(alive, n)
		for _, arg := range n.Args {
			if inside[arg] && arg.Deps.On(v.kernel.Inner) && arg.Type != ir.Device && (!n.IsAccess() || arg != n.Args[0]) {
				alive[arg] = true
			}
		}
		h.alive = max(h.alive, len(alive)+carried)
	}
	return h
}

// isLight reports whether a sweep is a short, thin chain, which all threads follow.
func (v *vectoriser) isLight(s *schedule.Sweep) bool {
	h := v.heftOf(s, 0, maxLight)
	return h != nil && !h.parts && h.alive*lightWays <= v.Registers
}

// isLong reports whether a sweep is a long chain with few tests. Some of its values may go to memory, which costs less than waiting.
func (v *vectoriser) isLong(s *schedule.Sweep) bool {
	h := v.heftOf(s, maxLight+1, maxLong)
	return h != nil && v.Registers >= leastRoom && h.tests <= maxTests && h.alive <= maxAlive
}
