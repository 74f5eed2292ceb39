package endtoend

import (
	"math"
	"slices"
	"testing"

	"github.com/codexgen/codexgen/cmd/codexgen/internal/runner"
	"github.com/codexgen/codexgen/cmd/codexgen/internal/webgpu/webgputest"
	"github.com/codexgen/codexgen/cmd/codexgen/internal/workspace"
	"github.com/codexgen/codexgen/internal/plan"
	"github.com/codexgen/codexgen/internal/testing/testenv"
)

// A crowdCase runs an entry of Crowd.codex. Its buffers are in the order of their bindings.
type crowdCase struct {
	threads int
	buffers [][]int32
	check   func(t *testing.T, r *runner.Runner, demo *plan.Demo, got runner.Buffers)
}

// ends returns the check that the last buffer ends as want.
func ends(want []int32) func(*testing.T, *runner.Runner, *plan.Demo, runner.Buffers) {
	return func(t *testing.T, r *runner.Runner, demo *plan.Demo, got runner.Buffers) {
		last := demo.Buffers[len(demo.Buffers)-1]
		compare(t, r, last, got[last], want)
	}
}

func bitsOf(x float64) int32 { return int32(math.Float32bits(float32(x))) }

func contention() crowdCase {
	const threads = 7 * 1024 * 8
	return crowdCase{threads, [][]int32{make([]int32, 10), make([]int32, 64), make([]int32, 1024)}, func(t *testing.T, r *runner.Runner, demo *plan.Demo, got runner.Buffers) {
		counts := got[demo.Buffers[0]]
		counts[7], counts[8] = 0, counts[7]+counts[8]
		compare(t, r, demo.Buffers[0], counts, append(slices.Repeat([]int32{threads / 7}, 7), 0, threads*(threads-1)/2, 64))
		ends(slices.Repeat([]int32{bitsOf(-threads / 1024)}, 1024))(t, r, demo, got)
	}}
}

func interleaving() crowdCase {
	want := make([]int32, 1<<15)
	for i := range want {
		want[i] = int32(i | (i+len(want))<<16)
	}
	return crowdCase{2 * len(want), [][]int32{slices.Repeat([]int32{0x5A5A5A5A}, len(want))}, ends(want)}
}

// rounding tries each finite binary16, the tie with the next, and the binary32 on either side of that.
func rounding() crowdCase {
	const infinity, nan = 0x7C00, 0x7E00
	value := func(half int32) float64 {
		exponent := max(half>>10, 1)
		return math.Ldexp(float64(half-(exponent-1)<<10), int(exponent-25))
	}
	singles, halves := []int32{bitsOf(math.Inf(1)), bitsOf(-math.MaxFloat32), 0x7F800001, -1, 1, bitsOf(0x1p-26)}, []int32{infinity, 0x8000 | infinity, nan, nan, 0, 0}
	for half := range int32(infinity) {
		tie, sign := bitsOf((value(half)+value(half+1))/2), half/2%2
		for i, single := range []int32{bitsOf(value(half)), tie - 1, tie, tie + 1} {
			singles, halves = append(singles, single|sign<<31), append(halves, half+[]int32{0, 0, half % 2, 1}[i]|sign<<15)
		}
	}
	var want []int32
	for pair := range slices.Chunk(halves, 2) {
		want = append(want, pair[0]|pair[1]<<16)
	}
	return crowdCase{len(singles), [][]int32{singles, make([]int32, len(want))}, ends(want)}
}

func maxima() crowdCase {
	const nan, minusZero = 0x7FC00000, math.MinInt32
	var pairs, want []int32
	for _, c := range [][3]int32{
		{bitsOf(-1), bitsOf(2), bitsOf(2)}, {bitsOf(-1), bitsOf(-2), bitsOf(-1)}, {minusZero, 0, 0}, {1, 2, 2},
		{nan, bitsOf(math.Inf(-1)), bitsOf(math.Inf(-1))}, {-1, bitsOf(3), bitsOf(3)}, {-1, nan + 1, nan},
	} {
		pairs, want = append(pairs, c[0], c[1], c[1], c[0]), append(want, c[2], c[2])
	}
	return crowdCase{len(want), [][]int32{pairs, make([]int32, len(want))}, ends(want)}
}

func powers() crowdCase {
	want := make([]float32, 40)
	for i := range want {
		want[i] = float32(float64(i-20)+math.Log2(3)) / 2
	}
	return crowdCase{len(want), [][]int32{make([]int32, len(want))}, func(t *testing.T, r *runner.Runner, demo *plan.Demo, got runner.Buffers) {
		compareFloats(t, r, demo.Buffers[0], floats(got[demo.Buffers[0]]), want)
	}}
}

func TestAtomicsHalvesAndBitsOnEveryBackEnd(t *testing.T) {
	batch, err := workspace.LoadChapters([]string{"testdata/Crowd.codex"})
	testenv.Must(t, err)
	cases := map[string]crowdCase{"contend": contention(), "interleave": interleaving(), "narrow": rounding(), "larger": maxima(), "powers": powers()}
	var demos []*plan.Demo
	for _, entry := range batch.Chapters[0].Entries {
		c := cases[entry.Name]
		pass := &plan.Pass{Entry: entry, Threads: [3]int{c.threads, 1, 1}, Workgroup: [3]int{entry.Workgroup, 1, 1}}
		for i, b := range entry.Buffers {
			pass.Buffers = append(pass.Buffers, &plan.Buffer{Name: b.Name, Words: len(c.buffers[i]), Seed: c.buffers[i]})
		}
		demos = append(demos, &plan.Demo{Name: entry.Name, Buffers: pass.Buffers, Passes: []*plan.Pass{pass}})
	}
	check := func(t *testing.T, r *runner.Runner) {
		for _, demo := range demos {
			t.Run(demo.Name, func(t *testing.T) { cases[demo.Name].check(t, r, demo, play(t, r, demo, 0, 0)) })
		}
	}
	for _, r := range open(t, demos...) {
		t.Run(r.Name, func(t *testing.T) { check(t, r) })
	}
	webgputest.Each(t, func(t *testing.T, runtime string) { check(t, openWebGPU(t, runtime, demos)) })
}
