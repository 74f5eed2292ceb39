package lower

import (
	"math"

	"github.com/codexgen/codexgen/internal/diag"
	"github.com/codexgen/codexgen/internal/ir"
)

// unsignedWord returns the low 32 bits of e, as a number that is never negative.
func (f *function) unsignedWord(e ir.Expr, pos diag.Pos) value {
	if f.integer == ir.I64 {
		return scalar{expr: apply(ir.And, ir.I64, pos, e, ir.Literal{Type: ir.I64, Value: math.MaxUint32, Hex: true})}
	}
	return scalar{expr: e}
}
