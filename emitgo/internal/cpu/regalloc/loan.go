package regalloc

import "github.com/codexgen/codexgen/emitgo/internal/cpu/vector"

// A loan is a copy of a value that one loop reads in its place.
type loan struct{ from, to vector.Reg }

// maxLending is the longest loop that is worth a loan, in instructions.
const maxLending = 600

// lend gives each short innermost loop a copy of the constants and the long-lived values that it only reads.
func (a *allocator) lend() (loans []loan) {
	code, done := make([]vector.Instr, 0, len(a.Code)+64), 0
	for _, l := range a.loops {
		body := a.Code[l.top : l.bottom+1]
		if !l.innermost || len(body) > maxLending {
			continue
		}
		code, done = append(code, a.Code[done:l.top]...), l.top
		copies := map[vector.Reg]vector.Reg{0: 0, vector.Frame: vector.Frame}
		for _, in := range body {
			copies[in.Dst] = in.Dst
		}
		for i := range body {
			for j, r := range body[i].Args {
				if _, settled := copies[r]; !settled && !body[i].Cold && a.worthLending(r, len(body)) {
					copies[r] = a.NewReg(vector.Register{Class: a.Regs[r].Class})
					loans = append(loans, loan{r, copies[r]})
					code = append(code, vector.Instr{Op: vector.Copy, Dst: copies[r], Args: [4]vector.Reg{r}, Origin: body[i].Origin})
				}
				if copied := copies[r]; copied != 0 {
					body[i].Args[j] = copied
				}
			}
		}
	}
	a.Code = append(code, a.Code[done:]...)
	return loans
}

func (a *allocator) worthLending(r vector.Reg, instructions int) bool {
	if about := a.Regs[r]; about.Const {
		return about.Class == vector.Vector // The others fit in an instruction.
	}
	return a.lives[r].last-a.lives[r].first > 2*moment(instructions)
}

// recall has a loop read the value itself where its copy got no register.
func (a *allocator) recall(loans []loan) {
	lenders := make([]vector.Reg, len(a.Regs))
	for _, l := range loans {
		if a.Places[l.to].Register == InMemory {
			lenders[l.to], a.lives[l.to] = l.from, life{}
		}
	}
	for i := range a.Code {
		in := &a.Code[i]
		if lenders[in.Dst] != 0 {
			*in = vector.Instr{Op: vector.Declare}
		}
		for j, r := range in.Args {
			if lenders[r] != 0 {
				in.Args[j] = lenders[r]
			}
		}
	}
}
