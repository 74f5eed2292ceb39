package vector

import (
	"slices"

	"github.com/codexgen/codexgen/emitgo/internal/cpu/graph"
	"github.com/codexgen/codexgen/internal/ir"
)

// maxChased is the longest step that is worth a block.
const maxChased = 2

// A chase is a load whose lanes keep their distances from turn to turn, and all move by
// a number that only running tells. That often goes up by one, as along the lines of a
// picture. While it does, the load is a walk, whose block is kept for as long as it serves.
type chase struct {
	lanes  value         // the part of the index that no turn changes
	moving []*graph.Node // the terms of the rest
	blocks value

	from, size  Reg // the numbers that the block serves
	last        Reg // the number at the last turn
	gate, usual Reg // a step below gate is worth a new block; after the first, gate is usual
}

// findChase returns nil if n is not one.
func (v *vectoriser) findChase(n, counter *graph.Node) *chase {
	if n.Kind != graph.Load || !n.IsOrdinary() || n.Buffer.Owner == graph.Private || n.Depth() != counter.Depth() {
		return nil
	}
	c := &chase{}
	var split func(term *graph.Node)
	split = func(term *graph.Node) {
		switch steady := term.Depth() < counter.Depth(); {
		case steady && v.value(term).byLane && c.lanes.parts == nil:
			c.lanes = v.value(term)
		case !steady && term.Is(ir.Add):
			term.Operands(split)
		default:
			c.moving = append(c.moving, term)
		}
	}
	split(n.Address())
	differs := func(term *graph.Node) bool {
		return term.Deps.From(v.kernel.Outer)&(graph.StateDeps|v.kernel.Column.Deps) != 0
	}
	if c.lanes.parts == nil || c.moving == nil || slices.ContainsFunc(c.moving, differs) || isShuffled(c.lanes.parts[0]) {
		return nil
	}
	c.from, c.size, c.last, c.gate, c.usual = v.counter(), v.counter(), v.counter(), v.counter(), v.counter()
	c.blocks = v.build(c.lanes.variance, func(_, _ int) part { return part{offset: v.reserve(v.Lanes * v.Lanes)} })
	v.unless(v.jumpIfNear(c.lanes.parts[0].vec), func() {
		v.emit(instr(Copy, v.number(maxChased)).into(c.usual))
		if counter == v.kernel.Row { // There are many, so one block is worth a try.
			v.emit(instr(Copy, v.number(-1)).into(c.gate))
		}
	})
	return c
}

func (c *chase) load(v *vectoriser, n *graph.Node) value {
	moved := v.literal(ir.I32, 0)
	for _, term := range c.moving {
		moved = v.integer(ir.Add, moved, v.value(term))
	}
	if !moved.uniform() {
		return v.loadDirectly(n)
	}
	v.kernel.Fire("a load is chased by blocks")
	number, words := v.first(moved.parts[0]), v.newVariable(ir.I32, c.lanes.variance)
	set := func(dst, src Reg) { v.emit(instr(Copy, src).into(dst)) }
	each := func(visit func(lanes func() Reg, block int32, dst Reg)) {
		v.eachWay(c.lanes.variance, func(row, column int) {
			lanes := func() Reg { return v.op(Add, v.in(c.lanes, row, column).vec, v.spread(number)) }
			visit(lanes, v.in(c.blocks, row, column).offset, v.in(words.value, row, column).vec)
		})
	}
	direct, end := v.newLabel(), v.newLabel()
	v.unless(instr(JumpIfBelow, v.op(SubScalar, number, c.from), c.size), func() {
		v.emit(instr(JumpIfNotBelow, v.op(AddScalar, v.op(SubScalar, number, c.last), v.number(-1)), c.gate).to(direct))
		work := v.work
		each(func(lanes func() Reg, block int32, _ Reg) {
			pointer := v.result(v.at(Address, Frame, v.number(0), block))
			v.emit(instr(LoadBlock, v.indices(accessOf(n), lanes()), pointer).with(int32(n.Buffer.Index)))
		})
		v.work = work // It is no more than the gathers, which are counted.
		set(c.from, number)
		set(c.size, v.number(int32(v.Lanes)))
		set(c.gate, c.usual)
	})
	at := v.op(MulScalar, v.op(SubScalar, number, c.from), v.number(int32(v.Lanes)))
	each(func(_ func() Reg, block int32, dst Reg) { v.emit(v.at(LoadRun, Frame, at, block).into(dst)) })
	v.emit(instr(Jump).to(end))
	v.mark(direct)
	v.scope(func() {
		each(func(lanes func() Reg, _ int32, dst Reg) { set(dst, v.loadNear(accessOf(n), lanes())) })
		set(c.gate, c.usual)
	})
	v.mark(end)
	set(c.last, number)
	return words.value
}

func (*chase) store(*vectoriser, *graph.Node, value, value) { panic("a store is chased") }
