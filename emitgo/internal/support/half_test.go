package support

import (
	"slices"
	"testing"
)

func TestHalves(t *testing.T) {
	words := []int32{0x11112222, 0x33334444}
	for _, i := range []int32{-2, -1, 1, 4} {
		cxStoreHalf(words, i, -2)
	}
	cxStoreSharedHalf(words, int32(2), 0x55556666)
	var got []int32
	for i := range int32(6) {
		got = append(got, cxLoadHalf(words, i-1))
	}
	if want := []int32{0, 0x2222, 0xFFFE, 0x6666, 0x3333, 0}; !slices.Equal(got, want) || words[1] != 0x33336666 {
		t.Errorf("got halves %x of words %x, want %x", got, words, want)
	}
}
