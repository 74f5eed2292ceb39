package support

import "math"

type (
	cxInt  interface{ int32 | int64 }
	cxReal interface{ float32 | float64 }
)

// cxLoad reads a word. Outside the buffer it gives zero.
func cxLoad(buffer []int32, i int32) int32 {
	if uint(i) < uint(len(buffer)) {
		return buffer[i]
	}
	return 0
}

// cxStore writes a word. Outside the buffer it does nothing.
func cxStore(buffer []int32, i, word int32) {
	if uint(i) < uint(len(buffer)) {
		buffer[i] = word
	}
}

// cxLoad64 is cxLoad for 64-bit integers.
func cxLoad64(buffer []int32, i int64) int64 { return int64(cxAt(buffer, i)) }

// cxStore64 is cxStore for 64-bit integers, of which it keeps the low half.
func cxStore64(buffer []int32, i, word int64) {
	if uint64(i) < uint64(len(buffer)) {
		buffer[i] = int32(word)
	}
}

// cxAt reads a table. Outside the table it gives zero.
func cxAt[T any, I cxInt](table []T, i I) (value T) {
	if uint64(i) < uint64(len(table)) {
		return table[i]
	}
	return value
}

// cxDiv is a / b, or a if b is zero.
func cxDiv[I cxInt](a, b I) I {
	if b == 0 {
		return a
	}
	return a / b
}

// cxRem is a % b, or zero if b is zero.
func cxRem[I cxInt](a, b I) I {
	if b == 0 {
		return 0
	}
	return a % b
}

// cxShrU shifts a right by n modulo 32, filling with zeros.
func cxShrU(a, n int32) int32 { return int32(uint32(a) >> (n & 31)) }

// cxShrU64 shifts a right by n modulo 64, filling with zeros.
func cxShrU64(a, n int64) int64 { return int64(uint64(a) >> (n & 63)) }

// cxSelect is a if holds, and otherwise b.
func cxSelect[T any](holds bool, a, b T) T {
	if holds {
		return a
	}
	return b
}

// cxMin differs from min in giving b when either is NaN or both are zeros.
func cxMin[F cxReal](a, b F) F {
	if a < b {
		return a
	}
	return b
}

// cxMax differs from max in giving b when either is NaN or both are zeros.
func cxMax[F cxReal](a, b F) F {
	if a > b {
		return a
	}
	return b
}

// cxAbs negates a if it is below zero.
func cxAbs[T cxInt | cxReal](a T) T {
	if a < 0 {
		return -a
	}
	return a
}

// cxSqrt is the square root, or zero for a number that is not positive.
func cxSqrt[F cxReal](a F) F {
	if a <= 0 {
		return 0
	}
	return F(math.Sqrt(float64(a)))
}

func cxFloor[F cxReal](a F) F { return F(math.Floor(float64(a))) }

func cxCeil[F cxReal](a F) F { return F(math.Ceil(float64(a))) }

// cxTrunc truncates and clamps as WGSL does, and gives zero for NaN. Go's own
// conversion leaves what does not fit to the processor.
func cxTrunc[F cxReal](a F) int32 {
	const lowest, highest = -1 << 31, 1<<31 - 1<<7
	switch {
	case a >= highest:
		return highest
	case a > lowest:
		return int32(a)
	case a <= lowest:
		return lowest
	}
	return 0
}

// cxTrunc64 is cxTrunc for 64-bit integers.
func cxTrunc64[F cxReal](a F) int64 {
	const lowest, highest = -1 << 63, 1<<63 - 1<<10
	switch x := float64(a); {
	case x >= highest:
		return highest
	case x > lowest:
		return int64(x)
	case x <= lowest:
		return lowest
	}
	return 0
}

// cxClamp is the nearest integer of 32 bits.
func cxClamp(a int64) int32 { return int32(min(max(a, math.MinInt32), math.MaxInt32)) }

// cxFromBits is the real whose bits are the low 32 of word.
func cxFromBits[I cxInt](word I) float32 { return math.Float32frombits(uint32(word)) }
