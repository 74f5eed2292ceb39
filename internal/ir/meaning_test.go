package ir

import (
	"math"
	"testing"
)

func TestFoldGivesOneNaN(t *testing.T) {
	want := map[Type]Value{F32: 0x7FC00000, F64: 0x7FF8000000000000}
	for operand, marked := range map[Type]Value{F32: 0xFF800123, F64: 0xFFF0000000000123} {
		values := []Value{0, operand.Real(1), operand.Real(math.Inf(1)), operand.Real(math.Inf(-1)), marked}
		for op := range lastOp + 1 {
			result := operand
			if op == Convert {
				result = F32 + F64 - operand
			}
			if op.Meaning(operand, result) == nil || op == Bits || op == FromBits {
				continue
			}
			for _, a := range values {
				for _, b := range values {
					if got := op.Fold(operand, result, a, b); math.IsNaN(got.Real(result)) && got != want[result] {
						t.Errorf("%s of %#x and %#x gives %#x, want %#x", op, a, b, got, want[result])
					}
				}
			}
		}
		if got := FromBits.Fold(operand.Bits(), operand, operand.Bits().Int(marked.Int())); got != marked {
			t.Errorf("the bits %#x became %#x", marked, got)
		}
	}
}
