package vector

import (
	"github.com/codexgen/codexgen/emitgo/internal/cpu/graph"
	"github.com/codexgen/codexgen/internal/ir"
)

var (
	integerOps = map[ir.Op]Op{
		ir.Add: Add, ir.Sub: Sub, ir.Mul: Mul, ir.Div: Div, ir.Min: Min, ir.Max: Max, ir.Abs: Abs,
		ir.And: And, ir.Or: Or, ir.Xor: Xor, ir.Shl: Shl, ir.Shr: Shr, ir.ShrU: ShrU,
		ir.Eq: Eq, ir.Lt: Lt, ir.Convert: ToReal,
	}
	realOps = map[ir.Op]Op{
		ir.Add: AddReal, ir.Sub: SubReal, ir.Mul: MulReal, ir.Div: DivReal, ir.Min: MinReal, ir.Max: MaxReal,
		ir.Sqrt: Sqrt, ir.Floor: Floor, ir.Ceil: Ceil,
		ir.Eq: EqReal, ir.Lt: LtReal, ir.Le: LeReal, ir.Convert: ToInt,
	}
	constantShifts = map[ir.Op]Op{ir.Shl: ShlBy, ir.Shr: ShrBy, ir.ShrU: ShrUBy}
)

const signBit = 1 << 31

func (v *vectoriser) compute(n *graph.Node, guard []graph.Cond) value {
	switch n.Kind {
	case graph.Word:
		return v.word(n.Index)
	case graph.Final:
		return v.values[n.Args[0].Loop.Vars[n.Index]]
	case graph.MulHigh:
		return v.apply(MulHigh, v.value(n.Args[0]), v.value(n.Args[1]))
	case graph.Load:
		return v.load(n)
	case graph.Store:
		v.store(n, guard)
		return none
	}
	a, b := v.value(n.Args[0]), v.value(n.Args[len(n.Args)-1])
	switch {
	case n.Op == ir.Select:
		return v.choose(a, v.value(n.Args[1]), b)
	case n.Op == ir.Not:
		return v.where(none, a, false)
	case n.Op == ir.Bits, n.Op == ir.FromBits:
		return a
	case n.Op == ir.Neg:
		return v.apply(Xor, a, v.constant(ir.I32, signBit))
	case n.Args[0].Type == ir.F32:
		return v.apply(realOps[n.Op], []value{a, b}[:len(n.Args)]...)
	}
	return v.integer(n, a, b)
}

// integer also follows which values rise evenly across the lanes, since they index runs of words.
func (v *vectoriser) integer(n *graph.Node, a, b value) (x value) {
	k, known := n.Args[len(n.Args)-1].Int()
	if op, ok := constantShifts[n.Op]; ok && known {
		x = v.each(Instr{Op: op, Imm: int32(k)}, false, a)
	} else {
		x = v.apply(integerOps[n.Op], []value{a, b}[:len(n.Args)]...)
	}
	switch {
	case !a.linear || !b.linear:
	case n.Op == ir.Add:
		x.linear, x.stride = true, a.stride+b.stride
	case n.Op == ir.Sub:
		x.linear, x.stride = true, a.stride-b.stride
	case n.Op == ir.Mul && known:
		x.linear, x.stride = true, a.stride*int32(k)
	case n.Op == ir.Shl && known:
		x.linear, x.stride = true, a.stride<<k
	}
	return x
}

// choose returns a where cond holds and b elsewhere.
func (v *vectoriser) choose(cond, a, b value) value {
	ofA, ofB := v.about(a), v.about(b)
	switch {
	case !ofA.Mask && ofB.Const && ofB.Bits == 0:
		return v.apply(Keep, cond, a)
	case !ofA.Mask:
		return v.apply(Blend, cond, a, b)
	case ofB.Const && ofB.Bits == 0:
		return v.where(a, cond, true)
	case ofA.Const && ofA.Bits == 0:
		return v.where(b, cond, false)
	case ofA.Const:
		return v.apply(OrMask, cond, b)
	case ofB.Const:
		return v.apply(OrMask, v.where(none, cond, false), a)
	}
	return v.apply(OrMask, v.where(a, cond, true), v.where(b, cond, false))
}

// where returns the lanes of mask in which cond is want.
func (v *vectoriser) where(mask, cond value, want bool) value {
	switch {
	case cond == none:
		return mask
	case mask == none && want:
		return cond
	case mask == none:
		return v.apply(XorMask, cond, v.constant(ir.Bool, 1))
	case want:
		return v.apply(AndMask, mask, cond)
	}
	return v.apply(AndNotMask, mask, cond)
}

// running returns exactly the lanes whose threads are here and pass guard.
func (v *vectoriser) running(guard []graph.Cond) value {
	mask := v.where(v.taken, v.inTile, true)
	for _, c := range guard {
		mask = v.where(mask, v.value(c.Node), c.Want)
	}
	if mask == none {
		return v.constant(ir.Bool, 1)
	}
	return mask
}

func bufferNumber(b *graph.Buffer) int32 {
	if b.Shared {
		return SharedBuffer
	}
	return int32(b.Index)
}

func (v *vectoriser) load(n *graph.Node) value {
	index, op := v.value(n.Args[0]), LoadAny
	switch {
	case index.uniform:
		op = LoadOne
	case !index.linear:
		op = LoadNear
	case index.stride == 1:
		op = LoadRun
	}
	return v.each(Instr{Op: op, Imm: bufferNumber(n.Buffer)}, false, index)
}

func (v *vectoriser) store(n *graph.Node, guard []graph.Cond) {
	index, word, mask, op := v.value(n.Args[0]), v.value(n.Args[1]), v.running(guard), StoreAny
	switch {
	case !index.linear:
		op = StoreNear
	case index.stride == 1:
		op = StoreRun
	}
	for way := range v.Ways {
		v.emit(Instr{Op: op, A: index.regs[way], B: word.regs[way], C: mask.regs[way], Imm: bufferNumber(n.Buffer)})
	}
}
