package lower

import (
	"fmt"
	"slices"

	"github.com/codexgen/codexgen/internal/ir"
)

// A symbol is what is known of a value in every thread.
type symbol struct {
	polynomial                // of an Integer
	holds, fails []polynomial // of a Boolean: what is above zero where it holds, and where it fails
}

// An origin says what an unknown stands for.
type origin struct {
	uniform bool         // it is the same in all threads
	atMost  []polynomial // it is the least of these
	from    polynomial   // if not nil, it is a loop's variable that starts so, and rises at each turn
}

// An algebra gives the values of an entry their symbols.
type algebra struct {
	symbols map[*ir.Var]symbol // One map serves, since no function is recursive.
	origins map[rune]*origin
	applied map[string]polynomial // the unknown for each operation on some operands
	steps   int
}

const (
	// maxAlgebraSteps also keeps the unknowns, of which a step makes at most one, below the runes that are not valid.
	maxAlgebraSteps = 40_000

	maxFacts = 16 // of one condition

	gidUnknown rune = 1
)

// inputs returns the symbols of an entry's arguments. The entry has no axes.
func (a *algebra) inputs(e *ir.Entry) (args []symbol) {
	gid, block, size := a.fresh(origin{}), a.fresh(origin{}), a.fresh(origin{uniform: true})
	indices := map[ir.Source]polynomial{ir.Gid: gid, ir.BlockIndex: block, ir.BlockDim: size, ir.ThreadIndex: gid.plus(block.times(size), -1)}
	for _, in := range e.Inputs {
		if in.Source == ir.Uniform {
			args = append(args, symbol{polynomial: a.fresh(origin{uniform: true})})
		} else {
			args = append(args, symbol{polynomial: indices[in.Source]})
		}
	}
	return args
}

func (a *algebra) fresh(o origin) polynomial {
	a.steps++
	x := rune(len(a.origins) + 1)
	a.origins[x] = &o
	return unknown(x)
}

func (a *algebra) spent() bool { return a.steps > maxAlgebraSteps }

func (a *algebra) varies(x rune) bool { return !a.origins[x].uniform }

func (a *algebra) uniform(p polynomial) bool { return p.last(a.varies) == 0 }

// bind gives vars their symbols, or if there are none forgets them.
func (a *algebra) bind(vars []*ir.Var, symbols []symbol) {
	for i, v := range ir.Data(vars) {
		if symbols != nil {
			a.symbols[v] = symbols[i]
		} else {
			a.symbols[v] = a.any(v.Type)
		}
	}
}

func (a *algebra) any(t ir.Type) (s symbol) {
	if t.IsInt() && !a.spent() {
		s.polynomial = a.fresh(origin{})
	}
	return s
}

func (a *algebra) all(exprs []ir.Expr) (symbols []symbol) {
	for _, e := range ir.Data(exprs) {
		symbols = append(symbols, a.symbol(e))
	}
	return symbols
}

func (a *algebra) symbol(e ir.Expr) symbol {
	t := e.ResultType()
	if a.steps++; t.IsReal() || a.spent() {
		return symbol{}
	}
	if v, ok := constant(e); ok && t.IsInt() && number(v.Int()).small() {
		return symbol{polynomial: number(v.Int())}
	}
	switch e := e.(type) {
	case *ir.Var:
		return a.symbols[e]
	case *ir.Invoke:
		if results := a.formula(e.Func, e.Args); results != nil {
			return results[0]
		}
	case *ir.Apply:
		switch operands := e.Args[0].ResultType(); {
		case t.IsInt() && operands.IsInt():
			return symbol{polynomial: a.arithmetic(e.Op, a.all(e.Args))}
		case t == ir.Bool && !operands.IsReal():
			return a.condition(e.Op, a.all(e.Args))
		}
	default:
	}
	return a.any(t)
}

// formula returns the results of a function that only names values and yields, or else nil.
func (a *algebra) formula(fn *ir.Func, args []ir.Expr) []symbol {
	const maxLets = 8
	yield, straight := fn.Body.Exit.(*ir.Yield)
	other := func(stmt ir.Stmt) bool {
		_, names := stmt.(*ir.Let)
		return !names
	}
	if !straight || len(fn.Body.Stmts) > maxLets || slices.ContainsFunc(fn.Body.Stmts, other) || a.steps > maxAlgebraSteps/2 {
		return nil
	}
	a.bind(fn.Params, a.all(args))
	for _, stmt := range fn.Body.Stmts {
		a.symbols[stmt.(*ir.Let).Var] = a.symbol(stmt.(*ir.Let).Value)
	}
	return a.all(yield.Values)
}

func (a *algebra) arithmetic(op ir.Op, args []symbol) (p polynomial) {
	x, y := args[0].polynomial, args[len(args)-1].polynomial
	switch n, fixed := y.constant(); {
	case op == ir.Add:
		p = x.plus(y, 1)
	case op == ir.Sub:
		p = x.plus(y, -1)
	case op == ir.Neg:
		p = number(0).plus(x, -1)
	case op == ir.Mul:
		p = x.times(y)
	case op == ir.Shl && fixed && 0 <= n && n < 28:
		p = x.times(number(1 << n))
	case op == ir.Rem && fixed && n != 0:
		p = x.plus(a.arithmetic(ir.Div, args), -n)
	}
	if p != nil && p.small() {
		return p
	}
	key := fmt.Sprint(op, x, y)
	if a.applied[key] == nil {
		o := origin{uniform: a.uniform(x) && a.uniform(y)}
		if op == ir.Min {
			o.atMost = []polynomial{x, y}
		}
		a.applied[key] = a.fresh(o)
	}
	return a.applied[key]
}

func (a *algebra) condition(op ir.Op, args []symbol) symbol {
	x, y := args[0], args[len(args)-1]
	both := func(a, b []polynomial) []polynomial { return slices.Concat(a, b)[:min(len(a)+len(b), maxFacts)] }
	//exhaustive:ignore The rest show nothing.
	switch op {
	case ir.Lt:
		return a.less(x, y)
	case ir.Gt:
		return a.less(y, x)
	case ir.Le:
		return a.less(y, x).not()
	case ir.Ge:
		return a.less(x, y).not()
	case ir.Not:
		return x.not()
	case ir.And:
		return symbol{holds: both(x.holds, y.holds)}
	case ir.Or:
		return symbol{fails: both(x.fails, y.fails)}
	}
	return symbol{}
}

func (s symbol) not() symbol { return symbol{holds: s.fails, fails: s.holds} }

func (a *algebra) less(x, y symbol) symbol {
	gap := y.plus(x.polynomial, -1)
	return symbol{holds: a.aboveZero(gap), fails: a.aboveZero(number(1).plus(gap, -1))}
}

// aboveZero returns what is above zero if p is: p itself, and p with either operand in place of a minimum that it adds.
func (a *algebra) aboveZero(p polynomial) []polynomial {
	facts := []polynomial{p}
	if x := p.last(func(x rune) bool { return a.origins[x].atMost != nil }); p[string(x)] == 1 {
		for _, bound := range a.origins[x].atMost {
			facts = append(facts, p.plus(unknown(x), -1).plus(bound, 1))
		}
	}
	return facts
}
