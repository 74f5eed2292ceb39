package regalloc

import (
	"github.com/codexgen/codexgen/emitgo/internal/cpu/vector"
)

// loopWeight is how much more a use counts for each loop around it.
const loopWeight = 8

// spareWeight keeps the values of a loop's second version from taking registers that the first needs.
const spareWeight = 1.0 / 512

// A loop runs from its label to the last jump back to that.
type loop struct {
	top, bottom int
	parent      int32
	weight      float32
	innermost   bool
}

// moment returns when an instruction reads. None reads at 0, which stands for never.
func moment(instruction int) int32 { return int32(2*instruction + 2) }

func (a *allocator) findLoops() {
	bottoms := map[int32]int{}
	for i, in := range a.Code {
		bottoms[in.Label] = i
	}
	a.loops, a.in = a.loops[:0], make([]int32, len(a.Code))
	around := int32(-1)
	for i, in := range a.Code {
		for around >= 0 && a.loops[around].bottom < i {
			around = a.loops[around].parent
		}
		if in.Op == vector.Loop {
			l := loop{top: i, bottom: bottoms[in.Label], parent: around, weight: loopWeight, innermost: true}
			if around >= 0 {
				l.weight, a.loops[around].innermost = loopWeight*a.loops[around].weight, false
			}
			around, a.loops = int32(len(a.loops)), append(a.loops, l)
		}
		a.in[i] = around
	}
}

// measure finds each value's life and the weight of its uses.
func (a *allocator) measure() {
	a.findLoops()
	a.lives = make([]life, len(a.Regs))
	mention := func(r vector.Reg, at int32, weight float32) {
		l := &a.lives[r]
		if l.last == 0 {
			l.first = at
		}
		l.last, l.weight = at, l.weight+weight
	}
	for i, in := range a.Code {
		weight := float32(1)
		if in.Cold || in.Op == vector.Declare {
			weight = 0
		} else if a.in[i] >= 0 {
			weight = a.loops[a.in[i]].weight
		}
		if in.Spare {
			weight *= spareWeight
		}
		for _, r := range in.Args {
			mention(r, moment(i), weight)
		}
		if mention(in.Dst, moment(i)+1, weight); in.Op == vector.Copy && !in.Cold {
			a.lives[in.Dst].like, a.lives[in.Args[0]].like = in.Args[0], in.Dst
		}
	}
	// What a loop takes from outside is needed on every turn.
	for r := range a.lives {
		if l := &a.lives[r]; l.last > 0 {
			for around := a.in[l.last/2-1]; around >= 0 && moment(a.loops[around].top) > l.first; around = a.loops[around].parent {
				l.last = moment(a.loops[around].bottom) + 1
			}
		}
	}
}
