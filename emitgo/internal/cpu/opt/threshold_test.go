package opt

import (
	"math"
	"slices"
	"testing"

	"github.com/codexgen/codexgen/emitgo/internal/cpu/graph"
	"github.com/codexgen/codexgen/internal/ir"
)

func TestMovedThresholdsAreExact(t *testing.T) {
	inf := float32(math.Inf(1))
	numbers := []float32{0, float32(math.Copysign(0, -1)), 0.3, -0.3, 3, -7, 1e-42, 3e38, inf, -inf, inf - inf}
	g, moved := graph.New(0), 0
	x := g.Word("", 0, ir.F32, graph.Any(ir.F32))
	for _, c := range numbers {
		third := g.Apply(ir.Div, x, g.Real(3))
		for _, value := range []*graph.Node{
			g.Apply(ir.Div, x, g.Real(c)), g.Apply(ir.Sub, g.Real(c), third), g.Apply(ir.Mul, third, g.Real(c)),
			g.Apply(ir.Add, g.Apply(ir.Sqrt, x), g.Real(c)), g.Apply(ir.Div, g.Real(c), third),
		} {
			for _, limit := range numbers {
				for _, op := range []ir.Op{ir.Lt, ir.Le, ir.Gt, ir.Ge} {
					before := g.Apply(op, value, g.Real(limit))
					after := Kernel{Graph: g, Device: before}.moveThresholds().Device
					if after == before || after.Kind == graph.Const {
						continue
					}
					moved++
					edge := after.Args[slices.IndexFunc(after.Args, func(n *graph.Node) bool { return n != x })].Value.F32()
					for _, at := range append([]float32{edge, math.Nextafter32(edge, inf), math.Nextafter32(edge, -inf)}, numbers...) {
						if got, want := meaningOf(after, at), meaningOf(before, at); got != want {
							t.Fatalf("at %v\n%sis %v, but\n%sis %v", at, graph.Print(before), want, graph.Print(after), got)
						}
					}
				}
			}
		}
	}
	if moved == 0 {
		t.Error("no threshold moved")
	}
}

func meaningOf(n *graph.Node, x float32) ir.Value {
	//exhaustive:ignore The rest apply an operation.
	switch n.Kind {
	case graph.Const:
		return n.Value
	case graph.Word:
		return ir.FromF32(x)
	default:
		return n.Op.Fold(ir.F32, n.Type, meaningOf(n.Args[0], x), meaningOf(n.Args[len(n.Args)-1], x))
	}
}
