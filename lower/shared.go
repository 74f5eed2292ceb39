package lower

import (
	"slices"

	"github.com/codexgen/codexgen/internal/ir"
)

// sizeSharedMemory decides how many words the shared memory of e has. Only stores
// count, since a load past the last word stored gives 0 whatever the size.
//
// A size below the default must hold in any workgroup. One above it costs the host a higher
// limit, so it is taken only from what the threads of the entry's own workgroup do, one by one.
func sizeSharedMemory(e *ir.Entry) {
	if e.Shared == nil {
		return
	}
	s := newSizing(e)
	s.thread(between(0, ir.MaxWorkgroup-1), between(1, ir.MaxWorkgroup))
	reached, complete := s.reached, s.steps <= maxSurveySteps

	e.SharedWords = ir.DefaultSharedWords
	if size := float64(e.Workgroup); complete && s.large && !s.fitsOwnWorkgroup() {
		s.needed, s.resolved = 0, s.past
		if e.Axes { // The host always chooses such a workgroup.
			s.thread(between(0, 0), between(1, 1))
		}
		for t := 0.0; t < size && !e.Axes; t++ {
			s.thread(between(t, t), between(size, size))
		}
		if s.steps <= maxSurveySteps {
			e.SharedWords = max(e.SharedWords, s.needed)
		}
	}
	if e.SharedProven = complete && reached.lo >= 0 && reached.hi < float64(e.SharedWords); e.SharedProven {
		e.SharedWords = int(reached.hi) + 1
	}
}

// A sizing is a survey of the words of shared memory that an entry stores.
type sizing struct {
	*survey
	resolved bool // that a store is doubtful is no matter, since the default size will not do anyway

	reached *span // all the words stored
	large   bool  // some may lie past the default size
	past    bool  // some store lies wholly past it
	needed  int   // the words that the stores which are not in doubt need
}

func newSizing(e *ir.Entry) *sizing {
	s := &sizing{reached: between(0, 0)}
	s.survey = newSurvey(e, s)
	return s
}

// fitsOwnWorkgroup reports whether the default size will do for the entry's own workgroup, which spares a survey of each thread.
func (s *sizing) fitsOwnWorkgroup() bool {
	size := float64(s.entry.Workgroup)
	own := newSizing(s.entry)
	own.thread(between(0, size-1), between(size, size))
	return !s.entry.Axes && own.steps <= maxSurveySteps && own.reached.hi < ir.DefaultSharedWords
}

func (s *sizing) visitCall(call ir.Node) []*span {
	if fn := ir.Callee(call); slices.Contains(fn.Buffers, s.entry.Shared) || givesSpans(fn) {
		return s.enter(fn, s.all(ir.Operands(call)))
	}
	return nil
}

func (s *sizing) visitStmt(stmt ir.Stmt) {
	store, ok := stmt.(*ir.Store)
	if !ok || store.Buffer != s.entry.Shared {
		return
	}
	word := s.span(store.Index)
	if store.Unit == ir.Half {
		word = applied(ir.Shr, store.Index.ResultType(), word, between(1, 1))
	}
	s.reached = s.reached.union(word)
	s.large = s.large || word.hi >= ir.DefaultSharedWords && !word.vague()
	s.past = s.past || word.lo >= ir.DefaultSharedWords
	if (!s.doubtful || s.resolved) && word.lo >= 0 && word.hi < ir.MaxSharedWords {
		s.needed = max(s.needed, int(word.hi)+1)
	}
}

func (s *sizing) spanOf(e ir.Expr) *span {
	if a, ok := e.(*ir.Apply); ok && a.Args[0].ResultType().IsReal() || e.ResultType().IsReal() {
		return anyOf(e.ResultType())
	}
	return nil
}

func (*sizing) applied(e *ir.Apply, a, b *span) *span { return applied(e.Op, e.Type, a, b) }
