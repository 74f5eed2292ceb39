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

// unaryForms spells the operations of one operand, but for those that need a statement. A # stands for the width.
var unaryForms = map[ir.Op]string{
	ir.Neg:   "-%s",
	ir.Not:   "!%s",
	ir.Abs:   "max(%[1]s, -%[1]s)",
	ir.Sqrt:  "float#(math.Sqrt(float64(%s)))",
	ir.Floor: "float#(math.Floor(float64(%s)))",
	ir.Ceil:  "float#(math.Ceil(float64(%s)))",
	ir.Bits:  "int#(math.Float#bits(%s))",

	ir.FromBits: "math.Float#frombits(uint#(%s))",
}

// width returns the bits of a number, as the names of Go's types end.
func width(t ir.Type) string { return strconv.Itoa(32 * tile.Words(t)) }

func (p *printer) operand(n *graph.Node) string {
	switch x := n.Value.Real(n.Type); {
	case n.Kind != graph.Const:
		p.variables[n].read = true
		return p.variables[n].name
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

// typed spells n where a bare constant would get the wrong type.
func (p *printer) typed(n *graph.Node) string {
	if n.Kind == graph.Const && n.Type != ir.Bool {
		return typeNames[n.Type] + "(" + p.operand(n) + ")"
	}
	return p.operand(n)
}

func (p *printer) unsigned(n *graph.Node) string {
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
		p.define(n, word(n))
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
	case graph.MulHigh, graph.Log2, graph.Reciprocal:
		panic("a " + n.Kind.String() + " is for vector code")
	case graph.Const, graph.Counter, graph.Var, graph.Run, graph.Fetch, graph.Start, graph.Wait, graph.Sweep:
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
	p.define(n, fmt.Sprintf(form, p.operand(n.Args[0])))
}

func (p *printer) apply(n *graph.Node) {
	a, b := n.Args[0], n.Args[len(n.Args)-1]
	switch {
	case p.reals[a]:
		p.variables[n] = p.variables[a]
	case n.Op == ir.Select:
		p.choose(n, p.operand(a), n.Args[1], b)
	case n.Op == ir.Min && n.Type.IsReal():
		p.choose(n, p.operand(a)+" < "+p.operand(b), a, b)
	case n.Op == ir.Max && n.Type.IsReal():
		p.choose(n, p.operand(a)+" > "+p.operand(b), a, b)
	case n.Op == ir.Convert && n.Type == ir.I64:
		p.define(n, "cxTrunc64("+p.operand(a)+")")
	case n.Op == ir.Convert:
		p.define(n, typeNames[n.Type]+"("+p.operand(a)+")")
	case n.Op == ir.Abs && n.Type.IsReal():
		p.define(n, "cxAbs("+p.operand(a)+")")
	case len(n.Args) == 1:
		p.define(n, fmt.Sprintf(strings.ReplaceAll(diag.Row(unaryForms, n.Op), "#", width(n.Type)), p.operand(a)))
	default:
		p.define(n, p.binary(n, a, b))
	}
}

func (p *printer) choose(n *graph.Node, cond string, a, b *graph.Node) {
	name := p.define(n, p.typed(b))
	p.block("if "+cond, func() { p.line(name + " = " + p.operand(a)) })
}

func (p *printer) binary(n, a, b *graph.Node) string {
	right := p.operand(b)
	if b.Kind != graph.Const && (n.Op == ir.Shl || n.Op == ir.Shr || n.Op == ir.ShrU) {
		right = fmt.Sprintf("(%s & %d)", right, 32*tile.Words(n.Type)-1) // With 32 bits it is in range already, but the compiler cannot tell.
	}
	switch {
	case n.Op == ir.Min, n.Op == ir.Max:
		return fmt.Sprintf("%s(%s, %s)", n.Op, p.operand(a), right)
	case n.Op == ir.ShrU:
		return typeNames[n.Type] + "(" + p.unsigned(a) + " >> " + right + ")"
	case n.Op == ir.Div && (p.kernel == nil || n.Type == ir.I64 && b.Kind != graph.Const):
		return "cxDiv(" + p.typed(a) + ", " + right + ")"
	case n.Op == ir.Div && n.Type == ir.I32 && a.Range.Lo >= 0 && b.Range.Lo >= 0:
		return "int32(" + p.unsigned(a) + " / " + p.unsigned(b) + ")"
	case n.Type.IsReal() && (n.Op == ir.Mul || n.Op == ir.Div):
		// The conversion forbids the compiler to fuse it with an addition.
		return typeNames[n.Type] + "(" + p.operand(a) + " " + diag.Row(operators, n.Op) + " " + right + ")"
	}
	return p.typed(a) + " " + diag.Row(operators, n.Op) + " " + right
}
