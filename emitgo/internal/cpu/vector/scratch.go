package vector

import (
	"github.com/codexgen/codexgen/emitgo/internal/cpu/graph"
	"github.com/codexgen/codexgen/emitgo/internal/cpu/schedule"
	"github.com/codexgen/codexgen/emitgo/internal/cpu/tile"
	"github.com/codexgen/codexgen/internal/ir"
)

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
	return v.value(a.Counter).or(variance{byLane: v.arrays[a].width != 0})
}

func (v *vectoriser) get(a *schedule.Array) value {
	varies := v.varianceOf(a)
	words := v.build(varies, func(row, column int) part {
		if varies.byLane {
			return part{vec: v.result(v.element(LoadRun, a, row, column))}
		}
		return part{vec: v.result(v.element(LoadOne, a, row, 0)), base: v.result(v.element(LoadScalar, a, row, 0))}
	})
	if a.Type != ir.Bool {
		return words
	}
	return v.each(func(p, _, _ part) part {
		if p.vec = v.op(ToMask, p.vec); p.base != 0 {
			p.base = v.op(AndScalar, p.base, v.number(1))
		}
		return p
	}, words)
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
	if seats := s.Seats; seats != nil {
		rows, columns := v.scalar(MulScalar, v.word(tile.Rows, 0), v.number(seats.PerRow)), v.scalar(MulScalar, v.word(tile.Columns, 0), v.number(seats.PerColumn))
		words = v.scalar(MinScalar, words, v.scalar(AddScalar, v.scalar(AddScalar, rows, columns), v.number(seats.First)))
	}
	v.stepping(v.number(0), words, tile.SharedPadding, func(turn Reg) {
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
