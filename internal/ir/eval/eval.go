// Package eval runs entries straight from the IR. It is the meaning that every
// back end is tested against, so it is plain first and fast second: it reorders
// and omits nothing, and computes only through [ir.Op.Meaning].
//
// An entry is compiled to a flat list of instructions over a flat frame of
// values. No function calls itself, so each has a fixed place in the frame and
// there is no stack. A thread is then only a frame and a place in the list,
// which is all that has to be kept while it waits at a barrier.
//
// To watch a kernel, give a [Worker] a [Memory] of your own, or a Trace.
package eval

import (
	"cmp"
	"context"
	"runtime"
	"slices"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"github.com/codexgen/codexgen/internal/diag"
	"github.com/codexgen/codexgen/internal/ir"
)

// A Dispatch is what a host gives a kernel.
type Dispatch struct {
	Threads   [3]int     // 1 on an axis that is not used
	Workgroup [3]int     // likewise
	Shared    int        // the words of shared memory, or 0 for the entry's own size
	Buffers   [][]int32  // one for each of the entry's Buffers
	Uniforms  []ir.Value // one for each of the entry's Uniforms
	Workers   int        // 0 for every core; 1 runs the threads in order
	Mix       Mix        // if not nil, it decides the order instead, and there must be one worker
}

func (d Dispatch) grid() (grid point) {
	for axis := range grid {
		grid[axis] = (d.Threads[axis] + d.Workgroup[axis] - 1) / d.Workgroup[axis]
	}
	return grid
}

// Groups returns how many workgroups d has.
func (d Dispatch) Groups() int { return d.grid().volume() }

// GroupSize returns how many threads a workgroup of d has.
func (d Dispatch) GroupSize() int { return point(d.Workgroup).volume() }

// Place returns where on each axis the thread of that number is.
// Threads are numbered workgroup by workgroup, so on one axis the two are the same.
func (d Dispatch) Place(number int) (place [3]int) {
	block, local := d.grid().at(number/d.GroupSize()), point(d.Workgroup).at(number%d.GroupSize())
	for axis := range place {
		place[axis] = block[axis]*d.Workgroup[axis] + local[axis]
	}
	return place
}

// Entry returns the entry that k was compiled from.
func (k *Kernel) Entry() *ir.Entry { return k.entry }

// Run runs the threads of d and waits for them. It stops early if ctx ends, or
// with a diagnostic if a thread passes [MaxSteps] or stores outside shared memory.
func (k *Kernel) Run(ctx context.Context, d Dispatch) error {
	var taken atomic.Int64
	groups, pairs := d.Groups(), lockOfPairs(k.entry)
	nth := func(n int) int { return n }
	if d.Mix != nil {
		order := d.Mix.order(groups)
		nth = func(n int) int { return order[n] }
	}
	workers, ctx := errgroup.WithContext(ctx)
	for range min(cmp.Or(d.Workers, runtime.GOMAXPROCS(0)), groups) {
		workers.Go(func() (err error) {
			defer diag.Recover(&err, k.entry.Pos)
			shared := make([]int32, k.entry.SharedSize(d.Shared))
			memory := &words{buffers: append(slices.Clip(d.Buffers), shared), pairs: pairs}
			w := k.NewWorker(d, memory)
			for group := int(taken.Add(1)) - 1; group < groups; group = int(taken.Add(1)) - 1 {
				clear(shared)
				if err := w.RunGroup(ctx, nth(group)); err != nil || memory.stray != nil {
					return cmp.Or(memory.stray, err)
				}
			}
			return nil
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
