package eval

import (
	"slices"

	"github.com/codexgen/codexgen/internal/diag"
	"github.com/codexgen/codexgen/internal/ir"
)

// A Kernel is an entry that is ready to run. Goroutines may share one.
type Kernel struct {
	entry    *ir.Entry
	code     []Instr
	frame    []ir.Value // as a thread starts: the constants, and zeros
	uniforms []Slot
	indices  []index
	tables   [][]ir.Value
	watches  []*ir.Watch
	slots    map[*ir.Var]Slot
}

// An index is an input that is not a uniform.
type index struct {
	ir.Input
	slot Slot
}

// Compile prepares an entry of a program that passes [ir.Verify].
func Compile(entry *ir.Entry) *Kernel {
	c := &compiler{Kernel: &Kernel{entry: entry, slots: map[*ir.Var]Slot{}}, routines: map[*ir.Func]*routine{}}
	main := c.routine(entry.Func)
	for i, input := range entry.Inputs {
		if input.Source == ir.Uniform {
			c.uniforms = append(c.uniforms, main.params[i])
		} else {
			c.indices = append(c.indices, index{input, main.params[i]})
		}
	}
	c.enter(main, entry.Pos)
	c.emit(Instr{Kind: Halt})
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
	routines map[*ir.Func]*routine
	queue    []*routine // called, and not yet compiled
	builtin  bool       // the function being compiled is
}

// A routine is a function's place in the code and in the frame.
type routine struct {
	fn              *ir.Func
	params, results []Slot
	link            Slot // holds the instruction to go back to
	start           int32
	calls           []int32
}

// A region is where the exits of a block lead.
type region struct {
	results []Slot
	exit    Instr   // what a yield ends with
	yields  []int32 // where it does
	loop    *ir.Loop
	top     int32 // of the loop
}

func (c *compiler) here() int32 { return int32(len(c.code)) }

func (c *compiler) emit(in Instr) int32 {
	in.Builtin = c.builtin
	c.code = append(c.code, in)
	return c.here() - 1
}

func (c *compiler) patch(to int32, jumps ...int32) {
	for _, at := range jumps {
		c.code[at].To = to
	}
}

func (c *compiler) newSlot(initial ir.Value) Slot {
	c.frame = append(c.frame, initial)
	return Slot(len(c.frame) - 1)
}

// define gives a slot to each variable but the device.
func (c *compiler) define(vars ...*ir.Var) []Slot {
	var slots []Slot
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
	r.start, c.builtin = c.here(), r.fn.Builtin
	c.block(r.fn.Body, &region{results: r.results, exit: Instr{Kind: Leave, A: r.link}})
}

func (c *compiler) enter(r *routine, pos diag.Pos) {
	r.calls = append(r.calls, c.emit(Instr{Kind: Call, Dst: r.link, Pos: pos}))
}

// call computes every argument before it passes any, since one may call f too.
func (c *compiler) call(results []Slot, f *ir.Func, args []ir.Expr, pos diag.Pos) {
	r := c.routine(f)
	c.move(r.params, c.values(ir.Data(args)))
	c.enter(r, pos)
	c.move(results, r.results)
}

func (c *compiler) move(to, from []Slot) {
	for i, dst := range to {
		c.emit(Instr{Kind: Move, Dst: dst, A: from[i]})
	}
}

func (c *compiler) nest(n *ir.Nest) {
	r := &region{results: c.define(n.Results...), exit: Instr{Kind: Jump}}
	c.block(n.Body, r)
	c.patch(c.here(), r.yields...)
}

func (c *compiler) block(b *ir.Block, r *region) {
	for _, s := range b.Stmts {
		c.stmt(s)
	}
	switch e := b.Exit.(type) {
	case *ir.Yield:
		c.computeAll(r.results, e.Values)
		r.yields = append(r.yields, c.emit(r.exit))
	case *ir.If:
		branch := c.emit(Instr{Kind: JumpUnless, Cond: c.value(e.Cond)})
		c.block(e.Then, r)
		c.patch(c.here(), branch)
		c.block(e.Else, r)
	case *ir.Loop:
		c.computeAll(c.define(e.Vars...), e.Init)
		r.loop, r.top = e, c.here()
		c.block(e.Body, r)
	case *ir.Again:
		c.again(e, r)
	default:
		panic(diag.Unhandled(e))
	}
}

// again goes by way of spare slots, since each new value may read any old one.
func (c *compiler) again(a *ir.Again, r *region) {
	var changed, spare []Slot
	for i, v := range r.loop.Vars {
		if v.Type != ir.Device && a.Values[i] != v {
			next := c.newSlot(0)
			c.compute(next, a.Values[i])
			changed, spare = append(changed, c.slots[v]), append(spare, next)
		}
	}
	c.move(changed, spare)
	c.emit(Instr{Kind: Again, To: r.top, Pos: r.loop.Pos})
}

func (c *compiler) stmt(s ir.Stmt) {
	switch s := s.(type) {
	case *ir.Let:
		c.slots[s.Var] = c.value(s.Value)
		if s.Watch != nil {
			c.emit(Instr{Kind: Watch, To: int32(len(c.watches)), Pos: s.Watch.Pos})
			c.watches = append(c.watches, s.Watch)
		}
	case *ir.Call:
		c.call(c.define(s.Results...), s.Func, s.Args, s.Pos)
	case *ir.Nest:
		c.nest(s)
	case *ir.Load:
		c.emit(Instr{Kind: Load, Unit: s.Unit, Dst: c.define(s.Result)[0], To: c.buffer(s.Buffer), A: c.value(s.Index), Pos: s.Pos})
	case *ir.Store:
		c.emit(Instr{Kind: Store, Unit: s.Unit, To: c.buffer(s.Buffer), A: c.value(s.Index), B: c.value(s.Value), Pos: s.Pos})
	case *ir.Atomic:
		operands := c.values(ir.Operands(s))
		c.emit(Instr{
			Kind: Atomic, Atomic: s.Op, Unit: s.Unit, Dst: c.define(s.Result)[0], To: c.buffer(s.Buffer),
			A: operands[0], Cond: operands[1], B: operands[len(operands)-1], Pos: s.Pos,
		})
	case *ir.Barrier:
		c.emit(Instr{Kind: Barrier, Pos: s.Pos})
	default:
		panic(diag.Unhandled(s))
	}
}

// buffer returns b's number in a [Memory].
func (c *compiler) buffer(b *ir.Buffer) int32 {
	if b == c.entry.Shared {
		return int32(len(c.entry.Buffers))
	}
	return int32(slices.Index(c.entry.Buffers, b))
}

// value returns a slot that holds e.
func (c *compiler) value(e ir.Expr) Slot {
	switch e := e.(type) {
	case ir.Literal:
		return c.newSlot(e.Value)
	case *ir.Const:
		return c.newSlot(e.Value)
	case *ir.Var:
		return c.slots[e]
	default:
		dst := c.newSlot(0)
		c.compute(dst, e)
		return dst
	}
}

func (c *compiler) values(exprs []ir.Expr) []Slot {
	slots := make([]Slot, len(exprs))
	for i, e := range exprs {
		slots[i] = c.value(e)
	}
	return slots
}

// compute puts e in dst, which e does not read.
func (c *compiler) compute(dst Slot, e ir.Expr) {
	switch e := e.(type) {
	case *ir.Apply:
		c.apply(dst, e)
	case *ir.Invoke:
		c.call([]Slot{dst}, e.Func, e.Args, e.Pos)
	case *ir.Lookup:
		i := c.value(e.Index)
		c.emit(Instr{Kind: Lookup, Dst: dst, To: int32(len(c.tables)), A: i, Pos: e.Pos})
		c.tables = append(c.tables, e.Table.Values)
	case ir.Literal, *ir.Const, *ir.Var:
		c.emit(Instr{Kind: Move, Dst: dst, A: c.value(e)})
	case *ir.Make, *ir.Member:
		panic(ir.OnlyRegrouped)
	default:
		panic(diag.Unhandled(e))
	}
}

func (c *compiler) computeAll(dsts []Slot, values []ir.Expr) {
	for i, e := range ir.Data(values) {
		c.compute(dsts[i], e)
	}
}

func (c *compiler) apply(dst Slot, a *ir.Apply) {
	if a.Type == ir.Bool && (a.Op == ir.And || a.Op == ir.Or) {
		c.shortCircuit(dst, a)
		return
	}
	args := c.values(a.Args)
	if a.Op == ir.Select {
		c.emit(Instr{Kind: Choose, Dst: dst, Cond: args[0], A: args[1], B: args[2], Pos: a.Pos})
		return
	}
	operand := a.Args[0].ResultType()
	c.emit(Instr{
		Kind: Apply, Op: a.Op, Operand: operand, Result: a.Type, meaning: a.Op.Meaning(operand, a.Type),
		Dst: dst, A: args[0], B: args[len(args)-1], Pos: a.Pos, plain: isPlain(a),
	})
}

// isPlain reports whether a neither has a divisor that may be zero nor makes an Integer from a Real.
func isPlain(a *ir.Apply) bool {
	if a.Op != ir.Div && a.Op != ir.Rem {
		return !a.Type.IsInt() || !a.Args[0].ResultType().IsReal()
	}
	switch divisor := a.Args[1].(type) {
	case ir.Literal:
		return !divisor.Value.IsZero(a.Type)
	case *ir.Const:
		return !divisor.Value.IsZero(a.Type)
	default:
		return false
	}
}

func (c *compiler) shortCircuit(dst Slot, a *ir.Apply) {
	c.compute(dst, a.Args[0])
	skip := c.emit(Instr{Kind: JumpUnless, Cond: dst})
	if a.Op == ir.Or {
		onFalse := skip
		skip = c.emit(Instr{Kind: Jump})
		c.patch(c.here(), onFalse)
	}
	c.compute(dst, a.Args[1])
	c.patch(c.here(), skip)
}
