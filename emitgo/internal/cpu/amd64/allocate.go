package amd64

import (
	"cmp"
	"math"
	"slices"

	"github.com/codexgen/codexgen/emitgo/internal/cpu/vector"
)

// allocate gives each value one register for its whole life, or none. Values
// that are used most often for the time they live choose first. The rest stay in
// the frame, which costs little, since most instructions can read it directly.
func (fn *function) allocate() {
	fn.measure()
	var order []vector.Reg
	for r := range fn.places {
		p := &fn.places[r]
		p.register = inMemory
		if p.weight /= float32(p.last - p.first + 1); p.temporary {
			p.weight = math.MaxFloat32
		}
		if p.last > 0 && !fn.Regs[r].Const {
			order = append(order, vector.Reg(r))
		}
	}
	slices.SortFunc(order, func(a, b vector.Reg) int {
		return cmp.Or(cmp.Compare(fn.places[b].weight, fn.places[a].weight), cmp.Compare(a, b))
	})

	vectors, masks := newBank(fn.registers, 2*len(fn.code)+2), newBank(fn.masks, 2*len(fn.code)+2)
	for _, r := range order {
		b, p := vectors, &fn.places[r]
		if fn.isMask(r) {
			b = masks
		}
		p.register = b.take(p.first, p.last)
	}
}

// loopWeight is how much more a use counts for each loop around it.
const loopWeight = 8

// measure finds each value's life and the weight of its uses.
func (fn *function) measure() {
	loops := fn.loops()
	weights := make([]float32, len(fn.code))
	for i := range weights {
		weights[i] = 1
	}
	for _, l := range loops {
		for i := l.top; i <= l.bottom; i++ {
			weights[i] *= loopWeight
		}
	}
	for i, in := range fn.code {
		if in.cold {
			weights[i] = 0
		}
		for j := range in.forms[0] {
			if p := &in.forms[0][j]; p.written {
				fn.mention(fn.reg(in.site, p), int32(2*i+1), weights[i])
			} else if p.register {
				fn.mention(fn.reg(in.site, p), int32(2*i), weights[i])
			}
		}
	}
	// What a loop takes from outside is needed on every turn.
	for r := range fn.places {
		p := &fn.places[r]
		for _, l := range loops {
			if top, bottom := int32(2*l.top), int32(2*l.bottom+1); p.first <= top && top < p.last {
				p.last = max(p.last, bottom)
			}
		}
	}
}

func (fn *function) mention(r vector.Reg, at int32, weight float32) {
	p := &fn.places[r]
	if p.last == 0 || at < p.first {
		p.first = at
	}
	p.last, p.weight = max(p.last, at, 1), p.weight+weight
}

// A loop runs from a label to a jump back to it.
type loop struct{ top, bottom int }

// loops returns the function's loops, inner ones first.
func (fn *function) loops() (loops []loop) {
	labels := map[int32]int{}
	for i, in := range fn.code {
		if in.site.Op == vector.Label {
			labels[in.site.Label] = i
		} else if top, back := labels[in.site.Label]; back && (i+1 == len(fn.code) || fn.code[i+1].site != in.site) {
			loops = append(loops, loop{top, i})
		}
	}
	return loops
}

// A bank is a set of registers, and for each a bit for every moment at which it is taken.
type bank struct {
	registers []int
	busy      [][]uint64
}

func newBank(registers []int, moments int) *bank {
	b := &bank{registers: registers}
	for range registers {
		b.busy = append(b.busy, make([]uint64, moments/64+1))
	}
	return b
}

// take returns a register that was free from first to last, or inMemory.
func (b *bank) take(first, last int32) int8 {
	span := func(word int32) uint64 {
		return math.MaxUint64 << max(first-64*word, 0) & (math.MaxUint64 >> max(64*word+63-last, 0))
	}
	for i, busy := range b.busy {
		word := first / 64
		for word <= last/64 && busy[word]&span(word) == 0 {
			word++
		}
		if word <= last/64 {
			continue
		}
		for word = first / 64; word <= last/64; word++ {
			busy[word] |= span(word)
		}
		return int8(b.registers[i])
	}
	return inMemory
}
