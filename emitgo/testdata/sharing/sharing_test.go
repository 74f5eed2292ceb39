package kernels

import (
	"context"
	"fmt"
	"math"
	"runtime"
	"slices"
	"testing"
	"time"
)

const threads = 210_000

// everyWay runs a test on each path, with one worker and with several.
func everyWay(t *testing.T, test func(context.Context, *testing.T)) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(4))
	for _, path := range []string{"plain", "scalar", "avx2", "avx512", "neon"} {
		for _, workers := range []int{1, 4} {
			if cxUsePath(path) == nil {
				t.Run(fmt.Sprint(path, "/", workers), func(t *testing.T) { test(Codexgen_WithWorkers(context.Background(), workers), t) })
			}
		}
	}
}

func same(t *testing.T, err error, got, want []int32) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
	for i := range want {
		if got[i] != want[i] {
			t.Fatalf("word %d is %#x, want %#x", i, got[i], want[i])
		}
	}
}

func series(n int, first, step int32) (words []int32) {
	for i := range int32(n) {
		words = append(words, first+i*step)
	}
	return words
}

func sorted(words []int32) []int32 { return slices.Sorted(slices.Values(words)) }

// The larger size is too much to copy for each worker.
func TestNoAddIsLost(t *testing.T) {
	everyWay(t, func(ctx context.Context, t *testing.T) {
		for _, size := range []int{100, 2 * threads} {
			few, many, want := series(6, 1, 0), series(size, 5, 0), series(size, 5, 0)
			for gid := range threads {
				want[gid*3%size] += int32(gid)
			}
			err := Sharing.Count(ctx, threads, Sharing_CountArgs{Few: few, Many: many, Size: int32(size)})
			same(t, err, few, series(6, 1+threads/7, 0))
			same(t, err, many, want)
		}
	})
}

func TestEachOldWordIsGivenOnce(t *testing.T) {
	everyWay(t, func(ctx context.Context, t *testing.T) {
		length, list := []int32{0}, make([]int32, threads/2)
		err := Sharing.Append(ctx, threads, Sharing_AppendArgs{Length: length, List: list})
		same(t, err, length, []int32{threads / 2})
		same(t, err, sorted(list), series(threads/2, 1, 2))

		words, numbers, taken := make([]int32, 4), make([]int32, threads), make([]int32, threads)
		err = Sharing.Queue(ctx, threads, Sharing_QueueArgs{Words: words, Numbers: numbers, Taken: taken})
		same(t, err, sorted(numbers), series(threads, 0, 1))
		same(t, err, sorted(append(taken, words[3])), series(threads+1, 0, 1))
	})
}

func TestSwapsAndLocks(t *testing.T) {
	const threads = 30_000
	everyWay(t, func(ctx context.Context, t *testing.T) {
		words, total := make([]int32, 2), []int32{0}
		same(t, Sharing.Retry(ctx, threads, Sharing_RetryArgs{Words: words}), words, series(2, 3*threads/2, 0))
		same(t, Sharing.Locked(ctx, threads, Sharing_LockedArgs{Lock: []int32{0}, Total: total}), total, []int32{threads})

		soon, cancel := context.WithTimeout(ctx, 5*time.Millisecond)
		defer cancel()
		if err := Sharing.Locked(soon, threads, Sharing_LockedArgs{Lock: []int32{1}, Total: total}); err != context.DeadlineExceeded {
			t.Errorf("waiting for a lock that nobody gives back ends with %v", err)
		}
	})
}

func TestNoHalfIsLost(t *testing.T) {
	const n = threads / 2
	want := make([]int32, n)
	for i := range int32(n) {
		want[i] = i&0xffff | (i+n)<<16
	}
	everyWay(t, func(ctx context.Context, t *testing.T) {
		words := make([]int32, n)
		same(t, Sharing.Weave(ctx, threads, Sharing_WeaveArgs{Words: words, N: n}), words, want)
	})
}

// Every half is widened, and the reals on both sides of each tie between two are rounded.
func TestInstructionsConvertAsPlainGoDoes(t *testing.T) {
	var edges []float32
	for top := range uint32(1 << 20) {
		edges = append(edges, math.Float32frombits(top<<12-1), math.Float32frombits(top<<12), math.Float32frombits(top<<12+1))
	}
	var wantWide, wantNarrow []int32
	everyWay(t, func(ctx context.Context, t *testing.T) {
		reals, halves := make([]float32, 1<<16), make([]int32, len(edges)/2)
		widening := Sharing.Widen(ctx, len(reals), Sharing_WidenArgs{Halves: series(1<<15, 1<<16, 2<<16|2), Reals: reals})
		narrowing := Sharing.Narrow(ctx, len(edges), Sharing_NarrowArgs{Reals: edges, Halves: halves})
		if wantWide == nil {
			wantWide, wantNarrow = cxWords(reals), halves
		}
		same(t, widening, cxWords(reals), wantWide)
		same(t, narrowing, halves, wantNarrow)
	})
}
