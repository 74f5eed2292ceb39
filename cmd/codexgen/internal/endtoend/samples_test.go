package endtoend

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/codexgen/codexgen/cmd/codexgen/internal/runner"
	"github.com/codexgen/codexgen/cmd/codexgen/internal/workspace"
	"github.com/codexgen/codexgen/internal/ir"
	"github.com/codexgen/codexgen/internal/plan"
	"github.com/codexgen/codexgen/internal/testing/testenv"
)

// A job is a dispatch of one of the samples, and the Go that a person would write for it.
type job struct {
	entry              string
	threads, workgroup [3]int
	args               map[string]any // a buffer is its words
	loop               func()         // may be nil
}

func line(n int) [3]int { return [3]int{n, 1, 1} }

func (j job) demo(tb testing.TB, batch *workspace.Batch) *plan.Demo {
	for _, chapter := range batch.Chapters {
		for _, entry := range chapter.Entries {
			if entry.FullName() != j.entry {
				continue
			}
			pass := &plan.Pass{Entry: entry, Threads: j.threads, Workgroup: j.workgroup}
			if j.workgroup[0] == 0 {
				pass.Workgroup = line(entry.Workgroup)
			}
			for _, b := range entry.Buffers {
				words := j.args[b.Name].([]int32)
				pass.Buffers = append(pass.Buffers, &plan.Buffer{Name: b.Name, Words: len(words), Seed: slices.Clone(words)})
			}
			for _, u := range entry.Uniforms() {
				if x, ok := j.args[u.Name].(float64); ok {
					pass.Uniforms = append(pass.Uniforms, plan.Uniform{Value: ir.F32.Real(x)})
				} else {
					pass.Uniforms = append(pass.Uniforms, plan.Uniform{Value: ir.I32.Int(int64(j.args[u.Name].(int)))})
				}
			}
			return &plan.Demo{Name: entry.Name, Buffers: pass.Buffers, Passes: []*plan.Pass{pass}}
		}
	}
	tb.Fatalf("there is no entry %s", j.entry)
	return nil
}

func demosOfJobs(tb testing.TB, jobs []job) (demos []*plan.Demo) {
	batch, err := workspace.LoadChapters([]string{"../../../../testdata/samples"})
	testenv.Must(tb, err)
	for _, j := range jobs {
		demos = append(demos, j.demo(tb, batch))
	}
	return demos
}

// reals returns numbers from low to high, and their bits.
func reals(n int, low, high float32) (values []float32, words []int32) {
	random := rand.New(rand.NewPCG(uint64(n), uint64(high)))
	for range n {
		x := low + (high-low)*random.Float32()
		values, words = append(values, x), append(words, int32(math.Float32bits(x)))
	}
	return values, words
}

func realWords(n int) []int32 {
	_, words := reals(n, -1, 1)
	return words
}

func zeros(n int) []int32 { return make([]int32, n) }

func TestSamplesAgree(t *testing.T) {
	demos := demosOfJobs(t, slices.Concat(photoJobs(75, 21), reduceJobs(5003, 70), optionJobs(301), halfJobs(38, 53), layerJobs(19, 43, 36)))
	runners := open(t, demos...)
	for _, demo := range demos {
		want := play(t, runners[0], demo, 0, 0)
		if !slices.ContainsFunc(demo.Buffers, func(b *plan.Buffer) bool { return !slices.Equal(want[b], b.Seed) }) {
			t.Errorf("%s stores nothing", demo.Name)
		}
		for _, r := range runners[1:] {
			t.Run(demo.Name+"/"+r.Name, func(t *testing.T) {
				got := play(t, r, demo, 0, 0)
				for _, buffer := range demo.Buffers {
					compare(t, r, buffer, got[buffer], want[buffer])
				}
			})
		}
	}
}

// BenchmarkSamples reports the speed of each optimised path, on one worker, as a multiple of a plain loop's.
func BenchmarkSamples(b *testing.B) {
	jobs := slices.Concat(photoJobs(1920, 1080), reduceJobs(1<<22, 1024), optionJobs(1<<18), halfJobs(1024, 1001), layerJobs(250, 330, 324))
	benchmarkJobs(b, slices.DeleteFunc(jobs, func(j job) bool { return j.loop == nil }), 1)
}

// BenchmarkHistogram is the same for atomic adds over 6 megapixels, on one worker and on two. The loop has one.
func BenchmarkHistogram(b *testing.B) {
	jobs := slices.DeleteFunc(photoJobs(3000, 2000), func(j job) bool { return j.entry != "Photo.tally" })
	for _, workers := range []int{1, 2} {
		b.Run(fmt.Sprint("workers=", workers), func(b *testing.B) { benchmarkJobs(b, jobs, workers) })
	}
}

func benchmarkJobs(b *testing.B, jobs []job, workers int) {
	demos := demosOfJobs(b, jobs)
	paths, err := runner.OpenAll(b.Context(), nil, demos, runner.Options{Workers: workers})
	testenv.Must(b, err)
	defer runner.CloseAll(paths)
	for i, j := range jobs {
		for _, r := range slices.DeleteFunc(slices.Clone(paths), func(r *runner.Runner) bool { return r.Name == "plain" }) {
			b.Run(fmt.Sprintf("%s/%s", strings.Split(j.entry, ".")[1], r.Name), func(b *testing.B) { besideLoop(b, r, demos[i], j.loop) })
		}
	}
}

func besideLoop(b *testing.B, r *runner.Runner, demo *plan.Demo, loop func()) {
	for b.Loop() {
		plain, err := runner.Frames{}.Best(func(int) error {
			loop()
			return nil
		})
		testenv.Must(b, err)
		took := best(b, r, runner.NewJob(demo, runner.Frames{}))
		b.ReportMetric(float64(took), "ns/op")
		b.ReportMetric(float64(plain)/float64(took), "x-loop-speed")
	}
}
