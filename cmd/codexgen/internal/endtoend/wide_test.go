package endtoend

import (
	"math"
	"testing"

	"github.com/codexgen/codexgen/cmd/codexgen/internal/workspace"
	"github.com/codexgen/codexgen/codex"
	"github.com/codexgen/codexgen/internal/testing/testenv"
)

func doubleBits(x float64) int64 { return int64(math.Float64bits(x)) }

func TestEdgesOf64Bits(t *testing.T) {
	batch, err := workspace.Loader{Dialect: codex.Dialect{Wide: true}}.LoadChapters([]string{"testdata/Doubles.codex"})
	testenv.Must(t, err)
	s := &script{T: t, batch: batch, wide: true}

	twoAndAHalf := append(wordsOfLongs(doubleBits(0.1), doubleBits(0.2)), 5)
	source, target := s.buffer("source", twoAndAHalf), s.buffer("target", wordsOfLongs(1, 1, 1, 1, 1, 1))
	s.call("Doubles.stray", 6, 64, source, target)
	s.want(source, twoAndAHalf)
	s.want(target, wordsOfLongs(doubleBits(0.2), 0, 0, 0, 0, 0))

	mixed := s.buffer("mixed", zeros(4))
	s.call("Doubles.join", 2, 64, mixed)
	s.want(mixed, wordsOfLongs(doubleBits(-2), doubleBits(-math.Nextafter(2, 3))))

	var nearTies []int64 // As a binary32 each would be the tie itself.
	var wantHalves []int32
	for half := 0; half < 0x7C00; half += 93 {
		tie := (halfValue(half) + halfValue(half+1)) / 2
		below, above := math.Nextafter(tie, 0), -math.Nextafter(tie, 1e6)
		nearTies = append(nearTies, doubleBits(below), doubleBits(above), doubleBits(tie), doubleBits(tie*1e60))
		wantHalves = append(wantHalves, nearestHalf(below)|nearestHalf(above)<<16, nearestHalf(tie)|0x7C00<<16)
	}
	halves := s.buffer("halves", zeros(len(wantHalves)))
	s.call("Doubles.halve", len(nearTies), 64, s.buffer("doubles", wordsOfLongs(nearTies...)), halves)
	s.want(halves, wantHalves)

	const threads, sum = 1 << 13, (1<<13 + 1) << 12 << 31
	cells := s.buffer("cells", wordsOfLongs(0, 0, 0, 0, 1<<32|7))
	s.call("Doubles.meet", threads, 64, cells)
	s.call("Doubles.gather", 1, 64, cells)
	s.want(cells, wordsOfLongs(sum, 0, sum, doubleBits(threads*threads/2), 1<<32|7))
	s.check()
}
