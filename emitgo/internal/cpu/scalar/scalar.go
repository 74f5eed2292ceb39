// Package scalar spells a scheduled kernel as a Go function that runs one thread
// at a time. It is what processors with no vector path run.
//
// The code is for the compiler, not for people, and there is much of it, so it
// is written as text in the form that gofmt leaves alone. Its variables have the
// names of the source, and //line comments tell a profile whose statements follow.
package scalar

import (
	"bytes"
	"cmp"
	"fmt"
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
	maxLines  int
	origin    *graph.Origin // of the statement being written
	inBlock   int           // which that is in
	blocks    int
	taken     map[string]bool
	parts     graph.Parts
	variables map[*graph.Node]*variable
	top       []line // the declarations of memory
	memories  map[memory]string
	soles     map[*graph.Buffer]string
	tables    map[*schedule.Array]string
	reals     map[*graph.Node]bool
	windowed  map[*graph.Node]string // the words that need no check in this loop
	owes      bool                   // that loop has spent some of the budget, so it must look at it
	algebra   graph.Algebra
	kernel    *schedule.Program // nil for a shape, in which nothing has been made safe
	work      int               // since the innermost loop began
}

// A line is its text, its value and what comes after that.
type line struct {
	text, after string
	value       term
	depth       int
	definition  string
	declares    *variable
}

// Target is scalar Go, which every processor has.
type Target struct {
	MaxLines int // if not 0, in place of the constant, for tests
}

// Name returns the name of the target's path, as it ends the names of its functions.
func (Target) Name() string { return "Scalar" }

// Arch returns nothing, since the code is for any.
func (Target) Arch() string { return "" }

// Style returns how the target runs threads.
func (Target) Style() opt.Style { return opt.Scalar }

// Support returns nothing: all that the code calls is in package support.
func (Target) Support() (text []byte, names []string) { return nil, nil }

// File returns the declarations one after another. It mentions package math, whether or not they do.
func (Target) File(functions []tile.Code) []byte {
	text := []byte("\nvar _ = math.Pi\n")
	for _, code := range functions {
		text = append(text, code.Text...)
	}
	return text
}

// Spell returns the function of that name which runs a program.
func (t Target) Spell(name string, program *schedule.Program) tile.Code {
	p := newPrinter(program.Root, program)
	p.maxLines = cmp.Or(t.MaxLines, maxLines)
	p.top = []line{{depth: 1, text: "budget := cxBudget"}, {depth: 1, text: "_ = budget"}}
	p.reals = realLoads(program.Live(program.Device))
	p.stmts(program.Body)
	return tile.Code{Text: p.function(name + tile.Signature)}
}

// Shape returns the function of that name by which the host learns how to lay out a kernel's threads.
func Shape(name string, k opt.Kernel) []byte {
	p := newPrinter(k.Root, nil)
	nodes := []*graph.Node{k.Fits, k.Threads, k.Columns, k.Middle, k.Rows}
	p.stmts(schedule.Values(k, nodes...))
	values := make([]string, len(nodes))
	for i, n := range nodes {
		values[i] = p.operand(n)
	}
	p.line("return cxShape{" + strings.Join(values, ", ") + "}")
	return p.function(name + tile.Signature + " cxShape")
}

func newPrinter(entry *graph.Origin, program *schedule.Program) *printer {
	return &printer{
		kernel:    program,
		depth:     1,
		maxLines:  maxLines,
		origin:    entry,
		taken:     map[string]bool{},
		parts:     graph.Parts{},
		variables: map[*graph.Node]*variable{},
		memories:  map[memory]string{},
		soles:     map[*graph.Buffer]string{},
		tables:    map[*schedule.Array]string{},
		algebra:   graph.Algebra{},
	}
}

func (p *printer) function(heading string) []byte {
	out, marked := bytes.NewBufferString("\nfunc "+heading+" {\n"), ""
	out.Grow(32 * len(p.lines))
	for _, l := range append(p.top, p.cut(p.spelled())...) {
		if p.kernel != nil && l.definition != "" && l.definition != marked {
			marked = l.definition
			out.WriteString(tile.Mark(marked, marked))
		}
		out.WriteString(strings.Repeat("\t", l.depth) + l.text + "\n")
	}
	out.WriteString("}\n")
	return out.Bytes()
}

// spelled returns the lines with all that they say in their text, less those of the variables that are folded.
func (p *printer) spelled() []line {
	lines := make([]line, 0, len(p.lines))
	for _, l := range p.lines {
		v := l.declares
		if v != nil && v.foldable && v.reads == 1 && v.value.size() <= maxFolded {
			v.folded = true
			continue
		}
		var value strings.Builder
		l.value.spell(&value, 1)
		lines = append(lines, line{text: l.text + value.String() + l.after, depth: l.depth, definition: l.definition, declares: v})
		if v != nil && v.reads == 0 { // Go refuses a variable that is not read.
			lines = append(lines, line{text: "_ = " + v.name, depth: l.depth})
		}
	}
	return lines
}

func (p *printer) add(l line) {
	l.depth, l.definition = p.depth, p.origin.Definition
	p.lines = append(p.lines, l)
}

func (p *printer) line(text string) { p.add(line{text: text}) }

// assign sets what is on the left to n.
func (p *printer) assign(left string, n *graph.Node) {
	p.add(line{text: left + " = ", value: p.read(n)})
}

// block writes "head {", body and "}".
func (p *printer) block(head string, body func()) {
	p.line(strings.TrimSpace(head + " {"))
	p.inner(body)
}

// when writes an if.
func (p *printer) when(cond term, body func()) {
	p.add(line{text: "if ", value: cond, after: " {"})
	p.inner(body)
}

// inner writes the statements of a block, and closes it.
func (p *printer) inner(body func()) {
	around := p.inBlock
	p.blocks++
	p.depth, p.inBlock = p.depth+1, p.blocks
	body()
	p.depth, p.inBlock = p.depth-1, around
	p.lines = append(p.lines, line{depth: p.depth, text: "}"})
}

// otherwise starts the else of the block that is being written.
func (p *printer) otherwise() {
	p.blocks++
	p.inBlock, p.lines = p.blocks, append(p.lines, line{depth: p.depth - 1, text: "} else {"})
}

func (p *printer) stmts(stmts []schedule.Stmt) {
	around := p.origin
	for _, stmt := range stmts {
		if p.work++; p.kernel != nil {
			p.origin = p.kernel.Origin(stmt)
		}
		switch s := stmt.(type) {
		case *schedule.Compute:
			if s.Node.Kind == graph.Atomic {
				p.atomic(s)
			} else {
				p.guarded(s.Guard, func() { p.compute(s.Node) })
			}
		case *schedule.Branch:
			p.branch(s)
		case *schedule.Repeat:
			p.repeat(s)
		case *schedule.Sweep:
			p.sweep(s)
		case *schedule.Get:
			p.define(s.Node, atom(p.element(s.Array, s.Node)))
		case *schedule.Put:
			p.assign(p.element(s.Array, s.Value), s.Value)
		case *schedule.Clear:
			p.clear(s)
		default:
			panic(diag.Unhandled(s))
		}
	}
	p.origin = around
}

// element spells that of a table for the present turn. The table is named after the first value that it is asked for.
func (p *printer) element(array *schedule.Array, value *graph.Node) string {
	if p.tables[array] == "" {
		p.tables[array] = p.name(value.Origin.Ident() + "Table")
		p.top = append(p.top, line{depth: 1, text: fmt.Sprintf("var %s [%d]%s", p.tables[array], array.Len, typeNames[array.Type])})
	}
	return p.tables[array] + "[" + turnOf(array.Counter) + "]"
}

func (p *printer) cond(n *graph.Node, want bool) term {
	if want {
		return p.read(n)
	}
	return prefix("!", p.read(n))
}

func (p *printer) guarded(guard []graph.Cond, body func()) {
	if len(guard) == 0 {
		body()
		return
	}
	conds := make([]string, len(guard))
	for i, c := range guard {
		if conds[i] = p.operand(c.Node); !c.Want {
			conds[i] = "!" + conds[i]
		}
	}
	p.block("if "+strings.Join(conds, " && "), body)
}

func (p *printer) branch(s *schedule.Branch) {
	names := make([]string, len(s.Selects))
	for i, n := range s.Selects {
		names[i] = p.declare(n)
	}
	arm := func(stmts []schedule.Stmt, want bool) {
		p.stmts(stmts)
		for i, n := range s.Arm(want) {
			p.assign(names[i], n)
		}
	}
	switch {
	case len(s.Selects)+len(s.Then) == 0:
		p.when(p.cond(s.Cond, false), func() { arm(s.Else, false) })
	case len(s.Selects)+len(s.Else) == 0:
		p.when(p.read(s.Cond), func() { arm(s.Then, true) })
	default:
		p.when(p.read(s.Cond), func() {
			arm(s.Then, true)
			p.otherwise()
			arm(s.Else, false)
		})
	}
}
