package scalar

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/codexgen/codexgen/emitgo/internal/cpu/graph"
	"github.com/codexgen/codexgen/emitgo/internal/cpu/tile"
	"github.com/codexgen/codexgen/internal/diag"
	"github.com/codexgen/codexgen/internal/ir"
)

var operators = map[ir.Op]string{
	ir.Add: "+", ir.Sub: "-", ir.Mul: "*", ir.Div: "/", ir.And: "&", ir.Or: "|", ir.Xor: "^",
	ir.Shl: "<<", ir.Shr: ">>", ir.Eq: "==", ir.Lt: "<", ir.Le: "<=",
}

// unaryForms spells the operations of one operand that are calls. A # stands for the width.
var unaryForms = map[ir.Op]string{
	ir.Sqrt:  "float#(math.Sqrt(float64(%s)))",
	ir.Floor: "float#(math.Floor(float64(%s)))",
	ir.Ceil:  "float#(math.Ceil(float64(%s)))",
	ir.Bits:  "int#(math.Float#bits(%s))",

	ir.FromBits: "math.Float#frombits(uint#(%s))",
}

// width returns the bits of a number, as the names of Go's types end.
func width(t ir.Type) string { return strconv.Itoa(32 * tile.Words(t)) }

func literal(n *graph.Node) string {
	switch x := n.Value.Real(n.Type); {
	case n.Type == ir.Bool:
		return strconv.FormatBool(n.Value.Bool())
	case n.Type.IsInt():
		return strconv.FormatInt(n.Value.Int(), 10)
	case n.Range.NaN || n.Range.NegZero || math.IsInf(x, 0):
		return fmt.Sprintf("math.Float%sfrombits(%#x)", width(n.Type), n.Value)
	default:
		return strconv.FormatFloat(x, 'g', -1, 32*tile.Words(n.Type))
	}
}

// typed reads n where a bare constant would get the wrong type.
func (p *printer) typed(n *graph.Node) term {
	if n.Kind == graph.Const && n.Type != ir.Bool {
		return convert(n.Type, p.read(n))
	}
	return p.read(n)
}

func convert(to ir.Type, a term) term { return call(typeNames[to]+"(%s)", a) }

func (p *printer) unsigned(n *graph.Node) term {
	if n.Kind == graph.Const {
		return atom(p.unsignedOperand(n))
	}
	return call("uint"+width(n.Type)+"(%s)", p.read(n))
}

func (p *printer) unsignedOperand(n *graph.Node) string {
	switch {
	case n.Kind != graph.Const:
		return "uint" + width(n.Type) + "(" + p.operand(n) + ")"
	case n.Type == ir.I64:
		return fmt.Sprintf("uint64(%d)", n.Value)
	}
	return fmt.Sprintf("uint32(%d)", uint32(n.Value))
}

func (p *printer) compute(n *graph.Node) {
	switch n.Kind {
	case graph.Word:
		p.define(n, atom(word(n)))
	case graph.Final:
		p.variables[n] = p.variables[n.Args[0].Loop.Vars[n.Index]]
	case graph.Load:
		p.load(n)
	case graph.Store:
		p.store(n)
	case graph.Apply:
		p.apply(n)
	case graph.Resize:
		p.resize(n)
	case graph.MulHigh, graph.Log2, graph.Reciprocal, graph.FromHalf, graph.ToHalf:
		panic("a " + n.Kind.String() + " is for vector code")
	case graph.Const, graph.Counter, graph.Var, graph.Run, graph.Fetch, graph.Start, graph.Wait, graph.Atomic, graph.Old, graph.Sweep:
		panic("a " + n.Kind.String() + " is not computed")
	default:
		panic(diag.Unhandled(n.Kind))
	}
}

func word(n *graph.Node) string {
	switch element := fmt.Sprintf("t.%s[%d]", n.Name, n.Index); {
	case n.Type == ir.I64:
		return fmt.Sprintf("int64(t.pair(%d))", n.Index)
	case n.Type == ir.F64:
		return fmt.Sprintf("math.Float64frombits(t.pair(%d))", n.Index)
	case n.Type == ir.F32:
		return "math.Float32frombits(" + element + ")"
	case n.Name == tile.Uniforms:
		return "int32(" + element + ")"
	default:
		return element
	}
}

func (p *printer) resize(n *graph.Node) {
	form := typeNames[n.Type] + "(%s)"
	if graph.Unclamped(n) != n {
		form = "cxClamp(%s)"
	}
	p.derive(n, call(form, p.read(n.Args[0])))
}

func (p *printer) apply(n *graph.Node) {
	a, b := n.Args[0], n.Args[len(n.Args)-1]
	switch {
	case p.reals[a]:
		p.variables[n] = p.variables[a]
	case n.Op == ir.Select:
		p.choose(n, p.read(a), n.Args[1], b)
	case n.Op == ir.Min && n.Type.IsReal():
		p.choose(n, infix(p.read(a), "<", p.read(b)), a, b)
	case n.Op == ir.Max && n.Type.IsReal():
		p.choose(n, infix(p.read(a), ">", p.read(b)), a, b)
	case len(n.Args) == 1:
		p.derive(n, p.unary(n, a))
	default:
		p.derive(n, p.binary(n, a, b))
	}
}

func (p *printer) choose(n *graph.Node, cond term, a, b *graph.Node) {
	name := p.define(n, p.typed(b))
	p.when(cond, func() { p.assign(name, a) })
}

func (p *printer) unary(n, a *graph.Node) term {
	switch {
	case n.Op == ir.Convert && n.Type == ir.I64:
		return call("cxTrunc64(%s)", p.read(a))
	case n.Op == ir.Convert:
		return convert(n.Type, p.read(a))
	case n.Op == ir.Neg:
		return prefix("-", p.read(a))
	case n.Op == ir.Not:
		return prefix("!", p.read(a))
	case n.Op == ir.Abs && n.Type.IsReal():
		return call("cxAbs(%s)", p.read(a))
	case n.Op == ir.Abs:
		return call("max(%s)", p.read(a), prefix("-", p.read(a)))
	}
	return call(strings.ReplaceAll(diag.Row(unaryForms, n.Op), "#", width(n.Type)), p.read(a))
}

func (p *printer) binary(n, a, b *graph.Node) term {
	switch {
	case n.Op == ir.Min, n.Op == ir.Max:
		return call(n.Op.String()+"(%s)", p.read(a), p.read(b))
	case n.Op == ir.ShrU:
		return convert(n.Type, infix(p.unsigned(a), ">>", p.shiftCount(b)))
	case n.Op == ir.Shl, n.Op == ir.Shr:
		return infix(p.typed(a), diag.Row(operators, n.Op), p.shiftCount(b))
	case n.Op == ir.Div && (p.kernel == nil || n.Type == ir.I64 && b.Kind != graph.Const):
		return call("cxDiv(%s)", p.typed(a), p.read(b))
	case n.Op == ir.Div && n.Type == ir.I32 && a.Range.Lo >= 0 && b.Range.Lo >= 0:
		return convert(n.Type, infix(p.unsigned(a), "/", p.unsigned(b)))
	}
	value := infix(p.read(a), diag.Row(operators, n.Op), p.read(b))
	if n.Type.IsReal() && (n.Op == ir.Mul || n.Op == ir.Div) {
		return convert(n.Type, value) // That forbids the compiler to fuse it with an addition.
	}
	return value
}

func (p *printer) shiftCount(n *graph.Node) term {
	if n.Kind == graph.Const {
		return p.read(n)
	}
	return infix(p.read(n), "&", atom(strconv.Itoa(32*tile.Words(n.Type)-1))) // With 32 bits it is in range already, but the compiler cannot tell.
}
