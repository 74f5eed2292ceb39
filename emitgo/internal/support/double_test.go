package support

import (
	"math"
	"slices"
	"testing"
)

func TestDoubles(t *testing.T) {
	const big = 1 << 40
	longs := make([]int64, 3)
	buffer := cxWords(longs)[:5] // The third element has only one of its words.
	for _, i := range []int64{1, 2, -1, 1 << 32, math.MinInt64} {
		want := []int64{big, big, 2 * big, 7, 7, 9}
		if i != 1 {
			want = make([]int64, len(want))
		}
		cxStoreDouble(buffer, i, big)
		got := []int64{
			cxLoadDouble(buffer, i), cxAtomicAddDouble(buffer, i, big), cxAtomicExchangeDouble(buffer, i, 7),
			cxAtomicSwapDouble(buffer, i, big+7, 8), cxAtomicSwapDouble(buffer, i, 7, 9), cxAtomicLoadDouble(buffer, i),
		}
		if !slices.Equal(got, want) || !slices.Equal(longs, []int64{0, 9, 0}) {
			t.Errorf("at %d the accesses give %v and leave %v, want %v", i, got, longs, want)
		}
	}
}

func TestAtomicsOf8BytesNeedAlignment(t *testing.T) {
	words := cxWords(make([]int64, 3))
	for ends, aligned := range map[[2]int]bool{{0, 6}: true, {2, 4}: true, {1, 1}: true, {1, 5}: false, {0, 5}: false} {
		if err := cxCheckAligned("E", "B", words[ends[0]:ends[1]]); (err == nil) != aligned {
			t.Errorf("words %v: error %v", ends, err)
		}
	}
}

func TestWideUniformsAndIndices(t *testing.T) {
	tile := cxTile{uniforms: []uint32{9, 1, 1 << 31}}
	if n := int64(tile.pair(1)); n != math.MinInt64+1 || cxClamp(n) != math.MinInt32 || cxClamp(-n) != math.MaxInt32 || cxClamp(-5) != -5 {
		t.Errorf("the pair is %d, which is clamped to %d", n, cxClamp(n))
	}
}
