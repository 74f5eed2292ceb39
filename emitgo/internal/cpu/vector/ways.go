package vector

import (
	"math/bits"
	"slices"

	"github.com/codexgen/codexgen/emitgo/internal/cpu/graph"
	"github.com/codexgen/codexgen/emitgo/internal/cpu/opt"
	"github.com/codexgen/codexgen/emitgo/internal/cpu/schedule"
	"github.com/codexgen/codexgen/internal/ir"
)

const (
	strip      = 16   // columns that go down the rows together
	minStrip   = 8    // the same, in a workgroup that may be no wider
	maxSums    = 8    // registers of running values in a loop: enough to hide an addition's latency
	maxWritten = 1600 // statements in a sweep, times its ways
	lightWays  = 4
)

// waysFor chooses how many registers of threads a sweep across the lanes takes at once.
func (v *vectoriser) waysFor(s *schedule.Sweep, count Reg) ways {
	k := v.kernel
	if n, fixed := v.known(count); s.Fills != nil && (fixed && int(n) <= v.Lanes || k.Arrangement == opt.Groups && v.Lanes == strip) {
		return ways{1, 1}
	}
	if loads, stores := v.walksIn(s); (stores || loads && v.Lanewise) && !k.RowsInside() {
		return ways{1, strip / v.Lanes}
	}
	if v.isLong(s) {
		k.Fire("long arithmetic takes more threads at once")
		return ways{1, lightWays}
	}
	if s.Fills != nil || !k.RowsInside() {
		return ways{1, 2}
	}
	rows := s.Body[len(s.Body)-1].(*schedule.Sweep).Body
	sums, size := 0, schedule.Count[schedule.Stmt](rows)
	schedule.Walk(rows, func(stmt schedule.Stmt) {
		if loop, ok := stmt.(*schedule.Repeat); ok {
			alike := func(next *graph.Node) bool {
				return next.Type != ir.F32 && !next.Deps.On(k.Outer) && !next.Deps.On(k.Inner)
			}
			sums = max(sums, len(slices.DeleteFunc(slices.Clone(loop.Next), alike)), 1)
		}
	})
	columns := strip / v.Lanes
	if width, fixed := k.Columns.Int(); k.Arrangement == opt.Groups && (!fixed || width < strip) {
		columns = max(minStrip/v.Lanes, 1)
	}
	if sums == 0 {
		return ways{1, columns}
	}
	all := 1 << (bits.Len(uint(max(min(maxSums/sums, maxWritten/size), 1))) - 1)
	w := ways{max(all/columns, 1), min(all, columns)}
	if width, fixed := k.Columns.Int(); fixed && k.Arrangement == opt.Groups {
		w.rows = min(w.rows, max(k.Entry.Workgroup/int(width), 1))
	}
	if w.rows > 1 {
		k.Fire("rows run side by side")
	}
	return w
}

// walksIn reports whether threads seem to walk along words of their own, in the loops of a sweep. Each such
// thread is a stream that the processor must fetch ahead, and it can follow only a few dozen.
func (v *vectoriser) walksIn(s *schedule.Sweep) (loads, stores bool) {
	for _, n := range schedule.Accesses(s.Body) {
		slope, even := v.algebra.Of(n.Address()).Slope(s.Counter)
		if stride, fixed := slope.Int(); n.Depth() > v.kernel.Inner && even && (!fixed || max(stride, -stride) > maxShuffled) {
			loads, stores = loads || n.Kind == graph.Load, stores || n.Kind == graph.Store
		}
	}
	return loads, stores
}
