package lower

import (
	"slices"

	"github.com/codexgen/codexgen/internal/diag"
	"github.com/codexgen/codexgen/internal/ir"
	"github.com/codexgen/codexgen/internal/typed"
)

// selectBudget is how many operations an arm may have if both arms are to be evaluated.
const selectBudget = 4

// A region is the body of a function or of a Nest, while it is being lowered.
// Whether its yields carry the device is settled once all of them are known.
type region struct {
	result  value // shaped like what it gives, or nil if that is dropped
	shaped  bool  // a yield has shown where result has addresses
	yields  []*ir.Yield
	devices []*ir.Var // the device at each yield
	loop    *loop     // nil unless it is a function's body
}

// threadDevice makes the device the first value of every yield.
func (r *region) threadDevice() {
	for i, yield := range r.yields {
		yield.Values = slices.Insert(yield.Values, 0, ir.Expr(r.devices[i]))
	}
}

// arm lowers e as a block of r. The current block and device are left as they were.
func (f *function) arm(e typed.Expr, s *scope, r *region) *ir.Block {
	return f.inBlock(func() { f.finish(e, s, r) })
}

// finish lowers e as the rest of the current block, which is one of r.
func (f *function) finish(e typed.Expr, s *scope, r *region) {
	if v := f.eval(e, s, use{dropped: r.result == nil, tail: r}); f.block.Exit == nil {
		f.yield(f.watchResult(v, e, s, r), s.pos(e), r)
	}
}

func (f *function) inBlock(fill func()) *ir.Block {
	outer, device, inner := f.block, f.device, &ir.Block{}
	f.block = inner
	fill()
	f.block, f.device = outer, device
	return inner
}

func (f *function) yield(v value, pos diag.Pos, r *region) {
	yield := &ir.Yield{Pos: pos}
	if r.result != nil {
		v = f.withOffsets(v)
		yield.Values = f.flatten(v)
		if zeros := f.flatten(r.result); len(yield.Values) != len(zeros) { // Part of v is faulty.
			yield.Values = zeros
		} else {
			f.placeAddresses(v, pos, r)
		}
	}
	f.block.Exit = yield
	r.yields, r.devices = append(r.yields, yield), append(r.devices, f.device)
}

func (f *function) conditional(e *typed.If, s *scope, u use) value {
	cond := f.watchBranch(f.scalar(e.Cond, s), e, s)
	if holds, known := constant(cond); known && f.folding {
		if holds.Bool() {
			return f.eval(e.Then, s, u)
		}
		return f.eval(e.Else, s, u)
	}
	r := u.tail
	if r == nil {
		r = f.choice(e, s, u)
	}
	fork := &ir.If{Cond: cond, Then: f.arm(e.Then, s, r), Else: f.arm(e.Else, s, r), Pos: s.pos(e)}
	if u.tail != nil {
		f.block.Exit = fork
		return nil
	}
	if picks, ok := f.selects(fork, r); ok {
		return f.fill(r.result, picks)
	}
	return f.nest(fork, r)
}

// choice returns the region for an if that gives a value to the code after it.
func (f *function) choice(e *typed.If, s *scope, u use) *region {
	if u.dropped {
		return &region{}
	}
	result := f.zero(s.resolve(e.Type), e.Pos)
	if isStatic(result) {
		f.faults.Errorf(e.Pos, "a function or a list must be known when compiling, but this chooses one as the kernel runs").
			Suggest("move the call or the list-at into each arm")
		return &region{}
	}
	return &region{result: result}
}

// nest runs fork, the whole of r, as a statement.
func (f *function) nest(fork *ir.If, r *region) value {
	v, results := f.temporaries(r.result, f.subject+"-choice", fork.Pos)
	if slices.ContainsFunc(r.devices, func(device *ir.Var) bool { return device != f.device }) {
		r.threadDevice()
		_, next := f.advance()
		results = slices.Insert(results, 0, next)
	}
	if len(results) > 0 {
		f.emit(&ir.Nest{Results: results, Body: &ir.Block{Exit: fork}})
	}
	return v
}

// selects returns a Select for each scalar that fork gives, if its arms are cheap enough.
func (f *function) selects(fork *ir.If, r *region) ([]ir.Expr, bool) {
	then, thenOK := cheapValues(fork.Then)
	otherwise, otherwiseOK := cheapValues(fork.Else)
	if !thenOK || !otherwiseOK || r.result == nil {
		return nil, false
	}
	if len(then) > 1 {
		fork.Cond = f.atom(fork.Cond, f.subject+"-test")
	}
	return pick(fork, then, otherwise), true
}

// cheapValues returns what b yields, if it has no statement or call and keeps within selectBudget.
func cheapValues(b *ir.Block) ([]ir.Expr, bool) {
	if len(b.Stmts) > 0 {
		return nil, false
	}
	switch exit := b.Exit.(type) {
	case *ir.Yield:
		return exit.Values, cost(exit.Values) <= selectBudget
	case *ir.If:
		then, thenOK := cheapValues(exit.Then)
		otherwise, otherwiseOK := cheapValues(exit.Else)
		if thenOK && otherwiseOK {
			picks := pick(exit, then, otherwise)
			return picks, cost(picks) <= selectBudget
		}
	case *ir.Loop, *ir.Again:
	default:
		panic(diag.Unhandled(exit))
	}
	return nil, false
}

func pick(fork *ir.If, then, otherwise []ir.Expr) []ir.Expr {
	picks := slices.Clone(then)
	for i, e := range then {
		if e != otherwise[i] {
			picks[i] = apply(ir.Select, e.ResultType(), fork.Pos, fork.Cond, e, otherwise[i])
		}
	}
	return picks
}

func cost(exprs []ir.Expr) (total int) {
	for _, e := range exprs {
		switch e := e.(type) {
		case ir.Literal, *ir.Var, *ir.Const:
		case *ir.Apply, *ir.Lookup:
			total += 1 + cost(ir.Operands(e))
		case *ir.Invoke:
			total += selectBudget + 1
		case *ir.Make, *ir.Member:
			panic(ir.OnlyRegrouped)
		default:
			panic(diag.Unhandled(e))
		}
	}
	return total
}

// logical lowers & and |, which stay operators unless the right side needs statements or is a tail call.
func (f *function) logical(e *typed.Op, s *scope, u use) value {
	op, decided := ir.And, e.Prim == typed.Or
	if decided {
		op = ir.Or
	}
	if f.folding || u.tail != nil && f.endsInJump(e.Args[1], u.tail) {
		then, otherwise := inOrder[typed.Expr](op, e.Args[1], &typed.BoolLit{Node: e.Node, Value: decided})
		return f.conditional(&typed.If{Node: e.Node, Cond: e.Args[0], Then: then, Else: otherwise}, s, u)
	}
	left, pos := f.scalar(e.Args[0], s), s.pos(e)
	r := &region{result: scalar{expr: boolLiteral(false)}}
	right := f.inBlock(func() { f.yield(scalar{expr: f.scalar(e.Args[1], s)}, pos, r) })
	if len(right.Stmts) == 0 {
		return scalar{expr: apply(op, ir.Bool, pos, left, r.yields[0].Values[0])}
	}
	then, otherwise := inOrder(op, right, f.inBlock(func() { f.yield(scalar{expr: boolLiteral(decided)}, pos, r) }))
	return f.nest(&ir.If{Cond: left, Then: then, Else: otherwise, Pos: pos}, r)
}

// inOrder returns the arms of the if that stands for an And or an Or.
func inOrder[Arm any](op ir.Op, right, shortcut Arm) (then, otherwise Arm) {
	if op == ir.And {
		return right, shortcut
	}
	return shortcut, right
}
