package endtoend

import (
	"testing"

	"github.com/codexgen/codexgen/cmd/codexgen/internal/workspace"
	"github.com/codexgen/codexgen/internal/testing/testenv"
)

// This is not among the cases, since WebGPU promises nothing about NaN or the sign of zero.
func TestMinimaAndMaximaOfUnorderedReals(t *testing.T) {
	batch, err := workspace.LoadChapters([]string{"testdata/Unordered.codex"})
	testenv.Must(t, err)
	var reals []int32
	for _, bits := range []uint32{0, 0x80000000, 0x7fc00000, 0x7f800001, 0xffa00000, 0x7f800000, 0xff800000, 0x3f800000, 0xc0200000, 1} {
		reals = append(reals, int32(bits))
	}
	demo := job{entry: "Unordered.probe", threads: line(100), args: map[string]any{"inb": reals, "outb": zeros(100)}}.demo(t, batch)
	runners, out := open(t, demo), demo.Buffers[1]
	want := play(t, runners[0], demo, 0, 0)
	for _, r := range runners[1:] {
		compare(t, r, out, play(t, r, demo, 0, 0)[out], want[out])
	}
}
