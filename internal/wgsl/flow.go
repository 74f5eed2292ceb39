package wgsl

import "github.com/codexgen/codexgen/internal/ir"

// flatDepth is the nesting past which ifs are rearranged to add no more. Tint
// counts each else if as a level, and stops at 127.
const flatDepth = 16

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
	case f.height(b) == 0 || f.indent+f.height(b) <= flatDepth:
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
		cond, inner, rest := e.Cond, e.Then, e.Else
		if f.indent >= flatDepth && f.height(inner) > f.height(rest) {
			cond, inner, rest = negation(cond), rest, inner
		}
		f.within("if "+f.expr(cond).text, e.Pos, func() {
			f.stmts(inner)
			f.jumps(inner.Exit, r, false)
		})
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
	}
}

// leave returns values from the function, whose end this is if atEnd is set.
func (f *function) leave(values []ir.Expr, atEnd bool) {
	switch {
	case len(values) > 1:
		f.line("return ", call(f.globals[f.source].result, f.operands(values...)...).text, ";")
	case len(values) == 1:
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
		cond, then, rest = negation(cond), rest, then
	}
	f.open("if " + f.expr(cond).text)
	arm(then)
	for next := leadingIf(rest); next != nil; next = leadingIf(rest) {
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

// leadingIf returns the if that b starts with, provided no statement has to come before its test.
func leadingIf(b *ir.Block) *ir.If {
	if branch, ok := b.Exit.(*ir.If); ok && len(b.Stmts) == 0 && !tooDeep(branch.Cond) {
		return branch
	}
	return nil
}
