package support

import (
	"slices"
	"sync"
	"testing"
)

func TestAtomicsLoseNothing(t *testing.T) {
	const workers, turns = 4, 2000
	const added, swapped, last, taken = 0, 1, 2, 3
	words := make([]int32, 4)
	var group sync.WaitGroup
	for range workers {
		group.Go(func() {
			for range turns {
				cxAtomicAdd(words, added, 1)
				for old := cxAtomicLoad(words, int32(swapped)); cxAtomicSwap(words, swapped, old, old+1) != old; {
					old = cxAtomicLoad(words, int32(swapped))
				}
				cxAtomicAdd(words, taken, cxAtomicExchange(words, last, 1))
			}
		})
	}
	group.Wait()
	for _, outside := range []int32{-1, 4} {
		if cxAtomicAdd(words, outside, 1)|cxAtomicExchange(words, outside, 1)|cxAtomicSwap(words, outside, 0, 1)|cxAtomicLoad(words, outside) != 0 {
			t.Errorf("word %d is not 0", outside)
		}
	}
	if want := []int32{workers * turns, workers * turns, 1, workers*turns - 1}; !slices.Equal(words, want) {
		t.Errorf("got %v, want %v", words, want)
	}
}
