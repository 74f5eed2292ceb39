package support

import (
	"math/bits"
	"sync/atomic"
)

// Optimised code takes no lock for an atomic on a buffer that is its worker's alone, as sole says.

func cxLoadWord(word *int32) int32 { return atomic.LoadInt32(word) }

func cxLoadLong(at *int64) int64 { return atomic.LoadInt64(at) }

func cxAddWord(word *int32, n int32, sole bool) int32 {
	if sole {
		*word += n
		return *word - n
	}
	return atomic.AddInt32(word, n) - n
}

func cxExchangeWord(word *int32, value int32, sole bool) int32 {
	if sole {
		*word, value = value, *word
		return value
	}
	return atomic.SwapInt32(word, value)
}

func cxSwapWord(word *int32, expected, value int32, sole bool) int32 {
	for {
		old := atomic.LoadInt32(word)
		if old == expected && sole {
			*word = value
		}
		if old != expected || sole || atomic.CompareAndSwapInt32(word, old, value) {
			return old
		}
	}
}

// cxMaxCopied is the most words that the copies of a dispatch's tallies come to.
const cxMaxCopied = 1 << 22

// A cxTallies is the helpers' copies of the buffers to which a kernel only adds, as for
// a histogram. The worker that leads has the buffers themselves.
type cxTallies struct {
	copied uint32 // a bit for each such buffer
	each   int    // the words of one helper's copies
	words  []int32
}

// cxCopyTallies copies, as zeros, those of the buffers for which that takes a small part of a worker's operations.
func cxCopyTallies(t *cxTile, buffers uint32, workers int, operations float64) (c cxTallies) {
	room := int(min(operations/float64(workers), cxMaxCopied)) / (workers - 1)
	for ; buffers != 0; buffers &= buffers - 1 {
		if i := bits.TrailingZeros32(buffers); c.each+cxPadded(t.buffers[i]) <= room {
			c.copied, c.each = c.copied|1<<i, c.each+cxPadded(t.buffers[i])
		}
	}
	if c.each > 0 {
		c.words = t.borrow(c.each * (workers - 1))
	}
	clear(c.words)
	return c
}

// cxPadded returns the words that keep a copy of a buffer out of the next one's lines of the cache, and of the line that is fetched with them.
func cxPadded(buffer []int32) int {
	return (min(len(buffer), cxMaxCopied)/cxAlignment + 3) * cxAlignment
}

// copies calls visit with the number of each buffer, and one helper's copy of it.
func (c cxTallies) copies(helper int, buffers [][]int32, visit func(i int, copied []int32)) {
	words := c.words[helper*c.each:]
	for rest := c.copied; rest != 0; rest &= rest - 1 {
		i := bits.TrailingZeros32(rest)
		visit(i, words[:len(buffers[i])])
		words = words[cxPadded(buffers[i]):]
	}
}

// merge adds the copies to the buffers, once the helpers are done. If wide, their atomics are of 8 bytes.
func (c cxTallies) merge(buffers [][]int32, wide bool) {
	for helper := 0; helper*c.each < len(c.words); helper++ {
		c.copies(helper, buffers, func(i int, copied []int32) {
			if wide {
				cxAddAll(cxPairs[int64](buffers[i]), cxPairs[int64](copied))
			} else {
				cxAddAll(buffers[i], copied)
			}
		})
	}
}

func cxAddAll[I cxInt](sums, terms []I) {
	sums = sums[:len(terms)]
	for at, n := range terms {
		sums[at] += n
	}
}
