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
	"github.com/codexgen/codexgen/emitgo/internal/cpu/tile"
	"github.com/codexgen/codexgen/internal/diag"
	"github.com/codexgen/codexgen/internal/ir"
)

var typeNames = [...]string{ir.Bool: "bool", ir.I32: "int32", ir.I64: "int64", ir.F32: "float32", ir.F64: "float64"}

type printer struct {
	lines     []line
	depth     int
	count     int
	variables map[*graph.Node]*variable
	top       []line // the declarations of memory
	declared  map[string]bool
	reals     map[*graph.Node]bool
	windowed  map[*graph.Node]string // the words that need no check in this loop
	owes      bool                   // that loop has spent some of the budget, so it must look at it
	algebra   graph.Algebra
	kernel    *schedule.Program // nil for a shape, in which nothing has been made safe
	work      int               // since the innermost loop began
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

// Target is scalar Go, which every processor has.
type Target struct{}

// Name returns the name of the target's path, as it ends the names of its functions.
func (Target) Name() string { return "Scalar" }

// Arch returns nothing, since the code is for any.
func (Target) Arch() string { return "" }

// Style returns how the target runs threads.
func (Target) Style() opt.Style { return opt.Scalar }

// Support returns nothing: all that the code calls is in package support.
func (Target) Support() (text []byte, names []string) { return nil, nil }

// File returns the declarations one after another. They may mention package math.
func (Target) File(functions []tile.Code) (text []byte) {
	for _, code := range functions {
		text = append(text, code.Text...)
	}
	return text
}

// Spell returns the function of that name which runs a program.
func (Target) Spell(name string, program *schedule.Program) tile.Code {
	p := newPrinter(program)
	p.line("budget := cxBudget")
	p.line("_ = budget")
	for _, array := range program.Arrays {
		p.line(fmt.Sprintf("var table%d [%d]%s", array.Index, array.Len, typeNames[array.Type]))
	}
	p.reals = realLoads(program.Live(program.Device))
	p.stmts(program.Body)
	return tile.Code{Text: p.function(name + tile.Signature)}
}

// Shape returns the function of that name by which the host learns how to lay out a kernel's threads.
func Shape(name string, k opt.Kernel) []byte {
	p := newPrinter(nil)
	nodes := []*graph.Node{k.Fits, k.Threads, k.Columns, k.Middle, k.Rows}
	p.stmts(schedule.Values(k, nodes...))
	values := make([]string, len(nodes))
	for i, n := range nodes {
		values[i] = p.operand(n)
	}
	p.line("return cxShape{" + strings.Join(values, ", ") + "}")
	return p.function(name + tile.Signature + " cxShape")
}

func newPrinter(program *schedule.Program) *printer {
	return &printer{kernel: program, variables: map[*graph.Node]*variable{}, declared: map[string]bool{}, algebra: graph.Algebra{}, depth: 1}
}

func (p *printer) function(heading string) []byte {
	out := bytes.NewBufferString("\nfunc " + heading + " {\n")
	for _, l := range append(p.top, p.lines...) {
		indent := strings.Repeat("\t", l.depth)
		out.WriteString(indent + l.text + "\n")
		if l.declares != nil && !l.declares.read {
			out.WriteString(indent + "_ = " + l.declares.name + "\n")
		}
	}
	out.WriteString("}\n")
	return out.Bytes()
}

func (p *printer) line(text string) { p.lines = append(p.lines, line{depth: p.depth, text: text}) }

// block writes "head {", body and "}".
func (p *printer) block(head string, body func()) {
	p.line(strings.TrimSpace(head + " {"))
	p.depth++
	body()
	p.depth--
	p.line("}")
}

// otherwise starts the else of the block that is being written.
func (p *printer) otherwise() { p.lines = append(p.lines, line{depth: p.depth - 1, text: "} else {"}) }

// define declares a variable for n, set to value or else to zero, and returns its name.
func (p *printer) define(n *graph.Node, value string) string {
	p.count++
	v := &variable{name: "v" + strconv.Itoa(p.count)}
	text := v.name + " := " + value
	if value == "" {
		text = "var " + v.name + " " + p.typeName(n)
	}
	p.variables[n], p.lines = v, append(p.lines, line{p.depth, text, v})
	return v.name
}

func (p *printer) stmts(stmts []schedule.Stmt) {
	for _, stmt := range stmts {
		p.work++
		switch s := stmt.(type) {
		case *schedule.Compute:
			p.guarded(s.Guard, func() { p.compute(s.Node) })
		case *schedule.Branch:
			p.branch(s)
		case *schedule.Repeat:
			p.repeat(s)
		case *schedule.Sweep:
			p.sweep(s)
		case *schedule.Get:
			p.define(s.Node, element(s.Array))
		case *schedule.Put:
			p.line(element(s.Array) + " = " + p.operand(s.Value))
		case *schedule.Clear:
			p.clear(s)
		default:
			panic(diag.Unhandled(s))
		}
	}
}

func element(array *schedule.Array) string {
	return fmt.Sprintf("table%d[%s]", array.Index, turnOf(array.Counter))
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
	arm := func(stmts []schedule.Stmt, want bool) {
		p.stmts(stmts)
		for i, n := range s.Arm(want) {
			p.line(names[i] + " = " + p.operand(n))
		}
	}
	switch {
	case len(s.Selects)+len(s.Then) == 0:
		p.block("if !"+cond, func() { arm(s.Else, false) })
	case len(s.Selects)+len(s.Else) == 0:
		p.block("if "+cond, func() { arm(s.Then, true) })
	default:
		p.block("if "+cond, func() {
			arm(s.Then, true)
			p.otherwise()
			arm(s.Else, false)
		})
	}
}
