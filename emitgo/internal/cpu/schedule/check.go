package schedule

import (
	"fmt"

	"github.com/codexgen/codexgen/emitgo/internal/cpu/graph"
	"github.com/codexgen/codexgen/internal/diag"
	"github.com/codexgen/codexgen/internal/ir"
)

// Check reports a value that is read where no statement has given it, or a store that has no statement.
func (p *Program) Check() error {
	c := &checker{given: map[any]int{}, stores: map[*graph.Node]int{}, olds: p.Olds}
	c.scope(func() { c.stmts(p.Body) })
	for _, n := range p.Live(p.Device) {
		if n.IsAccess() && n.Kind.Has(graph.Writes) && c.stores[n] != 1 && c.err == nil {
			c.err = fmt.Errorf("%s has %d statements", graph.Names{}.Operation(n), c.stores[n])
		}
	}
	return c.err
}

type checker struct {
	given  map[any]int // nodes and arrays, and how many scopes around give each
	order  []any
	stores map[*graph.Node]int
	olds   map[*graph.Node]*graph.Node
	err    error
}

func (c *checker) scope(check func()) {
	mark := len(c.order)
	check()
	for _, thing := range c.order[mark:] {
		c.given[thing]--
	}
	c.order = c.order[:mark]
}

func give[T any](c *checker, things ...T) {
	for _, thing := range things {
		c.given[thing]++
		c.order = append(c.order, thing)
	}
}

func (c *checker) read(nodes ...*graph.Node) {
	for _, n := range nodes {
		if n != nil && n.Kind != graph.Const && n.Type != ir.Device && c.given[n] == 0 && c.err == nil {
			c.err = fmt.Errorf("%s is read before it is given", graph.Names{}.Operation(n))
		}
	}
}

func (c *checker) test(conds ...graph.Cond) {
	for _, cond := range conds {
		c.read(cond.Node)
	}
}

func (c *checker) count(counter *graph.Node) {
	if counter != nil {
		c.read(counter.Turns)
		give(c, counter)
	}
}

func (c *checker) stmts(stmts []Stmt) {
	for _, stmt := range stmts {
		switch s := stmt.(type) {
		case *Compute:
			if c.test(s.Guard...); s.Node.Kind == graph.Final {
				c.read(s.Node.Args[0].Loop.Vars[s.Node.Index])
			} else {
				c.read(s.Node.Args...)
			}
			give(c, s.Node, c.olds[s.Node])
			c.stores[s.Node]++
		case *Branch:
			c.read(s.Cond)
			c.scope(func() { c.stmts(s.Then); c.read(s.Arm(true)...) })
			c.scope(func() { c.stmts(s.Else); c.read(s.Arm(false)...) })
			give(c, s.Selects...)
			Walk([]Stmt{s}, func(inner Stmt) { // A table that has a guard is read only under it.
				if fill, ok := inner.(*Sweep); ok {
					give(c, fill.Fills...)
				}
			})
		case *Repeat:
			c.repeat(s)
		case *Sweep:
			c.read(s.Limit)
			c.scope(func() { c.count(s.Counter); c.stmts(s.Body) })
			give(c, s.Fills...)
		case *Put:
			c.read(s.Value, s.Array.Counter)
		case *Get:
			if c.read(s.Array.Counter); c.given[s.Array] == 0 && c.err == nil {
				c.err = fmt.Errorf("table %d is read before it is filled", s.Array.Index)
			}
			give(c, s.Node)
		case *Clear:
		default:
			panic(diag.Unhandled(s))
		}
	}
}

func (c *checker) repeat(s *Repeat) {
	c.test(s.Guard...)
	c.test(s.Entry...)
	c.read(s.Init...)
	give(c, s.Vars...)
	c.scope(func() {
		c.count(s.Counter)
		for _, test := range s.Tests {
			c.stmts(test.Stmts)
			c.test(test.Cond)
		}
		c.stmts(s.Body)
		c.read(s.Next...)
	})
}
