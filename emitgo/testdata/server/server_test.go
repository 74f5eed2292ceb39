package kernels

import (
	"context"
	"errors"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"
)

var paths = []string{"plain", "scalar", "avx2", "avx512", "neon"}

// endless holds calls that only their context can end.
var endless = map[string]func(context.Context, []int32) error{
	"loop": func(ctx context.Context, dst []int32) error {
		return Endless.Spin(ctx, len(dst), Endless_SpinArgs{Dst: dst})
	},
	"one thread": func(ctx context.Context, dst []int32) error {
		return Endless.Spin(ctx, 1, Endless_SpinArgs{Dst: dst})
	},
	"counted loops": func(ctx context.Context, dst []int32) error {
		return Endless.Nest(ctx, len(dst), Endless_NestArgs{Dst: dst, N: 1 << 30})
	},
	"short loops": func(ctx context.Context, dst []int32) error {
		return Endless.Nest(ctx, 1<<30, Endless_NestArgs{Dst: dst, N: 200})
	},
	"barrier": func(ctx context.Context, dst []int32) error {
		return Endless.Gather(ctx, len(dst), Endless_GatherArgs{Dst: dst})
	},
	"64 bits": func(ctx context.Context, dst []int32) error {
		return Wide.Spin(ctx, len(dst), Wide_SpinArgs{Dst: dst})
	},
	"64 bits and a barrier": func(ctx context.Context, dst []int32) error {
		return Wide.Gather(ctx, len(dst), Wide_GatherArgs{Dst: dst})
	},
	"too large": func(ctx context.Context, dst []int32) error {
		return Probe.Probe(ctx, len(dst), Probe_ProbeArgs{Dst: dst})
	},
	"short calls": func(ctx context.Context, dst []int32) (err error) {
		for err == nil {
			err = Endless.Nest(ctx, 1, Endless_NestArgs{Dst: dst, N: 1})
		}
		return err
	},
}

// A suite is a *testing.T or a *testing.B.
type suite[S any] interface {
	testing.TB
	Run(string, func(S)) bool
}

func onEachPath[S suite[S]](s S, test func(S)) {
	for _, path := range paths {
		s.Run(path, func(s S) {
			if err := cxUsePath(path); err != nil {
				s.Skip(err)
			}
			test(s)
		})
	}
}

// soon returns a context that ends once a call is well under way.
func soon(tb testing.TB) context.Context {
	ctx, cancel := context.WithTimeout(context.Background(), 20*time.Millisecond)
	tb.Cleanup(cancel)
	return ctx
}

// If a call never gives way, this hangs.
func TestAnEndlessCallGivesWay(t *testing.T) {
	onEachPath(t, func(t *testing.T) {
		for name, call := range endless {
			ctx, cancel := context.WithCancel(context.Background())
			go func() {
				time.Sleep(5 * time.Millisecond)
				runtime.GC()
				cancel()
			}()
			if err := call(ctx, make([]int32, 4096)); err != context.Canceled {
				t.Errorf("%s: error %v, want that of the context", name, err)
			}
		}
	})
}

func TestAStepThatWasCutShortIsDoneAgain(t *testing.T) {
	onEachPath(t, func(t *testing.T) {
		demo := Swapping_NewDemo()
		first := demo.Step(context.Background())
		demo.Uniforms.Follow.Stop = 0
		if err := demo.Step(soon(t)); !errors.Is(err, context.DeadlineExceeded) {
			t.Fatalf("an endless step gives %v", err)
		}
		demo.Uniforms.Follow.Stop = 1
		err := errors.Join(first, demo.Step(context.Background()))
		if err != nil || demo.Frame != 2 || !slices.Equal(demo.Buffers.B, []int32{2, 2, 2, 2}) {
			t.Errorf("error %v, frame %d, words %v", err, demo.Frame, demo.Buffers.B)
		}
	})
}

func TestAStepThatTearsTheStateIsTheLast(t *testing.T) {
	onEachPath(t, func(t *testing.T) {
		demo := InPlace_NewDemo()
		done, cancel := context.WithCancel(context.Background())
		cancel()
		if demo.Step(done) != context.Canceled || demo.Step(context.Background()) != nil || demo.Buffers.State[0] != 1 {
			t.Fatalf("a step that never began has done harm: words %v", demo.Buffers.State)
		}
		demo.Uniforms.Advance.Stop = 0
		for demo.Buffers.State[0] == 1 { // On a busy machine the deadline may pass first.
			if err := demo.Step(soon(t)); err == nil || !errors.Is(err, context.DeadlineExceeded) {
				break
			}
		}
		demo.Uniforms.Advance.Stop = 1
		if err := demo.Step(context.Background()); err == nil || !strings.Contains(err.Error(), "start again with InPlace_NewDemo") {
			t.Errorf("error %v, words %v", err, demo.Buffers.State)
		}
	})
}

func TestSharedMemoryPastTheDefault(t *testing.T) {
	want := make([]int32, 256)
	for word := range int32(256 * 24) {
		want[word/24] += word
	}
	onEachPath(t, func(t *testing.T) {
		ctx, stated, inferred, demo := context.Background(), make([]int32, 256), make([]int32, 256), Roomy_NewDemo()
		err := errors.Join(
			Endless.Stash(ctx, 256, Endless_StashArgs{Dst: stated, N: 24, SharedWords: 6144}),
			Endless.Stash24(ctx, 256, Endless_Stash24Args{Dst: inferred}),
			demo.Step(ctx),
		)
		if err != nil || !slices.Equal(stated, want) || !slices.Equal(inferred, want) || !slices.Equal(demo.Buffers.Sums, want) {
			t.Errorf("error %v; the last sums are %d, %d and %d, want %d", err, stated[255], inferred[255], demo.Buffers.Sums[255], want[255])
		}
		for words, has := range map[int]string{0: "has 4096", 6143: "has 6143"} {
			err := Endless.Stash(ctx, 256, Endless_StashArgs{Dst: stated, N: 24, SharedWords: words})
			if err == nil || !strings.Contains(err.Error(), has) || !strings.Contains(err.Error(), "SharedWords") {
				t.Errorf("with SharedWords %d: error %v", words, err)
			}
		}
	})
}

func TestBuffersOf8Bytes(t *testing.T) {
	onEachPath(t, func(t *testing.T) {
		const threads, step = 1 << 20, 1<<32 - 1
		ctx, values, bins := context.Background(), []float64{0.1, 1e300, -0.7}, make([]int64, 4)
		err := errors.Join(
			Wide.Scale(ctx, 9, Wide_ScaleArgs{Src: values, Dst: values, Factor: 0x1p-200}),
			Wide.Tally(ctx, threads, Wide_TallyArgs{Bins: bins, Step: step}),
		)
		if err != nil || !slices.Equal(values, []float64{0.1 * 0x1p-200, 1e300 * 0x1p-200, -0.7 * 0x1p-200}) ||
			!slices.Equal(bins, slices.Repeat([]int64{threads / 4 * step}, 4)) {
			t.Errorf("error %v, values %v, bins %v", err, values, bins)
		}
		words := cxWords(make([]int64, 3))
		words[2] = -1
		if err := Wide.Mark(ctx, 1, Wide_MarkArgs{Words: words}); err != nil || words[0] != -1 || words[1] != -1 {
			t.Errorf("error %v, words %v", err, words)
		}
		if err := Wide.Mark(ctx, 1, Wide_MarkArgs{Words: words[1:5]}); err == nil || !strings.Contains(err.Error(), "a multiple of 8 bytes") {
			t.Errorf("with a buffer out of line: error %v", err)
		}
	})
}

// BenchmarkStall keeps every core busy with a call that never ends. Meanwhile another goroutine
// sleeps a millisecond at a time, stops the world now and then, and at last cancels the call.
// It reports the longest that any of these took, beside the same with no call running.
func BenchmarkStall(b *testing.B) {
	b.Run("idle", func(b *testing.B) {
		stall(b, func(ctx context.Context, _ []int32) error {
			<-ctx.Done()
			return ctx.Err()
		})
	})
	onEachPath(b, func(b *testing.B) {
		for _, name := range []string{"loop", "counted loops", "short loops", "barrier", "64 bits", "too large"} {
			b.Run(name, func(b *testing.B) { stall(b, endless[name]) })
		}
	})
}

func stall(b *testing.B, call func(context.Context, []int32) error) {
	ctx, cancel := context.WithCancel(context.Background())
	ended := make(chan error)
	go func() { ended <- call(ctx, make([]int32, 1<<16)) }()
	longest := func(unit string, times int, wait func()) {
		var most time.Duration
		for range times {
			start := time.Now()
			wait()
			most = max(most, time.Since(start))
		}
		b.ReportMetric(most.Seconds()*1e3, unit)
	}
	longest("sleep-ms", 200*b.N, func() { time.Sleep(time.Millisecond) })
	longest("stop-world-ms", 50*b.N, func() {
		runtime.ReadMemStats(new(runtime.MemStats))
		runtime.Gosched()
	})
	longest("cancel-ms", 1, func() {
		cancel()
		<-ended
	})
	b.ReportMetric(0, "ns/op")
}
