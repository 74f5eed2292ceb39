package support

import (
	"math"
	"testing"
)

// Package emitgo compares every operation with its meaning in the IR. These are
// the answers that differ from Go's own.
func TestEdges(t *testing.T) {
	nan := float32(math.NaN())
	for name, c := range map[string]struct{ got, want any }{
		"7 / 0":          {cxDiv(int32(7), 0), int32(7)},
		"7 rem 0":        {cxRem(int32(7), 0), int32(0)},
		"-1 shru 33":     {cxShrU(-1, 33), int32(math.MaxInt32)},
		"-1 shru 65":     {cxShrU64(-1, 65), int64(math.MaxInt64)},
		"min NaN 1":      {cxMin(nan, 1), float32(1)},
		"max NaN 1":      {cxMax(nan, 1), float32(1)},
		"abs lowest":     {cxAbs(int32(math.MinInt32)), int32(math.MinInt32)},
		"sqrt -1":        {cxSqrt(float32(-1)), float32(0)},
		"floor -0.5":     {cxFloor(-0.5), -1.0},
		"ceil 0.5":       {cxCeil(0.5), 1.0},
		"trunc NaN":      {cxTrunc(nan), int32(0)},
		"trunc 1e20":     {cxTrunc(1e20), int32(2147483520)},
		"trunc64 -1e20":  {cxTrunc64(-1e20), int64(math.MinInt64)},
		"low bits":       {cxFromBits(int64(7<<32 | 0x3F800000)), float32(1)},
		"select":         {cxSelect(false, 1, 2), 2},
		"beyond a table": {cxAt([]bool{true}, int32(1)), false},
	} {
		if c.got != c.want {
			t.Errorf("%s = %v, want %v", name, c.got, c.want)
		}
	}
}
