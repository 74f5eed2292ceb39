package support

import (
	"encoding/binary"
	"unsafe"
)

// cxHalves returns the memory of words as halves.
func cxHalves(words []int32) []uint16 {
	return unsafe.Slice((*uint16)(unsafe.Pointer(unsafe.SliceData(words))), 2*len(words))
}

// cxHalfAt returns where among those a half is. An even index is a word's low bits, wherever the processor keeps them.
func cxHalfAt(i uint64) uint64 { return i ^ uint64(binary.NativeEndian.Uint16([]byte{0, 1})&1) }

// cxHalf points at a half that is inside the buffer.
func cxHalf[I cxInt](buffer []int32, i I) *uint16 { return &cxHalves(buffer)[cxHalfAt(uint64(i))] }

// cxLoadHalf reads 16 bits, which have no sign. Outside the buffer it gives zero.
func cxLoadHalf[I cxInt](buffer []int32, i I) I {
	if uint64(i>>1) < uint64(len(buffer)) {
		return I(*cxHalf(buffer, i))
	}
	return 0
}

// cxStoreHalf writes 16 bits, and does not touch the rest of their word. Outside the buffer it does nothing.
func cxStoreHalf[I cxInt](buffer []int32, i, half I) {
	if uint64(i>>1) < uint64(len(buffer)) {
		*cxHalf(buffer, i) = uint16(half)
	}
}

// cxStoreSharedHalf is cxStoreHalf for shared memory. Outside it, the dispatch fails.
func cxStoreSharedHalf[I cxInt](shared []int32, i, half I) {
	if uint64(i>>1) >= uint64(len(shared)) {
		panic(cxStop{cxSharedError(i>>1, len(shared))})
	}
	*cxHalf(shared, i) = uint16(half)
}
