package vector

import (
	"slices"

	"github.com/codexgen/codexgen/emitgo/internal/cpu/graph"
)

// These are the ways to memory of a machine that is [Machine.Lanewise].

const (
	maxMembers = 4       // of a record that one instruction moves
	maxSpacing = 1 << 20 // of words that share a check
)

// permute returns, for each lane of near, that lane of words.
func (v *vectoriser) permute(words, near Reg) Reg {
	if !v.Lanewise {
		return v.op(Permute, words, near)
	}
	return v.op(PickBytes, words, v.once(instr(Add, v.once(instr(Mul, near, v.splat(0x04040404))), v.splat(0x03020100))))
}

// isSpaced reports whether the lanes of an index lie evenly apart, and are not a run.
func isSpaced(index part) bool {
	return index.base != 0 && index.near == 0 && !index.isOne() && !index.isRun() && -maxSpacing < index.stride && index.stride < maxSpacing
}

// inside gives up unless so many words are in a buffer, from the first lane of an index plus low on. It returns a pointer to that lane.
func (v *vectoriser) inside(a access, index part, low, words int32, giveUp func(Instr)) Reg {
	at := v.first(part{base: index.base, offset: index.offset + low})
	giveUp(instr(JumpIfNotBelow, at, v.limit(a.Buffer, words)))
	return v.pointer(v.pointer(v.base(a.Buffer), at, 0), 0, -low)
}

// insideSpaced is [vectoriser.inside] for the lanes of an index.
func (v *vectoriser) insideSpaced(a access, index part, giveUp func(Instr)) Reg {
	last := index.stride * int32(v.Lanes-1)
	return v.inside(a, index, min(last, 0), max(last, -last)+1, giveUp)
}

// wholly gives up unless each of the masks holds in every lane. They may all be none.
func (v *vectoriser) wholly(giveUp func(Instr), masks ...Reg) {
	if masks[0] != 0 {
		giveUp(instr(JumpIfNotAll, v.fold(AndMask, masks)))
	}
}

// fold joins masks by op.
func (v *vectoriser) fold(op Op, masks []Reg) Reg {
	all := masks[0]
	for _, mask := range masks[1:] {
		if mask != masks[0] {
			all = v.op(op, all, mask)
		}
	}
	return all
}

func (v *vectoriser) loadSpaced(a access, index part, memory *graph.Node) (words Reg) {
	if 0 < index.stride && index.stride <= maxMembers {
		return v.loadMember(a, index, memory)
	}
	v.mostly(func(giveUp func(Instr)) {
		words = v.op(LoadSpaced, v.insideSpaced(a, index, giveUp), 0, v.number(index.stride))
	}, func() { v.emit(v.gather(a, v.lanes(index)).into(words)) })
	return words
}

func (v *vectoriser) storeSpaced(a access, index part, words, mask Reg) {
	v.mostly(func(giveUp func(Instr)) {
		v.wholly(giveUp, mask)
		v.emit(instr(StoreSpaced, v.insideSpaced(a, index, giveUp), 0, words, v.number(index.stride)))
	}, func() { v.scatter(a, v.lanes(index), words, mask) })
}

// loadMember loads all the members of the lanes' records, and keeps the rest for the loads that want them.
func (v *vectoriser) loadMember(a access, index part, memory *graph.Node) Reg {
	size, members := index.stride, [maxMembers]Reg{}
	wanted := (index.offset%size + size) % size
	member := func(i int32) part { return part{base: index.base, offset: index.offset - wanted + i, stride: size} }
	if words := v.computed[fetched{a, member(wanted), memory}]; words != 0 {
		return words
	}
	v.mostly(func(giveUp func(Instr)) {
		v.emit(instr(LoadRecords, v.inside(a, member(0), 0, size*int32(v.Lanes), giveUp)).with(size))
		for i := range size {
			members[i] = v.result(instr(Member).with(i))
		}
	}, func() {
		for i := range size {
			v.emit(v.gather(a, v.lanes(member(i))).into(members[i]))
		}
	})
	for i := range size {
		v.remember(fetched{a, member(i), memory}, func() Reg { return members[i] })
	}
	return members[wanted]
}

// storeMembers stores whole records, of which first is the index of the first member.
func (v *vectoriser) storeMembers(a access, first part, members []Reg, mask Reg) {
	v.mostly(func(giveUp func(Instr)) {
		v.wholly(giveUp, mask)
		pointer := v.inside(a, first, 0, first.stride*int32(v.Lanes), giveUp)
		for i, words := range members {
			v.emit(instr(SetMember, words).with(int32(i)))
		}
		v.emit(instr(StoreRecords, pointer).with(first.stride))
	}, func() {
		for i, words := range members {
			v.scatter(a, v.lanes(part{base: first.base, offset: first.offset + int32(i), stride: first.stride}), words, mask)
		}
	})
}

// joined reports whether the registers of columns make one long run of each row of an index. With so few
// lanes a check costs more than the load or the store, so they then share one.
func (v *vectoriser) joined(a access, index value) bool {
	if !v.Lanewise || !index.byLane || v.columns == 1 || a.Owner == graph.Private {
		return false
	}
	for i, p := range index.parts {
		if first := index.parts[i-i%v.columns]; !p.isRun() || p.base != first.base || p.offset != first.offset+int32(i%v.columns*v.Lanes) {
			return false
		}
	}
	return true
}

// loadJoined loads the runs of an index that is joined, and keeps them for [vectoriser.loadRun].
func (v *vectoriser) loadJoined(a access, index value, memory *graph.Node) {
	key := func(p part) fetched { return fetched{a, part{base: p.base, offset: p.offset, stride: 1}, memory} }
	for row := range slices.Chunk(index.parts, v.columns) {
		runs := slices.DeleteFunc(slices.Clone(row), func(p part) bool { return v.computed[key(p)] != 0 })
		if len(runs) < 2 {
			continue
		}
		v.mostly(func(giveUp func(Instr)) {
			pointer := v.inside(a, runs[0], 0, runs[len(runs)-1].offset-runs[0].offset+int32(v.Lanes), giveUp)
			for i, p := range runs {
				runs[i].vec = v.result(instr(LoadRun, pointer).with(p.offset - runs[0].offset))
			}
		}, func() {
			for _, p := range runs {
				v.emit(v.loadEdge(a, v.first(p)).into(p.vec))
			}
		})
		for _, p := range runs {
			v.remember(key(p), func() Reg { return p.vec })
		}
	}
}

// storeJoined stores by an index that is joined. Place returns where a row's first lane goes, and slow stores one part.
func (v *vectoriser) storeJoined(varies variance, words, mask value,
	place func(row int, giveUp func(Instr)) (pointer Reg, offset int32), slow func(row, column int, words, mask Reg),
) {
	v.eachWay(variance{byRow: varies.byRow || mask.byRow}, func(row, _ int) {
		masks := make([]Reg, v.columns)
		for column := range masks {
			masks[column] = v.in(mask, row, column).vec
		}
		v.mostly(func(giveUp func(Instr)) {
			v.wholly(giveUp, masks...)
			pointer, offset := place(row, giveUp)
			for column := range v.columns {
				v.emit(instr(StoreRun, pointer, 0, v.in(words, row, column).vec).with(offset + int32(column*v.Lanes)))
			}
		}, func() {
			eachColumn := func() {
				for column, mask := range masks {
					slow(row, column, v.in(words, row, column).vec, mask)
				}
			}
			if masks[0] == 0 {
				eachColumn()
			} else { // A row that has no thread is common.
				v.unless(instr(JumpIfNone, v.fold(OrMask, masks)), eachColumn)
			}
		})
	})
}
