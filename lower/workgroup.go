package lower

import (
	"fmt"
	"slices"

	"github.com/codexgen/codexgen/internal/ir"
)

// The sizes of a workgroup that pages written for the original plug expect.
const (
	plainWorkgroup       = 64
	cooperativeWorkgroup = 256 // also the most that WebGPU promises
)

// defaultWorkgroup returns how many threads a workgroup of e has unless the host chooses.
func defaultWorkgroup(e *ir.Entry) int {
	if !slices.Contains(e.Inputs, ir.Input{Source: ir.Gid}) {
		if size, ok := assumedWorkgroup(e); ok {
			return size
		}
		return plainWorkgroup
	}
	if e.Barrier || e.Shared != nil || slices.ContainsFunc(e.Inputs, func(in ir.Input) bool { return in.Source >= ir.ThreadIndex }) {
		return cooperativeWorkgroup
	}
	return plainWorkgroup
}

// assumedWorkgroup returns n if all that e does with thread-idx-x is add it to block-idx-x * n.
func assumedWorkgroup(e *ir.Entry) (n int, ok bool) {
	args := make([]term, len(e.Inputs))
	for i, in := range e.Inputs {
		switch in {
		case ir.Input{Source: ir.ThreadIndex}:
			args[i] = term{kind: threadTerm}
		case ir.Input{Source: ir.BlockIndex}:
			args[i] = term{blockTerm, 1}
		}
	}
	s := strides{terms: map[*ir.Var]term{}, results: map[strideCall][]term{}}
	s.call(e.Func, args)
	return int(s.stride), s.stride > 0 && !s.unclear
}

// A term is what a value has to do with a thread's number.
type term struct {
	kind termKind
	n    int64 // from 1 to cooperativeWorkgroup
}

type termKind uint8

const (
	otherTerm  termKind = iota
	numberTerm          // n
	threadTerm          // thread-idx-x
	blockTerm           // block-idx-x, as it is given
	scaledTerm          // block-idx-x * n
	sumTerm             // block-idx-x * n, plus something
)

// A strides follows the thread's and the workgroup's index through an entry and its helpers.
type strides struct {
	terms   map[*ir.Var]term // One map serves, since no function is recursive.
	results map[strideCall][]term
	steps   int

	stride  int64
	unclear bool // there are two strides, or the thread's index has another use
}

type strideCall struct {
	fn   *ir.Func
	args string
}

// call returns the results of fn, without the device, or nil if they are of no interest.
func (s *strides) call(fn *ir.Func, args []term) []term {
	if s.unclear || !slices.ContainsFunc(args, func(t term) bool { return t.kind >= threadTerm }) {
		return nil
	}
	key := strideCall{fn, fmt.Sprint(args)}
	results, known := s.results[key]
	if !known {
		s.bind(fn.Params, args)
		results = s.body(fn.Body)
		s.results[key] = results
	}
	return results
}

func (s *strides) body(b *ir.Block) (results []term) {
	for n := range b.Nodes() {
		if s.steps++; s.steps > maxSteps {
			s.unclear = true
			break
		}
		switch n := n.(type) {
		case ir.Expr: // It is followed from the statement or the exit that reads it.
		case *ir.Let:
			s.terms[n.Var] = s.term(n.Value)
		case *ir.Call:
			s.bind(n.Results, s.call(n.Func, s.all(n.Args)))
		default:
			operands := s.all(ir.Operands(n))
			if _, yields := n.(*ir.Yield); yields && n == b.Exit {
				results = operands
			} else {
				s.consume(operands...)
			}
		}
	}
	return results
}

func (s *strides) bind(vars []*ir.Var, terms []term) {
	for i, v := range ir.Data(vars) {
		if delete(s.terms, v); terms != nil {
			s.terms[v] = terms[i]
		}
	}
}

func (s *strides) consume(operands ...term) {
	s.unclear = s.unclear || slices.Contains(operands, term{kind: threadTerm})
}

func (s *strides) all(exprs []ir.Expr) (terms []term) {
	for _, e := range ir.Data(exprs) {
		terms = append(terms, s.term(e))
	}
	return terms
}

func (s *strides) term(e ir.Expr) term {
	s.steps++
	if v, ok := constant(e); ok && e.ResultType().IsInt() {
		return small(numberTerm, v.Int())
	}
	operands := s.all(ir.Operands(e))
	switch e := e.(type) {
	case *ir.Var:
		return s.terms[e]
	case *ir.Invoke:
		return append(s.call(e.Func, operands), term{})[0]
	case *ir.Apply:
		if len(operands) == 2 {
			return s.combine(e.Op, operands[0], operands[1])
		}
	default:
	}
	s.consume(operands...)
	return term{}
}

func (s *strides) combine(op ir.Op, a, b term) term {
	if op == ir.Shl && b.kind == numberTerm {
		op, b = ir.Mul, small(numberTerm, 1<<b.n)
	}
	if a.kind < b.kind {
		a, b = b, a
	}
	if op == ir.Add && a.kind >= scaledTerm && b.kind == threadTerm {
		s.stride, s.unclear = a.n, s.unclear || s.stride != 0 && s.stride != a.n
		return term{}
	}
	s.consume(a, b)
	switch {
	case op == ir.Add && a.kind >= scaledTerm && b.kind <= numberTerm:
		return term{sumTerm, a.n}
	case op == ir.Mul && b.kind == numberTerm && a.kind == numberTerm:
		return small(numberTerm, a.n*b.n)
	case op == ir.Mul && b.kind == numberTerm && (a.kind == blockTerm || a.kind == scaledTerm):
		return small(scaledTerm, a.n*b.n)
	}
	return term{}
}

// small returns a term of the given kind, if n can be the size of a workgroup.
func small(kind termKind, n int64) term {
	if n < 1 || n > cooperativeWorkgroup {
		return term{}
	}
	return term{kind, n}
}
