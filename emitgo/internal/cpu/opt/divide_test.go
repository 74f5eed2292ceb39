package opt

import (
	"math"
	"math/bits"
	"testing"

	"github.com/codexgen/codexgen/emitgo/internal/cpu/graph"
	"github.com/codexgen/codexgen/internal/ir"
)

// valueOf computes a node from its words, and fails where the processor's own operation would not do.
func valueOf(t *testing.T, n *graph.Node, words ...ir.Value) ir.Value {
	//exhaustive:ignore The rest have operands.
	switch n.Kind {
	case graph.Const:
		return n.Value
	case graph.Word:
		return words[n.Index]
	}
	var space [3]ir.Value
	args := space[:len(n.Args)]
	for i, arg := range n.Args {
		args[i] = valueOf(t, arg, words...)
	}
	switch x := args[0].Real(ir.F32); {
	case n.Kind == graph.MulHigh:
		return ir.I32.Int(args[0].Int() * args[1].Int() >> 32)
	case n.Kind == graph.Log2:
		return ir.Value(bits.Len32(uint32(args[0])) - 1)
	case n.Kind == graph.Reciprocal:
		return ir.I32.Int(int64(uint64(1) << (32 + args[1]) / uint64(uint32(args[0]))))
	case n.Is(ir.Div) && n.Type == ir.I32 && args[1] == 0,
		n.Is(ir.Sqrt) && math.Signbit(x) && !math.IsNaN(x),
		n.Is(ir.Convert) && n.Type == ir.I32 && (math.IsNaN(x) || x < math.MinInt32 || x > ir.MaxRealI32):
		t.Fatalf("%v is left with the operands %#x", n.Op, args)
	}
	return n.Op.Fold(n.Args[len(args)-1].Type, n.Type, args...)
}

// Each way of dividing errs first at the largest dividends next to a multiple of the divisor.
func TestDivisionIsExactAtTheEndsOfEachRange(t *testing.T) {
	divisors := []int64{6283, 65536, 999_983, 1 << 30, math.MaxInt32, math.MinInt32}
	for d := int64(-9); d <= 1030; d++ {
		divisors = append(divisors, d)
	}
	for _, most := range []int64{255, 1<<16 - 1, 1<<22 - 1100, 1<<23 - 1, 1 << 24, math.MaxInt32} {
		for _, least := range []int64{0, -most - 1} {
			g := graph.New(0)
			x := g.Word("", 0, ir.I32, graph.Between(least+min(1, math.MaxInt32-most), most))
			uniform, varying := g.Word("", 1, ir.I32, graph.Any(ir.I32)), g.Word("", 1, ir.I32, graph.Any(ir.I32))
			x.Deps, varying.Deps = graph.CounterDep(g.Inner), graph.CounterDep(g.Inner)
			byUniform, byVarying := divide(g, x, uniform, Vector), divide(g, x, varying, Vector)
			for _, d := range divisors {
				known, step := divide(g, x, g.Int(d), Vector), max(d, -d, 1)
				for _, centre := range []int64{0, step, -step, most, least, most / step * step, least / step * step} {
					for n := max(centre-2, int64(x.Range.Lo)); n <= min(centre+2, most); n++ {
						want := ir.Div.Fold(ir.I32, ir.I32, ir.Value(n), ir.Value(d))
						for _, quotient := range []*graph.Node{known, byUniform, byVarying} {
							if got := valueOf(t, quotient, ir.Value(n), ir.Value(d)); got != want {
								t.Fatalf("%d / %d within %v is %d, want %d", n, d, x.Range, got.Int(), want.Int())
							}
						}
					}
				}
			}
		}
	}
}

func TestAClampServesForTheTestOfANaN(t *testing.T) {
	g := graph.New(0)
	word := g.Word("", 0, ir.F32, graph.Any(ir.F32))
	for _, factor := range []float32{255, -3} {
		x := g.Apply(ir.Min, g.Real(900), g.Apply(ir.Mul, g.Apply(ir.Max, g.Real(0), word), g.Real(factor)))
		if withoutNaN(g, x) == nil {
			t.Errorf("the clamp of a product by %v is not turned round", factor)
		}
		for _, at := range []float64{0, math.Copysign(0, -1), -2, 0.7, 9, math.Inf(1), math.Inf(-1), math.NaN()} {
			v := ir.F32.Real(at)
			if got, want := valueOf(t, truncate(g, x, Scalar), v), ir.Convert.Fold(ir.F32, ir.I32, valueOf(t, x, v)); got != want {
				t.Errorf("%v times %v gives %d, want %d", at, factor, got.Int(), want.Int())
			}
		}
	}
}

func TestEdgesOfRealsAreSpelledOut(t *testing.T) {
	g := graph.New(0)
	inf := math.Inf(1)
	for _, x := range []float64{0, math.Copysign(0, -1), -0.5, -7.5, 7.5, 3e9, -3e9, inf, -inf, math.NaN()} {
		v := ir.F32.Real(x)
		for _, r := range []graph.Range{graph.Any(ir.F32), {Lo: -inf, Hi: inf, NaN: true}, {Hi: inf, NaN: true}} {
			if x < r.Lo || x == 0 && v != 0 && !r.NegZero {
				continue
			}
			word := g.Word("", 0, ir.F32, r)
			for op, n := range map[ir.Op]*graph.Node{ir.Sqrt: root(g, word), ir.Convert: truncate(g, word, Scalar), ir.Abs: magnitude(g, word, Vector)} {
				got, want := valueOf(t, n, v), op.Fold(ir.F32, n.Type, v)
				if got != want && (n.Type != ir.F32 || !math.IsNaN(got.Real(ir.F32)) || !math.IsNaN(x)) {
					t.Errorf("%v of %v within %v is %#x, want %#x", op, x, r, got, want)
				}
			}
		}
	}
}
