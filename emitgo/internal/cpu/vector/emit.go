package vector

import (
	"encoding/binary"

	"github.com/codexgen/codexgen/emitgo/internal/cpu/graph"
)

// An emitter builds a program's code.
type emitter struct {
	Program
	Machine
	entry  []Instr // the code that comes first, and so is seen everywhere
	consts map[Register]Reg
	labels int32
	origin *graph.Origin // of the statement being emitted
	cold   bool
	spare  bool
	lazy   bool
	work   int // of what has been emitted since the innermost loop began

	// What has been computed on every path to here, and the order in which to forget it.
	computed map[any]Reg
	recent   []any

	opposites map[Reg]Reg  // of the masks that are negations
	variables map[Reg]bool // the masks that are set more than once
}

func instr(op Op, args ...Reg) (in Instr) {
	in.Op = op
	copy(in.Args[:], args)
	return in
}

func (in Instr) with(imm int32) Instr {
	in.Imm = imm
	return in
}

func (in Instr) into(dst Reg) Instr {
	in.Dst = dst
	return in
}

func (in Instr) to(label int32) Instr {
	in.Label = label
	return in
}

func (e *emitter) emit(in Instr) {
	in.Origin = e.origin
	if in.Cold, in.Spare, in.Lazy = e.cold, e.spare, e.lazy; !e.cold {
		e.work += in.Op.cost()
	}
	e.Code = append(e.Code, in)
}

// result emits in with a new register for what it gives.
func (e *emitter) result(in Instr) Reg {
	in.Dst = e.NewReg(Register{Class: in.Op.gives()})
	e.emit(in)
	return in.Dst
}

func (e *emitter) op(op Op, args ...Reg) Reg { return e.result(instr(op, args...)) }

// once is like result, but uses what the same instruction has given before, where that is at hand.
func (e *emitter) once(in Instr) Reg {
	return e.remember(in, func() Reg { return e.result(in) })
}

// remember returns what compute gave for key, calling it if need be.
func (e *emitter) remember(key any, compute func() Reg) Reg {
	r := e.computed[key]
	if r == 0 {
		r = compute()
		e.computed[key], e.recent = r, append(e.recent, key)
	}
	return r
}

// atEntry is like once, for an instruction that needs only constants and others of its kind.
func (e *emitter) atEntry(in Instr) Reg {
	key := [1]Instr{in}
	if e.computed[key] == 0 {
		e.computed[key] = e.NewReg(Register{Class: in.Op.gives()})
		e.entry = append(e.entry, in.into(e.computed[key]))
	}
	return e.computed[key]
}

// scope calls emit, whose code may be skipped or may change what it has read.
func (e *emitter) scope(emit func()) {
	mark := len(e.recent)
	emit()
	for _, key := range e.recent[mark:] {
		delete(e.computed, key)
	}
	e.recent = e.recent[:mark]
}

// aside returns what emit adds to the code, in a scope, in place of adding it.
func (e *emitter) aside(emit func()) []Instr {
	code := e.Code
	e.Code = nil
	e.scope(emit)
	code, e.Code = e.Code, code
	return code
}

// unless emits code that is skipped if jump is taken.
func (e *emitter) unless(jump Instr, emit func()) {
	end := e.newLabel()
	e.emit(jump.to(end))
	e.scope(emit)
	e.mark(end)
}

// mostly emits a quick way to do something, which may call giveUp with a jump, and the slow way that is then taken.
func (e *emitter) mostly(quick func(giveUp func(jump Instr)), slow func()) {
	other, end := e.newLabel(), e.newLabel()
	local := func(in Instr) {
		in.Local = true
		e.emit(in)
	}
	e.scope(func() { quick(func(jump Instr) { local(jump.to(other)) }) })
	e.cold = true
	local(instr(Label).to(other))
	e.scope(slow)
	local(instr(Jump).to(end))
	e.cold = false
	local(instr(Label).to(end))
}

func (e *emitter) newLabel() int32 {
	e.labels++
	return e.labels
}

func (e *emitter) mark(label int32) { e.emit(instr(Label).to(label)) }

func (e *emitter) constant(r Register) Reg {
	if r.Const = true; e.consts[r] == 0 {
		e.consts[r] = e.NewReg(r)
	}
	return e.consts[r]
}

func (e *emitter) number(n int32) Reg { return e.constant(Register{Class: Scalar, Bits: uint32(n)}) }

func (e *emitter) splat(n int32) Reg { return e.constant(Register{Bits: uint32(n)}) }

// pattern returns the constant vector with these lanes.
func (e *emitter) pattern(lane func(i int32) int32) Reg {
	var words []byte
	for i := range int32(e.Lanes) {
		words = binary.LittleEndian.AppendUint32(words, uint32(lane(i)))
	}
	return e.constant(Register{Pattern: string(words)})
}

// known returns the value of a scalar, if it is a constant.
func (e *emitter) known(r Reg) (n int32, ok bool) { return int32(e.Regs[r].Bits), e.Regs[r].Const }

// scalar returns op of scalars.
func (e *emitter) scalar(op Op, args ...Reg) Reg {
	if len(args) == 2 {
		a, knownA := e.known(args[0])
		b, knownB := e.known(args[1])
		switch commutes := op == AddScalar || op == MulScalar || op == AndScalar; {
		case knownA && knownB && op == AddScalar:
			return e.number(a + b)
		case knownA && knownB && op == MulScalar:
			return e.number(a * b)
		case knownA && !knownB && commutes:
			return e.scalar(op, args[1], args[0])
		case knownB && b == 0 && (op == AddScalar || op == SubScalar), knownB && b == 1 && op == MulScalar:
			return args[0]
		case knownB && b == 0 && op == MulScalar:
			return args[1]
		}
	}
	return e.once(instr(op, args...))
}

// spread returns a scalar in every lane.
func (e *emitter) spread(r Reg) Reg {
	if n, ok := e.known(r); ok {
		return e.splat(n)
	}
	if e.cold { // What only cold code reads should not be kept alive in the rest.
		return e.op(Spread, r)
	}
	return e.once(instr(Spread, r))
}

// counter returns a scalar that starts at 0, and can be assigned to.
func (e *emitter) counter() Reg {
	r := e.NewReg(Register{Class: Scalar})
	e.emit(instr(Copy, e.number(0)).into(r))
	return r
}

// at returns an operation on the words at pointer, plus the scalar index, plus offset.
func (e *emitter) at(op Op, pointer, index Reg, offset int32, more ...Reg) Instr {
	const reach = 1 << 24 // of an offset that any target can add
	if n, ok := e.known(index); ok && 0 <= n && n < reach {
		index, offset = 0, offset+n
	}
	if e.PlainAddresses && index != 0 && (op != Address || offset != 0) {
		pointer, index = e.once(instr(Address, pointer, index)), 0
	}
	if e.PlainAddresses && op == LoadOne {
		pointer, offset = e.pointer(pointer, 0, offset), 0
	}
	return instr(op, append([]Reg{pointer, index}, more...)...).with(offset)
}

// pointer returns the address of the word at from, plus the scalar index if there is one, plus offset.
func (e *emitter) pointer(from, index Reg, offset int32) Reg {
	in := e.at(Address, from, index, offset)
	if in.Args[1] == 0 && in.Imm == 0 {
		return in.Args[0]
	}
	return e.once(in)
}

// reserve returns the place of so many words of scratch memory. The gap after
// them keeps arrays of a round size out of each other's way in the cache.
func (e *emitter) reserve(words int) int32 {
	const line = 16
	at := e.Scratch
	e.Scratch += (words+line-1)/line*line + line
	return int32(at)
}
