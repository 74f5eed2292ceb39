package endtoend

import (
	"cmp"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/codexgen/codexgen/cmd/codexgen/internal/runner"
	"github.com/codexgen/codexgen/cmd/codexgen/internal/webgpu/webgputest"
	"github.com/codexgen/codexgen/cmd/codexgen/internal/workspace"
	"github.com/codexgen/codexgen/internal/ir"
	"github.com/codexgen/codexgen/internal/plan"
	"github.com/codexgen/codexgen/internal/testing/testenv"
)

// loadLibrary returns the checkout's kernels for neural networks, and the seven chapters that test its plug.
func loadLibrary(tb testing.TB) *workspace.Batch {
	root := os.Getenv("COBBLESTONE")
	if root == "" {
		tb.Skip("set COBBLESTONE to a checkout to test its library")
	}
	paths := []string{filepath.Join(root, "codex/foreword/gpu/BrowserKernels.codex"), filepath.Join(root, "codex/plugs/wgsl/arms")}
	batch, err := workspace.Load(paths, "testdata/layers.toml")
	testenv.Must(tb, err)
	for _, demo := range batch.Demos {
		for _, buffer := range demo.Buffers {
			buffer.Seed = noise(buffer.Words, uint64(buffer.Words))
		}
	}
	return batch
}

// noise returns the bits of numbers from -1 to 1. Read as pairs of halves, they are finite too.
func noise(n int, seed uint64) []int32 {
	const halfExponentTop = 1 << 14
	random, words := rand.New(rand.NewPCG(seed, 0)), make([]int32, n)
	for i := range words {
		words[i] = int32(math.Float32bits(2*random.Float32()-1)) &^ halfExponentTop
	}
	return words
}

func floats(words []int32) (values []float32) {
	for _, word := range words {
		values = append(values, math.Float32frombits(uint32(word)))
	}
	return values
}

// compareFloats reports the first number that is further off than rounding explains.
func compareFloats(t *testing.T, r *runner.Runner, buffer *plan.Buffer, got, want []float32) {
	t.Helper()
	for i := range want {
		if !(math.Abs(float64(got[i]-want[i])) <= 1e-5+1e-3*math.Abs(float64(want[i]))) {
			t.Errorf("%s: %s[%d] is %g, want %g", r.Name, buffer.Name, i, got[i], want[i])
			return
		}
	}
}

// exercise returns a demo that runs an entry on noise, with sizes that keep its threads apart.
func exercise(entry *ir.Entry) *plan.Demo {
	const words = 2048
	sizes := map[string]int64{"n": 300, "stride": 1, "pad": 1, "groups": 2, "kh": 3, "kw": 3, "kk": 21}
	pass := &plan.Pass{Entry: entry, Threads: [3]int{768, 1, 1}, Workgroup: [3]int{entry.Workgroup, 1, 1}}
	for i, b := range entry.Buffers {
		pass.Buffers = append(pass.Buffers, &plan.Buffer{Name: b.Name, Words: words, Seed: noise(words, uint64(i))})
	}
	for _, u := range entry.Uniforms() {
		value := ir.FromF32(0.75)
		if u.Type == ir.I32 {
			value = ir.I32.Int(cmp.Or(sizes[u.Name], 6))
		}
		pass.Uniforms = append(pass.Uniforms, plan.Uniform{Value: value})
	}
	return &plan.Demo{Name: entry.Name, Buffers: pass.Buffers, Passes: []*plan.Pass{pass}}
}

func TestLibraryAgrees(t *testing.T) {
	batch := loadLibrary(t)
	if len(batch.Chapters) != 8 {
		t.Errorf("%d chapters, want 8", len(batch.Chapters))
	}
	convert(t, batch, t.TempDir())
	var demos []*plan.Demo
	for _, chapter := range batch.Chapters {
		for _, entry := range chapter.Entries {
			demos = append(demos, exercise(entry))
		}
	}
	runners := open(t, demos...)
	check := func(t *testing.T, r *runner.Runner, exact bool) {
		for _, demo := range demos {
			t.Run(demo.Name, func(t *testing.T) {
				got, want := play(t, r, demo, 0, 0), play(t, runners[0], demo, 0, 0)
				for i, buffer := range demo.Buffers {
					use := demo.Passes[0].Entry.Buffers[i]
					if use.Stored && slices.Equal(want[buffer], buffer.Seed) {
						t.Errorf("nothing was stored in %s", buffer.Name)
					}
					if use.Floats && !exact {
						compareFloats(t, r, buffer, floats(got[buffer]), floats(want[buffer]))
					} else {
						compare(t, r, buffer, got[buffer], want[buffer])
					}
				}
			})
		}
	}
	for _, r := range runners[1:] {
		t.Run(r.Name, func(t *testing.T) { check(t, r, true) })
	}
	webgputest.Each(t, func(t *testing.T, runtime string) { check(t, openWebGPU(t, runtime, demos), false) })
}

// layerLoops compute the demos of layers.toml in plain Go. Each takes its demo's buffers, and fills the last.
var layerLoops = map[string]func(buffers [][]float32){
	"product": func(buffers [][]float32) {
		const depth = 300
		x, w, bias, y := buffers[0], buffers[1], buffers[2], buffers[3][:0]
		for row := range slices.Chunk(x, depth) {
			for j, sum := range bias {
				for k, weight := range w[j*depth:][:len(row)] {
					sum += row[k] * weight
				}
				y = append(y, sum)
			}
		}
	},
	"softmax": func(buffers [][]float32) {
		const columns = 300
		x, y := buffers[0], buffers[2]
		for i := 0; i < len(x); i += columns {
			row, out := x[i:i+columns], y[i:i+columns]
			most, sum := slices.Max(row), float32(0)
			for j, v := range row {
				out[j] = float32(math.Exp(float64(v - most)))
				sum += out[j]
			}
			for j := range out {
				out[j] /= sum
			}
		}
	},
}

func seedsOf(demo *plan.Demo) (buffers [][]float32) {
	for _, buffer := range demo.Buffers {
		buffers = append(buffers, floats(buffer.Seed))
	}
	return buffers
}

func TestLayersAgreeWithPlainLoops(t *testing.T) {
	demos := loadLibrary(t).Demos
	check := func(t *testing.T, r *runner.Runner) {
		for _, demo := range demos {
			want, last := seedsOf(demo), len(demo.Buffers)-1
			layerLoops[demo.Name](want)
			compareFloats(t, r, demo.Buffers[last], floats(play(t, r, demo, 0, 0)[demo.Buffers[last]]), want[last])
		}
	}
	for _, r := range open(t, demos...)[1:] {
		check(t, r)
	}
	webgputest.Each(t, func(t *testing.T, runtime string) { check(t, openWebGPU(t, runtime, demos)) })
}

// BenchmarkLayers reports the speed of each Go path, on one worker, as a multiple of the plain loops'.
func BenchmarkLayers(b *testing.B) {
	demos := loadLibrary(b).Demos
	paths, err := runner.OpenAll(b.Context(), nil, demos, runner.Options{Workers: 1})
	testenv.Must(b, err)
	for _, demo := range demos {
		buffers := seedsOf(demo)
		for _, r := range paths {
			b.Run(demo.Name+"/"+r.Name, func(b *testing.B) { besideLoop(b, r, demo, func() { layerLoops[demo.Name](buffers) }) })
		}
	}
}
