package scalar

import (
	"fmt"
	"math"
	"strconv"

	"github.com/codexgen/codexgen/emitgo/internal/cpu/graph"
	"github.com/codexgen/codexgen/emitgo/internal/cpu/tile"
	"github.com/codexgen/codexgen/internal/diag"
	"github.com/codexgen/codexgen/internal/ir"
)

var operators = map[ir.Op]string{
	ir.Add: "+", ir.Sub: "-", ir.Mul: "*", ir.Div: "/", ir.And: "&", ir.Or: "|", ir.Xor: "^",
	ir.Shl: "<<", ir.Shr: ">>", ir.Eq: "==", ir.Lt: "<", ir.Le: "<=",
}

// unaryForms spells the operations of one operand, but for those that need a statement.
var unaryForms = map[ir.Op]string{
	ir.Neg:   "-%s",
	ir.Not:   "!%s",
	ir.Abs:   "max(%[1]s, -%[1]s)",
	ir.Sqrt:  "float32(math.Sqrt(float64(%s)))",
	ir.Floor: "float32(math.Floor(float64(%s)))",
	ir.Ceil:  "float32(math.Ceil(float64(%s)))",
	ir.Bits:  "int32(math.Float32bits(%s))",

	ir.FromBits: "math.Float32frombits(uint32(%s))",
}

func (p *printer) operand(n *graph.Node) string {
	switch x := n.Value.F32(); {
	case n.Kind != graph.Const:
		p.variables[n].read = true
		return p.variables[n].name
	case n.Type == ir.Bool:
		return strconv.FormatBool(n.Value.Bool())
	case n.Type == ir.I32:
		return strconv.FormatInt(n.Value.Int(), 10)
	case n.Range.NaN || n.Range.NegZero || math.IsInf(float64(x), 0):
		return fmt.Sprintf("math.Float32frombits(%#x)", n.Value)
	default:
		return strconv.FormatFloat(float64(x), 'g', -1, 32)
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
	if n.Kind == graph.Const {
		return fmt.Sprintf("uint32(%d)", uint32(n.Value))
	}
	return "uint32(" + p.operand(n) + ")"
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
	case n.Type == ir.F32:
		return "math.Float32frombits(" + element + ")"
	case n.Name == tile.Uniforms:
		return "int32(" + element + ")"
	default:
		return element
	}
}

func (p *printer) apply(n *graph.Node) {
	a, b := n.Args[0], n.Args[len(n.Args)-1]
	switch {
	case p.reals[a]:
		p.variables[n] = p.variables[a]
	case n.Op == ir.Select:
		p.choose(n, p.operand(a), n.Args[1], b)
	case n.Op == ir.Min && n.Type == ir.F32:
		p.choose(n, p.operand(a)+" < "+p.operand(b), a, b)
	case n.Op == ir.Max && n.Type == ir.F32:
		p.choose(n, p.operand(a)+" > "+p.operand(b), a, b)
	case n.Op == ir.Convert:
		p.define(n, typeNames[n.Type]+"("+p.operand(a)+")")
	case n.Op == ir.Abs && n.Type == ir.F32:
		p.define(n, "cxAbs("+p.operand(a)+")")
	case len(n.Args) == 1:
		p.define(n, fmt.Sprintf(diag.Row(unaryForms, n.Op), p.operand(a)))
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
		right = "(" + right + " & 31)" // It is in range already, but the compiler cannot tell.
	}
	switch {
	case n.Op == ir.Min, n.Op == ir.Max:
		return fmt.Sprintf("%s(%s, %s)", n.Op, p.operand(a), right)
	case n.Op == ir.ShrU:
		return "int32(" + p.unsigned(a) + " >> " + right + ")"
	case n.Op == ir.Div && p.kernel == nil:
		return "cxDiv(" + p.typed(a) + ", " + right + ")"
	case n.Op == ir.Div && n.Type == ir.I32 && a.Range.Lo >= 0 && b.Range.Lo >= 0:
		return "int32(" + p.unsigned(a) + " / " + p.unsigned(b) + ")"
	case n.Type == ir.F32 && (n.Op == ir.Mul || n.Op == ir.Div):
		// The conversion forbids the compiler to fuse it with an addition.
		return "float32(" + p.operand(a) + " " + diag.Row(operators, n.Op) + " " + right + ")"
	}
	return p.typed(a) + " " + diag.Row(operators, n.Op) + " " + right
}
