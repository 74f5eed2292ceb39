package lower

import (
	"slices"

	"github.com/codexgen/codexgen/internal/diag"
	"github.com/codexgen/codexgen/internal/ir"
	"github.com/codexgen/codexgen/internal/typed"
)

// Only its use tells a buffer from an Integer. So an entry is first lowered as if its parameters were
// numbers. Each number that it uses as an address is traced back to the parameters that it is a sum of,
// and the next attempt knows better.

// A stray is a number that is used as an address.
type stray struct {
	expr ir.Expr
	pos  diag.Pos
}

// A discovery is what the attempts so far have shown of an entry's parameters.
type discovery struct {
	buffers map[*typed.Local]diag.Pos // with an access to each
	numbers map[*typed.Local]bool     // guesses that were wrong
	guesses []*typed.Local            // buffers that were chosen from several terms of a sum
}

// A retraction ends an attempt that has used a guess as a number.
type retraction struct{}

func (d *discovery) retract(b *ir.Buffer) {
	if i := slices.IndexFunc(d.guesses, func(param *typed.Local) bool { return param.Pos == b.Pos }); i >= 0 {
		d.numbers[d.guesses[i]] = true
		delete(d.buffers, d.guesses[i])
		d.guesses = slices.Delete(d.guesses, i, i+1)
		panic(retraction{})
	}
}

// discover reports whether the strays of an attempt show any new buffer. If none does, they are faults.
// A sum of several parameters is left until nothing else is to be learnt, and then its first is taken.
func (k *kernel) discover() (found bool) {
	if len(k.strays) == 0 {
		return false
	}
	t := &tracer{strays: k.strays, sources: map[*ir.Var][]ir.Expr{}, results: map[*ir.Func][][]int{}, sums: map[*ir.Func][]sum{}}
	sums := t.sumsOf(k.entry.Func)
	for _, s := range sums {
		if params := k.candidates(s); len(params) == 1 {
			if _, known := k.params.buffers[params[0]]; !known {
				k.params.buffers[params[0]], found = s.access, true
			}
		}
	}
	if found {
		return true
	}
	for _, s := range sums {
		if params := k.candidates(s); len(params) > 1 {
			k.params.buffers[params[0]], k.params.guesses = s.access, append(k.params.guesses, params[0])
			return true
		}
	}
	for _, s := range sums {
		k.refuseSum(s)
	}
	return false
}

// candidates returns the terms of one of the entry's sums that may be buffers.
func (k *kernel) candidates(s sum) (params []*typed.Local) {
	for _, term := range s.terms {
		i := slices.Index(k.entry.Params, ir.Param{Uniform: k.entry.Func.Params[term]})
		if i >= 0 && !k.params.numbers[k.def.Params[i]] {
			params = append(params, k.def.Params[i])
		}
	}
	return params
}

func (k *kernel) refuseSum(s sum) {
	const message = "%s is used as an address, but it is not a buffer of the entry, plus or minus some bytes"
	const remedy = "start from a parameter of the entry: only bytes can be added to a buffer"
	if s.pos == s.access {
		k.faults.Errorf(s.pos, message, "this").Suggest(remedy)
	} else {
		k.faults.Errorf(s.pos, message, "an argument of this call").Suggest(remedy).Note(s.access, "it is used as an address here")
	}
}

// A sum is a stray as a function sees it. The access may be in a callee.
type sum struct {
	terms  []int    // the places of the parameters that are added in it, in reading order
	pos    diag.Pos // the access, or the outermost call that passes any of it
	access diag.Pos
}

// A tracer follows numbers back through additions.
type tracer struct {
	strays  map[*ir.Func][]stray
	sources map[*ir.Var][]ir.Expr // what a variable may be given
	results map[*ir.Func][][]int  // the terms of each, for the functions whose sources are known
	sums    map[*ir.Func][]sum
}

// sumsOf returns the strays of fn and of its callees.
func (t *tracer) sumsOf(fn *ir.Func) []sum {
	sums, known := t.sums[fn]
	if known || len(fn.Buffers) == 0 {
		return sums
	}
	add := func(s sum) {
		if !slices.ContainsFunc(sums, func(old sum) bool { return slices.Equal(old.terms, s.terms) && (old.terms != nil || old.pos == s.pos) }) {
			sums = append(sums, s)
		}
	}
	t.study(fn)
	for _, s := range t.strays[fn] {
		add(sum{t.terms(fn, s.expr), s.pos, s.pos})
	}
	for n := range fn.Body.Nodes() {
		if call, ok := n.(*ir.Call); ok {
			for _, s := range t.sumsOf(call.Func) {
				if s.terms != nil {
					s.terms, s.pos = t.terms(fn, passed(call.Args, s.terms)...), call.Pos
				}
				add(s)
			}
		}
	}
	t.sums[fn] = sums
	return sums
}

func passed(args []ir.Expr, places []int) (exprs []ir.Expr) {
	for _, i := range places {
		exprs = append(exprs, args[i])
	}
	return exprs
}

// terms returns the places of the parameters of fn that are added in any of exprs.
func (t *tracer) terms(fn *ir.Func, exprs ...ir.Expr) (places []int) {
	seen := map[ir.Expr]bool{}
	var follow func(exprs ...ir.Expr)
	follow = func(exprs ...ir.Expr) {
		for _, e := range exprs {
			if seen[e] {
				continue
			}
			switch seen[e] = true; e := e.(type) {
			case *ir.Var:
				if i := slices.Index(fn.Params, e); i >= 0 {
					places = append(places, i)
				}
				follow(t.sources[e]...)
			case *ir.Apply:
				follow(added(e)...)
			case *ir.Invoke:
				follow(passed(e.Args, t.study(e.Func)[0])...)
			case ir.Literal, *ir.Const, *ir.Lookup:
			case *ir.Make, *ir.Member:
				panic(ir.OnlyRegrouped)
			default:
				panic(diag.Unhandled(e))
			}
		}
	}
	follow(exprs...)
	return places
}

// added returns the operands that would be addresses if the result were.
func added(a *ir.Apply) []ir.Expr {
	//exhaustive:ignore No other gives an address.
	switch a.Op {
	case ir.Add:
		return a.Args
	case ir.Sub:
		return a.Args[:1]
	case ir.Select:
		return a.Args[1:]
	}
	return nil
}

// study finds the sources of the variables of fn, and returns the terms of each of its results.
func (t *tracer) study(fn *ir.Func) [][]int {
	terms, known := t.results[fn]
	if !known {
		var results []*ir.Var
		for range fn.Results {
			results = append(results, new(ir.Var))
		}
		t.block(fn.Body, results, nil)
		for _, result := range results {
			terms = append(terms, t.terms(fn, result))
		}
		t.results[fn] = terms
	}
	return terms
}

func (t *tracer) block(b *ir.Block, results, carried []*ir.Var) {
	for _, s := range b.Stmts {
		switch s := s.(type) {
		case *ir.Let:
			t.sources[s.Var] = []ir.Expr{s.Value}
		case *ir.Call:
			for i, terms := range t.study(s.Func) {
				t.sources[s.Results[i]] = passed(s.Args, terms)
			}
		case *ir.Nest:
			t.block(s.Body, s.Results, nil)
		case *ir.Load, *ir.Store, *ir.Atomic, *ir.Barrier:
		default:
			panic(diag.Unhandled(s))
		}
	}
	switch e := b.Exit.(type) {
	case *ir.Yield:
		t.assign(results, e.Values)
	case *ir.Again:
		t.assign(carried, e.Values)
	case *ir.If:
		t.block(e.Then, results, carried)
		t.block(e.Else, results, carried)
	case *ir.Loop:
		t.assign(e.Vars, e.Init)
		t.block(e.Body, results, e.Vars)
	default:
		panic(diag.Unhandled(e))
	}
}

func (t *tracer) assign(vars []*ir.Var, values []ir.Expr) {
	for i, v := range vars {
		t.sources[v] = append(t.sources[v], values[i])
	}
}
