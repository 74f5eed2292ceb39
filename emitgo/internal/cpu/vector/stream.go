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
	low, high  int32 // the first word and the one past the last, from base
	members    []*streamed

	pointer, at Reg // to its first word at the first turn, and how far it has gone
}

// A streamed is an access, with the stream of each part of its index.
type streamed struct {
	node    *graph.Node
	start   value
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
		if k, fixed := v.constantOf(step); !step.uniform() || fixed && k < 0 ||
			!first.isRun() && (n.Kind == graph.Store || !first.isOne() && first.near == 0) {
			continue
		}
		member := &streamed{n, start, map[part]*stream{}}
		for _, index := range start.parts {
			var s *stream
			streams, s = v.streamFor(streams, n.Buffer, index, v.first(step.parts[0]))
			member.streams[index], s.members = s, append(s.members, member)
		}
		accesses++
	}
	if accesses*workPerStream < l.TurnWork() {
		return nil
	}
	return streams
}

func (v *vectoriser) streamFor(streams []*stream, b *graph.Buffer, index part, step Reg) ([]*stream, *stream) {
	words := int32(v.Lanes)
	if index.isOne() {
		words = 1
	}
	i := slices.IndexFunc(streams, func(s *stream) bool {
		distance := index.offset - s.low
		return s.buffer == b && s.base == index.base && s.step == step && -maxSpan < distance && distance < maxSpan
	})
	if i < 0 {
		i, streams = len(streams), append(streams, &stream{buffer: b, base: index.base, step: step, low: index.offset, high: index.offset})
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
		first := v.first(part{base: s.base, offset: s.low})
		v.emit(instr(JumpIfBeyond, first, s.step, last, v.limit(s.buffer, s.high-s.low)).to(checked))
		s.pointer = v.result(v.at(Address, v.base(s.buffer), first, 0))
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

func (m *streamed) load(v *vectoriser, _ *graph.Node) value {
	return v.each(func(index, _, _ part) part {
		s := m.streams[index]
		loaded := v.loadUnchecked(s.pointer, s.at, index.offset-s.low, index)
		if m.start.byLane {
			loaded.base = 0
		}
		return loaded
	}, m.start)
}

func (m *streamed) store(v *vectoriser, _ *graph.Node, words, mask value) {
	v.eachWay(m.start.or(words.variance).or(mask.variance), func(row, column int) {
		index := v.in(m.start, row, column)
		s := m.streams[index]
		v.storeUnchecked(s.pointer, s.at, index.offset-s.low, v.in(words, row, column).vec, v.in(mask, row, column).vec)
	})
}
