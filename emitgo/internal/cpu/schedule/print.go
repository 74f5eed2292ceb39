package schedule

import (
	"fmt"
	"slices"
	"strings"

	"github.com/codexgen/codexgen/emitgo/internal/cpu/graph"
	"github.com/codexgen/codexgen/internal/diag"
)

func (p *Program) String() string {
	pr := &printer{names: graph.Names{}, olds: p.Olds}
	pr.stmts(p.Body)
	return pr.out.String()
}

type printer struct {
	out   strings.Builder
	names graph.Names
	olds  map[*graph.Node]*graph.Node
	depth int
}

func (p *printer) line(format string, args ...any) {
	p.out.WriteString(strings.Repeat("  ", p.depth))
	fmt.Fprintf(&p.out, format+"\n", args...)
}

func (p *printer) inside(stmts []Stmt, last func()) {
	p.depth++
	p.stmts(stmts)
	last()
	p.depth--
}

func (p *printer) assign(to, from []*graph.Node) {
	if len(to) > 0 {
		p.line("%s = %s", p.names.List(to), p.names.List(from))
	}
}

func (p *printer) stmts(stmts []Stmt) {
	for _, stmt := range stmts {
		switch s := stmt.(type) {
		case *Compute:
			p.compute(s)
		case *Branch:
			p.line("if %s", p.names.Of(s.Cond))
			p.inside(s.Then, func() { p.assign(s.Selects, s.Arm(true)) })
			if len(s.Else)+len(s.Selects) > 0 {
				p.line("else")
				p.inside(s.Else, func() { p.assign(s.Selects, s.Arm(false)) })
			}
		case *Repeat:
			p.assign(s.Vars, s.Init)
			p.line("loop%s%s%s", p.names.Counted(s.Counter), p.names.Conds("if", s.Guard), p.names.Conds("entered if", s.Entry))
			for _, test := range s.Tests {
				p.inside(test.Stmts, func() { p.line("%s", p.names.Conds("while", []graph.Cond{test.Cond})[1:]) })
			}
			p.inside(s.Body, func() { p.assign(s.Vars, s.Next) })
		case *Sweep:
			if s.Limit != nil {
				p.line("each%s below %s", p.names.Counted(s.Counter), p.names.Of(s.Limit))
			} else {
				p.line("each%s", p.names.Counted(s.Counter))
			}
			p.inside(s.Body, func() {})
		case *Put:
			p.line("table%d = %s", s.Array.Index, p.names.Of(s.Value))
		case *Get:
			p.line("%s = table%d", p.names.Of(s.Node), s.Array.Index)
		case *Clear:
			p.line("clear shared")
		default:
			panic(diag.Unhandled(s))
		}
	}
}

// compute leaves out devices, since the order of the statements says all that they do.
func (p *printer) compute(s *Compute) {
	//exhaustive:ignore The rest print as they do in the graph.
	switch n := s.Node; n.Kind {
	case graph.Word:
	case graph.Final:
		p.names[n] = p.names.Of(n.Args[0].Loop.Vars[n.Index])
	case graph.Load:
		p.line("%s = %s", p.names.Of(n), p.names.Access(n, n.Args[0]))
	case graph.Store, graph.Atomic:
		result := ""
		if old := p.olds[n]; old != nil {
			result = p.names.Of(old) + " = "
		}
		p.line("%s%s%s", result, p.names.Access(n, slices.Concat(n.Args[:2], n.Args[3:])...), p.names.Conds("if", s.Guard))
	default:
		p.line("%s = %s", p.names.Of(n), p.names.Operation(n))
	}
}
