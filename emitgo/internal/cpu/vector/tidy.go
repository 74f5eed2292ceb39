package vector

import "slices"

// tidy removes instructions whose result is never read, and copies that the
// instruction before them can make for nothing.
func (p *Program) tidy() {
	reads, writes := make([]int32, len(p.Regs)), make([]int32, len(p.Regs))
	for _, in := range p.Code {
		reads[in.A]++
		reads[in.B]++
		reads[in.C]++
		writes[in.Dst]++
	}
	for i, in := range slices.Backward(p.Code) {
		if in.Dst != 0 && reads[in.Dst] == 0 {
			reads[in.A]--
			reads[in.B]--
			reads[in.C]--
			p.Code[i] = Instr{}
		}
	}
	for i, in := range p.Code {
		if (in.Op == Copy || in.Op == CopyMask) && (in.A == in.Dst || writes[in.A] == 1 && p.retarget(i, reads[in.A])) {
			p.Code[i] = Instr{}
		}
	}
	p.Code = slices.DeleteFunc(p.Code, func(in Instr) bool { return in.Op == "" })
}

// retarget tries to have the source of the copy at end computed straight into its
// destination. All the source's reads must lie between the two, with no label,
// no jump and no other mention of the destination.
func (p *Program) retarget(end int, reads int32) bool {
	src, dst := p.Code[end].A, p.Code[end].Dst
	reads--
	for i := end - 1; i >= 0; i-- {
		in := p.Code[i]
		if in.Dst == src && reads == 0 {
			for j := i; j < end; j++ {
				p.Code[j].rename(src, dst)
			}
			return true
		}
		if in.Label != 0 || in.Dst == src || in.Dst == dst {
			return false
		}
		for _, r := range [...]Reg{in.A, in.B, in.C} {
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
	for _, r := range [...]*Reg{&in.Dst, &in.A, &in.B, &in.C} {
		if *r == from {
			*r = to
		}
	}
}
