package vector

// A processor has few registers for masks, or none. So a negation is seldom made: what reads it reads the mask itself, the other way.

// not returns the opposite of a mask.
func (e *emitter) not(mask Reg) Reg {
	if opposite := e.opposites[mask]; opposite != 0 {
		return opposite
	}
	r := e.op(NotMask, mask, e.constant(Register{Class: Mask, Bits: 1<<32 - 1}))
	if !e.variables[mask] {
		e.opposites[r] = mask
	}
	return r
}

// and returns the lanes that are in a and, if want, in b, or otherwise not in b.
func (e *emitter) and(a, b Reg, want bool) Reg {
	if opposite := e.opposites[b]; opposite != 0 {
		b, want = opposite, !want
	}
	switch notA := e.opposites[a]; {
	case notA != 0 && want:
		return e.op(AndNotMask, b, notA)
	case notA != 0:
		return e.not(e.op(OrMask, notA, b))
	case want:
		return e.op(AndMask, a, b)
	}
	return e.op(AndNotMask, a, b)
}

// or returns the lanes that are in either mask.
func (e *emitter) or(a, b Reg) Reg {
	if e.opposites[a] == 0 {
		a, b = b, a
	}
	if notA := e.opposites[a]; notA != 0 {
		return e.not(e.and(notA, b, false))
	}
	return e.op(OrMask, a, b)
}

// blend returns a where mask holds, and b elsewhere.
func (e *emitter) blend(mask, a, b Reg) Reg {
	if opposite := e.opposites[mask]; opposite != 0 {
		return e.op(Blend, opposite, b, a)
	}
	return e.op(Blend, mask, a, b)
}

// jumpIfNone returns a jump that is taken if mask holds in no lane.
func (e *emitter) jumpIfNone(mask Reg) Instr {
	if opposite := e.opposites[mask]; opposite != 0 {
		return instr(JumpIfAll, opposite)
	}
	return instr(JumpIfNone, mask)
}

// onMasks is apply for a function of two masks.
func (v *vectoriser) onMasks(f func(a, b Reg) Reg, a, b value) value {
	return v.each(func(a, b, _ part) part { return part{vec: f(a.vec, b.vec)} }, a, b)
}
