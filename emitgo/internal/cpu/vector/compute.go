package vector

import (
	"math"

	"github.com/codexgen/codexgen/emitgo/internal/cpu/graph"
	"github.com/codexgen/codexgen/emitgo/internal/cpu/schedule"
	"github.com/codexgen/codexgen/emitgo/internal/cpu/tile"
	"github.com/codexgen/codexgen/internal/diag"
	"github.com/codexgen/codexgen/internal/ir"
)

var (
	// integerOps holds each operation on vectors, and on scalars.
	integerOps = map[ir.Op][2]Op{
		ir.Add: {Add, AddScalar}, ir.Sub: {Sub, SubScalar}, ir.Mul: {Mul, MulScalar}, ir.Div: {Div, DivScalar},
		ir.Min: {Min, MinScalar}, ir.Max: {Max, MaxScalar}, ir.Abs: {Abs, AbsScalar},
		ir.And: {And, AndScalar}, ir.Or: {Or, OrScalar}, ir.Xor: {Xor, XorScalar},
		ir.Shl: {Shl, ShlScalar}, ir.Shr: {Shr, ShrScalar}, ir.ShrU: {ShrU, ShrUScalar},
		ir.Eq: {Eq, EqScalar}, ir.Lt: {Lt, LtScalar},
	}
	realOps = map[ir.Op]Op{
		ir.Add: AddReal, ir.Sub: SubReal, ir.Mul: MulReal, ir.Div: DivReal,
		ir.Sqrt: Sqrt, ir.Floor: Floor, ir.Ceil: Ceil,
		ir.Eq: EqReal, ir.Lt: LtReal, ir.Le: LeReal, ir.Convert: ToInt,
	}
	constantShifts = map[ir.Op]Op{ir.Shl: ShlBy, ir.Shr: ShrBy, ir.ShrU: ShrUBy}
)

func (v *vectoriser) compute(s *schedule.Compute) {
	switch n := s.Node; n.Kind {
	case graph.Word:
		v.define(n, single(v.linear(v.word(n.Name, n.Index), 0, 0)))
	case graph.Apply:
		v.define(n, v.operate(n))
	case graph.MulHigh:
		v.define(n, v.onIntegers([2]Op{MulHigh, MulHighScalar}, v.operands(n)...))
	case graph.Log2:
		v.define(n, v.onScalars(Log2, ir.I32, v.operands(n)...))
	case graph.Reciprocal:
		v.define(n, v.onScalars(Reciprocal, ir.I32, v.operands(n)...))
	case graph.Final:
		v.define(n, v.value(n.Args[0].Loop.Vars[n.Index]))
	case graph.Load:
		v.define(n, v.load(n))
	case graph.Store:
		v.store(s)
	case graph.Atomic:
		v.atomic(s)
	case graph.FromHalf:
		v.define(n, v.apply(FromHalf, v.operands(n)...))
	case graph.ToHalf:
		v.define(n, v.apply(ToHalf, v.operands(n)...))
	case graph.Resize:
		panic("a resize is for scalar code")
	case graph.Const, graph.Counter, graph.Var, graph.Run, graph.Fetch, graph.Start, graph.Wait, graph.Old, graph.Sweep:
		panic("a " + n.Kind.String() + " is not computed")
	default:
		panic(diag.Unhandled(n.Kind))
	}
}

func (v *vectoriser) word(field string, index int32) Reg {
	if field == tile.Uniforms {
		return v.atEntry(Instr{Op: Uniform, Imm: index})
	}
	return v.atEntry(Instr{Op: Word, Field: field, Imm: index})
}

func (v *vectoriser) operands(n *graph.Node) []value {
	values := make([]value, len(n.Args))
	for i, arg := range n.Args {
		values[i] = v.value(arg)
	}
	return values
}

func (v *vectoriser) operate(n *graph.Node) value {
	args := v.operands(n)
	a := args[0]
	switch isReal := n.Args[0].Type == ir.F32; {
	case n.Op == ir.Select:
		return v.choose(n.Type, a, args[1], args[2])
	case n.Op == ir.Not && !a.byLane:
		return v.onScalars(XorScalar, ir.Bool, a, v.literal(ir.I32, 1))
	case n.Op == ir.Not:
		return v.where(everywhere, a, false)
	case n.Op == ir.Bits, n.Op == ir.FromBits:
		return a
	case isReal && n.Op == ir.Neg:
		return v.apply(Xor, a, v.literal(ir.I32, math.MinInt32))
	case isReal && n.Op == ir.Abs: // It leaves -0 as it is.
		return v.apply(MaxReal, v.apply(SubReal, v.literal(ir.F32, 0), a), a)
	case isReal && (n.Op == ir.Min || n.Op == ir.Max):
		return v.apply(v.extreme(n), args...)
	case isReal:
		return v.apply(diag.Row(realOps, n.Op), args...)
	case n.Op == ir.Convert:
		return v.apply(ToReal, a)
	}
	return v.integer(n.Op, args...)
}

func (v *vectoriser) onScalars(op Op, t ir.Type, operands ...value) value {
	return v.each(func(a, b, c part) part {
		var args []Reg
		for _, p := range []part{a, b, c}[:len(operands)] {
			args = append(args, v.first(p))
		}
		return v.fromScalar(t, v.scalar(op, args...))
	}, operands...)
}

func (v *vectoriser) onIntegers(ops [2]Op, operands ...value) value {
	switch {
	case operands[0].byLane || operands[len(operands)-1].byLane:
		return v.apply(ops[0], operands...)
	case ops[0].gives() == Mask:
		masks, truths := v.apply(ops[0], operands...), v.onScalars(ops[1], ir.Bool, operands...)
		return v.each(func(mask, truth, _ part) part { return part{vec: mask.vec, base: truth.base} }, masks, truths)
	}
	return v.onScalars(ops[1], ir.I32, operands...)
}

// integer also follows which values rise evenly across the lanes, since they index runs of words.
func (v *vectoriser) integer(op ir.Op, operands ...value) value {
	a, b := operands[0], operands[len(operands)-1]
	k, known := v.constantOf(b)
	switch {
	case known && op == ir.Mul:
		return v.each(func(a, b, _ part) part { return v.scaled(a, k, instr(Mul, a.vec, b.vec)) }, a, b)
	case known && k == 0 && constantShifts[op] != 0: // Not every machine can spell it.
		return a
	case known && op == ir.Shl:
		return v.each(func(a, _, _ part) part { return v.scaled(a, 1<<k, instr(ShlBy, a.vec).with(k)) }, a)
	case known && a.byLane && constantShifts[op] != 0:
		return v.each(func(a, _, _ part) part { return part{vec: v.result(instr(constantShifts[op], a.vec).with(k))} }, a)
	case op == ir.Add:
		return v.each(func(a, b, _ part) part { return v.sum(a, b, 1) }, a, b)
	case op == ir.Sub:
		return v.each(func(a, b, _ part) part { return v.sum(a, b, -1) }, a, b)
	}
	return v.onIntegers(diag.Row(integerOps, op), operands...)
}

func (v *vectoriser) constantOf(x value) (n int32, ok bool) {
	p := x.parts[0]
	n, ok = v.known(p.base)
	return n + p.offset, ok && x.uniform()
}

// scaled returns a times k. The product computes that of its vector.
func (v *vectoriser) scaled(a part, k int32, product Instr) part {
	if a.base == 0 || a.near != 0 {
		return part{vec: v.result(product)}
	}
	return v.cheapest(part{base: v.scalar(MulScalar, a.base, v.number(k)), offset: a.offset * k, stride: a.stride * k}, product)
}

// sum returns a plus or minus b.
func (v *vectoriser) sum(a, b part, sign int32) part {
	vector, scalar := Add, AddScalar
	if sign < 0 {
		vector, scalar = Sub, SubScalar
	}
	if a.base == 0 || b.base == 0 || a.near != 0 && !b.isOne() || b.near != 0 && (!a.isOne() || sign < 0) {
		return part{vec: v.op(vector, a.vec, b.vec)}
	}
	return v.cheapest(part{
		base: v.scalar(scalar, a.base, b.base), near: max(a.near, b.near),
		offset: a.offset + sign*b.offset, stride: a.stride + sign*b.stride,
	}, instr(vector, a.vec, b.vec))
}

// cheapest gives a part that has a base its vector: from that if it is one word or a constant, and otherwise by compute.
func (v *vectoriser) cheapest(p part, compute Instr) part {
	if _, constant := v.known(p.base); p.near == 0 && (p.stride == 0 || constant) {
		return v.linear(p.base, p.offset, p.stride)
	}
	p.vec = v.result(compute)
	return p
}

// choose returns a where cond holds and b elsewhere.
func (v *vectoriser) choose(t ir.Type, cond, a, b value) value {
	constant := func(x value) (isZero, isOther bool) {
		about := v.Regs[x.parts[0].vec]
		is := about.Const && x.uniform()
		return is && about.Bits == 0, is && about.Bits != 0
	}
	falseA, trueA := constant(a)
	falseB, trueB := constant(b)
	switch {
	case t != ir.F32 && !cond.byLane && !a.byLane && !b.byLane:
		return v.onScalars(SelectScalar, t, cond, a, b)
	case t != ir.Bool && falseB && v.opposites[cond.parts[0].vec] == 0:
		return v.apply(Keep, cond, a)
	case t != ir.Bool:
		return v.each(func(cond, a, b part) part { return part{vec: v.blend(cond.vec, a.vec, b.vec)} }, cond, a, b)
	case falseB:
		return v.where(a, cond, true)
	case falseA:
		return v.where(b, cond, false)
	case trueA:
		return v.onMasks(v.or, cond, b)
	case trueB:
		return v.onMasks(v.or, v.where(everywhere, cond, false), a)
	}
	return v.onMasks(v.or, v.where(a, cond, true), v.where(b, cond, false))
}

// where returns the lanes of mask in which cond is want.
func (v *vectoriser) where(mask, cond value, want bool) value {
	switch {
	case cond.isEverywhere():
		return mask
	case mask.isEverywhere() && want:
		return cond
	case mask.isEverywhere():
		return v.each(func(cond, _, _ part) part { return part{vec: v.not(cond.vec)} }, cond)
	}
	return v.onMasks(func(a, b Reg) Reg { return v.and(a, b, want) }, mask, cond)
}

// running returns exactly the lanes whose threads are here and pass guard.
func (v *vectoriser) running(guard []graph.Cond) value {
	mask := v.where(v.taken, v.inTile, true)
	for _, c := range guard {
		mask = v.where(mask, v.value(c.Node), c.Want)
	}
	return mask
}

// orAll returns mask in registers, even if it holds everywhere.
func (v *vectoriser) orAll(mask value) value {
	if mask.isEverywhere() {
		return v.literal(ir.Bool, 1)
	}
	return mask
}
