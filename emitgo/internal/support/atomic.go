package support

import "sync/atomic"

// The atomic operations give the word as it was. Outside the buffer they give zero, and do nothing.

func cxAtomicLoad[I cxInt](buffer []int32, i I) I {
	if uint64(i) < uint64(len(buffer)) {
		return I(atomic.LoadInt32(&buffer[i]))
	}
	return 0
}

func cxAtomicAdd(buffer []int32, i, n int32) int32 {
	if uint64(i) < uint64(len(buffer)) {
		return atomic.AddInt32(&buffer[i], n) - n
	}
	return 0
}

func cxAtomicExchange(buffer []int32, i, word int32) int32 {
	if uint64(i) < uint64(len(buffer)) {
		return atomic.SwapInt32(&buffer[i], word)
	}
	return 0
}

// cxAtomicSwap stores the word if the one there is as expected.
func cxAtomicSwap(buffer []int32, i, expected, word int32) int32 {
	if uint64(i) >= uint64(len(buffer)) {
		return 0
	}
	for {
		old := atomic.LoadInt32(&buffer[i])
		if old != expected || atomic.CompareAndSwapInt32(&buffer[i], old, word) {
			return old
		}
	}
}
