package vector

import (
	"slices"

	"github.com/codexgen/codexgen/emitgo/internal/cpu/graph"
	"github.com/codexgen/codexgen/emitgo/internal/cpu/schedule"
)

// jumpUnless returns a jump that is taken if no lane has cond equal to want.
func (v *vectoriser) jumpUnless(cond value, want bool) Instr {
	if p := cond.parts[0]; cond.uniform() && p.base != 0 {
		if want {
			return instr(JumpIfEqual, p.base, v.number(0))
		}
		return instr(JumpIfUnequal, p.base, v.number(0))
	}
	jump, join := JumpIfNone, OrMask
	if !want {
		jump, join = JumpIfAll, AndMask
	}
	all := cond.parts[0].vec
	for _, p := range cond.parts[1:] {
		all = v.op(join, all, p.vec)
	}
	return instr(jump, all)
}

// An arm is the code for one side of a branch, and what it gives the selects.
type arm struct {
	want   bool
	code   []Instr
	values []value
	skip   *Instr // the jump that goes round it, if it is worth one
	before []Instr
}

func (v *vectoriser) arm(s *schedule.Branch, cond value, want bool) *arm {
	a, stmts, around := &arm{want: want}, s.Else, v.threads
	if v.arms++; want {
		stmts = s.Then
	}
	a.before = v.aside(func() {
		if !cond.uniform() {
			v.taken = v.where(v.taken, cond, want)
		}
		switch {
		case cond.uniform(), worthSkipping(stmts, cond) && around.taken.isEverywhere():
			a.skip = new(v.jumpUnless(cond, want))
		case worthSkipping(stmts, cond):
			a.skip = new(v.jumpUnless(v.taken, true))
		}
		a.code = v.aside(func() {
			v.stmts(stmts)
			for _, n := range s.Arm(want) {
				a.values = append(a.values, v.value(n))
			}
		})
	})
	v.threads = around
	return a
}

// worthSkipping is false of a little arithmetic for rows that are side by side: to ask them all costs as much.
func worthSkipping(stmts []schedule.Stmt, cond value) bool {
	const little = 6
	return len(stmts) > little || len(stmts) > 0 && (!cond.byRow || slices.ContainsFunc(stmts, func(stmt schedule.Stmt) bool {
		s, ok := stmt.(*schedule.Compute)
		return !ok || s.Node.Kind.Has(graph.Writes)
	}))
}

// branch has its first arm set every lane of the results. The second then sets them
// again if all lanes go the same way, and otherwise blends in its own.
func (v *vectoriser) branch(s *schedule.Branch) {
	cond := v.value(s.Cond)
	emptyFirst := len(s.Then) == 0
	first := v.arm(s, cond, emptyFirst)
	second := v.arm(s, cond, !emptyFirst)
	results := make([]variable, len(s.Selects))
	for i, n := range s.Selects {
		varies := cond.or(first.values[i].variance).or(second.values[i].variance)
		varies.byLane = varies.byLane || cond.byRow
		results[i] = v.newVariable(n.Type, varies)
		for _, p := range results[i].parts {
			v.emit(instr(Declare).into(p.vec))
		}
	}
	if len(first.code) == 0 {
		first.skip = nil
	}
	v.run(first, func() {
		for i, x := range first.values {
			v.assign(results[i], x)
		}
	})
	firstNodes := s.Arm(first.want)
	v.run(second, func() {
		for i, x := range second.values {
			if !cond.uniform() {
				other := results[i].value
				if firstNodes[i].Kind == graph.Const {
					other = first.values[i]
				}
				if !second.want {
					x, other = other, x
				}
				x = v.choose(results[i].Type, cond, x, other)
			}
			v.assign(results[i], x)
		}
	})
	for i, n := range s.Selects {
		v.define(n, v.read(results[i]))
	}
}

func (v *vectoriser) run(a *arm, finish func()) {
	v.Code = append(v.Code, a.before...)
	body := func() {
		v.Code = append(v.Code, a.code...)
		finish()
	}
	if a.skip == nil {
		v.scope(body)
	} else {
		v.unless(*a.skip, body)
	}
}
