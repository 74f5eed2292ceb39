package amd64

import (
	"github.com/codexgen/codexgen/emitgo/internal/cpu/vector"
)

// A function is a vector program on its way to assembly.
type function struct {
	*Target
	*vector.Program
	code   []instruction
	places []place // by vector.Reg
	consts map[vector.Register]vector.Reg
}

// An instruction is a line of a table, with the operation that it helps to spell.
type instruction struct {
	*line
	site *site
}

// A site is one operation of the program.
type site struct {
	*vector.Instr
	number int
	temps  [4]vector.Reg // t, u, v and k
}

// A place is a register's life, and where it spends it.
type place struct {
	first, last int32 // a line reads at twice its number, and writes one later
	weight      float32
	temporary   bool  // of a table's line, so it cannot be in memory
	register    int8  // or inMemory
	offset      int32 // in the frame, if it is
}

const inMemory = -1

// newFunction chooses the lines of each operation.
func newFunction(target *Target, p *vector.Program) *function {
	fn := &function{Target: target, Program: p, consts: map[vector.Register]vector.Reg{}}
	fn.code, fn.places = make([]instruction, 0, 2*len(p.Code)), make([]place, len(p.Regs), len(p.Regs)+256)
	sites := make([]site, len(p.Code))
	for i := range p.Code {
		sites[i] = site{Instr: &p.Code[i], number: i}
		lines := target.lines[p.Code[i].Op]
		if p.Code[i].Op == vector.Declare {
			fn.mention(p.Code[i].Dst, int32(2*len(fn.code)), 0)
		}
		for j := range lines {
			fn.code = append(fn.code, instruction{&lines[j], &sites[i]})
		}
	}
	return fn
}

// reg returns the register that a piece of a line names at s.
func (fn *function) reg(s *site, p *piece) vector.Reg {
	switch p.hole[0] {
	case 'd':
		return s.Dst
	case 'a':
		return s.A
	case 'b':
		return s.B
	case 'c':
		return s.C
	case '=':
		if fn.consts[*p.constant] == 0 {
			fn.consts[*p.constant] = fn.newReg(*p.constant, false)
		}
		return fn.consts[*p.constant]
	}
	temp := &s.temps[min(p.hole[0]-'t', 3)]
	if *temp == 0 {
		*temp = fn.newReg(vector.Register{Mask: p.hole == "k"}, true)
	}
	return *temp
}

func (fn *function) newReg(r vector.Register, temporary bool) vector.Reg {
	fn.Regs, fn.places = append(fn.Regs, r), append(fn.places, place{temporary: temporary})
	return vector.Reg(len(fn.Regs) - 1)
}

// isMask reports whether r belongs in a mask register.
func (fn *function) isMask(r vector.Reg) bool { return fn.Regs[r].Mask && fn.masks != nil }
