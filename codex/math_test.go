package codex_test

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/codexgen/codexgen/codex"
	"github.com/codexgen/codexgen/internal/ir"
	"github.com/codexgen/codexgen/internal/ir/eval"
	"github.com/codexgen/codexgen/lower"
)

// A format is one width of Real, and how a probe moves such a Real through pairs of words.
type format struct {
	dialect  codex.Dialect
	real     ir.Type
	from, to string
}

var formats = []format{
	{codex.Dialect{}, ir.F32, "from-real-approx (bits-to-real-approx low)", "real-approx-to-bits (to-real-approx x)"},
	{codex.Dialect{Wide: true}, ir.F64, "bits-to-real (bit-shl high 32 + bit-and low #FFFFFFFF)", "real-to-bits x"},
}

const probe = `Chapter: Probe
  cites Gpu chapter DeviceEffect
  cites Gpu chapter DeviceMath
  cites Gpu chapter KernelMath
Section: Probe
  join : Integer, Integer -> Real
  join (low) (high) = %s
  bits : Real -> Integer
  bits (x) = %s
  truth : Boolean -> Real
  truth (holds) = if holds then 1.0 else 0.0
  probe : Integer, Integer -> [Device] Integer
  probe (words) (gid) = act
    x <- join (device-load words (gid * 4)) (device-load words (gid * 4 + 1))
    y <- join (device-load words (gid * 4 + 2)) (device-load words (gid * 4 + 3))
    result <- bits (%s)
    device-store words (gid * 4) result
    device-store words (gid * 4 + 1) (bit-shr result 32)
  end
`

type pair struct{ x, y float64 }

// run runs the one entry of a chapter on words.
func run(t *testing.T, dialect codex.Dialect, text string, threads int, words []int32) {
	t.Helper()
	checked, err := dialect.LoadFS(fstest.MapFS{"Probe.codex": {Data: []byte(text)}}, "Probe.codex")
	if err != nil {
		t.Fatal(err)
	}
	lowered, err := lower.Lower(checked)
	if err != nil {
		t.Fatal(err)
	}
	program := (*ir.Program)(lowered)
	if err := ir.Verify(program); err != nil {
		t.Fatal(err)
	}
	dispatch := eval.Dispatch{Threads: [3]int{threads, 1, 1}, Workgroup: [3]int{64, 1, 1}, Buffers: [][]int32{words}}
	if err := eval.Compile(program.Chapters[0].Entries[0]).Run(t.Context(), dispatch); err != nil {
		t.Fatal(err)
	}
}

// check fails unless expr, a Real in terms of x and y, is within so many units in the last place of want.
func (f format) check(t *testing.T, expr string, want func(x, y float64) float64, ulps float64, inputs []pair) {
	t.Helper()
	var words []int32
	for _, in := range inputs {
		x, y := f.real.Real(in.x), f.real.Real(in.y)
		words = append(words, int32(x), int32(x>>32), int32(y), int32(y>>32))
	}
	run(t, f.dialect, fmt.Sprintf(probe, f.from, f.to, expr), len(inputs), words)
	worst, report := 0.0, ""
	for i, in := range inputs {
		x, y := f.round(in.x), f.round(in.y)
		got := (ir.Value(uint32(words[4*i])) | ir.Value(words[4*i+1])<<32).Real(f.real)
		if off := f.distance(got, want(x, y)); off > worst {
			worst, report = off, fmt.Sprintf("at x = %v, y = %v it is %v, want %v", x, y, got, want(x, y))
		}
	}
	if worst > ulps {
		t.Errorf("%s: %s is off by %.2f units in the last place: %s", f.real, expr, worst, report)
	}
}

func (f format) round(x float64) float64 { return f.real.Real(x).Real(f.real) }

// step returns the nth Real after x, away from zero.
func (f format) step(x float64, n int) float64 { return (f.real.Real(x) + ir.Value(n)).Real(f.real) }

// distance returns how many units in the last place lie between got and want.
func (f format) distance(got, want float64) float64 {
	if got == f.round(want) || math.IsNaN(got) && math.IsNaN(want) {
		return 0
	}
	off := math.Abs((got - want) / (f.step(want, 1) - f.round(want)))
	if math.IsNaN(off) {
		return math.Inf(1)
	}
	return off
}

// sweep spreads x evenly from low to high, while y circles the origin.
func sweep(low, high float64) []pair {
	inputs := make([]pair, 20000)
	for i := range inputs {
		inputs[i] = pair{low + (high-low)*float64(i)/float64(len(inputs)-1), high * math.Sin(float64(i))}
	}
	return inputs
}

// grid pairs each number with each.
func grid(numbers ...float64) (inputs []pair) {
	for _, x := range numbers {
		for _, y := range numbers {
			inputs = append(inputs, pair{x, y})
		}
	}
	return inputs
}

func ofX(fn func(float64) float64) func(x, y float64) float64 {
	return func(x, _ float64) float64 { return fn(x) }
}

func truth(holds bool) float64 { return float64(ir.FromBool(holds)) }

var (
	inf   = math.Inf(1)
	edges = grid(0, 1e-40, -1e-40, 1e-20, -1e-20, inf, -inf, math.NaN())
)

func TestSineAndCosine(t *testing.T) {
	for _, f := range formats {
		for name, want := range map[string]func(float64) float64{"real-sin x": math.Sin, "real-cos x": math.Cos} {
			f.check(t, name, ofX(want), 0.5, edges)
			f.check(t, name, ofX(want), 2.5, slices.Concat(sweep(-4, 4), sweep(-1000, 1000)))
			huge := slices.Concat(sweep(1e5, 1e9), sweep(-1e17, 1e17), sweep(-3e38, 3e38))
			f.check(t, "truth (real-abs ("+name+") <= 1.0)", func(_, _ float64) float64 { return 1 }, 0, huge)
		}
	}
}

func TestLargeAngles(t *testing.T) {
	for _, f := range formats {
		inputs := slices.Concat(sweep(-1<<24, 1<<24), sweep(1<<16, 1<<18), grid(1<<17, f.step(1<<17, -1), 2e5, 1e7))
		for name, fn := range map[string]func(float64) float64{"real-sin": math.Sin, "real-cos": math.Cos} {
			for i := range inputs {
				inputs[i].y = fn(f.round(inputs[i].x))
			}
			f.check(t, "truth (real-abs ("+name+" x - y) < 0.000002)", func(_, _ float64) float64 { return 1 }, 0, inputs)
		}
	}
}

// Pictures that people have stored depend on these bits.
func TestSmallAnglesAreNotUnwound(t *testing.T) {
	const rounder = 12582912
	sine := func(angle, _ float64) float64 {
		x := float32(angle)
		k := float32(x*0.3183098861837907) + rounder - rounder
		r := x - float32(k*3.140625) - float32(k*0.0009675025939941406) - float32(k*0.00000015099579909783765)
		s := float32(r * r)
		series := -0.16666657 + float32(s*(0.0083330173+float32(s*(-0.00019806615+float32(s*0.0000026000548)))))
		return min(1, max(-1, float64(r+float32(float32(r*s)*series))*float64(1-int(k)&1*2)))
	}
	f := formats[0]
	below := f.step(1<<17, -1)
	f.check(t, "real-sin x", sine, 0, sweep(-below, below))
}

func TestArcTangent(t *testing.T) {
	// DeviceMath gives a zero no sign, and an x that is NaN no size.
	atan2 := func(x, y float64) float64 {
		switch {
		case math.IsInf(x, 0) && math.IsInf(y, 0):
			return math.NaN()
		case math.Abs(x) > 0:
			return math.Atan2(y, x)
		}
		return (truth(y > 0) - truth(y < 0)) * math.Pi / 2
	}
	for _, f := range formats {
		f.check(t, "real-atan x", ofX(math.Atan), 3, slices.Concat(edges, sweep(-3, 3), sweep(-1e3, 1e3), sweep(-3e38, 3e38)))
		f.check(t, "real-atan2 y x", atan2, 3.5, slices.Concat(edges, sweep(-3, 3)))
	}
}

func TestExp2(t *testing.T) {
	for _, f := range formats {
		want := func(x float64) float64 { return math.Exp2(min(max(x, -1000), 1000)) }
		f.check(t, "real-exp2-approx x", ofX(want), 2, slices.Concat(edges, sweep(-2, 2), sweep(-170, 170), sweep(-1100, 1100)))
		f.check(t, "real-exp2-approx x", ofX(want), 0, grid(-149, -126, -1, 0, 1, 10, 127, 128))
	}
}

func TestNearlyEqual(t *testing.T) {
	for _, f := range formats {
		tiny := f.step(0, 2)
		inputs := grid(0, negativeZero, tiny, -tiny, f.step(-tiny, 1), 1, f.step(1, 4), f.step(1, 5), -1, f.step(-1, -4), inf, -inf)
		apart := func(x, y float64) int64 {
			m, n := f.real.Real(math.Abs(x)).Int(), f.real.Real(math.Abs(y)).Int()
			if x*math.Copysign(1, y) < 0 {
				return min(m, 5) + min(n, 5)
			}
			return max(m-n, n-m)
		}
		f.check(t, "truth (x ~ y)", func(x, y float64) float64 { return truth(apart(x, y) <= 4) }, 0, inputs)
		f.check(t, "truth (x ~0 y)", func(x, y float64) float64 { return truth(x == y) }, 0, inputs)
	}
}

func TestIntegerPower(t *testing.T) {
	want := func(x, y float64) float64 { return truth(y >= 0) * math.Pow(x, max(y, 0)) }
	for _, f := range formats {
		f.check(t, "real-from-int (real-to-int x ^ real-to-int y)", want, 0, grid(-9, -2, -1, 0, 1, 2, 3, 7, 9))
	}
}

func TestEveryHalf(t *testing.T) {
	const halves = 1 << 16
	const text = `Chapter: Probe
  cites Gpu chapter DeviceEffect
Section: Probe
  probe : Integer, Integer -> [Device] Integer
  probe (words) (gid) = device-store-approx words (32768 + gid) (device-load-f16-approx words gid)
`
	for _, f := range formats {
		words := make([]int32, halves/2+halves)
		for i := range int32(halves / 2) {
			words[i] = 2*i | (2*i+1)<<16
		}
		run(t, f.dialect, text, halves, words)
		for half, word := range words[halves/2:] {
			got, want := float64(math.Float32frombits(uint32(word))), halfValue(half)
			if math.Float64bits(got) != math.Float64bits(want) && (!math.IsNaN(got) || !math.IsNaN(want)) {
				t.Fatalf("%s: half %#04x is %v, want %v", f.real, half, got, want)
			}
		}
	}
}

func halfValue(half int) float64 {
	sign, exponent, fraction := float64(1-half>>15*2), half>>10&31, float64(half&1023)
	switch {
	case exponent == 0:
		return sign * math.Ldexp(fraction, -24)
	case exponent < 31:
		return sign * math.Ldexp(1024+fraction, exponent-25)
	case fraction == 0:
		return sign * inf
	}
	return math.NaN()
}

func TestSourceMath(t *testing.T) {
	const user = "Chapter: User\n  cites Gpu chapter DeviceMath\nSection: User\n  x : Real = real-sin own\n"
	fsys := fstest.MapFS{"apps/User.codex": {Data: []byte(user)}}
	source := codex.Dialect{SourceMath: true}
	if _, err := source.LoadFS(fsys, "apps/User.codex"); err == nil || !strings.Contains(err.Error(), "the source of DeviceMath") {
		t.Errorf("without a checkout, got: %v", err)
	}
	const own = "Chapter: DeviceMath\nSection: Own\n  own : Real = 1.0\n  real-sin : Real -> Real\n  real-sin (x) = x\n"
	fsys["codex/foreword/gpu/DeviceMath.codex"] = &fstest.MapFile{Data: []byte(own)}
	if _, err := source.LoadFS(fsys, "apps/User.codex"); err != nil {
		t.Errorf("in a checkout, got: %v", err)
	}
	if _, err := codex.LoadFS(fsys, "apps/User.codex"); err == nil {
		t.Error("the checkout's DeviceMath was read unasked")
	}
}

func TestWideBounds(t *testing.T) {
	const chapter = `Chapter: Probe
  cites Gpu chapter DeviceEffect
  word : Integer between 0 and 4294967295 wrapping -> Integer
  word (n) = n
  held : Integer between 0 and 1099511627776 clamping -> Integer
  held (n) = n
  probe : Integer, Integer -> [Device] Integer
  probe (words) (gid) = act
    device-store words 0 (bit-shr (word -1) 28)
    device-store words 1 (bit-shr (held (2 ^ 50)) 32)
  end
`
	words := make([]int32, 2)
	run(t, codex.Dialect{Wide: true}, chapter, 1, words)
	if want := []int32{15, 256}; !slices.Equal(words, want) {
		t.Errorf("got %v, want %v", words, want)
	}
}
