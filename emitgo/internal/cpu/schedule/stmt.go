// Package schedule turns a kernel's graph into statements. Each value is
// computed once, in the outermost loop that can compute it and the innermost
// branch that needs it. A kernel with barriers is then cut into phases, each of
// which runs for all the threads of a workgroup before the next.
package schedule

import (
	"github.com/codexgen/codexgen/emitgo/internal/cpu/graph"
	"github.com/codexgen/codexgen/internal/ir"
)

// A Program runs one tile of threads. Values are named by their nodes. Constants
// have no statement, and a node may be computed again in a later loop.
type Program struct {
	Body        []Stmt
	Arrays      []*Array
	SharedWords int // as many as the kernel can reach
}

// An Array is scratch memory with an element for each value of a counter.
type Array struct {
	Index int // in the program's Arrays
	Type  ir.Type
	Len   int
}

// A Stmt is one of the pointer types below.
type Stmt interface{ stmt() }

// A Compute computes a node. A store happens only where Guard holds, which is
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

// A Repeat runs a loop of the source where Guard holds. Afterwards the variables
// that are Kept name their last values.
type Repeat struct {
	Counter          *graph.Node // nil unless the loop is counted
	Guard            []graph.Cond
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

// A Sweep runs its body for each row of the tile, each column, or each turn of a
// table. Turns do not depend on each other, so they can share a vector.
type Sweep struct {
	Counter *graph.Node
	Body    []Stmt
}

// A Put sets the element of an array for the present turn of a counter.
type Put struct {
	Array          *Array
	Counter, Value *graph.Node
}

// A Get gives Node the element of an array for the present turn of a counter,
// or the first element if Counter is nil.
type Get struct {
	Node    *graph.Node
	Array   *Array
	Counter *graph.Node
}

// A ClearShared zeroes the workgroup's memory.
type ClearShared struct{}

func (*Compute) stmt()     {}
func (*Branch) stmt()      {}
func (*Repeat) stmt()      {}
func (*Sweep) stmt()       {}
func (*Put) stmt()         {}
func (*Get) stmt()         {}
func (*ClearShared) stmt() {}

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
		}
	}
}

// Reads calls visit for each value that stmt reads, apart from the statements inside it.
func Reads(stmt Stmt, visit func(*graph.Node)) {
	values := func(nodes ...*graph.Node) {
		for _, n := range nodes {
			visit(n)
		}
	}
	conds := func(conds ...graph.Cond) {
		for _, c := range conds {
			visit(c.Node)
		}
	}
	switch s := stmt.(type) {
	case *Compute:
		conds(s.Guard...)
		switch n := s.Node; n.Kind {
		case graph.Final:
			visit(n.Args[0].Loop.Vars[n.Index])
		case graph.Load:
			visit(n.Args[0])
		case graph.Store:
			values(n.Args[:2]...)
		case graph.Apply, graph.MulHigh:
			values(n.Args...)
		}
	case *Branch:
		visit(s.Cond)
		for _, n := range s.Selects {
			values(n.Args[1:]...)
		}
	case *Repeat:
		conds(s.Guard...)
		values(s.Init...)
		values(s.Next...)
		for _, test := range s.Tests {
			conds(test.Cond)
		}
	case *Put:
		visit(s.Value)
	}
}

// Work estimates the operations of one thread, up to a million.
func (p *Program) Work() int {
	total := 0
	Walk(p.Body, func(stmt Stmt) {
		if rows, ok := stmt.(*Sweep); ok && rows.Counter.Depth() == graph.RowDepth {
			total = work(rows.Body)
		}
	})
	return max(total, 1)
}

func work(stmts []Stmt) int {
	total := 0
	for _, stmt := range stmts {
		switch s := stmt.(type) {
		case *Branch:
			total += (work(s.Then) + work(s.Else) + 1) / 2
		case *Repeat:
			turn := work(s.Body)
			for _, test := range s.Tests {
				turn += work(test.Stmts)
			}
			total += min(turn, 1<<18) * graph.LikelyTurns(s.Counter)
		case *Sweep:
			total += work(s.Body)
		default:
			total++
		}
		total = min(total, 1<<20)
	}
	return total
}
