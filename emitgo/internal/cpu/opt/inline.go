package opt

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/codexgen/codexgen/emitgo/internal/cpu/graph"
	"github.com/codexgen/codexgen/internal/ir"
)

const (
	// MaxInlined is how many operations an entry may come to when inlined.
	MaxInlined = 40_000

	maxSteps = 4 * MaxInlined // of inlining, most of which make no node
	maxGuard = 1000           // conditions on one path, which each branch copies
)

// An inliner runs an entry on nodes in place of values, taking both arms of each if.
type inliner struct {
	Kernel
	entry   *ir.Entry
	vars    map[*ir.Var]*graph.Node // One map serves, since no function is recursive.
	buffers map[any]*graph.Buffer   // by *ir.Buffer or *ir.Table
	guard   []graph.Cond            // what holds on the path taken to here
	depth   int                     // of the innermost loop
	wrote   bool                    // this path has had an effect in this turn of that loop
	steps   int
	err     error
}

func inline(entry *ir.Entry) (Kernel, error) {
	in := &inliner{
		Kernel:  Kernel{Graph: new(graph.Graph)},
		entry:   entry,
		vars:    map[*ir.Var]*graph.Node{},
		buffers: map[any]*graph.Buffer{entry.Shared: {Shared: true}},
		depth:   graph.ColumnDepth,
	}
	for i, b := range entry.Buffers {
		in.buffers[b] = &graph.Buffer{Index: i}
	}
	in.Device = in.Start()
	inputs, runs := in.inputs()
	in.branch(runs, func() { in.call(entry.Func, inputs) }, func() {})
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
	in.bind(f.Params, args)
	return in.region(f.Body, types)
}

func (in *inliner) bind(vars []*ir.Var, values []*graph.Node) {
	for i, v := range ir.Data(vars) {
		in.vars[v] = values[i]
	}
}

func (in *inliner) stmt(stmt ir.Stmt) {
	switch s := stmt.(type) {
	case *ir.Let:
		in.vars[s.Var] = in.expr(s.Value)
	case *ir.Call:
		in.bind(s.Results, in.call(s.Func, in.exprs(s.Args)))
	case *ir.Nest:
		var types []ir.Type
		for _, v := range ir.Data(s.Results) {
			types = append(types, v.Type)
		}
		in.bind(s.Results, in.region(s.Body, types))
	case *ir.Load:
		in.vars[s.Result] = in.load(s.Buffer, in.expr(s.Index))
	case *ir.Store:
		in.Device, in.wrote = in.Store(in.buffers[s.Buffer], in.expr(s.Index), in.expr(s.Value), in.Device, in.guard), true
	case *ir.Barrier:
		in.Device, in.wrote = in.Barrier(in.Device), true
	}
}

// load treats a buffer that nothing stores to as a pure function of the index.
func (in *inliner) load(b *ir.Buffer, index *graph.Node) *graph.Node {
	if !b.Stored && b != in.entry.Shared {
		return in.Load(in.buffers[b], index, nil)
	}
	in.Device = in.Load(in.buffers[b], index, in.Device)
	return in.Device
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
	if !in.step(t) {
		return in.zero(t)
	}
	switch e := expr.(type) {
	case ir.Literal:
		return in.Const(t, e.Value)
	case *ir.Const:
		return in.Const(t, e.Value)
	case *ir.Invoke:
		return in.call(e.Func, in.exprs(e.Args))[0]
	case *ir.Lookup:
		return in.lookup(e.Table, in.expr(e.Index))
	case *ir.Apply:
		return in.apply(e)
	}
	return in.vars[expr.(*ir.Var)]
}

// step counts a piece of work of type t, and reports whether to go on with it.
func (in *inliner) step(t ir.Type) bool {
	in.steps++
	switch {
	case in.err != nil:
	case t == ir.I64 || t == ir.F64:
		in.err = ErrWide
	case in.steps > maxSteps || in.Len() > MaxInlined:
		in.err = tooLarge(MaxInlined, "operations")
	case len(in.guard) > maxGuard:
		in.err = tooLarge(maxGuard, "nested conditions")
	}
	return in.err == nil
}

func tooLarge(limit int, of string) error {
	return fmt.Errorf("%w (over %d %s)", ErrTooLarge, limit, of)
}

func (in *inliner) zero(t ir.Type) *graph.Node { return in.Const(t, 0) }

func (in *inliner) apply(e *ir.Apply) *graph.Node {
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
	return in.Apply(e.Op, args...)
}

func (in *inliner) lookup(table *ir.Table, index *graph.Node) *graph.Node {
	if i, known := index.Int(); known && 0 <= i && i < int64(len(table.Values)) {
		return in.Const(table.Elem, table.Values[i])
	}
	if !slices.Contains(in.Tables, table) {
		in.buffers[table] = &graph.Buffer{Index: len(in.entry.Buffers) + len(in.Tables)}
		in.Tables = append(in.Tables, table)
	}
	word := in.Load(in.buffers[table], index, nil)
	switch table.Elem {
	case ir.F32:
		return in.Apply(ir.FromBits, word)
	case ir.Bool:
		return in.Apply(ir.Ne, word, in.Int(0))
	}
	return word
}
