// Package schedule turns a kernel's graph into statements. Each value is
// computed once, in the outermost loop that can compute it and the innermost
// branch that needs it.
package schedule

import (
	"github.com/codexgen/codexgen/emitgo/internal/cpu/graph"
	"github.com/codexgen/codexgen/emitgo/internal/cpu/opt"
	"github.com/codexgen/codexgen/emitgo/internal/cpu/tile"
	"github.com/codexgen/codexgen/internal/diag"
	"github.com/codexgen/codexgen/internal/ir"
)

// A Program runs one tile of threads. Values are named by their nodes. Constants
// have no statement, and a node may be computed again in a later loop.
type Program struct {
	opt.Kernel
	Body   []Stmt
	Arrays []*Array
	Olds   map[*graph.Node]*graph.Node // the word that an atomic finds, if that is read; its statement gives both
}

// An Array is scratch memory with an element for each value of a counter.
type Array struct {
	Index   int // in the program's Arrays
	Type    ir.Type
	Counter *graph.Node
	Len     int
}

// A Stmt is one of the pointer types below.
//
//sumtype:decl
type Stmt interface{ stmt() }

// A Compute computes a node. A store or an atomic happens only where Guard holds, which is
// what the branches around it leave of its own.
type Compute struct {
	Node  *graph.Node
	Guard []graph.Cond
}

// A Branch computes selects on one condition. Each arm holds what only it needs.
type Branch struct {
	Cond       *graph.Node
	Then, Else []Stmt
	Selects    []*graph.Node
}

// Arm returns what the selects are when Cond is want.
func (s *Branch) Arm(want bool) []*graph.Node {
	values := make([]*graph.Node, len(s.Selects))
	for i, n := range s.Selects {
		if values[i] = n.Args[2]; want {
			values[i] = n.Args[1]
		}
	}
	return values
}

// A Repeat runs a loop of the source where Guard holds. Afterwards the variables
// that are Kept name their last values.
type Repeat struct {
	Origin           *graph.Origin
	Counter          *graph.Node  // or nil
	Guard, Entry     []graph.Cond // as in a [graph.Loop]
	Vars, Init, Next []*graph.Node
	Kept             []bool
	Tests            []Test
	Body             []Stmt
}

// A Test ends its loop unless Cond holds after Stmts.
type Test struct {
	Stmts []Stmt
	Cond  graph.Cond
}

// A Sweep runs its body for each plane, row or column of the tile, or for each
// element of a table. Turns do not depend on each other, so they can share a vector.
type Sweep struct {
	Counter *graph.Node
	Limit   *graph.Node // if not nil, it takes no more turns than this, which is at least 1
	Fills   []*Array    // the table's, if it is one
	Body    []Stmt
}

// A Put sets the element of an array for the present turn of its counter.
type Put struct {
	Array *Array
	Value *graph.Node
}

// A Get gives Node the element of an array for the present turn of its counter.
type Get struct {
	Node  *graph.Node
	Array *Array
}

// A Clear zeroes the workgroup's memory, of which nothing past Words is ever stored to.
type Clear struct {
	Buffer *graph.Buffer
	Words  int32
	Seats  *Seats // nor past these, if it is not nil
}

// Seats bounds the words that threads store to by where they sit: there are no more than
// First, and so many for each of the workgroup's rows and columns.
type Seats struct{ First, PerRow, PerColumn int32 }

func (*Compute) stmt() {}
func (*Branch) stmt()  {}
func (*Repeat) stmt()  {}
func (*Sweep) stmt()   {}
func (*Put) stmt()     {}
func (*Get) stmt()     {}
func (*Clear) stmt()   {}

// Origin returns where in the source a statement comes from.
func (p *Program) Origin(stmt Stmt) *graph.Origin {
	switch s := stmt.(type) {
	case *Compute:
		return s.Node.Origin
	case *Branch:
		if len(s.Selects) > 0 {
			return s.Selects[0].Origin
		}
		return s.Cond.Origin
	case *Repeat:
		return s.Origin
	case *Sweep:
		if s.Fills != nil {
			return p.Origin(s.Body[len(s.Body)-1])
		}
		return p.Root
	case *Put:
		return s.Value.Origin
	case *Get:
		return s.Node.Origin
	case *Clear:
		return p.Root
	default:
		panic(diag.Unhandled(s))
	}
}

// Walk calls visit for each statement in stmts, however deep, outer ones first.
func Walk(stmts []Stmt, visit func(Stmt)) {
	for _, stmt := range stmts {
		visit(stmt)
		switch s := stmt.(type) {
		case *Branch:
			Walk(s.Then, visit)
			Walk(s.Else, visit)
		case *Repeat:
			for _, test := range s.Tests {
				Walk(test.Stmts, visit)
			}
			Walk(s.Body, visit)
		case *Sweep:
			Walk(s.Body, visit)
		case *Compute, *Put, *Get, *Clear:
		default:
			panic(diag.Unhandled(s))
		}
	}
}

// Accesses returns the loads and stores in stmts, however deep, in order.
func Accesses(stmts []Stmt) (accesses []*graph.Node) {
	Walk(stmts, func(stmt Stmt) {
		if s, ok := stmt.(*Compute); ok && s.Node.IsAccess() {
			accesses = append(accesses, s.Node)
		}
	})
	return accesses
}

// Count returns how many statements of type S there are in stmts, however deep.
func Count[S Stmt](stmts []Stmt) (count int) {
	Walk(stmts, func(stmt Stmt) {
		if _, ok := stmt.(S); ok {
			count++
		}
	})
	return count
}

// Work estimates the operations of one thread, up to a million. It is a round figure, which outlasts small edits.
func (p *Program) Work() int { return tile.Round(max(Work(p.Body), 1)) }

// Work estimates the operations of stmts, leaving out tables, up to a million.
func Work(stmts []Stmt) int {
	total := 0
	for _, stmt := range stmts {
		switch s := stmt.(type) {
		case *Branch:
			total += (Work(s.Then) + Work(s.Else) + 1) / 2
		case *Repeat:
			total += int(min(int64(s.TurnWork())*int64(graph.LikelyTurns(s.Counter)), 1<<20))
		case *Sweep:
			if s.Fills == nil {
				total += Work(s.Body)
			}
		case *Compute:
			if s.Node.Deps != 0 && s.Node.Cost() > 0 {
				total++
			}
		case *Put, *Get, *Clear:
			total++
		default:
			panic(diag.Unhandled(s))
		}
		total = min(total, 1<<20)
	}
	return total
}

// Turn returns the statements of a turn, its tests' included.
func (s *Repeat) Turn() (stmts []Stmt) {
	for _, test := range s.Tests {
		stmts = append(stmts, test.Stmts...)
	}
	return append(stmts, s.Body...)
}

// TurnWork estimates the operations of one turn.
func (s *Repeat) TurnWork() int { return Work(s.Turn()) + 1 }
