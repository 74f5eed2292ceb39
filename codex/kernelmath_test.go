package codex_test

import (
	"fmt"
	"math"
	"math/bits"
	"os"
	"slices"
	"testing"
	"testing/fstest"

	"github.com/codexgen/codexgen/codex"
	"github.com/codexgen/codexgen/internal/ir"
)

// The bounds in this file are those of docs/math.md.

var (
	negativeZero = math.Copysign(0, -1)
	landmarks    = []float64{0, negativeZero, 1, -1, inf, -inf, math.NaN()}
)

// everySize spreads x over the bit patterns of the positive Reals, subnormal ones included, while y circles the origin.
func (f format) everySize(reach float64) []pair {
	inputs := sweep(0, reach)
	for i := range inputs {
		inputs[i].x = ((f.real.Real(inf)-1)/ir.Value(len(inputs))*ir.Value(i) + 1).Real(f.real)
	}
	return inputs
}

// checkSigns is like check with no error, and tells the two zeros apart.
func (f format) checkSigns(t *testing.T, expr string, want func(x, y float64) float64, inputs []pair) {
	t.Helper()
	f.check(t, expr, want, 0, inputs)
	f.check(t, "truth (1.0 / "+expr+" < 0.0)", func(x, y float64) float64 { return truth(1/f.round(want(x, y)) < 0) }, 0, inputs)
}

// log is [math.Log], whose assembly for amd64 is wrong for subnormal numbers.
func log(x float64) float64 {
	if x > 0 && x < 0x1p-1022 {
		return math.Log(x*0x1p60) - 60*math.Ln2
	}
	return math.Log(x)
}

func TestLogarithms(t *testing.T) {
	// Just above 1, math.Log2 loses digits.
	log2 := func(x float64) float64 {
		if x > 0.5 && x < 2 {
			return math.Log(x) / math.Ln2
		}
		return math.Log2(x)
	}
	for _, f := range formats {
		inputs := slices.Concat(grid(landmarks...), f.everySize(0), sweep(-1, 4), sweep(0.999, 1.001))
		f.check(t, "real-log x", ofX(log), 2, inputs)
		f.check(t, "real-log2 x", ofX(log2), 2.5, inputs)
		f.check(t, "real-log2 x", ofX(math.Log2), 0, grid(0x1p-149, 0x1p-126, 0.5, 1, 2, 1024, 0x1p127))
	}
}

func TestExponential(t *testing.T) {
	// The assembly of math.Exp for amd64 overflows early.
	exp := func(x float64) float64 {
		if x > 709 {
			return math.Exp(x-1) * math.E
		}
		return math.Exp(x)
	}
	for _, f := range formats {
		f.check(t, "real-exp x", ofX(exp), 2, slices.Concat(sweep(-2, 2), sweep(-110, 95), sweep(-810, 720), f.everySize(0)))
		f.checkSigns(t, "real-exp x", ofX(exp), grid(0, negativeZero, inf, -inf, math.NaN(), 1e30, -1e30))
	}
}

func TestHyperbolicTangent(t *testing.T) {
	for _, f := range formats {
		inputs := slices.Concat(sweep(-1, 1), sweep(-25, 25), f.everySize(0))
		f.check(t, "real-tanh x", ofX(math.Tanh), 3, inputs)
		f.check(t, "truth (real-abs (real-tanh x) > 1.0)", func(_, _ float64) float64 { return 0 }, 0, inputs)
		f.checkSigns(t, "real-tanh x", ofX(math.Tanh), grid(0, negativeZero, inf, -inf, math.NaN(), 1e30, -50))
	}
}

func TestPower(t *testing.T) {
	for _, f := range formats {
		// With 64 bits, math.Pow is itself off by as much as the logarithm of its result, so it is given no large x.
		pow := func(x, y float64) float64 {
			fraction, exponent := math.Frexp(x)
			high := float64(float32(y))
			whole, part := math.Modf(high * float64(exponent))
			return math.Ldexp(math.Pow(fraction, y)*math.Exp2(part+(y-high)*float64(exponent)), int(whole))
		}
		for _, reach := range []float64{1, 3, 10, 100} {
			near := sweep(0, reach)
			for i := range near {
				near[i].x = 0.01 + 3*float64(i)/float64(len(near))
			}
			f.check(t, "real-pow x y", pow, 3+1.5*reach, slices.Concat(near, f.everySize(reach)))
		}
		f.checkSigns(t, "real-pow x y", math.Pow, slices.DeleteFunc(
			grid(append(landmarks, 2, -2, 4, -4, 0.5, -0.5, 0.25, 1e30, -1e30, 4096, 4097, -4097, 3, -3)...),
			func(in pair) bool { // Only the power of a power of two is exact, if it is one too.
				size, _ := math.Frexp(math.Abs(math.Pow(in.x, in.y)))
				base, _ := math.Frexp(math.Abs(in.x))
				return size > 0 && size < 1 && in.y != 0 && (size != 0.5 || base != 0.5)
			}))
	}
}

func TestRounding(t *testing.T) {
	for _, f := range formats {
		whole := f.round(1 / (f.step(1, 1) - 1))
		inputs := slices.Concat(sweep(-5, 5), f.everySize(0),
			grid(append(landmarks, 0.5, -0.5, 1.5, 2.5, -2.5, f.step(0.5, -1), -1e-30, whole-0.5, whole+1, -whole-1)...))
		f.checkSigns(t, "real-round x", ofX(math.RoundToEven), inputs)
		f.check(t, "real-fract x", ofX(func(x float64) float64 { return min(f.round(x-math.Floor(x)), f.step(1, -1)) }), 0, inputs)
	}
}

func TestBlending(t *testing.T) {
	first := func(x, _ float64) float64 { return x }
	smooth := func(t float64) float64 { t = min(max(t, 0), 1); return t * t * (3 - 2*t) }
	for _, f := range formats {
		inputs := slices.Concat(sweep(-3, 3), grid(0, 1, -1, 1e20, 1e-20))
		f.check(t, "real-clamp x y 1.0", func(x, y float64) float64 { return min(max(x, y), 1) }, 0, inputs)
		f.check(t, "real-clamp x 0.25 1.0", func(_, _ float64) float64 { return 0.25 }, 0, grid(math.NaN(), -inf))
		f.check(t, "real-from-int (int-clamp (real-to-int x) (real-to-int y) 1)",
			func(x, y float64) float64 { return min(max(math.Trunc(x), math.Trunc(y)), 1) }, 0, inputs)
		for _, expr := range []string{"real-mix x y 0.0", "real-mix y x 1.0", "real-mix x x y"} {
			f.check(t, expr, first, 0, inputs)
		}
		f.check(t, "real-mix 10.0 13.0 x", ofX(func(x float64) float64 { return 10 + 3*x }), 1.5, sweep(-1, 2))
		f.check(t, "real-smoothstep 0.0 2.0 x", ofX(func(x float64) float64 { return smooth(x / 2) }), 2.5, inputs)
		f.check(t, "real-smoothstep 0.0 -2.0 x", ofX(func(x float64) float64 { return smooth(x / -2) }), 2.5, inputs)
		f.check(t, "real-smoothstep y y x", func(x, y float64) float64 { return truth(x >= y) }, 0, inputs)
	}
}

// draw returns an Integer in terms of gid for each of many threads, and fails unless both widths give the same.
func draw(t *testing.T, expr string) []int32 {
	t.Helper()
	const text = `Chapter: Probe
  cites Gpu chapter DeviceEffect
  cites Gpu chapter KernelMath
  probe : Integer, Integer -> [Device] Integer
  probe (words) (gid) = let n = %s in device-store words gid (if n < -2147483647 - 1 | n > 2147483647 then 0 else n)
`
	narrow, wide := make([]int32, 1<<16), make([]int32, 1<<16)
	run(t, codex.Dialect{}, fmt.Sprintf(text, expr), len(narrow), narrow)
	run(t, codex.Dialect{Wide: true}, fmt.Sprintf(text, expr), len(wide), wide)
	if !slices.Equal(narrow, wide) {
		t.Errorf("%s depends on the width", expr)
	}
	return narrow
}

func TestHashFlipsHalfTheBits(t *testing.T) {
	hashes := draw(t, "int-hash (gid - 30000)")
	if distinct := slices.Compact(slices.Sorted(slices.Values(hashes))); len(distinct) != len(hashes) {
		t.Errorf("%d numbers have %d hashes", len(hashes), len(distinct))
	}
	for _, bit := range []int{0, 1, 15, 16, 31} {
		var flips [32]float64
		for _, changed := range draw(t, fmt.Sprintf("bit-xor (int-hash gid) (int-hash (bit-xor gid (bit-shl 1 %d)))", bit)) {
			for word := uint32(changed); word != 0; word &= word - 1 {
				flips[bits.TrailingZeros32(word)] += 1 / float64(len(hashes))
			}
		}
		if slices.Min(flips[:]) < 0.485 || slices.Max(flips[:]) > 0.515 {
			t.Errorf("bit %d flips the others with these odds: %.3f", bit, flips)
		}
	}
}

func TestRandomNumbersAreUniform(t *testing.T) {
	const cells = 256
	for _, expr := range []string{
		"real-to-int (random-real 0 gid * 256.0)",
		"real-to-int (random-real gid 0 * 256.0)",
		"real-to-int (random-real gid gid * 256.0)",
		"random-int -7 gid 256",
		"random-int 1 gid 16 * 16 + random-int 1 (gid + 1) 16",
		"random-int 1 gid 16 * 16 + random-int 2 gid 16",
	} {
		var counts [cells]float64
		drawn := draw(t, expr)
		for _, cell := range drawn {
			counts[cell]++
		}
		expected, chiSquare := float64(len(drawn))/cells, 0.0
		for _, count := range counts {
			chiSquare += (count - expected) * (count - expected) / expected
		}
		if math.Abs(chiSquare-(cells-1)) > 4*math.Sqrt(2*(cells-1)) {
			t.Errorf("%s has a chi-square of %.0f", expr, chiSquare)
		}
	}
	if slices.ContainsFunc(draw(t, "random-int 1 gid (1 - gid)"), func(n int32) bool { return n != 0 }) {
		t.Error("with less than two to choose from, want 0")
	}
}

// A chapter of the user's sees nothing private, and has none of the rules of a built-in one.
func TestKernelMathCanBeCopied(t *testing.T) {
	var text []byte
	for _, part := range []string{"builtin/KernelMath.codex", "builtin/KernelMath64.codex"} {
		data, err := os.ReadFile(part)
		if err != nil {
			t.Fatal(err)
		}
		text = append(text, data...)
	}
	checked, err := codex.Dialect{Wide: true}.LoadFS(fstest.MapFS{"Copy.codex": {Data: text}}, "Copy.codex")
	if err != nil || len(checked.Warnings()) > 0 {
		t.Error(err, checked.Warnings())
	}
}
