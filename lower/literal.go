package lower

import (
	"math"

	"github.com/codexgen/codexgen/internal/ir"
	"github.com/codexgen/codexgen/internal/typed"
)

func (f *function) intLit(e *typed.IntLit) value {
	if f.integer == ir.I32 && !fitsWord(e) {
		f.faults.Errorf(e.Pos, "%d does not fit in 32 bits, which is all that an Integer has on a GPU", e.Value).
			Suggest("keep it within %d, use a Real, or for Go alone pass -width 64", uint32(math.MaxUint32))
		return nil
	}
	return scalar{expr: ir.Literal{Type: f.integer, Value: f.integer.Int(e.Value), Hex: e.Hex && e.Value >= 0}}
}

func fitsWord(e *typed.IntLit) bool { return -math.MaxUint32 <= e.Value && e.Value <= math.MaxUint32 }

func (f *function) realLit(e *typed.RealLit) value {
	literal, bits, largest := ir.Literal{Type: ir.F32, Value: ir.FromF32(e.Single)}, 32, float64(math.MaxFloat32)
	if t, _ := f.scalarType(e.Type); t == ir.F64 {
		literal, bits, largest = ir.Literal{Type: t, Value: t.Real(e.Double)}, 64, math.MaxFloat64
	}
	if math.IsInf(literal.Value.Real(literal.Type), 0) {
		f.faults.Errorf(e.Pos, "this number is too large for a Real of %d bits", bits).Suggest("keep it within %.7g", largest)
		return nil
	}
	return scalar{expr: literal}
}

func boolLiteral(b bool) ir.Literal { return ir.Literal{Type: ir.Bool, Value: ir.FromBool(b)} }

// The primitives and the built-in definitions whose result depends on the sign of an operand, and what messages call them.
var (
	signedPrims = map[typed.Prim]string{
		typed.Less: "<", typed.LessEqual: "<=", typed.Greater: ">", typed.GreaterEqual: ">=",
		typed.Min: "min", typed.Max: "max", typed.Abs: "abs", typed.Div: "/", typed.Rem: "int-rem",
		typed.IntToReal: "a conversion to Real",
	}
	signedBuiltins = map[string]string{"int-mod": "int-mod", "int-clamp": "clamping"}
)

// refuseBitPatterns reports each operand that is a decimal literal which 32 bits hold only as
// a pattern. The operation has no name if signs are nothing to it.
func (f *function) refuseBitPatterns(name string, operands ...typed.Expr) {
	if name == "" || f.integer != ir.I32 {
		return
	}
	for _, operand := range operands {
		lit, ok := f.origin(operand).(*typed.IntLit)
		if !ok || lit.Hex || !fitsWord(lit) || lit.Value == int64(int32(lit.Value)) {
			continue
		}
		fault := f.faults.Errorf(operand.Info().Pos, "%d is beyond a 32-bit Integer, so %s would take it for %d", lit.Value, name, int32(lit.Value)).
			Suggest("keep it from %d to %d, or use a Real; if you mean the bits, write #%08X", math.MinInt32, math.MaxInt32, uint32(lit.Value))
		if lit != operand {
			fault.Note(lit.Pos, "it is written here")
		}
	}
}
