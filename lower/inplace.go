package lower

import (
	"maps"
	"slices"

	"github.com/codexgen/codexgen/internal/diag"
	"github.com/codexgen/codexgen/internal/ir"
)

// An input may be the same memory as an output if every load of it still finds the word that it began
// with. That is shown in two parts. Each thread keeps to a stretch of both buffers, as long as the
// step from its stretch to the next thread's. And it loads no word that it may have stored.
//
// Indices are taken not to overflow, since threads would then race for the output in any case.

// maxSites is the most loads and stores that an entry which works in place may have, when its calls are written out.
const maxSites = 200

// A site is a load of a buffer that nothing stores to, or a store.
type site struct {
	buffer *ir.Buffer
	index  polynomial
	facts  []polynomial // each is above zero there
	loops  int          // how many lie around it
}

// A trail is what a path through an entry has passed.
type trail struct {
	facts  []polynomial
	stores []*site
}

// A tracker follows every path through an entry, and rules out pairs of an input and an output.
type tracker struct {
	algebra
	entry *ir.Entry
	pairs map[[2]*ir.Buffer]bool
	sites []*site
	loops int
}

// findInPlace sets the InPlace of e's buffers.
func findInPlace(e *ir.Entry) {
	t := &tracker{entry: e, pairs: map[[2]*ir.Buffer]bool{}}
	for _, in := range e.Buffers {
		for _, out := range e.Buffers {
			if !in.Stored && out.Stored && !out.Atomic && !out.Halved && in.Element() == out.Element() && !isMixed(in) && !isMixed(out) {
				t.pairs[[2]*ir.Buffer{in, out}] = true
			}
		}
	}
	if len(t.pairs) == 0 || e.Axes { // Along an axis that the entry does not ask about, threads are twins.
		return
	}
	t.algebra = algebra{symbols: map[*ir.Var]symbol{}, origins: map[rune]*origin{}, applied: map[string]polynomial{}}
	t.bind(e.Func.Params, t.inputs(e))
	t.region(e.Func.Body, &trail{})
	for _, p := range e.Params {
		for _, out := range e.Buffers {
			if !t.done() && t.pairs[[2]*ir.Buffer{p.Buffer, out}] && t.keepApart(p.Buffer, out) {
				p.Buffer.InPlace = append(p.Buffer.InPlace, out)
			}
		}
	}
}

// isMixed reports whether some indices of b count doubles, and others words.
func isMixed(b *ir.Buffer) bool { return b.Doubled && b.Worded }

func (t *tracker) done() bool { return len(t.pairs) == 0 || t.spent() || len(t.sites) > maxSites }

// A fork gathers how the paths through a region end.
type fork struct {
	yielded, repeated []*site // the stores before each way
	agains            [][]symbol
}

func union(a, b []*site) []*site {
	for _, s := range b {
		if !slices.Contains(a, s) {
			a = append(slices.Clip(a), s)
		}
	}
	return a
}

// region adds to the trail what b stores. It returns what b yields, or nil if nothing is known of that.
func (t *tracker) region(b *ir.Block, path *trail) []symbol {
	if yield, straight := b.Exit.(*ir.Yield); straight {
		t.stmts(b, path)
		return t.all(yield.Values)
	}
	var ends fork
	t.block(b, *path, &ends)
	path.stores = union(ends.yielded, ends.repeated)
	return nil
}

func (t *tracker) block(b *ir.Block, path trail, ends *fork) {
	if t.stmts(b, &path); t.done() {
		return
	}
	switch exit := b.Exit.(type) {
	case *ir.Yield:
		ends.yielded = union(ends.yielded, path.stores)
	case *ir.Again:
		ends.repeated, ends.agains = union(ends.repeated, path.stores), append(ends.agains, t.all(exit.Values))
	case *ir.If:
		cond := t.symbol(exit.Cond)
		t.block(exit.Then, trail{slices.Concat(path.facts, cond.holds), path.stores}, ends)
		t.block(exit.Else, trail{slices.Concat(path.facts, cond.fails), path.stores}, ends)
	case *ir.Loop:
		t.loop(exit, path, ends)
	default:
		panic(diag.Unhandled(exit))
	}
}

func (t *tracker) stmts(b *ir.Block, path *trail) {
	for _, stmt := range b.Stmts {
		if t.steps++; t.done() {
			return
		}
		switch s := stmt.(type) {
		case *ir.Let:
			t.symbols[s.Var] = t.symbol(s.Value)
		case *ir.Call:
			if !slices.ContainsFunc(s.Results, func(v *ir.Var) bool { return v.Type == ir.Device }) {
				t.bind(s.Results, t.formula(s.Func, s.Args))
				continue
			}
			t.bind(s.Func.Params, t.all(s.Args))
			t.bind(s.Results, t.region(s.Func.Body, path))
		case *ir.Nest:
			t.bind(s.Results, t.region(s.Body, path))
		case *ir.Load:
			t.load(s, path)
		case *ir.Store:
			t.effect(path.stores)
			path.stores = append(slices.Clip(path.stores), t.site(s.Buffer, s.Index, path))
		case *ir.Atomic:
			t.effect(path.stores)
			t.symbols[s.Result] = t.any(s.Result.Type)
		case *ir.Barrier:
			t.effect(path.stores)
		default:
			panic(diag.Unhandled(s))
		}
	}
}

func (t *tracker) site(b *ir.Buffer, index ir.Expr, path *trail) *site {
	s := &site{b, t.symbol(index).polynomial, path.facts, t.loops}
	t.sites = append(t.sites, s)
	return s
}

// load lets a load follow a store only where the two are a constant apart, as the fields of a record are.
func (t *tracker) load(load *ir.Load, path *trail) {
	if t.symbols[load.Result] = t.any(load.Result.Type); load.Buffer.Stored || load.Buffer == t.entry.Shared {
		return
	}
	if load.Unit == ir.Half {
		maps.DeleteFunc(t.pairs, func(pair [2]*ir.Buffer, _ bool) bool { return pair[0] == load.Buffer })
	}
	s := t.site(load.Buffer, load.Index, path)
	for _, store := range path.stores {
		if apart, fixed := s.index.plus(store.index, -1).constant(); !fixed || apart == 0 || s.loops+store.loops > 0 {
			delete(t.pairs, [2]*ir.Buffer{s.buffer, store.buffer})
		}
	}
}

// effect notes that something follows the stores. Between barriers a back end may
// load a word again sooner than keep it, so there the output's store must come last.
func (t *tracker) effect(stores []*site) {
	if t.entry.Barrier {
		for _, store := range stores {
			t.ruleOut(store.buffer)
		}
	}
}

func (t *tracker) ruleOut(out *ir.Buffer) {
	maps.DeleteFunc(t.pairs, func(pair [2]*ir.Buffer, _ bool) bool { return pair[1] == out })
}

// loop lets a store be followed by another turn's load only if both have one index, which moves on at each turn.
func (t *tracker) loop(l *ir.Loop, path trail, ends *fork) {
	init, first, vars := t.all(l.Init), len(t.sites), []symbol{}
	for _, v := range ir.Data(l.Vars) {
		vars = append(vars, t.any(v.Type))
	}
	t.bind(l.Vars, vars)
	t.loops++
	t.block(l.Body, path, ends)
	if t.loops--; t.done() {
		return
	}
	var counters []rune
	for i, v := range vars {
		strays := func(next []symbol) bool {
			step, fixed := next[i].plus(v.polynomial, -1).constant()
			return !fixed || step <= 0
		}
		if x := v.last(t.varies); x != 0 && !slices.ContainsFunc(ends.agains, strays) {
			t.origins[x].from, counters = init[i].polynomial, append(counters, x)
		}
	}
	inside := t.sites[first:]
	for _, store := range ends.repeated {
		if !slices.Contains(inside, store) {
			continue
		}
		t.effect([]*site{store})
		for _, s := range inside {
			if !maps.Equal(s.index, store.index) || !t.movesOn(s.index, counters) {
				delete(t.pairs, [2]*ir.Buffer{s.buffer, store.buffer})
			}
		}
	}
}

// movesOn reports whether an index is uniform but for gid and for a multiple of one of the counters.
func (t *tracker) movesOn(index polynomial, counters []rune) bool {
	x := index.last(t.varies)
	factor, rest := index.split(x)
	_, fixed := factor.constant()
	return fixed && slices.Contains(counters, x) && rest.last(t.varies) <= gidUnknown
}

// keepApart reports whether each thread's words of two buffers lie in one stretch, which no other thread's meets.
func (t *tracker) keepApart(in, out *ir.Buffer) bool {
	sites := slices.DeleteFunc(slices.Clone(t.sites), func(s *site) bool { return s.buffer != in && s.buffer != out })
	var common polynomial
	for _, a := range sites {
		lowest := t.lowest(a.index)
		step, rest := lowest.split(gidUnknown)
		if lowest == nil || !t.uniform(step) || !t.uniform(rest) || common != nil && !maps.Equal(step, common) {
			return false
		}
		common = step
		if n, fixed := step.constant(); fixed && n < 0 {
			step = number(-n)
		}
		for _, b := range sites {
			if !t.below(b.index.plus(lowest, -1).plus(step, -1), b.facts) {
				return false
			}
		}
	}
	return true
}

func (t *tracker) counts(x rune) bool { return t.origins[x].from != nil }

// innermost takes p as factor times its innermost counter x, plus rest. It fails unless p rises with x by a constant.
func (t *tracker) innermost(p polynomial) (x rune, factor int64, rest polynomial, ok bool) {
	x = p.last(t.counts)
	multiple, rest := p.split(x)
	factor, ok = multiple.constant()
	return x, factor, rest, ok && factor > 0 && p.small()
}

// lowest returns p with each counter at its start, or nil if that may not be its least.
func (t *tracker) lowest(p polynomial) polynomial {
	switch x, factor, rest, ok := t.innermost(p); {
	case x == 0:
		return p
	case ok:
		return t.lowest(rest.plus(t.origins[x].from, factor))
	}
	return nil
}

// below reports whether the facts, by the limits that they set on counters, show p to be below zero.
func (t *tracker) below(p polynomial, facts []polynomial) bool {
	if n, fixed := p.constant(); fixed {
		return n < 0
	}
	x, factor, _, ok := t.innermost(p)
	return ok && slices.ContainsFunc(facts, func(fact polynomial) bool {
		if t.steps++; fact[string(x)] != -1 || t.spent() {
			return false
		}
		// The fact is at least 1, so this is no less than p, and it has lost x.
		return t.below(p.plus(fact, factor).plus(number(factor), -1), facts)
	})
}
