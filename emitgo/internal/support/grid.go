package support

import (
	"context"
	"fmt"
	"iter"
	"math"
)

const (
	cxMaxThreads   = math.MaxInt32 // in a dispatch, since a thread's number is an Integer
	cxMaxWorkgroup = 1024
)

// cxCheck reports what is wrong with a dispatch of threads along one axis.
func cxCheck(entry string, threads int, buffers ...cxBuffer) error {
	if threads < 0 || threads > cxMaxThreads {
		return fmt.Errorf("%s: %d threads is out of range (0 to %d)", entry, threads, cxMaxThreads)
	}
	return cxCheckBuffers(entry, threads > 0, buffers)
}

// A cxGrid is the shape of a dispatch whose threads know their workgroup.
type cxGrid struct {
	threads, workgroup [3]int
	shared             int // words of each workgroup's memory
}

// check reports what is wrong with a dispatch of g.
func (g cxGrid) check(entry string, buffers ...cxBuffer) error {
	if !cxFits(g.threads, 0, cxMaxThreads) {
		return fmt.Errorf("%s: %v threads is out of range (0 to %d in all)", entry, g.threads, cxMaxThreads)
	}
	if !cxFits(g.workgroup, 1, cxMaxWorkgroup) {
		return fmt.Errorf("%s: a workgroup of %v is out of range (1 to %d in all)", entry, g.workgroup, cxMaxWorkgroup)
	}
	if g.shared < 0 || g.shared > cxMaxShared {
		return fmt.Errorf("%s: %d words of shared memory is out of range (1 to %d)", entry, g.shared, cxMaxShared)
	}
	return cxCheckBuffers(entry, cxFits(g.threads, 1, cxMaxThreads), buffers)
}

// cxFits reports whether each axis of size, and their product, is within limits.
func cxFits(size [3]int, least, most int) bool {
	volume := 1.0 // which cannot overflow
	for _, n := range size {
		if n < least || n > most {
			return false
		}
		volume *= float64(n)
	}
	return volume <= float64(most)
}

// groups returns how many workgroups cover the threads on an axis.
func (g cxGrid) groups(axis int) int {
	return int((uint(g.threads[axis]) + uint(g.workgroup[axis]) - 1) / uint(g.workgroup[axis]))
}

// A cxThread is a thread's place in a grid.
type cxThread struct {
	local [3]int // of the thread in its workgroup
	group [3]int // of the workgroup in the grid
}

// gid returns the number of a thread in a grid of one axis.
func (g cxGrid) gid(t cxThread) int { return t.group[0]*g.workgroup[0] + t.local[0] }

// members yields the threads of the n'th workgroup, x fastest. A workgroup at
// the edge of the grid has fewer than the others.
func (g cxGrid) members(n int) iter.Seq[cxThread] {
	return func(yield func(cxThread) bool) {
		var group, size [3]int
		rest := n
		for axis, width := range g.workgroup {
			group[axis], rest = rest%g.groups(axis), rest/g.groups(axis)
			size[axis] = min(width, g.threads[axis]-group[axis]*width)
		}
		for z := range size[2] {
			for y := range size[1] {
				for x := range size[0] {
					if !yield(cxThread{[3]int{x, y, z}, group}) {
						return
					}
				}
			}
		}
	}
}

// A cxGroupJob is like a cxJob, but its chunks are runs of workgroups.
type cxGroupJob interface {
	run(w cxWorker, grid cxGrid, lo, hi int) error
}

// cxDispatchGrid is cxDispatch for the workgroups of g. The grain is still in threads.
func cxDispatchGrid[J cxGroupJob](ctx context.Context, g cxGrid, grain int, job J) error {
	groups := g.groups(0) * g.groups(1) * g.groups(2)
	grain = max(1, grain/(g.workgroup[0]*g.workgroup[1]*g.workgroup[2]))
	return cxDispatch(ctx, groups, grain, cxGroups[J]{g, job})
}

// cxGroups makes a cxJob of a cxGroupJob.
type cxGroups[J cxGroupJob] struct {
	grid cxGrid
	job  J
}

func (g cxGroups[J]) run(w cxWorker, lo, hi int) error { return g.job.run(w, g.grid, lo, hi) }
