package vector

import (
	"slices"

	"github.com/codexgen/codexgen/emitgo/internal/cpu/graph"
	"github.com/codexgen/codexgen/emitgo/internal/cpu/schedule"
	"github.com/codexgen/codexgen/internal/ir"
)

// jumpUnless jumps to label if no lane of mask has cond equal to want.
func (v *vectoriser) jumpUnless(mask, cond value, want bool, label int32) {
	jump, join := JumpIfNone, OrMask
	if mask == none && !want {
		jump, join = JumpIfAll, AndMask
	} else {
		cond = v.where(mask, cond, want)
	}
	all := cond.regs[0]
	for _, reg := range v.ways(cond)[1:] {
		all = v.apply(join, spread(all), spread(reg)).regs[0]
	}
	v.emit(Instr{Op: jump, A: all, Label: label})
}

func (v *vectoriser) declare(t ir.Type, uniform bool) value {
	x := v.fresh(t == ir.Bool, uniform)
	for _, reg := range v.ways(x) {
		v.emit(Instr{Op: Declare, Dst: reg})
	}
	return x
}

// armValues returns what one arm of a branch gives its selects.
func (v *vectoriser) armValues(s *schedule.Branch, want bool) []value {
	values := make([]value, len(s.Selects))
	for i, n := range s.Selects {
		if values[i] = v.value(n.Args[2]); want {
			values[i] = v.value(n.Args[1])
		}
	}
	return values
}

func (v *vectoriser) branch(s *schedule.Branch) {
	cond := v.value(s.Cond)
	if cond.uniform {
		v.uniformBranch(s, cond)
		return
	}
	for _, n := range s.Selects {
		v.values[n] = v.declare(n.Type, false)
	}
	// The first arm sets every lane and the second blends in its own, so an empty one goes first.
	arms := map[bool][]schedule.Stmt{true: s.Then, false: s.Else}
	first := len(s.Then) == 0
	var firstValues []value
	v.maskedArm(arms[first], cond, first, func() {
		firstValues = v.armValues(s, first)
		for i, n := range s.Selects {
			v.assign(v.values[n], firstValues[i])
		}
	})
	v.maskedArm(arms[!first], cond, !first, func() {
		for i, x := range v.armValues(s, !first) {
			result := v.values[s.Selects[i]]
			other := result
			if v.about(firstValues[i]).Const {
				other = firstValues[i]
			}
			if first {
				x, other = other, x
			}
			v.assign(result, v.choose(cond, x, other))
		}
	})
}

// maskedArm runs stmts and then finish, unless there is work to skip and no lane has cond equal to want.
func (v *vectoriser) maskedArm(stmts []schedule.Stmt, cond value, want bool, finish func()) {
	if len(stmts) == 0 {
		finish()
		return
	}
	taken, end := v.taken, v.newLabel()
	if v.taken = v.where(taken, cond, want); taken == none {
		v.jumpUnless(none, cond, want, end)
	} else {
		v.jumpUnless(none, v.taken, true, end)
	}
	v.stmts(stmts)
	finish()
	v.taken = taken
	v.emit(Instr{Op: Label, Label: end})
}

func (v *vectoriser) uniformBranch(s *schedule.Branch, cond value) {
	then := v.aside(func() { v.stmts(s.Then) })
	thenValues := v.armValues(s, true)
	otherwise := v.aside(func() { v.stmts(s.Else) })
	elseValues := v.armValues(s, false)
	for i, n := range s.Selects {
		v.values[n] = v.declare(n.Type, thenValues[i].uniform && elseValues[i].uniform)
	}
	arm := func(code []Instr, values []value) {
		v.emit(code...)
		for i, n := range s.Selects {
			v.assign(v.values[n], values[i])
		}
	}
	other, end := v.newLabel(), v.newLabel()
	v.jumpUnless(none, cond, true, other)
	arm(then, thenValues)
	v.emit(Instr{Op: Jump, Label: end}, Instr{Op: Label, Label: other})
	arm(otherwise, elseValues)
	v.emit(Instr{Op: Label, Label: end})
}

// A loopGuess says what differs between lanes in a loop. It starts hopeful, and
// the loop is emitted again whenever its body proves it wrong.
type loopGuess struct {
	varies   []bool // for each variable
	diverges bool   // lanes leave at different turns
	wrong    bool
}

func (v *vectoriser) repeat(s *schedule.Repeat) {
	// A guess is kept while the loops around are emitted again, or nesting would double the work.
	if v.guesses[s] == nil {
		v.guesses[s] = v.firstGuess(s)
	}
	guess := v.guesses[s]
	for i, init := range s.Init {
		guess.varies[i] = guess.varies[i] || !v.value(init).uniform
	}
	start, taken, inTile := len(v.Code), v.taken, v.inTile
	for guess.wrong = true; guess.wrong; {
		v.Code, guess.wrong = v.Code[:start], false
		v.loop(s, guess)
		v.taken, v.inTile = taken, inTile
	}
}

// firstGuess takes it that what depends on the column varies.
func (v *vectoriser) firstGuess(s *schedule.Repeat) *loopGuess {
	varies := func(n *graph.Node) bool {
		return v.inTile != none && n.Deps&(graph.CounterDep(graph.ColumnDepth)|graph.StateDep(graph.ColumnDepth)) != 0
	}
	guess := &loopGuess{diverges: slices.ContainsFunc(s.Tests, func(t schedule.Test) bool { return varies(t.Cond.Node) })}
	for _, next := range s.Next {
		guess.varies = append(guess.varies, varies(next))
	}
	return guess
}

func (v *vectoriser) loop(s *schedule.Repeat, guess *loopGuess) {
	// A lane that leaves early must keep its last values. If the others share a
	// variable, that takes a copy of its own.
	finals := make([]value, len(s.Vars))
	for i, n := range s.Vars {
		v.values[n] = v.variable(v.value(s.Init[i]), !guess.varies[i])
		if finals[i] = v.values[n]; s.Kept[i] && guess.diverges && !guess.varies[i] {
			finals[i] = v.variable(v.value(s.Init[i]), false)
		}
	}
	top, end := v.newLabel(), v.newLabel()
	if s.Counter == nil || len(s.Guard) > 0 || guess.diverges {
		v.taken = v.running(s.Guard)
		v.jumpUnless(none, v.taken, true, end)
	}
	if guess.diverges {
		v.taken, v.inTile = v.variable(v.taken, false), none
	}
	again := []Instr{{Op: Jump, Label: top}}
	if s.Counter != nil {
		depth := int32(s.Counter.Depth())
		v.emit(Instr{Op: Reset, Depth: depth}, Instr{Op: Label, Label: top})
		v.values[s.Counter] = v.count(depth)
		again = []Instr{{Op: Step, Depth: depth, Imm: 1}, {Op: JumpIfBelow, Depth: depth, Imm: int32(s.Counter.Range.Hi + 1), Label: top}}
	} else {
		v.emit(Instr{Op: Label, Label: top})
	}
	if v.tests(s.Tests, guess, end); guess.wrong {
		return
	}
	v.stmts(s.Body)
	v.advance(s, finals, guess)
	v.emit(append(again, Instr{Op: Label, Label: end})...)
	for i, n := range s.Vars {
		v.values[n] = finals[i]
	}
}

// cheapTest is how many statements a test may have and still be made before the
// loop has looked whether any lane passed the one before.
const cheapTest = 4

func (v *vectoriser) tests(tests []schedule.Test, guess *loopGuess, end int32) {
	narrowed := false
	look := func() {
		if narrowed {
			v.jumpUnless(none, v.taken, true, end)
		}
		narrowed = false
	}
	for _, test := range tests {
		if len(test.Stmts) > cheapTest {
			look()
		}
		v.stmts(test.Stmts)
		switch cond := v.value(test.Cond.Node); {
		case cond.uniform:
			v.jumpUnless(none, cond, test.Cond.Want, end)
		case guess.diverges:
			v.assign(v.taken, v.where(v.taken, cond, test.Cond.Want))
			narrowed = true
		default:
			guess.diverges, guess.wrong = true, true
			return
		}
	}
	look()
}

// advance sets all of a loop's variables at once for the next turn.
func (v *vectoriser) advance(s *schedule.Repeat, finals []value, guess *loopGuess) {
	next := make([]value, len(s.Vars))
	for i, n := range s.Vars {
		next[i] = v.value(s.Next[i])
		if !next[i].uniform && !guess.varies[i] {
			guess.varies[i], guess.wrong = true, true
		}
		if s.Kept[i] && guess.diverges {
			kept := v.choose(v.taken, next[i], finals[i])
			if finals[i] != v.values[n] {
				v.assign(finals[i], kept)
			} else {
				next[i] = kept
			}
		}
		if slices.ContainsFunc(s.Vars[:i], func(earlier *graph.Node) bool { return v.values[earlier].regs == next[i].regs }) {
			next[i] = v.variable(next[i], next[i].uniform)
		}
	}
	for i, n := range s.Vars {
		v.assign(v.values[n], next[i])
	}
}
