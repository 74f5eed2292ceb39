package emitwgsl

import "github.com/codexgen/codexgen/internal/ir"

// loop writes a while, never a bare loop: naga wants a return after either, and
// Tint warns that one is unreachable after a loop that only returns.
func (f *function) loop(l *ir.Loop, r region) {
	inits := ir.Data(l.Init)
	for i, v := range ir.Data(l.Vars) {
		f.line("var ", f.declare(v), " = ", f.expr(inits[i]).text, ";")
	}
	inside := r
	inside.loop = l
	cond, turn, after := l.While(!r.returns)
	test := "true"
	if cond != nil {
		test = f.expr(cond).text
	}
	f.within("while "+test, l.Pos, func() {
		f.stmts(turn)
		f.jumps(turn.Exit, inside, true)
	})
	if after != nil {
		f.region(after, r)
	} else if t, gives := resultOf(f.source); r.returns && gives {
		f.line("return ", f.literal(ir.Literal{Type: t}).text, "; // Not reached.")
	}
}

// advance sets a loop's variables as if all at once. One that a later value
// reads keeps its old value until the end.
func (f *function) advance(vars []*ir.Var, values []ir.Expr) {
	lastReader := map[ir.Node]int{}
	for i, value := range values {
		for n := range ir.Walk(value) {
			lastReader[n] = i
		}
	}
	next := make([]string, len(vars))
	for i, v := range vars {
		switch {
		case values[i] == v:
		case lastReader[v] > i:
			next[i] = f.scope.Name(plugName("next-" + v.Name))
			f.let(next[i], f.expr(values[i]))
		default:
			f.update(v, values[i])
		}
	}
	for i, name := range next {
		if name != "" {
			f.assign(f.locals[vars[i]], phrase{text: name})
		}
	}
}

// update assigns value to v, with a compound operator where one fits.
func (f *function) update(v *ir.Var, value ir.Expr) {
	if a, ok := value.(*ir.Apply); ok && a.Args[0] == v && (a.Op == ir.Add || a.Op == ir.Sub || a.Op == ir.Mul) {
		f.line(f.locals[v], " ", operators[a.Op].symbol, "= ", f.expr(a.Args[1]).text, ";")
		return
	}
	f.assign(f.locals[v], f.expr(value))
}
