package vector

import (
	"slices"

	"github.com/codexgen/codexgen/emitgo/internal/cpu/graph"
	"github.com/codexgen/codexgen/emitgo/internal/cpu/schedule"
	"github.com/codexgen/codexgen/internal/ir"
)

// A loop that does little but reach memory, by indices that gain the same at each turn, is written
// twice. If all its turns stay inside their buffers, the first version runs, which checks nothing.

const (
	maxStreamed   = 200     // statements in such a loop
	workPerStream = 16      // at the most
	maxSpan       = 1 << 20 // of the words that share a check, in one turn
)

// A stream is the words of a buffer that lie at constant distances from one index.
type stream struct {
	buffer     *graph.Buffer
	base, step Reg
	pitch      Reg   // if not none, it is the first of the rows in flight, which lie so far apart
	low, high  int32 // the first word and the one past the last, from base
	members    []*streamed

	pointers []Reg // to its first word at the first turn, in each row
	at       Reg   // how far it has gone
}

// A streamed is an access, with the stream of each part of its index.
type streamed struct {
	node    *graph.Node
	start   value
	varies  variance
	streams map[part]*stream
}

// findStreams returns nil if the loop is not worth a second version.
func (v *vectoriser) findStreams(l *looping) (streams []*stream) {
	turn := l.Turn()
	if l.count == 0 || schedule.Count[*schedule.Repeat](turn)+schedule.Count[*schedule.Sweep](turn) > 0 ||
		schedule.Count[schedule.Stmt](turn) > maxStreamed {
		return nil
	}
	p, accesses := v.progressOf(l.Counter, v.literal(ir.I32, 0)), 0
	for _, n := range p.own(schedule.Accesses(turn)) {
		start, step := p.of(n.Address())[0], p.of(n.Address())[1]
		first := start.parts[0]
		if k, fixed := v.constantOf(step); !step.uniform() || fixed && k < 0 || n.Half ||
			!first.isRun() && (n.Kind == graph.Store || !first.isOne() && first.near == 0) {
			continue
		}
		firstRow, pitch := v.firstRow(n, start)
		member := &streamed{n, firstRow, start.variance, map[part]*stream{}}
		for _, index := range firstRow.parts {
			var s *stream
			streams, s = v.streamFor(streams, n.Buffer, index, v.first(step.parts[0]), pitch)
			member.streams[index], s.members = s, append(s.members, member)
		}
		accesses++
	}
	if accesses*workPerStream < l.TurnWork() {
		return nil
	}
	return streams
}

func (v *vectoriser) streamFor(streams []*stream, b *graph.Buffer, index part, step, pitch Reg) ([]*stream, *stream) {
	words := int32(v.Lanes)
	if index.isOne() {
		words = 1
	}
	i := slices.IndexFunc(streams, func(s *stream) bool {
		distance := index.offset - s.low
		return s.buffer == b && s.base == index.base && s.step == step && s.pitch == pitch && -maxSpan < distance && distance < maxSpan
	})
	if i < 0 {
		i, streams = len(streams), append(streams, &stream{buffer: b, base: index.base, step: step, pitch: pitch, low: index.offset, high: index.offset})
	}
	s := streams[i]
	s.high += max(index.offset+words-s.high, 0) // Differences stay right where the offsets wrap.
	s.low += min(index.offset-s.low, 0)
	return streams, s
}

// openStreams jumps to checked unless every stream stays inside its buffer for so many turns.
func (v *vectoriser) openStreams(streams []*stream, turns Reg, checked int32) []*stream {
	v.kernel.Fire("a loop's bounds are tested once")
	last := v.scalar(AddScalar, turns, v.number(-1))
	for _, s := range streams {
		first, limit := v.first(part{base: s.base, offset: s.low}), v.limit(s.buffer, s.high-s.low)
		lowest, rows := first, 1
		if s.pitch != 0 {
			v.kernel.Fire("the bounds of rows are tested together")
			v.emit(instr(JumpIfBeyond, first, s.pitch, v.number(int32(v.rows-1)), limit).to(checked))
			lowest, rows = v.scalar(AddScalar, first, v.rowsOn(s.pitch, v.rows-1)), v.rows
		}
		v.emit(instr(JumpIfBeyond, lowest, s.step, last, limit).to(checked))
		s.pointers = []Reg{v.result(v.at(Address, v.base(s.buffer), first, 0))}
		for row := 1; row < rows; row++ {
			s.pointers = append(s.pointers, v.result(v.at(Address, s.pointers[row-1], s.pitch, 0)))
		}
	}
	return streams
}

// followStreams routes the accesses of a turn.
func (v *vectoriser) followStreams(streams []*stream, turn Reg) {
	for _, s := range streams {
		s.at = v.scalar(MulScalar, turn, s.step)
		for _, member := range s.members {
			v.routes[member.node] = member
		}
	}
}

// place returns where the words of one register of threads are at this turn.
func (m *streamed) place(v *vectoriser, row, column int) (pointer, at Reg, offset int32) {
	index := v.in(m.start, row, column)
	s := m.streams[index]
	return s.pointers[row%len(s.pointers)], s.at, index.offset - s.low
}

func (m *streamed) load(v *vectoriser, _ *graph.Node) value {
	return v.build(m.varies, func(row, column int) part {
		pointer, at, offset := m.place(v, row, column)
		loaded := v.loadUnchecked(pointer, at, offset, v.in(m.start, row, column))
		if m.varies.byLane {
			loaded.base = 0
		}
		return loaded
	})
}

func (m *streamed) store(v *vectoriser, _ *graph.Node, words, mask value) {
	if v.joined(accessOf(m.node), m.start) && !mask.isEverywhere() {
		v.storeJoined(m.varies.or(words.variance), words, mask, func(row int, _ func(Instr)) (Reg, int32) {
			pointer, at, offset := m.place(v, row, 0)
			return v.pointer(pointer, at, 0), offset
		}, func(row, column int, words, mask Reg) {
			pointer, at, offset := m.place(v, row, column)
			v.emit(v.at(StoreMasked, pointer, at, offset, words, mask))
		})
		return
	}
	v.eachWay(m.varies.or(words.variance).or(mask.variance), func(row, column int) {
		pointer, at, offset := m.place(v, row, column)
		v.storeUnchecked(pointer, at, offset, v.in(words, row, column).vec, v.in(mask, row, column).vec)
	})
}
