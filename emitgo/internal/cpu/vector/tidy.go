package vector

import "slices"

// tidy removes what has no effect, and joins neighbours that one instruction can do.
func (p *Program) tidy() {
	p.dropDead()
	reads, writes := make([]int32, len(p.Regs)), make([]int32, len(p.Regs))
	targets := map[int32]bool{}
	for _, in := range p.Code {
		for _, r := range in.Args {
			reads[r]++
		}
		writes[in.Dst]++
		targets[in.Label] = targets[in.Label] || in.Op != Label
	}
	p.Code = slices.DeleteFunc(p.Code, func(in Instr) bool { return in.Op == Label && !targets[in.Label] })
	for i, in := range p.Code {
		switch from := in.Args[0]; {
		case in.Op == Copy && (from == in.Dst || writes[from] == 1 && p.retarget(i, reads[from])):
			p.Code[i] = Instr{}
			reads[in.Dst] += reads[from] - 1
		case (in.Op == JumpIfEqual || in.Op == JumpIfUnequal) && reads[from] == 1 && writes[from] == 1:
			p.fuseTest(i)
		}
	}
	p.Code = slices.DeleteFunc(p.Code, func(in Instr) bool { return in.Op == 0 })
	clear(writes)
	for _, in := range p.Code {
		writes[in.Dst]++
	}
	p.postpone(writes)
}

// dropDead removes the instructions that set a register which no effect needs.
func (p *Program) dropDead() {
	last, earlier := make([]int32, len(p.Regs)), make([]int32, len(p.Code)+1) // lists of what sets each, counted from 1
	needed := make([]bool, len(p.Regs))
	var pending []Reg
	need := func(in *Instr) {
		for _, r := range in.Args {
			if !needed[r] {
				needed[r], pending = true, append(pending, r)
			}
		}
	}
	needed[0] = true
	for i := range p.Code {
		in := &p.Code[i]
		if earlier[i+1], last[in.Dst] = last[in.Dst], int32(i+1); in.Dst == 0 || in.Op.locks() {
			needed[in.Dst] = true
			need(in)
		}
	}
	for len(pending) > 0 {
		r := pending[len(pending)-1]
		pending = pending[:len(pending)-1]
		for i := last[r]; i != 0; i = earlier[i] {
			need(&p.Code[i-1])
		}
	}
	p.Code = slices.DeleteFunc(p.Code, func(in Instr) bool { return !needed[in.Dst] })
}

// fusedTests holds the jump that does the work of a comparison and a jump on whether that gave 0.
var fusedTests = map[[2]Op]Op{
	{EqScalar, JumpIfUnequal}: JumpIfEqual, {EqScalar, JumpIfEqual}: JumpIfUnequal,
	{LtScalar, JumpIfUnequal}: JumpIfLess, {LtScalar, JumpIfEqual}: JumpIfNotLess,
}

// fuseTest moves a comparison down to the jump that alone reads it, if that is in the same loop.
func (p *Program) fuseTest(at int) {
	jump := &p.Code[at]
	if p.Regs[jump.Args[1]] != (Register{Class: Scalar, Const: true}) {
		return
	}
	for i := at - 1; i >= max(at-maxLookBack, 0) && p.Code[i].Op != Loop; i-- {
		test := &p.Code[i]
		if test.Dst != jump.Args[0] {
			continue
		}
		changes := func(in Instr) bool { return in.Dst == test.Args[0] || in.Dst == test.Args[1] }
		if op, ok := fusedTests[[2]Op{test.Op, jump.Op}]; ok && !slices.ContainsFunc(p.Code[i:at], changes) {
			jump.Op, jump.Args = op, test.Args
			*test = Instr{}
		}
		return
	}
}

// maxLookBack is how many instructions may lie between two that are joined.
const maxLookBack = 400

// retarget tries to have the source of the copy at end computed straight into its
// destination. All the source's reads must lie between the two, with no way in or
// out and no other mention of the destination.
func (p *Program) retarget(end int, reads int32) bool {
	src, dst := p.Code[end].Args[0], p.Code[end].Dst
	reads--
	for i := end - 1; i >= max(end-maxLookBack, 0); i-- {
		in := &p.Code[i]
		if in.Dst == src && reads == 0 {
			for j := i; j < end; j++ {
				p.Code[j].rename(src, dst)
			}
			return true
		}
		if in.Label != 0 && (!in.Local || p.Code[end].Cold) || in.Dst == src || in.Dst == dst {
			return false
		}
		for _, r := range in.Args {
			switch r {
			case dst:
				return false
			case src:
				reads--
			}
		}
	}
	return false
}

func (in *Instr) rename(from, to Reg) {
	if in.Dst == from {
		in.Dst = to
	}
	for i, r := range in.Args {
		if r == from {
			in.Args[i] = to
		}
	}
}
