package vector

import (
	"github.com/codexgen/codexgen/emitgo/internal/cpu/opt"
	"github.com/codexgen/codexgen/emitgo/internal/cpu/schedule"
	"github.com/codexgen/codexgen/emitgo/internal/cpu/tile"
)

// sweep runs columns and the elements of a table across the lanes, unless something further out has them, and the rest one by one.
func (v *vectoriser) sweep(s *schedule.Sweep) {
	first, count := v.extent(s)
	around := v.threads
	for _, a := range s.Fills {
		v.allocate(a)
	}
	if s.Fills == nil && s.Counter.Depth() == v.kernel.Outer {
		v.ahead = v.lookAhead(s.Body)
	}
	switch {
	case v.inLanes:
		v.downRows(s, first, count)
	case s.Fills != nil || s.Counter == v.kernel.Column:
		v.acrossLanes(s, first, count)
	default:
		v.stepping(v.number(0), count, 1, func(turn Reg) {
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

// stepping emits a loop whose turn goes by step while it is below count, which it is at first. After may be nil.
func (v *vectoriser) stepping(from, count Reg, step int32, body func(turn Reg), after func(turn Reg)) {
	n, fixed := v.known(count)
	if fixed && n <= step && after == nil {
		body(from)
		return
	}
	turn := v.NewReg(Register{Class: Scalar})
	v.emit(instr(Copy, from).into(turn))
	loop := v.beginLoop()
	v.scope(func() { body(turn) })
	v.emit(instr(AddScalar, turn, v.number(step)).into(turn))
	if after != nil {
		v.scope(func() { after(turn) })
	}
	v.endLoop(loop, instr(JumpIfBelow, turn, count), int64((n+step-1)/step), fixed)
}

func (v *vectoriser) acrossLanes(s *schedule.Sweep, first, count Reg) {
	rest := v.waysFor(s, count)
	if !v.isLight(s) {
		v.overColumns(s, rest, first, v.number(0), count, false)
		return
	}
	v.kernel.Fire("a light sweep takes more threads at once")
	if schedule.Count[*schedule.Repeat](s.Body) == 0 {
		rest.columns = 1
	}
	whole := v.scalar(AndScalar, count, v.number(int32(-lightWays*v.Lanes)))
	v.unless(instr(JumpIfEqual, whole, v.number(0)), func() { v.overColumns(s, ways{1, lightWays}, first, v.number(0), whole, true) })
	v.unless(instr(JumpIfEqual, whole, count), func() { v.overColumns(s, rest, first, whole, count, false) })
}

// overColumns runs the turns of a sweep from one number to another across the lanes. If full, those fill every lane.
func (v *vectoriser) overColumns(s *schedule.Sweep, ways ways, first, from, to Reg, full bool) {
	v.threads = threads{ways: ways, inLanes: true}
	lanes, byLane := int32(v.Lanes), variance{byLane: true}
	step := lanes * int32(v.columns)
	v.stepping(from, to, step, func(turn Reg) {
		v.turns[s.Counter] = turn
		v.values[s.Counter] = v.build(byLane, func(_, column int) part {
			p := part{base: v.scalar(AddScalar, first, turn), offset: int32(column) * lanes, stride: 1}
			if _, constant := v.known(p.base); constant {
				return v.linear(p.base, p.offset, 1)
			}
			p.vec = v.op(Add, v.spread(p.base), v.linear(v.number(0), p.offset, 1).vec)
			return p
		})
		if n, fixed := v.known(to); !full && (!fixed || n%step != 0) {
			left := v.spread(v.scalar(SubScalar, to, turn))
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
	} else {
		v.pitches, v.lazy = v.findPitches(s.Body), true
	}
	around, routes := v.threads, v.routes
	var after func(Reg)
	if walks.stores() {
		after = func(turn Reg) { v.flushWalks(walks, turn, true) }
	}
	var last Reg
	v.stepping(v.number(0), count, step, func(turn Reg) {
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
	v.threads, v.routes, v.pitches, v.lazy = around, routes, nil, false
	v.flushWalks(walks, last, false)
}
