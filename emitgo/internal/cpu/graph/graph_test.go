package graph

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/codexgen/codexgen/internal/ir"
)

// valueOf computes a node from the values of its words.
func valueOf(n *Node, words []ir.Value) ir.Value {
	//exhaustive:ignore The rest apply an operation.
	switch n.Kind {
	case Const:
		return n.Value
	case Word:
		return words[n.Index]
	}
	var args []ir.Value
	for _, arg := range n.Args {
		args = append(args, valueOf(arg, words))
	}
	return n.Op.Fold(n.Args[len(args)-1].Type, n.Type, args...)
}

func (r Range) holds(t ir.Type, v ir.Value) bool {
	if t != ir.F32 {
		return r.Lo <= float64(v.Int()) && float64(v.Int()) <= r.Hi
	}
	x := v.Real(t)
	if math.IsNaN(x) {
		return r.NaN
	}
	return r.Lo <= x && x <= r.Hi && (r.NegZero || x != 0 || v == 0)
}

var edges = map[ir.Type][]float64{
	ir.I32: {0, 1, -1, 2, 3, 7, -8, 31, 32, 255, 256, 1000, 65536, math.MaxInt32, math.MinInt32},
	ir.F32: {0, math.Copysign(0, -1), 1, -1, 0.5, 2, 255, -3.7, 1e-40, 3e38, -3e38, 3e9, math.Inf(1), math.Inf(-1), math.NaN()},
}

func edge(random *rand.Rand, t ir.Type) ir.Value {
	x := edges[t][random.IntN(len(edges[t]))]
	if t == ir.F32 {
		return t.Real(x)
	}
	return t.Int(int64(x))
}

// A sample is a node with the value that the expression it was made from has.
type sample struct {
	*Node
	want ir.Value
}

// Random expressions are built through the simplifier and computed without it.
func TestSimplifyingKeepsValuesWithinTheirRanges(t *testing.T) {
	for seed := range uint64(4000) {
		random, g := rand.New(rand.NewPCG(seed, 0)), New(0)
		var (
			words   []ir.Value
			samples []sample
		)
		for _, typ := range []ir.Type{ir.I32, ir.I32, ir.F32, ir.F32} {
			v, k := edge(random, typ), edge(random, typ)
			r := Any(typ)
			if random.IntN(2) == 0 {
				r = rangeOfConst(typ, v).union(rangeOfConst(typ, edge(random, typ)))
			}
			samples = append(samples, sample{g.Word("", len(words), typ, r), v}, sample{g.Const(typ, k), k})
			words = append(words, v)
		}
		for range 60 {
			s, ok := randomApply(random, g, samples)
			if !ok {
				continue
			}
			got := valueOf(s.Node, words)
			if bothNaN := s.Type == ir.F32 && math.IsNaN(got.Real(s.Type)) && math.IsNaN(s.want.Real(s.Type)); got != s.want && !bothNaN {
				t.Fatalf("seed %d: %v of %v is %#x, want %#x", seed, s.Op, s.Type, got, s.want)
			}
			if !s.Range.holds(s.Type, got) {
				t.Fatalf("seed %d: %v of %v is %#x, outside %+v", seed, s.Op, s.Type, got, s.Range)
			}
			samples = append(samples, s)
		}
	}
}

func randomApply(random *rand.Rand, g *Graph, samples []sample) (sample, bool) {
	pick := func(t ir.Type) (sample, bool) {
		of := slices.DeleteFunc(slices.Clone(samples), func(s sample) bool { return s.Type != t })
		if len(of) == 0 {
			return sample{}, false
		}
		return of[random.IntN(len(of))], true
	}
	a := samples[random.IntN(len(samples))]
	b, _ := pick(a.Type)
	op := ir.Neg + ir.Op(random.IntN(int(ir.Convert))) // The bits of a NaN are not settled, so Bits is left out.
	if op == ir.Select {
		cond, ok := pick(ir.Bool)
		if !ok || random.IntN(2) == 0 && a.Type != ir.Bool {
			if a.Type == ir.Bool {
				return sample{}, false
			}
			cond = sample{g.Apply(ir.Lt, a.Node, b.Node), ir.Lt.Fold(a.Type, ir.Bool, a.want, b.want)}
		}
		return sample{g.Select(cond.Node, a.Node, b.Node), op.Fold(a.Type, a.Type, cond.want, a.want, b.want)}, true
	}
	meaning := op.Meaning(a.Type, resultType(op, a.Type))
	if meaning == nil {
		return sample{}, false
	}
	return sample{g.Apply(op, []*Node{a.Node, b.Node}[:op.Arity()]...), meaning(a.want, b.want)}, true
}

func TestSimplifications(t *testing.T) {
	g := New(0)
	x, y, r := g.Word("", 0, ir.I32, Any(ir.I32)), g.Word("", 1, ir.I32, Any(ir.I32)), g.Word("", 2, ir.F32, Any(ir.F32))
	column := g.Axis("column", g.Inner, 1023)
	less, a := g.Apply(ir.Lt, x, y), g.Apply
	zero, most := g.Int(0), g.Int(255)
	for name, pair := range map[string][2]*Node{
		"operands commute":    {a(ir.Add, x, y), a(ir.Add, y, x)},
		"a term cancels":      {a(ir.Sub, a(ir.Add, x, y), y), x},
		"steady terms meet":   {a(ir.Add, a(ir.Add, column, x), y), a(ir.Add, column, a(ir.Add, x, y))},
		"a range decides":     {a(ir.Lt, column, g.Int(1024)), g.Bool(true)},
		"a flag is its test":  {a(ir.Eq, g.Select(less, g.Int(1), zero), g.Int(1)), less},
		"a clamp":             {g.Select(a(ir.Lt, x, zero), zero, g.Select(a(ir.Gt, x, most), most, x)), a(ir.Max, a(ir.Min, x, most), zero)},
		"an address in words": {a(ir.Shr, a(ir.Add, a(ir.Mul, column, g.Int(4)), g.Int(64)), g.Int(2)), a(ir.Add, column, g.Int(16))},
		"an exact quotient":   {a(ir.Div, r, g.Real(4)), a(ir.Mul, r, g.Real(0.25))},
	} {
		if pair[0] != pair[1] {
			t.Errorf("%s: the two forms are different nodes", name)
		}
	}
	if a(ir.Shr, a(ir.Mul, x, g.Int(4)), g.Int(2)) == x {
		t.Error("a product that may wrap was shifted back")
	}
	if a(ir.Add, r, g.Real(0)) == r {
		t.Error("adding 0 was dropped, though it changes -0")
	}
	if !a(ir.Div, r, g.Real(3)).Is(ir.Div) {
		t.Error("a division by 3 became a product, which rounds otherwise")
	}
}
