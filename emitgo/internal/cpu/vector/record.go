package vector

import (
	"slices"

	"github.com/codexgen/codexgen/emitgo/internal/cpu/graph"
	"github.com/codexgen/codexgen/emitgo/internal/cpu/opt"
	"github.com/codexgen/codexgen/emitgo/internal/cpu/schedule"
)

// Threads that each have a short record, side by side, reach it by whole vectors and shuffles.

const maxShuffled = opt.MaxShuffled

// isShuffled reports whether the words at an index lie within a few vectors.
func isShuffled(index part) bool {
	return index.base != 0 && -maxShuffled <= index.stride && index.stride <= maxShuffled
}

// shuffled returns the vector whose lanes pick says where to find. A source of 0 means that the lane does not matter.
func (v *vectoriser) shuffled(pick func(lane int32) (source Reg, from int32)) Reg {
	var sources []Reg
	for lane := range int32(v.Lanes) {
		if source, _ := pick(lane); source != 0 && !slices.Contains(sources, source) {
			sources = append(sources, source)
		}
	}
	if len(sources) == 1 {
		return v.op(Permute, sources[0], v.pattern(func(lane int32) int32 {
			_, from := pick(lane)
			return from
		}))
	}
	words := sources[0]
	for _, next := range sources[1:] {
		words = v.op(Shuffle, words, next, v.pattern(func(lane int32) int32 {
			switch source, from := pick(lane); source {
			case next:
				return from + int32(v.Lanes) + FromSecond
			case words:
				return from
			}
			return lane
		}))
	}
	return words
}

// loadField loads the vectors that hold all the records, which their other fields share.
func (v *vectoriser) loadField(a access, index part, memory *graph.Node) Reg {
	v.kernel.Fire("a field is shuffled out of records")
	lanes, size := int32(v.Lanes), max(index.stride, -index.stride)
	lowest := min(0, index.stride*(lanes-1))
	lowest -= ((index.offset+lowest)%size + size) % size
	return v.shuffled(func(lane int32) (Reg, int32) {
		word := lane*index.stride - lowest
		return v.loadRun(a, index.base, index.offset+lowest+word/lanes*lanes, memory), word % lanes
	})
}

// A record is some stores to its fields, which are held back until no more can join them.
type record struct {
	stores []*schedule.Compute
	fields []int32 // each one's place, from the first's
}

// holdStore takes stmt if it is a store to a field. Before that it carries out the stores which stmt must come after.
func (v *vectoriser) holdStore(held []*record, stmt schedule.Stmt) (still []*record, taken bool) {
	s, _ := stmt.(*schedule.Compute)
	isField := s != nil && s.Node.Kind == graph.Store && s.Node.IsOrdinary() && v.routes[s.Node] == nil && v.recordSize(s) > 1
	if len(held) == 0 && !isField {
		return held, false
	}
	touched := schedule.Accesses([]schedule.Stmt{stmt})
	for _, r := range held {
		switch buffer := r.stores[0].Node.Buffer; {
		case isField && s.Node.Buffer == buffer && v.join(r, s):
			taken = true
		case slices.ContainsFunc(touched, func(n *graph.Node) bool { return n.Buffer == buffer }):
			v.storeRecord(r)
			continue
		}
		still = append(still, r)
	}
	if isField && !taken {
		still = append(still, &record{[]*schedule.Compute{s}, []int32{0}})
	}
	return still, isField
}

// recordSize returns the stride of a store, if it is short enough to shuffle.
func (v *vectoriser) recordSize(s *schedule.Compute) int32 {
	if p := v.value(s.Node.Address()).parts[0]; p.stride <= maxShuffled {
		return p.stride
	}
	return 0
}

func (v *vectoriser) join(r *record, s *schedule.Compute) bool {
	first := r.stores[0]
	field, ok := v.algebra.Of(s.Node.Address()).Plus(v.algebra.Of(first.Node.Address()), -1).Int()
	fields := append(slices.Clip(r.fields), field)
	if !ok || slices.Contains(r.fields, field) || int64(slices.Max(fields))-int64(slices.Min(fields)) >= int64(v.recordSize(first)) ||
		!slices.Equal(s.Guard, first.Guard) || accessOf(s.Node) != accessOf(first.Node) {
		return false
	}
	r.stores, r.fields = append(r.stores, s), fields
	return true
}

func (v *vectoriser) storeRecord(r *record) {
	const wordsPerScatter = 3 // vectors that can be stored in the time of one
	first, lowest := r.stores[0], slices.Min(r.fields)
	size, lanes := v.recordSize(first), int32(v.Lanes)
	if int(size) > wordsPerScatter*len(r.stores) || v.Lanewise && (size > maxMembers || int(size) > len(r.stores)) {
		for _, s := range r.stores {
			v.store(s)
		}
		return
	}
	v.kernel.Fire("fields are shuffled into records")
	index, mask := v.value(first.Node.Address()), v.running(first.Guard)
	fields, varies := make([]value, size), index.or(mask.variance)
	for i, s := range r.stores {
		fields[r.fields[i]-lowest] = v.value(s.Node.Args[1])
		varies = varies.or(fields[r.fields[i]-lowest].variance)
	}
	v.eachWay(varies, func(row, column int) {
		if start := v.in(index, row, column); v.Lanewise {
			members := make([]Reg, size)
			for i, field := range fields {
				members[i] = v.in(field, row, column).vec
			}
			start.offset += lowest
			v.storeMembers(accessOf(first.Node), start, members, v.in(mask, row, column).vec)
			return
		}
		start, running := v.in(index, row, column), v.op(ToWords, v.in(v.orAll(mask), row, column).vec)
		for at := int32(0); at < size*lanes; at += lanes {
			field := func(lane int32) Reg { return v.in(fields[(at+lane)%size], row, column).vec }
			thread := func(lane int32) int32 { return (at + lane) / size }
			stored := v.op(Permute, running, v.pattern(thread))
			if len(r.stores) < int(size) {
				wanted := v.pattern(func(lane int32) int32 { return -min(int32(field(lane)), 1) })
				if !slices.Contains(v.Regs[wanted].Words(), 1<<32-1) {
					continue
				}
				stored = v.op(And, stored, wanted)
			}
			words := v.shuffled(func(lane int32) (Reg, int32) { return field(lane), thread(lane) })
			run := part{base: start.base, offset: start.offset + lowest + at, stride: 1}
			v.storePart(accessOf(first.Node), run, words, v.op(ToMask, stored))
		}
	})
}
