package schedule

import (
	"slices"

	"github.com/codexgen/codexgen/emitgo/internal/cpu/graph"
)

// A phaser cuts a thread's statements at its barriers. Each piece becomes a
// sweep over the workgroup's threads. A branch or loop with a barrier in it goes
// the same way in every thread, so it runs once, around those sweeps. A value
// that outlives its piece is kept in an array, an element to a thread.
type phaser struct {
	*scheduler
	column *graph.Node
	sweeps []*Sweep
	arrays map[*graph.Node]*Array
}

func (s *scheduler) phases(thread []Stmt, column *graph.Node) []Stmt {
	p := &phaser{scheduler: s, column: column, arrays: map[*graph.Node]*Array{}}
	stmts := p.cut(thread)
	if len(p.sweeps) > 1 {
		p.link()
	}
	return stmts
}

func isBarrier(stmt Stmt) bool {
	c, ok := stmt.(*Compute)
	return ok && c.Node.Kind == graph.Barrier
}

func hasBarrier(stmt Stmt) (found bool) {
	Walk([]Stmt{stmt}, func(s Stmt) { found = found || isBarrier(s) })
	return found
}

func (p *phaser) cut(stmts []Stmt) []Stmt {
	var out, piece []Stmt
	flush := func(more ...Stmt) {
		if piece = append(piece, more...); len(piece) > 0 {
			sweep := &Sweep{p.column, piece}
			out, p.sweeps, piece = append(out, sweep), append(p.sweeps, sweep), nil
		}
	}
	for _, stmt := range stmts {
		if !hasBarrier(stmt) {
			piece = append(piece, stmt)
			continue
		}
		switch s := stmt.(type) {
		case *Branch:
			puts, gets := p.decide(graph.Cond{Node: s.Cond})
			flush(puts...)
			out = append(append(out, gets...), p.branch(s))
		case *Repeat:
			puts, gets := p.decide(s.Guard...)
			flush(append(puts, p.carry(s.Vars, s.Init)...)...)
			out = append(append(out, gets...), p.repeat(s))
		default:
			flush()
		}
	}
	flush()
	return out
}

// decide returns the statements that take conditions from the first thread to the whole workgroup.
func (p *phaser) decide(conds ...graph.Cond) (puts, gets []Stmt) {
	for _, c := range conds {
		if c.Node.Depth() >= graph.ColumnDepth {
			puts = append(puts, &Put{p.arrayOf(c.Node), p.column, c.Node})
			gets = append(gets, &Get{Node: c.Node, Array: p.arrayOf(c.Node)})
		}
	}
	return puts, gets
}

// carry returns the statements that give each of nodes its value for later pieces.
func (p *phaser) carry(nodes, values []*graph.Node) (puts []Stmt) {
	for i, n := range nodes {
		puts = append(puts, &Put{p.arrayOf(n), p.column, values[i]})
	}
	return puts
}

func (p *phaser) branch(s *Branch) *Branch {
	arm := func(stmts []Stmt, arg int) []Stmt {
		var values []*graph.Node
		for _, n := range s.Selects {
			values = append(values, n.Args[arg])
		}
		return p.cut(append(stmts, p.carry(s.Selects, values)...))
	}
	return &Branch{Cond: s.Cond, Then: arm(s.Then, 1), Else: arm(s.Else, 2)}
}

func (p *phaser) repeat(s *Repeat) *Repeat {
	r := &Repeat{Counter: s.Counter, Guard: s.Guard}
	for _, test := range s.Tests {
		puts, gets := p.decide(test.Cond)
		r.Tests = append(r.Tests, Test{append(p.cut(append(test.Stmts, puts...)), gets...), test.Cond})
	}
	r.Body = p.cut(append(s.Body, p.carry(s.Vars, s.Next)...))
	return r
}

func (p *phaser) arrayOf(n *graph.Node) *Array {
	if p.arrays[n] == nil {
		p.arrays[n] = p.array(n.Type, p.column)
	}
	return p.arrays[n]
}

// link has each sweep get what it takes from others, and put what they take from it.
func (p *phaser) link() {
	taken := map[*graph.Node]bool{}
	made := make([][]*graph.Node, len(p.sweeps))
	for i, sweep := range p.sweeps {
		have := map[*graph.Node]bool{}
		Walk(sweep.Body, func(s Stmt) {
			for _, n := range defines(s) {
				have[n] = true
			}
		})
		for _, s := range sweep.Body {
			made[i] = append(made[i], defines(s)...)
		}
		var gets []Stmt
		Walk(sweep.Body, func(s Stmt) {
			Reads(s, func(n *graph.Node) {
				if !have[n] && n.Depth() >= graph.ColumnDepth && n.Kind != graph.Counter {
					have[n], taken[n] = true, true
					gets = append(gets, &Get{n, p.arrayOf(n), p.column})
				}
			})
		})
		sweep.Body = slices.Concat(gets, sweep.Body)
	}
	for i, sweep := range p.sweeps {
		for _, n := range made[i] {
			if taken[n] {
				sweep.Body = append(sweep.Body, &Put{p.arrays[n], p.column, n})
			}
		}
	}
}

// defines returns the values that stmt gives, apart from the statements inside it.
func defines(stmt Stmt) []*graph.Node {
	switch s := stmt.(type) {
	case *Compute:
		return []*graph.Node{s.Node}
	case *Get:
		return []*graph.Node{s.Node}
	case *Branch:
		return s.Selects
	case *Repeat:
		return s.Vars
	}
	return nil
}
