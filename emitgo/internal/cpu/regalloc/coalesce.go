package regalloc

import (
	"slices"

	"github.com/codexgen/codexgen/emitgo/internal/cpu/vector"
)

// A sum that is carried through loops and branches is another value in each. The outer one lives
// on, unread, round the inner, so the two could not have one register unless they become one value.

// maxCoalesced bounds the instructions times the copies of a program for which that is tried.
const maxCoalesced = 1 << 24

// A web is values that are to be one.
type web struct {
	name   vector.Reg
	needed []uint64 // a bit for each instruction after which one of them is
	sets   []int    // the instructions that set them
}

// coalesce joins the two sides of each copy whose lives overlap, if neither is set while the other is needed.
func (a *allocator) coalesce() (changed bool) {
	var copies []int
	for i, in := range a.Code {
		if from := in.Args[0]; in.Op == vector.Copy && !in.Cold && a.needsPlace(from) && a.lives[from].overlaps(a.lives[in.Dst]) {
			copies = append(copies, i)
		}
	}
	if len(copies) == 0 || len(copies)*len(a.Code) > maxCoalesced {
		return false
	}
	webs := a.webs(copies)
	clash := func(x, y *web) bool {
		return slices.ContainsFunc(x.sets, func(i int) bool {
			return y.needed[i/64]>>(i%64)&1 != 0 && (a.Code[i].Op != vector.Copy || webs[a.Code[i].Args[0]] != y)
		})
	}
	for _, i := range copies {
		x, y := webs[a.Code[i].Args[0]], webs[a.Code[i].Dst]
		if x == y || clash(x, y) || clash(y, x) {
			continue
		}
		for word, bits := range y.needed {
			x.needed[word] |= bits
		}
		for _, set := range y.sets {
			webs[a.Code[set].Dst] = x
		}
		x.sets, changed = append(x.sets, y.sets...), true
	}
	rename := func(r *vector.Reg) {
		if w := webs[*r]; w != nil {
			*r = w.name
		}
	}
	for i := range a.Code {
		in := &a.Code[i]
		rename(&in.Dst)
		for j := range in.Args {
			rename(&in.Args[j])
		}
	}
	a.Code = slices.DeleteFunc(a.Code, func(in vector.Instr) bool { return in.Op == vector.Copy && in.Dst == in.Args[0] })
	return changed
}

// webs returns, by value, a web of its own for each side of the copies.
func (a *allocator) webs(copies []int) []*web {
	webs := make([]*web, len(a.Regs))
	for _, i := range copies {
		for _, r := range []vector.Reg{a.Code[i].Dst, a.Code[i].Args[0]} {
			if webs[r] == nil {
				webs[r] = &web{name: r, needed: make([]uint64, len(a.Code)/64+1)}
			}
		}
	}
	before := a.predecessors()
	var pending []int32
	for i, in := range a.Code {
		if w := webs[in.Dst]; w != nil && in.Op != vector.Declare {
			w.sets = append(w.sets, i)
		}
		for _, r := range in.Args {
			if webs[r] == nil {
				continue
			}
			for pending = append(pending, before[i]...); len(pending) > 0; {
				at := pending[len(pending)-1]
				pending = pending[:len(pending)-1]
				if word := &webs[r].needed[at/64]; *word>>(at%64)&1 == 0 {
					if *word |= 1 << (at % 64); a.Code[at].Dst != r {
						pending = append(pending, before[at]...)
					}
				}
			}
		}
	}
	return webs
}

// predecessors returns, for each instruction, those that may run just before it.
func (a *allocator) predecessors() [][]int32 {
	before, numbers, labels := make([][]int32, len(a.Code)), make([]int32, len(a.Code)), map[int32]int{}
	last := map[bool]int{false: -1, true: -1} // of the cold instructions, and of the others
	for i, in := range a.Code {
		if numbers[i] = int32(i); in.Op == vector.Label || in.Op == vector.Loop {
			labels[in.Label] = i
		}
		if at := last[in.Cold]; at >= 0 && a.Code[at].Op != vector.Jump {
			before[i] = numbers[at : at+1 : at+1]
		}
		last[in.Cold] = i
	}
	for i, in := range a.Code {
		if target := labels[in.Label]; in.Op.Jumps() {
			before[target] = append(before[target], int32(i))
		}
	}
	return before
}
