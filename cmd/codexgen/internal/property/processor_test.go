package property

import (
	"testing"

	"golang.org/x/sys/cpu"

	"github.com/codexgen/codexgen/internal/testing/testenv"
)

// The Go compiler fuses a product and a sum for GOAMD64=v3 and for arm64, unless it is told not to.

func drawBothWidths(t *testing.T) []*trial {
	return append(draw(t, narrow), drawFrom(t, *firstSeed, *count/2, wide)...)
}

func TestSameBitsWithGOAMD64v3(t *testing.T) {
	if !cpu.X86.HasAVX2 || !cpu.X86.HasFMA || !cpu.X86.HasBMI2 {
		t.Skip("this processor cannot run GOAMD64=v3")
	}
	t.Setenv("GOAMD64", "v3")
	agree(t, drawBothWidths(t), "scalar", "plain")
}

func TestSameBitsOnARM64(t *testing.T) {
	qemu := testenv.Program(t, "qemu-aarch64")
	trials := drawBothWidths(t)
	program := build(t, generate(t, trials), "GOARCH=arm64")
	sameAsEvaluator(t, trials, []string{qemu, program, "neon"}, []string{qemu, program, "scalar"}, []string{qemu, program, "plain"})
}
