package emitgo

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/codexgen/codexgen/internal/diag"
	"github.com/codexgen/codexgen/internal/ir"
)

// samples are the operands on which operations go wrong.
func samples(t ir.Type) []ir.Value {
	var values []ir.Value
	switch {
	case t.IsInt():
		for _, n := range []int64{0, 1, -1, -7, 33, 1<<24 + 1, math.MinInt32, math.MinInt64, math.MaxInt64} {
			values = append(values, t.Int(n))
		}
	case t.IsReal():
		for _, x := range []float64{0, math.Copysign(0, -1), 0.1, -2.5, 1e-44, 2147483600, -3e9, math.MaxFloat32, math.Inf(-1), math.NaN()} {
			values = append(values, t.Real(x))
		}
	default:
		values = []ir.Value{0, 1}
	}
	return values
}

// A proof is a program that prints each answer of a spelled operation that is
// not the one that the IR defines.
type proof struct {
	chapter *ir.Chapter
	checks  strings.Builder
}

// add checks op on all samples: as variables, and with either operand a literal.
func (p *proof) add(op ir.Op, operand, result ir.Type) {
	a, b := &ir.Var{Name: "a", Type: operand}, &ir.Var{Name: "b", Type: operand}
	define := func(x, y ir.Expr) string {
		value := &ir.Apply{Op: op, Type: result, Args: []ir.Expr{x, y}[:op.Arity()]}
		name := fmt.Sprint("f", len(p.chapter.Funcs))
		p.chapter.Funcs = append(p.chapter.Funcs, &ir.Func{
			Name: name, Params: []*ir.Var{a, b}, Results: []ir.Result{{Type: result}},
			Body: &ir.Block{Exit: &ir.Yield{Values: []ir.Expr{value}}},
		})
		return name
	}
	expect := func(name string, xs, ys []ir.Value) {
		fmt.Fprintf(&p.checks, "check(%q, Ops.%s, []uint64{", fmt.Sprint(op, " ", operand), name)
		for _, x := range xs {
			for _, y := range ys {
				fmt.Fprintf(&p.checks, "%d, %d, %d,", x, y, op.Meaning(operand, result)(x, y))
			}
		}
		p.checks.WriteString("})\n")
	}

	all := samples(operand)
	expect(define(a, b), all, all)
	if op.Arity() == 1 {
		return
	}
	for _, v := range all {
		constant := ir.Literal{Type: operand, Value: v, Hex: v.Int() < 0}
		expect(define(constant, b), []ir.Value{v}, all)
		if mayBeConstant(op, operand, v.Int()) {
			expect(define(a, constant), all, []ir.Value{v})
		}
	}
}

// mayBeConstant reports whether the IR allows n as a constant second operand.
func mayBeConstant(op ir.Op, t ir.Type, n int64) bool {
	//exhaustive:ignore Any other takes any constant.
	switch op {
	case ir.Div, ir.Rem:
		return t.IsReal() || n != 0 && n != -1
	case ir.Shl, ir.Shr, ir.ShrU:
		return 0 <= n && n < int64(width(t))
	}
	return true
}

const proofMain = `package main

import (
	"fmt"
	"unsafe"
)

// value reads an ir.Value on a little-endian processor.
func value[T any](bits uint64) T { return *(*T)(unsafe.Pointer(&bits)) }

func check[A, R any](name string, f func(a, b A) R, cases []uint64) {
	for ; len(cases) > 0; cases = cases[3:] {
		a, b, want := value[A](cases[0]), value[A](cases[1]), value[R](cases[2])
		if got := f(a, b); fmt.Sprint(got) != fmt.Sprint(want) {
			fmt.Println(name, a, b, "gives", got, "want", want)
		}
	}
}

func main() {
`

// plainFunctions returns a file of package main that has the functions of a chapter with no entry.
func plainFunctions(source *ir.Chapter, faults *diag.List) files {
	c, f := newChapter(source), newFile("main", "chapter", source.Name)
	f.Type().Id(c.typeName()).Struct()
	f.Var().Id(c.ident).Id(c.typeName())
	for _, fn := range c.Funcs {
		f.Add(c.function(fn))
	}
	return render(c.fileName(), f, faults)
}

func TestOperationsKeepTheirMeaning(t *testing.T) {
	p := &proof{chapter: &ir.Chapter{Name: "Ops"}}
	integers, reals := []ir.Type{ir.I32, ir.I64}, []ir.Type{ir.F32, ir.F64}
	for _, operand := range slices.Concat(integers, reals, []ir.Type{ir.Bool}) {
		for op := ir.Neg; op <= ir.FromBits; op++ {
			results := []ir.Type{operand}
			switch {
			case op.IsComparison():
				results = []ir.Type{ir.Bool}
			case op == ir.Convert:
				results = slices.Concat(integers, reals)
			case op == ir.Bits:
				results = integers
			case op == ir.FromBits:
				results = []ir.Type{ir.F32}
			}
			for _, result := range results {
				if op.Meaning(operand, result) != nil {
					p.add(op, operand, result)
				}
			}
		}
	}

	var faults diag.List
	generated := plainFunctions(p.chapter, &faults)
	if err := faults.Err(); err != nil {
		t.Fatal(err)
	}
	maps.Copy(generated, supportFiles(Options{Package: "main", NoAssembly: true}))
	generated["main.go"] = []byte(proofMain + p.checks.String() + "}\n")
	if wrong := goCommand(t, writeModule(t, generated), nil, "run", "."); wrong != "" {
		t.Error(wrong)
	}
}
