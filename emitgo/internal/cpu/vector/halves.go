package vector

import (
	"slices"

	"github.com/codexgen/codexgen/emitgo/internal/cpu/graph"
	"github.com/codexgen/codexgen/emitgo/internal/cpu/schedule"
	"github.com/codexgen/codexgen/internal/ir"
)

// halves returns how many places there are in b at which so many halves can start.
func (v *vectoriser) halves(b *graph.Buffer, count int32) Reg {
	all := v.atEntry(instr(AddScalar, v.length(b), v.length(b)))
	return v.atEntry(instr(MaxScalar, v.atEntry(instr(AddScalar, all, v.number(1-count))), v.number(0)))
}

func areRuns(index value) bool {
	return !slices.ContainsFunc(index.parts, func(p part) bool { return !p.isRun() })
}

// halfOf takes from each word the half that the lowest bit of an index names.
func (v *vectoriser) halfOf(words, index Reg) Reg {
	shift := v.op(And, v.result(instr(ShlBy, index).with(4)), v.splat(16))
	return v.op(And, v.op(ShrU, words, shift), v.splat(0xffff))
}

// loadHalves takes halves out of their words, unless they are a run.
func (v *vectoriser) loadHalves(n *graph.Node) value {
	a, index := accessOf(n), v.index(n)
	if !areRuns(index) {
		index = v.value(n.Args[0])
		words := v.loadWords(access{Buffer: n.Buffer}, v.integer(ir.Shr, index, v.literal(ir.I32, 1)), lastStored(n))
		return v.each(func(words, index, _ part) part { return part{vec: v.halfOf(words.vec, index.vec)} }, words, index)
	}
	return v.each(func(p, _, _ part) (loaded part) {
		at := v.first(p)
		v.mostly(func(giveUp func(Instr)) {
			giveUp(instr(JumpIfNotBelow, at, v.halves(n.Buffer, int32(v.Lanes))))
			loaded.vec = v.op(LoadHalves, v.base(n.Buffer), at)
		}, func() {
			lanes := v.lanes(p)
			v.emit(instr(Copy, v.halfOf(v.result(v.gather(a, lanes)), lanes)).into(loaded.vec))
		})
		return loaded
	}, index)
}

// loadHalf is a turn of a walk along halves. Its block starts with the word that has the block's first half, high or low.
func (w *walk) loadHalf(v *vectoriser) value {
	v.kernel.Fire("a walk of halves is loaded by blocks")
	turn := v.inBlock(w)
	wordAt := func(half Reg) Reg {
		return v.scalar(MulScalar, v.scalar(ShrScalar, half, v.number(1)), v.number(int32(v.Lanes)))
	}
	ifLow, ifHigh := wordAt(turn), wordAt(v.scalar(AddScalar, turn, v.number(1)))
	return v.each(func(block, start, _ part) part {
		startsLow := v.op(Eq, v.op(And, start.vec, v.splat(1)), v.splat(0))
		words := v.op(Blend, startsLow, v.result(v.at(LoadRun, Frame, ifLow, block.offset)), v.result(v.at(LoadRun, Frame, ifHigh, block.offset)))
		return part{vec: v.halfOf(words, v.op(Add, start.vec, v.spread(turn)))}
	}, w.blocks, w.start)
}

// storeHalves stores whole runs if it can, and otherwise goes a lane at a time. It never writes a half that no thread stores.
func (v *vectoriser) storeHalves(s *schedule.Compute) {
	n := s.Node
	index, halves, mask := v.index(n), v.value(n.Args[1]), v.running(s.Guard)
	if !areRuns(index) {
		v.scatterHalves(n.Buffer, v.value(n.Args[0]), halves, mask)
		return
	}
	slow, end := v.newLabel(), v.newLabel()
	v.scope(func() {
		if !mask.isEverywhere() {
			v.emit(v.jumpUnlessAll(mask).to(slow))
		}
		for _, p := range index.parts {
			v.emit(instr(JumpIfNotBelow, v.first(p), v.halves(n.Buffer, int32(v.Lanes))).to(slow))
		}
		v.eachWay(index.or(halves.variance), func(row, column int) {
			v.emit(instr(StoreHalves, v.base(n.Buffer), v.first(v.in(index, row, column)), v.in(halves, row, column).vec))
		})
	})
	v.emit(instr(Jump).to(end))
	v.mark(slow)
	v.scope(func() {
		exact := v.each(func(p, _, _ part) part { return part{vec: v.narrowed(accessOf(n), v.lanes(p))} }, index)
		v.scatterHalves(n.Buffer, exact, halves, mask)
	})
	v.mark(end)
}

func (v *vectoriser) jumpUnlessAll(mask value) Instr {
	all := mask.parts[0].vec
	for _, p := range mask.parts[1:] {
		all = v.op(AndMask, all, p.vec)
	}
	return instr(JumpIfNotAll, all)
}

func (v *vectoriser) scatterHalves(b *graph.Buffer, index, halves, mask value) {
	const together = 4
	if v.mayStray(b) {
		v.eachWay(index.or(mask.variance), func(row, column int) {
			v.checkShared(b, v.indices(access{Buffer: b, half: true}, v.in(index, row, column).vec), v.in(mask, row, column).vec)
		})
	}
	values := v.columnOf(halves)
	v.eachInside(v.indicesWhere(mask, index), v.halves(b, 1), together, func(l lane, index Reg) {
		v.emit(instr(StoreHalf, v.base(b), index, v.wordOf(values, l)))
	})
}
