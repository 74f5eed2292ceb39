package support

import "sync/atomic"

// The atomic operations give the word as it was. Outside the buffer they give zero, and do nothing.

func cxAtomicLoad[I cxInt](buffer []int32, i I) I {
	if uint64(i) < uint64(len(buffer)) {
		return I(atomic.LoadInt32(&buffer[i]))
	}
	return 0
}

func cxAtomicAdd[I cxInt](buffer []int32, i, n I) I {
	if uint64(i) < uint64(len(buffer)) {
		return I(atomic.AddInt32(&buffer[i], int32(n)) - int32(n))
	}
	return 0
}

func cxAtomicExchange[I cxInt](buffer []int32, i, word I) I {
	if uint64(i) < uint64(len(buffer)) {
		return I(atomic.SwapInt32(&buffer[i], int32(word)))
	}
	return 0
}

// cxAtomicSwap stores the word if the one there is as expected.
func cxAtomicSwap[I cxInt](buffer []int32, i, expected, word I) I {
	if uint64(i) >= uint64(len(buffer)) {
		return 0
	}
	for {
		old := atomic.LoadInt32(&buffer[i])
		if old != int32(expected) || atomic.CompareAndSwapInt32(&buffer[i], old, int32(word)) {
			return I(old)
		}
	}
}
