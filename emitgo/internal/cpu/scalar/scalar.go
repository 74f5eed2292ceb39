// Package scalar spells a scheduled kernel as a Go function that runs one thread
// at a time. It is what processors with no vector path run.
//
// The code is for the compiler, not for people, and there is much of it, so it
// is written as text in the form that gofmt leaves alone.
package scalar

import (
	"bytes"
	"fmt"
	"strconv"
	"strings"

	"github.com/codexgen/codexgen/emitgo/internal/cpu/graph"
	"github.com/codexgen/codexgen/emitgo/internal/cpu/opt"
	"github.com/codexgen/codexgen/emitgo/internal/cpu/schedule"
	"github.com/codexgen/codexgen/internal/ir"
)

// Signature is the parameter list of the function for a tile, on every path.
const Signature = "(tile [4]int32, words []uint32, buffers [][]int32)"

var typeNames = [...]string{ir.Bool: "bool", ir.I32: "int32", ir.F32: "float32"}

type printer struct {
	lines     []line
	depth     int
	count     int
	variables map[*graph.Node]*variable
	buffers   map[int]bool
}

type line struct {
	depth    int
	text     string
	declares *variable
}

// A variable remembers whether it is read, since Go refuses one that is not.
type variable struct {
	name string
	read bool
}

// Write writes the function of that name which runs p. It may mention package math.
func Write(out *bytes.Buffer, name string, p *schedule.Program) {
	pr := &printer{variables: map[*graph.Node]*variable{}, buffers: map[int]bool{}, depth: 1}
	for _, array := range p.Arrays {
		pr.line(fmt.Sprintf("var t%d [%d]%s", array.Index, array.Len, typeNames[array.Type]))
	}
	if p.SharedWords > 0 {
		pr.line(fmt.Sprintf("var shared [%d]int32", p.SharedWords))
	}
	schedule.Walk(p.Body, pr.declareBuffer)
	pr.stmts(p.Body)

	fmt.Fprintf(out, "func %s%s {\n", name, Signature)
	for _, l := range pr.lines {
		indent := strings.Repeat("\t", l.depth)
		out.WriteString(indent + l.text + "\n")
		if l.declares != nil && !l.declares.read {
			out.WriteString(indent + "_ = " + l.declares.name + "\n")
		}
	}
	out.WriteString("}\n")
}

func (p *printer) declareBuffer(stmt schedule.Stmt) {
	if s, ok := stmt.(*schedule.Compute); ok && s.Node.Buffer != nil && !s.Node.Buffer.Shared {
		if index := s.Node.Buffer.Index; !p.buffers[index] {
			p.buffers[index] = true
			p.line(fmt.Sprintf("b%d := buffers[%d]", index, index))
		}
	}
}

func (p *printer) line(text string) { p.lines = append(p.lines, line{depth: p.depth, text: text}) }

// block writes "head {", body and "}".
func (p *printer) block(head string, body func()) {
	p.line(head + " {")
	p.depth++
	body()
	p.depth--
	p.line("}")
}

// define declares a variable for n, set to value or else to zero, and returns its name.
func (p *printer) define(n *graph.Node, value string) string {
	p.count++
	v := &variable{name: "v" + strconv.Itoa(p.count)}
	text := v.name + " := " + value
	if value == "" {
		text = "var " + v.name + " " + typeNames[n.Type]
	}
	p.variables[n], p.lines = v, append(p.lines, line{p.depth, text, v})
	return v.name
}

func (p *printer) stmts(stmts []schedule.Stmt) {
	for _, stmt := range stmts {
		switch s := stmt.(type) {
		case *schedule.Compute:
			p.guarded(s.Guard, func() { p.compute(s.Node) })
		case *schedule.Branch:
			p.branch(s)
		case *schedule.Repeat:
			p.repeat(s)
		case *schedule.Sweep:
			p.counted(s.Counter, func() { p.stmts(s.Body) })
		case *schedule.Get:
			p.define(s.Node, element(s.Array, s.Counter))
		case *schedule.Put:
			p.line(element(s.Array, s.Counter) + " = " + p.operand(s.Value))
		case *schedule.ClearShared:
			p.line("clear(shared[:])")
		}
	}
}

func element(array *schedule.Array, counter *graph.Node) string {
	if counter == nil {
		return fmt.Sprintf("t%d[0]", array.Index)
	}
	return fmt.Sprintf("t%d[i%d]", array.Index, counter.Depth())
}

func (p *printer) cond(c graph.Cond) string {
	if c.Want {
		return p.operand(c.Node)
	}
	return "!" + p.operand(c.Node)
}

func (p *printer) guarded(guard []graph.Cond, body func()) {
	if len(guard) == 0 {
		body()
		return
	}
	conds := make([]string, len(guard))
	for i, c := range guard {
		conds[i] = p.cond(c)
	}
	p.block("if "+strings.Join(conds, " && "), body)
}

func (p *printer) branch(s *schedule.Branch) {
	cond := p.operand(s.Cond)
	names := make([]string, len(s.Selects))
	for i, n := range s.Selects {
		names[i] = p.define(n, "")
	}
	arm := func(stmts []schedule.Stmt, arg int) {
		p.stmts(stmts)
		for i, n := range s.Selects {
			p.line(names[i] + " = " + p.operand(n.Args[arg]))
		}
	}
	switch {
	case len(s.Selects)+len(s.Then) == 0:
		p.block("if !"+cond, func() { arm(s.Else, 2) })
	case len(s.Selects)+len(s.Else) == 0:
		p.block("if "+cond, func() { arm(s.Then, 1) })
	default:
		p.block("if "+cond, func() {
			arm(s.Then, 1)
			p.lines = append(p.lines, line{depth: p.depth - 1, text: "} else {"})
			arm(s.Else, 2)
		})
	}
}

// counted writes a loop over the values of a counter.
func (p *printer) counted(counter *graph.Node, body func()) {
	index := "i" + strconv.Itoa(counter.Depth())
	first, turns := "", strconv.Itoa(int(counter.Range.Hi)+1)
	switch counter.Depth() {
	case graph.RowDepth:
		first, turns = fmt.Sprintf("tile[%d] + ", opt.WordRow), fmt.Sprintf("int(tile[%d])", opt.WordRows)
	case graph.ColumnDepth:
		first, turns = fmt.Sprintf("tile[%d] + ", opt.WordColumn), fmt.Sprintf("int(tile[%d])", opt.WordColumns)
	}
	p.block("for "+index+" := range "+turns, func() {
		p.define(counter, first+"int32("+index+")")
		body()
	})
}

func (p *printer) repeat(s *schedule.Repeat) {
	names := make([]string, len(s.Vars))
	for i, n := range s.Vars {
		names[i] = p.define(n, p.typed(s.Init[i]))
	}
	turn := func() {
		for _, test := range s.Tests {
			p.stmts(test.Stmts)
			p.block("if "+p.cond(graph.Cond{Node: test.Cond.Node, Want: !test.Cond.Want}), func() { p.line("break") })
		}
		p.stmts(s.Body)
		var changed, values []string
		for i, n := range s.Next {
			if n != s.Vars[i] {
				changed, values = append(changed, names[i]), append(values, p.operand(n))
			}
		}
		if len(changed) > 0 {
			p.line(strings.Join(changed, ", ") + " = " + strings.Join(values, ", "))
		}
	}
	p.guarded(s.Guard, func() {
		if s.Counter != nil {
			p.counted(s.Counter, turn)
		} else {
			p.block("for", turn)
		}
	})
}
