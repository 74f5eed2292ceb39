package eval

import (
	"slices"

	"github.com/codexgen/codexgen/internal/diag"
	"github.com/codexgen/codexgen/internal/ir"
)

// A Kernel is an entry that is ready to run. Goroutines may share one.
type Kernel struct {
	entry    *ir.Entry
	code     []instr
	frame    []ir.Value // as a thread starts: the constants, and zeros
	uniforms []slot
	indices  []index
	tables   [][]ir.Value
}

// An index is an input that is not a uniform.
type index struct {
	ir.Input
	slot slot
}

// Compile prepares an entry of a program that passes [ir.Verify].
func Compile(entry *ir.Entry) *Kernel {
	c := &compiler{Kernel: &Kernel{entry: entry}, slots: map[*ir.Var]slot{}, routines: map[*ir.Func]*routine{}}
	main := c.routine(entry.Func)
	for i, input := range entry.Inputs {
		if input.Source == ir.Uniform {
			c.uniforms = append(c.uniforms, main.params[i])
		} else {
			c.indices = append(c.indices, index{input, main.params[i]})
		}
	}
	c.enter(main, entry.Pos)
	c.emit(instr{kind: halt})
	for len(c.queue) > 0 {
		r := c.queue[0]
		c.queue = c.queue[1:]
		c.function(r)
	}
	for _, r := range c.routines {
		c.patch(r.start, r.calls...)
	}
	return c.Kernel
}

type compiler struct {
	*Kernel
	slots    map[*ir.Var]slot
	routines map[*ir.Func]*routine
	queue    []*routine // called, and not yet compiled
}

// A routine is a function's place in the code and in the frame.
type routine struct {
	fn              *ir.Func
	params, results []slot
	link            slot // holds the instruction to go back to
	start           int32
	calls           []int32
}

// A region is where the exits of a block lead.
type region struct {
	results []slot
	yields  []int32 // the jumps to its end
	loop    *ir.Loop
	top     int32 // of the loop
}

func (c *compiler) here() int32 { return int32(len(c.code)) }

func (c *compiler) emit(in instr) int32 {
	c.code = append(c.code, in)
	return c.here() - 1
}

func (c *compiler) patch(to int32, jumps ...int32) {
	for _, at := range jumps {
		c.code[at].to = to
	}
}

func (c *compiler) newSlot(initial ir.Value) slot {
	c.frame = append(c.frame, initial)
	return slot(len(c.frame) - 1)
}

// define gives a slot to each variable but the device.
func (c *compiler) define(vars ...*ir.Var) []slot {
	var slots []slot
	for _, v := range ir.Data(vars) {
		c.slots[v] = c.newSlot(0)
		slots = append(slots, c.slots[v])
	}
	return slots
}

func (c *compiler) routine(f *ir.Func) *routine {
	if r, ok := c.routines[f]; ok {
		return r
	}
	r := &routine{fn: f, params: c.define(f.Params...), link: c.newSlot(0)}
	for _, result := range f.Results {
		if result.Type != ir.Device {
			r.results = append(r.results, c.newSlot(0))
		}
	}
	c.routines[f] = r
	c.queue = append(c.queue, r)
	return r
}

func (c *compiler) function(r *routine) {
	r.start = c.here()
	c.region(r.fn.Body, r.results)
	c.emit(instr{kind: leave, a: r.link})
}

func (c *compiler) enter(r *routine, pos diag.Pos) {
	r.calls = append(r.calls, c.emit(instr{kind: call, dst: r.link, pos: pos}))
}

// call computes every argument before it passes any, since one may call f too.
func (c *compiler) call(results []slot, f *ir.Func, args []ir.Expr, pos diag.Pos) {
	r := c.routine(f)
	c.move(r.params, c.values(ir.Data(args)))
	c.enter(r, pos)
	c.move(results, r.results)
}

func (c *compiler) move(to, from []slot) {
	for i, dst := range to {
		c.emit(instr{kind: move, dst: dst, a: from[i]})
	}
}

func (c *compiler) region(first *ir.Block, results []slot) {
	r := &region{results: results}
	c.block(first, r)
	c.patch(c.here(), r.yields...)
}

func (c *compiler) block(b *ir.Block, r *region) {
	for _, s := range b.Stmts {
		c.stmt(s)
	}
	switch e := b.Exit.(type) {
	case *ir.Yield:
		c.computeAll(r.results, e.Values)
		r.yields = append(r.yields, c.emit(instr{kind: jump}))
	case *ir.If:
		branch := c.emit(instr{kind: jumpUnless, cond: c.value(e.Cond)})
		c.block(e.Then, r)
		c.patch(c.here(), branch)
		c.block(e.Else, r)
	case *ir.Loop:
		c.computeAll(c.define(e.Vars...), e.Init)
		r.loop, r.top = e, c.here()
		c.block(e.Body, r)
	case *ir.Again:
		c.again(e, r)
	}
}

// again goes by way of spare slots, since each new value may read any old one.
func (c *compiler) again(a *ir.Again, r *region) {
	var changed, spare []slot
	for i, v := range r.loop.Vars {
		if v.Type != ir.Device && a.Values[i] != v {
			next := c.newSlot(0)
			c.compute(next, a.Values[i])
			changed, spare = append(changed, c.slots[v]), append(spare, next)
		}
	}
	c.move(changed, spare)
	c.emit(instr{kind: again, to: r.top, pos: r.loop.Pos})
}

func (c *compiler) stmt(s ir.Stmt) {
	switch s := s.(type) {
	case *ir.Let:
		c.slots[s.Var] = c.value(s.Value)
	case *ir.Call:
		c.call(c.define(s.Results...), s.Func, s.Args, s.Pos)
	case *ir.Nest:
		c.region(s.Body, c.define(s.Results...))
	case *ir.Load:
		c.emit(instr{kind: load, dst: c.define(s.Result)[0], to: c.buffer(s.Buffer), a: c.value(s.Index), pos: s.Pos})
	case *ir.Store:
		c.emit(instr{kind: store, to: c.buffer(s.Buffer), a: c.value(s.Index), b: c.value(s.Value), pos: s.Pos})
	case *ir.Barrier:
		c.emit(instr{kind: barrier, pos: s.Pos})
	}
}

// buffer returns b's place in a worker's memory.
func (c *compiler) buffer(b *ir.Buffer) int32 {
	if b == c.entry.Shared {
		return int32(len(c.entry.Buffers))
	}
	return int32(slices.Index(c.entry.Buffers, b))
}

// value returns a slot that holds e.
func (c *compiler) value(e ir.Expr) slot {
	switch e := e.(type) {
	case ir.Literal:
		return c.newSlot(e.Value)
	case *ir.Const:
		return c.newSlot(e.Value)
	case *ir.Var:
		return c.slots[e]
	}
	dst := c.newSlot(0)
	c.compute(dst, e)
	return dst
}

func (c *compiler) values(exprs []ir.Expr) []slot {
	slots := make([]slot, len(exprs))
	for i, e := range exprs {
		slots[i] = c.value(e)
	}
	return slots
}

// compute puts e in dst, which e does not read.
func (c *compiler) compute(dst slot, e ir.Expr) {
	switch e := e.(type) {
	case *ir.Apply:
		c.apply(dst, e)
	case *ir.Invoke:
		c.call([]slot{dst}, e.Func, e.Args, e.Pos)
	case *ir.Lookup:
		i := c.value(e.Index)
		c.emit(instr{kind: lookup, dst: dst, to: int32(len(c.tables)), a: i, pos: e.Pos})
		c.tables = append(c.tables, e.Table.Values)
	default:
		c.emit(instr{kind: move, dst: dst, a: c.value(e)})
	}
}

func (c *compiler) computeAll(dsts []slot, values []ir.Expr) {
	for i, e := range ir.Data(values) {
		c.compute(dsts[i], e)
	}
}

func (c *compiler) apply(dst slot, a *ir.Apply) {
	if a.Type == ir.Bool && (a.Op == ir.And || a.Op == ir.Or) {
		c.shortCircuit(dst, a)
		return
	}
	args := c.values(a.Args)
	if a.Op == ir.Select {
		c.emit(instr{kind: choose, dst: dst, cond: args[0], a: args[1], b: args[2], pos: a.Pos})
		return
	}
	meaning := a.Op.Meaning(a.Args[0].ResultType(), a.Type)
	c.emit(instr{kind: apply, dst: dst, a: args[0], b: args[len(args)-1], meaning: meaning, pos: a.Pos})
}

func (c *compiler) shortCircuit(dst slot, a *ir.Apply) {
	c.compute(dst, a.Args[0])
	skip := c.emit(instr{kind: jumpUnless, cond: dst})
	if a.Op == ir.Or {
		onFalse := skip
		skip = c.emit(instr{kind: jump})
		c.patch(c.here(), onFalse)
	}
	c.compute(dst, a.Args[1])
	c.patch(c.here(), skip)
}
