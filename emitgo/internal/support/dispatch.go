package support

import (
	"cmp"
	"context"
	"runtime"
	"sync"
	"sync/atomic"
	"time"
)

const (
	// cxMaxGrains bounds a chunk, and with it how late cancellation is seen.
	cxMaxGrains = 64

	// cxPatience is how long a worker spins before it sleeps or ends. Waking a
	// thread takes about as long, which is more than a short frame can spare.
	cxPatience = 100 * time.Microsecond
)

var (
	cxWorkers int // the most goroutines that run one dispatch; 0 means GOMAXPROCS

	cxHelpers atomic.Int32           // how many goroutines are in cxHelp
	cxPosted  atomic.Pointer[cxTask] // the task that they should join
)

// A cxJob is work that can be done in chunks, several at a time.
type cxJob interface{ run(lo, hi int) }

// cxDispatch runs job in chunks that cover 0 to n once, in parallel, and
// returns when all have ended. Each chunk starts at a multiple of grain, the
// least work that is worth sharing; a lone worker takes them in order.
//
// It is generic so that a dispatch of one grain allocates nothing.
func cxDispatch[J cxJob](ctx context.Context, n, grain int, job J) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	if n <= grain {
		job.run(0, n)
		return nil
	}
	t := &cxTask{ctx: ctx, job: job, n: int64(n), grain: int64(grain)}
	t.workers = min(int64(cmp.Or(cxWorkers, runtime.GOMAXPROCS(0))), (t.n+t.grain-1)/t.grain)
	return t.lead()
}

// A cxTask is a dispatch in progress.
type cxTask struct {
	ctx               context.Context
	job               cxJob
	n, grain, workers int64

	next   atomic.Int64 // the start of the next chunk
	joined atomic.Int64 // helpers that have asked to join
	busy   sync.RWMutex // read-locked by each helper at work, and locked for good at the end
}

// lead works on t in the goroutine that dispatched it.
func (t *cxTask) lead() error {
	defer t.close()
	for t.recruit(); t.step(); t.recruit() {
		if err := t.ctx.Err(); err != nil {
			return err
		}
	}
	return nil
}

// step runs one chunk, or reports that none is left. Chunks shrink with what
// remains, so that the workers finish together.
func (t *cxTask) step() bool {
	grains := (t.n - t.next.Load()) / (4 * t.workers * t.grain)
	size := t.grain * min(max(grains, 1), cxMaxGrains)
	lo := t.next.Add(size) - size
	if lo >= t.n {
		return false
	}
	t.job.run(int(lo), int(min(lo+size, t.n)))
	return true
}

// wantsHelp reports whether t has room for another helper.
func (t *cxTask) wantsHelp() bool { return t.joined.Load() < t.workers-1 }

// recruit posts t and starts any helpers that are missing. It is repeated
// between chunks, since they may be leaving, or busy with another dispatch.
func (t *cxTask) recruit() {
	if !t.wantsHelp() {
		return
	}
	cxPosted.Store(t)
	for int64(cxHelpers.Load()) < t.workers-1 {
		cxHelpers.Add(1)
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
	for idle := time.Now(); time.Since(idle) < cxPatience; {
		t := cxPosted.Load()
		if t == nil || !t.wantsHelp() || t.joined.Add(1) >= t.workers || !t.busy.TryRLock() {
			continue
		}
		for more := true; more; {
			more = t.ctx.Err() == nil && t.step()
		}
		t.busy.RUnlock()
		idle = time.Now()
	}
}
