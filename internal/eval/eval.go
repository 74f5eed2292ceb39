// Package eval runs entries straight from the IR. It is the meaning that every
// back end is tested against, so it is plain first and fast second: it reorders
// and omits nothing, and computes only through [ir.Op.Meaning].
//
// An entry is compiled to a flat list of instructions over a flat frame of
// values. No function calls itself, so each has a fixed place in the frame and
// there is no stack. A thread is then only a frame and a place in the list,
// which is all that has to be kept while it waits at a barrier.
package eval

import (
	"context"
	"runtime"
	"slices"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"github.com/codexgen/codexgen/internal/ir"
)

// A Dispatch is what a host gives a kernel.
type Dispatch struct {
	Threads   [3]int     // 1 on an axis that is not used
	Workgroup [3]int     // likewise
	Buffers   [][]int32  // one for each of the entry's Buffers
	Uniforms  []ir.Value // one for each of the entry's Uniforms
	Workers   int        // 0 for every core; 1 runs the threads in order
}

// Run runs the threads of d and waits for them. It stops early if ctx ends, or
// with a diagnostic if a thread passes [MaxSteps].
func (k *Kernel) Run(ctx context.Context, d Dispatch) error {
	var grid point
	for axis := range grid {
		grid[axis] = (d.Threads[axis] + d.Workgroup[axis] - 1) / d.Workgroup[axis]
	}
	if d.Workers == 0 {
		d.Workers = runtime.GOMAXPROCS(0)
	}
	var taken atomic.Int64
	workers, ctx := errgroup.WithContext(ctx)
	for range min(d.Workers, grid.volume()) {
		workers.Go(func() error {
			w := k.newWorker(d, grid)
			for ctx.Err() == nil {
				group := int(taken.Add(1)) - 1
				if group >= grid.volume() {
					return nil
				}
				if err := w.runGroup(ctx, group); err != nil {
					return err
				}
			}
			return ctx.Err()
		})
	}
	return workers.Wait()
}

// A point is a place or a size on three axes.
type point [3]int

func (size point) volume() int { return size[0] * size[1] * size[2] }

// at returns the nth place within size, x changing fastest.
func (size point) at(n int) point {
	return point{n % size[0], n / size[0] % size[1], n / size[0] / size[1]}
}

// A worker runs workgroups, one at a time.
type worker struct {
	*Kernel
	Dispatch
	grid    point
	shared  []int32
	memory  [][]int32 // the buffers, and then shared
	threads []thread  // a workgroup's if they meet at barriers, and otherwise one
}

func (k *Kernel) newWorker(d Dispatch, grid point) *worker {
	w := &worker{Kernel: k, Dispatch: d, grid: grid, threads: make([]thread, 1)}
	if k.entry.Shared != nil {
		w.shared = make([]int32, ir.SharedWords)
	}
	w.memory = append(slices.Clip(d.Buffers), w.shared)
	if k.entry.Barrier {
		w.threads = make([]thread, point(d.Workgroup).volume())
	}
	for i := range w.threads {
		frame := slices.Clone(k.frame)
		for j, uniform := range k.uniforms {
			frame[uniform] = d.Uniforms[j]
		}
		w.threads[i].frame = frame
	}
	return w
}

func (w *worker) runGroup(ctx context.Context, group int) error {
	clear(w.shared)
	if w.entry.Barrier {
		return w.runTogether(ctx, group)
	}
	t, block, size := &w.threads[0], w.grid.at(group), point(w.Workgroup)
	var wanted point // the last workgroup on an axis may be cut short
	for axis := range wanted {
		wanted[axis] = min(size[axis], w.Threads[axis]-block[axis]*size[axis])
	}
	for n := range wanted.volume() {
		w.start(t, block, wanted.at(n))
		if err := w.resume(ctx, t); err != nil {
			return err
		}
	}
	return nil
}

// runTogether brings each thread of a workgroup to the next barrier in turn.
// All reach the same barriers, so all are done when the first is.
func (w *worker) runTogether(ctx context.Context, group int) error {
	for n := range w.threads {
		w.start(&w.threads[n], w.grid.at(group), point(w.Workgroup).at(n))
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

// start makes t the thread at place local of the workgroup at place block.
func (w *worker) start(t *thread, block, local point) {
	*t = thread{frame: t.frame}
	for _, in := range w.indices {
		var n int
		switch in.Source {
		case ir.Gid:
			n = block[0]*w.Workgroup[0] + local[0]
		case ir.ThreadIndex:
			n = local[in.Axis]
		case ir.BlockIndex:
			n = block[in.Axis]
		case ir.BlockDim:
			n = w.Workgroup[in.Axis]
		case ir.GridDim:
			n = w.grid[in.Axis]
		}
		t.frame[in.slot] = ir.Value(n)
	}
}
