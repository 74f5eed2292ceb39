package lower

import (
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

// halfFloatAccessors holds those that take a half for a binary16.
var halfFloatAccessors = []string{"device-load-f16-approx", "device-store-f16"}

// isAccessor reports whether def is an operation of the device that is written in Codex.
func isAccessor(def *typed.Def) bool { return def.Chapter.Builtin && def.Device }

// An accessor is a primitive that touches memory.
type accessor struct {
	unit    ir.Unit
	shared  bool // its address is in shared memory
	indexed bool // an index follows its address
	atomic  ir.AtomicOp
}

var accessors = map[typed.Prim]accessor{
	typed.Load:            {indexed: true},
	typed.Store:           {indexed: true},
	typed.LoadHalf:        {indexed: true, unit: ir.Half},
	typed.StoreHalf:       {indexed: true, unit: ir.Half},
	typed.LoadDouble:      {indexed: true, unit: ir.Double},
	typed.StoreDouble:     {indexed: true, unit: ir.Double},
	typed.SharedLoad:      {shared: true},
	typed.SharedStore:     {shared: true},
	typed.SharedStoreHalf: {shared: true, unit: ir.Half},
	typed.AtomicAdd:       {atomic: ir.AtomicAdd},
	typed.AtomicExchange:  {atomic: ir.AtomicExchange},
	typed.AtomicSwap:      {atomic: ir.AtomicSwap},
}

func (f *function) deviceOp(e *typed.Op, s *scope, u use) value {
	if how, ok := accessors[e.Prim]; ok {
		return scalar{expr: f.access(e, how, s, u)}
	}
	if e.Prim == typed.Barrier {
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

func (f *function) access(e *typed.Op, how accessor, s *scope, u use) ir.Expr {
	if how.atomic != 0 {
		how.unit = f.atomicUnit
	}
	b, index := f.locate(e, how, s)
	defer f.touch(b) // after the buffers of its operands
	b.Floats = b.Floats && isAccessor(s.def) && slices.Contains(floatAccessors, s.def.Name)
	b.Doubled, b.Worded = b.Doubled || how.unit == ir.Double, b.Worded || how.unit != ir.Double
	b.HalfFloats = b.HalfFloats && isAccessor(s.def) && slices.Contains(halfFloatAccessors, s.def.Name)
	switch {
	case how.atomic != 0:
		return f.atomic(&ir.Atomic{Buffer: b, Op: how.atomic, Unit: how.unit, Index: index, Pos: s.pos(e)}, e.Args[1:], s)
	case e.Prim.Stores():
		return f.store(&ir.Store{Buffer: b, Unit: how.unit, Index: index, Value: f.scalar(e.Args[len(e.Args)-1], s), Pos: s.pos(e)}, u)
	}
	return f.load(&ir.Load{Buffer: b, Unit: how.unit, Index: index, Pos: s.pos(e)})
}

func (f *function) load(load *ir.Load) ir.Expr {
	load.Result = f.temporary(joinName(load.Buffer.Name, load.Unit.String()), f.integer, load.Pos)
	load.Device, load.Next = f.advance()
	f.emit(load)
	load.Buffer.Loaded = true
	return load.Result
}

func (f *function) store(store *ir.Store, u use) ir.Expr {
	b := store.Buffer
	if !u.dropped {
		store.Value = f.atom(store.Value, joinName(b.Name, store.Unit.String()))
	}
	store.Device, store.Next = f.advance()
	f.emit(store)
	b.Stored, b.Halved = true, b.Halved || store.Unit == ir.Half
	return store.Value
}

func (f *function) atomic(a *ir.Atomic, operands []typed.Expr, s *scope) ir.Expr {
	if a.Op == ir.AtomicSwap {
		a.Expected = f.scalar(operands[0], s)
	}
	a.Value = f.scalar(operands[len(operands)-1], s)
	a.Result = f.temporary(a.Buffer.Name+"-old", f.integer, a.Pos)
	a.Device, a.Next = f.advance()
	f.emit(a)
	a.Buffer.Loaded, a.Buffer.Stored, a.Buffer.Atomic = true, true, true
	return a.Result
}
