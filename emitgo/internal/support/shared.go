package support

import "fmt"

const cxMaxShared = 1 << 16 // words of a workgroup's memory

// cxSharedError is the failure of a store at a word outside shared memory of the given size.
func cxSharedError[I cxInt | int](word I, size int) error {
	if word < 0 || word >= cxMaxShared {
		return fmt.Errorf("a thread stores word %d of shared memory, which has %d and can have at most %d", word, size, cxMaxShared)
	}
	return fmt.Errorf("a thread stores word %d of shared memory, which has %d: state the words that the kernel needs, "+
		"as SharedWords in the call's arguments or as shared in the plan's pass", word, size)
}

// cxStoreShared writes the low half of a word in shared memory. Outside it, the dispatch fails.
func cxStoreShared[I cxInt](shared []int32, i, word I) {
	if uint64(i) >= uint64(len(shared)) {
		panic(cxStop{cxSharedError(i, len(shared))})
	}
	shared[i] = int32(word)
}
