package support

import (
	"context"
	"runtime"
	"time"
)

const (
	// cxTurn is how long a worker keeps a processor from other goroutines. Left
	// alone, the scheduler would allow 10 to 20 ms, and on wasm any time at all.
	cxTurn = 2 * time.Millisecond

	cxStride = 1 << 16 // operations of plain code between two pauses
)

// cxEpoch is where the workers' clock starts. A time since it costs half what time.Now does.
var cxEpoch = time.Now()

type cxLimitKey struct{}

// Codexgen_WithWorkers returns a context under which each call of an entry, and
// each step of a demo, runs on at most n goroutines, of which the caller is one.
// Without it, or if n is less than 1, the limit is GOMAXPROCS.
func Codexgen_WithWorkers(ctx context.Context, n int) context.Context { //nolint:revive // No chapter can have a name with an underscore.
	return context.WithValue(ctx, cxLimitKey{}, n)
}

// A cxWorker is one goroutine's part in a dispatch. It is passed to a job by
// value, since a pointer would have to be allocated.
type cxWorker struct {
	ctx   context.Context
	task  *cxTask       // nil if the dispatch is too small to share
	seat  int           // 0 if it made the dispatch, and otherwise its number among the helpers, from 1
	began time.Duration // when its turn began, or 0 before its first pause
	spent int           // operations since its last pause
}

// pause gives way to the garbage collector and to other goroutines, and reports
// whether the dispatch must end. A job calls it at least once a millisecond.
//
// The runtime stops a goroutine at a function's prologue, so this must have one.
//
//go:noinline
func (w *cxWorker) pause() error {
	if now := time.Since(cxEpoch); w.began == 0 {
		w.began = now
	} else if now-w.began > cxTurn {
		runtime.Gosched()
		w.began = time.Since(cxEpoch)
	}
	if w.task != nil {
		if err := w.task.failure.Load(); err != nil {
			return *err
		}
		if w.seat == 0 {
			w.task.recruit()
		}
	}
	return w.ctx.Err()
}

// spend counts the operations of plain code, and pauses when there have been enough.
func (w *cxWorker) spend(operations int) {
	if w.spent += operations; w.spent > cxStride {
		w.rest()
	}
}

func (w *cxWorker) rest() {
	w.spent = 0
	if err := w.pause(); err != nil {
		panic(cxStop{err})
	}
}

// A cxStop is the panic by which plain code leaves a thread, from any depth of calls.
type cxStop struct{ err error }

// cxCatch, when deferred, turns a cxStop into an error.
func cxCatch(err *error) {
	switch cause := recover().(type) {
	case nil:
	case cxStop:
		*err = cause.err
	default:
		panic(cause)
	}
}
