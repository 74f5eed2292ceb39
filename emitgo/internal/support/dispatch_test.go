package support

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"time"
)

// withWorkers returns a context that gives a dispatch n workers, however few cores there are.
func withWorkers(tb testing.TB, n int) context.Context {
	before := runtime.GOMAXPROCS(max(n, runtime.GOMAXPROCS(0)))
	tb.Cleanup(func() { runtime.GOMAXPROCS(before) })
	return Codexgen_WithWorkers(tb.Context(), n)
}

type jobFunc func(lo, hi int)

func (f jobFunc) run(_ cxWorker, lo, hi int) error {
	f(lo, hi)
	return nil
}

type groupFunc func(cxGrid, int)

func (f groupFunc) run(_ cxWorker, g cxGrid, lo, hi int) error {
	for group := lo; group < hi; group++ {
		f(g, group)
	}
	return nil
}

// A counter counts how often each thread runs.
type counter []int32

func (runs counter) run(_ cxWorker, lo, hi int) error {
	for i := lo; i < hi; i++ {
		runs[i]++
	}
	return nil
}

func isNotOne(n int32) bool { return n != 1 }

func TestConcurrentDispatchesRunEachThreadOnce(t *testing.T) {
	for _, workers := range []int{0, 1, 5} {
		ctx := withWorkers(t, workers)
		var callers sync.WaitGroup
		for _, n := range []int{0, 1, 64, 65, 1000, 100003} {
			callers.Go(func() {
				for range 10 {
					runs := make(counter, n)
					if err := cxDispatch(ctx, n, 64, runs); err != nil || slices.ContainsFunc(runs, isNotOne) {
						t.Errorf("%d threads on %d workers did not each run once (error %v)", n, workers, err)
					}
				}
			})
		}
		callers.Wait()
	}
}

func TestOneWorkerRunsInOrder(t *testing.T) {
	next := 0
	err := cxDispatch(withWorkers(t, 1), 50000, 64, jobFunc(func(lo, hi int) {
		if lo != next || lo%64 != 0 {
			t.Errorf("a chunk starts at %d, want %d", lo, next)
		}
		next = hi
	}))
	if err != nil || next != 50000 {
		t.Errorf("ran %d threads, error %v", next, err)
	}
}

func TestCancellationStopsBetweenChunks(t *testing.T) {
	ctx, cancel := context.WithCancel(withWorkers(t, 3))
	var chunks atomic.Int32
	err := cxDispatch(ctx, 1<<30, 64, jobFunc(func(_, _ int) {
		cancel()
		chunks.Add(1)
	}))
	if !errors.Is(err, context.Canceled) || chunks.Load() > 3 {
		t.Errorf("ran %d chunks with error %v, want at most one a worker", chunks.Load(), err)
	}
}

// failsAt is a job whose chunk at one place fails, and whose others go on until they are stopped.
type failsAt int

var errChunk = errors.New("this chunk fails")

func (at failsAt) run(w cxWorker, lo, _ int) (err error) {
	if lo == int(at) {
		return errChunk
	}
	defer cxCatch(&err)
	for {
		w.spend(1000)
	}
}

func TestAnErrorStopsEveryWorker(t *testing.T) {
	for at := range 3 {
		if err := cxDispatch(withWorkers(t, 3), 3, 1, failsAt(at)); !errors.Is(err, errChunk) {
			t.Errorf("chunk %d fails, and the dispatch gives %v", at, err)
		}
	}
}

func TestWorkersAreLimitedForOneCall(t *testing.T) {
	plenty := withWorkers(t, 6)
	for _, limit := range []int32{1, 2, 3} {
		var now atomic.Int32
		err := cxDispatch(Codexgen_WithWorkers(plenty, int(limit)), 24, 1, jobFunc(func(_, _ int) {
			defer now.Add(-1)
			if n := now.Add(1); n > limit {
				t.Errorf("%d workers under a limit of %d", n, limit)
			}
			time.Sleep(time.Millisecond)
		}))
		if err != nil {
			t.Error(err)
		}
	}
}

func TestALongCallLeavesHelpersForOthers(t *testing.T) {
	ctx, cancel := context.WithCancel(Codexgen_WithWorkers(withWorkers(t, 4), 2))
	var long sync.WaitGroup
	long.Go(func() { _ = cxDispatch(ctx, 2, 1, failsAt(-1)) })
	for cxHelpers.Load() == 0 {
		runtime.Gosched()
	}
	var now atomic.Int32
	err := cxDispatch(ctx, 1<<20, 1, jobFunc(func(_, _ int) {
		defer now.Add(-1)
		if now.Add(1) == 2 {
			cancel()
		}
		time.Sleep(time.Millisecond)
	}))
	cancel()
	if long.Wait(); !errors.Is(err, context.Canceled) {
		t.Error("the second call never had a helper")
	}
}

func TestSmallDispatchDoesNotAllocate(t *testing.T) {
	ctx, a, b := t.Context(), make([]int32, 64), make([]int32, 64)
	grid := cxGrid{[3]int{64, 1, 1}, [3]int{64, 1, 1}, 0}
	allocs := testing.AllocsPerRun(10, func() {
		err := errors.Join(
			cxCheck("Small", 64, cxBuffer{"A", a, ""}, cxBuffer{"B", b, ""}),
			cxDispatch(ctx, 64, 64, counter(a)),
			cxDispatchGrid(ctx, grid, 64, groupFunc(func(cxGrid, int) {})),
		)
		if err != nil {
			t.Error(err)
		}
	})
	if allocs != 0 {
		t.Errorf("%v allocations, want none", allocs)
	}
}

func TestGridCoversItsThreads(t *testing.T) {
	grid := cxGrid{threads: [3]int{10, 7, 3}, workgroup: [3]int{4, 2, 2}}
	runs := make([]int32, 10*7*3)
	err := cxDispatchGrid(t.Context(), grid, 16, groupFunc(func(g cxGrid, group int) {
		for thread := range g.members(group) {
			y, z := thread.group[1]*2+thread.local[1], thread.group[2]*2+thread.local[2]
			runs[(z*7+y)*10+g.gid(thread)]++
		}
	}))
	if err != nil || slices.ContainsFunc(runs, isNotOne) {
		t.Errorf("runs = %v, error %v", runs, err)
	}
}

func TestRefusals(t *testing.T) {
	one, words := [3]int{1, 1, 1}, []int32{0}
	for name, err := range map[string]error{
		"negative threads":    cxCheck("E", -1),
		"negative axes":       cxGrid{[3]int{-1, -1, 1}, one, 0}.check("E"),
		"too many threads":    cxGrid{[3]int{1 << 30, 1 << 30, 16}, one, 0}.check("E"),
		"empty workgroup":     cxGrid{one, [3]int{8, 8}, 0}.check("E"),
		"large workgroup":     cxGrid{one, [3]int{64, 64, 1}, 0}.check("F"),
		"overlap":             cxGrid{one, one, 0}.check("E", cxBuffer{"A", words, ""}, cxBuffer{"B", words, ""}),
		"nil buffer":          cxGrid{one, one, 0}.check("E", cxBuffer{"A", nil, ""}),
		"large shared memory": cxGrid{one, one, cxMaxShared + 1}.check("E"),
		"unknown path":        cxUsePath("mmx"),
	} {
		if err == nil {
			t.Errorf("%s: no error", name)
		}
	}
}

// BenchmarkShortFrame shows what a second worker gains on a frame of about 100 microseconds.
func BenchmarkShortFrame(b *testing.B) {
	words := make([]int32, 1<<12)
	for _, workers := range []int{1, 2} {
		b.Run(fmt.Sprint("workers=", workers), func(b *testing.B) {
			ctx := withWorkers(b, workers)
			for b.Loop() {
				err := cxDispatch(ctx, len(words), 512, jobFunc(func(lo, hi int) {
					for i := lo; i < hi; i++ {
						for range 10 {
							words[i] = words[i]*words[i] + int32(i)
						}
					}
				}))
				if err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
