package support

import (
	"fmt"
	"math"
	"slices"
	"testing"
)

func TestAccessOutsideABuffer(t *testing.T) {
	buffer := []int32{-1, 2}
	for _, i := range []int32{-1, 2, math.MinInt32, math.MaxInt32} {
		cxStore(buffer, i, 9)
		cxStore64(buffer, int64(i)<<32, 9)
		if cxLoad(buffer, i) != 0 || cxLoad64(buffer, int64(i)<<32) != 0 {
			t.Errorf("a load at %d is not zero", i)
		}
	}
	cxStore64(buffer, 1, 1<<32+7)
	if !slices.Equal(buffer, []int32{-1, 7}) || cxLoad64(buffer, 0) != -1 {
		t.Errorf("buffer = %v, want [-1 7]", buffer)
	}
}

func TestOverlap(t *testing.T) {
	words := make([]int32, 8)
	for _, c := range []struct {
		a, b    []int32
		overlap bool
	}{
		{words, words, true},
		{words[:5], words[4:], true},
		{words[7:], cxWords(cxFloats(words)), true},
		{words[:4], words[4:], false},
		{words[4:], words[:4], false},
		{words, words[2:2], false},
		{words[:0], words[:0], false},
	} {
		if err := cxCheck("E", 1, cxBuffer{"A", c.a, ""}, cxBuffer{"B", c.b, ""}); (err != nil) != c.overlap {
			t.Errorf("buffers of %d and %d words: error %v, want overlap %t", len(c.a), len(c.b), err, c.overlap)
		}
	}
}

func TestInPlace(t *testing.T) {
	words, x, y, z := make([]int32, 8), make([]int32, 8), make([]int32, 8), make([]int32, 8)
	for _, c := range []struct {
		a, b, y, z []int32
		want       string
	}{
		{words, x, words, z, "<nil>"},
		{words, x, y, words, "<nil>"},
		{words, words, words, z, "<nil>"},
		{words, x, x, words, "<nil>"},
		{words[:7], x, words, z, "E: buffers A and Y overlap: to work in place they must have the same start and length"},
		{x, words[1:], words[:7], z, "E: buffers B and Y overlap: to work in place they must have the same start and length"},
		{x, words, y, words, "E: buffers B and Z overlap: the entry cannot work in place on them, so pass a copy"},
		{words, words, y, words, "E: buffers A and B overlap: the entry cannot work in place on them, so pass a copy"},
		{words, x, words, words, "E: buffers Y and Z overlap: the entry cannot work in place on them, so pass a copy"},
	} {
		err := cxCheck("E", 1, cxBuffer{"A", c.a, "Y Z"}, cxBuffer{"B", c.b, "Y"}, cxBuffer{"Y", c.y, ""}, cxBuffer{"Z", c.z, ""})
		if got := fmt.Sprint(err); got != c.want {
			t.Errorf("got %s, want %s", got, c.want)
		}
	}
}

func TestSeed(t *testing.T) {
	if got := cxSeed([]byte{1, 2, 0, 0, 255, 255, 255, 255}); !slices.Equal(got, []int32{513, -1}) {
		t.Errorf("words = %v, want [513 -1]", got)
	}
}
