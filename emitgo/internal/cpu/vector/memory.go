package vector

import (
	"github.com/codexgen/codexgen/emitgo/internal/cpu/graph"
	"github.com/codexgen/codexgen/emitgo/internal/cpu/schedule"
	"github.com/codexgen/codexgen/emitgo/internal/cpu/tile"
	"github.com/codexgen/codexgen/internal/ir"
)

// A route is a loop's own way to one of its loads or stores.
type route interface {
	load(v *vectoriser, n *graph.Node) value
	store(v *vectoriser, n *graph.Node, words, mask value)
}

func (v *vectoriser) base(b *graph.Buffer) Reg { return v.atEntry(instr(Base).with(int32(b.Index))) }

func (v *vectoriser) length(b *graph.Buffer) Reg {
	return v.atEntry(instr(Length).with(int32(b.Index)))
}

// limit returns how many places there are in b at which so many words can start. Where nothing can be
// stored past shared memory, the zeros after it count too, for the lanes that hang over its end.
func (v *vectoriser) limit(b *graph.Buffer, words int32) Reg {
	if b.Owner == graph.Workgroup && !v.mayStray(b) {
		words -= tile.SharedPadding
	}
	if words == 1 {
		return v.length(b)
	}
	return v.atEntry(instr(MaxScalar, v.atEntry(instr(AddScalar, v.length(b), v.number(1-words))), v.number(0)))
}

// An access is a load or a store, as far as the index does not matter.
type access struct {
	*graph.Buffer
	narrow bool // the index comes from a byte address, so its top bits do not count
	half   bool
}

func accessOf(n *graph.Node) access { return access{n.Buffer, n.Address() != n.Args[0], n.Half} }

// narrowed returns the lanes of an index without the bits that do not count.
func (v *vectoriser) narrowed(a access, lanes Reg) Reg {
	if !a.narrow {
		return lanes
	}
	shift := int32(2)
	if a.half {
		shift = 1
	}
	return v.result(instr(ShrBy, v.result(instr(ShlBy, lanes).with(shift))).with(shift))
}

// indices returns the words that the lanes of an index lie in, for an operation that checks them itself.
func (v *vectoriser) indices(a access, lanes Reg) Reg {
	if lanes = v.narrowed(a, lanes); a.half {
		return v.result(instr(ShrBy, lanes).with(1))
	}
	return lanes
}

func (v *vectoriser) gather(a access, lanes Reg) Instr {
	return instr(Gather, v.indices(a, lanes)).with(int32(a.Index))
}

func (v *vectoriser) loadEdge(a access, at Reg) Instr {
	if a.narrow {
		at = v.op(ShrScalar, v.op(ShlScalar, at, v.number(2)), v.number(2))
	}
	return instr(LoadEdge, at).with(int32(a.Index))
}

func (v *vectoriser) load(n *graph.Node) value {
	if r := v.routes[n]; r != nil {
		return r.load(v, n)
	}
	return v.loadDirectly(n)
}

// lastStored returns the device that was last stored to before a load, or nil if nothing stores to its buffer.
func lastStored(load *graph.Node) *graph.Node {
	if len(load.Args) == 1 {
		return nil
	}
	memory := load.Args[1]
	for memory.Kind == graph.Wait {
		memory = memory.Args[1]
	}
	return memory
}

func (v *vectoriser) loadDirectly(n *graph.Node) value {
	if n.Half {
		return v.loadHalves(n)
	}
	index := v.index(n)
	v.fetchAhead(n, index)
	if v.Lanewise && index.byLane && index.parts[0].base == 0 && v.isClampedRun(n.Address(), 0) {
		return v.loadClamped(accessOf(n), index)
	}
	return v.loadWords(accessOf(n), index, lastStored(n))
}

func (v *vectoriser) loadWords(a access, index value, memory *graph.Node) value {
	if v.joined(a, index) {
		v.loadJoined(a, index, memory)
	}
	return v.each(func(p, _, _ part) part {
		loaded := v.loadPart(a, p, memory)
		if index.byLane {
			loaded.base = 0
		}
		return loaded
	}, index)
}

// loadPart chooses a way to load by what is known of the index. Memory is the device that was last stored to.
func (v *vectoriser) loadPart(a access, index part, memory *graph.Node) part {
	switch {
	case a.Owner == graph.Private:
		return v.loadUnchecked(Frame, index.base, v.private(a.Buffer)+index.offset, index)
	case index.base == 0:
		return part{vec: v.loadNear(a, index.vec)}
	case index.near != 0:
		v.kernel.Fire("a load stays within one vector")
		return part{vec: v.permute(v.loadRun(a, index.base, index.offset, memory), index.near)}
	case index.stride == 0:
		return v.loadOne(a, index)
	case index.stride == 1:
		return part{vec: v.loadRun(a, index.base, index.offset, memory)}
	case v.Lanewise && isSpaced(index):
		return part{vec: v.loadSpaced(a, index, memory)}
	case isShuffled(index):
		return part{vec: v.loadField(a, index, memory)}
	}
	return part{vec: v.result(v.gather(a, index.vec))}
}

// loadUnchecked loads one word or a run, as the index has it, from a place that is known to be there.
func (v *vectoriser) loadUnchecked(pointer, at Reg, offset int32, index part) part {
	switch {
	case index.isOne():
		return part{vec: v.result(v.at(LoadOne, pointer, at, offset)), base: v.result(v.at(LoadScalar, pointer, at, offset))}
	case index.isRun():
		return part{vec: v.result(v.at(LoadRun, pointer, at, offset))}
	case index.near != 0:
		return part{vec: v.permute(v.result(v.at(LoadRun, pointer, at, offset)), index.near)}
	}
	panic("an index that needs no check has no stride")
}

func (v *vectoriser) loadOne(a access, index part) (p part) {
	at := v.first(index)
	v.mostly(func(giveUp func(Instr)) {
		giveUp(instr(JumpIfNotBelow, at, v.length(a.Buffer)))
		p = v.loadUnchecked(v.base(a.Buffer), at, 0, index)
	}, func() {
		words := v.splat(0)
		if a.narrow {
			words = v.op(SpreadFirst, v.result(v.loadEdge(a, at)))
		}
		v.emit(instr(Copy, words).into(p.vec))
		v.emit(instr(First, words).into(p.base))
	})
	return p
}

// A fetched is the key by which loaded words are remembered. Its index has no vector.
type fetched struct {
	access
	index  part
	memory *graph.Node
}

// loadRun loads a word for each lane, from base plus offset on.
func (v *vectoriser) loadRun(a access, base Reg, offset int32, memory *graph.Node) Reg {
	return v.remember(fetched{a, part{base: base, offset: offset, stride: 1}, memory}, func() (words Reg) {
		at := v.first(part{base: base, offset: offset})
		v.mostly(func(giveUp func(Instr)) {
			giveUp(instr(JumpIfNotBelow, at, v.limit(a.Buffer, int32(v.Lanes))))
			words = v.result(v.at(LoadRun, v.base(a.Buffer), at, 0))
		}, func() { v.emit(v.loadEdge(a, at).into(words)) })
		return words
	})
}

// distances returns how far each lane is from the first.
func (v *vectoriser) distances(lanes Reg) Reg { return v.op(Sub, lanes, v.op(SpreadFirst, lanes)) }

// loadNear tests whether the lanes are all within a vector's length of the first, as those of a clamp or a half often are.
func (v *vectoriser) loadNear(a access, lanes Reg) (words Reg) {
	if v.Lanewise { // To test them would cost as much as to load them.
		return v.result(v.gather(a, lanes))
	}
	v.mostly(func(giveUp func(Instr)) {
		near, at := v.distances(lanes), v.op(First, lanes)
		giveUp(instr(JumpIfBits, near, v.splat(int32(-v.Lanes))))
		giveUp(instr(JumpIfNotBelow, at, v.limit(a.Buffer, int32(v.Lanes))))
		words = v.permute(v.result(v.at(LoadRun, v.base(a.Buffer), at, 0)), near)
	}, func() { v.emit(v.gather(a, lanes).into(words)) })
	return words
}

func (v *vectoriser) store(s *schedule.Compute) {
	n := s.Node
	if n.Half {
		v.storeHalves(s)
		return
	}
	words, mask := v.value(n.Args[1]), v.running(s.Guard)
	if r := v.routes[n]; r != nil {
		r.store(v, n, words, mask)
		return
	}
	if n.Buffer.Owner == graph.Private && v.hasSeatsToSpare() {
		mask = everywhere
	}
	index := v.index(n)
	v.fetchAhead(n, index)
	if a := accessOf(n); v.joined(a, index) {
		v.storeJoined(index.or(words.variance), words, mask, func(row int, giveUp func(Instr)) (Reg, int32) {
			return v.inside(a, v.in(index, row, 0), 0, int32(v.Lanes*v.columns), giveUp), 0
		}, func(row, column int, words, mask Reg) { v.scatter(a, v.lanes(v.in(index, row, column)), words, mask) })
		return
	}
	v.eachWay(index.or(words.variance).or(mask.variance), func(row, column int) {
		v.storePart(accessOf(n), v.in(index, row, column), v.in(words, row, column).vec, v.in(mask, row, column).vec)
	})
}

// hasSeatsToSpare reports whether no lane without a thread has the seat of one with.
func (v *vectoriser) hasSeatsToSpare() bool {
	width, fixed := v.kernel.Columns.Int()
	return !v.kernel.HasRows() || fixed && width%int64(v.Lanes*v.columns) == 0
}

// storePart stores words where mask holds, or in every lane if that is none.
func (v *vectoriser) storePart(a access, index part, words, mask Reg) {
	switch {
	case a.Owner == graph.Private:
		v.storeUnchecked(Frame, index.base, v.private(a.Buffer)+index.offset, words, mask)
	case v.Lanewise && isSpaced(index):
		v.storeSpaced(a, index, words, mask)
	case index.base != 0 && !index.isRun() && index.near == 0:
		v.scatter(a, index.vec, words, mask)
	default:
		v.mostly(func(giveUp func(Instr)) {
			at := Reg(0)
			if index.isRun() {
				at = v.first(index)
			} else {
				astray := v.op(Xor, v.distances(index.vec), v.linear(v.number(0), 0, 1).vec)
				giveUp(instr(JumpIfBits, astray, astray))
				at = v.op(First, index.vec)
			}
			giveUp(instr(JumpIfNotBelow, at, v.limit(a.Buffer, int32(v.Lanes))))
			v.storeUnchecked(v.base(a.Buffer), at, 0, words, mask)
		}, func() { v.scatter(a, v.lanes(index), words, mask) })
	}
}

func (v *vectoriser) storeUnchecked(pointer, at Reg, offset int32, words, mask Reg) {
	whole, masked := v.at(StoreRun, pointer, at, offset, words), v.at(StoreMasked, pointer, at, offset, words, mask)
	switch {
	case mask == 0:
		v.emit(whole)
	case v.QuickMasks:
		v.emit(masked)
	default:
		v.mostly(func(giveUp func(Instr)) {
			giveUp(instr(JumpIfNotAll, mask))
			v.emit(whole)
		}, func() { v.emit(masked) })
	}
}

func (v *vectoriser) scatter(a access, lanes, words, mask Reg) {
	if lanes = v.indices(a, lanes); mask == 0 {
		mask = v.literal(ir.Bool, 1).parts[0].vec
	}
	v.checkShared(a.Buffer, lanes, mask)
	v.emit(instr(Scatter, lanes, words, mask).with(int32(a.Index)))
}

// mayStray reports whether a store to b may be outside it, where that is a fault.
func (v *vectoriser) mayStray(b *graph.Buffer) bool {
	return b.Owner == graph.Workgroup && !v.kernel.Entry.SharedProven
}

// checkShared ends the tile if a lane of mask would store outside shared memory.
func (v *vectoriser) checkShared(b *graph.Buffer, lanes, mask Reg) {
	if !v.mayStray(b) {
		return
	}
	last := v.atEntry(instr(Spread, v.atEntry(instr(AddScalar, v.length(b), v.number(-1)))))
	outside := v.op(OrMask, v.op(Lt, lanes, v.splat(0)), v.op(Lt, last, lanes))
	if mask != 0 {
		outside = v.op(AndMask, outside, mask)
	}
	v.unless(instr(JumpIfNone, outside), func() { v.emit(instr(Stray, v.op(Keep, outside, lanes))) })
}
