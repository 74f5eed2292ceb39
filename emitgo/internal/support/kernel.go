package support

import (
	"cmp"
	"context"
	"errors"
	"math"
	"slices"
)

const (
	cxLeastWork  = 1 << 16 // operations that are worth sharing out
	cxMinColumns = 4       // in a row, for vectors to be worth it
	cxNarrow     = 8       // columns of a workgroup that would leave half of AVX-512's lanes idle
	cxMaxTabled  = 1024    // the rows or columns that a table has room for
)

// A cxKernel is the optimised code of an entry.
type cxKernel struct {
	shape       func(*cxTile) cxShape
	scalar      cxCode
	vectors     any    // it is a cxVectors where there is assembly. No init sets it, so the linker can drop what is not called
	work        int    // roughly, the operations of one thread
	cooperative bool   // a plane is a workgroup
	waits       bool   // it has a barrier, and so no plain form
	wide        bool   // its indices have 64 bits, but the code reaches only as far as 32 do
	tables      int    // among its buffers
	tallies     uint32 // a bit for each buffer to which it only adds
}

type cxVectors interface{ code(path int) cxCode }

// A cxCode is an entry's code for one path.
type cxCode struct {
	run                       func(*cxTile)
	frame                     int  // its size, in bytes
	tabledRows, tabledColumns bool // it keeps a table of them
	rowsInside                bool // it takes a few columns at a time down all the rows
	addressed                 bool // it takes no buffer that is longer than byte addresses reach
}

// A cxShape lays out the threads of a dispatch.
//
// A cooperative kernel's workgroup has so many rows and columns, and only its scalar code can run if the shape does not fit.
//
// Any other's threads are numbered in mixed radix: from the lowest digit, the column, the middle
// part of the plane, the row and the plane's upper part. A radix of 0 takes all that is left.
// None of its code can run if the shape does not fit.
type cxShape struct {
	fits                           bool
	threads, columns, middle, rows int32
}

//nolint:revive,staticcheck // Every name here starts with cx.
var (
	cxErrPlain = errors.New("the entry must run as plain Go")
	cxErrLong  = errors.New("an entry with a barrier takes only buffers of less than 8 GiB")
)

// cxLine is the grid of an entry whose threads know only their number.
func cxLine(threads int) cxGrid { return cxGrid{[3]int{threads, 1, 1}, [3]int{1, 1, 1}, 0} }

// cxBit is a Boolean uniform as a word.
func cxBit(b bool) uint32 { return cxSelect[uint32](b, 1, 0) }

// dispatch runs the threads of g, or else returns cxErrPlain. Shared memory is nil among the buffers.
func (k *cxKernel) dispatch(ctx context.Context, g cxGrid, buffers [][]int32, uniforms ...uint32) error {
	if cxPath == cxPlain && !k.waits {
		return cxErrPlain
	}
	if !cxFits(g.threads, 1, cxMaxThreads) {
		return ctx.Err()
	}
	t := cxTiles.Get().(*cxTile)
	defer t.release()
	for axis := range 3 {
		t.workgroup[axis], t.groups[axis], t.threads[axis] = int32(g.workgroup[axis]), int32(g.groups(axis)), int32(g.threads[axis])
	}
	t.uniforms = append(t.uniforms, uniforms...)
	for _, b := range buffers {
		if k.wide && len(b) > math.MaxInt32 {
			return cxSelect(k.waits, cxErrLong, cxErrPlain)
		}
		t.buffers = append(t.buffers, b[:min(len(b), math.MaxInt32)])
	}

	shape, job := k.shape(t), cxBox{model: t, code: k.scalar, shared: g.shared, sharedAt: len(buffers) - k.tables - 1, tallied: k.tallies, wide: k.wide}
	if vectors, ok := k.vectors.(cxVectors); ok && cxPath > cxScalar && shape.fits && (k.cooperative || shape.columns == 0 || shape.columns >= cxMinColumns) {
		path := cxPath
		if path == cxAVX512 && k.cooperative && shape.columns <= cxNarrow {
			path = cxAVX2
		}
		if code := vectors.code(path); !code.addressed || !slices.ContainsFunc(buffers, cxIsVast) {
			job.code = code
		}
	}
	switch threads := int(shape.threads); {
	case k.cooperative:
		columns := min(int(shape.columns), g.workgroup[0]) // or a table would be filled for threads that are not there
		job.count = [3]int{columns, int(shape.rows), g.groups(0) * g.groups(1) * g.groups(2)}
		job.unit = [3]int{job.count[0], job.count[1], 1}
		return job.dispatch(ctx, k.work)
	case !shape.fits:
		return cxErrPlain
	case threads <= 0:
		return ctx.Err()
	case shape.columns == 0:
		job.count, job.unit = [3]int{threads, 1, 1}, job.code.unit()
		return job.dispatch(ctx, k.work)
	default:
		middle := int(shape.middle)
		radix := [3]int{int(shape.columns), middle, cmp.Or(int(shape.rows), threads)}
		return cxCover(0, threads, radix, func(first, count [4]int) error {
			job.first, job.count = [3]int{first[0], first[2], first[3]*middle + first[1]}, [3]int{count[0], count[2], count[3] * count[1]}
			job.unit = job.code.unit()
			return job.dispatch(ctx, k.work)
		})
	}
}

// cxIsVast reports whether a buffer has as many words as a byte address can reach.
func cxIsVast(buffer []int32) bool { return len(buffer) >= 1<<29 }

// unit returns the columns, rows and planes that are best left to one worker.
func (c cxCode) unit() [3]int {
	switch {
	case c.rowsInside:
		return [3]int{64, 256, 1}
	case c.tabledRows:
		return [3]int{4 * cxMaxTabled, 32, 1}
	}
	return [3]int{32, 1, 1}
}
