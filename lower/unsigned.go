package lower

import (
	"cmp"
	"math"
	"slices"

	"github.com/codexgen/codexgen/internal/diag"
	"github.com/codexgen/codexgen/internal/ir"
	"github.com/codexgen/codexgen/internal/typed"
)

// In Codex a word that is loaded by address is never negative, but in 32 bits half of all words look so. Sums,
// products and masks have the right bits all the same. For the operations that heed a sign, a survey bounds the
// operands as they are in Codex. If those fit 32 bits, with a sign or without, the operation is spelled anew
// to give Codex's answer. If not, its answer is lost, and it is refused.

// unsignedWords holds what lowering has noted for that survey.
type unsignedWords struct {
	words    map[ir.Node]bool   // the variables that hold one or, with 64 bits, the masks that make one
	indexers map[*ir.Apply]bool // the shifts that make an index of an offset, which is meant to have 32 bits
	library  *typed.Chapter     // that defines the helpers for them
	editions map[edition]*ir.Func
}

func newUnsignedWords() unsignedWords {
	return unsignedWords{words: map[ir.Node]bool{}, indexers: map[*ir.Apply]bool{}, editions: map[edition]*ir.Func{}}
}

// unsignedWord returns the low 32 bits of the operand of e, as a number that is never negative.
func (f *function) unsignedWord(e *typed.Op, s *scope) value {
	bits := f.scalar(e.Args[0], s)
	if f.integer == ir.I64 {
		masked := lowWord(bits, s.pos(e))
		if mask, ok := masked.(*ir.Apply); ok {
			f.words[mask] = true
		}
		return scalar{expr: masked}
	}
	bits = f.atom(bits, f.subject+"-bits")
	if v, ok := bits.(*ir.Var); ok {
		f.words[v], f.library = true, s.def.Chapter
	}
	return scalar{expr: bits}
}

// lowWord returns the low 32 bits of an Integer that has 64.
func lowWord(e ir.Expr, pos diag.Pos) ir.Expr {
	return apply(ir.And, ir.I64, pos, e, ir.Literal{Type: ir.I64, Value: math.MaxUint32, Hex: true})
}

// settleSigns gives the entry Codex's answer wherever the sign of an unsigned word counts, or reports that it cannot.
func (k *kernel) settleSigns() {
	if len(k.words) == 0 || len(k.faults) > 0 {
		return
	}
	q := k.surveySigns()
	if k.integer == ir.I64 {
		q.dropSigns()
		return
	}
	if q.sharesWord {
		for _, b := range blocksOf(k.entry.Func) {
			for _, stmt := range b.Stmts {
				if load, ok := stmt.(*ir.Load); ok && load.Buffer == k.entry.Shared {
					k.words[load.Result] = true
				}
			}
		}
		q = k.surveySigns()
	}
	if q.steps > maxSurveySteps {
		k.faults.Errorf(k.def.Pos, "%s is too large to tell where the signs of its unsigned words count", k.def.Name).
			Suggest("load them with device-load, which gives a word its sign")
		return
	}
	e, old := k.entry, k.entry.Func
	e.Func = k.respell(old, q.at)
	for i, p := range e.Params {
		if p.Uniform != nil {
			e.Params[i].Uniform = e.Func.Params[slices.Index(old.Params, p.Uniform)]
		}
	}
}

func (k *kernel) surveySigns() *signs {
	q := &signs{unsignedWords: k.unsignedWords, at: newActivation(diag.Pos{}), holders: map[*ir.Func]bool{}, updates: map[*ir.Atomic]bool{}}
	if q.survey = newSurvey(k.entry, q); q.holdsWord(k.entry.Func) {
		q.thread(between(0, ir.MaxWorkgroup-1), between(1, ir.MaxWorkgroup))
	}
	return q
}

// dropSigns, with 64 bits, masks what is read back from the words of 32 in which the entry keeps unsigned ones.
func (q *signs) dropSigns() {
	if !q.sharesWord && len(q.updates) == 0 {
		return
	}
	for _, b := range blocksOf(q.entry.Func) {
		for i, stmt := range slices.Backward(b.Stmts) {
			var result **ir.Var
			if load, ok := stmt.(*ir.Load); ok && q.sharesWord && load.Buffer == q.entry.Shared {
				result = &load.Result
			} else if atomic, ok := stmt.(*ir.Atomic); ok && q.updates[atomic] {
				result = &atomic.Result
			} else {
				continue
			}
			word := *result
			*result = &ir.Var{Name: word.Name + "-bits", Type: word.Type, Pos: word.Pos, Unnamed: true}
			b.Stmts = slices.Insert(b.Stmts, i+1, ir.Stmt(&ir.Let{Var: word, Value: lowWord(*result, word.Pos)}))
		}
	}
}

// blocksOf returns every block of fn and of the functions that it reaches.
func blocksOf(fn *ir.Func) (blocks []*ir.Block) {
	var reach ir.Reach
	reach.AddFunc(fn)
	for _, f := range reach.Funcs {
		blocks = append(blocks, f.Body)
		for n := range f.Body.Nodes() {
			blocks = append(blocks, ir.Blocks(n)...)
		}
	}
	return blocks
}

// An activation is what a survey has seen in a function, when that was reached by one chain of calls.
type activation struct {
	caller   diag.Pos                // the user's call, if the function is a built-in one
	operands map[*ir.Apply][2]*span  // the first and the last, of each operation that heeds signs
	calls    map[ir.Node]*activation // of the calls that were entered
}

func newActivation(caller diag.Pos) *activation {
	return &activation{caller, map[*ir.Apply][2]*span{}, map[ir.Node]*activation{}}
}

// signs is a survey of an entry's Integers as they are in Codex.
type signs struct {
	*survey
	unsignedWords
	at      *activation
	holders map[*ir.Func]bool

	// The WGSL plug loads shared memory with a sign, and the PTX plug without. Only the second has
	// unsigned words, so its reading holds in an entry that stores one there.
	sharesWord bool
	updates    map[*ir.Atomic]bool // that put an unsigned word in 4 bytes
}

// holdsWord reports whether an unsigned word is made in fn or in a function that it calls.
func (q *signs) holdsWord(fn *ir.Func) bool {
	holds, known := q.holders[fn]
	if !known {
		for n := range fn.Body.Nodes() {
			holds = holds || q.words[n] || ir.Callee(n) != nil && q.holdsWord(ir.Callee(n))
		}
		q.holders[fn] = holds
	}
	return holds
}

func (q *signs) visitCall(call ir.Node) []*span {
	fn, args, outer := ir.Callee(call), q.all(ir.Operands(call)), q.at
	if !givesSpans(fn) && !q.holdsWord(fn) && !slices.ContainsFunc(args, (*span).isLargeWord) {
		return nil
	}
	if outer.calls[call] == nil {
		outer.calls[call] = newActivation(diag.Pos{})
		if invoke, ok := call.(*ir.Invoke); ok && fn.Builtin {
			outer.calls[call].caller = cmp.Or(outer.caller, invoke.Pos)
		}
	}
	q.at = outer.calls[call]
	defer func() { q.at = outer }()
	return q.enter(fn, args)
}

func (q *signs) visitStmt(stmt ir.Stmt) {
	var defined *ir.Var
	switch s := stmt.(type) {
	case *ir.Let:
		defined = s.Var
	case *ir.Load:
		if q.span(s.Index); s.Unit == ir.Half {
			q.spans[s.Result] = between(0, math.MaxUint16)
		}
		defined = s.Result
	case *ir.Atomic: // Beside an unsigned word it is one too, so that a loop can tell whether its swap took place.
		if q.keepsWord(s, s.Unit) {
			q.updates[s] = true
		}
		q.spans[s.Result] = anyUnsigned()
	case *ir.Store:
		if q.keepsWord(s, s.Unit) && s.Buffer == q.entry.Shared {
			q.sharesWord = true
		}
	case *ir.Call, *ir.Nest, *ir.Barrier:
	default:
		panic(diag.Unhandled(s))
	}
	if q.words[defined] {
		q.spans[defined] = anyWord()
	}
}

// keepsWord surveys the operands of a store or an atomic, and reports whether it puts an unsigned word in 4 bytes.
func (q *signs) keepsWord(access ir.Stmt, unit ir.Unit) bool {
	operands := q.all(ir.Operands(access))
	return unit == ir.Word && operands[len(operands)-1].isLargeWord()
}

func (q *signs) spanOf(e ir.Expr) *span {
	switch e := e.(type) {
	case ir.Literal:
		if e.Hex {
			return between(float64(uint32(e.Value)), float64(uint32(e.Value)))
		}
	case *ir.Const:
		return q.span(e.Expr)
	case *ir.Apply:
		if e.Op == ir.Select {
			return q.choice(e)
		} else if q.words[e] {
			return anyWord()
		}
	case *ir.Lookup: // A table does not say which of its negative numbers were written as patterns.
		if q.span(e.Index); slices.ContainsFunc(e.Table.Values, func(v ir.Value) bool { return v.Int() < 0 }) {
			return between(math.MinInt32, math.MaxUint32)
		}
	default:
	}
	return nil
}

// choice looks at each operand of a Select only as it is when it is chosen.
func (q *signs) choice(e *ir.Apply) (chosen *span) {
	cond := q.span(e.Args[0])
	q.arm(cond, true, func() { chosen = q.span(e.Args[1]).union(chosen) })
	q.arm(cond, false, func() { chosen = q.span(e.Args[2]).union(chosen) })
	return cmp.Or(chosen, anyOf(e.Type))
}

func (q *signs) applied(e *ir.Apply, a, b *span) *span {
	switch operand := e.Args[0].ResultType(); {
	case e.Op == ir.Bits:
		return anyUnsigned()
	case operand.IsReal(), e.Op == ir.FromBits, q.indexers[e]:
		return anyOf(e.Type)
	case operand == ir.Bool:
		return applied(e.Op, e.Type, a, b)
	}
	if isShift(e.Op) && !b.within(between(0, 31)) {
		b = between(0, 31)
	}
	if heedsSigns(e.Op) {
		seen := q.at.operands[e]
		q.at.operands[e] = [2]*span{a.union(seen[0]), b.union(seen[1])}
	}
	if a.isLargeWord() || b.isLargeWord() {
		return appliedToWord(e, a, b)
	}
	// Any other number wraps as ever. It is known to be past the sign only if it was put together so, as a colour is.
	bounded := e.Op == ir.And || a.hi != math.MaxInt32 && b.hi != math.MaxInt32
	if s := applied(e.Op, ir.I64, a, b); bounded && !heedsSigns(e.Op) && s.within(anyUnsigned()) {
		s.twos = e.Op == ir.Shl && a.isPower()
		return s
	}
	return applied(e.Op, e.Type, a.wrapped(), b.wrapped())
}

func appliedToWord(e *ir.Apply, a, b *span) *span {
	if !e.Type.IsInt() {
		return applied(e.Op, e.Type, a, b)
	}
	s := applied(e.Op, ir.I64, a, b)
	s.word = !s.within(anyOf(ir.I32))
	return s
}

func isShift(op ir.Op) bool { return op == ir.Shl || op == ir.Shr || op == ir.ShrU }

// heedsSigns reports whether the low 32 bits of what op makes of Integers depend on more than theirs.
func heedsSigns(op ir.Op) bool {
	return op.IsComparison() || slices.Contains([]ir.Op{ir.Div, ir.Rem, ir.Min, ir.Max, ir.Abs, ir.Shr, ir.ShrU, ir.Convert}, op)
}

func anyUnsigned() *span { return between(0, math.MaxUint32) }

func anyWord() *span { return &span{hi: math.MaxUint32, word: true} }

// isLargeWord reports whether s stems from an unsigned word, and may be another number than its 32 bits say.
func (s *span) isLargeWord() bool { return s.word && !s.within(anyOf(ir.I32)) }

// wrapped returns the span of the 32 bits of s, with their sign.
func (s *span) wrapped() *span {
	switch {
	case s.within(anyOf(ir.I32)):
		return s
	case s.within(between(math.MaxInt32+1, math.MaxUint32)):
		return between(s.lo-(1<<32), s.hi-(1<<32))
	}
	return anyOf(ir.I32)
}
