package lower

import (
	"slices"

	"github.com/codexgen/codexgen/internal/diag"
	"github.com/codexgen/codexgen/internal/ir"
)

const (
	maxSurveySteps = 1 << 20 // for one entry, after which nothing is proved
	maxRounds      = 6       // in which a loop's bounds may settle, before they are given up
)

// A survey runs an entry on spans, and enters a function anew at each call.
type survey struct {
	inquiry inquiry
	entry   *ir.Entry
	spans   map[*ir.Var]*span // One map serves, since no function is recursive.
	steps   int
	marks   []float64 // what the loops at hand compare with, and so where their bounds may settle

	doubtful bool // here, something unknown decides which threads run
}

// An inquiry is what a survey is run for. It decides what is looked into.
type inquiry interface {
	// visitCall returns the results of a call, or nil if nothing is known of them.
	visitCall(call ir.Node) []*span
	// visitStmt sees a statement once its variables have their spans. No operand of an access has been looked at.
	visitStmt(ir.Stmt)
	// spanOf returns the span of an expression, or nil to leave that to the survey.
	spanOf(ir.Expr) *span
	// applied returns the span of an operation that is no Select, given those of its first and last operands.
	applied(e *ir.Apply, a, b *span) *span
}

func newSurvey(e *ir.Entry, q inquiry) *survey {
	return &survey{inquiry: q, entry: e, spans: map[*ir.Var]*span{}}
}

// thread surveys the threads with the given indices, in workgroups of the given sizes.
func (s *survey) thread(index, size *span) {
	args := make([]*span, len(s.entry.Inputs))
	for i, param := range ir.Data(s.entry.Func.Params) {
		//exhaustive:ignore Nothing bounds the rest.
		switch args[i] = anyOf(param.Type); s.entry.Inputs[i].Source {
		case ir.ThreadIndex:
			args[i] = &span{lo: index.lo, hi: index.hi, thread: true}
		case ir.BlockDim:
			args[i] = between(size.lo, size.hi)
		case ir.Gid, ir.BlockIndex:
			args[i].lo = 0
		}
	}
	s.enter(s.entry.Func, args)
}

// bind gives vars their spans, or if there are none those of their types.
func (s *survey) bind(vars []*ir.Var, spans []*span) {
	for i, v := range ir.Data(vars) {
		if spans == nil {
			s.spans[v] = anyOf(v.Type)
		} else {
			s.spans[v] = spans[i]
		}
	}
}

// outcomes gathers the values with which the paths through a region leave it, or go round again.
type outcomes struct{ yields, agains []*span }

func gather(all *[]*span, values []*span) {
	if *all == nil {
		*all = make([]*span, len(values))
	}
	for i, v := range values {
		(*all)[i] = v.union((*all)[i])
	}
}

// region returns what a region yields, or nil if nothing is known of that.
func (s *survey) region(b *ir.Block) []*span {
	if yield, straight := b.Exit.(*ir.Yield); straight { // Its results stay the values that they are.
		s.stmts(b)
		return s.all(yield.Values)
	}
	var out outcomes
	s.block(b, &out)
	return out.yields
}

// call returns the results of a call, or nil if nothing is known of them.
func (s *survey) call(call ir.Node) []*span {
	if s.steps > maxSurveySteps {
		return nil
	}
	return s.inquiry.visitCall(call)
}

// enter returns what fn gives for some arguments.
func (s *survey) enter(fn *ir.Func, args []*span) []*span {
	s.bind(fn.Params, args)
	return s.region(fn.Body)
}

// givesSpans reports whether fn has a result that a span says anything of.
func givesSpans(fn *ir.Func) bool {
	return slices.ContainsFunc(fn.Results, func(r ir.Result) bool { return r.Type.IsInt() || r.Type == ir.Bool })
}

func (s *survey) stmts(b *ir.Block) {
	for _, stmt := range b.Stmts {
		switch s.steps++; stmt := stmt.(type) {
		case *ir.Let:
			s.spans[stmt.Var] = s.span(stmt.Value)
		case *ir.Call:
			s.bind(stmt.Results, s.call(stmt))
		case *ir.Nest:
			s.bind(stmt.Results, s.region(stmt.Body))
		case *ir.Load:
			s.spans[stmt.Result] = anyOf(ir.I32)
		case *ir.Atomic:
			s.spans[stmt.Result] = anyOf(ir.I32)
		case *ir.Store, *ir.Barrier:
		default:
			panic(diag.Unhandled(stmt))
		}
		s.inquiry.visitStmt(stmt)
	}
}

func (s *survey) block(b *ir.Block, out *outcomes) {
	if s.steps++; s.steps > maxSurveySteps {
		return
	}
	s.stmts(b)
	switch exit := b.Exit.(type) {
	case *ir.Yield:
		gather(&out.yields, s.all(exit.Values))
	case *ir.Again:
		gather(&out.agains, s.all(exit.Values))
	case *ir.If:
		cond := s.span(exit.Cond)
		s.arm(cond, true, func() { s.block(exit.Then, out) })
		s.arm(cond, false, func() { s.block(exit.Else, out) })
	case *ir.Loop:
		s.loop(exit, out)
	default:
		panic(diag.Unhandled(exit))
	}
}

// arm calls visit, if cond can be as wanted, and meanwhile narrows the spans that cond compares.
func (s *survey) arm(cond *span, want bool, visit func()) {
	before, doubtful := map[*span]span{}, s.doubtful
	if s.assume(cond, want, before) {
		s.doubtful = s.doubtful || cond.doubtful && cond.lo != cond.hi
		visit()
	}
	for changed, was := range before {
		*changed = was
	}
	s.doubtful = doubtful
}

// assume reports whether cond can be as wanted, and keeps in before the spans that it narrows.
func (s *survey) assume(cond *span, want bool, before map[*span]span) bool {
	if s.steps++; cond.lo == cond.hi || s.steps > maxSurveySteps {
		return cond.lo != cond.hi || want == (cond.lo == 1)
	}
	switch op := cond.op; {
	case op == ir.Not:
		return s.assume(cond.a, !want, before)
	case op == ir.And && want, op == ir.Or && !want:
		return s.assume(cond.a, want, before) && s.assume(cond.b, want, before)
	case op.IsComparison():
		if !want {
			op = op.Opposite()
		}
		if !possible(op, cond.a, cond.b) {
			return false
		}
		for _, operand := range []*span{cond.a, cond.b} {
			if _, kept := before[operand]; !kept {
				before[operand] = *operand
			}
		}
		if cond.a != cond.b {
			narrow(op, cond.a, cond.b)
		}
	}
	return true
}

func (s *survey) loop(l *ir.Loop, out *outcomes) {
	var vars []*span
	gather(&vars, s.all(l.Init))
	outer := s.marks
	defer func() { s.marks = outer }()
	for round, grown := 0, true; grown; round++ {
		s.bind(l.Vars, vars)
		s.marks, out.agains, grown = []float64{0}, nil, false
		s.block(l.Body, out)
		if round >= maxRounds {
			s.marks = nil
		}
		for i, next := range out.agains {
			if was := vars[i]; !was.covers(next) {
				vars[i], grown = s.widened(was, next, anyOf(ir.Data(l.Vars)[i].Type)), true
			}
		}
	}
}

// widened returns was with each bound that next passes moved on to a mark, or else to that of whole.
func (s *survey) widened(was, next, whole *span) *span {
	if wide := was.union(next); !wide.within(whole) { // Only with numbers as they are in Codex.
		if whole = anyUnsigned(); !wide.within(whole) {
			whole = anyOf(ir.I64)
		}
	}
	for _, mark := range s.marks {
		if mark <= next.lo {
			whole.lo = max(whole.lo, mark)
		}
		if mark >= next.hi {
			whole.hi = min(whole.hi, mark)
		}
	}
	wide := was.union(next)
	if wide.twos = false; next.lo < was.lo {
		wide.lo = whole.lo
	}
	if next.hi > was.hi {
		wide.hi = whole.hi
	}
	return wide
}

func (s *survey) all(exprs []ir.Expr) []*span {
	spans := []*span{}
	for _, e := range ir.Data(exprs) {
		spans = append(spans, s.span(e))
	}
	return spans
}

func (s *survey) span(e ir.Expr) *span {
	t := e.ResultType()
	s.steps++
	if known := s.inquiry.spanOf(e); known != nil {
		return known
	}
	switch e := e.(type) {
	case ir.Literal:
		return spanOfConstant(t, e.Value)
	case *ir.Const:
		return spanOfConstant(t, e.Value)
	case *ir.Var:
		return s.spans[e]
	case *ir.Invoke:
		return append(s.call(e), anyOf(t))[0]
	case *ir.Lookup:
		all := between(0, 0)
		for _, v := range e.Table.Values {
			all = all.union(spanOfConstant(t, v))
		}
		s.steps += len(e.Table.Values)
		return all
	case *ir.Apply:
		return s.apply(e)
	case *ir.Make, *ir.Member:
		panic(ir.OnlyRegrouped)
	default:
		panic(diag.Unhandled(e))
	}
}

func (s *survey) apply(e *ir.Apply) *span {
	args := s.all(e.Args)
	a, b := args[0], args[len(args)-1]
	switch {
	case e.Op == ir.Select && a.lo == a.hi:
		return args[2-int(a.lo)]
	case e.Op == ir.Select:
		return args[1].union(b)
	case e.Op.IsComparison() && b.lo == b.hi:
		s.marks = append(s.marks, b.lo)
	case e.Op.IsComparison() && a.lo == a.hi:
		s.marks = append(s.marks, a.lo)
	}
	return s.inquiry.applied(e, a, b)
}
