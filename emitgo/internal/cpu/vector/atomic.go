package vector

import (
	"github.com/codexgen/codexgen/emitgo/internal/cpu/schedule"
	"github.com/codexgen/codexgen/emitgo/internal/cpu/tile"
	"github.com/codexgen/codexgen/internal/diag"
	"github.com/codexgen/codexgen/internal/ir"
)

// Two lanes may have one index, so an atomic goes a lane at a time. Its operands pass through scratch memory.

// A column is a word for each thread in flight, which is in scratch memory unless it is the same for all.
type column struct {
	at     int32
	scalar Reg
}

// A lane is where a thread's word is in each column: at a scalar plus a constant.
type lane struct {
	turn   Reg
	offset int32
}

// inFlight returns how many threads there are room for in the registers.
func (v *vectoriser) inFlight() (threads int32) {
	v.eachWay(v.anyWay(), func(_, _ int) { threads += int32(v.Lanes) })
	return threads
}

// laidOut returns x as a column in scratch memory.
func (v *vectoriser) laidOut(x value) column {
	c := column{at: v.reserve(int(v.inFlight()))}
	at := c.at
	v.eachWay(v.anyWay(), func(row, column int) {
		v.emit(v.at(StoreRun, Frame, v.number(0), at, v.in(x, row, column).vec))
		at += int32(v.Lanes)
	})
	return c
}

func (v *vectoriser) columnOf(x value) column {
	if p := x.parts[0]; x.uniform() && p.isOne() {
		return column{scalar: v.first(p)}
	}
	return v.laidOut(x)
}

// indicesWhere returns a column of indices, with one that is outside every buffer where mask does not hold.
func (v *vectoriser) indicesWhere(mask, index value) column {
	if !mask.isEverywhere() {
		index = v.apply(Blend, mask, index, v.literal(ir.I32, -1))
	}
	return v.laidOut(index)
}

func (v *vectoriser) takeUp(c column) value {
	at := c.at - int32(v.Lanes)
	return v.build(v.anyWay(), func(_, _ int) part {
		at += int32(v.Lanes)
		return part{vec: v.result(v.at(LoadRun, Frame, v.number(0), at))}
	})
}

func (v *vectoriser) wordOf(c column, l lane) Reg {
	if c.scalar != 0 {
		return c.scalar
	}
	return v.result(v.at(LoadScalar, Frame, l.turn, c.at+l.offset))
}

func (v *vectoriser) setWord(c column, l lane, word Reg) {
	v.emit(v.at(StoreScalar, Frame, l.turn, c.at+l.offset, word))
}

// eachLane emits a loop over the threads in flight, of which it takes so many at a turn.
func (v *vectoriser) eachLane(together int32, visit func(lane)) {
	together = min(together, int32(v.Lanes))
	v.stepping(v.number(0), v.number(v.inFlight()), together, func(turn Reg) {
		for offset := range together {
			visit(lane{turn, offset})
		}
	}, nil)
}

// eachInside is [vectoriser.eachLane] for the threads whose index is below a limit.
func (v *vectoriser) eachInside(indices column, limit Reg, together int32, visit func(l lane, index Reg)) {
	v.eachLane(together, func(l lane) {
		index := v.wordOf(indices, l)
		v.unless(instr(JumpIfNotBelow, index, limit), func() { visit(l, index) })
	})
}

// An update is an atomic that is being emitted.
type update struct {
	op               ir.AtomicOp
	base, length     Reg
	values, expected column
	olds             *column // nil if nothing reads them
}

func (v *vectoriser) atomic(s *schedule.Compute) {
	n, mask := s.Node, v.running(s.Guard)
	u := update{op: n.Update, base: v.base(n.Buffer), length: v.length(n.Buffer)}
	if v.kernel.Olds[n] != nil {
		u.olds = new(v.laidOut(v.literal(ir.I32, 0)))
		defer func() { v.define(v.kernel.Olds[n], v.takeUp(*u.olds)) }()
	}
	index, values := v.value(n.Args[0]), v.value(n.Args[1])
	if index.uniform() && u.op == ir.AtomicAdd {
		u.values = v.laidOut(v.apply(Keep, v.orAll(mask), values))
		v.addTogether(u, v.first(index.parts[0]))
		return
	}
	if u.values = v.columnOf(values); u.op == ir.AtomicSwap {
		u.expected = v.columnOf(v.value(n.Args[3]))
	}
	indices := v.indicesWhere(mask, index)
	sole := v.atEntry(instr(AndScalar, v.word(tile.Sole, 0), v.number(int32(tile.SoleBit(n.Buffer.Index)))))
	const together = 8
	v.unless(instr(JumpIfEqual, sole, v.number(0)), func() {
		v.eachInside(indices, u.length, together, func(l lane, index Reg) { v.updateAlone(u, l, index) })
	})
	v.unless(instr(JumpIfUnequal, sole, v.number(0)), func() {
		v.eachInside(indices, u.length, 1, func(l lane, index Reg) { v.updateLocked(u, l, index) })
	})
}

// updateAlone is for a buffer that no other worker has.
func (v *vectoriser) updateAlone(u update, l lane, index Reg) {
	word := v.wordOf(u.values, l)
	if u.op == ir.AtomicAdd && u.olds == nil {
		v.emit(v.at(AddTo, u.base, index, 0, word))
		return
	}
	old := v.result(v.at(LoadScalar, u.base, index, 0))
	switch u.op {
	case ir.AtomicAdd:
		word = v.op(AddScalar, old, word)
	case ir.AtomicSwap:
		word = v.op(SelectScalar, v.op(EqScalar, old, v.wordOf(u.expected, l)), word, old)
	case ir.AtomicExchange:
	default:
		panic(diag.Unhandled(u.op))
	}
	if v.emit(v.at(StoreScalar, u.base, index, 0, word)); u.olds != nil {
		v.setWord(*u.olds, l, old)
	}
}

//exhaustive:enforce
var lockedOps = map[ir.AtomicOp]Op{ir.AtomicAdd: LockedAdd, ir.AtomicExchange: LockedExchange, ir.AtomicSwap: LockedSwap}

func (v *vectoriser) updateLocked(u update, l lane, index Reg) {
	in := instr(diag.Row(lockedOps, u.op), v.result(v.at(Address, u.base, index, 0)), v.wordOf(u.values, l))
	if u.op == ir.AtomicSwap {
		in.Args[2] = v.wordOf(u.expected, l)
	}
	if old := v.result(in); u.olds != nil {
		v.setWord(*u.olds, l, old)
	}
}

// addTogether is for threads that all add to one word, as to a counter. They do so in turn, with nothing between them.
func (v *vectoriser) addTogether(u update, index Reg) {
	const together = 4
	v.kernel.Fire("lanes add to one word together")
	v.unless(instr(JumpIfNotBelow, index, u.length), func() {
		total := v.counter()
		add := func(l lane) { v.emit(instr(AddScalar, total, v.wordOf(u.values, l)).into(total)) }
		v.eachLane(together, add)
		old := v.op(LockedAdd, v.result(v.at(Address, u.base, index, 0)), total)
		if u.olds != nil {
			v.emit(instr(Copy, old).into(total))
			v.eachLane(together, func(l lane) {
				v.setWord(*u.olds, l, total)
				add(l)
			})
		}
	})
}
