package emitwgsl

import (
	"slices"

	"github.com/codexgen/codexgen/internal/diag"
	"github.com/codexgen/codexgen/internal/ir"
)

// flatDepth is the nesting past which ifs are rearranged to add no more. Tint
// counts each else if as a level, and stops at 127.
const flatDepth = 16

// Mesa nests all that follows an if that jumps, and its CPU driver silently
// ignores ifs 80 levels down.
const (
	groupArms    = 16 // how many arms of a long chain share a test
	maxJumpDepth = 72 // which leaves some levels for callers and callees
)

// A region says how the exits of a block are spelled.
type region struct {
	returns bool      // a yield returns from the function
	results []*ir.Var // otherwise it sets these
	loop    *ir.Loop
}

// region writes the body of a function or a nest.
func (f *function) region(b *ir.Block, r region) {
	f.stmts(b)
	loop, isLoop := b.Exit.(*ir.Loop)
	switch {
	case isLoop:
		f.loop(loop, r)
	case r.returns:
		f.jumps(b.Exit, r, true)
	case f.height(b) <= max(flatDepth-f.indent, 2): // The other form takes two levels.
		f.ladder(b.Exit, r)
	default: // The loop runs once, and is there for its break.
		f.within("loop", b.Exit.(*ir.If).Pos, func() { f.jumps(b.Exit, r, true) })
	}
}

// height returns how many ifs lie on the longest way out of b.
func (f *function) height(b *ir.Block) int {
	branch, ok := b.Exit.(*ir.If)
	if ok && f.heights[b] == 0 {
		f.heights[b] = 1 + max(f.height(branch.Then), f.height(branch.Else))
	}
	return f.heights[b]
}

// jumps writes an exit whose every way ends in a return, break or continue, so
// that an if needs no else. If nothing follows it, last is set.
func (f *function) jumps(exit ir.Exit, r region, last bool) {
	switch e := exit.(type) {
	case *ir.If:
		rest := f.branches(e, r)
		f.stmts(rest)
		f.jumps(rest.Exit, r, last)
	case *ir.Again:
		f.advance(ir.Data(r.loop.Vars), ir.Data(e.Values))
		if !last {
			f.line("continue;")
		}
	case *ir.Yield:
		if r.returns {
			f.leave(ir.Data(e.Values), last && r.loop == nil)
			return
		}
		f.yield(e, r)
		f.line("break;")
	case *ir.Loop:
		panic("emitwgsl: a loop does not start its region")
	default:
		panic(diag.Unhandled(e))
	}
}

// branches writes the if that starts a chain, or all of a long one, and returns
// the block that runs when no arm written is taken.
func (f *function) branches(first *ir.If, r region) (rest *ir.Block) {
	var chain []*ir.If
	for next := first; next != nil; next = nextArm(next) {
		chain = append(chain, next)
	}
	switch {
	case len(chain) > 1 && f.jumpDepth+len(chain) > 2*groupArms:
		rest = &ir.Block{}
		for group := range slices.Chunk(chain, groupArms) {
			f.stmts(rest)
			rest = f.group(group, r)
		}
		return rest
	case f.indent >= flatDepth && f.height(first.Then) > f.height(first.Else):
		f.arm(ir.Negation(first.Cond), first.Else, first.Pos, r)
		return first.Then
	}
	f.arm(first.Cond, first.Then, first.Pos, r)
	return first.Else
}

// nextArm returns the if that follows a in its chain, or nil. Lets may stand
// between them, if they can be computed early: a call might then never end.
func nextArm(a *ir.If) *ir.If {
	for _, s := range a.Else.Stmts {
		if let, ok := s.(*ir.Let); !ok || ir.Has[*ir.Invoke](ir.Walk(let)) {
			return nil
		}
	}
	next, _ := a.Else.Exit.(*ir.If)
	return next
}

// group writes the lets between some arms, and then the arms under a test of
// whether any is taken. It must be a real test, or the driver would remove it
// and the arms would nest again. It returns the block that follows them.
func (f *function) group(arms []*ir.If, r region) (rest *ir.Block) {
	taken := f.expr(arms[0].Cond)
	for i, a := range arms[1:] {
		f.stmts(arms[i].Else)
		taken = logicalOr.join(taken, f.expr(a.Cond))
	}
	f.jumpingIf(taken, arms[0].Pos, func() {
		for _, a := range arms {
			f.arm(a.Cond, a.Then, a.Pos, r)
		}
	})
	return arms[len(arms)-1].Else
}

func (f *function) arm(cond ir.Expr, body *ir.Block, pos diag.Pos, r region) {
	f.jumpingIf(f.expr(cond), pos, func() {
		f.stmts(body)
		f.jumps(body.Exit, r, false)
	})
}

// jumpingIf writes an if whose body jumps. That deepens the rest of the block, too.
func (f *function) jumpingIf(cond phrase, pos diag.Pos, body func()) {
	if f.jumpDepth++; f.jumpDepth > maxJumpDepth && !f.refused {
		f.refused = true
		f.faults.Errorf(pos, "this chain of ifs is too long for WGSL: Mesa's CPU driver would give wrong answers from about here").
			Suggest("split the chain with an if that chooses a half, or move the calls between its arms ahead of it")
	}
	f.within("if "+cond.text, pos, body)
}

// leave returns values from the function, whose end this is if atEnd is set.
func (f *function) leave(values []ir.Expr, atEnd bool) {
	switch {
	case len(values) > 0:
		f.line("return ", f.expr(values[0]).text, ";")
	case !atEnd:
		f.line("return;")
	}
}

// yield sets those of a nest's results that are read.
func (f *function) yield(y *ir.Yield, r region) {
	for i, value := range ir.Data(y.Values) {
		if result := r.results[i]; f.read[result] {
			f.assign(f.locals[result], f.expr(value))
		}
	}
}

// ladder writes an exit of a nest with if and else, so that every way falls out at the end.
func (f *function) ladder(exit ir.Exit, r region) {
	branch, ok := exit.(*ir.If)
	if !ok {
		f.yield(exit.(*ir.Yield), r)
		return
	}
	arm := func(b *ir.Block) {
		f.scoped(branch.Pos, func() {
			f.stmts(b)
			f.ladder(b.Exit, r)
		})
	}
	cond, then, rest := branch.Cond, branch.Then, branch.Else
	if f.isIdle(then, r) {
		cond, then, rest = ir.Negation(cond), rest, then
	}
	f.open("if " + f.expr(cond).text)
	arm(then)
	for next := rest.LeadingIf(); next != nil; next = rest.LeadingIf() {
		f.reopen("else if " + f.expr(next.Cond).text)
		arm(next.Then)
		rest = next.Else
	}
	if !f.isIdle(rest, r) {
		f.reopen("else")
		arm(rest)
	}
	f.close()
}

// isIdle reports whether a block of a nest would be written as nothing.
func (f *function) isIdle(b *ir.Block, r region) bool {
	_, yields := b.Exit.(*ir.Yield)
	return yields && len(b.Stmts) == 0 && !f.readsAny(r.results)
}
