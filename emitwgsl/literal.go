package emitwgsl

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/codexgen/codexgen/internal/ir"
)

// literal spells l with no suffix, to take its type from what stands beside it.
// The IR folds every operation on literals alone, so WGSL never computes with
// one in its wider abstract types.
func (m *module) literal(l ir.Literal) phrase {
	p := phrase{constant: true}
	switch {
	case l.Type.IsRecord():
		p.text = m.typeName(l.Type) + "()"
	case l.Type == ir.Bool:
		p.text = strconv.FormatBool(l.Value.Bool())
	case l.Type == ir.F32 && notFinite(l.Value):
		return phrase{text: m.need("bits_to_real") + "(" + bitPattern(l.Value) + ")"}
	case l.Type == ir.F32:
		p.text, p.suffix = realText(l.Value.F32()), "f"
	case l.Value.Int() == math.MinInt32 || l.Hex && l.Value.Int() < 0:
		// The lowest integer is no i32 negated, and a pattern with its top bit set is no i32 at all.
		p.text = "i32(" + bitPattern(l.Value) + ")"
	case l.Hex:
		p.text, p.suffix = fmt.Sprintf("%#x", l.Value.Int()), "i"
	default:
		p.text, p.suffix = strconv.FormatInt(l.Value.Int(), 10), "i"
	}
	return p
}

// realText returns the shortest decimal for x. WGSL reads that as a binary64
// first, so where it would then overflow or round to a neighbour, x is in hex.
func realText(x float32) string {
	format := byte('f')
	if size := math.Abs(float64(x)); size != 0 && (size < 1e-6 || size >= 1e12) {
		format = 'e'
	}
	text := strconv.FormatFloat(float64(x), format, -1, 32)
	if wide, err := strconv.ParseFloat(text, 64); err != nil || math.Abs(wide) > math.MaxFloat32 || float32(wide) != x {
		return strconv.FormatFloat(float64(x), 'x', -1, 32)
	}
	if !strings.ContainsAny(text, ".e") {
		text += ".0"
	}
	return text
}

func notFinite(v ir.Value) bool {
	x := v.Real(ir.F32)
	return math.IsInf(x, 0) || math.IsNaN(x)
}

func bitPattern(v ir.Value) string { return fmt.Sprintf("%#xu", uint32(v)) }
