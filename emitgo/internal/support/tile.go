package support

import (
	"sync"
	"unsafe"
)

const (
	cxBudget        = 1 << 18 // operations between two pauses of a tile
	cxSharedPadding = 64      // zeros after shared memory, which a tile may read and clear along with it
	cxAlignment     = 16      // of a frame and of shared memory, in words
)

// A cxTile is the one argument of an entry's optimised code, and the whole of its calling convention.
// Assembly takes the offsets of its fields from go_asm.h.
type cxTile struct {
	// The threads to run: so many planes, rows and columns, from these on. There is at least one of each.
	plane, planes, row, rows, column, columns int32

	// The dispatch.
	workgroup, groups, threads [3]int32
	uniforms                   []uint32
	buffers                    [][]int32 // the entry's own, its shared memory if it has any, and its tables
	sole                       uint32    // a bit for each buffer that no other worker has; the last is for all the rest

	// Assembly keeps all that it has in the frame. When it has spent its budget it sets
	// paused and returns, and when it is called again it goes on from there.
	frame  *int32
	paused int32

	// Code that would store outside shared memory puts the index among these, and returns.
	strays [16]int32

	worker  cxWorker
	started bool    // the worker has run code in this chunk
	stopped error   // why Go code has returned early
	scratch []int32 // that frame and shared memory are in; no tile reads what another left there
}

var cxTiles = sync.Pool{New: func() any { return new(cxTile) }}

// release lets go of all that belongs to the dispatch.
func (t *cxTile) release() {
	clear(t.buffers)
	*t = cxTile{uniforms: t.uniforms[:0], buffers: t.buffers[:0], scratch: t.scratch}
	cxTiles.Put(t)
}

// borrow returns so many words of scratch memory, aligned for vectors.
func (t *cxTile) borrow(words int) []int32 {
	if len(t.scratch) < words+cxAlignment {
		t.scratch = make([]int32, words+cxAlignment)
	}
	skip := -uintptr(unsafe.Pointer(&t.scratch[0])) / 4 % cxAlignment
	return t.scratch[skip:][:words]
}

// pair returns the uniform of 64 bits that starts at a word.
func (t *cxTile) pair(i int) uint64 { return uint64(t.uniforms[i]) | uint64(t.uniforms[i+1])<<32 }

// rest is how Go code pauses. It returns a new budget, or a negative one if the code must return.
func (t *cxTile) rest() int {
	if t.stopped = t.worker.pause(); t.stopped != nil {
		return -1
	}
	return cxBudget
}

// finish calls code until it has run the tile. Shared is the size of the workgroup's memory.
func (t *cxTile) finish(code func(*cxTile), shared int) error {
	for more := true; more; more = t.paused != 0 {
		if t.started { // The dispatch itself pauses before each chunk.
			if err := t.worker.pause(); err != nil {
				return err
			}
		}
		t.started = true
		code(t)
	}
	for _, index := range t.strays {
		if index != 0 {
			return cxSharedError(index, shared)
		}
	}
	return t.stopped
}

// cxWindow returns the words that so many turns reach, if each takes span of them and starts a
// step after the last. It returns nil unless they are all inside the buffer. Turns is at least 1.
func cxWindow[T any](buffer []T, first, step int32, turns uint, span uint64) []T {
	length := uint64(uint32(step))*uint64(uint32(turns-1)) + span
	if uint64(uint32(first))+length > uint64(len(buffer)) || step < 0 {
		return nil
	}
	return unsafe.Slice(&buffer[first], length) // To slice it would keep its capacity in a register.
}
