package builtinplan

import (
	"math"
	"slices"
	"testing"

	"github.com/codexgen/codexgen/internal/ir"
	"github.com/codexgen/codexgen/internal/ir/eval"
)

// A hostRunner dispatches a host entry over its buffers, and returns the last.
type hostRunner func(entry string, threads int, uniforms []int32, buffers ...[]int32) []int32

func newHostRunner(t *testing.T) hostRunner {
	hosts, _, err := lowerHosts()
	if err != nil {
		t.Fatal(err)
	}
	entries := map[string]*ir.Entry{}
	for _, chapter := range hosts {
		for _, entry := range chapter.Entries {
			entries[entry.Name] = entry
		}
	}
	return func(entry string, threads int, uniforms []int32, buffers ...[]int32) []int32 {
		dispatch := eval.Dispatch{Threads: [3]int{threads, 1, 1}, Workgroup: [3]int{64, 1, 1}, Buffers: buffers}
		for _, uniform := range uniforms {
			dispatch.Uniforms = append(dispatch.Uniforms, ir.I32.Int(int64(uniform)))
		}
		if err := eval.Compile(entries[entry]).Run(t.Context(), dispatch); err != nil {
			t.Fatal(err)
		}
		return buffers[len(buffers)-1]
	}
}

func sum(words []int32) (total uint64) {
	for _, word := range words {
		total += uint64(uint32(word))
	}
	return total
}

// The sums are those of the pages' own seeds, which are worked out in 64-bit floats.
func TestHostScenes(t *testing.T) {
	run := newHostRunner(t)
	if got := sum(run("tiles", 65536, nil, make([]int32, 65536))); got != 499016334468 {
		t.Errorf("the tiles sum to %d", got)
	}
	if got := sum(run("icosahedron", 180, nil, make([]int32, 180))); got != 257698037760 {
		t.Errorf("the icosahedron sums to %d", got)
	}
	for _, frame := range []int32{0, 1, 400, 1000, 1300} {
		sway := 0.55 * math.Sin(0.004*float64(frame))
		length := math.Hypot(sway, math.Hypot(0.28, 0.78))
		want := []float64{1333, 2400, 350, 600 + 2.5*float64(frame+1), 0, 1000 * sway / length, 280 / length, -780 / length}
		if got := run("earth-camera", 1, []int32{frame}, make([]int32, 8)); !slices.EqualFunc(got, want, isNearest) {
			t.Errorf("the camera at frame %d is %v, want %v", frame, got, want)
		}
	}
}

// isNearest lets what is all but a tie go either way.
func isNearest(word int32, x float64) bool { return math.Abs(float64(word)-x) < 0.5001 }

func TestHostBursts(t *testing.T) {
	state := newHostRunner(t)("six-bursts", 3840, nil, make([]int32, 8*3840))
	for star := range 640 {
		sin, cos := math.Sincos(2 * math.Pi * float64(star) / 640)
		speed, life := 256*(0.7+5.2*float64(37*star%64)/64), float64(64+53*star%175)
		want := []float64{256 * 832, 256 * 260, speed * cos, speed * sin, life, life, 0xFF7AC0, 6}
		if got := state[8*(5*640+star):][:8]; !slices.EqualFunc(got, want, isNearest) {
			t.Errorf("star %d of the last burst is %v, want %v", star, got, want)
		}
	}
}

func TestHostParticles(t *testing.T) {
	run := newHostRunner(t)
	const count = 4096
	var inner, east int
	for p := range slices.Chunk(run("disc", count, nil, make([]int32, 4*count)), 4) {
		reach := math.Hypot(float64(p[0])/256-512, float64(p[1])/256-384) / 265
		if reach > 1.001 {
			t.Errorf("%v is outside the disc", p)
		}
		if reach < 0.5 {
			inner++
		}
		if p[0] > 512*256 {
			east++
		}
	}
	if math.Abs(float64(inner)/count-0.25) > 0.03 || math.Abs(float64(east)/count-0.5) > 0.03 {
		t.Errorf("of %d particles, %d are in the inner quarter and %d in the east half", count, inner, east)
	}

	particles := []int32{256, -512, 0, 0, 0, 0, 30, -40, 0, 0, math.MinInt32, math.MaxInt32}
	got := run("draw", 3, []int32{256, 26, 100, 0x0000FE, 0xFE0000}, particles, make([]int32, 12))
	if want := []int32{16, -32, 26, 0x0000FE, 0, 0, 26, 0x7F007F, 0, 0, 26, 0xFE0000}; !slices.Equal(got, want) {
		t.Errorf("the sprites are %x, want %x", got, want)
	}
}
