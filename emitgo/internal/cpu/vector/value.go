package vector

import (
	"github.com/codexgen/codexgen/emitgo/internal/cpu/graph"
	"github.com/codexgen/codexgen/internal/diag"
	"github.com/codexgen/codexgen/internal/ir"
)

// Ways says how many registers of threads are in flight side by side: so many
// of columns, in each of so many rows. That hides latency, and lets them share loads.
type ways struct{ rows, columns int }

// A value is where a node is for all the threads in flight. It has a part for
// each row if it differs by row, and for each register of columns if it differs by lane.
type value struct {
	parts []part
	variance
}

type variance struct{ byRow, byLane bool }

func (a variance) or(b variance) variance { return variance{a.byRow || b.byRow, a.byLane || b.byLane} }

func (a variance) uniform() bool { return a == variance{} }

// A part is a value in one register of threads.
//
// If it has a base, each lane is also that scalar, plus offset, plus either stride times the
// number of the lane or else the lane of near, which is below the number of lanes. An integer
// or a Boolean that is the same in every lane always has one. Both forms are computed, and
// the one that nothing reads is tidied away.
type part struct {
	vec            Reg // or a mask
	base, near     Reg
	offset, stride int32
}

func (p part) isRun() bool { return p.base != 0 && p.near == 0 && p.stride == 1 }

func (p part) isOne() bool { return p.base != 0 && p.near == 0 && p.stride == 0 }

// everywhere is the mask that holds in every lane.
var everywhere = value{}

func (x value) isEverywhere() bool { return x.parts == nil }

// in returns the part of x for a row and a register of columns.
func (v *vectoriser) in(x value, row, column int) part {
	switch {
	case x.parts == nil:
		return part{}
	case x.byRow && x.byLane:
		return x.parts[row*v.columns+column]
	case x.byRow:
		return x.parts[row]
	case x.byLane:
		return x.parts[column]
	}
	return x.parts[0]
}

// eachWay calls visit once for each part that a value of this variance has.
func (v *vectoriser) eachWay(varies variance, visit func(row, column int)) {
	for row := 0; row == 0 || varies.byRow && row < v.rows; row++ {
		for column := 0; column == 0 || varies.byLane && column < v.columns; column++ {
			visit(row, column)
		}
	}
}

func (v *vectoriser) build(varies variance, compute func(row, column int) part) value {
	x := value{variance: varies}
	v.eachWay(varies, func(row, column int) { x.parts = append(x.parts, compute(row, column)) })
	return x
}

// each computes a value part by part, from up to three others.
func (v *vectoriser) each(compute func(a, b, c part) part, operands ...value) value {
	var (
		args   [3]value
		varies variance
	)
	for i, x := range operands {
		args[i], varies = x, varies.or(x.variance)
	}
	return v.build(varies, func(row, column int) part {
		return compute(v.in(args[0], row, column), v.in(args[1], row, column), v.in(args[2], row, column))
	})
}

// apply is for an operation on vectors and masks.
func (v *vectoriser) apply(op Op, operands ...value) value {
	return v.each(func(a, b, c part) part { return part{vec: v.op(op, a.vec, b.vec, c.vec)} }, operands...)
}

func single(p part) value { return value{parts: []part{p}} }

// first returns the first lane of a part that has a base and nothing near.
func (v *vectoriser) first(p part) Reg { return v.scalar(AddScalar, p.base, v.number(p.offset)) }

// lanes computes the vector of a part that has a base from that, which lets the other form go.
func (v *vectoriser) lanes(p part) Reg {
	if p.base == 0 {
		return p.vec
	}
	if n, ok := v.known(p.base); ok && p.near == 0 && p.stride != 0 {
		return v.pattern(func(i int32) int32 { return n + p.offset + i*p.stride })
	}
	switch start := v.spread(v.first(p)); {
	case p.near != 0:
		return v.op(Add, start, p.near)
	case p.stride != 0:
		return v.op(Add, start, v.pattern(func(i int32) int32 { return i * p.stride }))
	default:
		return start
	}
}

// linear returns the part that starts at base plus offset, and rises by stride.
func (v *vectoriser) linear(base Reg, offset, stride int32) part {
	if n, ok := v.known(base); ok {
		base, offset = v.number(0), offset+n
	}
	p := part{base: base, offset: offset, stride: stride}
	p.vec = v.lanes(p)
	return p
}

// truth returns the part of a Boolean that is in a scalar.
func (v *vectoriser) truth(r Reg) part {
	if n, ok := v.known(r); ok {
		return part{vec: v.constant(Register{Class: Mask, Bits: uint32(-n)}), base: r}
	}
	return part{vec: v.op(SpreadMask, r), base: r}
}

func (v *vectoriser) fromScalar(t ir.Type, r Reg) part {
	if t == ir.Bool {
		return v.truth(r)
	}
	return v.linear(r, 0, 0)
}

func (v *vectoriser) literal(t ir.Type, bits int32) value {
	return single(v.fromScalar(t, v.number(bits)))
}

func (v *vectoriser) value(n *graph.Node) value {
	if n.Kind == graph.Const {
		return v.literal(n.Type, int32(n.Value))
	}
	return diag.Row(v.values, n)
}

// define gives n its value, and that the base which it should have.
func (v *vectoriser) define(n *graph.Node, x value) {
	if n.Type != ir.F32 && x.parts[0].base == 0 {
		x = v.each(func(p, _, _ part) part {
			switch {
			case !x.byLane && n.Type == ir.Bool:
				p.base = v.op(FirstMask, p.vec)
			case !x.byLane:
				p.base = v.op(First, p.vec)
			case n.Type == ir.I32 && n.Range.Lo >= 0 && n.Range.Hi < float64(v.Lanes):
				p.base, p.near = v.number(0), p.vec
			}
			return p
		}, x)
	}
	v.values[n] = x
}

// A variable is a value that can be assigned to. It is in scalars if it can be.
type variable struct {
	ir.Type
	value
}

func (x variable) inScalars() bool { return !x.byLane && x.Type != ir.F32 }

func (v *vectoriser) newVariable(t ir.Type, varies variance) variable {
	x, class := variable{t, value{variance: varies}}, Vector
	if x.inScalars() {
		class = Scalar
	} else if t == ir.Bool {
		class = Mask
	}
	x.value = v.build(varies, func(_, _ int) part {
		r := v.NewReg(Register{Class: class})
		if class == Mask {
			v.variables[r] = true
		}
		return part{vec: r}
	})
	return x
}

// initialised returns a new variable that starts as x.
func (v *vectoriser) initialised(t ir.Type, varies variance, x value) variable {
	dst := v.newVariable(t, varies)
	v.assign(dst, x)
	return dst
}

// assign copies src, which varies no more than dst.
func (v *vectoriser) assign(dst variable, src value) {
	v.eachWay(dst.variance, func(row, column int) {
		from := v.in(src, row, column)
		if dst.inScalars() {
			from.vec = v.first(from)
		}
		v.emit(instr(Copy, from.vec).into(v.in(dst.value, row, column).vec))
	})
}

// read returns what x holds, until it is next assigned to.
func (v *vectoriser) read(x variable) value {
	if !x.inScalars() {
		return x.value
	}
	return v.each(func(p, _, _ part) part { return v.fromScalar(x.Type, p.vec) }, x.value)
}
