package opt

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/codexgen/codexgen/emitgo/internal/cpu/graph"
	"github.com/codexgen/codexgen/internal/diag"
	"github.com/codexgen/codexgen/internal/ir"
)

const (
	// MaxInlined is how many operations an entry may come to when inlined.
	MaxInlined = 40_000

	maxSteps = 4 * MaxInlined // of inlining, most of which make no node
	maxGuard = 1000           // conditions on one path, which each branch copies
)

// An inliner runs an entry on nodes in place of values, taking both arms of each if.
// The kernel's Device is that of a thread until it has ended.
type inliner struct {
	Kernel
	vars    map[*ir.Var]*graph.Node // One map serves, since no function is recursive.
	buffers map[any]*graph.Buffer   // by *ir.Buffer or *ir.Table
	guard   []graph.Cond            // what holds on the path taken to here
	depth   int                     // of the thread's innermost loop
	within  graph.Deps              // the loops of the source around here
	wrote   bool                    // this path has had an effect in this turn of the innermost
	steps   int
	err     error

	origins
	phase
	barriers   barriers
	planeDepth int         // of the workgroup's innermost loop
	seat       *graph.Node // the thread's number in its workgroup
	anySweep   *graph.Node // the device at which private buffers are read
	slots      int
	guesses    map[*ir.Loop][]bool
}

func inline(entry *ir.Entry, watcher *Watcher) (Kernel, error) {
	in := &inliner{
		vars:       map[*ir.Var]*graph.Node{},
		buffers:    map[any]*graph.Buffer{},
		origins:    origins{namesakes: map[string]int{}, definitions: map[*ir.Func]string{}},
		barriers:   barriers{},
		guesses:    map[*ir.Loop][]bool{},
		planeDepth: graph.PlaneDepth,
	}
	in.Kernel = Kernel{Graph: graph.New(max(in.barriers.inBlock(entry.Func.Body), 0)), Entry: entry, watcher: watcher}
	if in.depth = in.Inner; in.depth > graph.MaxDepth {
		return in.Kernel, errTooDeep
	}
	if watcher != nil {
		in.Fired = watcher.Fired
	}
	in.Root = in.newOrigin(entry.Name, entry.Pos, in.definition(entry.Func))
	in.At = in.Root
	for i, b := range entry.Buffers {
		in.buffers[b] = &graph.Buffer{Index: i, Name: b.Name, Atomic: b.Atomic}
	}
	if entry.Shared != nil {
		in.buffers[entry.Shared] = &graph.Buffer{Index: len(in.buffers), Owner: graph.Workgroup, Name: "shared"}
	}
	in.anySweep = in.ThreadStart()
	in.open(in.PlaneStart())
	inputs, runs := in.inputs()
	if in.name(entry.Func.Params, inputs, 0); runs.Kind == graph.Const {
		in.call(entry.Func, inputs)
	} else {
		in.branch(runs, func() { in.call(entry.Func, inputs) }, func() {})
	}
	if in.err == nil {
		in.Device = in.Sweep(in.plane, in.start, in.Device, nil, nil)
	}
	in.At = nil
	return in.Kernel, in.err
}

// branch follows both arms of an if and joins their effects. An arm leaves the
// device nil if its effects are of no interest.
func (in *inliner) branch(cond *graph.Node, then, otherwise func()) {
	guard, device, wrote := in.guard, in.Device, in.wrote
	in.guard = graph.Assume(guard, cond, true)
	then()
	thenDevice, thenWrote := in.Device, in.wrote
	in.guard, in.Device, in.wrote = graph.Assume(guard, cond, false), device, wrote
	otherwise()
	in.guard, in.wrote = guard, in.wrote || thenWrote
	if thenDevice == nil || in.Device == nil {
		in.Device = cmp.Or(thenDevice, in.Device)
	} else {
		in.Device = in.Join(cond, thenDevice, in.Device)
	}
}

func (in *inliner) call(f *ir.Func, args []*graph.Node) []*graph.Node {
	var types []ir.Type
	for _, result := range f.Results {
		if result.Type != ir.Device {
			types = append(types, result.Type)
		}
	}
	defer in.descend(f)()
	in.bind(f.Params, args)
	return in.region(f.Body, types)
}

func (in *inliner) bind(vars []*ir.Var, values []*graph.Node) {
	for i, v := range ir.Data(vars) {
		in.define(v, values[i])
	}
}

func (in *inliner) define(v *ir.Var, value *graph.Node) {
	if in.vars[v] = value; in.Entry.Barrier {
		in.defined = append(in.defined, v)
	}
}

func (in *inliner) stmt(stmt ir.Stmt) {
	if _, pure := stmt.(*ir.Let); !pure {
		in.meet()
	}
	switch s := stmt.(type) {
	case *ir.Let:
		in.let(s.Var, func() *graph.Node { return in.expr(s.Value) })
	case *ir.Call:
		in.results(s.Results, func() []*graph.Node { return in.call(s.Func, in.exprs(s.Args)) })
	case *ir.Nest:
		var types []ir.Type
		for _, v := range ir.Data(s.Results) {
			types = append(types, v.Type)
		}
		in.results(s.Results, func() []*graph.Node { return in.region(s.Body, types) })
	case *ir.Load:
		in.let(s.Result, func() *graph.Node { return in.as(s.Result.Type, in.load(s.Buffer, s.Unit, in.index(s.Index))) })
	case *ir.Atomic:
		in.let(s.Result, func() *graph.Node { return in.atomic(s) })
	case *ir.Store:
		store := in.Store
		if s.Unit == ir.Half {
			store = in.StoreHalf
		}
		in.Device, in.wrote = store(in.buffers[s.Buffer], in.index(s.Index), in.stored(s.Unit, s.Value), in.Device, in.guard), true
	case *ir.Barrier:
		in.ending, in.wrote = true, true
	default:
		panic(diag.Unhandled(s))
	}
}

// index returns an index, which has 32 bits in every kernel.
func (in *inliner) index(e ir.Expr) *graph.Node { return in.Clamp(in.expr(e)) }

// stored returns as much of a value as it takes to fill a unit.
func (in *inliner) stored(unit ir.Unit, value ir.Expr) *graph.Node {
	if unit == ir.Double {
		return in.expr(value)
	}
	return in.Low(in.expr(value))
}

// as returns an integer in a type that is at least as wide.
func (in *inliner) as(t ir.Type, n *graph.Node) *graph.Node {
	if t == ir.I64 {
		return in.Widen(n)
	}
	return n
}

// load treats a buffer that nothing stores to as a pure function of the index.
func (in *inliner) load(b *ir.Buffer, unit ir.Unit, index *graph.Node) *graph.Node {
	if !b.Stored && b != in.Entry.Shared {
		return in.LoadUnit(unit, in.buffers[b], index, nil)
	}
	word := in.LoadUnit(unit, in.buffers[b], index, in.Device)
	in.Device, in.wrote = in.Wait(word, in.Device), in.wrote || b.Atomic // Made again, it might find another word.
	return word
}

func (in *inliner) exprs(exprs []ir.Expr) []*graph.Node {
	exprs = ir.Data(exprs)
	nodes := make([]*graph.Node, len(exprs))
	for i, e := range exprs {
		nodes[i] = in.expr(e)
	}
	return nodes
}

func (in *inliner) expr(expr ir.Expr) *graph.Node {
	t := expr.ResultType()
	if !in.step() {
		return in.zero(t)
	}
	switch e := expr.(type) {
	case ir.Literal:
		return in.Const(t, e.Value)
	case *ir.Const:
		return in.Const(t, e.Value)
	case *ir.Invoke:
		return in.invoke(e)
	case *ir.Lookup:
		return in.lookup(e.Table, in.index(e.Index))
	case *ir.Apply:
		return in.operate(e)
	case *ir.Var:
		return diag.Row(in.vars, e)
	case *ir.Make, *ir.Member:
		panic(ir.OnlyRegrouped)
	default:
		panic(diag.Unhandled(e))
	}
}

// invoke inlines a pure function. That has no effect, so it cannot end the phase in the middle of an expression.
func (in *inliner) invoke(e *ir.Invoke) *graph.Node {
	ending, defined := in.ending, len(in.defined)
	in.ending = false
	args := in.exprs(e.Args)
	result := in.converted(e.Func, args, in.call(e.Func, args)[0])
	in.ending, in.defined = ending, in.defined[:defined]
	return result
}

// step counts a piece of work, and reports whether to go on with it.
func (in *inliner) step() bool {
	in.steps++
	switch {
	case in.err != nil:
	case in.steps > maxSteps || in.Len() > MaxInlined:
		in.err = tooLarge(MaxInlined, "operations")
	case len(in.guard) > maxGuard:
		in.err = tooLarge(maxGuard, "nested conditions")
	}
	return in.err == nil
}

// The planes, rows and columns take three depths.
var errTooDeep = tooLarge(graph.MaxDepth-3, "nested loops")

func tooLarge(limit int, of string) error {
	return fmt.Errorf("%w (over %d %s)", ErrTooLarge, limit, of)
}

func (in *inliner) zero(t ir.Type) *graph.Node { return in.Const(t, 0) }

func (in *inliner) operate(e *ir.Apply) *graph.Node {
	var space [3]*graph.Node
	args, guard := space[:len(e.Args)], in.guard
	for i, arg := range e.Args {
		args[i] = in.expr(arg)
		if e.Type == ir.Bool && (e.Op == ir.And || e.Op == ir.Or) {
			in.guard = graph.Assume(guard, args[0], e.Op == ir.And)
		}
	}
	in.guard = guard
	switch {
	case in.err != nil:
		return in.zero(e.Type)
	case e.Op == ir.Convert && args[0].Type == e.Type:
		return args[0]
	}
	return in.ApplyAs(e.Op, e.Type, args...)
}

func (in *inliner) lookup(table *ir.Table, index *graph.Node) *graph.Node {
	if i, known := index.Int(); known && 0 <= i && i < int64(len(table.Values)) {
		return in.Const(table.Elem, table.Values[i])
	}
	if !slices.Contains(in.Tables, table) {
		in.buffers[table] = &graph.Buffer{Index: len(in.buffers), Name: table.Name}
		in.Tables = append(in.Tables, table)
	}
	return in.read(table.Elem, in.buffers[table], index, nil)
}

// read returns an element of a table or of a private buffer, which holds values of type t.
func (in *inliner) read(t ir.Type, b *graph.Buffer, index, device *graph.Node) *graph.Node {
	switch bits := in.LoadAs(t.Bits(), b, index, device); {
	case t.IsReal():
		return in.Apply(ir.FromBits, bits)
	case t == ir.Bool:
		return in.Apply(ir.Ne, bits, in.Int(0))
	default:
		return bits
	}
}
