package endtoend

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"sort"
	"strings"
	"testing"

	"github.com/codexgen/codexgen/cmd/codexgen/internal/runner"
	"github.com/codexgen/codexgen/cmd/codexgen/internal/vet"
	"github.com/codexgen/codexgen/cmd/codexgen/internal/workspace"
	"github.com/codexgen/codexgen/codex"
	"github.com/codexgen/codexgen/emitgo"
	"github.com/codexgen/codexgen/internal/ir"
	"github.com/codexgen/codexgen/internal/plan"
	"github.com/codexgen/codexgen/internal/testing/testenv"
)

// realModels returns the paths of Cobblestone's chapters for machine learning, or skips the test.
func realModels(t *testing.T) (paths []string) {
	root := os.Getenv("COBBLESTONE")
	if root == "" {
		t.Skip("set COBBLESTONE to a checkout to test the real chapters")
	}
	for folder, names := range map[string]string{
		"codex/foreword/gpu": "Browser Layer Reduce",
		"apps/diffusion":     "BrowserClip BrowserLora Extras Lora Sampler Upscale Vae",
		"apps/spark":         "Encodec MusicLM MusicT5 Qwen",
	} {
		for name := range strings.FieldsSeq(names) {
			paths = append(paths, filepath.Join(root, folder, name+"Kernels.codex"))
		}
	}
	return paths
}

func TestRealModelsConvertWith64Bits(t *testing.T) {
	batch, err := workspace.Loader{Dialect: codex.Dialect{Wide: true}}.LoadChapters(realModels(t))
	testenv.Must(t, err)
	testenv.Must(t, ir.Verify(&ir.Program{Chapters: batch.Chapters}))
	program, planned := batch.ForEmitters()
	files, err := emitgo.Emit(program, planned, emitgo.Options{Package: "models", Warn: func(warning error) { t.Error(warning) }})
	testenv.Must(t, err)
	files["go.mod"] = []byte("module models\n\ngo 1.26\n")
	dir := t.TempDir()
	for name, data := range files {
		testenv.Must(t, os.WriteFile(filepath.Join(dir, name), data, 0o666))
	}
	for _, verb := range []string{"build", "vet"} {
		command := exec.CommandContext(t.Context(), "go", verb)
		command.Dir, command.Stderr, command.Env = dir, t.Output(), append(command.Environ(), "GOWORK=off")
		testenv.Must(t, command.Run())
	}
}

func TestVetFindsWhat32BitsSpoilInRealModels(t *testing.T) {
	batch, err := workspace.Loader{Partial: true}.LoadChapters(realModels(t))
	testenv.Must(t, err)
	const count = 512
	s := &script{T: t, batch: batch}
	_, words := reals(count, -4, 4)
	given, result := s.buffer("given", words), s.buffer("result", zeros(count))
	for _, entry := range []string{"LayerKernels.kernel-silu", "LayerKernels.kernel-quick-gelu"} { // Only the second has the chapter's own exponential.
		s.call(entry, count, 64, given, result, count)
	}
	checker, err := vet.NewChecker(batch)
	testenv.Must(t, err)
	testenv.Must(t, checker.Play(t.Context(), &s.demo, runner.Frames{}, runner.Options{}))
	found := checker.Findings()
	if len(found) != 1 || !strings.HasPrefix(found[0].Message, "precision: ") || found[0].Pos.Line() > 20 {
		t.Errorf("want one finding of precision, in the exponential; got:\n%v", found)
	}
}

// modelEntries names the entries of some chapters that the references are for.
type modelEntries struct{ histogram, sortStep, toHalf, merge, moments, normalise string }

func TestModelsAgreeWithReferences(t *testing.T) {
	agreeWithReferences(t, []string{"testdata/Models.codex"}, modelEntries{
		"Models.histogram", "Models.sort-step", "Models.to-half", "Models.merge", "Models.moments", "Models.normalise",
	})
}

func TestRealModelsAgreeWithReferences(t *testing.T) {
	agreeWithReferences(t, realModels(t), modelEntries{
		"ReduceKernels.kernel-histogram-bytes", "ReduceKernels.kernel-bitonic-step",
		"LoraKernels.kernel-lora-to-f16", "LoraKernels.kernel-lora-delta",
		"LayerKernels.kernel-row-stats-wide", "LayerKernels.kernel-layer-norm",
	})
}

func agreeWithReferences(t *testing.T, paths []string, entries modelEntries) {
	for _, bits := range []int{32, 64} {
		t.Run(fmt.Sprint(bits), func(t *testing.T) {
			wide := bits == 64
			batch, err := workspace.Loader{Dialect: codex.Dialect{Wide: wide}, Partial: !wide}.LoadChapters(paths)
			testenv.Must(t, err)
			s := &script{T: t, batch: batch, wide: wide}
			s.histogram(entries.histogram)
			s.bitonicSort(entries.sortStep)
			s.castToHalves(entries.toHalf)
			if wide {
				mergeLowRank[float64](s, entries.merge)
				s.layerNorm(entries.moments, entries.normalise)
			} else {
				mergeLowRank[float32](s, entries.merge)
			}
			s.check()
		})
	}
}

// A script gathers calls into one demo, with what its buffers must hold afterwards.
type script struct {
	*testing.T
	batch  *workspace.Batch
	wide   bool
	demo   plan.Demo
	checks []func(*runner.Runner, runner.Buffers)
}

func (s *script) buffer(name string, words []int32) *plan.Buffer {
	b := &plan.Buffer{Name: name, Words: len(words), Seed: slices.Clone(words)}
	s.demo.Buffers = append(s.demo.Buffers, b)
	return b
}

// call adds a pass. Its arguments are buffers, ints and float64s, in the entry's order.
func (s *script) call(name string, threads, workgroup int, args ...any) {
	var entry *ir.Entry
	for _, chapter := range s.batch.Chapters {
		if i := slices.IndexFunc(chapter.Entries, func(e *ir.Entry) bool { return e.FullName() == name }); i >= 0 {
			entry = chapter.Entries[i]
		}
	}
	if entry == nil {
		s.Fatalf("there is no entry %s", name)
	}
	pass := &plan.Pass{Entry: entry, Threads: line(threads), Workgroup: line(workgroup), Buffers: make([]*plan.Buffer, len(entry.Buffers))}
	for i, p := range entry.Params {
		switch arg := args[i].(type) {
		case *plan.Buffer:
			pass.Buffers[slices.Index(entry.Buffers, p.Buffer)] = arg
		case float64:
			pass.Uniforms = append(pass.Uniforms, plan.Uniform{Value: p.Uniform.Type.Real(arg)})
		default:
			pass.Uniforms = append(pass.Uniforms, plan.Uniform{Value: p.Uniform.Type.Int(int64(arg.(int)))})
		}
	}
	s.demo.Passes = append(s.demo.Passes, pass)
}

func (s *script) want(b *plan.Buffer, words []int32) {
	s.checks = append(s.checks, func(r *runner.Runner, got runner.Buffers) { compare(s.T, r, b, got[b], words) })
}

// wantNear wants numbers that are within a share of these.
func (s *script) wantNear(b *plan.Buffer, read func([]int32) []float64, want []float64, share float64) {
	s.checks = append(s.checks, func(r *runner.Runner, got runner.Buffers) {
		for i, x := range read(got[b]) {
			if near := math.Abs(x-want[i]) <= share*math.Abs(want[i]); !near {
				s.Errorf("%s: element %d of %s is %v, want %v", r.Name, i, b.Name, x, want[i])
				return
			}
		}
	})
}

// check runs the calls under the evaluator and on every Go path.
func (s *script) check() {
	s.demo.Name = "script"
	for _, r := range open(s.T, &s.demo) {
		got := play(s.T, r, &s.demo, 0, 0)
		for _, check := range s.checks {
			check(r, got)
		}
	}
}

func wordsOfLongs(longs ...int64) (words []int32) {
	for _, n := range longs {
		words = append(words, int32(n), int32(n>>32))
	}
	return words
}

func wordsOfBytes(bytes []byte) []int32 {
	words := zeros((len(bytes) + 3) / 4)
	for i, b := range bytes {
		words[i/4] |= int32(b) << (i % 4 * 8)
	}
	return words
}

func singles(words []int32) (values []float64) {
	for _, word := range words {
		values = append(values, float64(math.Float32frombits(uint32(word))))
	}
	return values
}

func doubles(words []int32) (values []float64) {
	for pair := range slices.Chunk(words, 2) {
		values = append(values, math.Float64frombits(uint64(uint32(pair[0]))|uint64(pair[1])<<32))
	}
	return values
}

func (s *script) histogram(entry string) {
	const count, channels, channel = 20_001, 3, 1
	random := rand.New(rand.NewPCG(1, 2))
	pixels, mask := make([]byte, count*channels), make([]byte, count)
	for i := range pixels {
		pixels[i], mask[i/channels] = byte(random.IntN(256)), byte(random.IntN(3))
	}
	counts := make([]int64, 256)
	if s.wide {
		counts = slices.Repeat([]int64{1<<32 - 20}, 256) // Most bins carry into their upper word.
	}
	bins := s.buffer("bins", wordsOfLongs(counts...))
	s.call(entry, count, 256, s.buffer("pixels", wordsOfBytes(pixels)), s.buffer("mask", wordsOfBytes(mask)), bins, channels, channel, count)
	for i, kept := range mask {
		if kept == 1 {
			counts[pixels[i*channels+channel]]++
		}
	}
	s.want(bins, wordsOfLongs(counts...))
}

func (s *script) bitonicSort(entry string) {
	const count = 256
	random := rand.New(rand.NewPCG(3, 4))
	given, order := zeros(count), zeros(count)
	for i := range given {
		given[i], order[i] = (random.Int32N(101)-50)<<25, int32(i) // Many are equal.
	}
	keys, places := s.buffer("keys", given), s.buffer("places", order)
	for run := 2; run <= count; run *= 2 {
		for gap := run / 2; gap > 0; gap /= 2 {
			s.call(entry, count, 64, keys, places, gap, run, count)
		}
	}
	slices.SortStableFunc(order, func(a, b int32) int { return cmp.Compare(given[a], given[b]) })
	s.want(keys, slices.Sorted(slices.Values(given)))
	s.want(places, order)
}

// halfValue returns a positive binary16. An infinity stands for the next power of two, as it does in rounding.
func halfValue(half int) float64 {
	if half < 1<<10 {
		return math.Ldexp(float64(half), -24)
	}
	return math.Ldexp(float64(1<<10|half%(1<<10)), half>>10-25)
}

// nearestHalf searches for the binary16 that is nearest to x, and takes the even one of two.
func nearestHalf(x float64) int32 {
	const infinity, sign = 0x7C00, 0x8000
	half := sort.Search(infinity, func(half int) bool {
		middle := (halfValue(half) + halfValue(half+1)) / 2
		return math.Abs(x) < middle || math.Abs(x) == middle && half%2 == 0
	})
	if math.Signbit(x) {
		half |= sign
	}
	return int32(half)
}

func (s *script) castToHalves(entry string) {
	given := []int32{0x7F800000, 1, 0x477FF000} // With these the count is odd, so the last word keeps a half.
	for half := 0; half < 0x7C00; half += 7 {
		tie := int32(math.Float32bits(float32((halfValue(half) + halfValue(half+1)) / 2)))
		given = append(given, tie, tie+1, tie-1|math.MinInt32, int32(math.Float32bits(float32(-halfValue(half)))))
	}
	want := slices.Repeat([]int32{-1}, len(given)/2+1)
	halves := s.buffer("halves", want)
	s.call(entry, len(given), 256, s.buffer("singles", given), halves, len(given))
	for i, x := range singles(given) {
		want[i/2] = want[i/2]&^(0xFFFF<<(i%2*16)) | nearestHalf(x)<<(i%2*16)
	}
	s.want(halves, want)
}

// mergeLowRank adds a product of thin matrices to a weight. It wants the bits of a sum that is kept in a Real.
func mergeLowRank[Real float32 | float64](s *script, entry string) {
	const height, width, rank, strength = 37, 45, 16, 0.7
	old, want := reals(height*width, -1, 1)
	left, leftWords := reals(height*rank, -1, 1)
	right, rightWords := reals(rank*width, -1, 1)
	weights := s.buffer("weights", want)
	s.call(entry, height*width, 256, weights, s.buffer("left", leftWords), s.buffer("right", rightWords), strength, height, width, rank)
	for i := range want {
		var change Real
		for k := range rank {
			change += Real(Real(left[i/width*rank+k]) * Real(right[k*width+i%width])) //nolint:unconvert // It forbids fusing.
		}
		want[i] = int32(math.Float32bits(float32(Real(old[i]) + Real(strength*change)))) //nolint:unconvert // It forbids fusing.
	}
	s.want(weights, want)
}

// layerNorm takes rows whose mean is so far above their spread that 32 bits would lose most of the result.
func (s *script) layerNorm(moments, normalise string) {
	const height, width, workgroup, epsilon = 9, 333, 64, 1e-5
	_, valueWords := reals(height*width, 5000, 5001)
	_, gainWords := reals(width, 1, 2)
	_, biasWords := reals(width, 4, 5)
	values, found, normal := s.buffer("values", valueWords), s.buffer("found", zeros(4*height)), s.buffer("normal", zeros(height*width))
	s.call(moments, height*workgroup, workgroup, values, found, s.buffer("scratch", zeros(2*height*workgroup)), width, epsilon, height)
	s.call(normalise, height*width, 256, values, found, s.buffer("gains", gainWords), s.buffer("biases", biasWords), normal, width, height*width)

	var wantFound, wantNormal []float64
	gains, biases := singles(gainWords), singles(biasWords)
	for row := range slices.Chunk(singles(valueWords), width) {
		var sum, squares float64
		for _, x := range row {
			sum += x
		}
		mean := sum / width
		for _, x := range row {
			squares += (x - mean) * (x - mean)
		}
		deviation := math.Sqrt(squares/width + epsilon)
		wantFound = append(wantFound, mean, 1/deviation)
		for i, x := range row {
			wantNormal = append(wantNormal, (x-mean)/deviation*gains[i]+biases[i])
		}
	}
	s.wantNear(found, doubles, wantFound, 1e-13)
	s.wantNear(normal, singles, wantNormal, 1e-7)
}
