package vector

import (
	"math/bits"

	"github.com/codexgen/codexgen/emitgo/internal/cpu/graph"
	"github.com/codexgen/codexgen/emitgo/internal/cpu/opt"
	"github.com/codexgen/codexgen/emitgo/internal/cpu/schedule"
	"github.com/codexgen/codexgen/emitgo/internal/cpu/tile"
	"github.com/codexgen/codexgen/internal/ir"
)

const (
	strip      = 16   // columns that go down the rows together
	maxSums    = 8    // registers of running values in a loop: enough to hide an addition's latency
	maxWritten = 1600 // statements in a sweep, times its ways
)

// sweep runs columns and the elements of a table across the lanes, unless something further out has them, and the rest one by one.
func (v *vectoriser) sweep(s *schedule.Sweep) {
	first, count := v.extent(s)
	around := v.threads
	for _, a := range s.Fills {
		v.allocate(a)
	}
	switch {
	case v.inLanes:
		v.downRows(s, first, count)
	case s.Fills != nil || s.Counter == v.kernel.Column:
		v.acrossLanes(s, first, count)
	default:
		v.stepping(count, 1, func(turn Reg) {
			v.turns[s.Counter], v.values[s.Counter] = turn, single(v.linear(v.scalar(AddScalar, first, turn), 0, 0))
			v.stmts(s.Body)
		}, nil)
	}
	v.threads = around
}

// extent returns the first value of a sweep's counter, and how many it has.
func (v *vectoriser) extent(s *schedule.Sweep) (first, count Reg) {
	k, counter := v.kernel, s.Counter
	switch {
	case counter.Name == "":
		return v.number(0), v.first(v.value(counter.Turns).parts[0])
	case counter.Range.Hi == 0:
		return v.number(0), v.number(1)
	}
	first, count = v.word(counter.Name, 0), v.word(tile.Extent(counter.Name), 0)
	if k.Arrangement == opt.Groups && counter != k.Plane {
		first = v.number(0)
		if width, fixed := k.Columns.Int(); fixed && counter == k.Column {
			count = v.number(int32(width))
		}
	}
	if s.Limit != nil {
		count = v.scalar(MinScalar, count, v.first(v.value(s.Limit).parts[0]))
	}
	return first, count
}

// stepping emits a loop whose turn goes from 0 by step while it is below count, which is at least 1. After may be nil.
func (v *vectoriser) stepping(count Reg, step int32, body func(turn Reg), after func(turn Reg)) {
	n, fixed := v.known(count)
	if fixed && n <= step && after == nil {
		body(v.number(0))
		return
	}
	turn := v.counter()
	loop := v.beginLoop()
	v.scope(func() { body(turn) })
	v.emit(instr(AddScalar, turn, v.number(step)).into(turn))
	if after != nil {
		v.scope(func() { after(turn) })
	}
	v.endLoop(loop, instr(JumpIfBelow, turn, count), int64((n+step-1)/step), fixed)
}

func (v *vectoriser) acrossLanes(s *schedule.Sweep, first, count Reg) {
	v.threads = threads{ways: v.waysFor(s, count), inLanes: true}
	lanes, byLane := int32(v.Lanes), variance{byLane: true}
	step := lanes * int32(v.columns)
	v.stepping(count, step, func(turn Reg) {
		v.turns[s.Counter] = turn
		v.values[s.Counter] = v.build(byLane, func(_, column int) part {
			p := part{base: v.scalar(AddScalar, first, turn), offset: int32(column) * lanes, stride: 1}
			if _, constant := v.known(p.base); constant {
				return v.linear(p.base, p.offset, 1)
			}
			p.vec = v.op(Add, v.spread(p.base), v.linear(v.number(0), p.offset, 1).vec)
			return p
		})
		if n, fixed := v.known(count); !fixed || n%step != 0 {
			left := v.spread(v.scalar(SubScalar, count, turn))
			v.inTile = v.build(byLane, func(_, column int) part {
				return part{vec: v.op(Lt, v.linear(v.number(0), int32(column)*lanes, 1).vec, left)}
			})
		}
		v.stmts(s.Body)
	}, nil)
}

// downRows runs the rows of some columns a few at a time, or the turns of their table one by one.
func (v *vectoriser) downRows(s *schedule.Sweep, first, count Reg) {
	step := int32(v.rows)
	if s.Fills != nil {
		step = 1
	}
	var walks *walks
	if step == 1 {
		walks = v.findWalks(s.Counter, s.Body, single(v.linear(first, 0, 0)), count)
	}
	around, routes := v.threads, v.routes
	var after func(Reg)
	if walks.stores() {
		after = func(turn Reg) { v.flushWalks(walks, turn, true) }
	}
	var last Reg
	v.stepping(count, step, func(turn Reg) {
		byRow := variance{byRow: step > 1}
		last, v.arms, v.turns[s.Counter] = turn, 0, turn
		v.values[s.Counter] = v.build(byRow, func(row, _ int) part { return v.linear(v.scalar(AddScalar, first, turn), int32(row), 0) })
		if step > 1 {
			left := v.scalar(SubScalar, count, turn)
			v.inTile = v.where(v.inTile, v.build(byRow, func(row, _ int) part {
				return v.truth(v.scalar(LtScalar, v.number(int32(row)), left))
			}), true)
		}
		v.routes = v.refillWalks(walks, turn)
		v.stmts(s.Body)
	}, after)
	v.threads, v.routes = around, routes
	v.flushWalks(walks, last, false)
}

// waysFor chooses how many registers of threads a sweep across the lanes takes at once.
func (v *vectoriser) waysFor(s *schedule.Sweep, count Reg) ways {
	k := v.kernel
	if n, fixed := v.known(count); s.Fills != nil && (fixed && int(n) <= v.Lanes || k.Arrangement == opt.Groups && v.Lanes == strip) {
		return ways{1, 1}
	}
	if s.Fills != nil || !k.RowsInside() {
		return ways{1, 2}
	}
	rows := s.Body[len(s.Body)-1].(*schedule.Sweep).Body
	sums, size := 0, schedule.Count[schedule.Stmt](rows)
	schedule.Walk(rows, func(stmt schedule.Stmt) {
		if loop, ok := stmt.(*schedule.Repeat); ok {
			sums = max(sums, len(loop.Vars), 1)
		}
	})
	columns := strip / v.Lanes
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

// An array is where a table is kept.
type array struct {
	at    int32
	width int32 // of each element, in words, if it is a vector of columns; otherwise 0
}

func (v *vectoriser) allocate(a *schedule.Array) {
	const mostAtOnce = 64 // elements that any sweep reads or writes, whether the table has them or not
	if v.inLanes {
		width := v.Lanes * v.columns
		v.arrays[a] = array{v.reserve(a.Len * width), int32(width)}
	} else {
		v.arrays[a] = array{at: v.reserve(a.Len + mostAtOnce)}
	}
}

// element returns an operation on the part of a table that one register of threads has.
func (v *vectoriser) element(op Op, a *schedule.Array, row, column int, more ...Reg) Instr {
	place, turn := v.arrays[a], v.turns[a.Counter]
	if place.width != 0 {
		turn = v.scalar(MulScalar, turn, v.number(place.width))
	}
	return v.at(op, Frame, turn, place.at+int32(row+column*v.Lanes), more...)
}

func (v *vectoriser) varianceOf(a *schedule.Array) variance {
	return v.value(a.Counter).variance.or(variance{byLane: v.arrays[a].width != 0})
}

func (v *vectoriser) get(a *schedule.Array) value {
	varies := v.varianceOf(a)
	words := v.build(varies, func(row, column int) part {
		if varies.byLane {
			return part{vec: v.result(v.element(LoadRun, a, row, column))}
		}
		return part{vec: v.result(v.element(LoadOne, a, row, 0)), base: v.result(v.element(LoadScalar, a, row, 0))}
	})
	if a.Type == ir.Bool {
		return v.apply(ToMask, words)
	}
	return words
}

func (v *vectoriser) put(a *schedule.Array, words value) {
	if a.Type == ir.Bool {
		words = v.apply(ToWords, words)
	}
	v.eachWay(v.varianceOf(a), func(row, column int) {
		v.emit(v.element(StoreRun, a, row, column, v.in(words, row, column).vec))
	})
}

// clear zeroes whole vectors, for which the host leaves room after the workgroup's memory.
func (v *vectoriser) clear(s *schedule.Clear) {
	words := v.atEntry(instr(MinScalar, v.length(s.Buffer), v.number(s.Words)))
	v.stepping(words, tile.SharedPadding, func(turn Reg) {
		for at := 0; at < tile.SharedPadding; at += v.Lanes {
			v.emit(v.at(StoreRun, v.base(s.Buffer), turn, int32(at), v.splat(0)))
		}
	}, nil)
}

// private returns where a private buffer is kept. Its index is a thread's seat, so it needs no
// check, only room for the rows and lanes that are in flight beyond the last thread.
func (v *vectoriser) private(b *graph.Buffer) int32 {
	at, found := v.privates[b]
	if !found {
		beyond := 4 * v.Lanes
		if v.kernel.HasRows() {
			beyond += maxSums * int(v.kernel.Columns.Range.Hi)
		}
		at = v.reserve(ir.MaxWorkgroup + beyond)
		v.privates[b] = at
	}
	return at
}
