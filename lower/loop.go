package lower

import (
	"slices"

	"github.com/codexgen/codexgen/internal/diag"
	"github.com/codexgen/codexgen/internal/ir"
	"github.com/codexgen/codexgen/internal/typed"
)

// A loop is a function's tail calls.
//
// It has a state for each definition and shape of arguments that they lead to, so mutual recursion
// and a call that exchanges two buffers are the same thing. Nearly always there is one state.
type loop struct {
	states []*state
	slots  []*ir.Var // the parameters of all the states, which share those of one name and type
	jumps  []jump
}

type state struct {
	signature
	scope  *scope
	params []*ir.Var
	body   *ir.Block
}

// A jump is a tail call. Its Again is filled in once it is known which slots change.
type jump struct {
	again  *ir.Again
	to     int // a state
	values map[*ir.Var]ir.Expr
	device *ir.Var
}

// lowerStates lowers the body of c's callee, and of each state that it leads to.
func (f *function) lowerStates(c call, r *region) {
	for i := f.state(c, r.loop); i < len(r.loop.states); i++ {
		st := r.loop.states[i]
		st.body = f.inBlock(func() {
			f.watchEnter(st.scope)
			f.finish(st.def.Body, st.scope, r)
		})
	}
}

// state returns the number of the state for calls like c, which it adds if it is new.
func (f *function) state(c call, l *loop) int {
	sig := f.signature(c)
	if i := slices.IndexFunc(l.states, func(st *state) bool { return st.signature == sig }); i >= 0 {
		return i
	}
	if len(l.states) == maxStates {
		panic(diag.Errorf(c.pos, "the tail calls of %s lead to more than %d different functions", f.def.Name, maxStates).
			Suggest("pass a function on as it is, without wrapping it in another at each turn"))
	}
	if n := len(f.flatten(c.args...)); n > maxParams {
		panic(diag.Errorf(c.pos, "the arguments of %s come to %d numbers, and a function can take %d", c.def.Name, n, maxParams).
			Suggest("pass smaller records, or keep the numbers in a buffer"))
	}
	st := &state{signature: sig, scope: newScope(c.instance)}
	for i, param := range c.def.Params {
		old := len(l.slots) - len(st.params)
		st.scope.locals[param] = f.mapScalars(c.args[i], param.Name, func(name string, s scalar) scalar {
			s.expr = l.claim(st, &ir.Var{Name: name, Type: s.expr.ResultType(), Pos: param.Pos})
			return s
		})
		if len(l.slots)-len(st.params) == old { // It has taken no slot of an earlier state.
			f.noteWholes(st.scope.locals[param], param.Name)
		}
	}
	l.states = append(l.states, st)
	return len(l.states) - 1
}

// claim gives st a parameter like want: one that only earlier states have, or else want itself.
func (l *loop) claim(st *state, want *ir.Var) *ir.Var {
	i := slices.IndexFunc(l.slots, func(slot *ir.Var) bool {
		return slot.Name == want.Name && slot.Type == want.Type && !slices.Contains(st.params, slot)
	})
	if i < 0 {
		i, l.slots = len(l.slots), append(l.slots, want)
	}
	st.params = append(st.params, l.slots[i])
	return l.slots[i]
}

func (f *function) jump(c call, l *loop) {
	j := jump{again: &ir.Again{Pos: c.pos}, to: f.state(c, l), values: map[*ir.Var]ir.Expr{}, device: f.device}
	for i, arg := range f.flatten(c.args...) {
		j.values[l.states[j.to].params[i]] = arg
	}
	f.block.Exit, l.jumps = j.again, append(l.jumps, j)
}

// endsInJump reports whether some path through e, as the last thing in r, ends in a tail call.
func (f *function) endsInJump(e typed.Expr, r *region) bool {
	f.spend(1)
	switch e := e.(type) {
	case *typed.Let:
		return f.endsInJump(e.Body, r)
	case *typed.If:
		return f.endsInJump(e.Then, r) || f.endsInJump(e.Else, r)
	case *typed.Op:
		return (e.Prim == typed.And || e.Prim == typed.Or) && f.endsInJump(e.Args[1], r)
	case *typed.Call:
		ref, ok := e.Fn.(*typed.Ref)
		return ok && r.loop != nil && f.sameCycle(ref.Def, f.def)
	default:
		return false
	}
}

// closeLoop gives the function its body: the first state's, or a Loop over all of them.
func (f *function) closeLoop(l *loop) {
	tag := &ir.Var{Name: "state", Type: f.integer, Pos: f.def.Pos}
	body := l.states[len(l.states)-1].body
	for i, st := range slices.Backward(l.states[:len(l.states)-1]) {
		cond := apply(ir.Eq, ir.Bool, st.def.Pos, tag, f.intLiteral(i))
		body = &ir.Block{Exit: &ir.If{Cond: cond, Then: st.body, Else: body, Pos: st.def.Pos}}
	}
	f.fn.Body = body
	if f.barriers[f.fn] {
		f.reconverge(body)
	}
	if len(l.jumps) == 0 {
		return
	}
	for _, j := range l.jumps {
		j.values[f.device], j.values[tag] = j.device, f.intLiteral(j.to)
	}
	turn := &ir.Loop{Body: body, Pos: f.def.Pos}
	if f.effects {
		f.carry(f.device, turn, l)
	}
	if len(l.states) > 1 {
		f.carry(tag, turn, l)
	}
	for _, slot := range l.slots {
		if slices.ContainsFunc(l.jumps, func(j jump) bool { return j.next(slot) != slot }) {
			f.carry(slot, turn, l)
		}
	}
	f.fn.Body = &ir.Block{Exit: turn}
}

// next returns what slot holds after the jump.
func (j jump) next(slot *ir.Var) ir.Expr {
	if e, set := j.values[slot]; set {
		return e
	}
	return slot
}

// carry makes slot a variable of the loop. If it was a parameter, a namesake takes its place.
func (f *function) carry(slot *ir.Var, turn *ir.Loop, l *loop) {
	var initial ir.Expr = ir.Literal{Type: slot.Type}
	if i := slices.Index(f.fn.Params, slot); i >= 0 {
		f.fn.Params[i] = new(*slot)
		initial = f.fn.Params[i]
	}
	turn.Vars, turn.Init = append(turn.Vars, slot), append(turn.Init, initial)
	for _, j := range l.jumps {
		j.again.Values = append(j.again.Values, j.next(slot))
	}
}
