package support

import (
	"context"
	"runtime"
	"sync"
	"sync/atomic"
	"time"
)

const (
	cxMaxGrains = 64 // in a chunk

	// cxPatience is how long a worker spins before it sleeps or ends. Waking a
	// thread takes about as long, which is more than a short frame can spare.
	cxPatience = 100 * time.Microsecond
)

var (
	cxHelpers atomic.Int32           // how many goroutines are in cxHelp
	cxIdle    atomic.Int32           // how many of them have no task
	cxPosted  atomic.Pointer[cxTask] // the task that they should join
)

// A cxJob is work that can be done in chunks, several at a time. A long chunk
// pauses its worker now and then, and returns the error if that fails.
type cxJob interface {
	run(w cxWorker, lo, hi int) error
}

// cxDispatch runs job in chunks that cover 0 to n once, in parallel, and
// returns when all have ended. Each chunk starts at a multiple of grain, the
// least work that is worth sharing; a lone worker takes them in order. The first
// error ends the dispatch, and is returned.
//
// It is generic so that a dispatch of one grain allocates nothing.
func cxDispatch[J cxJob](ctx context.Context, n, grain int, job J) error {
	return cxDispatchOn(ctx, cxWorkers(ctx, n, grain), n, grain, job)
}

// cxWorkers returns how many workers a dispatch should have.
func cxWorkers(ctx context.Context, n, grain int) int {
	if n <= grain {
		return 1
	}
	workers := min(runtime.GOMAXPROCS(0), (n-1)/grain+1)
	if limit, _ := ctx.Value(cxLimitKey{}).(int); limit > 0 {
		return min(workers, limit)
	}
	return workers
}

// cxDispatchOn is cxDispatch with at most so many workers.
func cxDispatchOn[J cxJob](ctx context.Context, workers, n, grain int, job J) error {
	if runtime.GOARCH == "wasm" {
		runtime.Gosched() // or a loop of short dispatches would keep a deadline's timer from firing
	}
	if err := ctx.Err(); err != nil {
		return err
	}
	if n <= grain {
		return job.run(cxWorker{ctx: ctx}, 0, n)
	}
	t := &cxTask{ctx: ctx, job: job, n: int64(n), grain: int64(grain), workers: int64(workers), processors: int64(runtime.GOMAXPROCS(0))}
	t.lead()
	if err := t.failure.Load(); err != nil {
		return *err
	}
	return nil
}

// A cxTask is a dispatch in progress.
type cxTask struct {
	ctx                           context.Context
	job                           cxJob
	n, grain, workers, processors int64

	next    atomic.Int64          // the start of the next chunk
	joined  atomic.Int64          // helpers that have asked to join
	failure atomic.Pointer[error] // the first
	busy    sync.RWMutex          // read-locked by each helper at work, and locked for good at the end
}

// lead works on t in the goroutine that dispatched it.
func (t *cxTask) lead() {
	defer t.close()
	t.work(cxWorker{ctx: t.ctx, task: t})
}

// work runs chunks until there is no more to do.
func (t *cxTask) work(w cxWorker) {
	for more := true; more; {
		more = t.step(&w)
	}
}

// step runs one chunk, or reports that there is no more to do. Chunks shrink
// with what remains, so that the workers finish together.
func (t *cxTask) step(w *cxWorker) bool {
	grains := (t.n - t.next.Load()) / (4 * t.workers * t.grain)
	size := t.grain * min(max(grains, 1), cxMaxGrains)
	lo := t.next.Add(size) - size
	if lo >= t.n {
		return false
	}
	err := w.pause()
	if err == nil {
		err = t.job.run(*w, int(lo), int(min(lo+size, t.n)))
	}
	if err != nil {
		first := err // which alone is allocated
		t.failure.CompareAndSwap(nil, &first)
	}
	return err == nil
}

// vacancies returns how many more helpers t has room for.
func (t *cxTask) vacancies() int64 { return t.workers - 1 - t.joined.Load() }

// recruit posts t and starts any helpers that are missing. It is repeated
// at each pause, since they may be leaving, or busy with another dispatch.
func (t *cxTask) recruit() {
	if t.vacancies() <= 0 {
		return
	}
	cxPosted.Store(t)
	for int64(cxIdle.Load()) < t.vacancies() && int64(cxHelpers.Load()) < t.processors-1 {
		cxHelpers.Add(1)
		cxIdle.Add(1)
		go cxHelp()
	}
}

// close waits for the helpers that are at work on t, and shuts out the rest.
func (t *cxTask) close() {
	cxPosted.CompareAndSwap(t, nil)
	for start := time.Now(); time.Since(start) < cxPatience; {
		if t.busy.TryLock() {
			return
		}
	}
	t.busy.Lock()
}

// cxHelp joins posted tasks until none has come for a while.
func cxHelp() {
	defer cxHelpers.Add(-1)
	defer cxIdle.Add(-1)
	for idle := time.Now(); time.Since(idle) < cxPatience; {
		t := cxPosted.Load()
		if t == nil || t.vacancies() <= 0 {
			continue
		}
		seat := t.joined.Add(1)
		if seat >= t.workers || !t.busy.TryRLock() {
			continue
		}
		cxIdle.Add(-1)
		t.work(cxWorker{ctx: t.ctx, task: t, seat: int(seat)})
		cxIdle.Add(1)
		t.busy.RUnlock()
		idle = time.Now()
	}
}
