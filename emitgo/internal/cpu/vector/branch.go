package vector

import (
	"slices"

	"github.com/codexgen/codexgen/emitgo/internal/cpu/graph"
	"github.com/codexgen/codexgen/emitgo/internal/cpu/schedule"
	"github.com/codexgen/codexgen/internal/ir"
)

// jumpUnless returns a jump that is taken if no lane has cond equal to want.
func (v *vectoriser) jumpUnless(cond value, want bool) Instr {
	if p := cond.parts[0]; cond.uniform() && p.base != 0 {
		if want {
			return instr(JumpIfEqual, p.base, v.number(0))
		}
		return instr(JumpIfUnequal, p.base, v.number(0))
	}
	wanted := v.where(everywhere, cond, want).parts
	some := wanted[0].vec
	for i, p := range wanted[1:] {
		if v.QuickMasks && i == len(wanted)-2 && v.opposites[some] == 0 && v.opposites[p.vec] == 0 {
			return instr(JumpIfNone, some, p.vec)
		}
		some = v.or(some, p.vec)
	}
	return v.jumpIfNone(some)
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
		case cond.uniform(), worthSkipping(stmts, cond) && (around.taken.isEverywhere() || isShort(stmts)):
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

// isShort reports whether an arm is so little work that it may as well run for lanes that have not come this way.
func isShort(stmts []schedule.Stmt) bool {
	const most = 16
	return schedule.Count[schedule.Stmt](stmts) <= most && schedule.Count[*schedule.Repeat](stmts) == 0
}

func isArithmetic(stmts []schedule.Stmt) bool {
	return !slices.ContainsFunc(stmts, func(stmt schedule.Stmt) bool {
		s, ok := stmt.(*schedule.Compute)
		return !ok || s.Node.Kind.Has(graph.Writes)
	})
}

// worthSkipping is false of a little arithmetic for rows that are side by side: to ask them all costs as much.
func worthSkipping(stmts []schedule.Stmt, cond value) bool {
	const little = 6
	return len(stmts) > little || len(stmts) > 0 && (!cond.byRow || !isArithmetic(stmts))
}

// branch has its first arm set every lane of the results. The second then sets them
// again if all lanes go the same way, and otherwise blends in its own.
func (v *vectoriser) branch(s *schedule.Branch) {
	cond := v.value(s.Cond)
	emptyFirst := len(s.Then) == 0
	first := v.arm(s, cond, emptyFirst)
	second := v.arm(s, cond, !emptyFirst)
	if !cond.uniform() && len(first.code) == 0 && isTest(s, first.want) {
		v.test(s, cond, first, second)
		return
	}
	results := make([]variable, len(s.Selects))
	for i, n := range s.Selects {
		varies := cond.or(first.values[i].variance).or(second.values[i].variance)
		varies.byLane = varies.byLane || cond.byRow
		results[i] = v.declared(n.Type, varies)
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

// isTest reports whether a branch is an "and" or an "or", whose arm for want gives only constants.
func isTest(s *schedule.Branch, want bool) bool {
	return !slices.ContainsFunc(s.Arm(want), func(n *graph.Node) bool { return n.Type != ir.Bool || n.Kind != graph.Const })
}

// test joins the arms after the branch. What the second leaves unset, no lane that skipped it takes.
func (v *vectoriser) test(s *schedule.Branch, cond value, first, second *arm) {
	results := make([]variable, len(s.Selects))
	for i, x := range second.values {
		results[i] = v.declared(ir.Bool, x.or(variance{byLane: true}))
	}
	v.run(second, func() {
		for i, x := range second.values {
			v.assign(results[i], x)
		}
	})
	for i, n := range s.Selects {
		a, b := results[i].value, first.values[i]
		if first.want {
			a, b = b, a
		}
		v.define(n, v.choose(ir.Bool, cond, a, b))
	}
}

// declared returns a variable that some path may leave unset.
func (v *vectoriser) declared(t ir.Type, varies variance) variable {
	x := v.newVariable(t, varies)
	for _, p := range x.parts {
		v.emit(instr(Declare).into(p.vec))
	}
	return x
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
