package lower

import (
	"cmp"
	"slices"

	"github.com/codexgen/codexgen/internal/diag"
	"github.com/codexgen/codexgen/internal/ir"
	"github.com/codexgen/codexgen/internal/typed"
)

// floatAccessors holds the built-in definitions that take a word for a binary32.
var floatAccessors = []string{
	"device-load-f32", "device-load-approx", "shared-load-approx",
	"device-store-f32", "device-store-approx", "shared-store-approx",
}

// isAccessor reports whether def is a load or a store that is written in Codex.
func isAccessor(def *typed.Def) bool { return def.Chapter.Builtin && def.Device }

func (f *function) deviceOp(e *typed.Op, s *scope, u use) value {
	//exhaustive:ignore The rest are in indexInputs.
	switch e.Prim {
	case typed.Load:
		return f.load(f.buffer(e.Args[0], s), e, s)
	case typed.SharedLoad:
		return f.load(f.sharedMemory(s.pos(e)), e, s)
	case typed.Store:
		return f.store(f.buffer(e.Args[0], s), e, s, u)
	case typed.SharedStore:
		return f.store(f.sharedMemory(s.pos(e)), e, s, u)
	case typed.Barrier:
		device, next := f.advance()
		f.emit(&ir.Barrier{Next: next, Device: device, Pos: s.pos(e)})
		f.barriers[f.fn] = true
		return record{}
	}
	return scalar{expr: f.index(diag.Row(indexInputs, e.Prim))}
}

// indexInputs holds the primitives that give a thread's place.
var indexInputs = map[typed.Prim]ir.Input{
	typed.ThreadIdxX: {Source: ir.ThreadIndex, Axis: 0},
	typed.ThreadIdxY: {Source: ir.ThreadIndex, Axis: 1},
	typed.ThreadIdxZ: {Source: ir.ThreadIndex, Axis: 2},
	typed.BlockIdxX:  {Source: ir.BlockIndex, Axis: 0},
	typed.BlockIdxY:  {Source: ir.BlockIndex, Axis: 1},
	typed.BlockIdxZ:  {Source: ir.BlockIndex, Axis: 2},
	typed.BlockDimX:  {Source: ir.BlockDim, Axis: 0},
	typed.BlockDimY:  {Source: ir.BlockDim, Axis: 1},
	typed.BlockDimZ:  {Source: ir.BlockDim, Axis: 2},
	typed.GridDimX:   {Source: ir.GridDim, Axis: 0},
	typed.GridDimY:   {Source: ir.GridDim, Axis: 1},
	typed.GridDimZ:   {Source: ir.GridDim, Axis: 2},
}

// advance returns the device for an effect to consume, and the one for it to define.
func (f *function) advance() (device, next *ir.Var) {
	device, f.device, f.effects = f.device, newDevice(), true
	return device, f.device
}

func newDevice() *ir.Var { return &ir.Var{Name: "device", Type: ir.Device} }

// index returns the parameter through which the function is told a thread or block index.
func (f *function) index(in ir.Input) *ir.Var {
	if f.indices[in] == nil {
		f.indices[in] = &ir.Var{Name: in.String(), Type: f.integer, Pos: f.def.Pos}
	}
	return f.indices[in]
}

// buffer evaluates the first argument of a load or a store.
func (f *function) buffer(e typed.Expr, s *scope) *ir.Buffer {
	pos := s.pos(e)
	switch v := f.value(e, s).(type) {
	case buffer:
		return v.Buffer
	case scalar:
		if v.param != nil && v.param != gidOf(f.kernel.def) {
			panic(&discovery{v.param, pos})
		}
		fault := f.faults.Errorf(cmp.Or(v.passed, pos), "a buffer cannot be computed: it must be a parameter of the entry, passed on as it is").
			Suggest("put an offset in the index, and to choose between buffers, load or store in each arm of the if")
		if v.passed.File != nil && s.caller.File == nil {
			fault.Note(pos, "it is used as a buffer here")
		}
	}
	return &ir.Buffer{}
}

func (k *kernel) sharedMemory(pos diag.Pos) *ir.Buffer {
	if k.entry.Shared == nil {
		k.entry.Shared = &ir.Buffer{Name: "shared", Pos: pos, Entry: k.entry, Floats: true}
	}
	return k.entry.Shared
}

func (f *function) touch(b *ir.Buffer) {
	if !slices.Contains(f.fn.Buffers, b) {
		f.fn.Buffers = append(f.fn.Buffers, b)
	}
}

// access notes a load or a store of b that is written in s.
func (f *function) access(b *ir.Buffer, s *scope) {
	f.touch(b)
	b.Floats = b.Floats && isAccessor(s.def) && slices.Contains(floatAccessors, s.def.Name)
}

func (f *function) load(b *ir.Buffer, e *typed.Op, s *scope) value {
	load := &ir.Load{Buffer: b, Index: f.scalar(e.Args[len(e.Args)-1], s), Pos: s.pos(e)}
	load.Result = f.temporary(b.Name+"-word", f.integer, load.Pos)
	load.Device, load.Next = f.advance()
	f.emit(load)
	f.access(b, s)
	b.Loaded = true
	return scalar{expr: load.Result}
}

func (f *function) store(b *ir.Buffer, e *typed.Op, s *scope, u use) value {
	operands := e.Args[len(e.Args)-2:]
	store := &ir.Store{Buffer: b, Index: f.scalar(operands[0], s), Value: f.scalar(operands[1], s), Pos: s.pos(e)}
	if !u.dropped {
		store.Value = f.atom(store.Value, b.Name+"-word")
	}
	store.Device, store.Next = f.advance()
	f.emit(store)
	f.access(b, s)
	b.Stored = true
	return scalar{expr: store.Value}
}
