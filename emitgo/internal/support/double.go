package support

import (
	"fmt"
	"sync/atomic"
	"unsafe"
)

// These act on the elements of 8 bytes of a buffer. Outside it they give zero, and do nothing.

func cxLoadDouble(buffer []int32, i int64) int64 { return cxAt(cxPairs[int64](buffer), i) }

func cxStoreDouble(buffer []int32, i, bits int64) {
	if at := cxDouble(buffer, i); at != nil {
		*at = bits
	}
}

func cxAtomicLoadDouble(buffer []int32, i int64) int64 {
	if at := cxDouble(buffer, i); at != nil {
		return atomic.LoadInt64(at)
	}
	return 0
}

func cxAtomicAddDouble(buffer []int32, i, n int64) int64 {
	if at := cxDouble(buffer, i); at != nil {
		return cxAddLong(at, n, false)
	}
	return 0
}

func cxAtomicExchangeDouble(buffer []int32, i, value int64) int64 {
	if at := cxDouble(buffer, i); at != nil {
		return cxExchangeLong(at, value, false)
	}
	return 0
}

func cxAtomicSwapDouble(buffer []int32, i, expected, value int64) int64 {
	if at := cxDouble(buffer, i); at != nil {
		return cxSwapLong(at, expected, value, false)
	}
	return 0
}

// cxDouble returns an element of 8 bytes, or nil if the buffer lacks any of them.
func cxDouble(buffer []int32, i int64) *int64 {
	if doubles := cxPairs[int64](buffer); uint64(i) < uint64(len(doubles)) {
		return &doubles[i]
	}
	return nil
}

// These give what was there, and take no lock if the buffer is its worker's alone, as sole says.

func cxAddLong(at *int64, n int64, sole bool) int64 {
	if sole {
		*at += n
		return *at - n
	}
	return atomic.AddInt64(at, n) - n
}

func cxExchangeLong(at *int64, value int64, sole bool) int64 {
	if sole {
		*at, value = value, *at
		return value
	}
	return atomic.SwapInt64(at, value)
}

func cxSwapLong(at *int64, expected, value int64, sole bool) int64 {
	for {
		old := atomic.LoadInt64(at)
		if old == expected && sole {
			*at = value
		}
		if old != expected || sole || atomic.CompareAndSwapInt64(at, old, value) {
			return old
		}
	}
}

// cxCheckAligned reports a buffer on which atomics of 8 bytes cannot act, since some processors would fault.
func cxCheckAligned(entry, name string, words []int32) error {
	if len(words) > 0 && (len(words)%2 != 0 || uintptr(unsafe.Pointer(&words[0]))%8 != 0) {
		return fmt.Errorf("%s: buffer %s has atomics of 8 bytes, so it must start and end at a multiple of 8 bytes", entry, name)
	}
	return nil
}
