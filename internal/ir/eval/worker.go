package eval

import (
	"context"
	"slices"

	"github.com/codexgen/codexgen/internal/diag"
	"github.com/codexgen/codexgen/internal/ir"
)

// A Worker runs workgroups of a dispatch, one at a time. It takes
// the threads of each in order, from one barrier to the next.
type Worker struct {
	// Trace, if not nil, is called after each instruction.
	Trace func(t *Thread, in *Instr)

	// Watch, if not nil, is called at each watch. It costs far less than Trace.
	Watch func(t *Thread, w *ir.Watch)

	// Irregular is set after a workgroup that divided by zero or made an Integer from a NaN or
	// an infinity, which is the only way for one to reach memory. It tells what is worth tracing.
	Irregular bool

	// Latest is the number of the thread that ran last, which is the one to blame for an error.
	Latest int

	*Kernel
	memory             Memory
	mix                Mix
	extent, size, grid point    // of the dispatch and of a workgroup in threads, and of the dispatch in workgroups
	places             []point  // of each thread in a workgroup
	threads            []Thread // a workgroup's if they meet at barriers or are mixed, and otherwise one
}

// NewWorker returns a worker that uses memory in place of the buffers of d.
func (k *Kernel) NewWorker(d Dispatch, memory Memory) *Worker {
	w := &Worker{Kernel: k, memory: memory, mix: d.Mix, extent: d.Threads, size: d.Workgroup, grid: d.grid(), threads: make([]Thread, 1)}
	for n := range d.GroupSize() {
		w.places = append(w.places, w.size.at(n))
	}
	if k.entry.Barrier || d.Mix != nil {
		w.threads = make([]Thread, d.GroupSize())
	}
	for i := range w.threads {
		frame := slices.Clone(k.frame)
		for j, uniform := range k.uniforms {
			frame[uniform] = d.Uniforms[j]
		}
		w.threads[i].Frame = frame
	}
	return w
}

// RunGroup runs the workgroup of that number, unless ctx has ended.
func (w *Worker) RunGroup(ctx context.Context, group int) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	w.Irregular = false
	if w.mix != nil {
		return w.runMixed(ctx, group)
	} else if w.entry.Barrier {
		return w.runTogether(ctx, group)
	}
	t, block := &w.threads[0], w.grid.at(group)
	for n, local := range w.places {
		if !w.dispatches(&block, &local) {
			continue
		}
		w.start(t, group, block, n)
		if err := w.resume(ctx, t); err != nil {
			return err
		}
	}
	return nil
}

// dispatches reports whether a workgroup has a thread at that place. The last on an axis may be cut short.
func (w *Worker) dispatches(block, local *point) bool {
	for axis := range block {
		if block[axis]*w.size[axis]+local[axis] >= w.extent[axis] {
			return false
		}
	}
	return true
}

// RunThread runs the thread of that number: alone, unless it meets its workgroup at barriers.
func (w *Worker) RunThread(ctx context.Context, number int) error {
	group := number / len(w.places)
	if w.entry.Barrier {
		return w.RunGroup(ctx, group)
	}
	w.start(&w.threads[0], group, w.grid.at(group), number%len(w.places))
	return w.resume(ctx, &w.threads[0])
}

// runTogether brings each thread of a workgroup to the next barrier in turn.
// All reach the same barriers, so all are done when the first is.
func (w *Worker) runTogether(ctx context.Context, group int) error {
	for n := range w.threads {
		w.start(&w.threads[n], group, w.grid.at(group), n)
	}
	for !w.threads[0].done {
		for n := range w.threads {
			if err := w.resume(ctx, &w.threads[n]); err != nil {
				return err
			}
		}
	}
	return nil
}

// start makes t the nth thread of a workgroup, which is at place block.
func (w *Worker) start(t *Thread, group int, block point, n int) {
	*t = Thread{Frame: t.Frame, Number: group*len(w.places) + n}
	for _, in := range w.indices {
		var value int
		switch in.Source {
		case ir.Gid:
			value = t.Number
		case ir.ThreadIndex:
			value = w.places[n][in.Axis]
		case ir.BlockIndex:
			value = block[in.Axis]
		case ir.BlockDim:
			value = w.size[in.Axis]
		case ir.GridDim:
			value = w.grid[in.Axis]
		case ir.Uniform:
			panic("eval: a uniform is no index")
		default:
			panic(diag.Unhandled(in.Source))
		}
		t.Frame[in.slot] = ir.Value(value)
	}
}
