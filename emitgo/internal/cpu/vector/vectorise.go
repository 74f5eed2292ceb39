package vector

import (
	"github.com/codexgen/codexgen/emitgo/internal/cpu/graph"
	"github.com/codexgen/codexgen/emitgo/internal/cpu/opt"
	"github.com/codexgen/codexgen/emitgo/internal/cpu/schedule"
	"github.com/codexgen/codexgen/internal/ir"
)

// A value is where a node's lanes are: a register for each way.
type value struct {
	regs    [maxWays]Reg
	uniform bool // all lanes of all ways are alike, so one register serves
	linear  bool // each lane is stride more than the one before
	stride  int32
}

// none stands for a mask that holds everywhere, and for an absent operand.
var none = value{uniform: true}

type vectoriser struct {
	Program
	Shape
	values  map[*graph.Node]value
	consts  map[Register]Reg
	guesses map[*schedule.Repeat]*loopGuess
	offsets []int32 // of each array, in words
	labels  int32
	taken   value // the lanes that have come this way, by the branches around
	inTile  value // the lanes that have a thread
}

// Vectorise returns the code that runs p in the given shape.
func Vectorise(p *schedule.Program, shape Shape) *Program {
	v := &vectoriser{
		Program: Program{Regs: make([]Register, 1, 1024), Code: make([]Instr, 0, 1024), SharedWords: p.SharedWords},
		Shape:   shape,
		values:  map[*graph.Node]value{},
		consts:  map[Register]Reg{},
		guesses: map[*schedule.Repeat]*loopGuess{},
		taken:   none,
		inTile:  none,
	}
	step := shape.Lanes * shape.Ways
	for _, array := range p.Arrays {
		v.offsets = append(v.offsets, int32(v.ArrayWords))
		v.ArrayWords += (array.Len + step - 1) / step * step
	}
	v.stmts(p.Body)
	v.tidy()
	return &v.Program
}

func (v *vectoriser) stmts(stmts []schedule.Stmt) {
	for _, stmt := range stmts {
		switch s := stmt.(type) {
		case *schedule.Compute:
			v.values[s.Node] = v.compute(s.Node, s.Guard)
		case *schedule.Branch:
			v.branch(s)
		case *schedule.Repeat:
			v.repeat(s)
		case *schedule.Sweep:
			v.sweep(s)
		case *schedule.Get:
			v.values[s.Node] = v.get(s)
		case *schedule.Put:
			v.put(s)
		case *schedule.ClearShared:
			v.emit(Instr{Op: ClearShared, Imm: int32(v.SharedWords)})
		}
	}
}

// sweep runs rows one at a time, and columns or the turns of a table across the lanes.
func (v *vectoriser) sweep(s *schedule.Sweep) {
	depth := int32(s.Counter.Depth())
	first, step := v.constant(ir.I32, 0), int32(v.Lanes*v.Ways)
	end, again := v.constant(ir.I32, uint32(s.Counter.Range.Hi+1)), Instr{Op: JumpIfBelow, Imm: int32(s.Counter.Range.Hi + 1)}
	switch depth {
	case graph.RowDepth:
		first, step, again = v.word(opt.WordRow), 1, Instr{Op: JumpIfShort, Imm: opt.WordRows}
	case graph.ColumnDepth:
		first, again = v.word(opt.WordColumn), Instr{Op: JumpIfShort, Imm: opt.WordColumns}
		end = v.word(opt.WordColumns)
	}
	lanes := v.laneNumbers()
	if step > 1 {
		first = v.apply(Add, first, lanes)
	}
	again.Depth, again.Label = depth, v.newLabel()
	v.emit(Instr{Op: Reset, Depth: depth}, Instr{Op: Label, Label: again.Label})

	taken, inTile := v.taken, v.inTile
	count := v.count(depth)
	counter := v.apply(Add, first, count)
	if step > 1 {
		counter.linear, counter.stride = true, 1
		v.taken, v.inTile = none, v.apply(Lt, lanes, v.apply(Sub, end, count))
	}
	v.values[s.Counter] = counter
	v.stmts(s.Body)
	v.taken, v.inTile = taken, inTile
	v.emit(Instr{Op: Step, Depth: depth, Imm: step}, again)
}

func (v *vectoriser) laneNumbers() (lanes value) {
	for way := range v.Ways {
		lanes.regs[way] = v.apply(AddLane, v.constant(ir.I32, uint32(way*v.Lanes))).regs[0]
	}
	return lanes
}

func (v *vectoriser) word(index int32) value { return v.each(Instr{Op: Word, Imm: index}, false) }

func (v *vectoriser) count(depth int32) value { return v.each(Instr{Op: Count, Depth: depth}, false) }

func (v *vectoriser) get(s *schedule.Get) value {
	var words value
	offset := v.offsets[s.Array.Index]
	switch {
	case s.Counter == nil:
		words = v.each(Instr{Op: GetFirst, Imm: offset}, false)
	case v.values[s.Counter].uniform:
		words = v.each(Instr{Op: GetOne, Imm: offset, Depth: int32(s.Counter.Depth())}, false)
	default:
		words = v.fresh(false, false)
		for way := range v.Ways {
			v.emit(Instr{Op: GetRun, Dst: words.regs[way], Imm: offset + int32(way*v.Lanes), Depth: int32(s.Counter.Depth())})
		}
	}
	if s.Array.Type == ir.Bool {
		return v.apply(ToMask, words)
	}
	return words
}

func (v *vectoriser) put(s *schedule.Put) {
	words := v.value(s.Value)
	if s.Array.Type == ir.Bool {
		words = v.apply(ToWords, words)
	}
	for way := range v.Ways {
		offset := v.offsets[s.Array.Index] + int32(way*v.Lanes)
		v.emit(Instr{Op: PutRun, A: words.regs[way], Imm: offset, Depth: int32(s.Counter.Depth())})
	}
}

func (v *vectoriser) emit(code ...Instr) { v.Code = append(v.Code, code...) }

// aside returns what emit adds to the code, in place of adding it.
func (v *vectoriser) aside(emit func()) []Instr {
	code := v.Code
	v.Code = nil
	emit()
	code, v.Code = v.Code, code
	return code
}

func (v *vectoriser) newLabel() int32 {
	v.labels++
	return v.labels
}

func (v *vectoriser) newReg(r Register) Reg {
	v.Regs = append(v.Regs, r)
	return Reg(len(v.Regs) - 1)
}

func spread(r Reg) value {
	x := value{uniform: true, linear: true}
	for way := range x.regs {
		x.regs[way] = r
	}
	return x
}

// fresh returns a value in new registers.
func (v *vectoriser) fresh(mask, uniform bool) (x value) {
	if uniform {
		return spread(v.newReg(Register{Mask: mask}))
	}
	for way := range v.Ways {
		x.regs[way] = v.newReg(Register{Mask: mask})
	}
	return x
}

// ways returns the registers of x, each once.
func (v *vectoriser) ways(x value) []Reg {
	if x.uniform {
		return x.regs[:1]
	}
	return x.regs[:v.Ways]
}

func (v *vectoriser) constant(t ir.Type, bits uint32) value {
	r := Register{Mask: t == ir.Bool, Const: true, Bits: bits}
	if r.Mask {
		r.Bits = -bits
	}
	if v.consts[r] == 0 {
		v.consts[r] = v.newReg(r)
	}
	return spread(v.consts[r])
}

func (v *vectoriser) value(n *graph.Node) value {
	if n.Kind == graph.Const {
		return v.constant(n.Type, uint32(n.Value))
	}
	return v.values[n]
}

// about describes the register of x.
func (v *vectoriser) about(x value) Register { return v.Regs[x.regs[0]] }

// each emits in for each way of its operands, or once if they are all uniform.
func (v *vectoriser) each(in Instr, mask bool, operands ...value) value {
	args, uniform := [3]value{}, true
	for i, x := range operands {
		args[i], uniform = x, uniform && x.uniform
	}
	dst := v.fresh(mask, uniform)
	for way, reg := range v.ways(dst) {
		in.Dst, in.A, in.B, in.C = reg, args[0].regs[way], args[1].regs[way], args[2].regs[way]
		v.emit(in)
	}
	return dst
}

func (v *vectoriser) apply(op Op, operands ...value) value {
	switch op {
	case Eq, Lt, EqReal, LtReal, LeReal, AndMask, AndNotMask, OrMask, XorMask, ToMask:
		return v.each(Instr{Op: op}, true, operands...)
	}
	return v.each(Instr{Op: op}, false, operands...)
}

// assign copies src to dst, which varies if src does.
func (v *vectoriser) assign(dst, src value) {
	op := Copy
	if v.about(dst).Mask {
		op = CopyMask
	}
	for way, reg := range v.ways(dst) {
		v.emit(Instr{Op: op, Dst: reg, A: src.regs[way]})
	}
}

// variable returns a copy of x that can be assigned to.
func (v *vectoriser) variable(x value, uniform bool) value {
	dst := v.fresh(v.about(x).Mask, uniform)
	v.assign(dst, x)
	return dst
}
