package ir

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/codexgen/codexgen/internal/diag"
)

// String prints the chapters, with a blank line between them.
func (p *Program) String() string {
	return join(p.Chapters, "\n", (*Chapter).String)
}

// String prints the chapter for people to read. Nothing parses it.
func (c *Chapter) String() string {
	p := newPrinter()
	p.line("chapter %s", c.Name)
	if len(c.Consts)+len(c.Tables) > 0 {
		p.line("")
	}
	for _, k := range c.Consts {
		p.line("const %s %s = %s", p.global(k, k.Name), k.ResultType(), p.expr(k.Expr))
	}
	for _, t := range c.Tables {
		values := join(t.Values, ", ", func(v Value) string { return Literal{Type: t.Elem, Value: v}.String() })
		p.line("table %s %s = [%s]", p.global(t, t.Name), t.Elem, values)
	}
	for _, f := range c.Funcs {
		p.line("")
		p.function(f)
	}
	for _, e := range c.Entries {
		p.line("")
		p.entry(e)
	}
	return p.text.String()
}

// String prints the function as [Chapter.String] does.
func (f *Func) String() string {
	p := newPrinter()
	p.function(f)
	return p.text.String()
}

// String prints the value so that a real never looks like an integer.
func (l Literal) String() string {
	switch {
	case l.Type == Bool:
		return strconv.FormatBool(l.Value.Bool())
	case l.Type == I32 && l.Hex:
		return fmt.Sprintf("%#x", uint32(l.Value))
	case l.Type == I64 && l.Hex:
		return fmt.Sprintf("%#x", uint64(l.Value))
	case l.Type.IsInt():
		return strconv.FormatInt(l.Value.Int(), 10)
	}
	x := l.Value.Real(l.Type)
	switch {
	case x == math.Trunc(x) && math.Abs(x) < 1e9:
		return fmt.Sprintf("%.1f", x)
	case l.Type == F32:
		return fmt.Sprint(l.Value.F32())
	}
	return fmt.Sprint(x)
}

//exhaustive:enforce
var sourceNames = map[Source]string{
	Uniform: "uniform", Gid: "gid",
	ThreadIndex: "thread-idx", BlockIndex: "block-idx", BlockDim: "block-dim", GridDim: "grid-dim",
}

func (in Input) String() string {
	if in.Source == Uniform || in.Source == Gid {
		return sourceNames[in.Source]
	}
	return fmt.Sprintf("%s-%c", sourceNames[in.Source], 'x'+in.Axis)
}

type printer struct {
	text   strings.Builder
	depth  int
	labels map[any]string
	// How many things have each name: in the chapter, and in the current function.
	globals, locals map[string]int
}

func newPrinter() *printer {
	return &printer{labels: map[any]string{}, globals: map[string]int{}, locals: map[string]int{}}
}

func (p *printer) line(format string, args ...any) {
	fmt.Fprintf(&p.text, "%*s%s\n", 2*p.depth, "", fmt.Sprintf(format, args...))
}

// global returns the label of a constant, table or function. Namesakes are x, x'1, x'2.
func (p *printer) global(thing any, name string) string {
	if _, ok := p.labels[thing]; !ok {
		p.labels[thing] = numbered(name, "'", p.globals[name])
		p.globals[name]++
	}
	return p.labels[thing]
}

// local returns the label of a variable. Devices are dev, dev1, dev2.
func (p *printer) local(v *Var) string {
	if _, ok := p.labels[v]; !ok {
		name, mark := v.Name, "'"
		if v.Type == Device {
			name, mark = "dev", ""
		}
		p.labels[v] = numbered(name, mark, p.globals[name]+p.locals[name])
		p.locals[name]++
	}
	return p.labels[v]
}

func numbered(name, mark string, n int) string {
	if n == 0 {
		return name
	}
	return name + mark + strconv.Itoa(n)
}

func (p *printer) entry(e *Entry) {
	p.line("entry %s = %s(%s)", e.Name, p.global(e.Func, e.Func.Name), join(e.Inputs, ", ", Input.String))
	p.depth++
	p.line("workgroup %d%s", e.Workgroup, flag(e.Barrier, "barrier")+flag(e.Axes, "axes")+flag(e.Shared != nil, fmt.Sprint("shared ", e.SharedWords))+flag(e.SharedProven, "proven"))
	for i, b := range e.Buffers {
		inPlace := flag(b.InPlace != nil, "may be "+join(b.InPlace, " or ", func(out *Buffer) string { return out.Name }))
		p.line("buffer %d %s%s", i, b.Name, flag(b.Loaded, "loaded")+flag(b.Stored, "stored")+flag(b.Atomic, "atomic")+flag(b.Halved, "halved")+flag(b.Doubled, "doubled")+flag(b.Element().IsReal(), "floats")+inPlace)
	}
	for _, u := range e.Uniforms() {
		p.line("uniform %s %s", u.Name, u.Type)
	}
	p.depth--
}

func flag(holds bool, word string) string {
	if holds {
		return ", " + word
	}
	return ""
}

func (p *printer) function(f *Func) {
	clear(p.locals)
	name := p.global(f, f.Name)
	if len(f.Buffers) > 0 {
		name += "[" + join(f.Buffers, ", ", func(b *Buffer) string { return b.Name }) + "]"
	}
	params := join(f.Params, ", ", func(v *Var) string { return p.local(v) + " " + v.Type.String() })
	results := join(f.Results, ", ", func(r Result) string { return strings.TrimSpace(r.Name + " " + r.Type.String()) })
	p.line("func %s(%s) -> (%s)", name, params, results)
	p.block(f.Body)
}

func (p *printer) block(b *Block) {
	p.depth++
	for _, s := range b.Stmts {
		p.stmt(s)
	}
	p.exit(b.Exit, "")
	p.depth--
}

func (p *printer) stmt(s Stmt) {
	switch s := s.(type) {
	case *Let:
		p.line("%s = %s", p.local(s.Var), p.expr(s.Value))
	case *Call:
		p.line("%s = call %s", p.vars(s.Results...), p.applied(p.global(s.Func, s.Func.Name), s.Args))
	case *Nest:
		p.line("%s = nest", p.vars(s.Results...))
		p.block(s.Body)
	case *Load:
		p.line("%s = load%s %s %s %s", p.vars(s.Next, s.Result), unitSuffix(s.Unit), p.local(s.Device), s.Buffer.Name, p.operand(s.Index))
	case *Store:
		p.line("%s = store%s %s %s %s %s", p.local(s.Next), unitSuffix(s.Unit), p.local(s.Device), s.Buffer.Name, p.operand(s.Index), p.operand(s.Value))
	case *Atomic:
		p.line("%s = atomic-%s%s %s %s", p.vars(s.Next, s.Result), s.Op, unitSuffix(s.Unit), p.local(s.Device), p.applied(s.Buffer.Name, Operands(s)))
	case *Barrier:
		p.line("%s = barrier %s", p.local(s.Next), p.local(s.Device))
	default:
		panic(diag.Unhandled(s))
	}
}

func unitSuffix(u Unit) string {
	if u == Word {
		return ""
	}
	return "-" + u.String()
}

// exit prints e after prefix, which lets a chain of ifs stay at one depth.
func (p *printer) exit(e Exit, prefix string) {
	switch e := e.(type) {
	case *Yield:
		p.line("%s", strings.TrimSpace("yield "+join(e.Values, ", ", p.expr)))
	case *Again:
		p.line("%s", strings.TrimSpace("again "+join(e.Values, ", ", p.expr)))
	case *Loop:
		p.line("loop (%s) = (%s)", p.vars(e.Vars...), join(e.Init, ", ", p.expr))
		p.block(e.Body)
	case *If:
		p.line("%sif %s", prefix, p.expr(e.Cond))
		p.block(e.Then)
		if next := e.Else.LeadingIf(); next != nil {
			p.exit(next, "else ")
			return
		}
		p.line("else")
		p.block(e.Else)
	default:
		panic(diag.Unhandled(e))
	}
}

func (p *printer) vars(vars ...*Var) string { return join(vars, ", ", p.local) }

func (p *printer) expr(e Expr) string {
	switch e := e.(type) {
	case Literal:
		return e.String()
	case *Var:
		return p.local(e)
	case *Const:
		return p.global(e, e.Name)
	case *Apply:
		if e.Op == Convert {
			return p.applied(e.Type.String(), e.Args)
		}
		return p.applied(e.Op.String(), e.Args)
	case *Invoke:
		return p.applied(p.global(e.Func, e.Func.Name), e.Args)
	case *Lookup:
		return p.global(e.Table, e.Table.Name) + "[" + p.expr(e.Index) + "]"
	case *Make, *Member:
		panic(OnlyRegrouped)
	default:
		panic(diag.Unhandled(e))
	}
}

func (p *printer) applied(head string, args []Expr) string {
	return strings.TrimSpace(head + " " + join(args, " ", p.operand))
}

func (p *printer) operand(e Expr) string {
	switch e.(type) {
	case *Apply, *Invoke:
		return "(" + p.expr(e) + ")"
	default:
		return p.expr(e)
	}
}

func join[T any](items []T, separator string, text func(T) string) string {
	texts := make([]string, len(items))
	for i, item := range items {
		texts[i] = text(item)
	}
	return strings.Join(texts, separator)
}
