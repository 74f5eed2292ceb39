package support

import (
	"slices"
	"testing"
)

func TestTalliesAreCopiedWhileThereIsRoom(t *testing.T) {
	tile := &cxTile{buffers: [][]int32{{1, 2}, {7}, make([]int32, 1000), {3}}}
	c := cxCopyTallies(tile, 0b1101, 3, 3000)
	if c.copied != 0b1001 {
		t.Fatalf("buffers %b are copied, want the two small ones of those asked for", c.copied)
	}
	for helper := range 2 {
		c.copies(helper, tile.buffers, func(_ int, copied []int32) { cxAddWord(&copied[0], 10<<helper, true) })
	}
	if c.merge(tile.buffers, false); !slices.Equal(slices.Concat(tile.buffers[0], tile.buffers[1], tile.buffers[3]), []int32{31, 2, 7, 33}) {
		t.Errorf("the sums are %v and %v", tile.buffers[0], tile.buffers[3])
	}
}

func TestAtomicsGiveTheSameWithoutALock(t *testing.T) {
	for _, sole := range []bool{false, true} {
		word, long := int32(1), int64(1<<40)
		got := []int32{
			cxAddWord(&word, 2, sole), cxExchangeWord(&word, 5, sole), cxSwapWord(&word, 4, 6, sole), cxSwapWord(&word, 5, 7, sole), cxLoadWord(&word),
		}
		if !slices.Equal(got, []int32{1, 3, 5, 5, 7}) || cxAddLong(&long, 1, sole)+1 != cxLoadLong(&long) {
			t.Errorf("with sole %t the words found are %v, and the long one is %d", sole, got, long)
		}
	}
}
