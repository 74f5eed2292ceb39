package regalloc

import (
	"maps"
	"slices"

	"github.com/codexgen/codexgen/emitgo/internal/cpu/vector"
)

// A value that has no register for its whole life may still find one free for a few
// instructions. It stays there from where it is set, or first read, to the end of that straight run.

// maxStay is the most instructions between two mentions of a value that stays.
const maxStay = 24

// A stay is some mentions of a value in memory. Only the first may set it.
type stay struct {
	value vector.Reg
	at    []int
	sets  bool
}

func (a *allocator) findStays() (stays []*stay) {
	open := map[vector.Reg]*stay{}
	inMemory := func(r vector.Reg) bool { return a.needsPlace(r) && a.Places[r].Register == InMemory }
	left := map[int32]int{} // where the first jump to each local label is
	for i, in := range a.Code {
		switch from, found := left[in.Label]; {
		case in.Local && in.Op == vector.Label && found: // The slow way has missed what the quick one began after that.
			maps.DeleteFunc(open, func(_ vector.Reg, s *stay) bool { return s.at[0] > from })
		case in.Local && in.Op.Jumps() && !found:
			left[in.Label] = i
		}
		if in.Cold || in.Op == vector.Declare {
			delete(open, in.Dst)
			continue
		}
		if (in.Op == vector.Label || in.Op == vector.Loop) && !in.Local {
			clear(open)
		}
		for _, r := range in.Args {
			switch s := open[r]; {
			case !inMemory(r), s != nil && s.at[len(s.at)-1] == i:
			case s != nil && i-s.at[len(s.at)-1] <= maxStay:
				s.at = append(s.at, i)
			case a.Regs[r].Class == vector.Mask: // Others are read from memory almost for free.
				open[r] = &stay{value: r, at: []int{i}}
				stays = append(stays, open[r])
			}
		}
		if delete(open, in.Dst); inMemory(in.Dst) && in.Op != vector.Copy {
			open[in.Dst] = &stay{value: in.Dst, at: []int{i}, sets: true}
			stays = append(stays, open[in.Dst])
		}
	}
	return slices.DeleteFunc(stays, func(s *stay) bool { return len(s.at) < 2 })
}

// lodge gives the stays what registers are left, and adds the copies to and from memory. Lives are out of date afterwards.
func (a *allocator) lodge() {
	before, after := map[int][]vector.Instr{}, map[int][]vector.Instr{}
	for _, s := range a.findStays() {
		first, reads := s.at[0], s.at
		from := moment(first)
		if s.sets {
			from, reads = from+1, reads[1:]
		}
		class := a.Regs[s.value].Class
		register := a.files[a.BankOf(class)].take(from, moment(s.at[len(s.at)-1]), InMemory)
		if register == InMemory {
			continue
		}
		guest := a.NewReg(vector.Register{Class: class})
		a.Places = append(a.Places, Place{Register: register})
		for _, i := range reads {
			for j, r := range a.Code[i].Args {
				if r == s.value {
					a.Code[i].Args[j] = guest
				}
			}
		}
		move := a.Code[first]
		if move.Op, move.Label, move.Imm = vector.Copy, 0, 0; s.sets {
			move.Dst, move.Args, a.Code[first].Dst = s.value, [4]vector.Reg{guest}, guest
			after[first] = append(after[first], move)
		} else {
			move.Dst, move.Args = guest, [4]vector.Reg{s.value}
			before[first] = append(before[first], move)
		}
	}
	if len(before)+len(after) == 0 {
		return
	}
	code, temps := make([]vector.Instr, 0, len(a.Code)+2*len(before)+len(after)), map[int][]vector.Reg{}
	for i, in := range a.Code {
		if code = append(code, before[i]...); a.Temps[i] != nil {
			temps[len(code)] = a.Temps[i]
		}
		code = append(append(code, in), after[i]...)
	}
	a.Code, a.Temps = code, temps
}
