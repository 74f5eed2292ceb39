// Package influence finds what a source of change, such as the frame number or the rounding
// of Reals, can do to the buffers of an entry. It may find too much, but never too little.
package influence

import (
	"slices"

	"github.com/codexgen/codexgen/internal/diag"
	"github.com/codexgen/codexgen/internal/ir"
)

// A Degree is how far a source can move a value.
type Degree uint8

// The degrees, from least to most.
const (
	None    Degree = iota
	Feeds          // the value is computed from the source
	Decides        // the source takes a branch or makes an index on the way, so the value can jump
)

// Sources are what the analysis follows.
type Sources struct {
	Reals    bool // every Real
	Order    bool // of the threads, which only atomics let show
	Uniforms []*ir.Var
	Buffers  []*ir.Buffer // their words when the entry starts
}

// An Effect is what the sources can do to one buffer.
type Effect struct {
	Words   Degree // of the words that it is left with
	Wavers  bool   // they can change which words are stored
	OwnWord bool   // whatever they are, every thread stores the word at its gid
}

// Of returns the effect of the sources on each buffer of an entry.
func Of(entry *ir.Entry, sources Sources) map[*ir.Buffer]Effect {
	a := &analysis{reals: sources.Reals, order: sources.Order, buffers: map[*ir.Buffer]Degree{}}
	for _, b := range sources.Buffers {
		a.buffers[b] = Feeds
	}
	params := ir.Data(entry.Func.Params)
	args := make([]Degree, len(params))
	var gid *ir.Var
	for i, param := range params {
		if slices.Contains(sources.Uniforms, param) {
			args[i] = Feeds
		} else if entry.Inputs[i].Source == ir.Gid {
			gid = param
		}
	}
	var stores footprint
	for a.changed = true; a.changed; {
		a.changed, a.calls = false, map[callKey]outcome{}
		stores = a.call(entry.Func, args, false).stores
	}
	effects := map[*ir.Buffer]Effect{}
	for _, b := range entry.Buffers {
		effects[b] = Effect{a.buffers[b], stores.wavers(b), gid != nil && stores[site{b, spell(gid)}] == always}
	}
	return effects
}

// An analysis goes over an entry until the degrees of its buffers settle.
type analysis struct {
	reals, order bool
	buffers      map[*ir.Buffer]Degree
	changed      bool
	calls        map[callKey]outcome
}

type callKey struct {
	fn      *ir.Func
	args    string
	steered bool
}

// An outcome is what a block yields, and where it stores.
type outcome struct {
	values []Degree
	stores footprint
	ending footprint // on the paths that yield; nil if all start another turn
}

// call follows fn. It is steered if a source decides whether it runs.
func (a *analysis) call(fn *ir.Func, args []Degree, steered bool) outcome {
	key := callKey{fn, string(args), steered}
	if known, ok := a.calls[key]; ok {
		return known
	}
	f := &frame{analysis: a, fn: fn, vars: map[*ir.Var]Degree{}}
	f.raise(fn.Params, args)
	out := f.block(fn.Body, steered)
	if fn.Builtin { // Its branches join the pieces of one curve.
		most := slices.Max(append([]Degree{Feeds}, args...))
		for i := range out.values {
			out.values[i] = min(out.values[i], most)
		}
	}
	a.calls[key] = out
	return out
}

// A frame is one call of a function.
type frame struct {
	*analysis
	fn      *ir.Func
	vars    map[*ir.Var]Degree
	raised  int // how often one of them has been
	loop    *ir.Loop
	strayed bool // a source decides how many turns the loop takes
}

func (f *frame) raise(vars []*ir.Var, degrees []Degree) {
	for i, v := range ir.Data(vars) {
		if i < len(degrees) && degrees[i] > f.vars[v] { // A region that never yields has no degrees.
			f.vars[v] = degrees[i]
			f.raised++
		}
	}
}

func (f *frame) block(b *ir.Block, steered bool) outcome {
	stores := footprint{}
	for _, s := range b.Stmts {
		f.stmt(s, steered, stores)
	}
	out := f.exit(b.Exit, steered)
	out.stores.add(stores)
	if out.ending != nil {
		out.ending.add(stores)
	}
	return out
}

func (f *frame) exit(exit ir.Exit, steered bool) outcome {
	switch exit := exit.(type) {
	case *ir.Yield:
		return outcome{f.exprs(exit.Values), footprint{}, footprint{}}
	case *ir.If:
		return f.fork(exit, steered)
	case *ir.Loop:
		return f.turns(exit, steered)
	case *ir.Again:
		f.raise(f.loop.Vars, f.exprs(exit.Values))
		return outcome{stores: footprint{}}
	default:
		panic(diag.Unhandled(exit))
	}
}

func (f *frame) fork(fork *ir.If, steered bool) outcome {
	decided := f.expr(fork.Cond) != None
	then, otherwise := f.block(fork.Then, steered || decided), f.block(fork.Else, steered || decided)
	values := make([]Degree, max(len(then.values), len(otherwise.values)))
	for _, arm := range [][]Degree{then.values, otherwise.values} {
		for i, degree := range arm {
			values[i] = max(values[i], degree, decidesIf(decided))
		}
	}
	if decided && repeats(fork) {
		f.strayed = true
		f.raise(f.loop.Vars, slices.Repeat([]Degree{Decides}, len(f.loop.Vars)))
	}
	out := outcome{values, either(then.stores, otherwise.stores, decided), then.ending}
	if then.ending == nil {
		out.ending = otherwise.ending
	} else if otherwise.ending != nil {
		out.ending = either(then.ending, otherwise.ending, decided)
	}
	return out
}

// repeats reports whether some path from exit starts another turn.
func repeats(exit ir.Exit) bool {
	fork, forks := exit.(*ir.If)
	_, again := exit.(*ir.Again)
	return again || forks && (repeats(fork.Then.Exit) || repeats(fork.Else.Exit))
}

func (f *frame) turns(loop *ir.Loop, steered bool) (out outcome) {
	f.loop = loop
	f.raise(loop.Vars, f.exprs(loop.Init))
	for raised, strayed := -1, false; raised != f.raised || strayed != f.strayed; {
		raised, strayed = f.raised, f.strayed
		out = f.block(loop.Body, steered || strayed)
	}
	if f.strayed {
		out.values = slices.Repeat([]Degree{Decides}, len(out.values))
	}
	for at := range out.stores {
		switch {
		case out.ending[at] == always && at.param(f.fn) >= 0: // The last turn stores it, whichever that is.
			out.stores[at] = always
		case f.strayed:
			out.stores[at] = wavering
		}
	}
	return out
}

func (f *frame) stmt(s ir.Stmt, steered bool, stores footprint) {
	switch s := s.(type) {
	case *ir.Let:
		f.raise([]*ir.Var{s.Var}, []Degree{f.expr(s.Value)})
	case *ir.Call:
		out := f.call(s.Func, f.exprs(s.Args), steered)
		f.raise(s.Results, out.values)
		stores.add(out.stores.seenFrom(s))
	case *ir.Nest:
		out := f.block(s.Body, steered)
		f.raise(s.Results, out.values)
		stores.add(out.stores)
	case *ir.Load:
		f.raise([]*ir.Var{s.Result}, []Degree{max(f.loaded(s.Buffer), f.choice(s.Index))})
	case *ir.Store:
		f.store(s.Buffer, f.expr(s.Value), s.Index, steered)
		switch {
		case f.expr(s.Index) != None:
			stores.add(footprint{{buffer: s.Buffer}: wavering})
		case s.Unit == ir.Word:
			stores.add(footprint{{s.Buffer, spell(s.Index)}: always})
		default:
			stores.add(footprint{{buffer: s.Buffer}: sometimes})
		}
	case *ir.Atomic:
		f.atomic(s, steered, stores)
	case *ir.Barrier:
	default:
		panic(diag.Unhandled(s))
	}
}

// loaded returns the degree of a word that is read from b.
func (a *analysis) loaded(b *ir.Buffer) Degree {
	return max(a.buffers[b], decidesIf(a.order && b.Atomic))
}

func (f *frame) store(b *ir.Buffer, value Degree, index ir.Expr, steered bool) {
	if degree := max(value, f.choice(index), decidesIf(steered)); degree > f.buffers[b] {
		f.buffers[b], f.changed = degree, true
	}
}

func (f *frame) atomic(a *ir.Atomic, steered bool, stores footprint) {
	if a.Op == ir.AtomicSwap {
		steered = steered || f.expr(a.Expected) != None || f.buffers[a.Buffer] != None
	}
	f.store(a.Buffer, f.expr(a.Value), a.Index, steered || f.order && a.Op != ir.AtomicAdd) // Only sums are the same in any order.
	f.raise([]*ir.Var{a.Result}, []Degree{f.loaded(a.Buffer)})
	if f.expr(a.Index) == None {
		stores.add(footprint{{buffer: a.Buffer}: sometimes})
	} else {
		stores.add(footprint{{buffer: a.Buffer}: wavering})
	}
}

func (f *frame) exprs(exprs []ir.Expr) (degrees []Degree) {
	for _, e := range ir.Data(exprs) {
		degrees = append(degrees, f.expr(e))
	}
	return degrees
}

func (f *frame) expr(e ir.Expr) (degree Degree) {
	switch e := e.(type) {
	case ir.Literal, *ir.Const:
	case *ir.Var:
		degree = f.vars[e]
	case *ir.Apply:
		args := f.exprs(e.Args)
		degree = max(slices.Max(args), decidesIf(e.Op == ir.Select && args[0] != None))
	case *ir.Invoke:
		degree = slices.Max(append([]Degree{None}, f.call(e.Func, f.exprs(e.Args), false).values...))
	case *ir.Lookup:
		degree = f.choice(e.Index)
	case *ir.Make, *ir.Member:
		panic(ir.OnlyRegrouped)
	default:
		panic(diag.Unhandled(e))
	}
	if f.reals && e.ResultType().IsReal() {
		return max(degree, Feeds)
	}
	return degree
}

// choice returns the degree of what is picked by an index.
func (f *frame) choice(index ir.Expr) Degree { return decidesIf(f.expr(index) != None) }

func decidesIf(decided bool) Degree {
	if decided {
		return Decides
	}
	return None
}
